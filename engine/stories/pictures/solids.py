"""The simple solids that the bundled art is made of. Each is a stack of rings."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Floats, Ints

Colour = tuple[int, int, int]


@dataclass(frozen=True, eq=False)
class Solid:
    rings: Floats
    """(ring, corner, xyz), each ring anticlockwise when seen from the next."""
    colour: Colour
    is_smooth: bool = False

    @property
    def points(self) -> Floats:
        return self.rings.reshape(-1, 3)


@cache
def faces_of(rings: int, corners: int) -> tuple[Ints, Ints]:
    """The quads around, and the two ends."""
    grid = np.arange(rings * corners).reshape(rings, corners)
    turned = np.roll(grid, -1, axis=1)
    return np.stack([grid[:-1], turned[:-1], turned[1:], grid[1:]], axis=-1).reshape(-1, 4), np.array(
        [grid[0, ::-1], grid[-1]]
    )


def rotation(turn: float = 0, tilt: float = 0, roll: float = 0) -> Floats:
    """Degrees about X (`roll`), then Y (`tilt`), then Z (`turn`), as Blender's Euler angles have it."""
    (cz, sz), (cy, sy), (cx, sx) = (
        (math.cos(angle), math.sin(angle)) for angle in map(math.radians, (turn, tilt, roll))
    )
    about_z, about_y = (
        np.array([[cz, -sz, 0], [sz, cz, 0], [0, 0, 1]]),
        np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]]),
    )
    return about_z @ about_y @ np.array([[1, 0, 0], [0, cx, -sx], [0, sx, cx]])


def placed(solids: Iterable[Solid], at: ArrayLike = (0, 0, 0), matrix: Floats | None = None) -> list[Solid]:
    turn, shift = np.eye(3) if matrix is None else matrix.T, np.asarray(at, dtype=float)
    return [Solid(solid.rings @ turn + shift, solid.colour, solid.is_smooth) for solid in solids]


def bounds(solids: Sequence[Solid]) -> Floats:
    points = np.concatenate([solid.points for solid in solids])
    return np.array([points.min(axis=0), points.max(axis=0)])


def lathe(colour: Colour, profile: ArrayLike, sides: int = 12) -> Solid:
    """`profile` has (radius along X, radius along Y, z), from the bottom up."""
    angles, rows = (np.arange(sides) + 0.5) * math.tau / sides, np.asarray(profile, dtype=float)
    rings = np.stack(
        [
            np.outer(rows[:, 0], np.cos(angles)),
            np.outer(rows[:, 1], np.sin(angles)),
            np.outer(rows[:, 2], np.ones(sides)),
        ],
        axis=-1,
    )
    return Solid(rings, colour, sides > 8)


def box(colour: Colour, width: float, depth: float, height: float, top: float = 1) -> Solid:
    x, y = width / math.sqrt(2), depth / math.sqrt(2)
    return lathe(colour, [(x, y, 0), (x * top, y * top, height)], 4)


def ball(colour: Colour, x: float, y: float, z: float, sides: int = 14) -> Solid:
    angles = np.linspace(0.12, math.pi - 0.12, sides // 2 + 1)
    return lathe(colour, np.column_stack([x * np.sin(angles), y * np.sin(angles), -z * np.cos(angles)]), sides)


def limb(colour: Colour, points: ArrayLike, radii: Sequence[float], sides: int = 10) -> Solid:
    """A tube through the points, whose rings do not twist."""
    path = np.asarray(points, dtype=float)
    along = np.diff(path, axis=0)
    along /= np.linalg.norm(along, axis=1, keepdims=True) + 1e-12
    tangents = np.concatenate([along[:1], along[1:] + along[:-1], along[-1:]])
    angles, side, rings = (np.arange(sides) + 0.5) * math.tau / sides, np.eye(3)[np.abs(along[0]).argmin()], []
    for point, tangent, radius in zip(
        path, tangents / np.linalg.norm(tangents, axis=1, keepdims=True), radii, strict=True
    ):
        side = side - tangent * (side @ tangent)
        side /= np.linalg.norm(side)
        rings.append(
            point + radius * (np.outer(np.cos(angles), side) + np.outer(np.sin(angles), np.cross(tangent, side)))
        )
    return Solid(np.array(rings), colour, sides > 8)
