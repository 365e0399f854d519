"""The materials that all terrains share. One that exists is left as the artist has it."""

from typing import Any

import bpy

from ..versions import with_nodes
from .node_building import NodeBuilder


def coloured_material(name: str, with_weather: bool) -> bpy.types.Material:
    """Shows the mesh's colours. With weather, steep ground is rock and high, gentle ground is snow."""
    material: Any = bpy.data.materials.get((name, None))
    if material is not None:
        return material
    material = bpy.data.materials.new(name)
    material.diffuse_color = (0.2, 0.3, 0.1, 1)
    nodes = NodeBuilder(with_nodes(material))
    colour = nodes.add("ShaderNodeAttribute", attribute_name="Colour").outputs["Color"]
    shader = next(node for node in nodes.tree.nodes if node.type == "BSDF_PRINCIPLED")
    nodes.connect(shader, {"Roughness": 0.95, "Specular IOR Level": 0.05})
    nodes.connect(shader, {"Base Color": _weathered(nodes, colour) if with_weather else colour})
    return material


def _weathered(nodes: NodeBuilder, colour: Any) -> Any:
    def between(value: Any, low: float, high: float) -> Any:
        return nodes.add("ShaderNodeMapRange", {0: value, 1: low, 2: high}).outputs[0]

    def mixed(share: Any, under: Any, over: Any, blend: str = "MIX") -> Any:
        return nodes.add("ShaderNodeMix", {0: share, 6: under, 7: over}, data_type="RGBA", blend_type=blend).outputs[2]

    place = nodes.add("ShaderNodeTexCoord")
    height = nodes.add("ShaderNodeSeparateXYZ", {0: place.outputs["Object"]}).outputs["Z"]
    upright = nodes.add("ShaderNodeSeparateXYZ", {0: nodes.add("ShaderNodeNewGeometry").outputs["Normal"]}).outputs["Z"]
    grain = nodes.add("ShaderNodeTexNoise", {"Vector": place.outputs["UV"], "Scale": 260, "Detail": 4}).outputs[0]
    snow_line = nodes.add("ShaderNodeAttribute", attribute_type="OBJECT", attribute_name="snow_line").outputs[2]

    colour = mixed(0.35, colour, grain, "OVERLAY")
    colour = mixed(nodes.math("MULTIPLY", between(upright, 0.75, 0.55), 0.6), colour, (0.6, 0.55, 0.55, 1), "MULTIPLY")
    above = nodes.math("DIVIDE", nodes.math("SUBTRACT", height, snow_line), nodes.math("ABSOLUTE", snow_line))
    snow = nodes.math("MULTIPLY", between(above, 0.02, 0.12), between(upright, 0.68, 0.8))
    return mixed(snow, colour, (0.9, 0.92, 0.95, 1))
