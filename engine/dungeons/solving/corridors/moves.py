"""The corridor pieces that an edge may use, as moves from port to port: the motion primitives of the searches."""

import math
from functools import cached_property
from typing import NamedTuple

from ....model.kit import Module, Vector
from ..collision import Shape
from ..poses import Kind, OrientedModule, Poses, mate
from ..vectors import dot, minus, plus

# A move costs its length, and these on top, in units of the kit. Each is the detour that is worth taking to avoid it.
BEND_COST = 0.7  # for a right angle
CLIMB_COST = 1.5
_SPARE_CONNECTOR_COST = 2.0  # for each, since it has to be capped
_PIECE_COST = 0.05  # so that one long piece beats two short ones
# A bend's length is measured along its chord, and counts this much more for each right angle.
_CHORD_SURCHARGE = 0.2
# A module of lower weight costs more, by the ratio of weights to this power. Both keep the effect mild, since cost
# also has to guide the search.
_RARITY_POWER = 0.12
_MOST_RARITY = 1000
# The lengths at which a search tries a piece that stretches. Each is one more branch at every step.
_TRIED_STRETCHES = (0.6, 1.0, 2.0)

State = tuple[int, str]
"""A port's rotation and plug, which decide the moves from it."""


class Move(NamedTuple):
    """One piece, attached to a port by its connector `entry`. `rotation` and `plug` are those of its `exit`."""

    oriented: OrientedModule
    shape: Shape
    """With the caps on any spare connectors."""
    entry: int
    exit: int
    origin: Vector
    """From the port to the module's origin."""
    shift: Vector
    """From the port to the exit."""
    rotation: int
    plug: str
    cost: float
    is_straight: bool


