"""The graph, the kit and the dungeon that the panel is working on."""

from typing import Any

import bpy

from ...engine.dungeons.kits.kit_file import read_kit
from ...engine.dungeons.settings import RANDOM_GRAPH, RECIPE, DungeonFiles
from ...engine.errors import InputError
from ...engine.model.kit import Kit
from ...engine.templates import resolve
from ..designs.documents import is_design
from ..games.state import body_values
from ..maps.state import current_map
from ..paths import plan_path
from ..properties import settings_of
from ..scene.dungeon import pinned_rooms
from ..scene.dungeon_objects import set_pinned
from ..scene.kit_geometry import Models, geometry_of
from ..scene.kit_reading import read_scene_kit
from ..scene.results import Record, Source, made_from, results_in, results_of
from ..scene.tile_kit import read_tile_kit, tiles_of


def current_kit(scene: bpy.types.Scene, collection: bpy.types.Collection | None) -> tuple[Kit, Models]:
    """A kit of rooms. Without a collection, the bundled crypt."""
    if collection is None:
        ceilings = settings_of(scene).dungeon_display.ceilings
        return read_kit(resolve(DungeonFiles.kit)), lambda item: geometry_of(scene, item, ceilings)
    if tiles_of(collection):
        raise InputError(f"{collection.name} has tiles, which have no connectors to snap; choose a kit of rooms.")
    found = read_scene_kit(scene, collection)
    if not found.kit.modules:
        raise InputError(f"{collection.name} has no modules; make or load a kit, or clear the field to use the crypt.")
    return found.kit, lambda item: found.handles[item].instance_collection


def kit_to_build_with(scene: bpy.types.Scene, collection: bpy.types.Collection | None) -> Kit:
    return read_tile_kit(collection) if collection and tiles_of(collection) else current_kit(scene, collection)[0]


def tile_values(scene: bpy.types.Scene) -> dict[str, Any]:
    """The settings that tiles are fitted and furnished by."""
    return body_values(scene) | settings_of(scene).furnishing.read()


def graph_source(scene: bpy.types.Scene) -> Source | None:
    settings = settings_of(scene)
    if settings.graph_kind == "FILE":
        return plan_path(settings.graph_file) if settings.graph_file else None
    if settings.graph_kind == "PLAN":
        return current_map(scene)
    sources = {"MESH": settings.graph_object, "DRAWN": settings.design, "RECIPE": RECIPE}
    return sources.get(settings.graph_kind, RANDOM_GRAPH)


def graph_obstacle(scene: bpy.types.Scene) -> str | None:
    """Why there is no graph to build, if there is none."""
    settings = settings_of(scene)
    if settings.graph_kind == "DRAWN" and not (settings.design and settings.design.levelsmith_design.rooms):
        return "Draw a room first"
    if graph_source(scene):
        return None
    return "Trace a plan first" if settings.graph_kind == "PLAN" else "Choose a graph first"


def drawn_design_of(scene: bpy.types.Scene) -> Any:
    """The design that is being edited, if that is the chosen graph."""
    settings = settings_of(scene)
    return settings.design if settings.graph_kind == "DRAWN" else None


def unpin(scene: bpy.types.Scene, source: Source, room: str) -> None:
    for dungeon, _ in results_of(scene, "dungeon", source)[-1:]:
        for member in pinned_rooms(dungeon):
            set_pinned(member, member["node"] != room)


def kit_name(scene: bpy.types.Scene) -> str:
    kit = settings_of(scene).kit
    return kit.name.removesuffix(" Kit" if tiles_of(kit) else "") if kit else DungeonFiles.kit


def room_modules(scene: bpy.types.Scene) -> list[str]:
    try:
        return [module.name for module in current_kit(scene, settings_of(scene).kit)[0].of_role("room")]
    except InputError:
        return []


def room_purposes(scene: bpy.types.Scene) -> list[str]:
    tiles = tiles_of(settings_of(scene).kit)
    return [purpose.name for purpose in tiles.purposes] if tiles else []


def graph_values(scene: bpy.types.Scene, source: Source) -> dict[str, Any]:
    """The settings that a random graph or a recipe is made by."""
    settings = settings_of(scene)
    return settings.random_graph.read() | (settings.recipe.read() if source == RECIPE else {})


def current_dungeon(scene: bpy.types.Scene) -> tuple[bpy.types.Collection, Record] | None:
    """The last one made from the panel's graph, or else the last of all."""
    source = graph_source(scene)
    return next(reversed((source and results_of(scene, "dungeon", source)) or results_in(scene, "dungeon")), None)


def current_level(scene: bpy.types.Scene) -> tuple[bpy.types.Collection, Record] | None:
    """The pieces of the last level that was built."""
    return next(reversed(results_in(scene, "level")), None)


def restore_dungeon(scene: bpy.types.Scene, collection: bpy.types.Collection, record: Record) -> None:
    settings, drawing = settings_of(scene), made_from(collection)
    if record.details.get("is_plan"):
        settings.graph_kind, settings.map_object = "PLAN", drawing
    elif drawing and is_design(drawing):
        settings.graph_kind, settings.design = "DRAWN", drawing
    elif drawing:
        settings.graph_kind, settings.graph_object = "MESH", drawing
    elif record.source in (RANDOM_GRAPH, RECIPE):
        settings.graph_kind = record.source.upper()
    else:
        settings.graph_kind, settings.graph_file = "FILE", record.details.get("typed", record.source)
    settings.recipe.write(record.settings)
    settings.kit = bpy.data.collections.get(record.details.get("kit", ""))
    settings.dungeon.write(record.settings)
    settings.furnishing.write(record.settings)
    settings.random_graph.write(record.settings)
    settings.dungeon_seed.write({"seed": record.seed})
