from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ..addon.games.handover import hand_over
from ..addon.games.runs import place_camera, place_heat_map
from ..addon.games.state import body_values, chosen_level, last_run, player_values
from ..addon.jobs.child_blender import find_blender
from ..addon.jobs.job_operator import JobOperator, allowed
from ..addon.paths import level_folder
from ..addon.properties import settings_of
from ..addon.scene.placing import place_level_story
from ..addon.stories.state import story_of
from ..engine.commands.job import Request
from ..engine.commands.level import LEVEL
from ..engine.games.player import Player
from ..engine.games.snapshot import RUN_FILE
from ..engine.levels.result import STORY_FOLDER
from ..engine.publishing import copy_published, publishing

_NO_RUN = "Play the level first"


class _KeepRun(bpy.types.Operator):
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return allowed(cls, None if last_run.of(context.scene) else _NO_RUN)


class LEVELSMITH_OT_keep_run_camera(_KeepRun):
    """Keep the last run as an animated camera and its path"""

    bl_idname = "levelsmith.keep_run_camera"
    bl_label = "Camera"

    def execute(self, context: bpy.types.Context) -> set[Any]:
        scene = context.scene
        camera = place_camera(scene, last_run.of(scene), Player.of(player_values(scene)))
        scene.camera = camera
        self.report({"INFO"}, f"{camera.name} is now the scene's camera; play the timeline to see the run")
        return {"FINISHED"}


class LEVELSMITH_OT_keep_run_heat(_KeepRun):
    """Colour the floor by how long the last run stayed there: yellow is long, and dark is in passing"""

    bl_idname = "levelsmith.keep_run_heat"
    bl_label = "Heat Map"

    def execute(self, context: bpy.types.Context) -> set[Any]:
        place_heat_map(context.scene, last_run.of(context.scene), Player.of(player_values(context.scene)))
        return {"FINISHED"}


class LEVELSMITH_OT_tell_run(JobOperator):
    """Tell the last run as a storyboard, room by room"""

    bl_idname = "levelsmith.tell_run"
    bl_label = "Storyboard"

    @classmethod
    def obstacle(cls, context: bpy.types.Context) -> str | None:
        run = last_run.of(context.scene)
        return _NO_RUN if not run else None if run.is_finished else "Play the level to its goal first"

    def request(self, context: bpy.types.Context, folder: Path) -> Request:
        scene, level, blender = context.scene, chosen_level(context), find_blender()
        source = hand_over(context, level, folder, with_materials=False)
        np.save(source.with_name(RUN_FILE), last_run.of(scene).samples[:, 1:4])
        self._kept_in = level_folder(settings_of(scene).level_folder, f"{level.name} run")
        values = body_values(scene) | story_of(scene).pictures.read() | {"mp4": False}
        renderer, fonts = blender.studio() if blender else ((), "")
        earlier = bpy.path.abspath(self._kept_in)
        return Request("retell", str(source), values, 0, False, True, earlier, renderer, fonts)

    def place(self, scene: bpy.types.Scene, folder: Path) -> str:
        with publishing(Path(bpy.path.abspath(self._kept_in)), numbered=LEVEL.numbered) as staging:
            copy_published(folder, staging, [STORY_FOLDER])
        told = place_level_story(scene, folder, self._kept_in)
        return f"Told the run in {len(told.panels)} panels" if told else "The run is too long for a storyboard"


CLASSES = (LEVELSMITH_OT_keep_run_camera, LEVELSMITH_OT_keep_run_heat, LEVELSMITH_OT_tell_run)
