"""A dungeon in the scene: an instance for each module and prop, lights and spawn points."""

import dataclasses
from collections.abc import Collection
from typing import Any

import bpy
import numpy as np

from ...engine.arrays import Floats
from ...engine.dungeons.scene_entries import MODULE, PASSAGE, SceneEntry, entries_of
from ...engine.dungeons.scene_listing import DungeonListing
from ...engine.model.layout import Layout
from ...engine.notes import Note
from .as_built import keep_as_built
from .dungeon_objects import (
    PINNED,
    DungeonObjects,
    ModelFinder,
    finder_of,
    in_metres,
    models_needed,
    remove_unused,
    set_pinned,
)
from .dungeon_update import DungeonUpdate
from .hand_work import HandWork
from .kit_geometry import Models
from .layout import keep_layout
from .objects import has
from .results import (
    OWNER,
    Source,
    new_result,
    next_serial,
    record_for,
    record_of,
    replaceable,
    rewrite,
)
from .setting_aside import bring_back, clear_dependants, is_set_aside, set_aside_others

_GRID = "levelsmith_tile_grid"


def place_dungeon(
    scene: bpy.types.Scene, listing: DungeonListing, finder: ModelFinder, source: Source, /, **details: Any
) -> Floats:
    """As a new result. Returns two opposite corners of it."""
    name = source if isinstance(source, str) else source.name
    objects = DungeonObjects(scene, listing.tiles, listing.unit, finder)
    # The models come first, since an import may fail.
    for key in models_needed(listing.entries, listing.tiles):
        objects.load(key)
    earlier = replaceable(scene, "dungeon", source)
    was_set_aside = any(map(is_set_aside, earlier))
    notes = [note for collection in earlier for note in clear_dependants(scene, collection)]

    title = f"{bpy.path.display_name_from_filepath(name) if isinstance(source, str) else name} Dungeon"
    record = record_for("dungeon", name, listing.header, graph_seed=listing.graph_seed, **details)
    bystanders = [one for one in scene.objects if not one.get(OWNER)]
    with new_result(scene, title, record, None if isinstance(source, str) else source) as collection:
        _fill(collection, listing.entries, objects, details.get("pinned", ()))
        _keep(scene, collection, listing)
        keep_as_built(collection, listing, scene.unit_settings.scale_length, bystanders)
    remove_unused()
    if was_set_aside:
        bring_back(scene, collection)
    return _finish(scene, collection, listing, notes)


def update_dungeon(
    scene: bpy.types.Scene,
    dungeon: bpy.types.Collection,
    work: HandWork,
    listing: DungeonListing,
    finder: ModelFinder,
    details: dict[str, Any],
    renews_models: bool,
) -> None:
    """In place, with the artist's work."""
    earlier = record_of(dungeon)
    assert earlier is not None
    objects = DungeonObjects(scene, listing.tiles, listing.unit, finder)
    for key in models_needed(listing.entries, listing.tiles) if renews_models else ():
        objects.load(key)
    notes = clear_dependants(scene, dungeon)
    update = DungeonUpdate(dungeon, earlier.identity, work, listing, objects, renews_models)
    notes += update.apply()
    _keep(scene, dungeon, listing, update.is_whole)
    # Live leaves what it discards, for its next edits to use.
    if renews_models:
        remove_unused()
    if is_set_aside(dungeon):
        bring_back(scene, dungeon)
    record = record_for("dungeon", earlier.source, listing.header, graph_seed=listing.graph_seed, **details)
    # With no fingerprint, it is never again taken for untouched, and so never replaced as a whole.
    rewrite(dungeon, dataclasses.replace(record, serial=next_serial(scene), identity=earlier.identity))
    _finish(scene, dungeon, listing, notes)


def add_dungeon(scene: bpy.types.Scene, collection: bpy.types.Collection, layout: Layout, models: Models) -> None:
    """As a part of another result."""
    entries, tiles = entries_of(layout)
    _fill(collection, entries, DungeonObjects(scene, tiles, layout.kit.unit, finder_of(layout.kit, models)), ())


def _fill(
    dungeon: bpy.types.Collection, entries: list[SceneEntry], objects: DungeonObjects, pinned: Collection[str]
) -> None:
    for entry in entries:
        member = objects.add(dungeon, entry)
        if entry.properties.get("node") in pinned:
            set_pinned(member, True)


def _keep(scene: bpy.types.Scene, dungeon: Any, listing: DungeonListing, is_whole: bool = True) -> None:
    keep_layout(scene, dungeon, listing, is_whole)
    dungeon.pop(_GRID, None)
    if listing.grid:
        dungeon[_GRID] = listing.grid


def _finish(
    scene: bpy.types.Scene, dungeon: bpy.types.Collection, listing: DungeonListing, notes: list[Note]
) -> Floats:
    corners = np.array(listing.bounds) / scene.unit_settings.scale_length
    notes = [*notes, *set_aside_others(scene, dungeon, corners)]
    record = record_of(dungeon)
    if record and notes:
        rewrite(dungeon, dataclasses.replace(record, notes=[*map(str, notes), *record.notes]))
    return corners


def pinned_rooms(collection: bpy.types.Collection) -> list[bpy.types.Object]:
    return [member for member in collection.all_objects if member.get(PINNED) and member.get("node")]


def pins_of(collection: bpy.types.Collection, members: list[bpy.types.Object], scale: float) -> dict[str, Any]:
    """These rooms and the corridors between them, as the engine reads them from a result."""
    rooms = {room["node"]: room for room in reversed(members)}
    pieces, edges = list(rooms.values()), dict[tuple[str, str], list[int]]()
    for piece in sorted(
        (member for member in collection.all_objects if has(member, PASSAGE)), key=lambda m: m[PASSAGE]
    ):
        if piece.get("from") in rooms and piece.get("to") in rooms:
            edges.setdefault((piece["from"], piece["to"]), []).append(len(pieces))
            pieces.append(piece)
    return {
        "placements": [
            {"module": piece.get(MODULE), "node": piece.get("node"), "matrix": in_metres(piece, scale).tolist()}
            for piece in pieces
        ],
        "kit": {"grid": list(collection.get(_GRID, ()))},
        "edges": [{"nodes": nodes, "placements": placements} for nodes, placements in edges.items()],
    }
