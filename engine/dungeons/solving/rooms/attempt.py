"""One attempt to place one room: what the search for its place, the choice of its doors and its routing share."""

from ....model.kit import Module, Vector
from ..domains import Domains
from ..poses import Piece, Port
from .module_choice import weighted_shuffle
from .partial_layout import PartialLayout

# The modules to try besides the planned one. Each slows the attempt, but is another chance for the doors to suit.
_OTHER_MODULES = 1
_OTHER_MODULES_FOR_A_LOOP = 4
_OTHER_MODULES_A_FAILURE = 4
# In units of the kit: the cost of leaving the planned module, and of each step down the order of the others.
_OTHER_MODULE_COST = 5.0
_RANK_COST = 0.3
# In units of the kit: added to the estimate where no closing is clear, and a search will have to find a way round.
_DETOUR_COST = 5.0
# A search for a chain that fails is the dearest step, so an attempt ends after a few. Each failure of the room allows
# one more, up to a limit.
ROUTING_TRIES = 3.0
_MOST_EXTRA_ROUTING_TRIES = 4


class RoomAttempt:
    """Every part of an attempt searches wider, and more at random, the more `failures` the room has had.

    goals           where the middles of the room and of its neighbours belong
    targets         for each edge to a placed neighbour, that neighbour's port
    closes_loop     whether there are several, so that all but one must be met exactly
    own_clearances  those that the room may build over, since they are kept for it
    routing_tries   how many more searches for a chain may fail
    """

    def __init__(
        self, partial: PartialLayout, domains: Domains, node: int, goals: dict[int, Vector], failures: int
    ) -> None:
        self.partial = partial
        self.domains = domains
        self.node = node
        self.goals = goals
        self.failures = failures
        self.problem = partial.problem
        self.rng = partial.rng
        self.unit = self.problem.kit.unit
        self.links = self.problem.design.links[node]
        assignment = partial.assignment
        self.targets = {edge: assignment.port(edge, other) for edge, other in self.links if other in assignment.rooms}
        self.closes_loop = len(self.targets) > 1
        self.own_clearances = partial.clearances.of_room(node)
        self.routing_tries = ROUTING_TRIES + min(failures, _MOST_EXTRA_ROUTING_TRIES)

    def draw_modules(self) -> dict[Module, float]:
        """The planned module and a few others, with what each costs."""
        planned = self.partial.modules[self.node]
        others = [
            module
            for module in self.domains.of[self.node]
            if module is not planned and self.partial.may_switch(self.node, module)
        ]
        others = weighted_shuffle(self.problem, self.node, others, self.rng)
        count = _OTHER_MODULES_FOR_A_LOOP if self.closes_loop else _OTHER_MODULES
        count += _OTHER_MODULES_A_FAILURE * self.failures
        costs = {planned: 0.0}
        for rank, module in enumerate(others[:count]):
            costs[module] = (_OTHER_MODULE_COST + _RANK_COST * rank) * self.unit
        return costs

    def has_space(self, room: Piece) -> bool:
        self.problem.effort.spend()
        if not self.problem.site.allows_room(self.node, room):
            return False
        return self.partial.space.is_free(room.oriented.shape, room.at, self.own_clearances)

    def estimate(self, edge: int, port: Port) -> float:
        """About what a chain from this port to the edge's target would cost in empty space."""
        return self.problem.routers[edge].estimate(port, self.targets[edge])

    def closing_cost(self, edge: int, port: Port, room: Piece) -> float:
        """Like `estimate`, but with what is in the way. It is far slower."""
        router = self.problem.routers[edge]
        cost = router.direct_cost(port, self.targets[edge], self.partial.space, self.own_clearances, room)
        return self.estimate(edge, port) + _DETOUR_COST * self.unit if cost is None else cost
