"""The bundled look of each layer of the ground. Each is a node group, which the artist may edit."""

from collections.abc import Callable
from typing import Any

import bpy

from ..scene.node_building import new_tree
from ..scene.objects import from_hex
from .shading import ShaderBuilder


def layer_look(name: str) -> Any:
    """It takes a place in metres and the colour of the region there, and gives a shader."""
    title = f"Levelsmith {name.title()} Layer"
    tree: Any = bpy.data.node_groups.get((title, None))
    if tree is None:
        tree = new_tree(title, "ShaderNodeTree")
        nodes = ShaderBuilder(tree)
        nodes.output(
            "Shader", "Shader", _LOOKS[name](nodes, nodes.input("Place", "Vector"), nodes.input("Colour", "Color"))
        )
    return tree


def _earth(nodes: ShaderBuilder, region: Any, own: str, most: float) -> Any:
    """A region that is not green lends its colour to its soil, sand and rock."""
    red, green, _ = nodes.parts(region)
    return nodes.mixed(nodes.between(nodes.math("DIVIDE", red, green), 1.1, 1.5, 0, most), from_hex(own), region)


def _grass(nodes: ShaderBuilder, place: Any, region: Any) -> Any:
    _, green, blue = nodes.parts(region)
    # On a grey region, it is green all the same.
    own = nodes.between(nodes.math("DIVIDE", blue, green), 0.35, 0.65, 0.3, 0.85)
    inputs = {
        "Hue": nodes.between(nodes.noise(place, 45, 5, 0.62), 0.3, 0.7, 0.475, 0.535),
        "Saturation": 1.16,
        "Value": nodes.between(nodes.noise(place, 5, 4, 0.7), 0.3, 0.7, 0.85, 1.25),
        "Color": nodes.mixed(own, region, from_hex("#6f9a3e")),
    }
    blades = nodes.between(nodes.noise(place, 0.07, 1), 0.3, 0.7, 0.78, 1.16)
    return nodes.matt(nodes.shaded(nodes.out("ShaderNodeHueSaturation", inputs), blades))


def _soil(nodes: ShaderBuilder, place: Any, region: Any) -> Any:
    clods = nodes.between(nodes.noise(place, 2.5, 6, 0.75), 0.3, 0.7, 0.72, 1.22)
    return nodes.matt(_with_pebbles(nodes, place, nodes.shaded(_earth(nodes, region, "#857346", 0.85), clods)))


def _sand(nodes: ShaderBuilder, place: Any, region: Any) -> Any:
    inputs = {"Vector": place, "Scale": 0.55, "Distortion": 9, "Detail": 1, "Detail Scale": 1.1}
    ripples = nodes.add("ShaderNodeTexWave", inputs, bands_direction="DIAGONAL").outputs[1]
    drifts = nodes.noise(place, 14, 6, 0.7)
    ripples = nodes.math("MULTIPLY", ripples, nodes.between(drifts, 0.42, 0.6))
    damp = nodes.between(nodes.attribute("depth"), -0.22, -0.06, 1, 0.72)
    tones = nodes.between(drifts, 0.3, 0.7, 0.88, 1.06), nodes.between(ripples, 0, 1, 1, 0.88), damp
    return nodes.matt(nodes.shaded(_earth(nodes, region, "#e2cb96", 0.7), *tones), ripples, 0.025)


def _scree(nodes: ShaderBuilder, place: Any, region: Any) -> Any:
    stones = nodes.cells(place, (0.22, 0.22, 0.22))
    tones = nodes.between(nodes.parts(stones["Color"])[0], 0, 1, 0.72, 1.2)
    gaps = nodes.between(stones["Distance"], 0.45, 0.8, 1, 0.62)
    patches = nodes.between(nodes.noise(place, 18, 5, 0.7), 0.3, 0.7, 0.78, 1.2)
    return nodes.matt(nodes.shaded(_earth(nodes, region, "#999584", 0.7), tones, gaps, patches))


