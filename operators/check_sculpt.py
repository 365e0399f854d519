"""The artist's sculpting and the world's rules."""

import dataclasses
from pathlib import Path
from typing import Any

import bpy

from ..addon.jobs.job_operator import JobOperator, JobShortcut, run_job, still_there
from ..addon.properties import settings_of
from ..addon.scene.results import made_from, record_of, rewrite
from ..addon.scene.terrain_snapshot import write_snapshot
from ..addon.terrain.state import current_terrain
from ..engine.commands.job import Request
from ..engine.terrain.result import TerrainResult
from ..engine.terrain.settings import BROKEN_BY_SCULPT
from ..engine.words import plural


class LEVELSMITH_OT_check_sculpt(JobOperator):
    """Say which of the world's rules your sculpting has broken, and whether rivers and roads still fit the ground"""

    bl_idname = "levelsmith.check_sculpt"
    bl_label = "Check Sculpt"

    @classmethod
    def obstacle(cls, context: bpy.types.Context) -> str | None:
        return None if current_terrain(context) else "Generate a terrain first"

    def request(self, context: bpy.types.Context, folder: Path) -> Request:
        collection, record = current_terrain(context)
        self._terrain = collection.session_uid
        snapshot = write_snapshot(context.scene, collection, record, folder)
        return Request(
            "terrain", str(snapshot), record.settings | {"export": False, "views": False}, record.seed, preview=False
        )

    def place(self, scene: bpy.types.Scene, folder: Path) -> str:
        collection = still_there(bpy.data.collections, self._terrain, "The terrain")
        notes = TerrainResult.read(folder).notes
        if record := record_of(collection):
            rewrite(collection, dataclasses.replace(record, notes=list(map(str, notes))))
        broken = [note for note in notes if note.code == BROKEN_BY_SCULPT]
        for note in broken:
            self.report({"WARNING"}, note.text)
        return f"Sculpting has broken {plural(len(broken), 'rule')}" if broken else "Every rule holds"


class LEVELSMITH_OT_settle_terrain(JobShortcut):
    """Generate this terrain again with your sculpting, and run its rivers and roads over that"""

    bl_idname = "levelsmith.settle_terrain"
    bl_label = "Settle Rivers and Roads"

    def execute(self, context: bpy.types.Context) -> set[Any]:
        terrain, settings = current_terrain(context), settings_of(context.scene)
        if terrain is None or made_from(terrain[0]) is None:
            self.report({"ERROR"}, "Generate a terrain from a world in this scene first.")
            return {"CANCELLED"}
        collection, record = terrain
        settings.world = made_from(collection)
        settings.terrain.write(record.settings | {"settle": True})
        settings.terrain_seed.write({"seed": record.seed})
        return run_job(self, "generate_terrain", self.options.is_invoke)


CLASSES = (LEVELSMITH_OT_check_sculpt, LEVELSMITH_OT_settle_terrain)
