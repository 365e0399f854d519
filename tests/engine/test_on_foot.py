"""The built geometry is part of the proof, and a tour's headline and events are true of it."""

import json

import numpy as np
import pytest
import shapely

from levelsmith import api
from levelsmith.engine.commands.cli import main
from levelsmith.engine.levels.locks.exploring import explore
from levelsmith.engine.levels.locks.play import Play
from levelsmith.engine.levels.walking import sections
from levelsmith.engine.results import read_result
from support.data import shared
from support.levels import block, slab, turned, walls, write_level
from support.walled_kits import walled_room, write_graph, write_kit

FAULTY_ROOMS = {
    "narrow": {"width": 0.4},
    "low": {"height": 1.2},
    "high sill": {"sill": 0.9},
    "bricked up": {"sill": 2.4},
    "crates behind the doors": {"extra": [turned(block(3.0, -1.6, 0, 3.7, 1.6, 1.4), 90 * side) for side in range(4)]},
}
LINE = [["gate", "vault"], ["vault", "throne"]]


def run(*arguments):
    return main([*map(str, arguments), "--no-preview"])


def dungeon(folder, rooms, edges, **faults):
    kit = write_kit(folder / "kit", hall=walled_room(), faulty=walled_room(**faults))
    return api.build_dungeon(write_graph(folder / "graph.json", rooms, edges), kit)


@pytest.mark.parametrize("fault", FAULTY_ROOMS)
def test_a_doorway_that_stops_the_player_is_named_and_nothing_is_written(fault, tmp_path, capsys):
    kit = write_kit(tmp_path / "kit", hall=walled_room(), faulty=walled_room(**FAULTY_ROOMS[fault]))
    graph = write_graph(tmp_path / "g.json", {"gate": "s", "vault": {"tags": ["faulty"]}, "throne": "t"}, LINE)
    assert run("level", graph, "--kit", kit, "--out", tmp_path / "out") == 3
    message = capsys.readouterr().err
    assert "on foot" in message and "doorway from room gate to room vault" in message and '"faulty"' in message
    assert not (tmp_path / "out").exists()


def test_the_players_size_decides(tmp_path):
    built = dungeon(tmp_path, {"gate": "s", "vault": {"tags": ["faulty"]}, "throne": "t"}, LINE, height=1.2)
    assert api.prove(built.layout.design).on_foot is None
    assert api.prove(built, headroom=1.0, eye_height=0.9, step_height=0.2).on_foot.verdict == "walked"
    with pytest.raises(api.NoSolutionError, match=r"headroom of 1\.8 m"):
        api.prove(built)


def test_a_doorway_just_wide_enough_is_walked(tmp_path):
    built = dungeon(tmp_path, {"gate": "s", "vault": {"tags": ["faulty"]}, "throne": "t"}, LINE, width=0.8)
    proof = api.prove(built)
    assert proof.on_foot.blocked == [] and proof.solution == ["gate", "vault", "throne"]
    assert api.tour(built).reached == 1


def test_the_solution_goes_round_a_blocked_room_and_says_so(tmp_path):
    rooms = {"gate": "s", "vault": {"tags": ["faulty"]}, "throne": "t", "east": "", "north": "", "west": ""}
    built = dungeon(
        tmp_path, rooms, [*LINE, ["gate", "east"], ["east", "north"], ["north", "west"], ["west", "throne"]], width=0.4
    )
    proof = api.prove(built)
    assert proof.solution == ["gate", "east", "north", "west", "throne"] and proof.on_foot.blocked == LINE
    about = {(subject.kind, subject.id) for subject in proof.notes[0].about}
    assert proof.notes[0].code == "blocked-doorway" and {("room", "vault"), ("module", "faulty")} <= about
    assert "with 1 room out of reach" in api.tour(built).summary[-1]


def test_a_key_behind_a_blocked_doorway_stops_the_level(tmp_path):
    rooms = {"gate": "s", "vault": {"label": "k", "tags": ["faulty"]}, "throne": "t"}
    built = dungeon(tmp_path, rooms, [["gate", "vault"], ["gate", "throne", {"label": "k"}]], width=0.4)
    with pytest.raises(api.NoSolutionError, match="doorway from room gate to room vault"):
        api.prove(built)


def test_a_room_that_is_cut_in_two_stops_the_level(tmp_path):
    cross = [turned(block(-5.3, -0.1, 0, 5.3, 0.1, 3), degrees) for degrees in (45, 135)]
    built = dungeon(tmp_path, {"gate": "s", "vault": {"tags": ["faulty"]}, "throne": "t"}, LINE, extra=cross)
    with pytest.raises(api.NoSolutionError, match="room vault"):
        api.prove(built)


