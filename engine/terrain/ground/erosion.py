"""Erosion from coarse to fine, so that every resolution shares the same valleys."""

import numpy as np

from ...arrays import Floats, Mask
from ...progress import Progress
from ..grid import SampleGrid, resized
from .drainage import Drainage
from .relief import RawGround

BASE_SIZE = 257
# For each size: the steps taken, and how hard they cut.
_PASSES = {BASE_SIZE: (7, 0.022), 513: (3, 0.014), 1025: (2, 0.009)}


def eroded(
    base: RawGround,
    ground: RawGround,
    water: Mask,
    base_water: Mask,
    extent: float,
    amount: float,
    seed: int,
    progress: Progress,
) -> tuple[Floats, Floats]:
    """The heights of the base grid and of the output grid."""
    size, change = len(ground.height), np.zeros_like(base.height)
    base_height = base.height
    for number, (level, (steps, force)) in enumerate(_PASSES.items()):
        if level > max(size, BASE_SIZE):
            break
        progress(number / len(_PASSES), "Eroding")
        source, wet = (base, base_water) if level == BASE_SIZE else (ground, water)
        pick = np.linspace(0, len(wet) - 1, level).round().astype(int)
        wet, before = wet[np.ix_(pick, pick)], resized(source.height, level)
        strength = amount * force * np.clip(resized(source.freedom, level), 0, 1) * ~wet
        generator = np.random.default_rng([seed, 3, level])
        change = (
            Drainage(SampleGrid(level, extent), wet).erode(before + resized(change, level), strength, steps, generator)
            - before
        )
        if level == BASE_SIZE:
            base_height = before + change
    return base_height, ground.height + resized(change, size) * ground.freedom * ~water
