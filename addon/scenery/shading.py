"""What the scenery's materials share: noise in metres, and haze."""

from collections.abc import Callable
from typing import Any

import bpy

from ..scene.node_building import NodeBuilder, new_tree
from ..scene.objects import Colour, from_hex
from ..versions import with_nodes

HAZE_REACH = "levelsmith_haze"
"""On the scene: the distance at which haze hides about two thirds of a thing. At 0 there is none."""
HAZE_COLOUR = from_hex("#bfd8f0")
METRES = "metres"
"""On an object: the length of one of its units."""
_HAZE = "Levelsmith Haze"


class ShaderBuilder(NodeBuilder):
    def attribute(self, name: str, owner: str = "GEOMETRY") -> Any:
        """As a number."""
        return self.add("ShaderNodeAttribute", attribute_type=owner, attribute_name=name).outputs[2]

    def colour_attribute(self) -> Any:
        return self.out("ShaderNodeAttribute", attribute_name="Colour")

    def place(self) -> Any:
        """In metres from the object's origin. Noise of it is solid, so it neither tiles nor stretches on a cliff."""
        unit = self.attribute(METRES, "OBJECT")
        # An object that does not say has metres.
        unit = self.math("ADD", unit, self.math("LESS_THAN", unit, 1e-9))
        return self.vector("SCALE", self.add("ShaderNodeTexCoord").outputs["Object"], unit)

    def noise(self, place: Any, size: float, detail: float = 2, roughness: float = 0.55) -> Any:
        """Mostly from 0.3 to 0.7. `size` is that of its largest blots."""
        inputs = {"Vector": place, "Scale": 1 / size, "Detail": detail, "Roughness": roughness}
        return self.out("ShaderNodeTexNoise", inputs)

    def cells(self, place: Any, sizes: tuple[float, float, float], **settings: Any) -> Any:
        """The outputs of a Voronoi texture."""
        stretched = self.vector("DIVIDE", place, sizes)
        return self.add("ShaderNodeTexVoronoi", {"Vector": stretched, "Scale": 1}, **settings).outputs

    def shaded(self, colour: Any, *factors: Any) -> Any:
        for factor in factors:
            colour = self.vector("SCALE", colour, factor)
        return colour

    def matt(self, colour: Any, relief: Any = None, depth: float = 0.0) -> Any:
        """`relief` from 0 to 1 stands for so many units of `depth`."""
        inputs = {"Color": colour}
        if relief is not None:
            inputs["Normal"] = self.out("ShaderNodeBump", {"Height": relief, "Distance": depth})
        return self.out("ShaderNodeBsdfDiffuse", inputs)

    def blend(self, share: Any, under: Any, over: Any) -> Any:
        """Of two shaders."""
        return self.out("ShaderNodeMixShader", {0: share, 1: under, 2: over})

    def hazed(self, shader: Any) -> Any:
        tree = bpy.data.node_groups.get((_HAZE, None)) or _haze_group()
        return self.out("ShaderNodeGroup", {0: shader}, node_tree=tree)


def hazy_material(name: str, solid: Colour, build: Callable[[ShaderBuilder], Any]) -> Any:
    """One that exists is left as the artist has it. `solid` is for Solid shading."""
    material: Any = bpy.data.materials.get((name, None))
    if material is None:
        material = bpy.data.materials.new(name)
        material.diffuse_color, material.roughness = solid, 0.9
        nodes = ShaderBuilder(with_nodes(material))
        nodes.tree.nodes.clear()
        nodes.add("ShaderNodeOutputMaterial", {0: nodes.hazed(build(nodes))})
        _cast_no_light(material)
    return material


def add_haze(material: Any) -> None:
    """To a material that we imported."""
    nodes = ShaderBuilder(with_nodes(material))
    for output in [node for node in nodes.tree.nodes if node.type == "OUTPUT_MATERIAL" and node.inputs[0].links]:
        source = output.inputs[0].links[0]
        if source.from_node.type != "GROUP" or source.from_node.node_tree.name != _HAZE:
            nodes.connect(output, {0: nodes.hazed(source.from_socket)})
            _cast_no_light(material)


def _cast_no_light(material: Any) -> None:
    """Haze is an emission, and Cycles would take each of a million faces for a lamp."""
    if hasattr(material, "cycles"):
        material.cycles.emission_sampling = "NONE"


def _haze_group() -> Any:
    nodes = ShaderBuilder(new_tree(_HAZE, "ShaderNodeTree"))
    shader = nodes.input("Shader", "Shader")
    distance = nodes.add("ShaderNodeCameraData").outputs["View Distance"]
    # It lies low, so a view from above has little of it.
    steepness = nodes.math("ABSOLUTE", nodes.parts(nodes.add("ShaderNodeNewGeometry").outputs["Incoming"])[2])
    depth = nodes.math("DIVIDE", distance, nodes.attribute(HAZE_REACH, "VIEW_LAYER"))
    depth = nodes.math("MULTIPLY", depth, nodes.between(steepness, 0.1, 0.55, -1, -0.05))
    share = nodes.math("SUBTRACT", 1, nodes.math("EXPONENT", depth))
    share = nodes.math("MULTIPLY", share, nodes.add("ShaderNodeLightPath").outputs["Is Camera Ray"])
    colour = nodes.mixed(share, from_hex("#86b0e6"), HAZE_COLOUR)
    nodes.output("Shader", "Shader", nodes.blend(share, shader, nodes.out("ShaderNodeEmission", {0: colour})))
    return nodes.tree
