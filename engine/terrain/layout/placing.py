"""An outline for every region: strictly inside its parent's, apart from its siblings', and where the world says."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import shapely

from ...errors import NoSolutionError
from ...notes import Note, Subject
from ...progress import Progress, silent
from ..faults import Failures, Fault, edge_demand, rule_demand, third_demand
from ..rules.graph import Region, RegionGraph
from ..ties import CLOSENESS, Tie
from ..world import BEARINGS, SIDES, World
from .drawn import drawn_shapes
from .family import Family, Shapes
from .free_space import map_box, on_map
from .itineraries import LineStops, plan_itineraries
from .sites import Sites
from .sizes import Sizes, width_of
from .sketch import Sketch
from .sketching import improve

CROWDED = "region-crowded"
"""The code of the one kind of note that a layout has."""
_TRIES = 8
_SKETCHES = 40
_TRIES_FOR_SIZES = 5
"""So many sketches are dropped if a region misses its set size. After that, a note says so."""
_SMALLEST_SHARE = 0.45
"""Regions with no set size shrink with each sketch that fails, down to this share of their area."""
_SLACK = 0.005
"""What samples may add to a distance, or take from it, as a share of the extent."""


@dataclass(frozen=True)
class RegionLayout:
    outlines: list[shapely.Polygon]
    """One that runs off the map reaches a little beyond it."""
    notes: list[Note]


@dataclass(frozen=True)
class WorldPlan:
    """A layout, with what the ground has yet to make true."""

    layout: RegionLayout
    ties: list[Tie] = field(default_factory=list)
    itineraries: list[LineStops] = field(default_factory=list)


def plans(
    world: World, graph: RegionGraph, seed: int, sites: Sites | None, failures: Failures, progress: Progress
) -> Iterator[WorldPlan]:
    """One for a world with no direction. Otherwise each that is found, in case the ground fails on the last."""
    generator, drawn = np.random.default_rng([seed, 1]), drawn_shapes(world)
    if world.is_directed or any(kind.traits.form in ("cliffs", "saddle") for kind in world.types.values()):
        yield from _directed(world, graph, sites, generator, failures, progress, _SKETCHES)
        return
    for _ in range(2):
        with contextlib.suppress(NoSolutionError):
            layout = _laid_out(world, graph, Sizes(world, graph, drawn, generator), None, generator, progress)
            break
    else:
        layout = _laid_out(world, graph, Sizes(world, graph, drawn, None), None, generator, progress)
    yield WorldPlan(layout)


def has_room(world: World, graph: RegionGraph) -> bool:
    """Whether the set sizes, the drawn outlines and the rules of place allow this graph."""
    generator = np.random.default_rng(0)
    try:
        sizes = Sizes(world, graph, drawn_shapes(world), None)
        if world.is_directed and _has_choice(world):
            return any(_directed(world, graph, None, generator, Failures(), silent, 2))
        if world.outlines and not world.is_directed:
            _laid_out(world, graph, sizes, None, generator, silent)
    except NoSolutionError:
        return False
    return True


def _has_choice(world: World) -> bool:
    """Whether another graph could nest the regions differently."""
    holders = [name for kind in world.types.values() for name in kind.contains]
    is_open = any(
        (world.types[name].count or (1, 2))[1] > 1 and kind.contains
        for name, kind in world.types.items()
        if name != world.root
    )
    return is_open or len(set(holders)) < len(holders)


def _directed(
    world: World,
    graph: RegionGraph,
    sites: Sites | None,
    generator: np.random.Generator,
    failures: Failures,
    progress: Progress,
    tries: int,
) -> Iterator[WorldPlan]:
    drawn = drawn_shapes(world)
    # Sizes that can never fit are said at once.
    Sizes(world, graph, drawn, None)
    for attempt in range(tries):
        progress(attempt / tries, "Laying out the regions")
        try:
            shrink = max(0.95**attempt, _SMALLEST_SHARE)
            sizes = Sizes(world, graph, drawn, generator if attempt < tries / 2 else None, shrink)
            sketch = Sketch(world, graph, sizes.of_all(), plan_itineraries(world, graph, generator), sites, generator)
            for region in reversed(graph.regions):
                if region.drawn is not None:
                    sketch.settle(region.id, on_map(drawn[region.drawn], world.climate.extent))
            improve(world, sketch, generator)
            layout = _laid_out(world, graph, sizes, sketch, generator, silent)
        except NoSolutionError:
            failures.record([Fault("finding room for every region")])
            continue
        if layout.notes and attempt < min(_TRIES_FOR_SIZES, tries - 2):
            continue
        if faults := list(_faults(world, graph, layout, sketch.ties)):
            failures.record(faults)
        else:
            yield WorldPlan(layout, sketch.ties, sketch.itineraries)


def _faults(world: World, graph: RegionGraph, layout: RegionLayout, ties: list[Tie]) -> Iterator[Fault]:
    """What outlines alone can break. Heights and sight come later."""
    extent = world.climate.extent
    slack = _SLACK * extent
    seen = np.array([on_map(outline, extent) for outline in layout.outlines])
    middles = shapely.get_coordinates(shapely.centroid(seen)) @ [1, 1j]
    for region in graph.regions[1:]:
        kind = world.types[region.type]
        for axis, third in kind.thirds.items():
            if abs((middles[region.id] * np.conj(axis)).real - third * extent / 3) > extent / 6 - slack:
                yield Fault(third_demand(kind))
        if edge := SIDES.get(kind.placing.edge):
            corners = shapely.get_coordinates(layout.outlines[region.id]) @ [1, 1j]
            if (corners * np.conj(edge)).real.max() < extent / 2 + slack:
                yield Fault(edge_demand(kind))
    for tie in ties:
        if tie.rule is None:
            continue
        is_kept = True
        if tie.relation in BEARINGS:
            lead = ((middles[tie.first] - middles[tie.second]) * np.conj(BEARINGS[tie.relation])).real
            is_kept = lead > slack if tie.holds else lead < -slack
        elif tie.relation in CLOSENESS:
            gap = _gap(graph, seen, tie, extent)
            # A ring of each region's cells lies between two that are nested.
            within = max(tie.distance - slack, 0.8 * min(tie.distance, slack))
            within = max(within, 2 * slack) if graph.are_nested(tie.first, tie.second) else max(within, min(9, slack))
            is_kept = gap <= within if tie.holds else gap > tie.distance + 2 * slack
        if not is_kept:
            yield Fault(rule_demand(tie.rule))


def _gap(graph: RegionGraph, shapes: np.ndarray, tie: Tie, extent: float) -> float:
    """From a region that lies in the other, it is the way out to the other's own ground."""
    if not graph.are_nested(tie.first, tie.second):
        return shapes[tie.first].distance(shapes[tie.second])
    outer, inner = sorted((tie.first, tie.second))
    holder = next(child for child in graph.children[outer] if inner in graph.within(child))
    return shapes[inner].distance(map_box(extent) - shapes[holder])


