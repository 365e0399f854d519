import dataclasses
import json
import math

import numpy as np
import pytest

from levelsmith import api
from levelsmith.engine.commands.cli import main
from levelsmith.engine.errors import InputError
from levelsmith.engine.games.from_layout import assembly_of_layout
from levelsmith.engine.games.from_nodes import assembly_of
from levelsmith.engine.games.game_level import game_level
from levelsmith.engine.games.ladders import with_ladders
from levelsmith.engine.games.play.game import Controls, Game
from levelsmith.engine.games.play.guide import Guide
from levelsmith.engine.games.player import Player
from levelsmith.engine.meshes.loading import load_meshes
from support.bots import play_through, walk_to
from support.data import shared
from support.levels import block, house, quad, room, slab
from support.marked_levels import door, hall, marker, solid
from support.marks import thorough

PLAYER = Player.of({})


def game_of(nodes, pointer=None):
    return Game(assembly_of("test", nodes), PLAYER, pointer)


def in_room(*things):
    return game_of([solid("Room", room(*things)), marker("Start", "start", 1, 3)])


@pytest.mark.parametrize("seconds", [1 / 60, 0.1, 5])
def test_walls_of_no_thickness_hold_a_runner_at_any_frame_rate(seconds):
    game, chance = in_room(block(5, 2, 0, 6, 4, 1)), np.random.default_rng(1)
    places = []
    for _ in range(600):
        game.turn(chance.normal(0, 25), 0)
        game.step(Controls(1, chance.integers(-1, 2), is_running=True), seconds)
        places.append(game.body.feet.copy())
    x, y, z = np.transpose(places)
    assert np.ptp(x) > 4 and not z.any()
    assert min(x.min(), y.min(), 12 - x.max(), 6 - y.max()) == pytest.approx(PLAYER.radius, abs=0.02)
    assert np.hypot(np.maximum(abs(x - 5.5) - 0.5, 0), np.maximum(abs(y - 3) - 1, 0)).min() > PLAYER.radius - 0.02


@pytest.mark.parametrize(
    ("obstacle", "is_passed"),
    [
        (block(4, 0, 0, 6, 6, 0.44), True),
        (block(4, 0, 0, 6, 6, 0.5), False),
        (block(4, 0, 1.8, 6, 6, 3), True),
        (block(4, 0, 1.7, 6, 6, 3), False),
        (np.concatenate([block(4, 0, 0, 6, 6, 0.3), block(3, 0, 2, 7, 6, 3)]), False),
        (np.concatenate([block(4, 0, 0, 5, 2.68, 3), block(4, 3.32, 0, 5, 6, 3)]), True),
        (np.concatenate([block(4, 0, 0, 5, 2.75, 3), block(4, 3.25, 0, 5, 6, 3)]), False),
        (quad((4, 0, 0), (6, 0, 2), (6, 6, 2), (4, 6, 0)), True),
        (quad((4, 0, 0), (5, 0, 1.4), (5, 6, 1.4), (4, 6, 0)), False),
    ],
)
def test_the_players_own_size_decides_what_is_passed(obstacle, is_passed):
    game = in_room(obstacle)
    walk_to(game, (10, 3), seconds=5)
    assert (game.body.feet[0] > 9) == is_passed


def test_stairs_are_climbed_and_a_ledge_is_fallen_from():
    game = game_of([solid("House", house()), marker("Start", "start", 2, 9.25)])
    walk_to(game, (11, 9.25))
    assert game.body.feet == pytest.approx([11, 9.25, 3], abs=0.07)
    for place in ((11, 7), (4.5, 7), (4.5, 9.3)):
        walk_to(game, place)
    for _ in range(60):
        game.step(Controls(), 1 / 60)
    assert game.body.feet[2] == pytest.approx(0)


def test_a_small_key_opens_one_lock_and_is_gone():
    game = game_of(hall(door("A", "key-lock", 6), door("B", "key-lock", 12), marker("Key", "key", 2, 5)))
    assert walk_to(game, (17, 3)) == ["Locked: it takes a small key"] and game.body.feet[0] < 6
    assert walk_to(game, (2, 5)) == ["Took a small key"]
    walk_to(game, (4, 3))
    assert walk_to(game, (17, 3)) == ["Opened with a small key", "Locked: it takes a small key"]
    assert walk_to(game, (1, 3)) == [] and game.body.feet[0] < 2 and not game.inventory.keys


def test_a_key_is_not_taken_through_a_wall():
    game = game_of(hall(door("A", "key-lock", 6), marker("Key", "key", 6.3, 1)))
    assert walk_to(game, (6.3, 1)) == [] and game.body.feet[0] > 5.5


