"""Cutting convex pieces of floor with lines. A piece is its corners, anticlockwise."""

import cmath
import math
from collections.abc import Sequence

Piece = list[complex]
_RIM_SIDES = 24
SURE_REACH = math.cos(math.pi / _RIM_SIDES)
"""The range of sight is the polygon inside its circle, and this is how near its sides come."""
_RIM_STEP = math.tau / _RIM_SIDES
_RIM_NORMALS = [cmath.exp(1j * _RIM_STEP * (side + 0.5)) for side in range(_RIM_SIDES)]


def area_of(piece: Piece) -> float:
    first, twice = piece[0], 0.0
    for index in range(2, len(piece)):
        twice += ((piece[index - 1] - first).conjugate() * (piece[index] - first)).imag
    return twice / 2


def split(piece: Piece, through: complex, rotation: complex, tolerance: float) -> tuple[Piece, Piece]:
    """The parts inside and outside a line, either of which may be empty.

    `rotation` turns a vector from the line so that its y is its depth inside.
    """
    depths = [((point - through) * rotation).imag for point in piece]
    if min(depths) >= -tolerance:
        return piece, []
    if max(depths) <= tolerance:
        return [], piece
    inside, outside = [], []
    previous, previous_depth = piece[-1], depths[-1]
    for point, depth in zip(piece, depths, strict=True):
        if depth * previous_depth < 0:
            crossing = previous + (point - previous) * (previous_depth / (previous_depth - depth))
            inside.append(crossing)
            outside.append(crossing)
        if depth >= 0:
            inside.append(point)
        if depth <= 0:
            outside.append(point)
        previous, previous_depth = point, depth
    return inside, outside


def wedges(heading: float, spread: float) -> list[tuple[complex, complex]]:
    """A field of view as one or two convex wedges, each the rotations of its right and left limit."""
    limits = (-0.5, 0.5) if spread <= math.pi else (-0.5, 0, 0.5)
    turns = [cmath.exp(-1j * (heading + share * spread)) for share in limits]
    return [(turns[index], -turns[index + 1]) for index in range(len(turns) - 1)]


def unseen_parts(piece: Piece, eye: complex, limits: Sequence[complex], reach: float, tolerance: float) -> list[Piece]:
    """What is left of a piece by a look between `limits`, as far as `reach`."""
    toward = sum(piece) / len(piece) - eye
    if abs(toward) > reach and min([((point - eye) / toward).real for point in piece]) * abs(toward) > reach:
        return [piece]
    seen, rest = piece, []
    for rotation in limits:
        seen, beyond = split(seen, eye, rotation, tolerance)
        if not seen:
            return [piece]
        rest.append(beyond)
    rim, done = reach * SURE_REACH, set[int]()
    while sides := {int(cmath.phase(p - eye) // _RIM_STEP) for p in seen if abs(p - eye) > rim} - done:
        for side in sorted(sides):
            normal = _RIM_NORMALS[side % _RIM_SIDES]
            seen, beyond = split(seen, eye + rim * normal, -1j * normal.conjugate(), tolerance)
            if not seen:
                return [piece]
            rest.append(beyond)
        done |= sides
    return [part for part in rest if part]
