"""Quick checks that a level is in metres and the right way up."""

import numpy as np

from ...arrays import Floats
from ...errors import InputError
from ...meshes.cutting import normals_of
from ...model.geometry import Geometry
from ...notes import Note
from ...words import figure

_RAYS = 64
_MOST_FACES = 30_000
"""Of more, the rays are tried against the largest."""
_SAMPLE = 20_000
_UPRIGHT = 0.2
"""The most that a wall's unit normal points up or down."""
_WALLED = 0.1
"""The least share of a building's surface that is wall. Terrain has less, and may be of any size."""

# In headrooms.
_NO_ROOM_IS_SO_WIDE = 50
_FEW_ROOMS_ARE_SO_WIDE = 20
_SMALLEST_GIANT_FACE = 2

_LYING = 3
"""A level that has this many times more surface facing along its depth than any other way may lie on its side."""


def scale_notes(triangles: Floats, headroom: float, may_refuse: bool) -> list[Note]:
    """By how far it is from wall to wall. Measuring a level in centimetres would take long, and find nonsense."""
    width = _room_width(triangles, headroom)
    if width < _FEW_ROOMS_ARE_SO_WIDE * headroom:
        return []
    size = " × ".join(map(figure, np.ptp(triangles, axis=(0, 1))))
    found = f"The level is {size} m, with {figure(width)} m from wall to wall, so it may not be in metres"
    advice = "set the scale (--scale) to 0.01 for centimetres, 0.001 for millimetres or 0.0254 for inches"
    if may_refuse and width > _NO_ROOM_IS_SO_WIDE * headroom:
        raise InputError(f"{found}; {advice}, or set a cell size if it really is so large.")
    return [Note("odd-scale", f"{found}; if not, {advice}.")]


def lying_notes(geometry: Geometry, other_axis: str) -> list[Note]:
    """A file with the other axis up has its floors where walls should be, facing along Y."""
    facing = np.zeros(3)
    for instance in np.argsort(-geometry.sizes, kind="stable")[:_RAYS]:
        mesh = geometry.meshes[geometry.placed[instance]]
        stride = len(mesh) // _SAMPLE + 1
        facing += stride * np.abs(normals_of(mesh[::stride] @ geometry.matrices[instance, :3, :3].T)).sum(axis=0)
    if facing[1] <= _LYING * max(facing[0], facing[2]) or not facing[1]:
        return []
    return [Note("lying-level", f"The level seems to lie on its side; if it does, give --up {other_axis}.")]


def _room_width(triangles: Floats, headroom: float) -> float:
    """The median way from a wall to the farther of the next things on its two sides. 0 where that says nothing."""
    sample = triangles[:: len(triangles) // _SAMPLE + 1]
    normals = normals_of(sample)
    areas = np.linalg.norm(normals, axis=1) / 2
    walls = np.flatnonzero(np.abs(normals[:, 2]) < 2 * _UPRIGHT * areas)
    if areas[walls].sum() <= _WALLED * areas.sum():
        return 0
    if areas[walls][areas[walls] > (_SMALLEST_GIANT_FACE * headroom) ** 2].sum() < areas[walls].sum() / 2:
        return 0
    # Each face counts alike, so that the few huge ones around a whole world do not decide.
    chosen = walls[np.linspace(0, len(walls) - 1, _RAYS).astype(int)]
    if len(triangles) > _MOST_FACES:
        triangles = triangles[
            np.argpartition(-np.linalg.norm(normals_of(triangles), axis=1), _MOST_FACES)[:_MOST_FACES]
        ]
    ways = normals[chosen] / (2 * areas[chosen, None])
    widths = [_farther_hit(triangles, start, way) for start, way in zip(sample[chosen].mean(axis=1), ways, strict=True)]
    return float(np.median(widths))


def _farther_hit(triangles: Floats, start: Floats, way: Floats) -> float:
    """Of the first hits forward and backward, by Möller and Trumbore's test."""
    first = triangles[:, 1] - triangles[:, 0]
    second = triangles[:, 2] - triangles[:, 0]
    offset = start - triangles[:, 0]
    across = np.cross(way, second)
    swept = np.cross(offset, first)
    with np.errstate(all="ignore"):
        inverse = 1 / np.einsum("ij,ij->i", first, across)
        u = np.einsum("ij,ij->i", offset, across) * inverse
        v = swept @ way * inverse
        distances = (np.einsum("ij,ij->i", second, swept) * inverse)[(u >= 0) & (v >= 0) & (u + v <= 1)]
    # The wall that the ray starts on, and any twin of it, is no hit.
    own = 1e-5 * (1 + np.abs(start).max())
    return max(float(min(side[side > own], default=0)) for side in (distances, -distances))
