"""A layout as geometry, for the tools that walk and look through it."""

from collections.abc import Hashable
from pathlib import Path

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..meshes.loading import read_triangles
from ..model.geometry import Geometry
from ..model.kit import Kit, Prop
from ..model.layout import Layout
from ..model.markers import Marker
from .shells import shell_of

_BODY_HALF_WIDTH = 0.06
_BODY_HEIGHTS = (0.12, 0.3)
"""In units of the kit: what a player takes up of a doorway. It is wider than the gaps between a gate's bars."""


def geometry_of(layout: Layout) -> Geometry:
    """Its modules and furniture. Doors open, so they are left out; a module without a mesh gets a floor and walls."""
    meshes: dict[Hashable, Floats] = {}
    instances: list[tuple[Hashable, Floats]] = []

    def add_file(file: str, matrix: Floats) -> None:
        if file not in meshes:
            meshes[file] = _read(Path(file), layout.kit.name)
        instances.append((file, matrix))

    for placement, connectors in zip(layout.placements, layout.open_connectors, strict=True):
        module = placement.module
        if module.geometry:
            add_file(module.geometry, placement.matrix)
            continue
        if (module, connectors) not in meshes:
            meshes[module, connectors] = shell_of(module, connectors, layout.kit.unit)
        instances.append(((module, connectors), placement.matrix))
    for one in layout.props:
        if one.door is None and one.prop and one.prop.geometry:
            add_file(one.prop.geometry, one.matrix)

    numbers = {key: number for number, key in enumerate(meshes)}
    start = layout.design.start
    centre = tuple(layout.placements[start].centre.tolist())
    return Geometry(
        tuple(meshes.values()),
        np.array([numbers[key] for key, _ in instances]),
        np.array([matrix for _, matrix in instances]),
        (Marker(kind="start", name="start", label="s", room=layout.design.rooms[start].id, position=centre),),
    )


def is_shut(door: Prop, kit: Kit) -> bool:
    """Whether a door's mesh bars the middle of its doorway."""
    if not door.geometry or not Path(door.geometry).is_file():
        return False
    x, y, z = np.moveaxis(read_triangles(Path(door.geometry)) / kit.unit, -1, 0)
    across = x * np.sin(np.radians(door.angle)) + y * np.cos(np.radians(door.angle))
    low, high = _BODY_HEIGHTS
    is_central = (across.min(axis=1) < _BODY_HALF_WIDTH) & (across.max(axis=1) > -_BODY_HALF_WIDTH)
    return bool(np.any(is_central & (z.min(axis=1) < high) & (z.max(axis=1) > low)))


def _read(file: Path, kit: str) -> Floats:
    if not file.is_file():
        raise InputError(
            f"The kit {kit} lacks its mesh {file}; put the kit back there, or beside the dungeon's folder."
        )
    return read_triangles(file)
