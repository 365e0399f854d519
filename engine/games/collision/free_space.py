"""The room around a mesh that its collision must leave free, as upright stretches in a grid of columns.

What is left out here, collision may fill: a hand's breadth along walls, gaps too low to walk into, and nooks above the
player's head.
"""

import dataclasses
import math
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints, Mask
from ...maps.geometry.columns import TOP, Columns, columns_of
from ...maps.geometry.settings import FloorSettings
from ...progress import silent

# In headrooms.
CELL = 1 / 18
_LOWEST_GAP = 0.9
_FLOOR_SLACK = 1 / 45
"""Collision may lie this far above a floor, as over paving or a rug."""
_LEDGE_SLACK = 0.25
"""And this far above what is too small to be a floor, such as a prop's top."""
_LEAST_FLOOR = 1.0
"""In square headrooms."""
_KEPT_HEIGHT = 1.2
_CEILING_SLACK = 0.4
_RAMP_CELLS = 6
"""How far a ramp runs out from a step. Steps that are nearer than this are one flight."""
_VAULT_CELLS = 4
_LANDING_CELLS = 3
_STEEPEST_RAMP = 50
"""Degrees. From one cell to the next, what rises more is a step."""
_FAR = 10 * TOP


@dataclass(frozen=True)
class FreeSpace:
    cell: float
    stretches: Floats
    """(4, N): the x and y of each, its bottom and its top."""
    over_ramps: Floats
    """The same, but with room for a ramp on each flight."""
    flights: list[Floats]
    """For each flight of stairs or single step, (3, N) points on its treads and on the floor at its foot."""


def free_space(triangles: Floats, settings: FloorSettings) -> FreeSpace:
    cell = CELL * settings.headroom
    columns = columns_of(triangles, dataclasses.replace(settings, cell=cell), silent)
    headroom, step = columns.ticks(settings.headroom), columns.ticks(settings.step_height)
    # Where the mesh has no floor of its own, it stands on another's.
    ground = int(columns.lows.min())
    cells, lows, highs = _gaps(columns, ground, _LOWEST_GAP * headroom)
    neighbours = _neighbours(columns.grid.width, cells, lows, highs, step)

    has_neighbour = np.column_stack([neighbours < len(cells), np.zeros(4, bool)])
    # East and west, and from there north and south, so that a pillar's corner has room around it too.
    is_open = has_neighbour[:, :-1].all(axis=0) & has_neighbour[2:, neighbours[:2]].all(axis=(0, 1))
    near_ceilings = -_spread(-highs, neighbours, 1)
    far_ceilings = -_spread(-near_ceilings, neighbours, _VAULT_CELLS)
    kept = np.maximum(far_ceilings - _CEILING_SLACK * headroom, np.maximum(lows, ground) + _KEPT_HEIGHT * headroom)
    tops = np.minimum(near_ceilings - 2 * _FLOOR_SLACK * headroom, kept)

    drops = lows - np.append(lows, np.int32(_FAR))[neighbours]
    is_step = np.abs(drops) <= step
    floors = _groups(lows > -_FAR, is_step, neighbours)
    is_floor = (np.bincount(floors)[floors] * CELL**2 >= _LEAST_FLOOR) & (lows > -_FAR)
    bottoms = _spread(lows, neighbours, 1) + np.where(is_floor, _FLOOR_SLACK, _LEDGE_SLACK) * headroom

    steepest = columns.ticks(cell * math.tan(math.radians(min(settings.slope, _STEEPEST_RAMP))))
    is_nose = is_floor & ((drops > steepest) & is_step).any(axis=0)
    noses = _spread(np.where(is_nose, lows, np.int32(-_FAR)), neighbours, _RAMP_CELLS)
    is_flight = is_nose | (noses > lows + steepest)
    raised = np.maximum(bottoms, np.minimum(noses, lows + step) + 2 * _FLOOR_SLACK * headroom)

    centres = columns.grid.centres(cells)
    plan = np.array([centres.real, centres.imag])

    def stretches(bottoms: Floats) -> Floats:
        chosen = is_open & (tops > bottoms)
        return np.vstack([plan[:, chosen], columns.metres(np.array([bottoms[chosen], tops[chosen]]))], dtype=np.float32)

    treads = np.vstack([plan, columns.metres(lows)])[:, is_flight]
    numbers = _groups(is_flight, is_step, neighbours)[is_flight]
    # A pillar's plinth is a step too, but leads nowhere.
    is_roomy = _spread(np.where(is_open, 0, 1), neighbours, _LANDING_CELLS) == 0
    flights = [treads[:, numbers == number] for number in np.unique(numbers[(is_nose & is_roomy)[is_flight]])]
    return FreeSpace(cell, stretches(bottoms), stretches(raised), flights)


def _spread(values: Ints, neighbours: Ints, cells: int) -> Ints:
    """For each gap, the greatest value among those that are up to this many cells away."""
    # The last entry is for the neighbour that is a wall.
    padded = np.append(values, np.int32(-2 * _FAR))
    for _ in range(cells):
        padded[:-1] = np.maximum(padded[:-1], padded[neighbours].max(axis=0))
    return padded[:-1]


def _groups(is_member: Mask, is_step: Mask, neighbours: Ints) -> Ints:
    """A number for each gap, which members share if one can step from one to the other."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    count = len(is_member)
    east_and_north = neighbours[::2]
    is_joined = is_member & np.append(is_member, False)[east_and_north] & is_step[::2]
    ends = np.where(is_joined, east_and_north, np.arange(count)).T.ravel()
    graph = csr_array((np.ones(2 * count), ends, np.arange(0, 2 * count + 1, 2)), shape=(count, count))
    return connected_components(graph, directed=False)[1]


def _gaps(columns: Columns, ground: int, lowest: float) -> tuple[Ints, Ints, Ints]:
    """The cells, bottoms and tops of the gaps between spans, sorted. Those under and over everything are endless."""
    width = columns.grid.width
    count = (int(columns.cells[-1]) // width + 2) * width
    # Every column gets a last span, far above.
    places = np.searchsorted(columns.cells, np.arange(count), side="right")
    cells = np.insert(columns.cells, places, np.arange(count, dtype=np.int32))
    tops = np.insert(columns.lows, places, _FAR)
    span_highs = np.insert(columns.highs, places, -_FAR)
    bottoms = np.roll(span_highs, 1)
    is_gap = tops - np.maximum(bottoms, ground) >= lowest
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
