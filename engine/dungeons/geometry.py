"""A layout as geometry, for the tools that walk and look through it."""

from collections.abc import Hashable
from pathlib import Path

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..maps.geometry.reading import read_triangles
from ..model.geometry import Geometry
from ..model.layout import Layout
from ..model.markers import Marker
from .shells import shell_of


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


def _read(file: Path, kit: str) -> Floats:
    if not file.is_file():
        raise InputError(
            f"The kit {kit} lacks its mesh {file}; put the kit back there, or beside the dungeon's folder."
        )
    return read_triangles(file)
