"""Kits made, corrected, checked and saved in Blender."""

import json
import math

import bpy
import numpy as np
import pytest

from levelsmith.addon.scene.kit_reading import read_scene_kit
from levelsmith.engine.dungeons.kits.kit_file import read_kit
from levelsmith.engine.meshes.loading import read_triangles
from levelsmith.engine.templates import resolve
from support.data import shared
from support.kits import random_kit
from support.scenes import pieces
from support.shells import SHELLS

ops = bpy.ops.levelsmith


def scene_kit():
    return read_scene_kit(bpy.context.scene, bpy.context.scene.levelsmith.kit).kit


def assert_alike(kit, other):
    assert [prop.name for prop in sorted(kit.props, key=str)] == [prop.name for prop in sorted(other.props, key=str)]
    for one, two in zip(*(sorted(each.modules, key=lambda module: module.name) for each in (kit, other)), strict=True):
        for key in ("name", "role", "weight", "tags", "stretch", "count"):
            assert getattr(one, key) == getattr(two, key)
        assert np.allclose(one.box, two.box, atol=1e-4)
        assert (len(one.hulls), len(one.sockets)) == (len(two.hulls), len(two.sockets))
        doors = {door.name: door for door in two.connectors}
        for door in one.connectors:
            twin = doors.pop(door.name)
            assert door.plug == twin.plug and np.allclose(door.position, twin.position, atol=1e-4)
            assert np.allclose(door.frame, twin.frame, atol=1e-4)
        assert not doors


@pytest.mark.parametrize(("name", "scale"), [("crypt", 1), ("outpost", 0.01)])
def test_a_kit_survives_the_scene_and_saving(tmp_path, name, scale):
    bpy.context.scene.unit_settings.scale_length = scale
    ops.new_kit(template=name)
    assert ops.save_kit(filepath=str(tmp_path / "mine.json")) == {"FINISHED"}
    saved, original = read_kit(tmp_path / "mine.json"), read_kit(resolve(name))
    assert_alike(saved, original)
    room = original.modules[0]
    copy = next(module for module in saved.modules if module.name == room.name)
    old, new = (read_triangles(tmp_path / module.geometry).reshape(-1, 3) for module in (room, copy))
    assert np.allclose([old.min(0), old.max(0)], [new.min(0), new.max(0)], atol=1e-3)


def test_collections_become_a_kit_and_stay_as_they_were(settings):
    parent = bpy.data.collections.new("Pieces")
    bpy.context.scene.collection.children.link(parent)
    for place, (name, triangles) in enumerate(SHELLS.items()):
        mesh, collection = bpy.data.meshes.new(name), bpy.data.collections.new(name)
        mesh.from_pydata(triangles.reshape(-1, 3), [], np.arange(triangles.size // 3).reshape(-1, 3))
        collection.objects.link(bpy.data.objects.new(name, mesh))
        collection.objects[0].location.x = 30 * place
        parent.children.link(collection)
    layer = bpy.context.view_layer
    layer.active_layer_collection = layer.layer_collection.children["Pieces"]
    ops.make_kit()
    found = {module.name: (module.role, len(module.connectors)) for module in scene_kit().modules}
    assert found == {"room": ("room", 4), "straight": ("corridor", 2), "corner": ("corridor", 2)}
    settings.random_graph.rooms = 8
    ops.generate_dungeon()
    assert {piece.instance_collection for piece in pieces()} <= set(parent.children)
    assert [len(collection.objects) for collection in parent.children] == [1, 1, 1]


def test_check_kit_points_at_the_marker_at_fault(settings, tmp_path):
    (tmp_path / "plain.json").write_text(json.dumps(random_kit(1, "cells")))
    ops.load_kit(filepath=str(tmp_path / "plain.json"))
    ops.check_kit()
    assert not bpy.context.selected_objects
    turned, misspelt = bpy.data.objects["room 0 east"], bpy.data.objects["corner b"]
    turned.rotation_euler.z += math.pi
    misspelt.levelsmith_part.plug = "dor"
    ops.check_kit()
    assert set(bpy.context.selected_objects) == {turned, misspelt}
    messages = {name: message for name, message, _ in json.loads(settings.kit["levelsmith_faults"])}
    assert "turn it around" in messages[turned.name] and "spelling" in messages[misspelt.name]


def test_an_added_socket_places_spawn_points(settings, tmp_path):
    kit = random_kit(0, "cells")
    kit["modules"] = [item for item in kit["modules"] if item["role"] != "room" or item["name"] == "room 0"]
    (tmp_path / "plain.json").write_text(json.dumps(kit))
    ops.load_kit(filepath=str(tmp_path / "plain.json"))
    bpy.context.view_layer.objects.active = bpy.data.objects["room 0"]
    ops.add_marker(kind="socket")
    bpy.context.view_layer.objects.active.levelsmith_part.tags = "spawn"
    settings.random_graph.rooms = 5
    ops.generate_dungeon()
    assert sorted(member["room"] for member in bpy.data.objects if member.get("tag") == "spawn") == [*"01234"]


def test_kenney_goes_from_its_files_to_a_dungeon(settings):
    ops.load_kit(filepath=str(shared("kits/kenney-modular-dungeon") / "corridor.glb"))
    settings.graph_kind, settings.graph_file = "FILE", str(shared("level-graphs/LoZ_1.dot"))
    ops.generate_dungeon()
    assert sum("node" in piece for piece in pieces()) == 19 and len(bpy.data.images) == 1
