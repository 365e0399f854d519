"""The artist's own ground, painted maps, and layers of sculpting."""

import json
import tomllib

import numpy as np
import pytest
import trimesh
from PIL import Image, ImageDraw, TiffImagePlugin

from levelsmith.engine.commands.cli import main
from levelsmith.engine.terrain.layers import Layers, Paint, read_layers, write_layers
from levelsmith.engine.terrain.stored import read_terrain
from support.data import shared
from support.samples import STORED
from support.terrains import Built, land_with

NORTH, EAST = np.meshgrid(np.linspace(1, 0, 257), np.linspace(0, 1, 257), indexing="ij")
HEIGHTS = (300 + 500 * NORTH + 200 * EAST**2 + 40 * np.sin(9 * EAST) * np.cos(7 * NORTH)).astype(np.float32)
SHADES = np.round((HEIGHTS - 200) / 1000 * 65535).astype(np.uint16)
RANGE = "low = 200\nhigh = 1200\n"
BARE = "rivers = 0\n" + land_with()


def on_ground(file, keys="", world=BARE):
    return f'{world}[ground]\nfile = "{file}"\n{keys}'


def write_geotiff(path, heights, scale, keys, north=0.0, void=None):
    tags = TiffImagePlugin.ImageFileDirectory_v2()
    tags[33550], tags[33922] = (*scale, 0.0), (0.0, 0.0, 0.0, 0.0, north, 0.0)
    tags[34735] = (1, 1, 0, len(keys), *(part for key, value in keys.items() for part in (key, 0, 1, value)))
    if void is not None:
        tags[42113] = str(void)
    Image.fromarray(heights).save(path, tiffinfo=tags, compression="tiff_lzw")


def write_mesh(path):
    corner = np.arange(257**2).reshape(257, 257)[:-1, :-1].reshape(-1, 1)
    faces = (corner + np.array([0, 257, 258, 0, 258, 1])).reshape(-1, 3)
    trimesh.Trimesh(np.dstack([4000 * EAST + 900, HEIGHTS, -4000 * NORTH]).reshape(-1, 3), faces).export(path)


@pytest.mark.parametrize(
    ("file", "keys", "write"),
    [
        ("h.png", RANGE, lambda path: Image.fromarray(SHADES).save(path)),
        ("h.tif", RANGE, lambda path: Image.fromarray(SHADES).save(path)),
        ("h.raw", RANGE, lambda path: SHADES.astype("<u2").tofile(path)),
        ("mac.raw", RANGE, lambda path: SHADES.astype(">u2").tofile(path)),
        ("h.r32", "", lambda path: HEIGHTS.tofile(path)),
        ("h.npy", "", lambda path: np.save(path, HEIGHTS)),
        ("h.glb", "", write_mesh),
        (
            "feet.tif",
            "",
            lambda path: write_geotiff(
                path, HEIGHTS / np.float32(0.3048), [4000 / 256 / 0.3048] * 2, {1024: 1, 3076: 9002, 4099: 9002}
            ),
        ),
        (
            "degrees.tif",
            "",
            lambda path: write_geotiff(path, HEIGHTS, [0.00028072, 0.00014036], {1024: 2}, north=60.018),
        ),
    ],
)
def test_each_kind_of_file_gives_its_heights(tmp_path, file, keys, write):
    write(tmp_path / file)
    built = Built(tmp_path, on_ground(file, keys))
    assert np.abs(built.height - HEIGHTS).max() < 0.05 and built.result["extent"] == pytest.approx(4000, rel=1e-3)
    assert built.result["notes"] == []


def test_voids_are_filled_and_said(tmp_path):
    holed = HEIGHTS.copy()
    holed[100:112, 50:70] = -9999
    write_geotiff(tmp_path / "h.tif", holed, [30.0, 30.0], {1024: 1}, void=-9999)
    built = Built(tmp_path, on_ground("h.tif"))
    assert np.abs(built.height - HEIGHTS).max() < 15 and built.cell == 30 and built.codes() == ["ground-voids"]


def test_a_real_survey_takes_towns_rivers_and_roads_and_stays_itself(tmp_path):
    survey = shared("heights/bigtujunga.tif")
    world = land_with(lake="size = 600", town='size = 500, next = ["village"]', village="size = 400")
    world += (
        '[[rules]]\neach = "village"\nabove = "town"\nby = 200\n[[lines]]\nkind = "river"\nfrom = "east"\nto = "lake"\n'
    )
    built = Built(tmp_path, on_ground(survey.as_posix(), world=world), "--size", 643)
    change = np.abs(built.height - np.asarray(Image.open(survey))[:, 277:920])
    assert built.faults() == [] and built.cell == 30 and "ground-cropped" in built.codes()
    assert np.median(change) < 0.01 and np.quantile(change, 0.9) < 10
    (tmp_path / "world.toml").unlink()
    assert read_terrain(built.folder).world.climate.extent == 19260


def test_a_sea_takes_its_coast_from_the_ground(tmp_path):
    island = 300 - 900 * np.hypot(NORTH - 0.5, 1.3 * (EAST - 0.4))
    np.save(tmp_path / "h.npy", island)
    world = 'root = "sea"\n[regions]\nsea = { contains = ["island"] }\nisland = { contains = ["town"] }\n'
    world += "town = { count = 1 }\n"
    built = Built(tmp_path, on_ground("h.npy", "sea_level = 20", world))
    assert built.faults() == [] and (built.water != (island < 20)).mean() < 0.005


