"""A storyboard has two scenes of its own, the board and the stage, beside the artist's scene that it was made from."""

import json
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import bpy

from ...engine.stories.result import StoryResult
from ...engine.templates import templates

# Plain custom properties, so that a file keeps them without the extension.
HOME, SOURCE, BOARD = "levelsmith_home", "levelsmith_source", "levelsmith_board"
RESULT, STAGE, DIRECTION = "levelsmith_story_result", "levelsmith_story_stage", "levelsmith_story_direction"
ROOMS, DESIGN = "rooms", "design"


@lru_cache(8)
def _parsed(text: str) -> Any:
    return json.loads(text)


@lru_cache(8)
def _parsed_result(text: str) -> StoryResult:
    return StoryResult.from_json(json.loads(text), "The board's story")


def home_of(scene: bpy.types.Scene) -> bpy.types.Scene:
    """The scene whose settings count. A board that has lost its home is its own."""
    board = scene.get(BOARD) or scene
    return board.get(HOME) or board


def story_of(scene: bpy.types.Scene) -> Any:
    return home_of(scene).levelsmith_story  # type: ignore[attr-defined]


def source_of(scene: bpy.types.Scene) -> str:
    """Names the level as it was typed, so that a project can be moved. Each level has its own board."""
    story = story_of(scene)
    return {"ROOMS": ROOMS, "DESIGN": DESIGN}.get(story.kind) or f"{story.level}\n{problem_of(story)}"


def problem_of(story: Any) -> str:
    return story.problem if takes_problem(story) else ""


def takes_problem(story: Any) -> bool:
    return story.kind == "FILE" and story.level not in templates() and not story.level.lower().endswith(".toml")


def board_of(scene: bpy.types.Scene, source: str | None = None) -> "BoardScene | None":
    home, source = home_of(scene), source or source_of(scene)
    found = [
        one
        for one in (scene.get(BOARD), scene, *bpy.data.scenes)
        if one and one.get(SOURCE) == source and home_of(one) == home
    ]
    return BoardScene(found[0]) if found else None


@dataclass(frozen=True)
class BoardScene:
    scene: Any

    @property
    def result(self) -> StoryResult:
        """Shared, and so not to be changed."""
        return _parsed_result(self.scene[RESULT])

    @property
    def stage(self) -> dict[str, Any]:
        return _parsed(self.scene[STAGE])

    @property
    def source(self) -> str:
        return str(self.scene[SOURCE])

    @property
    def own(self) -> Any:
        return self.scene.levelsmith_story

    @property
    def index(self) -> int:
        return min(self.own.row, len(self.result.panels) - 1)

    @property
    def stage_scene(self) -> bpy.types.Scene | None:
        return next((scene for scene in bpy.data.scenes if scene.get(BOARD) == self.scene), None)

    @property
    def direction(self) -> dict[str, dict[str, Any]]:
        """The artist's own choices, as a board's `panels`."""
        return json.loads(self.scene.get(DIRECTION, "{}"))

    def direct(self, key: str, **choices: Any) -> None:
        """None takes a choice back."""
        direction = self.direction
        direction[key] = {name: value for name, value in (direction.get(key, {}) | choices).items() if value}
        self.scene[DIRECTION] = json.dumps({key: own for key, own in direction.items() if own})

    def rename(self, old: str, new: str) -> None:
        """Follow an object of the level through the story, the tree and the artist's choices."""

        def renamed(text: str) -> str:
            return re.sub(rf"(?<=\s){re.escape(old)}(?=[\s)]|$)", lambda _: new, text)

        def entry(one: Any) -> Any:
            return renamed(one) if isinstance(one, str) else one and one | {"order": renamed(one["order"])}

        result = json.loads(self.scene[RESULT])
        result["story"] = list(map(entry, result["story"]))
        for node in result["tree"]:
            node["entry"] = entry(node["entry"])
        for solution in result.get("solutions", []):
            solution["plan"] = list(map(entry, solution["plan"]))
        for panel, row in zip(result["panels"], self.own.rows, strict=True):
            panel["key"] = row.name = renamed(panel["key"])
        direction = {renamed(key): own for key, own in self.direction.items()}
        for marks in (own["marks"] for own in direction.values() if old in own.get("marks", ())):
            marks[new] = marks.pop(old)
        self.scene[RESULT], self.scene[DIRECTION] = json.dumps(result), json.dumps(direction)
