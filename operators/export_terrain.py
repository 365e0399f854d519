# mypy: disable-error-code="valid-type"
from pathlib import Path

import bpy
from bpy.props import IntProperty

from ..addon.jobs.folder_job import FolderJobOperator, folder_property
from ..addon.properties import settings_of
from ..addon.scene.results import made_from
from ..addon.scene.terrain_snapshot import report_differences, write_snapshot
from ..addon.scenery.handing import write_assets
from ..addon.terrain.sources import write_ground_mesh
from ..addon.terrain.state import current_terrain
from ..engine.commands.job import Request
from ..engine.results import RESULT_FILE
from ..engine.terrain.result import TerrainResult
from ..engine.terrain.settings import LAYERS_FILE, MAX_SIZE, MODELS_FOLDER, NO_ENGINE, SPLINES_FILE, TILES_FOLDER


class LEVELSMITH_OT_export_terrain(FolderJobOperator):
    """Write the terrain, as sculpted and painted, for a game engine: 16-bit height maps, masks and glTF"""

    bl_idname = "levelsmith.export_terrain"
    bl_label = "Export"

    directory: folder_property()
    size: IntProperty(
        name="Samples",
        description="Heights along each side, or 0 for the terrain's own. "
        "Any other size is generated again from the seed, with your sculpting and painting laid over it",
        min=0,
        max=MAX_SIZE,
    )

    @classmethod
    def obstacle(cls, context: bpy.types.Context) -> str | None:
        return None if current_terrain(context) else "Generate a terrain first"

    def request(self, context: bpy.types.Context, folder: Path) -> Request:
        collection, record = current_terrain(context)
        self._name = collection.name
        size = self.size or record.settings["size"]
        values = record.settings | {"export": True, "size": size, "worlds": record.details["variant"] + 1}
        output = settings_of(context.scene).terrain_output
        is_shipped = output.engine != NO_ENGINE
        values |= {"engine": output.engine, "tiles": output.tiles if is_shipped else 1, "views": False, "assets": ""}
        assets = [write_assets(context, folder, with_materials=True)] if is_shipped else []
        snapshot = write_snapshot(context.scene, collection, record, folder)
        if size != record.settings["size"]:
            write_ground_mesh(context, made_from(collection), folder)
        return Request("terrain", str(snapshot), values, record.seed, preview=False, further_inputs=assets)

    def place(self, scene: bpy.types.Scene, folder: Path) -> str:
        result = TerrainResult.read(folder)
        files = [
            file
            for file in folder.iterdir()
            if file.suffix in (".png", ".raw", ".glb", ".csv", ".txt")
            or file.name in (RESULT_FILE, LAYERS_FILE, SPLINES_FILE)
        ]
        files += [folder / name for name in (TILES_FOLDER, MODELS_FOLDER) if (folder / name).is_dir()]
        target = self.deliver(self._name, files)
        report_differences(self, result)
        return f"Exported to {target}"
