"""Where the player, keys, foes and locks stand in a layout."""

import dataclasses
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Literal

from ..arrays import Floats
from ..dungeons.geometry import shut_door_models
from ..meshes.doorways import opening_at
from ..meshes.nearby import NearbyTriangles
from ..model.design import Door, RoomId
from ..model.geometry import Geometry
from ..model.layout import Layout
from ..model.markers import CLOSING_KINDS, Mark, Marker, marks_at_door, marks_in_room

if TYPE_CHECKING:
    from .walking.survey import Survey

DoorwaySizes = dict[int, tuple[float, float]]
"""The width and height of doorways, by their door."""


def markers_of(layout: Layout, survey: "Survey") -> list[Marker]:
    spots = [floor.spots for floor in survey.rooms]
    return [*markers_in_rooms(layout, spots), *markers_at_doors(layout, survey.doorway_sizes)]


def markers_in_rooms(layout: Layout, spots: Sequence[Floats]) -> Iterator[Marker]:
    """On these spots of each room. Each faces the way in."""
    design = layout.design
    for room in range(len(design.rooms)):
        doorway = layout.way_in(room)
        for mark, spot in zip(marks_in_room(design, room), spots[room], strict=False):
            x, y, _ = (0, -1, 0) if doorway is None else doorway.at - spot
            yield _marker(mark, design.rooms[room].id, spot, math.degrees(math.atan2(y, x)))


def doorway_sizes(layout: Layout, geometry: Geometry, doors: Iterable[int]) -> DoorwaySizes:
    """A door must fill the opening that the meshes leave, whatever the size of the modules. A hatch has no size."""
    solids, sizes = NearbyTriangles(geometry), {}
    for door in doors:
        doorway = layout.doorways[door]
        if doorway.is_upright:
            widest = 2 * max(map(abs, doorway.across))
            width, height = opening_at(solids, doorway.at, doorway.heading, widest, doorway.height)
            sizes[door] = round(width, 3), round(height, 3)
    return sizes


def markers_at_doors(layout: Layout, sizes: DoorwaySizes) -> Iterator[Marker]:
    kit_doors = {one.door: one.prop for one in layout.props if one.door is not None and one.prop}
    shut = shut_door_models(layout)
    for number, door in enumerate(layout.design.doors):
        for mark in marks_at_door(door):
            marker = marker_in_doorway(layout, number, mark, sizes)
            # A door that was modelled standing open would not look locked. A shutter is open until a fight.
            prop = kit_doors.get(number)
            is_own = prop is not None and mark.kind in CLOSING_KINDS and (prop.name in shut or mark.kind == "shutter")
            yield dataclasses.replace(marker, prop=prop.name if prop and is_own else None, side=_side(door, mark))


def marker_in_doorway(layout: Layout, number: int, mark: Mark, sizes: DoorwaySizes) -> Marker:
    door, doorway = layout.design.doors[number], layout.doorways[number]
    # A doorway faces out of the second room, and so against the way from the first.
    is_turned = mark.kind == "one-way" and door.locks[0] is not None
    room = layout.design.rooms[door.ends[1]].id
    marker = _marker(mark, room, doorway.at, doorway.heading + (180 if is_turned else 0))
    width, height = sizes.get(number, (None, None))
    return dataclasses.replace(marker, door=number, width=width, height=height)


def _side(door: Door, mark: Mark) -> Literal["front", "back"] | None:
    """A marker faces the way from the second room to the first."""
    forth, back = door.locks
    if forth is None or back is None:
        return None
    holds_forth, holds_back = (
        mark in marks_at_door(dataclasses.replace(door, locks=(lock, lock))) for lock in (forth, back)
    )
    if holds_forth == holds_back:
        return None
    return "front" if holds_back else "back"


def _marker(mark: Mark, room: RoomId, position: Floats, heading: float) -> Marker:
    x, y, z = (position.round(4) + 0.0).tolist()
    return Marker(
        kind=mark.kind,
        name=mark.name,
        label=str(mark.label),
        room=room,
        position=(x, y, z),
        heading=round(heading % 360, 2),
    )
