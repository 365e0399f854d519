"""Any command's result in a scene, from its folder alone."""

import dataclasses
from pathlib import Path

import bpy
import numpy as np
from mathutils import Matrix

from ...engine.arrays import Floats
from ...engine.audits.result import LEVEL_ARRAY
from ...engine.commands.tour_ground import is_terrain
from ...engine.dungeons.kits.kit_file import KIT_FILE, read_kit
from ...engine.dungeons.result import DungeonResult
from ...engine.dungeons.scene_listing import DungeonListing
from ...engine.grids.result import GridResult
from ...engine.levels.result import AUDIT_FOLDER, DUNGEON_FOLDER, STORY_FOLDER, TOUR_FOLDER, LevelResult
from ...engine.maps.result import MapResult
from ...engine.model.kit import Kit
from ...engine.model.markers import closed_doorways
from ...engine.results import SCENE_FOLDER, Result
from ...engine.stories.pictures.layout import STAGE_FILE
from ...engine.stories.result import StoryResult
from ...engine.terrain.rasters import read_height
from ...engine.terrain.result import TerrainResult
from ...engine.tours.output.result import TourResult
from ..audits.placing import place_audit
from ..paths import plan_path
from ..properties import settings_of
from ..stories.board import place_board, take_settings
from ..stories.state import source_of, story_of
from .dungeon import place_dungeon
from .dungeon_objects import finder_of
from .frame import Frame
from .grids import ground_corners, place_grid
from .kit_geometry import Models, models_in
from .kit_layout import place_kit
from .maps import map_arrays, place_map, place_walls
from .model_import import imported
from .objects import add_object, loose_triangles, new_mesh
from .pieces import place_pieces
from .results import results_in
from .terrain import place_terrains
from .tile_kit import new_tile_kit, show_sample, store_tile_kit
from .tours import place_tour

_LAND_SIDE = 520


@dataclasses.dataclass(frozen=True)
class Shown:
    corners: Floats
    """Two opposite ones of what stands in the scene."""
    colours: str | None = None
    """What solid shading must show for it."""


def place_result(scene: bpy.types.Scene, folder: Path, command: str, kept_in: str = "//") -> Shown | None:
    """None for a story, which has a scene of its own. The result's files stay in the folder `kept_in`."""
    if command == "story":
        told = StoryResult.read(folder)
        take_settings(scene, told)
        place_board(scene, source_of(scene), folder, told)
        return None
    if command == "audit":
        return _audit(scene, folder, kept_in)
    if command == "level":
        return _level(scene, folder, kept_in)
    builders = {"terrain": _terrain, "dungeon": _dungeon, "kit": _kit, "grid": _grid, "tour": _tour}
    return builders.get(command.split()[0], _map)(scene, folder)


def place_level(
    scene: bpy.types.Scene, folder: Path, level: LevelResult, kit: Kit, models: Models, kept_in: str
) -> None:
    """All of a level but its dungeon, which has just been placed."""
    dungeon, _ = results_in(scene, "dungeon")[-1]
    place_pieces(scene, level, dungeon, kit, models, folder=kept_in)
    frame = Frame(scene.unit_settings.scale_length)
    place_tour(scene, folder / TOUR_FOLDER, TourResult.read(folder / TOUR_FOLDER), dungeon, frame)
    settings = settings_of(scene)
    settings.tour_kind = "LEVEL"
    settings.level = None
    if level.audit:
        place_audit(scene, folder / AUDIT_FOLDER, level.title, f"{kept_in}{AUDIT_FOLDER}/")
    place_level_story(scene, folder, kept_in)


def place_level_story(scene: bpy.types.Scene, folder: Path, kept_in: str) -> StoryResult | None:
    """None if it was too long to draw."""
    if not (folder / STORY_FOLDER / SCENE_FOLDER / STAGE_FILE).is_file():
        return None
    told = StoryResult.read(folder / STORY_FOLDER)
    take_settings(scene, told)
    story_of(scene).level = f"{kept_in}{STORY_FOLDER}/{told.input}"
    place_board(scene, source_of(scene), folder / STORY_FOLDER, told)
    return told


def _source(result: Result) -> str:
    source = Path(result.input)
    return str(source.resolve() if source.is_file() else source)


def _level(scene: bpy.types.Scene, folder: Path, kept_in: str) -> Shown:
    level, dungeon = LevelResult.read(folder), DungeonResult.read(folder / DUNGEON_FOLDER)
    dungeon = dataclasses.replace(dungeon, under_locks=closed_doorways(level.pieces))
    models = models_in(scene, folder / DUNGEON_FOLDER, dungeon.settings["ceilings"])
    corners = place_dungeon(scene, DungeonListing.of(dungeon), finder_of(dungeon.layout.kit, models), _source(dungeon))
    place_level(scene, folder, level, dungeon.layout.kit, models, kept_in)
    return Shown(corners, "TEXTURE")


