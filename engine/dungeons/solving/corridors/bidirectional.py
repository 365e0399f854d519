"""A chain of corridors between two ports, around whatever stands in the way.

Two weighted A* trees grow toward each other. A tree would seldom land on a port exactly, so steps also try to finish
in one go with a closing, like the analytic expansions of hybrid A* (Dolgov and others, 2008).
"""

import heapq
import itertools
import math
from collections import Counter
from collections.abc import Container, Hashable, Iterator
from dataclasses import dataclass, field

from ..poses import Port
from ..space import Space
from ..vectors import plus
from .chains import Chain, ChainStep, chain_through, reversed_chain
from .closing import Closing
from .moves import Move
from .routing import Router

# Above 1, the search gives up the shortest chain for finding one sooner.
_HEURISTIC_WEIGHT = 2.5
# In units of the kit: the two trees try to meet when they have steps in one cell of this size.
_MEETING_CELL = 5
# Looking up closings is dear. A step tries the other tree's root only at every so many pieces, or if it is within
# so many meeting cells of that root.
_CLOSING_INTERVAL = 3
_CLOSING_RANGE = 2
# In units of the kit: the size of the cells whose visits are counted.
_VISIT_CELL = 3


@dataclass(slots=True)
class _Tree:
    root: ChainStep
    frontier: list[tuple[float, int, ChainStep, Move | Closing, ChainStep | None]] = field(default_factory=list)
    """A heap of: priority, tie-break, a step, what to add to it, and the other tree's step that a closing ends at."""
    seen: set[tuple] = field(default_factory=set)
    latest: dict[tuple, ChainStep] = field(default_factory=dict)
    """The last step in each meeting cell."""
    visits: Counter[tuple] = field(default_factory=Counter)


def find_chain(
    router: Router, start: ChainStep, end: ChainStep, space: Space, ignored: Container[Hashable], budget: int
) -> Chain | None:
    """The whole chain through both steps, or None once `budget` moves and closings have been tried."""
    if router.corridors.poses.joins(start.port, end.port):
        return chain_through(start, end)
    forward = _Tree(start)
    backward = _Tree(end)
    tie_break = itertools.count()
    _expand(router, start, forward, backward, tie_break)
    _expand(router, end, backward, forward, tie_break)

    tree, other_tree = forward, backward
    for _ in range(budget):
        if not tree.frontier:
            break
        _, _, step, action, target = heapq.heappop(tree.frontier)
        if isinstance(action, Closing):
            assert target is not None
            chain = router.close(step, action, target, space, ignored)
            if chain is not None:
                return chain if tree is forward else reversed_chain(chain)
        else:
            state = router.state_after(step, action)
            if state not in tree.seen and (onward := router.advance(step, action, space, ignored)):
                tree.seen.add(state)
                _expand(router, onward, tree, other_tree, tie_break)
        tree, other_tree = other_tree, tree
    router.effort.fit_failures += 1
    return None


def _expand(router: Router, step: ChainStep, tree: _Tree, other_tree: _Tree, tie_break: Iterator[int]) -> None:
    """Queue the closings and the moves from a step. Whether there is space for one is tested only if it is popped."""
    corridors = router.corridors
    port = step.port
    goal = other_tree.root.port
    x, y, z = port.at
    floor = round(z / router.site.storey)

    cell_size = _MEETING_CELL * corridors.unit
    cell = x // cell_size, y // cell_size, floor
    tree.latest[cell] = step
    targets = []
    if step.depth % _CLOSING_INTERVAL == 0 or math.dist(port.at, goal.at) < _CLOSING_RANGE * cell_size:
        targets.append(other_tree.root)
    if cell in other_tree.latest and other_tree.latest[cell] not in targets:
        targets.append(other_tree.latest[cell])
    for target in targets:
        for closing in router.closings.between(port, target.port):
            heapq.heappush(
                tree.frontier, (step.cost + closing.cost + target.cost, next(tie_break), step, closing, target)
            )

    # Steps cost more where the search has often been, which drives it out of dead ends.
    cell_size = _VISIT_CELL * corridors.unit
    cell = x // cell_size, y // cell_size, floor
    tree.visits[cell] += 1
    toll = corridors.unit * tree.visits[cell]
    # From farther off than this, the pieces that are left could not get to the goal.
    reach = (router.max_chain - step.depth - 1) * corridors.longest + corridors.poses.kit.fit
    for move in corridors.moves(port.rotation, port.plug):
        onward = Port(move.rotation, move.plug, plus(port.at, move.shift))
        if math.dist(onward.at, goal.at) <= reach:
            priority = toll + step.cost + move.cost + _HEURISTIC_WEIGHT * router.estimate(onward, goal)
            heapq.heappush(tree.frontier, (priority, next(tie_break), step, move, None))
