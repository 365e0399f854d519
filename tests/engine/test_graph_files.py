"""Graphs as Graphviz, yEd and D3 have them, and rooms with several doors between them."""

import json
import random
import shutil
import subprocess

import pytest

from levelsmith.engine.commands.cli import main
from levelsmith.engine.dungeons.graphs.dot_parser import parse_dot
from levelsmith.engine.dungeons.graphs.node_link import graph_document, parse_graph
from levelsmith.engine.dungeons.graphs.reading import load_graph
from levelsmith.engine.errors import InputError, NoSolutionError
from levelsmith.engine.levels.locks.proving import prove
from levelsmith.engine.results import read_result
from levelsmith.engine.templates import resolve
from support.kits import checked


@pytest.fixture
def read(tmp_path):
    def run(text, suffix=".dot"):
        (tmp_path / f"graph{suffix}").write_text(text, encoding="utf-8")
        return load_graph(tmp_path / f"graph{suffix}")

    return run


def ways(design):
    """Each as `tail>head`, and then its keys."""
    return sorted("{}>{}".format(*design.ids((arc.tail, arc.head))) + "".join(arc.keys) for arc in design.arcs)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("digraph { a, b -> c, d }", "a>c a>d b>c b>d"),
        ("DiGraph G { a:n -> {b; c} -> d:p:sw [label=k][color=red] }", "a>bk a>ck b>dk c>dk"),
        ("digraph { subgraph s {a} subgraph s {b}; subgraph s {} -> c }", "a>c b>c"),
        ("digraph { {edge [label=k]; a -> b} b -> c; edge [label=K] }", "a>bk b>c"),
        ("strict digraph { a -> b; a -> b [label=k] }", "a>bk"),
        ('digraph { "a" + "x" -> "no\\\nde" -> -1.5 -> é } # done', "-1.5>é ax>node node>-1.5"),
        ('digraph { "node" -> "a:b" /* -> c */ // -> d\n }', "node>a:b"),
        ("digraph { a -> b [arrowhead=none]; b -> c [dir=both, arrowhead=none] }", "a>b b>a c>b"),
        ("digraph { edge [dir=none]; a -> b; b -> c [dir=back; arrowtail=dot] }", "a>b b>a c>b"),
        ("graph { a -- b [dir=forward]; b -- c [one_way=true] }", "a>b b>c"),
        ('digraph { a -> b [label="k\\nK\\l"]; b -> c [headlabel=S1, taillabel="I"] }', "a>bkK b>cIS1"),
        ('digraph { a -> b [label="boss\\nlock"]; b -> c [label="\\N\\E"] }', "a>bK b>c"),
        ("digraph { a -> b [label=<<table><tr><td>k</td><td>&#75;</td></tr></table>>] }", "a>bkK"),
        ("graph { a -- b [label=k]; b -- a [label=K] }", "a>bK a>bk b>aK b>ak"),
        ("graph { a -- b; b -- a; a -- b; x [style=invis]; x -- a [style=invis] }", "a>b b>a"),
    ],
)
def test_graphviz(read, text, expected):
    design = read(text)
    assert ways(design) == expected.split() and all(design.links)


def test_a_record_and_an_outside_label_say_what_a_room_holds(read):
    design = read('graph { a [shape=record, label="{<in> Armoury|k}", xlabel=K]; b [label="\\N"]; a -- b }')
    assert [(room.things, room.foe) for room in design.rooms] == [(("k", "K"), ""), ((), "")]


def random_statements(chance, arrow, depth=0):
    def end():
        if depth < 2 and chance.random() < 0.25:
            name = chance.choice(["", "subgraph s ", "subgraph t "])
            return f"{name}{{ {random_statements(chance, arrow, depth + 1)} }}"
        return ", ".join(chance.sample(["a", "b", '"c"', "d:n", "e", "7"], chance.choice((1, 1, 2))))

    def statement():
        keys = chance.choice(["", "", "[label=x]", '[label="y" color=red]'])
        if chance.random() < 0.25:
            return f"{chance.choice(['node', 'edge'])} [label={chance.choice('uvw')}]"
        return f" {arrow} ".join(end() for _ in range(chance.choice((2, 2, 3)))) + keys

    return "; ".join(statement() for _ in range(chance.randint(1, 3)))


@pytest.mark.skipif(not shutil.which("gvpr"), reason="Graphviz is not installed")
def test_random_programs_mean_what_they_do_to_graphviz():
    script = 'N { printf("%s %s\\n", name, label) } E { printf("%s %s %s\\n", tail.name, head.name, label) }'
    for seed in range(150):
        chance = random.Random(seed)
        text = f"{chance.choice(['', 'strict '])}digraph {{ {random_statements(chance, '->')} }}"
        theirs = subprocess.run(["gvpr", "-q", script], input=text, capture_output=True, text=True, check=True).stdout
        graph = parse_dot(text)
        ours = [f"{name} {keys.get('label', '')}" for name, keys in graph.nodes.items()]
        ours += [f"{tail} {head} {keys.get('label', '')}" for tail, head, keys in graph.edges]
        assert sorted(ours) == sorted(theirs.splitlines()), text


def graphml(body, keys=""):
    spaces = 'xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:y="urn:y" xmlns:x="urn:x"'
    return f'<graphml {spaces}>{keys}<graph edgedefault="directed"><node id="a"/><node id="b"/>{body}</graph></graphml>'


