"""The graph, the kit and the dungeon that the panel is working on."""

from typing import Any

import bpy

from ...engine.dungeons.kits.kit_file import read_kit
from ...engine.dungeons.settings import RANDOM_GRAPH, DungeonFiles
from ...engine.errors import InputError
from ...engine.model.kit import Kit
from ...engine.templates import resolve
from ..games.state import player_values
from ..maps.state import current_map
from ..paths import plan_path
from ..properties import settings_of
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
    return player_values(scene) | settings_of(scene).furnishing.read()


def graph_source(scene: bpy.types.Scene) -> Source | None:
    settings = settings_of(scene)
    if settings.graph_kind == "FILE":
        return plan_path(settings.graph_file) if settings.graph_file else None
    if settings.graph_kind == "PLAN":
        return current_map(scene)
    return settings.graph_object if settings.graph_kind == "MESH" else RANDOM_GRAPH


def current_dungeon(scene: bpy.types.Scene) -> tuple[bpy.types.Collection, Record] | None:
    """The last one made from the panel's graph, or else the last of all."""
    source = graph_source(scene)
    return next(reversed((source and results_of(scene, "dungeon", source)) or results_in(scene, "dungeon")), None)


def current_level(scene: bpy.types.Scene) -> tuple[bpy.types.Collection, Record] | None:
    """The pieces of the last level that was built."""
    return next(reversed(results_in(scene, "level")), None)


def restore_dungeon(scene: bpy.types.Scene, collection: bpy.types.Collection, record: Record) -> None:
    settings, drawing = settings_of(scene), made_from(collection)
    settings.graph_kind = "MESH" if drawing else "RANDOM" if record.source == RANDOM_GRAPH else "FILE"
    if record.details.get("is_plan"):
        settings.graph_kind, settings.map_object = "PLAN", drawing
    elif drawing:
        settings.graph_object = drawing
    elif record.source != RANDOM_GRAPH:
        settings.graph_file = record.details.get("typed", record.source)
    settings.kit = bpy.data.collections.get(record.details.get("kit", ""))
    settings.dungeon.write(record.settings)
    settings.furnishing.write(record.settings)
    settings.random_graph.write(record.settings)
    settings.dungeon_seed.write({"seed": record.seed})
