import json

import bpy
import numpy as np
import pytest
import trimesh
from mathutils import Quaternion, Vector

from levelsmith.__main__ import main
from levelsmith.addon.games import handover
from levelsmith.addon.games.state import chosen_level, last_export, last_run
from levelsmith.addon.scene.kit_writing import write_kit
from levelsmith.addon.scene.results import is_untouched, results_in
from levelsmith.engine.results import read_result
from support.bots import play_through, walk_to
from support.data import shared
from support.exports import baked, gltf_of, read_fbx, valid_level
from support.kits import room
from support.levels import block, slab
from support.marked_levels import door, hall, marker, solid, written

ops = bpy.ops.levelsmith


def export(folder):
    assert ops.export_level(directory=str(folder)) == {"FINISHED"}
    (place,) = (path for path in folder.iterdir() if path.is_dir())
    return valid_level(place), place


def new_game():
    level = chosen_level(bpy.context)
    return handover.new_game(bpy.context, level, handover.nodes_of(bpy.context, level))


def blocks():
    return [len(kind) for kind in (bpy.data.objects, bpy.data.meshes, bpy.data.materials, bpy.data.collections)]


def test_a_built_level_is_exported_as_edited_and_played_and_its_run_is_kept(settings, tmp_path):
    settings.graph_kind, settings.level_folder = "RANDOM", str(tmp_path / "levels")
    settings.random_graph.write({"rooms": 4, "locks": 1})
    assert ops.build_level() == {"FINISHED"}
    scene, before = bpy.context.scene, blocks()
    level, place = export(tmp_path / "export")
    names = [node["name"] for node in gltf_of(place)["nodes"]]
    assert level["finishable"] and blocks() == before and last_export(scene).summary[0].startswith("Exported")
    assert all(is_untouched(*result) for result in results_in(scene))
    assert any(name.startswith("ceiling") for name in names)
    assert not [name for name in names if any(word in name for word in ("Pin", "Tour", "Panel", "Story", "Camera"))]
    assert not [mesh for mesh in gltf_of(place)["meshes"] if "ranger" in mesh["name"]]

    game = new_game()
    play_through(game, level)
    assert game.recording.is_finished
    last_run.keep(scene, game.recording)
    assert ops.keep_run_camera() == ops.keep_run_heat() == ops.tell_run() == {"FINISHED"}
    scene.frame_set(scene.frame_preview_end)
    assert scene.camera.location[:] == pytest.approx(game.body.feet + np.array([0, 0, 1.6]), abs=0.01)
    plan = next((tmp_path / "levels").glob("*_run/story/*plan*.txt")).read_text()
    assert "unlock" in plan or "open" in plan

    key = next(one for one in scene.objects if one.get("kind") in ("key", "boss-key"))
    key.location = next(one for one in scene.objects if one.get("kind") == "goal").location
    edited, _ = export(tmp_path / "export")
    assert edited["finishable"] is False and "cannot be finished" in last_export(scene).notes[0]
    assert [node["name"] for node in gltf_of(place)["nodes"]] == names


def test_a_traced_blockout_is_played_and_exported(settings, plan, tmp_path):
    settings.plan, settings.map.scale = str(plan), 0.025
    assert ops.trace_plan() == ops.build_walls() == {"FINISHED"}
    level, place = export(tmp_path / "export")
    assert [one["kind"] for one in level["markers"]] == ["start"] and baked(place, "collision", []) == [{"start"}]
    game = new_game()
    walk_to(game, game.start + np.array([500, 0, 0]))
    assert game.body.feet[2] == pytest.approx(0) and game.start[0] < game.body.feet[0] < game.start[0] + 20


