"""A design from nodes and arcs with attributes, as every format of graph has them."""

import dataclasses
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from ...errors import InputError
from ...json_files import names
from ...model.design import MAX_DOORS, MAX_ROOMS, Design, Door, Room, RoomId, door_ids
from ...model.labels import DoorLabel, parse_door_label, parse_room_label
from ...notes import Note, Subject, distinct

Attributes = Mapping[str, Any]
Unknown = dict[str, list[tuple[str, Subject]]]
"""For each word that means nothing to us, the places that have it: in words, and as a note's subject."""
_SLIPS = {
    "oneway": "one_way",
    "one-way": "one_way",
    "oneWay": "one_way",
    "directed": "one_way",
    "lock": "label",
    "labels": "label",
    "Label": "label",
}
_MOST_NOTES = 5
_MOST_UNKNOWN_WORDS = 8


class _DrawnArc(NamedTuple):
    is_backward: bool
    """Against the first arc between the same two rooms."""
    is_two_way: bool
    label: str
    meaning: DoorLabel
    attributes: Attributes


def assemble(
    nodes: Mapping[RoomId, Attributes],
    arcs: Iterable[tuple[RoomId, RoomId, Attributes]],
    directed: bool,
    counts: Mapping[str, tuple[int, int]] | None = None,
) -> Design:
    """Arcs between the same two rooms are one door, unless all of them are windows."""
    if not nodes:
        raise InputError("The graph has no rooms.")
    if len(nodes) > MAX_ROOMS:
        raise InputError(f"The graph has {len(nodes):,} rooms, past the limit of {MAX_ROOMS:,}.")
    notes: list[Note] = []
    unknown: Unknown = {}
    rooms, starts = _rooms(nodes, unknown)
    pairs = _arcs_by_pair(list(nodes), arcs, directed, notes)
    windows = [ends for ends, drawn in pairs.items() if all(arc.meaning.lock is None for arc in drawn)]
    for ends in windows:
        del pairs[ends]
    ids = door_ids((rooms[first].id, rooms[second].id) for first, second in pairs)
    doors = [_door(id_, ends, pairs[ends], rooms, notes, unknown) for id_, ends in zip(ids, pairs, strict=True)]
    design = Design(
        tuple(rooms),
        tuple(doors),
        start=starts[0] if starts else 0,
        counts=counts or {},
        windows=tuple(windows),
        notes=tuple(distinct(notes)[:_MOST_NOTES]),
        label_notes=tuple(_unknown_notes(unknown)),
    )
    return _with_goal(_with_start_noted(design, starts))


def _rooms(nodes: Mapping[RoomId, Attributes], unknown: Unknown) -> tuple[list[Room], list[int]]:
    """The rooms, and which of them are labelled as the start."""
    rooms, starts = list[Room](), []
    for id_, attributes in nodes.items():
        label = _text(attributes.get("label"))
        meaning = parse_room_label(label)
        modules, tags = _modules_and_tags(attributes, f"Room {id_}")
        room = Room(
            id=id_,
            name=_text(attributes.get("name")) or str(id_),
            label=label,
            is_goal=meaning.is_goal,
            things=meaning.things,
            foe=meaning.foe,
            roles=meaning.roles,
            modules=modules,
            tags=tags,
            position=attributes.get("position"),
        )
        if meaning.is_start:
            starts.append(len(rooms))
        for word in meaning.unknown:
            unknown.setdefault(word, []).append((f"room {room.name}", Subject("room", id_)))
        rooms.append(room)
    return rooms, starts


def _arcs_by_pair(
    ids: list[RoomId], arcs: Iterable[tuple[RoomId, RoomId, Attributes]], directed: bool, notes: list[Note]
) -> dict[tuple[int, int], list[_DrawnArc]]:
    number_of = {id_: number for number, id_ in enumerate(ids)}
    pairs: dict[tuple[int, int], list[_DrawnArc]] = {}
    for tail, head, attributes in arcs:
        for key, meant in _SLIPS.items():
            if key in attributes:
                notes.append(Note("misspelt-key", f'"{key}" on a passage is ignored; did you mean "{meant}"?'))
        if tail == head:
            text = f"Room {tail} leads to itself; that passage is left out."
            notes.append(Note("passage-to-itself", text, [Subject("room", tail)]))
            continue
        ends = number_of[tail], number_of[head]
        if attributes.get("dir") == "back":
            ends = ends[1], ends[0]
        is_backward = ends[::-1] in pairs
        label = _text(attributes.get("label"))
        arc = _DrawnArc(is_backward, _is_two_way(attributes, directed), label, parse_door_label(label), attributes)
        pairs.setdefault(ends[::-1] if is_backward else ends, []).append(arc)
        if len(pairs) > MAX_DOORS:
            raise InputError(f"The graph is past the limit of {MAX_DOORS:,} passages.")
    return pairs


