"""When rooms are settled, and from which outset. Where that jams or does not apply, the dungeon is grown instead."""

import dataclasses
import random
from collections import Counter
from collections.abc import Iterator

import numpy as np

from ....errors import NoSolutionError
from ....model.design import Design
from ....model.kit import Module
from ....progress import Progress
from ...pins import Pins
from ..assignment import Assignment
from ..domains import Domains
from ..problem import CHAIN_TO_GO_ROUND, Problem
from ..rooms.module_choice import choose_modules
from ..sketching.flat import flat_sketch
from ..sketching.packing import spread_apart
from ..sketching.spacing import flat_gap
from .outset import Outset, outset_of
from .search import Settling

# With less than this share of the rooms known, a sketch of the whole gives a better dungeon than adding one by one.
_LEAST_KNOWN = 0.5
# Growing is the more compact, and copes with a single loop on one floor.
_FLAT_FROM_LOOPS = 2
_FLAT_SKETCHES = 6


def settle(
    problem: Problem,
    domains: Domains,
    pins: Pins | None,
    rng: random.Random,
    failures: Counter[int],
    progress: Progress,
) -> Assignment | None:
    """`failures` counts those at each room."""
    if problem.max_chain < CHAIN_TO_GO_ROUND or problem.poses.tilt:
        return None
    effort = problem.effort
    for outset, modules in _outsets(problem, domains, pins, rng):
        search = Settling(problem, domains, outset, modules, rng)
        try:
            with effort.phase("placing rooms"):
                if assignment := search.run(progress):
                    return assignment
        finally:
            failures += search.failures
            effort.collisions += search.partial.space.collisions
        effort.restarts += 1
    return None


def _outsets(
    problem: Problem, domains: Domains, pins: Pins | None, rng: random.Random
) -> Iterator[tuple[Outset, list[Module]]]:
    design = problem.design
    if pins or design.scale:
        outset = outset_of(problem, domains, pins)
        known = {room.id for room in design.rooms if design.scale and room.position}
        known |= {room.id for room in design.rooms if pins and pins.has_place_for(room)}
        if _is_akin(design, pins) and len(known) >= _LEAST_KNOWN * len(design.rooms):
            modules = _modules_from(problem, domains, outset, rng)
            if _adds_a_dead_end(design, outset, pins):
                # It gives way before any other room does: from where it was drawn to any spare door.
                yield dataclasses.replace(outset, is_firm=True), list(modules)
                yield Outset(outset.kept, is_firm=True), list(modules)
                yield Outset(outset.kept), list(modules)
            yield (outset if outset.kept.rooms else _with_space(problem, outset, modules)), modules

    loops = len(design.doors) - len(design.rooms) + 1
    is_free = not (problem.pinned.rooms or problem.site.size or len(set(problem.site.asked.values())) > 1)
    for tried in range(_FLAT_SKETCHES) if is_free and not problem.can_cross and loops >= _FLAT_FROM_LOOPS else ():
        with problem.effort.phase("sketching"):
            modules = choose_modules(problem, domains, rng)
            places = flat_sketch(problem, modules, flat_gap(problem, tried), np.random.default_rng(rng.getrandbits(64)))
        if places is None:
            return
        yield Outset.sketched(places), modules


def _adds_a_dead_end(design: Design, outset: Outset, pins: Pins | None) -> bool:
    """And leaves every other room as it was."""
    new = [node for node in range(len(design.rooms)) if node not in outset.kept.rooms]
    return bool(
        pins and len(new) == 1 and len(design.links[new[0]]) == 1 and not pins.has_place_for(design.rooms[new[0]])
    )


def _is_akin(design: Design, pins: Pins | None) -> bool:
    """Another graph may happen to use the same ids. Its rooms would then only be joined by long corridors."""
    if design.scale or not pins or not pins.design:
        return True
    earlier = {door.id for door in pins.design.doors}
    return sum(door.id in earlier for door in design.doors) >= _LEAST_KNOWN * min(len(earlier), len(design.doors))


def _modules_from(problem: Problem, domains: Domains, outset: Outset, rng: random.Random) -> list[Module]:
    """Rooms keep theirs, unless the counts no longer allow that."""
    try:
        return choose_modules(problem, domains, rng, outset.modules)
    except NoSolutionError:
        outset.anchors |= {node: anchor._replace(earlier=None) for node, anchor in outset.anchors.items()}
        outset.let_go(set(outset.kept.rooms) - set(problem.pinned.rooms), problem)
        return choose_modules(problem, domains, rng)


def _with_space(problem: Problem, outset: Outset, modules: list[Module]) -> Outset:
    """Rooms that were drawn too close together all give way a little, so that the last one need not go far."""
    nodes = list(outset.anchors)
    points = np.array([anchor.at for anchor in outset.anchors.values()])
    radii = np.array([modules[node].radius for node in nodes]) + problem.kit.unit / 2
    floors = np.array([problem.site.asked.get(node, 0) for node in nodes])
    spread_apart(points, radii, floors)
    return Outset(
        anchors={node: outset.anchors[node]._replace(at=at) for node, at in zip(nodes, points.tolist(), strict=True)}
    )
