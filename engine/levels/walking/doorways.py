"""Doorways on the measured floor: where to look for floor around one, and how to shut one."""

import dataclasses
from collections.abc import Sequence
from typing import Literal

import numpy as np
import shapely

from ...arrays import Floats
from ...maps.geometry.portals import Layered
from ...maps.geometry.settings import FloorSettings
from ...maps.model import Area, polygons_of
from ...model.layout import Doorway

THRESHOLD = 1 / 18
"""In headrooms: how far to each side of a doorway there must be floor for it to be walked through."""
LEAF = 1e-3
"""In headrooms: half the thickness of a shut door, which is as thin as may be, so that it hides no floor."""
_SILL_SPACING = 1 / 90
"""In headrooms. What is left of a narrow doorway, once the body has kept from both jambs, is a thin strip."""
_MOST_SILL_POINTS = 1001
_INWARD = np.linspace(0.15, 1.1, 6)
_SIDEWAYS = np.linspace(-0.6, 0.6, 5)
"""In headrooms: a patch in front of a doorway, large enough to reach past a door's frame and a pillar."""


def sill_points(doorway: Doorway, settings: FloorSettings, out: float = 0.0) -> Floats:
    """(N, 3): across the doorway, and this many headrooms outward."""
    right, left = doorway.across
    count = min(round((left - right) / (_SILL_SPACING * settings.headroom)) | 1, _MOST_SILL_POINTS)
    return doorway.points(np.linspace(right, left, count), out * settings.headroom)


def landing_points(doorway: Doorway, settings: FloorSettings) -> Floats:
    """(N, 3): just inside the room that the doorway leads out of."""
    return doorway.points(_SIDEWAYS * settings.headroom, -_INWARD[:, None] * settings.headroom).reshape(-1, 3)


def sill_reach(settings: FloorSettings) -> float:
    """How far above or below a sill the floor of its doorway may be. Any other floor is a headroom away from that."""
    return settings.headroom / 2


def slab(doorway: Doorway, depth: float) -> shapely.Polygon:
    """Across the doorway, seen from above, reaching this far to each side of it."""
    right, left = doorway.across
    corners = doorway.points(np.array([right, left, left, right]), np.array([-depth, -depth, depth, depth]))
    return shapely.Polygon(corners[:, :2])


def shut(
    layered: Layered, doorways: Sequence[Doorway], to: Literal["feet", "eyes"], depth: float, settings: FloorSettings
) -> Layered:
    """With a slab of this depth across each doorway, which stops one or the other. Hatches are left as they are."""
    upright = [doorway for doorway in doorways if doorway.is_upright]
    if not upright:
        return layered
    slabs = np.array([slab(doorway, depth) for doorway in upright], object)
    index = shapely.STRtree(slabs)
    sills = np.array([doorway.at[2] for doorway in upright])
    lintels = sills + [max(doorway.height, settings.headroom) for doorway in upright]
    layers = []
    for layer in layered.layers:
        low, high = layer.band
        if to == "feet":
            # A layer runs on a little above and below its band, to overlap the next.
            margin = settings.headroom / 3 + sill_reach(settings)
            is_level = (sills > low - margin) & (sills < high + margin)
        else:
            is_level = (sills < high + settings.eye_height) & (lintels > low + settings.eye_height)
        area = layer.walk if to == "feet" else layer.see
        near = index.query(area)
        if len(near := near[is_level[near]]):
            doors = shapely.union_all(slabs[near])
            if to == "feet":
                layer = dataclasses.replace(layer, walk=without(layer.walk, doors), floor=without(layer.floor, doors))
            else:
                # The floor stays whole, so that a plan or a grid made from it is joined through the door.
                layer = dataclasses.replace(layer, see=without(layer.see, doors))
        layers.append(layer)
    return dataclasses.replace(layered, layers=tuple(layers))


def without(area: Area, other: Area) -> shapely.MultiPolygon:
    return shapely.MultiPolygon(polygons_of(area - other))
