"""A terrain's cameras at eye height."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np

from ...engine.terrain.result import TerrainResult
from ..scene.objects import add_object, matrix_of
from ..scene.viewport import screens_of
from .slot_objects import FOCUS

VIEW = "levelsmith_view"
_AS_PLACED = "levelsmith_view_matrix"
_LENS = 26
_FILLING_ZOOM = 28
_NEAREST = 0.2
"""Metres."""


def add_views(terrain: bpy.types.Collection, ground: Any, result: TerrainResult, units: float) -> None:
    """A camera that the terrain has already goes to its new place, unless the artist has moved it."""
    known = views_in(terrain)
    for view in result.views or ():
        camera = known.get(view.name) or _new_camera(terrain, view.name, result.extent, units)
        if view.name not in known or np.allclose(camera.get(_AS_PLACED, 0), camera.matrix_basis, atol=1e-3):
            camera.parent = ground
            camera.location = [part * units for part in view.position]
            camera.rotation_euler = math.radians(90 + view.pitch), 0, math.radians(view.heading - 90)
            camera[_AS_PLACED] = [list(row) for row in camera.matrix_basis]


def views_in(terrain: bpy.types.Collection) -> dict[str, Any]:
    return {one[VIEW]: one for one in terrain.objects if one.get(VIEW)}


def _new_camera(terrain: bpy.types.Collection, name: str, extent: float, units: float) -> Any:
    lens = bpy.data.cameras.new(f"{name} View")
    lens.lens, lens.display_size, lens.passepartout_alpha = _LENS, 0.3 * units, 0.85
    lens.clip_start, lens.clip_end = _NEAREST * units, 2 * extent * units
    camera = add_object(terrain, lens.name, lens)
    camera[VIEW] = name
    return camera


def look_from(scene: bpy.types.Scene, camera: Any) -> None:
    """With the scene's own sky and sun, unless the viewport already renders."""
    scene.camera = camera
    focus: Any = bpy.data.objects.get((FOCUS, None))
    if focus:
        focus.location = matrix_of(camera).translation
    for area in (area for screen in screens_of(scene) for area in screen.areas if area.type == "VIEW_3D"):
        space: Any = area.spaces.active
        space.region_3d.view_perspective = "CAMERA"
        space.region_3d.view_camera_zoom, space.region_3d.view_camera_offset = _FILLING_ZOOM, (0, 0)
        # The lines between the regions' empties would cross the sky.
        space.overlay.show_relationship_lines = False
        if space.shading.type != "RENDERED":
            space.shading.type = "MATERIAL"
            space.shading.use_scene_world = space.shading.use_scene_lights = True


@contextmanager
def view_kept(scene: bpy.types.Scene) -> Iterator[None]:
    """While a terrain is replaced. The scene's camera would keep the old one, and goes to the new one's like view."""
    camera = scene.camera
    name = camera.get(VIEW) if camera else None
    if name is None:
        yield
        return
    before = {one.session_uid for one in scene.objects}
    scene.camera, identity = None, camera.session_uid
    try:
        yield
    finally:
        views = [one for one in scene.objects if one.get(VIEW)]
        new = [one for one in views if one.session_uid not in before]
        choices = (
            [one for one in new if one[VIEW] == name] + new + [one for one in views if one.session_uid == identity]
        )
        scene.camera = next(iter(choices), None)
