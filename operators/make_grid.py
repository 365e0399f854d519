from pathlib import Path

import bpy

from ..addon.maps.job import MapJobOperator
from ..addon.paths import plan_path
from ..addon.properties import settings_of
from ..addon.scene.grids import ground_corners, place_grid
from ..addon.scene.terrain_snapshot import report_differences, write_snapshot
from ..addon.scene.viewport import look_down_on, select_only
from ..addon.terrain.state import current_terrain
from ..addon.tours.state import level_objects, tour_source, write_toured_level
from ..engine.commands.job import Request
from ..engine.grids.result import GridResult


class LEVELSMITH_OT_make_grid(MapJobOperator):
    """Make a grid map, as a blockout"""

    bl_idname = "levelsmith.make_grid"
    bl_label = "Make Grid"

    @classmethod
    def obstacle(cls, context: bpy.types.Context) -> str | None:
        settings = settings_of(context.scene)
        needs = {
            "FILE": (settings.grid_file, "Choose a MovingAI .map"),
            "TOUR": (tour_source(context.scene), "Under Tour, choose a map or a level"),
            "TERRAIN": (current_terrain(context), "Generate a terrain first"),
        }
        present, advice = needs.get(settings.grid_kind, (True, ""))
        return None if present else advice

    def request(self, context: bpy.types.Context, folder: Path) -> Request:
        settings = settings_of(context.scene)
        kind, values = settings.grid_kind, settings.grid_convert.read() | settings.floors.read()
        self._name = self._source = kind.title()
        self._details = {"typed": settings.grid_file} if kind == "FILE" else {}
        if kind == "FILE":
            self._source = plan_path(settings.grid_file)
            self._name = Path(self._source).stem[:40]
            return Request("grid edit", self._source, settings.grid_edit.read(), preview=False, for_scene=True)
        if kind == "TERRAIN" or (kind == "TOUR" and settings.tour_kind == "TERRAIN"):
            path = write_snapshot(context.scene, *current_terrain(context), folder)
        elif kind != "TOUR":
            return Request("grid generate", kind.lower(), settings.grid.read(), settings.grid_seed.seed, False, True)
        elif settings.tour_kind == "MAP":
            path = Path(self.write_map(context, folder))
        else:
            path = write_toured_level(context, folder, level_objects(context))
        if kind == "TOUR":
            source = tour_source(context.scene)
            self._name = self._source = getattr(source, "name", source)
        return Request("grid convert", str(path), values, preview=False, for_scene=True)

    def place(self, scene: bpy.types.Scene, folder: Path) -> str:
        result = GridResult.read(folder)
        blockout = place_grid(scene, folder, result, self._name, self._source, **self._details)
        select_only(scene, blockout)
        look_down_on([window.screen for window in bpy.context.window_manager.windows], ground_corners(blockout, result))
        report_differences(self, result)
        return f"Made {blockout.name}: {'; '.join(result.summary)}"
