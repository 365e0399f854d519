"""`levelsmith map`: a plan in, its floor out."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from ..maps.formats import PICTURES, ROBOT_MAPS
from ..maps.result import MAP_FILE, MapResult
from ..maps.robot_maps import with_own_scale
from ..maps.settings import MapSettings, WallSettings
from ..progress import Progress, portion
from ..results import PREVIEW_FILE, SCENE_FOLDER
from ..templates import resolve
from .job import Command, Request

if TYPE_CHECKING:
    from ..maps.load import LoadedMap

PLAN = "a picture, SVG, GeoJSON or MovingAI .map, or the name of a template"


def _work(request: Request, folder: Path, progress: Progress) -> MapResult:
    from ..maps.load import load_map

    settings = with_own_scale(MapSettings.among(request.settings), resolve(request.input))
    loaded = load_map(resolve(request.input), settings, portion(progress, 0, 0.8))
    result = write_map(loaded, request, folder)
    if request.preview:
        from ..maps.preview import draw_map_preview

        progress(0.8, "Drawing the preview")
        title, summary = Path(request.input).name, "   ·   ".join(result.summary)
        draw_map_preview(loaded, settings.scale, title, summary, folder / PREVIEW_FILE)
    return result


def _reopen(request: Request, folder: Path, progress: Progress) -> MapResult:
    restore_map(request, folder)
    return MapResult.read(folder)


def write_map(loaded: "LoadedMap", request: Request, folder: Path) -> MapResult:
    """Its files, but for the result that is returned."""
    from ..maps.describing import describe_map, write_map_arrays, write_plan_file

    write_plan_file(loaded.map, folder)
    if request.for_scene:
        write_map_arrays(loaded.map.floor, loaded.picture, WallSettings.among(request.settings), folder / SCENE_FOLDER)
    return describe_map(loaded)


def restore_map(request: Request, folder: Path) -> None:
    """What a scene needs of the map that is stored in this folder. Its picture is shown if that is still there."""
    from ..maps.describing import write_map_arrays
    from ..maps.load import load_map
    from ..maps.pictures.trace import picture_of

    source, picture = resolve(request.input), None
    if source.suffix.lower() in (*PICTURES, *ROBOT_MAPS):
        with suppress(InputError, OSError):
            picture = picture_of(source, MapSettings.among(request.settings))
    floor = load_map(folder / MAP_FILE).map.floor
    write_map_arrays(floor, picture, WallSettings.among(request.settings), folder / SCENE_FOLDER)


MAP = Command(
    "map", "Trace or read a plan into a floor polygon", PLAN, (MapSettings, WallSettings), _work, reopen=_reopen
)
