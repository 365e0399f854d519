"""The collections that a kit's modules and props are instances of. They belong to no scene."""

import dataclasses
import hashlib
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bmesh
import bpy
import numpy as np
from mathutils import Matrix

from ...engine.arrays import Floats
from ...engine.dungeons.scene_props import assembled_file
from ...engine.errors import InputError
from ...engine.meshes.formats import OBJ_SUFFIX
from ...engine.model.kit import Module, Prop
from ...engine.model.node_names import COLLISION, is_ceiling, unseen_kind
from .objects import Colour, add_object, paint

Models = Callable[[Module | Prop], bpy.types.Collection | None]
"""Gives the collection that a module or a prop is an instance of."""
Materials = Mapping[str, bpy.types.Material]
_DIGEST, _LIKENESS = "levelsmith_geometry", "levelsmith_likeness"
_BLOCKOUT: dict[str, Colour] = {
    "room": (0.3, 0.45, 0.65, 1),
    "corridor": (0.75, 0.55, 0.3, 1),
    "cap": (0.4, 0.4, 0.4, 1),
}


def models_in(scene: bpy.types.Scene, folder: Path, ceilings: bool, own: Materials | None = None) -> Models:
    """For the result in this folder, which has a file for each item that was put together from parts."""

    def model_of(item: Module | Prop) -> bpy.types.Collection | None:
        if item.is_assembled:
            item = dataclasses.replace(item, geometry=str(assembled_file(folder, item)))
        return None if getattr(item, "is_tiled", False) else geometry_of(scene, item, ceilings, own)

    return model_of


def geometry_of(
    scene: bpy.types.Scene, item: Module | Prop, ceilings: bool, own: Materials | None = None
) -> bpy.types.Collection | None:
    """From its glTF file, or else a blockout of its convex parts. Each is made once for a .blend.

    The artist's `own` materials take the place of those of the same names in the file.
    """
    hulls, scale = getattr(item, "hulls", ()), scene.unit_settings.scale_length
    if not item.geometry and not hulls:
        return None
    try:
        content = Path(item.geometry).read_bytes() if item.geometry else b"".join(hull.tobytes() for hull in hulls)
    except OSError as error:
        raise InputError(f'The geometry of "{item.name}", {item.geometry}, cannot be read: {error.strerror}.') from None
    digest = hashlib.sha256(content + f"{item.name} {scale}".encode()).hexdigest()
    made = (known for known in bpy.data.collections if known.get(_DIGEST) == digest and known.all_objects)
    collection = next(made, None)
    if collection is None:
        members = imported(Path(item.geometry), own) if item.geometry else []
        collection = bpy.data.collections.new(f"Module {item.name}")
        collection[_DIGEST] = digest
        for member in members:
            collection.objects.link(member)
            if unseen_kind(member.name, dict(member.items())) == COLLISION:
                member.hide_viewport = member.hide_render = True
                member["kind"] = COLLISION
            # The module's own name is for its handle.
            member.name += " mesh" * (member.name == item.name)
        if isinstance(item, Module) and not item.geometry:
            mesh = hull_mesh(item.name, [hull / scale for hull in hulls])
            paint(mesh, item.role.title(), _BLOCKOUT[item.role])
            add_object(collection, f"{item.name} blockout", mesh)
    show_ceilings([collection], ceilings)
    return collection


def geometry_digest(model: bpy.types.Collection) -> str:
    """Empty for a collection of the artist's."""
    return str(model.get(_DIGEST, ""))


def model_named(name: str, digest: str, ceilings: bool) -> bpy.types.Collection | None:
    """One that `geometry_of` has made, if it is still there."""
    model: bpy.types.Collection | None = bpy.data.collections.get(name)
    if model is None or not digest or geometry_digest(model) != digest or not model.all_objects:
        return None
    show_ceilings([model], ceilings)
    return model


def show_ceilings(collections: Iterable[bpy.types.Collection], shown: bool) -> None:
    """Also in what those show instances of, as a room does of its tiles."""
    waiting, seen = set(collections), set()
    while waiting:
        seen.add(collection := waiting.pop())
        for member in list(collection.all_objects):
            if is_ceiling(member.name) and member.hide_render == shown:
                member.hide_viewport = member.hide_render = not shown
            if member.instance_collection and member.instance_collection not in seen:
                waiting.add(member.instance_collection)


def hull_mesh(name: str, hulls: list[Floats]) -> bpy.types.Mesh:
    mesh, solid = bpy.data.meshes.new(name), bmesh.new()
    for hull in hulls:
        bmesh.ops.convex_hull(solid, input=[solid.verts.new(corner) for corner in hull])
    bmesh.ops.dissolve_limit(solid, angle_limit=1e-3, verts=list(solid.verts), edges=list(solid.edges))
    solid.to_mesh(mesh)
    solid.free()
    return mesh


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


def matrix_of(member: bpy.types.Object) -> Matrix:
    """`matrix_world` is stale for objects that are hidden, new, or in no scene."""
    if member.parent is None:
        return member.matrix_basis.copy()
    return matrix_of(member.parent) @ member.matrix_parent_inverse @ member.matrix_basis
