"""The artist's rig in one of our poses, as plain meshes: a figure's size, facing +X, with its feet on the floor.

All is done on copies in a scene of their own, so that the artist's rig keeps its pose and its action.
"""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...engine.arrays import Floats
from ...engine.errors import InputError
from ...engine.stories.boards.clips import clip_for
from ...engine.stories.pictures.figures import poses
from ...engine.stories.pictures.motion import WALKING_POSES
from ...engine.stories.pictures.shot import StagePiece
from ..scene.objects import matrix_of
from ..versions import curves_in
from .skeleton import Skeleton, is_hand

HEIGHT = 1.72
"""With its hat. Many game figures are broad, and look too large at a bundled figure's 1.8 m."""
_ARMED_POSES = ("lunge", "aim")
_SHOULDERS, _HIPS = 1.4, 0.92
"""The heights from which a bundled figure's hands and feet are reached."""
_STEP = 0.3
_FALLEN = 0.75
"""A figure that is lower than this share of its height lies down."""


def armature_in(collection: bpy.types.Collection) -> bpy.types.Object | None:
    return next((member for member in collection.all_objects if member.type == "ARMATURE"), None)


def parts_of(armature: Any) -> list[bpy.types.Object]:
    """With all that it moves."""
    deformed = (
        one for one in bpy.data.objects if any(getattr(each, "object", None) == armature for each in one.modifiers)
    )
    return list(dict.fromkeys([armature, *armature.children_recursive, *deformed]))


def clips_of(armature: Any) -> dict[str, tuple[Any, Any]]:
    """The action and slot of each: those of its NLA tracks, as an import leaves them, or all that move its bones."""
    clips = {}
    for track in armature.animation_data.nla_tracks if armature.animation_data else ():
        for strip in (strip for strip in track.strips if strip.action):
            is_stashed = track.name.startswith(("[", "NlaTrack")) or len(track.strips) > 1
            clips[strip.action.name if is_stashed else track.name] = strip.action, getattr(strip, "action_slot", None)
    if len(clips) > 1:
        return clips
    bones = set(armature.data.bones.keys())
    for action in bpy.data.actions:
        for slot, curves in curves_in(action):
            moved = {found[1] for curve in curves if (found := re.match(r'pose\.bones\["(.+)"\]', curve.data_path))}
            if len(moved & bones) > len(moved) / 2 and all(action != known for known, _ in clips.values()):
                clips[action.name] = action, slot
    return clips


def posed(rig: bpy.types.Collection, piece: StagePiece) -> tuple[list[bpy.types.Mesh], Floats]:
    """Its meshes, and where its right hand is."""
    with _rehearsal(rig) as (scene, armature, meshes):
        clips = clips_of(armature_in(rig))
        match = clip_for(piece.pose, list(clips), piece.clip)
        gear = [mesh for mesh in meshes if _is_in_hand(mesh)]
        body = [mesh for mesh in meshes if mesh not in gear] or gear
        skeleton = Skeleton(scene, armature, body)
        upright = _upright(scene, armature, body, skeleton)
        if match:
            _choose(armature, *clips[match.clip])
            share = match.share
            if piece.pose in WALKING_POSES and not share:
                share = _longest_stride(scene, armature, skeleton)
            _go_to(scene, armature, share if piece.phase is None else (share + piece.phase) % 1)
        else:
            _reach_for(scene, skeleton, piece, upright)
        hand = upright @ skeleton.right_hand()
        # A pack puts all its weapons in the hand at once. One is enough, and only in a fight.
        drawn = sorted(gear, key=lambda one: (skeleton.place_of(one).translation - skeleton.right_hand()).length)
        shown = body + drawn[: piece.pose in _ARMED_POSES and not piece.held and body != gear]
        baked = _baked(scene, shown, upright)
    points = np.concatenate([_points(mesh) for mesh in baked])
    fall = poses()[piece.pose].get("fall", 0)
    if fall:
        turn = Matrix.Rotation(math.radians(fall * (np.ptp(points[:, 2]) > _FALLEN * HEIGHT and not match)), 4, "Y")
        points = points @ np.array(turn.to_3x3()).T
        # Where a bundled figure lies, which the camera has framed.
        middle = (points.min(axis=0) + points.max(axis=0)) / 2
        shift = Matrix.Translation((-HEIGHT / 2 - middle[0], -middle[1], -points[:, 2].min() * (not match)))
        settled = shift @ turn
    else:
        # A clip may bounce, or travel. The figure stays on its mark.
        settled = Matrix.Translation((*_drift(points), -points[:, 2].min()))
    for mesh in baked:
        mesh.transform(settled)
    return baked, np.array(settled @ hand)


def _drift(points: Floats) -> tuple[float, float]:
    """Back to within a step of the origin."""
    middle = np.median(points[:, :2], axis=0)
    x, y = (middle.clip(-_STEP, _STEP) - middle).tolist()
    return x, y


