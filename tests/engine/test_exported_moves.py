"""Play and an export have the audit's jumps and drops."""

import json

import numpy as np
import pytest

from levelsmith.engine.commands.cli import main
from levelsmith.engine.games.from_nodes import assembly_of
from levelsmith.engine.games.game_level import game_level
from levelsmith.engine.games.play.game import Controls, Game
from levelsmith.engine.games.play.guide import Guide
from levelsmith.engine.games.player import Player
from support.courses import JUMPER, floor_with_hole, random_course, yard
from support.exports import valid_level
from support.levels import block, walls
from support.marked_levels import marker, solid, written

PLAYER = Player.of(JUMPER)
GOAL = marker("Goal", "goal", 19, 4)


def level_of(nodes, player=PLAYER):
    return game_level(assembly_of("test", nodes), player)


def run_and_jump(nodes, take_off, seconds=1 / 60, player=PLAYER):
    """Along X. Returns the game once the body is down again, its highest feet, and what was said."""
    game = Game(assembly_of("test", nodes), player)
    while game.body.feet[0] < take_off - 0.02:
        game.step(Controls(1), 1 / 240)
    said, highest = [], 0
    while not highest or game.body.is_aloft:
        said += [one.text for one in game.step(Controls(1, is_running=True, is_jumping=not highest), seconds)]
        highest = max(highest, game.body.feet[2], 1e-9)
    return game, highest, said


@pytest.mark.parametrize("moves", [JUMPER, {"player": "platformer"}, {"jump_height": 0.6, "jump_distance": 7}])
def test_a_running_jump_in_play_is_as_high_and_as_long_as_the_artist_says(moves):
    player = Player.of(moves)
    game, highest, _ = run_and_jump(yard(), 3, 1 / 120, player)
    assert highest == pytest.approx(player.jump_height, abs=0.01)
    assert game.body.feet[0] - 3 == pytest.approx(player.jump_distance, abs=0.12)


@pytest.mark.parametrize("seconds", [1 / 60, 0.1])
@pytest.mark.parametrize(("height", "is_climbed"), [(1.15, True), (1.25, False)])
def test_a_step_does_not_add_to_a_jump_in_play(height, is_climbed, seconds):
    game, *_ = run_and_jump(yard(solid("Ledge", block(8, 0, 0, 20, 8, height))), 7.6, seconds)
    assert game.body.feet[2] == pytest.approx(height * is_climbed)


def test_a_ceiling_stops_a_jump_in_play():
    _, highest, _ = run_and_jump(yard(solid("Roof", block(0, 0, 2.3, 20, 8, 2.31))), 3)
    assert highest == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize(
    ("depth", "said"), [(4.9, []), (5.2, ["Fell 5.2 m, and the safe drop is 5 m; back to the start"])]
)
def test_a_fall_past_the_safe_drop_kills_in_play(depth, said):
    assert run_and_jump(yard(floor=floor_with_hole(4, 19, depth)), 3.5)[2] == said


def test_a_walker_does_not_jump_in_play():
    game = Game(assembly_of("test", yard()), Player.of({}))
    game.step(Controls(is_jumping=True), 0.1)
    assert game.body.feet[2] == 0


def test_the_guide_leads_over_a_gap():
    nodes = yard(GOAL, floor=floor_with_hole(8, 11, 8))
    game, level = Game(assembly_of("test", nodes), PLAYER), level_of(nodes)
    assert Guide(game, level.navmesh, []).way() is None
    target, path = Guide(game, level.navmesh, [], level.moves).way()
    assert target.marker.name == "Goal" and path[-1, 0] > 11 and path[:, 2].max() > 1


def test_an_export_has_the_jump_that_its_solution_needs(tmp_path):
    source = written(yard(GOAL, floor=floor_with_hole(8, 11, 8)), tmp_path / "gap.glb")
    assert main(["export", str(source), "--out", str(tmp_path / "walker")]) == 0
    notes = json.loads((tmp_path / "walker/result.json").read_text(encoding="utf-8"))["notes"]
    assert valid_level(tmp_path / "walker")["finishable"] is False and "--player" in notes[0]

    assert main(["export", str(source), "--player=shooter", "--out", str(tmp_path / "shooter")]) == 0
    level = valid_level(tmp_path / "shooter")
    jump, finish = level["solution"]["steps"]
    move = next(one for one in level["moves"] if one["name"] == jump["target"])
    assert (jump["action"], move["kind"], finish["action"]) == ("move", "jump", "finish")
    assert move["path"][0] == pytest.approx(jump["path"][-1], abs=0.1) and move["path"][0][0] < 8
    assert move["path"][-1] == pytest.approx(finish["path"][0], abs=0.1) and move["path"][-1][0] > 11


def test_a_drop_goes_one_way():
    level = level_of(yard(floor=floor_with_hole(8, 19.9, 3)))
    assert {move.kind for move in level.moves} == {"drop"}
    assert all(move.path[0, 2] > move.path[-1, 2] + 2.5 for move in level.moves)


def test_one_move_crosses_stones_that_are_too_small_for_a_navmesh():
    stones = solid("Stones", *(block(x - 0.25, 3.75, -8, x + 0.25, 4.25, 0) for x in (8, 11)))
    level = level_of(yard(GOAL, stones, floor=floor_with_hole(5, 14, 8)))
    assert level.finishable and [one.move for one in level.route[0].target.stretches].count("jump") == 3


@pytest.mark.parametrize("has_key", [True, False])
def test_a_drop_through_a_locked_door_takes_its_key(has_key):
    sides = [
        block(7.8, *ends, 8, *others)
        for ends, others in (((0, 0), (3.4, 8)), ((4.6, 0), (8, 8)), ((3.4, 2.2), (4.6, 8)))
    ]
    leaf = solid("Door", block(-0.05, -0.6, 0, 0.05, 0.6, 2.2), at=(7.9, 4, 0), kind="key-lock")
    things = [solid("Wall", *sides), leaf, marker("Goal", "goal", 17, 4, -3), *[marker("Key", "key", 3, 6)] * has_key]
    level = level_of(yard(*things, floor=floor_with_hole(8, 19.9, 3)))
    assert level.finishable is has_key
    assert [step.action for step in level.route] == ["take", "open", "move", "finish"] * has_key


@pytest.mark.parametrize("seed", range(4))
def test_an_export_gets_as_far_along_a_course_as_the_player_can(seed):
    nodes, settings, broken = random_course(seed)
    places = {node.name: node.matrix[:3, 3] for node in nodes}
    for last, is_finishable in ((broken - 1, True), (broken, False)):
        goal = marker("Goal", "goal", *places[f"P{last}"])
        level = level_of([*nodes, goal], Player.of(settings))
        assert level.finishable is is_finishable
        assert all(np.isfinite(step.path).all() for step in level.route)


@pytest.mark.parametrize(
    ("thing", "place"),
    [
        (block(10, 0, 0, 10.1, 8, 8), (10.2, 4)),
        (walls(9.8, 3.8, 10.2, 4.2), (10, 4)),
        (block(10, 0, 0, 20, 8, 1.5), (10.2, 4, 1.5)),
    ],
)
def test_a_goal_is_not_reached_through_a_wall_or_from_under_its_ledge(thing, place):
    assert level_of(yard(solid("Thing", thing), marker("Goal", "goal", *place)), Player.of({})).finishable is False
