"""Results as collections that remember how they were made, and know when they may be replaced."""

import dataclasses
import json
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import bpy

from .fingerprint import fingerprint

# Plain custom properties, so that a file keeps them without the extension.
_RECORD = "levelsmith_record"
_OWNER = "levelsmith_result"
_DATA_KINDS = (bpy.types.Mesh, bpy.types.Curve, bpy.types.Camera, bpy.types.Image)


@dataclass(frozen=True)
class Record:
    kind: str
    source: str
    """What it was made from: a plan's path, or a map object's name."""
    settings: dict[str, Any]
    seed: int
    summary: list[str]
    notes: list[str]
    details: dict[str, Any] = field(default_factory=dict)
    serial: int = 0
    identity: str = ""
    fingerprint: str = ""
    format: int = 1


def record_of(collection: bpy.types.Collection) -> Record | None:
    try:
        return Record(**json.loads(collection[_RECORD]))
    except (KeyError, TypeError, ValueError):
        return None


def results_in(scene: bpy.types.Scene, kind: str | None = None) -> list[tuple[bpy.types.Collection, Record]]:
    """Oldest first."""
    found = [(collection, record_of(collection)) for collection in dict.fromkeys(scene.collection.children_recursive)]
    matching = [(collection, record) for collection, record in found if record and kind in (None, record.kind)]
    return sorted(matching, key=lambda pair: pair[1].serial)


def replaceable(scene: bpy.types.Scene, kind: str, source: str) -> list[bpy.types.Collection]:
    return [
        collection
        for collection, record in results_in(scene, kind)
        if record.source == source and is_untouched(collection, record)
    ]


def is_untouched(collection: bpy.types.Collection, record: Record) -> bool:
    """Not marked Keep, edited, duplicated, or used by anything of the artist's."""
    if getattr(collection, "levelsmith_keep", False) or collection.library or collection.override_library:
        return False
    if fingerprint(collection) != record.fingerprint:
        return False
    members = set(collection.all_objects)
    if any(other.get(_OWNER) == record.identity and other not in members for other in bpy.data.objects):
        return False
    collections = {collection, *collection.children_recursive}
    own = collections | members | {member.data for member in members if member.data}
    holders = [scene.collection for scene in bpy.data.scenes] + list(bpy.data.collections)
    parents = [holder for holder in holders if collection in holder.children.values()]
    if len(parents) > 1 or any(members.intersection(scene.collection.objects) for scene in bpy.data.scenes):
        return False
    viewers = (bpy.types.Scene, bpy.types.Screen, bpy.types.WorkSpace, bpy.types.WindowManager)
    users = set().union(*bpy.data.user_map(subset=list(own)).values()) - own - set(parents)  # type: ignore[call-arg]
    markers = {marker.camera for scene in bpy.data.scenes for marker in scene.timeline_markers}
    return all(isinstance(user, viewers) for user in users) and not members & markers


def remove(collection: bpy.types.Collection) -> None:
    members = list(collection.all_objects)
    data = {member.data for member in members if isinstance(member.data, _DATA_KINDS)}
    bpy.data.batch_remove([*members, *data, *collection.children_recursive, collection])


@contextmanager
def new_result(scene: bpy.types.Scene, name: str, record: Record) -> Iterator[bpy.types.Collection]:
    """A collection to fill. It takes the place of the untouched results of its kind from the same source."""
    serial = 1 + max((earlier.serial for _, earlier in results_in(scene)), default=0)
    parent = scene.collection
    for earlier in replaceable(scene, record.kind, record.source):
        parent = next(
            (holder for holder in scene.collection.children_recursive if earlier in holder.children.values()), parent
        )
        remove(earlier)
    collection = bpy.data.collections.new(name)
    yield collection
    identity = uuid.uuid4().hex
    for member in collection.all_objects:
        member[_OWNER] = identity
    # Linked only now, because each object added to a linked collection makes Blender resync the scene.
    parent.children.link(collection)
    record = dataclasses.replace(record, serial=serial, identity=identity, fingerprint=fingerprint(collection))
    collection[_RECORD] = json.dumps(dataclasses.asdict(record))


def record_for(kind: str, source: str, result: dict[str, Any], **details: Any) -> Record:
    """The record of an engine result."""
    return Record(kind, source, result["settings"], result["seed"], result["summary"], result["notes"], details)
