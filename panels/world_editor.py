"""The sidebar and Add menu of the world's node editor."""

from typing import Any

import bpy

from ..addon.terrain.world_nodes import NODES, WORLD
from .common import draw_setting


def _edited_world(context: bpy.types.Context) -> Any:
    tree = getattr(context.space_data, "edit_tree", None)
    return tree if tree is not None and tree.bl_idname == WORLD else None


def draw_add_menu(menu: Any, context: bpy.types.Context) -> None:
    for node in NODES if _edited_world(context) else ():
        item = menu.layout.operator("node.add_node", text=node.bl_label)
        item.type, item.use_transform = node.__name__, True


class _EditorPanel(bpy.types.Panel):
    bl_space_type = "NODE_EDITOR"
    bl_region_type = "UI"
    bl_category = "Levelsmith"


class LEVELSMITH_PT_world(_EditorPanel):
    bl_label = "World"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return _edited_world(context) is not None

    def draw(self, context: bpy.types.Context) -> None:
        world = _edited_world(context)
        self.layout.prop(world, "root")
        column = self.layout.column(align=True)
        for name in world.climate.declared.declarations():
            if name != "map":
                column.prop(world.climate, name)
        self.layout.prop(world, "constraints", text="", placeholder="Constraints in clingo")


class LEVELSMITH_PT_region_type(_EditorPanel):
    bl_label = "Region Type"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        world = _edited_world(context)
        return world is not None and hasattr(world.nodes.active, "relief")

    def draw(self, context: bpy.types.Context) -> None:
        layout, node = self.layout, _edited_world(context).nodes.active
        layout.prop(node, "type_name")
        for name in node.relief.declared.declarations():
            draw_setting(layout, node.relief, name)
        layout.prop(node, "holds_own_type")
        if _edited_world(context).climate.map:
            layout.prop(node.placing, "paint", placeholder="#rrggbb")
        layout.label(text="Remap Noise to Height")
        layout.template_curve_mapping(node.curves.nodes["remap"], "mapping")
        layout.label(text="Colour by Height")
        layout.template_color_ramp(node.curves.nodes["colours"], "color_ramp")
