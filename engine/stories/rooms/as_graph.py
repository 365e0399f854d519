"""A story's rooms as a graph to be drawn, and the story again once that has been edited.

A key that is used up is a small key, any other item that opens a door is a numbered item, and a lever is a numbered
switch. The graph remembers the story's names for them.
"""

import dataclasses
import json
from collections import Counter
from typing import Any

from ...errors import InputError
from ...model.design import Design, Door
from ...model.labels import SMALL_KEY, Key
from .names import pddl_name
from .quest import Character, Item, Objective, RoomEntry
from .quest_file import DoorEntry, QuestFile

STORY_KEYS = "story_keys"
STORY_NAME = "story_name"
"""Among a design's extras, the item of each label; among a room's, what the story calls it."""


def graph_of_story(story: QuestFile) -> dict[str, Any]:
    """As a graph's JSON."""
    names = {pddl_name(room.name): room.name for room in story.rooms}
    words: dict[str, list[str]] = {name: [] for name in names}
    labels = _labels_of(story)
    switches = dict.fromkeys(pddl_name(door.switch) for door in story.doors if door.switch)
    switch_of = {room: f"S{number}" for number, room in enumerate(switches, 1)}
    player = next((pddl_name(one.in_) for one in story.characters if one.role == "player" and one.in_), None)
    marks = [(player or next(iter(names), ""), "s"), *switch_of.items()]
    marks += [(pddl_name(one.what), "t") for one in story.objectives if one.do == "reach"]
    marks += dict.fromkeys((pddl_name(one.in_), "e") for one in story.characters if one.role == "enemy")
    marks += [(_room_of(item, story), label) for item in story.items if (label := _label_of(item, labels))]
    for room, word in marks:
        words.get(room, []).append(word)

    edges = []
    for number, door in enumerate(story.doors):
        needs = [labels.get(pddl_name(door.key)), switch_of.get(pddl_name(door.switch))]
        ends = (names.get(pddl_name(end), end) for end in (door.from_, door.to))
        edges.append([*ends, {"label": list(filter(None, needs)), "one_way": door.one_way, "door": number}])
    nodes = [{"id": name, "label": words[key], STORY_NAME: name} for key, name in names.items()]
    typed = {pddl_name(door.key): door.key for door in story.doors}
    return {"nodes": nodes, "edges": edges, STORY_KEYS: {label: typed[name] for name, label in labels.items()}}


def _labels_of(story: QuestFile) -> dict[str, str]:
    """Of each item, or kind of item, that opens a door."""
    keys = list(dict.fromkeys(pddl_name(door.key) for door in story.doors if door.key))
    kinds = {pddl_name(item.kind) for item in story.items}
    small = next((key for key in keys if key in kinds), None)
    numbered = {key: f"I{number}" for number, key in enumerate((key for key in keys if key != small), 1)}
    return numbered | ({small: str(SMALL_KEY)} if small else {})


def _label_of(item: Item, labels: dict[str, str]) -> str | None:
    return labels.get(pddl_name(item.name)) or labels.get(pddl_name(item.kind))


def _room_of(item: Item, story: QuestFile) -> str:
    holder = next((one for one in story.characters if pddl_name(one.name) == pddl_name(item.in_)), None)
    return pddl_name(holder.in_ if holder else item.in_)


def story_redrawn(story: QuestFile, design: Design) -> QuestFile:
    """With the design's rooms, doors, keys, start and goals. All else stays, and follows its room's new name."""
    earlier = {pddl_name(json.loads(room.extras or "{}").get(STORY_NAME, "")): room.name for room in design.rooms}
    return with_rooms_of(_renamed(story, earlier), design)


def with_rooms_of(story: QuestFile, design: Design) -> QuestFile:
    if twice := [name for name, count in Counter(pddl_name(room.name) for room in design.rooms).items() if count > 1]:
        raise InputError(f'Two rooms are called "{twice[0]}", and a story tells them apart by name; rename one.')
    item_names: dict[str, str] = json.loads(design.extras or "{}").get(STORY_KEYS, {})
    entries = {room.name: room for room in story.rooms}
    goals = [Objective("reach", room.name) for room in design.rooms if "goal" in room.roles]
    return dataclasses.replace(
        story,
        rooms=tuple(entries.get(room.name, RoomEntry(room.name)) for room in design.rooms),
        doors=tuple(_door_entry(design, door, item_names) for door in design.doors),
        items=_items(story, design, item_names),
        characters=_characters(story, design),
        objectives=_objectives(story, goals),
    )


