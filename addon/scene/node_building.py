"""Building node trees in a few lines."""

from typing import Any

import bpy


def new_tree(name: str, kind: Any) -> Any:
    return bpy.data.node_groups.new(name, kind)


class NodeBuilder:
    def __init__(self, tree: Any) -> None:
        self.tree, self._count = tree, 0

    def add(self, kind: str, inputs: dict[Any, Any] | None = None, **settings: Any) -> Any:
        """A node whose inputs are values or other nodes' outputs."""
        node = self.tree.nodes.new(kind)
        node.location = (220 * (self._count % 8) - 1900, -330 * (self._count // 8))
        self._count += 1
        for name, value in settings.items():
            setattr(node, name, value)
        self.connect(node, inputs or {})
        return node

    def connect(self, node: Any, inputs: dict[Any, Any]) -> None:
        for name, value in inputs.items():
            if isinstance(value, bpy.types.NodeSocket):
                self.tree.links.new(value, node.inputs[name])
            else:
                node.inputs[name].default_value = value

    def math(self, operation: str, *values: Any) -> Any:
        return self.add("ShaderNodeMath", dict(enumerate(values)), operation=operation).outputs[0]
