"""Where a way between two rooms of an artist's meshes has its doorways: at a door marker, or where it is narrowest."""

import numpy as np

from ..arrays import Floats, vector
from ..meshes.rays import UP
from ..stories.pictures.site import SiteDoor, SiteWay
from .assembly import Actor
from .moving.mobility import Mobility

_SAMPLE = 0.15
_FEWEST_SAMPLES = 5
_SLANTS = np.radians(np.arange(-60, 61, 15))
"""A way may cross a doorway at a slant, so each sample is measured in several directions."""
_DOOR_REACH = 1.0
"""A door marker this near to a way is that way's door."""
_WIDEST_DOORWAY = 4.0
_AS_NARROW = 1.15
"""Times the narrowest place. Anything within that may be a doorway."""
_FARTHEST_OFF_CENTRE = 1.0


class _Clearances:
    """How far the walls are from (N, 3) points along a way. The other arrays have a column for each slant."""

    def __init__(self, points: Floats, mobility: Mobility) -> None:
        self._points = points
        headings = np.angle(np.gradient(points[:, :2] @ (1, 1j)))
        self._angles = angles = headings[:, None] + _SLANTS
        self._lefts = np.stack([-np.sin(angles), np.cos(angles), np.zeros(angles.shape)], axis=-1)

        eyes = np.repeat(points + mobility.player.eye_height * UP, len(_SLANTS), axis=0)
        rays = self._lefts.reshape(-1, 3)
        self._to_left = mobility.rays.distances(eyes, rays, 2 * _WIDEST_DOORWAY).reshape(angles.shape)
        self._to_right = mobility.rays.distances(eyes, -rays, 2 * _WIDEST_DOORWAY).reshape(angles.shape)
        self._widths = self._to_left + self._to_right

    def narrow_samples(self) -> list[int]:
        limit = min(_AS_NARROW * self._widths.min(), _WIDEST_DOORWAY)
        return np.flatnonzero(self._widths.min(axis=1) < limit).tolist()

    def door_at(self, sample: int, turn: float, has_leaf: bool) -> SiteDoor:
        """Midway between the walls. It faces along the way, and `turn` degrees more."""
        across = sample, int(self._widths[sample].argmin())
        off_centre = (self._to_left[across] - self._to_right[across]) / 2
        shift = np.clip(off_centre, -_FARTHEST_OFF_CENTRE, _FARTHEST_OFF_CENTRE)
        middle = self._points[sample] + shift * self._lefts[across]
        heading = round(float(np.degrees(self._angles[across])) + turn, 1)
        return SiteDoor(vector(middle), heading, has_leaf)


def way_along(ends: tuple[str, str], line: Floats, mobility: Mobility, doors: list[Actor]) -> SiteWay:
    """The (N, 3) line goes from the first of the `ends` to the second."""
    corners = tuple(map(vector, line))
    points = _samples_along(line)
    if len(points) < _FEWEST_SAMPLES:
        return SiteWay(ends, corners)

    clearances = _Clearances(points, mobility)
    if marked := _marked_door(points, doors):
        door, first = marked
        last, has_leaf = first, bool(door.model)
    elif narrow := clearances.narrow_samples():
        # In a corridor, each room's doorway is the narrow place that is nearest to it.
        first, last, has_leaf = narrow[0], narrow[-1], False
    else:
        return SiteWay(ends, corners)
    doorways = clearances.door_at(first, 0, has_leaf), clearances.door_at(last, 180, has_leaf)
    return SiteWay(ends, corners, dict(zip(ends, doorways, strict=True)))


def _samples_along(line: Floats) -> Floats:
    marks = np.append(0, np.linalg.norm(np.diff(line, axis=0), axis=1).cumsum())
    along = np.arange(0, marks[-1], _SAMPLE)
    return np.column_stack([np.interp(along, marks, axis) for axis in line.T])


def _marked_door(points: Floats, doors: list[Actor]) -> tuple[Actor, int] | None:
    """The door marker on this way, and the point that is nearest to it."""
    if not doors:
        return None
    positions = np.array([door.marker.position for door in doors])
    distances = np.linalg.norm(positions[:, None] - points, axis=2)
    door, sample = divmod(int(distances.argmin()), len(points))
    return (doors[door], sample) if distances[door, sample] < _DOOR_REACH else None
