import json

import pytest
from unified_planning.engines import SequentialPlanValidator
from unified_planning.io import PDDLReader

from levelsmith.engine.commands.cli import main
from levelsmith.engine.dungeons.graphs.generating import random_graph
from levelsmith.engine.dungeons.graphs.node_link import graph_document
from levelsmith.engine.dungeons.graphs.reading import load_graph
from levelsmith.engine.dungeons.settings import RandomGraphSettings
from levelsmith.engine.errors import NoSolutionError
from levelsmith.engine.levels.locks.describing import describe
from levelsmith.engine.levels.locks.exploring import explore
from levelsmith.engine.levels.locks.play import Play
from levelsmith.engine.levels.locks.proving import Unfinishable, prove
from levelsmith.engine.levels.settings import ProofSettings
from levelsmith.engine.levels.story.plan import plan_of
from levelsmith.engine.results import read_result
from levelsmith.engine.stories.rooms.problem import LOCK_RULES, problem_text
from levelsmith.engine.stories.rooms.quest import Quest
from support.data import shared
from support.lock_graphs import line, locks_of, tangle
from support.player import Player


def check(document):
    player = Player(document)
    moves, alive, traps = player.solve()
    if moves is None:
        with pytest.raises(Unfinishable):
            prove(locks_of(document))
        return None
    result = describe(prove(locks_of(document))).to_json()
    assert result["exhaustive"] and len(result["solution"]) == moves + 1
    assert "t" in player.rooms[player.after(result["solution"])[0]]
    assert {tuple(trap["door"]): len(trap["way"]) - 1 for trap in result["traps"]} == traps
    assert all(player.after(t["way"][:-1]) in alive and player.after(t["way"]) not in alive for t in result["traps"])
    return traps


def test_verdicts_and_traps_agree_with_playing_everything_out():
    found = [check(tangle(seed)) for seed in range(1500)]
    assert sum(traps is None for traps in found) > 200 and sum(map(bool, found)) > 100 and found.count({}) > 200


@pytest.mark.parametrize(("name", "traps"), [("LoZ_1", 0), ("LoZ_3", 0), ("LoZ_9", 11), ("LA_7", 0), ("LttP_3", None)])
def test_the_zelda_dungeons(name, traps):
    found = check(graph_document(load_graph(shared(f"level-graphs/{name}.dot"))))
    assert (found if found is None else len(found)) == traps


@pytest.mark.parametrize(
    ("document", "words"),
    [
        (line("s|K,t", (0, 1, "K")), r"from room 0 to room 1 needs the boss key.*room 1, behind a door that needs it"),
        (line("s|t", (0, 1, "S2")), r"needs switch 2.*in no room"),
        (line("s|I|t", (0, 1, ">"), (0, 2, "I")), r"room 0 to room 2 needs the item.*room 1, from where it cannot"),
        (
            line("s,k||t,k", (0, 1, "k"), (1, 2, "k")),
            r"1 to room 2 needs a small key.*room 0 is spent on the door between rooms 0 and 1",
        ),
        (line("s||t", (0, 1, ""), (2, 1, ">")), r"from room 2 to room 1 leads only the other way"),
        (line("s|t"), "add a passage"),
    ],
)
def test_the_fault_is_named(document, words):
    with pytest.raises(Unfinishable, match=words):
        prove(locks_of(document))


def test_a_search_that_is_cut_short_says_so_and_claims_nothing_false():
    document = graph_document(load_graph(shared("level-graphs/LoZ_9.dot")))
    player, seen = Player(document), set()
    alive = player.solve()[1]
    with pytest.raises(NoSolutionError, match="not exhaustive"):
        prove(locks_of(document), ProofSettings(situations=2))
    for budget in (60, 150, 400):
        result = describe(prove(locks_of(document), ProofSettings(situations=budget))).to_json()
        assert not result["exhaustive"] and any("not exhaustive" in note for note in result["notes"])
        assert "t" in player.rooms[player.after(result["solution"])[0]]
        assert all(player.after(trap["way"]) not in alive for trap in result["traps"])
        seen |= {result["shortest"], *(trap["shortest"] for trap in result["traps"])}
    assert False in seen


def test_generated_locks_are_solvable_and_never_trap():
    words = set()
    for seed in range(120):
        rooms = 6 + seed % 20
        settings = RandomGraphSettings(
            rooms=rooms,
            locks=1 + seed % (rooms // 4) if seed % 5 else None,
            branches=None if seed % 5 else 0,
            loops=None if seed % 5 else 2,
        )
        document = graph_document(random_graph(settings, seed, is_locked=True))
        assert check(document) == {}
        legs, _ = explore(Play(locks_of(document)))
        assert len({room for leg in legs for room in leg.rooms}) == rooms
        words |= {word[0] for labels in Player(document).arcs.values() for word in labels}
    assert words == set("kKIS")


def test_the_plan_is_valid_for_an_outside_validator():
    documents = [graph_document(load_graph(shared("level-graphs/LoZ_1.dot"))), *map(tangle, range(40))]
    verbs = set()
    for locks in map(locks_of, [one for one in documents if (Player(one).solve()[0] or 0) > 2][:8]):
        reader, plan = PDDLReader(), plan_of(locks, prove(locks).solution)
        problem = reader.parse_problem_string(LOCK_RULES.domain.read_text(), problem_text(Quest(locks)))
        for steps, is_valid in ((plan, True), (plan[1:], False)):
            parsed = reader.parse_plan_string(problem, "\n".join(step.text for step in steps))
            assert (SequentialPlanValidator().validate(problem, parsed).status.name == "VALID") == is_valid
        verbs |= {step.action for step in plan}
    assert verbs >= {"go", "fight", "take", "unlock", "open", "bomb", "claim"}


def test_only_an_unfinishable_level_exits_3(tmp_path, capsys):
    trapped = line("start,key|x|goal", (0, 1, "lock"), (0, 2, "lock"))
    (tmp_path / "a.json").write_text(json.dumps(trapped))
    assert main(["locks", str(tmp_path / "a.json"), "--out", str(tmp_path)]) == 0
    assert "shortest way in: 0 → 1" in (printed := capsys.readouterr().out) and 'label "x"' in printed
    before = read_result(tmp_path)
    assert main(["level", str(shared("level-graphs/LttP_3.dot")), "--out", str(tmp_path)]) == 3
    assert "needs a small key" in capsys.readouterr().err and read_result(tmp_path) == before


@pytest.mark.parametrize(
    "text",
    [
        "graph { a--b; a--b [label=k] }",
        "graph { a--b [label=k]; a--b }",
        "digraph { b->a [dir=back] }",
        "digraph { b->a [dir=both] }",
    ],
)
def test_parallel_and_reversed_edges_are_read_as_drawn(text, tmp_path):
    (tmp_path / "g.dot").write_text(text.replace("{", "{ a [label=s]; b [label=t];"))
    assert describe(prove(load_graph(tmp_path / "g.dot"))).solution == ["a", "b"]
