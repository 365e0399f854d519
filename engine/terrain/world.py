"""A world: the types of region, the rules that they obey, and the lines that run between them."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..notes import Note
from .landforms import Traits, traits_of
from .settings import ANYWHERE, NO_EDGE, Climate, GroundSource, LineShape, Placing, Relief

MAX_TYPES = 32
MAX_REGIONS = 5000
MAX_RULES = 200
MAX_LINES = 50
GRAPH_RELATIONS = {
    "has": "Regions of that type inside it, at any depth",
    "next": "Regions of that type linked to it by road",
    "beside": "Other regions of that type with the same parent",
}
PLACE_RELATIONS = {
    "touches": "Regions of that type within 30 m of it",
    "near": "Regions of that type within a distance of it",
    "far": "No region of that type is within a distance of it",
    "above": "Regions of that type that lie lower, by a height or more",
    "sees": "Regions of that type that are in sight from it",
    "north_of": "Regions of that type whose middles lie south of its own",
    "south_of": "Regions of that type whose middles lie north of its own",
    "east_of": "Regions of that type whose middles lie west of its own",
    "west_of": "Regions of that type whose middles lie east of its own",
}
RELATIONS = GRAPH_RELATIONS | PLACE_RELATIONS
"""A .blend stores a relation by its place here, so a new one goes last."""
AMOUNT_KEYS = {"near": "distance", "far": "distance", "above": "by"}
BEARINGS = {"north_of": 1j, "south_of": -1j, "east_of": 1 + 0j, "west_of": -1 + 0j}
SIDES = {"north": 1j, "south": -1j, "east": 1 + 0j, "west": -1 + 0j}
TOUCHING = 30.0
"""Metres. Regions also touch if they come within two cells."""
LINE_KINDS = {
    "river": "Runs downhill from its start, and the land is shaped to suit",
    "road": "Keeps to the world's road grade",
    "ridge": "A crest with spurs",
    "valley": "A flat floor between rising sides, which falls from its start",
    "cliff": "A step in the ground, with the high side on its left",
}
Colour = tuple[float, float, float, float]
Points = tuple[tuple[float, float], ...]


@dataclass(frozen=True)
class RegionType:
    name: str
    count: tuple[int, int] | None
    """In the whole world. None is a few, or as many as the rules need."""
    contains: tuple[str, ...]
    next: tuple[str, ...]
    landform: str
    relief: Relief
    remap: tuple[tuple[float, float], ...]
    colours: tuple[tuple[float, Colour], ...]
    """sRGB and opacity, from 0 to 1, over the type's range of heights."""
    placing: Placing = Placing()

    @property
    def traits(self) -> Traits:
        return traits_of(self.landform)

    @property
    def is_placed(self) -> bool:
        return self.placing.at != ANYWHERE or self.placing.edge != NO_EDGE

    @property
    def thirds(self) -> dict[complex, int]:
        """For the way east and the way north, which third its middle must be in: -1, 0 or 1."""
        if self.placing.at == "middle":
            return {1: 0, 1j: 0}
        ways = [SIDES[word] for word in self.placing.at.split("-") if word in SIDES]
        return {complex(abs(way.real), abs(way.imag)): int(way.real + way.imag) for way in ways}


@dataclass(frozen=True)
class RegionRule:
    """Each region of type `each` has from `min` to `max` regions of type `other` in this relation."""

    name: str
    each: str
    relation: str
    other: str
    min: int
    max: int | None
    amount: float = 0.0
    """The distance or the height, in metres. `far` counts the regions within that distance, and allows none."""

    @property
    def is_of_place(self) -> bool:
        return self.relation in PLACE_RELATIONS


@dataclass(frozen=True)
class Outline:
    """A region that the artist drew, in metres from the middle of the map."""

    type: str
    points: Points
    exact: bool = False
    """Otherwise its edge is made as ragged as its type's."""
    is_surveyed: bool = False
    """Whether it is a shore of the artist's own ground."""


@dataclass(frozen=True)
class Line:
    """Each stop is a side of the map or a type. A line that was drawn has `points`, and needs no stops."""

    name: str
    kind: str
    start: str | None
    through: tuple[str, ...]
    end: str | None
    points: Points
    shape: LineShape

    @property
    def stops(self) -> list[str]:
        return [stop for stop in (self.start, *self.through, self.end) if stop is not None]


@dataclass(frozen=True)
class World:
    root: str
    types: Mapping[str, RegionType]
    rules: tuple[RegionRule, ...]
    outlines: tuple[Outline, ...]
    constraints: str
    """Further rules as clingo text."""
    climate: Climate
    lines: tuple[Line, ...] = ()
    ground: GroundSource | None = None
    notes: tuple[Note, ...] = ()
    """What reading it has to say."""
    is_cropped: bool = False
    """Whether the map is the middle of its ground at true scale. Otherwise the ground is stretched over it."""
    has_own_grade: bool = False
    """Whether it sets `road_grade`. A world that says nothing of it is not refused for a steep road."""

    @property
    def place_rules(self) -> list[RegionRule]:
        return [rule for rule in self.rules if rule.is_of_place]

    @property
    def is_directed(self) -> bool:
        """Whether it says where anything is."""
        is_placed = any(kind.is_placed for kind in self.types.values())
        return bool(is_placed or self.place_rules or self.lines or self.ground or self.has_own_grade)
