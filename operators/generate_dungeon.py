import json
from pathlib import Path
from typing import Any

import bpy

from ..addon.dungeon_state import current_kit, drawn_graph, graph_source, renumbered, vertex_places
from ..addon.job_operator import JobOperator, allowed, run_job
from ..addon.properties import settings_of
from ..addon.scene.dungeon import PLACED_AT, pinned_rooms, pins_of, place_dungeon
from ..addon.scene.results import Source, is_untouched, results_of
from ..addon.scene.viewport import look_down_on, show_colours
from ..engine.commands.job import Request
from ..engine.dungeons.kits.kit_file import KIT_FILE, kit_text
from ..engine.errors import InputError
from ..engine.results import read_result


class LEVELSMITH_OT_generate_dungeon(JobOperator):
    """Join the kit's modules into a dungeon that matches the graph. Pinned rooms stay"""

    bl_idname = "levelsmith.generate_dungeon"
    bl_label = "Generate"

    @classmethod
    def obstacle(cls, context: bpy.types.Context) -> str | None:
        return None if graph_source(context.scene) else "Choose a graph first"

    def request(self, context: bpy.types.Context, folder: Path) -> Request:
        scene, settings, source = context.scene, settings_of(context.scene), graph_source(context.scene)
        values = settings.dungeon.read() | settings.random_graph.read() | {"kit": str(folder / KIT_FILE)}
        self._kit_text = kit_text(current_kit(scene, settings.kit)[0], with_geometry=False)
        (folder / KIT_FILE).write_text(self._kit_text, encoding="utf-8")
        self._kit, self._source = settings.kit and settings.kit.session_uid, getattr(source, "session_uid", source)
        self._details: dict[str, Any] = {"typed": settings.graph_file} if settings.graph_kind == "FILE" else {}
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
            (folder / "graph.json").write_text(json.dumps(drawn_graph(source)), encoding="utf-8")
            self._details["vertices"], source = vertex_places(source), str(folder / "graph.json")
        return Request("dungeon", source, values, settings.dungeon_seed.seed, False, True)

    def place(self, scene: bpy.types.Scene, folder: Path) -> str:
        blocks = {block.session_uid: block for block in (*bpy.data.objects, *bpy.data.collections)}
        if any(isinstance(key, int) and key not in blocks for key in (self._source, self._kit)):
            raise InputError("The graph or the kit was deleted while the job ran.")
        source, collection = blocks.get(self._source, self._source), blocks.get(self._kit)
        kit, geometry = current_kit(scene, collection)
        if kit_text(kit, with_geometry=False) != self._kit_text:
            raise InputError("The kit was changed while the job ran; generate again.")
        is_first, result = not results_of(scene, "dungeon", source), read_result(folder)
        result["settings"] |= {"kit": kit.name, "keep": ""}
        _forgive_moved_pins(scene, source)
        details = self._details | {"kit": collection.name if collection else ""}
        corners = place_dungeon(scene, result, kit, geometry, source, **details)
        if is_first:
            screens = [window.screen for window in bpy.context.window_manager.windows if window.scene == scene]
            look_down_on(screens, corners, tilt=0.6)
            show_colours(screens, "TEXTURE")
        return f"Generated {'; '.join(result['summary'])}"


def _forgive_moved_pins(scene: bpy.types.Scene, source: Source) -> None:
    """A move of a pinned room lives on in the new dungeon, so it is no reason to keep the old one."""
    for collection, record in results_of(scene, "dungeon", source)[-1:]:
        moved = {room: (room.location.copy(), room.rotation_euler.copy()) for room in pinned_rooms(collection)}
        for room in moved:
            room.location, room.rotation_euler = room[PLACED_AT][:3], room[PLACED_AT][3:]
        if moved and not is_untouched(collection, record):
            for room, place in moved.items():
                room.location, room.rotation_euler = place


class LEVELSMITH_OT_roll_dungeon(bpy.types.Operator):
    """Generate again with the next seed"""

    bl_idname = "levelsmith.roll_dungeon"
    bl_label = "Roll Again"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return allowed(cls, LEVELSMITH_OT_generate_dungeon.obstacle(context))

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        return self.execute(context)

    def execute(self, context: bpy.types.Context) -> set[Any]:
        settings_of(context.scene).dungeon_seed.seed += 1
        return run_job(self, "generate_dungeon", self.options.is_invoke)
