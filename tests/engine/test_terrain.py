"""From a graph to ground, judged on the files that are written."""

import json
import shutil

import numpy as np
import pytest
import shapely
import trimesh
from PIL import Image
from scipy import ndimage

from levelsmith.engine.commands.cli import main
from levelsmith.engine.templates import resolve
from support.world_checker import LEVEL_TYPES, TEMPLATES, faults

PAPER = resolve("paper").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def generate(tmp_path_factory):
    def run(world, *options, status=0):
        folder = tmp_path_factory.mktemp("terrain")
        (folder / "world.toml").write_text(world, encoding="utf-8")
        line = ["terrain", folder / "world.toml", "--size", 257, "--no-preview", "--out", folder, *options]
        assert main(list(map(str, line))) == status
        return folder

    return run


@pytest.fixture(scope="module")
def paper(generate):
    return generate(PAPER)


def rasters(folder):
    return [np.load(folder / f"{name}.npy") for name in ("height", "regions", "water")]


def result(folder):
    return json.loads((folder / "result.json").read_text(encoding="utf-8"))


def of_type(folder, name):
    return np.isin(rasters(folder)[1], [r["id"] for r in result(folder)["regions"] if r["type"] == name])


@pytest.mark.parametrize("name", TEMPLATES)
@pytest.mark.parametrize(("seed", "size"), [(1, 129), (2, 257), (3, 400)])
def test_every_rule_holds_on_the_ground(generate, name, seed, size):
    world = resolve(name).read_text(encoding="utf-8")
    assert faults(generate(world, "--seed", seed, "--size", size), world, LEVEL_TYPES) == []


def test_water_and_land_nest_in_each_other(generate):
    world = (
        'root = "land"\n[regions.land]\ncontains = ["lake", "town"]\n[regions.lake]\ncount = 1\ncontains = ["isle"]\n'
        '[regions.isle]\ncount = 1\ncontains = ["town", "pond"]\n[regions.pond]\ncount = 1\n'
        '[regions.town]\ncount = 4\nnext = ["town"]\n[[rules]]\nname = "a"\neach = "isle"\nhas = "town"\nmin = 2\n'
    )
    assert faults(generate(world), world, ["town"]) == []


