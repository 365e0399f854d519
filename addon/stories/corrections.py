"""The casting table, in which the designer corrects what was guessed about each object and action of a level."""

# mypy: disable-error-code="valid-type, arg-type, misc"
from typing import Any

import bpy
from bpy.props import EnumProperty, StringProperty

from ...engine.stories.boards.casting import bundled_templates
from ...engine.stories.boards.lexicon import art_file
from .state import BoardScene

AS_GUESSED = "guess"
_LOOKS = {"character": ("outfits", "creatures"), "place": ("sets",), "item": ("props",)}


def _looks(role: Any, context: bpy.types.Context, text: str) -> list[str]:
    kinds = _LOOKS.get(role.guessed_kind if role.kind == AS_GUESSED else role.kind, ())
    return [look for kind in kinds for look in art_file("words")[kind]]


class LEVELSMITH_PG_story_role(bpy.types.PropertyGroup):
    """Its name is an object's."""

    source: StringProperty(options={"HIDDEN"}, description="The level that it belongs to")
    guessed_kind: StringProperty(options={"HIDDEN"})
    guessed_label: StringProperty(options={"HIDDEN"})
    guessed_look: StringProperty(options={"HIDDEN"})
    kind: EnumProperty(
        name="Kind",
        description="What it is",
        options=set(),
        items=[
            (AS_GUESSED, "As Guessed", "What its type and its facts suggest"),
            ("character", "Character", "Someone who is drawn as a figure"),
            ("place", "Place", "Somewhere that is drawn as a set"),
            ("item", "Item", "Something that is drawn as a prop"),
            ("other", "Not Drawn", "An event, a time or an idea"),
        ],
    )
    label: StringProperty(name="Label", description="What captions call it")
    look: StringProperty(name="Look", description="Its bundled model", search=_looks)


class LEVELSMITH_PG_story_cue(bpy.types.PropertyGroup):
    """Its name is an action's."""

    source: StringProperty(options={"HIDDEN"}, description="The level that it belongs to")
    guessed_template: StringProperty(options={"HIDDEN"})
    parameters: StringProperty(options={"HIDDEN"})
    template: StringProperty(
        name="Template", description="How it is staged", search=lambda cue, context, text: list(bundled_templates())
    )
    caption: StringProperty(name="Caption", description="Its words. A parameter in braces, such as {who}, is filled in")


def fill_table(story: Any, board: BoardScene) -> None:
    """With a row for each object and action that has none yet. Corrections stay."""
    guessed = board.stage.get("casting", {})
    for rows, table in ((story.roles, guessed.get("cast", {})), (story.cues, guessed.get("actions", {}))):
        known = {row.name for row in rows if row.source == board.source}
        for name in (name for name in table if name not in known):
            row = rows.add()
            row.name, row.source = name, board.source
        for row in (row for row in rows if row.source == board.source and row.name in table):
            for key, value in table[row.name].items():
                setattr(row, key if key == "parameters" else f"guessed_{key}", value)


def corrections(story: Any, board: BoardScene | None) -> dict[str, Any]:
    """As the tables of a board."""
    tables: dict[str, Any] = {"cast": {}, "actions": {}}
    for key, rows, names in (
        ("cast", story.roles, ("kind", "label", "look")),
        ("actions", story.cues, ("template", "caption")),
    ):
        for row in (row for row in rows if board and row.source == board.source):
            if own := {name: value for name in names if (value := getattr(row, name)) not in ("", AS_GUESSED)}:
                tables[key][row.name] = own
    return tables
