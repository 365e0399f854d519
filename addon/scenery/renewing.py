"""New scenery for a terrain that stands in the scene. What the artist has changed in the old is kept, and hidden."""

import dataclasses
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...engine.errors import InputError
from ...engine.notes import Note
from ...engine.terrain.result import TerrainResult
from ..scene.results import OWNER, is_untouched, is_used, record_of, remove, rewrite, seal
from ..scene.terrain import packed_files, unit_of
from ..scene.terrain_edits import ground_of, is_only_sculpted, keep_frame
from ..scene.terrain_snapshot import frame_of
from .models import remove_unused_models
from .placing import SceneryPlacer, disown, is_as_made, scenery_of, seal_scenery
from .slot_objects import SLOT
from .views import view_kept, views_in

_RELEASED_MODIFIER = "Levelsmith Scatter"
_RELEASED_MATERIALS = {f"Levelsmith {name}" for name in ("Roads", "Rivers", "Bridges", "Water")}
_SCENERY_NOTES = "scenery_notes"
"""Among a record's details."""


def renew_scenery(
    scene: bpy.types.Scene, terrain: bpy.types.Collection, folder: Path, result: TerrainResult
) -> list[Note]:
    record, ground = record_of(terrain), ground_of(terrain)
    if record is None or ground is None:
        raise InputError("The terrain's ground was deleted while the job ran.")
    unit = unit_of(scene, record)
    placer = SceneryPlacer(scene, folder, result, 1 / unit)
    with view_kept(scene):
        was_untouched = is_untouched(terrain, record)
        was_only_sculpted = is_only_sculpted(terrain, record)
        notes = [*_clear(scene, terrain, ground), *result.notes]
        # The curves of the first release are all that it knows of its roads and rivers, and so must stay the only ones.
        group = placer.place(terrain, ground, has_lines=packed_files(terrain) is not None)
    # The artist may have applied the ground's transform.
    to_mesh = np.linalg.inv(frame_of(scene, record, ground)) @ np.diag([unit, unit, unit, 1])
    notes += placer.notes
    for member in (*group.objects, *views_in(terrain).values()):
        member.matrix_parent_inverse, member[OWNER] = Matrix(to_mesh.round(6)), record.identity
    seal_scenery(scene, group)
    remove_unused_models()
    kept = [text for text in record.notes if text not in {*record.details.get(_SCENERY_NOTES, ()), *notes}]
    texts = list(map(str, notes))
    record = dataclasses.replace(record, notes=texts + kept, details=record.details | {_SCENERY_NOTES: texts})
    (seal if was_untouched else rewrite)(terrain, record)
    if was_only_sculpted:
        keep_frame(terrain)
    return notes


def _clear(scene: bpy.types.Scene, terrain: bpy.types.Collection, ground: Any) -> list[Note]:
    if _RELEASED_MODIFIER in ground.modifiers:
        ground.modifiers.remove(ground.modifiers[_RELEASED_MODIFIER])
    for member in terrain.objects:
        if _RELEASED_MATERIALS.intersection(slot.name for slot in member.material_slots):
            member.hide_viewport = member.hide_render = True
    old = scenery_of(terrain)
    strays = [one for one in ground.children if one.get(SLOT) and not (old and one.name in old.objects)]
    for member in strays:
        member.hide_viewport = member.hide_render = True
    if old is None:
        return []
    if is_as_made(old) and not is_used(old, {terrain, ground}):
        remove(old)
        return []
    disown(old)
    terrain.children.unlink(old)
    scene.collection.children.link(old)
    old.name = f"Earlier {old.name}"
    old.hide_viewport = old.hide_render = True
    for member in old.all_objects:
        member.pop(OWNER, None)
        # Otherwise its splines would pass for the terrain's, and it would keep the terrain from being replaced.
        placed = member.matrix_world.copy()
        member.parent = None
        member.matrix_basis = placed
    return [Note("set-aside", f'You had changed or used the scenery, so it is kept, hidden, as "{old.name}".')]
