"""The artist's rigs, meshes and drawn missions in a storyboard, on real Blender data."""

import dataclasses
import json
import tomllib
from pathlib import Path

import bpy
import numpy as np
import pytest
from mathutils import Vector

from levelsmith.addon.designs import missions
from levelsmith.addon.designs.documents import design_in, design_text, drawing_of
from levelsmith.addon.stories.models import model_of
from levelsmith.addon.stories.rigs import HEIGHT
from levelsmith.addon.stories.state import board_of
from levelsmith.engine.stories.boards.model import Art
from levelsmith.engine.stories.pictures.shot import StagePiece
from support.blocking import faults_of, two_rooms
from support.data import DATA
from support.scenes import inventory
from support.stories import DOMAIN, PROBLEM

ops = bpy.ops.levelsmith
HEIST = Path(__file__).parents[1] / "stored" / "format-2" / "heist" / "heist.json"
RIGS = [DATA / "characters" / "Knight.glb", DATA / "kits" / "kenney-mini-arena" / "character-soldier.glb"]


@pytest.fixture
def rig(settings):
    """A block figure in centimetres that faces -Y with its arms out, and a clip that raises the right one."""
    armature = bpy.data.objects.new("Doll", bpy.data.armatures.new("Doll"))
    bpy.context.scene.collection.objects.link(armature)
    bpy.context.view_layer.objects.active = armature
    limbs = {"spine": ((0, 90), (0, 180)), "arm.L": ((20, 150), (90, 150)), "arm.R": ((-20, 150), (-90, 150))}
    limbs |= {"leg.L": ((10, 90), (10, 0)), "leg.R": ((-10, 90), (-10, 0))}
    bpy.ops.object.mode_set(mode="EDIT")
    for name, ends in limbs.items():
        bone = armature.data.edit_bones.new(name)
        bone.head, bone.tail = ((x, 0, z) for x, z in ends)
    bpy.ops.object.mode_set(mode="OBJECT")
    points = [(x, y, z) for ends in limbs.values() for (x, z), y in ((ends[0], 0), (ends[1], -5), (ends[1], 5))]
    skin = bpy.data.objects.new("Skin", bpy.data.meshes.new("Skin"))
    skin.data.from_pydata(points, [], np.arange(len(points)).reshape(-1, 3).tolist())
    for number, name in enumerate(limbs):
        skin.vertex_groups.new(name=name).add(list(range(3 * number, 3 * number + 3)), 1, "REPLACE")
    skin.modifiers.new("Armature", "ARMATURE").object = armature
    bpy.context.scene.collection.objects.link(skin)
    return armature


def points_of(piece):
    return np.array([vertex.co for member in model_of(piece).objects for vertex in member.data.vertices])


def cast(story, rig):
    art = story.art.add()
    art.target, art.rig = "hero", rig
    return StagePiece("figure", "man", art=Art(collection=art.collection.name, revision="1"), is_animate=True)


def test_a_rig_with_no_clips_is_scaled_turned_posed_and_laid_down_and_the_artist_s_own_is_untouched(story, rig):
    piece = cast(story, rig)
    standing, reaching, lying = (points_of(dataclasses.replace(piece, pose=one)) for one in ("stand", "offer", "lie"))
    assert (standing[:, 2].min(), standing[:, 2].max()) == pytest.approx((0, HEIGHT), abs=0.03)
    assert np.ptp(standing[:, 1]) < 1 and reaching[reaching[:, 0].argmax()][:2] == pytest.approx((0.6, -0.35), abs=0.2)
    assert np.ptp(lying[:, 2]) < 0.5 and np.ptp(lying[:, 0]) > 1.5
    holding = points_of(dataclasses.replace(piece, pose="offer", held=("apple", "red")))[len(reaching) :]
    assert np.linalg.norm(holding.mean(axis=0) - reaching[reaching[:, 0].argmax()]) < 0.3
    assert all(bone.matrix_basis.is_identity for bone in rig.pose.bones) and len(bpy.data.scenes) == 1


def test_a_scene_s_armature_is_cast_by_choosing_it_and_each_match_can_be_changed(story, rig):
    arm = rig.pose.bones["arm.R"]
    arm.location = (0, 60, 0)
    arm.keyframe_insert("location", frame=1)
    rig.animation_data.action.name = "Hero|Walking"
    piece = cast(story, rig)
    assert points_of(dataclasses.replace(piece, pose="run"))[:, 1].min() < -1.2
    assert ops.match_clips(entry=0) == {"FINISHED"} and story.art[0].clips["walk"].clip.startswith("Hero|Walking")
    story.art[0].clips["reach"].clip = "Hero|Walking@1"
    story.pictures.write({"look": "workbench", "width": 320})
    assert ops.generate_story() == {"FINISHED"}
    board = board_of(bpy.context.scene)
    assert board.result.look == "workbench" and board.stage["shots"][0]["pieces"][0]["clip"] == "Hero|Walking@1"


@pytest.mark.skipif(not RIGS[0].exists(), reason="The shared characters are not here")
@pytest.mark.parametrize("path", RIGS, ids=lambda path: path.stem)
def test_other_people_s_rigs_walk_and_fall_by_their_own_clips(settings, path):
    piece = StagePiece("figure", "man", art=Art(gltf=str(path)), is_animate=True)
    standing, walking, lying = (points_of(dataclasses.replace(piece, pose=one)) for one in ("stand", "walk", "lie"))
    assert np.ptp(standing[:, 2]) == pytest.approx(HEIGHT, abs=0.15) and np.ptp(standing[:, :2], axis=0).max() < HEIGHT
    strides = [np.ptp(points[points[:, 2] < 0.45, 0]) for points in (standing, walking)]
    assert strides[1] > strides[0] + 0.05 and np.ptp(lying[:, 0]) > np.ptp(lying[:, 2])


