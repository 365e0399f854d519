"""A design, back to where it came from: a graph's file, a traced plan, or the rooms of a story."""

import itertools
import json
import shutil
from pathlib import Path
from typing import Any

import bpy

from ...engine.digests import digest
from ...engine.disk import file_error
from ...engine.dungeons.graphs.extras import PLAN_MARK, keys_of
from ...engine.errors import InputError
from ...engine.files import file_digest
from ...engine.publishing import publish_text
from ...engine.stories.boards.tables import record
from ...engine.stories.rooms.as_graph import STORY_NAME, graph_of_story, story_redrawn
from ...engine.stories.rooms.quest_file import QUEST_KEYS, QuestFile
from ...engine.words import listed
from ..scene.objects import matrix_of
from ..scene.plan_marks import ROOM, mark_of, marks_collection, read_marks
from ..stories.quest_tables import fill_quest, quest_table
from ..stories.state import story_of
from .changes import changed
from .documents import design_in, drawing_of


def origin_digest(scene: bpy.types.Scene, design: bpy.types.Object) -> str:
    """Of what it saves back to, by which a change that was made there is noticed."""
    drawing = drawing_of(design)
    if drawing.is_of_story:
        return digest(json.dumps(graph_of_story(story_in(scene))))
    if drawing.plan:
        marks = marks_collection(scene, drawing.plan)
        return digest(json.dumps(read_marks(scene, marks))) if marks else ""
    path = Path(bpy.path.abspath(drawing.file))
    return file_digest(path) if drawing.file and path.is_file() else ""


def _check_unchanged(scene: bpy.types.Scene, design: bpy.types.Object, what: str) -> None:
    if drawing_of(design).origin not in ("", origin_digest(scene, design)):
        raise InputError(
            f"{what} changed since this design was opened, and saving would overwrite that change; "
            "open it again, or use Save As."
        )


def save_to_file(scene: bpy.types.Scene, design: bpy.types.Object, path: Path) -> str:
    """Returns what to tell the artist. If anything in the file would be lost, that is kept beside the new one."""
    from ...engine.dungeons.graphs.writing import comes_back_the_same, graph_text

    drawing, text, kept = drawing_of(design), graph_text(design_in(design), path.suffix), ""
    try:
        if path.is_file() and not (file_digest(path) == drawing.origin and comes_back_the_same(path)):
            copies = (path.with_stem(f"{path.stem}-before{number or ''}") for number in itertools.count())
            copy = Path(shutil.copyfile(path, next(one for one in copies if not one.exists())))
            kept = f". What was there is kept as {copy.name}"
    except OSError as error:
        raise file_error(error) from None
    publish_text(path, text)
    if not (drawing.plan or drawing.is_of_story):
        drawing.file = bpy.path.relpath(str(path)) if _is_beside_blend(path) else str(path)
        drawing.origin = origin_digest(scene, design)
    return f"Saved {path.name}{kept}"


def _is_beside_blend(path: Path) -> bool:
    return bool(bpy.data.filepath) and path.is_relative_to(Path(bpy.data.filepath).parent)


def story_in(scene: bpy.types.Scene) -> QuestFile:
    table = quest_table(story_of(scene).quest)
    return record(QuestFile, {key: table[key] for key in QUEST_KEYS if key in table}, "The story")


def save_to_story(scene: bpy.types.Scene, design: bpy.types.Object) -> str:
    quest, drawing = story_of(scene).quest, drawing_of(design)
    _check_unchanged(scene, design, "The story's rooms have")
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
    drawing.origin = origin_digest(scene, design)
    return "Saved to the rooms under Storyboard. Places, sizes, secrets and treasure are in the design alone"


def save_to_plan(scene: bpy.types.Scene, design: bpy.types.Object) -> str:
    """Names, contents and locks go to the plan's marks. Its walls are the artist's to change."""
    drawing = drawing_of(design)
    _check_unchanged(scene, design, "The plan's marks have")
    marks = marks_collection(scene, drawing.plan)
    parsed = design_in(design)
    rooms = {mark_of(one).id: one for one in marks.all_objects if mark_of(one).kind == ROOM} if marks else {}
    places: list[Any] = [keys_of(door.extras[0] or door.extras[1]).get(PLAN_MARK) for door in parsed.doors]
    is_lopsided = any(door.labels[0] != door.labels[1] for door in parsed.doors)
    has_other_doors = None in places or len(places) != drawing.origin_doors or is_lopsided
    if not marks or rooms.keys() != {str(room.id) for room in parsed.rooms} or has_other_doors:
        raise InputError(
            "Only names, contents and locks can be saved to a plan, not added or removed rooms, passages or one-way "
            "doors; use Save As."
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
    drawing.origin = origin_digest(scene, design)
    numbered = [
        rooms[str(room.id)].name for room in parsed.rooms if room.name not in (str(room.id), rooms[str(room.id)].name)
    ]
    renamed = f". Blender has each name once, so there is now {listed(numbered)}" if numbered else ""
    return f"Saved to the marks of {drawing.plan.name}{renamed}"
