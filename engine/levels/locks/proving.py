"""The verdict on a level: a way to finish it, and its traps; or else why there is none."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ...errors import NoSolutionError, OutOfBudget
from ...progress import Progress, silent
from ...words import plural
from ..settings import ProofSettings
from .blaming import Blame, blame
from .model import SMALL_KEY, Arc, Locks
from .play import Play
from .searching import LockSearch, Trap

_TRAPS_NOTED, _ROOMS_NOTED = 3, 30


class Unfinishable(NoSolutionError):
    def __init__(self, fault: Blame) -> None:
        super().__init__(f"The level cannot be finished: {fault.message}")
        self.fault = fault


@dataclass(frozen=True)
class Proof:
    locks: Locks
    solution: list[Arc]
    is_shortest: bool
    traps: list[Trap]
    is_exhaustive: bool
    """Whether there are surely no other traps."""


def prove(locks: Locks, settings: ProofSettings | None = None, progress: Progress = silent) -> Proof:
    play, budget = Play(locks), (settings or ProofSettings()).situations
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
    rooms = [locks.start, *(arc.head for arc in solution)]
    solution = solution[: next(place for place, room in enumerate(rooms) if locks.rooms[room].is_goal)]
    return Proof(locks, solution, is_shortest, *search.traps())


def describe(proof: Proof) -> dict[str, Any]:
    locks, traps = proof.locks, [_trap(proof.locks, trap) for trap in proof.traps]
    notes = [f"Trap: {trap['message']}" for trap in traps[:_TRAPS_NOTED]]
    notes += [f"Traps not listed here: {len(traps) - _TRAPS_NOTED:,}."] * (len(traps) > _TRAPS_NOTED)
    if not proof.is_exhaustive:
        notes.append(f"The search for traps was not exhaustive, so there may be {'more' if traps else 'some'}.")
    if not proof.is_shortest:
        notes.append("The search for the shortest solution was not exhaustive, so there may be a shorter one.")
    found = plural(len(traps), "trap") if traps else "No traps"
    return {
        "summary": [
            f"Can be finished, through {plural(len(proof.solution), 'door')}",
            found + " found" * (not proof.is_exhaustive),
        ],
        "notes": notes + list(locks.warnings),
        "solvable": True,
        "solution": _ids(locks, proof.solution),
        "shortest": proof.is_shortest,
        "traps": traps,
        "exhaustive": proof.is_exhaustive,
        "warnings": locks.warnings,
        "figures": {
            "locks": len({arc.edge for arc in locks.arcs if arc.is_locked or arc.needs}),
            "small_keys": sum(room.things.count(SMALL_KEY) for room in locks.rooms),
            "moves": len(proof.solution),
            "backtracking": len(proof.solution) - len({arc.head for arc in proof.solution} - {locks.start}),
            "traps": len(traps),
        },
    }


def _ids(locks: Locks, way: list[Arc]) -> list[Any]:
    return [locks.graph.nodes[room].id for room in (locks.start, *(arc.head for arc in way))]


def _trap(locks: Locks, trap: Trap) -> dict[str, Any]:
    play, last, ids = Play(locks), trap.way[-1], _ids(locks, trap.way)
    after = play.after(trap.way, play.start)
    is_spent = play.takes_key(play.after(trap.way[:-1], play.start), last) and play.is_open(after, locks.back(last))
    door = locks.door(last)
    deed = f"a key spent on {door} leaves too few" if is_spent else f"{door} leads where the player may be stranded"
    shown = ids if len(ids) <= _ROOMS_NOTED else [*ids[: _ROOMS_NOTED // 2], "…", *ids[-_ROOMS_NOTED // 2 :]]
    way = f"{'The shortest' if trap.is_shortest else 'One'} way in: {' → '.join(map(str, shown))}."
    kind = "keys" if is_spent else "one-way"
    return {"kind": kind, "door": ids[-2:], "way": ids, "shortest": trap.is_shortest, "message": f"{deed}. {way}"}
