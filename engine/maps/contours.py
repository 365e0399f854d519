"""The outlines of a mask. Row 0 is the bottom, and cell (row, column) spans a unit square from there."""

import contourpy
import numpy as np
import shapely

from ..arrays import Floats, Mask
from .model import polygons_of
from .repair import solid


def contours(mask: Mask) -> list[list[Floats]]:
    """For each area, its outer ring and holes, through the middle of every cell side on its edge.

    Cells that meet only at a corner are not connected.
    """
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    if not len(rows):
        return []
    window = np.pad(mask[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1], 1)
    # A level just above a half is what parts diagonal neighbours.
    points, offsets = contourpy.contour_generator(z=window, fill_type="OuterOffset").filled(0.501, 2)[:2]
    shift = np.array([columns[0], rows[0]]) - 0.5
    return [
        [ring[:-1] for ring in np.split(np.round(2 * np.asarray(area)) / 2 + shift, np.asarray(starts)[1:-1])]
        for area, starts in zip(points, offsets, strict=True)
    ]


def cell_areas(mask: Mask) -> list[shapely.Polygon]:
    """The areas of a mask with the exact, stepped outline of its cells."""
    areas = []
    for rings in contours(mask):
        outer, *holes = map(cell_corners, rings)
        areas += polygons_of(solid(shapely.Polygon(outer, holes)))
    return areas


def cell_corners(ring: Floats) -> Floats:
    """The cell corners that a contour cuts off. A side's midpoint is whole in one coordinate only."""
    following = np.roll(ring, -1, axis=0)
    turns = (ring != following).all(axis=1)
    return np.where(ring % 1 == 0, ring, following)[turns]
