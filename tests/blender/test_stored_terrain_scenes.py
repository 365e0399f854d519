"""Load, Export and Make Grid use a terrain as it is stored, and say where they cannot."""

import dataclasses
import shutil

import bmesh
import bpy
import numpy as np
import pytest
from PIL import Image
from scipy.spatial import KDTree

from levelsmith.addon.scene.grids import current_grid, map_bytes
from levelsmith.addon.scene.results import is_untouched, results_in, rewrite
from levelsmith.addon.scene.terrain_edits import ground_of
from levelsmith.engine.commands.cli import main
from levelsmith.engine.results import read_result
from levelsmith.engine.terrain.result import TerrainResult
from support.samples import STORED

ops = bpy.ops.levelsmith
SIZE = 65
PICTURES = ("height.png", "splat-1.png", "colours.png", "roads.png", "rivers.png")
SMALL_WORLD = (STORED / "world.toml").read_text(encoding="utf-8")
WITH_DUNGEON = SMALL_WORLD.replace("count = 1\n", 'count = 1\ndungeon = "stronghold"\n')


def terrain():
    return results_in(bpy.context.scene, "terrain")[-1]


def generate(tmp_path, world=SMALL_WORLD):
    (tmp_path / "world.toml").write_text(world, encoding="utf-8")
    ops.load_world(filepath=str(tmp_path / "world.toml"))
    bpy.context.scene.levelsmith.terrain.size = SIZE
    ops.generate_terrain()
    return ground_of(terrain()[0])


@pytest.fixture
def generated(tmp_path):
    return generate(tmp_path)


@pytest.fixture
def released():
    bpy.ops.wm.open_mainfile(filepath=str(STORED / "scene.blend"))
    return ground_of(terrain()[0])