@pytest.mark.parametrize("unit", [1, 0.01])
def test_an_artists_collection_keeps_its_modifiers_materials_lights_and_size(settings, unit, tmp_path):
    scene = bpy.context.scene
    scene.unit_settings.scale_length = unit
    source = written(hall(door("Gate", "key-lock", 6), marker("Key", "key", 2, 5)), tmp_path / "hall.glb")
    bpy.ops.import_scene.gltf(filepath=str(source))
    bpy.ops.mesh.primitive_cube_add(size=0.5 / unit, location=(8 / unit, 0.5 / unit, 0.25 / unit))
    crate = bpy.context.object
    crate.modifiers.new("Row", "ARRAY").count = 3
    crate.data.materials.append(material := bpy.data.materials.new("Painted"))
    material.use_nodes = True
    picture = material.node_tree.nodes.new("ShaderNodeTexImage")
    picture.image = bpy.data.images.load(str(next(shared("kits/kenney-modular-dungeon").rglob("*.png"))))
    material.node_tree.links.new(picture.outputs[0], material.node_tree.nodes["Principled BSDF"].inputs["Base Color"])
    bpy.ops.object.light_add(type="SPOT", location=(3 / unit, 3 / unit, 2.5 / unit))
    settings.game_level = bpy.data.collections.new("My hall")
    scene.collection.children.link(settings.game_level)
    for member in list(scene.objects):
        settings.game_level.objects.link(member)
    bpy.ops.mesh.primitive_monkey_add()

    level, place = export(tmp_path / "export")
    gltf = gltf_of(place)
    nodes = {node["name"]: node for node in gltf["nodes"]}
    assert place.name == "My_hall" and level["finishable"] and "Suzanne" not in nodes and len(gltf["images"]) == 1
    assert next(one for one in level["markers"] if one["name"] == "Goal")["position"] == pytest.approx([17, 0, -3])
    corners = gltf["accessors"][gltf["meshes"][nodes["Cube"]["mesh"]]["primitives"][0]["attributes"]["POSITION"]]
    assert (corners["max"][0] - corners["min"][0]) * nodes["Cube"].get("scale", [1])[0] == pytest.approx(1.5)
    x, y, z, w = nodes["Spot"]["rotation"]
    assert (Quaternion((w, x, y, z)).to_matrix() @ Vector((0, 0, -1)))[:] == pytest.approx((0, -1, 0), abs=1e-5)


def test_an_empty_scene_is_refused(settings, tmp_path):
    bpy.ops.object.empty_add()
    with pytest.raises(RuntimeError, match="no visible faces"):
        ops.export_level(directory=str(tmp_path))


