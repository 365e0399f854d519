"""All that decides how one panel looks, in values that survive JSON."""

import dataclasses
import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np

from ...files import file_digest
from ..boards.lexicon import ART, art_file
from ..boards.model import Art, Camera, Point
from ..boards.tables import record
from .figures import figure
from .models import prop, scenery
from .solids import Solid, bounds, placed, rotation

ASPECT = 16 / 9
_NO_ART = Art()


@dataclass(frozen=True)
class StagePiece:
    """A figure, a prop or a set. With `art`, the bundled model only stands in for its size."""

    kind: Literal["figure", "prop", "set"]
    look: str
    colour: str = ""
    name: str = ""
    """Of the level's object that it shows, if it shows one."""
    tag: str = ""
    at: Point = (0, 0, 0)
    turn: float = 0.0
    size: float = 1.0
    pose: str = "stand"
    disguise: str = ""
    held: tuple[str, str] | None = None
    held_tag: str = ""
    art: Art = _NO_ART
    is_subject: bool = True
    is_in_wall: bool = False
    is_animate: bool = False
    """Whether its art is a character's own, for all poses. If that is a rig, it is then scaled and posed."""
    clip: str = ""
    """The rig's clip that the artist has chosen for this pose."""
    path: tuple[Point, ...] = ()
    """The points by which it comes to `at` in the animatic."""
    phase: float | None = None
    """How far it is through a cycle of two steps."""

    @property
    def model(self) -> tuple[Solid, ...]:
        if self.kind == "figure":
            return figure(self.look, self.disguise, self.colour, self.pose, self.held, self.phase)
        if self.kind == "set":
            return scenery(self.look, self.colour)
        solids = prop(self.look, self.colour or "oak")
        if self.pose == "lie":
            solids = tuple(placed(solids, matrix=rotation(roll=-90)))
            solids = tuple(placed(solids, (0, 0, -bounds(solids)[0, 2])))
        return solids

    def marked(self, marks: Mapping[str, Sequence[float]]) -> "StagePiece":
        """Standing where the artist has put it, if they have."""
        if self.name not in marks:
            return self
        x, y, z, turn = marks[self.name]
        return dataclasses.replace(self, at=(x, y, z), turn=turn)

    @cached_property
    def solids(self) -> list[Solid]:
        return placed(self.model, self.at, rotation(self.turn) * self.size)

    @cached_property
    def box(self) -> np.ndarray:
        return bounds(self.solids)


@dataclass(frozen=True)
class Mood:
    tint: str = ""
    strength: float = 0.0
    art: Art = _NO_ART


@dataclass(frozen=True)
class Shot:
    """The paper's three layers are `moods`, `environment` and `pieces`."""

    environment: StagePiece
    pieces: tuple[StagePiece, ...]
    camera: Camera
    moods: tuple[Mood, ...] = ()
    says: str = ""
    speaker: str = ""
    stamp: str = ""
    plan_corner: str = ""
    """The one that the small plan covers."""

    @property
    def sky(self) -> str:
        return art_file("sets")[self.environment.look].get("sky", "ink")

    @property
    def arts(self) -> list[Art]:
        return list(
            filter(None, [mood.art for mood in self.moods] + [one.art for one in (self.environment, *self.pieces)])
        )

    def document(self) -> dict[str, Any]:
        return as_document(self)

    def digest(self, *more: Any) -> str:
        """Equal for shots that give equal pictures."""
        files = [
            file_digest(Path(art.image))
            if art.image
            else art.revision or file_digest(Path(art.blend if art.collection else art.gltf))
            for art in self.arts
        ]
        text = json.dumps([self.document(), files, _art_digest(), *more])
        for path in {art.blend for art in self.arts if art.revision} | {art.gltf for art in self.arts if art.gltf}:
            text = text.replace(json.dumps(path), "")
        return hashlib.sha256(text.encode()).hexdigest()[:24]


def as_document(value: Any) -> dict[str, Any]:
    table = dataclasses.asdict(value, dict_factory=lambda pairs: {key: one for key, one in pairs if one is not None})
    return json.loads(json.dumps(table))


def shot_from(document: dict[str, Any]) -> Shot:
    return record(Shot, document, "A stored shot")


@cache
def _art_digest() -> list[str]:
    return [file_digest(path) for path in sorted([*ART.glob("*.toml"), *Path(__file__).parent.glob("*.py")])]
