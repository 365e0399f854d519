"""A floor plan, split into rooms at its doors and windows. Lengths are metres."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    import shapely

Point = tuple[float, float]
GAP_KINDS = ("door", "window")


@dataclass(frozen=True)
class Gap:
    """An opening in a wall. Its `ends` are at the jambs, half way through the wall's `depth`."""

    kind: Literal["door", "window"]
    ends: tuple[Point, Point]
    depth: float = 0.0
    label: str = ""
    """As on a graph's edge, such as `k` for a lock."""

    @classmethod
    def between(cls, kind: Literal["door", "window"], first: complex, second: complex, depth: float = 0.0) -> "Gap":
        return cls(kind, ((first.real, first.imag), (second.real, second.imag)), float(depth))

    @property
    def middle(self) -> complex:
        return (complex(*self.ends[0]) + complex(*self.ends[1])) / 2

    @property
    def width(self) -> float:
        return abs(complex(*self.ends[1]) - complex(*self.ends[0]))

    @property
    def along(self) -> complex:
        """Of length 1. Times 1j, it points to the gap's left."""
        return (complex(*self.ends[1]) - complex(*self.ends[0])) / self.width

    def corners(self, width: float, depth: float) -> list[Point]:
        """Of a rectangle of this size about its middle."""
        offsets = (complex(x * width, y * depth) / 2 for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1)))
        return [((point := self.middle + self.along * offset).real, point.imag) for offset in offsets]

    def moved(self, scale: complex, offset: complex = 0j) -> "Gap":
        """A complex scale also turns it."""
        first, second = (complex(*end) * scale + offset for end in self.ends)
        return replace(self, ends=((first.real, first.imag), (second.real, second.imag)), depth=self.depth * abs(scale))


@dataclass(frozen=True)
class RoomName:
    """What the artist says of the room around a point."""

    id: str
    at: Point
    name: str = ""
    label: str = ""
    """As on a graph's node, such as `s` for the start."""
    purpose: str = ""


@dataclass(frozen=True)
class PlanRoom:
    named: RoomName
    polygon: "shapely.Polygon"


@dataclass(frozen=True)
class PlanOpening:
    gap: Gap
    rooms: tuple[int | None, int | None]
    """To its left and to its right, by their places in the plan. The outside is None."""

    @property
    def is_outer(self) -> bool:
        return None in self.rooms


@dataclass(frozen=True)
class FloorPlan:
    floor: "shapely.Polygon"
    rooms: tuple[PlanRoom, ...]
    openings: tuple[PlanOpening, ...]

    @property
    def inner_doors(self) -> list[PlanOpening]:
        """A design of it has these doors, in this order."""
        return [one for one in self.openings if one.gap.kind == "door" and not one.is_outer]

    def of_kind(self, kind: str) -> list[PlanOpening]:
        return [one for one in self.openings if one.gap.kind == kind]
