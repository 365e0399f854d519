"""A terrain comes back from its files, wherever they are, and is not generated again."""

import dataclasses
import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
import shapely

from levelsmith.engine.commands.cli import main
from levelsmith.engine.commands.job import Request
from levelsmith.engine.commands.registry import execute
from levelsmith.engine.digests import digest
from levelsmith.engine.dungeons.result import DungeonResult
from levelsmith.engine.errors import InputError
from levelsmith.engine.notes import Subject
from levelsmith.engine.results import SCENE_FOLDER, read_result, write_result
from levelsmith.engine.templates import resolve
from levelsmith.engine.terrain.result import TerrainResult
from levelsmith.engine.terrain.scene_arrays import scene_arrays
from levelsmith.engine.terrain.settings import TerrainSettings
from levelsmith.engine.terrain.stored import read_terrain
from levelsmith.engine.terrain.surface import dress
from levelsmith.engine.terrain.terrain import build_terrain
from levelsmith.engine.terrain.world_file import load_world, parse_world
from support.samples import STORED

SMALL_WORLD = (STORED / "world.toml").read_text(encoding="utf-8")
RELEASED = (STORED / "terrain", STORED / "variants" / "terrain-world-0000")


def run(*line):
    return main([*map(str, line), "--no-preview"])


def reopen(stored, folder):
    folder.mkdir()
    return execute(Request("terrain", "gone.toml", preview=False, for_scene=True, stored=str(stored)), folder)


def edit_result(folder, **keys):
    write_result(folder, read_result(folder) | keys)


@pytest.fixture(scope="module")
def archipelago(tmp_path_factory):
    folder = tmp_path_factory.mktemp("archipelago")
    assert run("terrain", "archipelago", "--size=257", "--seed=2", "--road-camera", "--export", "--out", folder) == 0
    return folder


@pytest.fixture(scope="module")
def built():
    return build_terrain(load_world(resolve("archipelago")), TerrainSettings(size=257), seed=2)


@pytest.fixture
def copy(archipelago, tmp_path):
    return shutil.copytree(archipelago, tmp_path / "copy")


def test_the_result_reads_what_it_wrote(archipelago):
    result = TerrainResult.read(archipelago)
    assert result.roads and result.rivers and result.journey.stops and result.export.size == result.size == 257
    assert json.loads(json.dumps(result.to_json())) == read_result(archipelago)


@pytest.mark.parametrize("folder", RELEASED)
def test_a_released_result_keeps_every_key(folder):
    document = read_result(folder)
    assert TerrainResult.read(folder).to_json() == document | {"note_details": []}


def test_the_result_is_read_with_numpy_alone():
    script = "import sys, levelsmith.engine.terrain.result; assert not {'shapely', 'scipy'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_note_names_its_region(tmp_path):
    (tmp_path / "world.toml").write_text(SMALL_WORLD.replace("size = [900, 1100]", "size = 900\nheight = [0, 3000]"))
    assert run("terrain", tmp_path / "world.toml", "--size=65", "--no-erosion", "--out", tmp_path) == 0
    (note,) = TerrainResult.read(tmp_path).notes
    assert (note.code, note.about) == ("region-too-narrow", (Subject("region", 1),))


def test_a_terrain_comes_back_exactly(copy, built):
    read = read_terrain(copy)
    for field in dataclasses.fields(built):
        if field.name != "covers":
            assert digest(getattr(read, field.name)) == digest(getattr(built, field.name)), field.name
    assert digest(scene_arrays(read, dress(read))) == digest(scene_arrays(built, dress(built)))


def test_a_world_of_one_region_comes_back(tmp_path):
    text = 'root = "land"\n[regions.land]\n'
    (tmp_path / "world.toml").write_text(text)
    assert run("terrain", tmp_path / "world.toml", "--size=17", "--no-erosion", "--out", tmp_path) == 0
    built = build_terrain(parse_world(text), TerrainSettings(size=17, no_erosion=True))
    assert np.array_equal(dress(read_terrain(tmp_path)).colours, dress(built).colours)
    edit_result(tmp_path, shapes=None)
    assert np.array_equal(dress(read_terrain(tmp_path)).colours, dress(built).colours)


def test_without_stored_shapes_the_look_is_near(copy, built):
    edit_result(copy, shapes=None)
    read = read_terrain(copy)
    differences = np.abs(dress(read).colours.astype(int) - dress(built).colours)
    assert differences.mean() < 1 and np.quantile(differences, 0.99) < 12
    assert shapely.hausdorff_distance(read.layout.outlines, built.layout.outlines).mean() < 1.5 * built.grid.cell
    widths = [np.concatenate([river.widths for river in one.rivers]) for one in (read, built)]
    assert np.median(np.abs(widths[0] / widths[1] - 1)) < 0.2


