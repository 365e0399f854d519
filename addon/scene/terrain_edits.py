"""What becomes of a terrain that the artist has worked on, when its world is generated again.

Its sculpting and painting go to the new terrain as layers. It is then replaced if that was all of their work, and
otherwise hidden, so that two terrains never show in one place.
"""

import dataclasses
from collections.abc import Mapping
from typing import Any

import bpy
import numpy as np

from ...engine.notes import Note
from .fingerprint import fingerprint
from .results import Record, Source, is_untouched, record_of, results_in, results_of, rewrite, seal
from .setting_aside import is_set_aside, set_aside

_OPAQUE = 0.999
HAS_LAYERS = "has_layers"
_FRAME = "frame"
"""Among a record's details: the fingerprint of all but what layers can hold."""


def ground_of(collection: bpy.types.Collection) -> Any:
    """The object, or None if it has been deleted."""
    return next((member for member in collection.objects if member.get("snow_line") is not None), None)


def edited_terrains(scene: bpy.types.Scene, world: Source) -> list[tuple[bpy.types.Collection, Record]]:
    """For each world of the last run, the terrain that shows, if it has layers or has been changed."""
    kinds = dict.fromkeys(record.kind for _, record in results_in(scene) if record.kind.startswith("terrain"))
    found = [sorted(results_of(scene, kind, world), key=lambda pair: not is_set_aside(pair[0]))[-1:] for kind in kinds]
    return [pair for pairs in found for pair in pairs if has_edits(*pair)]


def has_edits(collection: bpy.types.Collection, record: Record) -> bool:
    return bool(record.details.get(HAS_LAYERS)) or fingerprint(collection) != record.fingerprint


def keep_frame(collection: bpy.types.Collection) -> None:
    """Take all but the ground's heights and paint, as they stand, for what was generated."""
    if (record := record_of(collection)) and (ground := ground_of(collection)):
        rewrite(
            collection,
            dataclasses.replace(record, details=record.details | {_FRAME: fingerprint(collection, ground.data)}),
        )


def is_only_sculpted(collection: bpy.types.Collection, record: Record) -> bool:
    """Or painted, in ways that layers can hold."""
    ground = ground_of(collection)
    is_framed = ground is not None and record.details.get(_FRAME) == fingerprint(collection, ground.data)
    return is_framed and _is_height_field(ground.data)


def _is_height_field(mesh: Any) -> bool:
    """With no overhang, and no paint in the alpha of its colours."""
    normals = np.empty((len(mesh.polygons), 3), np.float32)
    mesh.polygon_normals.foreach_get("vector", normals.ravel())
    colours = np.ones((len(mesh.vertices), 4), np.float32)
    if "Colour" in mesh.attributes:
        mesh.attributes["Colour"].data.foreach_get("color", colours.ravel())
    return bool((normals[:, 2] > 0).all() and (colours[:, 3] > _OPAQUE).all())


def release(earlier: list[tuple[bpy.types.Collection, Record]], carried: Mapping[str, str]) -> None:
    """Mark which of these terrains may be replaced.

    `carried` has the fingerprint that each had when its layers were taken, by its identity.
    """
    for collection, record in earlier:
        is_carried = record.identity in carried and carried[record.identity] == fingerprint(collection)
        if is_carried and is_only_sculpted(collection, record):
            seal(collection, record)
        elif record.details.get(HAS_LAYERS) and is_untouched(collection, record):
            # Its layers are nowhere else.
            rewrite(collection, dataclasses.replace(record, fingerprint=""))


def set_aside_terrains(scene: bpy.types.Scene, shown: bpy.types.Collection) -> list[Note]:
    """Those that stand where this one does."""
    own, notes = ground_of(shown), []
    for other, record in results_in(scene):
        ground = ground_of(other) if record.kind.startswith("terrain") and other != shown else None
        if own is not None and ground is not None and _overlap(own, ground):
            notes += set_aside(scene, other)
    return notes


def _overlap(first: Any, second: Any) -> bool:
    def half_width(ground: Any) -> float:
        """Its first vertex is a corner. Its bounds are not known until Blender has drawn it."""
        has_corner = ground.type == "MESH" and len(ground.data.vertices)
        return abs(ground.data.vertices[0].co.x * ground.scale.x) if has_corner else 0.0

    apart = first.location - second.location
    return max(abs(apart.x), abs(apart.y)) < 0.98 * (half_width(first) + half_width(second))