def edge(data):
    return f'<edge source="a" target="b"><data key="d">{data}</data></edge>'


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (graphml(edge('<y:ArcEdge><y:Arrows source="delta" target="none"/></y:ArcEdge>')), "b>a"),
        (graphml(edge('<y:GenericEdge><y:Arrows source="standard" target="standard"/></y:GenericEdge>')), "a>b b>a"),
        (
            graphml(edge("<y:BezierEdge><y:EdgeLabel/><y:EdgeLabel><y:Model/>k</y:EdgeLabel></y:BezierEdge>")),
            "a>bk",
        ),
        (graphml(edge("<y:QuadCurveEdge><y:EdgeLabel>&lt;html>k&lt;br>K</y:EdgeLabel></y:QuadCurveEdge>")), "a>bkK"),
        (graphml(edge("<y:Label><y:Label.Text>k</y:Label.Text></y:Label><y:PolylineEdgeStyle/>")), "a>bk b>ak"),
        (
            graphml(
                edge('<y:GraphMLReference ResourceKey="1"/>'),
                '<data><y:SharedData><y:PolylineEdgeStyle x:Key="1" sourceArrow="triangle"/></y:SharedData></data>',
            ),
            "b>a",
        ),
        (graphml(edge("k"), '<key id="d" for="edge" attr.name="Edge Label"/>'), "a>bk"),
        (graphml(edge(""), '<key id="l" for="edge" attr.name="label"><default>K</default></key>'), "a>bK"),
        (graphml('<edge source="a" target="b" directed="false"/>'), "a>b b>a"),
    ],
)
def test_graphml(read, text, expected):
    assert ways(read(text, ".graphml")) == expected.split()


def test_an_edge_to_a_group_with_no_first_room_is_refused(read):
    group = '<node id="g"><graph><node id="c"/><node id="d"/></graph></node><edge source="a" target="g"/>'
    with pytest.raises(InputError, match='group "g"'):
        read(graphml(group), ".graphml")


@pytest.mark.parametrize(
    ("nodes", "links", "expected"),
    [
        ([{"name": "x"}, {"name": "y"}], [(1, 0)], "y>x"),
        ([{"id": 1}, {"id": 0}], [(1, 0)], "1>0"),
        ([{"id": 1}, {"id": 2}], [(1, 0)], "2>1"),
        ([{"id": "x"}, {"id": "y"}], [({"id": "y", "index": 1}, {"id": "x", "index": 0})], "y>x"),
    ],
)
def test_d3(read, nodes, links, expected):
    links = [{"source": source, "target": target} for source, target in links]
    assert ways(read(json.dumps({"directed": True, "nodes": nodes, "links": links}), ".json")) == [expected]


@pytest.mark.parametrize(
    "keys", ['label="k (rusty)"', "lock=gold", "requires=K", "tooltip=k", "label=k style=invis", "Label=k"]
)
def test_a_lock_is_never_dropped_without_a_word(read, keys):
    names = "; ".join(f"r{number} [label=Name{number}]; a -- r{number}" for number in range(20))
    notes = read(f"graph {{ {names}; a [label=s]; b [label=t]; a -- c -- b; a -- b [{keys}] }}").warnings
    assert [note for note in notes if "locks nothing" in note or "a passage" in note or "edge" in note]


def test_a_second_locked_door_can_waste_the_key(read):
    text = "graph { a [label=<s,k,k>]; c [label=t]; a -- b [label=k]; a -- b [label=k]; b -- c [label=k] }"
    assert prove(read(text)).traps and not prove(read(text.replace("a -- b [label=k];", "", 1))).traps


def test_the_blame_says_which_of_two_doors(read):
    with pytest.raises(NoSolutionError, match=r'the "[kK]" door from room a to room b'):
        prove(read("graph { a [label=s]; b [label=t]; a -- b [label=K]; a -- b [label=k] }"))


TWINS = """digraph { a [label=s]; b [label=K]; c [label=k]; d [label=t]; edge [dir=both]
a -> b [label=K]; a -> b [label=k]; b -> a [dir=forward, label=I]; a -> c; b -> d [label=K] }"""


def test_twin_doors_are_saved_as_they_were_read(read, tmp_path):
    design = read(TWINS)
    assert len(design.twin_doors) == 3
    assert parse_graph(json.loads(json.dumps(graph_document(design))), tmp_path).doors == design.doors


@pytest.mark.parametrize("seed", range(2))
def test_twin_doors_are_built_walked_and_told(read, seed, tmp_path):
    design = read(TWINS.replace("b -> a [dir=forward, label=I];", ""))
    assert main(["level", str(tmp_path / "graph.dot"), f"--seed={seed}", "--no-preview", "--out", str(tmp_path)]) == 0
    result = read_result(tmp_path)
    assert result["solution_doors"] == ["a/c", "a/c", "a/b'", "b/d"] and result["on_foot"]["blocked"] == []
    assert sorted(piece["kind"] for piece in result["pieces"] if "edge" in piece) == [
        *["boss-key-lock"] * 2,
        "key-lock",
    ]
    checked(read_result(tmp_path / "dungeon"), json.loads(resolve("crypt").read_text(encoding="utf-8")), design)


def test_where_no_room_has_a_label_a_whole_word_as_its_name_is_one(tmp_path):
    (path := tmp_path / "named.dot").write_text("graph { b -- Start -- Goal -- Cellar }")
    design = load_graph(path)
    assert design.rooms[design.start].id == "Start" and design.ids(design.goals) == ["Goal"]
    assert not any(room.foe for room in design.rooms)
