"""The ground's layered material. Each layer shows its bundled look, or a copy of the artist's own material."""

from typing import Any

import bpy

from ...engine.terrain.scenery.slots import LAYER_PREFIX, LAYERS
from ..scene.objects import from_hex
from .layer_looks import layer_look
from .own_layers import layer_of, remove_unused_layers
from .shading import ShaderBuilder, hazy_material

GROUND_MATERIAL = "Levelsmith Ground"
_LEVEL_AT_CLIFF = (0.8, 0.64)
"""The upward part of a normal at which rock begins, and at which it is all. A sculpted cliff is rock at once."""


def ground_material() -> Any:
    return hazy_material(GROUND_MATERIAL, from_hex("#6f9548"), _layered)


def set_layer(name: str, material: Any, tile: float) -> None:
    """`tile` is the width in metres at which its pictures repeat. With no material, the bundled look is back."""
    ground: Any = bpy.data.materials.get((GROUND_MATERIAL, None))
    node: Any = ground.node_tree.nodes.get(name) if ground and ground.node_tree else None
    if node is None or node.type != "GROUP" or material == ground:
        return
    node.node_tree = layer_of(material, tile) if material else layer_look(name)
    remove_unused_layers()


def _layered(nodes: ShaderBuilder) -> Any:
    place, colour = nodes.place(), nodes.colour_attribute()
    # Against these, a layer that half covers the ground does so in ragged patches, from any distance.
    ragged = nodes.between(nodes.noise(place, 34, 8, 0.72), 0.3, 0.7, 0.12, 0.88)
    thresholds = [ragged, nodes.math("SUBTRACT", 1, ragged)]
    upright = nodes.parts(nodes.add("ShaderNodeNewGeometry").outputs["Normal"])[2]
    shader = None
    for number, name in enumerate(LAYERS):
        look = nodes.out(
            "ShaderNodeGroup", {0: place, 1: colour}, node_tree=layer_look(name), name=name, label=name.title()
        )
        cover, threshold = nodes.attribute(LAYER_PREFIX + name), thresholds[number % 2]
        if name == "rock":
            cover = nodes.math("MAXIMUM", cover, nodes.between(upright, *_LEVEL_AT_CLIFF))
        if name == "road":
            threshold = nodes.between(nodes.noise(place, 1.3, 5, 0.7), 0.3, 0.7, 0.3, 0.9)
        share = nodes.between(nodes.math("SUBTRACT", cover, threshold), -0.07, 0.07)
        shader = look if shader is None else nodes.blend(share, shader, look)
    return _under_water(nodes, place, colour, shader)


def _under_water(nodes: ShaderBuilder, place: Any, colour: Any, shader: Any) -> Any:
    """The bed fades to the colour of deep water, and a line of foam marks the edge."""
    depth = nodes.attribute("depth")
    # Light is scattered in deep water, so the bed's own slopes do not show.
    deep = nodes.out("ShaderNodeBsdfDiffuse", {"Color": nodes.shaded(colour, 1.25), "Normal": nodes.combined(z=1.0)})
    shader = nodes.blend(nodes.math("POWER", nodes.between(depth, 0, 0.8), 0.6), shader, deep)
    reach = nodes.between(nodes.noise(place, 1.1, 3, 0.65), 0.35, 0.7, 0.005, 0.09)
    foam = nodes.math("MULTIPLY", nodes.math("GREATER_THAN", depth, 0.001), nodes.math("LESS_THAN", depth, reach))
    return nodes.blend(nodes.math("MULTIPLY", foam, 0.8), shader, nodes.matt((1, 1, 1, 1)))
