"""A story's level of rooms as its file and its panel have it, by names; and as a quest, with those names checked."""

from dataclasses import dataclass, fields
from typing import Any

from ...errors import InputError
from ...json_files import suggestion
from ...model.design import Design, Door, Room, door_ids
from ...model.labels import Lock
from .names import pddl_name
from .quest import HERO, TARGETS, Character, Event, Item, Objective, Quest, RoomEntry

_LIMITS = {"rooms": 1000, "doors": 4000, "items": 1000, "characters": 150, "events": 50}
_LONGEST_PATROL = 1000


@dataclass(frozen=True)
class DoorEntry:
    from_: str
    to: str
    key: str = ""
    """An item, or a kind of item."""
    switch: str = ""
    """The room of the lever that opens it."""
    one_way: bool = False


@dataclass(frozen=True)
class QuestFile:
    """Key for key. It may be unfinished, as it is while the artist fills in the panel."""

    rooms: tuple[RoomEntry, ...] = ()
    doors: tuple[DoorEntry, ...] = ()
    items: tuple[Item, ...] = ()
    characters: tuple[Character, ...] = ()
    events: tuple[Event, ...] = ()
    objectives: tuple[Objective, ...] = ()
    deadline: int | None = None


QUEST_KEYS = tuple(field.name for field in fields(QuestFile))
QUEST_LISTS = tuple(key for key in QUEST_KEYS if key != "deadline")


def quest_from(entries: QuestFile, file: str) -> Quest:
    characters = entries.characters
    if not any(one.role == "player" for one in characters):
        characters = (Character("hero", role="player"), *characters)
    names = _Names(entries, characters, file)
    players = [one for one in characters if one.role == "player"]
    if len(players) > 1 or not entries.rooms or not entries.objectives:
        raise InputError(f"{file} needs at least one room and one objective, and at most one player.")
    doors = _doors(entries, names)
    _check_cast(entries, characters, names)
    _check_events(entries, doors, names, file)
    _check_mission(entries, names, file)
    for objective in entries.objectives:
        names.check(objective.what, f'the objective "{objective.do}"', TARGETS[objective.do])

    goals = {names.room(one.what, "") for one in entries.objectives if one.do == "reach"}
    rooms = (
        Room(id=entry.name, name=entry.name, look=entry.look, is_goal=number in goals)
        for number, entry in enumerate(entries.rooms)
    )
    start = names.room(players[0].in_, "") if players[0].in_ else 0
    design = Design(tuple(rooms), doors, start)
    return Quest(design, entries.items, characters, entries.events, entries.objectives, entries.rooms, entries.deadline)


class _Names:
    """What each name stands for. Names that are the same in PDDL are one name."""

    def __init__(self, entries: QuestFile, characters: tuple[Character, ...], file: str) -> None:
        self._file = file
        self._kinds: dict[str, str] = {}
        self._rooms = {pddl_name(room.name): number for number, room in enumerate(entries.rooms)}
        self._item_kinds = {pddl_name(item.kind) for item in entries.items if item.kind}
        for key, most in _LIMITS.items():
            if len(characters if key == "characters" else getattr(entries, key)) > most:
                raise InputError(f"{file} is past the limit of {most:,} {key}.")
        lists: dict[str, tuple[Any, ...]] = {
            "room": entries.rooms,
            "item": entries.items,
            "character": characters,
            "event": entries.events,
        }
        for kind, members in lists.items():
            for one in members:
                if not pddl_name(one.name) or pddl_name(one.name) in self._kinds:
                    raise InputError(f'{file}: the {kind} "{one.name}" needs a name that nothing else has.')
                self._kinds[pddl_name(one.name)] = kind

    def check(self, name: str, owner: str, *kinds: str) -> None:
        if self._kinds.get(pddl_name(name)) not in kinds:
            known = [other for other, kind in self._kinds.items() if kind in kinds]
            raise InputError(
                f'{self._file}: {owner} names "{name}", which is no {" or ".join(kinds)}; {suggestion(name, known)}'
            )

    def check_item(self, name: str, owner: str) -> None:
        """It may also be a kind of item, or nothing."""
        if name and pddl_name(name) not in self._item_kinds:
            self.check(name, owner, "item")

    def room(self, name: str, owner: str) -> int:
        self.check(name, owner, "room")
        return self._rooms[pddl_name(name)]


