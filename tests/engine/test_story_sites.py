"""Stories in real levels, and what is said of other people's PDDL."""

import json
import shutil
import tomllib
from pathlib import Path

import pytest
import trimesh

from levelsmith.engine.commands.cli import main
from levelsmith.engine.commands.job import Request
from levelsmith.engine.commands.registry import run
from levelsmith.engine.meshes.gltf.writing import GltfWriter
from levelsmith.engine.meshes.model import FileMesh
from levelsmith.engine.model.transforms import yawed
from levelsmith.engine.results import SCENE_FOLDER
from levelsmith.engine.stories.boards.clips import clip_for
from levelsmith.engine.stories.boards.lexicon import art_file
from levelsmith.engine.stories.pictures.bidi import as_seen
from levelsmith.engine.stories.pictures.figures import poses
from levelsmith.engine.stories.pictures.motion import in_betweens
from levelsmith.engine.stories.pictures.shot import shot_from
from support.blocking import faults_of, two_rooms
from support.stories import ROOMS, told, written

HEIST = Path(__file__).parents[1] / "stored" / "format-2" / "heist" / "heist.json"
SMALL = {"look": "flat", "width": 320}
FAIR = """(define (domain fair) (:types archer event prize arrow place)
(:predicates (at ?a - archer ?p - place) (joined ?a - archer ?e - event) (won ?a - archer ?p - prize))
(:action join_event :parameters (?a - archer ?e - event) :effect (joined ?a ?e))
(:action award_prize :parameters (?p - prize ?a - archer ?x - arrow ?e - event)
  :precondition (joined ?a ?e) :effect (won ?a ?p)))"""
FAIR_DAY = """(define (problem day) (:domain fair)
(:objects ann - archer archery_match - event cup - prize a_arrow - arrow xanadu - place)
(:init (at ann xanadu)) (:goal (won ann cup)))"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def staged(command, source, story="", **settings):
    out = Path("out").resolve()
    out.mkdir(exist_ok=True)
    result = run(Request(command, str(source), SMALL | settings, preview=False, for_scene=True, earlier=str(out)), out)
    return result, json.loads((out / story / SCENE_FOLDER / "stage.json").read_text(encoding="utf-8"))["shots"]


def test_in_a_built_level_every_actor_is_on_the_floor_and_in_view_and_a_walk_is_one_picture():
    _, shots = staged("level", "random", "story", rooms=7)
    assert [fault for shot in shots for fault in faults_of(shot)] == []
    story = json.loads(Path("out/story/result.json").read_text(encoding="utf-8"))
    is_walk = [story["panels"][one["last"] - 1]["is_travel"] for one in story["pictures"]]
    assert len(is_walk) < len(shots) and any(is_walk)


def test_a_graph_s_mission_is_told_in_its_dungeon_and_so_is_a_what_if():
    _, shots = staged("level", HEIST, "story")
    story = json.loads(Path("out/story/result.json").read_text(encoding="utf-8"))
    assert {turn["wears"] for turn in story["timeline"]} == {None, "cook's apron"}
    assert [fault for shot in shots for fault in faults_of(shot)] == []
    shutil.move("out", "level")
    _, shots = staged("story", "level/story/board.toml", what_if="delay sentry")
    assert [fault for shot in shots for fault in faults_of(shot)] == []


def test_a_mission_that_cannot_be_won_is_refused_before_anything_is_built(capsys):
    graph = json.loads(HEIST.read_text(encoding="utf-8"))
    graph["mission"]["deadline"] = 5
    assert main(["level", written("late.json", json.dumps(graph)), "--no-preview", "--out", "out"]) == 3
    assert "the deadline is turn 5" in capsys.readouterr().err


def own_level(*rooms):
    scene = GltfWriter()
    scene.node("walls", yawed(0), FileMesh.of_triangles("walls", two_rooms()))
    for name, x in zip(rooms, (43, 49), strict=False):
        scene.node(name, yawed(0, (x, 3, 5)), extras={"kind": "room", "room": name})
    scene.write(Path("own.glb"), "own")
    return "own.glb"


def test_the_artist_s_meshes_are_a_set_and_the_actor_walks_in_by_their_door():
    result, shots = staged("story", written("rooms.toml", ROOMS), set=own_level("Gate", "hall"))
    assert [fault for shot in shots for fault in faults_of(shot)] == [] and not result["notes"][1:]
    unlock, walk = map(shot_from, shots[1:3])
    back = trimesh.transformations.inverse_matrix(yawed(unlock.environment.turn, unlock.environment.at))
    gate = next(piece for piece in unlock.pieces if piece.look == "gate")
    assert (back @ (*gate.at, 1))[:3] == pytest.approx((46, 4.5, 5), abs=0.35)
    steps = [one.pieces[0] for one in in_betweens(walk, 6)]
    assert len({one.at for one in steps}) == 6 and len({one.phase for one in steps}) > 2


def test_a_room_that_the_set_lacks_is_named_and_a_set_with_none_is_refused(capsys):
    result, _ = staged("story", written("rooms.toml", ROOMS), set=own_level("gate"))
    assert any("no room called hall" in note for note in result["notes"])
    assert main(["story", "rooms.toml", "--set", own_level(), "--look", "flat", "--out", "out"]) == 2
    assert "no room marker" in capsys.readouterr().err


def test_a_step_in_doubt_is_literal_and_the_casting_can_be_corrected():
    files = written("domain.pddl", FAIR), written("problem.pddl", FAIR_DAY)
    award = told(*files, pictures=True)["panels"][1]
    assert (award["template"], award["outcome"]) == ("neutral", "Now: won (Ann, cup).")
    assert award["caption"].startswith("Award prize: the cup, Ann")
    text = Path("out/casting.toml").read_text(encoding="utf-8")
    cast = tomllib.loads(text)["cast"]
    assert (cast["archery_match"]["kind"], cast["xanadu"]["look"]) == ("other", "stage")
    again = told(*files, "--board", written("mine.toml", text.replace('"Ann"', '"Annie"')), pictures=True)
    assert again["panels"][1]["caption"] == award["caption"].replace("Ann", "Annie") and not again["warnings"]


def test_clips_are_matched_by_name_and_a_missing_pose_takes_the_nearest():
    assert set(art_file("clips")) == set(poses())
    clips = ["Walking_Backwards", "Walking_A", "2H_Melee_Idle", "Idle", "Death_A_Pose", "Death_A", "pick-up"]
    found = {pose: clip_for(pose, clips).clip for pose in ("walk", "run", "stand", "lie", "kneel", "wave")}
    assert list(found.values()) == ["Walking_A", "Walking_A", "Idle", "Death_A", "pick-up", "Idle"]
    assert clip_for("walk", clips, "Idle@0.25") == ("Idle", 0.25) and clip_for("lie", ["Idle"]) is None


def test_right_to_left_text_is_put_in_order_and_joined():
    assert as_seen("Ann takes אבג (דה).") == "Ann takes (הד) גבא."
    assert as_seen("אבג opens the door.") == "גבא opens the door."
    assert as_seen("باب") == "\ufe8f\ufe8e\ufe91"
