"""The results of a tour, a study and a film."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from ...arrays import Floats
from ...documents import GeoJson, inline, optional
from ...maps.result import MapResult
from ...model.design import RoomId
from ...model.labels import Key
from ...model.markers import Marker
from ...model.routes import Stretch
from ...results import Result

TOUR_ARRAYS = "tour.npz"
"""What a scene shows of a tour. It is published too if it has more than result.json: a walk, a roadmap or views."""
EYE_LEVEL = 0.6
"""On a flat map, as a share of the walls' height."""
_VIEWPOINTS_PRINTED = 5


@dataclass(frozen=True)
class GuardWalk:
    """Points are (N, 2), or (N, 3) with heights. Headings are degrees."""

    length: float
    path: Floats
    observations: Floats
    headings: Floats
    moves: list[Stretch] | None = optional()
    """Only where some of the path is a jump, a drop or a link."""


@dataclass(frozen=True)
class Viewpoint:
    position: tuple[float, float, float]
    """Of the feet."""
    heading: float
    area: float
    """Of the floor that is seen from it."""
    share: float


@dataclass(frozen=True)
class UnseenOutline:
    layer: int
    polygon: GeoJson


@dataclass(frozen=True, kw_only=True)
class TourEvent:
    does: Literal["take", "open", "reach"]
    label: str
    """Of what is taken, or of the keys that open the door, with commas between."""
    room: RoomId
    to: RoomId | None = optional()
    distance: float

    @property
    def keys(self) -> list[Key]:
        return [] if self.does == "reach" else list(map(Key, self.label.split(",")))


@dataclass(frozen=True)
class ShutDoor:
    nodes: list[RoomId]
    needs: str


@dataclass(frozen=True)
class LockFigures:
    """What a tour that heeds a dungeon's locks did, and what it could not."""

    events: list[TourEvent]
    locked_doors: list[ShutDoor]
    locked_rooms: list[RoomId]
    """Those that it did not come to, for whatever reason."""
    pieces: list[Marker]


@dataclass(frozen=True, kw_only=True)
class TourResult(MapResult):
    COMMANDS = ("tour",)

    first_guard: GuardWalk = inline()
    further_guards: list[GuardWalk]
    coverage: float
    """The share that is seen of the floor that is reached."""
    reached: float | None = optional()
    """The share of all floor to which one can walk. The first release did not store it."""
    cameras: Floats
    camera_bound: int | None
    camera_headings: Floats
    camera_angles: Floats
    reveal: Floats
    visits: Floats
    unseen_area: float
    unseen: list[UnseenOutline]
    map_summary: list[str]
    eye_height: float
    radius: float
    locks: LockFigures | None = inline()
    pictured: float | None = optional()
    seconds: float | None = optional()
    sight_spacing: float | None = optional()
    """Between the samples of true sight. Without it, sight is exact."""
    viewpoints: list[Viewpoint] | None = optional()
    """With true sight, the widest views first."""

    def printed_lines(self) -> Iterable[str]:
        yield from super().printed_lines()
        for number, one in enumerate((self.viewpoints or [])[:_VIEWPOINTS_PRINTED], 1):
            place = ", ".join(str(round(part)) for part in one.position)
            yield f"  Viewpoint {number}, at {place}, sees {one.share:.0%} of the floor"

    @property
    def guards(self) -> list[GuardWalk]:
        return [self.first_guard, *self.further_guards]


@dataclass(frozen=True, kw_only=True)
class StudyResult(MapResult):
    COMMANDS = ("study",)

    median_lengths: dict[str, dict[str, float]]
    """By variant, and then by strategy."""


@dataclass(frozen=True, kw_only=True)
class FilmResult(Result):
    COMMANDS = ("film",)

    seconds: float
    cameras: list[str]
