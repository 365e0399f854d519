"""What users stored with a release opens whole in every later one. The files are never to be made anew."""

import shutil

import pytest

from levelsmith.engine.commands.batches.reloading import request_to_load
from levelsmith.engine.commands.cli import main
from levelsmith.engine.commands.registry import execute
from levelsmith.engine.commands.stored import open_result
from levelsmith.engine.dungeons.solving import solver
from levelsmith.engine.results import read_result
from levelsmith.engine.stories.telling import inquiry
from levelsmith.engine.terrain import terrain
from levelsmith.engine.tours import touring
from support.samples import STORED, arguments


@pytest.mark.parametrize(
    ("name", "key", "value"),
    [
        ("room.geojson", "area", 56),
        ("yard.map", "states", 12),
        ("world.toml", "links", [[2, 3]]),
        *((f"graph.{kind}", "solution", ["café", "hall", "vault"]) for kind in ("json", "dot", "graphml")),
        ("kit.json", "windows", []),
        ("quest.toml", "steps", 5),
        ("board.toml", "title", "Going home"),
        ("jobs.toml", "statuses", {"ok": 2}),
    ],
)
def test_inputs(name, key, value, tmp_path):
    assert main(arguments(name, STORED / name, tmp_path)) == 0 and read_result(tmp_path)[key] == value


def test_format_2_tiles_their_dungeon_and_a_plan(tmp_path):
    stored = STORED.with_name("format-2")
    for number, line in enumerate([["dungeon", "plan.json", "--kit", "kit.json"], ["locks", "dungeon"]]):
        paths = [str(stored / word) if (stored / word).exists() else word for word in line[1:]]
        assert main([line[0], *paths, "--out", str(tmp_path / str(number)), "--no-preview"]) == 0
    built, proved = read_result(tmp_path / "0"), read_result(tmp_path / "1")
    assert {one["prop"] for one in built["props"]} >= {"crate"} and len(built["placements"]) == 2
    assert proved["solution"] == ["porch", "vault"]


def test_an_audit_and_its_accepted_findings(tmp_path):
    stored = STORED.with_name("format-2") / "audit"
    (pit,) = open_result(stored).pits
    line = ["audit", str(stored / "yard.glb"), "--player=shooter", "--strict", "--no-preview", "--out", str(tmp_path)]
    assert main(line) == 0 and open_result(tmp_path).pits[0].area == pytest.approx(pit.area, rel=0.1)


def test_results_are_inputs_still(tmp_path, monkeypatch):
    monkeypatch.chdir(STORED)
    lines = [
        "dungeon graph.json --kit kit.json --keep dungeon/result.json --seed 9",
        "tour dungeon",
        "story quest.toml --saved story/result.json",
        "grid convert terrain",
    ]
    for number, line in enumerate(lines):
        assert main([*line.split(), "--no-preview", "--out", str(tmp_path / str(number))]) == 0
    dungeon, tour, story, grid = (read_result(tmp_path / str(number)) for number in range(4))
    assert dungeon["placements"] == read_result(STORED / "dungeon")["placements"] and tour["coverage"] == 1
    assert story["story"] == read_result(STORED / "story")["story"] and story["revalidated"][0]["valid"]
    assert grid["width"] == 65 and grid["states"]


def test_a_batch_resumes_and_loads(tmp_path, capsys):
    shutil.copytree(STORED / "batch", tmp_path / "batch")
    shutil.copy(STORED / "jobs.toml", tmp_path)
    assert request_to_load(next((tmp_path / "batch").glob("*-0002")), None).seed == 2
    assert main(["batch", str(tmp_path / "jobs.toml"), "--no-preview", "--out", str(tmp_path / "batch")]) == 0
    assert "2 were finished before" in capsys.readouterr().out


@pytest.mark.parametrize("run", sorted(path.parent.name for path in (STORED / "variants").glob("*/run.json")))
def test_a_variant_is_read_and_not_generated_again(run, tmp_path, monkeypatch):
    home = shutil.copytree(STORED, tmp_path / "moved")
    for module, generator in ((solver, "solve"), (terrain, "build_terrain"), (touring, "plan_tour")):
        monkeypatch.delattr(module, generator)
    monkeypatch.delattr(inquiry, "inquire")
    (tmp_path / "scene").mkdir()
    execute(request_to_load(home / "variants" / run, None), tmp_path / "scene")
    stored, loaded = read_result(home / "variants" / run), read_result(tmp_path / "scene")
    for key in stored.keys() & {"summary", "placements", "joints", "path", "cameras", "plan", "solution", "regions"}:
        assert loaded[key] == stored[key]
    assert loaded["command"] == stored["command"]
