"""On a terrain: an empty at each entrance, the dungeon under it, and the road camera."""

import math
from pathlib import Path
from typing import Any

import bpy

from ...engine.dungeons.result import DungeonResult
from ...engine.terrain.result import TerrainResult
from .dungeon import add_dungeon
from .kit_geometry import models_in
from .objects import add_object, tag
from .walks import WALKER, animate, preview_walks

_LENS = 24


def add_links(
    scene: bpy.types.Scene, collection: bpy.types.Collection, ground: Any, folder: Path, result: TerrainResult
) -> None:
    scale = scene.unit_settings.scale_length
    for entrance in result.entrances:
        name, own = result.regions[entrance.region].name, folder / entrance.folder
        gateway = add_object(collection, f"Entrance of {name}", None)
        gateway.parent, gateway["region_id"] = ground, entrance.region
        gateway.location = [part / scale for part in entrance.position]
        gateway.rotation_euler.z = math.radians(entrance.heading + 90)
        tag(gateway)
        layout = DungeonResult.read(own).layout
        layout = layout.opened(entrance.stairs.room) if entrance.stairs else layout
        dungeon = bpy.data.collections.new(f"Dungeon of {name}")
        add_dungeon(scene, dungeon, layout, models_in(scene, own, ceilings=False))
        members, anchor = list(dungeon.all_objects), add_object(dungeon, dungeon.name, None)
        anchor.parent = ground
        anchor.location = [part / scale for part in entrance.offset]
        for member in members:
            member.parent = anchor
        collection.children.link(dungeon)
    if result.journey:
        lens = bpy.data.cameras.new("Road Camera")
        lens.lens, lens.display_size = _LENS, result.extent / 100 / scale
        lens.clip_start, lens.clip_end = result.extent / 4000 / scale, 3 * result.extent / scale
        camera = add_object(collection, lens.name, lens)
        keys = result.journey.keys
        camera.parent, camera[WALKER] = ground, True
        animate(scene, camera, keys, keys[:, 1:4] / scale)
        preview_walks(scene, [camera])
