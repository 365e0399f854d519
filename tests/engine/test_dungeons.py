"""The solver. `solved` puts every result through the independent checker."""

import copy
import itertools
import json
import math
from collections import Counter

import networkx as nx
import numpy as np
import pytest

from levelsmith.engine.dungeons.graphs.generating import random_graph
from levelsmith.engine.dungeons.graphs.reading import load_graph
from levelsmith.engine.dungeons.pins import pins_from
from levelsmith.engine.dungeons.settings import RandomGraphSettings
from levelsmith.engine.errors import InputError, NoSolutionError
from levelsmith.engine.templates import resolve
from support.data import GRAPHS, shared
from support.dungeon_checker import faults
from support.kits import box, corridors, door, from_network, hexagon, module, random_kit, room, scaled, solved, tangle

CRYPT, OUTPOST = (json.loads(resolve(name).read_text(encoding="utf-8")) for name in ("crypt", "outpost"))
SQUARE = {"modules": [room("hall", 12, 12)]}
PLAIN = {"modules": [room("hall", 12, 12), *corridors(4, 4, 2, 8, 3)]}
LADDER = nx.ladder_graph(4)


def rooms_of(result):
    return {item["node"]: item for item in result["placements"] if item["node"] is not None}


def test_the_checker_sees_each_kind_of_fault():
    graph = nx.path_graph(3)
    result = solved(graph, SQUARE, corridors=0)

    def found(change, edges=graph.edges):
        changed = copy.deepcopy(result)
        change(changed["placements"])
        return " ".join(faults(changed, SQUARE, graph, edges))

    def nudge(placements):
        placements[2]["matrix"][2][3] += 0.03

    assert "does not fit" in found(nudge)
    assert "overlap" in found(lambda placements: placements[2].update(matrix=placements[0]["matrix"]))
    assert "distorted" in found(lambda placements: placements[2].update(matrix=np.diag([-1, 1, 1, 1])))
    assert "not the edges" in found(len, [(0, 1), (0, 2)])


@pytest.mark.parametrize("name", GRAPHS)
def test_each_public_graph_solves_with_the_crypt(name):
    graph = load_graph(shared(f"level-graphs/{name}"))
    assert len(rooms_of(solved(graph, CRYPT, seed=3))) == len(graph.nodes)


@pytest.mark.parametrize("style", ["cells", "halves", "free"])
@pytest.mark.parametrize("seed", [1, 2])
def test_kits_of_random_sizes_close_many_loops(style, seed):
    graph = random_graph(RandomGraphSettings(rooms=70, loops=25), seed) if seed % 2 else tangle(30, 10, seed)
    assert len(solved(graph, random_kit(seed, style), seed)["edges"]) == len(graph.edges)


def test_the_outpost_leaves_the_square_grid():
    result = solved(LADDER, OUTPOST)
    angles = [math.degrees(math.atan2(item["matrix"][1][0], item["matrix"][0][0])) for item in result["placements"]]
    assert any(5 < angle % 90 < 85 for angle in angles)


@pytest.mark.parametrize("factor", [0.01, 100])
def test_a_kit_may_be_of_any_scale(factor):
    result = solved(LADDER, scaled(random_kit(3, "free"), factor), scale=factor)
    assert 20 < np.ptp(result["bounds"], axis=0).max() / factor < 300


@pytest.mark.parametrize("method", ["best", "paper"])
def test_rooms_join_directly(method):
    for graph, kit in (
        (nx.cycle_graph(6), SQUARE),
        (nx.wheel_graph(5).subgraph(range(4)), {"modules": [hexagon("h", 5)]}),
    ):
        result = solved(graph, kit, corridors=0, method=method)
        assert len(result["placements"]) == len(graph) <= result["statistics"]["iterations"]


def test_a_room_may_stand_in_the_notch_of_another():
    hulls = [box((0, 8), (0, 4), (0, 3)), box((0, 4), (4, 8), (0, 3))]
    ell = module("ell", "room", hulls, [door("notch", 4, 6, 0)])
    cell = module("cell", "room", [box((0, 4), (-2, 2), (0, 3))], [door("in", 0, 0, 180)])
    result = solved(from_network(nx.path_graph(2), {"ell": (1, 1)}), {"modules": [ell, cell]})
    assert sorted(np.ptp(result["bounds"], axis=0)) == pytest.approx([3, 8, 8])


def test_shafts_stack_rooms():
    hatches = [
        {"name": name, "position": [0, 0, z], "forward": [0, 0, way], "up": [1, 0, 0], "plug": "shaft"}
        for name, z, way in (("top", 3, 1), ("bottom", 0, -1))
    ]
    result = solved(nx.path_graph(4), {"modules": [module("floor", "room", [box((-2, 2), (-2, 2), (0, 3))], hatches)]})
    assert np.ptp(result["bounds"], axis=0) == pytest.approx([4, 4, 12])


def test_a_corridor_adapts_one_plug_to_another():
    vault = module("vault", "room", [box((0, 6), (-3, 3), (0, 3))], [door("in", 0, 0, 180, plug="hatch")], count=1)
    ends = [door("a", 0, 0, 180), door("b", 4, 0, 0, plug="hatch")]
    adapter = module("adapter", "corridor", [box((0, 4), (-2, 2), (0, 3))], ends)
    result = solved(nx.lollipop_graph(3, 1), {"modules": [*PLAIN["modules"], vault, adapter]})
    assert rooms_of(result)[3]["module"] == "vault" and "adapter" in [item["module"] for item in result["placements"]]


def test_a_graph_that_is_not_planar_crosses_over():
    assert max(item["floor"] for item in solved(nx.complete_graph(5), PLAIN)["placements"]) > 0


