"""A job that builds the panel's graph with its kit, after the dungeon that is in the scene."""

import dataclasses
from pathlib import Path

import bpy

from ...engine.commands.job import Request
from ...engine.dungeons.settings import DungeonFiles
from ..designs import live
from ..jobs.job_operator import JobOperator
from ..properties import settings_of
from ..scene.kit_writing import write_kit
from .order import DungeonOrder
from .state import graph_obstacle, graph_source

KIT_FOLDER = "kit"


class DungeonJobOperator(JobOperator):
    @classmethod
    def obstacle(cls, context: bpy.types.Context) -> str | None:
        return graph_obstacle(context.scene)

    def request(self, context: bpy.types.Context, folder: Path) -> Request:
        live.give_way()
        self.order = DungeonOrder(context, graph_source(context.scene), folder)
        return self.order.request

    def request_with_meshes(self, context: bpy.types.Context, folder: Path) -> Request:
        """For a job that also walks the dungeon."""
        (inputs := folder / "scene-inputs").mkdir()
        settings, request = settings_of(context.scene), DungeonJobOperator.request(self, context, inputs)
        values = {**request.settings, "kit": DungeonFiles.kit} | settings.proof.read()
        if settings.kit:
            path = folder / KIT_FOLDER / f"{bpy.path.clean_name(settings.kit.name)}.json"
            write_kit(context.scene, settings.kit, path, is_copy=True)
            values["kit"] = str(path)
        return dataclasses.replace(request, settings=values)

    def place(self, scene: bpy.types.Scene, folder: Path) -> str:
        return f"Generated {'; '.join(self.order.place(scene, folder).summary)}"
