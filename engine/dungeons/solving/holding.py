"""Following an earlier layout where corridors are too short to settle by: the rooms far from a change are pinned."""

import dataclasses
from collections.abc import Iterator

import numpy as np

from ...model.design import Design
from ...model.layout import Placement
from ...notes import Note
from ..pins import Pins

# How many doors away from a change the rooms are set free, in each try.
_RINGS = (0, 1, 2, 3)


def ever_fewer_pins(design: Design, pins: Pins) -> Iterator[Pins]:
    before = {str(room.id): room for room in pins.design.rooms} if pins.design else {}
    doors = {door.id for door in pins.design.doors} if pins.design else set()
    free = {
        node
        for node, room in enumerate(design.rooms)
        if not pins.has_place_for(room) or before.get(str(room.id), room).position not in (None, room.position)
    }
    for ring in _RINGS:
        if ring:
            free |= {other for node in free for _, other in design.links[node]}
            free |= {end for door in design.doors if door.id not in doors for end in door.ends}
        loose = pins.loose.intersection(map(str, design.ids(free)))
        if len(free) < len(design.rooms):
            yield dataclasses.replace(pins, loose=loose)


def moving_notes(design: Design, pins: Pins, placements: list[Placement]) -> list[Note]:
    """Of the rooms that stand elsewhere, though the artist has not changed them."""
    before = {str(room.id): room for room in pins.design.rooms} if pins.design else {}
    moved = []
    for node, room in enumerate(design.rooms):
        earlier = before.get(str(room.id), room)
        is_asked = (earlier.position or room.position, earlier.floor) != (room.position, room.floor)
        if str(room.id) in pins.loose and pins.has_place_for(room) and not is_asked:
            name, matrix = pins.rooms[str(room.id)]
            if name == placements[node].module.name and not np.allclose(matrix, placements[node].matrix, atol=0.01):
                moved.append(node)
    if not moved:
        return []
    return [Note("rooms-moved", f"For this change, {design.named(moved)} had to move or turn.", design.subjects(moved))]
