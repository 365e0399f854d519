"""A world: the types of region, and the rules that they obey."""

from collections.abc import Mapping
from dataclasses import dataclass

from .settings import Climate, Relief

MAX_TYPES = 32
MAX_REGIONS = 5000
MAX_RULES = 200
RELATIONS = {
    "has": "Regions of that type inside it, at any depth",
    "next": "Regions of that type linked to it by road",
    "beside": "Other regions of that type with the same parent",
}
Colour = tuple[float, float, float, float]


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


@dataclass(frozen=True)
class RegionRule:
    """Each region of type `each` has from `min` to `max` regions of type `other` in this relation."""

    name: str
    each: str
    relation: str
    other: str
    min: int
    max: int | None


@dataclass(frozen=True)
class Outline:
    """A region that the artist drew, in metres from the middle of the map."""

    type: str
    points: tuple[tuple[float, float], ...]


@dataclass(frozen=True)
class World:
    root: str
    types: Mapping[str, RegionType]
    rules: tuple[RegionRule, ...]
    outlines: tuple[Outline, ...]
    constraints: str
    """Further rules as clingo text."""
    climate: Climate
