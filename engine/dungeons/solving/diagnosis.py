"""Why there is no dungeon, and what to change."""

from collections import Counter
from functools import cache, partial

import networkx as nx
import numpy as np
from scipy.spatial import ConvexHull

from ...arrays import Floats
from ...errors import NoSolutionError
from ...model.kit import Module
from ...words import figure, plural, sentence
from ..kits.checking import faults_of
from .collision import Hull
from .domains import Domains
from .poses import HATCH_Z, UNROTATED, OrientedModule
from .problem import Problem
from .rooms.loops import shortest_loop

# A message with more than these is no longer read.
_MOST_ROOMS_NAMED = 12
_MOST_ADVICE = 3
# A limit of this many pieces between two rooms is taken not to be what is wrong.
_AMPLE_CHAIN = 30


def check_feasible(problem: Problem, domains: Domains) -> None:
    """Refuse what no search could solve, before the whole budget is spent on it."""
    if problem.site.size:
        _check_bounds(problem, domains, problem.site.size)
    _check_crossings(problem)
    _check_floors(problem)


def _check_bounds(problem: Problem, domains: Domains, size: tuple[float, ...]) -> None:
    if not problem.poses.tilt:
        fits = cache(partial(_fits, size=size))
        for node, domain in enumerate(domains.of):
            if not any(map(fits, domain)):
                raise NoSolutionError(f"No module for {problem.design.name(node)} fits in the bounds; enlarge them.")
    # A module's parts may overlap each other, so only its largest is sure to count.
    volumes = {
        module: max((ConvexHull(hull).volume for hull in module.hulls if Hull.around(hull)), default=0)
        for module in problem.kit.of_role("room")
    }
    needed = sum(min(volumes[module] for module in domain) for domain in domains.of)
    available = float(np.prod(size))
    if needed > available:
        raise NoSolutionError(
            f"The rooms alone fill {figure(needed)} m³, and the bounds hold {figure(available)}; enlarge them."
        )


def _fits(module: Module, size: tuple[float, ...]) -> bool:
    """Whether it might, upright and turned any way."""
    corners = np.concatenate(module.hulls)
    outline = corners[ConvexHull(corners[:, :2]).vertices, :2]
    return bool(np.ptp(corners[:, 2]) <= size[2] + 1e-6 and min(_widths(outline)) <= min(size[:2]) + 1e-6)


def _widths(outline: Floats) -> list[float]:
    """Across each side of a convex outline, (N, 2)."""
    sides = np.roll(outline, 1, axis=0) - outline
    return [float(np.ptp(outline @ [-y, x]) / np.hypot(x, y)) for x, y in sides]


def _check_floors(problem: Problem) -> None:
    site, design = problem.site, problem.design
    for node, floor in site.asked.items():
        if site.floors and floor >= site.floors:
            raise NoSolutionError(
                f"{sentence(design.name(node))} asks for floor {floor}, and the highest that is allowed is "
                f"{site.floors - 1}; allow more floors, or higher bounds."
            )
        if node in problem.pinned.rooms and not site.allows_room(node, problem.pinned.rooms[node]):
            raise NoSolutionError(
                f"The pinned {design.name(node)} is not on floor {floor}, which it asks for; unpin it."
            )
    has_stairs = problem.corridors.stair_rise and problem.max_chain
    rooms_climb = any(
        np.ptp([one.position[2] for one in room.connectors] or [0]) > problem.kit.fit
        for room in problem.kit.of_role("room")
    )
    for part in () if has_stairs or rooms_climb else nx.connected_components(problem.network):
        if len({site.asked[node] for node in part if node in site.asked}) > 1:
            advice = "allow corridors" if problem.corridors.stair_rise else "add stairs to the kit"
            raise NoSolutionError(f"Rooms ask for different floors, and nothing connects those floors; {advice}.")


