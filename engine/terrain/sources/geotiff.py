"""What a GeoTIFF's tags say of its cells, by the OGC GeoTIFF standard 1.1. Pillow reads the tags and the heights."""

import math
from typing import Any

from PIL import Image

_PIXEL_SCALE, _TIE_POINT, _TRANSFORMATION, _KEY_DIRECTORY, _NO_DATA = 33550, 33922, 34264, 34735, 42113
_MODEL_TYPE, _PROJECTION, _LINEAR_UNIT, _VERTICAL_UNIT = 1024, 3072, 3076, 4099
_IN_DEGREES = 2
_WEB_MERCATOR = 3857
_METRES_IN = {9002: 0.3048, 9003: 1200 / 3937}
"""Feet and US survey feet."""
_EARTH_RADIUS = 6_378_137


def cell_size_of(picture: Image.Image) -> tuple[float, float] | None:
    """In metres, from north to south and from west to east."""
    tags, keys = _tags(picture), _keys(picture)
    if len(scale := _numbers(tags, _PIXEL_SCALE)) >= 2:
        across, down = scale[:2]
        north = next(iter(_numbers(tags, _TIE_POINT)[4:]), 0.0)
    elif len(matrix := _numbers(tags, _TRANSFORMATION)) >= 8:
        across, down, north = math.hypot(matrix[0], matrix[4]), math.hypot(matrix[1], matrix[5]), matrix[7]
    else:
        return None
    middle = north - abs(down) * picture.height / 2
    if keys.get(_MODEL_TYPE) == _IN_DEGREES:
        down, across = (math.radians(one) * _EARTH_RADIUS for one in (down, across * math.cos(math.radians(middle))))
    elif keys.get(_PROJECTION) == _WEB_MERCATOR:
        # Its metres are true only on the equator.
        down, across = (one / math.cosh(min(abs(middle) / _EARTH_RADIUS, 4)) for one in (down, across))
    unit = _METRES_IN.get(keys.get(_LINEAR_UNIT, 0), 1.0)
    sizes = abs(down) * unit, abs(across) * unit
    return sizes if all(0 < size < math.inf for size in sizes) else None


def metres_per_height(picture: Image.Image) -> float:
    return _METRES_IN.get(_keys(picture).get(_VERTICAL_UNIT, 0), 1.0)


def void_of(picture: Image.Image) -> float | None:
    """The value that stands for no height."""
    try:
        return float(str(_tags(picture)[_NO_DATA]).strip("\0 "))
    except (KeyError, ValueError):
        return None


def _tags(picture: Image.Image) -> Any:
    return getattr(picture, "tag_v2", {})


def _numbers(tags: Any, tag: int) -> list[float]:
    values = tags.get(tag, ())
    return [float(value) for value in values] if isinstance(values, tuple) else []


def _keys(picture: Image.Image) -> dict[int, int]:
    """The directory is rows of four: a key, where its value is, a count, and the value if it is right there."""
    numbers = [int(number) for number in _numbers(_tags(picture), _KEY_DIRECTORY)]
    return {numbers[row]: numbers[row + 3] for row in range(4, len(numbers) - 3, 4) if numbers[row + 1] == 0}
