"""Editing, loading and saving a level of rooms, and the list of the artist's own art."""

# mypy: disable-error-code="valid-type, misc"
import itertools
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, IntProperty, StringProperty
from bpy_extras.io_utils import ExportHelper

from ..addon.designs.changes import changed
from ..addon.designs.documents import drawing_of
from ..addon.designs.edits import selected_room, title_of
from ..addon.designs.missions import MISSION_LISTS
from ..addon.designs.tool import use_tool
from ..addon.dungeons.state import drawn_design_of
from ..addon.jobs.choosing import TakesFile, showing
from ..addon.jobs.job_operator import allowed
from ..addon.paths import plan_path
from ..addon.stories.cast import clip_names
from ..addon.stories.quest_tables import fill_quest, quest_table
from ..addon.stories.state import story_of
from ..engine.errors import InputError, LevelsmithError
from ..engine.publishing import publish_text
from ..engine.stories.boards.clips import clip_for
from ..engine.stories.boards.lexicon import art_file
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
    of_design: BoolProperty(name="Of Design", description="Edit the drawn design's mission", options={"SKIP_SAVE"})

    def execute(self, context: bpy.types.Context) -> set[Any]:
        quest = story_of(context.scene).quest
        rooms = [room.name for room in quest.rooms]
        if self.of_design and (design := drawn_design_of(context.scene)):
            drawing = drawing_of(design)
            quest, drawing.patrolling = drawing.mission, -1
            quest.shown = quest.shown if quest.shown in MISSION_LISTS else MISSION_LISTS[0]
            # What is added goes in the selected room.
            rooms = [title_of(room) for room in (*drawing.rooms[-1:], selected_room(drawing)) if room]
            changed()
        entries = getattr(quest, quest.shown)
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
                noun = "guard" if self.of_design and quest.shown == "characters" else quest.shown[:-1]
                names = (f"{noun} {number}" for number in itertools.count(1))
                entry.name = next(name for name in names if name not in entries)
            if quest.shown in ("items", "characters"):
                entry.within = last
            if quest.shown == "characters" and self.of_design:
                entry.role = "guard"
        quest.row = max(min(quest.row if self.remove else len(entries), len(entries) - 1), 0)
        return {"FINISHED"}


class LEVELSMITH_OT_draw_patrol(bpy.types.Operator):
    """Click the rooms of this guard's round in order. The rooms between, and the way back, are filled in"""

    bl_idname = "levelsmith.draw_patrol"
    bl_label = "Draw Patrol"
    bl_options = {"UNDO", "INTERNAL"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return allowed(cls, None if drawn_design_of(context.scene) else "Draw a design first")

    def execute(self, context: bpy.types.Context) -> set[Any]:
        drawing = drawing_of(drawn_design_of(context.scene))
        drawing.patrolling = drawing.mission.row if drawing.patrolling < 0 else -1
        drawing.stops, drawing.awaited_key = "", ""
        use_tool(context)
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


class LEVELSMITH_OT_match_clips(bpy.types.Operator):
    """List which of the rig's clips shows each pose, to change any; or go back to matching them by name"""

    bl_idname = "levelsmith.match_clips"
    bl_label = "Clips"
    bl_options = {"UNDO", "INTERNAL"}

    entry: IntProperty(name="Entry", description="The number of the rig in the list of art")

    def execute(self, context: bpy.types.Context) -> set[Any]:
        art = story_of(context.scene).art[self.entry]
        clips = clip_names(art)
        if art.clips:
            art.clips.clear()
        elif not clips:
            self.report({"INFO"}, "This rig has no clips, so its limbs are turned into each pose")
        else:
            for pose in art_file("clips"):
                row = art.clips.add()
                row.name, row.clip = pose, f"{match.clip}@{match.share:g}" if (match := clip_for(pose, clips)) else ""
        return {"FINISHED"}


CLASSES = (
    LEVELSMITH_OT_edit_quest,
    LEVELSMITH_OT_draw_patrol,
    LEVELSMITH_OT_match_clips,
    LEVELSMITH_OT_load_quest,
    LEVELSMITH_OT_save_quest,
    LEVELSMITH_OT_edit_story_art,
)
