"""`levelsmith tour`: a plan or a level in, cameras and a tour that see all of it out."""

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..levels.settings import LockedTourSettings
from ..maps.geometry.settings import FloorSettings
from ..maps.settings import MapSettings, WallSettings
from ..progress import Progress, portion
from ..results import PREVIEW_FILE, SCENE_FOLDER
from ..tours.settings import TourDisplaySettings, TourSettings, WalkSettings
from ..words import duration, plural
from .job import Command, Request

if TYPE_CHECKING:
    from .tour_input import Toured

TOUR_ARRAYS = "tour.npz"


def _work(request: Request, folder: Path, progress: Progress) -> dict[str, Any]:
    from .tour_input import load_toured

    TourSettings.among(request.settings).check_combination()
    return write_tour(load_toured(request, folder, portion(progress, 0, 0.2)), request, folder, progress)


def write_tour(level: "Toured", request: Request, folder: Path, progress: Progress) -> dict[str, Any]:
    import numpy as np

    from ..tours.output.describing import describe, plan_of, scene_arrays
    from ..tours.output.export import write_plan
    from ..tours.tour import plan_tour
    from ..tours.walkthrough.exposure import exposure
    from ..tours.walkthrough.walk import Walk, walk_through

    settings, walking = TourSettings.among(request.settings), WalkSettings.among(request.settings)
    name, planned = Path(request.input).name, 0.75 if walking.walk else 0.95
    stage = portion(progress, 0.2, planned)
    tour = plan_tour(level.map, dataclasses.replace(settings, start=level.start), request.seed, stage, level.locked)
    result = level.keys | describe(tour)
    result |= {"map_summary": level.keys["summary"], "notes": level.keys["notes"] + tour.notes}
    result |= {"eye_height": level.eye_height, "radius": level.radius}
    if level.locked:
        locks = level.locked.keys()
        result |= locks | {"notes": locks["notes"] + result["notes"]}
        if locks["locked_rooms"]:
            result["summary"][2] += f", but for {plural(len(locks['locked_rooms']), 'room')} out of reach"

    walks, exposed = list[Walk](), None
    if walking.walk:
        walks, result["pictured"] = walk_through(
            tour, level.eye_height, level.radius, walking.speed, portion(progress, planned, 0.88)
        )
        progress(0.88, "Timing what is seen")
        exposed, result["seconds"] = exposure(tour, walks), max(float(walk.times[-1]) for walk in walks)
        result["summary"].append(f"{duration(result['seconds'])} to walk")
    progress(0.95, "Writing the result")
    plan = plan_of(tour, walks, level.eye_height)
    if walking.export:
        write_plan(plan, folder / "tour")
    if request.for_scene:
        arrays = scene_arrays(tour, level.unreached, TourDisplaySettings.among(request.settings))
        arrays |= {f"walk_{number}": keys for number, keys in enumerate(plan.walks)}
        np.savez(folder / SCENE_FOLDER / TOUR_ARRAYS, **arrays, **(vars(exposed) if exposed else {}))
    if request.preview:
        from ..tours.output.preview import draw_heat_maps, draw_tour_preview

        caption = "   ·   ".join([*result["summary"], settings.strategy])
        draw_tour_preview(tour, level.unreached, name, caption, folder / PREVIEW_FILE)
        if exposed:
            draw_heat_maps(level.map, exposed, name, folder / "heat.png")
    return result


TOUR = Command(
    "tour",
    "Place cameras and plan a tour that see the whole floor",
    "a picture, SVG, GeoJSON or MovingAI .map; a level as glTF; a dungeon's result; or the name of a template",
    (MapSettings, FloorSettings, TourSettings, LockedTourSettings, WalkSettings, WallSettings, TourDisplaySettings),
    _work,
    reads_results=True,
)
