"""An artist's first terrain in Blender's real window: Generate, Views, the slots, painting, sculpting and Play."""

import time

import bpy
import gui_probe
from window_player import press, running

ops = bpy.ops.levelsmith


def job(operator):
    """Prints how long Blender stood still."""
    began = last = time.perf_counter()
    longest = 0
    with gui_probe.viewport():
        operator("INVOKE_DEFAULT")
    while running():
        yield 0.05
        longest, last = max(longest, time.perf_counter() - last), time.perf_counter()
    print(f"{operator.idname()}: {last - began:.1f} s, with a longest pause of {longest:.1f} s", flush=True)


def steps():
    scene, settings = bpy.context.scene, bpy.context.scene.levelsmith
    bpy.data.objects.remove(bpy.data.objects["Cube"])
    yield from gui_probe.open_sidebar("Levelsmith")
    with gui_probe.viewport():
        space = bpy.context.space_data
    yield from job(ops.generate_terrain)
    ground = bpy.data.objects["archipelago Terrain"]
    assert "Houses" in bpy.data.objects and scene.world.name == "Levelsmith Sky"
    yield from gui_probe.screenshot("terrain-air.png")

    yield from job(ops.add_views)
    assert scene.camera.name == "Road View" and space.shading.type == "MATERIAL"
    with gui_probe.viewport():
        ops.look_from(view="Town")
    yield 1
    assert (bpy.data.objects["Levelsmith Focus"].location - scene.camera.location).length < 1
    yield from gui_probe.screenshot("terrain-town.png")
    space.shading.type = "SOLID"

    settings.scenery.trees.collection = own = bpy.data.collections.new("Mine")
    with gui_probe.viewport():
        bpy.ops.mesh.primitive_cone_add(radius1=3, depth=12, location=(0, 0, -500))
    own.objects.link(bpy.context.view_layer.objects.active)
    while not running():
        yield 0.2
    while running():
        yield 0.2
    assert any(one.name.startswith("Cone.") for one in bpy.data.objects)

    with gui_probe.viewport():
        ops.paint_slot(slot="trees")
    yield 1
    assert not ground.evaluated_get(bpy.context.evaluated_depsgraph_get()).modifiers[0].show_viewport
    with gui_probe.viewport():
        ops.finish_painting()
    yield 1
    assert ground.evaluated_get(bpy.context.evaluated_depsgraph_get()).modifiers[0].show_viewport

    began = time.perf_counter()
    with gui_probe.viewport():
        ops.play_level("INVOKE_DEFAULT")
    print(f"Play began in {time.perf_counter() - began:.1f} s", flush=True)
    game = running().game
    press("W")
    while game.seconds < 0.8:
        yield 0.2
    press("W", "RELEASE")
    assert 1 < abs(complex(*(game.body.feet - game.start)[:2])) < 10 and not game.body.falling
    yield from gui_probe.screenshot("terrain-play.png")
    press("ESC")
    yield 1
    assert running() is None
    print("The terrain works in the window", flush=True)


gui_probe.run(steps())
