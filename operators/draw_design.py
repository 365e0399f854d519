"""The mouse and the keys of the design editor. Each edit is one undo step."""

# mypy: disable-error-code="valid-type"
from typing import Any

import bpy
from bpy.props import BoolProperty

from ..addon.designs import edits, missions
from ..addon.designs.documents import design_in, drawing_of, new_design
from ..addon.designs.tool import redraw
from ..addon.designs.undoing import UNDO_STEP
from ..addon.designs.view import DesignView, Target, pointing
from ..addon.dungeons.state import drawn_design_of, unpin
from ..addon.properties import settings_of
from ..engine.errors import LevelsmithError
from ..engine.model.labels import Key

_LONGEST_NAME = 60


def _mouse(event: bpy.types.Event) -> tuple[float, float]:
    return event.mouse_region_x, event.mouse_region_y


class _InViewport(bpy.types.Operator):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        if context.region_data is None:
            cls.poll_message_set("Use the Draw Level tool in a 3D viewport")
        return context.region_data is not None


class LEVELSMITH_OT_point_at_design(_InViewport):
    """Light up the room or the passage under the mouse"""

    bl_idname = "levelsmith.point_at_design"
    bl_label = "Point"
    bl_options = {"INTERNAL"}

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        if design := drawn_design_of(context.scene):
            drawing, before = drawing_of(design), pointing.hovered
            pointing.mouse = _mouse(event)
            pointing.hovered = DesignView(context, design).target_at(pointing.mouse)
            if pointing.hovered != before or drawing.awaited_key or event.type == "ESC":
                redraw(context)
            if event.type == "ESC":
                drawing.awaited_key, pointing.shown_rooms, pointing.shown_doors = "", [], []
                drawing.patrolling = -1
        return {"PASS_THROUGH"}


class LEVELSMITH_OT_draw_design(_InViewport):
    """Click to add a room. Drag a room to move it, or drag from its ring to add a passage"""

    bl_idname = "levelsmith.draw_design"
    bl_label = UNDO_STEP
    bl_options = {"UNDO", "INTERNAL"}

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        settings = settings_of(context.scene)
        settings.design = settings.design or new_design("Level")
        settings.graph_kind = "DRAWN"
        self._pressed_at = pointing.mouse = _mouse(event)
        self._target = DesignView(context, settings.design).target_at(self._pressed_at)
        pointing.shown_rooms, pointing.shown_doors = [], []
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        design = drawn_design_of(context.scene)
        if design is None or (event.type in ("ESC", "RIGHTMOUSE", "WINDOW_DEACTIVATE")):
            self.cancel(context)
            return {"CANCELLED"}
        if event.type not in ("MOUSEMOVE", "LEFTMOUSE"):
            return {"RUNNING_MODAL"}
        pointing.mouse = _mouse(event)
        is_far = (
            abs(complex(*pointing.mouse) - complex(*self._pressed_at))
            > 2 * context.preferences.inputs.drag_threshold_mouse
        )
        if is_far and self._target.kind in ("room", "ring"):
            pointing.dragged = self._target
        view = DesignView(context, design)
        if pointing.dragged:
            pointing.hovered = view.target_at(
                pointing.mouse, but=self._target.number if self._target.kind == "room" else -1
            )
            redraw(context)
        if (event.type, event.value) != ("LEFTMOUSE", "RELEASE"):
            return {"RUNNING_MODAL"}
        try:
            is_edited = (
                self._end_drag(context, design, view) if pointing.dragged else self._click(drawing_of(design), view)
            )
        except LevelsmithError as error:
            self.report({"ERROR"}, str(error))
            is_edited = False
        self.cancel(context)
        pointing.hovered = DesignView(context, design).target_at(pointing.mouse)
        # Choosing something is no step to undo.
        return {"FINISHED"} if is_edited else {"CANCELLED"}

    def cancel(self, context: bpy.types.Context) -> None:
        pointing.dragged = None
        redraw(context)

    def _click(self, drawing: Any, view: DesignView) -> bool:
        kind, number = self._target
        if kind == "passage":
            edits.select(drawing, passage=number)
            return False
        if kind == "ground":
            if not (place := self._ground(view, self._pressed_at)):
                return False
            number = edits.add_room(drawing, place)
        edits.select(drawing, room=number)
        if drawing.patrolling >= 0 and kind != "ground":
            missions.add_stop(drawing, design_in(drawing.id_data), number)
            return True
        if awaited := drawing.awaited_key:
            edits.add_key(drawing, drawing.rooms[number], Key(awaited))
        return kind == "ground" or bool(awaited)

    def _end_drag(self, context: bpy.types.Context, design: bpy.types.Object, view: DesignView) -> bool:
        drawing, start, end = drawing_of(design), self._target.number, pointing.hovered
        if self._target.kind == "ring" and end.kind in ("room", "ring"):
            return end.number != start and edits.add_passage(drawing, start, end.number)
        if not (place := self._ground(view, pointing.mouse, start)):
            return False
        if self._target.kind == "room":
            edits.move_room(drawing, start, place)
            unpin(context.scene, design, drawing.rooms[start].id)
        else:
            edits.add_passage(drawing, start, added := edits.add_room(drawing, place))
            start = added
        edits.select(drawing, room=start)
        return True

    def _ground(self, view: DesignView, mouse: tuple[float, float], level_with: int = -1) -> tuple[float, float] | None:
        if not (place := view.ground_at(mouse, level_with)):
            self.report({"WARNING"}, "Look down on the level to draw; Numpad 7 is the view from above.")
        return place


