# mypy: disable-error-code="valid-type"
from pathlib import Path
from typing import Any

import bpy
from bpy.props import IntProperty, StringProperty

from ..addon.dungeons.state import tile_values
from ..addon.jobs.job_operator import JobOperator, JobShortcut, allowed, run_job, still_there
from ..addon.properties import settings_of
from ..addon.scene.tile_kit import read_tile_kit, show_sample, tiles_of
from ..engine.commands.job import Request
from ..engine.dungeons.kits.kit_file import KIT_FILE, kit_text

_NO_TILES = "Load a kit of tiles first"


def _tiles(context: bpy.types.Context) -> Any:
    return tiles_of(settings_of(context.scene).kit)


class LEVELSMITH_OT_sample_kit(JobOperator):
    """Build the sample room with your corrections. This also happens by itself after each one"""

    bl_idname = "levelsmith.sample_kit"
    bl_label = "Sample Room"

    @classmethod
    def obstacle(cls, context: bpy.types.Context) -> str | None:
        return None if _tiles(context) else _NO_TILES

    def request(self, context: bpy.types.Context, folder: Path) -> Request:
        collection, tiles = settings_of(context.scene).kit, _tiles(context)
        self._kit = collection.session_uid
        (folder / KIT_FILE).write_text(kit_text(read_tile_kit(collection)), encoding="utf-8")
        purpose = tiles.purposes[min(max(tiles.purpose_index, 0), len(tiles.purposes) - 1)].name.strip().lower()
        return Request("kit", str(folder / KIT_FILE), tile_values(context.scene) | {"sample": purpose}, 0, False, True)

    def place(self, scene: bpy.types.Scene, folder: Path) -> str:
        collection = still_there(bpy.data.collections, self._kit, "The kit")
        is_built = show_sample(scene, collection, folder) is not None
        return "Built the sample room" if is_built else "The kit cannot build a room; see its panel"


class LEVELSMITH_OT_read_kit_again(JobShortcut):
    """Read the kit's pieces again, after you have changed or added some. Your corrections stay"""

    bl_idname = "levelsmith.read_kit_again"
    bl_label = "Read Again"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return allowed(cls, None if _tiles(context) else _NO_TILES)

    def execute(self, context: bpy.types.Context) -> set[Any]:
        return run_job(self, "make_kit", self.options.is_invoke, again=True)


class LEVELSMITH_OT_choose_tile(bpy.types.Operator):
    """Correct this piece"""

    bl_idname = "levelsmith.choose_tile"
    bl_label = "Choose Tile"
    bl_options = {"INTERNAL"}

    index: IntProperty(name="Index", description="Its place among the kit's pieces")

    @classmethod
    def description(cls, context: bpy.types.Context, properties: Any) -> str:
        tiles = _tiles(context)
        return f"Correct {tiles.tiles[properties.index].name}" if tiles else ""

    def execute(self, context: bpy.types.Context) -> set[Any]:
        if not _tiles(context):
            return {"CANCELLED"}
        _tiles(context).tile_index = self.index
        return {"FINISHED"}


class LEVELSMITH_OT_add_purpose(bpy.types.Operator):
    """Add a purpose. A room whose name has that word gets what you list for it"""

    bl_idname = "levelsmith.add_purpose"
    bl_label = "Add Purpose"
    bl_options = {"UNDO"}

    name: StringProperty(name="Name", description="One word", default="new")

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return allowed(cls, None if _tiles(context) else _NO_TILES)

    def execute(self, context: bpy.types.Context) -> set[Any]:
        tiles = _tiles(context)
        purpose = tiles.purposes.add()
        purpose.name, purpose.gets = self.name, "table, 2 barrel"
        tiles.purpose_index = len(tiles.purposes) - 1
        return {"FINISHED"}


CLASSES = (LEVELSMITH_OT_sample_kit, LEVELSMITH_OT_read_kit_again, LEVELSMITH_OT_choose_tile, LEVELSMITH_OT_add_purpose)
