"""Graph files, kit files, kits from meshes, and the two commands."""

import json
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
import trimesh
from PIL import Image

from levelsmith.engine.commands.cli import main
from levelsmith.engine.dungeons.graphs.generating import random_graph
from levelsmith.engine.dungeons.graphs.node_link import graph_document
from levelsmith.engine.dungeons.graphs.reading import load_graph
from levelsmith.engine.dungeons.kits.checking import faults_of
from levelsmith.engine.dungeons.kits.kit_file import read_kit
from levelsmith.engine.dungeons.kits.proposing import propose_kit
from levelsmith.engine.dungeons.settings import RandomGraphSettings
from levelsmith.engine.templates import resolve
from support.data import shared
from support.kits import checked, random_kit, room
from support.shells import SHELLS

DOT = """digraph { node [label=""]; a [label="s,\nk"]; "b c" [module=hall]
a -> "b c" [label="k"]; "b c" -> a; "b c" -> d; d -> a [label="s"]; a -> d [label="s"] }"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def written(name, content):
    Path(name).write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
    return name


def read(name):
    return json.loads(Path(name).read_text(encoding="utf-8"))


def test_graphviz_joins_opposite_arcs_and_leaves_out_windows():
    graph = load_graph(written("level.dot", DOT))
    assert [(node.id, node.label, node.modules) for node in graph.nodes] == [
        ("a", "s, k", ()),
        ("b c", "", ("hall",)),
        ("d", "", ()),
    ]
    assert [(edge.ends, edge.labels) for edge in graph.edges] == [((0, 1), ("k", "")), ((1, 2), ("", None))]
    assert graph.windows == ((2, 0),)


def test_graphml_and_json_give_the_same_graph():
    network = nx.Graph([("a", "b", {"label": "k", "plug": "wide"}), ("b", "é", {})])
    network.nodes["a"].update(label="start", tags="wet, dark")
    nx.write_graphml(network, "level.graphml")
    graph = load_graph("level.graphml")
    assert (graph.nodes[0].tags, graph.edges[0].plug, len(graph.edges)) == (("wet", "dark"), "wide", 2)
    assert load_graph(written("level.json", graph_document(graph))) == graph


@pytest.mark.parametrize(("name", "nodes", "edges"), [("LoZ_1", 19, 20), ("LoZ_9", 62, 72), ("LA_7", 54, 60)])
def test_the_zelda_graphs_have_their_published_sizes(name, nodes, edges):
    graph = load_graph(shared(f"level-graphs/{name}.dot"))
    assert (len(graph.nodes), len(graph.edges) + len(graph.windows)) == (nodes, edges)


@pytest.mark.parametrize(("rooms", "loops", "branches"), [(10, 0, 3), (20, 3, 5), (70, 25, 8), (12, 2, 0)])
def test_a_random_graph_is_as_asked(rooms, loops, branches):
    for seed in range(5):
        graph = random_graph(RandomGraphSettings(rooms=rooms, loops=loops, branches=branches), seed)
        network = nx.Graph(edge.ends for edge in graph.edges)
        ends = sum(degree == 1 for _, degree in network.degree)
        assert (len(network), len(nx.cycle_basis(network)), ends) == (rooms, loops, branches)
        assert nx.is_connected(network) and nx.is_planar(network)


@pytest.mark.parametrize("name", ["crypt", "outpost"])
def test_the_bundled_kits_are_faultless(name):
    kit = read_kit(resolve(name))
    assert faults_of(kit) == [] and all(Path(module.geometry).is_file() for module in kit.modules)


@pytest.mark.parametrize(("factor", "degrees"), [(1, 0), (0.02, 0), (100, 30)])
def test_openings_are_found_at_any_scale_and_angle(factor, degrees):
    turn = trimesh.transformations.rotation_matrix(np.radians(degrees), [0, 0, 1])[:3, :3]
    kit, _ = propose_kit({name: triangles @ turn.T * factor for name, triangles in SHELLS.items()})
    (hall,) = kit.of_role("room")
    places = (np.array([door.position for door in hall.connectors]) @ turn / factor).round(2)
    assert sorted(places.tolist()) == [[-6, 0, 0], [0, -6, 0], [0, 6, 0], [6, 0, 0]]
    assert len(kit.of_role("corridor")) == 2 and faults_of(kit) == []


def test_kenney_needs_no_connector_placed_by_hand():
    graph = shared("level-graphs/LoZ_1.dot")
    assert main(["kit", str(shared("kits/kenney-modular-dungeon")), "--out", "kit"]) == 0
    doors = {module["name"]: len(module["connectors"]) for module in read("kit/kit.json")["modules"]}
    assert [doors[f"corridor{kind}"] for kind in ("-end", "", "-corner", "-junction", "-intersection")] == [
        1,
        2,
        2,
        3,
        4,
    ]
    assert main(["dungeon", str(graph), "--kit", "kit/kit.json", "--out", "out"]) == 0
    checked(read("out/result.json"), read("kit/kit.json"), load_graph(graph))
    assert len(Image.open("out/preview.png").getcolors(2**24)) > 50


def test_the_command_keeps_rooms_of_an_earlier_result():
    line = ["dungeon", "random", "--rooms", "9", "--no-preview", "--kit", written("kit.json", random_kit(1, "free"))]
    assert main([*line, "--out", "first"]) == 0
    assert main([*line, "--out", "second", "--seed", "1", "--keep", "first/result.json", "--pin", "2,3"]) == 0
    first, second = (read(f"{name}/result.json") for name in ("first", "second"))
    same = [
        np.allclose(a["matrix"], b["matrix"])
        for a, b in zip(first["placements"][:9], second["placements"], strict=False)
    ]
    assert first["graph"] == second["graph"] and same[2] and same[3] and not all(same)
    assert {"placing rooms", "propagating"} <= set(read("first/timing.json"))


PAIR, HALL = {"nodes": [0, 1], "edges": [[0, 1]]}, room("hall", 8, 8)


@pytest.mark.parametrize(
    ("graph", "kit", "status", "message"),
    [
        ({"nodes": [0], "edges": [[0, 1]]}, [HALL], 2, "room 1, which is not among the nodes"),
        ({"nodes": [], "edges": []}, [HALL], 2, "no rooms"),
        ({"nodes": [*range(3001)], "edges": []}, [HALL], 2, "limit of 3,000"),
        ('{"nodes": [0', [HALL], 2, "line 1"),
        (PAIR, [HALL | {"role": "rom"}], 2, "room"),
        (PAIR, [HALL | {"hulls": [[[0, 0, 0], [1, 0, 0]]]}], 2, "is flat"),
        (PAIR, [HALL | {"hulls": [[[0, 0, float("nan")]]]}], 2, "hulls"),
        (PAIR, [HALL, HALL], 2, "shares its name"),
        ({"nodes": [0, 1], "edges": [[0, 1, {"plug": "wide"}]]}, [HALL], 3, "wide"),
    ],
)
def test_bad_input_is_named_and_earlier_results_stay(capsys, graph, kit, status, message):
    Path("out").mkdir()
    written("out/result.json", "earlier")
    kit = written("kit.json", {"modules": kit})
    assert main(["dungeon", written("graph.json", graph), "--kit", kit, "--out", "out"]) == status
    assert message in capsys.readouterr().err and Path("out/result.json").read_bytes() == b"earlier"


GROUPED = """<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="k" attr.name="n" attr.type="int"><default/></key>
<graph edgedefault="undirected"><node id="a"/><node id="box"><graph><node id="b"/><node id="c"/>
<edge source="b" target="c"/></graph></node><edge source="a" target="b"/></graph></graphml>"""
LINKED = {"nodes": [{"id": n} for n in "abc"], "links": [{"source": a, "target": b} for a, b in ("ab", "bc")]}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.graphml", GROUPED),
        ("a.json", json.dumps(LINKED)),
        ("a.dot", "graph { a -- b -- c; /* } */ a -- c [style=invis] } // the end"),
    ],
)
def test_what_only_serves_the_drawing_is_no_room_or_passage(name, text):
    Path(name).write_text(text, encoding="utf-8")
    graph = load_graph(name)
    assert [node.id for node in graph.nodes] == ["a", "b", "c"]
    assert sorted(edge.ends for edge in graph.edges) == [(0, 1), (1, 2)]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.dot", "graph { a -- b }\n b -- c }", "on line 1: it goes on"),
        ("a.graphml", GROUPED.replace('target="c', 'target="C'), "room C"),
    ],
)
def test_rooms_are_never_lost_or_invented(name, text, cause, capsys):
    Path(name).write_text(text, encoding="utf-8")
    assert main(["dungeon", name, "--no-preview"]) == 2 and cause in capsys.readouterr().err
