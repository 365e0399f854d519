"""Dungeons, on real Blender data."""

import json

import bpy  # isort: skip
import bmesh
import numpy as np
import pytest
import trimesh
from mathutils import Vector

from levelsmith.addon.scene.results import results_in
from levelsmith.engine.commands.cli import main
from levelsmith.engine.dungeons.kits.kit_file import read_kit
from levelsmith.engine.templates import resolve
from support.marks import thorough
from support.scenes import inventory, pieces, top_collections

ops = bpy.ops.levelsmith


@pytest.fixture
def dungeon(settings):
    settings.random_graph.rooms = 8
    assert ops.generate_dungeon() == {"FINISHED"}
    return results_in(bpy.context.scene)[0][0]


def rooms():
    bpy.context.view_layer.update()
    return {piece["node"]: (piece["module"], np.array(piece.matrix_world)) for piece in pieces() if "node" in piece}


def select(*members):
    for member in bpy.context.view_layer.objects:
        member.select_set(member in members)
    bpy.context.view_layer.objects.active = members[0]


@pytest.mark.parametrize("scale", [1, 0.01])
def test_the_scene_holds_what_the_command_line_gives(settings, tmp_path, scale):
    bpy.context.scene.unit_settings.scale_length = scale
    settings.graph_kind, settings.dungeon_seed.seed = "FILE", 4
    ops.generate_dungeon()
    assert main(["dungeon", "stronghold", "--seed", "4", "--no-preview", "--out", str(tmp_path)]) == 0
    placements = json.loads((tmp_path / "result.json").read_text())["placements"]
    assert len(pieces()) == len(placements) and all(piece.instance_collection.objects for piece in pieces())
    for item in (item for item in placements if item["node"] is not None):
        room = bpy.data.objects[f"Room {item['node']}"]
        assert (room["module"], room["label"]) == (item["module"], item["label"])
        assert np.allclose(np.array(room.location) * scale, np.array(item["matrix"])[:3, 3], atol=1e-3)
    width = max(member.dimensions.x for member in bpy.data.objects if member.type == "MESH")
    assert 10 < width * scale < 40
    assert any(member.type == "LIGHT" for member in bpy.context.scene.objects)


def test_rolling_replaces_the_dungeon_and_imports_nothing_twice(dungeon):
    before = rooms()
    ops.show_ceilings()
    ops.roll_dungeon()
    assert top_collections() == ["random Dungeon"]
    assert any(not np.allclose(matrix, before[node][1]) for node, (_, matrix) in rooms().items())
    assert not [name for kind in ("collections", "materials") for name in inventory()[kind] if name.endswith(".001")]


def test_an_edited_dungeon_is_kept(dungeon):
    bpy.data.objects["Room 1"].location.x += 1
    ops.roll_dungeon()
    assert len(top_collections()) == 2


def test_pinned_rooms_stay_even_when_moved(dungeon):
    select(bpy.data.objects["Room 0"])
    ops.pin_rooms()
    bpy.data.objects["Room 0"].location.x += 4
    before = rooms()
    for _ in range(2):
        ops.roll_dungeon()
        after = rooms()
        assert after["0"][0] == before["0"][0] and np.allclose(after["0"][1], before["0"][1], atol=1e-4)
    assert any(not np.allclose(after[node][1], before[node][1]) for node in after)
    assert len(top_collections()) == 1


def test_a_drawn_graph_gives_its_labels_and_can_be_extended(settings):
    ops.draw_graph()
    ops.generate_dungeon()
    assert [bpy.data.objects[f"Room {node}"]["label"] for node in (0, 1, 5)] == ["start", "", "boss"]
    select(*(bpy.data.objects[f"Room {node}"] for node in (0, 1, 3, 4, 5, 6)))
    ops.pin_rooms()
    before, mesh = rooms(), settings.graph_object.data
    mesh.vertices.add(1)
    mesh.edges.add(1)
    mesh.vertices[7].co, mesh.edges[7].vertices = (0, 40, 15), (2, 7)
    del before["2"]
    ops.generate_dungeon()
    after = rooms()
    assert len(after) == 8 and all(np.allclose(after[node][1], before[node][1], atol=1e-4) for node in before)


def test_a_real_dungeon_exports_with_its_names(dungeon, tmp_path):
    ops.show_ceilings()
    ops.make_dungeon_real()
    assert not any(piece.instance_collection for piece in pieces())
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "level.glb"), export_extras=True)
    scene = trimesh.load_scene(tmp_path / "level.glb", skip_materials=True)
    assert {f"Room {node}" for node in range(8)} <= set(scene.graph.nodes)
    places = np.array([matrix[:3, 3] for _, matrix in rooms().values()])
    assert (scene.extents[[0, 2]] > np.ptp(places, axis=0)[:2]).all()


