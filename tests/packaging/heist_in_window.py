"""Draws a heist's patrol in Blender's real window, builds it from KayKit's tiles, casts two rigs, and plays it.

    python3 scripts/run.py window heist

Screenshots go in the current folder.
"""

import sys
from pathlib import Path

import bpy
import gui_probe
from bpy_extras.view3d_utils import location_3d_to_region_2d

sys.path.insert(0, str(Path(__file__).parent))
from window_player import job, open_panels, running

HERE = Path(__file__).parent
addon = next(name for name in sys.modules if name.endswith(".addon.designs.live")).removesuffix(".designs.live")
view, state = sys.modules[f"{addon}.designs.view"], sys.modules[f"{addon}.stories.state"]
ops = bpy.ops.levelsmith


def done(operator, **properties):
    with gui_probe.viewport():
        operator("INVOKE_DEFAULT", **properties)
    yield 0.5
    while running():
        yield 0.5


def key(kind, room):
    with gui_probe.viewport():
        region, scene = bpy.context.region, bpy.context.scene
        x, y = location_3d_to_region_2d(
            region, bpy.context.region_data, view.room_places(scene, scene.levelsmith.design)[room]
        )
    for event in (("MOUSEMOVE", "NOTHING"), (kind, "PRESS"), (kind, "RELEASE")):
        gui_probe.window().event_simulate(*event, x=round(x + region.x), y=round(y + region.y))
        yield 0.2


def draw_the_patrol(home):
    with gui_probe.viewport():
        ops.open_design_file(filepath=str(HERE / "heist.json"))
    yield 2
    yield from open_panels("Mission", "mission")
    mission = home.levelsmith.design.levelsmith_design.mission
    mission.row, mission.characters[2].patrol = 2, ""
    yield from done(ops.draw_patrol)
    for room in (4, 4, 3):
        yield from key("LEFTMOUSE", room)
    yield from gui_probe.screenshot("heist-patrol.png")
    yield from key("ESC", 2)
    assert mission.characters[2].patrol == "library, library, barracks", mission.characters[2].patrol


def steps():
    home = bpy.context.scene
    bpy.data.batch_remove(list(home.objects))
    home.levelsmith.following.live = False
    with gui_probe.viewport():
        ops.load_kit(filepath=str(HERE / "kaykit-dungeon"))
    yield from draw_the_patrol(home)

    story = home.levelsmith_story
    with gui_probe.viewport():
        bpy.ops.import_scene.gltf(filepath=str(HERE / "Rogue_Hooded.glb"))
    for target in ("Vesna", "sentry", "captain"):
        story.art.add().target = target
    story.art[0].rig = next(one for one in home.objects if one.type == "ARMATURE")
    story.art[1].model = story.art[2].model = str(HERE / "Knight.glb")
    story.pictures.width = 640
    yield from job("build_level")
    board = state.board_of(home)
    assert gui_probe.window().scene == home and board.result.look == "workbench", board.result.notes
    yield from open_panels("Story", "story", "story_panel")
    yield from done(ops.view_story, view="BOARD")
    yield from gui_probe.screenshot("heist-board.png")

    ops.match_clips(entry=0)
    yield from open_panels("Cast", "story_art")
    yield from done(ops.view_story, view="ANIMATIC")
    with gui_probe.viewport():
        bpy.ops.screen.animation_cancel()
    for frame in (60, 460):
        board.scene.frame_set(frame)
        yield from gui_probe.screenshot(f"heist-animatic-{frame}.png")

    yield from done(ops.view_story, view="HOME")
    story.level, story.problem = str(HERE / "domain.pddl"), str(HERE / "problem.pddl")
    story.art.clear()
    story.pictures.write({"look": "flat", "width": 320})
    yield from job("generate_story")
    yield from open_panels("Casting", "casting")
    yield from gui_probe.screenshot("heist-casting.png")


gui_probe.run(steps())
