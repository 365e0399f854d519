"""Walls around a floor, at a height that suits it."""

import numpy as np
import shapely

from ..arrays import Floats, Ints, as_pairs, as_points

_STOREY = 2.7
_THICKNESS = 0.1
"""As a share of the height."""


def storey_height(floor: shapely.Polygon) -> float:
    """2.7 m where passages have a human width. A map that has not been scaled gets one in proportion."""
    passage = 2 * floor.area / floor.length
    return _STOREY if 0.7 <= passage <= 15 else 0.6 * passage


def wall_mesh(floor: shapely.Polygon, height: float) -> tuple[Floats, Ints, Ints]:
    """Closed walls that stand just outside the floor: points (N, 3), triangles (T, 3) and quads (Q, 4)."""
    outer = floor.buffer(_THICKNESS * height, join_style="mitre", mitre_limit=2)
    # Columns are solid; only courtyards stay open.
    courtyards = [ring for ring in outer.interiors if shapely.Polygon(ring).area > (2 * height) ** 2]
    footprint = shapely.Polygon(outer.exterior, courtyards).difference(floor)
    pieces = shapely.orient_polygons(shapely.get_parts(shapely.constrained_delaunay_triangles(footprint)))
    places, tops = np.unique(as_points(shapely.get_coordinates(pieces)).reshape(-1, 4)[:, :3], return_inverse=True)
    tops, count = tops.reshape(-1, 3), len(places)
    tail, head = tops.ravel(), np.roll(tops, -1, axis=1).ravel()
    exposed = ~np.isin(tail * count + head, head * count + tail)
    tail, head = tail[exposed], head[exposed]
    points = np.column_stack([np.tile(as_pairs(places), (2, 1)), np.repeat([0, height], count)])
    return (
        points,
        np.concatenate([tops + count, tops[:, ::-1]]),
        np.stack([tail, head, head + count, tail + count], 1),
    )
