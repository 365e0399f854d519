"""A glTF or OBJ file as objects, with one copy of each material that files share."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bmesh
import bpy
import numpy as np

from ...engine.errors import InputError
from ...engine.meshes.formats import OBJ_SUFFIX

Materials = Mapping[str, bpy.types.Material]
_LIKENESS = "levelsmith_likeness"


def imported(path: Path, own: Materials | None = None) -> list[bpy.types.Object]:
    """The file's objects, in no collection."""
    kinds: list[Any] = [bpy.data.objects, bpy.data.materials, bpy.data.images, bpy.data.collections]
    before = [set(blocks) for blocks in kinds]
    try:
        with _selection_kept():
            if path.suffix.lower() == OBJ_SUFFIX:
                # By groups, as the engine reads it, so that a ceiling is an object of its own.
                bpy.ops.wm.obj_import(filepath=str(path), use_split_groups=True)
            else:
                bpy.ops.import_scene.gltf(filepath=str(path), loglevel=40, disable_bone_shape=True)
    except (RuntimeError, AttributeError) as error:
        reason = str(error).strip().splitlines()[-1].removeprefix("Error: ").rstrip(".")
        raise InputError(f"Blender could not import {path.name}: {reason}.") from None
    members, materials, images, groups = (
        [b for b in new if b not in old] for new, old in zip(kinds, before, strict=True)
    )
    for member in members:
        for holder in member.users_collection:
            holder.objects.unlink(member)
    for mesh in {member.data for member in members if member.type == "MESH"}:
        _drop_twin_faces(mesh)
    for material in list(materials) if own else ():
        # Blender has numbered the copy.
        if original := own.get(re.sub(r"\.\d{3,}$", "", material.name)):
            material.user_remap(original)
            materials.remove(material)
            bpy.data.materials.remove(material)
    _merge_copies(materials)
    bpy.data.batch_remove([*groups, *(image for image in images if not image.users)])
    return members


def _drop_twin_faces(mesh: bpy.types.Mesh) -> None:
    """Game kits double their triangles to show both sides, and Cycles renders such twins black."""
    centres = np.empty(3 * len(mesh.polygons), np.float32)
    mesh.polygons.foreach_get("center", centres)
    size = float(np.abs(centres).max(initial=0)) or 1.0
    firsts = np.unique((centres.reshape(-1, 3) / size).round(5) + 0.0, axis=0, return_index=True)[1]
    # A few faces that share a centre are chance, such as those of blocks that touch.
    if len(firsts) > 0.75 * len(mesh.polygons):
        return
    solid, kept = bmesh.new(), set(firsts.tolist())
    solid.from_mesh(mesh)
    bmesh.ops.delete(solid, geom=[face for face in solid.faces if face.index not in kept], context="FACES")
    solid.to_mesh(mesh)
    solid.free()
    for material in filter(None, mesh.materials):
        material.use_backface_culling = False


def _merge_copies(materials: list[bpy.types.Material]) -> None:
    """Each file of a kit brings its own copy of the materials that they share."""
    known = {material[_LIKENESS]: material for material in bpy.data.materials if material.get(_LIKENESS)}
    for material in materials:
        nodes: Any = material.node_tree.nodes if material.node_tree else ()
        values = [np.ravel(getattr(socket, "default_value", 0)).tolist() for node in nodes for socket in node.inputs]
        digest = hashlib.sha256(repr((material.name.rstrip(".0123456789"), values)).encode())
        for image in (node.image for node in nodes if getattr(node, "image", None)):
            digest.update(image.packed_file.data if image.packed_file else image.filepath.encode())
        if digest.hexdigest() in known:
            material.user_remap(known[digest.hexdigest()])
            bpy.data.materials.remove(material)
        else:
            material[_LIKENESS] = digest.hexdigest()


@contextmanager
def _selection_kept() -> Iterator[None]:
    layer = bpy.context.view_layer
    layer.update()
    selected, active = list(layer.objects.selected), layer.objects.active
    try:
        yield
    finally:
        for member in selected:
            member.select_set(True)
        layer.objects.active = active
