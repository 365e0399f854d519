# mypy: disable-error-code="valid-type"
import shutil
from pathlib import Path
from typing import Any

import bpy
from bpy.props import IntProperty, StringProperty

from ..addon.job_operator import JobOperator, run_job
from ..addon.scene.fingerprint import fingerprint
from ..addon.terrain_state import current_terrain
from ..engine.commands.job import Request
from ..engine.errors import InputError
from ..engine.results import RESULT_FILE, publishing
from ..engine.terrain.settings import MAX_SIZE


class LEVELSMITH_OT_export_terrain(JobOperator):
    """Write the terrain as generated for a game engine, in a new folder: 16-bit height maps, splat masks and glTF"""

    bl_idname = "levelsmith.export_terrain"
    bl_label = "Export"
    bl_options = set()

    directory: StringProperty(name="Folder", subtype="DIR_PATH", options={"SKIP_SAVE"})
    size: IntProperty(
        name="Samples", description="Heights along each side, or 0 for the terrain's own", min=0, max=MAX_SIZE
    )

    @classmethod
    def obstacle(cls, context: bpy.types.Context) -> str | None:
        return None if current_terrain(context) else "Generate a terrain first"

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        self._browsing = not self.directory
        if not self._browsing:
            return super().invoke(context, event)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def execute(self, context: bpy.types.Context) -> set[Any]:
        if getattr(self, "_browsing", False):
            # The file browser calls this; start afresh so that the work runs in the background.
            return run_job(self, "export_terrain", True, directory=self.directory, size=self.size)
        return super().execute(context)

    def cancel(self, context: bpy.types.Context) -> None:
        if not self._browsing:
            super().cancel(context)

    def request(self, context: bpy.types.Context, folder: Path) -> Request:
        if not self.directory:
            raise InputError("Choose a folder to export to.")
        collection, record = current_terrain(context)
        self._name, self._variant = bpy.path.clean_name(collection.name), record.details["variant"]
        self._edited = fingerprint(collection) != record.fingerprint
        (folder / "world.toml").write_text(record.details["world"], encoding="utf-8")
        size = self.size or record.settings["size"]
        values = record.settings | {"export": True, "size": size, "worlds": self._variant + 1}
        return Request("terrain", str(folder / "world.toml"), values, record.seed, preview=False)

    def place(self, scene: bpy.types.Scene, folder: Path) -> str:
        source = folder / f"world-{self._variant + 1}" if self._variant else folder
        names = (f"{self._name}-{number}".removesuffix("-1") for number in range(1, 10**6))
        target = next(path for name in names if not (path := Path(bpy.path.abspath(self.directory)) / name).exists())
        with publishing(target) as staging:
            for file in source.iterdir():
                if file.suffix in (".png", ".raw", ".glb") or file.name == RESULT_FILE:
                    shutil.move(file, staging)
        if self._edited:
            self.report({"WARNING"}, "Your edits are not in the export; File > Export > glTF writes the mesh as it is.")
        return f"Exported to {target}"
