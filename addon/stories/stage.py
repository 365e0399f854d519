"""The stage: one panel's scene, with a pad in front of it for each other place and pair of hands in the level."""

import dataclasses
import json
import math
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

from ...engine.stories.boards.model import Camera
from ...engine.stories.boards.tables import record
from ...engine.stories.pictures.framing import SENSOR
from ...engine.stories.pictures.shot import StagePiece, shot_from
from ...engine.stories.pictures.solids import box, placed
from ..scene.objects import add_object, matrix_of, paint
from .board import clear_own, mark_own
from .models import mesh_of
from .staging import add_piece, set_look, stage_shot
from .state import BOARD, BoardScene

THING, SHOWN = "levelsmith_thing", "levelsmith_shown"
"""An object's name in the level. On the scene, what was staged and where."""
OUT_OF_PLAY = ""
PAD, _ACROSS, _FIRST_ROW = 1.4, 8, -3.2
_PAD_COLOURS = {"place": (226, 221, 208), "hands": (190, 208, 226), "out": (226, 190, 186)}


def build_stage(board: BoardScene) -> bpy.types.Scene:
    scene: Any = board.stage_scene or bpy.data.scenes.new(f"{board.result.title[:40]} Stage")
    scene[BOARD], scene[SHOWN] = board.scene, ""
    panel, stage = board.result.panels[board.index], board.stage
    shot, collection = shot_from(stage["shots"][board.index]), clear_own(scene, "Stage")
    set_look(scene, (board.result.panel_size[0], round(board.result.panel_size[0] * 9 / 16)))
    own = board.direction.get(panel.key, {})
    handles = stage_shot(scene, collection, directed(shot, own), stand_ins=True)
    things = {piece.name: handle for piece, handle in handles.items() if piece.name and piece.kind != "set"}
    for handle in set(handles.values()) - set(things.values()):
        handle.hide_select = True
    pads = _add_pads(
        collection,
        stage,
        panel.place,
        _front_of(handles[shot.environment]) if shot.environment.art.gltf else _FIRST_ROW,
    )
    counts = dict.fromkeys(pads, 0)
    for name, within in stage["within"][board.index].items():
        if name not in things and within in pads:
            things[name] = _add_miniature(
                collection, record(StagePiece, stage["things"][name], "A stored piece"), pads[within], counts[within]
            )
            counts[within] += 1
    for name, handle in things.items():
        handle[THING] = name
    mark_own(collection)
    marks = {name: [*handle.location[:], math.degrees(handle.rotation_euler.z)] for name, handle in things.items()}
    shown = {"index": board.index, "key": panel.key, "place": panel.place, "pads": pads, "marks": marks}
    scene[SHOWN] = json.dumps(
        shown | {"camera": camera_of(scene), "others": [one.name for one in scene.collection.objects]}
    )
    return scene


def directed(shot: Any, own: dict[str, Any]) -> Any:
    """With the artist's choices that have not been rendered yet."""
    pieces = [one.marked(own.get("marks", {})) for one in shot.pieces]
    camera = record(Camera, own["camera"], "A stored camera") if "camera" in own else shot.camera
    return dataclasses.replace(shot, pieces=tuple(pieces), camera=camera)


def camera_of(scene: Any) -> dict[str, Any] | None:
    if scene.camera is None or scene.camera.type != "CAMERA":
        return None
    scene.view_layers[0].update()
    matrix, lens = scene.camera.matrix_world, scene.camera.data
    return {
        "position": [round(part, 3) for part in matrix.translation],
        "rotation": [round(math.degrees(angle), 2) for angle in matrix.to_euler("XYZ")],
        "lens": round(min(max(lens.lens * SENSOR / lens.sensor_width, 1), 5000), 2),
    }


def _front_of(room: bpy.types.Object) -> float:
    """A real room has walls all round, so the pads lie outside it."""
    members = room.instance_collection.all_objects
    corners = (room.matrix_basis @ matrix_of(one) @ Vector(corner) for one in members for corner in one.bound_box)
    return min(_FIRST_ROW, *(corner.y - PAD for corner in corners))


def _add_pads(
    collection: bpy.types.Collection, stage: dict[str, Any], here: str, first_row: float
) -> dict[str, list[float]]:
    labels = {name: (label, "place") for name, label in stage["places"].items() if name != here}
    labels |= {name: (f"{stage['things'][name]['tag'].split(',')[0]} has", "hands") for name in stage["people"]}
    labels[OUT_OF_PLAY] = "Out of play", "out"
    pads, slabs = {}, []
    for number, (name, (label, kind)) in enumerate(labels.items()):
        x, y = (number % _ACROSS - (_ACROSS - 1) / 2) * PAD, first_row - number // _ACROSS * PAD
        pads[name] = [x, y]
        slabs += placed([box(_PAD_COLOURS[kind], 0.94 * PAD, 0.94 * PAD, 0.04)], (x, y, 0))
        text: Any = bpy.data.curves.new(label, "FONT")
        text.body, text.align_x, text.size = label[:24], "CENTER", min(0.22, 2.7 / max(len(label[:24]), 1))
        paint(text, "Ink", (0.01, 0.01, 0.015, 1))
        sign = add_object(collection, f"Sign {label}", text)
        sign.location, sign.hide_select, sign.hide_render, sign.display.show_shadows = (
            (x, y - 0.4 * PAD, 0.045),
            True,
            True,
            False,
        )
    floor = add_object(collection, "Elsewhere", mesh_of("Elsewhere", slabs))
    floor.hide_select = floor.hide_render = True
    return pads


def _add_miniature(
    collection: bpy.types.Collection, piece: StagePiece, pad: list[float], number: int
) -> bpy.types.Object:
    is_figure = piece.kind == "figure"
    size = min(1, (0.7 if is_figure else 0.36) / float(np.ptp(piece.box, axis=0).max()))
    at = (pad[0] + (number % 3 - 1) * 0.4, pad[1] + 0.35 - number // 3 % 2 * 0.42, 0.04 + number // 6 * 0.4)
    handle = add_piece(collection, dataclasses.replace(piece, at=at, size=size, turn=-90 * is_figure))
    handle.hide_render = True
    return handle
