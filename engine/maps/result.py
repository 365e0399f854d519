"""What a result says about a floor, whether it is a flat map or has heights."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

from ..documents import GeoJson, inline
from ..results import Result
from ..words import figure

MAP_FILE = "map.geojson"
MAP_ARRAYS = "map.npz"
"""For a scene."""
_AREAS_PRINTED = 5


@dataclass(frozen=True)
class OtherArea:
    area: float
    pick: tuple[float, float]
    """A point that keeps it."""


@dataclass(frozen=True)
class FlatFigures:
    holes: int
    other_areas: list[OtherArea]


@dataclass(frozen=True)
class LayerOutline:
    floor: GeoJson
    sight: tuple[float, float]
    """The lowest and the highest level at which it is sure to be seen."""


@dataclass(frozen=True)
class PatchOutline:
    height: float
    polygon: GeoJson


@dataclass(frozen=True)
class StoreyFigures:
    layers: list[LayerOutline]
    unreached: list[PatchOutline]
    heights: tuple[float, float]
    cell_size: float


@dataclass(frozen=True)
class FloorFigures:
    """It has either `flat` or `storeys`."""

    area: float
    bounds: tuple[float, ...]
    corners: int
    flat: FlatFigures | None = inline()
    storeys: StoreyFigures | None = inline()


@dataclass(frozen=True, kw_only=True)
class MapResult(Result):
    COMMANDS: ClassVar[tuple[str, ...]] = ("map", "tour", "study")

    floor: FloorFigures = inline()

    def printed_lines(self) -> Iterable[str]:
        for other in self.floor.flat.other_areas[:_AREAS_PRINTED] if self.floor.flat else ():
            yield f"  --pick {other.pick[0]:.9g},{other.pick[1]:.9g} keeps {figure(other.area)} m²"
