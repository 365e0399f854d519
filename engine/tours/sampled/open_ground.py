"""Land as a tour's ground: a grid of heights, with water, steep slopes and roads."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import shapely
from scipy import ndimage

from ...arrays import Floats, Ints, Mask, ranges
from ...errors import InputError
from ...maps.geometry.settings import FloorSettings
from ...meshes.cutting import normals_of
from ...meshes.rays import UP, Rays
from ...model.routes import Stretch
from ...networks import components, network
from ...notes import Note
from .ground import FloorSamples, SampledGround, Trail

LARGEST_SIDE = 1025
"""Of the grid of heights."""
_NODES_A_SIDE = 257
_CLIMB_COST = 4
"""A metre up or down counts as so many along."""
_ROAD_COST = 0.6
_OPEN_AREA = 3000
"""In square headrooms: a hectare for a person."""
_LEAST_SLOPE = 0.5
"""Degrees. What is flatter was built."""
_OFF_THE_GROUND = 0.15
"""In eye heights: how far a trail's line may be above or below the ground."""


@dataclass(frozen=True)
class LandHeights:
    """Rows run north and columns east, from the `origin`."""

    heights: Floats
    origin: tuple[float, float]
    cell: float
    is_wet: Mask
    """Also where there is no ground at all."""
    roads: Sequence[Ints] = field(default_factory=list)
    """Each is (N, 2) neighbouring rows and columns."""

    @classmethod
    def under(cls, rays: Rays, finest: float) -> "LandHeights":
        """The top of whatever a level has in each place."""
        low, high = rays.bounds
        cell = max((high - low)[:2].max() / (LARGEST_SIDE - 1), finest)
        xs, ys = (np.arange(low[axis] + cell / 100, high[axis], cell) for axis in (0, 1))
        starts = np.stack([*np.meshgrid(xs, ys), np.full((len(ys), len(xs)), high[2] + 1)], axis=-1)
        depth = high[2] - low[2] + 2
        falls = rays.distances(starts.reshape(-1, 3), -UP, depth).reshape(len(ys), len(xs))
        return cls(high[2] + 1 - falls, (xs[0], ys[0]), cell, falls >= depth)

    def points(self, cells: Floats | Ints) -> Floats:
        """On the ground, from (N, 2) rows and columns, which may be fractions."""
        heights = ndimage.map_coordinates(self.heights, cells.T.astype(float), float, order=1, mode="nearest")
        return np.column_stack([cells[:, ::-1] * self.cell + np.array(self.origin), heights])

    def triangles(self) -> Floats:
        rows, columns = self.heights.shape
        points = self.points(np.indices((rows, columns)).reshape(2, -1).T).astype(np.float32)
        firsts = np.arange(rows * columns, dtype=np.int32).reshape(rows, columns)[:-1, :-1].reshape(-1, 1, 1)
        return points[(firsts + np.array([[0, 1, columns + 1], [0, columns + 1, columns]], np.int32)).reshape(-1, 3)]


def is_open_ground(triangles: Floats, floors: FloorSettings) -> bool:
    """Whether most of its floor is slopes, and those are vast."""
    normals = normals_of(triangles)
    areas = np.abs(normals[:, 2]) / 2
    slopes = np.degrees(np.arctan2(np.hypot(normals[:, 0], normals[:, 1]), 2 * areas))
    sloping = areas[(slopes > _LEAST_SLOPE) & (slopes <= floors.slope)].sum()
    return bool(sloping > max(_OPEN_AREA * floors.headroom**2, areas.sum() / 2))


def open_ground(
    land: LandHeights,
    rays: Rays,
    floors: FloorSettings,
    start: Sequence[float] | None,
    by_road: bool,
    notes: list[Note],
) -> SampledGround:
    """The land that is joined to the `start`; or else the largest. `by_road`, the nodes are on its roads alone."""
    web = _Web(land, floors)
    points, is_on_road = land.points(web.cells), np.arange(len(web.cells)) >= web.lattice_count
    may_walk = is_on_road if by_road else np.ones(len(points), bool)
    if not may_walk.any():
        advice = "tour it on foot" if by_road else "raise the slope"
        raise InputError(f"This land has no {'roads' if by_road else 'ground to stand on'}; {advice}.")
    is_way = may_walk[web.tails] & may_walk[web.heads]
    groups = components(len(points), web.tails[is_way], web.heads[is_way])
    walkable = np.flatnonzero(may_walk)
    first = walkable[np.bincount(groups)[groups[walkable]].argmax()]
    if start is not None:
        first = walkable[np.hypot(*(points[walkable, :2] - start[:2]).T).argmin()]
    kept = np.flatnonzero(groups == groups[first])
    lands = components(len(points), web.tails, web.heads)
    is_reached = (lands == lands[first])[: web.lattice_count]
    if not is_reached.any():
        raise InputError("There is no ground to walk on around the start; choose another, or raise the slope.")

    if by_road and len(kept) < len(walkable):
        text = f"{1 - len(kept) / len(walkable):.0%} of the roads do not join these; to tour those, start on one."
        notes = [*notes, Note("other-roads", text)]

    ways = points[web.heads] - points[web.tails]
    costs = np.linalg.norm(ways, axis=1) + _CLIMB_COST * np.abs(ways[:, 2])
    costs *= np.where(is_on_road[web.tails] & is_on_road[web.heads], _ROAD_COST, 1)
    one_way = network(len(points), web.tails[is_way], web.heads[is_way], costs[is_way])[kept][:, kept]
    return SampledGround(
        nodes=points[kept],
        network=one_way.maximum(one_way.T).tocsr(),
        merits=points[kept, 2],
        start=None if start is None else int(np.searchsorted(kept, first)),
        trail_through=lambda legs: web.trail([kept[leg] for leg in legs], _OFF_THE_GROUND * floors.eye_height),
        samples=web.samples(np.flatnonzero(is_reached)),
        unreached=web.samples(np.flatnonzero(~is_reached)),
        spacing=web.stride * land.cell,
        cell=land.cell,
        rays=rays,
        eye_height=floors.eye_height,
        radius=0.0,
        is_open=True,
        notes=notes,
    )


