"""Geometry nodes that read the ground's grid under a point, so that what lies on it follows sculpting and painting."""

from typing import Any

import bpy

from ..scene.node_building import NodeBuilder
from ..versions import set_input


class GeometryBuilder(NodeBuilder):
    def named(self, name: Any, kind: str = "FLOAT") -> Any:
        return self.out("GeometryNodeInputNamedAttribute", {"Name": name}, data_type=kind)

    def stored(self, geometry: Any, name: str, kind: str, value: Any) -> Any:
        inputs = {"Geometry": geometry, "Name": name, "Value": value}
        return self.out("GeometryNodeStoreNamedAttribute", inputs, data_type=kind)

    def position(self) -> Any:
        return self.out("GeometryNodeInputPosition")

    def choice(self, kind: str, condition: Any, if_true: Any, if_false: Any) -> Any:
        inputs = {"Switch": condition, "True": if_true, "False": if_false}
        return self.out("GeometryNodeSwitch", inputs, input_type=kind)

    def point_count(self, geometry: Any, component: str = "MESH") -> Any:
        return self.add("GeometryNodeAttributeDomainSize", {0: geometry}, component=component).outputs["Point Count"]

    def joined(self, *geometries: Any) -> Any:
        """In this order."""
        node = self.add("GeometryNodeJoinGeometry")
        for geometry in reversed(geometries):
            self.connect(node, {0: geometry})
        return node.outputs[0]


class GridSampler:
    """It adds two inputs to the group. The ground's first vertices must be its grid, row by row from the north."""

    def __init__(self, nodes: GeometryBuilder, ground: Any) -> None:
        self._nodes = nodes
        self._ground = ground
        self.side = nodes.input("Samples", "Int", hide_in_modifier=True)
        width = nodes.input("Width", "Float", hide_in_modifier=True)
        last = nodes.math("SUBTRACT", self.side, 1)
        self.cell = nodes.math("DIVIDE", width, last)
        x, y, _ = nodes.parts(nodes.position())
        half = nodes.math("MULTIPLY", width, 0.5)
        self._column = nodes.between(nodes.math("ADD", x, half), 0, width, 0, last)
        self._row = nodes.between(nodes.math("SUBTRACT", half, y), 0, width, 0, last)

    def nearest(self, value: Any, kind: str) -> Any:
        return self._at(value, kind, *(self._nodes.math("ROUND", part) for part in (self._row, self._column)))

    def blended(self, value: Any) -> Any:
        """A vector, between the cell's four corners."""
        nodes = self._nodes
        before_last = nodes.math("SUBTRACT", self.side, 2)
        top, left = (
            nodes.math("MINIMUM", nodes.math("FLOOR", part), before_last) for part in (self._row, self._column)
        )

        def mix(share: Any, first: Any, second: Any) -> Any:
            return nodes.out("ShaderNodeMix", {0: share, 4: first, 5: second}, data_type="VECTOR")

        across = nodes.math("SUBTRACT", self._column, left)
        columns = left, nodes.math("ADD", left, 1)
        rows = [
            mix(across, *(self._at(value, "FLOAT_VECTOR", row, column) for column in columns))
            for row in (top, nodes.math("ADD", top, 1))
        ]
        return mix(nodes.math("SUBTRACT", self._row, top), *rows)

    def _at(self, value: Any, kind: str, row: Any, column: Any) -> Any:
        index = self._nodes.math("MULTIPLY_ADD", row, self.side, column)
        inputs = {"Geometry": self._ground, "Value": value, "Index": index}
        return self._nodes.out("GeometryNodeSampleIndex", inputs, data_type=kind)


def add_modifier(member: Any, name: str, tree: bpy.types.NodeTree, inputs: dict[str, Any]) -> Any:
    modifier = member.modifiers.new(name, "NODES")
    modifier.node_group = tree
    modifier.show_group_selector = False
    for key, value in inputs.items():
        set_input(modifier, key, value)
    return modifier
