"""Directing a terrain from the editor and the viewport, and sculpting it."""

import json
import tomllib

import bpy
import numpy as np
import pytest
from mathutils import Vector
from PIL import Image, ImageDraw

from levelsmith.addon.scene.results import record_of, results_in
from support.scenes import top_collections
from support.terrains import land_with

ops = bpy.ops.levelsmith
WORLD = land_with(town='next = ["village"], at = "west"', village='at = "east"', lake="")


@pytest.fixture
def world(settings, tmp_path):
    (tmp_path / "land.toml").write_text(WORLD, encoding="utf-8")
    ops.load_world(filepath=str(tmp_path / "land.toml"))
    settings.terrain.size = 129
    return settings.world


def shown():
    return [collection for collection, _ in results_in(bpy.context.scene) if not collection.hide_viewport]


def ground():
    (collection,) = shown()
    return next(one for one in collection.objects if "snow_line" in one)


def points_of(item):
    points = np.empty((len(item.data.vertices), 3), np.float32)
    item.data.vertices.foreach_get("co", points.ravel())
    return points


def wall(points):
    return 150 * np.exp(-((points[:, 0] / 150) ** 2))


def sculpt():
    points = points_of(ground())
    points[:, 2] += wall(points)
    ground().data.vertices.foreach_set("co", points.ravel())


def bare_heights():
    """Of the same seed and size."""
    (layered,) = shown()
    ops.generate_terrain(keeps_edits=False)
    assert layered.hide_viewport
    return points_of(ground())[:, 2]


def saved(path):
    ops.save_world(filepath=str(path))
    return tomllib.loads(path.read_text(encoding="utf-8"))


def test_sculpt_and_paint_survive_a_new_seed_and_a_new_size(world, settings):
    ops.generate_terrain()
    sculpt()
    ground().data.attributes["mask_lake"].data[0].value = 1
    ops.roll_terrain()
    settings.terrain.size = 257
    ops.generate_terrain()
    assert top_collections() == ["land Terrain"] and ground().data.attributes["mask_lake"].data[0].value == 1
    layered = points_of(ground())
    assert np.abs(layered[:, 2] - bare_heights() - wall(layered)).max() < 1


def test_a_terrain_with_other_work_in_it_is_hidden_and_its_sculpt_carried_on(world):
    ops.generate_terrain()
    sculpt()
    before = points_of(ground())
    ground().modifiers.new("Mine", "SMOOTH")
    ops.generate_terrain()
    assert len(top_collections()) == 2 and not ground().modifiers
    assert np.allclose(points_of(ground()), before, atol=0.01)
    assert "is kept, and hidden" in record_of(shown()[0]).notes[0]


def test_an_overhang_is_kept_since_no_layer_can_hold_it(world):
    ops.generate_terrain()
    ground().data.vertices[5000].co += Vector((400, 0, 600))
    ops.generate_terrain()
    assert len(top_collections()) == 2 and len(shown()) == 1


@pytest.mark.parametrize("size", [0, 257])
def test_an_export_of_any_size_has_the_sculpt(world, tmp_path, size):
    ops.generate_terrain()
    sculpt()
    ops.export_terrain(directory=str(tmp_path / "out"), size=size)
    (folder,) = (tmp_path / "out").iterdir()
    result = json.loads((folder / "result.json").read_text(encoding="utf-8"))
    about, step = result["export"], 2 if size else 1
    exported = about["low"] + np.asarray(Image.open(folder / "height.png")) / 65535 * (about["high"] - about["low"])
    assert np.abs(exported[::step, ::step].ravel() - points_of(ground())[:, 2]).mean() < 1
    assert (folder / "layers.npz").is_file() and "generator-changed" not in json.dumps(result["note_details"])


def test_a_sculpt_is_checked_and_the_roads_settle_on_it(world):
    ops.generate_terrain()
    ops.check_sculpt()
    assert record_of(shown()[0]).notes == []
    sculpt()
    ops.check_sculpt()
    assert any("road_grade" in note for note in record_of(shown()[0]).notes)
    ops.settle_terrain()
    notes = " ".join(record_of(shown()[0]).notes)
    assert top_collections() == ["land Terrain"] and "road_grade" not in notes and "downhill" not in notes


def test_rules_and_lines_are_made_in_the_editor(world, tmp_path):
    rule, line = world.nodes.new("LevelsmithRule"), world.nodes.new("LevelsmithLine")
    rule.each, rule.relation, rule.other, rule.amount = "village", "near", "lake", 150
    line.start, line.end = "north", "lake"
    lake = next(node for node in world.nodes if getattr(node, "type_name", "") == "lake")
    lake.type_name, lake.placing.at = "tarn", "south"
    document = saved(tmp_path / "out.toml")
    assert document["rules"] == [{"each": "village", "near": "tarn", "distance": 150}]
    assert document["lines"] == [{"kind": "river", "from": "north", "to": "tarn"}]
    assert document["regions"]["tarn"]["at"] == "south" and ops.generate_terrain() == {"FINISHED"}


def test_each_stroke_of_a_drawing_is_a_line(world, tmp_path):
    ops.draw_world(kind="ridge")
    assert bpy.context.mode == "EDIT_CURVE" and "lines" not in saved(tmp_path / "out.toml")
    bpy.ops.object.mode_set(mode="OBJECT")
    for y in (1500, -1500):
        spline = bpy.context.object.data.splines.new("POLY")
        spline.points.add(1)
        spline.points.foreach_set("co", [-1500, y, 0, 1, 1500, y, 0, 1])
    assert [line["points"] for line in saved(tmp_path / "out.toml")["lines"]] == [
        [[-1500, y], [1500, y]] for y in (1500, -1500)
    ]
    ops.generate_terrain()
    height = points_of(ground())[:, 2].reshape(129, 129)
    assert height[16, 30:100].mean() > height[64, 30:100].mean() + 80


def test_the_artists_own_mesh_is_the_ground(world, tmp_path):
    bpy.ops.mesh.primitive_grid_add(
        size=3000, x_subdivisions=32, y_subdivisions=32, rotation=(0.05, 0, 0), location=(0, 0, 400)
    )
    world.ground_mesh = bpy.context.object
    ops.generate_terrain()
    points = points_of(ground())
    assert np.ptp(points[:, 0]) == pytest.approx(3000, rel=0.01)
    assert np.median(np.abs(points[:, 2] - 400 - 0.05 * points[:, 1])) < 0.5
    assert (
        ops.export_terrain(directory=str(tmp_path), size=257)
        == ops.export_terrain(directory=str(tmp_path))
        == {"FINISHED"}
    )


def test_a_painted_map_becomes_a_world_that_can_be_edited(settings, tmp_path):
    picture = Image.new("RGB", (600, 600), "#2860c0")
    ImageDraw.Draw(picture).ellipse((100, 100, 500, 500), "#90c060")
    ImageDraw.Draw(picture).ellipse((250, 250, 400, 400), "#206020")
    picture.save(tmp_path / "realm.png")
    settings.terrain.size = 129
    ops.paint_world(filepath=str(tmp_path / "realm.png"))
    assert top_collections() == ["realm Terrain"] and "mask_forest" in ground().data.attributes
    next(node for node in settings.world.nodes if node.type_name == "forest").type_name = "fen"
    ops.generate_terrain()
    assert top_collections() == ["realm Terrain"] and "mask_fen" in ground().data.attributes
