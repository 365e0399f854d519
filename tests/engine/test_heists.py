"""Missions with guards and a clock, against a replay and a search that share no code with the engine."""

import json
import tomllib
from pathlib import Path

import pytest

from levelsmith import api
from levelsmith.engine.commands.cli import main
from support.heists import faults_in, fewest_turns, random_heist, write_heist
from support.stories import told, written

YARD = """rooms = [{ name = "yard" }, { name = "king's hall" %s }, { name = "vault" }, { name = "shed" }]
doors = [{ from = "yard", to = "king's hall" }, { from = "king's hall", to = "vault" }, { from = "yard", to = "shed" }]
items = [{ name = "gem", in = "vault" %s }, %s]
characters = [{ name = "guard", role = "guard", patrol = %s, %s }]
objectives = [{ do = "get", what = "gem" }]
"""
COAT = '{ name = "coat", in = "yard", disguise = true }'
STANDS = '["king\'s hall"]'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def yard(hall="", gem="", item=COAT, patrol=STANDS, guard='fooled_by = ["coat"]', more=""):
    return written("yard.toml", more + "\n" + YARD % (hall, gem, item, patrol, guard))


def verbs(result):
    return [step[1:].split()[0] for step in result["story"] if isinstance(step, str)]


def refusal(capsys, *arguments, status=3):
    assert main(["story", *arguments, "--no-preview", "--out", "out"]) == status
    return capsys.readouterr().err


@pytest.mark.parametrize("first", range(0, 40, 10))
def test_no_plan_is_caught_and_exactly_the_winnable_heists_are_won(first):
    verdicts = set()
    for seed in range(first, first + 10):
        heist = random_heist(seed, 4 + seed % 4, 1 + seed % 3)
        fewest, search = fewest_turns(heist), ("fast", "optimal")[seed % 2]
        path = write_heist(heist, Path("heist.toml"))
        status = main(["story", str(path), "--search", search, "--no-preview", "--out", "out"])
        assert status == (3 if fewest is None else 0), seed
        verdicts.add(status)
        if fewest is not None:
            result = json.loads(Path("out/result.json").read_text(encoding="utf-8"))
            assert faults_in(heist, result["timeline"]) == [] and len(result["timeline"]) == result["steps"] + 1
            assert search == "fast" or result["steps"] == fewest
    assert verdicts == {0, 3}


def test_a_disguise_takes_two_turns_and_names_stay_as_typed():
    result = told(yard())
    assert result["timeline"][:4] == [
        {"room": "yard", "wears": None},
        {"room": "yard", "wears": None},
        {"room": "yard", "wears": "coat"},
        {"room": "king's hall", "wears": "coat"},
    ]
    assert result["panels"][2]["where"] == "king's hall"
    assert result["panels"][2]["caption"].endswith("to the king's hall. The guard is fooled by the coat.")


def test_a_violent_player_does_not_care_but_must_still_be_in_time(capsys):
    assert verbs(told(yard(guard='look = ""'), "--style", "violent")) == ["go", "go", "take"]
    assert "takes 3 turns, but the deadline is turn 2" in refusal(
        capsys, yard(more="deadline = 2"), "--style", "violent"
    )


def test_a_level_that_cannot_be_won_says_who_catches_the_player_where_and_when(capsys):
    assert "the guard catches the hero in the king's hall on turn 1" in refusal(capsys, yard(guard='look = ""'))


def test_a_lure_a_weapon_and_a_hiding_place_each_get_past_a_guard():
    stone = '{ name = "stone", in = "yard", %s }'
    assert "knock-out" in verbs(told(yard(item=stone % 'look = ""', guard='weakness = "stone"')))
    pacing = '["vault", "vault", "king\'s hall", "yard", "yard", "king\'s hall"]'
    assert "hide" in verbs(told(yard(", hiding = true", item=stone % 'look = ""', patrol=pacing, guard='look = ""')))
    level = tomllib.loads(Path(yard(item=stone % "lure = true", guard='look = ""')).read_text(encoding="utf-8"))
    level["doors"].append({"from": "shed", "to": "king's hall"})
    result = told(write_heist(level, Path("lure.toml")))
    assert verbs(result)[:2] == ["take", "throw"] and "goes to look in the shed" in result["panels"][1]["caption"]


def test_an_alarm_undoes_a_disguise_unless_it_is_cut(capsys):
    level = tomllib.loads(Path(yard(gem=", alarmed = true")).read_text(encoding="utf-8"))
    assert "catches the hero in the vault" in refusal(capsys, "yard.toml")
    level["rooms"][3]["alarm_switch"] = True
    assert "cut-alarm" in verbs(told(write_heist(level, Path("cut.toml"))))


