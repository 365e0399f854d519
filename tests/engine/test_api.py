"""What one function of levelsmith.api returns, the next one takes; and each gives what its command gives."""

import pytest

from levelsmith import api
from levelsmith.engine.commands.cli import main
from levelsmith.engine.results import read_result
from support.player import Player
from support.samples import STORED
from support.walled_kits import walled_room, write_kit


def test_a_dungeon_is_proved_toured_and_told_as_the_level_command_does(tmp_path):
    kit = write_kit(tmp_path / "kit", hall=walled_room())
    line = ["level", "random", "--rooms=5", "--locks=1", "--seed=4", "--kit", str(kit), "--no-preview"]
    assert main([*line, "--out", str(tmp_path / "level")]) == 0
    dungeon = api.build_dungeon(api.random_design(rooms=5, locks=1, seed=4), api.load_kit(kit), seed=4)
    proof, tour, story = api.prove(dungeon), api.tour(dungeon, seed=4), api.tell(dungeon)

    level, parts = read_result(tmp_path / "level"), {}
    for name in ("dungeon", "tour", "story"):
        parts[name] = api.open_result(tmp_path / "level" / name)
    assert dungeon.to_json()["placements"] == parts["dungeon"].to_json()["placements"]
    assert proof.solution == level["solution"] and proof.on_foot.verdict == "walked"
    assert tour.locks.events == parts["tour"].locks.events and story.plan == parts["story"].plan
    Player(dungeon.to_json()["graph"]).after(proof.solution)


def test_what_was_stored_composes_too(tmp_path):
    built = api.build_dungeon(STORED / "graph.json", api.load_kit(STORED / "kit.json"), out=tmp_path / "d")
    again = api.open_result(tmp_path / "d")
    assert (tmp_path / "d/preview.png").is_file() and again.layout.design == built.layout.design
    assert api.prove(again).solution == api.prove(tmp_path / "d").solution == ["café", "hall", "vault"]
    assert api.tour(again).summary == api.tour(tmp_path / "d").summary
    story = api.tell(again, out=tmp_path / "s", look="flat", width=320)
    assert len(list((tmp_path / "s/panels").iterdir())) == len(story.pictures)
    assert story.pictures[-1].last == story.steps == api.tell(again.layout.design).steps
    assert api.tell(tmp_path / "s/board.toml").verdict == "solved"
    assert api.tell(tmp_path / "d").plan == api.tell(STORED / "graph.json").plan == story.plan


def test_a_value_is_no_file_that_a_result_could_overwrite(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for rooms in (3, 4):
        api.prove(api.random_design(rooms=rooms), out="level")
    assert len(read_result(tmp_path / "level")["graph"]["nodes"]) == 4


def test_any_command_runs_and_reports_its_progress(tmp_path):
    shares = []
    result = api.run("terrain", STORED / "world.toml", size=65, progress=lambda share, _: shares.append(share))
    assert result.size == 65 and shares and all(0 <= share <= 1 for share in shares)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda out: api.build_dungeon("stronghold", flors=1, out=out), "no setting 'flors'"),
        (lambda out: api.build_dungeon("stronghold", floors=0, out=out), "Floors"),
        (lambda out: api.build_dungeon("missing.json", out=out), "missing.json"),
        (lambda out: api.tour(api.load_design("stronghold"), out=out), "not a Design"),
        (lambda out: api.random_design(room=3), "no setting 'room'"),
        (lambda out: api.run("dungeons", "stronghold", out=out), "no command"),
        (lambda out: api.run("level", "random", kit=api.load_kit("crypt"), out=out), "not a Kit"),
        (lambda out: api.open_result(out), "out"),
    ],
)
def test_a_mistake_is_named_and_writes_nothing(call, words, tmp_path):
    with pytest.raises(api.InputError, match=words):
        call(tmp_path / "out")
    assert not (tmp_path / "out").exists()
