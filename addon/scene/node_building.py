"""Building node trees in a few lines."""

from typing import Any

import bpy


def new_tree(name: str, kind: Any) -> Any:
    return bpy.data.node_groups.new(name, kind)


class NodeBuilder:
    """Wherever a value is asked for, another node's output will do."""

    def __init__(self, tree: Any) -> None:
        self.tree, self._count = tree, 0
        self._inputs: Any = None

    def add(self, kind: str, inputs: dict[Any, Any] | None = None, **settings: Any) -> Any:
        node = self.tree.nodes.new(kind)
        node.location = (220 * (self._count % 8) - 1900, -330 * (self._count // 8))
        self._count += 1
        for name, value in settings.items():
            setattr(node, name, value)
        self.connect(node, inputs or {})
        return node

    def out(self, kind: str, inputs: dict[Any, Any] | None = None, **settings: Any) -> Any:
        """A new node's first output."""
        return next(socket for socket in self.add(kind, inputs, **settings).outputs if socket.enabled)

    def connect(self, node: Any, inputs: dict[Any, Any]) -> None:
        for name, value in inputs.items():
            if isinstance(value, bpy.types.NodeSocket):
                self.tree.links.new(value, node.inputs[name])
            else:
                node.inputs[name].default_value = value

    def input(self, name: str, kind: str, **settings: Any) -> Any:
        """A new input of the group. `kind` is a socket's type, such as `Float`."""
        socket = self.tree.interface.new_socket(name, in_out="INPUT", socket_type=f"NodeSocket{kind}")
        for key, value in settings.items():
            setattr(socket, key, value)
        self._inputs = self._inputs or self.add("NodeGroupInput")
        return self._inputs.outputs[name]

    def output(self, name: str, kind: str, value: Any) -> None:
        """The group's one output."""
        self.tree.interface.new_socket(name, in_out="OUTPUT", socket_type=f"NodeSocket{kind}")
        self.add("NodeGroupOutput", {0: value})

    def math(self, operation: str, *values: Any, clamp: bool = False) -> Any:
        return self.out("ShaderNodeMath", dict(enumerate(values)), operation=operation, use_clamp=clamp)

    def vector(self, operation: str, *values: Any) -> Any:
        slots = (0, "Scale") if operation == "SCALE" else range(len(values))
        return self.out("ShaderNodeVectorMath", dict(zip(slots, values, strict=True)), operation=operation)

    def parts(self, vector: Any) -> Any:
        return self.add("ShaderNodeSeparateXYZ", {0: vector}).outputs

    def combined(self, x: Any = 0.0, y: Any = 0.0, z: Any = 0.0) -> Any:
        return self.out("ShaderNodeCombineXYZ", {0: x, 1: y, 2: z})

    def between(self, value: Any, low: Any, high: Any, least: Any = 0.0, most: Any = 1.0) -> Any:
        """From `least` at `low` to `most` at `high`, and no further."""
        return self.out("ShaderNodeMapRange", dict(enumerate((value, low, high, least, most))))

    def mixed(self, share: Any, under: Any, over: Any, blend: str = "MIX") -> Any:
        """Of two colours."""
        return self.out("ShaderNodeMix", {0: share, 6: under, 7: over}, data_type="RGBA", blend_type=blend)
