"""What-ifs, saved stories, other solutions, the analysis, and levels of rooms."""

import itertools
import re
from collections import Counter

import pytest

from levelsmith.engine.commands.cli import main
from levelsmith.engine.templates import resolve
from support.data import ROOT
from support.replay import Replay, replay_of
from support.stories import DOMAIN, PROBLEM, ROOMS, told, written

CASINO = [resolve("casino").with_suffix("") / name for name in ("domain.pddl", "problem.pddl")]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def keep(*options, problem=PROBLEM, **more):
    return told(written("d.pddl", DOMAIN), written("p.pddl", problem), *options, **more)


def test_the_phone_in_the_laundry_gives_a_shorter_story_and_only_the_ending_differs():
    first = told("casino")
    panel = first["story"].index("(go landing laundry)") + 1
    second = told("casino", "--what-if", f"{panel}: put phone in laundry")
    assert (
        second["verdict"] == "solved"
        and second["steps"] < first["steps"]
        and "(phone-courier laundry)" in second["story"]
    )
    assert second["story"][: panel - 1] == first["story"][: panel - 1] and min(second["difference"]["new"]) >= panel
    assert "(serve)" in second["difference"]["dropped"]
    assert second["panels"][panel - 1]["changes"] == ["The phone is in the laundry"]


@pytest.mark.parametrize("question", ["12: wait", "{wait}: move to 12", "12: wait; do (go laundry landing)"])
def test_coming_late_is_a_proven_dead_end_at_the_wait(question):
    wait = told("casino")["story"].index("(wait-for-baron)") + 1
    result = told("casino", "--what-if", question.format(wait=wait))
    assert (result["verdict"], result["dead_end"], result["panels"][11]["mark"]) == ("dead end", 12, "dead end")
    assert "proven" in result["ending"] and "briefcase" in result["ending"]


def test_a_search_that_gives_up_is_no_dead_end():
    told("casino")
    result = told("casino", "--saved", "out/result.json", "--what-if", "3: remove suite-key", "--states", "2")
    assert result["verdict"] == "out of budget" and "proves nothing" in result["ending"]


@pytest.mark.parametrize(
    ("question", "verdict", "steps"),
    [
        ("1: unset (locked vault)", "solved", 2),
        ("1: set (not (locked vault))", "solved", 2),
        ("2: set (has key)", "solved", 3),
        ("3: remove key", "dead end", 2),
        ("1: put player in hall", "solved", 3),
        ("1: add spare as key to player", "solved", 3),
        ("3: replan", "solved", 4),
    ],
)
def test_each_kind_of_change(question, verdict, steps):
    result = keep("--what-if", question)
    assert (result["verdict"], result["steps"]) == (verdict, steps)


@pytest.mark.parametrize(
    ("question", "status", "words"),
    [
        ("99: wait", 2, "no panel 99"),
        ("2: put fone in laundry", 2, 'did you mean "phone"'),
        ("2: set (alarms)", 2, 'did you mean "alarm"'),
        ("2: dance", 2, "is no change"),
        ("2: do (open-vault)", 3, "It needs that"),
    ],
)
def test_a_question_that_cannot_be_asked_says_why(question, status, words, capsys):
    assert (
        main(["story", "casino", "--no-preview", "--what-if", question]) == status and words in capsys.readouterr().err
    )


def test_step_by_step_grows_a_tree_whose_nodes_become_stories():
    def walk(question):
        return told("casino", "--steps", "0", "--saved", "out/result.json", "--what-if", question)

    options = {one["action"]: one for one in told("casino", "--steps", "0")["end"]["options"]}
    assert options["(wait-for-baron)"]["estimate"] is None and options["(go forecourt lobby)"]["estimate"] > 0
    assert not options["(escape-by-car)"]["estimate"]
    assert walk("do (wait-for-baron)")["verdict"] == "dead end"
    assert walk("back; do (take pistol forecourt)")["story"] == ["(take pistol forecourt)"]
    assert [node["parent"] for node in walk("do (go forecourt lobby)")["tree"]] == [None, 0, 0, 2]
    finished = told("casino", "--style", "violent", "--saved", "out/result.json", "--what-if", "node 2")
    assert finished["verdict"] == "solved" and finished["story"][0] == "(take pistol forecourt)"


def test_realtime_can_be_interrupted():
    result = told("casino", "--search", "realtime", "--steps", "3")
    assert result["verdict"] == "open" and 1 <= result["steps"] <= 3


def test_a_saved_story_is_checked_after_the_level_is_edited():
    keep()
    assert keep("--saved", "out/result.json")["revalidated"] == [
        {"name": "The saved story", "valid": True, "fault": ""}
    ]
    moved = PROBLEM.replace("(lies key hall)", "(lies key yard)")
    result = keep("--saved", "out/result.json", problem=moved)
    assert "Step 2, (take key hall), is no longer possible" in result["revalidated"][0]["fault"]
    assert Replay(DOMAIN, moved).cost("\n".join(result["story"])) == 4 and result["difference"]["dropped"]


def test_a_saved_dead_end_stays_as_it_was():
    first = told("casino", "--what-if", "12: wait")
    again = told("casino", "--saved", "out/result.json")
    assert (again["story"], again["dead_end"]) == (first["story"], 12)


