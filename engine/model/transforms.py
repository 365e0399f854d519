"""The few 4 × 4 matrices that placing things takes."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats


def yawed(degrees: float, at: ArrayLike = (0, 0, 0)) -> Floats:
    """Turned about Z, and then moved."""
    cos = math.cos(math.radians(degrees))
    sin = math.sin(math.radians(degrees))
    matrix = np.eye(4)
    matrix[:2, :2] = [[cos, -sin], [sin, cos]]
    matrix[:3, 3] = at
    return matrix


def matrices_of(places: Floats) -> Floats:
    """(N, 4, 4) from (N, 4): X, Y, Z, and the degrees about Z."""
    cos, sin = np.cos(np.radians(places[:, 3])).round(12), np.sin(np.radians(places[:, 3])).round(12)
    matrices = np.tile(np.eye(4), (len(places), 1, 1))
    matrices[:, :2, :2] = np.array([[cos, -sin], [sin, cos]]).transpose(2, 0, 1)
    matrices[:, :3, 3] = places[:, :3]
    return matrices + 0.0


def places_of(matrices: Floats) -> Floats:
    """The reverse of `matrices_of`."""
    turns = np.degrees(np.arctan2(matrices[:, 1, 0], matrices[:, 0, 0])).round(6) % 360
    return np.column_stack([matrices[:, :3, 3], turns]) + 0.0


def heading_of(matrix: Floats) -> float:
    """Of its X axis, in degrees; or of where that would be, if it points up."""
    if math.hypot(matrix[0, 0], matrix[1, 0]) > 1e-3 * abs(matrix[2, 0]):
        return math.degrees(math.atan2(matrix[1, 0], matrix[0, 0]))
    return math.degrees(math.atan2(-matrix[0, 1], matrix[1, 1]))


def is_sheared(matrix: Floats) -> bool:
    """Then it is no rotation and scale, which is all that glTF and game engines can hold."""
    (xx, xy, xz), (_, yy, yz), (_, _, zz) = (matrix[:3, :3].T @ matrix[:3, :3]).tolist()
    return max(xy**2 - 1e-8 * xx * yy, xz**2 - 1e-8 * xx * zz, yz**2 - 1e-8 * yy * zz) > 0 or not xx * yy * zz


def rigid_part(matrix: Floats) -> Floats:
    """Its place, and the rotation that is nearest to it."""
    left, _, right = np.linalg.svd(matrix[:3, :3])
    if np.linalg.det(left @ right) < 0:
        left, _, right = np.linalg.svd(matrix[:3, :3] * [-1, 1, 1])
    rigid = np.eye(4)
    rigid[:3] = np.column_stack([left @ right, matrix[:3, 3]])
    return rigid
