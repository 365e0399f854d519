"""The world and the terrain that the panel is working on."""

from typing import Any

import bpy

from ...engine.templates import resolve
from ..properties import settings_of
from ..scene.results import Record, made_from, results_in
from ..scene.setting_aside import is_set_aside
from .world_loading import load_tree, tree_from_text
from .world_saving import tree_text


def current_world(scene: bpy.types.Scene) -> Any:
    settings = settings_of(scene)
    if settings.world is None:
        settings.world = load_tree(scene, resolve("archipelago"))
    return settings.world


def current_terrain(context: bpy.types.Context) -> tuple[bpy.types.Collection, Record] | None:
    """The terrain that the active object belongs to, or else the first of the last run."""
    terrains = [pair for pair in results_in(context.scene) if pair[1].kind.startswith("terrain")]
    terrains = [pair for pair in terrains if not is_set_aside(pair[0])] or terrains
    active = context.view_layer.objects.active
    chosen = [pair for pair in terrains if active and active.name in pair[0].all_objects]
    return next(reversed(chosen or [pair for pair in terrains if pair[1].kind == "terrain"]), None)


def restore_terrain(scene: bpy.types.Scene, collection: bpy.types.Collection, record: Record) -> None:
    """A world that has been edited since is left as it is, and the earlier one comes back beside it."""
    settings, tree = settings_of(scene), made_from(collection)
    if tree is None or tree_text(bpy.context, tree) != record.details["world"]:
        tree = tree_from_text(scene, record.details["world"], f"{record.source}.toml")
    settings.world = tree
    settings.terrain.write(record.settings)
    settings.terrain_output.write(
        record.settings | {"export": False, "engine": settings.terrain_output.engine, "assets": ""}
    )
    settings.terrain_seed.write({"seed": record.seed})
