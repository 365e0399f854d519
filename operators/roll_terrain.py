# mypy: disable-error-code="valid-type"
from typing import Any

import bpy
from bpy.props import EnumProperty

from ..addon.jobs.job_operator import JobShortcut, run_job
from ..addon.properties import settings_of


class LEVELSMITH_OT_roll_terrain(JobShortcut):
    """Generate again with the next seed, keeping whatever is locked"""

    bl_idname = "levelsmith.roll_terrain"
    bl_label = "Roll Again"

    def execute(self, context: bpy.types.Context) -> set[Any]:
        settings_of(context.scene).terrain_seed.seed += 1
        return run_job(self, "generate_terrain", self.options.is_invoke)


class LEVELSMITH_OT_lock_terrain(bpy.types.Operator):
    """Keep the graph, or the graph and its outlines, when the seed changes. Unlocking the graph unlocks both"""

    bl_idname = "levelsmith.lock_terrain"
    bl_label = "Lock"
    bl_options = {"UNDO"}

    part: EnumProperty(
        name="Part",
        description="What is kept while the seed rolls",
        items=[("graph", "Graph", "Regions and links"), ("layout", "Layout", "Their outlines too")],
    )

    def execute(self, context: bpy.types.Context) -> set[Any]:
        settings = settings_of(context.scene)
        locks, key = settings.terrain.read(), f"{self.part}_seed"
        in_force = settings.terrain_seed.seed if locks["layout_seed"] is None else locks["layout_seed"]
        settings.terrain.write({key: in_force if locks[key] is None else None})
        if locks[key] is not None and self.part == "graph":
            settings.terrain.write({"layout_seed": None})
        return {"FINISHED"}
