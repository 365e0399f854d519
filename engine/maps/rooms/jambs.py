"""Gaps between two ends of wall that face each other, which is how a plan draws a door or a window."""

from collections.abc import Iterator

import numpy as np
import shapely

from ...arrays import Floats, Mask, Points, as_pairs, as_points, cross
from ...model.plan import Gap

_WIDEST = 14
"""In thicknesses of the wall."""
_WIDEST_OF_THE_PLAN = 0.2
_THICKEST = 1.2
"""In widths of the gap. What is deeper is a passage."""
_IN_LINE = 0.94
"""The cosine of the angle between two faces that still look at each other."""


def jamb_gaps(floor: shapely.Polygon, is_column: Mask) -> Iterator[Gap]:
    """`is_column` has an entry for each of its holes. Two columns with a way between them are no doorway."""
    span = float(np.ptp(np.reshape(floor.bounds, (2, 2)), axis=0).max())
    # A tracing rounds the end of a thin wall with a few short edges.
    rings = shapely.get_rings(shapely.orient_polygons(shapely.simplify(floor, span / 700)))
    ends = [_wall_ends(as_points(shapely.get_coordinates(ring))[:-1], span) for ring in rings]
    owners = np.repeat(np.append(False, is_column), [len(one) for one in ends])
    faces = np.concatenate(ends)
    middles, thicknesses = faces.mean(axis=1), np.abs(faces[:, 1] - faces[:, 0])
    # The floor is to the left of each edge.
    outward = 1j * (faces[:, 1] - faces[:, 0]) / thicknesses
    reaches = np.minimum(np.maximum(_WIDEST * thicknesses, 0.06 * span), _WIDEST_OF_THE_PLAN * span)
    places = shapely.points(as_pairs(middles))
    first, second = shapely.STRtree(places).query(places, "dwithin", distance=reaches)
    first, second = first[first < second], second[first < second]

    across = middles[second] - middles[first]
    widths, thinner = np.abs(across).clip(1e-12), np.minimum(thicknesses[first], thicknesses[second])
    is_facing = (_cosines(across, outward[first]) > _IN_LINE) & (_cosines(-across, outward[second]) > _IN_LINE)
    # Each lies in line with the other's wall.
    thicker = np.maximum(thicknesses[first], thicknesses[second])
    asides = np.minimum(np.abs(cross(across, outward[first])), np.abs(cross(across, outward[second])))
    is_gap = (
        is_facing
        & (asides < 0.6 * thicker + 0.06 * widths)
        & (thinner < _THICKEST * widths)
        & ~(owners[first] & owners[second])
    )
    taken: set[int] = set()
    for pair in np.flatnonzero(is_gap)[np.argsort(widths[is_gap], kind="stable")].tolist():
        one, other = int(first[pair]), int(second[pair])
        way = shapely.LineString(as_pairs(middles[one] + across[pair] * np.array([0.1, 0.9])))
        if taken.isdisjoint((one, other)) and floor.covers(way):
            taken |= {one, other}
            yield Gap.between("door", complex(middles[one]), complex(middles[other]), thinner[pair])


def _wall_ends(ring: Points, span: float) -> Points:
    """(N, 2): each run of up to three edges at which the floor's outline goes right round the end of a wall."""
    edges = np.roll(ring, -1) - ring
    turns = np.angle(edges / np.where(np.roll(edges, 1) == 0, 1, np.roll(edges, 1)))
    found = []
    is_used = np.zeros(len(ring), bool)
    for count in (1, 2, 3):
        corners = (np.arange(len(ring))[:, None] + np.arange(count + 1)) % len(ring)
        is_round = (turns[corners] < 0).all(axis=1) & (np.abs(turns[corners].sum(axis=1) + np.pi) < 0.5)
        faces = ring[corners[:, [0, -1]]]
        lengths = np.abs(edges[corners[:, :-1]]).sum(axis=1)
        is_end = is_round & (lengths < 0.06 * span) & (lengths < 1.6 * np.abs(faces[:, 1] - faces[:, 0]))
        is_end &= ~is_used[corners[:, :-1]].any(axis=1)
        is_used[corners[is_end, :-1]] = True
        found.append(faces[is_end])
    return np.concatenate(found)


def _cosines(first: Points, second: Points) -> Floats:
    return np.cos(np.angle(first) - np.angle(second))
