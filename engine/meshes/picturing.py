"""A shaded picture of meshes, seen from a corner, without Blender."""

import numpy as np
from PIL import Image

from ..colours import srgb
from .cutting import normals_of
from .raster import NO_FACE, interpolated, rasterised
from .surfaces import PaintedFaces

_OVERSAMPLING = 2
_MARGIN = 0.04
_SUN = np.array([-0.35, -0.5, 0.79])
_AMBIENT = 0.45
_SUNLIGHT = 0.75
_CREASE = 0.012
"""As a share of the picture's width: a jump in depth that gets a dark line, which sets a thing off from its ground."""
_CREASE_SHADE = 0.55
_AS_SHOWN = srgb(np.linspace(0, 1, 4096)).astype(np.uint8)
"""A table is quicker than a power for each pixel."""


def picture_of(surface: PaintedFaces, size: tuple[int, int], around: float = 30, above: float = 25) -> Image.Image:
    """RGBA. The eye is `around` degrees to the right of the front, which faces -Y, and `above` degrees up."""
    width, height = (_OVERSAMPLING * side for side in size)
    if not len(surface.triangles):
        return Image.new("RGBA", size)
    turn, tilt = np.radians([around, above])
    right = np.array([np.cos(turn), np.sin(turn), 0])
    ahead = np.array([-np.sin(turn) * np.cos(tilt), np.cos(turn) * np.cos(tilt), -np.sin(tilt)])
    corners = surface.triangles @ np.column_stack([right, np.cross(right, ahead), ahead])
    low, high = corners.min(axis=(0, 1)), corners.max(axis=(0, 1))
    zoom = (1 - 2 * _MARGIN) * np.min([width, height] / (high - low)[:2].clip(1e-12))
    corners = (corners - (low + high) / 2) * zoom + [width / 2, height / 2, 0]

    faces, depths = rasterised(corners, width, height)
    y, x = np.nonzero(faces != NO_FACE)
    seen = faces[y, x]
    normals = normals_of(surface.triangles)
    normals *= np.where(normals @ ahead > 0, -1, 1)[:, None] / np.linalg.norm(normals, axis=1, keepdims=True).clip(
        1e-30
    )
    light = np.where(surface.glows, 1.5, _AMBIENT + _SUNLIGHT * (normals @ _SUN).clip(0))[seen]
    nearest = np.min([np.roll(depths, step, axis) for step in (-1, 1) for axis in (0, 1)], axis=0)
    light[depths[y, x] - nearest[y, x] > _CREASE * width] *= _CREASE_SHADE

    u, v = (interpolated(corners, surface.uvs[..., axis], seen, x, y) for axis in (0, 1))
    levels = surface.colours_at(seen, u, v) * (light * (len(_AS_SHOWN) - 1))[:, None]
    pixels = np.zeros((height, width, 4), np.uint8)
    pixels[y, x, :3] = _AS_SHOWN.take(levels.astype(np.intp), mode="clip")
    pixels[y, x, 3] = 255
    return Image.fromarray(pixels[::-1]).convert("RGBa").reduce(_OVERSAMPLING).convert("RGBA")
