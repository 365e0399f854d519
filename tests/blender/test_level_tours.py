"""Tours of level geometry, checked with Blender's ray casts."""

import json
import math
from itertools import pairwise

import bpy
import numpy as np
import pytest
import shapely
from PIL import Image

from levelsmith.__main__ import main
from levelsmith.addon.scene.results import record_of
from levelsmith.addon.tours.state import add_place, places_to_visit
from levelsmith.addon.versions import curves_of
from levelsmith.engine.dungeons.geometry import geometry_of
from levelsmith.engine.dungeons.result import DungeonResult
from levelsmith.engine.results import read_result
from support.data import shared
from support.levels import (
    Rays,
    assert_sound_level_tour,
    block,
    hills,
    house,
    random_level,
    room,
    tower,
    turned,
    write_level,
)
from support.marks import thorough
from support.plans import HOUSE
from support.scenes import inventory, splines, top_collections

ops = bpy.ops.levelsmith


def toured(source, out, *options):
    assert main(["tour", str(source), "--out", str(out), "--no-preview", *options]) == 0
    return read_result(out)


def add_mesh(name, triangles, collection=None):
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(triangles.reshape(-1, 3).tolist(), [], np.arange(3 * len(triangles)).reshape(-1, 3).tolist())
    made = bpy.data.objects.new(name, mesh)
    (collection or bpy.context.scene.collection).objects.link(made)
    return made


def assert_smooth_walk(rays, keys, speed=1.4, room=0.15):
    eyes, times = np.array([key["position"] for key in keys]), np.array([key["time"] for key in keys])
    speeds = np.linalg.norm(np.diff(eyes, axis=0), axis=1) / np.diff(times)
    assert np.quantile(np.trim_zeros(speeds)[:-1], [0.02, 1]) == pytest.approx(speed, rel=0.04)
    assert np.abs(np.diff([key["heading"] for key in keys]) / np.diff(times)).max() <= 125
    assert all(rays.is_clear(*pair) for pair in pairwise(eyes))
    assert min(map(rays.room, eyes)) > room and max(abs(rays.drop(eye) - 1.6) for eye in eyes) < 0.5


@pytest.mark.parametrize(
    ("level", "options"),
    [
        thorough(house(), []),
        (turned(house(), 31, (5000, -3000, 40)), ["--loop", "--guards=2"]),
        (house(), ["--range=4", "--fov=100", "--start=1,1,3", "--end=15,9,0", "--visit=8,2,0"]),
        (house(), ["--strategy=max-union-distance", "--cameras=fisk", "--roadmap=triangulation"]),
        thorough(house(), ["--strategy=nearest-non-visible", "--radius=0.2", "--cell=0.04"]),
        (tower(), []),
        (hills(30, 30, 2.5), ["--cell=0.1"]),
    ],
)
def test_the_guarantee_holds_by_ray_casts(level, options, tmp_path):
    result = toured(write_level(level, tmp_path / "level.glb"), tmp_path, "--walk", "--export", *options)
    rays = assert_sound_level_tour(level, result)
    assert np.ptp(result["heights"]) > 2.9
    for walk in json.loads((tmp_path / "tour.json").read_text(encoding="utf-8"))["walks"]:
        assert_smooth_walk(rays, walk["keys"])
    assert min(rays.room(np.add(point, [0, 0, 1.2])) for point in result["path"]) >= result["radius"]


@pytest.mark.parametrize("seed", range(10))
def test_the_guarantee_holds_in_a_jumble(seed, tmp_path):
    options = ([], ["--loop", "--guards=3"], ["--range=3"], ["--radius=0"], ["--eye-height=1"])[seed % 5]
    level = random_level(seed)
    assert_sound_level_tour(level, toured(write_level(level, tmp_path / "l.glb"), tmp_path, "--effort=0.2", *options))


