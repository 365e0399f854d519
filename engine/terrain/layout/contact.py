"""Bringing a grown outline close to another, where a rule asks for that."""

import math

import numpy as np
import shapely
from shapely import affinity

from .free_space import largest_body

_LEAST_KEPT = 0.55


def hairline(extent: float) -> float:
    """The gap between outlines that touch."""
    return min(8.0, 0.002 * extent)


def _rough(shape: shapely.Geometry, radius: float) -> shapely.Geometry:
    """The distance between two ragged outlines takes as long as the product of their corners."""
    return shape.simplify(0.01 * radius, preserve_topology=False) or shape


def brought_near(
    shape: shapely.Polygon,
    partner: shapely.Geometry,
    distance: float,
    allowed: shapely.Geometry,
    overlap: float,
    may_slide: bool,
) -> shapely.Polygon:
    """Within `distance` of the partner, and inside `allowed`, which keeps a hairline off it.

    The shape slides there if it may, and else reaches out. With no distance, it is pressed against the partner by
    `overlap` times its radius, so that they share a stretch of edge.
    """
    radius = math.sqrt(shape.area / math.pi)
    (own, theirs) = shapely.get_coordinates(shapely.shortest_line(_rough(shape, radius), _rough(partner, radius)))
    gap = float(np.hypot(*(theirs - own)))
    if gap <= distance or gap < 1e-6 * radius:
        return shape
    if may_slide:
        way = gap - distance if distance else gap + overlap * radius
        moved = largest_body(affinity.translate(shape, *((theirs - own) * way / gap)) & allowed)
        if (
            moved
            and moved.area > _LEAST_KEPT * shape.area
            and _rough(moved, radius).distance(_rough(partner, radius)) < 0.5 * (gap + distance)
        ):
            return moved
    width = 0.6 * min(radius, math.sqrt(partner.area / math.pi))
    root = shape & shapely.Point(own).buffer(1.5 * width + gap / 2)
    lobe = (root | shapely.Point(theirs).buffer(width)).convex_hull
    return largest_body(shape | (lobe & allowed)) or shape
