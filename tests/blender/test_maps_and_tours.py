import math
import re

import bpy
import numpy as np
import pytest
import shapely
from mathutils import Vector
from shapely import affinity, box

from levelsmith.__main__ import main
from levelsmith.addon.maps.state import traced_map
from levelsmith.addon.properties import GROUPS
from levelsmith.addon.scene.results import record_of
from levelsmith.engine.commands.dungeon import LAYOUT_SETTINGS
from levelsmith.engine.commands.film import FILM
from levelsmith.engine.commands.story import STORY
from levelsmith.engine.commands.study import STUDY
from levelsmith.engine.commands.terrain import TERRAIN
from levelsmith.engine.commands.tour import TOUR
from levelsmith.engine.dungeons.settings import KitSettings
from levelsmith.engine.games.settings import EngineSettings
from levelsmith.engine.levels.settings import LiveSettings, ProofSettings
from levelsmith.engine.results import read_result
from support.checker import overlap, random_points, unseen
from support.data import ROOT
from support.plans import HOUSE
from support.scenes import camera_positions, floor_of, inventory, splines, top_collections

ops = bpy.ops.levelsmith


def assert_toured(name, floor):
    """Blender keeps single precision, so the floor is given that much slack."""
    roomy = floor.buffer(1e-6 * floor.length, join_style="mitre")
    cameras = camera_positions(bpy.data.collections[f"{name} Tour"])
    assert unseen(roomy, cameras[:, :2], random_points(floor, 500)).tolist() == []
    (path,) = splines(bpy.data.objects[f"{name} Path"])
    assert roomy.covers(shapely.MultiPoint(cameras)) and roomy.covers(shapely.LineString([*path, path[-1]]))
    assert bpy.data.objects[f"{name} Start"].location[:] == pytest.approx(path[0])
    assert bpy.data.objects[f"{name} End"].location[:] == pytest.approx(path[-1])


def test_trace_then_tour_on_the_defaults(settings, plan):
    assert not ops.trace_plan.poll() and not ops.tour_map.poll()
    settings.plan = str(plan)
    assert ops.trace_plan() == ops.tour_map() == {"FINISHED"}
    assert top_collections() == ["house Map", "house Tour"]
    floor = floor_of(settings.map_object)
    assert overlap(floor, HOUSE) > 0.99 and bpy.context.active_object == settings.map_object
    assert_toured("house", floor)
    picture = bpy.data.objects["house Picture"]
    assert picture.data.packed_file and picture.scale.x * picture.empty_display_size == 800


def test_the_panel_and_the_command_line_agree(settings, traced, tmp_path):
    settings.tour.write({"strategy": "nearest", "roadmap": "triangulation", "start": (100, 100), "granularity": 2})
    ops.tour_map()
    options = ["--strategy", "nearest", "--roadmap", "triangulation", "--start", "100,100", "--granularity", "2"]
    assert main(["tour", settings.plan, "--out", str(tmp_path), "--no-preview", *options]) == 0
    (path,) = splines(bpy.data.objects["house Path"])
    drawn, written = shapely.LineString(path), shapely.LineString(read_result(tmp_path)["path"])
    assert drawn.hausdorff_distance(written) < 1e-3 and drawn.length == pytest.approx(written.length)


def test_every_setting_has_a_property_with_its_default(settings):
    shown = {
        name: value
        for group in GROUPS
        if "grid" not in group and group != "batch"
        for name, value in getattr(settings, group).read().items()
    }
    groups = TOUR.settings + STUDY.settings + FILM.settings + TERRAIN.settings + LAYOUT_SETTINGS[1:]
    groups += (ProofSettings, EngineSettings, KitSettings, LiveSettings)
    declared = {name: value for group in groups for name, value in group().values().items()}
    # Blender's meshes always have Z up.
    assert shown | {"visit": (), "up": "y"} == {"seed": 0} | declared
    story = bpy.context.scene.levelsmith_story
    assert [story.search.read(), story.pictures.read()] == [group().values() for group in STORY.settings[1:]]


def test_a_map_mended_in_edit_mode_is_toured_as_mended(traced):
    ops.build_walls()
    walls_before = len(bpy.data.objects["house Walls"].data.vertices)
    bpy.ops.object.mode_set(mode="EDIT")
    notch = traced.data.splines.new("POLY")
    notch.points.add(3)
    for point, corner in zip(notch.points, box(600, 400, 800, 420).exterior.coords, strict=False):
        point.co = (*corner, 0, 1)
    notch.use_cyclic_u = True
    assert ops.tour_map() == {"FINISHED"}
    assert_toured("house", HOUSE - box(600, 400, 800, 420))
    assert len(bpy.data.objects["house Walls"].data.vertices) > walls_before


def test_a_moved_mesh_with_a_modifier_is_toured_where_it_stands(settings):
    mesh = bpy.data.meshes.new("Yard")
    mesh.from_pydata([(0, 0, 0), (4, 0, 0), (4, 4, 0), (3, 4, 0), (3, 1, 0), (0, 1, 0)], [], [range(6)])
    yard = bpy.data.objects.new("Yard", mesh)
    bpy.context.scene.collection.objects.link(yard)
    yard.modifiers.new("Mirror", "MIRROR")
    yard.location, yard.rotation_euler.z, yard.scale = (10, 20, 5), 0.5, (2, 2, 2)
    settings.map_object = yard
    ops.tour_map()
    shape = affinity.rotate(box(-8, 0, 8, 8) - box(-6, 2, 6, 8), 0.5, (0, 0), use_radians=True)
    assert_toured("Yard", affinity.translate(shape, 10, 20))
    assert camera_positions(bpy.data.collections["Yard Tour"])[:, 2] == pytest.approx(5 + 1.62)


