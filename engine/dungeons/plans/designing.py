"""A plan as a design like any other, which keeps its plan."""

import dataclasses
import random
from collections import Counter
from collections.abc import Iterator, Sequence

import networkx as nx
import numpy as np
import shapely

from ...errors import InputError
from ...model.design import Design, Door, Room, RoomId
from ...model.labels import WINDOW, parse_room_label
from ...model.plan import FloorPlan, PlanOpening, PlanRoom
from ...notes import Note
from ...words import figure
from ..graphs.assembling import assemble, check_size
from ..graphs.extras import PLAN_MARK
from ..graphs.locking import add_locks
from ..graphs.passages import DOOR_KEY, Attributes, Edge

_USUAL_DOOR = 0.9
_LIKELY_DOORS = (0.4, 8.0)
"""In metres. A plan whose doors are mostly of another width has not been given its scale."""


def design_of_plan(plan: FloorPlan, notes: Sequence[Note] = (), locks: int = 0, seed: int = 0) -> Design:
    """With so many `locks` added, unless it has its own. It starts at its front door, unless a room says otherwise."""
    check_size(len(plan.rooms), len(plan.openings))
    plan, scale_notes = _to_scale(plan)
    # The design has twin doors side by side, and the plan's must be in the same order.
    plan = dataclasses.replace(plan, openings=tuple(sorted(plan.openings, key=_pair)))
    words = [[word for word in [room.named.label] if word] for room in plan.rooms]
    if not any(parse_room_label(room.named.label).is_start for room in plan.rooms):
        words[_entrance(plan)].append("s")
    design = _assembled(plan, words, {}, [*notes, *scale_notes])
    if locks and not design.restricts and design.doors:
        if design.twin_doors:
            raise InputError(
                "Two of the plan's rooms share two doors, so its locks must be chosen by hand; label its doors."
            )
        if "t" not in ",".join(words[design.goals[0]]).replace(" ", "").split(","):
            words[design.goals[0]].append("t")
        labels = add_locks(
            [door.ends for door in design.doors], design.start, design.goals[0], words, locks, random.Random(seed)
        )
        design = _assembled(plan, words, labels, [*notes, *scale_notes])
    if locks and not design.restricts:
        design = dataclasses.replace(design, notes=(*design.notes, Note("no-locks", "The plan has no door to lock.")))
    return dataclasses.replace(design, notes=(*design.notes, *_cut_off(design)))


def on_its_plan(drawn: Design, of_plan: Design) -> Design:
    """With the names and locks that were drawn, and the plan's walls, while it has the plan's rooms and doors."""
    rooms = {room.id: room for room in drawn.rooms}
    doors = {door.id: door for door in drawn.doors}
    if rooms.keys() != {room.id for room in of_plan.rooms} or doors.keys() != {door.id for door in of_plan.doors}:
        text = (
            "The design has other rooms or passages than its plan, so it is built as a graph, without the plan's walls."
        )
        return dataclasses.replace(drawn, notes=(*drawn.notes, Note("plan-left", text)))

    def is_placed_otherwise(room: Room) -> bool:
        own = rooms[room.id]
        return bool(own.floor or own.entrance or own.modules) or not np.allclose(
            own.position or 0, room.position or 0, atol=0.05
        )

    notes = list(of_plan.notes)
    if odd := [number for number, room in enumerate(of_plan.rooms) if is_placed_otherwise(room)]:
        text = f"The plan has {of_plan.named(odd)} where its walls are; a place, floor, module or entrance is ignored."
        notes.append(Note("plan-decides", text, of_plan.subjects(odd)))

    def redrawn(door: Door) -> Door:
        own = doors[door.id]
        if drawn.ids(own.ends) != of_plan.ids(door.ends):
            own = dataclasses.replace(own, locks=own.locks[::-1], labels=own.labels[::-1])
        return dataclasses.replace(own, ends=door.ends)

    return dataclasses.replace(
        of_plan,
        rooms=tuple(rooms[room.id] for room in of_plan.rooms),
        doors=tuple(map(redrawn, of_plan.doors)),
        start=[room.id for room in of_plan.rooms].index(drawn.rooms[drawn.start].id),
        notes=tuple(notes),
        label_notes=drawn.label_notes,
        scale=drawn.scale,
    )


