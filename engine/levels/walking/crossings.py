"""Straight walks over doorways' sills, which tell what floors each doorway joins."""

from typing import NamedTuple

import networkx as nx
import numpy as np

from ...arrays import Floats, Ints
from ...maps.geometry.portals import NO_PIECE, Pieces
from ...maps.geometry.settings import FloorSettings
from ...model.layout import Doorway
from .doorways import THRESHOLD, sill_points, sill_reach

_ACROSS_THE_SILL = np.array([-1, -0.5, 0.5, 1]) * THRESHOLD
"""From inside to outside. None is on the sill itself, where the shut door stands."""


class Crossings(NamedTuple):
    """The clear walks over one sill, by their ends inside and outside: (N, 2) groups of floor, and (N, 2, 3) places."""

    groups: Ints
    places: Floats


def crossings_of(doorways: list[Doorway], pieces: Pieces, settings: FloorSettings) -> list[Crossings]:
    no_lines = np.empty((0, len(_ACROSS_THE_SILL), 3))
    lines = [
        np.stack([sill_points(doorway, settings, out) for out in _ACROSS_THE_SILL], axis=1)
        if doorway.is_upright
        else no_lines
        for doorway in doorways
    ]
    points = np.concatenate([no_lines, *lines])
    groups, heights = pieces.groups_under(points.reshape(-1, 3), sill_reach(settings))
    groups = groups.reshape(points.shape[:2])
    points[..., 2] = heights.reshape(points.shape[:2])
    is_clear = (groups != NO_PIECE).all(axis=1)
    found = []
    for rows in np.split(np.arange(len(points)), np.cumsum([len(line) for line in lines]).astype(int))[:-1]:
        clear = rows[is_clear[rows]]
        found.append(Crossings(groups[clear][:, [0, -1]], points[clear][:, [0, -1]]))
    return found


def groups_joined_to(group: int, crossings: list[Crossings]) -> set[int]:
    """Those to which one can walk with every door open."""
    network = nx.Graph([pair for one in crossings for pair in one.groups.tolist()])
    network.add_node(group)
    return nx.node_connected_component(network, group)
