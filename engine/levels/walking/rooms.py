"""The floor of each room, and the places on it where the start, keys and foes stand."""

import math
from dataclasses import dataclass

import numpy as np
import shapely

from ...arrays import Floats, as_pairs
from ...maps.geometry.portals import NO_PIECE, Layered, Pieces
from ...maps.geometry.settings import FloorSettings
from ...maps.model import Area, polygons_of
from ...model.layout import Doorway, Layout, Placement
from ...model.markers import marks_in_room
from ...tours.walking.ground import lattice
from .crossings import Crossings, groups_joined_to
from .doorways import landing_points, sill_reach
from .footprints import Footprints

_SMALLEST_FLOOR = 0.25
"""In square eye heights. Less is only the end of a corridor's floor, in a doorway that is shut."""
_CLOSETS_FLOOR = 0.08
"""In a tiny room, this share of its footprint is enough."""
_ENOUGH_ROOM = 1.3
"""In eye heights: the clearance past which the first spot is no better. The others need a third of it."""
_APART = 0.9
"""In eye heights, between two spots."""
_CROWDING = 3.0
_PULL = 0.03
"""What an eye height too near to another spot, or farther from the first, costs against one of clearance."""
_MOST_CANDIDATES = 600


@dataclass(frozen=True)
class RoomFloor:
    group: int
    """Of the pieces of floor that can be walked between with every door shut; NO_PIECE if it has none."""
    area: Area
    """Where one can stand in it; its whole footprint if nowhere."""
    spots: Floats
    """(N, 3): for each of its markers, and one at least. The first is its most open place."""


def upright_doorways(layout: Layout, room: int) -> list[Doorway]:
    doorways = (layout.doorway(room, door) for door, _ in layout.design.links[room])
    return [doorway for doorway in doorways if doorway.is_upright]


def plan_points(placement: Placement, settings: FloorSettings) -> tuple[Floats, float]:
    """(N, 3) points over a module's plan, and a reach from them that takes in every height at which one could stand."""
    low, high = placement.box
    x, y = np.meshgrid(*np.linspace(low[:2], high[:2], 17)[1:-1].T)
    reach = max(high[2] - settings.headroom - low[2], 0) / 2 + settings.step_height
    return np.column_stack([x.ravel(), y.ravel(), np.full(x.size, low[2] + reach - settings.step_height)]), reach


def room_floors(
    layout: Layout,
    footprints: Footprints,
    layered: Layered,
    pieces: Pieces,
    crossings: list[Crossings],
    settings: FloorSettings,
) -> list[RoomFloor]:
    """A room's floor is the largest that its doorways lead to, among those that the player can come to if any.

    `pieces` has every door shut.
    """
    start = _room_floor(layout, layout.design.start, footprints, layered, pieces, set(), settings)
    reached = groups_joined_to(start.group, crossings)
    return [
        _room_floor(layout, room, footprints, layered, pieces, reached, settings)
        for room in range(len(layout.design.rooms))
    ]


def _room_floor(
    layout: Layout,
    room: int,
    footprints: Footprints,
    layered: Layered,
    pieces: Pieces,
    reached: set[int],
    settings: FloorSettings,
) -> RoomFloor:
    placement, footprint, eye = layout.placements[room], footprints.shapes[room], settings.eye_height
    count = max(len(marks_in_room(layout.design, room)), 1)
    if doorways := upright_doorways(layout, room):
        points = np.concatenate([landing_points(doorway, settings) for doorway in doorways])
        reach = sill_reach(settings)
    else:
        points, reach = plan_points(placement, settings)
    groups, heights = pieces.groups_under(points, reach)

    near = pieces.index.query(footprint)
    bands = np.array([layered.layers[layer].band for layer in pieces.layer[near]]).reshape(-1, 2)
    floors = []
    for group in np.unique(groups[groups != NO_PIECE]).tolist():
        # The same group may run on over the room's roof, or under it.
        height = float(np.median(heights[groups == group]))
        is_own = (pieces.group[near] == group) & (bands[:, 0] - eye / 2 <= height) & (height <= bands[:, 1] + eye / 2)
        walks = shapely.make_valid(shapely.clip_by_rect(pieces.shapes[near[is_own]], *footprint.bounds))
        area = shapely.MultiPolygon(polygons_of(shapely.union_all(shapely.intersection(walks, footprint))))
        if area.area > min(_SMALLEST_FLOOR * eye**2, _CLOSETS_FLOOR * footprint.area):
            floors.append((group, height, area))
    if not floors:
        return RoomFloor(NO_PIECE, footprint, clear_spots(footprint, placement.centre, count, eye))
    group, height, area = max(floors, key=lambda floor: (floor[0] in reached, floor[2].area))
    spots = clear_spots(area, np.append(placement.centre[:2], height), count, eye)
    spots[:, 2] = pieces.groups_under(spots, settings.headroom * 0.95)[1]
    return RoomFloor(group, area, spots)


def clear_spots(area: Area, centre: Floats, count: int, eye: float) -> Floats:
    """(count, 3): the most open place near the centre, and others around it."""
    points = lattice(area, max(eye / 3, math.sqrt(area.area / _MOST_CANDIDATES)))
    if not len(points):
        return np.tile([*area.point_on_surface().coords[0], centre[2]] if area.area else centre, (count, 1))
    clearance = shapely.distance(shapely.points(as_pairs(points)), area.boundary) / eye
    focus, enough = complex(*centre[:2]), _ENOUGH_ROOM
    chosen: list[complex] = []
    crowding = np.zeros(len(points))
    for _ in range(count):
        merits = np.minimum(clearance, enough) - _PULL * np.abs(points - focus) / eye - crowding
        chosen.append(points[merits.argmax()])
        crowding += _CROWDING * (_APART - np.abs(points - chosen[-1]) / eye).clip(0)
        focus, enough = chosen[0], _ENOUGH_ROOM / 3
    return np.column_stack([as_pairs(np.array(chosen)), np.full(count, centre[2])])
