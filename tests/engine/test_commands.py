import io
import json
import struct
import subprocess
import sys
import zlib

import pytest
import shapely
from PIL import Image
from shapely import affinity

from levelsmith.engine.commands.cli import main
from levelsmith.engine.commands.job import Request
from levelsmith.engine.commands.registry import run
from levelsmith.engine.errors import InputError
from support.checker import assert_sound_tour
from support.plans import HOUSE


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "house.geojson").write_text(shapely.to_geojson(affinity.translate(HOUSE, -400, -300)))
    return tmp_path


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def png(image):
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def png_claiming(side):
    data = png(Image.new("L", (8, 8)))
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


def test_a_tour_writes_what_the_interface_promises(folder):
    assert main(["tour", "house.geojson", "--out", "a b/é", "--start", "-300,-200", "--seed", "7"]) == 0
    files = contents(folder / "a b/é")
    assert set(files) == {"result.json", "map.geojson", "preview.png"}
    result = json.loads(files["result.json"])
    assert (result["format"], result["seed"], result["settings"]["start"]) == (1, 7, [-300, -200])
    assert result["path"][0] == [-300, -200] and json.loads(files["map.geojson"])["type"] == "Polygon"
    assert_sound_tour(shapely.from_geojson(files["map.geojson"]), result)
    assert Image.open(io.BytesIO(files["preview.png"])).entropy() > 1


def test_separate_processes_write_the_same_bytes(folder):
    for out in "ab":
        subprocess.run([sys.executable, "-m", "levelsmith", "tour", "museum", "--no-preview", "--out", out], check=True)
    assert contents(folder / "a") == contents(folder / "b")
    assert "preview.png" not in contents(folder / "a")


def test_a_template_copied_out_gives_the_same_map(folder, capsys):
    assert main(["templates"]) == 0 and "museum" in capsys.readouterr().out
    assert main(["templates", "museum"]) == 0
    assert main(["templates", "museum"]) == 2
    (folder / "museum.png").rename("$x^$ 地图.PNG")
    assert main(["map", "museum", "--out", "a"]) == main(["map", "$x^$ 地图.PNG", "--out", "b"]) == 0
    assert contents(folder / "a")["map.geojson"] == contents(folder / "b")["map.geojson"]


def test_a_start_chooses_among_the_areas_of_an_outline(folder):
    (folder / "two.geojson").write_text(shapely.to_geojson(shapely.box(0, 0, 9, 9) | shapely.box(20, 0, 22, 2)))
    assert main(["tour", "two.geojson", "--start", "21,1", "--out", "a", "--no-preview"]) == 0
    assert json.loads(contents(folder / "a")["result.json"])["area"] == 4


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (b"", [], "empty"),
        (png(Image.effect_noise((99, 99), 50))[:500], [], "damaged"),
        (png(Image.new("L", (50, 50), 0)), [], "no floor"),
        (png(Image.new("RGB", (1, 1), "white")), [], "no floor"),
        (png(Image.new("RGBA", (50, 50))), [], "no floor"),
        (png_claiming(9000), [], "8192"),
        (png_claiming(100_000), [], "8192"),
        (None, ["--start", "1000,0"], "outside the floor"),
        (None, ["--pick", "1000,0"], "no floor at"),
        (None, ["--start", "1"], "2 or 3 numbers"),
        (None, ["--start", "nan,1"], "Start"),
        (None, ["--scale", "0"], "Scale"),
        (None, ["--seed", "-1"], "Seed"),
        (None, ["--granularity", "x"], "Granularity"),
        (None, ["--strategy", "best"], "max-union"),
        (None, ["--colour"], "--colour"),
        (None, ["--blend"], "needs Blender"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else str(value),
)
def test_bad_input_gets_one_sentence_and_loses_nothing(folder, capsys, content, options, cause):
    assert main(["tour", "house.geojson", "--out", "kept", "--no-preview"]) == 0
    before = contents(folder / "kept")
    if content is not None:
        (folder / "bad.png").write_bytes(content)
    for out in ("kept", "new/deep"):
        capsys.readouterr()
        assert main(["tour", "house.geojson" if content is None else "bad.png", "--out", out, *options]) == 2
        (message,) = capsys.readouterr().err.splitlines()
        assert cause in message
    assert contents(folder / "kept") == before and not (folder / "new").exists()


def test_an_out_that_is_a_file_is_refused(capsys):
    assert main(["map", "museum", "--out", "house.geojson"]) == 2
    assert "cannot be written" in capsys.readouterr().err


def test_progress_only_advances(folder):
    shares = []
    run(Request("tour", "museum", preview=False), folder, lambda share, step: shares.append(share))
    assert len(shares) > 10 and shares == sorted(shares) and 0 <= shares[0] < shares[-1] <= 1


def test_a_misspelt_setting_is_refused(folder):
    with pytest.raises(InputError, match="no setting 'scael'"):
        run(Request("map", "museum", {"scael": 2}), folder)


def test_the_input_is_never_overwritten(folder):
    assert main(["map", "house.geojson", "--out", "a", "--no-preview"]) == 0
    before = contents(folder / "a")
    assert main(["map", "a/map.geojson", "--out", "a", "--scale", "2"]) == 2 and contents(folder / "a") == before
    assert main(["tour", "a/map.geojson", "--out", "a", "--no-preview"]) == 0
