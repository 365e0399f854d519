"""What makes an operator a job: progress, Esc and one undo step, or a plain call from a script."""

import time
from pathlib import Path
from typing import Any

import bpy

from ...engine.commands.job import Request
from ...engine.errors import InputError, LevelsmithError
from .running import runner

_POLL_SECONDS = 0.05
_TOOLS = ("TRANSFORM_OT", "OBJECT_OT", "VIEW3D_OT", "GIZMOGROUP_OT", "NODE_OT")


class JobOperator(bpy.types.Operator):
    """Subclasses keep names, never Blender data, between the two steps: the artist may undo meanwhile."""

    bl_options = {"UNDO"}
    _has_placed_early = False

    @classmethod
    def obstacle(cls, context: bpy.types.Context) -> str | None:
        """Why the job cannot start, if it cannot."""
        raise NotImplementedError

    def request(self, context: bpy.types.Context, folder: Path) -> Request:
        raise NotImplementedError

    def place(self, scene: bpy.types.Scene, folder: Path) -> str:
        """Put the result in the scene, and say what it is."""
        raise NotImplementedError

    def place_early(self, scene: bpy.types.Scene, folder: Path) -> bool:
        """Asked again and again while the job runs, until it has put a part of the result in the scene."""
        return False

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return allowed(cls, cls.obstacle(context))

    def execute(self, context: bpy.types.Context) -> set[Any]:
        try:
            self._begin(context)
            while not runner.finished():
                time.sleep(_POLL_SECONDS / 5)
            return self._finish(context)
        except LevelsmithError as error:
            return self._fail(error)
        finally:
            runner.end()

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        if bpy.app.background:
            return self.execute(context)
        try:
            self._begin(context)
        except BaseException as error:
            runner.end()
            if isinstance(error, LevelsmithError):
                return self._fail(error)
            raise
        self._timer = context.window_manager.event_timer_add(_POLL_SECONDS, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        running = False
        try:
            if event.type == "ESC" and event.value == "PRESS":
                left = "what was finished stays" if self._has_placed_early else "the scene is unchanged"
                self.report({"INFO"}, f"Cancelled; {left}")
                return {"CANCELLED"}
            if event.type == "TIMER" and runner.finished():
                if not artist_is_busy(context):
                    return self._finish(context)
                runner.share, runner.step = 1.0, "Ready in Object Mode"
            elif event.type == "TIMER" and not self._has_placed_early and not artist_is_busy(context):
                self._has_placed_early = self.place_early(self._own_scene(), runner.folder)
                if self._has_placed_early:
                    # It would otherwise be undone with whatever the artist does next.
                    bpy.ops.ed.undo_push(message=self.bl_label)
            if event.type == "TIMER":
                context.workspace.status_text_set(_draw_status)
                redraw_sidebars(context)
            running = True
            return {"PASS_THROUGH"}
        except LevelsmithError as error:
            return self._fail(error)
        finally:
            if not running:
                self.cancel(context)

    def cancel(self, context: bpy.types.Context) -> None:
        """Blender also calls this when it loads another file or closes the window."""
        runner.end()
        context.window_manager.event_timer_remove(self._timer)
        if context.workspace is not None:
            context.workspace.status_text_set(None)
        redraw_sidebars(context)

    def _begin(self, context: bpy.types.Context) -> None:
        _leave_edit_mode(context)
        self._scene = context.scene.session_uid
        runner.begin(type(self).bl_idname, lambda folder: self.request(context, folder))

    def _finish(self, context: bpy.types.Context) -> set[Any]:
        self.report({"INFO"}, self.place(self._own_scene(), runner.folder))
        return {"FINISHED"}

    def _own_scene(self) -> bpy.types.Scene:
        return still_there(bpy.data.scenes, self._scene, "The scene")

    def _fail(self, error: LevelsmithError) -> set[Any]:
        self.report({"ERROR"}, str(error))
        return {"CANCELLED"}


class JobShortcut(bpy.types.Operator):
    """A button that changes a setting and then starts a job."""

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return allowed(cls, None)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        """Without this, Blender would not tell `execute` that a click started it."""
        return self.execute(context)


def still_there(blocks: Any, session_uid: int, name: str) -> Any:
    """The datablock that a job began with."""
    found = next((block for block in blocks if block.session_uid == session_uid), None)
    if found is None:
        raise InputError(f"{name} was deleted while the job ran.")
    return found


def allowed(operator: type[bpy.types.Operator], obstacle: str | None) -> bool:
    """The answer to `poll`, which gives a disabled button its reason."""
    obstacle = "A job is running; press Esc to cancel it" if runner.busy else obstacle
    if obstacle:
        operator.poll_message_set(obstacle)
    return not obstacle


def run_job(operator: bpy.types.Operator, name: str, interactive: bool, **arguments: Any) -> set[Any]:
    """The job makes the one undo step. It runs in the background only if the artist started the operator."""
    operators: Any = bpy.ops
    try:
        getattr(operators.levelsmith, name)("INVOKE_DEFAULT" if interactive else "EXEC_DEFAULT", **arguments)
    except RuntimeError as error:
        operator.report({"ERROR"}, str(error).removeprefix("Error: ").strip())
        return {"CANCELLED"}
    return {"FINISHED"}


def redraw_sidebars(context: bpy.types.Context) -> None:
    for window in context.window_manager.windows:
        for area in window.screen.areas:
            for region in area.regions:
                if area.type == "VIEW_3D" and region.type == "UI":
                    region.tag_redraw()


def _draw_status(header: Any, context: bpy.types.Context) -> None:
    row = header.layout.row()
    row.ui_units_x = 16
    row.progress(factor=runner.share, text=f"Levelsmith: {runner.step}")
    header.layout.label(text=" Cancel", icon="EVENT_ESC")


def artist_is_busy(context: bpy.types.Context) -> bool:
    """Running tools and renders hold pointers to objects that the result might replace."""
    tools = (operator.bl_idname for window in context.window_manager.windows for operator in window.modal_operators)
    return (
        context.mode != "OBJECT" or bpy.app.is_job_running("RENDER") or any(tool.startswith(_TOOLS) for tool in tools)
    )


def _leave_edit_mode(context: bpy.types.Context) -> None:
    """Edits reach an object's data only in Object Mode."""
    if context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
