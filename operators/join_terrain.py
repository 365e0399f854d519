"""From a terrain to the other tools."""

import tomllib
from typing import Any

import bpy

from ..addon.jobs.job_operator import JobShortcut, allowed, run_job
from ..addon.properties import settings_of
from ..addon.stories.quest_tables import fill_quest
from ..addon.stories.state import story_of
from ..addon.terrain.state import current_terrain
from ..engine.stories.boards.tables import record
from ..engine.stories.rooms.quest_file import QuestFile


class LEVELSMITH_OT_add_road_camera(JobShortcut):
    """Generate the terrain with a camera that follows the roads to every town"""

    bl_idname = "levelsmith.add_road_camera"
    bl_label = "Road Camera"

    def execute(self, context: bpy.types.Context) -> set[Any]:
        settings_of(context.scene).terrain_output.road_camera = True
        return run_job(self, "generate_terrain", self.options.is_invoke)


class LEVELSMITH_OT_terrain_story(bpy.types.Operator):
    """Make the terrain's regions and roads the rooms and doors under Storyboard, with a small quest to begin from"""

    bl_idname = "levelsmith.terrain_story"
    bl_label = "As Story Map"
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        terrain = current_terrain(context)
        return allowed(
            cls,
            None if terrain and terrain[1].details.get("quest") else "Generate a terrain with 1 to 999 regions of land",
        )

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        if story_of(context.scene).quest.rooms:
            return context.window_manager.invoke_confirm(
                self, event, message="This replaces the rooms under Storyboard."
            )
        return self.execute(context)

    def execute(self, context: bpy.types.Context) -> set[Any]:
        story, table = story_of(context.scene), tomllib.loads(current_terrain(context)[1].details["quest"])
        board = {"title": table.pop("title")}
        fill_quest(story.quest, record(QuestFile, table, "The terrain"), board)
        story.kind = "ROOMS"
        self.report({"INFO"}, "The map is under Storyboard; press Generate there")
        return {"FINISHED"}


CLASSES = (LEVELSMITH_OT_add_road_camera, LEVELSMITH_OT_terrain_story)
