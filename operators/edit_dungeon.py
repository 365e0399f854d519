# mypy: disable-error-code="valid-type"
from typing import Any

import bpy
import numpy as np
from bpy.props import StringProperty

from ..addon.dungeons.state import current_dungeon
from ..addon.jobs.job_operator import allowed
from ..addon.properties import settings_of
from ..addon.scene.dungeon_objects import PINNED, WAS_INSTANCE_OF, set_pinned
from ..addon.scene.kit_geometry import show_ceilings
from ..addon.scene.model_export import real_copies
from ..addon.scene.objects import add_object, has, new_mesh
from ..addon.scene.results import results_in
from ..addon.scene.setting_aside import bring_back, show_instead
from ..addon.scene.terrain_edits import set_aside_terrains
from ..addon.scene.viewport import look_down_on, select_only
from ..engine.dungeons.scene_entries import MODULE


def _selected_rooms(context: bpy.types.Context) -> list[bpy.types.Object]:
    return [member for member in context.view_layer.objects.selected if has(member, PINNED)]


class LEVELSMITH_OT_pin_rooms(bpy.types.Operator):
    """Keep the selected rooms where they are when you generate again, or set them free"""

    bl_idname = "levelsmith.pin_rooms"
    bl_label = "Pin"
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return allowed(cls, None if _selected_rooms(context) else "Select rooms of a dungeon first")

    def execute(self, context: bpy.types.Context) -> set[Any]:
        rooms = _selected_rooms(context)
        pinned = not all(room[PINNED] for room in rooms)
        for room in rooms:
            set_pinned(room, pinned)
        return {"FINISHED"}


class LEVELSMITH_OT_make_dungeon_real(bpy.types.Operator):
    """Turn the dungeon's instances into mesh objects under the same named empties, to edit them one by one"""

    bl_idname = "levelsmith.make_dungeon_real"
    bl_label = "Make Real"
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        dungeon = current_dungeon(context.scene)
        if dungeon is None:
            return allowed(cls, "Generate a dungeon first")
        is_linked = any(one.library or one.override_library for one in (dungeon[0], *dungeon[0].all_objects))
        return allowed(cls, "The dungeon is linked; append it, or make it real in its own file" if is_linked else None)

    def execute(self, context: bpy.types.Context) -> set[Any]:
        collection = current_dungeon(context.scene)[0]
        # Filled before it is linked, since each object added to a linked collection resyncs the scene.
        meshes = bpy.data.collections.new(f"{collection.name} Meshes")
        instances = [member for member in collection.all_objects if member.instance_collection]
        for instance in instances:
            for copy in real_copies(instance.instance_collection, meshes, f" of {instance.name}"):
                copy.parent = instance
            instance[WAS_INSTANCE_OF] = instance.instance_collection.name
            instance.instance_type, instance.instance_collection = "NONE", None
        if not instances:
            bpy.data.collections.remove(meshes)
            self.report({"INFO"}, f"{collection.name} is real already")
            return {"CANCELLED"}
        collection.children.link(meshes)
        return {"FINISHED"}


class LEVELSMITH_OT_show_ceilings(bpy.types.Operator):
    """Show or hide the modules' objects whose names begin with Ceiling"""

    bl_idname = "levelsmith.show_ceilings"
    bl_label = "Ceilings"
    bl_options = {"UNDO"}

    def execute(self, context: bpy.types.Context) -> set[Any]:
        display, dungeon = settings_of(context.scene).dungeon_display, current_dungeon(context.scene)
        display.ceilings = not display.ceilings
        pieces = (member for member in context.scene.objects if has(member, MODULE) or has(member, "tag"))
        shown = {piece.instance_collection for piece in pieces} | {dungeon and dungeon[0]}
        shown.update(collection for collection, _ in results_in(context.scene, "walls"))
        show_ceilings(shown - {None}, display.ceilings)
        return {"FINISHED"}


class LEVELSMITH_OT_show_result(bpy.types.Operator):
    """Show this result again. Showing a dungeon hides any other dungeon in the same place"""

    bl_idname = "levelsmith.show_result"
    bl_label = "Show"
    bl_options = {"UNDO", "INTERNAL"}

    collection: StringProperty(name="Result", description="The name of the result's collection")

    def execute(self, context: bpy.types.Context) -> set[Any]:
        for collection, record in results_in(context.scene):
            if collection.name == self.collection:
                (show_instead if record.kind == "dungeon" else bring_back)(context.scene, collection)
                set_aside_terrains(context.scene, collection)
        return {"FINISHED"}


class LEVELSMITH_OT_draw_graph(bpy.types.Operator):
    """Add a small graph to edit. Each vertex is a room, each edge a passage, and each vertex group a label"""

    bl_idname = "levelsmith.draw_graph"
    bl_label = "Draw Graph"
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return allowed(cls, None if context.mode == "OBJECT" else "Return to Object Mode first")

    def execute(self, context: bpy.types.Context) -> set[Any]:
        points = np.array([(-2, 0, 1), (-1, 0, 1), (0, 1, 1), (0, -1, 1), (1, 0, 1), (2, 0, 1), (3, 0, 1)], float)
        points *= 15 / context.scene.unit_settings.scale_length
        edges = np.array([(0, 1), (1, 2), (1, 3), (2, 4), (3, 4), (4, 5), (5, 6)])
        drawing = add_object(context.scene.collection, "Graph", new_mesh("Graph", points, edges=edges))
        drawing.show_in_front = True
        for label, vertex in (("start", 0), ("boss", 5), ("goal", 6)):
            drawing.vertex_groups.new(name=label).add([vertex], 1, "REPLACE")
        settings = settings_of(context.scene)
        settings.graph_kind, settings.graph_object = "MESH", drawing
        select_only(context.scene, drawing)
        look_down_on([context.screen] if context.screen else [], 2 * np.array([points.min(0), points.max(0)]))
        return {"FINISHED"}
