"""A design that is saved reads back the same, with what meant nothing to us."""

import json
import tomllib
from pathlib import Path

import networkx as nx
import pytest

from levelsmith.engine.dungeons.graphs.node_link import graph_document, parse_graph
from levelsmith.engine.dungeons.graphs.reading import load_graph
from levelsmith.engine.dungeons.graphs.writing import graph_text
from levelsmith.engine.errors import InputError
from levelsmith.engine.stories.boards.tables import record
from levelsmith.engine.stories.rooms.as_graph import graph_of_story, story_redrawn
from levelsmith.engine.stories.rooms.quest_file import QUEST_KEYS, QuestFile, quest_from
from levelsmith.engine.templates import FOLDER
from support.data import GRAPHS, shared

SUFFIXES = (".json", ".dot", ".graphml")
AWKWARD = ("dot-two-doors.dot", "dot-xlabel-lock.dot", "graphml-mixed-directions.graphml", "yed-second-label.graphml")
RICH = {
    "nodes": [
        {"id": 'the "gate"', "name": "Tor & <Brücke> \\n", "label": "start", "position": [-1.5, 2], "color": "red"},
        {"id": "b", "label": "k, S3, lava", "floor": 0, "size": [8, 12.5], "entrance": "west", "position": [9, 0]},
        {"id": "c", "label": "t", "shape": "box", "modules": ["nave", "cell"], "position": [0, 0]},
    ],
    "edges": [
        ['the "gate"', "b", {"label": "k", "weight": "3"}],
        ["b", 'the "gate"', {"label": "S3"}],
        ["b", "c", {"one_way": True, "plug": "wide", "door": 1}],
        ["b", "c", {"door": 2}],
        ["b", "c", {"door": 3}],
        ['the "gate"', "c", {"label": "s"}],
    ],
    "counts": {"cell": [0, 4]},
    "metres": 2.5,
    "author": "someone",
}
STORIES = [
    path for path in (FOLDER / "stories").rglob("*.toml") if "rooms" in tomllib.loads(path.read_text(encoding="utf-8"))
]


def saved(design, path):
    path.write_text(graph_text(design, path.suffix), encoding="utf-8")
    return load_graph(path)


def meaning(design):
    arcs = sorted(
        (str(design.rooms[arc.tail].id), str(design.rooms[arc.head].id), arc.keys, arc.is_walled) for arc in design.arcs
    )
    return [(str(room.id), room.name, room.label) for room in design.rooms], arcs, len(design.windows)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_everything_in_a_design_survives(suffix, tmp_path):
    design = parse_graph(RICH, Path("rich"))
    again = saved(design, tmp_path / f"rich{suffix}")
    assert graph_document(again, is_whole=True) == graph_document(design, is_whole=True)
    whole = graph_document(again, is_whole=True)
    assert (
        whole["author"],
        whole["nodes"][0]["color"],
        whole["nodes"][2]["shape"],
        whole["edges"][0][2]["weight"],
    ) == ("someone", "red", "box", "3")


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_other_peoples_graphs_survive(suffix, tmp_path):
    for path in [
        *(shared(f"level-graphs/{name}") for name in GRAPHS),
        *(shared(f"awkward/{name}") for name in AWKWARD),
    ]:
        design = load_graph(path)
        assert meaning(saved(design, tmp_path / f"graph{suffix}")) == meaning(design)


def test_networkx_reads_our_graphml(tmp_path):
    saved(load_graph(FOLDER / "graphs/stronghold.json"), tmp_path / "keep.graphml")
    network = nx.read_graphml(tmp_path / "keep.graphml")
    assert (len(network), network.nodes["gate"]["label"], network.edges["stair", "throne"]["label"]) == (16, "s", "K")


def test_a_format_that_would_lose_something_is_refused():
    design = parse_graph({"nodes": [{"id": "a", "name": "bell\x07"}, "b"], "edges": [["a", "b"]]}, Path("odd"))
    with pytest.raises(InputError, match=r"save it as \.json"):
        graph_text(design, ".graphml")


def story_in(path):
    table = tomllib.loads(path.read_text(encoding="utf-8"))
    return record(QuestFile, {key: table[key] for key in QUEST_KEYS if key in table}, path.name)


@pytest.mark.parametrize("path", STORIES, ids=lambda path: path.stem)
def test_a_story_that_is_opened_and_saved_is_the_same(path):
    story = story_in(path)
    again = story_redrawn(story, parse_graph(json.loads(json.dumps(graph_of_story(story))), path))
    assert quest_from(again, "again") == quest_from(story, "story")


def test_a_story_takes_new_names_rooms_and_locks_and_keeps_its_cast():
    table = {
        "rooms": [{"name": "yard"}, {"name": "hall", "look": "cave"}, {"name": "vault"}],
        "doors": [{"from": "yard", "to": "hall"}, {"from": "hall", "to": "vault", "key": "brass key"}],
        "items": [{"name": "brass key", "in": "cook"}],
        "characters": [{"name": "cook", "in": "hall"}],
        "objectives": [{"do": "reach", "what": "vault"}],
    }
    story = record(QuestFile, table, "story")
    graph = graph_of_story(story)
    assert [node["label"] for node in graph["nodes"]] == [["s"], ["I1"], ["t"]]
    graph["nodes"][1]["name"] = "great hall"
    graph["nodes"].append({"id": 9, "name": "shed", "label": "S1, e"})
    graph["edges"][0][2]["label"] = "S1"
    graph["edges"].append([9, "yard"])
    again = story_redrawn(story, parse_graph(graph, Path("graph")))
    assert [(room.name, room.look) for room in again.rooms] == [
        ("yard", ""),
        ("great hall", "cave"),
        ("vault", ""),
        ("shed", ""),
    ]
    assert [(door.key, door.switch) for door in again.doors] == [("", "shed"), ("brass key", ""), ("", "")]
    assert again.items == story.items and [one.in_ for one in again.characters] == ["great hall", "shed"]
    quest_from(again, "again")

    del graph["nodes"][1], graph["edges"][:2]
    with pytest.raises(InputError, match='"cook" in room hall'):
        story_redrawn(story, parse_graph(graph, Path("graph")))
