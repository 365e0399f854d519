"""Builds `stronghold` in Blender's real window, and plays it to its end with simulated keys and mouse.

    GUI_SECONDS=1200 real-blender ZIP --gui tests/packaging/play_in_window.py

The player follows the arrows that H shows. Screenshots go in the current folder.
"""

import math
from pathlib import Path

import bpy
import gui_probe

DEGREES_A_PIXEL = 0.15
HOME = 500, 400


def press(key, value="PRESS"):
    gui_probe.window().event_simulate(key, value, x=mouse[0], y=mouse[1])


def turn(degrees):
    mouse[0] -= round(degrees / DEGREES_A_PIXEL)
    press("MOUSEMOVE", "NOTHING")


def running():
    return next((one for one in gui_probe.window().modal_operators if one.bl_idname.startswith("LEVELSMITH")), None)


def job(name):
    with gui_probe.viewport():
        getattr(bpy.ops.levelsmith, name)("INVOKE_DEFAULT")
    yield 0.5
    while running():
        yield 0.5


def state():
    with gui_probe.viewport():
        space = bpy.context.space_data
    view = space.region_3d
    shown = {one.name: (one.hide_get(), one.hide_viewport) for one in bpy.data.objects}
    return (
        shown,
        [*view.view_location, *view.view_rotation, view.view_distance, space.lens],
        space.overlay.show_overlays,
    )


def follow_the_way(play):
    game, shots = play.game, 0
    press("H")
    while play.guiding.path is None:
        yield 0.3
    yield from gui_probe.screenshot("play-start.png")
    press("W")
    path, ahead = None, []
    while not game.recording.is_finished:
        assert game.seconds < 400, f"stuck at {game.body.feet}"
        if play.guiding.path is not path:
            path = play.guiding.path
            ahead = list(path[1:])
        while len(ahead) > 1 and math.dist(ahead[0][:2], game.body.feet[:2]) < 0.45:
            ahead.pop(0)
        x, y = ahead[0][:2] - game.body.feet[:2]
        turn((math.degrees(math.atan2(y, x)) - game.heading + 180) % 360 - 180)
        if round(game.seconds, 1) % 5 == 0:
            print(f"{game.seconds:.0f} s: at {game.body.feet.round(1)}", flush=True)
        if len(game.taken) + len(game.opened) > shots:
            shots += 1
            press("W", "RELEASE")
            yield from gui_probe.screenshot(f"play-{shots}.png")
            press("W")
        yield 0.01
    press("W", "RELEASE")
    yield from gui_probe.screenshot("play-goal.png")


def steps():
    bpy.data.batch_remove(list(bpy.data.objects))
    settings = bpy.context.scene.levelsmith
    settings.graph_kind, settings.export_folder = "FILE", str(Path("exported").resolve())
    yield from gui_probe.open_sidebar("Levelsmith")
    yield from job("build_level")
    before = state()
    press("MOUSEMOVE", "NOTHING")
    yield 0.2
    with gui_probe.viewport():
        bpy.ops.levelsmith.play_level("INVOKE_DEFAULT")
    play = running()
    yield from follow_the_way(play)
    print(f"Reached the goal in {play.game.seconds:.0f} s")
    press("ESC")
    yield 0.5
    assert not running() and state() == before

    with gui_probe.viewport():
        bpy.ops.levelsmith.keep_run_heat()
        bpy.ops.levelsmith.keep_run_camera()
    yield from job("export_level")
    yield from gui_probe.screenshot("play-kept.png")
    assert Path("exported/stronghold/level.glb").is_file()
    yield from job("tell_run")
    assert any(scene.name.startswith("A run of stronghold") for scene in bpy.data.scenes)


mouse = list(HOME)
gui_probe.run(steps())
