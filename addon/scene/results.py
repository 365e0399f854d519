"""Results as collections that remember how they were made, and know when they may be replaced."""

import dataclasses
import json
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import bpy

from ...engine.errors import InputError
from ...engine.formats import RECORD_FORMAT
from ...engine.results import Result
from ..paths import plan_path
from ..versions import strips_of
from .fingerprint import fingerprint

Source = str | bpy.types.ID

# Plain custom properties, so that a file keeps them without the extension.
_RECORD = "levelsmith_record"
OWNER = "levelsmith_result"
_MADE_FROM = "levelsmith_made_from"
VIEWERS = (bpy.types.Scene, bpy.types.Screen, bpy.types.WorkSpace, bpy.types.WindowManager)
"""These use an object only by showing it."""
_DATA_KINDS = (bpy.types.Mesh, bpy.types.Curve, bpy.types.Camera, bpy.types.Image, bpy.types.Light)


@dataclass(frozen=True)
class Record:
    kind: str
    source: str
    """What it was made from: a file's path, or the name that a datablock had then."""
    settings: dict[str, Any]
    seed: int
    summary: list[str]
    notes: list[str]
    details: dict[str, Any] = field(default_factory=dict)
    serial: int = 0
    identity: str = ""
    fingerprint: str = ""
    format: int = RECORD_FORMAT.version


def record_of(collection: bpy.types.ID) -> Record | None:
    """None also for the record of a newer Levelsmith, whose result is then left alone as the artist's own."""
    try:
        return Record(**RECORD_FORMAT.current(json.loads(collection[_RECORD]), collection.name))
    except (KeyError, TypeError, ValueError, AttributeError, InputError):
        return None


def results_in(scene: bpy.types.Scene, kind: str | None = None) -> list[tuple[bpy.types.Collection, Record]]:
    """Oldest first."""
    found = [(collection, record_of(collection)) for collection in dict.fromkeys(scene.collection.children_recursive)]
    matching = [(collection, record) for collection, record in found if record and kind in (None, record.kind)]
    return sorted(matching, key=lambda pair: pair[1].serial)


def made_from(collection: bpy.types.ID) -> Any:
    """The datablock that a result was made from. Held by reference, it may be renamed."""
    return collection.get(_MADE_FROM)


def set_made_from(collection: bpy.types.Collection, block: bpy.types.ID) -> None:
    collection[_MADE_FROM] = block


def results_of(scene: bpy.types.Scene, kind: str, source: Source) -> list[tuple[bpy.types.Collection, Record]]:
    def matches(collection: bpy.types.Collection, record: Record) -> bool:
        if not isinstance(source, str):
            return made_from(collection) == source
        # A design that was opened from a template has the template's name.
        if kind == "dungeon" and made_from(collection):
            return False
        return source in (record.source, plan_path(record.details.get("typed", record.source)))

    return [pair for pair in results_in(scene, kind) if matches(*pair)]


def replaceable(scene: bpy.types.Scene, kind: str, source: Source) -> list[bpy.types.Collection]:
    return [collection for collection, record in results_of(scene, kind, source) if is_untouched(collection, record)]


def is_untouched(collection: bpy.types.Collection, record: Record) -> bool:
    """Not marked Keep, edited, duplicated, or used by anything of the artist's."""
    if getattr(collection, "levelsmith_keep", False) or collection.library or collection.override_library:
        return False
    if not record.fingerprint or fingerprint(collection) != record.fingerprint:
        return False
    members = set(collection.all_objects)
    if any(other.get(OWNER) == record.identity and other not in members for other in bpy.data.objects):
        return False
    holders = [scene.collection for scene in bpy.data.scenes] + list(bpy.data.collections)
    parents = [holder for holder in holders if collection in holder.children.values()]
    return len(parents) <= 1 and not is_used(collection, set(parents))