def test_a_failure_says_why_and_leaves_the_scene(settings, dungeon, tmp_path):
    (tmp_path / "star.json").write_text(json.dumps({"nodes": [*range(11)], "edges": [[0, n] for n in range(1, 11)]}))
    settings.graph_kind, settings.graph_file, before = "FILE", str(tmp_path / "star.json"), inventory()
    with pytest.raises(RuntimeError, match="room 0 needs 10 doors; the largest module has 8"):
        ops.generate_dungeon()
    assert inventory() == before


def test_a_saved_file_restores_its_settings_and_rolls_on(settings, tmp_path):
    ops.new_kit(template="outpost")
    settings.random_graph.rooms = 6
    settings.dungeon.write({"floors": 2})
    ops.generate_dungeon()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "level.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "level.blend"))
    settings = bpy.context.scene.levelsmith
    settings.kit, settings.dungeon.use_floors, settings.random_graph.rooms = None, False, 30
    ops.restore_settings(collection="random Dungeon")
    assert (settings.kit.name, settings.dungeon.read()["floors"], settings.random_graph.rooms) == ("outpost Kit", 2, 6)
    ops.roll_dungeon()
    assert top_collections() == ["outpost Kit", "random Dungeon"]


def test_modules_snap_by_hand(settings):
    def markers():
        return [member for member in bpy.context.scene.objects if member.name.startswith("Free ")]

    ops.show_connectors()
    door = markers()[0].location.copy()
    select(markers()[0])
    ops.attach_module()
    assert len(pieces()) == 2 and all((marker.location - door).length > 0.1 for marker in markers())
    seen = set()
    for _ in range(12):
        ops.cycle_module()
        seen.add(bpy.context.view_layer.objects.active["module"])
    assert len(pieces()) == 2 and len(seen) > 3


def test_snapping_onto_a_dungeon_takes_off_the_cap(dungeon):
    select(*(piece for piece in pieces() if "node" in piece))
    ops.show_connectors()
    count, markers = len(pieces()), [member for member in bpy.context.scene.objects if member.name.startswith("Free ")]
    assert len(markers) == sum(piece["module"].startswith("cap") for piece in pieces()) > 0
    select(max(markers, key=lambda marker: marker.location.length))
    ops.attach_module()
    assert len(pieces()) == count and not bpy.context.view_layer.objects.active["module"].startswith("cap")


@pytest.mark.parametrize("kit", ["crypt", thorough("outpost")])
def test_no_ray_escapes_at_any_joint(settings, kit):
    ops.new_kit(template=kit)
    settings.kit.hide_viewport, settings.graph_kind = True, "FILE"
    ops.generate_dungeon()
    ops.show_ceilings()
    scene, depsgraph = bpy.context.scene, bpy.context.evaluated_depsgraph_get()
    modules, generator = {m.name: m for m in read_kit(resolve(kit)).modules}, np.random.default_rng(0)
    doors = [
        piece.matrix_world @ (Vector(door.position) + Vector((0, 0, 1.2)) - 0.2 * Vector(door.forward))
        for piece in pieces()
        for door in modules[piece["module"]].connectors
        if door.up[2] > 0.9 and modules[piece["module"]].role != "cap"
    ]
    rays = [(eye, Vector(way).normalized()) for eye in doors for way in generator.normal(size=(30, 3))]
    assert len(rays) > 2000
    assert [tuple(eye) for eye, way in rays if not scene.ray_cast(depsgraph, eye, way)[0]] == []


def test_a_pin_follows_its_vertex_when_another_is_deleted(settings):
    ops.draw_graph()
    ops.generate_dungeon()
    select(bpy.data.objects["Room 5"])
    ops.pin_rooms()
    label, before = bpy.data.objects["Room 5"]["label"], rooms()["5"]
    drawing = bmesh.new()
    drawing.from_mesh(settings.graph_object.data)
    drawing.verts.remove(next(iter(drawing.verts)))
    drawing.to_mesh(settings.graph_object.data)
    ops.generate_dungeon()
    (pinned,) = [piece for piece in pieces() if piece.get("levelsmith_pinned")]
    assert pinned["label"] == label != "" and np.allclose(rooms()[pinned["node"]][1], before[1], atol=1e-4)
