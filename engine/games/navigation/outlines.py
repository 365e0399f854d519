"""Regions of cells as triangles that meet edge to edge, after Recast's contours.

Each region's outline is traced along the edges of its cells, and cut into chains wherever its neighbour changes. A
corner that one region keeps is kept by all, so the simplified outlines of neighbours still match.
"""

import numpy as np
import shapely

from ...arrays import Floats, Ints, Mask, distinct_rows
from .cells import WalkableCells

_TOLERANCES = (0.95, 0.6, 0.0)
"""In cells. A region whose outline would cross itself is tried again with the next."""
_END_CORNERS = np.array([[1, 1], [0, 1], [0, 0], [1, 0]])
"""Where the edge on a cell's east, north, west and south side ends, going anticlockwise."""
_WALL = -1


def triangles_of(cells: WalkableCells, regions: Ints) -> tuple[Floats, Ints, Ints]:
    """The (V, 3) points, the (T, 3) corners of each triangle, anticlockwise, and the (T,) region that each is of."""
    outlines = _Outlines(cells, regions)
    is_kept = outlines.is_junction.copy()
    doubtful = np.ones(len(outlines.vertex), bool)
    for tolerance in _TOLERANCES:
        is_kept[outlines.simplified(doubtful, tolerance)] = True
        polygons, numbers, is_sound = outlines.polygons(is_kept)
        doubtful = ~np.isin(outlines.region, numbers[is_sound])
        if not doubtful.any():
            break

    triangles, owners = shapely.get_parts(shapely.constrained_delaunay_triangles(polygons), return_index=True)
    plans = shapely.get_coordinates(triangles).reshape(-1, 4, 2)[:, :3]
    first, second = (plans[:, 1:] - plans[:, :1]).transpose(1, 2, 0)
    is_clockwise = first[0] * second[1] < first[1] * second[0]
    plans[is_clockwise] = plans[is_clockwise, ::-1]
    used, corners = np.unique(outlines.vertex_at(numbers[owners, None], plans), return_inverse=True)
    points = outlines.points[used] * [cells.size, cells.size, 1] + np.append(cells.origin[:2], 0)
    return points, corners.reshape(-1, 3), numbers[owners]


