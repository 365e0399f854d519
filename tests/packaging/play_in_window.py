"""Builds `stronghold` in Blender's real window, and plays it to its end with simulated keys and mouse.

    python3 scripts/run.py window play

Screenshots go in the current folder.
"""

import sys
from pathlib import Path

import bpy
import gui_probe

sys.path.insert(0, str(Path(__file__).parent))
from window_player import follow_the_way, job, press, running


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


gui_probe.run(steps())
