"""The artist's material as a layer of the ground. Blender cannot mix materials, so its nodes are copied to a group."""

from typing import Any

import bpy

from ..scene.node_building import new_tree
from .shading import ShaderBuilder

_COPIED = "levelsmith_layer_copy"
_BOX_BLEND = 0.25
_OF_EVERY_NODE = set(bpy.types.Node.bl_rna.properties.keys()) - {"mute", "label", "location"}


def layer_of(material: Any, tile: float) -> Any:
    """A group with the sockets of a bundled look. Its pictures repeat every `tile` metres."""
    nodes = ShaderBuilder(new_tree(f"{material.name} as a Layer", "ShaderNodeTree"))
    nodes.input("Place", "Vector")
    nodes.input("Colour", "Color")
    shader = None
    if material.node_tree and (bpy.app.version >= (5, 0) or material.use_nodes):
        shader = _copy_nodes(material.node_tree, nodes.tree)
    _project(nodes.tree, tile)
    nodes.output("Shader", "Shader", shader or nodes.matt(material.diffuse_color))
    return nodes.tree


def remove_unused_layers() -> None:
    while unused := [tree for tree in bpy.data.node_groups if tree.get(_COPIED) and not tree.users]:
        bpy.data.batch_remove(unused)


def _copy_nodes(source: Any, tree: Any) -> Any:
    """Returns the copy of the socket that gave its surface, if any did."""
    copies = {node: _copy_node(node, tree) for node in source.nodes if node.type not in ("OUTPUT_MATERIAL", "FRAME")}

    def copy_of(node: Any, sockets: str, socket: Any) -> Any:
        return getattr(copies[node], sockets)[list(getattr(node, sockets)).index(socket)]

    for link in (link for link in source.links if link.to_node in copies and not link.is_muted):
        tree.links.new(
            copy_of(link.from_node, "outputs", link.from_socket), copy_of(link.to_node, "inputs", link.to_socket)
        )
    output = next(filter(None, map(source.get_output_node, ("ALL", "CYCLES", "EEVEE"))), None)
    links = output.inputs[0].links if output else ()
    return copy_of(links[0].from_node, "outputs", links[0].from_socket) if links else None


def _copy_node(node: Any, tree: Any) -> Any:
    copy = tree.nodes.new(node.bl_idname)
    for about in node.bl_rna.properties:
        if about.identifier not in _OF_EVERY_NODE and not about.is_readonly:
            setattr(copy, about.identifier, getattr(node, about.identifier))
    for own, copied in zip((*node.inputs, *node.outputs), (*copy.inputs, *copy.outputs), strict=False):
        if hasattr(own, "default_value") and own.type == copied.type:
            copied.default_value = own.default_value
    if hasattr(node, "color_ramp"):
        _copy_ramp(node.color_ramp, copy.color_ramp)
    if hasattr(node, "mapping"):
        _copy_curves(node.mapping, copy.mapping)
    return copy


def _copy_ramp(ramp: Any, copy: Any) -> None:
    copy.color_mode, copy.interpolation, copy.hue_interpolation = (
        ramp.color_mode,
        ramp.interpolation,
        ramp.hue_interpolation,
    )
    copy.elements.remove(copy.elements[1])
    copy.elements[0].position, copy.elements[0].color = ramp.elements[0].position, ramp.elements[0].color
    for element in ramp.elements[1:]:
        copy.elements.new(element.position).color = element.color


def _copy_curves(mapping: Any, copy: Any) -> None:
    for curve, copied in zip(mapping.curves, copy.curves, strict=True):
        for _ in curve.points[2:]:
            copied.points.new(0.5, 0.5)
        for point, own in zip(curve.points, copied.points, strict=True):
            own.location, own.handle_type = point.location, point.handle_type
    copy.update()


def _project(tree: Any, tile: float) -> None:
    """From three sides, in place of UVs, so that nothing stretches on a cliff. The groups in it are copied first."""
    tree[_COPIED] = True
    own, nodes = list(tree.nodes), ShaderBuilder(tree)
    place = nodes.vector("SCALE", nodes.place(), 1 / tile)
    for node in own:
        if node.type == "GROUP" and node.node_tree:
            node.node_tree = node.node_tree.copy()
            node.node_tree.use_fake_user = False
            _project(node.node_tree, tile)
        if node.type == "TEX_IMAGE":
            node.projection, node.projection_blend = "BOX", _BOX_BLEND
        if node.type.startswith("TEX_") and "Vector" in node.inputs and not node.inputs["Vector"].is_linked:
            nodes.connect(node, {"Vector": place})
        spaces = [
            socket
            for socket in node.outputs
            if node.type in ("TEX_COORD", "UVMAP") and socket.name in ("UV", "Generated")
        ]
        for target in [link.to_socket for socket in spaces for link in socket.links]:
            tree.links.new(place, target)
