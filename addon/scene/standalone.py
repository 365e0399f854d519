"""A result as a file of its own, which plain Blender opens. These run in a child Blender."""

import math
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Euler, Vector

from ...engine.arrays import Floats
from ...engine.results import Result
from ...engine.stories.result import StoryResult
from ...engine.studio import BLEND_FILE, RENDER_FILE
from .. import properties
from ..stories.board import place_story
from ..stories.views import show_on
from ..versions import with_nodes
from .levels import GUIDE_MARK
from .objects import add_object
from .placing import place_result
from .viewport import look_down_on, show_colours
from .walks import show_overlay

_STUDIO = (("Sun", 2.2, (0.45, -0.35, 0)), ("Fill", 1.1, (0.5, 0.6, 0)))
_BACKDROP = (0.028, 0.033, 0.042)


def write_blend(folder_name: str) -> None:
    folder = Path(folder_name).resolve()
    command = Result.read(folder).command
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene: Any = bpy.context.scene
    screens = list(bpy.data.screens)
    properties.register()
    if command == "story":
        show_on(screens, place_story(scene, folder, StoryResult.read(folder)))
    else:
        shown = place_result(scene, folder, command)
        if shown.colours:
            scene.display.shading.color_type = shown.colours
            show_colours(screens, shown.colours)
        _set_stage(scene, shown.corners, outdoors=command == "terrain")
        look_down_on(screens, shown.corners)
        show_overlay(scene, "FOG")
        if scene.use_preview_range:
            scene.frame_end, scene.use_preview_range = scene.frame_preview_end, False
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / BLEND_FILE), compress=True, relative_remap=False)


def render(folder_name: str, engine: Any) -> None:
    folder = Path(folder_name).resolve()
    bpy.ops.wm.open_mainfile(filepath=str(folder / BLEND_FILE))
    scene: Any = bpy.context.scene
    scene.render.engine = engine
    if engine == "CYCLES":
        # Not every build of Blender has a denoiser.
        scene.cycles.samples, scene.cycles.max_bounces, scene.cycles.use_denoising = 24, 2, False
    bpy.ops.render.render()
    bpy.data.images["Render Result"].save_render(str(folder / RENDER_FILE))


def _set_stage(scene: Any, corners: Floats, outdoors: bool) -> None:
    """A camera that takes in the whole level, and light for any render engine."""
    scene.render.resolution_x, scene.render.resolution_y = 1600, 1000
    scene.view_settings.view_transform = "Standard"
    shading = scene.display.shading
    shading.studio_light, shading.show_specular_highlight = "outdoor.sl" if outdoors else "paint.sl", False
    shading.show_cavity, shading.cavity_type = not outdoors, "BOTH"
    shading.cavity_ridge_factor, shading.cavity_valley_factor = 0.3, 1.2
    scene.display.matcap_ssao_distance = corners[1, 2] / 2
    if not outdoors:
        _light_studio(scene)
    camera = bpy.data.cameras.new("Overview")
    scene.camera = add_object(scene.collection, "Overview", camera)
    scene.camera.rotation_euler = Euler((math.radians(48 if outdoors else 30), 0, math.radians(0 if outdoors else -6)))
    box = np.array(np.meshgrid(*corners.T)).reshape(3, -1).T
    bpy.context.view_layer.update()
    position, _ = scene.camera.camera_fit_coords(bpy.context.evaluated_depsgraph_get(), box.ravel().tolist())
    scene.camera.location = position
    distance = (Vector(corners.mean(axis=0)) - Vector(position)).length
    camera.clip_start, camera.clip_end = distance / 10, distance * 4


def _light_studio(scene: Any) -> None:
    scene.world = bpy.data.worlds.new("Backdrop")
    scene.world.color = _BACKDROP
    background = next(node for node in with_nodes(scene.world).nodes if node.type == "BACKGROUND")
    background.inputs["Color"].default_value = (*_BACKDROP, 1)
    for name, strength, tilt in _STUDIO:
        sun: Any = bpy.data.lights.new(name, "SUN")
        sun.energy, sun.angle = strength, 0.2
        lamp = add_object(scene.collection, name, sun)
        lamp.rotation_euler, lamp[GUIDE_MARK] = tilt, True
