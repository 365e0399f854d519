"""Advice, the chart of keys, pacing and recipes. Where there is a rule, it is checked by playing everything out."""

import csv
import json
import random
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

from levelsmith.engine.commands.cli import main
from levelsmith.engine.dungeons.graphs.generating import random_graph
from levelsmith.engine.dungeons.graphs.node_link import graph_document
from levelsmith.engine.dungeons.graphs.recipes import graph_of_recipe
from levelsmith.engine.dungeons.settings import RandomGraphSettings, RecipeSettings
from levelsmith.engine.errors import NoSolutionError
from levelsmith.engine.levels.locks import searching
from levelsmith.engine.levels.locks.advice import advise
from levelsmith.engine.levels.locks.describing import describe
from levelsmith.engine.levels.locks.proving import prove
from levelsmith.engine.levels.result import ProofResult
from levelsmith.engine.levels.review.charts import key_chart_drawing, pacing_drawing
from support.lock_graphs import line, locks_of, tangle
from support.player import Player


def advice_on(document):
    return {note.code: [one.id for one in note.about] for note in describe(prove(locks_of(document))).advice}


def chain(rooms, *more):
    """Rooms in a row. A door's label follows its first room's, after a slash."""
    parts = [room.partition("/") for room in rooms.split("|")]
    return line("|".join(part[0] for part in parts), *((n, n + 1, part[2]) for n, part in enumerate(parts[:-1])), *more)


def test_bypassed_locks_and_rooms_out_of_reach_agree_with_playing_everything_out():
    bypassed = 0
    for seed in range(600):
        document = tangle(seed)
        design, player = locks_of(document), Player(document)
        reached = player.reachable()
        expected = set()
        for pair in {frozenset(arc) for arc, words in player.arcs.items() if any(word[0] in "kKIS" for word in words)}:
            shut = Player(document)
            shut.arcs = {
                arc: words
                for arc, words in shut.arcs.items()
                if set(arc) != pair or not any(word[0] in "kKIS" for word in words)
            }
            if pair <= reached == shut.reachable():
                expected.add(pair)
        found = {code: [] for code in ("bypassed-lock", "out-of-reach")}
        for note in advise(design):
            found.get(note.code, []).append(frozenset(one.id for one in note.about if one.kind == "room"))
        assert set(found["bypassed-lock"]) == expected
        assert set().union(*found["out-of-reach"]) == player.rooms.keys() - reached
        bypassed += len(expected)
    assert bypassed > 100


def test_the_guided_search_finds_solutions_as_short_as_the_blind_one(monkeypatch):
    designs = [random_graph(RandomGraphSettings(rooms=40, locks=8), seed) for seed in range(15)]
    designs += [locks_of(tangle(seed)) for seed in range(400) if Player(tangle(seed)).solve()[0] is not None]
    lengths = []
    for blind in (10**6, 0):
        monkeypatch.setattr(searching, "_BLIND_SITUATIONS", blind)
        lengths.append([len(proof.solution) for proof in map(prove, designs) if proof.is_shortest])
    assert lengths[0] == lengths[1] and len(lengths[0]) == len(designs) > 100


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        (line("s|e|t|k", (0, 1, ""), (1, 2, "k"), (1, 3, "")), {}),
        (line("s|k|e|t", (0, 1, ""), (0, 2, "k"), (1, 2, ""), (2, 3, "")), {"bypassed-lock": [0, 2, "0/2"]}),
        (line("s|k,k|t", (0, 1, ""), (0, 2, "k")), {"spare-key": [1]}),
        (line("s|S2|t", (0, 1, ""), (0, 2, "")), {"unused-key": [1]}),
        (chain("s|I1|e/I1|t"), {"key-before-lock": [1, "2/3"]}),
        (line("s||treasure|t", (0, 1, ""), (0, 2, ""), (0, 3, "")), {"empty-dead-end": [1]}),
        (chain("s|b|e|e|t"), {"boss-near-start": [1, 0]}),
        (line("s|b|e|e|t", (0, 2, ""), (2, 3, ""), (3, 1, ""), (3, 4, ""), (1, 0, ">")), {"boss-skipped": [1]}),
        (line("s,k|k|e|t", (0, 1, "b"), (0, 2, "k"), (2, 3, "k")), {"secret-needed": [0, 1, "0/1"]}),
        (chain("s/b|t"), {"secret-needed": [0, 1, "0/1"]}),
    ],
)
def test_each_kind_of_advice_is_given_alone_and_names_its_place(document, expected):
    assert advice_on(document) == expected


