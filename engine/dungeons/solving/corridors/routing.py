"""A chain of corridors between two ports, around whatever stands in the way.

Two weighted A* trees grow toward each other. As in hybrid A*, each new step also tries to finish in one go.
"""

import heapq
import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Container, Hashable, Iterator

from ....model.kit import Vector
from ..collision import Shape, Space, shapes_overlap
from ..poses import Piece, Port, plus
from ..site import BuildingSite, Effort
from .closing import Closing, Closings
from .lattice import Lattice
from .moves import BEND_COST, CLIMB_COST, Corridors, Move

_GREED = 2.5
_MEETING_CELL = 5
"""In units of the kit: how near two trees must be to try to meet."""
_PATCH = 3
"""In units of the kit: the size of the places whose visits are counted."""


class ChainStep:
    """The end of a chain, which remembers the rest."""

    __slots__ = ("before", "cost", "depth", "move", "origin", "port")

    def __init__(self, port: Port, before: "ChainStep | None" = None, move: Move | None = None) -> None:
        self.port, self.before, self.move = port, before, move
        self.cost: float = before.cost + move.cost if before and move else 0.0
        self.depth: int = before.depth + 1 if before else 0
        self.origin = plus(before.port.at, move.origin) if before and move else port.at

    def then(self, move: Move) -> "ChainStep":
        return ChainStep(Port(move.rotation, move.plug, plus(self.port.at, move.shift)), self, move)

    def back(self) -> Iterator[tuple[Move, Vector]]:
        """Each move and its module's origin, from the last to the first."""
        step = self
        while step.before and step.move:
            yield step.move, step.origin
            step = step.before

    def touches(self, shape: Shape, at: Vector) -> bool:
        return any(shapes_overlap(shape, at, move.shape, origin) for move, origin in self.back())


Chain = list[tuple[Piece, Shape]]


def chain_to(step: ChainStep) -> Chain:
    return [(Piece(move.oriented, at, move.entry, move.exit), move.shape) for move, at in step.back()][::-1]


def reversed_chain(chain: Chain) -> Chain:
    return [(piece._replace(entry=piece.exit, exit=piece.entry), shape) for piece, shape in reversed(chain)]


