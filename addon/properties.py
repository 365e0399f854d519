"""Everything that a scene stores for Levelsmith, in the one group `Scene.levelsmith`."""

# mypy: disable-error-code="valid-type, arg-type"
from contextlib import suppress
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, PointerProperty, StringProperty

from ..engine.commands.job import SeedSettings
from ..engine.dungeons.settings import (
    DungeonDisplaySettings,
    DungeonSettings,
    FurnishingSettings,
    KitSettings,
    RandomGraphSettings,
    RecipeSettings,
)
from ..engine.errors import InputError
from ..engine.games.settings import EngineSettings
from ..engine.grids.settings import ConvertSettings, EditSettings, GeneratorSettings
from ..engine.levels.settings import LiveSettings, LockedTourSettings, ProofSettings
from ..engine.maps.geometry.settings import FloorSettings, MoveSettings
from ..engine.maps.robot_maps import robot_map_of
from ..engine.maps.settings import MapSettings, WallSettings
from ..engine.terrain.settings import TerrainOutputSettings, TerrainSettings
from ..engine.tours.settings import (
    FilmSettings,
    SightSettings,
    StudySettings,
    TourDisplaySettings,
    TourSettings,
    WalkSettings,
)
from .audits import properties as audit_properties
from .batches.properties import LEVELSMITH_PG_batch
from .declared import group_for
from .designs import properties as design_properties
from .dungeons import tile_properties
from .dungeons.kit_parts import LEVELSMITH_PG_part
from .maps.marks import LEVELSMITH_PG_mark
from .scene.grids import HEAT_MAPS, show_heat_map
from .scene.levels import DOOR_MARK
from .scene.setting_aside import show_dungeon_of
from .scene.walks import OVERLAYS, show_overlay
from .scenery import properties as scenery_properties
from .stories import properties as stories
from .versions import RELATIVE_PATHS

GROUPS: dict[str, Any] = {
    "map": group_for(MapSettings),
    "walls": group_for(WallSettings),
    "tour": group_for(TourSettings),
    "sight": group_for(SightSettings),
    "locked_tour": group_for(LockedTourSettings),
    "floors": group_for(FloorSettings),
    "moves": group_for(MoveSettings),
    "walk": group_for(WalkSettings),
    "film": group_for(FilmSettings),
    "study": group_for(StudySettings),
    "tour_display": group_for(TourDisplaySettings),
    "tour_seed": group_for(SeedSettings),
    "grid": group_for(GeneratorSettings),
    "grid_edit": group_for(EditSettings),
    "grid_convert": group_for(ConvertSettings),
    "grid_seed": group_for(SeedSettings),
    "terrain": group_for(TerrainSettings),
    "terrain_output": group_for(TerrainOutputSettings),
    "terrain_seed": group_for(SeedSettings),
    "dungeon": group_for(DungeonSettings),
    "furnishing": group_for(FurnishingSettings),
    "kit_reading": group_for(KitSettings),
    "random_graph": group_for(RandomGraphSettings),
    "recipe": group_for(RecipeSettings),
    "following": group_for(LiveSettings),
    "dungeon_display": group_for(DungeonDisplaySettings),
    "proof": group_for(ProofSettings),
    "batch": LEVELSMITH_PG_batch,
    "dungeon_seed": group_for(SeedSettings),
    "game_export": group_for(EngineSettings),
}


def _forget_points(settings: Any, context: bpy.types.Context) -> None:
    """Points clicked on one plan mean nothing on the next."""
    if settings.plan != settings.previous_plan and settings.previous_plan:
        settings.map.use_pick = settings.map.use_corners = settings.map.use_aspect = False
        settings.tour.use_start = settings.tour.use_end = False
        # Floors of one building share a scale, but not the sample or a file of another kind.
        if Path(settings.plan).suffix.lower() != Path(settings.previous_plan).suffix.lower():
            settings.map.scale = 1
        settings.map.layer = ""
    if settings.plan != settings.previous_plan:
        _take_own_scale(settings)
    settings.previous_plan = settings.plan


def _take_own_scale(settings: Any) -> None:
    """A robot's map says what its scale is, and the panel shows that."""
    with suppress(InputError, OSError):
        if robot_map := robot_map_of(Path(bpy.path.abspath(settings.plan))):
            settings.map.scale = robot_map.resolution


