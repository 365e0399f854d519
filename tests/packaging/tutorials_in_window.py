"""Follows the three tutorials in Blender's real window, from its start-up scene, and takes their pictures.

    python3 scripts/run.py window tutorials

Screenshots go in the current folder. `scripts/draw_tutorials.py` makes the manual's pictures from them.
"""

import sys
import time
from pathlib import Path

import bpy
import gui_probe

sys.path.insert(0, str(Path(__file__).parent))
from window_drawing import drag, drawing, key, live, pixel_at, pixel_of, ring_of, send, settled
from window_player import job, press, running

ROOMS = [
    ("gate", None, -30, -12),
    ("great hall", 0, -4, -12),
    ("kitchen", 1, -4, 14),
    ("chapel", 1, 22, -12),
    ("crypt", 3, 22, 14),
]
SECONDS_TO_A_DUNGEON = 5
ops, manager = bpy.ops.levelsmith, bpy.context.window_manager
story_state = sys.modules[live.__name__.replace("designs.live", "stories.state")]


def click(operator, **properties):
    with gui_probe.viewport():
        operator("INVOKE_DEFAULT", True, **properties)
    yield 0.5


def finish():
    while running():
        yield 0.5


def start_afresh(work):
    """What the tutorial before has made is put away, as in a new file."""
    gui_probe.window().scene = bpy.data.scenes.new(work.title())
    with gui_probe.viewport():
        manager.levelsmith_work = work
    yield 0.5


def first_click():
    yield from gui_probe.screenshot("tutorial-empty.png")
    began = time.perf_counter()
    with gui_probe.viewport():
        ops.build_level("INVOKE_DEFAULT", True)
    while "Room 0" not in bpy.context.scene.objects:
        yield 0.05
    seconds = time.perf_counter() - began
    assert running() and seconds < SECONDS_TO_A_DUNGEON, seconds
    yield from finish()
    print(f"The dungeon showed after {seconds:.1f} s, and the rest after {time.perf_counter() - began:.0f} s")
    assert len([one for one in bpy.context.scene.objects if one.name.startswith("Room 0")]) == 1
    yield from gui_probe.screenshot("tutorial-click.png")
    assert not any(one.visible_get() for one in bpy.data.collections["random Dungeon Lights"].objects)


def draw_level():
    yield from click(ops.new_design)
    for _, parent, x, y in ROOMS:
        place = pixel_at((x, y, 0))
        yield from key("LEFTMOUSE", place) if parent is None else drag(ring_of(parent), place)
        yield from settled()
    yield from key("G", pixel_of(4))
    yield from key("K", pixel_of(1, 3))
    yield from key("LEFTMOUSE", pixel_of(2))
    yield from key("F2", pixel_of(0))
    for name, *_ in ROOMS:
        for letter in name:
            gui_probe.window().event_simulate("A", "PRESS", unicode=letter)
        yield from send("TAB", "PRESS", pixel_of(0))
    yield from settled()
    with gui_probe.viewport():
        bpy.context.region_data.view_distance *= 0.55
    assert live.session.review.solvable and [room.name for room in drawing().rooms] == [one[0] for one in ROOMS]
    yield from gui_probe.screenshot("tutorial-drawn.png")


def first_level():
    yield from start_afresh("LEVEL")
    yield from draw_level()
    yield from click(ops.play_design)
    while not running() or running().bl_idname != "LEVELSMITH_OT_play_level":
        yield 0.5
    play = running()
    press("H")
    while play.guiding.path is None:
        yield 0.3
    yield from gui_probe.screenshot("tutorial-played.png")
    press("ESC")
    yield 0.5
    yield from job("build_level")
    yield from job("export_level")
    yield from gui_probe.screenshot("tutorial-exported.png")
    assert list(Path().glob("export/*/level.glb")) and list(Path().glob("**/report.html"))


def ask_what_if(home):
    with gui_probe.viewport():
        ops.change_world(change="SOONER", turns=20)
    assert story_state.board_of(bpy.context.scene).result.verdict == "dead end"
    yield from gui_probe.screenshot("tutorial-what-if.png")
    home.levelsmith_story.style = "violent"
    yield from job("generate_story")
    told = story_state.board_of(bpy.context.scene).result
    assert (told.verdict, told.style) == ("solved", "violent")
    home.levelsmith_story.style = ""


