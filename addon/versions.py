"""What differs between the Blender versions that Levelsmith runs in."""

from typing import Any

import bpy

RELATIVE_PATHS: set[Any] = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set()


def with_nodes(owner: bpy.types.Material | bpy.types.World) -> Any:
    """The node tree, which is optional before 5.0."""
    if bpy.app.version < (5, 0):
        owner.use_nodes = True
    return owner.node_tree
