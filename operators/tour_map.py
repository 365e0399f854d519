from pathlib import Path

import bpy

from ..addon.map_job import MapJobOperator
from ..addon.properties import settings_of
from ..addon.scene.maps import place_walls
from ..addon.scene.results import record_of, replaceable
from ..addon.scene.tours import place_tour
from ..engine.commands.job import Request
from ..engine.results import read_result


class LEVELSMITH_OT_tour_map(MapJobOperator):
    """Place cameras that see the whole map, and draw a walk that does too"""

    bl_idname = "levelsmith.tour_map"
    bl_label = "Tour"

    def request(self, context: bpy.types.Context, folder: Path) -> Request:
        settings = settings_of(context.scene)
        path = self.write_map(context, folder)
        values = settings.tour.read() | settings.tour_display.read() | settings.walls.read()
        if values["strategy"] != "shortest":
            values |= {"end": None, "loop": False}
        # Untouched walls follow the artist's corrections to the map.
        walls = replaceable(context.scene, "walls", self.floor())
        values["walls"] = bool(walls)
        if walls and values["wall_height"] is None:
            values["wall_height"] = record_of(walls[-1]).settings["wall_height"]
        return Request("tour", path, values, settings.tour_seed.seed, preview=False, for_scene=True)

    def place(self, scene: bpy.types.Scene, folder: Path) -> str:
        result = read_result(folder)
        place_walls(scene, folder, result, self.floor(), self.frame)
        place_tour(scene, folder, result, self.floor(), self.frame)
        return f"Toured {self.floor().name}: {'; '.join(result['summary'])}"
