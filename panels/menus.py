"""Levelsmith under File > Import and File > Export."""

from typing import Any

import bpy


class _FileMenu(bpy.types.Menu):
    bl_label = "Levelsmith"
    entries: dict[str, str]

    def draw(self, context: bpy.types.Context) -> None:
        for operator, text in self.entries.items():
            button = self.layout.operator(f"levelsmith.{operator}", text=text)
            if operator == "export_level":
                button.browse = True


class LEVELSMITH_MT_import(_FileMenu):
    entries = {
        "import_plan": "Level Plan (picture, .svg, .geojson, .map)",
        "import_grid": "Grid (.map)",
        "load_world": "World (.toml)",
        "import_graph": "Graph of Rooms (.dot, .graphml, .json)",
        "load_kit": "Kit (.json, folder of glTF or OBJ)",
        "import_story": "Story (.toml)",
    }


class LEVELSMITH_MT_export(_FileMenu):
    entries = {
        "export_level": "Level for a Game Engine (.glb, .fbx)",
        "export_tour": "Tour (.glb, .json)",
        "export_grid": "Grid (.map)",
        "export_scenarios": "Grid with Problems (.map, .scen)",
        "save_world": "World (.toml)",
        "export_terrain": "Terrain (.png, .raw, .glb)",
        "save_kit": "Kit (.json, .glb)",
        "export_story": "Storyboard (.pdf, .mp4)",
    }


def draw_import(menu: Any, context: bpy.types.Context) -> None:
    menu.layout.menu(LEVELSMITH_MT_import.__name__)


def draw_export(menu: Any, context: bpy.types.Context) -> None:
    menu.layout.menu(LEVELSMITH_MT_export.__name__)


CLASSES = (LEVELSMITH_MT_import, LEVELSMITH_MT_export)
