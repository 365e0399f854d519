import bpy

from ..addon import work
from ..addon.maps.state import current_map, traced_map
from ..addon.properties import settings_of
from ..addon.scene.plan_marks import ROOM, mark_of, marks_collection
from ..addon.scene.results import record_of
from ..engine.model.plan import GAP_KINDS
from .common import SidebarPanel, ToolPanel, draw_button, draw_figures, draw_note, draw_setting


class LEVELSMITH_PT_map(ToolPanel):
    bl_label = "Map"
    bl_options = set()
    page = "maps"
    works = (work.MAP,)

    def draw(self, context: bpy.types.Context) -> None:
        layout, settings = self.layout, settings_of(context.scene)
        layout.prop(settings, "plan", text="", placeholder="Picture or plan")
        if not settings.plan:
            layout.operator("levelsmith.use_sample")
        row = layout.row(align=True)
        row.prop(settings.map, "scale", text="Metres a Pixel")
        row.operator("levelsmith.measure_map", text="", icon="DRIVER_DISTANCE")
        draw_setting(layout, settings.map, "pick", picker="levelsmith.pick_floor")
        draw_button(layout, "levelsmith.trace_plan", "MOD_LINEART")
        if traced := traced_map(context.scene):
            draw_figures(layout, context, traced.record)


class _MapOptions(SidebarPanel):
    bl_parent_id = "LEVELSMITH_PT_map"
    bl_options = {"DEFAULT_CLOSED"}


class LEVELSMITH_PT_tracing(_MapOptions):
    bl_label = "Tracing"

    def draw(self, context: bpy.types.Context) -> None:
        for name in ("floor", "threshold", "smallest_feature", "tolerance", "keep_symbols", "layer"):
            draw_setting(self.layout, settings_of(context.scene).map, name)


class LEVELSMITH_PT_view(_MapOptions):
    bl_label = "Slanted Screenshot"

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.operator("levelsmith.correct_view", icon="VIEW_PERSPECTIVE")
        for name in ("corners", "aspect"):
            draw_setting(self.layout, settings_of(context.scene).map, name)


class LEVELSMITH_PT_rooms(_MapOptions):
    bl_label = "Rooms"
    page = "plans"

    def draw(self, context: bpy.types.Context) -> None:
        layout, active = self.layout, context.view_layer.objects.active
        draw_button(layout, "levelsmith.find_rooms", "MOD_BOOLEAN")
        collection = marks_collection(context.scene, current_map(context.scene))
        if collection is None:
            return
        draw_figures(layout, context, record_of(collection))
        row = layout.row(align=True)
        for kind in GAP_KINDS:
            row.operator("levelsmith.add_opening", text=kind.title(), icon="ADD").kind = kind
        if not active or (mark := mark_of(active)).kind == "none":
            draw_note(layout, context, "Select a room's sphere to name it, or a door to lock, move or delete it.")
            return
        box = layout.box().column()
        if mark.kind == ROOM:
            box.prop(active, "name")
            box.prop(mark, "purpose")
        else:
            row = box.row(align=True)
            for kind in GAP_KINDS:
                row.prop_enum(mark, "kind", kind)
        box.prop(mark, "label", placeholder="start, key, boss" if mark.kind == ROOM else "lock, boss lock")


class LEVELSMITH_PT_walls(_MapOptions):
    bl_label = "Walls"

    def draw(self, context: bpy.types.Context) -> None:
        settings = settings_of(context.scene).walls
        self.layout.prop(settings, "walls", text="Build with Each Trace")
        draw_setting(self.layout, settings, "wall_height")
        draw_button(self.layout, "levelsmith.build_walls", "MOD_BUILD")
