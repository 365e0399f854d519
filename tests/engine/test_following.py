"""Rooms that have places already: in an earlier layout, in a drawing, or on one floor. All pass the checker."""

import copy
import json
import math
import random
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

from levelsmith import api
from levelsmith.engine.commands.cli import main
from levelsmith.engine.dungeons.dungeon import build_dungeon
from levelsmith.engine.dungeons.graphs.generating import random_graph
from levelsmith.engine.dungeons.graphs.node_link import graph_document, parse_graph
from levelsmith.engine.dungeons.kits.kit_file import parse_kit
from levelsmith.engine.dungeons.pins import pins_from
from levelsmith.engine.dungeons.result import DungeonResult
from levelsmith.engine.dungeons.settings import DungeonSettings, RandomGraphSettings
from levelsmith.engine.templates import resolve
from support.dungeon_checker import faults
from support.kits import random_kit, solved

CRYPT, OUTPOST = (json.loads(resolve(name).read_text(encoding="utf-8")) for name in ("crypt", "outpost"))


def built(graph, kit=CRYPT, earlier=None, seed=0, pins=None, **settings):
    pins = pins_from(earlier, is_followed=True) if earlier else pins
    modules = api.load_kit(kit) if isinstance(kit, str) else parse_kit(kit, Path("kit.json"))
    design = parse_graph(copy.deepcopy(graph), Path("graph"))
    result = DungeonResult.of(build_dungeon(design, modules, DungeonSettings(**settings), seed, pins=pins)).to_json()
    nodes = [node["id"] for node in graph["nodes"]]
    assert (
        faults(result, result["kit"] if isinstance(kit, str) else kit, nodes, [edge[:2] for edge in graph["edges"]])
        == []
    )
    return result


def graph_of(rooms, seed=0):
    graph = graph_document(random_graph(RandomGraphSettings(rooms=rooms), seed))
    return graph | {"nodes": [node if isinstance(node, dict) else {"id": node} for node in graph["nodes"]]}


def drawn(rooms, seed=0, kit=CRYPT):
    """A graph with the positions at which it is built, and its dungeon."""
    graph = graph_of(rooms, seed)
    places = places_of(built(graph, kit, seed=seed))
    for node in graph["nodes"]:
        node["position"] = places[node["id"]][:2].tolist()
    graph["metres"] = 1
    return graph, built(graph, kit)


def rooms_of(result):
    return {
        one["node"]: (one["module"], np.round(one["matrix"], 6).tolist())
        for one in result["placements"]
        if one["node"] is not None
    }


def places_of(result):
    return {node: np.array(matrix)[:3, 3] for node, (_, matrix) in rooms_of(result).items()}


def moved(before, after):
    first, second = rooms_of(before), rooms_of(after)
    return {node for node in first.keys() & second.keys() if first[node] != second[node]}


