"""A slanted view of the ground, redrawn as seen from above."""

import numpy as np
import shapely
from PIL import Image

from ...arrays import Floats
from ...errors import InputError
from ..reading import Picture

_LONGEST_SIDE = 4096
# How far around the marked rectangle the ground is kept, in its own sizes. The horizon is infinitely far.
_SURROUNDINGS = 4


def from_above(image: Image.Image, corners: tuple[float, ...], aspect: float | None) -> Picture:
    """`corners` outline a rectangle on the ground, in pixels with y up. Its first side becomes the x axis."""
    quad = np.reshape(corners, (4, 2))
    marked = shapely.Polygon(quad)
    if not marked.is_valid or marked.area < 4 or len(marked.convex_hull.exterior.coords) != 5:
        raise InputError("The four corners must go in order around a rectangle on the ground.")
    if not marked.exterior.is_ccw:
        quad = quad[[1, 0, 3, 2]]
    from_square = _from_unit_square(quad)
    aspect = aspect or _aspect(from_square, image.size)

    ground = _visible_ground(from_square, image.size)
    if ground.is_empty:
        raise InputError("The four corners lie outside the picture.")
    left, bottom, right, top = ground.bounds
    extent = np.array([right - left, top - bottom])
    pixels = np.sqrt(marked.area * np.array([aspect, 1 / aspect])) * 1.25
    pixels *= min(1, _LONGEST_SIDE / (pixels * extent).max())
    width, height = np.maximum(np.ceil(pixels * extent), 1).astype(int).tolist()
    to_source = from_square @ [[1 / pixels[0], 0, left], [0, 1 / pixels[1], bottom], [0, 0, 1]]

    rows_down = _flip(image.height) @ to_source @ _flip(height)
    redrawn = image.transform(
        (width, height),
        Image.Transform.PERSPECTIVE,
        (rows_down / rows_down[2, 2]).ravel()[:8].tolist(),
        Image.Resampling.BILINEAR,
        fillcolor=_background(image),
    )
    return Picture(redrawn, to_source)


def _flip(height: int) -> Floats:
    return np.array([[1, 0, 0], [0, -1, height], [0, 0, 1]], float)


def _from_unit_square(quad: Floats) -> Floats:
    """The homography that takes (0, 0), (1, 0), (1, 1) and (0, 1) to the four points."""
    origin, along, opposite, across = np.column_stack([quad, np.ones(4)])
    weights = np.linalg.solve(np.column_stack([along, across, -opposite]), origin)
    return np.column_stack([weights[0] * along - origin, weights[1] * across - origin, origin])


def _aspect(from_square: Floats, size: tuple[int, int]) -> float:
    """The first side over the second, from the rule that they meet square on the ground."""
    sides = from_square[:, :2].T.copy()
    sides[:, :2] -= sides[:, 2:] * np.array(size) / 2
    (x1, y1, z1), (x2, y2, z2) = sides
    if max(abs(z1), abs(z2)) < 0.02:
        # No perspective: an isometric view only squashes the ground vertically.
        stretch = -x1 * x2 / (y1 * y2) if y1 * y2 else 1
        weights = [1, stretch if 1 <= stretch <= 25 else 1, 0]
    else:
        # Two vanishing points give the focal length. With one, assume a 60° view.
        focal = -(x1 * x2 + y1 * y2) / (z1 * z2) if min(abs(z1), abs(z2)) > 0.02 else 0
        weights = [1, 1, focal if focal > (0.2 * size[0]) ** 2 else (0.87 * size[0]) ** 2]
    first, second = np.sqrt(sides**2 @ weights)
    return float(np.clip(first / second, 0.01, 100))


def _visible_ground(from_square: Floats, size: tuple[int, int]) -> shapely.Geometry:
    """The part of the ground near the unit square that the picture shows."""
    steps = np.linspace(-_SURROUNDINGS, 1 + _SURROUNDINGS, 50 * (1 + 2 * _SURROUNDINGS) + 1)
    u, v = (axis.ravel() for axis in np.meshgrid(steps, steps))
    x, y, depth = from_square @ np.stack([u, v, np.ones_like(u)])
    shown = (depth > 0) & (x >= 0) & (x <= size[0] * depth) & (y >= 0) & (y <= size[1] * depth)
    if not shown.any():
        return shapely.Polygon()
    return shapely.box(u[shown].min() - 0.02, v[shown].min() - 0.02, u[shown].max() + 0.02, v[shown].max() + 0.02)


def _background(image: Image.Image) -> tuple[int, ...]:
    pixels = np.atleast_3d(np.asarray(image))
    rim = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    return tuple(np.median(rim, axis=0).astype(int).tolist())
