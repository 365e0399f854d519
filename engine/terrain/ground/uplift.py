"""Land as rivers leave it when they have cut for as long as it has risen.

Where uplift and stream-power erosion balance, a slope is the uplift there over a power of the area that it drains.
Heights then follow from the outlets upward, with no steps in time. As in Schott and others, "Large-scale Terrain
Authoring through Interactive Erosion Simulation" (2023), the heights that are asked for set the uplift.
"""

import numpy as np
from scipy import ndimage

from ...arrays import Floats, Mask
from ..grid import SampleGrid, blurred, resized
from ..noise import fractal
from .drainage import Drainage
from .flow import Flow, draw_whims

_ROUNDS = {33: 8, 65: 8, 129: 4, 257: 3}
"""For each size. Coarse grids settle the main valleys and divides cheaply."""
_CARVED = {33: 1.0, 65: 0.9, 129: 0.55, 257: 0.4}
"""How fully each size's own valleys are cut. Real gullies are shallower than a balance would leave them."""
_UPLIFT = 26
_CONCAVITY = 0.45
_HILLSLOPE = 3e-5
"""The share of the map that a slope drains before a gully begins in it."""
_TALUS = 0.65
"""The steepest that a mountainside gets, where its rock is of the usual hardness."""
_HARDNESS_SPREAD = 0.17
_WARP = 0.7
_MATCHED_OVER = 0.09
"""The width over which the heights are matched, as a share of the extent."""
_MOST_STRETCH = 1.25
_PEAKS = 0.6
_BULK = 0.86
"""Of the land that was asked for, the share that the valleys leave. The peaks then stand about as high as asked."""
_LEAST_RELIEF = 5e-4


def dissected(target: Floats, outlets: Mask, extent: float, generator: np.random.Generator) -> Floats:
    """Spurs and valleys of about these heights, which drain to the `outlets`. Those keep their heights."""
    base = _base_level(target, outlets)
    wanted = np.maximum(target - base, 0) + np.float32(_LEAST_RELIEF * extent)
    relief = wanted[::8, ::8]
    rock = generator.integers(2**32)
    for size, rounds in _ROUNDS.items():
        grid = SampleGrid(size, extent)
        stride = (len(target) - 1) // (size - 1)
        # A river one cell wide must not fall between the samples.
        is_outlet = ndimage.maximum_filter(outlets, stride)[::stride, ::stride]
        uplift = (_UPLIFT / extent * blurred(wanted[::stride, ::stride], size / 100)).ravel()
        # Rock is harder in some places, which bends the valleys.
        noise = fractal(*grid.axes(grid.whole), np.random.default_rng(rock), extent / 7, 5, 0.8, finest=3 * grid.cell)
        steepest = _TALUS * np.exp(_HARDNESS_SPREAD * noise).ravel()
        coarser = relief = resized(relief, size) * ~is_outlet
        for done in range(rounds):
            # Finding the way out of every hollow is slow, and the finest grid has only tiny ones.
            if done or size == len(target):
                flow = Flow.downhill(relief, is_outlet, draw_whims(size, generator, 0.75))
            else:
                drainage = Drainage(grid, is_outlet, has_open_edges=False)
                drainage.route(relief, generator)
                flow = Flow.of(drainage.receivers(), size)
            drained = flow.catchments() / (size**2 * _HILLSLOPE)
            slopes = steepest * np.tanh(uplift * (1 + drained) ** -_CONCAVITY / _TALUS)
            relief = flow.climbed(slopes * flow.lengths * grid.cell, coarser.ravel()).reshape(size, size)
        relief = coarser + (relief - coarser) * _CARVED[size]
        relief = _warped(grid, relief, is_outlet, generator)
    width = _MATCHED_OVER * len(target) / 2
    shortfall = _BULK * blurred(wanted, width) / np.maximum(blurred(relief, width), 1e-9 * extent)
    # What is missing mostly lifts the land as a whole, since stretching it would make its slopes too steep.
    stretch = shortfall.clip(0.3, _MOST_STRETCH)
    relief = relief * stretch + blurred(relief, width / 3) * (shortfall - stretch).clip(0, 3)
    # A lone peak is narrower than that, and would be lost in the land around it.
    relief += _PEAKS * np.maximum(blurred(wanted, width / 5) - blurred(wanted, width), 0)
    return np.where(outlets, target, base + relief)


def _base_level(target: Floats, outlets: Mask) -> Floats:
    """A smooth surface through the outlets, which water cannot cut below."""
    distance, nearest = ndimage.distance_transform_edt(~outlets, return_indices=True)
    level = target[tuple(nearest)]
    # Two outlets' levels meet in a step halfway between them.
    for width in (2, 6, 14):
        level += (blurred(level, width) - level) * np.clip(distance / (2 * width), 0, 1)
    return level


def _warped(grid: SampleGrid, height: Floats, outlets: Mask, generator: np.random.Generator) -> Floats:
    """Bent by about a cell, away from the outlets, so that no valley keeps to one of the grid's eight ways."""
    freedom = np.clip(1 - 4 * ndimage.uniform_filter(outlets.astype(np.float32), 5), 0, 1)
    shifts = [_WARP * freedom * fractal(*grid.axes(grid.whole), generator, 24 * grid.cell, 3, 0.4) for _ in range(2)]
    return ndimage.map_coordinates(height, np.indices(height.shape) + np.array(shifts), order=1, mode="nearest")
