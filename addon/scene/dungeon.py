"""A dungeon in the scene: an instance for each module and prop, lights and spawn points."""

from collections.abc import Callable, Collection
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...engine.arrays import Floats
from ...engine.model.kit import Kit, Module, Prop
from .kit_geometry import matrix_of
from .layout import keep_layout
from .objects import MODULE, add_object, has
from .results import Source, new_result, record_for

PINNED, PLACED_AT = "levelsmith_pinned", "levelsmith_placed_at"
_PASSAGE = "levelsmith_passage"
_WATTS_PER_SQUARE_UNIT, _LAMPLIGHT = 9.0, (1.0, 0.72, 0.45)
Geometry = Callable[[Module | Prop], bpy.types.Collection | None]


def place_dungeon(
    scene: bpy.types.Scene, result: dict[str, Any], kit: Kit, geometry: Geometry, source: Source, /, **details: Any
) -> Floats:
    """Returns two opposite corners of it."""
    name = source if isinstance(source, str) else source.name
    # Geometry comes first, since an import may fail.
    made = _geometry_used(result, kit, geometry)
    title = f"{bpy.path.display_name_from_filepath(name) if isinstance(source, str) else name} Dungeon"
    record = record_for("dungeon", name, result, graph_seed=result["graph_seed"], **details)
    with new_result(scene, title, record, None if isinstance(source, str) else source) as collection:
        add_dungeon(scene, collection, result, kit, made.__getitem__, details.get("pinned", ()))
        keep_layout(scene, collection, result, kit)
    return np.array(result["bounds"]) / scene.unit_settings.scale_length


def _geometry_used(result: dict[str, Any], kit: Kit, geometry: Geometry) -> dict[Module | Prop, Any]:
    used = {item["module"] for item in result["placements"]} | {item["prop"] for item in result["props"]}
    items: list[Module | Prop] = [*kit.modules, *kit.props]
    return {item: geometry(item) for item in items if item.name in used}


def add_dungeon(
    scene: bpy.types.Scene,
    collection: bpy.types.Collection,
    result: dict[str, Any],
    kit: Kit,
    geometry: Geometry,
    pinned: Collection[str] = (),
) -> None:
    made, scale = _geometry_used(result, kit, geometry), scene.unit_settings.scale_length
    modules, props = ({item.name: made[item] for item in made if isinstance(item, kind)} for kind in (Module, Prop))
    groups: dict[str, bpy.types.Collection] = {}

    def group(kind: str) -> bpy.types.Collection:
        if kind not in groups:
            groups[kind] = bpy.data.collections.new(f"{collection.name} {kind.title()}s")
            collection.children.link(groups[kind])
        return groups[kind]

    pieces: list[Any] = []
    # Blender is slow to number objects of one name, so each gets its own.
    for index, item in enumerate(result["placements"]):
        label = f"{item['module']} {index}" if item["node"] is None else f"Room {item['node']}"
        pieces.append(add_piece(group(item["role"]), label, modules[item["module"]], item["matrix"], kit, scale))
        pieces[-1][MODULE], pieces[-1]["floor"] = item["module"], item["floor"]
        if item["node"] is not None:
            pieces[-1]["node"], pieces[-1]["label"] = str(item["node"]), item["label"]
            pieces[-1][PLACED_AT] = [*pieces[-1].location, *pieces[-1].rotation_euler]
            set_pinned(pieces[-1], str(item["node"]) in pinned)
    for edge in result["edges"]:
        for place, index in enumerate(edge["placements"]):
            _label_passage(pieces[index], edge)
            pieces[index][_PASSAGE] = place
    _furnish(group, result, props, kit, scale)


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
        "edges": [{"nodes": nodes, "placements": placements} for nodes, placements in edges.items()],
    }


def _label_passage(member: bpy.types.Object, edge: dict[str, Any]) -> None:
    member["from"], member["to"] = map(str, edge["nodes"])
    member["label"], member["label_back"] = (label or "" for label in edge["labels"])


def _furnish(
    group: Callable[[str], bpy.types.Collection], result: dict[str, Any], props: dict[str, Any], kit: Kit, scale: float
) -> None:
    lamp: Any = None
    for index, item in enumerate(result["props"]):
        tag, host = item["tag"], result["placements"][item["placement"]]
        if tag.startswith("light"):
            if lamp is None:
                lamp = bpy.data.lights.new("Dungeon Light", "POINT")
                lamp.energy, lamp.color = _WATTS_PER_SQUARE_UNIT * (kit.unit / scale) ** 2, _LAMPLIGHT
                lamp.shadow_soft_size = 0.02 * kit.unit / scale
            add_object(group("light"), f"{tag} {index}", lamp).matrix_basis = to_scene(item["matrix"], scale)
        if item["prop"] or not tag.startswith("light"):
            holder, name = group("prop" if item["prop"] else "marker"), f"{item['prop'] or tag} {index}"
            prop = add_piece(holder, name, props.get(item["prop"]), item["matrix"], kit, scale)
            prop["tag"], prop["room"] = tag, "" if host["node"] is None else str(host["node"])
            if not item["prop"]:
                prop.empty_display_type, prop.empty_display_size = "SINGLE_ARROW", 0.4 * kit.unit / scale
            if "edge" in item:
                _label_passage(prop, result["edges"][item["edge"]])
