"""Hollow pieces as bare triangles, from which a kit can be proposed."""

import numpy as np


def shell(outline, openings, height=3.0):
    """A floor that is a fan about the origin, and a wall along each side that is not among the `openings`."""
    triangles = []
    for side, (a, b) in enumerate(zip(outline, [*outline[1:], outline[0]], strict=True)):
        triangles.append([(0, 0, 0), (*a, 0), (*b, 0)])
        if side not in openings:
            triangles += [[(*a, 0), (*b, 0), (*b, height)], [(*a, 0), (*b, height), (*a, height)]]
    return np.array(triangles, float)


_SQUARE = [(2, -2), (2, 2), (-2, 2), (-2, -2)]
_ROOM = [(6, -2), (6, 2), (6, 6), (2, 6), (-2, 6), (-6, 6), (-6, 2), (-6, -2), (-6, -6), (-2, -6), (2, -6), (6, -6)]
SHELLS = {"room": shell(_ROOM, (0, 3, 6, 9)), "straight": shell(_SQUARE, (0, 2)), "corner": shell(_SQUARE, (0, 1))}
