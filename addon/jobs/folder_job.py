"""Jobs that write files: the button asks for a folder, and the result goes in a new one inside it."""

import shutil
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

import bpy
from bpy.props import StringProperty

from ...engine.errors import InputError
from ...engine.publishing import publishing
from .job_operator import JobOperator, run_job


def folder_property() -> Any:
    return StringProperty(
        name="Folder",
        description="The files go in a new folder inside this one",
        subtype="DIR_PATH",
        options={"SKIP_SAVE"},
    )


def new_folder(directory: str, name: str) -> Path:
    """One that is not there yet, so that nothing is overwritten."""
    if not directory:
        raise InputError("Choose a folder to write to.")
    names = (f"{bpy.path.clean_name(name)}{f'-{number}' * (number > 1)}" for number in range(1, 10**6))
    return next(path for one in names if not (path := Path(bpy.path.abspath(directory)) / one).exists())


class FolderJobOperator(JobOperator):
    """Blender does not inherit properties from an operator, so each subclass declares `directory` itself."""

    bl_options = set()

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        self._browsing = not self._directory
        if not self._browsing:
            return super().invoke(context, event)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def execute(self, context: bpy.types.Context) -> set[Any]:
        if not self._directory:
            return self._fail(InputError("Choose a folder to write to."))
        if getattr(self, "_browsing", False):
            # The file browser calls this; start afresh so that the work runs in the background.
            return run_job(self, type(self).bl_idname.partition(".")[2], True, **self.as_keywords())
        return super().execute(context)

    def cancel(self, context: bpy.types.Context) -> None:
        if not self._browsing:
            super().cancel(context)

    def deliver(self, name: str, files: Iterable[Path]) -> Path:
        target = new_folder(self._directory, name)
        with publishing(target) as staging:
            for file in files:
                # Copied, since on Windows a moved file would keep the temporary folder's permissions.
                copy: Any = (
                    partial(shutil.copytree, copy_function=shutil.copyfile) if file.is_dir() else shutil.copyfile
                )
                copy(file, staging / file.name)
        return target

    @property
    def _directory(self) -> str:
        return self.properties.directory
