"""Editing, loading and saving a level of rooms, and the list of the artist's own art."""

# mypy: disable-error-code="valid-type, misc"
import itertools
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, IntProperty, StringProperty
from bpy_extras.io_utils import ExportHelper

from ..addon.jobs.choosing import TakesFile, showing
from ..addon.paths import plan_path
from ..addon.stories.quest import fill_quest, quest_table
from ..addon.stories.state import story_of
from ..engine.errors import InputError, LevelsmithError
from ..engine.publishing import publish_text
from ..engine.stories.boards.loading import board_table, read_board
from ..engine.stories.boards.tables import record
from ..engine.stories.rooms.quest_file import QUEST_KEYS, QuestFile
from ..engine.templates import resolve


class LEVELSMITH_OT_edit_quest(bpy.types.Operator):
    """Add an entry to the list, or remove the selected one"""

    bl_idname = "levelsmith.edit_quest"
    bl_label = "Edit List"
    bl_options = {"UNDO", "INTERNAL"}

    remove: BoolProperty(name="Remove", description="Remove the selected entry instead", options={"SKIP_SAVE"})

    def execute(self, context: bpy.types.Context) -> set[Any]:
        quest = story_of(context.scene).quest
        entries, rooms = getattr(quest, quest.shown), [room.name for room in quest.rooms]
        if self.remove:
            if quest.row < len(entries):
                entries.remove(quest.row)
        else:
            entry, last = entries.add(), "".join(rooms[-1:])
            if quest.shown == "doors":
                entry.source, entry.to = "".join(rooms[-2:-1]), last
            elif quest.shown == "objectives":
                entry.what = last
            else:
                names = (f"{quest.shown[:-1]} {number}" for number in itertools.count(1))
                entry.name = next(name for name in names if name not in entries)
            if quest.shown in ("items", "characters"):
                entry.within = last
        quest.row = max(min(quest.row if self.remove else len(entries), len(entries) - 1), 0)
        return {"FINISHED"}


class LEVELSMITH_OT_load_quest(TakesFile, bpy.types.Operator):
    """Load a level of rooms from its TOML file, in place of the one here"""

    bl_idname = "levelsmith.load_quest"
    bl_label = "Load Level"
    bl_options = {"UNDO"}

    filter_glob: showing([".toml"])

    def execute(self, context: bpy.types.Context) -> set[Any]:
        path, story = resolve(plan_path(self.filepath)), story_of(context.scene)
        try:
            table = read_board(path)
            if "rooms" not in table:
                raise InputError(f"{path.name} has no rooms; choose it as a File instead.")
            level = record(QuestFile, {key: table.pop(key) for key in QUEST_KEYS if key in table}, path.name)
            fill_quest(story.quest, level, board_table(table, path))
        except LevelsmithError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        story.kind = "ROOMS"
        return {"FINISHED"}


class LEVELSMITH_OT_save_quest(bpy.types.Operator, ExportHelper):
    """Save the level as a TOML file, which the command line also reads"""

    bl_idname = "levelsmith.save_quest"
    bl_label = "Save Level"
    filename_ext = ".toml"

    filter_glob: showing([".toml"])
    filepath: StringProperty(name="File", description="The file to write", subtype="FILE_PATH")

    def execute(self, context: bpy.types.Context) -> set[Any]:
        import tomlkit

        path, text = Path(bpy.path.abspath(self.filepath)), tomlkit.dumps(quest_table(story_of(context.scene).quest))
        try:
            publish_text(path, text)
        except LevelsmithError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}


class LEVELSMITH_OT_edit_story_art(bpy.types.Operator):
    """Use a collection or an image of your own for a place, a character, an item or an atmosphere, or stop using it"""

    bl_idname = "levelsmith.edit_story_art"
    bl_label = "Add Art"
    bl_options = {"UNDO", "INTERNAL"}

    remove: IntProperty(
        name="Remove", description="The number of the entry to remove instead", default=-1, options={"SKIP_SAVE"}
    )

    def execute(self, context: bpy.types.Context) -> set[Any]:
        art = story_of(context.scene).art
        if 0 <= self.remove < len(art):
            art.remove(self.remove)
        else:
            art.add()
        return {"FINISHED"}


CLASSES = (LEVELSMITH_OT_edit_quest, LEVELSMITH_OT_load_quest, LEVELSMITH_OT_save_quest, LEVELSMITH_OT_edit_story_art)
