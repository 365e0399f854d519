"""The materials of water, and of the bundled models' three finishes."""

from typing import Any

from ..scene.objects import from_hex
from .shading import ShaderBuilder, hazy_material


def finish_materials() -> list[Any]:
    """In the order of the engine's finishes."""
    return [
        hazy_material("Levelsmith Painted", from_hex("#b08a62"), _painted),
        hazy_material("Levelsmith Masonry", from_hex("#a8a294"), _masonry),
        foliage_material(),
    ]


def foliage_material() -> Any:
    return hazy_material("Levelsmith Foliage", from_hex("#4f8436"), _foliage)


def water_material() -> Any:
    return hazy_material("Levelsmith Clear Water", (0.02, 0.17, 0.28, 0.35), _water)


def _painted(nodes: ShaderBuilder) -> Any:
    wear = nodes.between(nodes.noise(nodes.place(), 0.9, 4, 0.7), 0.3, 0.7, 0.8, 1.08)
    return nodes.matt(nodes.shaded(nodes.colour_attribute(), wear))


def _masonry(nodes: ShaderBuilder) -> Any:
    """Level courses of stones, on a wall that faces any way."""
    course = 0.42
    place = nodes.place()
    x, y, z = nodes.parts(place)
    # Not a whole number, so that a level face at a round height does not lie on a joint.
    rows = nodes.math("MULTIPLY_ADD", z, 1 / course, 0.37)
    row = nodes.math("FLOOR", rows)
    stones = nodes.combined(nodes.math("MULTIPLY_ADD", row, 7.3, x), nodes.math("MULTIPLY_ADD", row, 3.1, y))
    size = (0.75, 0.75, 1.0)
    joints = nodes.cells(stones, size, voronoi_dimensions="2D", feature="DISTANCE_TO_EDGE")[0]
    tones = nodes.parts(nodes.cells(stones, size, voronoi_dimensions="2D")["Color"])[0]
    is_level = nodes.math("ABSOLUTE", nodes.parts(nodes.add("ShaderNodeNewGeometry").outputs["True Normal"])[2])
    beds = nodes.math(
        "ADD", nodes.math("MULTIPLY", nodes.math("PINGPONG", rows, 0.5), 0.55), nodes.between(is_level, 0.8, 0.9)
    )
    mortar = nodes.between(nodes.math("MINIMUM", joints, beds), 0.01, 0.05, 0.55, 1)
    stains = nodes.between(nodes.noise(place, 4, 4, 0.7), 0.3, 0.7, 0.8, 1.08)
    return nodes.matt(nodes.shaded(nodes.colour_attribute(), mortar, nodes.between(tones, 0, 1, 0.72, 1.08), stains))


def _foliage(nodes: ShaderBuilder) -> Any:
    """No two plants are quite alike, and light comes through the leaves."""
    chance = nodes.add("ShaderNodeObjectInfo").outputs["Random"]
    inputs = {
        "Hue": nodes.between(chance, 0, 1, 0.485, 0.512),
        "Value": nodes.between(nodes.math("FRACT", nodes.math("MULTIPLY", chance, 17)), 0, 1, 0.95, 1.3),
        "Color": nodes.colour_attribute(),
    }
    colour = nodes.out("ShaderNodeHueSaturation", inputs)
    return nodes.blend(0.3, nodes.matt(colour), nodes.out("ShaderNodeBsdfTranslucent", {0: colour}))


def _water(nodes: ShaderBuilder) -> Any:
    """It is clear, and the ground under it has the colour of its depth. Where it falls steeply, it foams."""
    place = nodes.place()
    ripples = nodes.noise(nodes.vector("MULTIPLY", place, (1, 1.6, 0.2)), 2.2, 2)
    normal = nodes.out("ShaderNodeBump", {"Height": ripples, "Distance": 0.07})
    body = nodes.blend(0.22, nodes.out("ShaderNodeBsdfTransparent"), nodes.matt(from_hex("#2ea3b8")))
    sheen = nodes.out("ShaderNodeBsdfAnisotropic", {"Color": from_hex("#c4e4f4"), "Roughness": 0.12, "Normal": normal})
    glancing = nodes.math("POWER", nodes.add("ShaderNodeLayerWeight", {"Normal": normal}).outputs["Facing"], 5)
    surface = nodes.blend(nodes.between(glancing, 0, 1, 0.04, 0.6), body, sheen)
    level = nodes.math("ABSOLUTE", nodes.parts(nodes.add("ShaderNodeNewGeometry").outputs["True Normal"])[2])
    froth = nodes.math("ADD", nodes.between(level, 0.998, 0.88, 0, 0.42), nodes.noise(place, 0.6, 3, 0.7))
    return nodes.blend(nodes.between(froth, 0.78, 1.0, 0, 0.8), surface, nodes.matt(from_hex("#f0f8fa")))
