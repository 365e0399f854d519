"""A graph and a kit, made into a dungeon."""

import random
from collections import Counter
from dataclasses import dataclass

import networkx as nx

from ..arrays import Floats
from ..errors import NoSolutionError, OutOfBudget
from ..model.kit import Kit, Module
from ..progress import Progress, silent
from .graphs.model import Graph
from .kits.checking import checked
from .pins import Pins, pin
from .settings import DungeonSettings
from .solving.backtracking import backtrack
from .solving.corridors import caps_for
from .solving.diagnosis import explain, refuse_the_hopeless
from .solving.domains import Domains
from .solving.growing import grow
from .solving.poses import Piece
from .solving.problem import Problem
from .solving.site import Assignment, Effort

Joint = tuple[int, str, int, str]


@dataclass(frozen=True)
class Placement:
    module: Module
    node: int | None
    """The room's place in the graph's list of nodes."""
    matrix: Floats


@dataclass(frozen=True)
class Dungeon:
    """The first placements are the rooms, in the graph's order."""

    graph: Graph
    kit: Kit
    placements: list[Placement]
    joints: list[Joint]
    passages: list[list[int]]
    """For each edge, its joints from the first end to the second."""
    storey: float
    effort: Effort
    notes: list[str]


def build_dungeon(
    graph: Graph,
    kit: Kit,
    settings: DungeonSettings | None = None,
    seed: int = 0,
    progress: Progress = silent,
    pins: Pins | None = None,
) -> Dungeon:
    settings, chance = settings or DungeonSettings(), random.Random(seed)
    loops = max(len(graph.edges) - len(graph.nodes) + 1, 0)
    effort = Effort(settings.iterations or 200_000 + 2000 * len(graph.nodes) + 20_000 * loops)
    with effort.phase("setting up"):
        notes = [*graph.notes, *checked(kit)[:5]]
        problem, domains = _posed(graph, kit, settings, effort, pins, notes)
        refuse_the_hopeless(problem, domains)
    trouble = Counter[int]()
    try:
        layout = (grow if problem.most else backtrack)(problem, domains, chance, trouble, progress)
    except OutOfBudget:
        raise explain(problem, trouble, exhausted=False) from None
    if layout is None:
        raise explain(problem, trouble, exhausted=True)
    if (parts := nx.number_connected_components(problem.network)) > 1:
        notes.append(f"The graph is in {parts} parts, with no passage between them.")
    with effort.phase("listing"):
        return Dungeon(graph, kit, *_listed(problem, layout, chance), problem.site.storey, effort, notes)


def _posed(
    graph: Graph, kit: Kit, settings: DungeonSettings, effort: Effort, pins: Pins | None, notes: list[str]
) -> tuple[Problem, Domains]:
    """Modules stay upright, unless tilting is allowed or is the only way that their connectors can meet."""

    def pose(tilt: bool) -> tuple[Problem, Domains]:
        problem = Problem(graph, kit, settings, effort, tilt)
        if pins:
            pin(problem, pins)
        with effort.phase("propagating"):
            return problem, problem.domains()

    try:
        return pose(settings.tilt)
    except NoSolutionError:
        tilted = pose(True)
        notes.append("Some modules are tilted, because their connectors meet in no other way.")
        return tilted


def _listed(
    problem: Problem, layout: Assignment, chance: random.Random
) -> tuple[list[Placement], list[Joint], list[list[int]]]:
    placements: list[Placement] = []
    joints: list[Joint] = []

    def place(piece: Piece, node: int | None = None, module: Module | None = None) -> int:
        placements.append(Placement(module or piece.stance.module, node, problem.poses.matrix(piece)))
        return len(placements) - 1

    def join(*ends: tuple[int, int]) -> int:
        (first, one), (second, two) = ((index, placements[index].module.connectors[door].name) for index, door in ends)
        joints.append((first, one, second, two))
        return len(joints) - 1

    for node in range(len(problem.graph.nodes)):
        place(layout.rooms[node], node)
    passages, caps = [], [(node, door, cap) for node in sorted(layout.caps) for door, cap in layout.caps[node].items()]
    for edge, (first, second) in enumerate(edge.ends for edge in problem.graph.edges):
        last, passage = (first, layout.doors[edge, first]), []
        for piece in layout.chains[edge]:
            alike = (
                [] if edge in problem.pinned.chains else problem.routers[edge].corridors.lookalikes[piece.stance.module]
            )
            index = place(
                piece, None, chance.choices(alike, [module.weight or 1e-9 for module in alike])[0] if alike else None
            )
            passage.append(join(last, (index, piece.entry)))
            last = index, piece.exit
            spare = (door for door in range(len(piece.stance.ports)) if door not in (piece.entry, piece.exit))
            caps += [(index, door, cap) for door in spare for cap in caps_for(problem.poses, piece.port(door))[:1]]
        passages.append([*passage, join(last, (second, layout.doors[edge, second]))])
    for index, door, cap in caps:
        join((index, door), (place(cap), 0))
    return placements, joints, passages
