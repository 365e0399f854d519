"""Why there is no dungeon, and what to change."""

from collections import Counter
from functools import cache, partial

import networkx as nx
import numpy as np
from scipy.spatial import ConvexHull

from ...arrays import Floats
from ...errors import NoSolutionError
from ...model.kit import Module
from ...words import figure, plural
from ..kits.checking import faults_of
from .collision import Hull
from .domains import Domains
from .problem import Problem
from .rooms.loops import shortest_loop


def refuse_the_hopeless(problem: Problem, domains: Domains) -> None:
    site, poses = problem.site, problem.poses
    if site.size:
        fits = cache(partial(_fits, size=site.size))
        for node, domain in enumerate(domains.of):
            if not poses.tilt and not any(map(fits, domain)):
                raise NoSolutionError(f"No module for {problem.design.name(node)} fits in the bounds; enlarge them.")
        volumes = {
            module: max((ConvexHull(hull).volume for hull in module.hulls if Hull.around(hull)), default=0)
            for module in problem.kit.of_role("room")
        }
        needed = sum(min(volumes[module] for module in domain) for domain in domains.of)
        if needed > np.prod(site.size):
            raise NoSolutionError(
                f"The rooms alone fill {figure(needed)} m³, "
                f"and the bounds hold {figure(float(np.prod(site.size)))}; enlarge them."
            )
    modules = problem.kit.of_role("room") + list(problem.corridors.lookalikes) * bool(problem.max_chain)
    climbs = poses.tilt or any(
        np.ptp([c.position[2] for c in module.connectors] or [0]) > problem.kit.fit for module in modules
    )
    if (
        problem.loop_edges
        and (not climbs or (site.floors == 1 and not poses.tilt))
        and not nx.is_planar(problem.network)
    ):
        advice = (
            "allow more floors"
            if climbs
            else "add stairs to the kit"
            if problem.max_chain
            else "allow corridors with stairs"
        )
        raise NoSolutionError(f"The graph is not planar, so some passages must cross over others; {advice}.")


def _fits(module: Module, size: tuple[float, ...]) -> bool:
    """Whether it might, upright and turned any way."""
    corners = np.concatenate(module.hulls)
    narrowest = min(_widths(corners[ConvexHull(corners[:, :2]).vertices, :2]))
    return bool(np.ptp(corners[:, 2]) <= size[2] + 1e-6 and narrowest <= min(size[:2]) + 1e-6)


def _widths(outline: Floats) -> list[float]:
    """Across each side of a convex outline."""
    sides = np.roll(outline, 1, axis=0) - outline
    return [float(np.ptp(outline @ [-y, x]) / np.hypot(x, y)) for x, y in sides]


def explain(problem: Problem, failures: Counter, exhausted: bool) -> NoSolutionError:
    design, tried = problem.design, plural(problem.effort.iterations, "iteration")
    if not failures:
        return NoSolutionError(
            f"The limit of {tried} came before all {plural(len(design.rooms), 'room')} were placed; raise it."
        )
    node = failures.most_common(1)[0][0]
    loop = shortest_loop(problem, node)
    if loop:
        rooms = ", ".join(design.rooms[room].name for room in loop[:12]) + ", …" * (len(loop) > 12)
        fault = f"The loop through rooms {rooms} would not close"
    else:
        fault = f"There was no space for {design.name(node)}"
    advice = [*_limits_to_lift(problem), *_pieces_to_add(problem, bool(loop))]
    advice += [] if exhausted else ["raise the limit on iterations"]
    listed = ", or ".join(advice[:3] or ["add smaller rooms, or rooms with more doors"])
    flaws = [flaw.message for flaw in faults_of(problem.kit) if flaw.severity == "hindrance"]
    return NoSolutionError(f"{fault} in {tried}" + (f". {flaws[0]}" if flaws else f"; {listed}."))


def _limits_to_lift(problem: Problem) -> list[str]:
    settings, advice = problem.settings, []
    if settings.method == "paper":
        advice.append("use the default method")
    elif settings.corridors is not None and settings.corridors < 30 and problem.kit.of_role("corridor"):
        advice.append("allow longer corridors" if settings.corridors else "allow corridors")
    advice += ["enlarge the bounds"] * bool(settings.bounds) + ["allow more floors"] * bool(settings.floors)
    if len(problem.pinned.rooms) > 1 and not problem.corridors.stretches:
        advice.append("keep any pinned room that you moved on the kit's grid")
    return advice + ["pin fewer rooms"] * bool(problem.pinned.rooms)


def _pieces_to_add(problem: Problem, for_loop: bool) -> list[str]:
    corridors, poses = problem.corridors, problem.poses
    if not corridors.lookalikes:
        return ["add straight and corner corridors to the kit"]
    rooms = [poses.oriented(module, 0) for module in problem.kit.of_role("room")]
    moves = [move for room in rooms for port in room.ports for move in corridors.moves(port.rotation, port.plug)]
    if not moves:
        return ["give the corridors the plug of the rooms' doors"]
    advice = ["add a corner corridor to the kit"] * (not corridors.bends)
    if not any(move.is_straight for move in moves):
        advice.append("add a straight corridor to the kit")
    elif for_loop and not corridors.stretches:
        lattice = problem.routers[0].lattice
        doors = [[port for port in room.ports if abs(poses.forwards[port.rotation][2]) < 0.9] for room in rooms]
        pairs = [(own[0], port) for own in doors for port in own if port.plug == own[0].plug]
        if not all(
            lattice.is_coarse(first) and (first == other or lattice.may_join(first, other)) for first, other in pairs
        ):
            advice.append("let a straight corridor stretch, since the kit's sizes share no grid")
    return advice + ["add stairs to the kit"] * (not corridors.flight[0])