def _rock(nodes: ShaderBuilder, place: Any, region: Any) -> Any:
    """Blocks that each face their own way, in beds."""
    rough = nodes.noise(place, 22, 6, 0.62)
    warped = nodes.vector("ADD", place, nodes.vector("SCALE", (20, 20, 14), rough))
    facets = [nodes.cells(warped, size)["Color"] for size in ((22, 22, 60), (4, 4, 2.6))]
    tilt = nodes.vector("MULTIPLY_ADD", nodes.mixed(0.35, *facets), (1.5, 1.5, 1.5), (-0.75, -0.75, -0.75))
    normal = nodes.vector("NORMALIZE", nodes.vector("ADD", tilt, nodes.add("ShaderNodeNewGeometry").outputs["Normal"]))
    beds = nodes.noise(nodes.vector("MULTIPLY", warped, (0.04, 0.04, 1)), 7, 4, 0.7)
    tones = (
        nodes.between(beds, 0.35, 0.65, 0.74, 1.1),
        nodes.between(nodes.parts(facets[0])[1], 0, 1, 0.72, 1.15),
        nodes.between(nodes.parts(facets[1])[0], 0, 1, 0.86, 1.1),
        nodes.between(nodes.noise(place, 0.5, 3, 0.7), 0.3, 0.7, 0.85, 1.12),
    )
    colour = nodes.shaded(_earth(nodes, region, "#8e8a80", 0.9), *tones)
    return nodes.out("ShaderNodeBsdfDiffuse", {"Color": colour, "Normal": normal})


def _snow(nodes: ShaderBuilder, place: Any, region: Any) -> Any:
    drifts = nodes.noise(place, 3, 4, 0.55)
    return nodes.matt(
        nodes.mixed(nodes.between(drifts, 0.35, 0.65), from_hex("#d6e0ee"), from_hex("#eceef2")), drifts, 0.3
    )


def _road(nodes: ShaderBuilder, place: Any, region: Any) -> Any:
    """Earth with two ruts; or cobbles, where the ground is `paved`."""
    wear = nodes.noise(place, 1.8, 5, 0.72)
    across = nodes.math("MULTIPLY_ADD", wear, 0.45, nodes.attribute("across"))
    ruts = nodes.between(nodes.math("ABSOLUTE", nodes.math("SUBTRACT", across, 0.62)), 0.04, 0.24, 1.18, 0.86)
    earth = nodes.shaded(from_hex("#b39667")[:3], ruts, nodes.between(wear, 0.3, 0.7, 0.82, 1.15))
    size = (0.36, 0.36, 1.0)
    joints = nodes.cells(place, size, voronoi_dimensions="2D", feature="DISTANCE_TO_EDGE")[0]
    tones = nodes.parts(nodes.cells(place, size, voronoi_dimensions="2D")["Color"])
    cobbles = nodes.mixed(tones[0], from_hex("#8f8c88"), from_hex("#c2b49c"))
    cobbles = nodes.shaded(cobbles, nodes.between(joints, 0, 0.25, 0.72, 1), nodes.between(wear, 0.3, 0.7, 0.85, 1.1))
    is_laid = nodes.math("LESS_THAN", tones[1], nodes.math("MULTIPLY", nodes.attribute("paved"), 0.985))
    is_stone = nodes.math("MULTIPLY", is_laid, nodes.between(joints, 0.03, 0.06))
    between = nodes.shaded(_with_pebbles(nodes, place, earth), nodes.between(is_laid, 0, 1, 1, 0.6))
    return nodes.matt(nodes.mixed(is_stone, between, cobbles))


def _with_pebbles(nodes: ShaderBuilder, place: Any, colour: Any) -> Any:
    cells = nodes.cells(place, (0.2, 0.2, 0.2))
    radius = nodes.between(nodes.parts(cells["Color"])[0], 0.6, 1, 0, 0.36)
    return nodes.mixed(nodes.math("LESS_THAN", cells["Distance"], radius), colour, from_hex("#b8b0a2"))


_LOOKS: dict[str, Callable[[ShaderBuilder, Any, Any], Any]] = {
    "grass": _grass,
    "soil": _soil,
    "sand": _sand,
    "scree": _scree,
    "rock": _rock,
    "snow": _snow,
    "road": _road,
}
