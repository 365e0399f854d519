"""The first click, the sidebar that follows the work, and the manual behind its help buttons."""

import html
import re
import runpy
import time
from pathlib import Path

import bpy
import pytest

import levelsmith
from levelsmith.addon import registration
from levelsmith.addon.dungeons.lamps import follow_shading
from levelsmith.addon.jobs.running import runner
from levelsmith.addon.scene.results import results_in
from levelsmith.addon.scene.viewport import select_only
from levelsmith.operators.build_level import LEVELSMITH_OT_build_level
from levelsmith.operators.open_manual import page_file

ops = bpy.ops.levelsmith
PANELS = [item for item in registration._CLASSES if issubclass(item, bpy.types.Panel) and hasattr(item, "page")]


def tools_shown():
    tools = (panel for panel in PANELS if not getattr(panel, "bl_parent_id", "") and panel.page)
    return {panel.bl_label for panel in tools if panel.poll(bpy.context)}


@pytest.fixture
def small(settings, tmp_path):
    settings.random_graph.rooms, settings.level_folder = 5, str(tmp_path)
    bpy.context.scene.levelsmith_story.pictures.write({"look": "flat", "width": 320})
    return settings


def build_level_and(meanwhile, monkeypatch):
    """`meanwhile` is what the artist does once the dungeon shows."""
    scene = bpy.context.scene

    def execute(self, context):
        """As its timer does in a window."""
        self._begin(context)
        while not self.place_early(scene, runner.folder):
            assert not runner.finished()
            time.sleep(0.01)
        assert [record.kind for _, record in results_in(scene)] == ["dungeon"]
        assert not self.place_early(scene, runner.folder)
        meanwhile()
        while not runner.finished():
            time.sleep(0.01)
        outcome = self._finish(context)
        runner.end()
        return outcome

    monkeypatch.setattr(LEVELSMITH_OT_build_level, "execute", execute, raising=False)
    assert ops.build_level() == {"FINISHED"}
    assert [record.kind for _, record in results_in(scene)] == ["dungeon", "level", "tour"]


def test_the_dungeon_comes_before_the_rest_and_keeps_what_the_artist_does_meanwhile(small, monkeypatch):
    def mark_a_prop():
        bpy.data.collections["random Dungeon Props"].objects[0]["mine"] = True

    build_level_and(mark_a_prop, monkeypatch)
    assert sum("mine" in one for one in bpy.context.scene.objects) == 1
    assert not any("Out of Reach" in one.name for one in bpy.context.scene.objects)


def test_a_room_that_is_selected_in_the_early_dungeon_stays_selected(small, monkeypatch):
    build_level_and(lambda: select_only(bpy.context.scene, bpy.data.objects["Room 2"]), monkeypatch)
    assert [one.name for one in bpy.context.selected_objects] == ["Room 2"]
    assert bpy.context.active_object.name == "Room 2"


def test_the_sidebar_follows_results_and_the_selection_until_the_artist_picks(small):
    manager, layer = bpy.context.window_manager, bpy.context.view_layer
    ops.generate_dungeon()
    assert {"Design", "Whole Level"} <= tools_shown() and not {"Terrain", "Map", "Storyboard"} & tools_shown()
    small.terrain.size = 257
    ops.generate_terrain()
    assert "Terrain" in tools_shown() and "Design" not in tools_shown()
    layer.objects.active = bpy.data.objects["Room 0"]
    assert manager.levelsmith_work == "LEVEL"
    manager.levelsmith_work = "STORY"
    assert tools_shown() == {"Storyboard"}
    layer.objects.active = bpy.data.objects["archipelago Terrain"]
    assert manager.levelsmith_work == "TERRAIN"


def test_lamps_are_hidden_only_while_nothing_draws_light(small):
    ops.generate_dungeon()
    lamp = bpy.data.collections["random Dungeon Lights"].objects[0]
    for is_lit in (False, True):
        follow_shading(bpy.context.view_layer, is_lit)
        bpy.context.view_layer.update()
        assert lamp.visible_get() == is_lit and not lamp.hide_render


def test_each_tool_has_a_page_and_every_link_of_the_built_manual_leads_somewhere(tmp_path):
    tools = [panel for panel in PANELS if hasattr(panel, "works")]
    assert len(tools) > 8 and all(panel.page for panel in tools)
    assert all(page_file(panel.page).is_file() for panel in PANELS if panel.page)

    runpy.run_path(Path(levelsmith.__file__).with_name("scripts") / "manual.py")["write_manual"](tmp_path)
    (tmp_path / "templates").symlink_to(Path(levelsmith.__file__).with_name("templates"))
    pages = {path: path.read_text(encoding="utf-8") for path in tmp_path.rglob("*.html")}
    assert len(pages) > 30
    for path, text in pages.items():
        for address in re.findall(r'(?:href|src)="(?!https?:)([^"]*)"', text):
            name, _, anchor = html.unescape(address).partition("#")
            target = (path.parent / name).resolve() if name else path
            assert target.is_file() and (not anchor or f'id="{anchor}"' in pages[target]), (path.name, address)