def test_solutions_differ_in_substance():
    solutions, replay = told("casino", "--style", "normal", "--solutions", "4")["solutions"], replay_of(*CASINO)
    assert len(solutions) == 4 and all(
        replay.cost("\n".join(one["plan"])) == one["cost"] and one["own"] for one in solutions
    )
    deeds = [Counter(step for step in one["plan"] if not step.startswith("(go ")) for one in solutions]
    assert all(one - other and other - one for one, other in itertools.combinations(deeds, 2))
    assert "Only 1 solution" in keep("--solutions", "3")["notes"][0]


def test_the_analysis():
    result = told("casino", "--analysis", "full")
    number = {step: index for index, step in enumerate(result["story"], 1)}
    needs = result["panels"][number["(spring-trap)"] - 1]["needs"]
    assert {number["(rig-case)"], number["(hand-over)"]} <= {need["panel"] for need in needs}
    covered = [panel for one in result["subplans"] for panel in range(one["first"], one["last"] + 1)]
    assert covered == list(range(1, result["steps"] + 1)) and len(result["subplans"]) > 5
    assert not any(result["panels"][key - 1]["is_travel"] for key in result["key_actions"])
    assert all(least <= most for least, most in result["chart"][:-1]) and result["chart"][-2][0] == 0
    assert [row["style"] for row in result["styles"] if row["subplans"]] == ["stealth", "normal", "violent"]
    wren = result["panels"][number["(serve)"] - 1]["characters"][0]
    assert (wren["location"], wren["state"]) == ("Bar", ["dressed as the waiter"])
    assert "Cocktail" in wren["belongings"] and wren["beliefs"] and len(wren["goals"]) == 3
    for verdict in ("dead end", "solved"):
        probe = next(one for one in result["fragile"] if one["verdict"] == verdict)
        assert told("casino", "--what-if", probe["question"])["verdict"] == verdict


def test_a_style_avoids_and_forbids(capsys):
    assert any("(sneak" in step for step in told("quest", "--style", "stealth")["story"])
    assert not any("(sneak" in step or "(bribe" in step for step in told("quest", "--style", "violent")["story"])
    board = written("b.toml", '[styles.shy]\nforbid = "unlock"')
    assert (
        main(["story", written("d.pddl", DOMAIN), written("p.pddl", PROBLEM), "--board", board, "--style", "shy"]) == 3
    )
    assert "if it allows unlock" in capsys.readouterr().err


def test_the_manuals_level_of_rooms():
    text = re.search(r"```toml\n(.*?)```", (ROOT / "docs/story-levels.md").read_text(encoding="utf-8"), re.DOTALL)[1]
    verbs = [step[1:].split()[0] for step in told(written("level.toml", text))["story"]]
    assert verbs == ["take", "go", "defeat", "loot", "unlock", "go", "take"]


def test_names_in_a_level_of_rooms_stay_names():
    name = "鍵 (the key); ?x - room"
    result = told(written("level.toml", ROOMS.replace("gold key", name)))
    assert result["steps"] == 4 and name in result["panels"][0]["caption"]


@pytest.mark.parametrize(
    ("old", "new", "status", "words"),
    [
        ('key", in = "gate"', 'key", in = "hall"', 3, "behind its own door"),
        ('to = "hall"', 'to = "hal"', 2, 'did you mean "hall"'),
        ("what =", "waht =", 2, 'did you mean "what"'),
        ('"get"', "3", 2, "objectives[1].do"),
    ],
)
def test_a_fault_in_a_level_of_rooms(old, new, status, words, capsys):
    assert (
        main(["story", written("level.toml", ROOMS.replace(old, new))]) == status and words in capsys.readouterr().err
    )


def test_a_saved_story_keeps_its_style_and_gives_way_to_another():
    violent = told("casino", "--style", "violent")
    assert told("casino", "--saved", "out/result.json")["story"] == violent["story"]
    assert not any(
        "shoot" in step for step in told("casino", "--style", "stealth", "--saved", "out/result.json")["story"]
    )
    solutions = told("quest", "--solutions", "2")["solutions"]
    assert (
        told("quest", "--saved", "out/result.json", "--solutions", "2", "--draw", "2")["story"] == solutions[1]["plan"]
    )


def test_a_saved_change_is_made_anew_in_the_edited_level():
    told(written("level.toml", ROOMS), "--what-if", "1: remove the crown")
    moved = written("level.toml", ROOMS.replace('"crown", in = "hall"', '"crown", in = "gate"'))
    assert told(moved, "--saved", "out/result.json")["verdict"] == "dead end"
    assert told(moved, "--what-if", "1: put Gold Key in the hall")["panels"][0]["changes"] == [
        "The gold key is in the hall"
    ]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (
            '"iron key", in = "bandit"',
            '"iron key", in = "cellar"',
            "Tamsin has the iron key, which needs that Tamsin is in the cellar",
        ),
        ('{ from = "village", to = "beach" },', "", "Tamsin is in the sea cave. Nothing leads there"),
    ],
)
def test_a_goal_out_of_reach_is_traced_to_its_cause(old, new, words, capsys):
    level = written("level.toml", resolve("quest").read_text(encoding="utf-8").replace(old, new))
    assert main(["story", level]) == 3 and words in capsys.readouterr().err
