"""The world editor and terrains, on real Blender data."""

import json
import tomllib

import bpy
import numpy as np
import pytest
from PIL import Image

from levelsmith.addon.scene.results import results_in
from levelsmith.engine.templates import resolve
from levelsmith.engine.terrain.world_file import load_world, parse_world
from support.scenes import inventory, top_collections
from support.world_checker import TEMPLATES

ops = bpy.ops.levelsmith
EVERY_KEY = """# My world
root = "sea"  # the edge
extent = 2500
constraints = ":- type(R, hill), parent(R, 0)."

[regions.sea]
contains = ["île"]

[regions."île"]
count = [1, 2]
landform = "island"
contains = ["hill", "île"]
size = 900
noise = "ridged"
persistence = 0.37
remap = [[0, 0.1], [0.3, 0.2], [1, 0.9]]
colours = [[0, "#102030"], [0.45, "#aabbcc80"]]

[regions.hill]
next = ["hill"]
at = "north-east"
edge = "east"
paint = "#aabbcc"

[[rules]]
name = "Company"
each = "hill"
beside = "hill"
min = 1

[[rules]]
each = "hill"
near = "île"
distance = 250.5
max = 3

[[rules]]
each = "hill"
far = "sea"
distance = 40

[[outlines]]
type = "île"
points = [[0, 0], [500, 0], [250.5, 400]]
exact = true

[[lines]]
kind = "ridge"
points = [[0, 0], [100, 50], [200, 0]]
height = 80

[[lines]]
name = "The old way"
kind = "road"
from = "hill"
through = ["île", "hill"]
to = "north"

[ground]
file = "heights.png"
high = 2400
"""


@pytest.fixture
def world(settings):
    settings.terrain.size = 129
    ops.new_world(template="paper")
    return settings.world


def region(world, name):
    return next(node for node in world.nodes if getattr(node, "type_name", None) == name)


def saved(path):
    assert ops.save_world(filepath=str(path)) == {"FINISHED"}
    return path.read_text(encoding="utf-8")


def places(name="paper Terrain"):
    bpy.context.view_layer.update()
    empties = bpy.data.collections[f"{name} Regions"].objects
    return {empty.name: np.array(empty.matrix_world.translation) for empty in empties}


@pytest.mark.parametrize("text", [EVERY_KEY, *(resolve(name).read_text(encoding="utf-8") for name in TEMPLATES)])
def test_a_world_is_saved_as_it_was_loaded(text, tmp_path):
    (tmp_path / "in.toml").write_text(text, encoding="utf-8")
    ops.load_world(filepath=str(tmp_path / "in.toml"))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    assert saved(tmp_path / "out.toml") == text


def test_edits_in_the_editor_reach_the_file(world, tmp_path):
    swamp = world.nodes.new("LevelsmithRegion")
    swamp.type_name, swamp.landform, swamp.use_count, swamp.count = "swamp", "forest", True, (2, 4)
    swamp.relief.octaves = 3
    swamp.curves.nodes["remap"].mapping.curves[0].points.new(0.5, 0.25)
    world.links.new(region(world, "continent").outputs["Contains"], swamp.inputs["Lies In"])
    world.links.new(swamp.outputs["Road To"], region(world, "city").inputs["Road From"])
    region(world, "island").type_name = "rock"
    edited = parse_world(saved(tmp_path / "out.toml"))
    kind = edited.types["swamp"]
    assert (kind.count, kind.next, kind.relief.octaves, kind.remap[1]) == ((2, 4), ("city",), 3, (0.5, 0.25))
    assert "swamp" in edited.types["continent"].contains and edited.rules[0].each == "rock"
    assert edited.types["rock"].relief == load_world(resolve("paper")).types["island"].relief


def test_one_click_makes_a_whole_terrain(settings):
    assert ops.generate_terrain() == {"FINISHED"}
    ground = bpy.data.objects["archipelago Terrain"]
    assert len(ground.data.vertices) == 513**2 and not ground.data.validate() and len(ground.data.uv_layers) == 1
    assert {"Colour", "mask_sea", "mask_city", "mask_mountain"} <= set(ground.data.attributes.keys())
    assert {bpy.data.objects[name].type for name in ("Roads", "Rivers")} == {"CURVE"}
    assert {"sea 1 water", "lake 1 water"} <= set(bpy.data.objects.keys())
    for name, place in places("archipelago Terrain").items():
        hit, point, _, _ = ground.ray_cast((*place[:2] + 0.01, 5000), (0, 0, -1))
        assert hit and (point.z < place[2] if name.startswith(("sea", "lake")) else abs(point.z - place[2]) < 0.1)


