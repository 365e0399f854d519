"""Dungeons of tiles, judged by what is exported."""

import json
import math
from collections import Counter

import numpy as np
import pytest
import shapely

from levelsmith import api
from levelsmith.engine.commands.cli import main
from levelsmith.engine.dungeons.graphs.assembling import assemble
from levelsmith.engine.errors import NoSolutionError
from support.data import shared
from support.dungeon_checker import faults
from support.exports import check_with_recast, gltf_of
from support.tile_checker import Drawn
from support.tile_kits import TILE_KITS, write_pieces

REAL_KITS = ("kaykit-dungeon", "kenney-mini-arena", "quaternius-dungeon", "quaternius-sci-fi")
SMALL = {
    "nodes": [
        {"id": "gate", "label": "s", "floor": 0},
        {"id": "hall", "shape": "hall"},
        {"id": "barracks", "label": "k"},
        {"id": "vault", "label": "t", "floor": 1},
    ],
    "edges": [["gate", "hall"], ["hall", "barracks"], ["barracks", "gate"], ["hall", "vault", {"label": "k"}]],
}


def exported(folder, graph, kit, *options):
    if not isinstance(graph, str):
        (folder / "graph.json").write_text(json.dumps(graph))
        graph = str(folder / "graph.json")
    command = ["dungeon", graph, "--kit", str(kit), "--export", "--no-preview", *options]
    assert main([*command, "--out", str(folder / "out")]) == 0
    return folder / "out" / "export"


def check_whole(folder):
    drawn = Drawn(folder)
    assert drawn.escapes(drawn.eyes(), 150) == []
    assert drawn.flickering() == []
    assert drawn.floating() == []
    assert json.loads((folder / "level.json").read_text(encoding="utf-8"))["solution"]["steps"]


def built(nodes, edges, kit="greybox", **settings):
    return api.build_dungeon(assemble(nodes, [(*pair, {}) for pair in edges], False), kit, **settings).layout


def plan_of(placement):
    return shapely.union_all([shapely.multipoints(hull[:, :2]).convex_hull for hull in placement.hulls])


def things_in(layout, room):
    number = next(number for number, one in enumerate(layout.design.rooms) if one.id == room)
    return [one for one in layout.props if one.placement == number and one.prop and one.door is None]


@pytest.fixture(scope="module")
def stronghold():
    return api.build_dungeon("stronghold", "greybox").layout


@pytest.mark.parametrize("name", ["greybox", *TILE_KITS])
def test_a_level_has_no_gaps_flicker_or_floating_things_and_recast_agrees(name, tmp_path):
    kit = name if name == "greybox" else write_pieces(tmp_path / "kit", TILE_KITS[name][0](), **TILE_KITS[name][1])
    folder = exported(tmp_path, SMALL, kit)
    check_whole(folder)
    assert len(check_with_recast(folder, "drawn")) == 2


@pytest.mark.parametrize(
    "name", [*REAL_KITS[:2], *(pytest.param(name, marks=pytest.mark.thorough) for name in REAL_KITS[2:])]
)
def test_the_same_holds_for_real_kits(name, tmp_path):
    folder = exported(tmp_path, SMALL, shared(f"kits/{name}"))
    check_whole(folder)
    assert len(check_with_recast(folder, "drawn")) == 2


@pytest.mark.thorough
@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("name", REAL_KITS)
def test_recast_crosses_the_stronghold_in_real_kits(name, seed, tmp_path):
    folder = exported(tmp_path, "stronghold", shared(f"kits/{name}"), "--seed", str(seed))
    assert len(check_with_recast(folder, "drawn")) == 3


