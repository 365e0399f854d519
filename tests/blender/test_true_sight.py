"""Tours with true sight, checked with Blender's own rays and a capsule."""

import json
import math

import bpy
import numpy as np
import pytest
from mathutils import Vector
from mathutils.bvhtree import BVHTree

from levelsmith.__main__ import main
from levelsmith.addon.scene.results import results_in
from levelsmith.addon.scene.walks import cameras_in, viewpoints_in
from levelsmith.engine.games.from_nodes import assembly_of
from levelsmith.engine.meshes.loading import load_meshes
from support.capsule import Capsule
from support.courses import JUMPER, QUAKE, floor_with_hole, yard
from support.data import shared
from support.levels import atrium, block, hills, write_level
from support.marked_levels import marker, solid, written

ops = bpy.ops.levelsmith
EYE = np.array([0, 0, 1.6])


def toured(source, out, *options, **settings):
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in settings.items()]
    assert main(["tour", str(source), "--no-preview", "--out", str(out), *options, *flags]) == 0
    return json.loads((out / "result.json").read_text(encoding="utf-8"))


def tree_of(triangles):
    return BVHTree.FromPolygons(
        triangles.reshape(-1, 3).tolist(), np.arange(triangles.size // 3).reshape(-1, 3).tolist()
    )


def floor_points(triangles, count=1500):
    """At random, on what is gentle."""
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    areas = np.abs(normals[:, 2]) * (np.abs(normals[:, 2]) > 0.7 * np.linalg.norm(normals, axis=1))
    rng = np.random.default_rng(0)
    faces = triangles[rng.choice(len(areas), count, p=areas / areas.sum())]
    return (faces * rng.dirichlet([1, 1, 1], count)[..., None]).sum(axis=1)


def share_seen(tree, feet, points):
    def sees(eye, point):
        return tree.ray_cast(Vector(eye), Vector(point - eye), math.dist(eye, point))[0] is None

    return np.mean([any(sees(eye, point) for eye in np.add(feet, EYE)) for point in points + EYE])


@pytest.mark.parametrize("triangles", [atrium(), hills(41, 60, 5)], ids=["atrium", "hills"])
def test_true_sight_sees_the_floor_with_half_the_cameras(triangles, tmp_path):
    write_level(triangles, tmp_path / "level.glb")
    exact, true = (toured(tmp_path / "level.glb", tmp_path / sight, sight=sight) for sight in ("exact", "true"))
    assert 2 * len(true["cameras"]) <= len(exact["cameras"]) and true["length"] < exact["length"]
    assert true["coverage"] == 1 and 0 < true["sight_spacing"] < 0.6 and "sight_spacing" not in exact
    tree, points = tree_of(triangles), floor_points(triangles)
    points = points[[tree.ray_cast(Vector(point + EYE / 99), Vector((0, 0, 1)), 1.8)[0] is None for point in points]]
    assert min(share_seen(tree, true[key], points) for key in ("cameras", "observations")) > 0.99
    best = true["viewpoints"][0]
    assert share_seen(tree, [best["position"]], points) == pytest.approx(best["share"], abs=0.06)


def test_a_tour_with_jumps_can_be_replayed_on_a_real_level(tmp_path):
    path = shared("levels/lqdm7.glb")
    result = toured(path, tmp_path, **QUAKE)
    player = QUAKE | {"height": QUAKE["headroom"], "slope": 50}
    Capsule(assembly_of("", load_meshes(path).nodes).solids().triangles(), player).replay(
        result["path"], result["moves"]
    )
    assert result["coverage"] == 1 and result["reached"] > 0.95
    assert all(place in result["path"] for place in result["observations"])


def hidden_pit(x, depth=3):
    """In a yard, with a nook under a roof that is seen only from inside."""
    return solid("Roof", block(x + 2, 0, -0.5, x + 6, 8, 0), block(x + 3, 0, -depth, x + 3.2, 6.5, -0.5))


def test_a_tour_drops_only_when_all_else_is_seen(tmp_path):
    screen = solid("Screen", block(17, 0, 0, 17.2, 6.5, 4))
    nodes = yard(hidden_pit(3), screen, floor=floor_with_hole(3, 9, 3))
    result = toured(written(nodes, tmp_path / "pit.glb"), tmp_path / "out", **JUMPER)
    path = np.array(result["path"])
    assert result["coverage"] == 1 and path[-1, 2] == pytest.approx(-3, abs=0.01)
    assert path[: (path[:, 2] < -1).argmax(), 0].max() > 16.5


def test_of_two_pits_one_is_entered_and_the_other_is_owned_up_to(tmp_path, capsys):
    floor = np.concatenate(
        [block(0, 0, -9, 3, 8, 0), block(9, 0, -9, 12, 8, 0), block(18, 0, -9, 20, 8, 0), block(0, 0, -9, 20, 8, -3)]
    )
    source = written(yard(hidden_pit(3), hidden_pit(12), floor=floor), tmp_path / "pits.glb")
    result = toured(source, tmp_path / "out", **JUMPER)
    assert 0.8 < result["coverage"] < 1 and "only from places that the tour could not leave" in result["notes"][-1]
    assert toured(source, tmp_path / "out", "--loop", **JUMPER)["path"][-1][2] == pytest.approx(0, abs=0.01)
    line = ["tour", str(source), "--player=shooter", "--visit=4,4,-3", "--visit=13,4,-3", "--out", str(tmp_path / "no")]
    assert main(line) == 2 and "No one route passes" in capsys.readouterr().err


def test_guards_share_a_tour_that_ends_and_visits_where_it_is_told(tmp_path):
    write_level(atrium(2), tmp_path / "level.glb")
    asked = "--start=2,2,0", "--end=28,28,4", "--visit=15,15,0", "--guards=2", "--range=9", "--walk", "--export"
    result = toured(tmp_path / "level.glb", tmp_path / "out", *asked, sight="true")
    (second,) = result["further_guards"]
    assert math.dist(result["path"][0], (2, 2, 0)) < 1 and math.dist(second["path"][-1], (28, 28, 4)) < 1
    assert result["visits"][0] in result["path"] + second["path"] and math.dist(result["visits"][0], (15, 15, 0)) < 1
    assert second["length"] == pytest.approx(result["length"], rel=0.2) and result["coverage"] == 1
    assert len(result["cameras"]) > 30 * 30 / (math.pi * 9**2)


def test_a_walk_through_the_cave_looks_into_space(tmp_path):
    path = shared("levels/cave.obj")
    toured(path, tmp_path, "--walk")
    tree = tree_of(load_meshes(path).geometry().triangles())
    depths = [
        np.median(
            [tree.ray_cast(Vector(key[1:4]), Vector((math.cos(turn), math.sin(turn), 0)))[3] or 99 for turn in turns]
        )
        for key in np.load(tmp_path / "tour.npz")["walk_0"][::12]
        for turns in [np.radians(key[4] + np.linspace(-35, 35, 9))]
    ]
    assert np.mean(np.less(depths, 5)) < 0.1


def test_a_terrain_is_toured_from_the_panel_on_foot_and_by_road(settings):
    settings.terrain.write({"size": 129})
    assert ops.generate_terrain() == {"FINISHED"}
    settings.tour_kind = "TERRAIN"
    ground = next(one for one in bpy.context.scene.objects if one.type == "MESH" and len(one.data.vertices) == 129**2)
    for settings.sight.roads in (False, True):
        assert ops.tour_map() == {"FINISHED"}
        ((tour, record),) = results_in(bpy.context.scene, "tour")
        assert record.settings["roads"] == settings.sight.roads and len(viewpoints_in(tour)) > 1
        for camera in cameras_in(tour, walkers=False) + viewpoints_in(tour):
            is_hit, under, *_ = ground.ray_cast(camera.location, (0, 0, -1))
            assert is_hit and camera.location.z - under.z == pytest.approx(1.6, abs=0.05) and under.z > -0.01
    assert ops.show_viewpoint(number=2) == {"FINISHED"}


def test_the_panel_tours_with_jumps_and_links_only_when_it_is_asked_to(settings, tmp_path):
    ends = marker("Lift", "link", 18, 4, to="Loft"), marker("Loft", "socket", 18, 4, 6)
    nodes = yard(
        solid("Attic", block(15, 0, 5.8, 20, 8, 6), block(15, 0, 6, 15.2, 8, 9)), *ends, floor=floor_with_hole(8, 11, 8)
    )
    bpy.ops.import_scene.gltf(filepath=str(written(nodes, tmp_path / "yard.glb")))
    settings.tour_kind, settings.moves.player = "LEVEL", "shooter"
    ops.tour_map()
    assert not any("sampled" in line for line in results_in(bpy.context.scene, "tour")[0][1].summary)
    settings.tour_jumps = True
    ops.walk_through()
    ((tour, record),) = results_in(bpy.context.scene, "tour")
    (route,) = (one for one in tour.objects if one.type == "CURVE")
    assert "100% seen" in record.summary[2] and len(route.data.splines) == 2 and cameras_in(tour, walkers=True)


def test_a_terrains_tour_keeps_out_of_the_water_and_opens_as_a_blend(tmp_path):
    assert main(["terrain", "archipelago", "--size=257", "--no-preview", "--out", str(tmp_path / "land")]) == 0
    result = toured(tmp_path / "land", tmp_path / "tour", "--blend")
    extent = json.loads((tmp_path / "land/result.json").read_text(encoding="utf-8"))["extent"]
    path = np.array(result["path"])
    steps = np.linspace(path[:-1], path[1:], 7).reshape(-1, 3)
    cells = np.rint((steps[:, 1::-1] * [-1, 1] / extent + 0.5) * 256).astype(int)
    assert np.load(tmp_path / "land/water.npy")[tuple(cells.T)].mean() < 0.002 and result["coverage"] >= 0.94
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "tour/scene.blend"))
    assert {"Ground", "Terrain Viewpoint 01"} <= set(bpy.data.objects.keys())
