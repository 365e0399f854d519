"""The level ground of towns, castles and marshes, cut into the eroded land."""

import numpy as np

from ...arrays import Floats, Ints
from ..grid import SampleGrid, smoothstep
from .relief import RawGround, ReliefField

_BANK_SLOPE = 0.3


def platform_level(relief: ReliefField, region: int, height: Floats, ids: Ints) -> float:
    """A town takes the middle of the ground under it, and a castle the top."""
    kind, ground = relief.kinds[region], height[ids == region]
    level = float(np.quantile(ground, 0.85 if kind.traits.is_perched else 0.45)) if len(ground) else 0.0
    return level + sum(kind.relief.height) / 2


def level_marshes(relief: ReliefField, ground: RawGround, height: Floats, ids: Ints) -> Floats:
    """Each is as low as the lowest of its ground, but for its hummocks. Returns how level each sample is made."""
    levelled = np.zeros_like(height)
    for region in (one for one in relief.distances if relief.kinds[one].traits.form == "flat" and (ids == one).any()):
        field = relief.distances[region]
        window, distance = field.on(ground.grid, exact_edge=False)
        level = np.quantile(height[ids == region], 0.08) + relief.own_heights(region, ground.grid, window)
        weight = smoothstep(1 + distance / field.reach) * ground.freedom[window]
        height[window] += weight * (level - height[window])
        np.maximum(levelled[window], weight, out=levelled[window])
    return levelled


def level_platforms(
    relief: ReliefField,
    grid: SampleGrid,
    height: Floats,
    slack: Floats,
    levels: dict[int, float],
    bank: float | None = None,
) -> Floats:
    """Changes `height`. A `bank` is as wide as its height needs unless given. Returns how level each sample is made."""
    levelled = np.zeros_like(height)
    for region in relief.platforms:
        field = relief.distances[region]
        window, distance = field.on(grid, exact_edge=True)
        ground, outside = height[window], np.maximum(-distance, 0)
        width = bank
        if width is None:
            step = np.abs(ground - levels[region])[np.abs(distance) < 1.5 * grid.cell].max(initial=0)
            widest = field.reach * (0.45 if relief.kinds[region].traits.is_perched else 1)
            width = min(max(step / _BANK_SLOPE, 0.3 * field.reach), widest)
        # A bank ends at the shore.
        weight = 1 - smoothstep(outside / np.clip(outside + slack[window], 1e-3, width))
        weight *= (distance > 0) | (levelled[window] < 1)
        ground += weight * (levels[region] - ground)
        np.maximum(levelled[window], weight, out=levelled[window])
    return levelled
