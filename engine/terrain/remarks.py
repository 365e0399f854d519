"""The notes of a terrain: where it is not quite what its world asks for."""

from collections.abc import Iterator

import numpy as np

from ..notes import Note, Subject
from ..words import figure
from .ground.landscape import Landscape
from .model import Terrain
from .world import SIDES

_NOTICEABLE = 0.02
"""A share of the relief of the artist's ground."""


def remarks(landscape: Landscape, terrain: Terrain) -> list[Note]:
    notes = [*terrain.world.notes, *terrain.layout.notes, *_heights(landscape, terrain), *_short_lines(terrain)]
    if terrain.world.ground and any(rule.relation in ("above", "sees") for rule in terrain.world.rules):
        is_free = ~np.array([landscape.relief.is_flat(one.id) for one in terrain.graph.regions])[landscape.ids]
        change = float(np.abs(landscape.height - landscape.raw.height)[is_free].max(initial=0))
        if change > _NOTICEABLE * np.ptp(landscape.raw.height):
            notes.append(
                Note(
                    "ground-reshaped",
                    f"Your ground was raised or cut by up to {figure(change)} m, to make the rules hold.",
                )
            )
    return notes


def _heights(landscape: Landscape, terrain: Terrain) -> Iterator[Note]:
    """Where a height that the artist set cannot be had."""
    graph, relief = terrain.graph, landscape.relief
    for region in (region for region in graph.regions if relief.has_own_heights(region.id)):
        about = [Subject("region", region.id)]
        if relief.fit(region.id) < 0.5:
            text = f"{region.name} is wide enough for only {relief.fit(region.id):.0%} of its height; raise its size."
            yield Note("region-too-narrow", text, about)
        around = next((one for one in graph.ancestors(region.id) if relief.kinds[one].relief.water), None)
        if around is None or relief.kinds[region.id].relief.water:
            continue
        own = landscape.raw.height[landscape.ids == region.id]
        if len(own) and np.median(own) < relief.levels[around]:
            text = f"{region.name} would lie below {graph.regions[around].name}, and stops at the water's level."
            yield Note("region-below-water", text, [*about, Subject("region", around)])


def _short_lines(terrain: Terrain) -> Iterator[Note]:
    """A river that ends in the sea has come to its end. Other lines that stop short of their side are named."""
    grid = terrain.grid
    for number, line in enumerate(terrain.world.lines):
        paths = [one.path for one in (terrain.roads if line.kind == "road" else terrain.rivers) if one.line == number]
        for name, end in ((line.start, 0), (line.end if line.kind == "road" else None, -1)):
            if paths and name in SIDES and name not in terrain.world.types:
                outward = (complex(*grid.to_metres(paths[end][[end]])[0]) * np.conj(SIDES[name])).real
                if outward < 0.48 * grid.extent - grid.cell:
                    yield Note(
                        "line-stops-short",
                        f'The line "{line.name}" stops short of the {name} edge, where there is water.',
                    )
