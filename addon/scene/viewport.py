"""Showing a result in the 3D viewports."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np
from mathutils import Quaternion, Vector

from ...engine.arrays import Floats


def screens_of(scene: bpy.types.Scene) -> list[bpy.types.Screen]:
    return [window.screen for window in bpy.context.window_manager.windows if window.scene == scene]


def look_down_on(screens: list[bpy.types.Screen], corners: Floats, tilt: float = 0.0) -> None:
    """Frame two opposite (2, 3) corners from above, in the part of each viewport that the sidebar leaves."""
    for area in (area for screen in screens for area in screen.areas if area.type == "VIEW_3D"):
        space: Any = area.spaces.active
        view = space.region_3d
        width, height = max(area.width, 200), max(area.height, 200)
        sidebar = sum(region.width for region in area.regions if region.type == "UI" and space.show_region_ui)
        extent = np.ptp(corners, axis=0)
        per_pixel = 1.2 * max(extent[0] / max(width - sidebar, 100), extent[1] / height)
        # A viewport's longer side spans 72 mm of its lens.
        view.view_distance = per_pixel * max(width, height) * space.lens / 72
        view.view_location = corners.mean(axis=0) + np.array([per_pixel * sidebar / 2, 0, 0])
        view.view_rotation, view.view_perspective = Quaternion((1, 0, 0), tilt), "PERSP" if tilt else "ORTHO"
        space.clip_end = max(space.clip_end, 5 * view.view_distance)
        space.clip_start = min(max(space.clip_start, space.clip_end / 1e4), view.view_distance / 100)


def look_from(screens: list[bpy.types.Screen], eye: Any, aim: Any) -> None:
    """The view then orbits about the aim."""
    back = Vector(eye) - Vector(aim)
    for area in (area for screen in screens for area in screen.areas if area.type == "VIEW_3D"):
        space: Any = area.spaces.active
        view = space.region_3d
        view.view_perspective, view.view_rotation = "PERSP", back.to_track_quat("Z", "Y")
        view.view_location, view.view_distance = aim, back.length
        space.clip_start = min(space.clip_start, back.length / 100)
        area.tag_redraw()


def select_only(scene: bpy.types.Scene, chosen: bpy.types.Object) -> None:
    """Make the object ready for Edit Mode."""
    layer = bpy.context.view_layer
    layer.update()
    if scene == bpy.context.scene and chosen.name in layer.objects:
        for selected in list(layer.objects.selected):
            selected.select_set(False)
        chosen.select_set(True)
        layer.objects.active = chosen


@contextmanager
def selection_kept(scene: bpy.types.Scene) -> Iterator[None]:
    """Where the block replaces a selected object, the new one of that name is selected."""
    layer = bpy.context.view_layer if scene == bpy.context.scene else scene.view_layers[0]
    layer.update()
    selected = {one.name for one in layer.objects.selected}
    active = layer.objects.active and layer.objects.active.name
    yield
    if not selected:
        return
    layer.update()
    for chosen in [one for one in layer.objects if one.name in selected]:
        chosen.select_set(True, view_layer=layer)
        if chosen.name == active:
            layer.objects.active = chosen


def show_colours(screens: list[bpy.types.Screen], source: str = "VERTEX") -> None:
    """Solid shading shows a mesh's own colours, or its textures, only when asked. Plain or random colours stand."""
    for area in (area for screen in screens for area in screen.areas if area.type == "VIEW_3D"):
        space: Any = area.spaces.active
        if space.shading.color_type in ("MATERIAL", "VERTEX", "TEXTURE"):
            space.shading.color_type = source
        if source == "TEXTURE":
            _brighten(space.shading)


def _brighten(shading: Any) -> None:
    """Blender's first studio light leaves stone as dark as the background. A light that the artist chose stays."""
    if shading.type == "SOLID" and shading.light == "STUDIO" and shading.studio_light == "Default":
        shading.studio_light, shading.show_cavity, shading.cavity_type = "paint.sl", True, "WORLD"
        # A black line around each of a thousand small things is what makes a level look speckled.
        shading.show_object_outline = False


def fit_timelines(scene: bpy.types.Scene) -> None:
    for window in bpy.context.window_manager.windows if not bpy.app.background else ():
        for area in (area for area in window.screen.areas if area.ui_type == "TIMELINE" and window.scene == scene):
            with bpy.context.temp_override(window=window, area=area, region=area.regions[-1]):
                bpy.ops.anim.scene_range_frame()
