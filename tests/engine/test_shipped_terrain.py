"""A terrain's files for each game engine."""

import json
import re

import numpy as np
import pytest
import shapely
import trimesh
from scipy import ndimage

from levelsmith.engine.templates import resolve
from levelsmith.engine.terrain.shipping.targets import TARGETS
from support.exports import run_node
from support.samples import STORED
from support.shipped import HAMLETS, WITHOUT_DUNGEON, Shipped
from support.terrains import Built

LAYERS = ("grass", "soil", "sand", "scree", "rock", "snow", "road")


@pytest.fixture(scope="module")
def godot(tmp_path_factory):
    return Shipped.run(tmp_path_factory.mktemp("godot"), HAMLETS, "--size", 129, "--engine", "godot")


@pytest.fixture(scope="module")
def unreal(tmp_path_factory):
    return Shipped.run(
        tmp_path_factory.mktemp("unreal"), WITHOUT_DUNGEON, "--size", 253, "--engine", "unreal", "--tiles", 2
    )


@pytest.fixture(scope="module")
def unity(tmp_path_factory):
    return Shipped.run(
        tmp_path_factory.mktemp("unity"), WITHOUT_DUNGEON, "--size", 129, "--engine", "unity", "--tiles", 2
    )


def typed(shipped, pattern):
    """The numbers that the instructions say to type."""
    text = " ".join((shipped.folder / "IMPORT.txt").read_text(encoding="utf-8").split())
    return [float(number) for number in re.search(pattern.replace("#", r"(-?\d+\.?\d*)"), text).groups()]


@pytest.mark.parametrize(
    ("engine", "size", "tiles", "expected"),
    [
        ("unreal", 505, 1, 505),
        ("unreal", 513, 1, 1009),
        ("unreal", 17, 1, 127),
        ("unreal", 8193, 1, 8129),
        ("unreal", 600, 3, 757),
        ("unity", 505, 1, 513),
        ("unity", 8193, 1, 4097),
        ("unity", 8193, 2, 8193),
        ("godot", 300, 4, 301),
    ],
)
def test_each_engine_gets_a_size_that_it_takes(engine, size, tiles, expected):
    assert TARGETS[engine].size_for(size, tiles) == expected


def test_unreal_gets_the_true_heights_from_what_the_text_says_to_type(unreal):
    cell, _, z_scale = typed(unreal, "Scale to X #, Y #, Z #")
    (middle,) = typed(unreal, "Location to X 0, Y 0, Z #")
    assert unreal.about["size"] == 253 and z_scale == pytest.approx(unreal.about["z_scale"], abs=1e-4)
    # At a Z scale of 100, 16 bits span 512 m.
    landscape = middle + (unreal.picture("height.png") - 32768.0) / 65536 * 512 * z_scale
    assert np.abs(landscape / 100 - np.load(unreal.folder / "height.npy")).max() < 0.005
    _, houses = unreal.instances("houses")
    under = ndimage.map_coordinates(landscape, (houses[:, [1, 0]] / cell + 126).T, order=1)
    assert len(houses) > 20 and np.median(np.abs(under - houses[:, 2])) < 5


def test_unity_gets_its_southern_row_first(unity):
    width, height, _ = typed(unity, "Size to X #, Y #, Z #")
    corner, low, _ = typed(unity, "Terrain to X #, Y #, Z #")
    terrain = low + np.fromfile(unity.folder / "height.raw", "<u2").reshape(129, 129) / 65535 * height
    assert np.abs(terrain[::-1] - np.load(unity.folder / "height.npy")).max() < 0.005
    _, trees = unity.instances("trees")
    under = ndimage.map_coordinates(terrain, ((trees[:, [2, 0]] - corner) / width * 128).T, order=1)
    assert len(trees) > 500 and -0.6 < (trees[:, 1] - under).min() <= (trees[:, 1] - under).max() < 0.01


