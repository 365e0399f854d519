"""The commands that take an input and write a result."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..disk import file_error
from ..errors import InputError
from ..progress import Progress, portion, silent
from ..results import Result, read_result
from ..studio import NO_BLENDER, Studio
from .audit import AUDIT
from .dungeon import DUNGEON
from .editing import EDITOR_JOBS
from .export import EXPORT
from .film import FILM
from .grid import GRID_COMMANDS
from .grid_convert import CONVERT
from .grid_metrics import GRID_STUDY, METRICS
from .grid_path import PATH
from .job import Request
from .kit import KIT
from .level import LEVEL
from .locks import LOCKS
from .map import MAP
from .retell import RETELL
from .story import STORY
from .study import STUDY
from .terrain import TERRAIN
from .tour import TOUR

COMMANDS = {
    command.name: command
    for command in (
        MAP,
        TOUR,
        STUDY,
        FILM,
        TERRAIN,
        DUNGEON,
        KIT,
        STORY,
        LOCKS,
        LEVEL,
        EXPORT,
        AUDIT,
        *GRID_COMMANDS,
        CONVERT,
        PATH,
        METRICS,
        GRID_STUDY,
    )
}
_PANEL_JOBS = {job.name: job for job in (RETELL, *EDITOR_JOBS)}
"""Their input is of Blender's making, so the command line does not offer them."""


def run(request: Request, folder: Path, progress: Progress = silent) -> dict[str, Any]:
    """Run a job into an empty folder, and return the keys of its result.json."""
    execute(request, folder, progress)
    return read_result(folder)


def execute(request: Request, folder: Path, progress: Progress = silent) -> Result:
    """Run a job into an empty folder."""
    command = (COMMANDS | _PANEL_JOBS)[request.command]
    if request.blend and not command.has_scene:
        raise InputError(f"{command.name} writes no scene; leave out --blend.")
    if request.blend and not request.renderer:
        raise InputError(f"--blend {NO_BLENDER}.")
    with plain_errors():
        result = command.run(request, folder, portion(progress, 0, 0.8 if request.blend else 1))
        if request.blend:
            Studio(request.renderer).write_blend(folder, portion(progress, 0.8, 1))
    return result


@contextmanager
def plain_errors() -> Iterator[None]:
    """Turns the failures of the system and of libraries into errors that say what to change."""
    from shapely.errors import GEOSException

    try:
        yield
    except OSError as error:
        raise file_error(error) from None
    except MemoryError:
        raise InputError("There is not enough memory for this input; crop it or scale it down.") from None
    except GEOSException as error:
        raise InputError(f"The outlines are too tangled to work with ({error}); simplify them there.") from None
