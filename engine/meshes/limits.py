"""How large a file of meshes may be."""

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..files import MEGABYTE

MAX_GLTF_BYTES = 1024 * MEGABYTE
MAX_OBJ_BYTES = 256 * MEGABYTE
MAX_TRIANGLES = 10_000_000
"""With each instance counted."""
MAX_INSTANCES = 500_000
"""Nodes and their GPU instances."""
MAX_DEPTH = 1000
MAX_NUMBERS = 400_000_000
"""In all of a glTF file's accessors. A few bytes can declare a sparse one of any length."""
MAX_FACE_CORNERS = 10_000
LARGEST_COORDINATE = 1e12


def check_count(name: str, count: int, limit: int = MAX_TRIANGLES) -> None:
    if count > limit:
        raise InputError(f"{name} has {count:,} triangles, past the limit of {limit:,}.")


def check_numbers(name: str, values: Floats) -> None:
    if not (np.abs(values) <= LARGEST_COORDINATE).all():
        raise InputError(f"{name} has vertices that are not numbers, or are impossibly far away; export it again.")


def checked_triangles(name: str, triangles: Floats, limit: int = MAX_TRIANGLES) -> Floats:
    check_count(name, len(triangles), limit)
    check_numbers(name, triangles)
    return triangles
