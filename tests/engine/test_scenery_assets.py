"""The artist's own plants and buildings, from a folder or a TOML file."""

import shutil

import numpy as np
import pytest
import trimesh
from PIL import Image

from levelsmith.engine.commands.batches.inputs import Inputs
from levelsmith.engine.commands.job import Request
from levelsmith.engine.errors import InputError
from levelsmith.engine.terrain.scenery.assets import read_assets
from support.data import shared
from support.samples import STORED
from support.shipped import WITHOUT_DUNGEON, Shipped
from support.terrains import land_with

SMALL = "--size", 65, "--engine", "gltf"


def write_box(path, width, height, at=(0, 0, 0)):
    path.parent.mkdir(parents=True, exist_ok=True)
    trimesh.creation.box((width, height, width)).apply_translation(np.add(at, [0, height / 2, 0])).export(path)


def shipped_with(folder, slots, world=WITHOUT_DUNGEON):
    (folder / "assets.toml").write_text(slots, encoding="utf-8")
    return Shipped.run(folder, world, *SMALL, "--assets", folder / "assets.toml")


def test_a_bought_folder_is_sorted_by_name_and_keeps_its_true_size(tmp_path):
    shipped = Shipped.run(tmp_path, WITHOUT_DUNGEON, *SMALL, "--assets", shared("nature"))
    models, rows = shipped.instances()
    slots = {name.split("_")[2].removesuffix("model").rstrip("1234"): name.split("_")[0] for name in models}
    assert slots == {
        **{"Tree": "trees", "Bush": "bushes", "Grass": "grass", "Rock": "rocks"},
        **{"House": "houses", "Inn": "houses", "BellTower": "landmarks", "Well": "props"},
    }
    assert 0.85 <= rows[:, 4].min() <= rows[:, 4].max() <= 1.15 and any(
        "houses are only" in note for note in shipped.result["notes"]
    )
    exported = trimesh.load(shipped.folder / "models/trees_1_Tree1model.glb")
    assert exported.extents == pytest.approx(trimesh.load(shared("nature/Tree1.glb")).extents, abs=1e-3)


def test_large_models_get_the_room_that_they_need(tmp_path):
    write_box(tmp_path / "boulder.glb", 9, 6)
    write_box(tmp_path / "barn.glb", 14, 9, at=(40, 5, -30))
    shipped = shipped_with(tmp_path, '[rocks]\nmodels = "boulder.glb"\ndensity = 20\n[houses]\nmodels = "b*n.glb"\n')
    rocks, houses = (shipped.instances(slot)[1] for slot in ("rocks", "houses"))
    ways = np.concatenate([one["points"] for kind in ("roads", "streets", "rivers") for one in shipped.splines[kind]])

    def least(first, second):
        distances = np.linalg.norm(first[:, None, [0, 2]] - second[:, [0, 2]], axis=2)
        return distances[distances > 0].min()

    assert len(rocks) > 50 and least(rocks, rocks) > 9 * 2**0.5 and least(rocks, ways) > 0.85 * 4.5 * 2**0.5
    assert len(houses) > 8 and least(houses, houses) > 14 and least(houses, ways) > 7
    assert trimesh.load(shipped.folder / "models/houses_1_barnmodel.glb").bounds.tolist() == [[-7, 0, -7], [7, 9, 7]]


def test_density_size_slope_and_a_mask_are_obeyed(tmp_path):
    Image.fromarray(np.repeat(np.uint8([[0, 255]]), 32, axis=1)).save(tmp_path / "east.png")
    shipped = shipped_with(
        tmp_path, '[trees]\nmask = "east.png"\nsize = [0.5, 0.6]\nslope = 6\n[bushes]\ndensity = 0\n'
    )
    _, trees = shipped.instances("trees")
    assert len(trees) > 500 and trees[:, 0].min() > -20 and 0.5 <= trees[:, 4].min() <= trees[:, 4].max() <= 0.6
    rows, columns = ((trees[:, [2, 0]] + 450) / 900 * 64).round().astype(int).T
    assert np.quantile(shipped.picture("slope.png")[rows, columns], 0.9) / 255 * 90 < 8
    assert not shipped.instances("bushes")[0]


