"""Slow stages are kept by the content of their inputs, and the cache is only ever a short cut."""

import json
import os
import shutil

import numpy as np
import pytest

from levelsmith.engine import cache
from levelsmith.engine.commands.cli import main
from levelsmith.engine.errors import InputError
from levelsmith.engine.levels.result import LevelResult
from levelsmith.engine.levels.walking import survey
from levelsmith.engine.tours import touring
from support.levels import block
from support.walled_kits import walled_room, write_graph, write_kit


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.delenv(cache.LIMIT_VARIABLE)
    monkeypatch.setattr(cache, "_WORTH_KEEPING", 0)
    return tmp_path / "cache/levelsmith"


def counted(monkeypatch, module, name):
    calls, function = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *arguments: calls.append(name) or function(*arguments))
    return calls


def results(out):
    return {path.relative_to(out): path.read_bytes() for path in out.rglob("result.json")}


def test_another_storyboard_tours_no_second_time_and_another_mesh_does(folder, tmp_path, monkeypatch):
    tours, surveys = counted(monkeypatch, touring, "plan_tour"), counted(monkeypatch, survey, "survey")
    kit = write_kit(tmp_path / "kit", hall=walled_room())
    graph = write_graph(tmp_path / "g.json", {"gate": "s,k", "throne": "t"}, [["gate", "throne", {"label": "k"}]])

    def level(out, *more):
        return main(["level", str(graph), "--kit", str(kit), "--no-preview", "--out", str(tmp_path / out), *more])

    assert level("first") == level("second") == level("paper", "--paper=letter", "--width=320") == 0
    assert len(tours) == len(surveys) == 1 and results(tmp_path / "first") == results(tmp_path / "second")
    assert json.loads((tmp_path / "paper/story/result.json").read_text())["settings"]["paper"] == "letter"
    shutil.rmtree(folder)
    assert level("deleted") == 0 and len(tours) == 2 and results(tmp_path / "deleted") == results(tmp_path / "first")

    # The same names and the same size of file, with doorways that nobody fits through.
    write_kit(tmp_path / "kit", hall=walled_room(width=0.25))
    assert level("narrow") == 3


def test_a_door_that_is_remodelled_shut_then_stands_for_its_lock(folder, tmp_path):
    graph = write_graph(tmp_path / "g.json", {"gate": "s,k", "throne": "t"}, [["gate", "throne", {"label": "k"}]])
    for leaf, props in ((block(0, 0.9, 0, 2, 1, 2.4), set()), (block(-0.05, -1, 0, 0.05, 1, 2.4), {"leaf"})):
        kit = write_kit(tmp_path / "kit", leaf, hall=walled_room())
        assert main(["level", str(graph), "--kit", str(kit), "--no-preview", "--out", str(tmp_path / "out")]) == 0
        assert {piece.prop for piece in LevelResult.read(tmp_path / "out").pieces} - {None} == props


def test_inputs_count_by_content_and_progress_does_not(folder):
    calls = []

    @cache.cached
    def stage(values, scale=1, *, progress=None):
        calls.append(scale)
        return values * scale

    for values, scale in ((np.arange(3), 2), (np.arange(3), 2), (np.arange(3.0), 2), (np.arange(3), 3)):
        assert stage(values, scale, progress=object()).tolist() == (values * scale).tolist()
    assert calls == [2, 2, 3]


@pytest.mark.parametrize("damage", [b"", b"x" * 20, b"x" * 500])
def test_a_damaged_entry_is_made_again(folder, damage):
    stage = cache.cached(sorted)
    assert stage([2, 1]) == [1, 2]
    (entry,) = folder.iterdir()
    entry.write_bytes(damage)
    assert stage([2, 1]) == [1, 2] and entry.read_bytes() != damage


def test_the_entry_that_was_used_longest_ago_goes_first(folder, monkeypatch):
    monkeypatch.setenv(cache.LIMIT_VARIABLE, "1")
    calls = []

    @cache.cached
    def stage(name, size=400_000):
        calls.append(name)
        return bytes(size)

    for name in "abacab":
        stage(name)
        # Some file systems keep whole seconds.
        for entry in folder.iterdir():
            os.utime(entry, (0, entry.stat().st_mtime - 10))
    stage("too large", 2_000_000)
    assert calls == [*"abcb", "too large"] and sum(entry.stat().st_size for entry in folder.iterdir()) < 1_000_000


def test_a_cache_that_cannot_be_written_costs_only_time(folder):
    folder.parent.write_text("a file is in the way")
    assert cache.cached(sorted)([2, 1]) == [1, 2]


def test_it_can_be_turned_off_and_a_wrong_limit_is_named(folder, monkeypatch):
    monkeypatch.setenv(cache.LIMIT_VARIABLE, "0")
    assert cache.cached(sorted)([2, 1]) == [1, 2] and not folder.exists()
    monkeypatch.setenv(cache.LIMIT_VARIABLE, "1 GB")
    with pytest.raises(InputError, match=cache.LIMIT_VARIABLE):
        cache.cached(sorted)([2, 1])