def _audit(scene: bpy.types.Scene, folder: Path, kept_in: str) -> Shown:
    name = Path(Result.read(folder).input).stem[:40]
    corners = np.load(folder / SCENE_FOLDER / LEVEL_ARRAY).reshape(-1, 3) / scene.unit_settings.scale_length
    # As wire, a ceiling hides none of the floors.
    add_object(scene.collection, name, loose_triangles(name, corners)).display_type = "WIRE"
    place_audit(scene, folder, name, kept_in)
    return Shown(np.array([corners.min(axis=0), corners.max(axis=0)]))


def _map(scene: bpy.types.Scene, folder: Path) -> Shown:
    result = MapResult.read(folder)
    floor, frame = place_map(scene, folder, result, _source(result))
    place_walls(scene, folder, result, floor, frame)
    return _shown_map(folder, result, frame)


def _shown_map(folder: Path, result: MapResult, frame: Frame) -> Shown:
    return Shown(frame.to_scene(result.floor.bounds, np.array([0, 1.7 * map_arrays(folder)["height"]])))


def _tour(scene: bpy.types.Scene, folder: Path) -> Shown:
    result, scale = TourResult.read(folder), scene.unit_settings.scale_length
    if result.floor.storeys is None:
        about_map = dataclasses.replace(result, summary=result.map_summary)
        floor, frame = place_map(scene, folder, about_map, _source(result), with_picture=False)
        place_walls(scene, folder, result, floor, frame)
        place_tour(scene, folder, result, floor, frame)
        return _shown_map(folder, result, frame)
    if (folder / SCENE_FOLDER / DUNGEON_FOLDER).is_dir():
        _dungeon(scene, folder / SCENE_FOLDER / DUNGEON_FOLDER)
        level, _ = results_in(scene, "dungeon")[-1]
    elif is_terrain(Path(result.input)):
        level = _bare_land(scene, Path(result.input))
    else:
        level = _imported_level(scene, Path(result.input), result.settings["scale"], result.settings.get("up", "y"))
    place_tour(scene, folder, result, level, Frame(scale))
    settings = settings_of(scene)
    settings.tour_kind = "LEVEL"
    settings.level = level
    heights = np.add(result.floor.storeys.heights, [0, 3 * result.eye_height])
    return Shown(np.column_stack([np.reshape(result.floor.bounds, (2, 2)), heights]) / scale, "TEXTURE")


def _bare_land(scene: bpy.types.Scene, path: Path) -> bpy.types.Collection:
    terrain = TerrainResult.read(path)
    height = read_height(path if path.is_dir() else path.parent, terrain)
    lines = np.arange(0, terrain.size, terrain.size // _LAND_SIDE + 1)
    across = lines * terrain.cell_size - terrain.extent / 2
    points = np.stack([*np.meshgrid(across, -across), height[np.ix_(lines, lines)]], axis=-1)
    firsts = np.arange(len(lines) ** 2).reshape(len(lines), -1)[:-1, :-1].reshape(-1, 1)
    quads = firsts + np.array([0, len(lines), len(lines) + 1, 1])
    level = bpy.data.collections.new("Terrain")
    scene.collection.children.link(level)
    add_object(level, "Ground", new_mesh("Ground", points.reshape(-1, 3) / scene.unit_settings.scale_length, [quads]))
    return level


def _imported_level(scene: bpy.types.Scene, path: Path, scale: float, up: str) -> bpy.types.Collection:
    members = imported(path)
    # Blender's importers have turned it for Y up.
    upright = Matrix.Rotation(-np.pi / 2 if up == "z" else 0, 4, "X")
    level = bpy.data.collections.new(path.stem[:40])
    scene.collection.children.link(level)
    for member in members:
        level.objects.link(member)
        if member.parent is None:
            member.matrix_basis = Matrix.Scale(scale, 4) @ upright @ member.matrix_basis
    return level


def _grid(scene: bpy.types.Scene, folder: Path) -> Shown:
    result = GridResult.read(folder)
    blockout = place_grid(scene, folder, result, Path(result.input).stem[:40], result.input)
    return Shown(ground_corners(blockout, result, 4))


def _terrain(scene: bpy.types.Scene, folder: Path) -> Shown:
    result = TerrainResult.read(folder)
    return Shown(place_terrains(scene, folder, result, Path(result.input).stem, None), "VERTEX")


def _dungeon(scene: bpy.types.Scene, folder: Path) -> Shown:
    result = DungeonResult.read(folder)
    models = models_in(scene, folder, result.settings["ceilings"])
    finder = finder_of(result.layout.kit, models)
    return Shown(place_dungeon(scene, DungeonListing.of(result), finder, _source(result)), "TEXTURE")


def _kit(scene: bpy.types.Scene, folder: Path) -> Shown:
    source = Result.read(folder).input
    kit = dataclasses.replace(read_kit(folder / SCENE_FOLDER / KIT_FILE), name=Path(source).stem)
    if kit.tiles:
        collection = settings_of(scene).kit = new_tile_kit(scene, kit.name)
        store_tile_kit(collection, kit, plan_path(source))
        corners = show_sample(scene, collection, folder)
        return Shown(np.zeros((2, 3)) if corners is None else corners, "TEXTURE")
    models = models_in(scene, folder, ceilings=False)
    settings_of(scene).kit, corners = place_kit(scene, kit, {item: models(item) for item in kit.items})
    return Shown(corners, "TEXTURE")
