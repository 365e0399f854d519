"""The triangles of a file: (N, 3, 3) metres, with Z up."""

import zipfile
from pathlib import Path

import numpy as np

from ...arrays import Floats
from ...errors import InputError
from ...files import MEGABYTE, check_file
from ...model.geometry import Geometry, transformed
from ...model.markers import Marker

MAX_TRIANGLES, _MAX_BYTES = 10_000_000, 1024 * MEGABYTE
ARCHIVE_SUFFIX = ".triangles.npz"
"""As the add-on hands a level over: the meshes' `triangles` end to end, with their `sizes`; which mesh is `placed` by
each of the `matrices`; and any `entrances`."""


def read_triangles(path: Path, limit: int = MAX_TRIANGLES) -> Floats:
    """From glTF, with every instance in its place."""
    check_file(path, _MAX_BYTES)
    import trimesh

    kind = path.suffix.lower()[1:]
    try:
        scene = trimesh.load_scene(path, file_type=kind, skip_materials=True, process=False)
        placed = [(scene.geometry[name], matrix) for matrix, name in map(scene.graph.get, scene.graph.nodes_geometry)]
        meshes = [(mesh, matrix) for mesh, matrix in placed if isinstance(mesh, trimesh.Trimesh)]
        check_count(path.name, sum(len(mesh.faces) for mesh, _ in meshes), limit)
        parts = [transformed(np.asarray(mesh.vertices)[mesh.faces], matrix) for mesh, matrix in meshes]
    except InputError:
        raise
    except FileNotFoundError as error:
        raise InputError(f"{path.name} needs the file {error} beside it; put it back, or export one .glb.") from None
    # trimesh has no error of its own, and a damaged file may raise anything.
    except Exception as error:
        raise InputError(f"{path.name} cannot be read as glTF ({str(error)[:80]}); export it again.") from None
    triangles = np.concatenate([np.empty((0, 3, 3)), *parts])[..., [0, 2, 1]] * [1, -1, 1]
    if len(triangles) and not triangles.any():
        raise InputError(f"{path.name} has compressed meshes; export it without compression.")
    return checked_triangles(path.name, triangles, limit)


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


def check_count(name: str, count: int, limit: int = MAX_TRIANGLES) -> None:
    if count > limit:
        raise InputError(f"{name} has {count:,} triangles, past the limit of {limit:,}.")


def checked_triangles(name: str, triangles: Floats, limit: int = MAX_TRIANGLES) -> Floats:
    check_count(name, len(triangles), limit)
    if not np.isfinite(triangles).all():
        raise InputError(f"{name} has vertices that are not numbers; export it again.")
    return triangles
