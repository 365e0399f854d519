"""`levelsmith tour`: a plan or a level in, cameras and a tour that see all of it out."""

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING

from ..dungeons.scene_props import write_assembled
from ..errors import InputError
from ..games.snapshot import SNAPSHOT_SUFFIX
from ..levels import stages
from ..levels.result import DUNGEON_FOLDER
from ..levels.settings import LockedTourSettings
from ..maps.geometry.settings import FloorSettings, MeshFileSettings, MoveSettings
from ..maps.settings import MapSettings, WallSettings
from ..meshes.archive import ARCHIVE_SUFFIX
from ..meshes.formats import is_mesh_file
from ..meshes.limits import check_count
from ..model.geometry import Geometry
from ..notes import Note
from ..progress import Progress, portion
from ..results import SCENE_FOLDER
from ..templates import resolve
from ..tours.output.result import TourResult
from ..tours.settings import SightSettings, TourDisplaySettings, TourSettings, WalkSettings
from .job import Command, Request
from .map import restore_map
from .stored import dungeon_in, is_result
from .tour_ground import is_terrain, level_ground, needs_true_sight, terrain_ground
from .tour_input import TOUR_ITS_MAP, TourInput, load_tour_input, meshes_in

if TYPE_CHECKING:
    from ..dungeons.result import DungeonResult
    from ..tours.sampled.ground import SampledGround
    from ..tours.touring import Toured


def _work(request: Request, folder: Path, progress: Progress) -> TourResult:
    # Before the input is read, which can take long.
    TourSettings.among(request.settings).check_combination()
    path, reading, touring = resolve(request.input), portion(progress, 0, 0.2), portion(progress, 0.2, 1)
    if is_terrain(path):
        return tour_with_true_sight(terrain_ground(path, request, reading), None, request, folder, touring)
    if SightSettings.among(request.settings).roads:
        raise InputError("Only a terrain's result has roads; give its folder, or turn --roads off.")
    progress(0, "Reading the level")
    is_level = is_result(path) or is_mesh_file(path) or path.name.endswith((SNAPSHOT_SUFFIX, ARCHIVE_SUFFIX))
    is_true = is_level and needs_true_sight(request.settings)
    meshes = None if is_true else meshes_in(path, request)
    if not is_true and not (meshes and _is_land(meshes, request)):
        return tour_of(load_tour_input(request, reading, meshes), request, folder, touring)
    from .game_input import load_game_input

    ground = level_ground(load_game_input(request, folder, reading, verb="tour"), request, reading)
    return tour_with_true_sight(
        ground, dungeon_in(path, TOUR_ITS_MAP) if is_result(path) else None, request, folder, touring
    )


def _is_land(meshes: Geometry, request: Request) -> bool:
    """Whether true sight suits it better, and nothing asks for exact sight."""
    from ..tours.sampled.open_ground import is_open_ground

    if SightSettings.among(request.settings).sight != "auto" or TourSettings.among(request.settings).only_exact:
        return False
    check_count("The level", int(meshes.sizes.sum()))
    return is_open_ground(meshes.triangles(), FloorSettings.among(request.settings))


def tour_with_true_sight(
    ground: "SampledGround", dungeon: "DungeonResult | None", request: Request, folder: Path, progress: Progress
) -> TourResult:
    from ..tours.sampled.touring import tour_ground

    values = request.settings
    settings, sight, walking = TourSettings.among(values), SightSettings.among(values), WalkSettings.among(values)
    toured = tour_ground(ground, settings, sight, walking, request.seed, portion(progress, 0, 0.95))
    progress(0.95, "Writing the result")
    display = TourDisplaySettings.among(values)
    if display.show_roadmap or display.show_views:
        toured.result.notes.append(Note("not-shown", "The roadmap and the views are shown only with exact sight."))
    write_tour(toured, request, folder)
    return _with_dungeon(toured.result, dungeon, request, folder)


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
    is_dungeon = is_result(path) and not is_terrain(path)
    return _with_dungeon(result, dungeon_in(path, TOUR_ITS_MAP) if is_dungeon else None, request, folder)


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
    "a picture, SVG, GeoJSON or MovingAI .map; a level as glTF or OBJ; the result of a dungeon or terrain; a template",
    (
        MapSettings,
        MeshFileSettings,
        FloorSettings,
        MoveSettings,
        SightSettings,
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
