"""Detail at ever finer scales, after Schott and others, "Terrain Amplification using Multi-scale Erosion" (2024).

At each scale, water cuts gullies, slopes that are too steep shed talus, and sediment settles on gentle ground.
The larger forms stay as they were, so a preview shows the same valleys.
"""

import itertools
from collections.abc import Iterator

import numpy as np
from scipy import ndimage

from ...arrays import Floats
from ...progress import Progress
from ..grid import SampleGrid, Window, resized
from ..noise import fractal
from .flow import NEIGHBOURS, Flow, draw_whims

_TILE, _MARGIN = 384, 24
"""In cells. A tile fits the processor's cache, and no water runs farther than its margin."""
_UPSTREAM_ROUNDS = 4
_STEPS = 4
_TALUS = 1.05
_FADING = 0.85
_CUT = 0.05
_ROUGHNESS = 0.22


def refined(height: Floats, strength: Floats, grid: SampleGrid, seed: int, progress: Progress) -> Floats:
    """On a finer grid. `strength`, from 0 to about 1, is how readily each place erodes."""
    sizes = list(_sizes(len(height), grid.size))
    done = 0
    for size in sizes:
        # A last step that does not double the size adds less.
        share = min(1.0, (size - 1) / (len(height) - 1) - 1)
        level = SampleGrid(size, grid.extent)
        generator = np.random.default_rng([seed, 3, size])
        coarse = resized(height, size)
        # Rock differs from slope to slope, and the smallest gullies are the shallowest.
        patches = fractal(*level.axes(level.whole), generator, 90 * level.cell, 1)
        readiness = resized(strength, size).clip(0, None) * np.exp(0.4 * patches).clip(0, 1.7)
        readiness *= share * _FADING ** sizes.index(size)
        noise = fractal(*level.axes(level.whole), generator, 12 * level.cell, 3, 0.45)
        whims = draw_whims(_TILE, generator, 0.5)
        height = coarse.copy()
        for inner, outer in _tiles(size):
            progress(done / sum(one**2 for one in sizes), "Eroding")
            done += height[inner].size
            if readiness[inner].any():
                own = _whims_at(whims, outer)
                change = _weathered(coarse[outer] / level.cell, noise[outer], readiness[outer], own)
                height[inner] += level.cell * change[_within(inner, outer)]
    return resized(height, grid.size)


def _sizes(coarsest: int, finest: int) -> Iterator[int]:
    while coarsest < finest:
        coarsest = min(2 * coarsest - 1, finest)
        yield coarsest


def _tiles(size: int) -> Iterator[tuple[Window, Window]]:
    """Each tile, and the same with its margin."""
    edges = np.linspace(0, size, -(-size // _TILE) + 1).astype(int).tolist()
    for spans in itertools.product(itertools.pairwise(edges), repeat=2):
        rows, columns = (slice(first, last) for first, last in spans)
        wide_rows, wide_columns = (slice(max(first - _MARGIN, 0), min(last + _MARGIN, size)) for first, last in spans)
        yield (rows, columns), (wide_rows, wide_columns)


def _within(inner: Window, outer: Window) -> Window:
    rows, columns = (slice(a.start - b.start, a.stop - b.start) for a, b in zip(inner, outer, strict=True))
    return rows, columns


def _whims_at(whims: Floats, window: Window) -> Floats:
    """By place on the map, so that tiles agree where they overlap."""
    rows, columns = (np.arange(span.start, span.stop) % _TILE for span in window)
    return whims[:, rows][:, :, columns]


def _weathered(before: Floats, noise: Floats, readiness: Floats, whims: Floats) -> Floats:
    """The change in a tile. Heights are in cells, so a difference between neighbours is a slope."""
    before = before - before.mean()
    steepness = np.minimum(ndimage.uniform_filter(np.hypot(*np.gradient(before)), 5), 1)
    height = before + _ROUGHNESS * readiness * steepness * noise
    softness = (_CUT * readiness * steepness).ravel()
    for _ in range(_STEPS):
        flow = Flow.downhill(height, None, whims)
        power = np.sqrt(np.minimum(flow.catchments(_UPSTREAM_ROUNDS), 40))
        cut = (softness * power).reshape(height.shape)
        height -= 0.5 * cut + 0.5 * ndimage.uniform_filter(cut, 3)
        height += readiness * _talus(height, before)
    height += readiness * _sediment(height, steepness)
    change = height - before
    return change - ndimage.uniform_filter(ndimage.uniform_filter(change, 7), 7)


def _talus(height: Floats, before: Floats) -> Floats:
    """What slides between neighbours whose slope is steeper than loose rock can stand."""
    moved = np.zeros_like(height)
    for down, across in NEIGHBOURS[:2]:
        here = np.s_[: len(height) - down, : height.shape[1] - across]
        there = np.s_[down:, across:]
        drop = height[here] - height[there]
        # A cliff that was there before is bedrock, and stays.
        limit = np.maximum(np.abs(before[here] - before[there]), _TALUS)
        excess = 0.25 * (drop - np.clip(drop, -limit, limit))
        moved[here] -= excess
        moved[there] += excess
    return moved


def _sediment(height: Floats, steepness: Floats) -> Floats:
    """It fills hollows where the water slows, and leaves crests bare."""
    hollow = np.maximum(ndimage.uniform_filter(height, 3) - height, 0)
    return hollow * np.clip(1 - 2.5 * steepness, 0.15, 1)
