"""What a result has to say besides its figures: a sentence for the artist, with a code and subjects for programs."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, Self

UNCODED = "uncoded"
"""The code of a note from a result that was stored without codes."""


@dataclass(frozen=True)
class Subject:
    """One thing that a note is about. A room's or a door's `id` is the design's."""

    kind: Literal["room", "door", "module", "prop", "region", "label", "layer", "file", "run", "solution"]
    id: str | int


class Note(str):
    """A note is its own text, because released programs take `notes` for strings. Our code goes by its `code`."""

    code: str
    about: tuple[Subject, ...]

    def __new__(cls, code: str, text: str, about: Iterable[Subject] = ()) -> Self:
        note = super().__new__(cls, text)
        note.code = code
        note.about = tuple(about)
        return note

    @property
    def text(self) -> str:
        return str(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return Note, (self.code, self.text, self.about)

    def to_json(self) -> dict[str, Any]:
        return {"code": self.code, "text": self.text, "about": [vars(subject) for subject in self.about]}

    @classmethod
    def from_json(cls, document: dict[str, Any]) -> Self:
        about = [Subject(subject["kind"], subject["id"]) for subject in document["about"]]
        return cls(str(document["code"]), document["text"], about)


def distinct(notes: Iterable[Note]) -> list[Note]:
    """In their order, with each sentence once."""
    return list(dict.fromkeys(notes))