class LEVELSMITH_OT_name_room(_InViewport):
    """Type the room's name over it. Tab goes on to the next room"""

    bl_idname = "levelsmith.name_room"
    bl_label = "Name Room"
    bl_options = {"INTERNAL"}

    is_clicked: BoolProperty(name="Clicked", description="Only a room under the mouse", options={"SKIP_SAVE"})

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        if (drawn := drawn_design_of(context.scene)) and drawing_of(drawn).patrolling >= 0:
            # A second click on a room makes the guard stay there.
            return {"PASS_THROUGH"}
        design = drawn_design_of(context.scene)
        target = DesignView(context, design).target_at(_mouse(event)) if design else Target("ground")
        if target.kind == "room":
            edits.select(drawing_of(design), room=target.number)
        elif self.is_clicked or not design or not edits.selected_room(drawing_of(design)):
            return {"PASS_THROUGH"}
        self._begin(context, drawing_of(design))
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        design = drawn_design_of(context.scene)
        if (
            not design
            or not edits.selected_room(drawing := drawing_of(design))
            or (event.type, event.value) == ("ESC", "PRESS")
        ):
            self.cancel(context)
            return {"CANCELLED"}
        if event.value != "PRESS":
            return {"RUNNING_MODAL"}
        if event.type in ("RET", "NUMPAD_ENTER", "TAB", "LEFTMOUSE", "RIGHTMOUSE"):
            self._keep(drawing)
            if event.type != "TAB" or drawing.room + 1 == len(drawing.rooms):
                self.cancel(context)
                return {"FINISHED"}
            edits.select(drawing, room=drawing.room + 1)
            self._begin(context, drawing)
        elif event.type == "BACK_SPACE":
            self._type(context, (pointing.typed or "")[:-1])
        elif event.type == "V" and (event.ctrl or event.oskey):
            self._add(context, " ".join(context.window_manager.clipboard.split()))
        elif event.unicode and event.unicode.isprintable():
            self._add(context, event.unicode)
        return {"RUNNING_MODAL"}

    def cancel(self, context: bpy.types.Context) -> None:
        pointing.typed = None
        redraw(context)

    def _begin(self, context: bpy.types.Context, drawing: Any) -> None:
        self._type(context, edits.selected_room(drawing).name)
        self._is_fresh = True

    def _add(self, context: bpy.types.Context, text: str) -> None:
        """The first letter takes the place of the old name, as in a field whose text is selected."""
        self._type(context, text if self._is_fresh else f"{pointing.typed}{text}")

    def _type(self, context: bpy.types.Context, text: str) -> None:
        pointing.typed, self._is_fresh = text[:_LONGEST_NAME], False
        redraw(context)

    def _keep(self, drawing: Any) -> None:
        room = edits.selected_room(drawing)
        if not self._is_fresh and room.name != pointing.typed:
            room.name = pointing.typed
            bpy.ops.ed.undo_push(message=UNDO_STEP)


CLASSES = (LEVELSMITH_OT_point_at_design, LEVELSMITH_OT_draw_design, LEVELSMITH_OT_name_room)
