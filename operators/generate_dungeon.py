from typing import Any

import bpy

from ..addon.dungeons.job import DungeonJobOperator
from ..addon.jobs.job_operator import JobShortcut, allowed, run_job
from ..addon.properties import settings_of


class LEVELSMITH_OT_generate_dungeon(DungeonJobOperator):
    """Join the kit's modules into a dungeon that matches the graph. Pinned rooms stay"""

    bl_idname = "levelsmith.generate_dungeon"
    bl_label = "Generate"


class LEVELSMITH_OT_roll_dungeon(JobShortcut):
    """Generate again with the next seed"""

    bl_idname = "levelsmith.roll_dungeon"
    bl_label = "Roll Again"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return allowed(cls, LEVELSMITH_OT_generate_dungeon.obstacle(context))

    def execute(self, context: bpy.types.Context) -> set[Any]:
        settings_of(context.scene).dungeon_seed.seed += 1
        return run_job(self, "generate_dungeon", self.options.is_invoke)
