"""What was guessed about a level's objects and actions, as a board that the designer can correct."""

from pathlib import Path
from typing import Any

from ...formats import BOARD_FORMAT
from ..boards.tableau import Tableau
from ..boards.tables import board_text
from ..telling.inquiry import Inquiry
from .staging import Staging

_MOST_OBJECTS = 300
_HEADING = """# What Levelsmith has guessed about this level. Correct what is wrong in a copy, and give that as --board.
# A kind is character, place, item or other. An action may also have a caption, such as "{who} opens {door}."
"""


def casting_table(inquiry: Inquiry, staging: Staging) -> dict[str, Any]:
    """An action that is staged in several ways has no template."""
    roles, story = inquiry.casting.roles, inquiry.story
    now, cast = Tableau(roles, story.start), {}
    used = [name for step in story.steps for name in step[1:] if name in roles.level.objects]
    for name in list(dict.fromkeys([*used, *roles.level.objects]))[:_MOST_OBJECTS]:
        kind = roles.kind(name)
        piece = staging.environment(name) if kind == "place" else staging.piece(name, now)
        cast[name] = {
            "kind": kind,
            "label": inquiry.casting.wording.label(name),
            "look": piece.look * (kind != "other"),
        }
    templates: dict[str, set[str]] = {}
    for step, scene in zip(story.steps, inquiry.scenes(story), strict=False):
        templates.setdefault(step[0], set()).add(scene.template)
    actions = {
        name: {
            "template": min(own) if len(own) == 1 else "",
            "parameters": " ".join(f"{{{one.name[1:]}}}" for one in roles.level.actions[name].parameters),
        }
        for name, own in templates.items()
    }
    return {"cast": cast, "actions": actions}


def write_casting(table: dict[str, Any], path: Path) -> None:
    path.write_text(_HEADING + board_text({"format": BOARD_FORMAT.version} | table), encoding="utf-8")
