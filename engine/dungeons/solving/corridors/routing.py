"""What every search for a chain is made of: a heuristic, a key for visited states, and steps that must be clear."""

import itertools
import math
from collections.abc import Container, Hashable

from ..collision import shapes_overlap
from ..effort import Effort
from ..poses import Piece, Port
from ..site import BuildingSite
from ..space import Space
from .chains import Chain, ChainStep, chain_through
from .closing import Closing, Closings
from .lattice import Lattice
from .moves import BEND_COST, CLIMB_COST, Corridors, Move

# In units of the kit, ports this close count as one state. Rigid pieces have to arrive exactly, so their states are
# kept apart. A piece that stretches can make up the difference.
_RIGID_STATE_SIZE = 0.05
_STRETCHY_STATE_SIZE = 0.9
# Keeps the points of a kit's grid off the edges between states, where rounding would split them.
_STATE_OFFSET = 0.13

# The estimate's guesses. With bends other than right angles, a chain is this much longer than the straight line.
_WINDING = 1.15
# In units of the kit: a flight of stairs, with a margin over its own cost,
_FLIGHT_COST = CLIMB_COST + 0.3
# the extra length of doubling back,
_U_TURN_LENGTH = 2
# the distance ahead that two bends need to step sideways,
_SIDESTEP_LENGTH = 0.9
# and how far off a port may be and still count as level or in line.
_IN_LINE = 0.01


class Router:
    """For one set of corridor modules, with at most `max_chain` pieces in a chain."""

    def __init__(self, corridors: Corridors, site: BuildingSite, effort: Effort, max_chain: int) -> None:
        self.corridors = corridors
        self.site = site
        self.effort = effort
        self.max_chain = max_chain
        self.lattice = Lattice(corridors)
        self.closings = Closings(corridors)
        self._poses = corridors.poses
        state_size = _STRETCHY_STATE_SIZE if corridors.stretches else _RIGID_STATE_SIZE
        self._states_a_metre = 1 / (corridors.unit * state_size)

    def estimate(self, start: Port, end: Port) -> float:
        """About what a chain would cost in empty space. It may be too high, so it is not admissible."""
        # Every move that a search considers comes through here, so the vectors are written out.
        corridors = self.corridors
        unit = corridors.unit
        forwards = self._poses.forwards
        x, y, z = end.at[0] - start.at[0], end.at[1] - start.at[1], end.at[2] - start.at[2]
        start_x, start_y, start_z = forwards[start.rotation]
        end_x, end_y, end_z = forwards[end.rotation]
        length = abs(x) + abs(y) if corridors.is_square else _WINDING * math.hypot(x, y)
        flights = abs(z) / (corridors.stair_rise or unit)

        # How far each port lies in front of the other.
        end_ahead = start_x * x + start_y * y + start_z * z
        start_ahead = -(end_x * x + end_y * y + end_z * z)
        # 0 if the ports face opposite ways, as two that join do; 1 at right angles; 2 if they face the same way.
        bends = 1 + start_x * end_x + start_y * end_y + start_z * end_z
        if bends < 1.5 and min(end_ahead, start_ahead) < -_IN_LINE * unit:
            # One is behind the other, and the chain has to double back.
            length += _U_TURN_LENGTH * unit
            bends += 2
        elif bends < 0.1 and abs(start_x * y - start_y * x) > _IN_LINE * unit:
            # They face each other, but not in line.
            bends = 2 if end_ahead > _SIDESTEP_LENGTH * unit else 4
        return max(length, flights * corridors.stair_run) + unit * (flights * _FLIGHT_COST + bends * BEND_COST)

    def state_after(self, step: ChainStep, move: Move) -> tuple:
        """A key for the port that the move leads to. Ports with one key are too alike to search from twice."""
        x, y, z = step.port.at
        shift_x, shift_y, shift_z = move.shift
        scale = self._states_a_metre
        return (
            move.rotation,
            move.plug,
            round((x + shift_x) * scale + _STATE_OFFSET),
            round((y + shift_y) * scale + _STATE_OFFSET),
            round((z + shift_z) * scale + _STATE_OFFSET),
        )

    def advance(self, step: ChainStep, move: Move, space: Space, ignored: Container[Hashable]) -> ChainStep | None:
        """The next step, if there is space for it."""
        self.effort.spend()
        onward = step.then(move)
        fits = self.site.allows(move.rotation, onward.port.at[2]) and space.is_free(move.shape, onward.origin, ignored)
        return onward if fits and not step.overlaps(move.shape, onward.origin) else None

    def close(
        self, step: ChainStep, closing: Closing, other: ChainStep, space: Space, ignored: Container[Hashable]
    ) -> Chain | None:
        """The whole chain, if the closing leads from one step to the other and there is space for it."""
        self.effort.spend()
        moves = closing.moves()
        if step.depth + len(moves) + other.depth > self.max_chain:
            return None
        steps = list(itertools.accumulate(moves, ChainStep.then, initial=step))
        last = steps[-1]
        if not self._poses.joins(last.port, other.port):
            return None
        # The far end is the likeliest to be blocked.
        for move, after in zip(reversed(moves), reversed(steps), strict=False):
            if not self.site.allows(move.rotation, after.port.at[2]):
                return None
            if not space.is_free(move.shape, after.origin, ignored):
                return None
        for move, (before, after) in zip(moves, itertools.pairwise(steps), strict=True):
            if before.overlaps(move.shape, after.origin):
                return None
        if any(last.overlaps(move.shape, origin) for move, origin in other.back()):
            return None
        return chain_through(last, other)

    def direct_cost(
        self, start: Port, end: Port, space: Space, ignored: Container[Hashable], room: Piece
    ) -> float | None:
        """Of a closing that needs no search, and is clear both of the space and of a room that is not yet in it."""
        if self._poses.joins(start, end):
            return 0.0
        room_shape = room.oriented.shape
        for closing in self.closings.between(start, end):
            chain = self.close(ChainStep(start), closing, ChainStep(end), space, ignored)
            if chain and not any(shapes_overlap(room_shape, room.at, shape, piece.at) for piece, shape in chain):
                return closing.cost
        return None