def test_a_restricted_room_and_a_noisy_floor(capsys):
    away = {"patrol": '["shed"]', "guard": 'look = ""'}
    assert verbs(told(yard(', only_for = ["coat"]', **away)))[:2] == ["take", "wear"]
    assert "on turn 1" in refusal(capsys, yard(", noisy = true", patrol='["vault"]', guard='look = ""'))


def test_a_timed_event_comes_whether_or_not_the_player_waits(capsys):
    event = 'events = [{ name = "The gate %s", %s = ["king\'s hall", "vault"], at = %d }]'
    result = told(yard(more=event % ("rises", "opens", 6)))
    assert result["steps"] == 8 and result["panels"][5]["caption"].count("The gate rises.") == 1
    assert told(yard(more=event % ("falls", "closes", 4)))["steps"] == 5
    assert "comes at the end of turn 3, which is too soon" in refusal(capsys, yard(more=event % ("falls", "closes", 3)))


def test_what_ifs_in_plain_words():
    level = yard(more="deadline = 9")
    late = told(level, "--what-if", "bring the deadline forward by 5")
    assert late["verdict"] == "dead end" and "takes 5 turns, but the deadline is turn 4" in late["ending"]
    assert told(level, "--what-if", "2: deadline 5")["verdict"] == "solved"
    locked = told(level, "--what-if", "lock the door from the king's hall to the vault")
    assert locked["verdict"] == "dead end" and locked["panels"][0]["changes"][0].endswith("is locked")
    forced = told(level, "--what-if", "1: do (go hero yard king's-hall)")
    assert forced["dead_end"] == 1 and "guard catches the hero in the king's hall on turn 1" in forced["ending"]

    level = yard(item='{ name = "hat" }', patrol='["king\'s hall", "shed", "shed", "shed"]', guard='look = ""')
    assert told(level)["steps"] == 3
    delayed = told(level, "--what-if", "delay the guard by 2")
    assert verbs(delayed) == ["wait-turn", "wait-turn", "go", "go", "take"]
    assert told(level, "--saved", "out/result.json", out="again")["story"] == delayed["story"]


def test_a_disguise_that_is_given_away_or_removed_fools_nobody(capsys):
    assert told(yard(), "--what-if", "3: remove coat")["verdict"] == "dead end"
    level = tomllib.loads(Path("yard.toml").read_text(encoding="utf-8"))
    level["characters"].append({"name": "beggar", "in": "yard", "wants": "coat"})
    level["objectives"].append({"do": "satisfy", "what": "beggar"})
    assert verbs(told(write_heist(level, Path("alms.toml"))))[-3:].count("take-off") == 1


def test_a_guard_who_is_put_somewhere_stays_and_a_deadline_that_has_passed_is_lost():
    level = yard(patrol='["shed"]', guard='look = ""', more="deadline = 9")
    assert told(level, "--what-if", "1: put guard in king's hall")["steps"] == 6
    assert told(level, "--what-if", "4: deadline 2")["verdict"] == "dead end"


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"patrol": '["atic"]'}, 'the patrol of "guard" names "atic"'),
        ({"guard": 'fooled_by = ["gem"]'}, "give it disguise = true"),
        ({"patrol": "[]"}, "needs a patrol"),
        ({"more": "deadline = -1"}, "cannot be below 0"),
    ],
)
def test_a_faulty_mission_says_what_to_change(capsys, keys, cause):
    assert cause in refusal(capsys, yard(**keys), status=2)


def test_the_bundled_heist_is_won_unseen_and_a_walk_is_one_picture():
    result = told("heist", pictures=True)
    assert result["verdict"] == "solved" and {"wear", "cut-alarm", "hide"} <= set(verbs(result))
    pictures = result["pictures"]
    assert len(pictures) == len(list(Path("out/panels").iterdir())) < result["steps"]
    assert [one["first"] for one in pictures] == [1, *(one["last"] + 1 for one in pictures[:-1])]
    assert told("heist", "--every-step", pictures=True)["steps"] == len(list(Path("out/panels").iterdir()))
    assert told("heist", "--style", "violent")["steps"] < result["steps"]


def test_a_stored_heist_still_works():
    stored = Path(__file__).parents[1] / "stored" / "format-2" / "heist"
    result = told(stored / "heist.json", "--saved", stored / "result.json")
    assert api.tell(api.load_design(stored / "heist.json")).timeline[-1].wears == "cook's apron"
    assert result["revalidated"][0]["valid"]
    assert result["timeline"] == json.loads((stored / "result.json").read_text(encoding="utf-8"))["timeline"]
