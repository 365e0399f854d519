"""A collection of the artist's as a glTF file for the engine, or as real objects."""

from pathlib import Path
from typing import Any

import bpy
from mathutils import Matrix

from ...engine.model.node_names import COLLISION, unseen_kind
from .objects import matrix_of


def export_geometry(
    scene: bpy.types.Scene,
    collection: bpy.types.Collection,
    path: Path,
    with_materials: bool = True,
    with_markers: bool = False,
) -> None:
    """In metres about the collection's instance offset, with its ceilings."""
    holder = bpy.data.collections.new("Export")
    scale = Matrix.Scale(scene.unit_settings.scale_length, 4)
    copies = real_copies(collection, holder)
    for member in collection.all_objects if with_markers else ():
        if member.type == "EMPTY" and member.get("kind") and not member.instance_collection:
            copies.append(member.copy())
            # Blender numbers the copy's name, and a room may go by that.
            copies[-1].parent, copies[-1]["room"] = None, member.get("room") or member.name
            copies[-1].matrix_basis = Matrix.Translation(-collection.instance_offset) @ matrix_of(member)
            holder.objects.link(copies[-1])
    for copy in copies:
        copy.matrix_basis, copy.hide_viewport = scale @ copy.matrix_basis, False
        # The file keeps no custom properties, so the name must say it.
        if copy.get("kind") == COLLISION and not unseen_kind(copy.name, {}):
            copy.name = f"{copy.name[:48]}-colonly"
    scene.collection.children.link(holder)
    try:
        materials: Any = "EXPORT" if with_materials else "NONE"
        bpy.ops.export_scene.gltf(
            filepath=str(path),
            collection=holder.name,
            export_apply=True,
            export_materials=materials,
            export_extras=with_markers,
        )
    finally:
        bpy.data.batch_remove([*copies, holder])


def real_copies(
    collection: bpy.types.Collection, into: bpy.types.Collection, suffix: str = ""
) -> list[bpy.types.Object]:
    """Its objects without parents, about its instance offset. They share their meshes with the originals."""
    copies = []
    for member in list(collection.all_objects):
        if member.data or member.instance_collection:
            copies.append(member.copy())
            copies[-1].parent, copies[-1].name = None, member.name.rstrip(".0123456789") + suffix
            copies[-1].matrix_basis = Matrix.Translation(-collection.instance_offset) @ matrix_of(member)
            into.objects.link(copies[-1])
    return copies
