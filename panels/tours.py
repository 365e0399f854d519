import bpy

from ..addon.jobs.running import runner
from ..addon.properties import settings_of
from ..addon.scene.layout import has_locks
from ..addon.scene.walks import VIEWPOINT, cameras_in, viewpoints_in
from ..addon.tours.state import current_tour, tour_source
from .common import SidebarPanel, ToolPanel, draw_button, draw_figures, draw_setting


class LEVELSMITH_PT_tour(ToolPanel):
    bl_label = "Tour"
    page = "tours"

    def draw(self, context: bpy.types.Context) -> None:
        layout, settings, source = self.layout, settings_of(context.scene), tour_source(context.scene)
        layout.grid_flow(row_major=True, columns=2, align=True).prop(settings, "tour_kind", expand=True)
        name = source if isinstance(source, str) else source.name if source else "Curve or flat mesh"
        if settings.tour_kind == "TERRAIN":
            draw_setting(layout, settings.sight, "roads")
        elif settings.tour_kind != "SELECTED":
            layout.prop(settings, "map_object" if settings.tour_kind == "MAP" else "level", text="", placeholder=name)
        draw_setting(layout, settings.tour, "start", picker="levelsmith.pick_start")
        draw_button(layout, "levelsmith.tour_map", "CON_FOLLOWPATH")
        draw_button(layout, "levelsmith.walk_through", "VIEW_CAMERA")
        if not (tour := current_tour(context.scene)):
            return
        draw_figures(layout, context, tour[1])
        column, has_walk = layout.column(align=True), bool(cameras_in(tour[0], walkers=True))
        if has_walk:
            column.row(align=True).prop(settings, "overlay", expand=True)
            is_watching = context.space_data.region_3d.view_perspective == "CAMERA"  # type: ignore[attr-defined]
            column.operator(
                "levelsmith.watch_walk",
                text="Stop" if is_watching else "Watch",
                icon="PAUSE" if is_watching else "PLAY",
            )
        if runner.busy and runner.owner == "levelsmith.film_tour":
            column.progress(factor=runner.share, text=runner.step)
            return
        row = column.row(align=True)
        if has_walk:
            row.operator("levelsmith.film_tour", text="Video").only = "video"
        row.operator("levelsmith.film_tour", text="Sheet").only = "sheet"
        row.operator("levelsmith.export_tour")


class _FoldedPanel(SidebarPanel):
    bl_parent_id = "LEVELSMITH_PT_tour"
    bl_options = {"DEFAULT_CLOSED"}


class LEVELSMITH_PT_tour_viewpoints(_FoldedPanel):
    bl_label = "Best Viewpoints"
    page = "true-sight"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool((tour := current_tour(context.scene)) and viewpoints_in(tour[0]))

    def draw(self, context: bpy.types.Context) -> None:
        column = self.layout.column(align=True)
        for number, camera in enumerate(viewpoints_in(current_tour(context.scene)[0]), 1):
            text = f"{number}: sees {camera[VIEWPOINT]:.0%}"
            column.operator("levelsmith.show_viewpoint", text=text, icon="HIDE_OFF", translate=False).number = number


class LEVELSMITH_PT_tour_route(_FoldedPanel):
    bl_label = "Route"

    def draw(self, context: bpy.types.Context) -> None:
        layout, settings = self.layout, settings_of(context.scene)
        if has_locks(tour_source(context.scene)):
            draw_setting(layout, settings.locked_tour, "ignore_locks")
        for name in ("strategy", "guards"):
            draw_setting(layout, settings.tour, name)
        if settings.tour.strategy != "shortest":
            return
        draw_setting(layout, settings.tour, "loop")
        draw_setting(layout, settings.tour, "end", picker="levelsmith.pick_end")
        row = layout.row(align=True)
        row.prop(settings, "visits", text="", placeholder="Places to visit")
        row.operator("levelsmith.add_visit", text="", icon="EYEDROPPER")
        draw_setting(layout, settings.tour, "pacing")


class LEVELSMITH_PT_tour_walker(_FoldedPanel):
    bl_label = "Walker"

    def draw(self, context: bpy.types.Context) -> None:
        layout, settings = self.layout, settings_of(context.scene)
        for name in ("radius", "range", "fov"):
            draw_setting(layout, settings.tour, name)
        draw_setting(layout, settings.walk, "speed")
        if settings.tour_kind == "MAP":
            return
        if settings.tour_kind != "TERRAIN":
            layout.prop(settings, "tour_jumps")
            draw_setting(layout, settings.sight, "sight")
        draw_setting(layout, settings.sight, "see")
        for name in settings.floors.declared.declarations():
            draw_setting(layout, settings.floors, name)
        if context.object is not None:
            layout.prop(context.object, "levelsmith_door", text="Active Object Is a Door")


class LEVELSMITH_PT_tour_film(_FoldedPanel):
    bl_label = "Video"
    page = "walk-through"

    def draw(self, context: bpy.types.Context) -> None:
        settings = settings_of(context.scene)
        hidden = {"samples": settings.film.look == "solid", "guard": settings.tour.guards == settings.film.guard == 1}
        for name in ("look", "samples", "width", "fps", "seconds", "guard"):
            if not hidden.get(name):
                draw_setting(self.layout, settings.film, name)


class LEVELSMITH_PT_tour_options(_FoldedPanel):
    bl_label = "Options"

    def draw(self, context: bpy.types.Context) -> None:
        layout, settings = self.layout, settings_of(context.scene)
        for name in (
            "cameras",
            "roadmap",
            "effort" if settings.tour.strategy == "shortest" else "target",
            "granularity",
        ):
            draw_setting(layout, settings.tour, name)
        draw_setting(layout, settings.tour_seed, "seed")
        for name in ("show_roadmap", "show_views"):
            draw_setting(layout, settings.tour_display, name)
        if settings.tour_kind == "MAP":
            draw_setting(layout, settings.study, "starts")
            draw_button(layout, "levelsmith.study_map", "GRAPH")


CLASSES = (
    LEVELSMITH_PT_tour,
    LEVELSMITH_PT_tour_viewpoints,
    LEVELSMITH_PT_tour_route,
    LEVELSMITH_PT_tour_walker,
    LEVELSMITH_PT_tour_film,
    LEVELSMITH_PT_tour_options,
)
