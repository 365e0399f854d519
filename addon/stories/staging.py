"""A shot as objects in a scene."""

import math
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

from ...engine.colours import linear
from ...engine.stories.pictures.framing import SENSOR, landmarks
from ...engine.stories.pictures.models import colour_of
from ...engine.stories.pictures.shot import Shot, StagePiece
from ..scene.objects import add_object
from .models import collection_of, model_of
from .rigs import armature_in

_NEAR = 0.1


def set_look(scene: Any, size: tuple[int, int]) -> None:
    scene.render.engine, (scene.render.resolution_x, scene.render.resolution_y) = "BLENDER_WORKBENCH", size
    scene.view_settings.view_transform, scene.render.dither_intensity = "Standard", 0
    scene.display.render_aa, scene.display.light_direction, scene.display.shadow_shift = (
        "FXAA",
        (-0.35, 0.85, 0.4),
        0.25,
    )
    scene.view_settings.exposure = 0.55
    scene.render.resolution_percentage = 100
    set_shading(scene.display.shading)


def set_shading(shading: Any) -> None:
    shading.light, shading.studio_light, shading.color_type = "STUDIO", "paint.sl", "TEXTURE"
    shading.show_specular_highlight, shading.show_shadows, shading.shadow_intensity = False, True, 0.3
    shading.show_backface_culling = True
    shading.show_object_outline, shading.object_outline_color = True, linear(colour_of("ink"))


def add_piece(collection: bpy.types.Collection, piece: StagePiece) -> bpy.types.Object:
    handle = add_object(collection, piece.tag or piece.look, None)
    handle.instance_type, handle.instance_collection, handle.empty_display_size = "COLLECTION", model_of(piece), 0.05
    handle.location, handle.rotation_euler.z, handle.scale = piece.at, math.radians(piece.turn), (piece.size,) * 3
    if piece.is_animate and piece.pose == "lie" and not armature_in(collection_of(piece.art)):
        handle.rotation_euler.y = -math.pi / 2
    return handle


def stage_shot(
    scene: bpy.types.Scene, collection: bpy.types.Collection, shot: Shot, stand_ins: bool, clears_walls: bool = True
) -> dict[StagePiece, bpy.types.Object]:
    """A piece that is an image is composed later; with `stand_ins`, its bundled model shows where."""
    handles = {
        piece: add_piece(collection, piece)
        for piece in (shot.environment, *shot.pieces)
        if stand_ins or not piece.art.image
    }
    for mood in shot.moods:
        if mood.art.is_solid:
            handle = add_object(collection, mood.art.collection or "Atmosphere", None)
            handle.instance_type, handle.instance_collection, handle.hide_select = (
                "COLLECTION",
                collection_of(mood.art),
                True,
            )
    lens = bpy.data.cameras.new("Panel Camera")
    lens.lens, lens.sensor_width, lens.clip_start, lens.clip_end = shot.camera.lens, SENSOR, _NEAR, 300
    scene.camera = add_object(collection, "Panel Camera", lens)
    scene.camera.location, scene.camera.rotation_euler = shot.camera.position, np.radians(shot.camera.rotation).tolist()
    if shot.environment.art.is_solid and clears_walls:
        lens.clip_start = _past_the_walls(scene, shot, handles[shot.environment].instance_collection)
    return handles


def _past_the_walls(scene: Any, shot: Shot, setting: bpy.types.Collection) -> float:
    """The depth from which nothing of the artist's set hides a subject, as if a film crew had taken out that wall."""
    layer, eye = scene.view_layers[0], Vector(shot.camera.position)
    layer.update()
    forward, walls = scene.camera.matrix_world.to_3x3() @ Vector((0, 0, -1)), set(setting.all_objects)
    subjects = [piece for piece in shot.pieces if piece.is_subject and piece.name]
    # In a real room, a door is partly inside its wall, and that must stay.
    subjects = [piece for piece in subjects if piece.kind == "figure" or not shot.environment.art.gltf]
    depths, nearest = [_NEAR], math.inf
    for target in (Vector(point) for piece in subjects for point in landmarks(piece)):
        start, direction, nearest = eye.copy(), (target - eye).normalized(), min(nearest, (target - eye).dot(forward))
        for _ in range(50):
            is_hit, point, _, _, member, _ = scene.ray_cast(
                layer.depsgraph, start, direction, distance=(target - start).length
            )
            if not is_hit or member.original not in walls:
                break
            depths.append((point - eye).dot(forward) + 0.4)
            start = point + direction * 0.001
    return max(min(max(depths), nearest - 0.35), _NEAR)
