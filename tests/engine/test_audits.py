"""An audit's answers about locks, pits, edges, choke points and sight, and its files."""

import json
import math

import numpy as np
import pytest

from levelsmith.engine.audits.result import AuditResult
from levelsmith.engine.commands.cli import main
from levelsmith.engine.maps.storeys import StoreyCuts
from levelsmith.engine.model.transforms import yawed
from support.courses import JUMPER, audited, faults, floor_with_hole, reached, yard
from support.levels import block, house, slab, walls
from support.marked_levels import door, hall, marker, solid, written

KEY = marker("Key", "key", 3, 1)


def fenced(height):
    """A locked gate in a wall of this height, between the start and the goal."""
    fence = solid("Fence", block(10, 0, 0, 10.3, 3, height), block(10, 5, 0, 10.3, 8, height))
    gate = solid("Gate", block(-0.05, -1, 0, 0.05, 1, 3), at=(10.15, 4, 0), kind="key-lock")
    return yard(fence, gate, KEY, marker("Goal", "goal", 18, 4))


def test_a_sound_level_has_no_faults_and_its_route_fetches_the_key():
    result = audited(hall(door("Gate", "key-lock", 12), door("Door", "door", 6), KEY))
    goal = next(one for one in result.markers if one.kind == "goal")
    assert result.finishable and not faults(result) and all(one.reached and one.returns for one in result.markers)
    assert np.linalg.norm(goal.route - [3, 1, 0], axis=1).min() < 0.1


def test_a_key_behind_its_own_door_is_named():
    result = audited(hall(door("Gate", "item-lock", 6), marker("Crank", "item", 9, 1)))
    assert result.finishable is False and reached(result) == {"Start", "Gate"}
    assert '"Crank" cannot be reached' in faults(result, "locked-out")[0].text


def test_one_small_key_opens_one_lock():
    result = audited(hall(door("First", "key-lock", 6), door("Second", "key-lock", 12), KEY))
    assert result.finishable is False and [one.subject for one in faults(result, "locked-out")] == ["Second"]


def test_a_key_that_can_be_wasted_is_a_trap():
    nodes = [node for node in hall(door("Waste", "key-lock", 6), door("Right", "key-lock", 12)) if node.name != "Start"]
    result = audited([*nodes, marker("Start", "start", 9, 3), marker("Key", "key", 9, 1)])
    assert result.finishable and [one.subject for one in faults(result, "trap")] == ["Waste"]


def test_a_drop_that_leaves_the_key_behind_is_a_trap():
    lower = floor_with_hole(6, 19.9, 3)
    gate = solid("Gate", block(-0.05, -4, 0, 0.05, 4, 9), at=(14, 4, -3), kind="key-lock")
    result = audited(yard(KEY, gate, marker("Goal", "goal", 18, 4, -3), floor=lower), **JUMPER)
    (trap,) = faults(result, "trap")
    assert result.finishable and not result.pits and trap.route[-1, 2] == pytest.approx(-3, abs=0.01)


def test_a_one_way_door_leaves_no_way_back():
    result = audited(hall(door("Valve", "door", 6, one_way=True)))
    goal = next(one for one in result.markers if one.kind == "goal")
    assert goal.reached and not goal.returns and not result.pits


@pytest.mark.parametrize(("height", "player", "is_skipped"), [(1, JUMPER, True), (1.3, JUMPER, False), (1, {}, False)])
def test_a_lock_is_skipped_only_by_a_player_who_gets_over_its_wall(height, player, is_skipped):
    result = audited(fenced(height), **player)
    assert result.finishable and [skip.door for skip in result.skips] == ["Gate"] * is_skipped
    for skip in result.skips:
        over = skip.route[np.abs(skip.route[:, 0] - 10.15).argmin()]
        assert skip.route[-1, 0] > 10.3 and abs(over[1] - 4) > 1 and over[2] >= 0.99


def test_a_lock_in_a_doorway_over_a_drop_holds():
    gate = solid("Gate", block(-0.05, -4, 0, 0.05, 4, 8), at=(11.9, 4, 0), kind="key-lock")
    things = gate, marker("Goal", "goal", 18, 4, -3)
    floor = floor_with_hole(12, 19.9, 3)
    with_key, without = (audited(yard(*things, *more, floor=floor), **JUMPER) for more in ([KEY], []))
    assert (with_key.finishable, without.finishable) == (True, False) and not with_key.skips


