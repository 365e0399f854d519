"""A world, made into ground on which its rules hold."""

import dataclasses
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import islice

from ..arrays import Floats
from ..errors import InputError, NoSolutionError
from ..notes import Note
from ..progress import Progress, portion, silent
from .checking import LINK_DEMAND, faults_of, note_of, sculpt_notes
from .faults import Failures
from .finishing import Finisher
from .grid import BASE_SIZE, SampleGrid
from .ground.landscape import Landscape, shape_landscape
from .layers import Layers
from .layout.drawn import nesting_of
from .layout.placing import has_room, plans
from .layout.sites import Sites
from .model import Terrain
from .remarks import remarks
from .rules.graph import RegionGraph
from .rules.variants import different_graphs
from .settings import TerrainSettings
from .sources.opening import survey_of
from .world import World

_LANDSCAPES = 10
"""How many layouts are given ground before a directed world is given up."""


def solve_graphs(world: World, settings: TerrainSettings, seed: int, progress: Progress = silent) -> list[RegionGraph]:
    """`settings.worlds` graphs, no two of which are isomorphic."""
    graph_seed = next(choice for choice in (settings.graph_seed, settings.layout_seed, seed) if choice is not None)
    return different_graphs(world, settings.worlds, graph_seed, nesting_of(world), progress, partial(has_room, world))


def variant_seed(seed: int, variant: int) -> int:
    """Above every seed that can be typed, so that a run's further worlds repeat no other run's."""
    return seed + (variant << 64)


def build_terrain(
    world: World,
    settings: TerrainSettings | None = None,
    seed: int = 0,
    progress: Progress = silent,
    graph: RegionGraph | None = None,
    variant: int = 0,
    layers: Layers | None = None,
) -> Terrain:
    """The terrain of the first graph for this seed, or of `graph`. Each `variant` has other outlines and noise.

    The artist's `layers` go over it last, and a note names each rule that they break.
    """
    settings = settings or TerrainSettings()
    graph = graph or solve_graphs(world, settings, seed, portion(progress, 0, 0.05))[0]
    survey: Callable[[SampleGrid], Floats] | None = survey_of(world)
    base_grid = SampleGrid(BASE_SIZE, world.climate.extent)
    sites = Sites(base_grid, survey(base_grid)) if survey else None
    layout_seed = variant_seed(seed if settings.layout_seed is None else settings.layout_seed, variant)
    failures = Failures()
    notes: list[Note] = []
    for plan in islice(plans(world, graph, layout_seed, sites, failures, portion(progress, 0.05, 0.1)), _LANDSCAPES):
        stage = portion(progress, 0.1, 0.25)
        landscape = shape_landscape(
            world, graph, plan, survey, not settings.no_erosion, variant_seed(seed, variant), stage
        )
        if world.is_directed and settings.size != BASE_SIZE and not _holds_in_preview(landscape, failures):
            continue
        finisher = Finisher(landscape, settings.size, portion(progress, 0.25, 0.8))
        terrain = finisher.terrain(portion(progress, 0.8, 0.97))
        faults = faults_of(terrain)
        if faults and world.is_directed:
            failures.record(faults)
            if settings.size != BASE_SIZE and not notes:
                text = f"This size has another layout than size {BASE_SIZE}, whose own broke {faults[0].demand} here."
                notes.append(Note("layout-differs", text))
            continue
        # A world that gives no direction has one layout only, and is not refused for a steep road.
        if parted := next((fault for fault in faults if fault.demand == LINK_DEMAND), None):
            raise NoSolutionError(f"There can be no road, because {parted.detail}; draw both on one side of it.")
        opening = "A road could not keep to road_grade, which a larger size may allow"
        notes += [note_of("road-too-steep", opening, fault) for fault in faults]
        terrain = dataclasses.replace(terrain, notes=[*remarks(landscape, terrain), *notes])
        return _with_layers(terrain, finisher, layers, settings.settle) if layers else terrain
    raise failures.error(", raise the size" if settings.size < BASE_SIZE or notes else "")


def _holds_in_preview(landscape: Landscape, failures: Failures) -> bool:
    """Every size passes over the layouts that fail at the base size, so that all of them agree."""
    # Its regions may be too small for that size.
    with suppress(InputError):
        if faults := faults_of(Finisher(landscape, BASE_SIZE, silent).terrain(silent)):
            failures.record(faults)
            return False
    return True


def _with_layers(terrain: Terrain, finisher: Finisher, layers: Layers, settles: bool) -> Terrain:
    notes, sculpt = terrain.notes, layers.sculpt_at(terrain.grid.size)
    if sculpt is not None:
        if settles:
            terrain = finisher.terrain(silent, sculpt, terrain.anchors)
        else:
            height = terrain.height + sculpt
            terrain = dataclasses.replace(terrain, height=height, water=terrain.water_at(height))
        notes = [*sculpt_notes(terrain), *notes]
    return dataclasses.replace(terrain, notes=notes, layers=layers)
