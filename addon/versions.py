"""What differs between the Blender versions that Levelsmith runs in."""

from typing import Any

import bpy

RELATIVE_PATHS: set[Any] = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set()


def with_nodes(owner: bpy.types.Material | bpy.types.World) -> Any:
    """The node tree, which is optional before 5.0."""
    if bpy.app.version < (5, 0):
        owner.use_nodes = True
    return owner.node_tree


def strips_of(scene: bpy.types.Scene) -> Any:
    if scene.sequence_editor is None:
        return ()
    return getattr(scene.sequence_editor, "strips_all" if bpy.app.version >= (4, 4) else "sequences_all")
