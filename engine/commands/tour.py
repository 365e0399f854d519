"""`levelsmith tour`: a plan or a level in, cameras and a tour that see all of it out."""

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING

from ..dungeons.scene_props import write_assembled
from ..levels import stages
from ..levels.result import DUNGEON_FOLDER
from ..levels.settings import LockedTourSettings
from ..maps.geometry.settings import FloorSettings, MeshFileSettings
from ..maps.settings import MapSettings, WallSettings
from ..progress import Progress, portion
from ..results import SCENE_FOLDER
from ..templates import resolve
from ..tours.output.result import TourResult
from ..tours.settings import TourDisplaySettings, TourSettings, WalkSettings
from .job import Command, Request
from .map import restore_map
from .stored import dungeon_in, is_result
from .tour_input import TOUR_ITS_MAP, TourInput, load_tour_input

if TYPE_CHECKING:
    from ..dungeons.result import DungeonResult
    from ..tours.touring import Toured


def _work(request: Request, folder: Path, progress: Progress) -> TourResult:
    # Before the input is read, which can take long.
    TourSettings.among(request.settings).check_combination()
    source = load_tour_input(request, portion(progress, 0, 0.2))
    return tour_of(source, request, folder, portion(progress, 0.2, 1))


def tour_of(source: TourInput, request: Request, folder: Path, progress: Progress) -> TourResult:
    """Writes its files, but for the result that is returned."""
    from ..maps.describing import write_map_arrays

    settings = TourSettings.among(request.settings)
    walking = WalkSettings.among(request.settings)
    toured = stages.tour(source.floor, settings, walking, request.seed, progress=portion(progress, 0, 0.95))
    if source.level:
        toured = source.level.finished(toured)
    progress(0.95, "Writing the result")
    write_tour(toured, request, folder)
    if request.for_scene and source.floor.map.is_flat:
        walls = WallSettings.among(request.settings)
        write_map_arrays(source.floor.map.floor, source.picture, walls, folder / SCENE_FOLDER)
    return _with_dungeon(toured.result, source.dungeon, request, folder)


def _reopen(request: Request, folder: Path, progress: Progress) -> TourResult:
    from ..tours.output.writing import restore_scene_arrays

    result, path = TourResult.read(folder), resolve(request.input)
    if result.floor.flat:
        restore_map(request, folder)
    result = dataclasses.replace(result, notes=result.notes + restore_scene_arrays(result, folder))
    return _with_dungeon(result, dungeon_in(path, TOUR_ITS_MAP) if is_result(path) else None, request, folder)


def write_tour(toured: "Toured", request: Request, folder: Path) -> None:
    """Its files, but for the result itself."""
    from ..tours.output.writing import draw_tour, write_tour_files

    exports = WalkSettings.among(request.settings).export
    write_tour_files(toured, TourDisplaySettings.among(request.settings), exports, request.for_scene, folder)
    if request.preview:
        draw_tour(toured, Path(request.input).name, TourSettings.among(request.settings).strategy, folder)


def _with_dungeon(result: TourResult, dungeon: "DungeonResult | None", request: Request, folder: Path) -> TourResult:
    """A scene shows the dungeon under its tour."""
    if dungeon is None:
        return result
    if request.for_scene:
        (place := folder / SCENE_FOLDER / DUNGEON_FOLDER).mkdir()
        dungeon.write(place)
        write_assembled(dungeon.layout.kit, place)
    return dataclasses.replace(result, notes=[*dungeon.kit_notes, *result.notes])


TOUR = Command(
    "tour",
    "Place cameras and plan a tour that see the whole floor",
    "a picture, SVG, GeoJSON or MovingAI .map; a level as glTF or OBJ; a dungeon's result; or the name of a template",
    (
        MapSettings,
        MeshFileSettings,
        FloorSettings,
        TourSettings,
        LockedTourSettings,
        WalkSettings,
        WallSettings,
        TourDisplaySettings,
    ),
    _work,
    reads_results=True,
    reopen=_reopen,
)
