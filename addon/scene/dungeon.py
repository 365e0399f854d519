"""A dungeon in the scene: an instance for each module and prop, lights and spawn points."""

import dataclasses
from collections.abc import Collection
from typing import Any

import bpy

from ...engine.arrays import Floats
from ...engine.dungeons.result import DungeonResult
from ...engine.model.kit import Kit
from ...engine.model.layout import Layout
from .as_built import AsBuilt
from .dungeon_entries import PASSAGE, SceneEntry, entries_of
from .dungeon_objects import PINNED, DungeonObjects, in_metres, items_in, set_pinned
from .dungeon_update import DungeonUpdate
from .hand_work import HandWork, location_of
from .kit_geometry import Models
from .layout import keep_layout
from .objects import MODULE, has
from .results import (
    OWNER,
    Record,
    Source,
    is_untouched,
    new_result,
    next_serial,
    record_for,
    record_of,
    results_of,
    rewrite,
)
from .setting_aside import bring_back, clear_dependants, is_set_aside, set_aside_others
from .tiles import remove_unused

_GRID = "levelsmith_tile_grid"


def place_dungeon(
    scene: bpy.types.Scene, result: DungeonResult, kit: Kit, models: Models, source: Source, /, **details: Any
) -> Floats:
    """As a new result. Returns two opposite corners of it. `models` knows this `kit`."""
    name = source if isinstance(source, str) else source.name
    layout, scale = result.layout, scene.unit_settings.scale_length
    entries, objects = entries_of(layout), DungeonObjects(scene, kit, models)
    # The models come first, since an import may fail.
    for item in items_in(entries):
        objects.load(*item)
    earlier = [
        collection for collection, record in results_of(scene, "dungeon", source) if is_untouched(collection, record)
    ]
    was_set_aside = any(map(is_set_aside, earlier))
    notes = [note for collection in earlier for note in clear_dependants(scene, collection)]

    title = f"{bpy.path.display_name_from_filepath(name) if isinstance(source, str) else name} Dungeon"
    record = record_for("dungeon", name, result, graph_seed=result.graph_seed, **details)
    built = AsBuilt.of(entries, scale)
    built.bystanders = {one.name: location_of(one) for one in scene.collection.all_objects if not one.get(OWNER)}
    with new_result(scene, title, record, None if isinstance(source, str) else source) as collection:
        _fill(collection, entries, objects, details.get("pinned", ()))
        _keep(scene, collection, result)
        built.store(collection, layout)
    if was_set_aside:
        bring_back(collection)
    return _finish(scene, collection, layout, notes)


def earlier_work(scene: bpy.types.Scene, dungeon: Any) -> HandWork | None:
    """None for a dungeon that may not or cannot be changed in place."""
    built = AsBuilt.stored_in(dungeon)
    is_ours = not (dungeon.levelsmith_keep or dungeon.library or dungeon.override_library)
    return (
        HandWork(scene, dungeon, built)
        if built and is_ours and built.scale == scene.unit_settings.scale_length
        else None
    )


def update_dungeon(
    scene: bpy.types.Scene,
    dungeon: bpy.types.Collection,
    work: HandWork,
    result: DungeonResult,
    entries: list[SceneEntry],
    objects: DungeonObjects,
    renews_models: bool,
    details: dict[str, Any],
) -> Floats:
    """In place, with the artist's work. Returns two opposite corners of it."""
    earlier = record_of(dungeon)
    assert earlier is not None
    for item in items_in(entries) if renews_models else ():
        objects.load(*item)
    notes = clear_dependants(scene, dungeon)
    update = DungeonUpdate(dungeon, earlier.identity, work, entries, objects, renews_models)
    notes += update.apply(result.layout)
    _keep(scene, dungeon, result, update.is_whole)
    if is_set_aside(dungeon):
        bring_back(dungeon)
    record = record_for("dungeon", earlier.source, result, graph_seed=result.graph_seed, **details)
    # With no fingerprint, it is never again taken for untouched, and so never replaced as a whole.
    rewrite(dungeon, dataclasses.replace(record, serial=next_serial(scene), identity=earlier.identity))
    return _finish(scene, dungeon, result.layout, notes)


def add_dungeon(scene: bpy.types.Scene, collection: bpy.types.Collection, layout: Layout, models: Models) -> None:
    """As a part of another result."""
    _fill(collection, entries_of(layout), DungeonObjects(scene, layout.kit, models), ())


def _fill(
    dungeon: bpy.types.Collection, entries: list[SceneEntry], objects: DungeonObjects, pinned: Collection[str]
) -> None:
    for entry in entries:
        member = objects.add(dungeon, entry)
        if entry.properties.get("node") in pinned:
            set_pinned(member, True)


def _keep(scene: bpy.types.Scene, dungeon: Any, result: DungeonResult, is_whole: bool = True) -> None:
    keep_layout(scene, dungeon, result, is_whole)
    dungeon.pop(_GRID, None)
    if grid := result.layout.kit.grid:
        dungeon[_GRID] = list(grid)


def _finish(scene: bpy.types.Scene, dungeon: bpy.types.Collection, layout: Layout, notes: list[Any]) -> Floats:
    remove_unused()
    corners = layout.bounds / scene.unit_settings.scale_length
    notes = [*notes, *set_aside_others(scene, dungeon, corners)]
    record: Record | None = record_of(dungeon)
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
