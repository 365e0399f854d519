"""What a result says about a floor, whether it is a flat map or has heights."""

import cmath
import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

from ..documents import GeoJson, inline
from ..model.plan import FloorPlan, PlanOpening
from ..results import Result
from ..words import figure, plural

MAP_FILE = "map.geojson"
PLAN_FILE = "plan.json"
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


@dataclass(frozen=True)
class RoomOutline:
    id: str
    name: str
    polygon: GeoJson


@dataclass(frozen=True)
class OpeningPlace:
    rooms: tuple[str | None, str | None]
    """The outside is None."""
    position: tuple[float, float]
    width: float
    heading: float
    """Of its width, in degrees."""


@dataclass(frozen=True)
class PlanFigures:
    rooms: list[RoomOutline]
    doors: list[OpeningPlace]
    windows: list[OpeningPlace]

    @classmethod
    def of(cls, plan: FloorPlan) -> "PlanFigures":
        def place(opening: PlanOpening) -> OpeningPlace:
            first, second = (None if room is None else plan.rooms[room].named.id for room in opening.rooms)
            gap = opening.gap
            heading = round(math.degrees(cmath.phase(gap.along)) % 180, 2)
            return OpeningPlace(
                (first, second) if first else (second, first), (gap.middle.real, gap.middle.imag), gap.width, heading
            )

        rooms = [
            RoomOutline(one.named.id, one.named.name or one.named.id, one.polygon.__geo_interface__)
            for one in plan.rooms
        ]
        return cls(rooms, list(map(place, plan.of_kind("door"))), list(map(place, plan.of_kind("window"))))

    @property
    def summary(self) -> str:
        counts = (self.rooms, "room"), (self.doors, "door"), (self.windows, "window")
        return ", ".join(plural(len(items), noun) for items, noun in counts)


@dataclass(frozen=True, kw_only=True)
class MapResult(Result):
    COMMANDS: ClassVar[tuple[str, ...]] = ("map", "tour", "study")

    floor: FloorFigures = inline()
    plan: PlanFigures | None = inline()

    def printed_lines(self) -> Iterable[str]:
        for other in self.floor.flat.other_areas[:_AREAS_PRINTED] if self.floor.flat else ():
            yield f"  --pick {other.pick[0]:.9g},{other.pick[1]:.9g} keeps {figure(other.area)} m²"
