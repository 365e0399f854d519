"""Where a player gets: by steps, jumps, drops and links, and past hazards."""

import json

import numpy as np
import pytest

from levelsmith.engine.errors import InputError
from levelsmith.engine.games.player import Player
from levelsmith.engine.meshes.loading import load_meshes
from support.courses import JUMPER, QUAKE, audited, faults, floor_with_hole, random_course, reached, yard
from support.data import shared
from support.levels import block, quad, slab
from support.marked_levels import marker, solid

FAR = marker("Far", "pickup", 18, 4)


def ledge(height):
    return solid("Ledge", block(12, 0, 0, 20, 8, height)), marker("Far", "pickup", 18, 4, height)


def barrier(*parts):
    return solid("Barrier", *(block(10, y0, z0, 10.3, y1, z1) for y0, y1, z0, z1 in parts))


@pytest.mark.parametrize("seed", range(12))
def test_a_course_is_passed_up_to_the_one_move_that_is_just_too_hard(seed):
    nodes, player, broken = random_course(seed)
    assert reached(audited(nodes, **player)) == {f"P{number}" for number in range(broken)}


@pytest.mark.parametrize(
    ("nodes", "player", "says"),
    [
        (yard(*ledge(1.6)), JUMPER, "This ledge is 1.6 m; the player jumps 1.2 m."),
        (yard(*ledge(0.6)), {}, "This ledge is 0.6 m; the player steps up 0.45 m."),
        (yard(FAR, floor=floor_with_hole(8, 13, 8)), JUMPER, "This gap is 5 m; the player jumps 4 m."),
        (yard(FAR, floor=floor_with_hole(8, 9, 8)), {}, "This gap is 1 m; the player does not jump."),
        (yard(FAR, barrier((0, 3, 0, 8), (3.5, 8, 0, 8))), JUMPER, "This opening is 0.5 m wide; the player is 0.6 m"),
        (yard(FAR, barrier((0, 8, 1.3, 8))), JUMPER, "This opening is 1.3 m high; the player is 1.8 m tall."),
        (yard(FAR, barrier((0, 8, 0, 1.4))), JUMPER, "This obstacle is 1.4 m high; the player jumps 1.2 m."),
        (yard(FAR, barrier((0, 8, 0, 8))), JUMPER, "No opening leads to it"),
        (
            yard(marker("Far", "pickup", 18, 4, -6), floor=floor_with_hole(12, 19.9, 6)),
            JUMPER,
            "This drop is 6 m; the player drops 5 m.",
        ),
        (
            yard(*ledge(3), solid("Bank", quad((10.27, 0, 0), (12, 0, 3), (12, 8, 3), (10.27, 8, 0)))),
            {},
            "This slope is 60°",
        ),
    ],
)
def test_a_place_out_of_reach_is_explained_in_numbers(nodes, player, says):
    result = audited(nodes, **player)
    finding = next(one for one in faults(result, "out-of-reach") if one.subject == "Far")
    assert reached(result) == {"Start"} and finding.text.startswith(says)


@pytest.mark.parametrize(
    ("nodes", "player", "returns"),
    [
        (yard(*ledge(1.15)), JUMPER, True),
        (yard(*ledge(1.15)), {"jump_height": 1.2}, True),
        (yard(*ledge(1.15)), JUMPER | {"drop": 0}, False),
        (yard(*ledge(1.15)), {"step_height": 1.2}, True),
        (yard(*ledge(2.4)), {"step_height": 2.5}, True),
        (yard(*ledge(2.4)), {"player": "platformer"}, True),
        (yard(FAR, barrier((0, 8, 0, 1))), JUMPER, True),
        (yard(FAR, solid("Sheet", quad((10, 0, 0), (10, 8, 0), (10, 8, 1), (10, 0, 1)))), JUMPER, True),
        (yard(FAR, barrier((0, 3, 0, 8), (3.75, 8, 0, 8))), {}, True),
        (yard(FAR, barrier((0, 8, 1.1, 8))), {"headroom": 1}, True),
        (yard(FAR, floor=floor_with_hole(8, 8.2, 8)), {}, True),
        (yard(marker("Far", "pickup", 18, 4, -3), floor=floor_with_hole(12, 19.9, 3)), {"drop": 4}, False),
        (yard(*ledge(0.9), solid("Ceiling", slab(0, 0, 20, 8, 2.85))), JUMPER, True),
    ],
)
def test_what_is_within_the_players_figures_is_reached(nodes, player, returns):
    far = next(one for one in audited(nodes, **player).markers if one.name == "Far")
    assert (far.reached, far.returns) == (True, returns)


