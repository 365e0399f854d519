"""A design, back to where it came from: a graph's file, a traced plan, or the rooms of a story."""

import itertools
import json
import shutil
from pathlib import Path
from typing import Any

import bpy

from ...engine.disk import file_error
from ...engine.dungeons.graphs.extras import PLAN_MARK, keys_of
from ...engine.errors import InputError
from ...engine.publishing import publish_text
from ...engine.stories.boards.tables import record
from ...engine.stories.rooms.as_graph import STORY_NAME, story_redrawn
from ...engine.stories.rooms.quest_file import QUEST_KEYS, QuestFile
from ..scene.kit_geometry import matrix_of
from ..scene.plan_marks import ROOM, mark_of, marks_collection
from ..stories.quest import fill_quest, quest_table
from ..stories.state import story_of
from .changes import changed
from .documents import design_in, drawing_of


def save_to_file(design: bpy.types.Object, path: Path) -> str:
    """Returns what to tell the artist."""
    from ...engine.dungeons.graphs.writing import graph_text, has_own_drawing

    text, kept = graph_text(design_in(design), path.suffix), ""
    try:
        if has_own_drawing(path):
            copies = (path.with_stem(f"{path.stem}-before{number or ''}") for number in itertools.count())
            copy = Path(shutil.copyfile(path, next(one for one in copies if not one.exists())))
            kept = f". Its comments, groups and shapes are in {copy.name}"
    except OSError as error:
        raise file_error(error) from None
    publish_text(path, text)
    drawing_of(design).file = bpy.path.relpath(str(path)) if _is_beside_blend(path) else str(path)
    return f"Saved {path.name}{kept}"


def _is_beside_blend(path: Path) -> bool:
    return bool(bpy.data.filepath) and path.is_relative_to(Path(bpy.data.filepath).parent)


def story_in(scene: bpy.types.Scene) -> QuestFile:
    table = quest_table(story_of(scene).quest)
    return record(QuestFile, {key: table[key] for key in QUEST_KEYS}, "The story")


def save_to_story(scene: bpy.types.Scene, design: bpy.types.Object) -> str:
    quest, drawing = story_of(scene).quest, drawing_of(design)
    parsed = design_in(design)
    story = story_redrawn(story_in(scene), parsed)
    # Renaming a room in the story's own list also renames it in the board and the art.
    for room in parsed.rooms:
        entry = quest.rooms.get(keys_of(room.extras).get(STORY_NAME, ""))
        if entry and room.name not in quest.rooms:
            entry.name = room.name
    fill_quest(quest, story, json.loads(quest.board or "{}") | {"title": quest.title})
    for drawn, room in zip(drawing.rooms, parsed.rooms, strict=True):
        drawn.extras = json.dumps(keys_of(room.extras) | {STORY_NAME: room.name})
    changed()
    return "Saved to the rooms under Storyboard"


def save_to_plan(scene: bpy.types.Scene, design: bpy.types.Object) -> str:
    """Names, contents and locks go to the plan's marks. Its walls are the artist's to change."""
    marks = marks_collection(scene, drawing_of(design).plan)
    parsed = design_in(design)
    rooms = {mark_of(one).id: one for one in marks.all_objects if mark_of(one).kind == ROOM} if marks else {}
    places: list[Any] = [keys_of(door.extras[0] or door.extras[1]).get(PLAN_MARK) for door in parsed.doors]
    is_lopsided = any(door.labels[0] != door.labels[1] for door in parsed.doors)
    if not marks or rooms.keys() != {str(room.id) for room in parsed.rooms} or None in places or is_lopsided:
        raise InputError(
            "A plan takes names, contents and locks, but no other rooms, passages or one-way doors; use Save As."
        )
    for room in parsed.rooms:
        member = rooms[str(room.id)]
        mark_of(member).label, mark_of(member).purpose = room.label, room.purpose
        if room.name != str(room.id):
            member.name = room.name
    doors = [one for one in marks.all_objects if mark_of(one).kind == "door"]
    scale = scene.unit_settings.scale_length
    for door, place in zip(parsed.doors, places, strict=True):
        nearest = min(doors, key=lambda one: abs(complex(*matrix_of(one).translation[:2]) * scale - complex(*place)))
        mark_of(nearest).label = door.labels[0] or ""
    return f"Saved to the marks of {drawing_of(design).plan.name}"
