from typing import Any

import bpy

from ..addon.jobs.job_operator import allowed
from ..addon.properties import settings_of
from ..addon.scene.results import is_untouched, seal
from ..addon.scene.scatter import scatter
from ..addon.scene.terrain_edits import ground_of, is_only_sculpted, keep_frame
from ..addon.terrain.state import current_terrain


class LEVELSMITH_OT_scatter_terrain(bpy.types.Operator):
    """Scatter instanced trees, rocks and houses by region, here and on the terrains that you generate next"""

    bl_idname = "levelsmith.scatter_terrain"
    bl_label = "Scatter"
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        terrain = current_terrain(context)
        return allowed(cls, None if terrain and ground_of(terrain[0]) else "Generate a terrain first")

    def execute(self, context: bpy.types.Context) -> set[Any]:
        collection, record = current_terrain(context)
        untouched = is_untouched(collection, record)
        was_only_sculpted = is_only_sculpted(collection, record)
        scatter(ground_of(collection))
        settings_of(context.scene).terrain_output.scatter = True
        if untouched:
            seal(collection, record)
        if was_only_sculpted:
            keep_frame(collection)
        return {"FINISHED"}
