"""Ordinary files that the first release misread. `expected.json` has the right answer to each."""

import io
import json
import random
import re
import struct

import pytest
from PIL import Image

from levelsmith.engine.commands.cli import main
from levelsmith.engine.commands.registry import plain_errors
from levelsmith.engine.dungeons.graphs.reading import load_graph
from levelsmith.engine.errors import InputError
from levelsmith.engine.maps.load import load_map
from levelsmith.engine.meshes.loading import read_triangles
from levelsmith.engine.results import read_result
from support.data import ROOT
from support.marks import thorough
from support.samples import damaged

FOLDER = ROOT / "tests" / "awkward"
EXPECTED = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))
REFUSED = ("draco.glb", "room-in-centimetres.glb")
TOLERANCES = {"map": 0.01, "tour": 0.03}


@pytest.mark.parametrize("name", EXPECTED)
def test_each_gives_its_answer(name, tmp_path, capsys):
    wanted = EXPECTED[name]
    status = main([wanted["command"], str(FOLDER / name), "--no-preview", "--out", str(tmp_path)])
    said = "".join(capsys.readouterr()).replace(name, "")
    assert status == (2 if name in REFUSED else wanted.get("status", 0)), said
    if "says" in wanted or name in REFUSED:
        assert re.search(wanted.get("says", wanted.get("or_says")), said, re.IGNORECASE)
    if status:
        return
    result = read_result(tmp_path)
    if "area" in wanted:
        assert result["area"] == pytest.approx(wanted["area"], rel=TOLERANCES[wanted["command"]])
    assert len(result.get("cameras", ())) >= wanted.get("cameras", 0)
    assert all(result[key] == wanted[key] for key in ("holes", "solution") if key in wanted)


FURTHER = {
    "room.obj": b"mtllib a.mtl\no Floor\nv 0 0 0\nv 4 0 0\nv 4 0 4\nv 2 0 1\nv 0 0 4\nvt 0 1\n"
    b"usemtl a\nf 1/1 2/1 3/1 4/1 -1/1\n",
    "robot.yaml": b"image: robot.pgm\nresolution: 0.05\norigin: [-1.0, -2.0, 0.0]\nnegate: 0\n",
}
READ_BY = {"map": load_map, "locks": load_graph, "tour": read_triangles}


def mutated(content, name, chance):
    """Cut short, or with some words or bytes changed."""
    if chance.random() < 0.15:
        return content[: chance.randrange(len(content))]
    if name.endswith(".glb") and chance.random() < 0.7:
        (size,) = struct.unpack_from("<I", content, 12)
        text, rest = damaged(content[20 : 20 + size], chance), content[20 + size :]
        return struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text) + len(rest), len(text), b"JSON") + text + rest
    if not name.endswith((".glb", ".png", ".pgm", ".tif")):
        return damaged(content, chance)
    changed = bytearray(content)
    for _ in range(chance.choice((1, 2, 8))):
        # Half of them in the header, where a byte matters most.
        changed[chance.randrange(min(len(content), chance.choice((150, len(content)))))] = chance.randrange(256)
    return bytes(changed)


@pytest.mark.parametrize("seeds", [range(25), thorough(range(25, 400))], ids=["usual", "more"])
@pytest.mark.parametrize("name", [*EXPECTED, *FURTHER])
def test_a_damaged_one_is_read_or_refused_in_a_sentence(name, seeds, tmp_path):
    content = FURTHER.get(name) or (FOLDER / name).read_bytes()
    if name.endswith(".pgm"):
        Image.open(io.BytesIO(content)).resize((200, 200), Image.Resampling.NEAREST).save(small := io.BytesIO(), "PPM")
        content = small.getvalue()
    read = READ_BY[EXPECTED[name]["command"] if name in EXPECTED else "tour" if name.endswith(".obj") else "map"]
    (tmp_path / "bl level.bin").write_bytes((FOLDER / "bl level.bin").read_bytes())
    Image.linear_gradient("L").resize((20, 20)).save(tmp_path / "robot.pgm")
    refusals = 0
    for seed in seeds:
        (tmp_path / name).write_bytes(mutated(content, name, random.Random(seed)))
        try:
            with plain_errors():
                read(tmp_path / name)
        except InputError as error:
            refusals += 1
            assert re.fullmatch(r"[^\n]{10,400}[.?]", str(error)) and "None" not in str(error), seed
    assert refusals