@contextmanager
def _rehearsal(rig: bpy.types.Collection) -> Iterator[tuple[Any, Any, list[Any]]]:
    """A scene with a copy of the armature, and of the meshes that are shown."""
    members = list(rig.all_objects)
    shapes = {bone.custom_shape for one in members if one.type == "ARMATURE" for bone in one.pose.bones}
    copies: dict[Any, Any] = {one: one.copy() for one in members if one not in shapes}
    scene = bpy.data.scenes.new("Rehearsal")
    try:
        for original, copy in copies.items():
            if original.parent not in copies:
                copy.parent, copy.matrix_basis = None, matrix_of(original)
            else:
                inverse = original.matrix_parent_inverse.copy()
                kind, bone = original.parent_type, original.parent_bone
                copy.parent = copies[original.parent]
                copy.parent_type, copy.parent_bone, copy.matrix_parent_inverse = kind, bone, inverse
            for modifier in copy.modifiers:
                if getattr(modifier, "object", None) in copies:
                    modifier.object = copies[modifier.object]
            copy.hide_viewport = False
            scene.collection.objects.link(copy)
        armature = copies[armature_in(rig)]
        for constraint in (one for bone in armature.pose.bones for one in bone.constraints):
            for key in ("target", "pole_target"):
                if getattr(constraint, key, None) in copies:
                    setattr(constraint, key, copies[getattr(constraint, key)])
        animation = armature.animation_data_create()
        animation.use_nla, animation.action = False, None
        for bone in armature.pose.bones:
            bone.matrix_basis = Matrix()
        scene.frame_set(1)
        yield scene, armature, [one for one in copies.values() if one.type == "MESH" and not one.hide_render]
    finally:
        bpy.data.batch_remove([*copies.values(), scene])


def _is_in_hand(mesh: Any) -> bool:
    while mesh.parent and mesh.parent_type != "BONE":
        mesh = mesh.parent
    return bool(mesh.parent) and is_hand(mesh.parent_bone)


def _upright(scene: Any, armature: Any, body: Sequence[Any], skeleton: Skeleton) -> Matrix:
    """From the rig at rest to a bundled figure's place, size and heading."""
    forward = skeleton.forward()
    turn = Matrix.Rotation(-math.atan2(forward.y, forward.x), 4, "Z")
    meshes = _baked(scene, body, turn)
    points = np.concatenate([np.zeros((0, 3)), *map(_points, meshes)])
    bpy.data.batch_remove(meshes)
    if not len(points) or np.ptp(points[:, 2]) == 0:
        raise InputError(f'The rig "{armature.name.rstrip(".0123456789")}" has no mesh to show; bind one to it.')
    low, tall = points[:, 2].min(), np.ptp(points[:, 2])
    feet = points[points[:, 2] < low + 0.2 * tall]
    x, y, _ = (feet.min(axis=0) + feet.max(axis=0)) / 2
    return Matrix.Scale(HEIGHT / tall, 4) @ Matrix.Translation((-x, -y, -low)) @ turn


def _choose(armature: Any, action: Any, slot: Any) -> None:
    armature.animation_data.action = action
    if slot is not None:
        armature.animation_data.action_slot = slot


def _go_to(scene: Any, armature: Any, share: float) -> None:
    first, last = armature.animation_data.action.frame_range
    frame = first + (last - first) * share
    scene.frame_set(math.floor(frame), subframe=frame % 1)


def _longest_stride(scene: Any, armature: Any, skeleton: Skeleton) -> float:
    strides = {}
    for share in np.arange(0, 0.5, 1 / 16).tolist():
        _go_to(scene, armature, share)
        strides[share] = skeleton.stride()
    return max(strides, key=strides.__getitem__)


def _reach_for(scene: Any, skeleton: Skeleton, piece: StagePiece, upright: Matrix) -> None:
    """With no clip, each limb points to where the bundled figure has its hand or foot."""
    pose, to_rig = poses()["stand"] | poses()[piece.pose], upright.to_3x3().inverted()
    swing = 1 if piece.phase is None else math.cos(math.tau * piece.phase)
    for side, sign, hand, foot in zip(("right", "left"), (-1, 1), pose["hands"], pose["feet"], strict=True):
        skeleton.aim("arm", side, to_rig @ Vector((hand[0] * swing, hand[1], hand[2] - _SHOULDERS)))
        skeleton.aim("leg", side, to_rig @ Vector((foot[0] * swing, foot[1] - sign * 0.1, -_HIPS)))
    scene.frame_set(1)


def _baked(scene: Any, members: Sequence[Any], matrix: Matrix) -> list[bpy.types.Mesh]:
    graph, meshes = scene.view_layers[0].depsgraph, []
    for member in members:
        evaluated = member.evaluated_get(graph)
        mesh = bpy.data.meshes.new_from_object(evaluated, preserve_all_data_layers=True, depsgraph=graph)
        mesh.transform(matrix @ evaluated.matrix_world)
        if evaluated.matrix_world.is_negative:
            mesh.flip_normals()
        meshes.append(mesh)
    return meshes


def _points(mesh: bpy.types.Mesh) -> Floats:
    points = np.empty(3 * len(mesh.vertices), np.float32)
    mesh.vertices.foreach_get("co", points)
    return points.reshape(-1, 3)