class Corridors:
    """Modules that differ only in looks are searched as one; `lookalikes` has them all under the first.

    `stair_rise` and `stair_run` measure one flight of the highest stairs, and are 0 if there are none.
    """

    def __init__(self, poses: Poses, modules: list[Module]) -> None:
        self.poses = poses
        self.unit = poses.kit.unit
        by_shape: dict[tuple, list[Module]] = {}
        for module in modules:
            shape = (module.connectors, module.stretch, *(hull.tobytes() for hull in module.hulls))
            by_shape.setdefault(shape, []).append(module)
        self.lookalikes = {group[0]: group for group in by_shape.values()}
        weights = {module: sum(alike.weight for alike in group) or 1 for module, group in self.lookalikes.items()}
        self._cost_factors = {
            module: min(max(weights.values()) / weight, _MOST_RARITY) ** _RARITY_POWER
            for module, weight in weights.items()
        }
        self._moves: dict[State, list[Move]] = {}
        self._ways_through = [
            (module, entry, exit)
            for module in self.lookalikes
            for entry in range(len(module.connectors))
            for exit in range(len(module.connectors))
            if entry != exit
        ]
        self.stair_rise, self.stair_run = self._highest_stairs()

    def moves(self, rotation: int, plug: str) -> list[Move]:
        """From a port, cheapest first."""
        if (rotation, plug) not in self._moves:
            self._moves[rotation, plug] = sorted(self._useful_moves(rotation, plug), key=lambda move: move.cost)
        return self._moves[rotation, plug]

    def move(self, module: Module, entry: int, exit: int, rotation: int, stretch: float) -> Move:
        poses = self.poses
        fit = poses.kit.fit
        oriented = poses.facing(module, entry, rotation, stretch)
        start = oriented.ports[entry]
        end = oriented.ports[exit]
        shift = minus(end.at, start.at)
        length = math.hypot(*shift)

        shape = oriented.shape
        spare = [port for connector, port in enumerate(oriented.ports) if connector not in (entry, exit)]
        if spare:
            caps = [fitting[0] for fitting in map(poses.caps_for, spare) if fitting]
            shape = Shape(shape.parts + [part.moved(cap.at) for cap in caps for part in cap.oriented.shape.parts])

        forward = poses.forwards[rotation]
        in_line = math.dist(shift, [length * part for part in forward]) < fit / 4
        is_straight = in_line and end.rotation == rotation and end.plug == start.plug and length > fit

        cosine = max(-1, min(1, dot(forward, poses.forwards[end.rotation])))
        right_angles = math.acos(cosine) / (math.pi / 2)
        extra = _PIECE_COST + BEND_COST * right_angles
        if abs(shift[2]) > fit:
            extra += CLIMB_COST
        extra += _SPARE_CONNECTOR_COST * len(spare)
        cost = (length * (1 + _CHORD_SURCHARGE * right_angles) + extra * self.unit) * self._cost_factors[module]
        origin = minus((0, 0, 0), start.at)
        return Move(oriented, shape, entry, exit, origin, shift, end.rotation, end.plug, cost, is_straight)

    def reach(self, kind: Kind) -> set[Kind]:
        """The kinds of room door that a chain from a door of this kind can end at."""
        kinds = self.poses.kinds
        reached = [kind]
        for here in reached:  # Breadth first: the list grows as it is read.
            for module, entry, exit in self._ways_through:
                if kinds[module][entry] == mate(here) and kinds[module][exit] not in reached:
                    reached.append(kinds[module][exit])
        return set(map(mate, reached))

    @cached_property
    def longest(self) -> float:
        """The farthest that one piece leads, at full stretch."""
        longest = 0.0
        for module, start, end in self._spans():
            _, most_stretch = module.stretch or (1, 1)
            longest = max(longest, math.dist(start, end) * most_stretch)
        return longest

    @cached_property
    def flights_to_cross(self) -> int:
        """How many it takes for one corridor to pass over another."""
        if not self.stair_rise:
            return 0
        height = min(module.box[1, 2] - module.box[0, 2] for module in self.lookalikes)
        return math.ceil(height / self.stair_rise - 1e-3)

    @cached_property
    def bends(self) -> list[float]:
        """The cosine of each way through a piece that is not straight on."""
        cosines = (
            -float(module.connectors[entry].frame[:, 0] @ module.connectors[exit].frame[:, 0])
            for module, entry, exit in self._ways_through
        )
        return [cosine for cosine in cosines if cosine < 0.9999]

    @cached_property
    def is_square(self) -> bool:
        """Whether every bend is by right angles."""
        return all(abs(cosine - round(cosine)) < 1e-3 for cosine in self.bends)

    @cached_property
    def stretches(self) -> bool:
        return any(module.stretch and module.stretch[0] < module.stretch[1] for module in self.lookalikes)

    def _useful_moves(self, rotation: int, plug: str) -> list[Move]:
        wanted = mate(self.poses.kind_of(rotation, plug))
        # A symmetric piece gives the same move by several connectors, and one of them is enough.
        distinct: dict[tuple, Move] = {}
        for module, entry, exit in self._ways_through:
            if self.poses.kinds[module][entry] != wanted:
                continue
            for stretch in _tried_stretches(module):
                move = self.move(module, entry, exit, rotation, stretch)
                box = (*plus(move.shape.box[:3], move.origin), *plus(move.shape.box[3:], move.origin))
                rounded_box = tuple(round(side / self.unit, 3) for side in box)
                distinct.setdefault((self._outcome(move), module, rounded_box), move)
        # A junction with capped arms serves only where no plain piece leads to the same port.
        plain = {self._outcome(move) for move in distinct.values() if not _is_junction(move)}
        return [move for move in distinct.values() if not _is_junction(move) or self._outcome(move) not in plain]

    def _outcome(self, move: Move) -> tuple:
        """Equal for moves from one port that end at the same port."""
        x, y, z = move.shift
        return move.rotation, move.plug, round(x / self.unit, 4), round(y / self.unit, 4), round(z / self.unit, 4)

    def _highest_stairs(self) -> tuple[float, float]:
        slopes = ((abs(end[2] - start[2]), math.dist(start[:2], end[:2])) for _, start, end in self._spans())
        return max(((rise, run) for rise, run in slopes if rise > self.poses.kit.fit), default=(0, 0))

    def _spans(self) -> list[tuple[Module, Vector, Vector]]:
        """Where each way through a module begins and ends."""
        return [
            (module, module.connectors[entry].position, module.connectors[exit].position)
            for module, entry, exit in self._ways_through
        ]


def _is_junction(move: Move) -> bool:
    return len(move.oriented.ports) > 2


def _tried_stretches(module: Module) -> list[float]:
    if module.stretch is None:
        return [1.0]
    least, most = module.stretch
    return sorted({min(max(stretch, least), most) for stretch in _TRIED_STRETCHES})