def test_the_miss_is_the_broken_jump_even_before_stepping_stones():
    stones = solid("Stones", block(8.5, 3.5, -9, 9.5, 4.5, 0), block(12, 3.5, -9, 13, 4.5, 0))
    _, finding = faults(audited(yard(FAR, stones, floor=floor_with_hole(4, 16, 8)), **JUMPER), "out-of-reach")
    assert finding.subject == "Far" and finding.text.startswith("This gap is 4.5 m")


def test_the_whole_body_must_be_clear_along_an_arc():
    trench = floor_with_hole(8, 11.5, 8)
    beam = solid("Beam", block(9.7, 0, 2.6, 9.75, 8, 8))
    bars = solid("Bars", *(block(9.7, y, -8, 9.72, y + 0.02, 8) for y in np.arange(0.2, 8, 0.5)))
    found = ["Far" in reached(audited(yard(FAR, *things, floor=trench), **JUMPER)) for things in ([], [beam], [bars])]
    assert found == [True, False, False]


def test_a_hazard_kills_but_can_be_jumped_and_its_island_is_safe():
    def lava(*parts):
        return solid("Lava", *(block(x0, y0, -0.2, x1, y1, 0.05) for x0, y0, x1, y1 in parts), kind="hazard")

    assert "Far" not in reached(audited(yard(FAR, lava((8, 0, 10, 8)))))
    assert "Far" in reached(audited(yard(FAR, lava((8, 0, 10, 8))), **JUMPER))
    wide = audited(yard(FAR, lava((8, 0, 13, 8))), **JUMPER)
    assert "Far" not in reached(wide) and faults(wide)[0].miss.cause == "hazard"
    open_ring = lava((16, 1, 19.5, 2), (16, 6, 19.5, 7), (19.5, 1, 20, 7))
    assert "Far" in reached(audited(yard(FAR, open_ring)))


def test_a_link_goes_one_way_unless_it_says_otherwise():
    for two_way in (False, True):
        things = *ledge(4), marker("Lift", "link", 10, 4, to="Top", two_way=two_way), marker("Top", "", 14, 4, 4)
        far = next(one for one in audited(yard(*things)).markers if one.name == "Far")
        assert (far.reached, far.returns) == (True, two_way)
        assert [(one.move, one.link) for one in far.moves] == [("walk", None), ("link", "Lift"), ("walk", None)]


def test_a_thing_is_taken_from_a_table_but_not_through_a_wall_or_from_a_pillar():
    things = [
        solid("Table", block(5, 2, 0, 6, 3, 0.8)),
        marker("On the table", "pickup", 5.3, 2.5, 0.8),
        solid("Pillar", block(5, 5, 0, 6, 6, 1.6)),
        marker("On the pillar", "pickup", 5.5, 5.5, 1.6),
        barrier((0, 8, 0, 8)),
        marker("Behind the wall", "pickup", 10.35, 4),
    ]
    assert reached(audited(yard(*things))) == {"Start", "On the table"}


def test_presets_fill_in_only_what_is_not_set():
    assert Player.of({}).only_walks
    shooter = Player.of({"player": "shooter", "drop": 2})
    assert (shooter.jump_height, shooter.jump_distance, shooter.drop) == (1.1, 4, 2)
    assert Player.of({"player": "platformer", "jump_height": 0, "jump_distance": 0, "drop": 0}).only_walks


def test_a_start_with_no_floor_says_so():
    with pytest.raises(InputError, match='no room to stand at "Start"'):
        audited([solid("Floor", slab(5, 5, 9, 9, 0)), marker("Start", "start", 0, 0)])


@pytest.mark.parametrize(
    "name", ["lqdm2", *(pytest.param(one, marks=pytest.mark.thorough) for one in ("lqdm7", "lqdm11", "lq_e0m3"))]
)
def test_the_items_of_a_real_map_are_reached(name):
    expected = json.loads(shared("levels/expected.json").read_text(encoding="utf-8"))[name]
    found = reached(audited(load_meshes(shared(f"levels/{name}.glb")).nodes, **QUAKE))
    wanted, hard = set(expected["reached"]), set(expected["reached"]) - set(expected["walk_only"])
    assert len(found & wanted) >= 0.95 * len(wanted) and len(found & hard) >= 2 / 3 * len(hard)