def test_a_one_way_door_holds_and_the_goal_ends_the_game():
    game = game_of(hall(marker("Valve", "one-way", 6, 3), door("Gate", "switch-lock", 12, label="S2")))
    walk_to(game, (9, 3))
    assert "one-way" in walk_to(game, (1, 3))[0] and game.body.feet[0] > 6
    assert walk_to(game, (17, 3)) == ["Locked: it takes switch 2"]

    game = game_of(hall(door("Gate", "switch-lock", 12, label="S2"), marker("Lever", "switch", 9, 3, label="S2")))
    assert walk_to(game, (17, 3))[-1] == "You have reached the goal"
    end = game.body.feet.copy()
    game.step(Controls(-1), 0.1)
    assert (game.body.feet == end).all() and game.recording.samples[-1, 1:4] == pytest.approx(end)


def test_links_carry_the_player_and_hazards_send_them_back():
    lava = solid("Lava", slab(14, 0, 15, 6, 0), kind="hazard")
    link = marker("Lift", "link", 3, 3, to="Top", two_way=True)
    game = game_of(hall(door("A", "key-lock", 6), link, marker("Top", "socket", 9, 3), lava))
    walk_to(game, (4, 3))
    assert game.body.feet == pytest.approx([9, 3, 0])
    assert walk_to(game, (17, 3)) == ["Killed by Lava; back to the start"] and game.body.feet[0] == 1


def test_without_a_start_the_player_begins_at_the_pointer_or_on_the_lowest_main_floor():
    nodes = [solid("House", house())]
    assert game_of(nodes).start[2] == 0
    assert game_of(nodes, np.array([2.0, 2, 3])).start == pytest.approx([2, 2, 3])
    with pytest.raises(InputError, match='no room to stand near "Start"'):
        game_of([*nodes, marker("Start", "start", 40, 40)])


def test_the_guide_leads_to_the_key_and_then_through_its_lock():
    assembly = assembly_of("test", hall(door("A", "key-lock", 12), marker("Key", "key", 9, 5.3)))
    game = Game(assembly, PLAYER)
    guide = Guide(game, game_level(assembly, PLAYER).navmesh, ["Key", "A", "Goal"])
    for name in ("Key", "Goal"):
        target, path = guide.way()
        assert target.marker.name == name
        for place in path:
            walk_to(game, place)
    assert game.recording.is_finished


def test_the_heat_map_is_hottest_where_the_player_waited():
    game = in_room()
    walk_to(game, (7, 3))
    for _ in range(50):
        game.step(Controls(), 0.1)
    walk_to(game, (11, 3))
    squares, seconds = game.recording.heat(PLAYER.height)
    assert math.dist(squares[seconds.argmax()].mean(axis=0), (7, 3, 0)) < 0.4


@pytest.mark.parametrize("kit", ["outpost", thorough("crypt"), thorough("kenney")])
def test_a_player_on_the_drawn_meshes_follows_the_exported_solution_to_the_goal(kit, tmp_path):
    kit = str(shared("kits/kenney-modular-dungeon")) if kit == "kenney" else kit
    line = ["dungeon", "random", "--rooms=8", "--locks=2", "--kit", kit, "--export", "--no-preview", "--out", tmp_path]
    assert main(list(map(str, line))) == 0
    game = game_of(load_meshes(tmp_path / "export/level.glb").nodes)
    said = play_through(game, json.loads((tmp_path / "export/level.json").read_text(encoding="utf-8")))
    assert game.recording.is_finished and sum(text.startswith("Opened with") for text in said) == 2


def test_a_built_dungeons_ladders_are_climbed_with_the_keys_of_their_passages():
    design = api.random_design(rooms=7, loops=0, locks=2, seed=4)
    layout = api.build_dungeon(design, "outpost", seed=4, floors=3, bounds=(34, 34, 30)).layout
    level = game_level(assembly_of_layout("test", layout, PLAYER), PLAYER, layout=layout)
    built = [actor for actor in level.assembly.actors if actor.marker.kind not in ("link", "socket")]
    game = Game(with_ladders(dataclasses.replace(level.assembly, actors=tuple(built)), layout, PLAYER), PLAYER)
    guide = Guide(game, level.navmesh, [])
    for _ in range(20):
        for place in [] if game.recording.is_finished else guide.way()[1]:
            walk_to(game, place)
            if math.dist(game.body.feet, place) > 1:
                break
    assert game.links and game.recording.is_finished and np.ptp(game.recording.samples[:, 3]) > 3
