"""Longitudes and latitudes as metres."""

import re
from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..notes import Note
from .repair import Outline

# The ellipsoid of WGS 84, which GeoJSON uses.
_EQUATOR_RADIUS = 6_378_137.0
_ECCENTRICITY_SQUARED = 0.00669437999014
_IN_DEGREES = re.compile(r"CRS:?84|\b(?:4326|4258|4269)\b")
_WIDEST = 0.5
"""As metres, a plan this narrow would be no floor. As degrees, it is up to 55 km."""
_FAR_OUT = 10
"""A plan in metres is drawn near its origin, and not this many times its own size away."""
_TINY = 0.01
"""A plan this narrow is in degrees wherever it lies, unless it starts at the very origin."""
_WIDEST_PROJECTED = 10


def is_in_degrees(outlines: Sequence[Outline], crs: str) -> bool:
    """`crs` is what the file says of its coordinates, if anything. Most say nothing, whichever they have."""
    points = _points(outlines)
    if not len(points) or not (np.abs(points) <= (360, 90)).all():
        return False
    if crs:
        return bool(_IN_DEGREES.search(crs))
    size = np.ptp(_unwrapped(points, points[0, 0]), axis=0).max()
    distance = np.abs(points).max(axis=1).min()
    return bool(0 < size < _WIDEST and distance > (1 if size < _TINY else _FAR_OUT) * size)


def is_web_mercator(crs: str) -> bool:
    """Its metres are true only at the equator. At 60° north, two of them make one."""
    return bool(re.search(r"\b(?:3857|900913|102100)\b", crs))


def from_web_mercator(outlines: Sequence[Outline]) -> list[Outline]:
    def in_degrees(ring: Floats) -> Floats:
        east, north = ring.T / _EQUATOR_RADIUS
        return np.degrees(np.column_stack([east, np.arcsin(np.tanh(north))]))

    return [[in_degrees(ring) for ring in outline] for outline in outlines]


def projected(outlines: Sequence[Outline]) -> tuple[list[Outline], list[Note]]:
    """Onto the plane that touches the Earth at their middle, with north up and the origin at their bottom left."""
    points = _points(outlines)
    points = _unwrapped(points, points[0, 0])
    if np.ptp(points, axis=0).max() > _WIDEST_PROJECTED:
        raise InputError(f"The plan spans over {_WIDEST_PROJECTED}° of the Earth; project it to metres, or crop it.")
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    origin = _east_and_north(points, middle).min(axis=0)
    flat: list[Outline] = [[_east_and_north(ring, middle) - origin for ring in outline] for outline in outlines]
    text = (
        f"Took the coordinates for longitude and latitude near {middle[0]:.5f}, {middle[1]:.5f}, "
        "and projected them to metres with north up. If they are not, set a scale."
    )
    return flat, [Note("projected", text)]


def _points(outlines: Sequence[Outline]) -> Floats:
    return np.concatenate([np.empty((0, 2)), *(ring for outline in outlines for ring in outline)])


def _unwrapped(points: Floats, longitude: float) -> Floats:
    """A plan may lie across the date line."""
    turns = np.round((points[:, 0] - longitude) / 360)
    return points - np.outer(turns, (360, 0))


def _east_and_north(points: Floats, middle: Floats) -> Floats:
    longitude, latitude = np.radians(points - (middle[0], 0)).T
    radius = _EQUATOR_RADIUS / np.sqrt(1 - _ECCENTRICITY_SQUARED * np.sin(latitude) ** 2)
    from_axis = radius * np.cos(latitude)
    along_axis = radius * (1 - _ECCENTRICITY_SQUARED) * np.sin(latitude)
    tilt = np.radians(middle[1])
    north = along_axis * np.cos(tilt) - from_axis * np.cos(longitude) * np.sin(tilt)
    return np.column_stack([from_axis * np.sin(longitude), north])
