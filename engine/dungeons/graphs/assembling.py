"""A design from nodes and edges with attributes, as every format of graph has them."""

import dataclasses
import re
from collections.abc import Iterable, Mapping
from typing import Any

from ...errors import InputError
from ...json_files import count_range, names
from ...model.design import MAX_DOORS, MAX_ROOMS, Design, Door, Room, RoomId, door_ids
from ...model.labels import label_text, parse_room_label
from ...notes import Note, Subject, distinct
from .extras import OF_EDGES, OF_GRAPHS, OF_NODES, extras_of
from .passages import Attributes, DrawnDoor, Edge, Way, passages_of
from .slips import Unknown, slip_notes, unknown_notes
from .wishes import scale_in, wish_notes, wishes_of

Pair = tuple[int, int]
MAX_EDGES = 2 * MAX_DOORS
"""A door may be drawn as one edge each way."""
_MOST_EDGES_A_PAIR = 64
_MOST_NOTES_A_KIND = 5
_COUNT = re.compile(r"(.+)=\s*(\d{1,9})(?:\.\.(\d{1,9}))?")


def assemble(
    nodes: Mapping[RoomId, Attributes],
    edges: Iterable[Edge],
    directed: bool,
    counts: Mapping[str, tuple[int, int]] | None = None,
    notes: Iterable[Note] = (),
    labels_each_way: bool = False,
) -> Design:
    """`notes` are the reader's own. See `passages_of` for `labels_each_way`."""
    if not nodes:
        raise InputError("The graph has no rooms.")
    check_size(len(nodes), 0)
    notes = [*notes, *(note for id_, attributes in nodes.items() for note in wish_notes(attributes, id_))]
    unknown: Unknown = {}
    rooms, starts = _rooms(nodes, unknown)
    passages: list[tuple[Pair, DrawnDoor]] = []
    windows = []
    for ends, ways in _ways_by_pair(list(nodes), edges, directed, notes).items():
        own = [passage for passage in passages_of(ways, labels_each_way) if not passage.is_window]
        passages += [(ends, passage) for passage in own]
        if not own:
            windows.append(ends)
        if len(own) > 1:
            first, second = (rooms[end] for end in ends)
            text = f"Rooms {first.name} and {second.name} have {len(own)} doors between them, and each counts."
            notes.append(Note("several-passages", text, [Subject("room", first.id), Subject("room", second.id)]))
    if len(passages) > MAX_DOORS:
        raise _too_many_passages()
    ids = door_ids((rooms[first].id, rooms[second].id) for (first, second), _ in passages)
    doors = [_door(id_, ends, passage, rooms, unknown) for id_, (ends, passage) in zip(ids, passages, strict=True)]
    design = Design(
        tuple(rooms),
        tuple(doors),
        start=starts[0] if starts else 0,
        counts=counts or {},
        windows=tuple(windows),
        notes=_first_of_each_kind(distinct(notes)),
        label_notes=tuple(unknown_notes(unknown)),
    )
    return _with_goal(_with_start_noted(design, starts))


def with_graph_keys(design: Design, keys: Attributes, file: str) -> Design:
    """With what its file says of the whole graph."""
    return dataclasses.replace(design, scale=scale_in(keys.get("metres"), file), extras=extras_of(keys, OF_GRAPHS))


def check_size(rooms: int, edges: int) -> None:
    if rooms > MAX_ROOMS:
        raise InputError(f"The graph has {rooms:,} rooms or more, past the limit of {MAX_ROOMS:,}.")
    if edges > MAX_EDGES:
        raise _too_many_passages()


def _too_many_passages() -> InputError:
    return InputError(f"The graph is past the limit of {MAX_DOORS:,} passages.")


def module_counts(value: Any, file: str) -> dict[str, tuple[int, int]]:
    """A table, or the text `hall=1, cell=0..4` in formats that have no tables."""
    if isinstance(value, str):
        found = [_COUNT.fullmatch(part.strip()) for part in value.split(",") if part.strip()]
        ranges = {part[1].strip(): [int(part[2]), int(part[3] or part[2])] for part in found if part}
        value = ranges if all(found) else None
    if not isinstance(value, dict):
        raise InputError(f'{file}: counts are written {{"hall": 1, "cell": [0, 4]}}, or "hall=1, cell=0..4".')
    return {name: count_range(count, f'{file}: the count of "{name}"') for name, count in value.items()}