class _Outlines:
    """Each array but `points` and `is_junction` has an entry for each edge of a region, in order around its ring.

    vertex  where the edge ends, among the `points`, whose X and Y are in cells
    """

    def __init__(self, cells: WalkableCells, regions: Ints) -> None:
        links = cells.links
        regions = np.append(regions, _WALL)
        is_edge = regions[links[:, :-1]] != regions[:-1]
        cell, side = np.nonzero(is_edge.T)
        order, self.ring = _rings(_following(cell, side, links, is_edge))
        cell, side = cell[order], side[order]
        self.region = regions[cell]
        beyond = regions[links[side, cell]]

        # A corner is as high as the highest of the cells around it, whichever of them asks.
        heights = np.append(cells.heights, -np.inf)
        across, ahead = links[side, cell], links[(side + 1) % 4, cell]
        around = cell, across, ahead, links[(side + 1) % 4, across], links[side, ahead]
        plan = np.column_stack([cells.columns[cell], cells.rows[cell]]) + _END_CORNERS[side]
        self.points, vertex = distinct_rows(np.column_stack([plan, heights[np.array(around)].max(axis=0)]))
        self.vertex = vertex
        self._width = int(plan.max()) + 2

        self._firsts = np.flatnonzero(np.diff(self.ring, prepend=-1))
        self._lasts = np.append(self._firsts[1:], len(cell)) - 1
        self._next = np.arange(1, len(cell) + 1)
        self._next[self._lasts] = self._firsts
        is_crowded = np.bincount(vertex)[vertex] > np.where(beyond == _WALL, 1, 2)
        self.is_junction = np.zeros(len(self.points), bool)
        self.is_junction[vertex[is_crowded | (beyond != beyond[self._next])]] = True
        # A ring needs two ends for its chains, and its least and greatest corner are far apart.
        for extreme in (np.minimum, np.maximum):
            self.is_junction[extreme.reduceat(vertex, self._firsts)] = True

    def simplified(self, edges: Mask, tolerance: float) -> Ints:
        """The vertices that the chains of these edges need."""
        # Each ring is laid out twice over, so that the chain which passes its first edge is whole.
        chosen = np.flatnonzero(edges)
        twice = np.tile(chosen, 2)[np.argsort(np.tile(self.ring[chosen], 2), kind="stable")]
        ends = np.flatnonzero(self.is_junction[self.vertex[twice]])
        starts, stops = ends[:-1], ends[1:]
        is_chain = self.ring[twice[starts]] == self.ring[twice[stops]]
        starts, stops = starts[is_chain], stops[is_chain]
        once = np.unique(twice[starts], return_index=True)[1]
        counts = stops[once] - starts[once] + 1
        places = np.arange(counts.sum()) + np.repeat(starts[once] - (np.cumsum(counts) - counts), counts)
        vertices = self.vertex[twice[places]]
        # A vertex's number rides along as its Z.
        coordinates = np.column_stack([self.points[vertices, :2], vertices])
        chains = shapely.linestrings(coordinates, indices=np.repeat(np.arange(len(counts)), counts))
        simpler = shapely.simplify(chains, max(tolerance, 1e-6), preserve_topology=False)
        return shapely.get_coordinates(simpler, include_z=True)[:, 2].astype(np.intp)

    def polygons(self, is_kept: Mask) -> tuple[np.ndarray, Ints, Mask]:
        """Of the kept vertices: each region's polygon, its number, and whether no outline of it crosses or is lost."""
        edges = np.flatnonzero(is_kept[self.vertex])
        counts = np.bincount(self.ring[edges], minlength=len(self._firsts))
        edges = edges[counts[self.ring[edges]] >= 3]
        whole, index = np.unique(self.ring[edges], return_inverse=True)
        rings = shapely.linearrings(self.points[self.vertex[edges], :2], indices=index)
        owners = self.region[self._firsts[whole]]
        is_shell = shapely.is_ccw(rings)
        order = np.lexsort((~is_shell, owners))
        numbers, index = np.unique(owners[order], return_inverse=True)
        drawn = shapely.polygons(rings[order], indices=index)

        # An outline may touch itself at a corner, which GEOS takes only once it is restated.
        polygons = shapely.make_valid(drawn, method="structure", keep_collapsed=False)
        signed = np.where(is_shell, 1, -1) * shapely.area(shapely.polygons(rings))
        is_sound = np.abs(shapely.area(polygons) - np.bincount(index, signed[order])) < 1e-6
        is_sound &= shapely.area(polygons) > 0
        is_sound &= ~np.isin(numbers, self.region[self._firsts[counts < 3]])
        # An edge that folds back on its neighbour takes no area with it, but does take a corner.
        corners, owner = shapely.get_coordinates(polygons, return_index=True)
        kept = self._keys(self.region[edges], self.points[self.vertex[edges]])
        found = self._keys(numbers[owner], corners)
        is_sound &= ~np.isin(numbers, np.setxor1d(kept, found) // self._width**2)
        is_sound[owner[(corners % 1).any(axis=1)]] = False
        return polygons, numbers, is_sound

    def vertex_at(self, regions: Ints, plans: Floats) -> Ints:
        keys = self._keys(self.region, self.points[self.vertex])
        order = np.argsort(keys)
        return self.vertex[
            order[np.searchsorted(keys, self._keys(regions, plans), sorter=order).clip(max=len(keys) - 1)]
        ]

    def _keys(self, regions: Ints, plans: Floats) -> Ints:
        x, y = np.moveaxis(np.rint(plans[..., :2]).astype(np.int64), -1, 0)
        return (regions.astype(np.int64) * self._width + y) * self._width + x


def _following(cell: Ints, side: Ints, links: Ints, is_edge: Mask) -> Ints:
    """For each edge, the next one with the region on its left: around this cell, straight on, or around the next."""
    last = is_edge.shape[1] - 1
    turned = (side + 1) % 4
    ahead = links[turned, cell].clip(max=last)
    cases = [is_edge[turned, cell], is_edge[side, ahead]]
    next_cell = np.select(cases, [cell, ahead], links[side, ahead])
    next_side = np.select(cases, [turned, side], (side - 1) % 4)
    return np.searchsorted(4 * cell + side, 4 * next_cell + next_side).clip(max=len(cell) - 1)


def _rings(following: Ints) -> tuple[Ints, Ints]:
    """The edges in their order around each ring, and the number of each one's ring."""
    successors = following.tolist()
    is_used = [False] * len(successors)
    order: list[int] = []
    sizes = []
    for edge in range(len(successors)):
        before = len(order)
        while not is_used[edge]:
            is_used[edge] = True
            order.append(edge)
            edge = successors[edge]
        if len(order) > before:
            sizes.append(len(order) - before)
    return np.array(order), np.repeat(np.arange(len(sizes)), sizes)