class Router:
    """For one set of corridor modules, with at most `most` pieces in a chain."""

    def __init__(self, corridors: Corridors, site: BuildingSite, effort: Effort, most: int) -> None:
        self.corridors, self.lattice, self.max_chain = corridors, Lattice(corridors), most
        self._closings, self._site, self._effort = Closings(corridors), site, effort
        self._poses, self._unit = corridors.poses, corridors.unit
        self._grain = 1 / (self._unit * (0.9 if corridors.stretches else 0.05))

    def estimate(self, start: Port, end: Port) -> float:
        """About what a chain would cost in empty space."""
        unit, forwards, (rise, run) = self._unit, self._poses.forwards, self.corridors.flight
        x, y, z = end.at[0] - start.at[0], end.at[1] - start.at[1], end.at[2] - start.at[2]
        (a, b, c), (d, e, f) = forwards[start.rotation], forwards[end.rotation]
        flat = abs(x) + abs(y) if self.corridors.is_square else 1.15 * math.hypot(x, y)
        flights = abs(z) / (rise or unit)
        ahead, behind, bends = a * x + b * y + c * z, -(d * x + e * y + f * z), 1 + a * d + b * e + c * f
        if bends < 1.5 and min(ahead, behind) < -0.01 * unit:
            flat, bends = flat + 2 * unit, bends + 2
        elif bends < 0.1 and abs(a * y - b * x) > 0.01 * unit:
            bends = 2 if ahead > 0.9 * unit else 4
        return max(flat, flights * run) + unit * (flights * (CLIMB_COST + 0.3) + bends * BEND_COST)

    def place_key(self, port: Port) -> tuple:
        """Ports with the same key are too alike to search from twice."""
        (x, y, z), grain = port.at, self._grain
        return port.rotation, port.plug, round(x * grain + 0.13), round(y * grain + 0.13), round(z * grain + 0.13)

    def advance(self, step: ChainStep, move: Move, space: Space, ignored: Container[Hashable]) -> ChainStep | None:
        """The next step, if there is room for it."""
        self._effort.spend()
        onward = step.then(move)
        fits = self._site.allows(move.rotation, onward.port.at[2]) and space.is_free(move.shape, onward.origin, ignored)
        return onward if fits and not step.touches(move.shape, onward.origin) else None

    def direct_cost(
        self, start: Port, end: Port, space: Space, ignored: Container[Hashable], room: Piece
    ) -> float | None:
        """Of a chain from the table that is clear of the space, and of a room that is not yet in it."""
        if self._poses.joins(start, end):
            return 0.0
        for closing in self._closings.between(start, end, 3):
            chain = self._finish(ChainStep(start), closing, ChainStep(end), space, ignored)
            if chain and not any(
                shapes_overlap(room.oriented.shape, room.at, shape, piece.at) for piece, shape in chain
            ):
                return closing.cost
        return None

    def join(
        self, start: ChainStep, end: ChainStep, space: Space, ignored: Container[Hashable], patience: int
    ) -> Chain | None:
        """The whole chain through both steps."""
        if self._poses.joins(start.port, end.port):
            return chain_to(start) + reversed_chain(chain_to(end))
        roots, order = (start, end), itertools.count()
        heaps: list[list[tuple[float, int, ChainStep, Move | Closing, ChainStep | None]]] = [[], []]
        seen: list[set[tuple]] = [set(), set()]
        nearby: defaultdict[tuple, list[ChainStep]] = defaultdict(list)
        longest, cell = self.corridors.longest, _MEETING_CELL * self._unit

        crowd, patch_size = Counter[tuple](), _PATCH * self._unit

        def expand(side: int, step: ChainStep) -> None:
            port, goal, heap = step.port, roots[1 - side].port, heaps[side]
            x, y, z = port.at
            place = x // cell, y // cell, round(z / self._site.storey)
            nearby[side, *place].append(step)
            others = nearby.get((1 - side, *place), [])[-1:]
            if step.depth % 3 == 0 or math.dist(port.at, goal.at) < 2 * cell:
                others = dict.fromkeys([roots[1 - side], *others])  # type: ignore[assignment]
            for other in others:
                for closing in self._closings.between(port, other.port, 3):
                    heapq.heappush(heap, (step.cost + closing.cost + other.cost, next(order), step, closing, other))
            # Steps cost more where the search has often been, which drives it out of dead ends.
            crowd[patch := (side, x // patch_size, y // patch_size, place[2])] += 1
            toll = self._unit * crowd[patch]
            for move in self.corridors.moves(port.rotation, port.plug):
                onward = Port(move.rotation, move.plug, plus(port.at, move.shift))
                if math.dist(onward.at, goal.at) <= (self.max_chain - step.depth - 1) * longest + self._poses.kit.fit:
                    guess = toll + step.cost + move.cost + _GREED * self.estimate(onward, goal)
                    heapq.heappush(heap, (guess, next(order), step, move, None))

        expand(0, roots[0])
        expand(1, roots[1])
        for rotation in range(patience):
            side = rotation % 2
            if not heaps[side]:
                break
            _, _, step, move, other = heapq.heappop(heaps[side])
            if isinstance(move, Closing):
                assert other is not None
                if (chain := self._finish(step, move, other, space, ignored)) is not None:
                    return reversed_chain(chain) if side else chain
                continue
            key = self.place_key(Port(move.rotation, move.plug, plus(step.port.at, move.shift)))
            if key not in seen[side] and (onward := self.advance(step, move, space, ignored)):
                seen[side].add(key)
                expand(side, onward)
        self._effort.fit_failures += 1
        return None

    def _finish(
        self, step: ChainStep, closing: Closing, other: ChainStep, space: Space, ignored: Container[Hashable]
    ) -> Chain | None:
        self._effort.spend()
        moves = closing.moves()
        if step.depth + len(moves) + other.depth > self.max_chain:
            return None
        steps = list(itertools.accumulate(moves, ChainStep.then, initial=step))
        if not self._poses.joins(steps[-1].port, other.port):
            return None
        # The far end is the likeliest to be blocked.
        for move, onward in zip(moves[::-1], steps[::-1], strict=False):
            if not self._site.allows(move.rotation, onward.port.at[2]) or not space.is_free(
                move.shape, onward.origin, ignored
            ):
                return None
        if any(
            before.touches(move.shape, onward.origin)
            for move, before, onward in zip(moves, steps, steps[1:], strict=False)
        ):
            return None
        if any(steps[-1].touches(move.shape, origin) for move, origin in other.back()):
            return None
        return chain_to(steps[-1]) + reversed_chain(chain_to(other))
