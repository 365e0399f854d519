"""A recorded run as a way through a design."""

import itertools

from ..arrays import Floats
from ..errors import InputError
from ..model.design import Arc, Design
from .game_level import GameLevel
from .navigation.navmesh import NO_TRIANGLE
from .navigation.zones import NO_ROOM


def zones_passed(level: GameLevel, feet: Floats) -> list[int]:
    found = (level.navmesh.nearest(place, 2 * level.player.radius)[0] for place in feet)
    zones = (int(level.zones.rooms[triangle]) for triangle in found if triangle != NO_TRIANGLE)
    return [zone for zone, _ in itertools.groupby(zone for zone in zones if zone != NO_ROOM)]


def rooms_passed(level: GameLevel, zones: list[int], design: Design) -> list[int]:
    """As the design numbers them. A zone that is no room of it, such as a corridor between two doors, is left out."""
    numbers = {str(room.id): number for number, room in enumerate(design.rooms)}
    ids = (str(level.zones.design.rooms[zone].id) for zone in zones)
    return [room for room, _ in itertools.groupby(numbers[one] for one in ids if one in numbers)]


def way_through(design: Design, rooms: list[int]) -> list[Arc]:
    """Of several doors between two rooms, that which takes the least."""
    way = []
    for pair in itertools.pairwise(rooms):
        arcs = [arc for arc in design.arcs if (arc.tail, arc.head) == pair]
        if not arcs:
            first, second = (design.rooms[room].name for room in pair)
            raise InputError(
                f"The run goes from {first} to {second} by a drop or a fall, which a storyboard cannot tell; "
                "play again, and keep to the floor."
            )
        way.append(min(arcs, key=lambda arc: (arc.is_locked, len(arc.needs))))
    return way
