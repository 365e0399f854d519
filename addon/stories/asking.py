"""The panel's settings, the board and the artist's choices, as a request to the engine."""

import dataclasses
import hashlib
from pathlib import Path
from typing import Any

import bpy

from ...engine.commands.job import Request
from ...engine.formats import BOARD_FORMAT
from ...engine.results import RESULT_FILE
from ...engine.stories.pictures.layout import PANEL_FOLDER
from ...engine.stories.rooms.names import pddl_name
from ..jobs.child_blender import find_blender
from ..paths import plan_path
from ..scene.fingerprint import fingerprint
from .board import keep_timing
from .quest import quest_table
from .rehearsal import keep_direction
from .state import BoardScene, board_of, problem_of, story_of


def story_request(scene: bpy.types.Scene, folder: Path, goes_on: bool, **settings: Any) -> Request:
    """With `goes_on`, from the story on the board."""
    import tomlkit

    story, board, inputs = story_of(scene), board_of(scene), folder / "inputs"
    (inputs / PANEL_FOLDER).mkdir(parents=True)
    level = plan_path(story.level) if story.kind == "FILE" else str(inputs / "Rooms.toml")
    if story.kind == "ROOMS":
        Path(level).write_text(tomlkit.dumps(quest_table(story.quest)), encoding="utf-8")
    values = story.search.read() | story.pictures.read() | {"style": story.style, "mp4": False}
    values |= {key: plan_path(name) for key, name in (("problem", problem_of(story)), ("board", story.board)) if name}
    values |= {
        "analysis": "chart",
        "steps": 0 if story.stepwise else values["steps"],
        "direction": str(inputs / "Art.toml"),
    }
    direction = _art(story, board, inputs / "art.blend")
    if board:
        keep_direction(board)
        keep_timing(board)
        direction["panels"] = board.direction
        for number, row in enumerate(board.own.rows):
            if row.image and row.image.packed_file:
                (inputs / PANEL_FOLDER / f"{number}.png").write_bytes(row.image.packed_file.data)
    if board and goes_on:
        board.result.write(inputs)
        values["saved"] = str(inputs / RESULT_FILE)
    (inputs / "Art.toml").write_text(tomlkit.dumps({"format": BOARD_FORMAT.version} | direction), encoding="utf-8")
    blender = find_blender()
    renderer, fonts = blender.studio() if blender else ([], "")
    return Request("story", level, values | settings, story.chance.seed, False, True, str(inputs), renderer, fonts)


def for_export(request: Request) -> Request:
    return dataclasses.replace(request, preview=True, for_scene=False)


def _art(story: Any, board: BoardScene | None, blend: Path) -> dict[str, Any]:
    tables: dict[str, Any] = {"cast": {}, "atmospheres": {}}
    chosen = [art for art in story.art if art.target and (art.collection or art.image)]
    for art in chosen:
        keys = {"image": plan_path(art.image), "collection": ""}
        if art.collection:
            revision = f"{fingerprint(art.collection)} {art.collection.instance_offset[:]} {_colours(art.collection)}"
            keys = {"image": "", "collection": art.collection.name, "blend": str(blend), "revision": revision}
        if board and art.target in board.stage["atmospheres"]:
            tables["atmospheres"][art.target] = keys
        else:
            name = art.target.lower() if story.kind == "FILE" else pddl_name(art.target)
            member = tables["cast"].setdefault(name, {})
            (member.setdefault("poses", {}).setdefault(art.pose, {}) if art.pose else member).update(keys)
    if collections := {art.collection for art in chosen if art.collection}:
        bpy.data.libraries.write(str(blend), collections, path_remap="ABSOLUTE", fake_user=True)
    return tables


def _colours(collection: bpy.types.Collection) -> str:
    colours = [
        slot.material.diffuse_color[:]
        for member in collection.all_objects
        for slot in member.material_slots
        if slot.material
    ]
    return hashlib.sha256(repr(colours).encode()).hexdigest()[:12]