def test_scattering_instances_things_on_dry_land_and_is_no_edit(world):
    ops.generate_terrain()
    ops.scatter_terrain()
    instances = bpy.context.evaluated_depsgraph_get().object_instances
    heights = [
        instance.matrix_world.translation.z
        for instance in instances
        if instance.is_instance and instance.parent.type == "MESH"
    ]
    assert len(heights) > 2000 and min(heights) > 0
    ops.roll_terrain()
    assert top_collections() == ["paper Terrain"] and bpy.data.objects["paper Terrain"].modifiers
    assert "Trees" in bpy.data.objects and all(mesh.users for mesh in bpy.data.meshes)


def test_a_locked_layout_stays_while_the_heights_roll(world):
    ops.generate_terrain()
    before = places()
    ops.lock_terrain(part="layout")
    ops.roll_terrain()
    after = places()
    assert all(np.allclose(after[name][:2], place[:2], atol=0.01) for name, place in before.items())
    assert after["mountain 1"][2] != before["mountain 1"][2]


def test_a_drawn_coast_is_kept(world):
    bpy.ops.curve.primitive_bezier_circle_add(radius=300, location=(1200, -1200, 0))
    ops.keep_drawing(region_type="island")
    ops.generate_terrain()
    ground = bpy.data.objects["paper Terrain"]
    for turn in np.linspace(0, 6, 7):
        for radius, sign in ((260, 1), (340, -1)):
            above = (1200 + radius * np.cos(turn), -1200 + radius * np.sin(turn), 5000)
            assert sign * ground.ray_cast(above, (0, 0, -1))[1].z > 0


def test_several_worlds_stand_in_a_row_and_export_by_selection(world, settings, tmp_path):
    settings.terrain.worlds = 2
    ops.generate_terrain()
    ground = bpy.context.view_layer.objects.active = bpy.data.objects["paper Terrain 2"]
    ops.export_terrain(directory=str(tmp_path))
    (folder,) = tmp_path.iterdir()
    about = json.loads((folder / "result.json").read_text(encoding="utf-8"))["export"]
    exported = about["low"] + np.asarray(Image.open(folder / "height.png")) / 65535 * (about["high"] - about["low"])
    assert np.allclose(exported.ravel(), [vertex.co.z for vertex in ground.data.vertices], atol=0.01)
    settings.terrain.worlds = 1
    ops.generate_terrain()
    assert top_collections() == ["paper Terrain"]
    bpy.ops.import_scene.gltf(filepath=str(folder / "terrain.glb"))
    assert np.allclose(bpy.context.selected_objects[0].dimensions, [4000, 4000, about["high"] - about["low"]], 1e-4)


def test_restoring_brings_back_the_world_as_it_was(world, settings, tmp_path):
    ops.generate_terrain()
    region(world, "mountain").count = (1, 1)
    ops.restore_settings(collection="paper Terrain")
    assert tomllib.loads(saved(tmp_path / "out.toml"))["regions"]["mountain"]["count"] == 3
    assert region(world, "mountain").count[0] == 1


def test_an_impossible_world_changes_nothing(world):
    region(world, "city").count = (1, 1)
    before = inventory()
    with pytest.raises(RuntimeError, match="the count of city"):
        ops.generate_terrain()
    assert inventory() == before and not results_in(bpy.context.scene)


@pytest.mark.parametrize(
    "regions",
    [
        'regions.sea = { contains = ["island"] }\nregions.island = { count = 2 }  # two\n',
        'regions.sea.contains = ["island"]\nregions.island.count = 2  # two\n',
        '[regions.sea]\ncontains = ["island"]\n[regions.island]\ncount = 2  # two\n',
    ],
)
def test_edits_keep_the_comments_of_any_style_of_file(settings, tmp_path, regions):
    path = tmp_path / "world.toml"
    path.write_text(
        f'root = "sea"\n{regions}[[rules]]\neach = "sea"\nhas = "island"\nmin = 0  # none\nmax = 2  # agreed\n'
    )
    ops.load_world(filepath=str(path))
    world = settings.world
    lake, added, muted = map(world.nodes.new, ("LevelsmithRegion", "LevelsmithRule", "LevelsmithRule"))
    lake.type_name, added.each, added.other, muted.mute = "lake", "island", "lake", True
    world.links.new(region(world, "island").outputs[0], lake.inputs[0])
    if regions.startswith("["):
        region(world, "island").type_name = "isle"
    ops.save_world(filepath=str(path))
    saved = load_world(path)
    assert saved.types["lake"].relief.water and len(saved.types) == 3 and len(saved.rules) == 2
    assert all(comment in path.read_text() for comment in ("# two", "# none", "# agreed"))
