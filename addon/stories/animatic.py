"""The animatic in the board's scene: each step's shot shows between its markers, and those who walk move through it."""

import dataclasses
import math
from collections.abc import Generator
from typing import Any

import bpy
import numpy as np

from ...engine.stories.pictures.motion import on_the_way
from ...engine.stories.pictures.shot import Shot, StagePiece, shot_from
from ..scene.objects import add_object, new_mesh
from .board import OWN, PANEL, mark_own, markers_of
from .stage import directed
from .staging import add_piece, set_look, stage_shot
from .state import BoardScene

SHOTS = "levelsmith_story_shots"
"""On the collection, the timing that it was made for."""
_FRAMES_A_POSE = 3
_WALKING_SHARE = 0.8
"""Of a step's time. For the rest, the picture is the panel's."""


def shots_in(scene: Any) -> bpy.types.Collection | None:
    return next((child for child in scene.collection.children if SHOTS in child), None)


def building(board: BoardScene) -> Generator[float, None, None]:
    """Yields the share that is done after each shot. It is kept until the markers or the artist's choices change."""
    scene, size = board.scene, board.result.panel_size
    markers = sorted(markers_of(scene), key=lambda marker: marker.frame)
    steps = [marker.camera[PANEL] for marker in markers]
    starts = [*(marker.frame for marker in markers), scene.frame_end + 1]
    timing = repr((steps, starts, board.direction))
    if (old := shots_in(scene)) and old[SHOTS] == timing:
        return
    collection, cameras = bpy.data.collections.new("Shots"), []
    try:
        for step, first, end in zip(steps, starts, starts[1:], strict=False):
            own = board.direction.get(board.result.panels[step].key, {})
            cameras.append(
                _add_shot(scene, collection, directed(shot_from(board.stage["shots"][step]), own), first, end)
            )
            cameras[-1][PANEL] = step
            _show_during(_add_caption(collection, cameras[-1], board.own.rows[step].image, size), [(first, end)])
            yield len(cameras) / len(steps)
    except BaseException:
        mark_own(collection)
        remove_shots(collection)
        raise
    mark_own(collection)
    for marker, camera in zip(markers, cameras, strict=True):
        marker.camera = camera
    if old:
        remove_shots(old)
    collection[SHOTS] = timing
    scene.collection.children.link(collection)
    set_look(scene, size)
    scene.frame_set(scene.frame_start)


def remove_shots(collection: bpy.types.Collection) -> None:
    """What the artist has put among them moves out to the scene."""
    made = [member for member in collection.objects if member.get(OWN) == member.name]
    actions = {member.animation_data.action for member in made if member.animation_data} - {None}
    bpy.data.batch_remove([*made, *{member.data for member in made if member.data}, *actions])
    for scene in (scene for scene in bpy.data.scenes if collection.name in scene.collection.children):
        for member in set(collection.objects) - set(scene.collection.objects):
            scene.collection.objects.link(member)
    bpy.data.collections.remove(collection)


def _add_shot(scene: Any, collection: bpy.types.Collection, shot: Shot, first: int, end: int) -> Any:
    """Returns its camera."""
    holder = bpy.data.collections.new("Shot")
    collection.children.link(holder)
    try:
        handles = stage_shot(scene, holder, shot, stand_ins=True, clears_walls=False)
        arrival = first + round(_WALKING_SHARE * (end - first))
        walkers = {handle: piece for piece, handle in handles.items() if piece.path}
        for member in holder.objects:
            collection.objects.link(member)
            if member.type != "CAMERA":
                _show_during(member, [(arrival if member in walkers else first, end)])
        for piece in walkers.values():
            _add_walk(collection, piece, first, arrival)
        return next(member for member in holder.objects if member.type == "CAMERA")
    finally:
        bpy.data.collections.remove(holder)


def _add_walk(collection: bpy.types.Collection, piece: StagePiece, first: int, arrival: int) -> None:
    """An empty follows the path. Under it is the figure in each pose of its cycle, of which one shows at a time."""
    carrier = add_object(collection, f"{piece.tag} walks", None)
    carrier.empty_display_size = 0.05
    spans: dict[float | None, list[tuple[int, int]]] = {}
    turn = piece.turn
    for frame in [*range(first, arrival, _FRAMES_A_POSE), arrival]:
        moment = on_the_way(piece, (frame - first) / max(arrival - first, 1))
        turn += (moment.turn - turn + 180) % 360 - 180
        carrier.location, carrier.rotation_euler.z = moment.at, math.radians(turn)
        for path in ("location", "rotation_euler"):
            carrier.keyframe_insert(path, frame=frame)
        if frame < arrival:
            spans.setdefault(moment.phase, []).append((frame, min(frame + _FRAMES_A_POSE, arrival)))
    for phase, frames in spans.items():
        pose = add_piece(collection, dataclasses.replace(piece, at=(0, 0, 0), turn=0, phase=phase))
        pose.parent = carrier
        _show_during(pose, frames)


def _show_during(member: bpy.types.Object, spans: list[tuple[int, int]]) -> None:
    """Each span is from its first frame to just before its last."""
    is_hidden = {0: True} | {end: True for _, end in spans} | {first: False for first, end in spans if first < end}
    for frame in sorted(is_hidden):
        member.hide_viewport = member.hide_render = is_hidden[frame]
        for path in ("hide_viewport", "hide_render"):
            member.keyframe_insert(path, frame=frame)


def _add_caption(collection: bpy.types.Collection, camera: Any, image: Any, size: tuple[int, int]) -> bpy.types.Object:
    """The panel's own caption strip, just before the lens, under the picture."""
    lens, strip = camera.data, (size[1] - round(size[0] * 9 / 16)) / size[0]
    lens.shift_y, lens.passepartout_alpha, lens.display_size, lens.sensor_fit = -strip / 2, 1, 0.01, "HORIZONTAL"
    depth = 1.2 * lens.clip_start
    width = depth * lens.sensor_width / lens.lens
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1.0]])
    points = (corners * (1, strip) - (0.5, 9 / 32 + strip)) * width
    mesh = new_mesh("Caption", np.column_stack([points, np.full(4, -depth)]), [np.array([[0, 1, 2, 3]])])
    mesh.uv_layers.new().data.foreach_set("uv", (corners * (1, strip * size[0] / size[1])).astype(np.float32).ravel())
    materials = (one for one in bpy.data.materials if one.get(OWN) and one.node_tree.nodes.active.image == image)
    mesh.materials.append(next(materials, None))
    card = add_object(collection, "Caption", mesh)
    card.parent, card.hide_select, card.display.show_shadows = camera, True, False
    return card
