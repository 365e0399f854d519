"""A dungeon in the scene: an instance for each module and prop, lights and spawn points."""

from collections.abc import Callable, Collection
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...engine.arrays import Floats
from ...engine.dungeons.lights import LAMP_REACH, LAMPLIGHT, is_light, watts_of
from ...engine.dungeons.result import DungeonResult
from ...engine.model.design import Design
from ...engine.model.kit import Kit, Module, Prop
from ...engine.model.layout import Layout
from ...engine.model.transforms import heading_of
from .kit_geometry import Models, matrix_of
from .layout import keep_layout
from .objects import MODULE, add_object, has
from .results import Source, new_result, record_for
from .tiles import remove_unused, tile_holders

PINNED, PLACED_AT = "levelsmith_pinned", "levelsmith_placed_at"
START = "levelsmith_start"
"""On the room in which the level starts."""
WAS_INSTANCE_OF = "levelsmith_was_instance_of"
"""On what Make Real has turned into meshes, which an export still takes as one thing."""
_PASSAGE = "levelsmith_passage"
_GRID = "levelsmith_tile_grid"


def place_dungeon(
    scene: bpy.types.Scene, result: DungeonResult, kit: Kit, models: Models, source: Source, /, **details: Any
) -> Floats:
    """Returns two opposite corners of it. `models` knows this `kit`, of which the result may have a copy."""
    name = source if isinstance(source, str) else source.name
    # The models come first, since an import may fail.
    made = _models_used(result.layout, kit, models)
    title = f"{bpy.path.display_name_from_filepath(name) if isinstance(source, str) else name} Dungeon"
    record = record_for("dungeon", name, result, graph_seed=result.graph_seed, **details)
    with new_result(scene, title, record, None if isinstance(source, str) else source) as collection:
        _add_instances(scene, collection, result.layout, made, details.get("pinned", ()))
        keep_layout(scene, collection, result)
    remove_unused()
    return result.layout.bounds / scene.unit_settings.scale_length


def add_dungeon(scene: bpy.types.Scene, collection: bpy.types.Collection, layout: Layout, models: Models) -> None:
    """As a part of another result."""
    _add_instances(scene, collection, layout, _models_used(layout, layout.kit, models), ())


def _models_used(layout: Layout, kit: Kit, models: Models) -> dict[Module | Prop, Any]:
    """For each of the layout's modules and props, the model of its namesake in the kit."""
    namesakes = {(type(item), item.name): item for item in kit.items}
    used: list[Module | Prop] = [placement.module for placement in layout.placements]
    used += layout.used_props
    return {item: models(namesakes[type(item), item.name]) for item in dict.fromkeys(used)}


def _add_instances(
    scene: bpy.types.Scene,
    collection: bpy.types.Collection,
    layout: Layout,
    models: dict[Module | Prop, Any],
    pinned: Collection[str],
) -> None:
    design, scale = layout.design, scene.unit_settings.scale_length
    if layout.kit.grid:
        collection[_GRID] = list(layout.kit.grid)
    groups: dict[str, bpy.types.Collection] = {}

    def group(kind: str) -> bpy.types.Collection:
        if kind not in groups:
            groups[kind] = bpy.data.collections.new(f"{collection.name} {kind.title()}s")
            collection.children.link(groups[kind])
        return groups[kind]

    pieces: list[Any] = []
    holders = tile_holders(layout, models, scale)
    for index, placement in enumerate(layout.placements):
        module = placement.module
        room = None if placement.node is None else design.rooms[placement.node]
        # Blender is slow to number objects of one name, so each gets its own.
        name = f"Room {room.id}" if room else f"{module.name} {index}"
        model = holders[index] or models[module]
        piece: Any = add_piece(group(module.role), name, model, placement.matrix, layout.kit, scale)
        piece[MODULE] = module.name
        piece["floor"] = placement.floor
        if room:
            piece["node"] = str(room.id)
            piece["name"] = room.name
            piece["label"] = room.label
            piece[PLACED_AT] = [*piece.location, *piece.rotation_euler]
            set_pinned(piece, str(room.id) in pinned)
        pieces.append(piece)
    pieces[design.start][START] = True
    for door in range(len(design.doors)):
        for place, index in enumerate(layout.corridors(door)):
            _label_passage(pieces[index], design, door)
            pieces[index][_PASSAGE] = place
    _furnish(group, layout, models, scale)


