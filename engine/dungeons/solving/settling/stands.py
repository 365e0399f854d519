"""The ways in which a room can stand near its anchor, best first. Each is one that corridors can reach."""

import heapq
import itertools
from collections.abc import Iterator
from typing import NamedTuple

from ....model.kit import Module, Vector
from ..corridors.lattice import Lattice
from ..domains import Domains
from ..poses import OrientedModule, Piece, Port
from ..rooms.module_choice import weighted_shuffle
from ..rooms.partial_layout import PartialLayout
from ..vectors import minus, plus
from .doorways import RIP_UP_COST, DoorChooser, is_chain
from .outset import Anchor

# In steps of the corridors' lattice: how far from the anchor each round looks.
_RINGS = (1, 3, 6, 12, 24)
# In units of the kit: another module than the planned one, and another turn than the room had.
_OTHER_MODULE_COST = 12.0
_OTHER_TURN_COST = 6.0
_OTHER_MODULES_A_FAILURE = 2
# In units of the kit: random cost, which turns a round room any way, and leads a room that failed elsewhere.
_NOISE = 0.2
_NOISE_A_FAILURE = 3.0


class _Base(NamedTuple):
    """For one module and turn, the stand that is nearest to the anchor, and the lattice's steps to the others."""

    room: Piece
    doors: dict[int, int]
    cost: float
    steps: list[Vector]


class Stands:
    def __init__(self, partial: PartialLayout, domains: Domains, doors: DoorChooser) -> None:
        self._partial = partial
        self._problem = partial.problem
        self._domains = domains
        self._doors = doors
        self._unit = partial.problem.kit.unit

    def near(self, node: int, anchor: Anchor, failures: int) -> Iterator[Piece]:
        """The anchor has a height. Corridors may be in the way of a stand, but nothing else is."""
        partial = self._partial
        ignored = partial.clearances.of_room(node)
        bases = list(self._bases(node, anchor, failures))
        tie_break = itertools.count()
        heap: list[tuple[float, int, Piece, bool]] = []
        for inner, outer in itertools.pairwise((-1, *_RINGS)):
            for base, doors, base_cost, steps in bases:
                for room in _ring(base, steps, inner, outer):
                    noise = (_NOISE + _NOISE_A_FAILURE * failures) * self._unit * partial.rng.random()
                    cost = base_cost + noise + self._cost_at(node, room, doors, anchor)
                    heapq.heappush(heap, (cost, next(tie_break), room, False))
            while heap:
                cost, _, room, is_final = heapq.heappop(heap)
                if is_final:
                    yield room
                    continue
                self._problem.effort.spend()
                obstacles = partial.space.obstacles(room.oriented.shape, room.at, ignored, is_chain)
                if self._problem.site.allows_room(node, room) and all(map(is_chain, obstacles)):
                    cost += RIP_UP_COST * self._unit * len(obstacles)
                    heapq.heappush(heap, (cost, next(tie_break), room, True))

    def _cost_at(self, node: int, room: Piece, doors: dict[int, int], anchor: Anchor) -> float:
        assignment = self._partial.assignment
        x, y, _ = room.centre
        cost = anchor.pull * abs(complex(x, y) - anchor.at)
        for edge, other in self._problem.design.links[node]:
            if (edge, other) in assignment.doors:
                cost += self._problem.routers[edge].estimate(room.port(doors[edge]), assignment.port(edge, other))
        return cost

    def _bases(self, node: int, anchor: Anchor, failures: int) -> Iterator[_Base]:
        assert anchor.height is not None
        edge, reference = self._reference(node, anchor.at)
        lattice = self._problem.routers[edge].lattice if edge is not None else self._problem.plain_router.lattice
        steps = lattice.level_steps(reference) if reference else [(self._unit, 0.0, 0.0), (0.0, self._unit, 0.0)]
        for rank, module in enumerate(self._modules(node, failures)):
            for oriented in lattice.orientations(module, reference):
                room = Piece(oriented, minus((anchor.at.real, anchor.at.imag, anchor.height), oriented.centre))
                guess = self._doors.guess(node, room)
                if guess is None:
                    continue
                doors, cost = guess
                snapped = self._snapped(room, lattice, reference, None if edge is None else doors[edge])
                if snapped:
                    cost += self._unit * (_OTHER_MODULE_COST * (rank > 0) + _turn_cost(anchor, oriented))
                    yield _Base(snapped, doors, cost, steps)

    def _modules(self, node: int, failures: int) -> list[Module]:
        partial = self._partial
        planned = partial.modules[node]
        others = [one for one in self._domains.of[node] if one is not planned and partial.may_switch(node, one)]
        others = weighted_shuffle(self._problem, node, others, partial.rng)
        return [planned, *others[: _OTHER_MODULES_A_FAILURE * failures]]

    def _reference(self, node: int, at: complex) -> tuple[int | None, Port | None]:
        """A door that waits for this room, with its edge; or else a door of the nearest room, which may come to."""
        assignment = self._partial.assignment
        for edge, other in self._problem.design.links[node]:
            if (edge, other) in assignment.doors:
                return edge, assignment.port(edge, other)
        rooms = [room for room in assignment.rooms.values() if room.oriented.ports]
        nearest = min(rooms, key=lambda room: abs(complex(*room.centre[:2]) - at), default=None)
        return None, nearest and nearest.port(0)

    def _snapped(self, room: Piece, lattice: Lattice, reference: Port | None, door: int | None) -> Piece | None:
        for port in ([room.port(door)] if door is not None else room.ports()) if reference else ():
            assert reference is not None
            if (shift := lattice.shift_to_join(reference, port)) is not None:
                return room._replace(at=plus(room.at, shift))
        if door is not None:
            return None
        x, y, z = room.at
        return room._replace(at=(round(x / self._unit) * self._unit, round(y / self._unit) * self._unit, z))


def _turn_cost(anchor: Anchor, oriented: OrientedModule) -> float:
    return _OTHER_TURN_COST if anchor.earlier and anchor.earlier.oriented.rotation != oriented.rotation else 0


def _ring(base: Piece, steps: list[Vector], inner: int, outer: int) -> Iterator[Piece]:
    """The stands that are more than `inner` steps from this one, and up to `outer`."""
    for counts in itertools.product(range(-outer, outer + 1), repeat=len(steps)):
        if max(map(abs, counts), default=0) > inner:
            x, y, z = base.at
            for count, step in zip(counts, steps, strict=True):
                x += count * step[0]
                y += count * step[1]
            yield Piece(base.oriented, (x, y, z))
