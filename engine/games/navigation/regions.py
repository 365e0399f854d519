"""Walkable cells grouped into regions, each of which is nearly flat and lies wholly in a doorway or outside them."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from ...arrays import Ints, Mask
from ..gates import Gate
from ..player import Player
from .cells import WalkableCells
from .navmesh import NO_GATE

_BAND = 0.5
"""In step heights: the most by which a region's floor varies, and so by which the navmesh is off it."""
_BAND_OFFSETS = 16
_SPECK = 3.0
"""In square radii of the player. A smaller region is only a bump in its neighbour."""


def gate_of_cells(cells: WalkableCells, gates: Sequence[Gate], player: Player) -> Ints:
    """For each cell, the gate that the player's body is in there."""
    numbers = np.full(len(cells), NO_GATE, np.int32)
    depth = max(player.radius, cells.size)
    # A door takes a cell before a bare opening does.
    for number, gate in sorted(enumerate(gates), key=lambda pair: bool(pair[1].actors)):
        if gate.hatch_length:
            continue
        near = cells.around(gate.position, gate.width / 2 + 2 * player.radius)
        along, across, up = gate.local(cells.centres(near)).T
        is_in = (np.abs(along) < depth) & (np.abs(across) < gate.width / 2 + player.radius)
        # Its origin may be a little off the floor, but no higher than the player could duck under.
        is_in &= (up > -player.height / 2) & (up < min(gate.height, player.height) - player.step_height)
        numbers[near[is_in]] = number
    return numbers


def regions_of(cells: WalkableCells, gates: Ints, player: Player) -> Ints:
    """A number for each cell."""
    bands = _bands(cells, _BAND * player.step_height)
    kinds = np.append(np.where(gates == NO_GATE, bands, -1 - gates), np.iinfo(np.int32).min)
    regions = _components(cells, kinds[cells.links[:2, :-1]] == kinds[:-1])

    sizes = np.bincount(regions)
    is_speck = (sizes * cells.size**2 < _SPECK * player.radius**2)[regions] & (gates == NO_GATE)
    can_host = np.append(~is_speck & (gates == NO_GATE), False)
    hosts = np.arange(len(sizes))
    specks = np.flatnonzero(is_speck)
    for neighbours in cells.links[:, specks]:
        hosts[regions[specks[can_host[neighbours]]]] = regions[neighbours[can_host[neighbours]]]
    return hosts[regions]


def _bands(cells: WalkableCells, band: float) -> Ints:
    """The bands are laid so that their edges miss the heights of the main floors."""
    slots = ((cells.heights - cells.origin[2]) * (_BAND_OFFSETS / band)).astype(np.int32)
    counts = np.bincount(slots % _BAND_OFFSETS, minlength=_BAND_OFFSETS)
    crowding = sum(np.roll(counts, shift) / (1 + abs(shift - 0.5)) for shift in range(-3, 5))
    return (slots - np.argmin(crowding)) // _BAND_OFFSETS


def _components(cells: WalkableCells, is_joined: Mask) -> Ints:
    """`is_joined` is (2, N): whether each cell goes with the one to its east, and to its north."""
    own = np.arange(len(cells), dtype=np.int32)
    ends = np.where(is_joined, cells.links[:2, :-1], own).T.ravel()
    starts = np.arange(0, len(ends) + 1, 2, dtype=np.int32)
    graph = csr_array((np.ones(len(ends)), ends, starts), shape=(len(cells),) * 2)
    return connected_components(graph, directed=False)[1]
