"""Doors that were modelled shut in a room's own doorways.

Each is parted from its room. It becomes the kit's door, and the cap that closes a doorway which is not used.
"""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...arrays import Floats
from ...meshes.model import FileNode
from ...model.kit import Component, Connector, Module, Prop
from ...model.layout import DOOR_TAG
from ..tiles.purposes import words_in

_DOOR_WORDS = {"door", "gate", "portcullis", "leaf"}
_FRAME_WORDS = {"wall", "frame", "doorframe", "doorway", "arch", "floor", "room", "lintel", "jamb"}
_MOST_UNNAMED = 8
# As shares of the piece's height, or of its side.
_NEAR_THE_FLOOR = 0.25
_NEAR_THE_SIDE = 0.2


def leaves_of(nodes: tuple[FileNode, ...]) -> dict[int, Floats]:
    """The (2, 3) box of each node that may be one: an upright panel on the floor, in one of the piece's sides."""
    boxes = {
        number: _box(node)
        for number, node in enumerate(nodes)
        if node.mesh and node.is_drawn and len(node.mesh.triangles)
    }
    if len(boxes) < 2:
        return {}
    low, high = np.min([box[0] for box in boxes.values()], axis=0), np.max([box[1] for box in boxes.values()], axis=0)
    width, depth, height = high - low
    named, unnamed = {}, {}
    for number, box in boxes.items():
        size = box[1] - box[0]
        across = int(size[:2].argmin())
        inset = min(box[0, across] - low[across], high[across] - box[1, across])
        is_panel = size[across] < 0.5 * size[1 - across] and size[2] > 0.35 * height
        if is_panel and box[0, 2] - low[2] < _NEAR_THE_FLOOR * height and inset < _NEAR_THE_SIDE * max(width, depth):
            words = set(words_in(nodes[number].name))
            if words & _DOOR_WORDS and not words & _FRAME_WORDS:
                named[number] = box
            elif not words & _FRAME_WORDS and box[1, 2] < high[2] - 0.08 * height and size[1 - across] < 1.5 * size[2]:
                unnamed[number] = box
    # Many low panels are the bottom course of its walls.
    found = named or (unnamed if len(unnamed) <= _MOST_UNNAMED else {})
    # A handle or a hinge goes with its door.
    for number, node in enumerate(nodes):
        if node.parent in found and number in boxes:
            found[number] = boxes[number]
    return found if len(found) < len(boxes) else {}


def doors_in(leaves: dict[int, Floats], connector: Connector) -> tuple[int, ...]:
    """Those of the leaves that stand at this connector. A double door is two."""
    reach = 0.6 * max((float(np.ptp(box, axis=0).max()) for box in leaves.values()), default=0)
    middles = {number: box.mean(axis=0)[:2] for number, box in leaves.items()}
    return tuple(number for number, middle in middles.items() if math.dist(middle, connector.position[:2]) < reach)


def door_and_cap(file: str, nodes: tuple[int, ...], connector: Connector) -> Iterator[Prop | Module]:
    """Both have their origin on the connector, with X out of the room."""
    frame = np.eye(4)
    frame[:3] = np.column_stack([connector.frame, connector.position])
    leaf = Component(file, np.linalg.inv(frame).round(9) + 0.0, nodes)
    yield Prop(f"{connector.plug} leaf", plug=connector.plug, angle=180.0, components=(leaf,))
    inward = replace(connector, name=DOOR_TAG, position=(0.0, 0.0, 0.0), forward=(-1.0, 0.0, 0.0))
    yield Module(f"{connector.plug} shut", "cap", (), (inward,), components=(leaf,))


def _box(node: FileNode) -> Floats:
    assert node.mesh is not None
    points = node.mesh.triangles.reshape(-1, 3) @ node.matrix[:3, :3].T + node.matrix[:3, 3]
    return np.array([points.min(axis=0), points.max(axis=0)])
