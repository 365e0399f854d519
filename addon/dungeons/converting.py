"""Runs in a child Blender: writes each piece of some .blend or FBX files as a glTF file."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy
from mathutils import Matrix

from ...engine.dungeons.kits.meshes import INDEX_FILE, PIECES_FOLDER
from ...engine.errors import InputError
from ...engine.model.tile_kit import MAX_TILES
from ..scene.levels import SOLID_TYPES
from ..scene.model_export import export_geometry
from ..scene.objects import matrix_of

SCALE_KEY = "levelsmith_metres_a_unit"
"""On a collection that the panel hands over without its scene."""
_Piece = tuple[str, bpy.types.Collection]


def write_pieces(files: list[str], collection: str, folder: Path) -> None:
    (target := folder / PIECES_FOLDER).mkdir()
    index: dict[str, str] = {}
    for file in map(Path, files):
        bpy.ops.wm.read_factory_settings(use_empty=True)
        for name, holder in _fbx_piece(file) if file.suffix.lower() == ".fbx" else _blend_pieces(file, collection):
            if len(index) >= MAX_TILES:
                raise InputError(f"There are more pieces than the limit of {MAX_TILES:,}; choose fewer.")
            name = name if name not in index else f"{name} ({file.stem})"
            index[name] = f"{bpy.path.clean_name(name)[:60]}-{len(index) + 1}.glb"
            export_geometry(bpy.context.scene, holder, target / index[name])
    if not index:
        raise InputError(f"{Path(files[0]).name} has no pieces; mark each as an asset, or put each in a collection.")
    (target / INDEX_FILE).write_text(json.dumps(index), encoding="utf-8")


def _fbx_piece(file: Path) -> Iterator[_Piece]:
    try:
        bpy.ops.import_scene.fbx(filepath=str(file), use_anim=False)
    except RuntimeError as error:
        raise InputError(f"Blender could not import {file.name}: {str(error).strip().splitlines()[-1]}") from None
    yield file.stem, _holder(list(bpy.data.objects))


def _blend_pieces(file: Path, collection: str) -> Iterator[_Piece]:
    """What a named collection holds; or else the file's assets; or else what its scene holds."""
    libraries: Any = bpy.data.libraries
    try:
        with libraries.load(str(file), assets_only=True) as (stored, _):
            asset_collections, asset_objects = set(stored.collections), set(stored.objects)
        with libraries.load(str(file)) as (stored, loaded):
            loaded.collections, loaded.objects, loaded.scenes = map(
                list, (stored.collections, stored.objects, stored.scenes)
            )
    except OSError:
        raise InputError(f"{file.name} is not a .blend that this Blender can read; save it again.") from None
    scene: Any = bpy.context.scene
    scene.unit_settings.scale_length = next((one.unit_settings.scale_length for one in loaded.scenes), 1.0)

    if collection:
        parent = next((one for one in loaded.collections if SCALE_KEY in one), None) or bpy.data.collections.get(
            collection
        )
        if parent is None:
            raise InputError(f'{file.name} has no collection "{collection}".')
        scene.unit_settings.scale_length = parent.get(SCALE_KEY, scene.unit_settings.scale_length)
        yield from _contents(parent)
    elif asset_collections or asset_objects:
        yield from ((one.name, one) for one in loaded.collections if one.name in asset_collections)
        yield from (_object_piece(one) for one in loaded.objects if one.name in asset_objects and _has_faces(one))
    elif loaded.scenes:
        parent = loaded.scenes[0].collection
        while len(parent.children) == 1 and not any(map(_has_faces, parent.objects)):
            parent = parent.children[0]
        pieces = list(_contents(parent))
        # A file for each piece is named after it.
        yield from [(file.stem, pieces[0][1])] if len(pieces) == 1 else pieces


def _contents(parent: bpy.types.Collection) -> Iterator[_Piece]:
    """Each collection in it, and each object that is in none of those."""
    yield from ((one.name, one) for one in list(parent.children))
    yield from (_object_piece(one) for one in list(parent.objects) if one.parent is None and _has_faces(one))


def _object_piece(member: bpy.types.Object) -> _Piece:
    """With its children, about its own origin. It stands wherever the artist had room for it."""
    holder = _holder([member, *member.children_recursive])
    matrix: Matrix = matrix_of(member)
    holder.instance_offset = matrix.translation
    return member.name, holder


def _holder(members: list[bpy.types.Object]) -> bpy.types.Collection:
    holder = bpy.data.collections.new("Piece")
    for member in members:
        holder.objects.link(member)
    return holder


def _has_faces(member: bpy.types.Object) -> bool:
    return any(one.type in SOLID_TYPES or one.instance_collection for one in (member, *member.children_recursive))
