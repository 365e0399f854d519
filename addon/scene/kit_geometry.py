"""The collections that a kit's modules and props are instances of. They belong to no scene."""

import dataclasses
import hashlib
from collections.abc import Callable, Iterable
from pathlib import Path

import bmesh
import bpy

from ...engine.arrays import Floats
from ...engine.dungeons.scene_props import assembled_file
from ...engine.errors import InputError
from ...engine.model.kit import Module, Prop
from ...engine.model.node_names import COLLISION, is_ceiling, unseen_kind
from .model_import import Materials, imported
from .objects import Colour, add_object, paint

Models = Callable[[Module | Prop], bpy.types.Collection | None]
"""Gives the collection that a module or a prop is an instance of."""
_DIGEST = "levelsmith_geometry"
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