def test_the_animatic_walks_and_cuts_and_is_made_anew_without_leftovers(story):
    assert ops.generate_story() == {"FINISHED"}
    board = board_of(bpy.context.scene)
    assert ops.view_story(view="ANIMATIC") == {"FINISHED"}
    scene, seen = board.scene, []
    for frame in (1, 97, 112, 127):
        scene.frame_set(frame)
        shown = [one for one in scene.objects if one.instance_collection and not one.hide_render]
        (hero,) = (one for one in shown if one.name.startswith("Hero"))
        seen.append((scene.camera, hero.matrix_world.translation.copy(), hero.instance_collection))
    cameras, places, models = zip(*seen, strict=True)
    assert cameras[0] != cameras[1] == cameras[3] and len(set(models[1:])) > 1
    assert (places[2] - places[1]).length > 0.5 and (places[3] - places[2]).length > 0.5
    assert ops.generate_story() == {"FINISHED"} and ops.view_story(view="ANIMATIC") == {"FINISHED"}
    before = inventory()
    assert ops.generate_story() == {"FINISHED"} and ops.view_story(view="ANIMATIC") == {"FINISHED"}
    assert inventory() == before


def test_a_collection_with_room_markers_is_the_set(story):
    story.set = bpy.data.collections.new("Keep")
    corners = two_rooms().reshape(-1, 3)
    walls = bpy.data.objects.new("Walls", bpy.data.meshes.new("Walls"))
    walls.data.from_pydata(corners.tolist(), [], np.arange(len(corners)).reshape(-1, 3).tolist())
    story.set.objects.link(walls)
    for name, x in (("gate", 43), ("hall", 49)):
        marker = bpy.data.objects.new(name, None)
        marker.location, marker["kind"] = (x, 3, 5), "room"
        story.set.objects.link(marker)
    assert ops.generate_story() == {"FINISHED"} and ops.view_story(view="STAGE") == {"FINISHED"}
    stage = board_of(bpy.context.scene).stage_scene
    setting = next(one for one in stage.objects if one.instance_collection == story.set)
    hero = next(one for one in stage.objects if one.get("levelsmith_thing") == "hero")
    assert (setting.matrix_basis.inverted() @ hero.location - Vector((43, 3, 5))).length < 2.5


def test_a_mission_is_kept_by_the_editor_and_a_patrol_is_drawn_by_clicking(settings):
    assert ops.open_design_file(filepath=str(HEIST)) == {"FINISHED"}
    design = settings.design
    drawing, stored = drawing_of(design), json.loads(HEIST.read_text(encoding="utf-8"))["mission"]
    kept = json.loads(design_text(design))["mission"]
    assert kept == stored
    drawing.rooms[1].name = "hall, upper"
    assert json.loads(design_text(design))["mission"]["characters"][1]["patrol"][0] == "hall, upper"
    drawing.mission.row = 2
    assert ops.draw_patrol() == {"FINISHED"}
    for room in (3, 3, 5):
        missions.add_stop(drawing, design_in(design), room)
    patrol = json.loads(design_text(design))["mission"]["characters"][2]["patrol"]
    assert patrol == ["barracks", "barracks", "kitchen", "hall, upper", "chapel", "hall, upper", "kitchen"]

    bpy.context.scene.levelsmith_story.pictures.write({"look": "flat", "width": 320})
    assert ops.tell_mission() == {"FINISHED"}
    assert ops.change_world(change="SOONER", turns=20) == {"FINISHED"}
    assert "the deadline is turn 4" in board_of(bpy.context.scene).result.ending


def test_build_level_tells_the_mission_in_the_dungeon_and_keeps_the_board_out_of_it(settings, tmp_path):
    assert ops.open_design_file(filepath=str(HEIST)) == {"FINISHED"}
    home, settings.level_folder = bpy.context.scene, str(tmp_path / "level")
    home.levelsmith_story.pictures.write({"look": "flat", "width": 320})
    assert ops.build_level() == {"FINISHED"}
    board = board_of(home)
    assert board.result.timeline and [fault for shot in board.stage["shots"] for fault in faults_of(shot)] == []
    assert ops.change_world(change="DELAY", guard="sentry") == {"FINISHED"} and board.result.panels[0].changes
    assert ops.view_story(view="STAGE") == {"FINISHED"} and bpy.context.scene == home
    assert set(home.objects).isdisjoint([*board.scene.objects, *board.stage_scene.objects])


def test_the_casting_table_corrects_a_guess_and_is_saved_as_a_board(story, tmp_path):
    for name, text in (("level", DOMAIN), ("problem", PROBLEM)):
        (tmp_path / f"{name}.pddl").write_text(text, encoding="utf-8")
        setattr(story, name, str(tmp_path / f"{name}.pddl"))
    story.kind = "FILE"
    assert ops.generate_story() == {"FINISHED"} and story.roles["key"].guessed_kind == "item"
    story.roles["key"].label, story.cues["take"].caption = "Old Rusty", "Up comes {k}."
    assert ops.update_story() == {"FINISHED"}
    assert board_of(bpy.context.scene).result.panels[1].caption == "Up comes Old Rusty."
    assert ops.save_casting(filepath=str(tmp_path / "cast.toml")) == {"FINISHED"}
    saved = tomllib.loads((tmp_path / "cast.toml").read_text(encoding="utf-8"))
    assert saved["cast"]["key"] == {"kind": "item", "label": "Old Rusty", "look": "key"}
