# mypy: disable-error-code="valid-type"
import json
from typing import Any

import bpy
from bpy.props import EnumProperty, StringProperty

from ..addon.dungeons.kit_parts import MARKERS, handle_of, part_of
from ..addon.jobs.job_operator import allowed
from ..addon.properties import settings_of
from ..addon.scene.kit_layout import FAULTS, add_marker
from ..addon.scene.kit_reading import read_scene_kit
from ..addon.scene.objects import matrix_of
from ..addon.scene.tile_kit import tiles_of
from ..addon.scene.viewport import select_only
from ..engine.words import plural


class LEVELSMITH_OT_check_kit(bpy.types.Operator):
    """List what is wrong with the kit, and select the objects at fault"""

    bl_idname = "levelsmith.check_kit"
    bl_label = "Check Kit"
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        kit = settings_of(context.scene).kit
        obstacle = "Tiles are checked as their sample room is built" if tiles_of(kit) else None
        return allowed(cls, obstacle if kit else "Make or load a kit first")

    def execute(self, context: bpy.types.Context) -> set[Any]:
        from ..engine.dungeons.kits.checking import faults_of

        collection = settings_of(context.scene).kit
        found, listed = read_scene_kit(context.scene, collection), list[tuple[str, str, bool]]()
        for module, part, message, severity in faults_of(found.kit):
            owner = None if module is None else found.handles[found.kit.modules[module]]
            owner = found.markers[module, part[0]][part[1]] if part and module is not None else owner
            listed.append((owner.name if owner else "", message, severity == "fatal"))
        for member in collection.all_objects:
            kind = part_of(member).kind
            if kind in MARKERS and handle_of(member) is None:
                listed.append((member.name, f"{member.name} belongs to no module; parent it to one.", False))
            elif kind == "handle" and (member.scale - member.scale.Fill(3, 1)).length > 1e-4:
                listed.append((member.name, f"The scale of {member.name} is ignored; scale its meshes instead.", False))
        collection[FAULTS] = json.dumps(sorted(listed, key=lambda fault: not fault[2]))
        culprits = {name for name, *_ in listed}
        for member in context.view_layer.objects if listed else ():
            member.select_set(member.name in culprits)
        self.report({"WARNING" if listed else "INFO"}, f"The kit has {plural(len(listed), 'problem')}")
        return {"FINISHED"}


class LEVELSMITH_OT_show_object(bpy.types.Operator):
    """Select the object that has this problem, and look at it"""

    bl_idname = "levelsmith.show_object"
    bl_label = "Show"
    bl_options = {"INTERNAL"}

    target: StringProperty(
        name="Object",
        description="The name of the object to show",
    )

    def execute(self, context: bpy.types.Context) -> set[Any]:
        member: Any = context.view_layer.objects.get(self.target)
        if member is None:
            self.report({"ERROR"}, f"{self.target} is gone or excluded; check the kit again.")
            return {"CANCELLED"}
        select_only(context.scene, member)
        if view := getattr(context.space_data, "region_3d", None):
            view.view_location = matrix_of(member).translation
        return {"FINISHED"}


class LEVELSMITH_OT_add_marker(bpy.types.Operator):
    """Add a marker to the active module, for you to move into place"""

    bl_idname = "levelsmith.add_marker"
    bl_label = "Add Marker"
    bl_options = {"UNDO"}

    kind: EnumProperty(
        name="Kind", description="What to add", items=[(kind, kind.title(), about) for kind, about in MARKERS.items()]
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return allowed(cls, None if handle_of(context.view_layer.objects.active) else "Select a module of a kit first")

    def execute(self, context: bpy.types.Context) -> set[Any]:
        handle = handle_of(context.view_layer.objects.active)
        # A handle is drawn a twentieth of the kit's unit wide.
        size = handle.empty_display_size * {"connector": 6, "hull": 10, "socket": 1}[self.kind]
        select_only(context.scene, add_marker(handle.users_collection[0], handle, self.kind, size))
        return {"FINISHED"}
