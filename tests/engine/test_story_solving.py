"""Reading and solving PDDL. Plans are checked by unified-planning and by an independent replay."""

from collections import Counter
from pathlib import Path

import pytest

from levelsmith.engine.commands.cli import main
from levelsmith.engine.stories.pddl.grounding import ground
from levelsmith.engine.stories.pddl.model import written as as_text
from levelsmith.engine.stories.pddl.reading import read_level
from levelsmith.engine.stories.pddl.world import WorldState
from levelsmith.engine.stories.search.effort import Budget
from levelsmith.engine.stories.search.planning import find_plan
from levelsmith.engine.stories.search.relaxation import Relaxation
from levelsmith.engine.templates import resolve
from support.data import shared
from support.replay import Replay, replay_of
from support.stories import DOMAIN, PROBLEM, PROBLEMS, files_of, is_story, random_level, told, written

CASINO = [resolve("casino").with_suffix("") / name for name in ("domain.pddl", "problem.pddl")]
SLOW = ("sokoban p08", "sokoban p17", "pipesworld p17", "grid prob04", "storage p14", "mprime prob08")
QUICK = [row for row in PROBLEMS if not f"{row['domain']} {row['problem']}".startswith(SLOW)]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def plan():
    return Path("out/plan.txt").read_text(encoding="utf-8")


def name_of(row):
    return f"{row['domain']}/{row['problem']}"


def test_the_public_problems_are_there():
    assert shared("pddl/expected.tsv") and len(PROBLEMS) > 50


def test_the_replay_refuses_bad_plans():
    replay, good = (
        Replay(DOMAIN, PROBLEM),
        ["(go yard hall)", "(take key hall)", "(unlock key hall vault)", "(go hall vault)"],
    )
    assert replay.cost("\n".join(good)) == replay.least_cost() == 4
    assert [replay.cost("\n".join(good[:n] + good[n + 1 :])) for n in range(4)] == [None] * 4


@pytest.mark.parametrize("row", QUICK, ids=name_of)
def test_fast_plans_replay(row):
    result = told(*files_of(row))
    assert replay_of(*files_of(row)).cost(plan()) == result["cost"] and result["steps"] == len(plan().splitlines())
    assert bool(result["warnings"]) or not row["domain"].startswith("loose")


@pytest.mark.parametrize(
    "row",
    [
        row
        for row in QUICK
        if row["optimal_cost"] != "-"
        and (is_story(row) or int(row["optimal_cost"]) <= 20)
        and "p14" not in row["problem"]
    ],
    ids=name_of,
)
def test_optimal_plans_cost_what_is_known(row):
    assert (
        told(*files_of(row), "--search", "optimal")["cost"]
        == int(row["optimal_cost"])
        == replay_of(*files_of(row)).cost(plan())
    )


@pytest.mark.parametrize("row", list(filter(is_story, PROBLEMS)), ids=name_of)
def test_realtime_plans_replay(row):
    assert told(*files_of(row), "--search", "realtime")["cost"] == replay_of(*files_of(row)).cost(plan())


def is_valid(domain, problem):
    from unified_planning.engines.plan_validator import SequentialPlanValidator
    from unified_planning.io import PDDLReader

    reader = PDDLReader()
    task = reader.parse_problem(str(domain), str(problem))
    return SequentialPlanValidator().validate(task, reader.parse_plan_string(task, plan())).status.name == "VALID"


def test_the_casino_is_on_the_papers_scale_and_unified_planning_accepts_each_style():
    deeds = []
    for style in ("stealth", "normal", "violent"):
        result = told("casino", "--style", style)
        assert 15 <= result["steps"] <= 50 and 80 <= result["ground_actions"] <= 100 and not result["warnings"]
        assert is_valid(*CASINO)
        deeds.append({line.strip("()").split()[0] for line in plan().splitlines()})
    assert "disguise" in deeds[0] - deeds[1] and "shoot" in deeds[2] - deeds[1] - deeds[0]
    Path("out/plan.txt").write_text("(go forecourt lobby)\n", encoding="utf-8")
    assert not is_valid(*CASINO)


