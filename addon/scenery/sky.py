"""A sky, a sun and haze. A scene that has the artist's own keeps them."""

import math
from typing import Any

import bpy

from ...engine.arrays import Floats
from ...engine.terrain.scenery.slots import SUN_HEADING, SUN_HEIGHT
from ..scene.levels import GUIDE_MARK
from ..scene.objects import add_object, from_hex, has
from ..versions import with_nodes
from .shading import HAZE_COLOUR, HAZE_REACH, ShaderBuilder

_SKY = "Levelsmith Sky"
_BEYOND = "Beyond the Map"
_STARTUP_GREY = 0.0509
"""Of the world in Blender's own startup file."""
_SUN_STRENGTH = 3.6
_CLEAREST_HAZE = 5000.0
"""Metres: its reach on a small map."""
_SKY_LIGHT = 0.95
"""The sky lights the land more dimly than it looks, so that shadows show."""


def add_sky(scene: Any, extent: float, beyond: Floats) -> None:
    """`beyond` is the colour of the land or sea past the map's edge."""
    if not has(scene, HAZE_REACH):
        scene[HAZE_REACH] = max(1.6 * extent, _CLEAREST_HAZE) / scene.unit_settings.scale_length
        about = "How far one sees. At 0 there is no haze"
        scene.id_properties_ui(HAZE_REACH).update(min=0.0, subtype="DISTANCE", step=10_000, description=about)
    if _is_unchanged(scene.world):
        _bring_daylight(scene)
    if scene.world.name == _SKY and (node := scene.world.node_tree.nodes.get(_BEYOND)):
        node.outputs[0].default_value = (*beyond, 1)


def _bring_daylight(scene: Any) -> None:
    scene.world = bpy.data.worlds.get((_SKY, None)) or _new_sky()
    if scene.view_settings.view_transform == "AgX":
        # It would turn the painted colours grey.
        scene.view_settings.view_transform = "Standard"
    if not any(member.type == "LIGHT" and member.data.type == "SUN" for member in scene.objects):
        _add_sun(scene)


def _is_unchanged(world: Any) -> bool:
    if world is None:
        return True
    nodes = world.node_tree.nodes if world.node_tree else ()
    greys = [node.inputs[0].default_value[:3] for node in nodes if node.type == "BACKGROUND"]
    is_grey = all(abs(part - _STARTUP_GREY) < 0.002 for grey in greys for part in grey)
    return world.name == "World" and len(nodes) <= 2 and is_grey and not world.library


def _add_sun(scene: Any) -> None:
    light: Any = bpy.data.lights.new("Levelsmith Sun", "SUN")
    light.energy, light.color, light.angle = _SUN_STRENGTH, (1.0, 0.93, 0.8), math.radians(1.5)
    sun = add_object(scene.collection, light.name, light)
    sun.rotation_euler = math.radians(90 - SUN_HEIGHT), 0, math.radians(SUN_HEADING + 90)
    sun[GUIDE_MARK] = True


def _new_sky() -> Any:
    world: Any = bpy.data.worlds.new(_SKY)
    world.color = HAZE_COLOUR[:3]
    nodes = ShaderBuilder(with_nodes(world))
    nodes.tree.nodes.clear()
    way = nodes.vector("NORMALIZE", nodes.add("ShaderNodeTexCoord").outputs["Generated"])
    up = nodes.parts(way)[2]
    blue = nodes.mixed(nodes.math("POWER", nodes.between(up, 0, 0.6), 0.6), HAZE_COLOUR, from_hex("#3f86e0"))
    beyond = nodes.out("ShaderNodeRGB", name=_BEYOND, label=_BEYOND)
    beyond = nodes.mixed(0.7, beyond, from_hex("#52a4dc"))
    blue = nodes.mixed(nodes.math("POWER", nodes.between(up, 0, -0.16), 0.7), blue, beyond)
    is_seen = nodes.add("ShaderNodeLightPath").outputs["Is Diffuse Ray"]
    light = nodes.out("ShaderNodeBackground", {0: nodes.mixed(0.3, blue, (1, 0.95, 0.85, 1)), 1: _SKY_LIGHT})
    seen = nodes.out("ShaderNodeBackground", {0: _with_clouds(nodes, way, up, blue)})
    nodes.add("ShaderNodeOutputWorld", {0: nodes.blend(is_seen, seen, light)})
    return world


def _with_clouds(nodes: ShaderBuilder, way: Any, up: Any, blue: Any) -> Any:
    """On a ceiling that curves down to the horizon. Each is shaded where more cloud lies above it."""

    def thickness(lift: float) -> Any:
        height = nodes.math("ADD", nodes.math("ABSOLUTE", up), 0.22 + lift)
        return nodes.noise(nodes.vector("SCALE", way, nodes.math("DIVIDE", 1, height)), 0.85, 6, 0.55)

    here = thickness(0)
    cover = nodes.math("MULTIPLY", nodes.between(here, 0.53, 0.58), nodes.between(up, 0.01, 0.14))
    shade = nodes.between(nodes.math("SUBTRACT", thickness(0.018), here), -0.04, 0.09)
    return nodes.mixed(cover, blue, nodes.mixed(shade, from_hex("#fffdf8"), from_hex("#c5d5ee")))
