"""Operators that take one file, from a script, a drop on the viewport or the file browser."""

# mypy: disable-error-code="valid-type"
from collections.abc import Sequence
from typing import Any

import bpy
from bpy.props import StringProperty

from .job_operator import allowed


class TakesFile:
    """A plain class, because Blender does not inherit properties from an operator."""

    filepath: StringProperty(name="File", description="The file to read", subtype="FILE_PATH", options={"SKIP_SAVE"})

    @classmethod
    def poll(cls: Any, context: bpy.types.Context) -> bool:
        return allowed(cls, None)

    def invoke(self: Any, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        if self.filepath:
            return self.execute(context)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}


def showing(suffixes: Sequence[str]) -> Any:
    """An operator's `filter_glob`."""
    return StringProperty(default=";".join(f"*{suffix}" for suffix in suffixes), options={"HIDDEN"})


def drop_handler(operator: type[bpy.types.Operator], suffixes: Sequence[str]) -> type:
    """Where several take a suffix, Blender asks which is meant."""
    members = {
        "bl_label": operator.bl_label,
        "bl_import_operator": operator.bl_idname,
        "bl_file_extensions": ";".join(suffixes),
        "poll_drop": classmethod(lambda cls, context: context.area is not None and context.area.type == "VIEW_3D"),
    }
    return type(f"LEVELSMITH_FH_{operator.bl_idname.partition('.')[2]}", (bpy.types.FileHandler,), members)