def test_every_search_agrees_with_an_exhaustive_one_on_random_levels():
    seen = Counter()
    for seed in range(60):
        domain, problem = random_level(seed)
        replay, level = Replay(domain, problem), read_level(domain, problem, "d", "p")
        least, task = replay.least_cost(), ground(WorldState(level, level.facts))
        seen[least is None] += least != 0
        for search in ("fast", "optimal", "realtime"):
            outcome = find_plan(Relaxation(task), task.start, search, Budget(2000))
            cost = replay.cost("\n".join(as_text(task.operators[index].step) for index in outcome.plan))
            if least is None:
                assert outcome.verdict == "dead end" or (search, outcome.verdict) == ("realtime", "out of budget"), seed
            else:
                assert outcome.verdict == "solved" and (cost == least if search == "optimal" else cost >= least), seed
    assert min(seen[True], seen[False]) > 10


def test_case_line_ends_and_comments_never_matter():
    told(written("d.pddl", DOMAIN), written("p.pddl", PROBLEM))
    clean, odd = plan(), ("; café (\n" + DOMAIN.upper()).replace("\n", "\r\n").encode("latin-1")
    assert not told(written("d.pddl", odd), written("p.pddl", "\ufeff" + PROBLEM))["warnings"] and plan() == clean


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        (
            "(:action take",
            "(:action nap :parameters (?r - room) :precondition (lokced ?r) :effect (at ?r))\n(:action take",
            5,
            'Did you mean "locked"',
        ),
        (
            "(:action take",
            "(:action nap :parameters (?r - room) :precondition (door ?r ?r) :effect (at ?r))\n(:action take",
            5,
            "nap can never run",
        ),
        ("(?k - key ?r - room)", "(?k -key ?r - room)", 5, "add the space"),
        (":adl", ":adl :intentionality", 1, "is ignored"),
        (":effect (not (locked", ":effects (not (locked", 8, "read as :effect"),
    ],
)
def test_a_slip_is_a_warning_with_its_line(old, new, line, words):
    result = told(written("d.pddl", DOMAIN.replace(old, new)), written("p.pddl", PROBLEM))
    assert result["steps"] == 4
    assert [
        one for one in result["warnings"] if (one["file"], one["line"]) == ("d.pddl", line) and words in one["message"]
    ]


HUGE = DOMAIN.replace(
    "(:action take", "(:action muse :parameters (?a ?b ?c ?d ?e ?f ?g ?h ?i ?j ?k ?l) :effect (at ?a))(:action take"
)


@pytest.mark.parametrize(
    ("domain", "problem", "status", "words"),
    [
        (DOMAIN.replace("(at ?b)))", "(at ?b))"), PROBLEM, 2, 'line 3: This "(" is still open'),
        (DOMAIN.replace("(at ?b)))", "(at ?b))))"), PROBLEM, 2, "line 4: The definition ends here"),
        (DOMAIN.replace("(has ?k)) :effect (not", "(has ?kk)) :effect (not"), PROBLEM, 2, 'Did you mean "?k"'),
        (PROBLEM, DOMAIN, 2, "give the domain first"),
        (DOMAIN.encode("utf-16"), PROBLEM, 2, "UTF-8"),
        (DOMAIN.replace("(:action take", "(:durative-action take"), PROBLEM, 2, "not supported"),
        (HUGE, PROBLEM, 2, "past the limit"),
        (DOMAIN, PROBLEM.replace("(lies key hall)", "(lies key vault)"), 3, "That is a circle"),
        (DOMAIN, PROBLEM.replace("(:goal (at vault", "(:goal (att vault"), 3, 'Did you mean "at"'),
        (DOMAIN, PROBLEM.replace("(:goal (at vault)", "(:goal (and (at vault) (at yard))"), 3, "every way was tried"),
    ],
    ids=range(10),
)
def test_a_failure_names_its_cause_and_spares_the_earlier_result(domain, problem, status, words, capsys):
    told(written("d.pddl", DOMAIN), written("p.pddl", PROBLEM))
    assert main(["story", written("d.pddl", domain), written("p.pddl", problem), "--out", "out"]) == status
    assert words in capsys.readouterr().err and len(plan().splitlines()) == 4


def test_a_spent_budget_is_told_from_a_dead_end(capsys):
    assert main(["story", "casino", "--states", "3", "--no-preview"]) == 3
    assert "a solution may yet exist" in capsys.readouterr().err
