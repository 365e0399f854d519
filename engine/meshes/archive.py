"""A level's meshes as the add-on hands them over."""

import zipfile
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..files import MEGABYTE, check_file
from ..model.geometry import Geometry
from ..model.markers import Marker
from ..model.transforms import yawed
from .limits import check_count, checked_triangles
from .model import FileMesh, FileNode

ARCHIVE_SUFFIX = ".triangles.npz"
"""It has the meshes' `triangles` end to end, with their `sizes`; which mesh is `placed` by each of the `matrices`; and
any `entrances`."""
_MAX_BYTES = 1024 * MEGABYTE


def read_archive(path: Path) -> Geometry:
    check_file(path, _MAX_BYTES)
    try:
        with np.load(path) as archive:
            meshes = np.split(checked_triangles("The level", archive["triangles"]), np.cumsum(archive["sizes"])[:-1])
            placed = np.arange(len(meshes))[archive["placed"]]
            matrices = archive["matrices"].reshape(len(placed), 4, 4)
            starts = archive["entrances"].reshape(-1, 3).tolist()
    except (OSError, KeyError, IndexError, ValueError, zipfile.BadZipFile):
        raise InputError(f"{path.name} is not a level that Levelsmith wrote.") from None
    if not np.isfinite(matrices).all():
        raise InputError("An object of the level has a transform that is not a number; clear it.")
    markers = tuple(Marker(kind="start", name="start", position=tuple(start)) for start in starts)
    return Geometry(tuple(meshes), placed, matrices, markers)


def nodes_of_archive(path: Path) -> list[FileNode]:
    geometry = read_archive(path)
    check_count("The level", int(geometry.sizes.sum()))
    level = FileNode.at("level", np.eye(4), mesh=FileMesh.of_triangles("level", geometry.triangles()))
    starts = [] if geometry.start is None else [geometry.start]
    return [level, *(FileNode.at("start", yawed(0, start), extras={"kind": "start"}) for start in starts)]
