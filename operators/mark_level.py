from typing import Any

import bpy

from ..addon.audits.marking import add_marker, mark, unmark
from ..addon.games.state import player_values
from ..addon.jobs.job_operator import allowed
from ..addon.properties import settings_of
from ..addon.scene.viewport import select_only
from ..engine.errors import LevelsmithError
from ..engine.games.player import Player


class _MarkerOperator(bpy.types.Operator):
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        is_editable = any(not member.library for member in context.selected_objects)
        return allowed(cls, None if is_editable else "Select an object first")


class LEVELSMITH_OT_place_marker(_MarkerOperator):
    """Add a marker of this kind at the 3D cursor. Shift and right-click puts the cursor on a floor"""

    bl_idname = "levelsmith.place_marker"
    bl_label = "Add at Cursor"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return allowed(cls, None if context.mode == "OBJECT" else "Switch to Object Mode first")

    def execute(self, context: bpy.types.Context) -> set[Any]:
        scene, settings = context.scene, settings_of(context.scene)
        try:
            player = Player.of(player_values(scene))
        except LevelsmithError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        level = settings.game_level if settings.game_level and not settings.game_level.library else scene.collection
        select_only(scene, add_marker(scene, level, settings.audit.marker_kind, player))
        return {"FINISHED"}


class LEVELSMITH_OT_mark_selected(_MarkerOperator):
    """Make each selected object a marker of this kind, such as your own key, door or lava"""

    bl_idname = "levelsmith.mark_selected"
    bl_label = "Mark Selected"

    def execute(self, context: bpy.types.Context) -> set[Any]:
        for member in (member for member in context.selected_objects if not member.library):
            mark(member, settings_of(context.scene).audit.marker_kind)
        return {"FINISHED"}


class LEVELSMITH_OT_unmark_selected(_MarkerOperator):
    """Make the selected markers ordinary objects again"""

    bl_idname = "levelsmith.unmark_selected"
    bl_label = "Unmark"

    def execute(self, context: bpy.types.Context) -> set[Any]:
        for member in (member for member in context.selected_objects if not member.library):
            unmark(member)
        return {"FINISHED"}


CLASSES = (LEVELSMITH_OT_place_marker, LEVELSMITH_OT_mark_selected, LEVELSMITH_OT_unmark_selected)
