"""Finding a place for one room: at the end of a corridor from a neighbour, and joined to every other placed one."""

import heapq
import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from ....model.kit import Module, Vector
from ..corridors.flyover import fly_over
from ..corridors.moves import CLIMB_COST, Move
from ..corridors.routing import ChainStep, chain_to
from ..domains import Domains, members
from ..poses import OrientedModule, Piece, Port, mate, minus, plus
from .module_choice import weighted_shuffle
from .partial_layout import PartialLayout

_IMPOSSIBLE = 1e15
# What each fault costs, in units of the kit.
_OTHER_MODULE, _DOOR_FACING_AWAY, _OFF_LATTICE, _DIRECT_JOINT, _NO_DIRECT_WAY = 5.0, 1.6, 3.0, 0.7, 5.0
_CHAIN_SHARE = 0.5
"""What a metre of corridor costs, against a metre of distance from the sketch."""


class _Option(NamedTuple):
    """A way to attach a room to a port. `origin`, `centre` and the ports of `loops` are measured from that port."""

    cost: float
    oriented: OrientedModule
    entry: int
    origin: Vector
    centre: Vector
    loops: list[tuple[int, Port]]


class RoomPlacer:
    """One try at one room. `places` has where each room is wanted, and `zeal` widens the search after failures."""

    def __init__(
        self, partial: PartialLayout, domains: Domains, node: int, places: dict[int, Vector], failures: int
    ) -> None:
        self._partial, self._node, self._places, self._failures = partial, node, places, failures
        self._problem, self._rng, self._unit = partial.problem, partial.rng, partial.problem.kit.unit
        self._domain, self._links = domains.of[node], partial.problem.design.links[node]
        self._targets = {
            edge: partial.layout.port(edge, other) for edge, other in self._links if other in partial.layout.rooms
        }
        self._domains, self._clearances = domains, partial.clearances.of(node)
        self._routes_left = 3.0 + min(failures, 4)

    def run(self) -> bool:
        if self._node in self._problem.pinned.rooms:
            return any(self._build(self._problem.pinned.rooms[self._node], None, None) for _ in range(4))
        if not self._targets:
            return any(self._build(room, None, None) for room in self._open_ground())
        wanted = self._places[self._node]
        edge = min(
            self._targets, key=lambda edge: math.dist(self._targets[edge].at, wanted) * self._noise(self._failures)
        )
        for room, step in self._candidates(edge):
            if self._build(room, edge, step):
                return True
            if self._routes_left <= 0:
                break
        return False

    def _noise(self, amount: float) -> float:
        return 1 + amount * self._rng.random()

    def _modules(self) -> dict[Module, float]:
        """The modules to try, with what each costs."""
        planned = self._partial.modules[self._node]
        others = [
            module for module in self._domain if module is not planned and self._partial.may_switch(self._node, module)
        ]
        limit = (1 if len(self._targets) < 2 else 4) + 4 * self._failures
        others = weighted_shuffle(self._problem, self._node, others, self._rng)[:limit]
        return {planned: 0.0} | {
            module: (_OTHER_MODULE + 0.3 * rank) * self._unit for rank, module in enumerate(others)
        }

    def _open_ground(self) -> Iterator[Piece]:
        """For the first room of a part of the graph: where it is wanted, or else ever farther off."""
        poses, (x, y, z) = self._problem.poses, self._places[self._node]
        modules = list(self._modules())
        for attempt in range(400):
            module, unit = modules[attempt // 20 % len(modules)], self._unit
            cos, sin = self._rng.choice([(1, 0), (0, 1), (-1, 0), (0, -1)])
            oriented = poses.oriented(
                module, poses.rotation_number(np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1.0]]))
            )
            at = minus(
                (x + self._rng.gauss(0, attempt / 8) * unit, y + self._rng.gauss(0, attempt / 8) * unit, z),
                oriented.centre,
            )
            snap = unit if attempt < 200 else unit / 64
            room = Piece(oriented, (round(at[0] / snap) * snap, round(at[1] / snap) * snap, at[2]))
            if self._has_room(room):
                yield room

    def _has_room(self, room: Piece) -> bool:
        self._problem.effort.spend()
        return self._problem.site.allows_room(room) and self._partial.space.is_free(
            room.oriented.shape, room.at, self._clearances
        )

    def _candidates(self, edge: int) -> Iterator[tuple[Piece, ChainStep]]:
        """Grows corridors toward the wanted place until they stop improving, then offers the rooms at their ends."""
        router, space, modules = self._problem.routers[edge], self._partial.space, self._modules()
        closes = len(self._targets) > 1
        faith, order = 0.35 if closes else 1.0, itertools.count()
        options: dict[tuple[int, str], list[_Option]] = {}
        frontier: list[tuple[float, int, ChainStep, Move]] = []
        rooms: list[tuple[float, int, ChainStep, _Option, bool]] = []
        seen, radius, own_porch = set(), self._partial.modules[self._node].radius, {("clearance", edge)}

        def visit(step: ChainStep) -> None:
            rotation, plug, at = step.port
            if (rotation, plug) not in options:
                options[rotation, plug] = list(self._options(edge, step.port, modules))
            for option in options[rotation, plug] if step.depth or not self._problem.wants_corridor(edge) else ():
                cost = (
                    _CHAIN_SHARE * (step.cost or _DIRECT_JOINT * self._unit)
                    + option.cost
                    + faith * self._stray(plus(at, option.centre))
                )
                for loop, port in option.loops:
                    cost += 0.8 * self._problem.routers[loop].estimate(
                        Port(port.rotation, port.plug, plus(at, port.at)), self._targets[loop]
                    )
                heapq.heappush(rooms, (cost, next(order), step, option, not closes))
            for move in router.corridors.moves(rotation, plug) if step.depth < router.max_chain else ():
                x, y, z = self._problem.poses.forwards[move.rotation]
                ahead = plus(plus(at, move.shift), (radius * x, radius * y, radius * z))
                heapq.heappush(
                    frontier, (_CHAIN_SHARE * (step.cost + move.cost) + self._stray(ahead), next(order), step, move)
                )

        visit(ChainStep(self._targets[edge]))
        patience = (24 if closes else 4) * (1 + min(self._failures, 3))
        for _ in range(4 + min(self._failures, 2)):
            idle, best = 0, math.inf
            while frontier and idle < patience:
                guess, _, step, move = heapq.heappop(frontier)
                key = router.place_key(Port(move.rotation, move.plug, plus(step.port.at, move.shift)))
                if key not in seen and (onward := router.advance(step, move, space, own_porch)):
                    seen.add(key)
                    visit(onward)
                    idle, best = 0 if guess < best - 0.01 * self._unit else idle + 1, min(best, guess)
            if not rooms and len(seen) > 60:
                self._problem.effort.fit_failures += 1
                return
            for _ in range(6 * patience if frontier else len(rooms)):
                if not rooms:
                    break
                cost, _, step, option, is_final = heapq.heappop(rooms)
                room = Piece(option.oriented, plus(step.port.at, option.origin), option.entry)
                if not self._has_room(room) or step.touches(room.oriented.shape, room.at):
                    continue
                if is_final:
                    yield room, step
                    continue
                # Only now is it worth finding what its loops really cost.
                for loop, port in option.loops:
                    port = port._replace(at=plus(step.port.at, port.at))
                    guess = self._problem.routers[loop].estimate(port, self._targets[loop])
                    cost += 0.8 * (self._closing_cost(loop, port, room) - guess)
                heapq.heappush(rooms, (cost, next(order), step, option, True))
            patience *= 2

    def _closing_cost(self, edge: int, port: Port, room: Piece) -> float:
        router, target = self._problem.routers[edge], self._targets[edge]
        cost = router.direct_cost(port, target, self._partial.space, self._clearances, room)
        return router.estimate(port, target) + _NO_DIRECT_WAY * self._unit if cost is None else cost

    def _strands(self, edge: int, port: Port, other: int) -> bool:
        """Whether a room still to come could not reach both this door and those that already wait for it."""
        lattice, layout = self._problem.routers[edge].lattice, self._partial.layout
        links = self._problem.design.links[other] if lattice.splits_doors else ()
        waiting = [layout.port(way, node) for way, node in links if node in layout.rooms and node != self._node]
        return bool(waiting) and not any(
            lattice.may_host(module, [*waiting, port]) for module in self._domains.of[other]
        )

    def _stray(self, centre: Vector) -> float:
        x, y, z = self._places[self._node]
        rise, run = self._problem.corridors.flight
        flights = max(abs(centre[2] - z) / rise - 0.4, 0) / 0.6 if rise else 0
        return max(math.hypot(centre[0] - x, centre[1] - y) - 0.4 * self._unit, 0) + flights * (
            run + (CLIMB_COST + 3) * self._unit
        )

    def _options(self, edge: int, port: Port, modules: dict[Module, float]) -> Iterator[_Option]:
        poses = self._problem.poses
        wanted, slot = mate(poses.kind_of(port.rotation, port.plug)), [link[0] for link in self._links].index(edge)
        for module, dislike in modules.items():
            for entry in members(self._domain[module][slot]):
                if poses.kinds[module][entry] != wanted:
                    continue
                room = poses.attach(module, entry, port)
                drift = minus(self._places[self._node], plus(room.at, room.oriented.centre))
                if found := self._doors(room, edge, drift, False):
                    origin, (cost, doors) = minus(room.at, port.at), found
                    near = room._replace(at=origin)
                    loops = [(loop, near.port(doors[loop])) for loop in self._targets if loop != edge]
                    cost += dislike + self._rng.random() * self._unit * (0.5 + min(self._failures, 4))
                    yield _Option(cost, room.oriented, entry, origin, plus(origin, room.oriented.centre), loops)

    def _doors(
        self, room: Piece, entered_by: int | None, drift: Vector, in_earnest: bool
    ) -> tuple[float, dict[int, int]] | None:
        """The connector for each edge, and how badly those of rooms still to come face them.

        A first guess, for all places that corridors can reach in one turn, takes the room to stand `drift` further on.
        """
        problem, oriented = self._problem, room.oriented
        doors = {} if entered_by is None else {entered_by: room.entry}
        rest = [(slot, edge, other) for slot, (edge, other) in enumerate(self._links) if edge != entered_by]
        if not rest:
            return 0.0, doors
        ports = [room.port(door) for door in range(len(oriented.ports))]
        kept = {problem.pinned.doors[edge, self._node] for edge, _ in self._links if edge in problem.pinned.chains}
        costs = [[_IMPOSSIBLE] * len(ports) for _ in rest]
        for row, (slot, edge, other) in zip(costs, rest, strict=True):
            if edge in problem.pinned.chains:
                row[problem.pinned.doors[edge, self._node]] = 0
                continue
            router, target = problem.routers[edge], self._targets.get(edge)
            for door in members(self._domain[oriented.module][slot] & ~(1 << room.entry if room.entry >= 0 else 0)):
                port = ports[door]
                if door in kept or (target and not router.lattice.may_join(port, target)):
                    continue
                if target and in_earnest:
                    row[door] = self._closing_cost(edge, port, room)
                    near = row[door] < 3 * self._unit
                elif target:
                    row[door] = router.estimate(port._replace(at=plus(port.at, drift)), target)
                else:
                    row[door], near = self._facing(port, plus(port.at, drift), other), False
                    if edge in problem.loop_edges and router.lattice.splits_doors:
                        is_off = entered_by in problem.loop_edges and not router.lattice.may_join(
                            port, ports[room.entry]
                        )
                        row[door] += _OFF_LATTICE * self._unit * (is_off + 20 * self._strands(edge, port, other))
                if in_earnest:
                    row[door] += self._rng.random() * self._unit * min(self._failures + (self._routes_left < 3), 4) * 2
                    if not near and not self._partial.clearances.is_clear(edge, port, self._clearances):
                        row[door] = _IMPOSSIBLE
        chosen = linear_sum_assignment(costs)[1].tolist() if len(rest) > 1 else [costs[0].index(min(costs[0]))]
        if max(row[door] for row, door in zip(costs, chosen, strict=True)) >= _IMPOSSIBLE:
            return None
        doors |= {edge: door for (_, edge, _), door in zip(rest, chosen, strict=True)}
        return sum(
            row[doors[edge]] for row, (_, edge, _) in zip(costs, rest, strict=True) if edge not in self._targets
        ), doors

    def _facing(self, port: Port, at: Vector, other: int) -> float:
        x, y, _ = minus(self._places[other], at)
        a, b, _ = self._problem.poses.forwards[port.rotation]
        return _DOOR_FACING_AWAY * self._unit * (1 - (a * x + b * y) / (math.hypot(x, y) + 1e-9))

    def _build(self, room: Piece, entered_by: int | None, step: ChainStep | None) -> bool:
        partial, node, problem = self._partial, self._node, self._problem
        if entered_by is not None and step is not None:
            partial.add_chain(entered_by, sum(problem.design.doors[entered_by].ends) - node, chain_to(step))
        found = self._doors(room, entered_by, (0, 0, 0), True)
        if found and partial.add_room(node, room, found[1]) and self._close_loops():
            partial.switch_module(node, room.oriented.module)
            return True
        partial.remove_room(node)
        return False

    def _close_loops(self) -> bool:
        partial, problem = self._partial, self._problem
        ends = {
            edge: (partial.layout.port(edge, self._node), port)
            for edge, port in self._targets.items()
            if edge not in partial.layout.chains
        }
        for edge in sorted(ends, key=lambda edge: problem.routers[edge].estimate(*ends[edge])):
            if edge in problem.pinned.chains:
                partial.layout.chains[edge] = problem.pinned.chains[edge]
                partial.space.remove(("clearance", edge))
                continue
            router = problem.routers[edge]
            patience = int((100 + 14 * router.estimate(*ends[edge]) / self._unit) * (1 + min(self._failures, 5)))
            with problem.effort.phase("closing loops"):
                start, end = ends[edge]
                chain = router.join(ChainStep(start), ChainStep(end), partial.space, {("clearance", edge)}, patience)
                if chain is None:
                    chain = fly_over(router, problem.site, start, end, partial.space, {("clearance", edge)}, patience)
            if chain is None or (not chain and problem.wants_corridor(edge)):
                self._routes_left -= 1 if router.max_chain > 8 else 0.1
                return False
            partial.add_chain(edge, self._node, chain)
        return True