def _door(
    id_: str, ends: tuple[int, int], drawn: list[_DrawnArc], rooms: list[Room], notes: list[Note], unknown: Unknown
) -> Door:
    subject = Subject("door", id_)
    two_way = [arc for arc in drawn if arc.is_two_way]
    ways = []
    for is_backward, (tail, head) in ((False, ends), (True, ends[::-1])):
        own = [arc for arc in drawn if arc.is_backward == is_backward]
        if len({arc.label for arc in own}) > 1:
            first, second = (rooms[end].name for end in ends)
            text = f"Rooms {first} and {second} have several passages; the one with the fewest labels is kept."
            notes.append(Note("several-passages", text, [subject]))
        way = min(own or two_way, key=_hindrance, default=None)
        for word in way.meaning.unknown if way else ():
            place = f"the way from room {rooms[tail].name} to room {rooms[head].name}"
            unknown.setdefault(word, []).append((place, subject))
        ways.append(way)
    forth, back = ways
    merged = {key: value for arc in drawn for key, value in arc.attributes.items()}
    modules, tags = _modules_and_tags(merged, "A passage")
    return Door(
        id=id_,
        ends=ends,
        locks=(forth.meaning.lock if forth else None, back.meaning.lock if back else None),
        labels=(forth.label if forth else None, back.label if back else None),
        is_labelled=any(way.meaning.word_count for way in ways if way),
        plug=str(merged["plug"]) if merged.get("plug") else None,
        modules=modules,
        tags=tags,
    )


def _hindrance(arc: _DrawnArc) -> tuple[bool, int, str]:
    """Of several arcs that go the same way, the player would take the one for which this is least."""
    return arc.meaning.lock is None, arc.meaning.word_count, arc.label


def _is_two_way(attributes: Attributes, directed: bool) -> bool:
    # `dir` is Graphviz's word for where an edge has arrows.
    if attributes.get("dir") in ("both", "none"):
        return True
    return not (directed or attributes.get("one_way") is True or attributes.get("dir") in ("forward", "back"))


def _text(value: Any) -> str:
    """On one line. A list is its items with commas between."""
    if value is None:
        return ""
    joined = ",".join(map(str, value)) if isinstance(value, list) else str(value)
    return " ".join(joined.split())


def _modules_and_tags(attributes: Attributes, owner: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    modules, tags = (
        names(attributes.get(f"{key}s", attributes.get(key, [])), f"{owner}: {key}s must be a list of names.")
        for key in ("module", "tag")
    )
    return modules, tags


def _unknown_notes(unknown: Unknown) -> list[Note]:
    notes = []
    for word, places in list(unknown.items())[:_MOST_UNKNOWN_WORDS]:
        first_place, _ = places[0]
        more = f" and {len(places) - 1} more" if len(places) > 1 else ""
        text = f'The label "{word[:40]}" on {first_place}{more} is unknown, and is ignored.'
        notes.append(Note("unknown-label", text, dict.fromkeys(subject for _, subject in places)))
    if rest := list(unknown)[_MOST_UNKNOWN_WORDS:]:
        about = [Subject("label", word) for word in rest]
        notes.append(Note("unknown-label", f"{len(rest)} more labels are unknown.", about))
    return notes


def _with_start_noted(design: Design, starts: list[int]) -> Design:
    if len(starts) == 1:
        return design
    code, count = ("several-starts", "Several rooms are") if starts else ("no-start", "No room is")
    text = f'{count} labelled "s", so the level starts in {design.name(design.start)}.'
    note = Note(code, text, design.subjects(starts or [design.start]))
    return dataclasses.replace(design, label_notes=(*design.label_notes, note))


def _with_goal(design: Design) -> Design:
    """Where no room is labelled as the goal, the farthest is."""
    if design.goals:
        return design
    nearest_first, seen = [design.start], {design.start}
    for room in nearest_first:
        onward = [other for _, other in design.links[room] if other not in seen]
        nearest_first += onward
        seen.update(onward)
    goal = nearest_first[-1]
    rooms = list(design.rooms)
    rooms[goal] = dataclasses.replace(rooms[goal], is_goal=True)
    text = f'No room is labelled "t", so the goal is the farthest, {design.name(goal)}.'
    note = Note("no-goal", text, design.subjects([goal]))
    return dataclasses.replace(design, rooms=tuple(rooms), label_notes=(*design.label_notes, note))
