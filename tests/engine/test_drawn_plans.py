"""Pictures of buildings, with all that is drawn on them besides their walls."""

import numpy as np
import pytest
import shapely
from PIL import Image, ImageDraw

from levelsmith.engine.commands.cli import main
from levelsmith.engine.errors import InputError
from levelsmith.engine.maps.load import load_map
from levelsmith.engine.maps.settings import MapSettings
from levelsmith.engine.results import read_result
from support.checker import overlap
from support.data import shared
from support.flats import Flat, framed, lit, negative, on_sheet
from support.plans import HOUSE, STYLES


def busy(**sizes):
    return Flat(**sizes).swings().tiles().furniture().numbers().windows().drawn()


DRAWINGS = {
    **{f"swings, walls of {width}": lambda w=width: Flat(w, w).swings().drawn() for width in (2, 4, 6, 14, 24, 36)},
    "swings as heavy as the walls": lambda: Flat(2, 2, line=2).swings().drawn(),
    "heavy swings": lambda: Flat(20, 12, line=3).swings().drawn(),
    "swings and thresholds": lambda: Flat().swings(thresholds=True).drawn(),
    "swings and hollow walls": lambda: Flat().swings().drawn(is_hollow=True),
    "thin partitions": lambda: Flat(14, 2).drawn(),
    "thin partitions and swings": lambda: Flat(14, 2).swings().drawn(),
    "small tiles": lambda: Flat().tiles(9).drawn(),
    "large tiles": lambda: Flat(line=2).tiles(45, room=3).drawn(),
    "tiles everywhere": lambda: Flat().tiles(room=0).tiles(room=1).tiles().tiles(room=3).drawn(),
    "strong colours": lambda: Flat().colours().drawn(),
    "dark greys": lambda: Flat().colours("#606060", "#a0a0a0", "#707070").drawn(),
    "colours, swings and grey walls": lambda: Flat().colours("pink", "gold", "skyblue").swings().drawn("#505050"),
    "small numbers": lambda: Flat().numbers(12, ("2", "5", "6", "9")).drawn(),
    "large numbers": lambda: Flat().numbers(48, ("1", "4", "7", "10")).drawn(),
    "numbers among thin walls": lambda: Flat(2, 2).numbers().drawn(),
    "all of it": busy,
    "all of it, large": lambda: busy(zoom=3, line=2),
    "all of it, in colour": lambda: Flat().colours("tan", "pink", "skyblue").swings().tiles().windows().drawn(),
}
TREATMENTS = {
    "a slope of shade": lambda image: lit(image, lambda x, y: 1 - 0.65 * y),
    "a hard shadow": lambda image: lit(image, lambda x, y: np.where(x + 0.4 * y > 0.7, 0.4, 1)),
    "a phone's shadow": lambda image: lit(
        image, lambda x, y: 1 - 0.65 * np.exp(-20 * ((x - 0.5) ** 2 + (y - 0.5) ** 2))
    ),
    "dark corners": lambda image: lit(image, lambda x, y: 1 - 1.3 * ((x - 0.5) ** 2 + (y - 0.5) ** 2)),
    "a grey hairline": lambda image: framed(image, 1, "#999"),
    "a wide grey border": lambda image: framed(image, 40, "#888"),
    "a blue border": lambda image: framed(image, 8, "#3070c0"),
    "a black hairline": lambda image: framed(image, 1, "black"),
    "a black border": lambda image: framed(image, 15, "black"),
    "a frame": lambda image: framed(image, 2, "black", inset=20),
    "a double frame": lambda image: framed(framed(image, 4, "black", inset=12), 1, "black", inset=22),
    "a large grey sheet": lambda image: on_sheet(image, "#aaa"),
    "a large white sheet": lambda image: on_sheet(image, "white"),
    "negative": negative,
}


def assert_traces(image, flat, folder, least=0.97):
    image.save(folder / "plan.png", compress_level=1)
    loaded = load_map(folder / "plan.png")
    assert overlap(loaded.map.floor, flat.floor) > least, loaded.notes
    assert len(loaded.map.floor.interiors) == len(flat.floor.interiors), loaded.notes
    return loaded


@pytest.mark.parametrize("name", DRAWINGS)
def test_what_is_drawn_on_the_floor_is_no_wall(name, tmp_path):
    flat = DRAWINGS[name]()
    loaded = assert_traces(flat.image, flat, tmp_path)
    assert loaded.notes or not any(word in name for word in ("swings", "tiles", "numbers", "all of it"))


@pytest.mark.parametrize("is_busy", [False, True], ids=["bare", "busy"])
@pytest.mark.parametrize("name", TREATMENTS)
def test_how_the_sheet_was_copied_changes_nothing(name, is_busy, tmp_path):
    flat = busy(line=2) if is_busy else Flat().drawn()
    assert_traces(TREATMENTS[name](flat.image), flat, tmp_path)


@pytest.mark.parametrize("is_negative", [False, True])
@pytest.mark.parametrize("style", ["scan", "robot map"])
def test_a_small_scan_on_a_large_sheet(style, is_negative, tmp_path):
    scan = STYLES[style]().convert("RGB")
    sheet = Image.new("RGB", (4000, 4000), (128, 128, 128) if style == "scan" else (205, 205, 205))
    sheet.paste(scan, (0, 4000 - scan.height))
    (negative(sheet) if is_negative else sheet).save(tmp_path / "scan.png", compress_level=1)
    loaded = load_map(tmp_path / "scan.png")
    assert overlap(loaded.map.floor, HOUSE) > 0.965 and "ignored-specks" in [note.code for note in loaded.notes]


