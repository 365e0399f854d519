"""The search for a sketch: each region in turn moves to the cheapest of some random places, until none needs to."""

import dataclasses
from collections.abc import Iterator

import numpy as np

from ...arrays import Points
from ...errors import InputError
from ..ties import CLOSENESS, Tie, ties_of
from ..world import World
from .sketch import Sketch

MOST_DIRECTED = 150
"""How many regions a sketch can hold."""
_SWEEPS = 10
_CANDIDATES = 96
_CONTENT = 0.004
"""A region whose shortfalls come to less than this share of the extent stays where it is."""


def improve(world: World, sketch: Sketch, generator: np.random.Generator) -> None:
    """The rules' ties are chosen anew from where things stand, so that each region serves its nearest partner."""
    movable = _sketched(world, sketch)
    half = sketch.extent / 2
    for region in movable:
        sketch.move(region, complex(_candidates(sketch, region, generator)[-1]))
    for _ in range(_SWEEPS):
        sketch.ties = _ties(world, sketch)
        has_moved = False
        for region in movable:
            centres = _candidates(sketch, region, generator)
            centres = centres[np.maximum(np.abs(centres.real), np.abs(centres.imag)) <= 1.001 * half]
            costs = sketch.cost(region, np.append(sketch.centres[region], centres))
            if costs[0] - costs.min() > (_CONTENT * sketch.extent) ** 2:
                sketch.move(region, complex(centres[costs.argmin() - 1]))
                has_moved = True
        if not has_moved:
            break


def _sketched(world: World, sketch: Sketch) -> list[int]:
    """In a large world, only the regions that are directed, and those that hold them. The others are given no size."""
    graph = sketch.graph
    regions = list(range(1, len(graph.regions)))
    if len(regions) > MOST_DIRECTED:
        named = {name for rule in world.place_rules for name in (rule.each, rule.other)}
        directed = {one for one in regions if sketch.kinds[one].is_placed or sketch.kinds[one].name in named}
        directed |= {stop for itinerary in sketch.itineraries for stop in itinerary.regions}
        regions = [one for one in regions if not directed.isdisjoint(graph.within(one))]
        if len(regions) > MOST_DIRECTED:
            raise InputError(
                f"{len(regions):,} regions are constrained in where they lie, past the limit of {MOST_DIRECTED}; "
                "lower their counts."
            )
        sketch.radii[np.setdiff1d(np.arange(len(graph.regions)), regions)] = 0
    # What holds a drawn region has to grow around it.
    return [one for one in regions if sketch.shapes.keys().isdisjoint(graph.within(one))]


def _candidates(sketch: Sketch, region: int, generator: np.random.Generator) -> Points:
    """Half are near where it is, and the rest anywhere in its parent."""
    parent, count = sketch.graph.regions[region].parent or 0, _CANDIDATES // 2
    steps = sketch.extent * np.geomspace(0.004, 0.2, count) * np.exp(2j * np.pi * generator.random(count))
    spread = generator.uniform(-1, 1, (2, count))
    reach = sketch.radii[parent] + abs(sketch.arms[parent]) if parent else sketch.extent / 2
    centres = np.append(sketch.centres[region] + steps, sketch.centres[parent] + reach * (spread[0] + 1j * spread[1]))
    if edge := sketch.edges.get(region):
        centres += edge * (sketch.extent / 2 - (centres * np.conj(edge)).real)
        if abs(sketch.arms[region]) >= sketch.extent / 2:
            centres[:] = edge * sketch.extent / 2
    return centres


def _ties(world: World, sketch: Sketch) -> list[Tie]:
    graph = sketch.graph

    def shortfall(tie: Tie) -> tuple[bool, float]:
        # Regions that touch must be kin, or each would have to lie at the very rim of its parent.
        first, second = (graph.regions[one] for one in (tie.first, tie.second))
        is_kin = first.parent == second.parent or graph.are_nested(first.id, second.id)
        is_awkward = (
            not is_kin if tie.relation == "touches" else tie.is_close and not graph.are_nested(first.id, second.id)
        )
        return is_awkward, float(sketch.shortfall(tie)[0])

    ties = [tie for rule in world.place_rules for tie in ties_of(rule, graph, shortfall)]
    return [*_with_aims(ties), *_preferences(sketch)]


def _with_aims(ties: list[Tie]) -> Iterator[Tie]:
    beyond: dict[frozenset[int], float] = {}
    for tie in (tie for tie in ties if tie.relation in CLOSENESS and not tie.holds):
        pair = frozenset((tie.first, tie.second))
        beyond[pair] = max(beyond.get(pair, 0), tie.distance)
    within = {
        frozenset((tie.first, tie.second)): tie.distance
        for tie in sorted(ties, key=lambda tie: -tie.distance)
        if tie.is_close
    }
    for tie in ties:
        pair = frozenset((tie.first, tie.second))
        is_band = tie.relation in CLOSENESS and pair in beyond and pair in within
        yield dataclasses.replace(tie, aim=(beyond[pair] + within[pair]) / 2) if is_band else tie


def _preferences(sketch: Sketch) -> Iterator[Tie]:
    """Cliffs stand by the sea, and a pass lies between two highlands unless it lies in one."""
    graph, kinds = sketch.graph, sketch.kinds
    for region in graph.regions[1:]:
        siblings = [one for one in graph.children[region.parent or 0] if one != region.id]
        if kinds[region.id].traits.form == "cliffs":
            around = [one for one in graph.ancestors(region.id) if kinds[one].relief.water][:1]
            waters = around + [one for one in siblings if kinds[one].relief.water]
            yield from (
                Tie(region.id, one, "touches")
                for one in sorted(waters, key=lambda one: kinds[one].landform != "sea")[:1]
            )
        elif kinds[region.id].traits.form == "saddle" and not kinds[region.parent or 0].traits.is_highland:
            highlands = [
                one
                for one in siblings
                if kinds[one].traits.is_highland and sketch.radii[one] > 2 * sketch.radii[region.id]
            ]
            if sketch.valley:
                # Between the two sides of a valley lies its floor. A pass leads out of it, past the end of a range.
                highlands = sorted(highlands, key=lambda one: abs(sketch.middle(one) - sketch.middle(region.id)))[:1]
            yield from (
                Tie(region.id, one, "touches") for one in sorted(highlands, key=lambda one: -sketch.radii[one])[:2]
            )
