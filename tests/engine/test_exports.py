import numpy as np
import pytest
import trimesh

from levelsmith.engine.commands.cli import main
from levelsmith.engine.games.export.names import Namer
from levelsmith.engine.results import read_result
from support.data import shared
from support.exports import baked, check_with_recast, gltf_of, valid_level
from support.levels import block, slab
from support.marked_levels import door, hall, marker, solid, written
from support.marks import seeds


def run(*arguments):
    return main(list(map(str, arguments)))


def exported(nodes, folder, *options):
    assert run("export", written(nodes, folder / "hall.glb"), "--out", folder / "out", *options) == 0
    return valid_level(folder / "out"), {note["code"] for note in read_result(folder / "out")["note_details"]}


@pytest.fixture(scope="module")
def stronghold(tmp_path_factory):
    out = tmp_path_factory.mktemp("stronghold")
    assert run("level", "stronghold", "--kit", "crypt", "--export", "--no-preview", "--out", out) == 0
    return out


def test_a_whole_level_has_all_that_a_game_needs(stronghold):
    result, level, gltf = read_result(stronghold), valid_level(stronghold / "export"), gltf_of(stronghold / "export")
    assert (stronghold / "tour/tour.glb").is_file() and all(
        (stronghold / name).is_file() for name in result["export"]["files"]
    )
    assert level["solution"]["rooms"] == result["solution"] and result["export"]["finishable"]
    assert result["export"]["collision_triangles"] <= result["export"]["drawn_triangles"] / 4

    nodes = {node["name"]: node for node in gltf["nodes"]}
    assert len(nodes) == len(gltf["nodes"]) and len(gltf["meshes"]) < len(nodes) / 8
    assert any(name.startswith("ceiling") for name in nodes) and gltf["extensions"]["KHR_lights_punctual"]["lights"]
    for one in level["markers"]:
        node = nodes[one["name"]]
        assert node["extras"]["kind"] == one["kind"] and node.get("translation", [0, 0, 0]) == pytest.approx(
            one["position"]
        )
        assert ("children" in node) == (one["kind"] not in ("start", "enemy", "boss", "room", "socket"))
    rooms = [one["room"] for one in level["markers"] if one["kind"] == "room"]
    assert rooms == [node if isinstance(node, str) else node["id"] for node in level["design"]["nodes"]]

    lock = nodes["door_chapel_tombs"]
    children = [gltf["nodes"][child] for child in lock["children"]]
    assert [child["name"] for child in children] == [lock["extras"]["hinge"], "door_chapel_tombs_collision"]
    assert lock["extras"]["opened_by"] == ["key_cellar"] and children[1]["extras"] == {"kind": "collision"}


@pytest.mark.parametrize("meshes", ["collision", "drawn"])
def test_recast_reaches_in_the_stronghold_what_the_proof_does(stronghold, meshes):
    assert len(check_with_recast(stronghold / "export", meshes)) == 3


@pytest.mark.parametrize("seed", seeds(1, 100))
@pytest.mark.parametrize("kit", ["crypt", "kenney"])
def test_recast_reaches_in_a_random_dungeon_what_its_graph_does(kit, seed, tmp_path, monkeypatch):
    monkeypatch.setenv("LEVELSMITH_CACHE_MB", "200")
    kit = shared("kits/kenney-modular-dungeon") if kit == "kenney" else kit
    options = "--rooms=7", "--locks=2", "--export", "--no-preview"
    assert run("dungeon", "random", *options, "--kit", kit, "--seed", seed, "--out", tmp_path) == 0
    for meshes in ("collision", "drawn"):
        assert len(check_with_recast(tmp_path / "export", meshes)) > 1


def test_the_navmesh_lies_on_the_collision_and_keeps_the_players_radius(tmp_path):
    exported(hall(solid("Crate", block(8, 1, 0, 9, 2, 1))), tmp_path, "--radius", 0.4)
    scene = trimesh.load(tmp_path / "out/level.glb")
    navmesh = scene.geometry[scene.graph["Navigation"][1]]
    x, height, y = trimesh.sample.sample_surface(navmesh, 5000, seed=1)[0].T * np.array([[1], [1], [-1]])
    assert np.abs(height).max() < 0.03 and np.ptp(x) > 17
    assert np.hypot(np.maximum(abs(x - 8.5) - 0.5, 0), np.maximum(abs(y - 1.5) - 0.5, 0)).min() > 0.36
    assert min(x.min(), y.min(), 18 - x.max(), 6 - y.max()) > 0.36


