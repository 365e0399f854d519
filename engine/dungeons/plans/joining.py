"""A layout whose rooms are modules of their own shapes, joined directly at the plan's doors."""

from collections.abc import Sequence

import numpy as np

from ...arrays import Floats
from ...model.design import Design
from ...model.kit import Connector, Kit, Module
from ...model.layout import Joint, Placement
from ...model.plan import Gap
from ...model.transforms import yawed
from ...notes import Note
from ..dungeon import Dungeon
from ..solving.effort import Effort
from ..tiles.fitting.doorways import PLUG


def joined_rooms(
    design: Design,
    kit: Kit,
    parts: Sequence[Sequence[Floats]],
    origins: Sequence[complex],
    doors: Sequence[Gap],
    door_height: float,
    notes: list[Note],
) -> Dungeon:
    """`parts` has the (N, 2) corners of each room's convex parts. Each door has its first room to its left."""
    assert kit.grid is not None
    connectors: list[list[Connector]] = [[] for _ in design.rooms]
    joints = []
    for door, gap in zip(design.doors, doors, strict=True):
        names = []
        for room, forward in zip(door.ends, (-1j * gap.along, 1j * gap.along), strict=True):
            at = gap.middle - origins[room]
            names.append(f"door {len(connectors[room]) + 1}")
            position, ahead = (round(at.real, 6), round(at.imag, 6), 0.0), (forward.real + 0.0, forward.imag + 0.0, 0.0)
            connectors[room].append(
                Connector(names[-1], position, ahead, (0.0, 0.0, 1.0), PLUG, (gap.width, door_height))
            )
        joints.append(Joint(door.ends[0], names[0], door.ends[1], names[1]))

    placements = []
    for number, origin in enumerate(origins):
        plans = (corners - [origin.real, origin.imag] for corners in parts[number])
        hulls = tuple(np.array([(x, y, z) for z in (0, kit.grid.storey) for x, y in plan]).round(6) for plan in plans)
        module = Module(f"plan {design.rooms[number].id}", "room", hulls, tuple(connectors[number]), is_tiled=True)
        placements.append(Placement(module, number, yawed(0, [origin.real, origin.imag, 0]).round(6) + 0.0))
    passages = [[number] for number in range(len(joints))]
    return Dungeon(design, kit, placements, joints, passages, [], kit.grid.storey, Effort(0), [*design.notes, *notes])


def facing_right(gap: Gap, left_room: int | None, first_room: int) -> Gap:
    """With the first room to its left."""
    return gap if left_room == first_room else Gap(gap.kind, (gap.ends[1], gap.ends[0]), gap.depth, gap.label)
