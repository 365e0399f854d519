"""A move through the air, from one stance to another. It goes one way, and is straight as seen from above."""

from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats, Ints
from ..navigation.navmesh import NO_GATE
from ..player import Player
from .obstacles import DEADLY

JUMP, DASH, HOP, STEP_OFF = range(4)
"""A jump at a steady speed; a run off an edge; a jump up the face of a ledge and onto it; a slow step off an edge."""
MOVE_NAMES: tuple[Literal["jump", "drop"], ...] = ("jump", "drop", "jump", "drop")
"""What an artist calls each."""

Moves = NDArray[np.void]
"""`tail` and `head` are stances. `gate` is the door that the body passes, and `apex` the feet's highest, in ticks."""
_MOVE = np.dtype([("tail", np.intp), ("head", np.intp), ("kind", np.int8), ("gate", np.int32), ("apex", np.int32)])


def moves(tails: Any = (), heads: Any = (), kind: Any = JUMP, gates: Any = NO_GATE, apexes: Any = 0) -> Moves:
    made = np.empty(len(tails), _MOVE)
    for name, values in zip(("tail", "head", "kind", "gate", "apex"), (tails, heads, kind, gates, apexes), strict=True):
        made[name] = values
    return made


def air_time(player: Player, kinds: Ints | int, rises: Floats) -> Floats:
    """Until a jump or a dash comes down to this height above its take-off, as a share of a level jump's time."""
    left = 1 - rises / player.jump_height
    jumping = (1 + np.sqrt(left.clip(0))) / 2
    dashing = np.sqrt((left - 1).clip(0)) / 2
    return np.where(np.equal(kinds, JUMP), np.where(left > 0, jumping, 0), dashing)


def lift(player: Player, kinds: Ints | int, times: Floats) -> Floats:
    """How far the feet are above the take-off after such a time."""
    return 4 * player.jump_height * times * (np.equal(kinds, JUMP) - times)


def with_gate(passed: Ints, met: Ints) -> Ints:
    """The door that each move has passed, once it has met these. One that would pass two is given up as DEADLY."""
    either = np.where(passed == NO_GATE, met, passed)
    return np.where((met == NO_GATE) | (met == either), either, DEADLY)