def test_a_room_added_to_a_file_moves_no_other_and_keeps_their_furniture(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    graph = json.loads(resolve("stronghold").read_text(encoding="utf-8"))
    graph["nodes"].insert(2, "pantry")
    graph["edges"].insert(0, ["kitchen", "pantry"])
    Path("more.json").write_text(json.dumps(graph), encoding="utf-8")
    assert main(["dungeon", "stronghold", "--out", "first", "--no-preview"]) == 0
    assert main(["dungeon", "more.json", "--follow", "first/result.json", "--out", "second", "--no-preview"]) == 0
    first, second = (json.loads(Path(name, "result.json").read_text(encoding="utf-8")) for name in ("first", "second"))
    assert moved(first, second) == set() and "pantry" in rooms_of(second)
    props = [{(one["prop"], str(one["matrix"])) for one in result["props"]} for result in (first, second)]
    assert len(props[0] - props[1]) <= 3 < len(props[0]) / 10


@pytest.mark.parametrize(
    "kit", [CRYPT, OUTPOST, "greybox", random_kit(3, "halves")], ids=["crypt", "outpost", "tiles", "halves"]
)
def test_any_run_of_edits_gives_sound_dungeons_and_moves_little(kit):
    rng = random.Random(1)
    graph, result = drawn(12, 2, kit)
    assert moved(result, built(graph, kit, result)) == set()
    others = []
    for step in range(16):
        nodes, edges = graph["nodes"], graph["edges"]
        free = [node for node in nodes if sum(node["id"] in edge[:2] for edge in edges) < 4]
        node, other = rng.sample(free, 2)
        near = (places_of(result)[node["id"]][:2] + np.array([rng.uniform(-25, 25), rng.uniform(-25, 25)])).tolist()
        if step % 4 == 0:
            nodes.append({"id": f"new {step}", "position": near})
            edges.append([node["id"], f"new {step}"])
        elif step % 4 == 1:
            node["position"] = near
        elif step % 4 == 2 and not any({node["id"], other["id"]} == set(edge[:2]) for edge in edges):
            edges.append([node["id"], other["id"]])
        else:
            edges.remove(rng.choice(edges))
        result, before = built(graph, kit, result), result
        others.append(len(moved(before, result) - {node["id"]}))
    # Rounding differs between processors, and can lead the same edits to other layouts.
    assert others.count(0) >= 10


def test_a_dragged_room_snaps_near_to_where_it_is_dropped():
    graph, before = drawn(10)
    east = max(graph["nodes"], key=lambda node: node["position"][0])
    east["position"] = [east["position"][0] + 23, east["position"][1] + 9]
    after = built(graph, earlier=before)
    assert moved(before, after) == {east["id"]} and rooms_of(after)[east["id"]][0] == rooms_of(before)[east["id"]][0]
    assert math.dist(places_of(after)[east["id"]][:2], east["position"]) < 4


@pytest.mark.parametrize("turn", [0, 4])
def test_a_pinned_room_that_is_off_the_grid_snaps_and_says_so(turn):
    graph = graph_of(12)
    before = built(graph)
    room = max((one for one in before["placements"] if one["node"] is not None), key=lambda one: one["matrix"][0][3])
    cos, sin = math.cos(math.radians(turn)), math.sin(math.radians(turn))
    matrix = np.array(room["matrix"]) @ [[cos, -sin, 0, 0], [sin, cos, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]
    edited = copy.deepcopy(before)
    matrix[0, 3] += 3
    edited["placements"][before["placements"].index(room)]["matrix"] = matrix.tolist()
    after = built(graph, pins=pins_from(edited))
    assert moved(before, after) == {room["node"]} and after["statistics"]["iterations"] < 2000
    assert np.allclose(places_of(after)[room["node"]] - places_of(before)[room["node"]], [4, 0, 0])
    assert [note["code"] for note in after["note_details"]].count("pin-snapped") == 1


def test_what_a_room_asks_for_is_given_and_the_rest_stay():
    graph, before = drawn(10, 4)
    plain = [node for node in graph["nodes"] if "label" not in node]
    plain[0]["modules"], plain[1]["floor"] = ["great-hall"], 1
    after = built(graph, earlier=before)
    assert rooms_of(after)[plain[0]["id"]][0] == "great-hall"
    assert next(one["floor"] for one in after["placements"] if one["node"] == plain[1]["id"]) == 1
    assert moved(before, after) == {plain[0]["id"], plain[1]["id"]}


def test_a_room_that_becomes_the_bosss_takes_the_throne_room():
    graph, before = drawn(10, 4)
    old, new = (
        next(node for node in graph["nodes"] if node.get("label") == "b"),
        next(node for node in graph["nodes"] if "label" not in node),
    )
    old["label"], new["label"] = "", "b"
    modules = {node: module for node, (module, _) in rooms_of(built(graph, earlier=before)).items()}
    assert modules[new["id"]] == "throne-room" != modules[old["id"]]


@pytest.mark.parametrize("is_followed", [False, True])
@pytest.mark.parametrize(("side", "outward"), [("north", (0, 1)), ("west", (-1, 0)), ("south", (0, -1))])
def test_a_room_is_entered_from_the_side_that_it_asks_for(side, outward, is_followed):
    graph = graph_of(10, 3)
    earlier = built(graph) if is_followed else None
    for node in graph["nodes"][2:5]:
        node["entrance"] = side
    layout = DungeonResult.from_json(built(graph, earlier=earlier) | {"command": "dungeon"}).layout
    assert all(np.allclose(layout.way_in(room).outward[:2], outward) for room in range(2, 5))


def test_rooms_drawn_on_top_of_each_other_are_built_apart():
    graph = graph_of(8) | {"metres": 1}
    for number, node in enumerate(graph["nodes"]):
        node["position"] = [number % 3, 0]
    assert np.ptp(list(places_of(built(graph)).values()), axis=0).max() < 150


def test_rooms_that_join_directly_follow_too():
    graph = {
        "nodes": [{"id": number} for number in range(8)],
        "edges": [[number // 2, number] for number in range(1, 8)],
    }
    before = built(graph, corridors=0)
    graph["nodes"].append({"id": 8})
    graph["edges"].append([7, 8])
    assert len(moved(before, built(graph, earlier=before, corridors=0))) <= 1


@pytest.mark.parametrize("seed", range(20))
def test_one_floor_holds_many_loops(seed):
    result = solved(random_graph(RandomGraphSettings(rooms=15, loops=5), seed), CRYPT, seed, floors=1)
    assert result["figures"]["floors"] == 1 and result["statistics"]["iterations"] < 60_000


@pytest.mark.parametrize(
    "network", [nx.grid_2d_graph(5, 5), nx.dodecahedral_graph(), nx.wheel_graph(7), nx.circular_ladder_graph(8)]
)
def test_one_floor_holds_graphs_that_are_nested_or_dense(network):
    assert solved(nx.convert_node_labels_to_integers(network), CRYPT, floors=1)["figures"]["floors"] == 1