def test_an_export_exported_again_has_the_same_markers_and_way(stronghold, tmp_path):
    assert run("export", stronghold / "export/level.glb", "--out", tmp_path) == 0

    def facts(level):
        markers = {one["name"]: (one["kind"], one["position"], one.get("opened_by")) for one in level["markers"]}
        return markers, [step["target"] for step in level["solution"]["steps"]]

    assert facts(valid_level(tmp_path)) == facts(valid_level(stronghold / "export"))


def test_a_change_elsewhere_keeps_every_name(tmp_path):
    names = []
    for seed in (1, 2):
        options = "--kit=outpost", "--export", "--no-preview"
        assert run("dungeon", "stronghold", *options, "--seed", seed, "--out", tmp_path) == 0
        kinds = ("room", "key", "boss-key", "key-lock", "boss-key-lock", "start", "goal")
        names.append({one["name"] for one in valid_level(tmp_path / "export")["markers"] if one["kind"] in kinds})
    assert names[0] == names[1] and len(names[0]) == 22


def test_an_artists_doors_keys_and_own_collision_are_taken(tmp_path):
    things = [
        door("Gate", "Key Lock", 6, sound="creak"),
        marker("Brass key", "key", 2, 5),
        solid("Statue", trimesh.creation.icosphere().triangles, at=(9, 1, 1)),
        solid("UCX_Statue_00", block(-0.5, -0.5, -1, 0.5, 0.5, 1), at=(9, 1, 1)),
        solid("Curtain", block(12, 2, 0, 12.1, 4, 3), solid=False),
    ]
    level, notes = exported(hall(*things), tmp_path)
    gate = next(one for one in level["markers"] if one["name"] == "Gate")
    assert not notes and [step["target"] for step in level["solution"]["steps"]] == ["Brass key", "Gate", "Goal"]
    assert (gate["kind"], gate["opened_by"], gate["extras"]) == ("key-lock", ["Brass key"], {"sound": "creak"})
    assert (gate["width"], gate["height"]) == pytest.approx((1.2, 2.2))
    scene = trimesh.load(tmp_path / "out/level.glb")
    assert scene.geometry[scene.graph["Statue_collision"][1]].extents == pytest.approx([1, 2, 1])
    assert "Curtain_collision" not in scene.graph.nodes
    assert ["Goal" in reached for reached in baked(tmp_path / "out", "collision", [], ["Gate"])] == [False, True]


@pytest.mark.parametrize(
    ("things", "finishable", "code"),
    [
        ([door("Gate", "key-lock", 6), marker("Key", "key", 9, 1)], False, "unfinishable"),
        ([solid("Lava", slab(8, 0, 9, 6, 0), kind="hazard")], False, "unfinishable"),
        ([solid("Rubble", block(11, 2, 0, 13, 4, 1))], False, "unfinishable"),
        ([door("Gate", "key-lock", 9)], True, "walk-around"),
        ([marker("Key", "key", 9, 30)], True, "off-the-floor"),
        ([marker("Lift", "link", 3, 3, to="Nowhere")], True, "broken-link"),
    ],
)
def test_what_is_wrong_with_a_level_is_said(things, finishable, code, tmp_path):
    level, notes = exported(hall(*things), tmp_path)
    assert level["finishable"] == finishable and code in notes


