"""Runs in a child Blender: renders the panels, or the video, that a folder's order asks for."""

from pathlib import Path
from typing import Any

import bpy

from ...engine.stories.pictures.layout import FRAMES_A_SECOND
from ...engine.stories.pictures.shot import shot_from
from ...engine.studio import ORDER_FILE
from ..versions import top_strips, write_video
from .staging import set_look, stage_shot


def render_story(order: dict[str, Any], folder: Path) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    (_render_video if "video" in order else _render_panels)(bpy.context.scene, order, folder)


def _render_panels(scene: Any, order: dict[str, Any], folder: Path) -> None:
    set_look(scene, order["size"])
    scene.render.film_transparent, scene.render.image_settings.compression = True, 0
    stage = bpy.data.collections.new("Stage")
    scene.collection.children.link(stage)
    if order["look"] == "line-art":
        _add_line_art(scene)
    for name, document in order["shots"].items():
        bpy.data.batch_remove(list(stage.objects))
        shot = shot_from(document)
        stage_shot(scene, stage, shot, stand_ins=False)
        bpy.ops.render.render()
        if not (folder / ORDER_FILE).exists():
            return
        bpy.data.images["Render Result"].save_render(str(folder / "unfinished.png"))
        (folder / "unfinished.png").replace(folder / name)


def _add_line_art(scene: Any) -> None:
    bpy.ops.object.grease_pencil_add(type="LINEART_SCENE")
    lines: Any = bpy.context.object
    modifier = lines.modifiers[0]
    if hasattr(modifier, "radius"):
        modifier.radius = 0.014
    else:
        modifier.thickness = 14
    modifier.use_intersection, lines.show_in_front = False, True
    for layer in lines.data.layers:
        layer.use_lights = False
    scene.display.shading.show_object_outline = False


def _render_video(scene: Any, order: dict[str, Any], folder: Path) -> None:
    scene.sequence_editor_create()
    start = 1
    for path, seconds in zip(order["frames"], order["seconds"], strict=True):
        strip = top_strips(scene).new_image(Path(path).stem, path, 1, start)
        length = max(1, round(seconds * FRAMES_A_SECOND))
        strip.frame_final_duration, start = length, start + length
    scene.render.resolution_x, scene.render.resolution_y = (
        side // 2 * 2 for side in bpy.data.images.load(order["frames"][0]).size
    )
    scene.frame_end, scene.render.fps, scene.view_settings.view_transform = start - 1, FRAMES_A_SECOND, "Standard"
    scene.render.dither_intensity, scene.render.filepath = 0, str(folder / "unfinished.mp4")
    write_video(scene)
    bpy.ops.render.render(animation=True)
    (folder / "unfinished.mp4").replace(folder / order["video"])
