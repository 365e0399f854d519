"""The outline of a set of cells, at a cost that follows the cells and not the box around them."""

import numpy as np
import shapely

from ...arrays import Ints, as_pairs, as_points, cross
from ..contours import edge_rings
from ..heights import CellGrid
from ..model import polygons_of

CORNER_CUT = 0.36
"""How far, in cells, the corner of a cell may lie outside a line through the middles of its sides."""


def outline_of(cells: Ints, grid: CellGrid, tolerance: float) -> shapely.MultiPolygon:
    """`cells` is sorted and has no repeats. The tolerance is in cells."""
    if not len(cells):
        return shapely.MultiPolygon()
    width, cells = grid.width, cells.astype(np.int64)
    # The steps east, north, west and south that have a cell on their left, by the corner that they start from.
    steps = []
    for heading, (neighbour, start) in enumerate(((-width, 0), (1, 1), (width, width + 1), (-1, width))):
        beside = cells[np.searchsorted(cells, cells + neighbour).clip(max=len(cells) - 1)]
        steps.append(4 * (cells[beside != cells + neighbour] + start) + heading)
    lines, is_shell = [], []
    for ring in edge_rings(np.sort(np.concatenate(steps)), width):
        points = as_points(ring)
        onward = np.roll(points, -1) - points
        points = points[onward != np.roll(onward, 1)]
        lines.append(as_pairs(np.append(points, points[0])))
        is_shell.append(cross(points, np.roll(points, -1)).sum() > 0)
    # As lines, so that each keeps its first point and the tolerance holds all the way round.
    simple = shapely.get_parts(shapely.simplify(shapely.MultiLineString(lines), tolerance))
    points, ring = shapely.get_coordinates(simple, return_index=True)
    rings = np.asarray(shapely.linearrings(as_pairs(grid.origin + grid.cell * as_points(points)), indices=ring))
    shells, holes = rings[is_shell], rings[np.logical_not(is_shell)]
    filled = shapely.polygons(shells)
    shell, hole = shapely.STRtree(shapely.get_point(holes, 0)).query(filled, "contains")
    innermost = np.argsort(-shapely.area(filled)[shell], kind="stable")
    owners = np.zeros(len(holes), np.intp)
    owners[hole[innermost]] = shell[innermost]
    owners = np.append(np.arange(len(shells)), owners)
    order = np.argsort(owners, kind="stable")
    shape = shapely.multipolygons(shapely.polygons(np.append(shells, holes)[order], indices=owners[order]))
    return shape if shape.is_valid else shapely.MultiPolygon(polygons_of(shapely.make_valid(shape, method="structure")))
