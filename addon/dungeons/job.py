"""A job that builds the panel's graph with its kit, around the rooms that are pinned."""

import dataclasses
import json
from pathlib import Path
from typing import Any

import bpy

from ...engine.commands.job import Request
from ...engine.dungeons.graphs.node_link import graph_document
from ...engine.dungeons.kits.kit_file import KIT_FILE, kit_text
from ...engine.dungeons.result import DungeonResult
from ...engine.errors import InputError
from ...engine.model.kit import Kit
from ..jobs.job_operator import JobOperator, still_there
from ..maps.job import write_plan
from ..properties import settings_of
from ..scene.dungeon import PLACED_AT, pinned_rooms, pins_of, place_dungeon
from ..scene.kit_geometry import Models, models_in
from ..scene.results import Source, is_untouched, results_of
from ..scene.tile_kit import own_materials
from ..scene.viewport import look_down_on, screens_of, show_colours
from .drawing import drawn_design, renumbered, vertex_places
from .state import current_kit, graph_source, kit_to_build_with, tile_values


class DungeonJobOperator(JobOperator):
    @classmethod
    def obstacle(cls, context: bpy.types.Context) -> str | None:
        return (
            None
            if graph_source(context.scene)
            else "Trace a plan first"
            if settings_of(context.scene).graph_kind == "PLAN"
            else "Choose a graph first"
        )

    def request(self, context: bpy.types.Context, folder: Path) -> Request:
        scene, settings, source = context.scene, settings_of(context.scene), graph_source(context.scene)
        values = settings.dungeon.read() | settings.random_graph.read() | {"kit": str(folder / KIT_FILE)}
        values |= tile_values(scene)
        self._kit_text = kit_text(kit_to_build_with(scene, settings.kit), with_geometry=False)
        (folder / KIT_FILE).write_text(self._kit_text, encoding="utf-8")
        self._kit = settings.kit and settings.kit.session_uid
        self._source = source if isinstance(source, str) else source.session_uid
        self._details: dict[str, Any] = {"typed": settings.graph_file} if settings.graph_kind == "FILE" else {}
        if settings.graph_kind == "PLAN" and isinstance(source, bpy.types.Object):
            self._details["is_plan"] = True
            (drawn := folder / "graph" / f"{bpy.path.clean_name(source.name)}.npz").parent.mkdir()
            write_plan(context, source, drawn)
            return Request("dungeon", str(drawn), values, settings.dungeon_seed.seed, False, True)
        for collection, record in results_of(scene, "dungeon", source)[-1:]:
            if rooms := pinned_rooms(collection):
                pins = pins_of(collection, scene.unit_settings.scale_length)
                pins["graph_seed"], pinned = record.details["graph_seed"], [room["node"] for room in rooms]
                if not isinstance(source, str):
                    ids = renumbered(record.details.get("vertices", []), source)
                    pinned = [ids[node] for node in pinned if node in ids]
                    for item in pins["placements"]:
                        item["node"] = ids.get(item["node"])
                    for edge in pins["edges"]:
                        edge["nodes"] = [ids.get(str(node)) for node in edge["nodes"]]
                (folder / "pins.json").write_text(json.dumps(pins), encoding="utf-8")
                values["keep"], self._details["pinned"] = str(folder / "pins.json"), pinned
        if not isinstance(source, str):
            # The file's name becomes a level's title and folder.
            (drawn := folder / "graph" / f"{bpy.path.clean_name(source.name)}.json").parent.mkdir()
            drawn.write_text(json.dumps(graph_document(drawn_design(source))), encoding="utf-8")
            self._details["vertices"], source = vertex_places(source), str(drawn)
        return Request("dungeon", source, values, settings.dungeon_seed.seed, False, True)

    def place(self, scene: bpy.types.Scene, folder: Path) -> str:
        source = (
            self._source if isinstance(self._source, str) else still_there(bpy.data.objects, self._source, "The graph")
        )
        collection = self.kit_collection()
        chosen = kit_to_build_with(scene, collection)
        if not chosen.tiles and kit_text(chosen, with_geometry=False) != self._kit_text:
            raise InputError("The kit was changed while the job ran; generate again.")
        is_first = not results_of(scene, "dungeon", source)
        result = DungeonResult.read(folder)
        kit, models = self.kit_and_models(scene, result, folder)
        result = dataclasses.replace(result, layout=result.layout.without_doors_at(result.under_locks))
        # The job's own files are gone once it ends.
        result = dataclasses.replace(result, settings=result.settings | {"kit": chosen.name, "keep": ""})
        _forgive_moved_pins(scene, source)
        details = self._details | {"kit": collection.name if collection else ""}
        corners = place_dungeon(scene, result, kit, models, source, **details)
        if is_first:
            look_down_on(screens_of(scene), corners, tilt=0.6)
            show_colours(screens_of(scene), "TEXTURE")
        return f"Generated {'; '.join(result.summary)}"

    def kit_and_models(self, scene: bpy.types.Scene, result: DungeonResult, folder: Path) -> tuple[Kit, Models]:
        """What was made to measure comes with the result. Other modules are the scene's own."""
        if not result.layout.kit.grid:
            return current_kit(scene, self.kit_collection())
        ceilings = settings_of(scene).dungeon_display.ceilings
        return result.layout.kit, models_in(scene, folder, ceilings, own_materials(self.kit_collection()))

    def kit_collection(self) -> bpy.types.Collection | None:
        return self._kit and still_there(bpy.data.collections, self._kit, "The kit")


def _forgive_moved_pins(scene: bpy.types.Scene, source: Source) -> None:
    """A move of a pinned room lives on in the new dungeon, so it is no reason to keep the old one."""
    for collection, record in results_of(scene, "dungeon", source)[-1:]:
        moved = {room: (room.location.copy(), room.rotation_euler.copy()) for room in pinned_rooms(collection)}
        for room in moved:
            room.location, room.rotation_euler = room[PLACED_AT][:3], room[PLACED_AT][3:]
        if moved and not is_untouched(collection, record):
            for room, place in moved.items():
                room.location, room.rotation_euler = place
