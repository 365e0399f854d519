"""The corridor pieces that an edge may use, as moves from port to port."""

import math
from functools import cached_property
from typing import NamedTuple

from ....model.kit import Module, Vector
from ..collision import Shape
from ..poses import Kind, OrientedModule, Piece, Port, Poses, dot, mate, minus, plus

# In units of the kit, on top of a piece's length.
BEND_COST, CLIMB_COST = 0.7, 1.5
_SPARE_CONNECTOR_COST = 2.0


class Move(NamedTuple):
    """`origin` and `shift` lead from the port to the module's origin, and to its exit. `shape` includes any caps."""

    oriented: OrientedModule
    shape: Shape
    entry: int
    exit: int
    origin: Vector
    shift: Vector
    rotation: int
    plug: str
    cost: float
    is_straight: bool

    def piece(self, at: Vector) -> Piece:
        return Piece(self.oriented, plus(at, self.origin), self.entry, self.exit)


class Corridors:
    """Modules that differ only in looks are searched as one; `lookalikes` has the others."""

    def __init__(self, poses: Poses, modules: list[Module]) -> None:
        self.poses, self.unit = poses, poses.kit.unit
        groups: dict[tuple, list[Module]] = {}
        for module in modules:
            groups.setdefault(
                (module.connectors, module.stretch, *(hull.tobytes() for hull in module.hulls)), []
            ).append(module)
        self.lookalikes = {group[0]: group for group in groups.values()}
        weights = {module: sum(alike.weight for alike in group) or 1 for module, group in self.lookalikes.items()}
        self._dislike = {
            module: min(max(weights.values()) / weight, 1000) ** 0.12 for module, weight in weights.items()
        }
        self._moves: dict[tuple[int, str], list[Move]] = {}
        self._ways = [
            (module, entry, exit)
            for module in self.lookalikes
            for entry in range(len(module.connectors))
            for exit in range(len(module.connectors))
            if entry != exit
        ]

    def moves(self, rotation: int, plug: str) -> list[Move]:
        """Cheapest first. A piece that stretches comes at a few lengths."""
        if (rotation, plug) not in self._moves:
            wanted, found = mate(self.poses.kind_of(rotation, plug)), dict[tuple, Move]()
            for module, entry, exit in self._ways:
                if self.poses.kinds[module][entry] == wanted:
                    for stretch in _usual_stretches(module):
                        move = self.move(module, entry, exit, rotation, stretch)
                        box = (*plus(move.shape.box[:3], move.origin), *plus(move.shape.box[3:], move.origin))
                        outcome = (move.rotation, move.plug, *(round(part / self.unit, 4) for part in move.shift))
                        found.setdefault((outcome, module, *(round(part / self.unit, 3) for part in box)), move)
            plain = {key[0] for key in found if len(key[1].connectors) == 2}
            useful = [move for key, move in found.items() if len(key[1].connectors) == 2 or key[0] not in plain]
            self._moves[rotation, plug] = sorted(useful, key=lambda move: move.cost)
        return self._moves[rotation, plug]

    def move(self, module: Module, entry: int, exit: int, rotation: int, stretch: float) -> Move:
        poses = self.poses
        oriented = poses.facing(module, entry, rotation, stretch)
        start, end = oriented.ports[entry], oriented.ports[exit]
        shift, forward = minus(end.at, start.at), poses.forwards[rotation]
        length, shape = math.hypot(*shift), oriented.shape
        spare = [port for number, port in enumerate(oriented.ports) if number not in (entry, exit)]
        if spare:
            caps = [cap for port in spare for cap in caps_for(poses, port)[:1]]
            shape = Shape(shape.parts + [part.moved(cap.at) for cap in caps for part in cap.oriented.shape.parts])
        in_line = math.dist(shift, [length * part for part in forward]) < poses.kit.fit / 4
        is_straight = in_line and end.rotation == rotation and end.plug == start.plug and length > poses.kit.fit
        bend = math.acos(max(-1, min(1, dot(forward, poses.forwards[end.rotation])))) / (math.pi / 2)
        extra = (
            0.05 + BEND_COST * bend + CLIMB_COST * (abs(shift[2]) > poses.kit.fit) + _SPARE_CONNECTOR_COST * len(spare)
        )
        cost = (length * (1 + 0.2 * bend) + extra * self.unit) * self._dislike[module]
        return Move(
            oriented, shape, entry, exit, minus((0, 0, 0), start.at), shift, end.rotation, end.plug, cost, is_straight
        )

    def reach(self, kind: Kind) -> set[Kind]:
        """The kinds of room door that a chain from a door of this kind can end at."""
        kinds, reached = self.poses.kinds, [kind]
        for here in reached:
            onward = (kinds[module][exit] for module, entry, exit in self._ways if kinds[module][entry] == mate(here))
            reached += [kind for kind in dict.fromkeys(onward) if kind not in reached]
        return set(map(mate, reached))

    @cached_property
    def longest(self) -> float:
        return max((math.dist(*ends) * (module.stretch or (1, 1))[1] for module, ends in self._ends()), default=0)

    @cached_property
    def flight(self) -> tuple[float, float]:
        """The rise and run of the highest stairs."""
        spans = ((abs(b[2] - a[2]), math.dist(a[:2], b[:2])) for _, (a, b) in self._ends())
        return max((span for span in spans if span[0] > self.poses.kit.fit), default=(0, 0))

    @cached_property
    def flights_to_cross(self) -> int:
        """How many it takes for one corridor to pass over another."""
        height = min((module.box[1, 2] - module.box[0, 2] for module in self.lookalikes), default=0)
        return math.ceil(height / self.flight[0] - 1e-3) if self.flight[0] else 0

    @cached_property
    def bends(self) -> list[float]:
        """The cosine of each way through a piece that is not straight on."""
        cosines = (-float(m.connectors[a].frame[:, 0] @ m.connectors[b].frame[:, 0]) for m, a, b in self._ways)
        return [cosine for cosine in cosines if cosine < 0.9999]

    @cached_property
    def is_square(self) -> bool:
        return all(abs(cosine - round(cosine)) < 1e-3 for cosine in self.bends)

    @cached_property
    def stretches(self) -> bool:
        return any(module.stretch and module.stretch[0] < module.stretch[1] for module in self.lookalikes)

    def _ends(self) -> list[tuple[Module, tuple[Vector, Vector]]]:
        return [(m, (m.connectors[entry].position, m.connectors[exit].position)) for m, entry, exit in self._ways]


def caps_for(poses: Poses, port: Port) -> list[Piece]:
    wanted = mate(poses.kind_of(port.rotation, port.plug))
    return [poses.attach(module, 0, port) for module in poses.caps if poses.kinds[module][0] == wanted]


def _usual_stretches(module: Module) -> list[float]:
    if module.stretch is None:
        return [1.0]
    least, most = module.stretch
    return sorted({min(max(stretch, least), most) for stretch in (0.6, 1.0, 2.0)})
