import bpy

from ..addon.properties import settings_of
from ..addon.scene.current import current_map
from ..addon.scene.results import results_of
from .common import SidebarPanel, draw_button, draw_figures, draw_setting


class LEVELSMITH_PT_tour(SidebarPanel):
    bl_label = "Tour"

    def draw(self, context: bpy.types.Context) -> None:
        layout, settings, floor = self.layout, settings_of(context.scene), current_map(context.scene)
        layout.prop(settings, "map_object", text="", placeholder=floor.name if floor else "Curve or flat mesh")
        layout.prop(settings.tour, "strategy", text="")
        draw_setting(layout, settings.tour, "start", picker="levelsmith.pick_start")
        draw_button(layout, "levelsmith.tour_map", "CON_FOLLOWPATH")
        tours = results_of(context.scene, "tour", floor) if floor else []
        if tours:
            draw_figures(layout, context, tours[-1][1])


class LEVELSMITH_PT_tour_options(SidebarPanel):
    bl_label = "Options"
    bl_parent_id = "LEVELSMITH_PT_tour"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        settings = settings_of(context.scene)
        for name in ("loop", "end") if settings.tour.strategy == "shortest" else ():
            draw_setting(self.layout, settings.tour, name)
        for name in (
            "cameras",
            "roadmap",
            "effort" if settings.tour.strategy == "shortest" else "target",
            "granularity",
        ):
            draw_setting(self.layout, settings.tour, name)
        draw_setting(self.layout, settings.tour_seed, "seed")
        for name in ("show_roadmap", "show_views"):
            draw_setting(self.layout, settings.tour_display, name)