def test_the_ray_casts_notice_a_missing_look(tmp_path):
    result = toured(write_level(house(), tmp_path / "level.glb"), tmp_path)
    result["observations"] = result["observations"][: len(result["observations"]) // 3]
    with pytest.raises(AssertionError):
        assert_sound_level_tour(house(), result)


@pytest.mark.parametrize("kit", ["crypt", thorough("outpost"), thorough("kenney")])
def test_every_room_of_a_dungeon_is_seen(kit, tmp_path):
    kit = str(shared("kits/kenney-modular-dungeon")) if kit == "kenney" else kit
    # Three rooms that each meet three others cannot lie on one floor.
    edges = [[a, b] for a in "abc" for b in "def"]
    (tmp_path / "graph.json").write_text(json.dumps({"nodes": list("abcdef"), "edges": edges}))
    assert (
        main(["dungeon", str(tmp_path / "graph.json"), "--kit", kit, "--out", str(tmp_path / "built"), "--no-preview"])
        == 0
    )
    built, result = (
        DungeonResult.read(tmp_path / "built"),
        toured(tmp_path / "built", tmp_path, "--walk", "--export", "--effort=0.1"),
    )
    rays = assert_sound_level_tour(geometry_of(built.layout).triangles(), result)
    assert_smooth_walk(rays, json.loads((tmp_path / "tour.json").read_text(encoding="utf-8"))["walks"][0]["keys"])
    if any(placement.module.name == "ladder-head" for placement in built.layout.placements):
        # The walker does not climb, and must say what it has missed.
        assert result["reached"] < 1 and max(patch["height"] for patch in result["unreached"]) > 2.9
    else:
        assert np.ptp(result["heights"]) > 2.9
    for placed in (item for item in built.to_json()["placements"] if item["node"]):
        x, y, z = np.array(placed["matrix"])[:3, 3]
        floors = (layer["floor"] for layer in result["layers"] if abs(layer["sight"][0] - z - 1.6) < 0.5)
        assert min(shapely.geometry.shape(floor).distance(shapely.Point(x, y)) for floor in floors) < 4


def test_instances_modifiers_and_transforms_are_applied(settings):
    bpy.context.scene.unit_settings.scale_length = 0.01
    part = bpy.data.collections.new("Part")
    add_mesh("Room", room() * 100, part)
    screen = add_mesh("Screen", block(300, 0, 0, 320, 450, 300), part)
    array = screen.modifiers.new("Array", "ARRAY")
    array.count, array.relative_offset_displace = 3, (15, 0, 0)
    door = add_mesh("Door", block(300, 450, 0, 320, 600, 300), part)
    door.levelsmith_door = True
    holder = bpy.data.objects.new("Holder", None)
    holder.instance_type, holder.instance_collection = "COLLECTION", part
    holder.location, holder.scale = (5000, 0, 700), (-1, 1, 1)
    bpy.context.scene.collection.objects.link(holder)
    add_mesh("Not Selected", block(4000, 0, 700, 4100, 600, 1000))
    holder.select_set(True)
    settings.tour_kind = "SELECTED"
    settings.tour.write({"start": (49, 1, 7)})
    assert ops.tour_map() == {"FINISHED"}
    path = splines(bpy.data.objects["Selection Path"])[0] / 100
    assert path[:, 2] == pytest.approx(8.6, abs=0.01) and path[:, 0].min() < 41 and path[:, 1].max() > 4.5
    assert record_of(bpy.data.collections["Selection Tour"]).notes == []


def test_a_walk_through_lifts_the_fog_and_is_replaced_until_it_is_edited(settings):
    add_mesh("House", house())
    settings.tour_kind, scene = "LEVEL", bpy.context.scene
    assert ops.walk_through() == {"FINISHED"}
    assert "Scene Out of Reach" in bpy.data.objects and scene.camera is None and scene.frame_end == 250
    rays, fogged = Rays(house()), []
    for frame in np.linspace(1, scene.frame_preview_end, 12).round().astype(int).tolist():
        scene.frame_set(frame)
        graph = bpy.context.evaluated_depsgraph_get()
        fogged.append(sum(face.area for face in bpy.data.objects["Scene Fog"].evaluated_get(graph).data.polygons))
        assert rays.drop(bpy.data.objects["Scene Walker"].matrix_world.translation) == pytest.approx(1.6, abs=0.3)
    assert fogged == sorted(fogged, reverse=True) and fogged[0] > 100 and fogged[-1] == 0
    settings.overlay = "RARE"
    assert bpy.data.objects["Scene Fog"].hide_viewport and not bpy.data.objects["Scene In Sight"].hide_viewport

    before = inventory(), len(bpy.data.actions)
    ops.walk_through()
    assert (inventory(), len(bpy.data.actions)) == before
    bpy.data.objects["Scene Walker"].keyframe_insert("location", frame=2.5)
    ops.tour_map()
    assert top_collections() == ["Scene Tour", "Scene Tour.001"]


def test_a_handheld_shake_counts_as_an_edit(settings):
    add_mesh("Room", room(block(4, 0, 0, 5, 4, 3)))
    settings.tour_kind = "LEVEL"
    ops.walk_through()
    curves_of(bpy.data.objects["Scene Walker"])[0].modifiers.new("NOISE")
    ops.tour_map()
    assert "Scene Walker" in bpy.data.objects


def test_each_selection_keeps_its_own_tour_and_a_cutter_is_no_wall(settings):
    first, second = add_mesh("A", room()), add_mesh("B", room() + np.array([20, 0, 0]))
    for size in ((0.2, 6, 3), (1, 1, 2.4)):
        bpy.ops.mesh.primitive_cube_add(size=1, location=(6, 3, size[2] / 2 - 0.1), scale=size)
        bpy.context.object.parent = first
    bpy.data.objects["Cube"].modifiers.new("Doorway", "BOOLEAN").object = bpy.context.object
    settings.tour_kind = "SELECTED"
    for chosen in (first, second, first):
        bpy.ops.object.select_all(action="DESELECT")
        chosen.select_set(True)
        ops.tour_map()
    records = [record_of(bpy.data.collections[name]) for name in top_collections()]
    assert sorted(record.source for record in records) == ["Selection: A", "Selection: B"]
    assert [record.notes for record in records] == [[], []]


def test_places_to_visit_are_restored(settings, traced):
    add_place(bpy.context.scene, (70, 70, 0))
    ops.tour_map()
    bpy.data.collections.remove(settings.visits)
    ops.restore_settings(collection="house Tour")
    assert places_to_visit(bpy.context.scene) == [(70, 70, 0)]


def test_a_flat_maps_walk_keeps_off_its_walls(settings, traced):
    ops.walk_through()
    walker, points = bpy.data.objects["house Walker"], []
    for frame in range(1, bpy.context.scene.frame_preview_end, 3):
        bpy.context.scene.frame_set(frame)
        points.append(walker.location.copy())
    line = shapely.LineString([point.xy for point in points])
    assert "house Walls" in bpy.data.objects and HOUSE.covers(line)
    assert line.distance(HOUSE.boundary) > points[0].z / 5


def test_a_dungeon_is_toured_from_its_entrance_and_its_tour_goes_with_it(settings):
    settings.random_graph.rooms, settings.tour_kind, settings.tour.effort = 3, "LEVEL", 0.1
    ops.generate_dungeon()
    ops.tour_map()
    tour = next(name for name in top_collections() if name.endswith("Tour"))
    assert record_of(bpy.data.collections[tour]).summary[-1] == "100% seen"
    entrance = next(member for member in bpy.data.objects if member.get("label") == "s" and member.get("node"))
    assert (bpy.data.objects[tour.replace("Tour", "Start")].location - entrance.location).xy.length < 3
    ops.generate_dungeon()
    assert tour not in top_collections()


def test_the_export_opens_in_blender_with_the_artists_changes(settings, tmp_path):
    add_mesh("House", house())
    settings.tour_kind = "LEVEL"
    ops.walk_through()
    camera, scene = bpy.data.objects["Scene Camera 001"], bpy.context.scene
    camera.location, camera.rotation_euler = (1, 2, 2.5), (math.radians(70), 0, math.radians(30))
    holder = bpy.data.objects.new("Holder", None)
    scene.collection.objects.link(holder)
    holder.location, holder.rotation_euler.z, bpy.data.objects["Scene Walker"].parent = (50, 0, 0), 1, holder
    ops.export_tour(directory=str(tmp_path))
    document = json.loads((tmp_path / "Scene_Tour/tour.json").read_text(encoding="utf-8"))
    first = document["cameras"][0]
    assert [*first["position"], first["heading"], first["pitch"]] == pytest.approx([1, 2, 2.5, 120, -20], abs=1e-3)
    assert document["routes"][0]["points"][0][2] == pytest.approx(
        bpy.data.objects["Scene Start"].location.z - 1.6, abs=1e-3
    )

    bpy.ops.import_scene.gltf(filepath=str(tmp_path / "Scene_Tour/tour.glb"))
    for frame in (0, 150, 300):
        scene.frame_set(frame + 1)
        ours = [np.array(bpy.data.objects[name].matrix_world) for name in ("Scene Camera 001", "Scene Walker")]
        scene.frame_set(frame)
        theirs = [np.array(bpy.data.objects[name].matrix_world) for name in ("Camera 001", "Walker 1")]
        assert np.array(theirs) == pytest.approx(np.array(ours), abs=1e-3)


def test_the_video_and_the_contact_sheet(settings, tmp_path):
    add_mesh("House", house())
    settings.tour_kind = "LEVEL"
    ops.tour_map()
    with pytest.raises(RuntimeError, match="Press Walk Through first"):
        ops.film_tour(directory=str(tmp_path), only="video")
    ops.walk_through()
    before = inventory()
    settings.film.write({"width": 160, "fps": 4, "seconds": 3})
    ops.film_tour(directory=str(tmp_path), only="video")
    ops.film_tour(directory=str(tmp_path), only="sheet")
    assert inventory() == before and bpy.data.filepath == ""
    clip = bpy.data.movieclips.load(str(tmp_path / "Scene_Tour_video/walk.mp4"))
    assert (clip.frame_duration, clip.fps, *clip.size) == (12, 4, 160, 90)
    with Image.open(tmp_path / "Scene_Tour_sheet/cameras-1.jpg") as sheet:
        assert np.asarray(sheet.convert("L"))[10:220, 10:390].std() > 5


def test_a_level_from_the_command_line_is_filmed(tmp_path, capsys):
    toured(write_level(house() * 100, tmp_path / "level.glb"), tmp_path, "--scale=0.01", "--blend")
    assert main(["film", str(tmp_path), "--only=video", "--out", str(tmp_path / "film")]) == 2
    assert "no walk-through" in capsys.readouterr().err
    assert main(["film", str(tmp_path), "--out", str(tmp_path)]) == 2 and read_result(tmp_path)["command"] == "tour"
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "scene.blend"))
    assert top_collections() == ["level", "level Tour"]
    assert max(max(member.dimensions) for member in bpy.data.collections["level"].objects) == pytest.approx(16.4)


def test_the_study_button_writes_its_table(settings, traced, tmp_path):
    settings.study.starts = 2
    assert ops.study_map(directory=str(tmp_path)) == {"FINISHED"}
    assert len((tmp_path / "house_study/study.csv").read_text(encoding="utf-8").splitlines()) == 1 + 2 * 25
