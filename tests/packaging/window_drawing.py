"""Uses the design editor in Blender's real window, with simulated clicks and keys."""

import sys
import time

import bpy
import gui_probe
from bpy_extras.view3d_utils import location_3d_to_region_2d
from window_player import running

addon = next(name for name in sys.modules if name.endswith(".addon.designs.live")).removesuffix(".live")
live, view = sys.modules[f"{addon}.live"], sys.modules[f"{addon}.view"]


def drawing():
    return bpy.context.scene.levelsmith.design.levelsmith_design


def number_of(name):
    return next(number for number, room in enumerate(drawing().rooms) if room.name == name)


def pixel_at(point):
    with gui_probe.viewport():
        region = bpy.context.region
        x, y = location_3d_to_region_2d(region, bpy.context.region_data, point)
        return round(x + region.x), round(y + region.y)


def pixel_of(*rooms):
    """Of a room, or of the passage between two. A room is given by its name or its number."""
    numbers = [number_of(room) if isinstance(room, str) else room for room in rooms]
    return pixel_at(view.room_places(bpy.context.scene, drawing().id_data)[numbers].mean(axis=0))


def send(kind, value, at, **more):
    gui_probe.window().event_simulate(kind, value, x=at[0], y=at[1], **more)
    yield 0.01


def key(kind, at, **more):
    yield from send("MOUSEMOVE", "NOTHING", at)
    yield from send(kind, "PRESS", at, **more)
    yield from send(kind, "RELEASE", at)


def drag(start, end):
    yield from send("MOUSEMOVE", "NOTHING", start)
    yield from send("LEFTMOUSE", "PRESS", start)
    yield from send("MOUSEMOVE", "NOTHING", end)
    yield from send("LEFTMOUSE", "RELEASE", end)


def ring_of(room):
    x, y = pixel_of(room)
    with gui_probe.viewport():
        radius = view.DesignView(bpy.context, drawing().id_data).radius
    return round(x + radius), round(y + radius)


def settled():
    deadline = time.monotonic() + 120
    # Each wait lets Blender draw once, however long that takes.
    yield from [0.05] * 4
    while live.session.is_working or running():
        assert time.monotonic() < deadline
        yield 0.1
    assert not live.session.failure, live.session.failure
