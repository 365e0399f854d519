"""The level and the tour that the panel is working on."""

from pathlib import Path
from typing import Any

import bpy

from ...engine.games.player import Player
from ...engine.meshes.archive import ARCHIVE_SUFFIX
from ..maps.state import current_map
from ..properties import settings_of
from ..scene.levels import write_level
from ..scene.objects import add_object, matrix_of, tag
from ..scene.results import Record, Source, made_from, record_of, results_in, results_of
from ..terrain.state import current_terrain

SELECTION, WHOLE_SCENE = "Selection", "Scene"
"""The sources of tours that were made from no one datablock."""


def tour_source(scene: bpy.types.Scene) -> Source | None:
    """Without a collection, the last dungeon stands in, or else the whole scene."""
    settings = settings_of(scene)
    if settings.tour_kind == "MAP":
        return current_map(scene)
    if settings.tour_kind == "SELECTED":
        return SELECTION
    if settings.tour_kind == "TERRAIN":
        terrain = current_terrain(bpy.context)
        return terrain[0] if terrain else None
    dungeons = [collection for collection, _ in results_in(scene, "dungeon")]
    return settings.level or next(reversed(dungeons), WHOLE_SCENE)


def level_objects(context: bpy.types.Context) -> list[bpy.types.Object]:
    """A selected parent brings its children, as an imported model's does."""
    source = tour_source(context.scene)
    if isinstance(source, bpy.types.Collection):
        return list(source.all_objects)
    if source == WHOLE_SCENE:
        return list(context.scene.objects)
    chosen = set(context.view_layer.objects.selected)

    def is_chosen(member: bpy.types.Object | None) -> bool:
        return member is not None and (member in chosen or is_chosen(member.parent))

    return list(filter(is_chosen, context.scene.objects))


def write_toured_level(context: bpy.types.Context, folder: Path, members: list[bpy.types.Object]) -> Path:
    """Hand these objects over to a job, and return the job's input."""
    path = folder / f"level{ARCHIVE_SUFFIX}"
    write_level(context, members, path)
    return path


def selection_source(objects: list[bpy.types.Object]) -> str:
    """A selection is the same level as before if its largest object is the same."""
    return f"{SELECTION}: {max(objects, key=lambda member: (member.dimensions.length, member.name)).name}"


def current_tour(scene: bpy.types.Scene) -> tuple[bpy.types.Collection, Record] | None:
    source = tour_source(scene)
    if source == SELECTION:
        return next((pair for pair in reversed(results_in(scene, "tour")) if is_of_selection(pair[1])), None)
    return next(reversed(results_of(scene, "tour", source)), None) if source else None


def is_of_selection(record: Record) -> bool:
    return record.source.startswith(f"{SELECTION}: ")


def places_to_visit(scene: bpy.types.Scene) -> list[tuple[float, ...]]:
    """In metres."""
    visits, scale = settings_of(scene).visits, scene.unit_settings.scale_length
    return [(matrix_of(place).translation * scale).to_tuple() for place in (visits.all_objects if visits else ())]


def add_place(scene: bpy.types.Scene, location: Any) -> None:
    settings = settings_of(scene)
    if settings.visits is None:
        settings.visits = bpy.data.collections.new("Places to Visit")
        scene.collection.children.link(settings.visits)
    place = add_object(settings.visits, "Visit", None)
    place.location, place.empty_display_type = location, "SPHERE"
    tag(place)
    place.empty_display_size = 0.4 / scene.unit_settings.scale_length


def restore_tour(scene: bpy.types.Scene, collection: bpy.types.Collection, record: Record) -> None:
    settings, source, visits = settings_of(scene), made_from(collection), record.settings["visit"]
    if record.details["is_flat"]:
        settings.tour_kind, settings.map_object = "MAP", source or settings.map_object
    elif source and (made := record_of(source)) and made.kind.startswith("terrain"):
        settings.tour_kind = "TERRAIN"
        settings.floors.write(record.settings)
    else:
        settings.tour_kind, settings.level = "SELECTED" if is_of_selection(record) else "LEVEL", source
        settings.floors.write(record.settings)
        settings.tour_jumps = not Player.of(record.settings).only_walks
        settings.moves.write(record.settings if settings.tour_jumps else {})
    for group in (settings.tour, settings.sight, settings.tour_display, settings.walk, settings.locked_tour):
        group.write(record.settings)
    settings.tour_seed.write({"seed": record.seed})
    if list(map(list, places_to_visit(scene))) != visits:
        settings.visits = None
        for place in visits:
            add_place(scene, [part / scene.unit_settings.scale_length for part in (*place, 0)[:3]])
