"""Directing a world in the viewport: drawing its lines and regions, and choosing its ground."""

# mypy: disable-error-code="valid-type"
from typing import Any

import bpy
from bpy.props import EnumProperty, StringProperty

from ..addon.jobs.job_operator import allowed
from ..addon.scene.objects import add_object
from ..addon.terrain.state import current_world
from ..addon.terrain.world_loading import add_line, add_outline
from ..addon.terrain.world_nodes import LINE_ITEMS, type_names

_REGION = "region"


def _type_property() -> Any:
    return StringProperty(
        name="Type",
        description="The type of the region that you draw",
        search=lambda operator, context, text: type_names(current_world(context.scene)),
    )


def _ask_for_type(operator: Any, context: bpy.types.Context) -> set[Any]:
    world = current_world(context.scene)
    operator.region_type = next((name for name in type_names(world) if name != world.root), "")
    return context.window_manager.invoke_props_dialog(operator)


def _has_type(operator: Any, world: Any) -> bool:
    if operator.region_type not in type_names(world):
        operator.report({"ERROR"}, f"Choose one of the types {', '.join(type_names(world))}.")
    return operator.region_type in type_names(world)


def _needs_curve(operator: Any, context: bpy.types.Context, noun: str) -> bool:
    is_curve = context.active_object is not None and context.active_object.type == "CURVE"
    return allowed(operator, None if is_curve else f"Select a {noun} first")


class LEVELSMITH_OT_keep_drawing(bpy.types.Operator):
    """Make the active closed curve the outline of a region, such as a coastline"""

    bl_idname = "levelsmith.keep_drawing"
    bl_label = "Use Curve as Region"
    bl_options = {"UNDO"}

    region_type: _type_property()

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return _needs_curve(cls, context, "closed curve")

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        return _ask_for_type(self, context)

    def execute(self, context: bpy.types.Context) -> set[Any]:
        world = current_world(context.scene)
        if not _has_type(self, world):
            return {"CANCELLED"}
        add_outline(world, self.region_type, context.active_object)
        return {"FINISHED"}


class LEVELSMITH_OT_keep_line(bpy.types.Operator):
    """Make the active curve a river, a road, a ridge, a valley or a cliff. It runs from its first point to its last"""

    bl_idname = "levelsmith.keep_line"
    bl_label = "Use Curve as Line"
    bl_options = {"UNDO"}

    kind: EnumProperty(name="Kind", description="What the curve is", items=LINE_ITEMS)

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return _needs_curve(cls, context, "curve")

    def execute(self, context: bpy.types.Context) -> set[Any]:
        add_line(current_world(context.scene), self.kind, context.active_object)
        return {"FINISHED"}


class LEVELSMITH_OT_draw_world(bpy.types.Operator):
    """Draw on the terrain, one stroke for each; then press Generate"""

    bl_idname = "levelsmith.draw_world"
    bl_label = "Draw"
    bl_options = {"UNDO"}

    kind: EnumProperty(
        name="Kind",
        description="What you draw",
        items=[*LINE_ITEMS, (_REGION, "Region", "The outline of a lake, a forest, a town or any other type")],
        options={"HIDDEN"},
    )
    region_type: _type_property()

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return allowed(cls, None)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        return _ask_for_type(self, context) if self.kind == _REGION else self.execute(context)

    def execute(self, context: Any) -> set[Any]:
        world = current_world(context.scene)
        if self.kind == _REGION and not _has_type(self, world):
            return {"CANCELLED"}
        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        name = f"Drawn {self.region_type if self.kind == _REGION else self.kind}"
        data = bpy.data.curves.new(name, "CURVE")
        data.dimensions = "3D"
        curve = add_object(context.scene.collection, name, data)
        curve.show_in_front = curve.hide_render = True
        if self.kind == _REGION:
            add_outline(world, self.region_type, curve)
        else:
            add_line(world, self.kind, curve)
        for other in context.selected_objects:
            other.select_set(False)
        curve.select_set(True)
        context.view_layer.objects.active = curve
        bpy.ops.object.mode_set(mode="EDIT")
        context.scene.tool_settings.curve_paint_settings.depth_mode = "SURFACE"
        if context.area and context.area.type == "VIEW_3D":
            bpy.ops.wm.tool_set_by_id(name="builtin.draw")
        self.report({"INFO"}, "Drag to draw each curve from start to end, then press Generate")
        return {"FINISHED"}


CLASSES = (LEVELSMITH_OT_keep_drawing, LEVELSMITH_OT_keep_line, LEVELSMITH_OT_draw_world)
