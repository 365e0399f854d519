"""Choosing a file puts it in its tool's panel, and presses that tool's button."""

# mypy: disable-error-code="valid-type, misc"
from typing import Any

import bpy

from ..addon.jobs.choosing import TakesFile, drop_handler, showing
from ..addon.jobs.job_operator import run_job
from ..addon.maps.retrace import trace
from ..addon.properties import settings_of
from ..addon.stories.state import story_of
from ..engine.dungeons.settings import GRAPH_SUFFIXES
from ..engine.maps.formats import SUFFIXES


class LEVELSMITH_OT_import_plan(TakesFile, bpy.types.Operator):
    """Trace the floor of a picture, SVG, GeoJSON or MovingAI map"""

    bl_idname = "levelsmith.import_plan"
    bl_label = "Trace Level Plan"

    filter_glob: showing(SUFFIXES)

    def execute(self, context: bpy.types.Context) -> set[Any]:
        settings_of(context.scene).plan = self.filepath
        return trace(self, self.options.is_invoke)


class LEVELSMITH_OT_import_grid(TakesFile, bpy.types.Operator):
    """Bring in a MovingAI map as a blockout"""

    bl_idname = "levelsmith.import_grid"
    bl_label = "Import Grid"

    filter_glob: showing([".map"])

    def execute(self, context: bpy.types.Context) -> set[Any]:
        settings = settings_of(context.scene)
        settings.grid_kind, settings.grid_file = "FILE", self.filepath
        return run_job(self, "make_grid", self.options.is_invoke)


class LEVELSMITH_OT_import_graph(TakesFile, bpy.types.Operator):
    """Build a dungeon from a graph of rooms, with the panel's kit"""

    bl_idname = "levelsmith.import_graph"
    bl_label = "Build Dungeon from Graph"

    filter_glob: showing(GRAPH_SUFFIXES)

    def execute(self, context: bpy.types.Context) -> set[Any]:
        settings = settings_of(context.scene)
        settings.graph_kind, settings.graph_file = "FILE", self.filepath
        return run_job(self, "generate_dungeon", self.options.is_invoke)


class LEVELSMITH_OT_import_story(TakesFile, bpy.types.Operator):
    """Draw the storyboard of a level in TOML"""

    bl_idname = "levelsmith.import_story"
    bl_label = "Draw Storyboard"

    filter_glob: showing([".toml"])

    def execute(self, context: bpy.types.Context) -> set[Any]:
        story = story_of(context.scene)
        story.kind, story.level, story.style = "FILE", self.filepath, ""
        return run_job(self, "generate_story", self.options.is_invoke)


CLASSES = (
    LEVELSMITH_OT_import_plan,
    LEVELSMITH_OT_import_grid,
    LEVELSMITH_OT_import_graph,
    LEVELSMITH_OT_import_story,
    drop_handler(LEVELSMITH_OT_import_plan, SUFFIXES),
    drop_handler(LEVELSMITH_OT_import_grid, [".map"]),
    drop_handler(LEVELSMITH_OT_import_graph, GRAPH_SUFFIXES),
    drop_handler(LEVELSMITH_OT_import_story, [".toml"]),
)