def test_odd_graphs_solve():
    assert len(rooms_of(solved(nx.empty_graph(1), CRYPT))) == 1
    assert "in 3 parts" in solved(nx.disjoint_union(LADDER, nx.empty_graph(2)), CRYPT)["notes"][-1]
    assert len(rooms_of(solved(nx.star_graph(8), CRYPT))) == 9


@pytest.mark.parametrize("limit", [None, 0])
def test_nodes_and_counts_choose_the_modules(limit):
    graph = nx.path_graph(6)
    graph.nodes[2]["module"], graph.nodes[4]["tags"] = "wide", ["wet"]
    kit = {"modules": [*PLAIN["modules"], room("wide", 20, 12), room("pool", 12, 12, tags=["wet"], weight=0)]}
    rooms = rooms_of(solved(from_network(graph, {"wide": (2, 2)}), kit, corridors=limit))
    assert (rooms[2]["module"], rooms[4]["module"]) == ("wide", "pool")
    assert Counter(item["module"] for item in rooms.values()) == {"hall": 3, "wide": 2, "pool": 1}


def test_weights_steer_the_choice():
    kit = {"modules": [room("common", 12, 12, weight=10), room("rare", 12, 12), *PLAIN["modules"][1:]]}
    used = Counter(item["module"] for item in rooms_of(solved(nx.path_graph(40), kit)).values())
    assert used["common"] > 3 * used["rare"]


def test_limits_hold():
    graph = random_graph(RandomGraphSettings(rooms=20), 1)
    low, high = np.array(solved(graph, CRYPT, bounds=(70, 64, 14))["bounds"])
    assert (np.maximum(-low, high)[:2] <= [35.001, 32.001]).all() and high[2] - low[2] <= 14
    assert {item["floor"] for item in solved(graph, CRYPT, floors=1)["placements"]} == {0}
    assert max(len(edge["placements"]) for edge in solved(graph, CRYPT, corridors=2)["edges"]) <= 2


def test_seeds_repeat_and_differ_and_stay_compact():
    graph = load_graph(resolve("stronghold"))
    results = [solved(graph, CRYPT, seed) for seed in (0, 1, 2)]
    assert solved(graph, CRYPT, 0) == results[0]
    for one, other in itertools.combinations(map(rooms_of, results), 2):
        assert sum(one[node]["matrix"] == other[node]["matrix"] for node in one) < 3
    assert all(np.ptp(result["bounds"], axis=0).max() < 170 for result in results)


@pytest.mark.parametrize("limit", [None, 0])
def test_a_dungeon_extends_and_pinned_rooms_stay(limit):
    first = solved(LADDER, PLAIN, corridors=limit)
    longer = LADDER.copy()
    nx.add_path(longer, [0, 8, 9])
    for only in ((), ("0", "1")):
        second = solved(longer, PLAIN, 5, pins=pins_from(first, only), corridors=limit)
        for node in map(int, only or LADDER):
            assert np.allclose(rooms_of(second)[node]["matrix"], rooms_of(first)[node]["matrix"])


def test_sockets_are_filled_by_chance():
    sockets = [{"tag": "spawn", "position": [1, 0, 0], "chance": 0.5}, {"tag": "light", "position": [0, 0, 2]}]
    result = solved(nx.path_graph(30), {"modules": [room("hall", 12, 12, sockets=sockets)]})
    filled = Counter(prop["tag"] for prop in result["props"])
    assert filled["light"] == 30 and 5 < filled["spawn"] < 25


@pytest.mark.parametrize(
    ("graph", "kit", "settings", "message"),
    [
        (nx.star_graph(6), PLAIN, {}, "room 0 needs 6 doors; the largest module has 4"),
        (nx.cycle_graph(3), SQUARE, {}, r"loop through rooms \d, \d, \d would not close.*add straight and corner"),
        (nx.cycle_graph(3), PLAIN, {"corridors": 0}, "allow corridors"),
        (nx.complete_graph(5), PLAIN, {"floors": 1}, "not planar.*allow more floors"),
        (nx.complete_graph(5), {"modules": PLAIN["modules"][:3]}, {}, "add stairs"),
        (LADDER, PLAIN, {"bounds": (20, 20, 3)}, "enlarge"),
        (LADDER, PLAIN, {"iterations": 5}, "raise"),
        (from_network(LADDER, {"hall": (0, 3)}), PLAIN, {}, "count"),
    ],
)
def test_failure_says_what_to_change(graph, kit, settings, message):
    with pytest.raises(NoSolutionError, match=message):
        solved(graph, kit, **settings)


def test_a_misspelt_module_gets_a_suggestion():
    with pytest.raises(InputError, match=r'"hal".*hall'):
        solved(from_network(LADDER, {"hal": (1, 1)}), PLAIN)


def test_a_passage_that_asks_for_stairs_gets_them(tmp_path):
    edges = [[0, 1, {"modules": ["stairs"]}], [1, 2, {"modules": ["stairs"]}]]
    (tmp_path / "graph.json").write_text(json.dumps({"nodes": [0, 1, 2], "edges": edges}))
    for seed in range(3):
        result = solved(load_graph(tmp_path / "graph.json"), CRYPT, seed)
        used = [{result["placements"][index]["module"] for index in edge["placements"]} for edge in result["edges"]]
        assert used == [{"stairs"}] * 2


def test_a_failure_names_the_flaw_of_the_kit_or_the_bounds():
    buried = module("hall", "room", SQUARE["modules"][0]["hulls"], [door("east", 5.5, 0, 0)])
    with pytest.raises(NoSolutionError, match="is buried"):
        solved(nx.path_graph(2), {"modules": [buried]}, iterations=500)
    with pytest.raises(NoSolutionError, match="fits in the bounds"):
        solved(nx.path_graph(2), PLAIN, bounds=(1000, 5, 100))