def _check_crossings(problem: Problem) -> None:
    """A dungeon that must stay on one floor needs a planar graph."""
    if problem.poses.tilt or not problem.loop_edges:
        return
    modules = problem.kit.of_role("room")
    if problem.max_chain:
        modules += list(problem.corridors.lookalikes)
    door_heights = ([connector.position[2] for connector in module.connectors] for module in modules)
    can_climb = any(heights and np.ptp(heights) > problem.kit.fit for heights in door_heights)
    if (can_climb and problem.site.floors != 1) or nx.is_planar(problem.network):
        return
    if can_climb:
        advice = "allow more floors"
    elif problem.max_chain:
        advice = "add stairs to the kit"
    else:
        advice = "allow corridors with stairs"
    raise NoSolutionError(f"The graph is not planar, so some passages must cross over others; {advice}.")


def explain(problem: Problem, failures: Counter[int], exhausted: bool) -> NoSolutionError:
    """Blames the room that failed most often. A search that is `exhausted` tried every choice within its budget."""
    design = problem.design
    tried = plural(problem.effort.iterations, "iteration")
    if not failures:
        return NoSolutionError(
            f"The limit of {tried} was reached before all {plural(len(design.rooms), 'room')} were placed; raise it."
        )
    node, _ = failures.most_common(1)[0]
    loop = shortest_loop(problem, node)
    if loop:
        names = [design.rooms[room].name for room in loop[:_MOST_ROOMS_NAMED]]
        if len(loop) > _MOST_ROOMS_NAMED:
            names.append("…")
        fault = f"The loop through rooms {', '.join(names)} would not close"
    else:
        fault = f"There was no space for {design.name(node)}"

    flaws = [flaw.message for flaw in faults_of(problem.kit) if flaw.severity == "hindrance"]
    if flaws:
        return NoSolutionError(f"{fault} in {tried}. {flaws[0]}")
    advice = _limits_to_lift(problem) + _pieces_to_add(problem, bool(loop))
    if not exhausted:
        advice.append("raise the limit on iterations")
    if not advice:
        advice.append("add smaller rooms, or rooms with more doors")
    return NoSolutionError(f"{fault} in {tried}; {', or '.join(advice[:_MOST_ADVICE])}.")


def _limits_to_lift(problem: Problem) -> list[str]:
    settings = problem.settings
    advice = []
    if settings.method == "paper":
        advice.append("use the default method")
    elif settings.corridors is not None and settings.corridors < _AMPLE_CHAIN and problem.kit.of_role("corridor"):
        advice.append("allow longer corridors" if settings.corridors else "allow corridors")
    if settings.bounds:
        advice.append("enlarge the bounds")
    if settings.floors:
        advice.append("allow more floors")
    if any(room.entrance for room in problem.design.rooms):
        advice.append("let rooms be entered from any side")
    if problem.pinned.rooms:
        advice.append("pin fewer rooms")
    return advice


def _pieces_to_add(problem: Problem, for_loop: bool) -> list[str]:
    corridors = problem.corridors
    if not corridors.lookalikes:
        return ["add straight and corner corridors to the kit"]
    rooms = [problem.poses.oriented(module, UNROTATED) for module in problem.kit.of_role("room")]
    moves = [move for room in rooms for port in room.ports for move in corridors.moves(port.rotation, port.plug)]
    if not moves:
        return ["give the corridors the plug of the rooms' doors"]
    advice = []
    if not corridors.bends:
        advice.append("add a corner corridor to the kit")
    if not any(move.is_straight for move in moves):
        advice.append("add a straight corridor to the kit")
    elif for_loop and not corridors.stretches and not all(_keeps_to_grid(problem, room) for room in rooms):
        advice.append("let a straight corridor stretch, since the kit's sizes share no grid")
    if not corridors.stair_rise:
        advice.append("add stairs to the kit")
    return advice


def _keeps_to_grid(problem: Problem, room: OrientedModule) -> bool:
    """Whether the corridors have a grid, and could lead from the room's first door to each other with its plug."""
    doors = [port for port in room.ports if abs(problem.poses.forwards[port.rotation][2]) < HATCH_Z]
    if not doors:
        return True
    first = doors[0]
    lattice = problem.routers[0].lattice
    others = (door for door in doors if door.plug == first.plug and door != first)
    return lattice.is_grid(first) and all(lattice.may_join(first, door) for door in others)