def test_godot_gets_its_suffixes_and_no_accidental_ones(tmp_path):
    names = ["cart_wheel", "stone_COL_2", "a$rigid", "wall.001", "wall_001"]
    things = [solid(name, block(0, 0, 0, 0.3, 0.3, 1), at=(1 + number, 0.2, 0)) for number, name in enumerate(names)]
    exported(hall(*things), tmp_path, "--engine", "godot")
    gltf = gltf_of(tmp_path / "out")
    nodes = {node["name"] for node in gltf["nodes"]}
    assert {"cartWheel", "stoneCol_2", "aRigid", "wall_001", "wall_001_2", "Navigation-navmesh"} <= nodes
    assert "cartWheel_collision-colonly" in nodes and "cartWheel" in [mesh["name"] for mesh in gltf["meshes"]]


def test_names_for_fbx_are_short_distinct_and_no_instructions():
    namer = Namer("unreal")
    names = [namer.claim(name) for name in ("é" * 60 + "1", "é" * 60 + "2", "SOCKET_a", "tree_LOD1", "a:b", "A b")]
    assert max(len(name.encode()) for name in names) <= 48 and names[0] != names[1]
    assert names[2:] == ["SOCKETa", "treeLOD1", "a_b", "A_b_2"]


def test_bad_input_is_refused_with_its_cause(tmp_path, capsys):
    assert run("export", "museum", "--out", tmp_path / "a") != 0 and "is no level" in capsys.readouterr().err
    line = "dungeon", "random", "--engine", "unity", "--out", tmp_path / "b"
    assert run(*line) != 0 and "needs Blender" in capsys.readouterr().err
    assert run("export", written([marker("Start", "start", 0, 0)], tmp_path / "bare.glb"), "--out", tmp_path / "c") != 0
    assert not any((tmp_path / name).exists() for name in "abc")


def test_a_batch_exports_each_run(tmp_path):
    jobs = tmp_path / "jobs.toml"
    jobs.write_text('[[job]]\ncommand = "dungeon random --rooms 3 --kit outpost --engine godot"\nseeds = [1, 2]')
    assert run("batch", jobs, "--workers=1", "--no-preview", "--out", tmp_path / "out") == 0
    assert [valid_level(path)["engine"] for path in tmp_path.glob("out/*/export")] == ["godot"] * 2


def test_two_leaves_that_touch_are_one_door_for_one_key(tmp_path):
    leaves = [
        solid(name, block(-0.05, -0.3, 0, 0.05, 0.3, 2.2), at=(6, y, 0), kind="keylock")
        for name, y in (("A", 2.7), ("B", 3.3))
    ]
    level, notes = exported(hall(*leaves, marker("Key", "key", 2, 5)), tmp_path)
    (gate,) = (one for one in level["markers"] if "hinge" in one)
    assert level["finishable"] and not notes and (gate["width"], gate["position"]) == (1.2, [6, 0, -3])


@pytest.mark.parametrize(
    ("kind", "own", "wanted", "finishable", "notes"),
    [("key", "blue", "red", True, {"unknown-label"}), ("switch", "1", "2", False, {"unfinishable"})],
)
def test_a_label_pairs_a_key_with_its_lock_or_is_said_not_to(kind, own, wanted, finishable, notes, tmp_path):
    things = door("Gate", f"{kind}-lock", 6, label=wanted), marker("Key", kind, 2, 5, label=own)
    level, found = exported(hall(*things), tmp_path)
    assert (level["finishable"], found) == (finishable, notes)


@pytest.mark.parametrize("seed", [1, 4])
def test_rooms_over_each_other_keep_their_markers_and_a_ladder_takes_its_passages_lock(seed, tmp_path):
    options = "--rooms=7", "--loops=0", "--locks=2", "--kit=outpost", "--floors=3", "--bounds=34,34,30", "--export"
    assert run("dungeon", "random", *options, "--seed", seed, "--no-preview", "--out", tmp_path) == 0
    level, result = valid_level(tmp_path / "export"), read_result(tmp_path)
    floors = {str(one["node"]): one["matrix"][2][3] for one in result["placements"] if one["node"] is not None}
    for one in level["markers"]:
        if one["kind"] in ("room", "goal", "link"):
            assert one["position"][1] == pytest.approx(floors[str(one["room"])], abs=0.1)
    assert level["finishable"] and any(one["kind"] == "link" for one in level["markers"])
    assert sum(bool(one.get("opened_by")) for one in level["markers"]) == 2
