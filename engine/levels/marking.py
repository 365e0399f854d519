"""Where the player, keys, foes and locks stand in a layout."""

import dataclasses
import math
from collections.abc import Iterator

from ..arrays import Floats
from ..dungeons.geometry import is_shut
from ..model.design import RoomId
from ..model.layout import Layout
from ..model.markers import CLOSING_KINDS, Mark, Marker, marks_at_door, marks_in_room
from .walking.survey import Survey


def markers_of(layout: Layout, survey: Survey) -> list[Marker]:
    return [*_in_rooms(layout, survey), *_at_doors(layout)]


def _in_rooms(layout: Layout, survey: Survey) -> Iterator[Marker]:
    """Each faces its room's first doorway."""
    design = layout.design
    for room, links in enumerate(design.links):
        doorway = layout.doorway(room, links[0][0]).at if links else None
        for mark, spot in zip(marks_in_room(design, room), survey.rooms[room].spots, strict=False):
            x, y, _ = (0, -1, 0) if doorway is None else doorway - spot
            yield _marker(mark, design.rooms[room].id, spot, math.degrees(math.atan2(y, x)))


def _at_doors(layout: Layout) -> Iterator[Marker]:
    design = layout.design
    kit_doors = {one.door: one.prop for one in layout.props if one.door is not None and one.prop}
    shut = {prop for prop in set(kit_doors.values()) if is_shut(prop, layout.kit)}
    for number, (door, doorway) in enumerate(zip(design.doors, layout.doorways, strict=True)):
        for mark in marks_at_door(door):
            # A doorway faces out of the second room, and so against the way from the first.
            is_turned = mark.kind == "one-way" and door.locks[0] is not None
            marker = _marker(
                mark, design.rooms[door.ends[1]].id, doorway.at, doorway.heading + (180 if is_turned else 0)
            )
            # A door that was modelled standing open would not look locked. A shutter is open until a fight.
            prop = kit_doors.get(number)
            is_own = prop is not None and mark.kind in CLOSING_KINDS and (prop in shut or mark.kind == "shutter")
            yield dataclasses.replace(marker, door=number, prop=prop.name if prop and is_own else None)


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
