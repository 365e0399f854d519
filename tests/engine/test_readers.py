"""Every reader, on files as people save them, on damaged ones, and on ones past its limits."""

import codecs
import json
import random
import subprocess
import sys

import pytest
from PIL import Image

from levelsmith.engine.commands.batches.jobs_file import Jobs
from levelsmith.engine.commands.cli import main
from levelsmith.engine.commands.job import Request
from levelsmith.engine.errors import LevelsmithError
from levelsmith.engine.results import read_result
from levelsmith.engine.terrain.world_file import load_world
from support.samples import READERS, STORED, arguments, damaged

SAVINGS = {
    "a byte-order mark": lambda content: codecs.BOM_UTF8 + content,
    "CRLF": lambda content: content.replace(b"\n", b"\r\n"),
    "blank lines": lambda content: content + b"\n \n\n",
    "no last line end": bytes.rstrip,
}


def outcome(name, path, out):
    assert main(arguments(name, path, out)) == 0
    result = {
        key: value
        for key, value in read_result(out).items()
        if key not in ("input", "settings", "jobs_folder", "world")
    }
    files = [file for file in sorted(out.glob("*.*")) if file.suffix in (".geojson", ".map", ".csv", ".npy", ".txt")]
    return result, [file.read_bytes() for file in files]


@pytest.mark.parametrize("name", READERS)
def test_how_a_file_was_saved_changes_nothing(name, tmp_path):
    clean, content = outcome(name, STORED / name, tmp_path / "clean"), (STORED / name).read_bytes()
    stem, _, suffix = name.rpartition(".")
    (folder := tmp_path / "Mes niveaux déjà vus").mkdir()
    for number, saved in enumerate(SAVINGS.values()):
        (path := folder / f"{stem}.{suffix.upper()}").write_bytes(saved(content))
        assert outcome(name, path, tmp_path / f"é {number}") == clean, list(SAVINGS)[number]


def test_a_picture_with_any_name(tmp_path):
    picture = Image.new("L", (60, 40), 0)
    picture.paste(255, (5, 5, 55, 35))
    for name in ("a.png", "Plan d'été.PNG"):
        picture.save(tmp_path / name, "PNG")
        assert main(["map", str(tmp_path / name), "--no-preview", "--out", str(tmp_path / f"{name} out")]) == 0
        assert read_result(tmp_path / f"{name} out")["area"] == 1500


def fuzz(name, seeds, folder):
    """The exit statuses. Anything but our own errors escapes from `main`."""
    only_read = {"world.toml": load_world, "jobs.toml": lambda path: list(Jobs(path, Request("batch", "")).variants())}
    for seed in seeds:
        (folder / name).write_bytes(damaged((STORED / name).read_bytes(), random.Random(seed)))
        try:
            yield (
                only_read[name](folder / name) and 0
                if name in only_read
                else main(arguments(name, folder / name, folder / "out"))
            )
        except LevelsmithError as error:
            yield error.exit_status


@pytest.mark.parametrize("name", READERS)
def test_a_damaged_file_is_read_or_refused_but_never_crashes(name, tmp_path):
    statuses = set(fuzz(name, range(80), tmp_path))
    assert statuses <= {0, 2, 3} and (2 in statuses or name == "plan.txt")


DEEP = 200_000
PAST_LIMITS = {
    "room.geojson": ["[" * DEEP, " " * 2**25 + "{}"],
    "room.svg": [
        "<svg>" + "<g>" * DEEP + "</g>" * DEEP + "</svg>",
        "<svg>" + '<rect width="1" height="1"/>' * 60_000 + "</svg>",
    ],
    "yard.map": ["type octile\nheight 99999\nwidth 99999\nmap\n"],
    "world.toml": ["a = " + "[" * DEEP, 'root = "sea"\nregions.sea.contains = ["a"]\nregions.a.count = 99999999'],
    "graph.json": ["[" * DEEP, json.dumps({"nodes": list(range(3001)), "edges": []})],
    "graph.dot": ["graph " + "{" * DEEP + "}" * DEEP, "graph {" + "a--b\n" * 30_000 + "}"],
    "graph.graphml": ["<a>" * DEEP + "</a>" * DEEP],
    "kit.json": ["[" * DEEP, json.dumps({"modules": [{}] * 501})],
    "quest.toml": ["rooms = [" + "".join(f'{{name = "r{n}"}},' for n in range(1001)) + "]"],
    "domain.pddl": ["(" * DEEP, ";" * 2**22 + "\n()"],
    "plan.txt": ["(go porch hall)\n" * 20_001],
    "jobs.toml": ["a = " + "[" * DEEP, "[[job]]\ncommand = 'x'\nseeds = [0, 100000]"],
}
CAPPED = """
import json, resource, sys, time
from levelsmith.engine.commands.cli import main
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
print([main(line) for line in json.load(sys.stdin)])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it caps memory and time as Linux does")
def test_what_is_past_a_limit_is_refused_under_a_cap(tmp_path):
    lines = []
    for name, texts in PAST_LIMITS.items():
        for number, text in enumerate(texts):
            (path := tmp_path / f"{number}-{name}").write_text(text)
            lines.append(arguments(name, path, tmp_path / "out"))
    Image.new("1", (8193, 8193)).save(tmp_path / "large.png")
    lines.append(["map", str(tmp_path / "large.png"), "--out", str(tmp_path / "out")])
    done = subprocess.run([sys.executable, "-c", CAPPED], input=json.dumps(lines), capture_output=True, text=True)
    assert done.stdout.strip() == str([2] * len(lines)) and "not enough memory" not in done.stderr, done.stderr
    assert not (tmp_path / "out").exists()