@pytest.fixture(scope="module")
def kenney(tmp_path_factory):
    out = tmp_path_factory.mktemp("kenney")
    line = ["dungeon", "random", "--rooms=3", "--locks=1", "--kit", shared("kits/kenney-modular-dungeon"), "--export"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LEVELSMITH_CACHE_MB", "200")
        assert main([*map(str, line), "--no-preview", "--out", str(out)]) == 0
        for engine in ("unity", "unreal"):
            assert main(["export", str(out), "--engine", engine, "--out", str(out / engine)]) == 0
    return out


def test_another_reader_finds_the_unity_file_in_metres_with_y_up(kenney):
    (file,) = read_fbx(kenney / "unity/level.fbx")
    assert (file["centimetres_a_unit"], file["up"]) == (100, "y")
    for one in valid_level(kenney / "unity")["markers"]:
        # Unity mirrors X on import.
        assert file["nodes"][one["name"]]["position"] * np.array([-1, 1, 1]) == pytest.approx(one["position"], abs=1e-3)
    assert file["nodes"].keys() == {node["name"].replace("-", "_") for node in gltf_of(kenney / "export")["nodes"]}
    assert any(node.get("has_picture") for node in file["nodes"].values())


def test_unreals_modules_at_their_placements_are_the_same_level_in_centimetres(kenney):
    level = valid_level(kenney / "unreal")
    files = read_fbx(*(kenney / "unreal" / module["file"] for module in level["modules"]))
    boxes = {}
    for module, file in zip(level["modules"], files, strict=True):
        hulls = [f"UCX_{module['name']}_{number:02}" for number in range(len(file["nodes"]) - 1)]
        assert (file["centimetres_a_unit"], file["up"]) == (1, "z") and set(file["nodes"]) == {module["name"], *hulls}
        assert bool(hulls) == (module["collision"] == "hulls")
        # Unreal mirrors Y on import.
        boxes[module["name"]] = np.array(file["nodes"][module["name"]]["box"]) * [1, -1, 1]

    scene, compared = trimesh.load(kenney / "export/level.glb"), 0
    for placement in level["placements"]:
        matrix, name = scene.graph[placement["name"]] if placement["name"] in scene.graph.nodes else (None, None)
        if name:
            x, y, z, w = placement["rotation"]
            placed = (
                boxes[placement["module"]] @ np.array(Quaternion((w, x, y, z)).to_matrix()).T + placement["position"]
            )
            middle = trimesh.transform_points(scene.geometry[name].bounds, matrix).mean(axis=0)
            assert placed.mean(axis=0) == pytest.approx(100 * middle[[0, 2, 1]], abs=1)
            compared += 1
    assert compared > 3


def test_prefabs_and_hidden_meshes_come_as_the_artist_meant_them(tmp_path):
    scene = bpy.context.scene
    bpy.ops.import_scene.gltf(filepath=str(written(hall(), tmp_path / "hall.glb")))

    def cube(name, x, y, z):
        bpy.ops.mesh.primitive_cube_add(size=1, location=(x, y, z))
        bpy.context.object.name = name
        return bpy.context.object

    ceiling = cube("Ceiling", 1, 1, 3.5)
    ceiling.modifiers.new("Row", "ARRAY").count, ceiling.hide_viewport = 5, True
    for copy, x in (("", 2), (".001", 8)):
        cube(f"Pillar{copy}", x, 1, 0.5)
        cube(f"UCX_Pillar{copy}", x, 1, 0.5).scale = 0.5, 0.5, 0.5
    prefab, bush, key = bpy.data.collections.new("Bush"), cube("Leaves", 0, 0, 0.5), bpy.data.objects.new("key", None)
    bush.users_collection[0].objects.unlink(bush)
    key["kind"] = "key"
    for member in (bush, key):
        prefab.objects.link(member)
    scene.collection.objects.link(instance := bpy.data.objects.new("Hedge", None))
    instance.instance_type, instance.instance_collection, instance.location = "COLLECTION", prefab, (6, 3, 0)
    instance["solid"] = False

    before = blocks()
    level, place = export(tmp_path / "export")
    exported = trimesh.load(place / "level.glb")
    assert level["finishable"] and blocks() == before and "Hedge key" in [one["name"] for one in level["markers"]]
    for name, width in (("Ceiling", 5), ("Pillar_collision", 0.5), ("Pillar.001_collision", 0.5)):
        assert exported.geometry[exported.graph[name][1]].extents[0] == pytest.approx(width)


def test_a_kits_own_collision_is_hidden_saved_and_exported(settings, tmp_path):
    def module(name):
        hull = solid("Simple", block(-2, -2, -0.25, 2, 2, 0), kind="collision")
        return written([solid("Floor", slab(-2, -2, 2, 2, 0)), hull], tmp_path / f"{name}.glb").name

    kit = {"modules": [room("yard", 4, 4) | {"geometry": module("yard")}]}
    (tmp_path / "kit.json").write_text(json.dumps(kit))
    assert ops.load_kit(filepath=str(tmp_path / "kit.json")) == {"FINISHED"}
    assert bpy.data.objects["Simple"].hide_viewport
    write_kit(bpy.context.scene, settings.kit, saved := tmp_path / "saved" / "kit.json")
    line = ["dungeon", "random", "--rooms=2", "--loops=0", "--corridors=0", "--kit", saved, "--export", "--no-preview"]
    assert main([*map(str, line), "--out", str(tmp_path / "out")]) == 0
    figures = read_result(tmp_path / "out")["export"]
    assert figures["collision_triangles"] == 2 * 12 and figures["finishable"]
