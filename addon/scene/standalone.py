"""A result as a file of its own, which plain Blender opens. These run in a child Blender."""

import dataclasses
import json
import math
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Euler, Matrix, Vector

from ...engine.arrays import Floats
from ...engine.commands.tour_input import DUNGEON_FILE
from ...engine.dungeons.kits.kit_file import KIT_FILE, read_kit
from ...engine.dungeons.kits.model import Module, Prop
from ...engine.results import SCENE_FOLDER, read_result
from .. import properties
from ..stories.board import place_story
from ..stories.views import show_on
from ..versions import with_nodes
from .dungeon import place_dungeon
from .frame import Frame
from .grids import ground_corners, place_grid
from .kit_geometry import geometry_of, imported
from .kit_layout import place_kit
from .maps import map_arrays, place_map, place_walls
from .objects import add_object
from .results import results_in
from .terrain import place_terrains
from .tours import place_tour
from .viewport import look_down_on, show_colours
from .walks import show_overlay

_BLEND_FILE, _RENDER_FILE = "scene.blend", "render.png"
_STUDIO = (("Sun", 2.2, (0.45, -0.35, 0)), ("Fill", 1.1, (0.5, 0.6, 0)))
_DAYLIGHT = (("Sun", 4.2, (1.0, 0, -1.3)), ("Sky", 1.3, (0.3, 0, 1.0)))
_BACKDROP = (0.028, 0.033, 0.042)


def write_blend(folder_name: str) -> None:
    folder = Path(folder_name).resolve()
    result = read_result(folder)
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    if result["command"] == "story":
        properties.register()
        show_on(list(bpy.data.screens), place_story(scene, folder, result))
        bpy.ops.wm.save_as_mainfile(filepath=str(folder / _BLEND_FILE), compress=True, relative_remap=False)
        return
    builders = {"terrain": _build_terrain, "dungeon": _build_dungeon, "kit": _build_kit}
    if result["command"].startswith("grid"):
        builders[result["command"]] = _build_grid
    if "layers" in result:
        builders["tour"] = _build_level
    corners = builders.get(result["command"], _build_map)(scene, folder, result)
    _set_stage(scene, corners, outdoors=result["command"] == "terrain")
    look_down_on(list(bpy.data.screens), corners)
    show_overlay(scene, "FOG")
    if scene.use_preview_range:
        scene.frame_end, scene.use_preview_range = scene.frame_preview_end, False
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / _BLEND_FILE), compress=True, relative_remap=False)


def _build_map(scene: bpy.types.Scene, folder: Path, result: dict[str, Any]) -> Floats:
    """Returns two opposite corners of what was built."""
    is_tour = result["command"] == "tour"
    about_map = result | {"summary": result["map_summary"]} if is_tour else result
    source = Path(result["input"])
    source_name = str(source.resolve() if source.is_file() else source)
    floor, frame = place_map(scene, folder, about_map, source_name, with_picture=not is_tour)
    place_walls(scene, folder, result, floor, frame)
    if is_tour:
        place_tour(scene, folder, result, floor, frame)
    return frame.to_scene(result["bounds"], np.array([0, 1.7 * map_arrays(folder)["height"]]))


def _build_level(scene: Any, folder: Path, result: dict[str, Any]) -> Floats:
    source, dungeon = Path(result["input"]), folder / SCENE_FOLDER / DUNGEON_FILE
    if dungeon.is_file():
        _build_dungeon(scene, folder, json.loads(dungeon.read_text(encoding="utf-8")))
        level = results_in(scene, "dungeon")[0][0]
    else:
        level = bpy.data.collections.new(source.stem[:40])
        scene.collection.children.link(level)
        show_colours(list(bpy.data.screens), "TEXTURE")
        for member in imported(source):
            level.objects.link(member)
            if member.parent is None:
                member.matrix_basis = Matrix.Scale(result["settings"]["scale"], 4) @ member.matrix_basis
    place_tour(scene, folder, result, level, Frame(1.0))
    properties.register()
    scene.levelsmith.tour_kind, scene.levelsmith.level = "LEVEL", level
    return np.column_stack(
        [np.reshape(result["bounds"], (2, 2)), np.add(result["heights"], [0, 3 * result["eye_height"]])]
    )


