"""Names over the viewport, white on a dark plate. Blender's own are black, and are lost against a level."""

from typing import Any

import bpy
from bpy_extras.view3d_utils import location_3d_to_region_2d

from .audits.labels import draw_findings
from .scene.objects import TAGGED

_TEXT = 12
"""In pixels."""
_handlers: list[Any] = []


def start() -> None:
    view: Any = bpy.types.SpaceView3D
    _handlers.append(view.draw_handler_add(_draw, (), "WINDOW", "POST_PIXEL"))


def stop() -> None:
    bpy.types.SpaceView3D.draw_handler_remove(_handlers.pop(), "WINDOW")


def _draw() -> None:
    context: Any = bpy.context
    if context.space_data.overlay.show_overlays:
        _draw_names(context)
        draw_findings(context)


def _draw_names(context: Any) -> None:
    """A name that would cover another is left out, until the view comes closer."""
    # Blender without a window has no module to draw with.
    from .painting import draw_text, text_width

    size = _TEXT * context.preferences.system.ui_scale
    drawn: list[tuple[float, float, float]] = []
    tagged = [member for member in context.visible_objects if member.get(TAGGED)]
    for member in sorted(tagged, key=lambda member: not member.select_get()):
        at = location_3d_to_region_2d(context.region, context.region_data, member.matrix_world.translation)
        if at is None:
            continue
        reach = (text_width(member.name, size) + size) / 2
        if all(abs(at.x - x) > reach + other or abs(at.y - y) > 1.5 * size for x, y, other in drawn):
            drawn.append((at.x, at.y, reach))
            draw_text(member.name, (at.x, at.y + 1.2 * size), size)