@pytest.mark.parametrize("folder", RELEASED)
def test_a_released_terrain_is_loaded_as_it_was_stored(folder, tmp_path):
    stored = shutil.copytree(folder, tmp_path / "stored")
    edit_result(stored, seed=99)
    terrain, document = read_terrain(stored), read_result(folder)
    for name in ("height", "regions", "water"):
        assert np.array_equal(getattr(terrain, name), np.load(folder / f"{name}.npy"))
    for name in ("roads", "rivers"):
        assert [one.path.tolist() for one in getattr(terrain, name)] == [one["path"] for one in document[name]]
    reopen(stored, tmp_path / "loaded")
    with np.load(tmp_path / "loaded" / SCENE_FOLDER / "terrain.npz") as arrays:
        assert np.array_equal(arrays["height"], terrain.height)
    with np.load(tmp_path / "loaded" / SCENE_FOLDER / "scenery.npz") as arrays:
        assert sum(key.startswith("line/Rivers/") for key in arrays) == len(document["rivers"])


def test_an_edit_of_the_heights_comes_through(copy, tmp_path):
    np.save(copy / "height.npy", np.zeros((257, 257)))
    reopen(copy, tmp_path / "loaded")
    with np.load(tmp_path / "loaded" / SCENE_FOLDER / "terrain.npz") as arrays:
        assert not arrays["height"].any()
    assert run("grid", "convert", copy, "--slope=1", "--out", tmp_path / "grid") == 0
    assert read_result(tmp_path / "grid")["states"] == (~np.load(copy / "water.npy")).sum()


def test_the_dungeons_of_moved_worlds_find_their_kit(tmp_path):
    home = tmp_path / "first"
    kit = shutil.copytree(resolve("crypt").parent, home / "kits") / resolve("crypt").name
    shutil.copy(STORED / "graph.json", home)
    world = SMALL_WORLD.replace("size = [900, 1100]", f'size = 1000\ndungeon = "graph.json"\nkit = "kits/{kit.name}"')
    (home / "world.toml").write_text(world.replace("count = 2", "count = [2, 3]"))
    assert run("terrain", home / "world.toml", "--size=65", "--no-erosion", "--worlds=2", "--out", home / "out") == 0
    moved = home.rename(tmp_path / "second")
    assert reopen(moved / "out", tmp_path / "loaded").other_worlds == ["world-2"]
    for world, kits in ((".", "../../kits"), ("world-2", "../../../kits")):
        assert json.loads((moved / "out" / world / "dungeon-1/kit-location.json").read_text())[0] == kits
        assert DungeonResult.read(tmp_path / "loaded" / world / "dungeon-1").layout.kit.folder == str(moved / "kits")
        assert (tmp_path / "loaded" / world / ".for-scene/terrain.npz").is_file()


@pytest.mark.parametrize("name", ["height.npy", "regions.npy", "water.npy", "shapes.npz", "result.json"])
@pytest.mark.parametrize("kept", [None, 0, 20, 1000])
def test_a_missing_or_cut_file_is_named(copy, name, kept):
    content = (copy / name).read_bytes()
    (copy / name).unlink()
    if kept is not None:
        (copy / name).write_bytes(content[:kept])
    with pytest.raises(InputError, match=name):
        read_terrain(copy)


@pytest.mark.parametrize(
    ("name", "values", "fault"),
    [
        ("height.npy", np.zeros((3, 3)), "is not 257 × 257"),
        ("height.npy", np.full((257, 257), np.nan), "not finite"),
        ("regions.npy", np.full((257, 257), 999), "regions that the result lacks"),
        ("water.npy", np.full((257, 257), "wet"), "wrong kind"),
    ],
)
def test_a_raster_that_does_not_fit_is_refused(copy, name, values, fault):
    np.save(copy / name, values)
    with pytest.raises(InputError, match=fault):
        read_terrain(copy)


@pytest.mark.parametrize(
    ("keys", "fault"),
    [
        ({"cell_size": 0}, "cell size"),
        ({"links": [[1, 999]]}, "names a region"),
        ({"roads": [{"link": [1, 2], "path": [[0, 0], [0, 257]], "bridges": []}]}, "not a line of cells"),
        ({"rivers": [{"path": [[0, 0], [0, 1]], "joins_at": 3}]}, "outside its own path"),
        ({"rivers": [{"path": [[0, 0], [0, 1]], "joins_at": 2}]}, "another terrain"),
        ({"other_worlds": ["../elsewhere"]}, "outside its own folder"),
        ({"world": SMALL_WORLD}, "lacks the type"),
        ({"regions": 3}, "wrong kind"),
    ],
)
def test_a_result_that_does_not_hold_together_is_refused(copy, keys, fault):
    edit_result(copy, **keys)
    with pytest.raises(InputError, match=fault):
        read_terrain(copy)
