from typing import Any

import bpy

from ..addon.jobs.job_operator import JobShortcut
from ..addon.maps.retrace import trace
from ..addon.properties import settings_of
from ..engine.templates import templates


class LEVELSMITH_OT_use_sample(JobShortcut):
    """Trace the bundled plan of a museum"""

    bl_idname = "levelsmith.use_sample"
    bl_label = "Try the Sample"

    def execute(self, context: bpy.types.Context) -> set[Any]:
        sample, settings = templates()["museum"], settings_of(context.scene)
        settings.plan = sample.name
        settings.map.write(sample.settings)
        return trace(self, self.options.is_invoke)
