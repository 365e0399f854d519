"""What lets an operator take points on the map by clicking in the viewport."""

from typing import Any

import bpy
from bpy_extras import view3d_utils
from mathutils import Vector, geometry

from ..jobs.job_operator import allowed
from ..scene.levels import surface_under
from .state import current_map, traced_map

_NAVIGATION = ("MIDDLEMOUSE", "WHEEL", "TRACKPAD", "NDOF", "NUMPAD", "MOUSEROTATE", "MOUSESMARTZOOM")
_COLOUR = (1.0, 0.1, 0.7, 1.0)


class ClickOperator(bpy.types.Operator):
    prompts: tuple[str, ...]
    """One for each click."""
    needs_traced_map = True

    def clicked(self, context: bpy.types.Context, points: list[Vector]) -> None:
        """Act on the points, which are in world space."""
        raise NotImplementedError

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        ready = traced_map(context.scene) if cls.needs_traced_map else current_map(context.scene)
        return allowed(cls, None if ready else "Trace a plan first")

    @classmethod
    def is_on_surfaces(cls, context: bpy.types.Context) -> bool:
        """Whether a click lands on whatever is under it, in place of the map's plane."""
        return False

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        if context.area is None or context.area.type != "VIEW_3D":
            self.report({"ERROR"}, "Run this from a 3D viewport.")
            return {"CANCELLED"}
        self._points: list[Vector] = []
        self._hover: Vector | None = None
        self._drawing = bpy.types.SpaceView3D.draw_handler_add(self._draw, (), "WINDOW", "POST_VIEW")
        context.window.cursor_modal_set("CROSSHAIR")
        context.window_manager.modal_handler_add(self)
        self._prompt(context)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        if event.type in ("ESC", "RIGHTMOUSE") or context.area is None:
            self.cancel(context)
            return {"CANCELLED"}
        if event.type.startswith(_NAVIGATION) or event.alt:
            return {"PASS_THROUGH"}
        self._hover = _under_pointer(context, event, self.is_on_surfaces(context))
        context.area.tag_redraw()
        if event.type == "LEFTMOUSE" and event.value == "PRESS" and self._hover is not None:
            self._points.append(self._hover)
            if len(self._points) == len(self.prompts):
                self.cancel(context)
                self.clicked(context, self._points)
                return {"FINISHED"}
            self._prompt(context)
        return {"RUNNING_MODAL"}

    def cancel(self, context: bpy.types.Context) -> None:
        bpy.types.SpaceView3D.draw_handler_remove(self._drawing, "WINDOW")
        context.window.cursor_modal_restore()
        if context.area is not None:
            context.area.header_text_set(None)
            context.area.tag_redraw()

    def _prompt(self, context: bpy.types.Context) -> None:
        context.area.header_text_set(f"{self.prompts[len(self._points)]}.  Esc cancels")

    def _draw(self, *unused: Any) -> None:
        import gpu
        from gpu_extras.batch import batch_for_shader

        if not self._points or self._hover is None:
            return
        shader = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
        shader.uniform_float("viewportSize", (bpy.context.region.width, bpy.context.region.height))
        shader.uniform_float("lineWidth", 3.0)
        shader.uniform_float("color", _COLOUR)
        batch_for_shader(shader, "LINE_STRIP", {"pos": [point[:] for point in (*self._points, self._hover)]}).draw(
            shader
        )


def _under_pointer(context: bpy.types.Context, event: bpy.types.Event, on_surfaces: bool) -> Vector | None:
    """The button was in the sidebar, so look for the view itself."""
    floor = current_map(context.scene)
    for region in context.area.regions:
        pointer = (event.mouse_x - region.x, event.mouse_y - region.y)
        if region.type == "WINDOW" and 0 <= pointer[0] < region.width and 0 <= pointer[1] < region.height:
            origin = view3d_utils.region_2d_to_origin_3d(
                region, region.data, pointer, clamp=None if on_surfaces else 1.0
            )
            ray = view3d_utils.region_2d_to_vector_3d(region, region.data, pointer)
            if on_surfaces:
                return surface_under(context, origin, ray) if event.type == "LEFTMOUSE" else None
            if floor:
                on_floor = floor.matrix_world @ Vector(floor.bound_box[0])
                return geometry.intersect_line_plane(origin, origin + ray * max(1, origin.length), on_floor, (0, 0, 1))
    return None