@pytest.mark.parametrize("damage", ["split", "flood", "bump", "dam", "rule"])
def test_the_checker_notices_damage(paper, tmp_path, damage):
    shutil.copytree(paper, tmp_path, dirs_exist_ok=True)
    (height, ids, water), found = rasters(paper), result(paper)
    road, river = found["roads"][0]["path"], found["rivers"][0]["path"]
    raster, cell, value = {
        "split": (ids, (2, 2), 1),
        "flood": (water, road[len(road) // 2], True),
        "bump": (height, road[0], 999),
        "dam": (height, river[2], 999),
        "rule": (water, (0, 0), True),
    }[damage]
    raster[tuple(cell)] = value
    for name, values in (("height", height), ("regions", ids), ("water", water)):
        np.save(tmp_path / name, values)
    assert faults(paper, PAPER, LEVEL_TYPES) == []
    assert faults(tmp_path, PAPER + "min = 1" * (damage == "rule"), LEVEL_TYPES)


def test_a_preview_predicts_the_final_terrain(generate, paper):
    (coarse, coarse_ids, _), (fine, fine_ids, _) = rasters(paper), rasters(generate(PAPER, "--size", 1025))
    assert (coarse_ids == fine_ids[::4, ::4]).mean() > 0.998
    assert np.corrcoef(coarse.ravel(), fine[::4, ::4].ravel())[0, 1] > 0.995


def test_the_same_seed_gives_the_same_bytes(generate, paper):
    assert all(map(np.array_equal, rasters(paper), rasters(generate(PAPER))))


def test_the_land_has_its_forms(paper):
    (height, _, water), found = rasters(paper), result(paper)
    assert height[of_type(paper, "mountain")].mean() > 2 * height[of_type(paper, "continent")].mean()
    offshore = ndimage.distance_transform_edt(of_type(paper, "sea"))
    depths = [height[(offshore > low) & (offshore < low + 2)].mean() for low in (0, 4, 8, 16)]
    assert depths == sorted(depths, reverse=True) and depths[0] > -5
    steps = np.concatenate([np.diff(river["path"], axis=0) for river in found["rivers"]])
    assert len(np.unique(steps, axis=0)) == 8
    assert np.abs(np.diff(height, axis=0))[water[1:] != water[:-1]].mean() < 0.3 * found["cell_size"]


def test_locks_keep_their_part(generate, paper):
    def graph(folder):
        return [(region["type"], region["parent"]) for region in result(folder)["regions"]], result(folder)["links"]

    same_graph, same_layout = (generate(PAPER, "--seed", 5, f"--{part}-seed", 0) for part in ("graph", "layout"))
    assert graph(same_graph) == graph(paper) and not np.array_equal(rasters(same_graph)[1], rasters(paper)[1])
    assert np.array_equal(rasters(same_layout)[1], rasters(paper)[1])
    assert np.abs(rasters(same_layout)[0] - rasters(paper)[0]).mean() > 3


@pytest.mark.parametrize(("kind", "scale"), [("continent", 1), ("lake", 0.25)])
@pytest.mark.parametrize("seed", [0, 1])
def test_a_drawn_outline_is_kept(generate, kind, scale, seed):
    points = scale * np.array([[-1500, -900], [300, -1200], [900, 100], [-200, 300], [-500, 1300], [-1400, 800]])
    world = f'{PAPER}\n[[outlines]]\ntype = "{kind}"\npoints = {points.tolist()}\nexact = true\n'
    folder = generate(world, "--seed", seed)
    line = np.linspace(-2000, 2000, 257)
    drawn = shapely.contains_xy(shapely.Polygon(points), line, -line[:, None])
    assert (ndimage.binary_fill_holes(of_type(folder, kind)) != drawn).sum() < 0.01 * drawn.sum()
    assert faults(folder, world, LEVEL_TYPES) == []


def test_several_worlds_get_a_folder_each(generate):
    folder = generate(PAPER, "--worlds", 3, "--size", 129, "--no-erosion")
    assert result(folder)["other_worlds"] == ["world-2", "world-3"]
    assert faults(folder / "world-3", PAPER, LEVEL_TYPES) == []


def test_too_few_samples_get_a_size_that_works(generate, capsys):
    folder = generate(PAPER, "--size", 33, status=2)
    assert [file.name for file in folder.iterdir()] == ["world.toml"]
    size = int(capsys.readouterr().err.split("a size of ")[1].split()[0])
    assert faults(generate(PAPER, "--size", size), PAPER, LEVEL_TYPES) == []


def test_exports_hold_the_heights(generate):
    folder = generate(PAPER, "--export")
    height, about = rasters(folder)[0], result(folder)["export"]
    steps = np.asarray(Image.open(folder / "height.png"))
    assert np.array_equal(steps.ravel(), np.fromfile(folder / "height.raw", "<u2"))
    assert np.abs(about["low"] + steps / 65535 * (about["high"] - about["low"]) - height).max() < 0.01
    splats = np.dstack([np.asarray(Image.open(folder / name)) for name in about["splats"]]).astype(int)
    assert np.abs(splats.sum(axis=2) - 255).max() <= 4
    names = [name for group in about["splats"].values() for name in group]
    assert splats[..., names.index("lake")][of_type(folder, "lake")].min() == 255
    mesh = trimesh.load_mesh(folder / "terrain.glb", process=False)
    assert np.allclose(mesh.vertices[:, 1], height.ravel()) and (mesh.face_normals[:, 1] > 0).all()


def test_other_sizes_export_at_the_next_power_of_two(generate):
    assert Image.open(generate(PAPER, "--size", 200, "--export") / "height.png").size == (257, 257)


@pytest.mark.parametrize("seed", [12, 13])
def test_rivers_that_run_close_together_stay_in_the_ground(generate, seed):
    world = resolve("alpine").read_text(encoding="utf-8")
    assert faults(generate(world, "--seed", seed, "--size", 513), world) == []


def test_a_lake_leaves_the_sea_floor_alone_and_a_lowered_height_is_noted(generate):
    world = 'root = "sea"\nregions.sea.contains = ["island"]\nregions.lake = { count = 1, size = 1400 }\n'
    world += 'regions.island = { count = 1, size = 2400, contains = ["lake", "peak"] }\n'
    folder = generate(world + "regions.peak = { count = 1, height = [1500, 2000] }", "--seed", 1)
    offshore = ndimage.binary_erosion(of_type(folder, "sea"), iterations=8)
    assert rasters(folder)[0][offshore].max() < -1
    assert any("peak 1 is wide enough for only" in note for note in result(folder)["notes"])
