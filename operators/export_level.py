# mypy: disable-error-code="valid-type"
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty

from ..addon.games.handover import hand_over
from ..addon.games.state import chosen_level, keep_export, player_values
from ..addon.jobs.child_blender import find_blender
from ..addon.jobs.job_operator import JobOperator, run_job
from ..addon.paths import is_homeless
from ..addon.properties import settings_of
from ..engine.audits.accepting import ACCEPTED_SUFFIX, write_ids
from ..engine.commands.job import Request
from ..engine.errors import InputError
from ..engine.exports import ExportResult
from ..engine.publishing import copy_published, publishing


class LEVELSMITH_OT_export_level(JobOperator):
    """Write the level as it now stands for a game engine, with collision, a navmesh, markers and lights"""

    bl_idname = "levelsmith.export_level"
    bl_label = "Export Level"

    directory: StringProperty(
        name="Folder",
        description="The level goes in a folder of its name in here. Without one, the panel's is used",
        subtype="DIR_PATH",
        options={"SKIP_SAVE"},
    )
    browse: BoolProperty(options={"SKIP_SAVE", "HIDDEN"})

    @classmethod
    def obstacle(cls, context: bpy.types.Context) -> str | None:
        return None if context.scene.objects else "Build a level, or model one, first"

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        self._is_browsing = not self.directory and (self.browse or not _panels_folder(context.scene))
        if not self._is_browsing:
            return super().invoke(context, event)
        self.directory = _panels_folder(context.scene)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.prop(settings_of(context.scene).game_export, "engine")

    def execute(self, context: bpy.types.Context) -> set[Any]:
        if not getattr(self, "_is_browsing", False):
            return super().execute(context)
        # The file browser calls this; start afresh so that the work runs in the background.
        settings_of(context.scene).export_folder = self.directory
        return run_job(self, "export_level", True, directory=self.directory)

    def cancel(self, context: bpy.types.Context) -> None:
        if not self._is_browsing:
            super().cancel(context)

    def request(self, context: bpy.types.Context, folder: Path) -> Request:
        if not (parent := bpy.path.abspath(self.directory) or _panels_folder(context.scene)):
            raise InputError("Save the .blend, or choose a folder to export to.")
        level, blender = chosen_level(context), find_blender()
        self._target = Path(parent) / bpy.path.clean_name(level.name)
        source = hand_over(context, level, folder, with_materials=True)
        values = player_values(context.scene) | settings_of(context.scene).game_export.read()
        return Request("export", str(source), values, preview=False, renderer=blender.studio()[0] if blender else ())

    def place(self, scene: bpy.types.Scene, folder: Path) -> str:
        result = ExportResult.read(folder)
        with publishing(self._target) as staging:
            copy_published(folder, staging, {Path(file).parts[0] for file in result.export.files})
            if accepted := settings_of(scene).audit.accepted_ids():
                write_ids(accepted, staging / f"level{ACCEPTED_SUFFIX}")
        keep_export(scene, result)
        for note in result.notes:
            self.report({"WARNING"}, note.text)
        return "; ".join([*result.export.verdict, f"Written to {self._target}"])


def _panels_folder(scene: bpy.types.Scene) -> str:
    """Empty if it lies beside a file that has not been saved."""
    folder = settings_of(scene).export_folder
    return "" if is_homeless(folder) else bpy.path.abspath(folder)