def test_long_backtracking_is_cured_by_a_one_way_return():
    far_key = line("s|e|e|e|e|K|t", *((room, room + 1, "") for room in range(5)), (0, 6, "K"))
    assert list(advice_on(far_key)) == ["long-backtracking"]
    far_key["edges"].append([5, 0, {"one_way": True}])
    assert advice_on(far_key) == {}


def test_the_chart_and_the_pacing_follow_the_order_of_play():
    result = describe(
        prove(locks_of(line("s|k,e|e|K,treasure|b|t", (0, 1, ""), (0, 2, "k"), (2, 3, ""), (2, 4, "K"), (4, 5, ""))))
    )
    assert [(key.key, key.behind, key.opens) for key in result.key_chart.keys] == [
        ("k", None, ["0/2"]),
        ("K", "0/2", ["2/4"]),
    ]
    assert result.key_chart.goal_behind == "2/4"
    assert [(step.room, step.fight, step.rewards, step.opens) for step in result.pacing if step.is_new] == [
        (0, "", [], []),
        (1, "enemy", ["k"], []),
        (2, "enemy", [], ["k"]),
        (3, "", ["K", "treasure"], []),
        (4, "boss", [], ["K"]),
        (5, "", [], []),
    ]
    assert (
        ProofResult.from_json(json.loads(json.dumps(result.to_json())) | {"command": "locks"}).advice == result.advice
    )


def test_any_level_that_can_be_finished_has_its_charts_drawn():
    designs = [locks_of(tangle(seed)) for seed in range(500) if Player(tangle(seed)).solve()[0] is not None]
    for design in designs:
        result = describe(prove(design))
        assert all(lock.behind != lock.door for lock in result.key_chart.locks)
        assert np.isfinite(key_chart_drawing(design, result.key_chart).bounds).all()
        assert np.isfinite(pacing_drawing(design, result.pacing).bounds).all()


def test_recipes_can_always_be_finished_and_have_no_traps():
    rng, made = random.Random(0), 0
    for seed in range(150):
        counts = {name: rng.randint(0, 2) for name in ("lock_cycles", "two_ways", "shortcuts", "returns", "side_rooms")}
        recipe = RecipeSettings(main_path=rng.randint(2, 14), boss=rng.choice(["locked", "open", "none"]), **counts)
        try:
            design = graph_of_recipe(recipe, seed)
        except NoSolutionError:
            assert recipe.main_path < 8
            continue
        made += 1
        moves, _, traps = Player(graph_document(design)).solve()
        assert moves >= recipe.main_path - 1 and traps == {}
        has_boss_lock = recipe.boss == "locked"
        assert sum(door.is_one_way for door in design.doors) == recipe.lock_cycles + has_boss_lock + recipe.returns
        assert sum(bool(door.keys) for door in design.doors) == recipe.lock_cycles + has_boss_lock + recipe.shortcuts
        assert nx.is_planar(nx.Graph([door.ends for door in design.doors])) and max(map(len, design.links)) <= (
            4 if recipe.main_path > 11 else 6
        )
        codes = [note.code for note in advise(design)]
        assert codes.count("bypassed-lock") == recipe.shortcuts and set(codes) <= {"bypassed-lock", "boss-near-start"}
    assert made > 90


def test_a_batch_sweeps_a_recipe_and_lists_its_advice(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("jobs.toml").write_text(
        '[[job]]\ncommand = "locks recipe --no-preview"\nseeds = [1, 2]\nsweep = { shortcuts = [0, 2] }\n', "utf-8"
    )
    assert main(["batch", "jobs.toml", "--workers", "1", "--out", "runs"]) == 0
    with Path("runs/summary.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert (
        sorted((row["set_shortcuts"], row["shortcuts"], row["traps"]) for row in rows)
        == [("0", "0", "0")] * 2 + [("2", "2", "0")] * 2
    )