def _renamed(story: QuestFile, names: dict[str, str]) -> QuestFile:
    rooms = {pddl_name(room.name) for room in story.rooms}

    def now(name: str, user: str) -> str:
        if pddl_name(name) in rooms and pddl_name(name) not in names:
            raise InputError(
                f'The story has "{user}" in room {name}, which is deleted; move it under Storyboard first.'
            )
        return names[pddl_name(name)] if pddl_name(name) in rooms else name

    def pair(ends: tuple[str, str] | None, user: str) -> tuple[str, str] | None:
        return ends and (now(ends[0], user), now(ends[1], user))

    def kept(name: str) -> bool:
        return pddl_name(name) not in rooms or pddl_name(name) in names

    labels = _labels_of(story)
    return QuestFile(
        tuple(dataclasses.replace(one, name=now(one.name, "")) for one in story.rooms if kept(one.name)),
        story.doors,
        tuple(
            dataclasses.replace(one, in_=now(one.in_, one.name) if kept(one.in_) or not _label_of(one, labels) else "")
            for one in story.items
        ),
        tuple(
            dataclasses.replace(
                one,
                in_=now(one.in_, one.name) if kept(one.in_) or one.role != "player" else "",
                patrol=tuple(now(room, one.name) for room in one.patrol),
            )
            for one in story.characters
        ),
        tuple(
            dataclasses.replace(
                one, opens=pair(one.opens, one.name), closes=pair(one.closes, one.name), moves=pair(one.moves, one.name)
            )
            for one in story.events
        ),
        tuple(dataclasses.replace(one, what=now(one.what, "")) for one in story.objectives if kept(one.what)),
        story.deadline,
    )


def _name_of(key: Key, item_names: dict[str, str]) -> str:
    return item_names.get(key, key.noun)


def _door_entry(design: Design, door: Door, item_names: dict[str, str]) -> DoorEntry:
    first, second = (design.rooms[end].name for end in (door.ends if door.locks[0] else door.ends[::-1]))
    keys = [key for key in door.keys if key.kind != "switch"]
    levers = [design.holding(key) for key in door.keys if key.kind == "switch"]
    is_lopsided = not door.is_one_way and door.locks[0] != door.locks[1]
    if len(keys) > 1 or len(levers) > 1 or any(len(rooms) != 1 for rooms in levers) or is_lopsided:
        raise InputError(
            f"A story's door can have at most one key and one lever, the same in both directions; "
            f"change the door between {first} and {second}."
        )
    switch = design.rooms[levers[0][0]].name if levers else ""
    return DoorEntry(first, second, _name_of(keys[0], item_names) if keys else "", switch, door.is_one_way)


def _items(story: QuestFile, design: Design, item_names: dict[str, str]) -> tuple[Item, ...]:
    """An item that is in the right room stays with whoever has it. One that is no longer drawn goes out of play."""
    drawn = [(key, room.name) for room in design.rooms for key in room.things if key.kind != "switch"]
    known = {*map(Key, item_names), *(key for key, _ in drawn)}
    labels = {pddl_name(_name_of(key, item_names)): str(key) for key in known}
    items, loose = list(story.items), []
    for number, item in enumerate(items):
        label = _label_of(item, labels)
        found = next((one for one in drawn if (one[0], pddl_name(one[1])) == (label, _room_of(item, story))), None)
        if found:
            drawn.remove(found)
        elif label:
            loose.append(number)
    for number in loose:
        found = next((one for one in drawn if one[0] == _label_of(items[number], labels)), None)
        items[number] = dataclasses.replace(items[number], in_=found[1] if found else "")
        drawn = [one for one in drawn if one is not found]
    for key, room in drawn:
        name = _name_of(key, item_names)
        # Several of one label stand in for each other, which takes a kind.
        is_kind = key == SMALL_KEY or [one for one, _ in drawn].count(key) > 1
        is_kind |= any(pddl_name(item.kind) == pddl_name(name) for item in items)
        items.append(Item(_unused(name, items), room, name) if is_kind else Item(name, room))
    return tuple(items)


def _unused(name: str, things: list[Any]) -> str:
    taken = {pddl_name(one.name) for one in things}
    return next(f"{name} {number}" for number in range(1, 10**6) if pddl_name(f"{name} {number}") not in taken)


def _characters(story: QuestFile, design: Design) -> tuple[Character, ...]:
    """A room that has got a foe gets an enemy. No character is ever taken away."""
    start = design.rooms[design.start].name
    cast = list(story.characters)
    player = next((one for one in cast if one.role == "player"), None)
    if pddl_name(player.in_ if player and player.in_ else design.rooms[0].name) != pddl_name(start):
        cast = [dataclasses.replace(player or Character("hero", role="player"), in_=start)] + [
            one for one in cast if one is not player
        ]
    held = {pddl_name(one.in_) for one in cast if one.role == "enemy"}
    for room in design.rooms:
        if room.foe and pddl_name(room.name) not in held:
            cast.append(Character(_unused(room.foe, cast), room.name, "enemy"))
    return tuple(cast)


def _objectives(story: QuestFile, goals: list[Objective]) -> tuple[Objective, ...]:
    """Any goal wins a design, but a story wants all its objectives, so only the first new goal counts."""
    kept = [
        one
        for one in story.objectives
        if one.do != "reach" or pddl_name(one.what) in {pddl_name(goal.what) for goal in goals}
    ]
    return (*kept, *(() if any(one.do == "reach" for one in kept) else goals[:1]))
