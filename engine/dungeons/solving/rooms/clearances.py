"""The space kept free outside a door whose corridor is still to come, so that later rooms do not wall it in."""

from collections.abc import Hashable

from ....arrays import Floats
from ....model.kit import Vector
from ..assignment import Assignment
from ..corridors.chains import ChainStep
from ..corridors.escape import doorstep, escape
from ..poses import Port
from ..problem import Problem
from ..sketching.sketch import crossing_edges
from ..space import Space

# In units of the kit: how far from a door its way out is kept. Farther walls in fewer doors, and leaves less space
# for rooms.
_REACH = 2.5
# With no more pieces than this between rooms, there is no space for more than a doorstep.
_SHORT_CHAIN = 8


class DoorClearances:
    """A clearance is a short chain that leads toward the other room's place in the sketch.

    Where the sketch has a passage cross another, its clearances also climb to a floor on which it can.
    """

    def __init__(self, problem: Problem, assignment: Assignment, space: Space, places: Floats | None) -> None:
        self._problem = problem
        self._assignment = assignment
        self._space = space
        self._places: list[Vector] = []
        self._crossings: set[int] = set()
        if places is not None:
            self._places = list(map(tuple, places.tolist()))
            self._crossings = crossing_edges(problem, places)
        self._possible: dict[tuple, bool] = {}

    def of_edge(self, edge: int) -> set[Hashable]:
        """The owner of its clearances in the space, for its own corridor to ignore."""
        return {("clearance", edge)}

    def of_room(self, node: int) -> set[Hashable]:
        return {("clearance", edge) for edge, _ in self._problem.design.links[node]}

    def doorstep_is_free(self, edge: int, port: Port, ignored: set[Hashable]) -> bool:
        step = doorstep(self._problem.routers[edge], port)
        return all(self._space.is_free(move.shape, at, ignored) for move, at in step.back())

    def release(self, edge: int) -> None:
        self._space.remove(("clearance", edge))

    def reserve(self, edge: int, doorstep_only: bool = False) -> bool:
        """Anew, for each end of the edge that is placed. False if a door is walled in; it keeps its doorstep then."""
        self.release(edge)
        if edge in self._assignment.chains or edge in self._problem.pinned.chains:
            return True
        router = self._problem.routers[edge]
        first, second = self._problem.design.doors[edge].ends
        is_open = True
        for node, other in ((first, second), (second, first)):
            if (edge, node) not in self._assignment.doors:
                continue
            port = self._assignment.port(edge, node)
            way_out = None
            if self._places and not doorstep_only and router.max_chain > _SHORT_CHAIN:
                way_out = self._way_out(edge, port, other, self._space)
                if way_out is None and self._is_possible(edge, port, other):
                    is_open = False
            for move, at in (way_out or doorstep(router, port)).back():
                self._space.add(("clearance", edge), move.shape, at)
        return is_open

    def _way_out(self, edge: int, port: Port, other: int, space: Space) -> ChainStep | None:
        router = self._problem.routers[edge]
        height = port.at[2]
        if edge in self._crossings:
            climb = router.corridors.flights_to_cross * router.corridors.stair_rise
            height = next(filter(self._problem.site.has_floor_at, (height - climb, height + climb)), height)
        reach = _REACH * self._problem.kit.unit
        return escape(router, port, self._places[other], height, space, self.of_edge(edge), reach)

    def _is_possible(self, edge: int, port: Port, other: int) -> bool:
        """Whether the kit could lead out of such a door in empty space; some plugs have no corridors."""
        key = self._problem.routers[edge], port.rotation, port.plug, edge in self._crossings
        if key not in self._possible:
            self._possible[key] = self._way_out(edge, port, other, Space(self._problem.poses.cell)) is not None
        return self._possible[key]
