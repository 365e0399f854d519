"""A kit in the scene as a JSON file, beside a folder with a glTF file for each piece."""

import dataclasses
from pathlib import Path
from typing import Any

import bpy

from ...engine.dungeons.kits.converting import copy_pieces
from ...engine.dungeons.kits.kit_file import kit_text, with_folder
from ...engine.dungeons.kits.meshes import INDEX_FILE
from ...engine.errors import InputError
from ...engine.model.kit import Kit
from ...engine.publishing import publishing
from .kit_reading import read_scene_kit
from .model_export import export_geometry
from .tile_kit import read_tile_kit, tiles_of


def write_kit(scene: bpy.types.Scene, collection: bpy.types.Collection, path: Path, is_copy: bool = False) -> None:
    """A file that `is_copy` will be moved, and so names the folder of its tiles in full."""
    if tiles_of(collection):
        _write_tiles(read_tile_kit(collection), path, is_copy)
    else:
        _write_rooms(scene, collection, path)


def _write_tiles(kit: Kit, path: Path, is_copy: bool) -> None:
    """The pieces stay in the artist's folder. Those that Blender converted are copied."""
    with publishing(path.parent) as staging:
        if (
            not is_copy
            and (Path(kit.folder) / INDEX_FILE).is_file()
            and Path(kit.folder) != path.with_suffix("").resolve()
        ):
            copy_pieces(Path(kit.folder), staging / path.stem)
            kit = with_folder(kit, path.with_suffix("").resolve())
        (staging / path.name).write_text(kit_text(kit, kept_in=None if is_copy else path.parent), encoding="utf-8")


def _write_rooms(scene: bpy.types.Scene, collection: bpy.types.Collection, path: Path) -> None:
    found, pieces, stems = (
        read_scene_kit(scene, collection),
        path.stem if path.suffix else f"{path.name}-pieces",
        set[str](),
    )

    def saved(item: Any, staging: Path) -> Any:
        if found.handles[item].instance_collection is None:
            return item
        stem = "".join(letter if letter.isalnum() else "-" for letter in item.name)[:80]
        while stem.lower() in stems:
            stem += "-"
        stems.add(stem.lower())
        try:
            export_geometry(scene, found.handles[item].instance_collection, staging / pieces / f"{stem}.glb")
        except (RuntimeError, AttributeError) as error:
            raise InputError(f"Blender's glTF add-on could not export {item.name}: {error}") from None
        return dataclasses.replace(item, geometry=f"{pieces}/{stem}.glb")

    with publishing(path.parent) as staging:
        (staging / pieces).mkdir()
        modules, props = (
            tuple(saved(item, staging) for item in items) for items in (found.kit.modules, found.kit.props)
        )
        (staging / path.name).write_text(kit_text(Kit(modules, props)), encoding="utf-8")