def test_hatches_and_ladders_are_not_checked_on_foot(tmp_path):
    # Three rooms that each meet three others cannot lie on one deck.
    edges = [[a, b] for a in "abc" for b in "def"]
    graph = write_graph(tmp_path / "g.json", dict.fromkeys("abcdef", "") | {"a": "s", "c": "t"}, edges)
    for seed in range(20):
        built = api.build_dungeon(graph, "outpost", seed=seed)
        if any("ladder" in placement.module.name for placement in built.layout.placements):
            break
    proof = api.prove(built)
    assert proof.on_foot.unchecked and not proof.on_foot.blocked
    assert "not checked on foot" in next(note for note in proof.notes if note.code == "not-checked-on-foot")
    moves = {frozenset(move) for move in zip(proof.solution, proof.solution[1:], strict=False)}
    is_unchecked = not moves.isdisjoint(map(frozenset, proof.on_foot.unchecked))
    assert is_unchecked == ("not checked on foot" in proof.summary[0]) == (proof.on_foot.verdict != "walked")


def test_a_solution_that_needs_a_ladder_says_so_in_its_headline(tmp_path):
    kit = write_kit(tmp_path / "kit", hall=walled_room(), ladder=walled_room(sill=1.5))
    graph = write_graph(tmp_path / "g.json", {"gate": "s", "vault": {"tags": ["ladder"]}, "throne": "t"}, LINE)
    assert run("level", graph, "--kit", kit, "--out", tmp_path / "out") == 0
    assert read_result(tmp_path / "out")["summary"][0].endswith("2 of them not checked on foot")
    page = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert "not checked on foot" in page and "whatever the player does" not in page


def test_locks_walks_a_stored_dungeon(tmp_path, capsys):
    kit = write_kit(tmp_path / "kit", hall=walled_room(width=0.4))
    graph = write_graph(tmp_path / "g.json", {"gate": "s", "vault": "", "throne": "t"}, LINE)
    assert run("dungeon", graph, "--kit", kit, "--out", tmp_path / "d") == 0
    assert run("locks", graph, "--out", tmp_path / "planned") == 0
    assert run("locks", tmp_path / "d", "--out", tmp_path / "built") == 3 and "doorway" in capsys.readouterr().err


def test_another_makers_kit_is_walked():
    built = api.build_dungeon(api.random_design(rooms=5, locks=1), shared("kits/kenney-modular-dungeon"))
    proof = api.prove(built)
    assert proof.on_foot.verdict == "walked" and not proof.on_foot.blocked


def test_a_level_in_sections_is_the_level_measured_whole(monkeypatch):
    built = api.build_dungeon(api.random_design(rooms=9, locks=2, seed=3), seed=3)
    whole = api.tour(built, effort=0.1)
    monkeypatch.setattr(sections, "_MOST_ROOMS", 3)
    tiled = api.tour(built, effort=0.1)
    assert tiled.floor.area == pytest.approx(whole.floor.area, rel=0.01) and tiled.reached > whole.reached - 0.01
    assert tiled.coverage == 1 and not tiled.locks.locked_rooms and not api.prove(built).on_foot.blocked
    assert sorted(event.label for event in tiled.locks.events) == sorted(event.label for event in whole.locks.events)


def test_a_headline_leads_with_how_little_was_reached(tmp_path):
    cage = walls(0, 0, 3, 3)
    write_level(np.concatenate([slab(0, 0, 30, 30, 0), walls(0, 0, 30, 30), cage]), tmp_path / "yard.glb")
    caged, free = (api.tour(tmp_path / "yard.glb", start=(x, x, 0)) for x in (1.5, 15))
    assert caged.reached < 0.02 and "of the floor reached" in caged.summary[-1] and "100%" not in caged.summary[-1]
    assert 0.98 < free.reached < 1 and free.summary[-1].endswith("% reached, 100% seen")


@pytest.mark.parametrize("label", ["s", "Start", "start", "START, k"])
def test_the_tour_begins_where_the_proof_does(label, tmp_path):
    built = dungeon(tmp_path, {"throne": "t", "vault": "", "gate": label}, LINE)
    x, y, _ = api.tour(built).first_guard.path[0]
    assert api.prove(built).solution[0] == "gate"
    assert np.abs(built.layout.placements[2].matrix[:2, 3] - (x, y)).max() < 4


def test_every_locked_door_is_an_event_and_has_one_door(tmp_path):
    rooms = {"gate": "s,k", "vault": "K", "throne": "b,t"}
    graph = write_graph(
        tmp_path / "g.json", rooms, [["gate", "vault", {"label": "k"}], ["vault", "throne", {"label": "K"}]]
    )
    assert run("level", graph, "--out", tmp_path / "out") == 0
    events = [(event["does"], event["label"]) for event in read_result(tmp_path / "out/tour")["events"]]
    assert events == [("take", "k"), ("open", "k"), ("take", "K"), ("open", "K"), ("reach", "t")]
    locks = [piece["edge"] for piece in read_result(tmp_path / "out")["pieces"] if piece["kind"].endswith("lock")]
    doors = [prop["edge"] for prop in read_result(tmp_path / "out/dungeon")["props"] if "edge" in prop]
    assert sorted(locks + doors) == [0, 1]
    # On its own, the dungeon still has its plain doors.
    assert [prop.door for prop in api.open_result(tmp_path / "out/dungeon").layout.props if prop.tag == "door"] == [
        0,
        1,
    ]