def add_piece(
    collection: bpy.types.Collection, name: str, geometry: Any, matrix: Any, kit: Kit, scale: float
) -> bpy.types.Object:
    piece = add_object(collection, name, None)
    piece.instance_type, piece.instance_collection = "COLLECTION" if geometry else "NONE", geometry
    piece.matrix_basis, piece.empty_display_size = to_scene(matrix, scale), 0.01 * kit.unit / scale
    return piece


def to_scene(matrix: Any, scale: float) -> Matrix:
    converted = Matrix(matrix)
    converted.translation /= scale
    return converted


def in_metres(member: bpy.types.Object, scale: float) -> Floats:
    matrix = np.array(matrix_of(member))
    matrix[:3, 3] *= scale
    return matrix


def set_pinned(room: bpy.types.Object, pinned: bool) -> None:
    room[PINNED], room.show_name = pinned, pinned


def pinned_rooms(collection: bpy.types.Collection) -> list[bpy.types.Object]:
    return [member for member in collection.all_objects if member.get(PINNED) and member.get("node")]


def pins_of(collection: bpy.types.Collection, scale: float) -> dict[str, Any]:
    """The pinned rooms and the corridors between them, as the engine reads them from a result."""
    rooms = {room["node"]: room for room in reversed(pinned_rooms(collection))}
    pieces, edges = list(rooms.values()), dict[tuple[str, str], list[int]]()
    for piece in sorted(
        (member for member in collection.all_objects if has(member, _PASSAGE)), key=lambda m: m[_PASSAGE]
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


def _label_passage(member: bpy.types.Object, design: Design, door: int) -> None:
    member["from"], member["to"] = map(str, design.ids(design.doors[door].ends))
    member["label"], member["label_back"] = (label or "" for label in design.doors[door].labels)


def _furnish(
    group: Callable[[str], bpy.types.Collection], layout: Layout, models: dict[Module | Prop, Any], scale: float
) -> None:
    kit, lamp = layout.kit, None
    for index, one in enumerate(layout.props):
        if is_light(one.tag):
            lamp = lamp or _new_lamp(kit.unit / scale)
            add_object(group("light"), f"{one.tag} {index}", lamp).matrix_basis = to_scene(one.matrix, scale)
        if one.prop:
            member = add_piece(group("prop"), f"{one.prop.name} {index}", models[one.prop], one.matrix, kit, scale)
        elif not is_light(one.tag):
            member = add_piece(group("marker"), f"{one.tag} {index}", None, one.matrix, kit, scale)
            member.empty_display_type = "SINGLE_ARROW"
            member.empty_display_size = 0.4 * kit.unit / scale
        else:
            continue
        room = layout.placements[one.placement].node
        member["tag"] = one.tag
        member["room"] = "" if room is None else str(layout.design.rooms[room].id)
        if one.door is not None:
            _label_passage(member, layout.design, one.door)
            member["turn"] = round(heading_of(one.matrix) - layout.doorways[one.door].heading, 2) % 360


def _new_lamp(unit: float) -> Any:
    lamp: Any = bpy.data.lights.new("Dungeon Light", "POINT")
    lamp.energy = watts_of(unit)
    lamp.color = LAMPLIGHT
    lamp.use_custom_distance, lamp.cutoff_distance = True, LAMP_REACH * unit
    lamp.shadow_soft_size = 0.02 * unit
    return lamp