def _cut_off(design: Design) -> Iterator[Note]:
    doors = nx.Graph([door.ends for door in design.doors])
    doors.add_nodes_from(range(len(design.rooms)))
    if rooms := sorted(doors.nodes - nx.node_connected_component(doors, design.start)):
        text = f"No door leads from the start to {design.named(rooms)}; add one to the plan."
        yield Note("rooms-cut-off", text, design.subjects(rooms))


def _pair(opening: PlanOpening) -> list[int]:
    return sorted(-1 if room is None else room for room in opening.rooms)


def _assembled(plan: FloorPlan, words: list[list[str]], locks: dict[frozenset[int], str], notes: list[Note]) -> Design:
    ids = [room.named.id for room in plan.rooms]
    nodes: dict[RoomId, Attributes] = {
        room.named.id: {"name": room.named.name, "label": own, "purpose": room.named.purpose, "position": room.named.at}
        for room, own in zip(plan.rooms, words, strict=True)
    }
    edges: list[Edge] = []
    places = Counter[tuple[int, int]]()
    for door in plan.inner_doors:
        first, second = _pair(door)
        places[first, second] += 1
        label = door.gap.label or locks.get(frozenset((first, second)), "")
        middle = [round(door.gap.middle.real, 3), round(door.gap.middle.imag, 3)]
        edges.append((ids[first], ids[second], {"label": label, DOOR_KEY: places[first, second], PLAN_MARK: middle}))
    seen = dict.fromkeys(tuple(_pair(one)) for one in plan.of_kind("window") if not one.is_outer)
    edges += [(ids[first], ids[second], {"label": WINDOW}) for first, second in seen if (first, second) not in places]
    design = assemble(nodes, edges, False, notes=notes, labels_each_way=True)
    if len(design.doors) != len(plan.inner_doors):
        raise InputError(f'A door of the plan has the label "{WINDOW}", which is a window\'s; change its kind instead.')
    return dataclasses.replace(design, plan=plan)


def _entrance(plan: FloorPlan) -> int:
    """Without a front door, the room that is lowest on the page."""
    front = [one for one in plan.of_kind("door") if one.is_outer]
    if front:
        return max(_pair(max(front, key=lambda one: plan.rooms[max(_pair(one))].polygon.area)))
    return min(range(len(plan.rooms)), key=lambda room: plan.rooms[room].polygon.bounds[1])


def _to_scale(plan: FloorPlan) -> tuple[FloorPlan, list[Note]]:
    widths = [one.gap.width for one in plan.of_kind("door")]
    # A single room is taken to be about six doors across.
    usual = float(np.median(widths)) if widths else 4 * plan.floor.area / plan.floor.length / 6
    if _LIKELY_DOORS[0] <= usual <= _LIKELY_DOORS[1]:
        return plan, []
    scale = _USUAL_DOOR / usual
    text = f"The plan's doors would be {figure(usual)} m wide, so it is scaled by {scale:.3g}; set its scale."
    return moved_plan(plan, scale), [Note("scale-guessed", text)]


def moved_plan(plan: FloorPlan, scale: complex, offset: complex = 0j) -> FloorPlan:
    """A complex scale also turns it."""

    def moved(points: np.ndarray) -> np.ndarray:
        places = (points[:, 0] + 1j * points[:, 1]) * scale + offset
        return np.column_stack([places.real, places.imag])

    def moved_room(room: PlanRoom) -> PlanRoom:
        x, y = moved(np.array([room.named.at]))[0].tolist()
        return PlanRoom(dataclasses.replace(room.named, at=(x, y)), shapely.transform(room.polygon, moved))

    openings = (dataclasses.replace(one, gap=one.gap.moved(scale, offset)) for one in plan.openings)
    return FloorPlan(shapely.transform(plan.floor, moved), tuple(map(moved_room, plan.rooms)), tuple(openings))
