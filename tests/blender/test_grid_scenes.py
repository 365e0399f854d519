import bpy
import numpy as np
import pytest
from mathutils import Vector

from levelsmith.__main__ import main
from levelsmith.addon.scene.grids import current_grid, map_bytes
from levelsmith.engine.grids.grid import read_grid
from levelsmith.panels import menus
from support.data import shared
from support.scenes import inventory, splines, top_collections

ops = bpy.ops.levelsmith


def test_the_blockout_has_the_maps_cells_in_few_faces_and_exports_unchanged(settings, tmp_path):
    path = shared("grids/den312d.map")
    ops.import_grid(filepath=str(path))
    blockout, free = bpy.data.objects["den312d Grid"], read_grid(path).passable
    heights = [
        [blockout.ray_cast((x + 0.5, -y - 0.5, 9), (0, 0, -1))[1].z for x in range(free.shape[1])]
        for y in range(len(free))
    ]
    assert np.array_equal(np.array(heights) < 0.1, free) and len(blockout.data.polygons) < free.size / 4
    for y, x in np.argwhere(free)[::40]:
        for way in map(Vector, ((1, 0, 0), (0, 1, 0), (-1, 0, 0), (0, -1, 0))):
            is_hit, point, normal, _ = blockout.ray_cast((x + 0.5, -y - 0.5, 1), way)
            before, after = (point + side * way / 2 for side in (-1, 1))
            assert not is_hit or (
                normal.dot(way) < -0.99 and free[int(-before.y), int(before.x)] > free[int(-after.y), int(after.x)]
            )
    ops.export_grid(directory=str(tmp_path))
    assert (tmp_path / "den312d_Grid/den312d_Grid.map").read_bytes() == path.read_bytes()
    ops.export_scenarios(directory=str(tmp_path / "benchmark"))
    written = sorted((tmp_path / "benchmark").glob("*/*"))
    assert written[0].read_bytes() == path.read_bytes() and written[1].read_text().count(written[0].name) >= 100
    ops.measure_grid()
    assert current_grid(bpy.context.scene)[1].notes[0].startswith("Most like")


def test_the_path_follows_its_empties_and_goes_with_its_grid(settings):
    settings.grid.write({"width": 33, "height": 33, "doors": 1})
    ops.make_grid()
    ops.grid_path()
    settings.grid_start.location, settings.grid_goal.location = (-14.2, 14.2, 3), (-5, 14, 0)
    ops.grid_path()
    assert splines(bpy.data.objects["Rooms Grid Path"])[0][[0, -1], :2].tolist() == [[-14, 14], [-5, 14]]
    assert (
        bpy.data.objects["Rooms Grid Chokes"].hide_viewport
        and not bpy.data.objects["Rooms Grid Distance"].hide_viewport
    )
    before, settings.grid_goal.location = inventory(), (-16, 16, 0)
    with pytest.raises(RuntimeError, match="goal 0, 0 is blocked"):
        ops.grid_path()
    assert inventory() == before
    ops.make_grid()
    assert top_collections() == ["Rooms Grid"]
    settings.grid.width = 50
    ops.restore_settings(collection="Rooms Grid")
    assert settings.grid.width == 33


def test_a_map_and_a_terrain_become_grids(settings, traced):
    settings.grid_kind = "TOUR"
    settings.grid_convert.write({"spacing": 10})
    ops.make_grid()
    blockout, record = current_grid(bpy.context.scene)
    assert record.summary[0] == "68 × 48" and blockout.location[:] == (60, 540, 0)
    settings.grid_kind, settings.terrain.size = "TERRAIN", 257
    ops.generate_terrain()
    ops.make_grid()
    assert b"WWW" in map_bytes(current_grid(bpy.context.scene)[0])


def test_the_command_line_writes_a_scene(tmp_path):
    assert main(["grid", "generate", "maze", "--width=40", "--blend", "--no-preview", "--out", str(tmp_path)]) == 0
    assert main(["grid", "metrics", str(tmp_path), "--blend", "--out", str(tmp_path)]) == 2
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "scene.blend"))
    assert map_bytes(bpy.data.objects["maze Grid"]) == (tmp_path / "grid.map").read_bytes()


def test_the_file_menus_name_real_operators(settings):
    entries = [name for menu in menus.CLASSES for name in menu.entries]
    assert len(entries) > 10 and set(entries) <= set(dir(ops))


def test_the_path_survives_an_applied_scale_deleted_empties_and_another_map(settings):
    ops.import_grid(filepath=str(shared("grids/den312d.map")))
    bpy.context.object.scale = (0.25,) * 3
    ops.grid_path()
    before = splines(bpy.data.objects["den312d Grid Path"])[0]
    bpy.ops.object.transform_apply()
    ops.grid_path()
    bpy.context.view_layer.update()
    assert splines(bpy.data.objects["den312d Grid Path"])[0] == pytest.approx(before, abs=1e-3)
    settings.grid_start.location.x = 999
    bpy.context.scene.collection.objects.unlink(settings.grid_start)
    ops.grid_path()
    settings.grid_edit.write({"crop": (0, 0, 60, 60)})
    ops.import_grid(filepath=str(shared("grids/arena.map")))
    ops.grid_path()
    assert "arena Grid Path" in bpy.data.objects
