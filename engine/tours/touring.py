"""The whole of a tour, from a floor to its result: cameras, route, and a walk-through if one is asked for."""

import dataclasses
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
import shapely

from ..arrays import Mask
from ..maps.blockout import storey_height
from ..maps.describing import describe_floors, describe_map
from ..maps.model import Map, Patch, polygons_of
from ..maps.result import MapResult
from ..maps.storeys import StoreyCuts
from ..meshes.rays import Rays
from ..model.geometry import Geometry
from ..progress import Progress, portion, silent
from ..words import duration, plural
from .output import headline
from .output.result import EYE_LEVEL, GuardWalk, TourResult, UnseenOutline
from .sampled.ground import FloorSamples
from .settings import TourSettings, WalkSettings
from .tour import Course, Tour, plan_tour
from .walkthrough.exposure import Exposure, exposure
from .walkthrough.walk import Walk, walk_through

if TYPE_CHECKING:
    from ..maps.geometry.floors import Floors
    from ..maps.load import LoadedMap


@dataclass(frozen=True)
class FloorToTour:
    """A flat map, or the floors of a level, with all that a tour needs to know about it."""

    map: Map
    described: MapResult
    start: tuple[float, ...] | None
    eye_height: float
    radius: float
    reached: float
    """The map's share of all the floor that was found."""
    unreached: list[Patch] = field(default_factory=list)
    course: Course | None = None
    """What plans the route in place of a strategy, such as a dungeon's locks."""
    rooms_missed: int = 0
    solids: Geometry | None = None
    """For a walk-through, so that it faces no wall."""

    @classmethod
    def of_plan(cls, loaded: "LoadedMap", settings: TourSettings, wall_height: float | None = None) -> "FloorToTour":
        floor = loaded.map.floor
        eye = EYE_LEVEL * (wall_height or storey_height(floor))
        reached = floor.area / (floor.area + sum(area.area for area in loaded.other_areas))
        return cls(loaded.map, describe_map(loaded), settings.start, eye, settings.radius or 0, reached)

    @classmethod
    def of_floors(cls, floors: "Floors", start: tuple[float, ...] | None) -> "FloorToTour":
        reached = floors.area / (floors.area + sum(patch.area for patch, _ in floors.unreached))
        eye = floors.map.eye_height
        return cls(floors.map, describe_floors(floors), start, eye, floors.radius, reached, floors.unreached)


@dataclass(frozen=True)
class SampledFloor:
    """What is drawn of the floor of a tour with true sight."""

    samples: FloorSamples
    is_unseen: Mask
    unreached: FloorSamples
    storeys: StoreyCuts
    is_open: bool


@dataclass(frozen=True)
class Toured:
    """All but `result` is for drawing and exporting it. Without a walk-through, the last two are empty."""

    result: TourResult
    tour: Tour | SampledFloor
    unreached: list[Patch] = field(default_factory=list)
    walks: list[Walk] = field(default_factory=list)
    exposure: Exposure | None = None

    def with_walks(self, walks: list[Walk], pictured: float, seen: Exposure) -> "Toured":
        seconds = max(float(walk.times[-1]) for walk in walks)
        summary = [*self.result.summary, f"{duration(seconds)} to walk"]
        result = dataclasses.replace(self.result, summary=summary, pictured=pictured, seconds=seconds)
        return dataclasses.replace(self, result=result, walks=walks, exposure=seen)


def tour_floor(
    floor: FloorToTour, settings: TourSettings, walking: WalkSettings, seed: int, progress: Progress = silent
) -> Toured:
    planned = 0.75 if walking.walk else 1
    settings = dataclasses.replace(settings, start=floor.start)
    tour = plan_tour(floor.map, settings, seed, portion(progress, 0, planned), floor.course)
    toured = Toured(_described(tour, floor), tour, floor.unreached)
    if not walking.walk:
        return toured

    rays, stage = Rays(floor.solids.triangles()) if floor.solids else None, portion(progress, planned, 0.9)
    walks, pictured = walk_through(tour, floor.eye_height, floor.radius, walking.speed, stage, rays)
    progress(0.9, "Timing what is seen")
    return toured.with_walks(walks, pictured, exposure(tour, walks))


def _described(tour: Tour, floor: FloorToTour) -> TourResult:
    cameras = plural(len(tour.cameras), "camera")
    if tour.camera_bound not in (None, len(tour.cameras)):
        cameras += f", at least {tour.camera_bound:,} needed"
    guards = [
        GuardWalk(patrol.length, tour.points(patrol.path), tour.points(patrol.looks), np.degrees(patrol.headings) % 360)
        for patrol in tour.patrols
    ]
    unseen = [
        UnseenOutline(layer, shapely.geometry.mapping(part))
        for layer, area in enumerate(tour.unseen)
        for part in polygons_of(area)
    ]
    return TourResult(
        summary=[
            cameras,
            headline.walked([guard.length for guard in guards]),
            headline.seen(tour.coverage, floor.reached, floor.rooms_missed),
        ],
        notes=floor.described.notes + tour.notes,
        floor=floor.described.floor,
        first_guard=guards[0],
        further_guards=guards[1:],
        coverage=tour.coverage,
        reached=floor.reached,
        cameras=tour.cameras,
        camera_bound=tour.camera_bound,
        camera_headings=tour.camera_headings,
        camera_angles=tour.camera_angles,
        reveal=tour.reveal,
        visits=tour.points(tour.visits),
        unseen_area=sum(area.area for area in tour.unseen),
        unseen=unseen,
        map_summary=floor.described.summary,
        eye_height=floor.eye_height,
        radius=floor.radius,
    )