def is_used(collection: bpy.types.Collection, holders: set[Any]) -> bool:
    """Whether anything but these refers to it, or to what is in it."""
    members = set(collection.all_objects)
    own = {collection, *collection.children_recursive} | members | {member.data for member in members if member.data}
    if any(members.intersection(scene.collection.objects) for scene in bpy.data.scenes):
        return True
    users = set().union(*bpy.data.user_map(subset=list(own)).values()) - own - holders  # type: ignore[call-arg]
    offspring = {user for user in users if record_of(user) and made_from(user) in own}
    # What is drawn on a result, such as a grid's path, is parented to it.
    offspring |= {member for result in offspring for member in getattr(result, "all_objects", ())}
    return not all(isinstance(user, VIEWERS) for user in users - offspring) or bool(members & _cameras_in_use())


def _cameras_in_use() -> set[bpy.types.Object]:
    cameras = set()
    for scene in bpy.data.scenes:
        cameras |= {scene.camera, *(marker.camera for marker in scene.timeline_markers)}
        cameras |= {getattr(strip, "scene_camera", None) for strip in strips_of(scene)}
    return cameras


def remove(collection: bpy.types.Collection) -> None:
    members = list(collection.all_objects)
    data: set[Any] = {member.data for member in members if isinstance(member.data, _DATA_KINDS)}
    actions = {member.animation_data.action for member in members if member.animation_data} - {None}
    data |= {action for action in actions if action.users == 1}
    bpy.data.batch_remove([*members, *data, *collection.children_recursive, collection])


@contextmanager
def new_result(
    scene: bpy.types.Scene, name: str, record: Record, block: bpy.types.ID | None = None
) -> Iterator[bpy.types.Collection]:
    """A collection to fill, in place of the untouched results of its kind from the same file or `block`."""
    serial = next_serial(scene)
    parent, hidden = scene.collection, []
    for earlier in replaceable(scene, record.kind, block or record.source):
        holders = scene.collection.children_recursive
        parent = next((holder for holder in holders if earlier in holder.children.values()), parent)
        hidden = [getattr(*switch) for switch in _switches(scene, earlier)]
        # A tour of a dungeon goes with it.
        for dependant, made in results_in(scene):
            if made_from(dependant) == earlier and is_untouched(dependant, made):
                remove(dependant)
        remove(earlier)
    collection = bpy.data.collections.new(name)
    yield collection
    # Linked only now, because each object added to a linked collection makes Blender resync the scene.
    parent.children.link(collection)
    for (owner, switch), state in zip(_switches(scene, collection), hidden, strict=False):
        setattr(owner, switch, state)
    if block is not None:
        set_made_from(collection, block)
    seal(collection, dataclasses.replace(record, serial=serial, identity=uuid.uuid4().hex))


def next_serial(scene: bpy.types.Scene) -> int:
    return 1 + max((earlier.serial for _, earlier in results_in(scene)), default=0)


def seal(collection: bpy.types.Collection, record: Record) -> None:
    """Store the record, and take the collection as it stands to be untouched."""
    for member in list(collection.all_objects):
        member[OWNER] = record.identity
    rewrite(collection, dataclasses.replace(record, fingerprint=fingerprint(collection)))


def rewrite(collection: bpy.types.ID, record: Record) -> None:
    collection[_RECORD] = json.dumps(dataclasses.asdict(record))


def _switches(scene: bpy.types.Scene, collection: bpy.types.Collection) -> list[tuple[Any, str]]:
    """The ways in which a collection can be hidden."""
    switches: list[tuple[Any, str]] = [(collection, "hide_viewport"), (collection, "hide_render")]
    layers = [layer.layer_collection for layer in scene.view_layers]
    for layer in layers:
        layers += layer.children
        if layer.collection == collection:
            switches += [(layer, "exclude"), (layer, "hide_viewport")]
    return switches


def record_for(kind: str, source: str, result: Result, **details: Any) -> Record:
    """The record of an engine result."""
    return Record(kind, source, result.settings, result.seed, result.summary, list(map(str, result.notes)), details)
