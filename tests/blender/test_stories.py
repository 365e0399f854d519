"""Storyboards, on real Blender data."""

import json
from pathlib import Path

import bpy
import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader

from levelsmith.__main__ import main
from levelsmith.addon.stories.state import board_of
from support.scenes import inventory
from support.stories import ROOMS

ops = bpy.ops.levelsmith


@pytest.fixture
def board(story):
    assert ops.generate_story() == {"FINISHED"}
    return board_of(bpy.context.scene)


def thing(board, name):
    return next(member for member in board.stage_scene.objects if member.get("levelsmith_thing") == name)


def pad(board, name):
    return (*json.loads(board.stage_scene["levelsmith_shown"])["pads"][name], 0)


def verbs(board):
    return [step[1:].split()[0] for step in board.result.to_json()["story"] if isinstance(step, str)]


def cube(name, size=1.0, colour=(1, 0, 1, 1)):
    mesh = bpy.data.meshes.new(name)
    corners = [(x * size / 2, y * size / 2, z * size) for x in (-1, 1) for y in (-1, 1) for z in (0, 1)]
    mesh.from_pydata(corners, [], [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
    mesh.materials.append(bpy.data.materials.new(name))
    mesh.materials[0].diffuse_color = colour
    return bpy.data.objects.new(name, mesh)


def test_the_board_has_a_card_a_thumbnail_and_a_marker_for_each_panel_and_leaves_the_scene_alone(board):
    assert verbs(board) == ["take", "unlock", "go", "take"] and not bpy.context.scene.objects
    assert [marker.frame for marker in board.scene.timeline_markers] == [
        1,
        49,
        97,
        145,
    ] and board.scene.frame_end == 192
    assert sum(member.type == "MESH" for member in board.scene.objects) == 4
    assert all(row.image.packed_file and len(set(row.image.preview.image_pixels)) > 100 for row in board.own.rows)
    before = inventory()
    ops.generate_story()
    assert inventory() == before and board.result.to_json()["drawn"] == 0


def test_dragging_a_prop_changes_the_world(board):
    board.own.row = 0
    thing(board, "crown").location = (1.5, 0, 0)
    ops.update_story()
    assert verbs(board) == ["take"] and board.result.to_json()["panels"][0]["changes"] == ["The crown is in the gate"]
    board.own.row = 0
    thing(board, "crown").location = pad(board, "")
    ops.update_story()
    assert board.result.to_json()["verdict"] == "dead end"


def test_deleting_a_prop_takes_it_out_of_play(board):
    board.own.row = 1
    bpy.data.objects.remove(thing(board, "gold-key"))
    ops.update_story()
    assert (board.result.to_json()["verdict"], board.result.to_json()["dead_end"]) == ("dead end", 2)


def test_the_artists_own_prop_joins_the_level_and_is_kept(board):
    board.own.row = 1
    vase, lamp = cube("Vase.001", 0.4), bpy.data.objects.new("Lamp", bpy.data.lights.new("Lamp", "POINT"))
    board.stage_scene.collection.objects.link(vase)
    board.stage_scene.collection.children[0].objects.link(lamp)
    ops.update_story()
    assert board.result.to_json()["panels"][1]["changes"] == ["The vase is in the gate"]
    board.own.row = 1
    assert vase.name in thing(board, "vase").instance_collection.objects and "Lamp" in board.stage_scene.objects


def test_camera_caption_and_timing_survive_regeneration_and_saving(board, story, tmp_path):
    board.own.row = 2
    board.stage_scene.camera.location.x += 1
    moved = board.stage_scene.camera.location.copy()
    board.own.rows[2].caption = "Through the door at last."
    board.scene.timeline_markers["4"].frame += 24
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    quest = bpy.context.scene.levelsmith_story.quest
    quest.doors[0].key = ""
    ops.generate_story()
    board = board_of(bpy.context.scene)
    panel = board.result.to_json()["panels"][0]
    assert (verbs(board), panel["caption"], panel["seconds"]) == (["go", "take"], "Through the door at last.", 3)
    board.own.row = 0
    assert (board.stage_scene.camera.location - moved).length < 0.01
    ops.reset_panel()
    ops.update_story()
    assert (
        board.result.to_json()["panels"][0]["caption"].startswith("The hero goes")
        and board.result.to_json()["drawn"] == 1
    )


def test_questions_and_steps(board, story):
    board.own.row = 0
    ops.change_world(change="PUT", thing="gold-key", where="hero")
    assert verbs(board) == ["unlock", "go", "take"]
    story.stepwise = True
    ops.update_story(what_if="node 0")
    (option,) = board.result.to_json()["end"]["options"]
    ops.update_story(what_if=f"do {option['action']}")
    assert (verbs(board), board.result.to_json()["verdict"]) == (["take"], "open")
    with pytest.raises(RuntimeError, match="no panel 9"):
        ops.update_story(what_if="9: wait")
    assert verbs(board) == ["take"]


def test_a_level_is_edited_saved_and_revalidated(board, story, tmp_path):
    board.own.rows[2].caption = "In at last."
    ops.update_story(what_if="1: put crown in hall")
    story.quest.rooms[1].name = "Great Hall"
    assert (story.quest.doors[0].to, story.quest.items[1].within) == ("Great Hall", "Great Hall")
    ops.update_story()
    assert (
        board.result.to_json()["panels"][2]["caption"] == "In at last."
        and board.result.to_json()["panels"][0]["changes"]
    )
    story.quest.doors[0].key = ""
    ops.update_story()
    assert "no longer works" in board.result.to_json()["notes"][0] and board.result.to_json()["verdict"] == "solved"
    ops.load_quest(filepath="quest")
    ops.save_quest(filepath=str(tmp_path / "saved.toml"))
    for source in (str(tmp_path / "saved.toml"), "quest"):
        assert main(["story", source, "--no-preview", "--out", str(tmp_path / Path(source).stem)]) == 0
    assert (tmp_path / "saved/plan.txt").read_bytes() == (tmp_path / "quest/plan.txt").read_bytes()


def test_blender_renders_the_artists_set_without_its_wall_hiding_the_hero_and_exports(story, tmp_path):
    story.pictures.look, room = "workbench", bpy.data.collections.new("My Gate")
    wall, back = cube("Wall"), cube("Back", colour=(0, 0, 1, 1))
    wall.scale, wall.location, back.scale, back.location = (40, 0.1, 9), (0, -1.2, -2), (40, 0.1, 9), (0, 3, -2)
    room.objects.link(wall)
    room.objects.link(back)
    art = story.art.add()
    art.target, art.collection = "gate", room
    story.quest.title = "城の門"
    ops.generate_story()
    ops.export_story(directory=str(tmp_path / "out"))
    result = json.loads((tmp_path / "out/result.json").read_text(encoding="utf-8"))
    assert (result["look"], result["drawn"], result["notes"][1:]) == ("workbench", 0, [])
    red, green, blue = np.asarray(Image.open(tmp_path / "out/panels/001.png"))[:180].astype(int).transpose(2, 0, 1)
    assert (blue > red + green + 50).mean() > 0.3 and ((green > red + 25) & (green > blue + 25)).mean() > 0.004
    assert "城の門" in PdfReader(tmp_path / "out/storyboard.pdf").pages[0].extract_text().replace("\0", "")
    assert bpy.data.movieclips.load(str(tmp_path / "out/animatic.mp4")).frame_duration == 192


def test_the_command_line_writes_a_board_that_can_be_questioned(tmp_path):
    (tmp_path / "level.toml").write_text(ROOMS, encoding="utf-8")
    options = ["--look", "line-art", "--width", "320", "--blend", "--out", str(tmp_path)]
    assert main(["story", str(tmp_path / "level.toml"), *options]) == 0
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "scene.blend"))
    board = board_of(bpy.context.scene)
    assert board.result.to_json()["look"] == "line-art" and len(board.own.rows) == 4
    ops.update_story(what_if="4: remove crown")
    assert (board.result.to_json()["verdict"], board.result.to_json()["drawn"]) == ("dead end", 1)
