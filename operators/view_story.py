# mypy: disable-error-code="valid-type"
from typing import Any

import bpy
from bpy.props import EnumProperty

from ..addon.jobs.job_operator import allowed
from ..addon.stories import rehearsal, views
from ..addon.stories.animatic import building
from ..addon.stories.state import board_of, home_of
from ..engine.errors import LevelsmithError
from .tell_story import NO_BOARD

_VIEWS = [
    ("BOARD", "Board", "See all the panels. Click one to open its scene"),
    ("STAGE", "Stage", "Open the selected panel's scene, to move its props or its camera"),
    ("ANIMATIC", "Play", "Play the panels as an animatic. Drag the timeline's markers to time it"),
    ("HOME", "Leave", "Go back to your own scene"),
]


class LEVELSMITH_OT_view_story(bpy.types.Operator):
    bl_idname = "levelsmith.view_story"
    bl_label = "View Storyboard"

    view: EnumProperty(name="View", description="What to show", items=_VIEWS)

    @classmethod
    def description(cls, context: bpy.types.Context, properties: Any) -> str:
        return next(about for view, _, about in _VIEWS if view == properties.view)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        board = board_of(context.scene)
        if self.view != "ANIMATIC" or board is None or bpy.app.background:
            return self.execute(context)
        # Sets and rigs take a while to load, so the window is drawn between the shots.
        views.show_board(board)
        self._shots = building(board)
        self._timer = context.window_manager.event_timer_add(0.01, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        if event.type not in ("TIMER", "ESC"):
            return {"RUNNING_MODAL"}
        try:
            if event.type == "TIMER" and (share := next(self._shots, None)) is not None:
                context.workspace.status_text_set(f"Staging the animatic: {share:.0%}. Esc stops")
                return {"RUNNING_MODAL"}
        except LevelsmithError as error:
            self.report({"ERROR"}, str(error))
            self.cancel(context)
            return {"CANCELLED"}
        self.cancel(context)
        return {"CANCELLED"} if event.type == "ESC" else self.execute(context)

    def cancel(self, context: bpy.types.Context) -> None:
        self._shots.close()
        context.window_manager.event_timer_remove(self._timer)
        context.workspace.status_text_set(None)

    def execute(self, context: bpy.types.Context) -> set[Any]:
        board = board_of(context.scene)
        try:
            if board and context.scene != home_of(context.scene):
                rehearsal.keep_direction(board)
            if self.view == "HOME" and context.window:
                views.go_home(context.scene, context.window)
            elif board is None:
                raise LevelsmithError(NO_BOARD)
            else:
                {"STAGE": views.open_panel, "ANIMATIC": views.show_animatic}.get(self.view, views.show_board)(board)
        except LevelsmithError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        if (
            context.screen
            and not bpy.app.background
            and context.screen.is_animation_playing != (self.view == "ANIMATIC")
        ):
            bpy.ops.screen.animation_play()
        return {"FINISHED"}


class LEVELSMITH_OT_reset_panel(bpy.types.Operator):
    """Forget your own camera, caption, positions and timing for this panel, from the next Update"""

    bl_idname = "levelsmith.reset_panel"
    bl_label = "Reset Panel"
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return allowed(cls, None if board_of(context.scene) else NO_BOARD)

    def execute(self, context: bpy.types.Context) -> set[Any]:
        board: Any = board_of(context.scene)
        row = board.own.rows[board.index]
        row.caption = row.plain
        rehearsal.close(board)
        board.direct(row.name, camera=None, marks=None, seconds=None)
        return {"FINISHED"}


CLASSES = (LEVELSMITH_OT_view_story, LEVELSMITH_OT_reset_panel)
