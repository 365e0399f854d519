"""The room around a mesh that its collision must leave free, as upright stretches in a grid of columns.

What is left out here, collision may fill: a hand's breadth along walls, gaps too low to walk into, the space over the
treads of stairs, and nooks above the player's head.
"""

import dataclasses

import numpy as np

from ...arrays import Floats, Ints
from ...maps.geometry.columns import TOP, Columns, columns_of
from ...maps.geometry.settings import FloorSettings
from ...progress import silent

# In headrooms.
CELL = 1 / 18
_LOWEST_GAP = 0.9
_FLOOR_SLACK = 1 / 45
"""Collision may lie this far above a floor, as over paving or a rug."""
_KEPT_HEIGHT = 1.2
_CEILING_SLACK = 0.4
_RAMP_CELLS = 5
"""A tread that is no deeper than this may be covered by a ramp."""
_FAR = 10 * TOP


def free_stretches(triangles: Floats, settings: FloorSettings) -> Floats:
    """(4, N): the x and y of each, its bottom and its top."""
    columns = columns_of(triangles, dataclasses.replace(settings, cell=CELL * settings.headroom), silent)
    headroom = columns.ticks(settings.headroom)
    cells, lows, highs = _gaps(columns, _LOWEST_GAP * headroom)
    neighbours = _neighbours(columns.grid.width, cells, lows, highs, columns.ticks(settings.step_height))

    # Each array gets a last entry, for the neighbour that is a wall.
    is_open = (neighbours < len(cells)).all(axis=0)
    floors = np.append(lows, np.int32(-_FAR))
    ceilings = np.append(highs, np.int32(-_FAR))
    near_ceilings = np.minimum(highs, ceilings[neighbours].min(axis=0))
    for _ in range(_RAMP_CELLS):
        floors[:-1] = np.maximum(floors[:-1], floors[neighbours].max(axis=0))
        ceilings[:-1] = np.minimum(ceilings[:-1], ceilings[neighbours].min(axis=0))
    # An open side of the mesh has no floor under it, and is not raised by what stands beside it.
    bottoms = np.where(lows > -_FAR, np.minimum(floors[:-1], lows + headroom // 4), lows) + _FLOOR_SLACK * headroom
    kept = np.maximum(ceilings[:-1] - _CEILING_SLACK * headroom, np.maximum(lows, 0) + _KEPT_HEIGHT * headroom)
    tops = np.minimum(near_ceilings - 2 * _FLOOR_SLACK * headroom, kept)

    chosen = is_open & (tops > bottoms)
    centres = columns.grid.centres(cells[chosen])
    heights = columns.metres(np.array([bottoms[chosen], tops[chosen]]))
    return np.vstack([centres.real, centres.imag, heights]).astype(np.float32)


def _gaps(columns: Columns, lowest: float) -> tuple[Ints, Ints, Ints]:
    """The cells, bottoms and tops of the gaps between spans, sorted. Those under and over everything are endless."""
    width = columns.grid.width
    count = (int(columns.cells[-1]) // width + 2) * width
    # Every column gets a last span, far above.
    places = np.searchsorted(columns.cells, np.arange(count), side="right")
    cells = np.insert(columns.cells, places, np.arange(count, dtype=np.int32))
    tops = np.insert(columns.lows, places, _FAR)
    span_highs = np.insert(columns.highs, places, -_FAR)
    bottoms = np.roll(span_highs, 1)
    is_gap = tops - bottoms >= lowest
    return cells[is_gap], bottoms[is_gap], tops[is_gap]


def _neighbours(width: int, cells: Ints, lows: Ints, highs: Ints, step: int) -> Ints:
    """(4, N): on each side, the gap that holds the knees of one who stands in this. N if that is solid."""
    keys = cells.astype(np.int64) * (4 * _FAR) + lows
    found = []
    for offset in (1, -1, width, -width):
        other = (np.searchsorted(keys, keys + offset * 4 * _FAR + step, side="right") - 1).clip(0)
        is_there = (cells[other] == cells + offset) & (highs[other] > lows + step)
        found.append(np.where(is_there, other, len(cells)))
    return np.array(found)
