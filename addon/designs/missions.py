"""A drawn design's mission, as the key of its graph and from it; and its patrols, drawn by clicking rooms."""

import json
from typing import Any

from ...engine.dungeons.graphs.extras import keys_of
from ...engine.model.design import Design
from ...engine.stories.boards.tables import record
from ...engine.stories.rooms.mission import MISSION, mission_of, round_through
from ...engine.stories.rooms.names import pddl_name
from ...engine.stories.rooms.quest_file import QUEST_KEYS, QuestFile
from ..stories.quest import ROOM_SETTINGS, names_in, text_of
from ..stories.quest_tables import fill_entry, fill_quest, quest_table, row_of
from .edits import title_of

MISSION_LISTS = ("characters", "items", "events", "objectives")
"""Its rooms and doors are those that are drawn."""


def mission_keys(drawing: Any) -> dict[str, Any]:
    """Nothing, for a design that has no mission."""
    table = quest_table(drawing.mission)
    looks = {room["name"]: room["look"] for room in table.pop("rooms") if "look" in room}
    for room in drawing.rooms:
        own = row_of(room, ROOM_SETTINGS) | ({"look": looks[title_of(room)]} if title_of(room) in looks else {})
        if own:
            table.setdefault("rooms", []).append({"name": title_of(room)} | own)
    mission = {key: value for key, value in table.items() if value and (key != "title" or drawing.mission.title)}
    return {MISSION: mission} if mission else {}


def fill_mission(drawing: Any, source: Design) -> None:
    drawing.mission.shown = MISSION_LISTS[0]
    if (mission := mission_of(source)) is None:
        return
    entries = record(QuestFile, {key: mission.pop(key) for key in QUEST_KEYS if key in mission}, "The graph", MISSION)
    fill_quest(drawing.mission, entries, mission)
    drawn = {pddl_name(title_of(room)): room for room in drawing.rooms}
    for entry in entries.rooms:
        if room := drawn.get(pddl_name(entry.name)):
            fill_entry(room, entry, ROOM_SETTINGS)
    drawing.extras = json.dumps({key: value for key, value in keys_of(drawing.extras).items() if key != MISSION})


def titles_in(drawing: Any) -> dict[str, int]:
    return {title_of(room): number for number, room in enumerate(drawing.rooms)}


def patrols_of(drawing: Any) -> list[tuple[str, list[str]]]:
    guards = (one for one in drawing.mission.characters if one.role == "guard")
    return [(one.name, names_in(one.patrol) or [one.within]) for one in guards]


def add_stop(drawing: Any, design: Design, room: int) -> None:
    """To the patrol that is being drawn."""
    if not 0 <= drawing.patrolling < len(drawing.mission.characters):
        drawing.patrolling = -1
        return
    drawing.stops = f"{drawing.stops} {room}"
    rooms = round_through(design, list(map(int, drawing.stops.split())))
    drawing.mission.characters[drawing.patrolling].patrol = text_of(title_of(drawing.rooms[one]) for one in rooms)
