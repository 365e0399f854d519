"""The verdict on a level: a way to finish it, and its traps; or else why there is none."""

from contextlib import suppress
from dataclasses import dataclass

from ...errors import NoSolutionError, OutOfBudget
from ...model.design import Arc, Design
from ...notes import Note
from ...progress import Progress, silent
from ...words import plural
from ..settings import ProofSettings
from .blaming import Blame, blame
from .play import Play
from .searching import LockSearch, Trap


class Unfinishable(NoSolutionError):
    def __init__(self, fault: Blame) -> None:
        super().__init__(f"The level cannot be finished: {fault.message}")
        self.fault = fault


@dataclass(frozen=True)
class OnFoot:
    """The doors of a built level that the walker cannot get through, and those that it cannot judge."""

    blocked: list[int]
    unchecked: list[int]
    notes: list[Note]


@dataclass(frozen=True)
class Proof:
    design: Design
    solution: list[Arc]
    is_shortest: bool
    traps: list[Trap]
    is_exhaustive: bool
    """Whether there are surely no other traps."""
    on_foot: OnFoot | None = None
    """None for a design that has not been built."""

    @property
    def unchecked_moves(self) -> int:
        """How many of the solution's moves the walker could not judge."""
        return sum(arc.door in self.on_foot.unchecked for arc in self.solution) if self.on_foot else 0

    @property
    def locks(self) -> Design:
        """The released name of `design`."""
        return self.design


def prove(locks: Design, settings: ProofSettings | None = None, progress: Progress = silent) -> Proof:
    """`locks` is a design. One that cannot be finished is an error, which says what stops the player."""
    design, budget = locks, (settings or ProofSettings()).situations
    play = Play(design)
    search = LockSearch(play, budget, progress)
    try:
        solution = search.solution()
    except OutOfBudget:
        raise NoSolutionError(
            f"No way to finish the level was found in {plural(budget, 'situation')}. "
            "The search was not exhaustive, so there may be one; raise its limit, --situations."
        ) from None
    if solution is None:
        raise Unfinishable(blame(play, search.lost))
    is_shortest = False
    with suppress(OutOfBudget):
        solution, is_shortest = search.shortest_solution(), True
    # A way that sweeps whole regions may pass a goal early.
    rooms = [design.start, *(arc.head for arc in solution)]
    solution = solution[: next(place for place, room in enumerate(rooms) if design.rooms[room].is_goal)]
    return Proof(design, solution, is_shortest, *search.traps())