def first_storyboard():
    """Its last part goes on from the first level."""
    home, mission = bpy.context.scene, drawing().mission
    manager.levelsmith_work = "STORY"
    home.levelsmith_story.level = "heist"
    yield from job("generate_story")
    assert gui_probe.window().scene != home
    yield from gui_probe.screenshot("tutorial-board.png")
    yield from ask_what_if(home)
    yield from click(ops.view_story, view="HOME")

    manager.levelsmith_work = "LEVEL"
    for listed in ("items", "characters"):
        mission.shown = listed
        yield from click(ops.edit_quest, of_design=True)
    guard, uniform = mission.characters[0], mission.items[0]
    uniform.name = "uniform"
    yield from click(ops.draw_patrol)
    for room in ("chapel", "crypt"):
        yield from key("LEFTMOUSE", pixel_of(room))
    yield from gui_probe.screenshot("tutorial-patrol.png")
    yield from key("ESC", pixel_of("gate"))
    uniform.disguise, uniform.within, guard.fooled_by = True, "kitchen", "uniform"
    assert guard.patrol == "chapel, crypt", guard.patrol
    yield from job("tell_mission")
    assert story_state.board_of(bpy.context.scene).result.verdict == "solved"
    yield from gui_probe.screenshot("tutorial-mission.png")
    yield from click(ops.view_story, view="HOME")


def draw_a_river():
    ground = bpy.context.scene.objects["valley Terrain"]
    side = ground.dimensions.x
    stroke = [pixel_at((side * (0.05 + 0.025 * step), side * (0.1 - 0.01 * step), 0)) for step in range(11)]
    yield from click(ops.draw_world, kind="river")
    curve = bpy.context.view_layer.objects.active
    yield from send("MOUSEMOVE", "NOTHING", stroke[0])
    yield from send("LEFTMOUSE", "PRESS", stroke[0])
    for pixel in stroke:
        yield from send("MOUSEMOVE", "NOTHING", pixel)
    yield from send("LEFTMOUSE", "RELEASE", stroke[-1])
    yield 0.5
    before = ground.session_uid
    yield from job("generate_terrain")
    yield from gui_probe.screenshot("tutorial-river.png")
    assert len(curve.data.splines) == 1 and bpy.context.scene.objects["valley Terrain"].session_uid != before


def first_landscape():
    yield from start_afresh("TERRAIN")
    yield from click(ops.new_world, template="valley")
    yield from job("generate_terrain")
    assert manager.levelsmith_work == "TERRAIN"
    yield from gui_probe.screenshot("tutorial-land.png")
    yield from draw_a_river()
    yield from click(ops.play_level)
    yield from gui_probe.screenshot("tutorial-standing.png")
    press("ESC")
    yield 0.5
    yield from click(ops.edit_world)
    yield from gui_probe.screenshot("tutorial-world.png")


def first_map():
    """For the picture on the page about the sidebar."""
    yield from start_afresh("MAP")
    yield from job("use_sample")
    yield from job("tour_map")
    yield from gui_probe.screenshot("tutorial-map.png")
    with gui_probe.viewport():
        assert bpy.context.space_data.overlay.show_extras, "The plan's picture and the cameras are hidden"


def cancelled_click():
    """The early dungeon outlasts Esc, and is an undo step of its own."""
    yield from start_afresh("LEVEL")
    with gui_probe.viewport():
        bpy.ops.ed.undo_push(message="An empty scene")
        ops.build_level("INVOKE_DEFAULT", True)
    while not bpy.context.scene.objects:
        yield 0.05
    assert running()
    press("ESC")
    yield from finish()
    assert any("node" in one for one in bpy.context.scene.objects)
    assert not any(one.type == "CAMERA" for one in bpy.context.scene.objects)
    with gui_probe.viewport():
        bpy.ops.ed.undo()
    yield 0.5
    assert bpy.context.scene.name.startswith("Level") and not bpy.context.scene.objects


def steps():
    bpy.ops.wm.save_as_mainfile(filepath=str(Path("tutorials.blend").resolve()))
    yield from gui_probe.open_sidebar("Levelsmith")
    for tutorial in (first_click, first_level, first_storyboard, first_map, first_landscape, cancelled_click):
        yield from tutorial()
    print("The tutorials work in the window", flush=True)


gui_probe.run(steps())
