"""Square grids of samples over the map, and smooth resampling between any two lattices."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage
from scipy.sparse import csr_array
from scipy.spatial import KDTree

from ..arrays import Floats, Ints

Window = tuple[slice, slice]
BASE_SIZE = 257
"""The large forms are made at this size, whatever the terrain's own, so that every size shows the same land."""
_FEW = 20_000
_CATMULL_ROM = np.array([[0, 2, 0, 0], [-1, 0, 1, 0], [2, -5, 4, -1], [-1, 3, -3, 1]]) / 2


@dataclass(frozen=True)
class SampleGrid:
    """Samples run from edge to edge of a map centred on the origin. Row 0 is north, and column 0 west."""

    size: int
    extent: float

    @property
    def cell(self) -> float:
        return self.extent / (self.size - 1)

    @property
    def whole(self) -> Window:
        return slice(0, self.size), slice(0, self.size)

    def axes(self, window: Window) -> tuple[Floats, Floats]:
        """The x of each column, and the y of each row."""
        line = np.arange(self.size) * self.cell - self.extent / 2
        return line[window[1]], -line[window[0]]

    def to_cells(self, points: Floats) -> Floats:
        """(N, 2) metres as fractional (row, column)."""
        return (np.asarray(points)[:, ::-1] * [-1, 1] + self.extent / 2) / self.cell

    def to_metres(self, cells: Floats | Ints) -> Floats:
        return ((np.asarray(cells) * self.cell - self.extent / 2) * [-1, 1])[:, ::-1]

    def samples_at(self, points: Floats) -> Ints:
        """The nearest to each of (N, 2) points, counted row by row."""
        half, last = self.extent / 2, self.size - 1
        rows = ((half - points[:, 1]) / self.cell + 0.5).clip(0, last).astype(np.intp)
        return rows * self.size + ((half + points[:, 0]) / self.cell + 0.5).clip(0, last).astype(np.intp)

    def window(self, bounds: tuple[float, ...], margin: float) -> Window:
        (bottom, left), (top, right) = self.to_cells(np.reshape(bounds, (2, 2)) + np.array([[-margin], [margin]]))
        first, last = np.clip([[top, left], [bottom + 1, right + 1]], 0, self.size - 1).astype(int).tolist()
        return slice(first[0], last[0] + 1), slice(first[1], last[1] + 1)

    def sample(self, values: np.ndarray, points: Floats, kind: type | None = None) -> Floats:
        x, y = np.transpose(points)
        cells = np.array([self.extent / 2 - y, x + self.extent / 2]) / self.cell
        return ndimage.map_coordinates(values, cells, kind, order=1, mode="nearest")

    def nearest(self, points: Floats) -> tuple[Floats, Ints]:
        """For every cell, about its distance from a line of closely spaced points, and the nearest of them."""
        cells = self.to_cells(points).round().clip(0, self.size - 1).astype(int)
        numbers = np.full((self.size, self.size), -1)
        numbers[tuple(cells.T)] = np.arange(len(points))
        source = ndimage.distance_transform_edt(numbers < 0, return_distances=False, return_indices=True)
        nearest = numbers[tuple(source)]
        x, y = self.axes(self.whole)
        return np.hypot(points[nearest, 0] - x, points[nearest, 1] - y[:, None]).astype(np.float32), nearest

    def near(self, points: Floats, reach: float) -> tuple[tuple[Ints, Ints], Floats, Ints]:
        """The cells within reach of closely spaced points, each with its distance and nearest point."""
        block = max(1, int(reach / self.cell / 2))
        marked = np.zeros((self.size // block + 1,) * 2, bool)
        marked[tuple((np.clip(self.to_cells(points), 0, self.size - 1) // block).astype(int).T)] = True
        blocks = np.argwhere(ndimage.maximum_filter(marked, 2 * int(reach / self.cell / block + 1) + 1))
        cells = (block * blocks[:, None] + np.argwhere(np.ones((block, block)))).reshape(-1, 2)
        cells = cells[(cells < self.size).all(axis=1)]
        distance, nearest = KDTree(points).query(self.to_metres(cells), distance_upper_bound=reach)
        found = distance < reach
        return (cells[found, 0], cells[found, 1]), distance[found], nearest[found]


def resample(table: np.ndarray, rows: Floats, columns: Floats, wrap: bool = False) -> np.ndarray:
    """The table at every pair of fractional rows and columns, by Catmull-Rom splines along each."""
    down, across = _Taps(rows, table.shape[0], wrap), _Taps(columns, table.shape[1], wrap)
    part = np.asarray(table[down.span, across.span], np.float32)
    return down.of(np.ascontiguousarray(across.of(np.ascontiguousarray(part.T)).T))


def resized(table: np.ndarray, size: int) -> np.ndarray:
    if len(table) == size:
        return table
    positions = np.linspace(0, len(table) - 1, size)
    return resample(table, positions, positions)


def resized_bytes(table: np.ndarray, size: int) -> np.ndarray:
    """Of a mask, or of colours with their channels last."""
    if len(table) == size:
        return table
    if table.ndim == 3:
        return np.dstack([resized_bytes(table[..., channel], size) for channel in range(table.shape[2])])
    return resized(table, size).round().clip(0, 255).astype(np.uint8)


def picked(table: np.ndarray, size: int) -> np.ndarray:
    """At another size, with the nearest sample's value."""
    if len(table) == size:
        return table
    nearest = np.linspace(0, len(table) - 1, size).round().astype(int)
    return table[np.ix_(nearest, nearest)]


def blurred(values: np.ndarray, width: float) -> np.ndarray:
    """Nearly a Gaussian blur of this many cells' deviation, at a cost that does not grow with it."""
    box = 2 * round(1.2 * width) + 1
    return ndimage.uniform_filter(ndimage.uniform_filter(values, box), box)


def smoothstep(values: np.ndarray) -> np.ndarray:
    clipped = np.clip(values, 0, 1)
    return clipped * clipped * (3 - 2 * clipped)


class _Taps:
    """For each position, four rows of a table and their weights. `span` has all the rows that are used."""

    def __init__(self, positions: Floats, count: int, wrap: bool) -> None:
        whole = np.floor(positions)
        self._weights = (np.vander(positions - whole, 4, increasing=True) @ _CATMULL_ROM).astype(np.float32)
        rows = whole.astype(np.int32)[:, None] + np.arange(-1, 3, dtype=np.int32)
        rows = rows % count if wrap else np.minimum(np.maximum(rows, 0), count - 1)
        self.span = slice(int(rows.min()), int(rows.max()) + 1)
        self._rows: np.ndarray = rows - self.span.start

    def of(self, part: np.ndarray) -> np.ndarray:
        """A sparse matrix is the quickest way, but takes longer to make than a small table does to gather."""
        if len(self._rows) * part.shape[1] < _FEW:
            return np.einsum("nt,ntc->nc", self._weights, part[self._rows])
        starts = np.arange(0, self._rows.size + 1, 4, dtype=np.int32)
        return csr_array((self._weights.ravel(), self._rows.ravel(), starts), shape=(len(self._rows), len(part))) @ part
