import json
import shutil

import bpy
import numpy as np
import pytest
from PIL import Image

from levelsmith.__main__ import main
from levelsmith.addon.batches.variants import current_run, runs_of
from levelsmith.addon.dungeons.drawing import drawn_design
from levelsmith.addon.dungeons.state import current_level
from levelsmith.addon.stories.state import board_of
from levelsmith.addon.tours.state import current_tour
from levelsmith.engine.commands.batches.reloading import has_other_inputs
from levelsmith.engine.results import read_result
from support.samples import STORED
from support.scenes import pieces, splines, top_collections

ops = bpy.ops.levelsmith
GRAPH = {"nodes": [{"id": "a", "label": "s,k"}, {"id": "b", "label": "t"}], "edges": [["a", "b", {"label": "k"}]]}


def test_one_button_builds_the_whole_level_and_its_board_can_be_updated(settings, tmp_path):
    (tmp_path / "vault.json").write_text(json.dumps(GRAPH))
    bpy.context.scene.unit_settings.scale_length = 0.5
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    settings.graph_kind, settings.graph_file = "FILE", "//vault.json"
    bpy.context.scene.levelsmith_story.pictures.width = 320
    ops.build_level()
    assert top_collections() == ["vault Dungeon", "vault Dungeon Tour", "vault Pieces"]
    out, (collection, _) = tmp_path / "levels/vault", current_level(bpy.context.scene)
    assert sorted(one["kind"] for one in collection.objects if "kind" in one) == ["goal", "key", "key-lock", "start"]
    path = splines(bpy.data.objects["vault Dungeon Path"])[0]
    assert np.linalg.norm((path - bpy.data.objects["Small key a"].location)[:, :2], axis=1).min() < 0.01
    assert (out / "report.html").read_text().count("data:image/jpeg") == len(board_of(bpy.context.scene).own.rows) == 4

    # The panel shows the dungeon's own room: without its set, it is another picture.
    assert read_result(out / "story")["look"] == "workbench"
    assert (
        main(["story", str(out / "story/board.toml"), "--look=flat", "--width=320", "--out", str(tmp_path / "flat")])
        == 0
    )
    own, flat = (
        np.asarray(Image.open(folder / "panels/001.png"), float) for folder in (out / "story", tmp_path / "flat")
    )
    assert np.abs(own - flat).mean() > 10
    ops.view_story(view="STAGE")
    ops.update_story()
    assert board_of(bpy.context.scene).result.to_json()["drawn"] == 0

    ops.build_level()
    assert len(top_collections()) == 3 and len(bpy.data.scenes) == 3
    settings.dungeon_seed.seed = 5
    ops.restore_settings(collection="vault Pieces")
    assert settings.dungeon_seed.seed == 0
    ops.import_plan(filepath=str(STORED / "room.geojson"))
    ops.tour_map()
    assert "room Tour" in top_collections()


def test_the_tour_button_respects_locks_until_told_not_to_or_a_room_is_moved(settings, tmp_path):
    keyless = GRAPH | {"nodes": [{"id": "a", "label": "s"}, {"id": "b", "label": "t"}]}
    (tmp_path / "vault.json").write_text(json.dumps(keyless))
    settings.graph_kind, settings.graph_file, settings.tour_kind = "FILE", str(tmp_path / "vault.json"), "LEVEL"
    ops.generate_dungeon()

    def toured():
        ops.tour_map()
        record = current_tour(bpy.context.scene)[1]
        return " ".join(record.summary + record.notes)

    assert "1 room out of reach" in toured()
    settings.locked_tour.ignore_locks = True
    assert "out of reach" not in toured()
    settings.locked_tour.ignore_locks = False
    room = bpy.data.objects["Room a"]
    room.hide_set(True)
    assert "The locks are ignored" in toured()
    room.hide_set(False)
    assert "The locks are ignored" not in toured()
    room.location.z += 0.01
    assert "The locks are ignored" in toured()


def test_a_level_from_a_drawn_graph_and_a_scenes_kit_can_be_toured_from_its_folder(settings, tmp_path):
    ops.new_kit(template="outpost")
    ops.draw_graph()
    drawing, settings.level_folder = settings.graph_object, str(tmp_path)
    drawing.name, drawing.data = "Depot", bpy.data.meshes.new("Depot")
    drawing.data.from_pydata([(0, 0, 0), (9, 0, 0)], [(0, 1)], [])
    bpy.context.scene.levelsmith_story.pictures.look = "flat"
    ops.build_level()
    assert read_result(tmp_path / "Depot")["title"] == "Depot"
    assert main(["tour", str(tmp_path / "Depot/dungeon"), "--no-preview", "--out", str(tmp_path / "again")]) == 0