def test_clumping_gathers_trees_without_changing_their_number_much(tmp_path_factory):
    counts = []
    for clumping in (0, 1):
        shipped = shipped_with(
            tmp_path_factory.mktemp("wood"), f"trees.clumping = {clumping}", "extent = 2000\n" + land_with()
        )
        counts.append(np.histogram2d(*shipped.instances("trees")[1][:, [0, 2]].T, bins=25)[0])
    assert counts[1].std() > 3 * counts[0].std() and counts[1].sum() == pytest.approx(counts[0].sum(), rel=0.35)


def test_a_castle_has_walls_a_keep_and_a_gate_that_its_road_passes(tmp_path):
    world = "extent = 700\nrivers = 0\n" + land_with(castle='size = 130, next = ["village"]', village="size = 110")
    shipped = Shipped.run(tmp_path, world, "--size", 129, "--engine", "gltf")
    walls = trimesh.load(shipped.folder / "terrain.glb").geometry["Castle Walls"]
    (keep,) = shipped.instances("keeps")[1]
    bearings = np.angle((walls.vertices - keep[:3]) @ [1, 0, 1j])
    assert np.histogram(bearings, 12, (-np.pi, np.pi))[0].all() and all(
        shipped.walked(shipped.splines["roads"][0]["points"])
    )


@pytest.mark.parametrize(
    "keys", ["extent = 60", "extent = 200000", "snow_line = -100", "road_grade = 1", "rivers = 1\nextent = 300"]
)
def test_odd_worlds_get_scenery_too(tmp_path, keys):
    world = keys + "\n" + land_with(village='next = ["farm"]', farm="", hill="houses = 0.2")
    shipped = Shipped.run(tmp_path, world, "--size", 129, "--engine", "unity", "--views")
    assert np.isfinite(shipped.instances()[1]).all() and "Summit" in [view["name"] for view in shipped.result["views"]]


def test_names_and_folders_decide_the_slot(tmp_path):
    for name in ("Palm_Tree_2", "Palm_Tree_10", "StoneHouse", "trees/tall", "SM_Rocks01", "sword", ".hidden/rock"):
        write_box(tmp_path / f"{name}.glb", 5, 5)
    assets = read_assets(tmp_path)
    assert {slot: [model.name for model in models] for slot, models in assets.models.items()} == {
        "palms": ["Palm_Tree_2", "Palm_Tree_10"],
        "houses": ["StoneHouse"],
        "trees": ["tall"],
        "rocks": ["SM_Rocks01"],
    }
    assert [note.code for note in assets.notes] == ["unsorted-models"] and "sword.glb" in assets.notes[0]


@pytest.mark.parametrize(
    ("slots", "fault"),
    [
        ("[tree]", 'Line 1 .* did you mean "trees"'),
        ("[trees]\n\ndensity = -1", "Line 3 .* density must be"),
        ("[trees]\nsize = [2, 1]", "a range such as"),
        ('[trees]\nmodels = "none/*.glb"', "There is no .glb"),
        ('[trees]\nmodels = "cut.glb"', "cut.glb"),
        ('[trees]\nmodels = "giant.glb"', "centimetres"),
        ('[trees]\nmask = "cut.glb"', "no picture"),
        ("trees = 3", "expected a table"),
    ],
)
def test_a_fault_in_the_assets_is_named(tmp_path, slots, fault):
    write_box(tmp_path / "giant.glb", 600, 1200)
    shutil.copy(tmp_path / "giant.glb", tmp_path / "cut.glb")
    with (tmp_path / "cut.glb").open("r+b") as file:
        file.truncate(200)
    (tmp_path / "assets.toml").write_text(slots)
    with pytest.raises(InputError, match=fault):
        read_assets(tmp_path)


def test_a_stored_file_of_slots_opens_and_a_batch_knows_its_models(tmp_path):
    shutil.copy(STORED.parent / "format-2/assets.toml", tmp_path)
    for name in ("nature/Tree1.glb", "nature/Other.glb", "village/Inn.glb"):
        write_box(tmp_path / name, 5, 5)
    assets = read_assets(tmp_path)
    assert assets.settings["trees"].values() == {"density": 1.5, "size": (1.5, 2.5), "slope": 30, "clumping": 0.9}
    assert assets.settings["houses"].size == (2.5, 2.5) and [len(models) for models in assets.models.values()] == [1, 1]
    files = Inputs(tmp_path, tmp_path / "out").files(Request("terrain", "valley", {"assets": "assets.toml"}))
    assert {file.name for file in files} == {"assets.toml", "Tree1.glb", "Inn.glb"}
