"""Small levels for a player who jumps, whose right answers are known from how they are built."""

import dataclasses
import math

import numpy as np

from levelsmith.engine.audits.audit import audit_level
from levelsmith.engine.games.from_nodes import assembly_of
from levelsmith.engine.games.player import Player
from levelsmith.engine.model.transforms import yawed

from .levels import block, slab, walls
from .marked_levels import marker, solid

JUMPER = {"jump_height": 1.2, "jump_distance": 4, "drop": 5}
QUAKE = {"radius": 0.5, "headroom": 1.75, "step_height": 0.56, "jump_height": 1.35, "jump_distance": 5, "drop": 100}


def audited(nodes, sees="", accepted=(), **settings):
    return audit_level(assembly_of("level", nodes), Player.of(settings), settings.get("cell"), accepted, sees).result


def reached(result):
    return {one.name for one in result.markers if one.reached}


def faults(result, *kinds):
    return [
        one for one in result.findings if one.kind in kinds or (not kinds and one.kind not in ("choke", "sight-line"))
    ]


def yard(*things, size=(20, 8), floor=None):
    """Walled to 8 m, with a start at (1, 4)."""
    ground = slab(0, 0, *size, 0) if floor is None else floor
    return [solid("Yard", ground, walls(0, 0, *size, -8, 8)), marker("Start", "start", 1, 4), *things]


def floor_with_hole(x0, x1, depth):
    """For a yard: a trench right across it."""
    return np.concatenate([block(0, 0, -9, x0, 8, 0), block(x1, 0, -9, 20, 8, 0), block(x0, 0, -9, x1, 8, -depth)])


def random_course(seed):
    """A row of pillars, turned any way. Each is just within the player's reach of the last, but for one.

    Returns the nodes, the player's settings, and the number of the first pillar that is out of reach.
    """
    rng = np.random.default_rng(seed)
    radius, height, distance = rng.uniform(0.25, 0.5), rng.uniform(0.8, 2.2), rng.uniform(3, 6)
    player = {"radius": radius, "jump_height": height, "jump_distance": distance, "drop": rng.uniform(2.5, 6)}
    broken = int(rng.integers(2, 6))
    x, z, nodes = 0.0, 0.0, []
    for number in range(7):
        # Pillars are long enough that none can be jumped over.
        length = 1.7 * distance if number == broken else rng.uniform(2, 3) + distance
        nodes.append(solid(f"Pillar {number}", block(x, -1.2, z - 1 - player["drop"] - height, x + length, 1.2, z)))
        nodes.append(marker(f"P{number}", "pickup" if number else "start", x + length / 2, 0, z))
        sign = 1 if number + 1 == broken else -1
        kind = rng.choice(["gap", "ledge", "drop"])
        rise, gap = 0.0, 0.0
        if kind == "gap":
            rise = rng.uniform(-1.5, 0.7 * height)
            gap = distance * (1 + math.sqrt(1 - rise / height)) / 2 + sign * 0.2
        elif kind == "ledge":
            rise = height + sign * 0.06
        else:
            rise = -(player["drop"] + sign * 0.05)
        x, z = x + length + gap, z + rise
    turn = yawed(rng.choice([0, rng.uniform(0, 360)]), rng.uniform(-50, 50, 3))
    return [node.moved(turn) for node in nodes], player, broken


def as_json(result):
    return dataclasses.replace(result, command="audit").to_json()
