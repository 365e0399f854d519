"""A layout as geometry, for the tools that walk and look through it."""

from collections.abc import Hashable

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..model.geometry import Geometry
from ..model.kit import Kit, Module, Prop
from ..model.layout import Layout
from ..model.markers import Marker
from .prop_meshes import KitMeshes
from .shells import shell_of

_BODY_HALF_WIDTH = 0.06
_BODY_HEIGHTS = (0.12, 0.3)
"""In units of the kit: what a player takes up of a doorway. It is wider than the gaps between a gate's bars."""


def geometry_of(layout: Layout) -> Geometry:
    """Its modules, tiles and furniture. Doors open, so they are left out.

    A module without a mesh gets a floor and walls.
    """
    kit_meshes = KitMeshes(layout.kit.name)
    meshes: dict[Hashable, Floats] = {}
    instances: list[tuple[Hashable, Floats]] = []

    def add(item: Module | Prop, matrices: Floats) -> None:
        key = item.geometry or item
        if key not in meshes:
            meshes[key] = kit_meshes.triangles(item)
        instances.append((key, matrices))

    for placement, connectors in zip(layout.placements, layout.open_connectors, strict=True):
        module = placement.module
        if module.files:
            add(module, placement.matrix[None])
        elif not module.is_tiled:
            if (module, connectors) not in meshes:
                meshes[module, connectors] = shell_of(module, connectors, layout.kit.unit)
            instances.append(((module, connectors), placement.matrix[None]))
    for tiling in layout.tiles:
        add(tiling.prop, tiling.matrices)
    for one in layout.props:
        if one.door is None and one.prop and (one.prop.geometry or one.prop.is_assembled):
            add(one.prop, one.matrix[None])

    numbers = {key: number for number, key in enumerate(meshes)}
    start = layout.design.start
    centre = tuple(layout.placements[start].centre.tolist())
    return Geometry(
        tuple(meshes.values()),
        np.repeat([numbers[key] for key, _ in instances], [len(matrices) for _, matrices in instances]),
        np.concatenate([matrices for _, matrices in instances]),
        (Marker(kind="start", name="start", label="s", room=layout.design.rooms[start].id, position=centre),),
    )


def shut_door_models(layout: Layout) -> frozenset[str]:
    """The names of the kit's doors in this layout that were modelled shut."""
    doors = {one.prop for one in layout.props if one.door is not None and one.prop}
    return frozenset(door.name for door in doors if _is_shut(door, layout.kit))


def _is_shut(door: Prop, kit: Kit) -> bool:
    """Whether a door's mesh bars the middle of its doorway."""
    if door.is_assembled:
        # It was fitted to its doorway.
        return True
    try:
        x, y, z = np.moveaxis(KitMeshes(kit.name).triangles(door) / kit.unit, -1, 0)
    except InputError:
        return False
    across = x * np.sin(np.radians(door.angle)) + y * np.cos(np.radians(door.angle))
    low, high = _BODY_HEIGHTS
    is_central = (across.min(axis=1) < _BODY_HALF_WIDTH) & (across.max(axis=1) > -_BODY_HALF_WIDTH)
    return bool(np.any(is_central & (z.min(axis=1) < high) & (z.max(axis=1) > low)))
