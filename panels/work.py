"""The top of the sidebar: which kind of work its panels are for."""

from typing import Any

import bpy

from ..addon import work
from ..addon.stories.state import home_of
from .common import SidebarPanel

_TUTORIALS = {work.LEVEL: "first-level", work.TERRAIN: "first-landscape", work.STORY: "first-storyboard"}


class LEVELSMITH_PT_work(SidebarPanel):
    bl_label = "Work"
    bl_options = {"HIDE_HEADER"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return home_of(context.scene) == context.scene

    def draw(self, context: bpy.types.Context) -> None:
        manager: Any = context.window_manager
        self.layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True).prop(
            manager, "levelsmith_work", expand=True
        )
        if page := _TUTORIALS.get(manager.levelsmith_work):
            self.layout.operator("levelsmith.open_manual", text="Tutorial", icon="HELP", emboss=False).page = page
