"""`levelsmith map`: a plan in; its floor, rooms and doors out."""

import dataclasses
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from ..maps.formats import PICTURES, ROBOT_MAPS
from ..maps.result import MAP_FILE, PLAN_FILE, MapResult, PlanFigures
from ..maps.robot_maps import with_own_scale
from ..maps.settings import MapSettings, WallSettings
from ..model.plan import FloorPlan
from ..progress import Progress, portion
from ..results import PREVIEW_FILE, SCENE_FOLDER
from ..templates import resolve
from .job import Command, Request

if TYPE_CHECKING:
    from ..maps.load import LoadedMap

PLAN = "a picture, SVG, GeoJSON or MovingAI .map, or the name of a template"


def _work(request: Request, folder: Path, progress: Progress) -> MapResult:
    from ..maps.load import load_map
    from ..maps.rooms.finding import found_plan
    from ..maps.rooms.plan_file import plan_text

    settings = with_own_scale(MapSettings.among(request.settings), resolve(request.input))
    loaded = load_map(resolve(request.input), settings, portion(progress, 0, 0.7))
    progress(0.7, "Finding the rooms")
    plan, notes = found_plan(loaded.map.floor, loaded.symbols)
    (folder / PLAN_FILE).write_text(plan_text(plan), encoding="utf-8")
    result, figures = write_map(loaded, request, folder, plan), PlanFigures.of(plan)
    result = dataclasses.replace(
        result, plan=figures, summary=[*result.summary, figures.summary], notes=result.notes + notes
    )
    if request.preview:
        from ..maps.preview import draw_map_preview

        progress(0.8, "Drawing the preview")
        title, summary = Path(request.input).name, "   ·   ".join(result.summary)
        draw_map_preview(loaded, plan, settings.scale, title, summary, folder / PREVIEW_FILE)
    return result


def _reopen(request: Request, folder: Path, progress: Progress) -> MapResult:
    restore_map(request, folder)
    return MapResult.read(folder)


def write_map(loaded: "LoadedMap", request: Request, folder: Path, plan: FloorPlan | None = None) -> MapResult:
    """Its files, but for the result that is returned."""
    from ..maps.describing import describe_map, write_map_arrays, write_plan_file

    write_plan_file(loaded.map, folder)
    if request.for_scene:
        walls = WallSettings.among(request.settings)
        write_map_arrays(loaded.map.floor, loaded.picture, walls, folder / SCENE_FOLDER, plan)
    return describe_map(loaded)


def restore_map(request: Request, folder: Path) -> None:
    """What a scene needs of the map that is stored in this folder. Its picture is shown if that is still there."""
    from ..maps.describing import write_map_arrays
    from ..maps.load import load_map, load_plan
    from ..maps.pictures.trace import picture_of

    source, picture = resolve(request.input), None
    if source.suffix.lower() in (*PICTURES, *ROBOT_MAPS):
        with suppress(InputError, OSError):
            picture = picture_of(source, MapSettings.among(request.settings))
    floor = load_map(folder / MAP_FILE).map.floor
    plan = load_plan(folder / PLAN_FILE)[0] if (folder / PLAN_FILE).is_file() else None
    write_map_arrays(floor, picture, WallSettings.among(request.settings), folder / SCENE_FOLDER, plan)


MAP = Command(
    "map",
    "Trace or read a plan into a floor polygon, with its rooms, doors and windows",
    PLAN,
    (MapSettings, WallSettings),
    _work,
    reopen=_reopen,
)