def _build_grid(scene: Any, folder: Path, result: dict[str, Any]) -> Floats:
    blockout = place_grid(scene, folder, result, Path(result["input"]).stem[:40], result["input"])
    return ground_corners(blockout, result, 4)


def _build_terrain(scene: Any, folder: Path, result: dict[str, Any]) -> Floats:
    scene.display.shading.color_type = "VERTEX"
    show_colours(list(bpy.data.screens))
    return place_terrains(scene, folder, result, Path(result["input"]).stem, None)


def _build_dungeon(scene: Any, folder: Path, result: dict[str, Any]) -> Floats:
    scene.display.shading.color_type = "TEXTURE"
    show_colours(list(bpy.data.screens), "TEXTURE")
    source, ceilings = Path(result["input"]), result["settings"]["ceilings"]
    kit, name = read_kit(folder / SCENE_FOLDER / KIT_FILE), str(source.resolve() if source.is_file() else source)
    return place_dungeon(scene, result, kit, lambda item: geometry_of(scene, item, ceilings), name)


def _build_kit(scene: Any, folder: Path, result: dict[str, Any]) -> Floats:
    properties.register()
    show_colours(list(bpy.data.screens), "TEXTURE")
    kit = dataclasses.replace(read_kit(folder / SCENE_FOLDER / KIT_FILE), name=Path(result["input"]).stem)
    items: list[Module | Prop] = [*kit.modules, *kit.props]
    scene.levelsmith.kit, corners = place_kit(scene, kit, {item: geometry_of(scene, item, False) for item in items})
    return corners


def render(folder_name: str, engine: Any) -> None:
    folder = Path(folder_name).resolve()
    bpy.ops.wm.open_mainfile(filepath=str(folder / _BLEND_FILE))
    scene: Any = bpy.context.scene
    scene.render.engine = engine
    if engine == "CYCLES":
        # Not every build of Blender has a denoiser.
        scene.cycles.samples, scene.cycles.max_bounces, scene.cycles.use_denoising = 24, 2, False
    bpy.ops.render.render()
    bpy.data.images["Render Result"].save_render(str(folder / _RENDER_FILE))


def _set_stage(scene: Any, corners: Floats, outdoors: bool) -> None:
    """A camera that takes in the whole level, and light for any render engine."""
    scene.render.resolution_x, scene.render.resolution_y = 1600, 1000
    scene.view_settings.view_transform = "Standard"
    shading = scene.display.shading
    shading.studio_light, shading.show_specular_highlight = "outdoor.sl" if outdoors else "paint.sl", False
    shading.show_cavity, shading.cavity_type = not outdoors, "BOTH"
    shading.cavity_ridge_factor, shading.cavity_valley_factor = 0.3, 1.2
    scene.display.matcap_ssao_distance = corners[1, 2] / 2
    scene.world = bpy.data.worlds.new("Backdrop")
    scene.world.color = _BACKDROP
    background = next(node for node in with_nodes(scene.world).nodes if node.type == "BACKGROUND")
    background.inputs["Color"].default_value = (*_BACKDROP, 1)
    for name, strength, tilt in _DAYLIGHT if outdoors else _STUDIO:
        sun: Any = bpy.data.lights.new(name, "SUN")
        sun.energy, sun.angle = strength, 0.2
        add_object(scene.collection, name, sun).rotation_euler = tilt

    camera = bpy.data.cameras.new("Overview")
    scene.camera = add_object(scene.collection, "Overview", camera)
    scene.camera.rotation_euler = Euler((math.radians(48 if outdoors else 30), 0, math.radians(0 if outdoors else -6)))
    box = np.array(np.meshgrid(*corners.T)).reshape(3, -1).T
    bpy.context.view_layer.update()
    position, _ = scene.camera.camera_fit_coords(bpy.context.evaluated_depsgraph_get(), box.ravel().tolist())
    scene.camera.location = position
    distance = (Vector(corners.mean(axis=0)) - Vector(position)).length
    camera.clip_start, camera.clip_end = distance / 10, distance * 4
