"""The artist's own art and casting, as the tables of a board."""

import hashlib
from pathlib import Path
from typing import Any

import bpy

from ...engine.errors import LevelsmithError
from ...engine.stories.boards.clips import clips_in
from ...engine.stories.rooms.names import pddl_name
from ..paths import plan_path
from ..scene.fingerprint import fingerprint
from ..scene.model_export import export_geometry
from .rigs import armature_in, clips_of, parts_of
from .state import BoardScene


def take_rig(art: Any, context: bpy.types.Context) -> None:
    """An armature is cast with all that it moves, in a collection that is in no scene."""
    art.collection = None
    if art.rig:
        art.collection = bpy.data.collections.new(f"Cast {art.rig.name}")
        for part in parts_of(art.rig):
            art.collection.objects.link(part)


def clip_names(art: Any) -> list[str]:
    if art.collection:
        return list(clips_of(armature)) if (armature := armature_in(art.collection)) else []
    try:
        return clips_in(Path(plan_path(art.model))) if art.model else []
    except LevelsmithError:
        return []


def is_rig(art: Any) -> bool:
    return not art.pose and bool(armature_in(art.collection) if art.collection else art.model)


def cast_tables(story: Any, board: BoardScene | None, blend: Path, with_set: bool = True) -> dict[str, Any]:
    """The collections that they name are written to `blend`, for the Blender that renders."""
    tables: dict[str, Any] = {"cast": {}, "atmospheres": {}}
    chosen = [art for art in story.art if art.target and (art.collection or art.image or art.model)]
    for art in chosen:
        keys = {"image": "" if art.model else plan_path(art.image), "collection": ""}
        keys |= {"gltf": plan_path(art.model)} if art.model else {}
        if art.collection:
            keys = {"image": "", **_collection_keys(art.collection, blend)}
        if board and art.target in board.stage["atmospheres"]:
            tables["atmospheres"][art.target] = keys
            continue
        is_named = board and art.target.lower() in board.stage["things"] | board.stage["places"]
        member = tables["cast"].setdefault(art.target.lower() if is_named else pddl_name(art.target), {})
        (member.setdefault("poses", {}).setdefault(art.pose, {}) if art.pose else member).update(keys)
        if clips := {one.name: one.clip for one in art.clips if one.name and one.clip}:
            member["clips"] = clips
    collections = {art.collection for art in chosen if art.collection}
    if story.set and with_set:
        tables["set"] = _set_keys(story.id_data, story.set, blend)
        collections.add(story.set)
    if collections:
        armatures = filter(None, map(armature_in, collections))
        actions = {action for armature in armatures for action, _ in clips_of(armature).values()}
        bpy.data.libraries.write(str(blend), collections | actions, path_remap="ABSOLUTE", fake_user=True)
    return tables


def _set_keys(scene: bpy.types.Scene, collection: bpy.types.Collection, blend: Path) -> dict[str, str]:
    """The engine measures a copy, and the panels show the collection itself."""
    export_geometry(scene, collection, path := blend.with_name("set.glb"), with_materials=False, with_markers=True)
    return {"gltf": str(path), **_collection_keys(collection, blend)}


def _collection_keys(collection: bpy.types.Collection, blend: Path) -> dict[str, str]:
    materials = (slot.material for member in collection.all_objects for slot in member.material_slots)
    looks: list[Any] = [material.diffuse_color[:] for material in materials if material]
    if armature := armature_in(collection):
        looks += [(name, action.frame_range[:]) for name, (action, _) in clips_of(armature).items()]
    digest = hashlib.sha256(repr(looks).encode()).hexdigest()[:12]
    revision = f"{fingerprint(collection)} {collection.instance_offset[:]} {digest}"
    return {"collection": collection.name, "blend": str(blend), "revision": revision}
