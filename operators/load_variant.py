from pathlib import Path

import bpy

from ..addon.batches.variants import current_run, folder_of
from ..addon.jobs.child_blender import find_blender
from ..addon.jobs.job_operator import JobOperator
from ..addon.properties import settings_of
from ..addon.scene.placing import colours_of, place_result
from ..addon.scene.viewport import look_down_on, screens_of, show_colours
from ..addon.stories.state import board_of
from ..addon.stories.views import show_board
from ..engine.commands.batches.reloading import request_again
from ..engine.commands.job import Request
from ..engine.results import read_result


class LEVELSMITH_OT_load_variant(JobOperator):
    """Build the chosen run of the batch in this scene, from its settings and seed"""

    bl_idname = "levelsmith.load_variant"
    bl_label = "Load"

    @classmethod
    def obstacle(cls, context: bpy.types.Context) -> str | None:
        return None if current_run(settings_of(context.scene).batch) else "Choose a batch's folder, with a finished run"

    def request(self, context: bpy.types.Context, folder: Path) -> Request:
        batch = settings_of(context.scene).batch
        self._run = folder_of(batch) / current_run(batch)["run"]
        self._request = request_again(self._run, find_blender())
        return self._request

    def place(self, scene: bpy.types.Scene, folder: Path) -> str:
        result = read_result(folder)
        corners = place_result(scene, folder, result, f"{self._run}/")
        if corners is None:
            show_board(board_of(scene))
        else:
            look_down_on(screens_of(scene), corners, tilt=0.6)
            show_colours(screens_of(scene), colours_of(result) or "MATERIAL")
        return f"Loaded {self._run.name}: {'; '.join(result['summary'])}"
