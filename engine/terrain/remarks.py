"""The notes of a terrain: where it is not quite what its world asks for."""

from collections.abc import Iterator

import numpy as np

from ..notes import Note, Subject
from ..words import figure
from .ground.landscape import Landscape
from .model import Terrain
from .sources.opening import survey_of
from .world import SIDES

_NOTICEABLE = 0.02
"""A share of the relief of the artist's ground."""


def remarks(landscape: Landscape, terrain: Terrain) -> list[Note]:
    notes = [*terrain.world.notes, *terrain.layout.notes, *_heights(landscape, terrain), *_short_lines(terrain)]
    if survey := survey_of(terrain.world):
        own = survey(terrain.grid)
        change = float(np.abs(terrain.height - own)[~terrain.water].max(initial=0))
        if change > max(_NOTICEABLE * float(np.ptp(own)), 0.002 * terrain.grid.extent):
            text = (
                f"Your ground was raised or cut by up to {figure(change)} m, for the world's regions, lines and rules."
            )
            notes.append(Note("ground-reshaped", text))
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
        for river in (
            one for one in terrain.rivers if one.line == number and line.points and one.own + 1 < len(one.path)
        ):
            if np.linalg.norm(grid.to_metres(river.path[[river.own]]) - line.points[-1]) > 0.08 * grid.extent:
                yield Note("line-stops-short", f'The line "{line.name}" ends in another river, which it cannot cross.')
        paths = [one.path for one in (terrain.roads if line.kind == "road" else terrain.rivers) if one.line == number]
        for name, end in ((line.start, 0), (line.end if line.kind == "road" else None, -1)):
            if paths and name in SIDES and name not in terrain.world.types:
                outward = (complex(*grid.to_metres(paths[end][[end]])[0]) * np.conj(SIDES[name])).real
                if outward < 0.48 * grid.extent - grid.cell:
                    yield Note(
                        "line-stops-short",
                        f'The line "{line.name}" stops short of the {name} edge, where there is water.',
                    )
