"""From a design and a kit to modules in their places, by the search that suits the settings."""

import dataclasses
import random
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import networkx as nx

from ...errors import InputError, NoSolutionError, OutOfBudget
from ...model.design import Design
from ...model.kit import Kit
from ...model.layout import Joint, Placement
from ...notes import Note
from ...progress import Progress
from ..pins import Pins, pin
from ..settings import DungeonSettings
from .assignment import Assignment
from .diagnosis import check_feasible, explain
from .domains import Domains
from .effort import Effort
from .holding import ever_fewer_pins, moving_notes
from .listing import list_pieces, with_floors
from .problem import CHAIN_TO_GO_ROUND, Problem
from .rooms.backtracking import backtrack
from .rooms.growing import grow
from .settling.strategies import settle

# The iterations allowed unless the settings say otherwise. More would solve a few more graphs, and take longer to
# report the impossible ones. A loop has to close exactly, which takes far more tries than placing a room.
_BASE_ITERATIONS = 200_000
_ITERATIONS_A_ROOM = 2000
_ITERATIONS_A_LOOP = 20_000
# For each try at keeping the rooms of an earlier layout, after which more of them are set free.
_ITERATIONS_A_RING = 10_000


@dataclass(frozen=True)
class Solved:
    """The lists are a layout's."""

    placements: list[Placement]
    joints: list[Joint]
    passages: list[list[int]]
    storey: float
    effort: Effort
    notes: list[Note]


def solve(
    design: Design, kit: Kit, settings: DungeonSettings, rng: random.Random, progress: Progress, pins: Pins | None
) -> Solved:
    is_cramped = settings.method == "paper" or not kit.of_role("corridor")
    is_cramped |= settings.corridors is not None and settings.corridors < CHAIN_TO_GO_ROUND
    brief = dataclasses.replace(settings, iterations=_ITERATIONS_A_RING)
    solved = None
    for held in ever_fewer_pins(design, pins) if pins and pins.loose and (is_cramped or settings.tilt) else ():
        with suppress(InputError, NoSolutionError):
            solved = _searched(design, kit, brief, rng, progress, held)
            break
    solved = solved or _searched(design, kit, settings, rng, progress, pins)
    return (
        dataclasses.replace(solved, notes=solved.notes + moving_notes(design, pins, solved.placements))
        if pins
        else solved
    )


def _searched(
    design: Design, kit: Kit, settings: DungeonSettings, rng: random.Random, progress: Progress, pins: Pins | None
) -> Solved:
    effort = Effort(settings.iterations or _default_iterations(design))
    notes: list[Note] = []
    with effort.phase("setting up"):
        try:
            problem, domains = _set_up(design, kit, settings, effort, pins, settings.tilt)
        except NoSolutionError:
            problem, domains = _set_up(design, kit, settings, effort, pins, tilt=True)
            notes.append(Note("tilted", "Some modules are tilted, because their connectors meet in no other way."))
        check_feasible(problem, domains)

    search = grow if problem.max_chain else backtrack
    failures = Counter[int]()
    try:
        solution = settle(problem, domains, pins, rng, failures, progress)
        solution = solution or search(problem, domains, rng, failures, progress)
    except OutOfBudget:
        raise explain(problem, failures, exhausted=False) from None
    if solution is None:
        raise explain(problem, failures, exhausted=True)

    if (parts := nx.number_connected_components(problem.network)) > 1:
        notes.append(Note("separate-parts", f"The graph is in {parts} parts, with no passage between them."))
    notes += [*problem.notes, *_side_notes(problem, solution)]
    with effort.phase("listing"):
        placements, joints, passages = list_pieces(problem, solution, rng)
    storey = problem.site.storey
    ground = problem.site.ground if problem.site.asked else None
    return Solved(with_floors(placements, storey, ground), joints, passages, storey, effort, notes)


def _side_notes(problem: Problem, solution: Assignment) -> Iterator[Note]:
    """Rooms that join directly, and pinned ones, cannot always be entered from the side that they ask for."""
    design = problem.design
    wrong = [
        node
        for edge, node in solution.doors
        if not problem.faces_its_side(node, edge, solution.port(edge, node).rotation)
    ]
    if wrong:
        text = f"The entrance of {design.named(wrong)} is not on the side that it asks for; allow corridors, and unpin."
        yield Note("entrance-elsewhere", text, design.subjects(wrong))


def _default_iterations(design: Design) -> int:
    loops = max(len(design.doors) - len(design.rooms) + 1, 0)
    return _BASE_ITERATIONS + _ITERATIONS_A_ROOM * len(design.rooms) + _ITERATIONS_A_LOOP * loops


def _set_up(
    design: Design, kit: Kit, settings: DungeonSettings, effort: Effort, pins: Pins | None, tilt: bool
) -> tuple[Problem, Domains]:
    problem = Problem(design, kit, settings, effort, tilt)
    if pins:
        pin(problem, pins)
    with effort.phase("propagating"):
        return problem, problem.domains()
