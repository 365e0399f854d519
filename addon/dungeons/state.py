"""The graph, the kit and the dungeon that the panel is working on."""

from typing import Any

import bpy

from ...engine.dungeons.kits.kit_file import read_kit
from ...engine.dungeons.settings import MAX_ROOMS, RANDOM_GRAPH, DungeonFiles
from ...engine.errors import InputError
from ...engine.levels.settings import LOCK_WORDS
from ...engine.model.kit import Kit
from ...engine.templates import resolve
from ..paths import plan_path
from ..properties import settings_of
from ..scene.dungeon import Geometry
from ..scene.kit_geometry import geometry_of, matrix_of
from ..scene.kit_reading import read_scene_kit
from ..scene.results import Record, Source, made_from, results_in, results_of


def current_kit(scene: bpy.types.Scene, collection: bpy.types.Collection | None) -> tuple[Kit, Geometry]:
    """Without a collection, the bundled crypt."""
    if collection is None:
        ceilings = settings_of(scene).dungeon_display.ceilings
        return read_kit(resolve(DungeonFiles.kit)), lambda item: geometry_of(scene, item, ceilings)
    found = read_scene_kit(scene, collection)
    if not found.kit.modules:
        raise InputError(f"{collection.name} has no modules; make or load a kit, or clear the field to use the crypt.")
    return found.kit, lambda item: found.handles[item].instance_collection


def graph_source(scene: bpy.types.Scene) -> Source | None:
    settings = settings_of(scene)
    if settings.graph_kind == "FILE":
        return plan_path(settings.graph_file) if settings.graph_file else None
    return settings.graph_object if settings.graph_kind == "MESH" else RANDOM_GRAPH


def current_dungeon(scene: bpy.types.Scene) -> tuple[bpy.types.Collection, Record] | None:
    """The last one made from the panel's graph, or else the last of all."""
    source = graph_source(scene)
    return next(reversed((source and results_of(scene, "dungeon", source)) or results_in(scene, "dungeon")), None)


def current_level(scene: bpy.types.Scene) -> tuple[bpy.types.Collection, Record] | None:
    """The pieces of the last level that was built."""
    return next(reversed(results_in(scene, "level")), None)


def drawn_graph(drawing: Any) -> dict[str, Any]:
    """Each vertex is a room, labelled with the names of its vertex groups. A group named as a lock labels its edges."""
    mesh, matrix = drawing.data, matrix_of(drawing)
    if len(mesh.vertices) > MAX_ROOMS:
        raise InputError(f"{drawing.name} has {len(mesh.vertices):,} vertices, past the limit of {MAX_ROOMS:,} rooms.")
    groups = [
        [drawing.vertex_groups[one.group].name for one in vertex.groups if one.weight] for vertex in mesh.vertices
    ]
    # Blender numbers a second group of one name.
    locks = {group.name: LOCK_WORDS.get(group.name.lower().partition(".")[0]) for group in drawing.vertex_groups}
    nodes = [
        {
            "id": vertex.index,
            "position": list((matrix @ vertex.co).xy),
            "label": ",".join(name for name in own if not locks[name]),
        }
        for vertex, own in zip(mesh.vertices, groups, strict=True)
    ]
    edges = [
        [first, second, {"label": [locks[name] for name in groups[first] if locks[name] and name in groups[second]]}]
        for first, second in (edge.vertices for edge in mesh.edges)
    ]
    return {"nodes": nodes, "edges": edges}


def renumbered(earlier: list[list[float]], drawing: Any) -> dict[str, str]:
    """The present id of each room of a drawn graph, whose vertices Blender renumbers when one is deleted."""
    now = {tuple(place): str(number) for number, place in enumerate(vertex_places(drawing))}
    unmoved = {str(number): now[tuple(place)] for number, place in enumerate(earlier) if tuple(place) in now}
    if all(old == new for old, new in unmoved.items()):
        return {str(number): str(number) for number in range(len(drawing.data.vertices))}
    return unmoved


def vertex_places(drawing: Any) -> list[list[float]]:
    return [list(vertex.co) for vertex in drawing.data.vertices]


def restore_dungeon(scene: bpy.types.Scene, collection: bpy.types.Collection, record: Record) -> None:
    settings, drawing = settings_of(scene), made_from(collection)
    settings.graph_kind = "MESH" if drawing else "RANDOM" if record.source == RANDOM_GRAPH else "FILE"
    if drawing:
        settings.graph_object = drawing
    elif record.source != RANDOM_GRAPH:
        settings.graph_file = record.details.get("typed", record.source)
    settings.kit = bpy.data.collections.get(record.details.get("kit", ""))
    settings.dungeon.write(record.settings)
    settings.random_graph.write(record.settings)
    settings.dungeon_seed.write({"seed": record.seed})
