"""A level's plan, told by the story tool."""

from pathlib import Path

from ...stories.boards.loading import load_story
from ...stories.rooms.quest import HERO
from ...stories.telling.inquiry import Inquiry, retell
from ...stories.telling.saved import Saved
from ...stories.telling.tree import Tree
from .board import BOARD_FILE
from .plan import PlanStep


def inquiry_into(folder: Path, plan: list[PlanStep], direction: str) -> Inquiry:
    """The plan is replayed against the PDDL that was written there, which checks the proof by other code."""
    level, board = load_story(folder / BOARD_FILE, "", direction)
    return retell(level, board, Saved([(step.action, HERO, *step.arguments) for step in plan], [], Tree()))
