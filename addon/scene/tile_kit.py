"""A kit of tiles in the scene: a collection that stores what each piece is taken for, and shows a sample room."""

import json
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...engine.documents import to_json
from ...engine.dungeons.result import SAMPLE_FILE, THUMBNAILS_FILE, layout_in
from ...engine.dungeons.tiles.purposes import purposes_with
from ...engine.files import relative_path
from ...engine.json_files import names
from ...engine.model.kit import Kit
from ...engine.model.tile_kit import Tile, TileKit, TileUse
from ...engine.results import SCENE_FOLDER, Result
from ...engine.templates import FOLDER
from ..dungeons.thumbnails import packed
from .dungeon import add_dungeon
from .dungeon_objects import remove_unused
from .kit_geometry import models_in
from .kit_layout import DISTANCE, KIT
from .objects import add_object, has
from .tiles import OWN_TILES

_BUNDLED = (FOLDER / "kits").resolve()
_SAMPLE = "levelsmith_sample"
_SAMPLE_SPACING = 10
"""In cells, between the sample rooms of two kits."""


def tiles_of(collection: bpy.types.Collection | None) -> Any:
    """None unless it is a kit of tiles."""
    group: Any = collection and collection.levelsmith_tiles  # type: ignore[attr-defined]
    return group if group and len(group.tiles) else None


def read_tile_kit(collection: bpy.types.Collection) -> Kit:
    group = tiles_of(collection)
    folder = Path(bpy.path.abspath(group.folder)).resolve() if group.folder else _BUNDLED
    tiles = (
        Tile(
            tile.name,
            str((folder / tile.geometry).resolve()),
            TileUse(tile.role, int(tile.turn), round(tile.weight, 6)),
            TileUse(**json.loads(tile.guess)),
            tile.remark,
        )
        for tile in group.tiles
    )
    usual = {name: purpose.gets for name, purpose in purposes_with({}).items()}
    own = {one.name.strip().lower(): names(one.gets, "") for one in group.purposes if one.name.strip()}
    purposes = {name: gets for name, gets in own.items() if gets != usual.get(name)}
    scale = round(group.scale, 6) if group.use_scale else None
    return Kit((), (), collection.name.removesuffix(" Kit"), str(folder), TileKit(tuple(tiles), scale, purposes))


def new_tile_kit(scene: bpy.types.Scene, name: str) -> bpy.types.Collection:
    collection = bpy.data.collections.new(f"{name} Kit")
    collection[KIT] = collection.hide_render = True
    scene.collection.children.link(collection)
    return collection


def store_tile_kit(collection: bpy.types.Collection, kit: Kit, source: str) -> None:
    assert kit.tiles is not None
    group: Any = collection.levelsmith_tiles  # type: ignore[attr-defined]
    group.is_being_filled = True
    group.folder, group.source = "" if Path(kit.folder) == _BUNDLED else kit.folder, source
    group.use_scale, group.scale = kit.tiles.scale is not None, kit.tiles.scale or 1.0
    group.tiles.clear()
    for tile in kit.tiles.tiles:
        stored = group.tiles.add()
        stored.name, stored.geometry = tile.name, relative_path(Path(tile.geometry), Path(kit.folder))
        stored.role, stored.turn, stored.weight = tile.use.role, str(tile.use.turn), tile.use.weight
        stored.guess, stored.remark = json.dumps(to_json(tile.guess)), tile.remark
    group.purposes.clear()
    for name, purpose in purposes_with(kit.tiles.purposes).items():
        stored = group.purposes.add()
        stored.name, stored.gets = name, ", ".join(purpose.gets)
    group.purpose_index = group.purposes.find("barracks")
    group.tile_index = next((number for number, tile in enumerate(group.tiles) if tile.role == group.role), 0)
    group.is_being_filled = False


def show_sample(scene: bpy.types.Scene, collection: bpy.types.Collection, folder: Path) -> np.ndarray | None:
    """From the result of `kit` in this folder. Returns two opposite corners of the room, if there is one."""
    group, result = tiles_of(collection), Result.read(folder)
    document = json.loads((folder / SCENE_FOLDER / SAMPLE_FILE).read_text(encoding="utf-8"))
    group.report = json.dumps([result.summary, list(map(str, result.notes))])
    for tile, pixels in zip(group.tiles, np.load(folder / SCENE_FOLDER / THUMBNAILS_FILE), strict=False):
        tile.thumbnail, tile.refusal = packed(pixels), document["refused"].get(tile.name, "")

    holder: Any = next((member for member in collection.objects if has(member, _SAMPLE)), None)
    if holder and (earlier := holder.instance_collection):
        bpy.data.batch_remove([*earlier.all_objects, *earlier.children_recursive, earlier])
        remove_unused()
    if document["layout"] is None:
        return None
    layout, scale = layout_in(document["layout"], folder / SAMPLE_FILE), scene.unit_settings.scale_length
    if holder is None:
        holder = add_object(collection, f"{collection.name} Sample", None)
        holder[_SAMPLE], holder.instance_type = True, "COLLECTION"
        earlier_kits = sum(KIT in other for other in scene.collection.children_recursive) - 1
        holder.location = np.array([_SAMPLE_SPACING * earlier_kits, -DISTANCE, 0]) * layout.kit.unit / scale
    sample = holder.instance_collection = bpy.data.collections.new(holder.name)
    add_dungeon(scene, sample, layout, models_in(scene, folder, ceilings=False, own=own_materials(collection)))
    return layout.bounds / scale + np.array(holder.location)


def own_materials(kit: bpy.types.Collection | None) -> dict[str, bpy.types.Material]:
    """Those of the collection that a kit of tiles was made from, by name. They may be more than glTF can hold."""
    source: Any = kit.get(OWN_TILES) if kit else None
    slots = [slot for member in source.all_objects for slot in member.material_slots] if source else []
    return {slot.material.name: slot.material for slot in slots if slot.material}
