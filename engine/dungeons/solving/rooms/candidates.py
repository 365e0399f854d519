"""Places for a room, best first, at the ends of corridors that grow from one neighbour's door.

A best-first search grows a tree of corridors toward the room's goal, and every step of it proposes each way to attach
the room there. Proposals are evaluated lazily: they are ranked by a cheap estimate, and only one that comes to the top
is tested for space and has its loops costed.
"""

import heapq
import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

from ....model.kit import Vector
from ..corridors.chains import ChainStep
from ..corridors.moves import CLIMB_COST, Move, State
from ..poses import OrientedModule, Piece, Port, mate
from ..vectors import minus, plus
from .attempt import RoomAttempt
from .doors import guess_doors

# A proposal's cost is in metres from the goal. Against that, this is a metre of the corridor that leads to it,
_CHAIN_WEIGHT = 0.5
# and this a metre of a corridor that must still be found to close a loop.
_LOOP_WEIGHT = 0.8
# For a room that closes a loop, the goal itself counts for less: meeting its neighbours matters more.
_GOAL_WEIGHT_ON_A_LOOP = 0.35
# In units of the kit: a joint with no corridor is charged as a chain this long, so that it does not always win.
_DIRECT_JOINT_COST = 0.7
# The sketch is rough, so a room may miss its goal for nothing by this many units, and by this share of a flight.
_FREE_DISTANCE = 0.4
_FREE_HEIGHT = 0.4
# In units of the kit: each flight between a room and its goal, beyond the run of the stairs. It is well above what the
# stairs cost, so that they are worth building.
_WRONG_FLOOR_COST = CLIMB_COST + 3
# In units of the kit: random cost, which varies the dungeons. Each failure adds a unit, up to a limit.
_NOISE = 0.5
_MOST_EXTRA_NOISE = 4

# A round grows the tree until so many steps in a row come no nearer, and then offers rooms. A room that closes a loop
# fits in fewer places, and needs more to choose from. Each failure adds as much again, up to a limit.
_PATIENCE = 4
_PATIENCE_FOR_A_LOOP = 24
_MOST_EXTRA_PATIENCE = 3
# In units of the kit: a step that gains less has come no nearer.
_LEAST_GAIN = 0.01
# The proposals looked at in a round, for each step of patience. More finds a place with less growing, but a worse one.
_PROPOSALS_A_STEP = 6
# Each round has twice the patience of the last. Each failure adds a round, up to a limit.
_ROUNDS = 4
_MOST_EXTRA_ROUNDS = 2
# A tree of this many steps with no proposal left is given up.
_MOST_BARREN_STEPS = 60


class _Attachment(NamedTuple):
    """A way to attach the room to a port. `origin`, `centre` and the ports of `loops` are measured from that port."""

    cost: float
    oriented: OrientedModule
    entry: int
    origin: Vector
    centre: Vector
    loops: list[tuple[int, Port]]
    """Each other edge to a placed neighbour, and the door that it would likely take."""