@pytest.mark.parametrize(
    ("file", "keys", "write", "message"),
    [
        ("h.png", "", lambda path: Image.fromarray(SHADES).save(path), "set the ground's `low` and `high`"),
        ("h.png", RANGE, lambda path: Image.new("RGB", (9, 9), "red").save(path), "is in colour"),
        ("h.png", RANGE, lambda path: path.write_bytes(b"\x89PNG\r\n\x1a\n cut"), "is damaged"),
        ("h.raw", RANGE, lambda path: SHADES[:200].tofile(path), "is not a square"),
        ("h.npy", "", lambda path: np.save(path, np.zeros((4, 4, 4))), "rows and columns"),
        ("h.npy", "", lambda path: np.save(path, np.full((9, 9), np.nan)), "hardly any heights"),
        ("h.npy", "", lambda path: None, "There is no file"),
    ],
)
def test_ground_that_cannot_be_used_is_refused_with_its_cause(tmp_path, capsys, file, keys, write, message):
    write(tmp_path / file)
    Built(tmp_path, on_ground(file, keys), status=2)
    assert message in capsys.readouterr().err


def paint_map(path):
    picture = Image.new("RGB", (1000, 1000), "#3a6fc4")
    draw = ImageDraw.Draw(picture)
    draw.polygon([(80, 200), (400, 80), (999, 100), (999, 700), (650, 900), (150, 850)], "#86b85a", "black", 3)
    draw.ellipse((430, 60, 800, 380), "#8a7a68")
    draw.ellipse((150, 300, 420, 700), "#245c28")
    draw.ellipse((240, 430, 330, 560), "#3a6fc4")
    draw.ellipse((580, 560, 640, 620), "#d02020")
    draw.text((470, 470), "The Old Kingdom", "black", font_size=28)
    picture.save(path)


@pytest.mark.parametrize("file", ["map.png", "map.jpg"])
def test_a_painted_map_gives_all_of_its_regions(tmp_path, file):
    paint_map(tmp_path / file)
    assert main(["terrain", str(tmp_path / file), "--size=257", "--no-preview", "--out", str(tmp_path / "out")]) == 0
    result = json.loads((tmp_path / "out/result.json").read_text(encoding="utf-8"))
    regions, ids = result["regions"], np.load(tmp_path / "out/regions.npy")
    nesting = {region["type"]: regions[region["parent"]]["type"] for region in regions[1:]}
    assert nesting == {"land": "sea", "mountain": "land", "forest": "land", "lake": "forest", "city": "land"}
    places = {"mountain": (55, 157), "lake": (127, 73), "city": (151, 156), "land": (128, 255), "sea": (250, 5)}
    assert len(regions) == 6 and {name: regions[ids[cell]]["type"] for name, cell in places.items()} == {
        n: n for n in places
    }
    assert tomllib.loads(result["world"])["map"].endswith(file)


def test_a_world_names_its_paints_and_adds_regions_by_rule(tmp_path):
    paint_map(tmp_path / "map.png")
    world = 'root = "sea"\nmap = "map.png"\n[regions]\nsea = { paint = "#3a6fc4" }\n'
    world += 'land = { paint = "#86b85a", contains = ["castle"] }\n'
    world += (
        'marsh = { paint = "#245c28" }\ndesert = { paint = "#ffff00" }\ncastle = { count = 2, next = ["castle"] }\n'
    )
    built = Built(tmp_path, world)
    assert built.mask("marsh")[100, 73] and len(built.result["roads"]) == 1
    assert built.codes() == ["paint-not-found", "paint-unknown"]


TWO_TOWNS = (
    land_with(town='next = ["village"], at = "west"', village='at = "east"')
    + '[[rules]]\neach = "town"\nsees = "village"\n'
)
WALL = (160 * np.exp(-(((EAST - 0.5) / 0.03) ** 2)) * (NORTH > 0.06)).astype(np.float32)


@pytest.mark.parametrize("size", [257, 513])
def test_a_sculpt_is_laid_over_the_terrain_and_what_it_breaks_is_named(tmp_path, size):
    write_layers(Layers(WALL), tmp_path / "layers.npz")
    bare = Built(tmp_path, TWO_TOWNS, "--size", size)
    sculpted = Built(tmp_path, TWO_TOWNS, "--size", size, "--layers", tmp_path)
    step = size // 257 + 1 if size > 257 else 1
    assert np.allclose((sculpted.height - bare.height)[::step, ::step], WALL, atol=0.01)
    notes = " ".join(sculpted.result["notes"])
    assert '"town sees village"' in notes and "road_grade" in notes
    settled = Built(tmp_path, TWO_TOWNS, "--size", size, "--layers", tmp_path, "--settle")
    assert settled.faults() == ["broken: {'each': 'town', 'sees': 'village'}"] and settled.codes() == [
        "broken-by-sculpt"
    ]


def test_later_layers_lie_over_earlier_ones_of_any_size():
    def stripe(size, value, columns):
        painted = np.zeros((size, size), bool)
        painted[:, columns] = True
        return {"mask_land": Paint(np.full((size, size), value, np.uint8), painted)}

    both = Layers(np.ones((9, 9), np.float32), stripe(9, 10, np.s_[3:6])).after(
        Layers(np.ones((17, 17), np.float32), stripe(17, 200, np.s_[:9]))
    )
    assert np.allclose(both.sculpt_at(17), 2)
    assert both.painted("mask_land", np.zeros((17, 17), np.uint8))[5, [1, 8, 15]].tolist() == [200, 10, 0]


def test_stored_layers_open_and_damaged_ones_are_refused(tmp_path, capsys):
    stored = STORED.with_name("format-2") / "layers.npz"
    layers = read_layers(stored)
    assert layers.sculpt.max() == 25 and layers.paints["mask_land"].is_painted.sum() == 9
    (tmp_path / "layers.npz").write_bytes(stored.read_bytes()[:300])
    Built(tmp_path, land_with(), "--layers", tmp_path / "layers.npz", status=2)
    assert "layers.npz is damaged" in capsys.readouterr().err