@pytest.fixture(params=["generated", "released"])
def ground(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def export(tmp_path_factory):
    def run(**options):
        parent = tmp_path_factory.mktemp("export")
        assert ops.export_terrain(directory=str(parent), **options) == {"FINISHED"}
        (folder,) = parent.iterdir()
        return folder

    return run


def change_the_seed():
    """Whatever is generated from the record now differs, as it will with another generator."""
    collection, record = terrain()
    rewrite(collection, dataclasses.replace(record, seed=record.seed + 1))


def points_of(ground):
    return np.array([vertex.co for vertex in ground.data.vertices]).reshape(SIZE, SIZE, 3)


def move(ground, points):
    ground.data.vertices.foreach_set("co", points.ravel())


def picture(folder, name):
    return np.asarray(Image.open(folder / name))


def heights(folder):
    about = TerrainResult.read(folder).export
    return about.low + picture(folder, "height.png") / 65535 * (about.high - about.low)


def codes(folder):
    return [note.code for note in TerrainResult.read(folder).notes]


def grid_letters():
    bpy.context.scene.levelsmith.grid_kind = "TERRAIN"
    assert ops.make_grid() == {"FINISHED"}
    rows = map_bytes(current_grid(bpy.context.scene)[0]).decode().split()[7:]
    return np.array([list(row) for row in rows])


def test_a_saved_terrain_exports_what_the_command_line_does(settings, export, tmp_path):
    settings.terrain_output.road_camera = True
    generate(tmp_path, WITH_DUNGEON)
    line = ["terrain", tmp_path / "world.toml", "--size", SIZE, "--export", "--road-camera", "--no-preview"]
    assert main([*map(str, line), "--out", str(tmp_path / "direct")]) == 0
    change_the_seed()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    folder = export()
    for name in (*PICTURES, "height.raw", "terrain.glb"):
        assert (folder / name).read_bytes() == (tmp_path / "direct" / name).read_bytes(), name
    found, direct = read_result(folder), read_result(tmp_path / "direct")
    assert {key for key in direct if found.get(key) != direct[key]} == {"input", "seed", "shapes"}
    assert is_untouched(*terrain())


def test_an_export_and_a_grid_are_of_the_stored_ground(ground, export):
    change_the_seed()
    height = points_of(ground)[..., 2]
    folder = export()
    assert np.allclose(heights(folder), height, atol=0.01)
    colours = np.array([item.color_srgb[:3] for item in ground.data.attributes["Colour"].data])
    assert np.abs(picture(folder, "colours.png").reshape(-1, 3) - 255 * colours).max() < 1
    assert np.array_equal(grid_letters() == "W", height < 0)


def test_a_released_terrain_exports_its_regions_and_roads(released, export):
    folder = export()
    result = TerrainResult.read(folder)
    assert [region.name for region in result.regions] == ["sea 1", "island 1", "city 1", "city 2"]
    assert result.summary[0] == terrain()[1].summary[0] and result.links == [(2, 3)]
    assert picture(folder, "roads.png")[tuple(result.roads[0].path.T)].all()
    assert codes(folder) == ["not-stored"]


def test_a_terrain_without_its_files_is_traced_closely(export, tmp_path):
    generate(tmp_path, WITH_DUNGEON)
    whole = export()
    del terrain()[0]["levelsmith_terrain"]
    traced = export()
    for name in PICTURES[:3]:
        assert np.array_equal(picture(whole, name), picture(traced, name)), name
    exact, near = TerrainResult.read(whole), TerrainResult.read(traced)
    assert near.regions == exact.regions and near.links == exact.links and exact.rivers
    for first, second in zip([*exact.roads, *exact.rivers], [*near.roads, *near.rivers], strict=True):
        assert KDTree(first.path).query(second.path)[0].max() < 1.5 and (first.path[-1] == second.path[-1]).all()
    (entrance,), (original,) = near.entrances, exact.entrances
    assert (entrance.cell, entrance.folder, entrance.heading) == (original.cell, original.folder, original.heading)
    assert entrance.offset == pytest.approx(original.offset, abs=0.01)


def test_sculpting_and_painting_come_through(ground, export, capfd):
    points = points_of(ground)
    peak = np.unravel_index(points[..., 2].argmax(), (SIZE, SIZE))
    wet = points[..., 2] < 0
    assert wet[:5, :5].all()
    points[:5, :5, 2] = 20
    points[(*peak, 2)] = -5
    move(ground, points)
    ground.data.attributes["Colour"].data[0].color = (1, 0, 0, 1)
    folder = export()
    assert np.allclose(heights(folder), points[..., 2], atol=0.01)
    assert picture(folder, "colours.png")[0, 0].tolist() == [255, 0, 0]
    assert "Warning: Sculpting and painting of the ground are included" in capfd.readouterr().out
    letters = grid_letters()
    assert np.array_equal(letters == "W", points[..., 2] < 0) and letters[1, 1] == "."


def test_points_that_moved_sideways_are_seen_from_above(ground, export):
    points = points_of(ground)
    rng = np.random.default_rng(0)
    points[10:30, 10:30] += rng.uniform(-10, 10, (20, 20, 3))
    move(ground, points)
    bpy.context.view_layer.update()
    found = heights(export())
    for row, column in rng.integers(8, 32, (40, 2)):
        above = (-1000 + 31.25 * column + 1e-3, 1000 - 31.25 * row + 2e-3, 500)
        assert found[row, column] == pytest.approx(ground.ray_cast(above, (0, 0, -1))[1].z, abs=0.02)


def test_an_applied_transform_changes_nothing(ground, export):
    before = export()
    ground.location = (5000, -300, 0)
    ground.rotation_euler.z = 0.7
    ground.scale = (0.1, 0.1, 0.1)
    bpy.context.view_layer.update()
    with bpy.context.temp_override(selected_editable_objects=[ground]):
        bpy.ops.object.transform_apply()
    assert ground.data.vertices[0].co.x > 4000
    after = export()
    assert np.allclose(heights(after), heights(before), atol=0.01)
    assert np.array_equal(picture(after, "roads.png"), picture(before, "roads.png"))


def test_a_hole_is_filled_with_a_warning(ground, export):
    height = points_of(ground)[..., 2]
    is_cut = np.zeros((SIZE, SIZE), bool)
    is_cut[20:30, 20:30] = True
    edited = bmesh.new()
    edited.from_mesh(ground.data)
    bmesh.ops.delete(edited, geom=[vertex for vertex in edited.verts if is_cut.flat[vertex.index]])
    edited.to_mesh(ground.data)
    folder = export()
    assert "ground-filled" in codes(folder) and np.allclose(heights(folder)[~is_cut], height[~is_cut], atol=0.01)


def test_without_its_mesh_a_terrain_is_exported_as_generated(generated, export):
    height = points_of(generated)[..., 2]
    generated.data.clear_geometry()
    emptied = export()
    bpy.data.objects.remove(generated)
    for folder in (emptied, export()):
        assert codes(folder) == ["edits-left-out"] and np.allclose(heights(folder), height, atol=0.01)


def test_a_released_terrain_needs_its_mesh_but_not_its_empties(released, export):
    bpy.data.objects.remove(bpy.data.objects["island 1"])
    folder = export()
    assert TerrainResult.read(folder).regions == [] and picture(folder, "roads.png").any()
    released.data.attributes.remove(released.data.attributes["mask_sea"])
    with pytest.raises(RuntimeError, match="lost the vertex attribute mask_sea"):
        grid_letters()
    bpy.data.objects.remove(released)
    with pytest.raises(RuntimeError, match="no data but its mesh"):
        export()


def test_damaged_files_in_the_scene_are_refused(generated, export):
    packed = terrain()[0]["levelsmith_terrain"]
    packed["files"] = packed["files"][:-100]
    with pytest.raises(RuntimeError, match="is damaged; generate the terrain again"):
        export()


def test_another_size_says_when_it_is_not_the_same_terrain(generated, export, capfd):
    folder = export(size=129)
    assert heights(folder).shape == (129, 129) and codes(folder) == []
    before = heights(folder)[0, 0]
    generated.data.vertices[0].co.z += 50
    assert heights(export(size=129))[0, 0] == pytest.approx(before + 50, abs=0.1)
    change_the_seed()
    assert "generator-changed" in codes(export(size=129))
    assert "Warning: The export is not the terrain in the scene" in capfd.readouterr().out


def test_another_size_of_a_released_terrain_is_checked_against_its_mesh(released, export):
    change_the_seed()
    assert codes(export(size=129)) == ["generator-changed"]


def test_a_released_variant_is_loaded_from_its_files(settings, tmp_path):
    shutil.copytree(STORED / "variants", tmp_path / "moved")
    run = tmp_path / "moved/terrain-world-0000"
    height = np.load(run / "height.npy") * 2
    np.save(run / "height.npy", height)
    settings.batch.folder = str(tmp_path / "moved")
    settings.batch.filter = "terrain"
    ops.load_variant()
    collection, record = terrain()
    assert np.array_equal(points_of(ground_of(collection))[..., 2], height) and record.details["quest"]
    assert len(bpy.data.objects["Rivers"].data.splines) == 7 and "sea 1 water" in bpy.data.objects
    assert np.array_equal(grid_letters() == "W", np.load(run / "water.npy"))
    (run / "water.npy").unlink()
    with pytest.raises(RuntimeError, match=r"water\.npy is missing"):
        ops.load_variant()


def test_a_moved_variant_has_its_worlds_dungeons_and_cameras(settings, tmp_path):
    home = tmp_path / "first"
    home.mkdir()
    (home / "world.toml").write_text(WITH_DUNGEON.replace("count = 2", "count = [2, 3]"), encoding="utf-8")
    (home / "jobs.toml").write_text("[[job]]\ncommand = 'terrain world.toml --size 65 --worlds 2 --road-camera'")
    assert main(["batch", str(home / "jobs.toml"), "--no-preview", "--out", str(home / "out")]) == 0
    settings.batch.folder = str((home / "out").rename(tmp_path / "alone"))
    shutil.rmtree(home)
    ops.load_variant()
    loaded = results_in(bpy.context.scene)
    assert [record.kind for _, record in loaded] == ["terrain", "terrain 2"]
    for collection, record in loaded:
        assert any(one.type == "CAMERA" for one in collection.objects) and "dungeon of" in record.details["quest"]
        assert any("module" in one for one in collection.all_objects)