class CandidateSearch:
    """`edge` leads to the neighbour from whose door the corridors grow."""

    def __init__(self, attempt: RoomAttempt, edge: int) -> None:
        self._attempt = attempt
        self._edge = edge
        self._router = attempt.problem.routers[edge]
        self._goal = attempt.goals[attempt.node]
        self._goal_weight = _GOAL_WEIGHT_ON_A_LOOP if attempt.closes_loop else 1.0
        self._radius = attempt.partial.modules[attempt.node].radius
        self._modules = attempt.draw_modules()
        self._attachments: dict[State, list[_Attachment]] = {}
        self._seen: set[tuple] = set()
        # Two heaps, by cost and then by age. A proposal's last field is whether its cost is final.
        self._frontier: list[tuple[float, int, ChainStep, Move]] = []
        self._proposals: list[tuple[float, int, ChainStep, _Attachment, bool]] = []
        self._tie_break = itertools.count()

    def candidates(self) -> Iterator[tuple[Piece, ChainStep]]:
        """Each room that has space, with the end of the corridor that leads to it."""
        attempt = self._attempt
        self._visit(ChainStep(attempt.targets[self._edge]))
        patience = _PATIENCE_FOR_A_LOOP if attempt.closes_loop else _PATIENCE
        patience *= 1 + min(attempt.failures, _MOST_EXTRA_PATIENCE)
        for _ in range(_ROUNDS + min(attempt.failures, _MOST_EXTRA_ROUNDS)):
            self._grow(patience)
            if not self._proposals and len(self._seen) > _MOST_BARREN_STEPS:
                attempt.problem.effort.fit_failures += 1
                return
            # A tree that cannot grow has nothing better to wait for.
            yield from self._evaluate(_PROPOSALS_A_STEP * patience if self._frontier else len(self._proposals))
            patience *= 2

    def _grow(self, patience: int) -> None:
        router = self._router
        partial = self._attempt.partial
        ignored = partial.clearances.of_edge(self._edge)
        least_gain = _LEAST_GAIN * self._attempt.unit
        best = math.inf
        stalled = 0
        while self._frontier and stalled < patience:
            cost, _, step, move = heapq.heappop(self._frontier)
            state = router.state_after(step, move)
            if state not in self._seen and (onward := router.advance(step, move, partial.space, ignored)):
                self._seen.add(state)
                self._visit(onward)
                stalled = 0 if cost < best - least_gain else stalled + 1
                best = min(best, cost)

    def _visit(self, step: ChainStep) -> None:
        state = step.port.rotation, step.port.plug
        if state not in self._attachments:
            self._attachments[state] = list(self._attachments_to(step.port))
        if step.depth or not self._attempt.problem.wants_corridor(self._edge):
            self._queue_proposals(step, self._attachments[state])
        if step.depth < self._router.max_chain:
            self._queue_moves(step)

    def _queue_proposals(self, step: ChainStep, attachments: list[_Attachment]) -> None:
        attempt = self._attempt
        at = step.port.at
        chain_cost = _CHAIN_WEIGHT * (step.cost or _DIRECT_JOINT_COST * attempt.unit)
        is_final = not attempt.closes_loop
        for attachment in attachments:
            cost = chain_cost + attachment.cost + self._goal_weight * self._off_goal(plus(at, attachment.centre))
            for edge, (rotation, plug, offset) in attachment.loops:
                cost += _LOOP_WEIGHT * attempt.estimate(edge, Port(rotation, plug, plus(at, offset)))
            heapq.heappush(self._proposals, (cost, next(self._tie_break), step, attachment, is_final))

    def _queue_moves(self, step: ChainStep) -> None:
        rotation, plug, at = step.port
        forwards = self._attempt.problem.poses.forwards
        radius = self._radius
        for move in self._router.corridors.moves(rotation, plug):
            # About where the middle of a room at the end of this move would be.
            x, y, z = forwards[move.rotation]
            centre = plus(plus(at, move.shift), (radius * x, radius * y, radius * z))
            cost = _CHAIN_WEIGHT * (step.cost + move.cost) + self._off_goal(centre)
            heapq.heappush(self._frontier, (cost, next(self._tie_break), step, move))

    def _evaluate(self, count: int) -> Iterator[tuple[Piece, ChainStep]]:
        """Take so many proposals from the top. One whose cost was an estimate goes back with its final cost."""
        attempt = self._attempt
        for _ in range(count):
            if not self._proposals:
                return
            cost, _, step, attachment, is_final = heapq.heappop(self._proposals)
            at = step.port.at
            room = Piece(attachment.oriented, plus(at, attachment.origin), attachment.entry)
            if not attempt.has_space(room) or step.overlaps(room.oriented.shape, room.at):
                continue
            if is_final:
                yield room, step
                continue
            for edge, (rotation, plug, offset) in attachment.loops:
                port = Port(rotation, plug, plus(at, offset))
                cost += _LOOP_WEIGHT * (attempt.closing_cost(edge, port, room) - attempt.estimate(edge, port))
            heapq.heappush(self._proposals, (cost, next(self._tie_break), step, attachment, True))

    def _attachments_to(self, port: Port) -> Iterator[_Attachment]:
        """They serve for every port with this rotation and plug, so their doors are judged as if at the goal."""
        attempt = self._attempt
        poses = attempt.problem.poses
        if not attempt.problem.faces_its_side(attempt.node, self._edge, poses.flipped(port.rotation)):
            return
        wanted = mate(poses.kind_of(port.rotation, port.plug))
        noise = _NOISE + min(attempt.failures, _MOST_EXTRA_NOISE)
        for module, module_cost in self._modules.items():
            for entry in attempt.domains.connectors(attempt.node, module, self._edge):
                if poses.kinds[module][entry] != wanted:
                    continue
                room = poses.attach(module, entry, port)
                guess = guess_doors(attempt, room, self._edge, minus(self._goal, room.centre))
                if guess is None:
                    continue
                relative = Piece(room.oriented, minus(room.at, port.at))
                loops = [
                    (edge, relative.port(guess.connectors[edge])) for edge in attempt.targets if edge != self._edge
                ]
                cost = guess.waiting_cost + (module_cost + attempt.rng.random() * attempt.unit * noise)
                yield _Attachment(cost, room.oriented, entry, relative.at, relative.centre, loops)

    def _off_goal(self, centre: Vector) -> float:
        """What it costs for the room's middle to be here and not at its goal."""
        x, y, z = self._goal
        unit = self._attempt.unit
        corridors = self._attempt.problem.corridors
        cost = max(math.hypot(centre[0] - x, centre[1] - y) - _FREE_DISTANCE * unit, 0)
        if corridors.stair_rise:
            # Scaled so that one whole flight still counts as one.
            flights = max(abs(centre[2] - z) / corridors.stair_rise - _FREE_HEIGHT, 0) / (1 - _FREE_HEIGHT)
            cost += flights * (corridors.stair_run + _WRONG_FLOOR_COST * unit)
        return cost
