# mypy: disable-error-code="valid-type, misc"
from pathlib import Path
from typing import Any

import bpy
from bpy.props import EnumProperty, StringProperty
from bpy_extras.io_utils import ExportHelper

from ..addon.jobs.choosing import TakesFile, drop_handler, showing
from ..addon.jobs.job_operator import allowed
from ..addon.properties import settings_of
from ..addon.terrain.sources import write_ground_mesh
from ..addon.terrain.world_loading import load_tree
from ..addon.terrain.world_saving import tree_text
from ..engine.errors import LevelsmithError
from ..engine.publishing import publish_text
from ..engine.templates import resolve, templates

_WORLDS = [
    (item.name, item.name.title(), item.description)
    for item in templates().values()
    if item.path.parent.name == "worlds"
]


class LEVELSMITH_OT_new_world(bpy.types.Operator):
    """Start a world from a template"""

    bl_idname = "levelsmith.new_world"
    bl_label = "New World"
    bl_options = {"UNDO"}

    template: EnumProperty(name="Template", description="The bundled world to begin from", items=_WORLDS)

    def execute(self, context: bpy.types.Context) -> set[Any]:
        settings_of(context.scene).world = load_tree(context.scene, resolve(self.template))
        return {"FINISHED"}


class LEVELSMITH_OT_load_world(TakesFile, bpy.types.Operator):
    """Load a world from a TOML file"""

    bl_idname = "levelsmith.load_world"
    bl_label = "Load World"
    bl_options = {"UNDO"}

    filter_glob: showing([".toml"])

    def execute(self, context: bpy.types.Context) -> set[Any]:
        try:
            settings_of(context.scene).world = load_tree(context.scene, Path(bpy.path.abspath(self.filepath)))
        except (LevelsmithError, OSError) as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}


class LEVELSMITH_OT_save_world(bpy.types.Operator, ExportHelper):
    """Save the world as a TOML file, with the comments that it was loaded with"""

    bl_idname = "levelsmith.save_world"
    bl_label = "Save World"
    filename_ext = ".toml"

    filter_glob: showing([".toml"])
    filepath: StringProperty(name="File", description="The file to write", subtype="FILE_PATH")

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return allowed(cls, None if settings_of(context.scene).world else "Choose a world first")

    def execute(self, context: bpy.types.Context) -> set[Any]:
        path = Path(bpy.path.abspath(self.filepath))
        try:
            text = tree_text(context, settings_of(context.scene).world)
            publish_text(path, text)
            write_ground_mesh(context, settings_of(context.scene).world, path.parent)
        except (LevelsmithError, OSError) as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}


CLASSES = (
    LEVELSMITH_OT_new_world,
    LEVELSMITH_OT_load_world,
    LEVELSMITH_OT_save_world,
    drop_handler(LEVELSMITH_OT_load_world, [".toml"]),
)