@pytest.mark.parametrize(("depth", "is_pit"), [(1, False), (2.5, True), (6, False)])
def test_a_pit_is_what_can_be_entered_alive_but_not_left(depth, is_pit):
    result = audited(yard(floor=floor_with_hole(8, 11, depth)), **JUMPER)
    assert len(result.pits) == is_pit
    for pit in result.pits:
        assert pit.position == pytest.approx((9.5, 4, -2.5), abs=0.1) and pit.area == pytest.approx(24, rel=0.05)
        assert "this ledge is 2.5 m; the player jumps 1.2 m" in faults(result, "pit")[0].text


def test_a_hole_is_a_way_out_of_the_world_unless_a_hazard_catches_the_fall():
    floor = np.concatenate([slab(0, 0, 8, 8, 0), slab(10, 0, 20, 8, 0)])
    (edge,) = faults(audited(yard(floor=floor)), "way-out")
    assert edge.length == pytest.approx(7.4, abs=0.3) and edge.position[0] == pytest.approx(8, abs=0.1)
    net = solid("Net", block(-50, -50, -12, 50, 50, -11), kind="hazard")
    assert not faults(audited(yard(net, floor=floor)), "way-out")


def test_a_low_parapet_keeps_in_a_walker_only():
    nodes = [solid("Roof", slab(0, 0, 8, 8, 0), walls(0, 0, 8, 8, 0, 1)), marker("Start", "start", 4, 4)]
    assert [bool(faults(audited(nodes, **player), "way-out")) for player in ({}, JUMPER)] == [False, True]


def test_roofs_and_the_ground_outside_are_no_places():
    nodes = [solid("House", house()), solid("Ground", slab(-20, -20, 40, 30, -0.2)), marker("Start", "start", 3, 2)]
    result = audited(nodes)
    assert not faults(result, "out-of-reach") and result.storeys == [0, 3]


def test_fragments_are_joined_and_the_largest_place_comes_first():
    steps = [block(12 + 2 * step, 0, 0, 14 + 2 * step, 8, 2 + 0.6 * step) for step in range(4)]
    result = audited(yard(solid("Terraces", *steps), solid("Stage", block(4, 5, 0, 7, 8, 1))))
    assert [round(one.area, -1) for one in faults(result, "out-of-reach")] == [60, 10]


def test_choke_points_are_measured_and_say_what_they_cut_off():
    first, second = faults(audited(hall()), "choke")
    assert (first.position[0], second.position[0]) == pytest.approx((6, 12), abs=0.15)
    assert (first.width, first.area, second.area) == pytest.approx((1.2, 72, 36), rel=0.07)
    assert '"Goal"' in second.text


def test_sight_is_answered_and_the_open_is_more_exposed_than_a_nook():
    things = marker("Nook", "pickup", 12.6, 0.5), marker("Middle", "pickup", 9, 3)
    result = audited(hall(*things), sees="Start>Goal; Start > Nook;1,3,1>17,3,1")
    assert [one.sees for one in result.sees] == [True, False, True]
    assert result.sees[1].blocked_at[0] == pytest.approx(5.9, abs=0.01)
    exposures = {one.name: one.exposure for one in result.markers}
    assert exposures["Middle"] > exposures["Nook"] + 0.1
    assert 16.5 < faults(result, "sight-line")[0].length < math.hypot(18, 6)


def test_a_hillside_is_one_storey_and_a_gallery_another():
    x, y = np.meshgrid(np.arange(40) + 0.5, np.arange(40) + 0.5)
    hill = np.column_stack([x.ravel(), y.ravel(), 0.5 * x.ravel()])
    gallery = hill[hill[:, 0] < 8] * [1, 1, 0] + [0, 0, 9]
    assert len(StoreyCuts(hill, np.ones(len(hill)), 1, 1.8)) == 1
    assert len(StoreyCuts(np.vstack([hill, gallery]), np.ones(len(hill) + len(gallery)), 1, 1.8)) == 2


