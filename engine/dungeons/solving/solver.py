"""From a design and a kit to modules in their places: the search that suits the settings, and its outcome as lists."""

import random
from collections import Counter
from dataclasses import dataclass

import networkx as nx
import numpy as np

from ...errors import NoSolutionError, OutOfBudget
from ...model.design import Design
from ...model.kit import Kit, Module
from ...model.layout import Joint, Placement
from ...notes import Note
from ...progress import Progress
from ..pins import Pins, pin
from ..settings import DungeonSettings
from .corridors.moves import caps_for
from .diagnosis import explain, refuse_the_hopeless
from .domains import Domains
from .poses import Piece
from .problem import Problem
from .rooms.backtracking import backtrack
from .rooms.growing import grow
from .site import Assignment, Effort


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
    loops = max(len(design.doors) - len(design.rooms) + 1, 0)
    effort = Effort(settings.iterations or 200_000 + 2000 * len(design.rooms) + 20_000 * loops)
    notes: list[Note] = []
    with effort.phase("setting up"):
        problem, domains = _posed(design, kit, settings, effort, pins, notes)
        refuse_the_hopeless(problem, domains)
    failures = Counter[int]()
    try:
        layout = (grow if problem.max_chain else backtrack)(problem, domains, rng, failures, progress)
    except OutOfBudget:
        raise explain(problem, failures, exhausted=False) from None
    if layout is None:
        raise explain(problem, failures, exhausted=True)
    if (parts := nx.number_connected_components(problem.network)) > 1:
        notes.append(Note("separate-parts", f"The graph is in {parts} parts, with no passage between them."))
    with effort.phase("listing"):
        placements, joints, passages = _listed(problem, layout, rng)
    return Solved(_with_floors(placements, problem.site.storey), joints, passages, problem.site.storey, effort, notes)


def _with_floors(placements: list[Placement], storey: float) -> list[Placement]:
    """A module is on the floor of its lowest door."""
    heights = []
    for placement in placements:
        doors = placement.module.connectors
        level = [door.position for door in doors if abs(door.frame[2, 0]) < 0.9] or [door.position for door in doors]
        heights.append(float(placement.at(np.array(level or [(0, 0, 0)]))[:, 2].min()))
    floors = np.floor((np.array(heights) - min(heights)) / storey + 0.25).astype(int).tolist()
    return [Placement(one.module, one.node, one.matrix, floor) for one, floor in zip(placements, floors, strict=True)]


def _posed(
    design: Design, kit: Kit, settings: DungeonSettings, effort: Effort, pins: Pins | None, notes: list[Note]
) -> tuple[Problem, Domains]:
    """Modules stay upright, unless tilting is allowed or is the only way that their connectors can meet."""

    def pose(tilt: bool) -> tuple[Problem, Domains]:
        problem = Problem(design, kit, settings, effort, tilt)
        if pins:
            pin(problem, pins)
        with effort.phase("propagating"):
            return problem, problem.domains()

    try:
        return pose(settings.tilt)
    except NoSolutionError:
        tilted = pose(True)
        notes.append(Note("tilted", "Some modules are tilted, because their connectors meet in no other way."))
        return tilted


def _listed(
    problem: Problem, layout: Assignment, rng: random.Random
) -> tuple[list[Placement], list[Joint], list[list[int]]]:
    placements: list[Placement] = []
    joints: list[Joint] = []

    def place(piece: Piece, node: int | None = None, module: Module | None = None) -> int:
        # Rounded as result.json has it, so that a layout is the same once it has been stored.
        matrix = problem.poses.matrix(piece).round(12) + 0.0
        placements.append(Placement(module or piece.oriented.module, node, matrix))
        return len(placements) - 1

    def join(*ends: tuple[int, int]) -> int:
        (first, one), (second, two) = ((index, placements[index].module.connectors[door].name) for index, door in ends)
        joints.append(Joint(first, one, second, two))
        return len(joints) - 1

    for node in range(len(problem.design.rooms)):
        place(layout.rooms[node], node)
    passages, caps = [], [(node, door, cap) for node in sorted(layout.caps) for door, cap in layout.caps[node].items()]
    for edge, (first, second) in enumerate(edge.ends for edge in problem.design.doors):
        last, passage = (first, layout.doors[edge, first]), []
        for piece in layout.chains[edge]:
            alike = (
                []
                if edge in problem.pinned.chains
                else problem.routers[edge].corridors.lookalikes[piece.oriented.module]
            )
            index = place(
                piece, None, rng.choices(alike, [module.weight or 1e-9 for module in alike])[0] if alike else None
            )
            passage.append(join(last, (index, piece.entry)))
            last = index, piece.exit
            spare = (door for door in range(len(piece.oriented.ports)) if door not in (piece.entry, piece.exit))
            caps += [(index, door, cap) for door in spare for cap in caps_for(problem.poses, piece.port(door))[:1]]
        passages.append([*passage, join(last, (second, layout.doors[edge, second]))])
    for index, door, cap in caps:
        join((index, door), (place(cap), 0))
    return placements, joints, passages
