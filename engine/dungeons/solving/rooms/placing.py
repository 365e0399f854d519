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
from ..poses import Piece, Port, Stance, mate, minus, plus
from .module_choice import ranked
from .partial_layout import Works

_IMPOSSIBLE = 1e15
# What each fault costs, in units of the kit.
_OTHER_MODULE, _DOOR_FACING_AWAY, _OFF_LATTICE, _DIRECT_JOINT, _NO_DIRECT_WAY = 5.0, 1.6, 3.0, 0.7, 5.0
_CHAIN_SHARE = 0.5
"""What a metre of corridor costs, against a metre of distance from the sketch."""


class _Option(NamedTuple):
    """A way to attach a room to a port. `origin`, `centre` and the ports of `loops` are measured from that port."""

    cost: float
    stance: Stance
    entry: int
    origin: Vector
    centre: Vector
    loops: list[tuple[int, Port]]


class Placing:
    """One try at one room. `places` has where each room is wanted, and `zeal` widens the search after failures."""

    def __init__(self, works: Works, domains: Domains, node: int, places: dict[int, Vector], zeal: int) -> None:
        self._works, self._node, self._places, self._zeal = works, node, places, zeal
        self._problem, self._chance, self._unit = works.problem, works.chance, works.problem.kit.unit
        self._domain, self._links = domains.of[node], works.problem.design.links[node]
        self._targets = {
            edge: works.layout.port(edge, other) for edge, other in self._links if other in works.layout.rooms
        }
        self._domains, self._porches = domains, works.porches.of(node)
        self._routes_left = 3.0 + min(zeal, 4)

    def run(self) -> bool:
        if self._node in self._problem.pinned.rooms:
            return any(self._build(self._problem.pinned.rooms[self._node], None, None) for _ in range(4))
        if not self._targets:
            return any(self._build(room, None, None) for room in self._open_ground())
        wanted = self._places[self._node]
        edge = min(self._targets, key=lambda edge: math.dist(self._targets[edge].at, wanted) * self._noise(self._zeal))
        for room, step in self._candidates(edge):
            if self._build(room, edge, step):
                return True
            if self._routes_left <= 0:
                break
        return False

    def _noise(self, amount: float) -> float:
        return 1 + amount * self._chance.random()

    def _modules(self) -> dict[Module, float]:
        """The modules to try, with what each costs."""
        cast = self._works.modules[self._node]
        others = [
            module for module in self._domain if module is not cast and self._works.may_recast(self._node, module)
        ]
        limit = (1 if len(self._targets) < 2 else 4) + 4 * self._zeal
        others = ranked(self._problem, self._node, others, self._chance)[:limit]
        return {cast: 0.0} | {module: (_OTHER_MODULE + 0.3 * rank) * self._unit for rank, module in enumerate(others)}

    def _open_ground(self) -> Iterator[Piece]:
        """For the first room of a part of the graph: where it is wanted, or else ever farther off."""
        poses, (x, y, z) = self._problem.poses, self._places[self._node]
        modules = list(self._modules())
        for attempt in range(400):
            module, unit = modules[attempt // 20 % len(modules)], self._unit
            cos, sin = self._chance.choice([(1, 0), (0, 1), (-1, 0), (0, -1)])
            stance = poses.stance(module, poses.turn_of(np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1.0]])))
            at = minus(
                (x + self._chance.gauss(0, attempt / 8) * unit, y + self._chance.gauss(0, attempt / 8) * unit, z),
                stance.centre,
            )
            snap = unit if attempt < 200 else unit / 64
            room = Piece(stance, (round(at[0] / snap) * snap, round(at[1] / snap) * snap, at[2]))
            if self._has_room(room):
                yield room

    def _has_room(self, room: Piece) -> bool:
        self._problem.effort.spend()
        return self._problem.site.allows_room(room) and self._works.space.is_free(
            room.stance.shape, room.at, self._porches
        )

    def _candidates(self, edge: int) -> Iterator[tuple[Piece, ChainStep]]:
        """Grows corridors toward the wanted place until they stop improving, then offers the rooms at their ends."""
        router, space, modules = self._problem.routers[edge], self._works.space, self._modules()
        closes = len(self._targets) > 1
        faith, order = 0.35 if closes else 1.0, itertools.count()
        options: dict[tuple[int, str], list[_Option]] = {}
        frontier: list[tuple[float, int, ChainStep, Move]] = []
        rooms: list[tuple[float, int, ChainStep, _Option, bool]] = []
        seen, radius, own_porch = set(), self._works.modules[self._node].radius, {("porch", edge)}

        def visit(step: ChainStep) -> None:
            turn, plug, at = step.port
            if (turn, plug) not in options:
                options[turn, plug] = list(self._options(edge, step.port, modules))
            for option in options[turn, plug] if step.depth or not self._problem.wants_corridor(edge) else ():
                cost = (
                    _CHAIN_SHARE * (step.cost or _DIRECT_JOINT * self._unit)
                    + option.cost
                    + faith * self._stray(plus(at, option.centre))
                )
                for loop, port in option.loops:
                    cost += 0.8 * self._problem.routers[loop].estimate(
                        Port(port.turn, port.plug, plus(at, port.at)), self._targets[loop]
                    )
                heapq.heappush(rooms, (cost, next(order), step, option, not closes))
            for move in router.corridors.moves(turn, plug) if step.depth < router.most else ():
                x, y, z = self._problem.poses.forwards[move.turn]
                ahead = plus(plus(at, move.shift), (radius * x, radius * y, radius * z))
                heapq.heappush(
                    frontier, (_CHAIN_SHARE * (step.cost + move.cost) + self._stray(ahead), next(order), step, move)
                )

        visit(ChainStep(self._targets[edge]))
        patience = (24 if closes else 4) * (1 + min(self._zeal, 3))
        for _ in range(4 + min(self._zeal, 2)):
            idle, best = 0, math.inf
            while frontier and idle < patience:
                guess, _, step, move = heapq.heappop(frontier)
                key = router.place_key(Port(move.turn, move.plug, plus(step.port.at, move.shift)))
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
                room = Piece(option.stance, plus(step.port.at, option.origin), option.entry)
                if not self._has_room(room) or step.touches(room.stance.shape, room.at):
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
        cost = router.direct_cost(port, target, self._works.space, self._porches, room)
        return router.estimate(port, target) + _NO_DIRECT_WAY * self._unit if cost is None else cost

    def _strands(self, edge: int, port: Port, other: int) -> bool:
        """Whether a room still to come could not reach both this door and those that already wait for it."""
        lattice, layout = self._problem.routers[edge].lattice, self._works.layout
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
        wanted, slot = mate(poses.kind_of(port.turn, port.plug)), [link[0] for link in self._links].index(edge)
        for module, dislike in modules.items():
            for entry in members(self._domain[module][slot]):
                if poses.kinds[module][entry] != wanted:
                    continue
                room = poses.attach(module, entry, port)
                drift = minus(self._places[self._node], plus(room.at, room.stance.centre))
                if found := self._doors(room, edge, drift, False):
                    origin, (cost, doors) = minus(room.at, port.at), found
                    near = room._replace(at=origin)
                    loops = [(loop, near.port(doors[loop])) for loop in self._targets if loop != edge]
                    cost += dislike + self._chance.random() * self._unit * (0.5 + min(self._zeal, 4))
                    yield _Option(cost, room.stance, entry, origin, plus(origin, room.stance.centre), loops)

    def _doors(
        self, room: Piece, entered_by: int | None, drift: Vector, in_earnest: bool
    ) -> tuple[float, dict[int, int]] | None:
        """The connector for each edge, and how badly those of rooms still to come face them.

        A first guess, for all places that corridors can reach in one turn, takes the room to stand `drift` further on.
        """
        problem, stance = self._problem, room.stance
        doors = {} if entered_by is None else {entered_by: room.entry}
        rest = [(slot, edge, other) for slot, (edge, other) in enumerate(self._links) if edge != entered_by]
        if not rest:
            return 0.0, doors
        ports = [room.port(door) for door in range(len(stance.ports))]
        kept = {problem.pinned.doors[edge, self._node] for edge, _ in self._links if edge in problem.pinned.chains}
        costs = [[_IMPOSSIBLE] * len(ports) for _ in rest]
        for row, (slot, edge, other) in zip(costs, rest, strict=True):
            if edge in problem.pinned.chains:
                row[problem.pinned.doors[edge, self._node]] = 0
                continue
            router, target = problem.routers[edge], self._targets.get(edge)
            for door in members(self._domain[stance.module][slot] & ~(1 << room.entry if room.entry >= 0 else 0)):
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
                    if edge in problem.looped and router.lattice.splits_doors:
                        is_off = entered_by in problem.looped and not router.lattice.may_join(port, ports[room.entry])
                        row[door] += _OFF_LATTICE * self._unit * (is_off + 20 * self._strands(edge, port, other))
                if in_earnest:
                    row[door] += self._chance.random() * self._unit * min(self._zeal + (self._routes_left < 3), 4) * 2
                    if not near and not self._works.porches.is_clear(edge, port, self._porches):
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
        a, b, _ = self._problem.poses.forwards[port.turn]
        return _DOOR_FACING_AWAY * self._unit * (1 - (a * x + b * y) / (math.hypot(x, y) + 1e-9))

    def _build(self, room: Piece, entered_by: int | None, step: ChainStep | None) -> bool:
        works, node, problem = self._works, self._node, self._problem
        if entered_by is not None and step is not None:
            works.add_chain(entered_by, sum(problem.design.doors[entered_by].ends) - node, chain_to(step))
        found = self._doors(room, entered_by, (0, 0, 0), True)
        if found and works.add_room(node, room, found[1]) and self._close_loops():
            works.recast(node, room.stance.module)
            return True
        works.remove_room(node)
        return False

    def _close_loops(self) -> bool:
        works, problem = self._works, self._problem
        ends = {
            edge: (works.layout.port(edge, self._node), port)
            for edge, port in self._targets.items()
            if edge not in works.layout.chains
        }
        for edge in sorted(ends, key=lambda edge: problem.routers[edge].estimate(*ends[edge])):
            if edge in problem.pinned.chains:
                works.layout.chains[edge] = problem.pinned.chains[edge]
                works.space.remove(("porch", edge))
                continue
            router = problem.routers[edge]
            patience = int((100 + 14 * router.estimate(*ends[edge]) / self._unit) * (1 + min(self._zeal, 5)))
            with problem.effort.phase("closing loops"):
                start, end = ends[edge]
                chain = router.join(ChainStep(start), ChainStep(end), works.space, {("porch", edge)}, patience)
                if chain is None:
                    chain = fly_over(router, problem.site, start, end, works.space, {("porch", edge)}, patience)
            if chain is None or (not chain and problem.wants_corridor(edge)):
                self._routes_left -= 1 if router.most > 8 else 0.1
                return False
            works.add_chain(edge, self._node, chain)
        return True