def test_strict_fails_until_each_finding_is_accepted(tmp_path, capsys):
    def audit(nodes, *more):
        level = written(nodes, tmp_path / "yard.glb")
        return main(["audit", str(level), "--player", "shooter", "--no-preview", "--out", str(tmp_path / "out"), *more])

    assert audit(yard(floor=floor_with_hole(8, 11, 2.5))) == 0
    assert audit(yard(floor=floor_with_hole(8, 11, 2.5)), "--strict") == 3
    assert "1 finding is not accepted" in capsys.readouterr().err
    # As Notepad saves it.
    text = (tmp_path / "out" / "findings.txt").read_text(encoding="utf-8")
    (tmp_path / "yard.accepted.txt").write_text(f"# Known\n\n{text}", encoding="utf-8-sig", newline="\r\n")
    assert audit(yard(floor=floor_with_hole(8.3, 11.3, 2.5)), "--strict") == 0
    assert AuditResult.read(tmp_path / "out").findings[0].accepted
    assert audit(yard(floor=floor_with_hole(14, 17, 2.5)), "--strict") == 3
    assert audit(yard(), "--accepted", str(tmp_path / "none.txt")) == 2


def test_the_files_have_the_agreed_keys_and_names_stay_text(tmp_path):
    level = written([*fenced(1), marker("<b>$x$</b>", "pickup", 4, 4, 7)], tmp_path / "yard.glb")
    assert main(["audit", str(level), "--jump-height", "1.2", "--out", str(tmp_path / "out")]) == 0
    result = json.loads((tmp_path / "out" / "result.json").read_text(encoding="utf-8"))
    assert {"name", "kind", "reached", "returns"} <= result["markers"][0].keys()
    assert result["finishable"] is True and result["pits"] == [] and len(result["skips"][0]["route"][0]) == 3
    report = (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;$x$" in report and "<b>$x$" not in report and (tmp_path / "out" / "preview.png").is_file()


def test_a_level_of_our_own_is_audited_with_its_keys(tmp_path):
    graph = {"nodes": [{"id": "a", "label": "s"}, {"id": "b", "label": "k"}, {"id": "c", "label": "t"}]}
    graph["edges"] = [["a", "b"], {"source": "a", "target": "c", "label": "k"}]
    (tmp_path / "graph.json").write_text(json.dumps(graph), encoding="utf-8")
    assert main(["dungeon", str(tmp_path / "graph.json"), "--no-preview", "--out", str(tmp_path / "d")]) == 0
    assert (
        main(["audit", str(tmp_path / "d"), "--player", "shooter", "--no-preview", "--out", str(tmp_path / "a")]) == 0
    )
    result = AuditResult.read(tmp_path / "a")
    assert result.finishable and not result.skips and not result.pits
    assert {"key", "key-lock", "room"} <= {one.kind for one in result.markers if one.reached}


def cellar(*things):
    """A hatch covers the only hole down to the goal."""
    upper = [block(0, 0, -0.2, 8, 8, 0), block(10, 0, -0.2, 20, 8, 0), block(8, 0, -0.2, 10, 3, 0)]
    floor = np.concatenate([*upper, block(8, 5, -0.2, 10, 8, 0), block(0, 0, -4, 20, 8, -3)])
    hatch = solid("Hatch", block(-1, -1, -0.1, 1, 1, 0), at=(9, 4, 0), kind="key-lock")
    return yard(hatch, marker("Goal", "goal", 15, 4, -3), marker("Far", "pickup", 18, 4), *things, floor=floor)


def test_a_locked_hatch_holds_until_its_key_is_fetched():
    locked = audited(cellar(), **JUMPER)
    assert reached(locked) >= {"Far"} and locked.finishable is False
    assert [one.subject for one in faults(locked, "locked-out")] == ["Hatch"]
    opened = audited(cellar(marker("Key", "key", 3, 6)), **JUMPER)
    assert opened.finishable and not faults(opened, "skip", "marker") and not opened.notes


def test_a_hazard_catches_a_fall_however_far_down_it_is():
    nodes = [solid("Raft", block(0, 0, -1, 8, 8, 0)), marker("Start", "start", 4, 4)]
    assert faults(audited(nodes, **JUMPER), "way-out")
    assert not faults(audited([*nodes, solid("Void", block(-50, -50, -81, 60, 60, -80), kind="hazard")], **JUMPER))


def test_a_one_way_door_that_faces_the_wrong_way_is_named():
    backward = door("Flap", "door", 12, one_way=True).moved(yawed(180, (24, 6, 0)))
    (finding,) = faults(audited(hall(backward)), "out-of-reach")
    assert 'one-way door "Flap" opens only from the other side' in finding.text
