"""A result is a typed value that stands alone, and each kind of file has a format version of its own."""

import json
import re
import shutil

import pytest

from levelsmith import api
from levelsmith.engine import formats
from levelsmith.engine.commands.cli import main
from levelsmith.engine.commands.registry import COMMANDS
from levelsmith.engine.results import read_result
from support.samples import STORED, arguments
from support.walled_kits import walled_room, write_graph, write_kit

RUNS = {
    "map": "room.svg",
    "tour": "room.geojson --walk --guards 2",
    "study": "room.geojson --starts 2",
    "terrain": "world.toml --size 65 --export --road-camera",
    "dungeon": "graph.json --kit kit.json",
    "kit": "kit.json",
    "story": "quest.toml --analysis full",
    "locks": "graph.json",
    "level": "graph.json --kit kit.json",
    "grid generate": "maze --width 9 --height 9",
    "grid edit": "yard.map",
    "grid convert": "room.geojson",
    "grid scenarios": "yard.map",
    "grid solve": "yard.map yard.map.scen",
    "grid metrics": "yard.map",
}


def run(line, *more):
    return main([*line.split(), *map(str, more), "--no-preview"])


@pytest.mark.parametrize("command", RUNS)
def test_a_result_writes_the_json_that_it_read(command, tmp_path, monkeypatch):
    monkeypatch.chdir(STORED)
    assert run(f"{command} {RUNS[command]}", "--out", tmp_path) == 0
    stored, result = read_result(tmp_path), api.open_result(tmp_path)
    assert json.loads(json.dumps(result.to_json())) == stored and result.command in COMMANDS
    assert [note["text"] for note in stored["note_details"]] == stored["notes"]


def test_a_note_has_a_code_and_says_what_it_is_about(tmp_path):
    edges = [["gate", "throne", {"label": "k"}], ["gate", "cellar", {"label": "k"}]]
    graph = write_graph(tmp_path / "g.json", {"gate": "s,k", "throne": "t", "cellar": ""}, edges)
    assert run("locks", graph, "--out", tmp_path / "out") == 0
    stored = read_result(tmp_path / "out")
    (note,) = (one for one in stored["note_details"] if one["code"] == "trap")
    assert note["text"] in stored["notes"] and note["text"].startswith("Trap: ")
    assert [one["id"] for one in note["about"] if one["kind"] == "room"] == ["gate", "cellar"]


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A dungeon that was built with paths from its own folder. The current folder is another."""
    home = tmp_path / "project"
    write_kit(home / "art", hall=walled_room())
    write_graph(home / "g.json", {"gate": "s", "throne": "t"}, [["gate", "throne"]])
    monkeypatch.chdir(home)
    assert run("dungeon g.json --kit art/kit.json --out d") == 0
    monkeypatch.chdir(tmp_path)
    return home


def test_a_dungeon_is_toured_from_anywhere_and_after_a_move(project, tmp_path):
    assert run("tour project/d --out first") == 0
    shutil.copytree(project / "d", tmp_path / "far/away/d")
    assert run("tour far/away/d --out alone") == 0
    shutil.move(project, tmp_path / "far/moved")
    assert run("tour far/moved/d --out moved") == 0
    paths = [read_result(tmp_path / name)["path"] for name in ("first", "alone", "moved")]
    assert paths[0] == paths[1] == paths[2]


def test_a_dungeon_outlives_its_kits_file_and_tells_of_changed_meshes(project, tmp_path, capsys):
    (project / "art/kit.json").unlink()
    (project / "g.json").unlink()
    assert run("tour project/d --out first") == 0 and not read_result(tmp_path / "first")["notes"]
    write_kit(project / "art", hall=walled_room(width=3))
    assert run("tour project/d --out changed") == 0
    assert read_result(tmp_path / "changed")["note_details"][0]["code"] == "kit-changed"
    (project / "art/hall.glb").unlink()
    assert run("tour project/d --out lost") == 2 and "hall.glb" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "noun"),
    [
        ("kit.json", "kit"),
        ("board.toml", "board"),
        ("quest.toml", "board"),
        ("jobs.toml", "jobs"),
        ("world.toml", "world"),
    ],
)
def test_a_newer_file_is_refused_by_name(name, noun, tmp_path, capsys):
    text = (STORED / name).read_text(encoding="utf-8")
    if name.endswith(".json"):
        text = json.dumps(json.loads(text) | {"format": 99, "from the future": True})
    else:
        text = "format = 99\nfuture = true\n" + re.sub(r"(?m)^format = 1\n", "", text)
    (tmp_path / name).write_text(text, encoding="utf-8")
    assert main(arguments(name, tmp_path / name, tmp_path / "out")) == 2
    assert f"{name} is in {noun} format 99" in capsys.readouterr().err


def test_a_newer_result_is_refused_by_name(project, capsys):
    (project / "d/result.json").write_text(json.dumps(read_result(project / "d") | {"format": 99}))
    assert run("tour project/d --out t") == 2 and "result format 99" in capsys.readouterr().err
    assert run("dungeon project/g.json --keep project/d/result.json --out k") == 2
    assert "result format 99" in capsys.readouterr().err


def test_an_older_file_passes_through_each_later_migration():
    steps = [lambda document, step=step: document | {"steps": [*document["steps"], step]} for step in (2, 3)]
    kind = formats.Format("sample", tuple(steps))
    found = [
        kind.current({"steps": []} | version, "a") for version in ({}, {"format": 1}, {"format": 2}, {"format": 3})
    ]
    assert [one["steps"] for one in found] == [[2, 3], [2, 3], [3], []] and {one["format"] for one in found} == {3}
    for wrong in (0, 1.5, "1", True, None):
        with pytest.raises(api.InputError, match="whole number"):
            kind.current({"format": wrong}, "a")


def test_every_version_has_its_stored_samples():
    newest = max(kind.version for kind in vars(formats).values() if isinstance(kind, formats.Format))
    assert {path.name for path in STORED.parent.iterdir()} == {f"format-{one}" for one in range(1, newest + 1)}