@pytest.mark.parametrize("compression", [None, "tiff_lzw"])
@pytest.mark.parametrize(
    ("orientation", "stored"),
    [(3, Image.ROTATE_180), (5, Image.TRANSPOSE), (6, Image.ROTATE_90), (8, Image.ROTATE_270)],
)
def test_a_tiff_is_turned_as_its_tag_says(orientation, stored, compression, tmp_path):
    flat = Flat().drawn()
    image = flat.image.convert("L").transpose(stored)
    image.save(tmp_path / "plan.tif", tiffinfo={0x0112: orientation}, compression=compression)
    assert overlap(load_map(tmp_path / "plan.tif").map.floor, flat.floor) > 0.999


@pytest.mark.parametrize(("given", "negate"), [("lab.yaml", 0), ("lab.yaml", 1), ("lab.pgm", 0)])
def test_a_robots_yaml_gives_its_scale(given, negate, tmp_path):
    pixels = np.full((300, 400), 205, np.uint8)
    pixels[48:152, 48:252] = 0
    pixels[50:150, 50:250] = 254
    Image.fromarray(255 - pixels if negate else pixels).save(tmp_path / "lab.pgm")
    (tmp_path / "lab.yaml").write_text(f"image: /home/robot/lab.pgm\nresolution: 5e-2 # m\nnegate: {negate}\n")
    assert main(["map", str(tmp_path / given), "--out", str(tmp_path / "out")]) == 0
    result = read_result(tmp_path / "out")
    assert (result["area"], result["settings"]["scale"]) == (pytest.approx(50), 0.05) and "lab.yaml" in result["notes"][
        0
    ]
    assert load_map(tmp_path / given, MapSettings(scale=2)).map.floor.area == 80_000
    (tmp_path / "lab.pgm").unlink()
    with pytest.raises(InputError, match=r"lab\.pgm"):
        load_map(tmp_path / given)


# In pixels from the top left, as a picture viewer shows them. Each room has a point, and so have some walls.
@pytest.mark.parametrize(
    ("name", "on_floor", "off_floor", "most_holes"),
    [
        (
            "flat1.png",
            [(420, 360), (350, 180), (600, 170), (760, 180), (1010, 280), (890, 460), (650, 455)],
            [(1090, 280), (60, 100), (340, 300), (548, 170), (840, 376), (360, 555), (1000, 150)],
            2,
        ),
        (
            "flat3.png",
            [(80, 330), (180, 390), (250, 380), (320, 380), (410, 380), (610, 360), (400, 210), (510, 240), (630, 250)],
            [(200, 120), (550, 150), (280, 460), (600, 470), (60, 420), (214, 370), (353, 245)],
            4,
        ),
        (
            "flat5.png",
            [(215, 135), (170, 255), (240, 560), (433, 542), (395, 720), (233, 906), (427, 950), (226, 1030)],
            [(400, 200), (120, 550), (120, 850), (220, 702), (352, 900), (300, 1150)],
            0,
        ),
    ],
)
def test_estate_agents_plans(name, on_floor, off_floor, most_holes):
    loaded = load_map(shared(f"plans/{name}"))
    floor = shapely.transform(loaded.map.floor, lambda points: points * (1, -1) + (0, loaded.picture.image.height))
    assert shapely.contains_xy(floor, on_floor).all() and not shapely.contains_xy(floor, off_floor).any()
    assert len(floor.interiors) <= most_holes and not loaded.other_areas


@pytest.mark.parametrize(("paper", "tint", "ink"), [("white", "#f3ead3", "black"), ("#10204a", "#2c4c8c", "white")])
def test_a_door_swing_is_opened_between_rooms_of_one_tint(paper, tint, ink, tmp_path):
    image = Image.new("RGB", (800, 600), paper)
    draw = ImageDraw.Draw(image)
    draw.rectangle((100, 100, 700, 500), tint, ink, 8)
    for top, bottom in ((100, 260), (330, 500)):
        draw.rectangle((400, top, 407, bottom), ink)
    draw.line((330, 260, 400, 260), ink)
    draw.arc((330, 190, 470, 330), 90, 180, ink)
    image.save(tmp_path / "plan.png")
    assert main(["map", str(tmp_path / "plan.png"), "--no-preview", "--out", str(tmp_path / "out")]) == 0
    assert read_result(tmp_path / "out")["area"] == pytest.approx(585 * 385 - 8 * 315, rel=0.01)


def test_a_stretched_line_drawing_keeps_the_walls_that_came_out_thinner(tmp_path):
    source = shared("plans/hospital_section.png")
    plan = Image.open(source).convert("RGB")
    plan.resize((2 * plan.width, 5 * plan.height), Image.Resampling.BILINEAR).save(tmp_path / "tall.png")
    plain, tall = (load_map(path, MapSettings()).map.floor for path in (source, tmp_path / "tall.png"))
    assert tall.area == pytest.approx(10 * plain.area, rel=0.03) and len(tall.interiors) <= len(plain.interiors) + 2