def test_a_drawn_graph_has_locks_from_its_vertex_groups(settings):
    ops.draw_graph()
    settings.graph_object.vertex_groups.new(name="Boss Lock").add([4, 5], 1, "REPLACE")
    assert [(door.ends, door.keys) for door in drawn_design(settings.graph_object).doors if door.keys] == [
        ((4, 5), ["K"])
    ]
    with pytest.raises(RuntimeError, match="room 4 to room 5 needs the boss key"):
        ops.build_level()
    assert top_collections() == []


def test_a_batch_is_browsed_and_its_variant_loaded_after_a_move(settings, tmp_path):
    (tmp_path / "a").mkdir()
    (tmp_path / "a/g.json").write_text('{"nodes": [1, 2, 3, 4], "edges": [[1, 2], [2, 3], [3, 4], [4, 1]]}')
    jobs = (
        "[[job]]\ncommand = 'dungeon g.json'\nseeds = [1, 4]\n[[job]]\ncommand = 'grid generate maze --width 9 --blend'"
    )
    (tmp_path / "a/jobs.toml").write_text(jobs)
    assert main(["batch", str(tmp_path / "a/jobs.toml"), "--out", str(tmp_path / "a/out")]) == 0
    assert len(list((tmp_path / "a/out").glob("*/scene.blend"))) == 1
    shutil.move(tmp_path / "a", tmp_path / "b")
    batch = settings.batch
    batch.folder, batch.sort, batch.descending, batch.filter = (
        str(tmp_path / "b/out"),
        "width",
        True,
        "dungeon seed >= 2",
    )
    widths = [float(run["width"]) for run in runs_of(batch)]
    assert len(widths) == 3 and widths == sorted(widths, reverse=True)
    for number in (1, 99):
        batch.number = number
        ops.load_variant()
        placed = read_result(tmp_path / "b/out" / current_run(batch)["run"])["placements"]
        assert sorted(piece["module"] for piece in pieces()) == sorted(item["module"] for item in placed)
    assert batch.number == 3 and top_collections() == ["g Dungeon"]
    # The stored run is read, whatever has become of its graph.
    (tmp_path / "b/g.json").write_text('{"nodes": [1], "edges": []}')
    ops.load_variant()
    assert sorted(piece["module"] for piece in pieces()) == sorted(item["module"] for item in placed)
    assert has_other_inputs(tmp_path / "b/out" / current_run(batch)["run"])


def test_a_terrain_gets_its_dungeon_its_camera_and_a_story(settings):
    ops.new_world(template="paper")
    next(
        node for node in settings.world.nodes if getattr(node, "type_name", "") == "continent"
    ).relief.dungeon = "stronghold"
    settings.terrain.size = 65
    for _ in range(2):
        ops.add_road_camera()
    assert len(top_collections()) == 1
    bpy.context.view_layer.update()
    (entrance,) = (one for one in bpy.data.objects if one.name.startswith("Entrance of"))
    drop = entrance.matrix_world.translation - bpy.data.objects["Room stairs"].matrix_world.translation
    assert drop.xy.length < 3 and drop.z > 4 and "Gateways" in bpy.data.objects
    camera, start = bpy.data.objects["Road Camera"], bpy.data.objects["Road Camera"].location.copy()
    bpy.context.scene.frame_set(bpy.context.scene.frame_preview_end)
    assert (camera.location - start).length > 100
    ops.terrain_story()
    assert "dungeon of continent 1" in [room.name for room in bpy.context.scene.levelsmith_story.quest.rooms]


def test_every_variant_of_the_first_release_loads_as_it_was_stored(settings, tmp_path):
    home = shutil.copytree(STORED, tmp_path / "moved")
    settings.batch.folder = str(home / "variants")
    for number in range(len(runs_of(settings.batch))):
        settings.batch.number = number + 1
        assert ops.load_variant() == {"FINISHED"}
        stored = read_result(home / "variants" / current_run(settings.batch)["run"])
        if stored["command"] == "dungeon":
            places = {tuple(np.round(piece.location, 3)) for piece in pieces()}
            assert places >= {tuple(np.array(one["matrix"])[:3, 3].round(3)) for one in stored["placements"]}
    assert {"graph Dungeon", "graph Pieces", "room Map", "world Terrain"} <= set(top_collections())
    assert sum(name.endswith(" Tour") for name in top_collections()) == 2


def test_a_lock_has_one_door_and_a_keys_pin_is_no_door(settings, tmp_path):
    (tmp_path / "vault.json").write_text(json.dumps(GRAPH))
    settings.graph_kind, settings.graph_file = "FILE", str(tmp_path / "vault.json")
    settings.level_folder, bpy.context.scene.levelsmith_story.pictures.look = str(tmp_path), "flat"
    ops.build_level()
    (lock,) = (one for one in bpy.context.scene.objects if one.get("kind") == "key-lock")
    doors = [one for one in bpy.context.scene.objects if one.get("tag") == "door"]
    assert [one for one in doors if (one.location - lock.location).length < 1] == [lock]
    assert {bpy.data.objects["Small key a"], bpy.data.objects["Small key a Pin"]}.isdisjoint(doors)
