"""Where a level begins that has no marker to say so."""

import numpy as np
import shapely

from ...arrays import Floats
from ...errors import InputError
from ...levels import stages
from ...model.geometry import Geometry
from ..player import Player
from .navmesh import NO_TRIANGLE, Navmesh


def main_floor_spot(solids: Geometry, navmesh: Navmesh, player: Player) -> Floats:
    """An open place on the floor that a tour would take; failing that, on the largest of the navmesh."""
    islands = navmesh.groups()
    chosen = np.bincount(islands, navmesh.areas).argmax()
    try:
        floor = stages.measure_floors(solids, player.floors(), None, None).map
    except InputError:
        floor = None
    if floor is not None:
        widest = max((layer.walk for layer in floor.layers), key=lambda walk: walk.area)
        middle = shapely.maximum_inscribed_circle(widest, player.radius).coords[0]
        layer = next(layer for layer in floor.layers if layer.walk is widest)
        height = layer.heights.at(np.array([complex(*middle)]))[0] if layer.heights else 0.0
        triangle, place = navmesh.nearest(np.array([*middle, height]), player.height)
        if triangle != NO_TRIANGLE:
            return place
    return navmesh.triangles[np.where(islands == chosen, navmesh.areas, 0).argmax()].mean(axis=0)
