"""Each kind of file that users store has a format version of its own.

A version rises only when an older Levelsmith would misread the file; a key that it can ignore needs none. To raise
one, add a migration to its kind below, and a sample of the new version to tests/stored.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .errors import InputError

Document = dict[str, Any]


@dataclass(frozen=True)
class Format:
    noun: str
    migrations: tuple[Callable[[Document], Document], ...] = ()
    """The first takes a document from format 1 to format 2, and so on."""

    @property
    def version(self) -> int:
        return len(self.migrations) + 1

    def current(self, document: Document, file: str) -> Document:
        """The document in today's format. One that names no format is in the first."""
        version = document.get("format", 1)
        if type(version) not in (int, float) or version < 1 or version % 1:
            raise InputError(f'{file}: "format" must be a whole number, such as {self.version}.')
        if version > self.version:
            raise InputError(
                f"{file} is in {self.noun} format {version:g}, and this Levelsmith reads "
                f"{self.noun} formats up to {self.version}; update Levelsmith."
            )
        for migrate in self.migrations[int(version) - 1 :]:
            document = migrate(document)
        return document | {"format": self.version}


KIT_FORMAT = Format("kit", (dict,))
"""Format 2 adds tiles and components. A kit that has neither is written as format 1, which all releases read."""
BOARD_FORMAT = Format("board")
"""Also of a story's level of rooms, whose file is a board with more keys."""
PLAN_FORMAT = Format("plan")
JOBS_FORMAT = Format("jobs")
WORLD_FORMAT = Format("world")
LAYERS_FORMAT = Format("layers")
"""Of the sculpting and painting of a terrain."""
ASSETS_FORMAT = Format("assets")
"""Of the file that fills a terrain's slots."""
RESULT_FORMAT = Format("result")
RUN_FORMAT = Format("run")
"""Of the record that a batch keeps beside each run's result."""
RECORD_FORMAT = Format("record")
"""Of what a collection in a .blend remembers about how it was made."""
LEVEL_FORMAT = Format("level")
"""Of an export's level.json."""