@pytest.mark.parametrize(
    ("engine", "plan", "front"),
    [
        # Where each engine's importer puts the front of a glTF model, and which way its yaw turns that.
        ("unreal", [0, 1], lambda yaw: [-np.sin(yaw), np.cos(yaw)]),
        ("unity", [0, 2], lambda yaw: [np.sin(yaw), np.cos(yaw)]),
        ("godot", [0, 2], lambda yaw: [np.sin(yaw), np.cos(yaw)]),
    ],
)
def test_houses_face_their_streets_in_every_engine(request, engine, plan, front):
    shipped = request.getfixturevalue(engine)
    lines = [np.array(one["points"])[:, plan] for kind in ("roads", "streets") for one in shipped.splines[kind]]
    ways = np.concatenate(lines)
    _, houses = shipped.instances("houses")
    toward = ways[np.linalg.norm(houses[:, None, plan] - ways, axis=2).argmin(axis=1)] - houses[:, plan]
    cosines = (toward * np.transpose(front(np.radians(houses[:, 3])))).sum(axis=1) / np.linalg.norm(toward, axis=1)
    # A house on a corner or a square may be nearer to another way.
    assert (cosines > 0.9).mean() > 0.7


def test_the_weights_share_out_each_sample_and_the_maps_agree(unreal):
    weights = {name: unreal.picture(f"weight-{name}.png").astype(int) for name in LAYERS}
    assert (sum(weights.values()) == 255).all() and unreal.about["weights"].keys() == weights.keys()
    (road,) = unreal.result["roads"]
    assert np.median(weights["road"][tuple(np.transpose(road["path"]))]) > 200
    height, water = (np.load(unreal.folder / f"{name}.npy") for name in ("height", "water"))
    level = next(region["water_level"] for region in unreal.result["regions"] if region["type"] == "lake")
    depth = unreal.picture("water-depth.png") / 100
    assert np.median(np.abs(depth[water] - (level - height[water]))) < 0.02 and (depth[~water] > 0).mean() < 0.1
    degrees = np.degrees(np.arctan(np.hypot(*np.gradient(height, unreal.about["cell_size"]))))
    assert np.abs(unreal.picture("slope.png") / 255 * 90 - degrees).max() < 0.5
    river = tuple(np.transpose(unreal.result["rivers"][0]["path"][:-1]))
    flow = unreal.picture("flow.png")
    assert np.median(ndimage.maximum_filter(flow, 3)[river]) > np.quantile(flow, 0.95) and depth[river].mean() > 0.2


@pytest.mark.parametrize(("engine", "north"), [("unreal", 0), ("unity", 1)])
def test_tiles_share_their_edges_and_make_up_the_whole(request, engine, north):
    shipped = request.getfixturevalue(engine)
    for name in ("height", "weight-grass"):
        tiles = [[shipped.picture(f"tiles/{name}_x{x}_y{y}.png") for x in (0, 1)] for y in (north, 1 - north)]
        assert len(tiles[0][0]) in TARGETS[engine].sizes
        assert (tiles[0][0][:, -1] == tiles[0][1][:, 0]).all() and (tiles[0][1][-1] == tiles[1][1][0]).all()
        whole = np.block([[tiles[0][0][:-1, :-1], tiles[0][1][:-1]], [tiles[1][0][:, :-1], tiles[1][1]]])
        assert (whole == shipped.picture(f"{name}.png")).all()


def test_the_gltf_is_valid_and_has_every_instance(godot):
    assert run_node("validate.mjs", godot.folder / "terrain.glb") == []
    document, count = godot.gltf(), 0
    for node in (node for node in document["nodes"] if re.search(r"_\d+_\w*model", node["name"])):
        many = node.get("extensions", {}).get("EXT_mesh_gpu_instancing")
        count += document["accessors"][many["attributes"]["SCALE"]]["count"] if many else 1
    models, _ = godot.instances()
    assert count == len(models) == godot.about["instances"] > 2000
    assert {file.stem for file in (godot.folder / "models").iterdir()} == set(models)
    assert {"Ground-col", "Bridges-col", "Rivers water", "lake 1 water"} <= {node["name"] for node in document["nodes"]}


def test_the_ground_is_one_sheet_with_no_crack(unreal):
    ground = trimesh.load(unreal.folder / "terrain.glb", process=False).geometry["Ground"]
    edges, counts = np.unique(ground.edges_sorted, axis=0, return_counts=True)
    assert counts.max() == 2 and (ground.face_normals[:, 1] > 0).all()
    assert np.abs(ground.vertices[edges[counts == 1]][..., [0, 2]]).max(axis=2).min() == 450


