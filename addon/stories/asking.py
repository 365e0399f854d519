"""The panel's settings, the board and the artist's choices, as a request to the engine."""

import dataclasses
from pathlib import Path
from typing import Any

import bpy

from ...engine.commands.job import Request
from ...engine.errors import InputError
from ...engine.formats import BOARD_FORMAT
from ...engine.results import RESULT_FILE
from ...engine.stories.boards.loading import mission_table
from ...engine.stories.boards.tables import overlaid
from ...engine.stories.pictures.layout import PANEL_FOLDER
from ..designs.documents import design_in
from ..dungeons.state import drawn_design_of
from ..jobs.child_blender import find_blender
from ..paths import plan_path
from .board import keep_timing
from .cast import cast_tables
from .corrections import corrections
from .quest_tables import quest_table
from .rehearsal import keep_direction
from .state import BoardScene, board_of, home_of, problem_of, story_of

_MISSION_STYLES = ("normal", "stealth", "violent")


def story_request(scene: bpy.types.Scene, folder: Path, goes_on: bool, **settings: Any) -> Request:
    """With `goes_on`, from the story on the board."""
    import tomlkit

    story, board, inputs = story_of(scene), board_of(scene), folder / "inputs"
    (inputs / PANEL_FOLDER).mkdir(parents=True)
    level = plan_path(story.level) if story.kind == "FILE" else str(inputs / "Rooms.toml")
    if story.kind == "ROOMS":
        Path(level).write_text(tomlkit.dumps(quest_table(story.quest)), encoding="utf-8")
    elif story.kind == "DESIGN":
        Path(level).write_text(tomlkit.dumps(_mission(home_of(scene))), encoding="utf-8")
    values = story.search.read() | story.pictures.read() | {"style": story.style, "mp4": False}
    values |= {key: plan_path(name) for key, name in (("problem", problem_of(story)), ("board", story.board)) if name}
    values |= {
        "analysis": "chart",
        "steps": 0 if story.stepwise else values["steps"],
        "direction": str(inputs / "Art.toml"),
    }
    direction = _direction(story, board, inputs)
    if board:
        keep_direction(board)
        keep_timing(board)
        direction["panels"] = board.direction
        for number, image in enumerate(dict.fromkeys(row.image for row in board.own.rows)):
            if image and image.packed_file:
                (inputs / PANEL_FOLDER / f"{number}.png").write_bytes(image.packed_file.data)
    if board and goes_on:
        board.result.write(inputs)
        values["saved"] = str(inputs / RESULT_FILE)
    (inputs / "Art.toml").write_text(tomlkit.dumps(direction), encoding="utf-8")
    blender = find_blender()
    renderer, fonts = blender.studio() if blender else ([], "")
    return Request("story", level, values | settings, story.chance.seed, False, True, str(inputs), renderer, fonts)


def level_story_settings(scene: bpy.types.Scene, folder: Path) -> dict[str, Any]:
    """For Build Level, whose story has the artist's cast and style, but its own dungeon as the set."""
    import tomlkit

    story = story_of(scene)
    values = story.pictures.read() | {"style": story.style if story.style in _MISSION_STYLES else ""}
    if story.art:
        (inputs := folder / "cast").mkdir(exist_ok=True)
        tables = _direction(story, board_of(scene), inputs, with_set=False)
        (inputs / "Art.toml").write_text(tomlkit.dumps(tables), encoding="utf-8")
        values["direction"] = str(inputs / "Art.toml")
    return values


def _mission(scene: bpy.types.Scene) -> dict[str, Any]:
    design = drawn_design_of(scene)
    if design is None:
        raise InputError("There is no design; draw one under Design first.")
    return {"title": design.name} | mission_table(design_in(design), Path(bpy.path.abspath("//")) / design.name)


def _direction(story: Any, board: BoardScene | None, folder: Path, with_set: bool = True) -> dict[str, Any]:
    tables = {"format": BOARD_FORMAT.version} | cast_tables(story, board, folder / "art.blend", with_set)
    return overlaid(corrections(story, board), tables)


def for_export(request: Request) -> Request:
    return dataclasses.replace(request, preview=True, for_scene=False)
