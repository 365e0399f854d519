from pathlib import Path

import bpy

from ..addon.batches.variants import current_run, folder_of
from ..addon.jobs.child_blender import find_blender
from ..addon.jobs.job_operator import JobOperator
from ..addon.properties import settings_of
from ..addon.scene.placing import place_result
from ..addon.scene.viewport import look_down_on, screens_of, show_colours
from ..addon.stories.state import board_of
from ..addon.stories.views import show_board
from ..engine.commands.batches.reloading import has_other_inputs, request_to_load
from ..engine.commands.job import Request
from ..engine.results import Result


class LEVELSMITH_OT_load_variant(JobOperator):
    """Put the chosen run of the batch in this scene, exactly as it is stored"""

    bl_idname = "levelsmith.load_variant"
    bl_label = "Load"

    @classmethod
    def obstacle(cls, context: bpy.types.Context) -> str | None:
        return None if current_run(settings_of(context.scene).batch) else "Choose a batch's folder, with a finished run"

    def request(self, context: bpy.types.Context, folder: Path) -> Request:
        batch = settings_of(context.scene).batch
        self._run = folder_of(batch) / current_run(batch)["run"]
        return request_to_load(self._run, find_blender())

    def place(self, scene: bpy.types.Scene, folder: Path) -> str:
        result = Result.read(folder)
        if shown := place_result(scene, folder, result.command, f"{self._run}/"):
            look_down_on(screens_of(scene), shown.corners, tilt=0.6)
            show_colours(screens_of(scene), shown.colours or "MATERIAL")
        else:
            show_board(board_of(scene))
        if has_other_inputs(self._run):
            self.report({"WARNING"}, f"The files that {self._run.name} was made from have changed or moved since.")
        return f"Loaded {self._run.name}: {'; '.join(result.summary)}"