def test_nothing_is_seen_through_a_door_before_it_is_opened(tmp_path):
    kit = json.loads(write_kit(tmp_path / "kit", hall=walled_room(width=3.6)).read_text())
    (tmp_path / "kit/kit.json").write_text(json.dumps({"modules": kit["modules"][:1]}))
    graph = write_graph(tmp_path / "g.json", {"gate": "s,k", "throne": "t"}, [["gate", "throne", {"label": "k"}]])
    built = api.build_dungeon(graph, tmp_path / "kit/kit.json", corridors=0)
    tour = api.tour(built)
    opened = next(event.distance for event in tour.locks.events if event.does == "open")
    distances, shares = np.array(tour.reveal).T
    assert 0.45 < shares[distances < opened - 0.5].max() < 0.55 and tour.coverage == 1
    # With the door open, the same spot sees into the other room.
    assert np.array(api.tour(built, ignore_locks=True).reveal)[0, 1] > 0.6
    assert shapely.LineString(np.array(tour.first_guard.path)[:, :2]).length > opened


@pytest.mark.parametrize(
    ("leaf", "prop"), [(block(0, -1, 0, 0.1, 1, 2.4), "leaf"), (block(0, 0.9, 0, 2, 1, 2.4), None)]
)
def test_the_kits_door_stands_for_a_lock_only_if_it_is_shut(leaf, prop, tmp_path):
    kit = write_kit(tmp_path / "kit", leaf, hall=walled_room())
    graph = write_graph(tmp_path / "g.json", {"gate": "s,k", "throne": "t"}, [["gate", "throne", {"label": "k"}]])
    (lock,) = (one for one in api.run("level", graph, kit=str(kit)).pieces if one.door == 0)
    assert lock.prop == prop


def test_a_divided_room_is_crossed_by_the_part_that_the_player_is_in(tmp_path):
    partition = turned(block(-5, 0.5, 0, 5, 0.7, 3), 45)
    rooms = {"hub": {"tags": ["faulty"], "label": "s,t"}} | dict.fromkeys("abcd", "")
    edges = [["hub", name] for name in "abcd"]
    built = dungeon(tmp_path, rooms, edges, extra=[partition])
    (_, first), (_, second) = api.prove(built).on_foot.blocked
    third, fourth = sorted(set("abcd") - {first, second})

    def proved(start, goal, more=()):
        labels = rooms | {"hub": {"tags": ["faulty"]}, start: "s", goal: "t"}
        graph = write_graph(tmp_path / "other.json", labels, [*edges, *more])
        return api.prove(api.build_dungeon(graph, tmp_path / "kit/kit.json", keep=str(tmp_path / "kept.json")))

    (tmp_path / "kept.json").write_text(json.dumps(built.to_json()))
    assert proved(first, second).on_foot.verdict == proved(third, fourth).on_foot.verdict == "walked"
    with pytest.raises(api.NoSolutionError, match="on foot"):
        proved(first, third)
    # With a way round, the player can be in either part.
    assert proved(first, second, [[second, third]]).on_foot.verdict == "not checked on foot"


def test_a_tour_may_start_elsewhere_when_the_start_room_has_no_floor(tmp_path):
    rooms = {"gate": {"label": "s", "tags": ["faulty"]}, "vault": "", "throne": "t"}
    built = dungeon(tmp_path, rooms, LINE, extra=[block(-3.8, -3.8, 1, 3.8, 3.8, 3)])
    with pytest.raises(api.InputError, match="nowhere to stand in room gate"):
        api.tour(built)
    assert api.tour(built, start=tuple(built.layout.placements[1].centre)).coverage == 1


@pytest.mark.parametrize("seed", range(2))
def test_the_keys_of_a_large_random_design_open_all_of_it(seed):
    legs, _ = explore(Play(api.random_design(rooms=400, locks=80, seed=seed)))
    assert len({room for leg in legs for room in leg.rooms}) == 400


@pytest.mark.thorough
def test_a_level_of_150_rooms_is_whole():
    level = api.run("level", "random", rooms=150, locks=20)
    assert level.on_foot.verdict == "walked" and not level.on_foot.blocked and not level.on_foot.unchecked
    assert not level.locked_rooms and level.figures["reached"] > 0.95 and level.figures["coverage"] == 1