def _doors(entries: QuestFile, names: _Names) -> tuple[Door, ...]:
    doors = []
    for id_, entry in zip(door_ids((one.from_, one.to) for one in entries.doors), entries.doors, strict=True):
        owner = f"the door from {entry.from_} to {entry.to}"
        ends = names.room(entry.from_, owner), names.room(entry.to, owner)
        names.check_item(entry.key, owner)
        lock = Lock(opened_by=entry.key, lever=names.room(entry.switch, owner) if entry.switch else None)
        if entry.one_way:
            doors.append(Door(id=id_, ends=ends, locks=(lock, None), labels=("", None)))
        else:
            doors.append(Door(id=id_, ends=ends, locks=(lock, lock)))
    return tuple(doors)


def _check_cast(entries: QuestFile, characters: tuple[Character, ...], names: _Names) -> None:
    for item in entries.items:
        if item.in_:
            names.check(item.in_, f'"{item.name}"', "room", "character")
    for one in characters:
        if one.in_:
            names.check(one.in_, f'"{one.name}"', "room")
        names.check_item(one.weakness, f'"{one.name}"')
        names.check_item(one.wants, f'"{one.name}"')


def _check_mission(entries: QuestFile, names: _Names, file: str) -> None:
    disguises = {pddl_name(name) for item in entries.items if item.disguise for name in (item.name, item.kind)}
    wearers = [(one.name, one.fooled_by) for one in entries.characters] + [
        (one.name, one.only_for) for one in entries.rooms
    ]
    for owner, name in ((owner, name) for owner, listed in wearers for name in listed):
        names.check_item(name, f'"{owner}"')
        if pddl_name(name) not in disguises:
            raise InputError(f'{file}: "{owner}" names "{name}", which cannot be worn; give it disguise = true.')
    moved = {pddl_name(event.moves[0]) for event in entries.events if event.moves}
    for one in entries.characters:
        if one.role != "guard":
            if one.patrol or one.fooled_by:
                raise InputError(f'{file}: only a guard patrols or is fooled; give "{one.name}" role = "guard".')
            continue
        if not 0 < len(one.patrol or one.in_[:1]) <= _LONGEST_PATROL:
            raise InputError(f'{file}: the guard "{one.name}" needs a patrol of 1 to {_LONGEST_PATROL:,} rooms.')
        if one.wants or pddl_name(one.name) in moved:
            raise InputError(f'{file}: the guard "{one.name}" cannot be bribed, or moved by an event; use an enemy.')
        for room in one.patrol:
            names.check(room, f'the patrol of "{one.name}"', "room")
    guards = {pddl_name(one.name) for one in entries.characters if one.role == "guard"}
    for objective in entries.objectives:
        if pddl_name(objective.what) in guards and objective.do != "defeat":
            raise InputError(
                f'{file}: the player cannot {objective.do} the guard "{objective.what}"; make them a friend.'
            )
    player = next((pddl_name(one.name) for one in entries.characters if one.role == "player"), HERO)
    if player in moved and (guards or any(event.at for event in entries.events)):
        raise InputError(f"{file}: in a heist, an event cannot move the player; use a one-way door.")
    if (entries.deadline or 0) < 0:
        raise InputError(f"{file}: the deadline is a number of turns, and cannot be below 0.")
    for event in entries.events:
        if event.at is not None and event.at < 1:
            raise InputError(f'{file}: the event "{event.name}" must come at turn 1 or later.')


def _check_events(entries: QuestFile, doors: tuple[Door, ...], names: _Names, file: str) -> None:
    joined = {frozenset(door.ends) for door in doors}
    for event in entries.events:
        owner = f'the event "{event.name}"'
        for rooms in filter(None, (event.opens, event.closes)):
            if frozenset(names.room(room, owner) for room in rooms) not in joined:
                first, second = map(pddl_name, rooms)
                raise InputError(f"{file}: {owner} needs a door between {first} and {second}; add one.")
        if event.moves:
            thing, room = event.moves
            names.check(thing, owner, "character", "item")
            names.check(room, owner, "room")