def _rooms(nodes: Mapping[RoomId, Attributes], unknown: Unknown) -> tuple[list[Room], list[int]]:
    """The rooms, and which of them are labelled as the start."""
    rooms, starts = list[Room](), []
    for id_, attributes in nodes.items():
        label = label_text(attributes.get("label"))
        meaning = parse_room_label(label)
        modules, tags = _modules_and_tags(attributes, f"Room {id_}")
        wishes = wishes_of(attributes)
        room = Room(
            id=id_,
            name=" ".join(str(attributes.get("name") or "").split()) or str(id_),
            label=label,
            is_goal=meaning.is_goal,
            things=meaning.things,
            foe=meaning.foe,
            roles=meaning.roles,
            modules=modules,
            tags=tags,
            position=attributes.get("position"),
            extras=extras_of(attributes, OF_NODES | {key for key, wish in wishes.items() if wish not in (None, "")}),
            **wishes,
        )
        if meaning.is_start:
            starts.append(len(rooms))
        for word in meaning.unknown:
            unknown.setdefault(word, []).append((f"room {room.name}", Subject("room", id_)))
        rooms.append(room)
    return rooms, starts


def _ways_by_pair(ids: list[RoomId], edges: Iterable[Edge], directed: bool, notes: list[Note]) -> dict[Pair, list[Way]]:
    number_of = {id_: number for number, id_ in enumerate(ids)}
    pairs: dict[Pair, list[Way]] = {}
    for count, (tail, head, attributes) in enumerate(edges, 1):
        check_size(len(ids), count)
        notes += slip_notes(attributes)
        if tail == head:
            text = f"Room {tail} leads to itself; that passage is left out."
            notes.append(Note("passage-to-itself", text, [Subject("room", tail)]))
            continue
        ends = number_of[tail], number_of[head]
        if attributes.get("dir") == "back":
            ends = ends[1], ends[0]
        is_backward = ends[::-1] in pairs
        ways = pairs.setdefault(ends[::-1] if is_backward else ends, [])
        ways.append(Way.of(attributes, is_backward, directed))
        if len(ways) > _MOST_EDGES_A_PAIR:
            raise InputError(f"Rooms {tail} and {head} are past the limit of {_MOST_EDGES_A_PAIR} edges between them.")
    return pairs


def _door(id_: str, ends: Pair, passage: DrawnDoor, rooms: list[Room], unknown: Unknown) -> Door:
    forth, back = passage.forth, passage.back
    for way, (tail, head) in ((forth, ends), (back, ends[::-1])):
        for word in way.meaning.unknown if way else ():
            place = f"the way from room {rooms[tail].name} to room {rooms[head].name}"
            unknown.setdefault(word, []).append((place, Subject("door", id_)))
    merged = {key: value for way in passage.ways for key, value in way.attributes.items()}
    modules, tags = _modules_and_tags(merged, "A passage")
    return Door(
        id=id_,
        ends=ends,
        locks=(forth.meaning.lock if forth else None, back.meaning.lock if back else None),
        labels=(forth.label if forth else None, back.label if back else None),
        is_labelled=any(way.meaning.word_count for way in passage.ways),
        plug=str(merged["plug"]) if merged.get("plug") else None,
        modules=modules,
        tags=tags,
        extras=(
            extras_of(forth.attributes if forth else {}, OF_EDGES),
            extras_of(back.attributes if back else {}, OF_EDGES),
        ),
    )


def _modules_and_tags(attributes: Attributes, owner: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    modules, tags = (
        names(attributes.get(f"{key}s", attributes.get(key, [])), f"{owner}: {key}s must be a list of names.")
        for key in ("module", "tag")
    )
    return modules, tags


def _first_of_each_kind(notes: list[Note]) -> tuple[Note, ...]:
    by_code: dict[str, list[Note]] = {}
    for note in notes:
        by_code.setdefault(note.code, []).append(note)
    kept = []
    for code, own in by_code.items():
        kept += own[:_MOST_NOTES_A_KIND]
        if rest := own[_MOST_NOTES_A_KIND:]:
            about = [subject for note in rest for subject in note.about]
            kept.append(Note(code, f"The same holds in {len(rest):,} more places.", about))
    return tuple(kept)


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
