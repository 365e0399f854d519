"""Short moves at the edge of a floor: stepping off it, and hopping up onto a ledge or over a fence."""

import math

import numpy as np

from ...arrays import Ints
from ..navigation.navmesh import NO_GATE
from .moves import HOP, STEP_OFF, Moves, moves, with_gate
from .obstacles import DEADLY
from .space import SKY
from .stances import Stances

_LONGEST_SLIDE = 8
"""In heights of the player: how far a steep slope is followed down."""


def edge_moves(stances: Stances, edges: Ints) -> Moves:
    """From these stances, in each of eight ways that leaves their floor. A fall out of the world has no head."""
    tails, offsets = [], []
    is_open = stances.links[:, edges] == stances.none
    for side, offset in enumerate(stances.offsets):
        diagonal = offset + stances.offsets[side - 1]
        for way, leaves in ((offset, is_open[side]), (diagonal, is_open[side] & is_open[side - 1])):
            tails.append(edges[leaves])
            offsets.append(np.full(leaves.sum(), way))
    starts = np.concatenate(tails), np.concatenate(offsets)
    kinds = (STEP_OFF, HOP) if stances.space.player.jump_height else (STEP_OFF,)
    return np.concatenate([_Crossing(stances, kind, *starts).ends() for kind in kinds])


def hop_span(stances: Stances, spare: Ints, is_cut_short: Ints) -> np.ndarray:
    """The metres that a hop carries while its feet are within `spare` ticks of their apex."""
    player = stances.space.player
    whole = player.jump_stride * np.sqrt(spare.clip(0) * stances.space.tick / player.jump_height)
    # Under a low ceiling, only the way down counts.
    return np.where(is_cut_short, whole / 2, whole)


class _Crossing:
    """Bodies that go on a cell at a time over what is no floor, and sink onto whatever is under them."""

    def __init__(self, stances: Stances, kind: int, tails: Ints, offsets: Ints) -> None:
        space = stances.space
        self._stances = stances
        self._kind = kind
        self._tails = tails
        self._offsets = offsets
        is_straight = np.isin(np.abs(offsets), (1, space.grid.width))
        self._strides = np.where(is_straight, space.cell, math.sqrt(2) * space.cell)
        self._spans = tails.copy()
        self._feet = space.rests[tails].astype(np.int64)
        self._gates = np.full(len(tails), NO_GATE, np.int32)
        self._level_cells = np.zeros(len(tails), np.intp)
        """How many cells each has gone since it last sank."""
        self._is_aloft = np.full(len(tails), kind == HOP)
        self._full_apexes = stances.floors[tails] + round(space.player.jump_height / space.tick) * (kind == HOP)
        self._apexes = np.minimum(self._full_apexes, space.ceilings[tails] - space.headroom)

    def ends(self) -> Moves:
        space = self._stances.space
        found = [moves()]
        going: Ints = np.arange(len(self._tails))
        for cells in range(1, math.ceil(_LONGEST_SLIDE * space.player.height / space.cell)):
            if not len(going):
                break
            going, ended = self._advance(going, cells)
            found.append(ended)
        return np.concatenate(found)

    def _advance(self, going: Ints, cells: int) -> tuple[Ints, Moves]:
        """Those that go on after one more cell, and the moves that end in it."""
        stances, space = self._stances, self._stances.space
        tails, feet, is_aloft = self._tails[going], self._feet[going], self._is_aloft[going]
        here = space.cells[tails] + cells * self._offsets[going]
        # A body that is not in a hop never rises.
        spans, ceilings = space.at(here, np.where(is_aloft, self._apexes[going], feet))
        rests = space.rests[spans]
        tops = np.maximum(feet, rests)
        apexes = np.where(is_aloft, np.minimum(self._apexes[going], ceilings - space.headroom), self._apexes[going])
        is_clear = np.where(is_aloft, tops < apexes, (rests <= feet) & (feet + space.headroom <= ceilings))
        if self._kind == HOP:
            span = hop_span(stances, apexes - tops, apexes < self._full_apexes[going])
            is_clear &= ~is_aloft | (cells * self._strides[going] <= span)
            # A hop is for what is in the way. Gaps are for jumps.
            is_clear &= (rests > feet) | (cells > 1)

        # One who falls out of the level is still caught by a hazard under it, however far down.
        lows = np.maximum(rests, min(math.floor((stances.obstacles.lowest - space.columns.base) / space.tick), 0))
        highs = np.where(is_aloft, apexes, feet)
        met = stances.obstacles.met(space.points(here, lows), (highs - lows).clip(0) * space.tick)
        gates = with_gate(self._gates[going], met)
        is_clear &= gates != DEADLY

        is_lost = is_clear & (spans == space.none)
        has_landed = is_clear & stances.is_firm[spans]
        falls = (stances.floors[tails] - stances.floors[spans]) * space.tick
        # A body that has come down on its rim, with its middle over a hole, falls in.
        is_held = is_aloft | (rests < feet - space.step)
        is_held |= stances.floors[self._spans[going]] >= stances.floors[spans] - space.step
        is_safe = has_landed & is_held & (falls <= space.player.safe_fall + space.tick / 2)
        has_ended = is_lost | is_safe
        ended = moves(tails, spans, self._kind, gates, apexes)[has_ended]

        has_sunk = rests < feet
        self._level_cells[going] = np.where(has_sunk, 0, self._level_cells[going] + 1)
        self._is_aloft[going] = is_aloft & (rests >= feet - space.step)
        self._feet[going] = np.where(self._is_aloft[going], tops, rests)
        self._spans[going] = spans
        self._gates[going] = gates
        self._apexes[going] = apexes
        # Nothing that is no floor carries a body farther than its own width.
        is_carried = self._is_aloft[going] | (self._level_cells[going] <= space.radius + 2)
        return going[is_clear & ~is_lost & ~has_landed & is_carried & (rests > -SKY)], ended
