"""The thumbnails of tiles. Each is kept in the .blend as text, so that it shows on any machine."""

import base64
import zlib
from functools import cache
from typing import Any

import bpy.utils.previews
import numpy as np

_MOST_KEPT = 1000
_previews: list[Any] = []


def packed(pixels: np.ndarray) -> str:
    """From square RGBA bytes, with the top row first."""
    return base64.b85encode(zlib.compress(pixels[::-1].tobytes())).decode()


def icon_of(thumbnail: str) -> int:
    if not thumbnail:
        return 0
    _previews[:] = _previews or [bpy.utils.previews.new()]
    key = str(hash(thumbnail))
    if key not in _previews[0]:
        if len(_previews[0]) > _MOST_KEPT:
            _previews[0].clear()
        pixels = np.frombuffer(zlib.decompress(base64.b85decode(thumbnail)), np.int32)
        preview = _previews[0].new(key)
        preview.image_size = preview.icon_size = (round(len(pixels) ** 0.5),) * 2
        preview.image_pixels.foreach_set(pixels)
        preview.icon_pixels.foreach_set(pixels)
    return int(_previews[0][key].icon_id)


@cache
def _packed_mark(kind: str, colour: str) -> str:
    from ...engine.levels.icons import icon

    return packed((255 * icon(kind, colour)[::-1]).round().astype(np.uint8))


def icon_of_mark(kind: str, colour: str) -> int:
    """As the design editor draws it."""
    return icon_of(_packed_mark(kind, colour))


def forget() -> None:
    while _previews:
        bpy.utils.previews.remove(_previews.pop())