def test_a_bezier_circle_is_a_map(settings):
    bpy.ops.curve.primitive_bezier_circle_add(radius=5)
    settings.map_object = bpy.context.object
    ops.tour_map()
    assert_toured(settings.map_object.name, shapely.Point(0, 0).buffer(4.9, 64).union(shapely.Point(0, 0).buffer(5.01)))


def test_roadmap_and_views_come_on_request(settings, traced):
    ops.tour_map()
    assert "house Roadmap" not in bpy.data.objects and "house Tour Views" not in bpy.data.collections
    settings.tour_display.show_roadmap = settings.tour_display.show_views = True
    ops.tour_map()
    assert len(bpy.data.objects["house Roadmap"].data.edges) > 50
    views = [
        shapely.union_all(
            shapely.buffer(shapely.polygons(np.reshape([vertex.co.xy for vertex in view.data.vertices], (-1, 3, 2))), 0)
        )
        for view in bpy.data.collections["house Tour Views"].objects
    ]
    assert len(views) == len(bpy.data.cameras) and overlap(shapely.union_all(views), HOUSE) > 0.9999


def test_cameras_look_into_the_room(traced):
    ops.tour_map()
    bpy.context.view_layer.update()
    for camera in bpy.data.collections["house Tour Cameras"].objects:
        for longitude in (camera.data.longitude_min + 0.02, 0, camera.data.longitude_max - 0.02):
            ahead = camera.matrix_world @ Vector((math.sin(longitude), 0, -math.cos(longitude)))
            assert shapely.contains_xy(HOUSE, *ahead.xy) and ahead.z == pytest.approx(camera.location.z)


def test_a_measured_distance_sets_the_scale_and_clears_the_outdated_tour(settings, traced):
    settings.map.write({"pick": (100, 100)})
    ops.tour_map()
    assert ops.set_scale(pixels=680, distance=34) == {"FINISHED"}
    assert floor_of(settings.map_object).bounds == pytest.approx((3, 3, 37, 27))
    assert settings.map.read()["pick"] == (5, 5) and top_collections() == ["house Map"]


def test_metres_are_kept_under_another_unit_scale(settings, tmp_path):
    bpy.context.scene.unit_settings.scale_length = 0.01
    ops.use_sample()
    settings.tour.write({"start": (29, 21)})
    ops.tour_map()
    assert floor_of(settings.map_object).bounds == pytest.approx((300, 300, 5500, 3800), abs=10)
    assert bpy.data.objects["museum Start"].location[:] == pytest.approx((2900, 2100, 162))


def test_a_map_far_from_the_origin_keeps_its_detail(settings, tmp_path):
    small = affinity.scale(HOUSE, 0.01, 0.01, origin=(0, 0))
    (tmp_path / "far.geojson").write_text(shapely.to_geojson(affinity.translate(small, 4e6, 5e6)))
    ops.import_plan(filepath=str(tmp_path / "far.geojson"))
    assert overlap(affinity.translate(floor_of(settings.map_object), 1, 1), small) > 0.99999
    assert traced_map(bpy.context.scene).to_map(Vector((0, 0, 0))) == (4e6 + 1, 5e6 + 1)
    assert "Moved" in record_of(bpy.data.collections["far Map"]).notes[-1]


def test_failures_leave_the_scene_alone(settings, traced, tmp_path):
    ops.tour_map()
    bpy.ops.mesh.primitive_cube_add()
    before = inventory()
    settings.tour.write({"start": (0, 0)})
    with pytest.raises(RuntimeError, match=r"^Error: The start 0, 0 is outside the floor[^\n]*\n$"):
        ops.tour_map()
    settings.map_object = bpy.context.object
    with pytest.raises(RuntimeError, match="Cube is not flat"):
        ops.tour_map()
    (tmp_path / "bad.png").write_bytes(b"bad")
    with pytest.raises(RuntimeError, match=r"^Error: bad.png is damaged"):
        ops.import_plan(filepath=str(tmp_path / "bad.png"))
    assert inventory() == before


def test_blend_from_the_command_line_leaves_this_scene_alone(traced, plan, tmp_path):
    before = inventory()
    assert main(["tour", str(plan), "--out", str(tmp_path), "--blend", "--walls", "--no-preview"]) == 0
    assert inventory() == before
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "scene.blend"))
    assert top_collections() == ["house Map", "house Tour", "house Walls"]
    assert_toured("house", floor_of(bpy.data.objects["house"]))
    ops.tour_map()
    assert top_collections() == ["house Map", "house Tour", "house Walls"]


@pytest.mark.parametrize("page", ["blender.md", "python.md"])
def test_the_manuals_examples_run(page):
    names = {}
    for example in re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL):
        exec(example, names)
    assert "late" in names or {"museum Tour", "desert Terrain", "stronghold Dungeon"} <= set(top_collections())