class _Web:
    """Nodes on a lattice and along the roads. Two are joined if every cell between them can be walked."""

    def __init__(self, land: LandHeights, floors: FloorSettings) -> None:
        self._land = land
        shape = land.heights.shape
        if min(shape) < 2:
            raise InputError("This land is too narrow to tour; check its scale.")
        self.stride = max(math.ceil((max(shape) - 1) / (_NODES_A_SIDE - 1)), round(floors.headroom / 2 / land.cell), 1)
        # Each axis counts its steeper side, or the foot and the top of a wall would pass for slopes.
        rises = [np.abs(np.diff(land.heights, axis=axis)) for axis in (0, 1)]
        north = np.maximum(np.pad(rises[0], ((1, 0), (0, 0))), np.pad(rises[0], ((0, 1), (0, 0))))
        east = np.maximum(np.pad(rises[1], ((0, 0), (1, 0))), np.pad(rises[1], ((0, 0), (0, 1))))
        self._is_open = ~land.is_wet & (np.hypot(north, east) <= land.cell * math.tan(math.radians(floors.slope)))

        lattice = np.argwhere(self._is_open[:: self.stride, :: self.stride])
        self.lattice_count = len(lattice)
        numbers = np.full(np.add(shape, self.stride - 1) // self.stride + 2, -1)
        numbers[tuple(lattice.T)] = np.arange(len(lattice))
        on_roads, road_numbers = np.unique(np.vstack([np.empty((0, 2), int), *land.roads]), axis=0, return_inverse=True)
        self.cells = np.vstack([lattice * self.stride, on_roads])

        pairs = [
            (np.arange(len(lattice)), numbers[tuple((lattice + way).T)]) for way in ((0, 1), (1, 0), (1, 1), (1, -1))
        ]
        pairs.append(
            (len(lattice) + np.arange(len(on_roads)), numbers[tuple(np.rint(on_roads / self.stride).astype(int).T)])
        )
        tails, heads = np.hstack([np.array(pair) for pair in pairs])
        tails, heads = tails[heads >= 0], heads[heads >= 0]
        is_clear = self._are_clear(self.cells[tails], self.cells[heads])
        # A road can always be walked, whatever it crosses.
        along = len(lattice) + road_numbers.ravel()
        goes_on = ~np.isin(np.arange(1, len(along)), np.cumsum([len(road) for road in land.roads]))
        self.tails = np.append(tails[is_clear], along[:-1][goes_on])
        self.heads = np.append(heads[is_clear], along[1:][goes_on])

    def samples(self, nodes: Ints) -> FloorSamples:
        land, cells = self._land, self.cells[nodes]
        corners = cells[:, None] + self.stride / 2 * np.array([[-1, -1], [-1, 1], [1, 1], [1, -1]])
        areas = np.full(len(cells), (self.stride * land.cell) ** 2)
        return FloorSamples(land.points(cells), areas, land.points(corners.reshape(-1, 2)).reshape(-1, 4, 3))

    def trail(self, legs: Sequence[Ints], tolerance: float) -> Trail:
        lines = [self._draped(self._pulled(leg), tolerance) for leg in legs]
        points = np.vstack([lines[0][:1], *(line[1:] for line in lines)])
        return Trail(points, [Stretch("walk", 0, len(points) - 1)], np.cumsum([len(line) - 1 for line in lines]))

    def _pulled(self, leg: Ints) -> Ints:
        """(N, 2) cells, without the zigzags of the lattice. A road is kept to."""
        cells, kept = self.cells[leg], np.arange(len(leg))
        for turn in range(6):
            tried = np.arange(1 + turn % 2, len(kept) - 1, 2)
            tried = tried[leg[kept[tried]] < self.lattice_count]
            kept = np.delete(kept, tried[self._are_clear(cells[kept[tried - 1]], cells[kept[tried + 1]])])
        return cells[kept]

    def _draped(self, cells: Ints, tolerance: float) -> Floats:
        lines = [self._land.points(cells[:1])]
        for pair in itertools.pairwise(cells):
            points = self._land.points(np.linspace(*pair, np.abs(pair[1] - pair[0]).max() + 1))
            if len(points) > 2:
                along = np.hypot(*(points - points[0])[:, :2].T)
                profile = shapely.simplify(shapely.linestrings(along, points[:, 2]), tolerance, preserve_topology=False)
                points = points[np.searchsorted(along, shapely.get_coordinates(profile)[:, 0])]
            lines.append(points[1:])
        return np.vstack(lines)

    def _are_clear(self, tails: Ints, heads: Ints) -> Mask:
        """Whether each straight line between two cells is on open ground all the way."""
        if not len(tails):
            return np.zeros(0, bool)
        counts = 2 * np.abs(heads - tails).max(axis=1) + 1
        shares = ranges(0 * counts, counts) / np.repeat((counts - 1).clip(1), counts)
        cells = np.repeat(tails, counts, axis=0) + shares[:, None] * np.repeat(heads - tails, counts, axis=0)
        is_open = self._is_open[tuple(np.rint(cells).astype(np.intp).T)]
        return np.logical_and.reduceat(is_open, np.cumsum(counts) - counts)
