"""Playing a drawn design, once its keys, foes and locks are in its dungeon."""

import dataclasses
from pathlib import Path
from typing import Any

import bpy

from ..addon.dungeons.inputs import BUILT_FROM, build_digest
from ..addon.dungeons.job import DungeonJobOperator
from ..addon.dungeons.state import drawn_design_of
from ..addon.scene.pieces import place_pieces
from ..addon.scene.results import made_from, results_in, results_of
from ..addon.scene.setting_aside import is_set_aside
from ..engine.commands.job import Request
from ..engine.levels.result import DUNGEON_FOLDER, LevelResult


class LEVELSMITH_OT_play_design(DungeonJobOperator):
    """Put the keys, foes and locks in the dungeon, check it on foot, and play it"""

    bl_idname = "levelsmith.play_design"
    bl_label = "Play"

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        if _has_pieces(context.scene):
            _play()
            return {"CANCELLED"}
        return super().invoke(context, event)

    def request(self, context: bpy.types.Context, folder: Path) -> Request:
        return dataclasses.replace(self.request_with_meshes(context, folder), command="playable")

    def place(self, scene: bpy.types.Scene, folder: Path) -> str:
        built, level = self.order.place(scene, folder / DUNGEON_FOLDER), LevelResult.read(folder)
        dungeon, _ = results_in(scene, "dungeon")[-1]
        place_pieces(
            scene, level, dungeon, *self.order.kit_and_models(scene, built.layout.kit, folder / DUNGEON_FOLDER)
        )
        if self.options.is_invoke and not bpy.app.background:
            # Play cannot begin until this job has ended.
            bpy.app.timers.register(_play, first_interval=0.1)
        return "; ".join(level.summary)


def _has_pieces(scene: bpy.types.Scene) -> bool:
    """For the design as it is now."""
    design = drawn_design_of(scene)
    for dungeon, record in results_of(scene, "dungeon", design)[-1:] if design else ():
        if record.details.get(BUILT_FROM) == build_digest(scene, design):
            return any(made_from(one) == dungeon and not is_set_aside(one) for one, _ in results_in(scene, "level"))
    return False


def _play() -> None:
    operators: Any = bpy.ops
    viewports = [
        (window, area)
        for window in bpy.context.window_manager.windows
        for area in window.screen.areas
        if area.type == "VIEW_3D"
    ]
    for window, area in viewports[:1]:
        with bpy.context.temp_override(window=window, area=area):
            if operators.levelsmith.play_level.poll():
                operators.levelsmith.play_level("INVOKE_DEFAULT")