def _forget_crop(settings: Any, context: bpy.types.Context) -> None:
    if settings.grid_file != settings.previous_grid and settings.previous_grid:
        settings.grid_edit.use_crop = False
    settings.previous_grid = settings.grid_file


class LEVELSMITH_PG_scene(bpy.types.PropertyGroup):
    plan: StringProperty(
        name="Plan",
        description="A picture, SVG, GeoJSON or MovingAI .map of the level, or the name of a template",
        subtype="FILE_PATH",
        options=RELATIVE_PATHS,
        update=_forget_points,
    )
    world: PointerProperty(
        name="World",
        description="The types of region and the rules of the terrain. Without one, the archipelago is used",
        type=bpy.types.NodeTree,
        poll=lambda settings, candidate: candidate.bl_idname == "LevelsmithWorld",
    )
    graph_kind: EnumProperty(
        name="Graph",
        description="Where the graph of rooms comes from",
        items=[
            ("RANDOM", "Random", "A new graph, with a number of rooms, loops and dead ends"),
            ("FILE", "File", "A graph from a file"),
            ("MESH", "Mesh", "A mesh whose vertices are rooms and whose edges are passages"),
            ("PLAN", "Plan", "The map that was traced, with its rooms and doors where they are drawn"),
            ("RECIPE", "Recipe", "A main path with locks, cycles, side rooms and a boss"),
            ("DRAWN", "Design", "The design that you draw in the viewport"),
        ],
    )
    design: PointerProperty(
        name="Design",
        description="The rooms and passages that the editor shows",
        type=bpy.types.Object,
        poll=lambda settings, candidate: candidate.levelsmith_design.is_design,
        update=lambda settings, context: show_dungeon_of(settings.id_data, settings.design),
    )
    graph_file: StringProperty(
        name="Graph",
        description="A Graphviz, GraphML or JSON file, or the name of a template",
        default="stronghold",
        subtype="FILE_PATH",
        options=RELATIVE_PATHS,
    )
    graph_object: PointerProperty(
        name="Graph",
        description="A mesh whose vertices are rooms and whose edges are passages",
        type=bpy.types.Object,
        poll=lambda settings, candidate: candidate.type == "MESH",
    )
    kit: PointerProperty(
        name="Kit",
        description="The tiles or modules to build with. Without a kit, the crypt is used",
        type=bpy.types.Collection,
        poll=lambda settings, candidate: "levelsmith_kit" in candidate,
    )
    level_folder: StringProperty(
        name="Folder",
        description="Each level's report and files go in a folder of its graph's name in here",
        default="//levels",
        subtype="DIR_PATH",
        options=RELATIVE_PATHS,
    )
    level_walk: BoolProperty(name="Walk Through", description="Also make a camera walk the level's tour")
    game_level: PointerProperty(
        name="Level",
        description="The collection to play, audit and export. Without one, all that is visible in the scene",
        type=bpy.types.Collection,
    )
    export_folder: StringProperty(
        name="Folder",
        description="The level goes in a folder of its name in here. Exporting again replaces its files",
        default="//export",
        subtype="DIR_PATH",
        options=RELATIVE_PATHS,
    )
    scenery: PointerProperty(type=scenery_properties.LEVELSMITH_PG_scenery)
    audit: PointerProperty(type=audit_properties.LEVELSMITH_PG_audit)
    previous_plan: StringProperty(options={"HIDDEN"})
    grid_kind: EnumProperty(
        name="Grid",
        description="What the grid is made from",
        items=[
            ("ROOMS", "Rooms", "Square rooms with doors between them"),
            ("MAZE", "Maze", "Corridors with exactly one route between any two places"),
            ("RANDOM", "Random", "Scattered obstacles"),
            ("FILE", "From a File", "A MovingAI .map"),
            ("TOUR", "From the Map or Level", "The map, selection, level or dungeon that is chosen under Tour"),
            ("TERRAIN", "From the Terrain", "The terrain with your sculpting, blocked by water and slope"),
        ],
    )
    grid_file: StringProperty(
        name="Grid", description="A MovingAI .map", subtype="FILE_PATH", options=RELATIVE_PATHS, update=_forget_crop
    )
    previous_grid: StringProperty(options={"HIDDEN"})
    grid_start: PointerProperty(name="Start", description="The path begins under this object", type=bpy.types.Object)
    grid_goal: PointerProperty(name="Goal", description="The path ends under this object", type=bpy.types.Object)
    grid_heat: EnumProperty(
        name="Heat Map",
        description="What colours the floor",
        items=[(key, *words) for key, words in HEAT_MAPS.items()],
        update=lambda settings, context: show_heat_map(settings.id_data, settings.grid_heat),
    )
    tour_kind: EnumProperty(
        name="Tour",
        description="What is toured",
        items=[
            ("MAP", "Map", "A traced map, or any closed curve or flat mesh"),
            ("SELECTED", "Selected", "The selected meshes and instances, with their children"),
            ("LEVEL", "Level", "All that is visible in a collection"),
            ("TERRAIN", "Terrain", "The terrain with your sculpting, on foot or by its roads"),
        ],
    )
    level: PointerProperty(
        name="Level",
        description="The collection to tour. Without one, the last dungeon, or else the whole scene",
        type=bpy.types.Collection,
    )
    tour_jumps: BoolProperty(
        name="Jumps and Drops",
        description="Let the tour jump and drop as the player does, using true sight. When off, the tour only walks",
    )
    visits: PointerProperty(
        name="Places to Visit",
        description="The tour passes the origin of each object in this collection",
        type=bpy.types.Collection,
    )
    overlay: EnumProperty(
        name="Floor",
        description="What colours the floor",
        items=[(key, *words) for key, words in OVERLAYS.items()],
        update=lambda settings, context: show_overlay(settings.id_data, settings.overlay),
    )
    map_object: PointerProperty(
        name="Map",
        description="The floor to tour: a traced map, or any closed curve or flat mesh",
        type=bpy.types.Object,
        poll=lambda settings, candidate: candidate.type in ("CURVE", "MESH"),
    )


