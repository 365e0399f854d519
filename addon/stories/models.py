"""A shot's pieces as collections, to be instanced: the bundled models, or the artist's own."""

import dataclasses
import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...engine.colours import linear
from ...engine.errors import InputError
from ...engine.model.node_names import unseen_kind
from ...engine.stories.boards.model import Art
from ...engine.stories.pictures.figures import in_hand, poses
from ...engine.stories.pictures.models import colour_of
from ...engine.stories.pictures.shot import StagePiece, file_digest
from ...engine.stories.pictures.solids import Colour, Solid, faces_of
from ..scene.model_import import imported
from ..scene.objects import add_object, new_mesh, shared_material
from .rigs import armature_in, posed

_KEY = "levelsmith_model"
_INK = 0.009
_STRANDS = 7
"""Workbench outlines objects, so a model's solids are dealt out among this many, and neighbours seldom share one."""


def model_of(piece: StagePiece, inked: bool = True) -> bpy.types.Collection:
    """Made once for a .blend. Blender drops it on saving once nothing shows it. Ink suits only a panel's shading."""
    if piece.art.is_solid:
        own = collection_of(piece.art)
        return _rig_model(own, piece) if piece.is_animate and armature_in(own) else own
    plain = StagePiece(
        piece.kind,
        piece.look,
        piece.colour,
        pose=piece.pose,
        disguise=piece.disguise,
        held=piece.held,
        phase=piece.phase,
    )
    key = hashlib.sha256(repr((dataclasses.astuple(plain), inked)).encode()).hexdigest()
    collection = next((known for known in bpy.data.collections if known.get(_KEY) == key and known.objects), None)
    if collection is None:
        collection, solids = bpy.data.collections.new(f"Story {piece.look}"), plain.model
        collection[_KEY] = key
        strands = min(_STRANDS if inked else 1, len(solids))
        for strand in range(strands):
            member = add_object(collection, collection.name, mesh_of(collection.name, solids[strand::strands]))
            member.display.show_shadows = piece.kind != "set"
        if inked and piece.kind != "set":
            ink = add_object(collection, f"{collection.name} ink", mesh_of("Ink", list(map(_ink_around, solids))))
            ink.display.show_shadows = False
    return collection


def _rig_model(rig: bpy.types.Collection, piece: StagePiece) -> bpy.types.Collection:
    key = repr((rig.get(_KEY, rig.name), piece.art.revision, piece.pose, piece.clip, piece.phase, piece.held))
    collection = next((known for known in bpy.data.collections if known.get(_KEY) == key and known.objects), None)
    if collection is None:
        meshes, hand = posed(rig, piece)
        if piece.held:
            meshes.append(mesh_of(piece.held[0], in_hand(piece.held, hand, poses()[piece.pose].get("wrist", 0))))
        collection = bpy.data.collections.new(f"{rig.name} {piece.pose}")
        collection[_KEY] = key
        for mesh in meshes:
            add_object(collection, mesh.name, mesh)
    return collection


def is_bundled_model(collection: bpy.types.Collection | None) -> bool:
    return collection is not None and collection.get(_KEY) is not None


def _ink_around(solid: Solid) -> Solid:
    """A slightly larger shell, inside out. With back faces culled, it shows only as a line around the solid."""
    centres = solid.rings.mean(axis=1, keepdims=True)
    outward, along = solid.rings - centres, np.zeros_like(centres)
    along[0], along[-1] = centres[0] - centres[1], centres[-1] - centres[-2]
    grown = sum(part / (np.linalg.norm(part, axis=2, keepdims=True) + 1e-9) for part in (outward, along))
    width = min(_INK, 0.08 * float(np.ptp(solid.points, axis=0).max()))
    return Solid((solid.rings + width * grown)[:, ::-1], colour_of("ink"))


def collection_of(art: Art) -> bpy.types.Collection:
    """One with a revision is the open file's own, unless this is the Blender that renders."""
    if not art.collection:
        return _imported(Path(art.gltf))
    key = f"{art.blend}/{art.collection}"
    found = next((known for known in bpy.data.collections if known.get(_KEY) == key), None)
    found = found or (bpy.data.collections.get(art.collection) if art.revision and not _is_rendering() else None)
    if found is None:
        try:
            library: Any = bpy.data.libraries.load(art.blend)
            with library as (source, target):
                target.collections = [name for name in source.collections if name == art.collection]
                # A rig's clips need not be used by anything.
                target.actions = [name for name in source.actions if name not in bpy.data.actions]
        except OSError:
            raise InputError(
                f'The collection "{art.collection}" needs {art.blend}, which Blender cannot read.'
            ) from None
        if not target.collections:
            raise InputError(f'{art.blend} has no collection "{art.collection}"; check its name.')
        found = target.collections[0]
        found[_KEY] = key
    return found


def _imported(path: Path) -> bpy.types.Collection:
    if not path.is_file():
        raise InputError(f"The model {path} is not there; put it back, or generate again.")
    key = file_digest(path)
    found = next((known for known in bpy.data.collections if known.get(_KEY) == key and known.objects), None)
    if found is None:
        members, found = imported(path), bpy.data.collections.new(f"Story {path.stem}")
        found[_KEY] = key
        for member in members:
            found.objects.link(member)
            member.display.show_shadows = False
            member.hide_viewport = member.hide_render = bool(unseen_kind(member.name, dict(member.items())))
    return found


def _is_rendering() -> bool:
    """The Blender that renders has not registered the extension."""
    return not hasattr(bpy.types.Scene, "levelsmith")


def mesh_of(name: str, solids: Sequence[Solid]) -> bpy.types.Mesh:
    """Ends have their own vertices, so that they stay flat beside smooth sides."""
    points, quads, ends, count = [], [], [], 0
    for solid in solids:
        sides, caps = faces_of(*solid.rings.shape[:2])
        points += [solid.points, solid.points[caps.ravel()]]
        quads.append(sides + count)
        ends.append(count + len(solid.points) + np.arange(caps.size).reshape(caps.shape))
        count += len(solid.points) + caps.size
    mesh, colours = (
        new_mesh(name, np.concatenate(points), [np.concatenate(quads), *ends]),
        sorted({one.colour for one in solids}),
    )
    slots, counts = [colours.index(solid.colour) for solid in solids], list(map(len, quads))
    smooth = np.repeat([solid.is_smooth for solid in solids], counts)
    mesh.polygons.foreach_set("use_smooth", np.append(smooth, np.zeros(2 * len(solids), bool)))
    mesh.polygons.foreach_set(
        "material_index", np.append(np.repeat(slots, counts), np.repeat(slots, 2)).astype(np.int32)
    )
    # Beside a terrain, solid shading shows colour attributes.
    tints = np.repeat(
        [[*linear(solid.colour), 1] for solid in solids],
        np.reshape(list(map(len, points)), (-1, 2)).sum(axis=1),
        axis=0,
    )
    attribute: Any = mesh.color_attributes.new("Colour", "BYTE_COLOR", "POINT")
    attribute.data.foreach_set("color", tints.astype(np.float32).ravel())
    mesh.color_attributes.active_color_name = "Colour"
    for colour in colours:
        mesh.materials.append(_material(colour))
    return mesh


def _material(colour: Colour) -> bpy.types.Material:
    """The dot keeps it out of Blender's lists."""
    red, green, blue = linear(colour)
    return shared_material(f".Story {bytes(colour).hex()}", (red, green, blue, 1), 0.85)
