"""Files that Blender writes for us and reads from us."""

import json
import sys

import bpy
import numpy as np
import pytest
import trimesh
from PIL import Image

from levelsmith.__main__ import main
from levelsmith.engine.dungeons.kits.kit_file import read_kit
from levelsmith.engine.errors import DiskFull
from levelsmith.engine.meshes.loading import read_triangles
from levelsmith.engine.wholeness import check_whole
from support.data import ROOT, shared
from support.disks import on_small_disk
from support.levels import house
from support.samples import STORED


def scene_triangles():
    found = []
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        if instance.object.type == "MESH":
            mesh = instance.object.data
            points = np.array([instance.matrix_world @ vertex.co for vertex in mesh.vertices])
            found.append(points[[list(triangle.vertices) for triangle in mesh.loop_triangles]])
    return np.concatenate(found)


def assert_same_surface(ours, theirs):
    ours, theirs = (trimesh.Trimesh(**trimesh.triangles.to_kwargs(one), process=False) for one in (ours, theirs))
    assert ours.area == pytest.approx(theirs.area, rel=1e-3)
    assert np.append(ours.bounds, ours.centroid) == pytest.approx(np.append(theirs.bounds, theirs.centroid), abs=0.01)


@pytest.mark.parametrize("name", ["my level é.gltf", "level.glb", "my level.obj"])
def test_blenders_own_exports_are_read_as_the_scene_stands(name, tmp_path):
    bpy.ops.mesh.primitive_monkey_add(location=(1, 2, 3), rotation=(0.3, 0.2, 1), scale=(1, 2, 1))
    monkey = bpy.context.object
    bpy.ops.object.modifier_add(type="TRIANGULATE")
    bpy.ops.object.modifier_apply(modifier="Triangulate")
    monkey.shape_key_add()
    key = monkey.shape_key_add()
    key.data[0].co.z += 3
    key.value = 0.5
    comb = bpy.data.meshes.new("Comb")
    corners = [(0, 0), (5, 0), (5, 3), (4, 3), (4, 1), (1, 1), (1, 3), (0, 3)]
    comb.from_pydata([(x, y, 0) for x, y in corners], [], [range(len(corners))])
    bpy.context.scene.collection.objects.link(child := bpy.data.objects.new("Comb", comb))
    child.parent, child.scale.x = monkey, -1
    if name.endswith(".obj"):
        bpy.ops.wm.obj_export(filepath=str(tmp_path / name))
    else:
        kind = "GLB" if name.endswith(".glb") else "GLTF_SEPARATE"
        bpy.ops.export_scene.gltf(filepath=str(tmp_path / name), export_format=kind)
    assert_same_surface(read_triangles(tmp_path / name), scene_triangles())


@pytest.mark.parametrize("name", ["characters/Knight.glb", "levels/dive.glb"])
def test_real_files_are_read_as_blender_reads_them(name):
    bpy.ops.import_scene.gltf(filepath=str(shared(name)), disable_bone_shape=True, guess_original_bind_pose=False)
    for member in bpy.data.objects:
        member.animation_data_clear()
        for bone in member.pose.bones if member.pose else ():
            bone.matrix_basis.identity()
    assert_same_surface(read_triangles(shared(name)), scene_triangles())


def test_the_scene_of_a_tour_has_its_obj_level_upright(tmp_path):
    trimesh.Trimesh(**trimesh.triangles.to_kwargs(house()), process=False).export(tmp_path / "house.obj")
    assert main(["tour", str(tmp_path / "house.obj"), "--up=z", "--blend", "--no-preview", "--out", str(tmp_path)]) == 0
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "scene.blend"))
    (level,) = bpy.data.collections["house"].objects
    heights = [(level.matrix_world @ vertex.co).z for vertex in level.data.vertices]
    assert (min(heights), max(heights)) == pytest.approx((-0.2, 6.2), abs=1e-4)


def test_a_robots_map_gives_the_panel_its_scale(settings, tmp_path):
    Image.open(ROOT / "tests/awkward/scan-thin-posts.pgm").save(tmp_path / "lab.pgm")
    (tmp_path / "lab.yaml").write_text("image: lab.pgm\nresolution: 0.05\n")
    assert bpy.ops.levelsmith.import_plan(filepath=str(tmp_path / "lab.yaml")) == {"FINISHED"}
    assert settings.map.scale == pytest.approx(0.05) and settings.map_object.dimensions.x == pytest.approx(9.8, abs=0.1)


def test_a_kit_may_be_saved_as_scene_json(settings, tmp_path):
    bpy.ops.levelsmith.new_kit(template="outpost")
    assert bpy.ops.levelsmith.save_kit(filepath=str(tmp_path / "scene.json")) == {"FINISHED"}
    assert all(len(read_triangles(tmp_path / module.geometry)) for module in read_kit(tmp_path / "scene.json").modules)


def test_make_real_refuses_a_linked_dungeon(settings, tmp_path):
    settings.graph_kind, settings.graph_file = "FILE", str(STORED / "graph.json")
    bpy.ops.levelsmith.generate_dungeon()
    (name,) = bpy.context.scene.collection.children.keys()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "library.blend"), copy=True)
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    with bpy.data.libraries.load(str(tmp_path / "library.blend"), link=True) as (_, linked):
        linked.collections = [name]
    bpy.context.scene.collection.children.link(linked.collections[0])
    with pytest.raises(RuntimeError, match="is linked; append it"):
        bpy.ops.levelsmith.make_dungeon_real()


@pytest.mark.parametrize("is_compressed", [False, True])
def test_a_blend_that_is_cut_anywhere_is_noticed(is_compressed, tmp_path):
    bpy.ops.wm.save_as_mainfile(filepath=str(path := tmp_path / "a.blend"), copy=True, compress=is_compressed)
    check_whole(path)
    content = path.read_bytes()
    for size in (0, 5, len(content) // 2, len(content) - 40):
        path.write_bytes(content[:size])
        with pytest.raises(DiskFull):
            check_whole(path)


def test_a_full_disk_leaves_the_good_scene(tmp_path):
    line = [sys.executable, "-m", "levelsmith", "dungeon", str(STORED / "graph.json"), "--blend", "--no-preview"]
    earlier = {"scene.blend": "the good one", "result.json": json.dumps({})}
    status, said, left = on_small_disk(tmp_path, 200, [*line, "--out", "disk"], earlier)
    assert (status, said.count("\n"), left) == (2, 1, earlier) and "disk" in said
