"""A design's own mission: the characters, items, events and deadline under its key `mission`, as a level of rooms."""

import dataclasses
import itertools
import json
from collections.abc import Sequence
from typing import Any

from ...errors import InputError
from ...json_files import suggestion
from ...model.design import Design
from .as_graph import with_rooms_of
from .names import pddl_name
from .quest import Objective
from .quest_file import QuestFile

MISSION = "mission"


def mission_of(design: Design) -> dict[str, Any] | None:
    mission = json.loads(design.extras or "{}").get(MISSION)
    if mission is not None and not isinstance(mission, dict):
        raise InputError(f'A graph\'s "{MISSION}" must be an object, with keys such as "characters" and "deadline".')
    return mission


def rooms_used(design: Design) -> set[int]:
    """Those in which the mission has something for the player."""
    mission = mission_of(design) or {}
    lists = [mission[key] for key in ("rooms", "items", "characters") if isinstance(mission.get(key), list)]
    entries = [entry for listed in lists for entry in listed if isinstance(entry, dict)]
    names = {pddl_name(str(entry.get("in", entry.get("name")))) for entry in entries}
    return {number for number, room in enumerate(design.rooms) if pddl_name(room.name) in names}


def on_design(mission: QuestFile, design: Design) -> QuestFile:
    """With the design's rooms, doors, keys and foes. Its goal is the last objective, unless one is to reach a room."""
    if mission.doors:
        raise InputError(f'A graph\'s "{MISSION}" takes its doors from the graph; leave "doors" out.')
    names = {pddl_name(room.name): room.name for room in design.rooms}
    for room in mission.rooms:
        if pddl_name(room.name) not in names:
            raise InputError(
                f'The mission names "{room.name[:80]}", which is no room; {suggestion(room.name, names.values())}'
            )
    start = design.rooms[design.start].name
    if any(one.role == "player" and pddl_name(one.in_) not in ("", pddl_name(start)) for one in mission.characters):
        raise InputError(
            f"The player begins in the design's start, {start}; "
            'leave the player\'s "in" empty, and move the start instead.'
        )
    rooms = tuple(dataclasses.replace(room, name=names[pddl_name(room.name)]) for room in mission.rooms)
    story = with_rooms_of(dataclasses.replace(mission, rooms=rooms), design)
    goals = [Objective("reach", room.name) for room in design.rooms if "goal" in room.roles]
    has_end = any(one.do == "reach" for one in mission.objectives)
    objectives = (*mission.objectives, *(() if has_end else goals[:1]))
    if not objectives:
        raise InputError("The mission has nothing to do; add an objective, or make a room the goal.")
    return dataclasses.replace(story, objectives=objectives)


def table_of(story: QuestFile) -> dict[str, Any]:
    """As its TOML file has it."""

    def given(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        return {key.rstrip("_"): value for key, value in pairs if value or (key == "deadline" and value == 0)}

    return json.loads(json.dumps(dataclasses.asdict(story, dict_factory=given)))


def round_through(design: Design, stops: Sequence[int]) -> list[int]:
    """A patrol that goes from each stop to the next by the fewest doors, and then back. A guard has every key."""
    rooms = list(stops[:1])
    for first, second in itertools.pairwise([*stops, *stops[:1]]):
        rooms += _way_between(design, first, second)
    return rooms[:-1]


def _way_between(design: Design, first: int, second: int) -> list[int]:
    """Without the first room. Where there is no way, it is only the second."""
    ways = {first: list[int]()}
    waiting = [first]
    for room in waiting:
        for _, other in design.links[room]:
            if other not in ways:
                ways[other] = [*ways[room], other]
                waiting.append(other)
    return ways.get(second) or [second]
