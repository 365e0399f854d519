"""The outline of a set of cells, at a cost that follows the cells and not the box around them."""

import numpy as np
import shapely

from ...arrays import Floats, Ints, Mask, as_pairs, as_points, cross, previous_in_rings, ranges
from ..contours import edge_rings
from ..heights import CellGrid
from ..model import polygons_of

CORNER_CUT = 0.36
"""How far, in cells, the corner of a cell may lie outside a line through the middles of its sides."""


def _edge_steps(cells: Ints, width: int) -> Ints:
    """The steps east, north, west and south that have a cell on their left, as `edge_rings` takes them."""
    breaks = np.flatnonzero(np.diff(cells) != 1)
    firsts, stops = cells[np.append(0, breaks + 1)].astype(np.int64), cells[np.append(breaks, -1)].astype(np.int64) + 1
    # Along the line under a row, each end of a run above or below it changes which side has the cells.
    marks = np.concatenate([firsts, stops + width, stops, firsts + width])
    order = np.argsort(marks, kind="stable")
    marks, sides = marks[order], np.cumsum(np.where(order < 2 * len(firsts), 1, -1))[:-1]
    above, below = (ranges(marks[:-1][sides == side], np.diff(marks)[sides == side]) for side in (1, -1))
    return np.sort(np.concatenate([4 * above, 4 * stops + 1, 4 * (below + 1) + 2, 4 * (firsts + width) + 3]))


def _closed_lines(rings: list[Floats]) -> tuple[np.ndarray, Mask]:
    """Each ring through its corners alone, and whether it runs anticlockwise."""
    counts = np.array([len(ring) for ring in rings])
    points, numbers = as_points(np.concatenate(rings)), np.repeat(np.arange(len(rings)), counts)
    previous = previous_in_rings(counts)
    arriving = points - points[previous]
    is_corner = np.empty(len(points), bool)
    is_corner[previous] = arriving != arriving[previous]
    is_shell = np.bincount(numbers, cross(points[previous], points)) > 0
    points, numbers = points[is_corner], numbers[is_corner]
    # Each line ends with its first corner again.
    firsts = np.searchsorted(numbers, np.arange(len(rings)))
    ends = np.append(firsts[1:], len(points))
    closed = np.insert(np.arange(len(points)), ends, firsts)
    return np.asarray(shapely.linestrings(as_pairs(points[closed]), indices=numbers[closed])), is_shell


def outline_of(cells: Ints, grid: CellGrid, tolerance: float) -> shapely.MultiPolygon:
    """`cells` is sorted and has no repeats. The tolerance is in cells."""
    if not len(cells):
        return shapely.MultiPolygon()
    width = grid.width
    lines, is_shell = _closed_lines(edge_rings(_edge_steps(cells, width), width))
    # As lines, so that each keeps its first point and the tolerance holds all the way round.
    simple = shapely.get_parts(shapely.simplify(shapely.multilinestrings(lines), tolerance))
    points, ring = shapely.get_coordinates(simple, return_index=True)
    rings = np.asarray(shapely.linearrings(as_pairs(grid.origin + grid.cell * as_points(points)), indices=ring))
    shells, holes = rings[is_shell], rings[~is_shell]
    filled = shapely.polygons(shells)
    shell, hole = shapely.STRtree(shapely.get_point(holes, 0)).query(filled, "contains")
    innermost = np.argsort(-shapely.area(filled)[shell], kind="stable")
    owners = np.zeros(len(holes), np.intp)
    owners[hole[innermost]] = shell[innermost]
    owners = np.append(np.arange(len(shells)), owners)
    order = np.argsort(owners, kind="stable")
    shape = shapely.multipolygons(shapely.polygons(np.append(shells, holes)[order], indices=owners[order]))
    return shape if shape.is_valid else shapely.MultiPolygon(polygons_of(shapely.make_valid(shape, method="structure")))
