"""What every tool's result has, and how it is kept in result.json."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Self

from .documents import Malformed, fields_from_json, fields_to_json, from_json
from .errors import InputError
from .files import MEGABYTE
from .formats import RESULT_FORMAT, Document
from .json_files import read_json
from .notes import UNCODED, Note

RESULT_FILE = "result.json"
PREVIEW_FILE = "preview.png"
SCENE_FOLDER = ".for-scene"
"""Where a job leaves what only a Blender scene needs. It is never published, so no artist's folder may be named so."""
HEAT_SHADES = 16
"""How many steps a heat map in a scene has."""
_LARGEST = 512 * MEGABYTE


@dataclass(frozen=True, kw_only=True)
class Result:
    """Each tool's result adds its own fields, which become the keys of result.json.

    The first four say how it was made, and are filled in by the command that ran.
    """

    COMMANDS: ClassVar[tuple[str, ...]] = ()
    """Those whose results this class reads. Without any, it reads the common keys of all."""

    command: str = ""
    input: str = ""
    settings: dict[str, Any] = field(default_factory=dict)
    seed: int = 0
    summary: list[str]
    notes: list[Note] = field(default_factory=list)

    def printed_lines(self) -> Iterable[str]:
        """What a terminal shows under the summary and the notes."""
        return ()

    def failure(self) -> str | None:
        """Why the command must exit with status 3, though it has written this result."""
        return None

    def to_json(self) -> Document:
        document = {"format": RESULT_FORMAT.version} | fields_to_json(self)
        return document | {"notes": [note.text for note in self.notes], "note_details": document["notes"]}

    @classmethod
    def from_json(cls, document: Any, file: str | Path = RESULT_FILE, **given: Any) -> Self:
        """`file` is where the document came from. The `given` fields are not read."""
        noun = f"the result of `{cls.COMMANDS[0]}`" if cls.COMMANDS else "a result"
        if not isinstance(document, dict):
            raise InputError(f"{file} is not {noun}.")
        document = RESULT_FORMAT.current(document, str(file))
        if cls.COMMANDS and document.get("command") not in cls.COMMANDS:
            raise InputError(f"{file} is not {noun}.")
        try:
            given = cls._read_by_hand(document, Path(file)) | given
            return fields_from_json(cls, document, notes=_notes_in(document), **given)
        except Malformed as fault:
            raise InputError(f"{file} is not {noun}, or is damaged: {fault}. Make it again.") from None

    @classmethod
    def _read_by_hand(cls, document: Document, file: Path) -> dict[str, Any]:
        """The fields that are not simply one key each."""
        return {}

    def write(self, folder: Path, destination: Path | None = None) -> None:
        """`destination` is where the folder's files will be published, for a result that points to other files."""
        write_result(folder, self.to_json())

    @classmethod
    def read(cls, path: Path) -> Self:
        """From a result's folder, or its result.json."""
        file = path / RESULT_FILE if path.is_dir() else path
        return cls.from_json(read_json(file, _LARGEST), file)


def _notes_in(document: Document) -> list[Note]:
    if "note_details" not in document:
        return [Note(UNCODED, text) for text in from_json(list[str], document.get("notes", []), "notes")]
    try:
        return [Note.from_json(details) for details in document["note_details"]]
    except (KeyError, TypeError):
        raise Malformed('"note_details" has the wrong kind of value') from None


def write_result(folder: Path, document: Document) -> None:
    """One line for each key, which keeps long lists of points compact and the rest readable."""
    lines = (f" {json.dumps(key)}: {json.dumps(value, allow_nan=False)}" for key, value in document.items())
    (folder / RESULT_FILE).write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def read_result(folder: Path) -> Document:
    """Every key as it is stored, for what treats all commands alike. Other code reads the tool's own class."""
    file = folder / RESULT_FILE
    document = read_json(file, _LARGEST)
    if not isinstance(document, dict):
        raise InputError(f"{file} is not a result.")
    return RESULT_FORMAT.current(document, str(file))
