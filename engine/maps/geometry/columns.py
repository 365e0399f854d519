"""Triangles as solid spans in upright columns, after Recast's height field.

A span holds every point of a triangle that lies in its column, so nothing is ever thinner than it really is.
Which way a face points does not matter, so meshes may be open, doubled or overlap.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from ...arrays import Floats, Ints, Mask, ranges
from ...errors import InputError
from ...progress import Progress, portion, silent
from ...threads import in_slices, mapped, together
from ...words import figure
from ..heights import CellGrid
from .settings import FloorSettings

TOP = 2**16 - 1
"""Heights are whole numbers of `Columns.tick`, up to this."""
USUAL_WORK = 22e6
MAX_WORK = 70e6
"""In fragments: what an automatic cell size allows, and what any may. The second takes about 2 GB."""
_MOST_CELLS = 2**29
FINEST, _COARSEST, _ROUGHEST_TICK = 1 / 36, 1 / 3.6, 1 / 36
"""As shares of the headroom."""
_SLOPE_WORK = 200
"""Sloping floor is cut into layers, and each cell of a contour line costs about this many fragments."""
_FRAGMENTS_AT_ONCE, _BORDER = 200_000, 4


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


def columns_of(
    triangles: Floats,
    settings: FloorSettings,
    progress: Progress,
    finest: float = FINEST,
    work: float = USUAL_WORK,
    fitted: Callable[[float], float] = float,
) -> Columns:
    """`fitted` rounds an automatic cell size up to one that suits the caller."""
    low, high = triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))
    corner = np.floor(low / settings.headroom * 1.8) * settings.headroom / 1.8
    local = np.ascontiguousarray((triangles - corner).transpose(2, 1, 0), np.float32)
    normals = np.cross(local[:, 1] - local[:, 0], local[:, 2] - local[:, 0], axis=0)
    sizes = np.linalg.norm(normals, axis=0)
    is_walkable = np.abs(normals[2]) >= sizes * (math.cos(math.radians(settings.slope)) - 1e-4)
    outline = np.ptp(local[0], axis=0) + np.ptp(local[1], axis=0)
    rises = float(np.hypot(*normals[:2, is_walkable]).sum(dtype=float)) / 2 / settings.headroom
    cell = _cell_size(
        np.abs(normals[2]) / 2,
        is_walkable,
        float(outline.sum(dtype=float)) + _SLOPE_WORK * rises,
        high - corner,
        settings,
        finest * settings.headroom,
        work,
    )
    cell = settings.cell or fitted(cell)
    tick = (
        settings.headroom
        / 360
        * math.ceil((high[2] - corner[2] + 2 * settings.headroom) / (TOP * settings.headroom / 360))
    )
    if tick > _ROUGHEST_TICK * settings.headroom:
        raise InputError(
            f"The level is {figure(high[2] - low[2])} m tall; leave out the sky and anything far above or below it."
        )
    # Half a cell off the round numbers, where walls usually stand and would otherwise fill two rows of cells.
    margin = _BORDER + 0.5
    grid = CellGrid(
        complex(*corner[:2]) - margin * cell * (1 + 1j), cell, int((high[0] - corner[0]) / cell) + 3 * _BORDER
    )
    scales = np.array([cell, cell, tick], np.float32)
    local /= scales[:, None, None]
    local[:2] += margin
    normals *= scales[:, None]

    so_far = np.cumsum(np.abs(normals[2]) / (2 * cell**2 * tick) + outline / cell + 1)
    groups = np.split(np.arange(len(so_far)), np.flatnonzero(np.diff(so_far // _FRAGMENTS_AT_ONCE)) + 1)

    def fragments_of(group: Ints) -> list[Ints]:
        # Strips run across the axis along which a triangle is longest, so that a wall's are short.
        along_y, found = np.abs(normals[0, group]) > np.abs(normals[1, group]), []
        for axes, chosen in (([0, 1, 2], group[~along_y]), ([1, 0, 2], group[along_y])):
            chosen = chosen[sizes[chosen] > 0]
            flags = is_walkable[chosen].astype(np.int64)
            strides = (1, grid.width) if axes[0] == 0 else (grid.width, 1)
            found.append(_fragments(local[:, :, chosen][axes], normals[:, chosen][axes], flags, strides))
        return found

    fragments = mapped(fragments_of, groups, portion(progress, 0, 0.8), "Measuring the level")
    keys = np.concatenate([part for parts in fragments for part in parts])
    del fragments
    if not len(keys):
        raise InputError("The level has no faces with any area.")
    # Two halves are sorted at once.
    keys.partition(half := len(keys) // 2)
    together(keys[:half].sort, keys[half:].sort)
    return Columns(grid, float(corner[2]), tick, *_merged(keys))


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


def _fragments(corners: Floats, normals: Floats, flags: Ints, strides: tuple[int, int]) -> Ints:
    """Each part of a triangle in a cell, as one number: cell, bottom, top, and whether it is walkable.

    `corners` is (axis, corner, triangle) in cells and ticks, with the axes u, v and z.
    """
    corners = np.take_along_axis(corners, corners[0].argsort(axis=0)[None], axis=1)
    (first, middle, last), rest = corners[0], corners[1:]
    counts = last.astype(np.intp) - first.astype(np.intp) + 1
    owner, strip = np.repeat(np.arange(len(counts)), counts), ranges(first.astype(np.intp), counts)
    # The part in a strip has its corners where the edges leave the strip, or at the middle corner.
    left = strip.astype(np.float32)
    ends = np.maximum(left, first[owner]), np.minimum(left + 1, last[owner])
    start, knee = first[owner], middle[owner]
    bounds = []
    for values in rest:
        long, before, after = (
            ((values[b] - values[a]) / np.maximum(corners[0, b] - corners[0, a], 1e-20))[owner]
            for a, b in ((0, 2), (0, 1), (1, 2))
        )
        at_start, at_knee = values[0][owner], values[1][owner]
        points = [at_start + long * (end - start) for end in ends]
        points += [at_knee + np.where(u < knee, before, after) * (u - knee) for u in (*ends, knee.clip(*ends))]
        bounds.append((np.minimum.reduce(points), np.maximum.reduce(points)))
    (near, far), (bottom, top) = bounds

    counts = far.astype(np.intp) - near.astype(np.intp) + 1
    row = ranges(near.astype(np.intp), counts)
    # Off the upright, the triangle's plane narrows the heights from the strip's to the cell's.
    is_upright = np.abs(normals[2]) * TOP < np.abs(normals[1]) * 8
    slopes = np.where(is_upright, 0, -normals[:2] / np.where(is_upright | (normals[2] == 0), 1, normals[2]))[:, owner]
    reach = np.where(is_upright[owner], TOP, np.abs(slopes).sum(axis=0) * 0.501)
    plane = rest[1, 0][owner] + slopes[0] * (strip + 0.5 - start) + slopes[1] * (0.5 - rest[0, 0][owner].astype(float))
    centre = np.repeat(plane, counts) + np.repeat(slopes[1], counts) * row
    reach, bottom, top = (np.repeat(values, counts) for values in (reach, bottom, top))
    lows, highs = ((np.clip(centre + side * reach, bottom, top) + 0.5).astype(np.int64) for side in (-1, 1))
    heads = np.repeat(strip * strides[0] << 34 | flags[owner], counts) + (row * strides[1] << 34)
    return (heads | lows << 18 | highs << 2).view(np.uint64)


def _merged(keys: Ints) -> tuple[Ints, ...]:
    """Fragments that touch become one span."""
    cuts = np.searchsorted(keys, keys[_FRAGMENTS_AT_ONCE::_FRAGMENTS_AT_ONCE] >> np.uint64(34) << np.uint64(34))
    parts = mapped(_spans_of, [some for some in np.split(keys, cuts) if len(some)], silent, "")
    return tuple(together(*(partial(np.concatenate, field) for field in zip(*parts, strict=True))))


def _spans_of(keys: Ints) -> list[Ints]:
    floors, tails = (keys >> np.uint64(18)).view(np.int64), (keys & np.uint64(2**18 - 1)).astype(np.int32)
    tops = np.maximum.accumulate(floors & ~TOP | tails >> 2)
    firsts = np.flatnonzero(np.append(True, floors[1:] > tops[:-1] + 1))
    lasts = np.append(firsts[1:], len(keys)) - 1
    # Each fragment carries its span's first, so that one running maximum serves all the spans.
    owners = np.repeat(firsts << 17, lasts - firsts + 1)
    walkable = np.maximum.accumulate(owners | (tails & 1) * ((tails >> 2) + 1))[lasts] & (2**17 - 1)
    heads = floors[firsts]
    fields = heads >> 16, heads & TOP, tops[lasts] & TOP, np.where(walkable, walkable - 1, -(2**18))
    return [field.astype(np.int32) for field in fields]
