import json
import runpy

import bpy
import numpy as np
import pytest
from mathutils import Vector

from levelsmith.__main__ import main
from levelsmith.addon.scene.results import results_in
from levelsmith.addon.stories.state import story_of
from support.data import ROOT, shared
from support.marked_levels import door, hall, marker, written

ops = bpy.ops.levelsmith
FAULTS = runpy.run_path(ROOT / "tests/packaging/window_faults.py")


def audit(settings):
    assert ops.audit_level() == {"FINISHED"}
    return {row.name: row for row in settings.audit.findings}


def imported(nodes, folder):
    bpy.ops.import_scene.gltf(filepath=str(written(nodes, folder / "hall.glb")))


def shown_lines():
    return [one for one in bpy.context.scene.objects if one.type == "CURVE" and not one.hide_viewport]


def test_faults_planted_in_a_real_level_are_found_shown_and_explained(settings):
    FAULTS["open_with_faults"](shared("levels/lqdm11.glb"))
    rows = list(audit(settings).values())
    planted = {
        "Rocket launcher": ("This ledge is 1.6 m; the player jumps 1.35 m", (29, -21.5, 14.6)),
        "Pit of": ("is 2.15 m high", (-3.75, 6.75, 0.25)),
        "Vault door": ("With it shut, the player gets to its far side", (16.15, 23, 0)),
    }
    for title, (words, place) in planted.items():
        (row,) = (row for row in rows if title in row.name)
        assert words in row.text and (Vector(row.aim) - Vector(place)).length < 10
        settings.audit.finding = list(settings.audit.findings).index(row)
        (line,) = shown_lines()
        assert line.name.startswith(row.name[:30])
        if title == "Vault door":
            assert 16.3 < line.data.splines[-1].points[-1].co.x < 21
        # The view is from inside the level: a ray up from it meets the sky brush from below.
        is_hit, _, normal, *_ = bpy.context.scene.ray_cast(bpy.context.evaluated_depsgraph_get(), row.eye, (0, 0, 1))
        assert is_hit and normal.z < 0


def test_an_accepted_finding_stays_so_and_passes_a_strict_run_on_the_export(settings, tmp_path):
    imported(hall(door("Gate", "item-lock", 12), marker("Bow", "item", 15, 3)), tmp_path)
    for row in audit(settings).values():
        row.accepted = True
    bpy.data.objects["Bow"].location.x = 3
    assert not audit(settings)
    bpy.data.objects["Bow"].location.x = 15
    assert [row.accepted for row in audit(settings).values()] == [True, True]
    assert len(results_in(bpy.context.scene, "audit")) == 1

    ops.export_level(directory=str(tmp_path / "export"))
    (level,) = tmp_path.glob("export/*/level.glb")
    line = ["audit", str(level), "--strict", "--no-preview", "--out", str(tmp_path / "audit")]
    assert main(line) == 0
    settings.audit.findings[0].accepted = False
    ops.save_accepted(filepath=str(level.with_name("level.accepted.txt")))
    assert main(line) == 3


@pytest.mark.parametrize("scale", [1, 0.01])
def test_markers_from_the_panel_make_any_meshes_a_level(settings, scale):
    bpy.context.scene.unit_settings.scale_length = scale

    def units(*metres):
        return [part / scale for part in metres]

    for west, top in ((0, 0), (10, 4)):
        FAULTS["box"]("Floor", units(west, 0, top - 1), units(west + 6, 6, top))
    FAULTS["marker"]("start", "Here", *units(1, 1, 0))
    FAULTS["box"]("Crown", units(14, 3, 4), units(14.3, 3.3, 4.3))
    settings.audit.marker_kind = "goal"
    ops.mark_selected()
    assert "The level cannot be finished" in audit(settings)

    FAULTS["marker"]("link", "Lift", *units(4, 4, 0))
    bpy.data.objects[bpy.data.objects["Lift"]["to"]].location = units(11, 4, 4)
    assert "The level cannot be finished" not in audit(settings)
    row = settings.audit.markers["Crown"]
    assert "1 link, with no way back" in row.text and row.position[:] == pytest.approx(units(14.15, 3.15, 4.15))


def test_the_panel_says_whether_one_object_sees_another(settings, tmp_path):
    imported(hall(), tmp_path)
    settings.audit.viewer, settings.audit.target = bpy.data.objects["Start"], bpy.data.objects["Goal"]
    ops.check_sight()
    assert settings.audit.sight == "Start sees Goal, 16.0 m away."
    bpy.data.objects["Goal"].location.y = 0.5
    bpy.context.view_layer.update()
    ops.check_sight()
    assert "does not see Goal" in settings.audit.sight and "blocked after 5.0 m" in settings.audit.sight


def test_an_audit_is_written_as_a_blend(tmp_path):
    assert main(["audit", str(written(hall(), tmp_path / "hall.glb")), "--blend", "--out", str(tmp_path / "out")]) == 0
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "out/scene.blend"))
    area = sum(face.area for face in bpy.data.objects["hall Reach"].data.polygons)
    whole = json.loads((tmp_path / "out/result.json").read_text(encoding="utf-8"))["reached_area"]
    assert 0.7 * whole < area < whole and np.isclose(whole, 18 * 6, rtol=0.1)


def test_a_built_level_is_audited_when_its_player_jumps(settings):
    settings.random_graph.rooms, settings.moves.player = 4, "shooter"
    story_of(bpy.context.scene).pictures.look = "flat"
    assert ops.build_level() == {"FINISHED"}
    assert results_in(bpy.context.scene, "level")[0][1].summary[-1].startswith("With jumps")
    assert all(row.kind == "returns" for row in settings.audit.markers) and settings.audit.markers
