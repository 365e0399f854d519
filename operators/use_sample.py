from typing import Any

import bpy

from ..addon.job_operator import allowed
from ..addon.properties import settings_of
from ..addon.retrace import trace
from ..engine.templates import templates


class LEVELSMITH_OT_use_sample(bpy.types.Operator):
    """Trace the bundled plan of a museum"""

    bl_idname = "levelsmith.use_sample"
    bl_label = "Try the Sample"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return allowed(cls, None)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        return self.execute(context)

    def execute(self, context: bpy.types.Context) -> set[Any]:
        sample, settings = templates()["museum"], settings_of(context.scene)
        settings.plan = sample.name
        settings.map.write(sample.settings)
        return trace(self, self.options.is_invoke)
