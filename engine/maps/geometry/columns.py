"""Triangles as solid spans in upright columns, after Recast's height field.

A span holds every point of a triangle that lies in its column, so nothing is ever thinner than it really is.
Which way a face points does not matter, so meshes may be open, doubled or overlap.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Floats, Ints, Mask
from ...errors import InputError
from ...progress import Progress, portion
from ...threads import in_slices
from ...words import figure
from ..heights import CellGrid
from .fragments import TOP, Faces, merged
from .settings import FloorSettings

USUAL_WORK = 22e6
MAX_WORK = 70e6
"""In fragments: what an automatic cell size allows, and what any may. The second takes about 2 GB."""
_MOST_CELLS = 2**29
FINEST, _COARSEST, _ROUGHEST_TICK = 1 / 36, 1 / 3.6, 1 / 36
"""As shares of the headroom."""
_SLOPE_WORK = 200
"""Sloping floor is cut into layers, and each cell of a contour line costs about this many fragments."""
_BORDER = 4
MARGIN = _BORDER + 0.5
"""In cells. It is half a cell off the round numbers, where walls usually stand and would otherwise fill two rows."""


@dataclass(frozen=True)
class Columns:
    """One entry for each span, sorted by cell and height.

    `walkable` is the height of its highest surface that is not too steep, and negative without one.
    """

    grid: CellGrid
    base: float
    tick: float
    cells: Ints
    lows: Ints
    highs: Ints
    walkable: Ints

    def metres(self, ticks: Ints | float) -> Floats:
        return self.base + self.tick * np.asarray(ticks, float)

    def ticks(self, length: float) -> int:
        return round(length / self.tick)

    @cached_property
    def _keys(self) -> Ints:
        keys = np.empty(len(self.cells), np.int64)
        in_slices(
            lambda some: np.bitwise_or(self.cells[some].astype(np.int64) << 16, self.highs[some], keys[some]), len(keys)
        )
        return keys

    def is_solid(self, cells: Ints, lows: Ints, highs: Ints) -> Mask:
        """Whether anything is in each cell between these heights."""
        span = np.searchsorted(self._keys, cells.astype(np.int64) << 16 | lows.clip(0, TOP)).clip(
            max=len(self.cells) - 1
        )
        return (self.cells[span] == cells) & (self.lows[span] <= highs) & (self.highs[span] >= lows)


def work_of(triangles: Floats, cell: float) -> float:
    """About how many fragments these make."""
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    outline = np.ptp(triangles[..., :2], axis=1).sum()
    return float(np.abs(normals[:, 2]).sum() / cell**2 + outline / cell + len(triangles))


@dataclass(frozen=True)
class ColumnFrame:
    """Where the columns stand. The `corner` is in the middle of a cell, at the height of tick 0."""

    corner: Floats
    grid: CellGrid
    tick: float

    def fragments_of(self, faces: Faces, progress: Progress) -> list[Ints]:
        """The faces are measured from the corner."""
        return faces.fragments(self.grid.cell, self.tick, MARGIN, self.grid.width, progress)

    def columns_of(self, fragments: list[Ints]) -> Columns:
        spans = merged(fragments)
        if not len(spans.cells):
            raise InputError("The level has no faces with any area.")
        return Columns(self.grid, float(self.corner[2]), self.tick, *spans)


def columns_of(
    triangles: Floats,
    settings: FloorSettings,
    progress: Progress,
    finest: float = FINEST,
    work: float = USUAL_WORK,
    fitted: Callable[[float], float] = float,
) -> Columns:
    """`fitted` rounds an automatic cell size up to one that suits the caller."""
    box = np.array([triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))])
    faces = Faces(triangles - _corner(box, settings), settings.slope)
    frame = frame_for(faces, 1, box, settings, finest, work, fitted)
    return frame.columns_of(frame.fragments_of(faces, portion(progress, 0, 0.8)))


def frame_for(
    faces: Faces,
    copies: Ints | int,
    box: Floats,
    settings: FloorSettings,
    finest: float,
    work: float,
    fitted: Callable[[float], float] = float,
) -> ColumnFrame:
    """For a level within the (2, 3) `box` that has so many `copies` of each face."""
    corner, (low, high), headroom = _corner(box, settings), box, settings.headroom
    rises = float((np.hypot(*faces.normals[:2]) * copies)[faces.is_walkable].sum(dtype=float)) / 2 / headroom
    length = float((faces.outlines * copies).sum(dtype=float)) + _SLOPE_WORK * rises
    areas = np.abs(faces.normals[2]) / 2 * copies
    cell = _cell_size(areas, faces.is_walkable, length, high - corner, settings, finest * headroom, work)
    cell = settings.cell or fitted(cell)
    tick = headroom / 360 * math.ceil((high[2] - corner[2] + 2 * headroom) / (TOP * headroom / 360))
    if tick > _ROUGHEST_TICK * headroom:
        raise InputError(
            f"The level is {figure(high[2] - low[2])} m tall; leave out the sky and anything far above or below it."
        )
    width = int((high[0] - corner[0]) / cell) + 3 * _BORDER
    return ColumnFrame(corner, CellGrid(complex(*corner[:2]) - MARGIN * cell * (1 + 1j), cell, width), tick)


def _corner(box: Floats, settings: FloorSettings) -> Floats:
    """In whole metres, for the usual headroom."""
    return np.floor(box[0] / settings.headroom * 1.8) * settings.headroom / 1.8


def _cell_size(
    areas: Floats,
    is_walkable: Mask,
    length: float,
    extent: Floats,
    settings: FloorSettings,
    finest: float,
    allowed: float,
) -> float:
    """Work is counted in fragments, and a cell that may be floor costs as much again."""
    area = float(areas.sum(dtype=float) + areas[is_walkable].sum(dtype=float))

    def least(work: float) -> float:
        return max(
            (length + math.sqrt(length**2 + 4 * work * area)) / (2 * work),
            math.sqrt((extent[0] + 1) * (extent[1] + 1) / _MOST_CELLS),
            max(extent[:2]) / 2**16,
        )

    size = f"{figure(extent[0])} × {figure(extent[1])} m"
    if settings.cell is None and least(allowed) <= _COARSEST * settings.headroom:
        return float(f"{math.ceil(max(least(allowed) / finest, 1) * 5 - 1e-9) * finest / 5:.6g}")
    if settings.cell is None:
        raise InputError(
            f"The level, {size}, is too large to find doorways in; leave out ground planes and sky, or set a cell size."
        )
    if settings.cell < least(MAX_WORK):
        raise InputError(f"For a level of {size}, the cell size must be {figure(1.01 * least(MAX_WORK))} m or more.")
    return settings.cell
