"""Plays a level in Blender's real window, with simulated keys and mouse, by the arrows that H shows."""

import math

import bpy
import gui_probe

DEGREES_A_PIXEL = 0.15
mouse = [500, 400]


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


def open_panels(tab, *names):
    """A script cannot unfold a panel, so copies of these are shown in a tab of their own."""
    for name in names:
        panel = getattr(bpy.types, f"LEVELSMITH_PT_{name}")
        keys = {"bl_space_type": "VIEW_3D", "bl_region_type": "UI", "bl_category": tab, "bl_label": panel.bl_label}
        bpy.utils.register_class(type(f"{tab.upper()}_PT_{name}", (bpy.types.Panel,), keys | {"draw": panel.draw}))
    yield from gui_probe.open_sidebar(tab)


def screenshot(name):
    """Between pictures the viewport leaves out the meshes, which software rendering would take minutes over."""
    with gui_probe.viewport():
        space = bpy.context.space_data
    space.show_object_viewport_mesh = True
    yield from gui_probe.screenshot(name)
    space.show_object_viewport_mesh = name == "play-goal.png"


def follow_the_way(play):
    game, shots = play.game, 0
    press("H")
    while play.guiding.path is None:
        yield 0.3
    yield from screenshot("play-start.png")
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
            yield from screenshot(f"play-{shots}.png")
            press("W")
        yield 0.01
    press("W", "RELEASE")
    yield from screenshot("play-goal.png")
