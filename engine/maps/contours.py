"""The outlines of a mask. Row 0 is the bottom, and cell (row, column) spans a unit square from there."""

import numpy as np
import shapely
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, connected_components

from ..arrays import Floats, Ints, Mask
from ..errors import InputError
from .limits import MAX_OUTLINE_PIXELS
from .parts import Parts

# East, north, west and south as (x, y), and the cell to the left of such a step from a corner.
_STEPS = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])
_LEFT_CELLS = np.array([(0, 0), (-1, 0), (-1, -1), (0, -1)])


def contours(mask: Mask, part_walls: bool = False) -> list[list[Floats]]:
    """For each area, its outer ring and holes, through the middle of every cell side on its edge.

    Cells that meet only at a corner are never connected there. The two walls at such a corner are one
    ring, unless `part_walls` asks for rings that never touch themselves. Only the edge is ever held as
    numbers, which on a large picture is several times quicker and smaller than marching squares.
    """
    keys, width = _edge_steps(mask), mask.shape[1] + 1
    if not len(keys):
        return []
    corners, heading = _decoded(keys, width)
    column, row = (corners + _LEFT_CELLS[heading]).T
    labels = Parts(mask).at(row, column)
    rings, first_steps = _rings(corners, heading, width, labels if part_walls else None)
    areas: dict[int, list[Floats]] = {}
    # Steps are sorted from the bottom row up, so an area's outer ring comes before its holes.
    for label, ring in zip(labels[first_steps].tolist(), rings, strict=True):
        areas.setdefault(label, []).append(ring)
    return list(areas.values())


def edge_rings(keys: Ints, width: int) -> list[Floats]:
    """The same rings from sorted steps: 4 × the number of the first corner, in rows of `width`, + the heading."""
    return _rings(*_decoded(keys, width), width, None)[0]


def _rings(corners: Ints, heading: Ints, width: int, labels: Ints | None) -> tuple[list[Floats], Ints]:
    """Each ring, and the step that it begins with."""
    order, starts = _cycles(_successors(corners, heading, width, labels))
    return np.split((corners + _STEPS[heading] / 2)[order], starts[1:]), order[starts]


def _decoded(keys: Ints, width: int) -> tuple[Ints, Ints]:
    """The (x, y) that each step starts from, and its heading."""
    return np.column_stack(np.divmod(keys // 4, width)[::-1]), keys % 4


def _edge_steps(mask: Mask) -> Ints:
    """Each unit step with the mask on its left, as `edge_rings` takes them."""
    padded = np.pad(mask, 1)
    around = (padded[1:, 1:], padded[1:, :-1], padded[:-1, :-1], padded[:-1, 1:])
    starts = [around[heading] > around[heading - 1] for heading in range(4)]
    if sum(map(np.count_nonzero, starts)) > MAX_OUTLINE_PIXELS:
        raise InputError(
            f"The outlines pass the limit of {MAX_OUTLINE_PIXELS:,} pixels or cells in length; "
            "crop the plan, or raise the smallest feature of a picture."
        )
    return np.sort(np.concatenate([4 * np.flatnonzero(start) + heading for heading, start in enumerate(starts)]))


def _successors(corners: Ints, heading: Ints, width: int, labels: Ints | None) -> Ints:
    keys, ends = 4 * (corners @ [1, width]) + heading, 4 * ((corners + _STEPS[heading]) @ [1, width])
    first, last = np.searchsorted(keys, ends), np.searchsorted(keys, ends + 4) - 1
    # Two steps leave a corner where cells meet diagonally. The left one stays with this cell.
    left = np.where(heading[last] == (heading + 1) % 4, last, first)
    right = first + last - left
    return left if labels is None else np.where(labels[right] == labels, right, left)


def _cycles(successors: Ints) -> tuple[Ints, Ints]:
    """The members of each cycle in order from its lowest, end to end, and where each cycle starts among them."""
    count = len(successors)

    def graph(following: Ints) -> csr_array:
        return csr_array((np.ones(count), following, np.arange(count + 1)), shape=(count, count))

    cycle = connected_components(graph(successors), directed=False)[1]
    firsts, sizes = np.unique(cycle, return_index=True, return_counts=True)[1:]
    # Each cycle's last step is led on to the next cycle, so that one compiled walk lists them all.
    chained = np.where(successors == firsts[cycle], np.roll(firsts, -1)[cycle], successors)
    return breadth_first_order(graph(chained), 0, return_predecessors=False), np.cumsum(sizes) - sizes


def cell_areas(mask: Mask) -> list[shapely.Polygon]:
    """The areas of a mask with the exact, stepped outline of its cells."""
    outlines = contours(mask, part_walls=True)
    return [shapely.Polygon(cell_corners(outer), list(map(cell_corners, holes))) for outer, *holes in outlines]


def cell_corners(ring: Floats) -> Floats:
    """The cell corners that a contour cuts off. A side's midpoint is whole in one coordinate only."""
    following = np.roll(ring, -1, axis=0)
    turns = (ring != following).all(axis=1)
    return np.where(ring % 1 == 0, ring, following)[turns]
