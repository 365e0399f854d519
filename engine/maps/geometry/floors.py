"""The floor of level geometry that can be walked to, as a map."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from ...arrays import Floats, Ints
from ...errors import InputError
from ...progress import Progress, portion, silent
from ...words import figure
from ..model import Layer, Map, polygons_of
from .areas import Areas
from .bands import bands_of
from .columns import FINEST, columns_of
from .footing import Footing
from .layers import Layering, walk_tolerance
from .outlines import outline_of
from .portals import joined
from .settings import FloorSettings

_WALL_IN_CELL = 1.21
"""The cells by which a wall and the floor's edge may together be nearer than the middles of their cells are."""
_USUAL_CLEARANCE, _FINE_ENOUGH = 1 / 6, 1 / 15
"""As shares of the headroom."""
_MOST_CLEARANCE = 100


@dataclass(frozen=True)
class Floors:
    map: Map
    unreached: list[tuple[shapely.Polygon, float]]
    """Floor that cannot be walked to, in pieces, each with its height."""
    area: float
    cell: float
    radius: float
    """How far the layers keep from every wall and edge, at least."""
    notes: list[str]


def find_floors(
    triangles: Floats,
    settings: FloorSettings | None = None,
    radius: float | None = None,
    start: Sequence[float] | None = None,
    progress: Progress = silent,
    finest: float = FINEST,
) -> Floors:
    """From (N, 3, 3) metres: all floor that is joined to the start or, without one, to the likeliest floor.

    An automatic cell size is no less than `finest` times the headroom.
    """
    settings = settings or FloorSettings()
    settings.check_combination()
    if not len(triangles):
        raise InputError("The level has no faces; choose meshes that do.")
    columns = columns_of(triangles, settings, portion(progress, 0, 0.5), finest)
    cell, eye = columns.grid.cell, columns.ticks(settings.eye_height)
    margin = _WALL_IN_CELL + walk_tolerance(settings.headroom / cell)
    clearance = max(_USUAL_CLEARANCE * settings.headroom / cell, margin) if radius is None else radius / cell + margin
    if clearance > _MOST_CLEARANCE:
        least = figure(1.03 * clearance * cell / _MOST_CLEARANCE)
        raise InputError(f"A radius of {radius:g} m needs a cell size of {least} m or more.")
    progress(0.5, "Finding the floor")
    footing = Footing(columns, settings, clearance + 1e-9)
    if not footing.room.any():
        size = " × ".join(map(figure, np.ptp(triangles, axis=(0, 1))))
        raise InputError(
            f"Nowhere in this level of {size} m is there room to stand; "
            "check its scale, or lower the radius or the headroom."
        )
    progress(0.65, "Finding the floor")
    areas = Areas(footing, triangles)
    chosen = areas.chosen(start)
    reached = footing.areas == chosen

    layering, bands = Layering(footing, reached, eye), bands_of(footing, np.flatnonzero(reached), eye)
    layers, seams, sides, lows = list[Layer](), [], [], [band.low for band in bands]
    for number, band in enumerate(bands):
        progress(0.75 + 0.25 * number / len(bands), "Finding what blocks sight")
        layer, beside = layering.layer(band)
        beside = beside[footing.heights[beside] > band.high]
        layers.append(layer)
        seams.append(columns.grid.centres(footing.cells[beside]))
        above = np.searchsorted(lows, footing.heights[beside], side="right") - 1
        sides.append(np.column_stack([np.full(len(beside), number), above]))
    level, cut_off = joined(layers, np.concatenate(seams), np.concatenate(sides), settings.eye_height)
    unreached = cut_off + _patches(footing, areas.others(chosen))

    notes = []
    if unreached:
        area = figure(sum(patch.area for patch, _ in unreached))
        notes.append(
            f"{area} m² of floor, shown in purple, cannot be walked to. "
            "If it should be, raise the step height or the slope, or lower the radius or the headroom."
        )
    if cell > _FINE_ENOUGH * settings.headroom:
        gap = figure((2 * int(clearance) + 2) * cell)
        notes.append(
            f"At a cell size of {cell:g} m, gaps under {gap} m are closed; lower it, or leave out distant scenery."
        )
    return Floors(level, unreached, float(reached.sum()) * cell**2, cell, (clearance - margin) * cell, notes)


def _patches(footing: Footing, treads: Ints) -> list[tuple[shapely.Polygon, float]]:
    columns, patches = footing.columns, []
    terraces = (footing.heights[treads] + footing.step // 2) // max(footing.step, 1)
    order = np.argsort(terraces, kind="stable")
    for own in np.split(treads[order], np.flatnonzero(np.diff(terraces[order])) + 1) if len(treads) else ():
        height = float(columns.metres(np.quantile(footing.heights[own], 0.9)))
        shape = outline_of(footing.cells[own], columns.grid, 1.6)
        patches += [(part, height) for part in polygons_of(shape)]
    return patches
