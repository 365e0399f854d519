"""Triangles cut by a plane."""

import numpy as np

from ..arrays import Floats


def normals_of(triangles: Floats) -> Floats:
    """(N, 3), each as long as twice its triangle's area."""
    # By hand, since numpy's `cross` takes longer to start than a few triangles take.
    (x, y, z), (u, v, w) = (triangles[:, 1] - triangles[:, 0]).T, (triangles[:, 2] - triangles[:, 0]).T
    return np.column_stack([y * w - z * v, z * u - x * w, x * v - y * u])


def cut(triangles: Floats, normal: Floats, offset: float) -> tuple[Floats, Floats]:
    """The (N, 3, 3) triangles behind the plane `point @ normal = offset`, and those in front of it."""
    heights = (triangles.reshape(-1, 3) @ normal - offset).reshape(-1, 3)
    is_ahead = heights > 0
    counts = is_ahead[:, 0].astype(np.int8) + is_ahead[:, 1] + is_ahead[:, 2]
    crossing = np.flatnonzero((counts == 1) | (counts == 2))
    if not len(crossing):
        return triangles[counts == 0], triangles[counts == 3]

    # A triangle that crosses has one corner alone on its side. That corner is put first.
    is_tip_ahead = counts[crossing] == 1
    first = (is_ahead[crossing] == is_tip_ahead[:, None]).argmax(axis=1)
    order = crossing[:, None], (first[:, None] + np.arange(3)) % 3
    corners = triangles[order]
    heights = heights[order]
    shares = heights[:, :1] / (heights[:, :1] - heights[:, 1:])
    cuts = corners[:, :1] + shares[..., None] * (corners[:, 1:] - corners[:, :1])
    points = np.concatenate([corners, cuts], axis=1)
    tips = points[:, [0, 3, 4]]
    bases = points[:, [[3, 1, 2], [3, 2, 4]]]

    behind = triangles[counts == 0], tips[~is_tip_ahead], bases[is_tip_ahead].reshape(-1, 3, 3)
    ahead = triangles[counts == 3], tips[is_tip_ahead], bases[~is_tip_ahead].reshape(-1, 3, 3)
    return np.concatenate(behind), np.concatenate(ahead)


def between(triangles: Floats, axis: int, low: float, high: float) -> Floats:
    """The parts of the triangles whose coordinate on this axis is in the range."""
    normal = np.eye(3)[axis]
    _, above_low = cut(triangles, normal, low)
    return cut(above_low, normal, high)[0]
