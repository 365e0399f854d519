"""Lines, icons and text over a viewport, in pixels. It is imported late, since Blender may have no window."""

# mypy: disable-error-code="call-arg, index"
from functools import lru_cache
from typing import Any

import blf
import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader
from numpy.typing import ArrayLike

from ..engine.colours import linear
from ..engine.levels.icons import SIDE, icon

PLATE = "#14171cd9"
_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, -1), (1, 1), (-1, 1)], np.float32)


def rgba(colour: str) -> tuple[float, ...]:
    return tuple(byte / 255 for byte in bytes.fromhex(f"{colour[1:]}ff"[:8]))


def draw_lines(segments: ArrayLike, colour: str, width: float) -> None:
    """(N, 2, 2)."""
    points = np.reshape(segments, (-1, 2))
    if len(points):
        shader = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
        shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
        shader.uniform_float("lineWidth", width)
        shader.uniform_float("color", rgba(colour))
        _draw(shader, "LINES", pos=np.pad(points, ((0, 0), (0, 1))).astype(np.float32))


def draw_box(middle: ArrayLike, size: ArrayLike, colour: str) -> None:
    shader = gpu.shader.from_builtin("UNIFORM_COLOR")
    shader.uniform_float("color", rgba(colour))
    _draw(shader, "TRIS", pos=(_CORNERS * np.divide(size, 2) + np.asarray(middle)).astype(np.float32))


def draw_icon(kind: str, colour: str, at: ArrayLike, radius: float, toward: complex = 1) -> None:
    """Its right side faces `toward`."""
    turned = (_CORNERS[:, 0] + 1j * _CORNERS[:, 1]) * radius * toward
    shader = gpu.shader.from_builtin("IMAGE")
    shader.uniform_sampler("image", _texture(kind, colour))
    corners = np.column_stack([turned.real, turned.imag]) + at
    _draw(shader, "TRIS", pos=corners.astype(np.float32), texCoord=(_CORNERS + 1) / 2)


def text_width(text: str, size: float) -> float:
    blf.size(0, size)
    return float(blf.dimensions(0, text)[0])


def draw_text(text: str, at: Any, size: float, plate: str = PLATE, colour: str = "#ffffff") -> None:
    """With its middle here."""
    width = text_width(text, size)
    if plate:
        draw_box(at, (width + 0.8 * size, 1.5 * size), plate)
    blf.color(0, *rgba(colour))
    blf.position(0, round(at[0] - width / 2), round(at[1] - 0.34 * size), 0)
    blf.draw(0, text)


def _draw(shader: Any, kind: Any, **content: Any) -> None:
    # Drawing text switches blending off.
    gpu.state.blend_set("ALPHA")
    batch_for_shader(shader, kind, content).draw(shader)
    gpu.state.blend_set("NONE")


@lru_cache(256)
def _texture(kind: str, colour: str) -> Any:
    shown = icon(kind, colour)
    # The viewport takes a texture's colours to be linear.
    pixels: Any = np.dstack([linear(255 * shown[..., :3]), shown[..., 3]]).astype(np.float32).ravel()
    return gpu.types.GPUTexture((SIDE, SIDE), format="RGBA16F", data=gpu.types.Buffer("FLOAT", len(pixels), pixels))


def forget_textures() -> None:
    _texture.cache_clear()
