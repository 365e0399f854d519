"""The level and the tour that the panel is working on."""

import bpy

from .properties import settings_of
from .scene.current import current_map
from .scene.results import Record, Source, results_in, results_of

SELECTION, WHOLE_SCENE = "Selection", "Scene"
"""The sources of tours that were made from no one datablock."""


def tour_source(scene: bpy.types.Scene) -> Source | None:
    """Without a collection, the last dungeon stands in, or else the whole scene."""
    settings = settings_of(scene)
    if settings.tour_kind == "MAP":
        return current_map(scene)
    if settings.tour_kind == "SELECTED":
        return SELECTION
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


def current_tour(scene: bpy.types.Scene) -> tuple[bpy.types.Collection, Record] | None:
    source = tour_source(scene)
    return next(reversed(results_of(scene, "tour", source)), None) if source else None
