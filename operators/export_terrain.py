# mypy: disable-error-code="valid-type"
from pathlib import Path

import bpy
from bpy.props import IntProperty

from ..addon.jobs.folder_job import FolderJobOperator, folder_property
from ..addon.scene.fingerprint import fingerprint
from ..addon.terrain.state import current_terrain
from ..engine.commands.job import Request
from ..engine.results import RESULT_FILE
from ..engine.terrain.settings import MAX_SIZE


class LEVELSMITH_OT_export_terrain(FolderJobOperator):
    """Write the terrain as generated for a game engine, in a new folder: 16-bit height maps, splat masks and glTF"""

    bl_idname = "levelsmith.export_terrain"
    bl_label = "Export"

    directory: folder_property()
    size: IntProperty(
        name="Samples", description="Heights along each side, or 0 for the terrain's own", min=0, max=MAX_SIZE
    )

    @classmethod
    def obstacle(cls, context: bpy.types.Context) -> str | None:
        return None if current_terrain(context) else "Generate a terrain first"

    def request(self, context: bpy.types.Context, folder: Path) -> Request:
        collection, record = current_terrain(context)
        self._name, self._variant = collection.name, record.details["variant"]
        self._edited = fingerprint(collection) != record.fingerprint
        (folder / "world.toml").write_text(record.details["world"], encoding="utf-8")
        size = self.size or record.settings["size"]
        values = record.settings | {"export": True, "size": size, "worlds": self._variant + 1}
        return Request("terrain", str(folder / "world.toml"), values, record.seed, preview=False)

    def place(self, scene: bpy.types.Scene, folder: Path) -> str:
        source = folder / f"world-{self._variant + 1}" if self._variant else folder
        files = [
            file for file in source.iterdir() if file.suffix in (".png", ".raw", ".glb") or file.name == RESULT_FILE
        ]
        target = self.deliver(self._name, files)
        if self._edited:
            self.report({"WARNING"}, "Your edits are not in the export; File > Export > glTF writes the mesh as it is.")
        return f"Exported to {target}"
