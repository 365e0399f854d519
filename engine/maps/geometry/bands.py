"""Dividing a level's floor into bands of height, each thin enough to be one layer."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Ints
from ...errors import InputError
from .footing import Footing

MAX_LAYERS = 400
_FLATNESS, _DIP = 1 / 36, 1 / 12
"""As shares of the headroom: how even a storey's floor is, and how far below it its band begins."""


@dataclass(frozen=True)
class Band:
    """In ticks. The floor from `low` to `high` is the band's own, and eyes with feet from `lowest_eye` see it."""

    low: int
    high: int
    lowest_eye: int


def bands_of(footing: Footing, treads: Ints, eye: int) -> list[Band]:
    """Storeys come first, and get bands so thin that only what is really at eye height blocks their sight."""
    heights, headroom, step = footing.heights[treads], footing.headroom, footing.step
    counts = np.bincount(heights)
    ceilings = np.full(len(counts), 2**20, np.int32)
    np.minimum.at(ceilings, heights, footing.ceilings[treads])
    thickness, left = min(headroom // 3 - 1, eye - step - 1), counts.copy()
    flatness, dip = round(_FLATNESS * headroom), min(round(_DIP * headroom), thickness // 2)
    totals, around = np.append(0, np.cumsum(counts)), np.arange(len(counts))

    def within(reach: int) -> Ints:
        return totals[(around + reach + 1).clip(max=len(counts))] - totals[(around - reach).clip(0)]

    def take(low: int, high: int) -> tuple[int, int]:
        """As much of this range as is free, and low enough for its eyes to be under its ceilings."""
        own = low + np.flatnonzero(counts[low : high + 1])
        fits = (own + eye + 2 < np.minimum.accumulate(ceilings[own])) & (left[own] > 0)
        own = own[: max(np.append(fits, False).argmin(), 1)]
        left[own] = 0
        return int(own[0]), int(own[-1])

    headroom_in_cells = headroom * footing.columns.tick / footing.columns.grid.cell
    level = within(flatness)
    is_storey = (counts > 0) & (level > 3 * headroom_in_cells**2) & (level > 0.4 * within(step))
    bands = []
    for height in np.flatnonzero(is_storey)[np.argsort(-counts[is_storey], kind="stable")].tolist():
        while left[height]:
            taken = np.flatnonzero((counts[:height] > 0) & (left[:height] == 0))
            low, high = take(max(height - dip, taken.max(initial=-1) + 1), height + min(step + 2, thickness - dip))
            bands.append(Band(low, high, low))
    # Stairs, ramps and rubble are also seen from a little lower down, so that not all of them need be climbed.
    while len(bands) <= MAX_LAYERS and len(rest := np.flatnonzero(left)):
        # With no floor over floor nearby, a band may be as thick as lets its lowest eye see over its highest step.
        low, thickest = rest[0], eye - step - 1
        is_single = ceilings[max(low - headroom // 3, 0) : low + thickest].min() > low + thickest + headroom // 3
        low, high = take(low, low + (thickest if is_single else thickness))
        bands.append(Band(low, high, low - max(min(eye - step - (high - low) - flatness, step + 2 * flatness), 0)))
    if len(bands) > MAX_LAYERS:
        raise InputError(f"The floor has more than {MAX_LAYERS} bands of height; tour a part of the level at a time.")
    return sorted(bands, key=lambda band: band.low)
