"""Where the player, keys, foes and locks stand in a layout."""

import dataclasses
import functools
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Literal

from ..arrays import Floats
from ..dungeons.geometry import is_shut
from ..meshes.doorways import opening_at
from ..meshes.nearby import NearbyTriangles
from ..model.design import Door, RoomId
from ..model.layout import Layout
from ..model.markers import CLOSING_KINDS, Mark, Marker, marks_at_door, marks_in_room

if TYPE_CHECKING:
    from .walking.survey import Survey


def markers_of(layout: Layout, survey: "Survey") -> list[Marker]:
    return [*markers_in_rooms(layout, [floor.spots for floor in survey.rooms]), *markers_at_doors(layout)]


def markers_in_rooms(layout: Layout, spots: Sequence[Floats]) -> Iterator[Marker]:
    """On these spots of each room. Each faces its room's first doorway."""
    design = layout.design
    for room, links in enumerate(design.links):
        doorway = layout.doorway(room, links[0][0]).at if links else None
        for mark, spot in zip(marks_in_room(design, room), spots[room], strict=False):
            x, y, _ = (0, -1, 0) if doorway is None else doorway - spot
            yield _marker(mark, design.rooms[room].id, spot, math.degrees(math.atan2(y, x)))


def with_doorway_sizes(markers: Iterable[Marker], layout: Layout, solids: NearbyTriangles) -> list[Marker]:
    """A door must fill the opening that the meshes leave, whatever the size of the modules."""

    @functools.cache
    def size(door: int) -> dict[str, Any]:
        doorway = layout.doorways[door]
        widest = 2 * max(map(abs, doorway.across))
        if not doorway.is_upright:
            return {}
        width, height = opening_at(solids, doorway.at, doorway.heading, widest, doorway.height)
        return {"width": round(width, 3), "height": round(height, 3)}

    return [one if one.door is None else dataclasses.replace(one, **size(one.door)) for one in markers]


def markers_at_doors(layout: Layout) -> Iterator[Marker]:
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
            prop_name = prop.name if prop and is_own else None
            yield dataclasses.replace(marker, door=number, prop=prop_name, side=_side(door, mark))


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
