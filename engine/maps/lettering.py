"""Room names written on a plan are not obstacles."""

import numpy as np
import shapely
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

_TALLEST_LETTER = 0.05
"""As a share of the floor's longer side."""


def without_lettering(floor: shapely.Polygon) -> tuple[shapely.Polygon, int]:
    """Fill the holes that stand in words; also how many there were.

    A word is three or more small holes, level with each other and closer than their own height,
    a third or more of which are thin and bent as letters are. A row of columns is not.
    """
    holes = np.asarray(shapely.polygons(shapely.get_rings(floor)[1:]))
    if len(holes) < 3:
        return floor, 0
    left, bottom, right, top = shapely.bounds(holes).T
    size = np.ptp(np.reshape(floor.bounds, (2, 2)), axis=0).max()
    height = top - bottom
    small = np.flatnonzero((height < _TALLEST_LETTER * size) & (right - left < 4 * height))
    reach = shapely.box(left - 0.7 * height, bottom, right + 0.7 * height, top)[small]
    first, second = small[shapely.STRtree(holes[small]).query(reach)]
    level = np.abs(bottom[first] - bottom[second]) < 0.35 * np.maximum(height[first], height[second])
    links = coo_array((np.ones(level.sum()), (first[level], second[level])), shape=(len(holes),) * 2)
    word = connected_components(links, directed=False)[1]

    bent = shapely.area(holes) < 0.7 * shapely.area(shapely.convex_hull(holes))
    letters = np.bincount(word)
    written = ((letters >= 3) & (3 * np.bincount(word, bent) >= letters))[word]
    # Dots, commas and short words beside a word go with it.
    lines = shapely.box(left - height, bottom - height / 2, right + height, top + height / 2)[written]
    written[shapely.STRtree(holes).query(lines, "contains")[1]] = True
    kept = [hole.exterior for hole in holes[~written]]
    return shapely.Polygon(floor.exterior, kept), int(written.sum())