def test_the_checker_sees_each_fault(tmp_path):
    drawn = Drawn(exported(tmp_path, SMALL, "greybox"))
    wall, prop = next(name for name in drawn.structure if name.startswith("wall_")), drawn.props[0]
    drawn.parts["wall_twin"] = drawn.parts[wall]
    assert {pair[:2] for pair in drawn.flickering()} >= {tuple(sorted((wall, "wall_twin")))}
    drawn.boxes[prop] = drawn.boxes[prop] + 100
    assert drawn.floating() == [prop]
    drawn.structure.remove(next(name for name in drawn.structure if name.startswith("ceiling_")))
    assert drawn.escapes(drawn.eyes(), 50)


@pytest.mark.parametrize("graph", ["edgar-17.json", "edgar-41.json", "LoZ_1.dot", "LA_7.dot"])
def test_public_graphs_are_matched_exactly(graph, tmp_path):
    api.build_dungeon(shared(f"level-graphs/{graph}"), "greybox", out=tmp_path)
    result = json.loads((tmp_path / "result.json").read_text(encoding="utf-8"))
    design = api.open_result(tmp_path).layout.design
    edges = [design.ids(door.ends) for door in design.doors]
    assert faults(result, result["kit"], design.ids(range(len(design.rooms))), edges) == []


@pytest.mark.parametrize("spokes", [10, 24])
def test_a_hub_takes_any_number_of_doors(spokes):
    layout = built({room: {} for room in range(spokes + 1)}, [(0, spoke + 1) for spoke in range(spokes)])
    assert len({tuple(layout.doorway(0, door).at.round(2)) for door in range(spokes)}) == spokes


def test_a_node_asks_for_its_size_shape_and_floor():
    nodes = {"a": {"size": "20x12"}, "b": {"shape": "L", "size": "large"}, "c": {"shape": "cross", "floor": 2}}
    layout = built(nodes | {"d": {"shape": "T", "floor": 0}}, ["ab", "bc", "ad"])
    plans = [plan_of(one) for one in layout.placements[:4]]
    assert sorted(np.ptp(np.reshape(plans[0].bounds, (2, 2)), axis=0)) == [12, 20]
    assert [len(plan.simplify(0).exterior.coords) - 1 for plan in plans] == [4, 6, 12, 8]
    assert [one.matrix[2, 3] for one in layout.placements[2:4]] == [8, 0]


@pytest.mark.parametrize("kit", ["greybox", "crypt"])
def test_floors_that_are_asked_for_are_kept_around_loops(kit):
    floors = [0, 0, 1, 1, 2, 2, 1, 0]
    nodes = {room: {"floor": floor} for room, floor in enumerate(floors)}
    for seed in range(3):
        layout = built(nodes, [(room, (room + 1) % 8) for room in range(8)], kit, seed=seed)
        assert [one.floor for one in layout.placements[:8]] == floors
    with pytest.raises(NoSolutionError, match="asks for floor 2"):
        built(nodes, [(0, 1)], kit, floors=2)


def test_neighbours_share_one_wall_and_rooms_may_join_directly():
    layout = built({room: {} for room in "abcd"}, ["ab", "bc", "cd", "da"], corridors=0)
    bays = [
        tuple(matrix[:2, 3].round(2))
        for one in layout.tiles
        if one.role in ("wall", "doorway")
        for matrix in one.matrices
    ]
    outlines = shapely.union_all([plan_of(one).boundary for one in layout.placements])
    assert len(layout.placements) == 4 and len(bays) == len(set(bays)) == round(outlines.length / 4)
    assert sum(len(one.matrices) for one in layout.tiles if one.role == "doorway") == 4


def test_changing_the_kit_keeps_the_rooms_and_the_pins(stronghold, tmp_path):
    api.build_dungeon("stronghold", "greybox", out=tmp_path)
    kit = api.load_kit(shared("kits/kenney-mini-arena"))

    def cells(layout):
        cell, storey = layout.kit.grid
        return [(one.module.name, *(one.matrix[:3, 3] / [cell, cell, storey]).round()) for one in layout.placements]

    assert cells(api.build_dungeon("stronghold", kit).layout) == cells(stronghold)
    pinned = api.build_dungeon(
        "stronghold", kit, seed=5, keep=str(tmp_path / "result.json"), pin="gate,guardroom"
    ).layout
    assert cells(pinned)[:2] == cells(stronghold)[:2] and cells(pinned) != cells(stronghold)


