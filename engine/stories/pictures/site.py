"""Where a story's places are in a real level. It is all that staging and plans know of that level."""

import dataclasses
import json
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ...json_files import read_json
from ..boards.model import Art, Point
from ..boards.tables import record

SITE_FILE = "site.json"
_LARGEST_FILE = 50_000_000


@dataclass(frozen=True)
class SiteDoor:
    at: Point
    """The middle of its sill."""
    heading: float
    """Out of its room, in degrees."""
    has_leaf: bool = False
    """Whether the set shows a door there."""


@dataclass(frozen=True)
class SiteWay:
    ends: tuple[str, str]
    line: tuple[Point, ...]
    """From the first room's spot to the second's."""
    doors: dict[str, SiteDoor] = field(default_factory=dict)
    """Where it leaves each of the two. A hatch is left out."""


@dataclass(frozen=True)
class SiteFloor:
    """A piece of the plan."""

    place: str
    """Empty for a corridor."""
    height: float
    outline: tuple[tuple[float, float], ...]


@dataclass(frozen=True)
class StorySite:
    rooms: dict[str, Point]
    """A clear spot on the floor of each."""
    ways: tuple[SiteWay, ...] = ()
    floors: tuple[SiteFloor, ...] = ()
    spots: dict[str, Point] = field(default_factory=dict)
    """Where the level itself has a key, a foe or a treasure."""
    sets: dict[str, Art] = field(default_factory=dict)
    """For a room, the level or the part of it that is seen from there. Without any, the site is only a diagram."""
    scale: float = 1.0
    """How many times as tall as a bundled figure the level's player is."""

    def way(self, first: str, second: str) -> SiteWay | None:
        return self._ways.get(frozenset((first, second)))

    def line(self, first: str, second: str) -> tuple[Point, ...]:
        """Straight, where no way is known."""
        if way := self.way(first, second):
            return way.line if way.ends[0] == first else way.line[::-1]
        return tuple(self.rooms[room] for room in (first, second) if room in self.rooms)

    def door(self, room: str, other: str) -> SiteDoor | None:
        way = self.way(room, other)
        return way.doors.get(room) if way else None

    @cached_property
    def _ways(self) -> dict[frozenset[str], SiteWay]:
        return {frozenset(way.ends): way for way in reversed(self.ways)}

    def write(self, path: Path) -> None:
        path.write_text(json.dumps(dataclasses.asdict(self)), encoding="utf-8")

    @classmethod
    def read(cls, path: Path) -> "StorySite":
        return record(cls, read_json(path, _LARGEST_FILE), path.name).within(path.parent)

    def within(self, folder: Path) -> "StorySite":
        """With the paths of its sets in full."""
        sets = {
            room: dataclasses.replace(art, gltf=str(folder.resolve() / art.gltf)) for room, art in self.sets.items()
        }
        return dataclasses.replace(self, sets=sets)
