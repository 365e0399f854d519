"""What the reader of any format hands back."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import shapely

from ..arrays import Floats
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
class Reading:
    """The connected areas of floor in the file's own units, likeliest first, and what was done to them."""

    areas: list[shapely.Polygon]
    notes: list[Note] = field(default_factory=list)
    picture: Picture | None = None
    paper: list[shapely.Polygon] = field(default_factory=list)
    """The page around the building: not floor unless it is picked."""


def largest_first(areas: list[shapely.Polygon]) -> list[shapely.Polygon]:
    return sorted(areas, key=lambda area: -area.area)
