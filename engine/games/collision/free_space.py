"""The room around a mesh that its collision must leave free, as upright stretches in a grid of columns.

What is left out here, collision may fill: a hand's breadth along walls, gaps too low to walk into, and nooks above the
player's head.
"""

import dataclasses
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints, Mask
from ...maps.geometry.columns import columns_of
from ...maps.geometry.settings import FloorSettings
from ...progress import silent
from .gaps import FAR, SIDES, Gaps

# In headrooms.
_CELL = 1 / 18
_LOWEST_GAP = 0.9
_FLOOR_SLACK = 1 / 45
"""Collision may lie this far above a floor, as over paving or a rug."""
_LEDGE_SLACK = 0.25
"""And this far above what is too small to be a floor, such as a prop's top."""
_KEPT_HEIGHT = 1.2
_CEILING_SLACK = 0.4
_LEAST_FLOOR = 1.0
"""In square headrooms."""

# In cells.
RAMP_CELLS = 7
"""How far a ramp runs out from a step. Steps that are nearer than this are one flight."""
_VAULT_CELLS = 4
_LANDING_CELLS = 3
"""A landing has a place that is this far from its edges."""
WALL_CELLS = 4
"""A flight's points keep this far from walls."""
_STEEPEST_RAMP = 50
"""Degrees. From one cell to the next, what rises more is a step."""


@dataclass(frozen=True)
class Clearance:
    cell: float
    stretches: Floats
    """(4, N): the x and y of each, its bottom and its top."""
    over_ramps: Floats
    """The same, but with room for a ramp on each flight."""
    flights: list[Floats]
    """For each flight of stairs or single step, (3, N) points on its treads and on the floor at its foot."""


def free_space(triangles: Floats, settings: FloorSettings) -> Clearance:
    cell = _CELL * settings.headroom
    columns = columns_of(triangles, dataclasses.replace(settings, cell=cell), silent)
    headroom, step = columns.ticks(settings.headroom), columns.ticks(settings.step_height)
    gaps = Gaps(columns, _LOWEST_GAP * headroom, step)

    near_ceilings = -gaps.spread(-gaps.highs, 1)
    far_ceilings = -gaps.spread(-near_ceilings, _VAULT_CELLS)
    over_the_head = np.maximum(gaps.lows, gaps.ground) + _KEPT_HEIGHT * headroom
    kept = np.maximum(far_ceilings - _CEILING_SLACK * headroom, over_the_head)
    tops = np.minimum(near_ceilings - 2 * _FLOOR_SLACK * headroom, kept)

    floors = gaps.groups(gaps.lows > -FAR, step)
    is_floor = (np.bincount(floors)[floors] * _CELL**2 >= _LEAST_FLOOR) & (gaps.lows > -FAR)
    bottoms = gaps.spread(gaps.lows, 1) + np.where(is_floor, _FLOOR_SLACK, _LEDGE_SLACK) * headroom

    def stretches(bottoms: Floats) -> Floats:
        chosen = gaps.is_open & (tops > bottoms)
        heights = columns.metres(np.array([bottoms[chosen], tops[chosen]]))
        return np.vstack([gaps.plan[:, chosen], heights], dtype=np.float32).copy(order="C")

    least_riser = columns.ticks(cell * math.tan(math.radians(min(settings.slope, _STEEPEST_RAMP))))
    flights = list(_flights(gaps, is_floor, least_riser, step))
    if not flights:
        return Clearance(cell, stretches(bottoms), np.empty((4, 0)), [])
    treads = np.full_like(gaps.lows, -FAR)
    treads[np.concatenate(flights)] = gaps.lows[np.concatenate(flights)]
    raised = np.minimum(gaps.spread(treads, RAMP_CELLS + 1), gaps.lows + 1.5 * step) + 2 * _FLOOR_SLACK * headroom
    points = [np.vstack([gaps.plan[:, flight], columns.metres(gaps.lows[flight])]) for flight in flights]
    return Clearance(cell, stretches(bottoms), stretches(np.maximum(bottoms, raised)), points)


def within(stretches: Floats, low: Floats, high: Floats) -> Floats:
    """Those between two corners in plan. Stretches are sorted by Y."""
    first, last = np.searchsorted(stretches[1], np.array([low[1], high[1]], stretches.dtype))
    rows = stretches[:, first:last]
    return rows[:, (rows[0] > low[0]) & (rows[0] < high[0])]


def _flights(gaps: Gaps, is_floor: Mask, least_riser: int, step: int) -> Iterator[Ints]:
    """The gaps of each. Steps that face different ways are of different flights."""
    is_roomy = is_floor & gaps.is_far_from(~gaps.is_open, WALL_CELLS - 2)
    is_nose = is_roomy & (gaps.drops > least_riser) & (gaps.drops <= step)
    # Rough ground has no treads.
    is_nose &= np.abs(gaps.drops[[side ^ 1 for side in SIDES]]) <= least_riser // 3
    if not is_nose.any():
        return
    treads = gaps.groups(is_floor, least_riser)
    is_middle = gaps.is_far_from(np.abs(gaps.drops).max(axis=0) > least_riser, _LANDING_CELLS)
    is_landing = np.bincount(treads, is_middle)[treads] > 0
    for side in SIDES:
        uphill = side ^ 1
        heights = np.where(is_nose[side], gaps.lows, np.int32(-FAR))
        noses = gaps.spread(heights, RAMP_CELLS, slice(uphill, uphill + 1))
        members = np.flatnonzero(is_member := is_nose[side] | (is_roomy & (noses > gaps.lows + least_riser)))
        numbers = gaps.groups(is_member, step)[members]
        order = numbers.argsort(kind="stable")
        for flight in np.split(members[order], np.flatnonzero(np.diff(numbers[order])) + 1) if len(members) else ():
            # A pebble, a skirting and a pillar's plinth are steps too, but lead nowhere.
            leads_up = np.ptp(gaps.lows[flight]) > step or (is_landing[flight] & is_nose[side, flight]).any()
            if leads_up:
                yield flight
