"""What the reader of any format hands back."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import shapely

from ..arrays import Floats
from ..model.plan import Gap, RoomName
from ..notes import Note

if TYPE_CHECKING:
    from PIL.Image import Image


@dataclass(frozen=True)
class Picture:
    """The picture that a map lies on, a unit to the pixel, with its bottom left corner at the origin."""

    image: "Image"
    to_source: Floats
    """(3, 3), from this picture's coordinates to those of the file before its view was corrected."""

    def reduced(self, longest_side: int) -> "Image":
        return self.image.reduce(-(-max(self.image.size) // longest_side))


@dataclass(frozen=True)
class PlanSymbols:
    """What a plan says of its doors and windows, besides the shape of its floor."""

    outer: tuple[Gap, ...] = ()
    """Those in the outer wall, which the floor does not show."""
    tell: Callable[[Gap], Gap] | None = None
    """Gives a gap the kind that is drawn in it."""
    marks: tuple[list[Gap], list[RoomName]] | None = None
    """All its gaps and the names of its rooms, if it is a plan that has been split already."""

    def told(self, gap: Gap) -> Gap:
        return self.tell(gap) if self.tell else gap

    def scaled(self, scale: float) -> "PlanSymbols":
        def tell(gap: Gap) -> Gap:
            return replace(gap, kind=self.told(gap.moved(1 / scale)).kind)

        marks = self.marks and (
            [gap.moved(scale) for gap in self.marks[0]],
            [replace(name, at=(name.at[0] * scale, name.at[1] * scale)) for name in self.marks[1]],
        )
        return PlanSymbols(tuple(gap.moved(scale) for gap in self.outer), tell if self.tell else None, marks)


@dataclass(frozen=True)
class Reading:
    """The connected areas of floor in the file's own units, likeliest first, and what was done to them."""

    areas: list[shapely.Polygon]
    notes: list[Note] = field(default_factory=list)
    picture: Picture | None = None
    paper: list[shapely.Polygon] = field(default_factory=list)
    """The page around the building: not floor unless it is picked."""
    symbols: PlanSymbols = PlanSymbols()


def largest_first(areas: list[shapely.Polygon]) -> list[shapely.Polygon]:
    return sorted(areas, key=lambda area: -area.area)