def _laid_out(
    world: World,
    graph: RegionGraph,
    sizes: Sizes,
    sketch: Sketch | None,
    generator: np.random.Generator,
    progress: Progress,
) -> RegionLayout:
    drawn, box = drawn_shapes(world), map_box(world.climate.extent)
    outlines: Shapes = {0: box}
    notes = []
    for parent in (region for region in graph.regions if graph.children[region.id]):
        progress(parent.id / len(graph.regions), "Laying out the regions")
        family = Family(world, graph, drawn, sizes, parent.id, outlines, sketch)
        best, best_fit = None, 0.0
        # A sketch is changed by each try, so the next try is a new sketch.
        for attempt in range(1 if sketch else _TRIES):
            placed = family.place(0.88**attempt, generator)
            fit = family.fit(placed) if placed else 0.0
            if fit > best_fit:
                best, best_fit = placed, fit
            if fit > 0.85:
                break
        if best is None:
            raise NoSolutionError(
                f"There is no room for all that lies in {parent.name}; lower the sizes or counts, "
                "move the drawn outlines apart, or try another seed."
            )
        outlines |= best
        for child in (child for child in best if sizes.is_set[child]):
            if not 0.8 < (area := on_map(best[child], world.climate.extent).area) / sizes.wish[child] < 1.2:
                notes.append(_crowded(graph.regions[child], parent, area, sizes.wish[child]))
    return RegionLayout([outlines[region.id] for region in graph.regions], notes)


def _crowded(region: Region, parent: Region, area: float, wish: float) -> Note:
    text = f"{region.name} is {width_of(area):.0f} m across, not {width_of(wish):.0f}; {parent.name} is crowded."
    return Note(CROWDED, text, [Subject("region", region.id), Subject("region", parent.id)])