def test_rooms_are_furnished_by_their_purpose(stronghold):
    tags = {room.id: Counter(one.tag for one in things_in(stronghold, room.id)) for room in stronghold.design.rooms}
    assert tags["barracks"]["bed"] >= 3 and tags["vault"]["chest"] and tags["library"]["shelf"] >= 4
    assert tags["throne"]["throne"] == 1 and not tags["kitchen"]["bed"] and all(own["sconce"] for own in tags.values())


def test_things_stand_against_walls_and_face_the_room(stronghold):
    for room, placement in zip(stronghold.design.rooms, stronghold.placements, strict=False):
        plan = plan_of(placement)
        for one in (one for one in things_in(stronghold, room.id) if one.tag in ("bed", "shelf", "banner", "sconce")):
            at, front = one.matrix[:2, 3], -one.matrix[:2, 1]
            behind = shapely.LineString([at + 0.01 * front, at - 1.7 * front])
            assert plan.contains(shapely.Point(at + 0.5 * front)) and behind.intersects(plan.boundary), (
                room.id,
                one.tag,
            )


@pytest.mark.parametrize("kit", ["greybox", "crypt"])
@pytest.mark.parametrize("seed", range(3))
def test_the_boss_its_throne_and_the_goal_face_the_way_in(kit, seed, tmp_path):
    graph = {"nodes": [{"id": "end", "label": "t"}, {"id": "lair", "label": "b"}, "mid", {"id": "gate", "label": "s"}]}
    graph["edges"] = [["end", "lair"], ["lair", "mid"], ["mid", "gate"]]
    nodes = gltf_of(exported(tmp_path, graph, kit, "--seed", str(seed)))["nodes"]
    layout = api.open_result(tmp_path / "out").layout
    for name, room, door in (("boss_lair", 1, 1), ("goal_end", 0, 0)):
        node = next(node for node in nodes if node["name"] == name)
        (x, _, z), (_, sin, _, cos) = node["translation"], node.get("rotation", [0, 0, 0, 1])
        ahead = complex(*layout.doorway(room, door).at[:2]) - complex(x, -z)
        assert math.cos(2 * math.atan2(sin, cos) - np.angle(ahead)) > 0.99
    # The crypt's throne is part of its room, and faces along -X.
    thrones = [-one.matrix[:3, 1] for one in things_in(layout, "lair") if one.tag == "throne"]
    assert (thrones or [-layout.placements[1].matrix[:3, 0]])[0] @ layout.doorway(1, 1).outward > 0.99


@pytest.mark.parametrize("kit", ["greybox", "crypt"])
def test_density_is_one_slider(kit):
    counts = [len(api.build_dungeon("stronghold", kit, density=density).layout.props) for density in (0, 0.5, 1, 2)]
    assert counts == sorted(set(counts))


def test_the_most_furniture_leaves_every_way_clear(tmp_path):
    assert len(check_with_recast(exported(tmp_path, "stronghold", "greybox", "--density", "2"), "collision")) == 3
    nodes = gltf_of(tmp_path / "out" / "export")
    assert len(nodes["meshes"]) < 120 < 1000 < len(nodes["nodes"])


def test_a_stored_level_of_tiles_opens_whole(stronghold, tmp_path):
    api.build_dungeon("stronghold", "greybox", out=tmp_path / "a")
    stored = api.open_result(tmp_path / "a").layout
    assert [(one.role, one.prop.name) for one in stored.tiles] == [
        (one.role, one.prop.name) for one in stronghold.tiles
    ]
    assert all(
        np.allclose(one.matrices, other.matrices) for one, other in zip(stored.tiles, stronghold.tiles, strict=True)
    )
    assert main(["locks", str(tmp_path / "a"), "--out", str(tmp_path / "b"), "--no-preview"]) == 0
