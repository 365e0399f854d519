"""The collections of models that slots are filled from. They belong to no scene, and have a child for each model."""

import hashlib
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...engine.errors import InputError
from ..scene.grid_mesh import add_colours
from ..scene.levels import SOLID_TYPES
from ..scene.model_import import imported
from ..scene.objects import add_object, loose_triangles, matrix_of
from .materials import finish_materials
from .shading import METRES, add_haze

_MADE_OF = "levelsmith_models"


def is_ours(collection: Any) -> bool:
    return collection.get(_MADE_OF) is not None


def painted_object(collection: bpy.types.Collection, name: str, arrays: Any, units: float) -> Any:
    """From one of the engine's painted meshes."""
    mesh = loose_triangles(name, arrays["triangles"].reshape(-1, 3) * units)
    add_colours(mesh, arrays["colours"])
    for material in finish_materials():
        mesh.materials.append(material)
    mesh.polygons.foreach_set("material_index", arrays["finishes"])
    member = add_object(collection, name, mesh)
    member[METRES] = 1 / units
    return member


def bundled_models(slot: str, meshes: dict[str, Any], units: float) -> Any:
    made_of = _digest(slot, units, [mesh["colours"].tobytes() for mesh in meshes.values()])
    if (models := _known(made_of)) is None:
        models = _new(slot, made_of)
        for name, arrays in meshes.items():
            painted_object(_new_child(models), name, arrays, units)
    return models


def imported_models(slot: str, files: list[str], units: float) -> Any:
    try:
        made_of = _digest(slot, units, [(file, Path(file).stat().st_mtime_ns) for file in files])
    except OSError as error:
        raise InputError(f"{error.filename} cannot be read: {error.strerror}.") from None
    if (models := _known(made_of)) is None:
        groups = [imported(Path(file)) for file in files]
        models = _new(slot, made_of)
        for members in groups:
            child = _new_child(models)
            for member in members:
                child.objects.link(member)
                for material in filter(None, (own.material for own in member.material_slots)):
                    add_haze(material)
    return models


def copied_models(slot: str, source: Any) -> Any:
    """Each object with its children is a model, and so is each collection inside. The copies share their meshes."""
    own = set(source.objects)
    roots = [member for member in own if member.parent not in own]
    groups = [(one.name, matrix_of(one).translation, [one, *one.children_recursive]) for one in roots]
    groups += [(child.name, child.instance_offset, list(child.all_objects)) for child in source.children]
    drawn = [(name, origin, list(filter(_is_drawn, members))) for name, origin, members in groups]
    drawn = sorted((group for group in drawn if group[2]), key=lambda group: group[0])
    if not drawn:
        raise InputError(f'The collection "{source.name}" has no meshes to be the {slot}; choose another, or none.')
    models = _new(slot, "")
    for name, origin, members in drawn:
        child = _new_child(models)
        child["title"] = name
        for member in members:
            copy = _moved_copy(member, origin)
            child.objects.link(copy)
            # A mirror's middle or a boolean's cutter must move with it.
            for modifier in copy.modifiers:
                for key in (about.identifier for about in modifier.bl_rna.properties if not about.is_readonly):
                    if isinstance(other := getattr(modifier, key), bpy.types.Object):
                        setattr(modifier, key, _moved_copy(other, origin))
    return models


def hand_to_artist(models: Any, name: str) -> None:
    """It is then a collection like any of theirs, and is never removed."""
    del models[_MADE_OF]
    models.name = name


def stand_on(models: Any, bases: np.ndarray) -> None:
    """Give each model the point on which it stands."""
    for child, base in zip(models.children, bases, strict=False):
        child.instance_offset = base


def remove_unused_models() -> None:
    for models in [one for one in bpy.data.collections if is_ours(one) and not one.users]:
        members = list(models.all_objects)
        # The copies of the artist's objects do not own their meshes.
        meshes = {member.data for member in members if member.data and member.data.users == 1 and models[_MADE_OF]}
        bpy.data.batch_remove([*members, *meshes, *models.children, models])


def _moved_copy(member: Any, origin: Any) -> Any:
    """As it stands now, but about this origin."""
    copy = member.copy()
    copy.animation_data_clear()
    copy.constraints.clear()
    copy.parent, copy.hide_viewport = None, False
    copy.matrix_basis = Matrix.Translation(-origin) @ matrix_of(member)
    return copy


def _is_drawn(member: Any) -> bool:
    return (member.type in SOLID_TYPES or member.instance_collection is not None) and not member.hide_render


def _digest(*parts: Any) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _known(made_of: str) -> Any:
    return next((one for one in bpy.data.collections if one.get(_MADE_OF) == made_of and one.all_objects), None)


def _new(slot: str, made_of: str) -> Any:
    models = bpy.data.collections.new(f"Levelsmith {slot.title()}")
    models[_MADE_OF] = made_of
    return models


def _new_child(models: Any) -> Any:
    """Geometry nodes take them in the order of their names."""
    child = bpy.data.collections.new(f"{models.name} model {len(models.children) + 1:02}")
    models.children.link(child)
    return child
