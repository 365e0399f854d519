"""Full disks, killed runs, closed pipes and edited files. Each is the real thing."""

import json
import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from levelsmith.engine.commands.cli import main
from levelsmith.engine.commands.job import Request
from levelsmith.engine.commands.registry import execute
from levelsmith.engine.commands.runner import Runner
from levelsmith.engine.errors import LevelsmithError
from levelsmith.engine.publishing import publishing
from levelsmith.engine.results import read_result
from support.disks import on_small_disk
from support.levels import write_level
from support.samples import STORED
from support.shells import SHELLS
from support.waiting import until

PROGRAM = sys.executable, "-m", "levelsmith"
MAZE = "grid", "generate", "maze", "--width=21", "--height=21", "--no-preview"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("line", "edited"),
    [
        (["kit", "pieces"], "kit.json"),
        (["terrain", "archipelago", "--size=129", "--no-erosion"], "quest.toml"),
        (["level", str(STORED / "graph.json")], "story/board.toml"),
    ],
)
def test_a_file_that_the_artist_has_edited_is_kept(line, edited, capsys):
    Path("pieces").mkdir()
    for name, triangles in SHELLS.items():
        write_level(triangles, f"pieces/{name}.glb")
    line, file = [*line, "--no-preview", "--out", "out"], Path("out", edited)
    fresh = file.with_name(f"{file.stem}.new{file.suffix}")
    assert main(line) == 0
    ours = file.read_text(encoding="utf-8")
    file.write_text(f"{ours}\n\n", encoding="utf-8")
    for _ in range(2):
        assert main(line) == 0
        assert (file.read_text(encoding="utf-8"), fresh.read_text(encoding="utf-8")) == (f"{ours}\n\n", ours)
        assert fresh.name in capsys.readouterr().out and fresh.name in read_result(Path("out"))["notes"][-1]
    assert len(list(file.parent.glob(f"{file.stem}*"))) == 2


def test_one_that_was_not_edited_is_replaced():
    for seed in range(2):
        assert main(["level", "random", f"--rooms={5 + seed}", "--loops=0", "--no-preview", "--out", "out"]) == 0
        assert f"room-{4 + seed}" in Path("out/story/board.toml").read_text(encoding="utf-8")
    assert not list(Path("out").rglob("*.new.*"))


def test_what_a_killed_run_leaves_is_cleared_but_a_live_run_is_left_alone():
    slow = subprocess.Popen([*PROGRAM, "terrain", "archipelago", "--size=4097", "--out", "out"])
    try:
        (staging,) = until(lambda: [path for path in Path("out").glob(".unfinished-*") if path.is_dir()])
        assert main([*MAZE, "--out", "out"]) == 0 and staging.is_dir()
    finally:
        slow.kill()
        slow.wait()
    assert main([*MAZE, "--out", "out"]) == 0 and not list(Path("out").glob(".*"))


@pytest.mark.skipif(os.name == "nt", reason="these are POSIX's permissions")
def test_results_are_made_in_a_folder_of_ordinary_permissions():
    """On Windows, a file keeps those of the folder in which it was made."""
    with publishing(Path("out")) as staging:
        assert stat.S_IMODE(staging.stat().st_mode) == stat.S_IMODE(Path("out").stat().st_mode)


@pytest.mark.parametrize("line", [["templates"], ["--help"], [*MAZE, "--out", "out"]])
def test_output_into_a_closed_pipe_ends_quietly(line):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*PROGRAM, *line], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize(
    "line",
    [
        ["terrain", "archipelago", "--size=513", "--no-erosion", "--no-preview"],
        ["tour", "museum", "--cameras=fisk"],
        ["batch", "jobs.toml", "--workers=1"],
    ],
)
def test_a_full_disk_says_so_once_and_replaces_nothing(line, tmp_path):
    (tmp_path / "jobs.toml").write_text("[[job]]\ncommand = 'terrain desert --size 257 --no-erosion'\nseeds = [1, 3]")
    status, said, left = on_small_disk(tmp_path, 60, [*PROGRAM, *line, "--out", "disk"], {"preview.png": "earlier"})
    assert (status, said.count("\n"), said.count("The disk is full")) == (2, 1, 1), said
    assert not [name for name in left if "unfinished" in name or "run.json" in name]
    assert line[0] == "batch" or left == {"preview.png": "earlier"}


def test_a_workers_fault_is_kept_in_a_log_that_the_message_names():
    runner = Runner()
    runner.begin("test", lambda folder: Request("no such command", ""))
    with pytest.raises(LevelsmithError, match="The details are in") as caught:
        until(runner.finished)
    runner.shut_down()
    assert "KeyError: 'no such command'" in Path(str(caught.value).split(" are in ")[1][:-1]).read_text("utf-8")


def test_panels_are_flat_if_blender_cannot_be_started(tmp_path):
    request = Request("story", str(STORED / "quest.toml"), {"width": 320}, renderer=[str(tmp_path / "no blender")])
    assert "could not be started" in " ".join(execute(request, tmp_path).notes)
    assert json.loads((tmp_path / "result.json").read_text(encoding="utf-8"))["look"] == "flat"