LEVELSMITH_PG_scene.__annotations__.update({name: PointerProperty(type=group) for name, group in GROUPS.items()})


_NESTED = (*scenery_properties.CLASSES, *audit_properties.CLASSES)
_ON_OTHER_DATA = (LEVELSMITH_PG_part, LEVELSMITH_PG_mark, *tile_properties.CLASSES, *design_properties.CLASSES)


def settings_of(scene: bpy.types.Scene) -> Any:
    return scene.levelsmith  # type: ignore[attr-defined]


def register() -> None:
    for group in (*_NESTED, *dict.fromkeys(GROUPS.values()), LEVELSMITH_PG_scene, *_ON_OTHER_DATA):
        bpy.utils.register_class(group)
    stories.register()
    types: Any = bpy.types
    types.Scene.levelsmith = PointerProperty(type=LEVELSMITH_PG_scene)
    types.Object.levelsmith_part = PointerProperty(type=LEVELSMITH_PG_part)
    types.Object.levelsmith_mark = PointerProperty(type=LEVELSMITH_PG_mark)
    types.Object.levelsmith_design = PointerProperty(type=design_properties.LEVELSMITH_PG_design)
    types.Collection.levelsmith_tiles = PointerProperty(type=tile_properties.LEVELSMITH_PG_tiles)
    types.Object.levelsmith_door = bpy.props.BoolProperty(
        name="Door",
        description="Tours walk and look through this object, and videos leave it out",
        options=set(),
        get=lambda member: bool(member.get(DOOR_MARK)),
        set=lambda member, value: member.__setitem__(DOOR_MARK, value),
    )
    types.Collection.levelsmith_keep = bpy.props.BoolProperty(
        name="Keep", description="Never replace this result when its tool runs again", options=set()
    )


def unregister() -> None:
    types: Any = bpy.types
    stories.unregister()
    del (
        types.Scene.levelsmith,
        types.Collection.levelsmith_keep,
        types.Object.levelsmith_part,
        types.Object.levelsmith_mark,
        types.Object.levelsmith_design,
        types.Collection.levelsmith_tiles,
        types.Object.levelsmith_door,
    )
    for group in (
        *reversed(_ON_OTHER_DATA),
        LEVELSMITH_PG_scene,
        *dict.fromkeys(GROUPS.values()),
        *reversed(_NESTED),
    ):
        bpy.utils.unregister_class(group)