def test_rivers_run_downhill(godot):
    assert all(np.diff(np.array(river["points"])[:, 1]).max() < 0.01 for river in godot.splines["rivers"])
    assert godot.splines["rivers"]


def test_recast_walks_the_road_over_its_bridge(godot):
    (road,) = godot.splines["roads"]
    assert road["bridges"] and all(godot.walked(road["points"]))
    assert not all(godot.walked(road["points"], skip=["Bridges-col"]))


def test_recast_walks_from_a_gateway_down_into_its_dungeon(godot):
    (entrance,) = godot.result["entrances"]
    assert godot.is_dungeon_entered(entrance) and not godot.is_dungeon_entered(entrance, skip=["Gateways-col"])
    assert godot.picture("holes.png")[tuple(entrance["cell"])] == 255


def test_stairs_join_a_dungeon_of_tiles_too(tmp_path):
    (tmp_path / "graph.json").write_bytes((STORED / "graph.json").read_bytes())
    world = HAMLETS.replace('"stronghold"', '"graph.json", kit = "greybox"')
    shipped = Shipped.run(tmp_path, world, "--size", 65, "--engine", "gltf")
    assert shipped.is_dungeon_entered(shipped.result["entrances"][0])


def test_a_first_room_with_no_door_to_spare_gets_a_note(tmp_path):
    box = [[x, y, z] for x in (-4, 4) for y in (-4, 4) for z in (0, 3)]
    door = {"name": "east", "position": [4, 0, 0], "forward": [1, 0, 0], "up": [0, 0, 1], "plug": "door"}
    kit = {"modules": [{"name": "cell", "role": "room", "hulls": [box], "connectors": [door]}]}
    (tmp_path / "kit.json").write_text(json.dumps(kit))
    (tmp_path / "graph.json").write_text('{"nodes": [1, 2], "edges": [[1, 2]]}')
    built = Built(tmp_path, HAMLETS.replace('"stronghold"', '"graph.json", kit = "kit.json"'))
    assert "no-stairs" in built.codes() and "stairs" not in built.result["entrances"][0]


def test_tiles_need_an_engine(tmp_path, capsys):
    Built(tmp_path, WITHOUT_DUNGEON, "--export", "--tiles", 2, status=2)
    assert "--engine" in capsys.readouterr().err


def test_a_road_keeps_near_its_ground_below_a_high_bridge_and_leftovers_are_named(tmp_path):
    world = resolve("valley").read_text(encoding="utf-8")
    shipped = Shipped.run(tmp_path, world, "--size", 257, "--engine", "gltf")
    for points in (np.array(road["points"]) for road in shipped.splines["roads"]):
        steps = np.diff(points, axis=0)
        assert (np.abs(steps[:, 1]) / np.hypot(steps[:, 0], steps[:, 2])).max() < 1.7 * 0.15
    assert "earlier-export" in Built(tmp_path, WITHOUT_DUNGEON, "--export").codes()


def test_a_wide_river_is_whole_on_a_fine_grid(tmp_path):
    world = WITHOUT_DUNGEON.replace("extent = 900", "extent = 700").replace(
        'kind = "river"', 'kind = "river"\nwidth = 40'
    )
    shipped = Shipped.run(tmp_path, world, "--size", 513, "--engine", "gltf")
    meshes = trimesh.load(shipped.folder / "terrain.glb").geometry
    rivers = shipped.splines["rivers"]
    lines = [shapely.LineString(np.array(river["points"])[:, [0, 2]]) for river in rivers]
    wet = [own.triangles[..., [0, 2]] for name, own in meshes.items() if name.endswith(" water")]
    middles = shapely.get_coordinates(
        [line.offset_curve(0.2 * min(river["widths"])) for line, river in zip(lines, rivers, strict=True)]
    )
    middles = middles[np.abs(middles).max(axis=1) < 345]
    covered = shapely.STRtree(shapely.polygons(np.concatenate(wet))).query(shapely.points(middles), "intersects")[0]
    assert len(set(covered)) == len(middles) > 50
