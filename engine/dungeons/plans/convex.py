"""An area as a few convex polygons: triangles, joined while they stay convex (Hertel and Mehlhorn, 1983)."""

import numpy as np
import shapely

from ...arrays import Floats, as_pairs, as_points, cross
from ...maps.model import polygons_of


def convex_parts(area: shapely.Geometry) -> list[Floats]:
    """The (N, 2) corners of each, anticlockwise."""
    pieces = shapely.get_parts(shapely.constrained_delaunay_triangles(np.array(polygons_of(area), object)))
    pieces = shapely.orient_polygons(pieces[shapely.area(pieces) > 0])
    rings: dict[int, list[complex]] = dict(
        enumerate(as_points(shapely.get_coordinates(pieces)).reshape(-1, 4)[:, :3].tolist())
    )
    owners = {(ring[at - 1], ring[at]): number for number, ring in rings.items() for at in range(3)}
    for tail, head in sorted(
        (side for side in owners if side[::-1] in owners), key=lambda side: -abs(side[1] - side[0])
    ):
        if (tail, head) not in owners:
            continue
        first, second = owners[tail, head], owners[head, tail]
        # Each ring goes from one end of the shared side round to the other.
        one, other = _from(rings[first], head), _from(rings[second], tail)
        is_convex = min(cross(tail - one[-2], other[1] - tail), cross(head - other[-2], one[1] - head)) >= -1e-9
        if first != second and is_convex:
            ring = rings[first] = one + other[1:-1]
            del rings[second], owners[tail, head], owners[head, tail]
            owners.update({(ring[at - 1], ring[at]): first for at in range(len(ring))})
    return [as_pairs(np.array(ring)) for ring in rings.values()]


def _from(ring: list[complex], start: complex) -> list[complex]:
    at = ring.index(start)
    return ring[at:] + ring[:at]
