"""What stands in a dungeon's sockets and doorways. None of it takes part in the fitting."""

import math
import random
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..arrays import Floats
from ..model.kit import Prop
from .dungeon import Dungeon
from .geometry import DOOR
from .graphs.model import words_of

_DOOR_CHANCE = 0.35


def furnish(dungeon: Dungeon, seed: int) -> list[dict[str, Any]]:
    """Each has its `tag`, `placement` and `matrix`, and the name of a `prop` if the kit has one for the tag."""
    return [*_in_sockets(dungeon, seed), *_doors(dungeon, random.Random(seed))]


def _in_sockets(dungeon: Dungeon, seed: int) -> Iterator[dict[str, Any]]:
    for index, placement in enumerate(dungeon.placements):
        chance = random.Random(seed * 10**6 + index) if placement.module.sockets else None
        for socket in placement.module.sockets:
            if chance and chance.random() < socket.chance:
                prop = _one_of([prop for prop in dungeon.kit.props if socket.tag in (prop.name, *prop.tags)], chance)
                matrix = _within(placement.matrix, socket.position, _yaw(socket.angle + (prop.angle if prop else 0)))
                yield {"tag": socket.tag, "prop": prop and prop.name, "placement": index, "matrix": matrix}


def _doors(dungeon: Dungeon, chance: random.Random) -> Iterator[dict[str, Any]]:
    """A passage with a label, such as a lock, always has a door. It swings into the room, along its own X."""
    for number, (edge, passage) in enumerate(zip(dungeon.graph.edges, dungeon.passages, strict=True)):
        if any(map(words_of, edge.labels)) or chance.random() < _DOOR_CHANCE:
            *_, index, name = dungeon.joints[passage[-1]]
            room = dungeon.placements[index]
            door = next(connector for connector in room.module.connectors if connector.name == name)
            if prop := _one_of([prop for prop in dungeon.kit.props if prop.plug == door.plug], chance):
                matrix = _within(room.matrix, door.position, door.frame @ _yaw(180 + prop.angle))
                yield {"tag": DOOR, "prop": prop.name, "placement": index, "edge": number, "matrix": matrix}


def _one_of(props: list[Prop], chance: random.Random) -> Prop | None:
    props = [prop for prop in props if prop.weight]
    return chance.choices(props, [prop.weight for prop in props])[0] if props else None


def _yaw(degrees: float) -> Floats:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def _within(parent: Floats, position: tuple[float, ...], rotation: Floats) -> list[list[float]]:
    """It moves with a stretched module, but keeps its own size."""
    matrix = np.eye(4)
    matrix[:3, :3] = parent[:3, :3] / np.linalg.norm(parent[:3, :3], axis=0) @ rotation
    matrix[:, 3] = parent @ [*position, 1]
    return (matrix.round(9) + 0.0).tolist()
