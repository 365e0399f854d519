from pathlib import Path

import bpy

from ..addon.maps.job import MapJobOperator
from ..addon.properties import settings_of
from ..addon.scene.maps import place_walls
from ..engine.commands.job import Request
from ..engine.maps.result import MapResult


class LEVELSMITH_OT_build_walls(MapJobOperator):
    """Build the map as it now stands: walls with lintels and windows, a floor and a ceiling"""

    bl_idname = "levelsmith.build_walls"
    bl_label = "Build Walls"

    def request(self, context: bpy.types.Context, folder: Path) -> Request:
        values = settings_of(context.scene).walls.read() | {"walls": True}
        return Request("map", self.write_map(context, folder), values, preview=False, for_scene=True)

    def place(self, scene: bpy.types.Scene, folder: Path) -> str:
        place_walls(scene, folder, MapResult.read(folder), self.floor(), self.frame)
        return f"Built the walls of {self.floor().name}"
