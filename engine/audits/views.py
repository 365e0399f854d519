"""Where to look from, inside the level, so that a finding or a marker is in plain view."""

import numpy as np

from ..arrays import Floats
from ..meshes.rays import UP, Rays
from .audit import Audit
from .result import AuditFinding

_HEADINGS = np.exp(2j * np.pi * np.arange(24) / 24)
_PITCHES = np.radians([8, 25, 42, 62])
_WAYS = np.array([(*(np.cos(up) * np.array([way.real, way.imag])), np.sin(up)) for up in _PITCHES for way in _HEADINGS])
_BEST_PITCH = np.radians(35)
_HALF_ANGLE = np.radians(24)
"""Of the view that a viewport surely shows."""
_MOST_POINTS = 60
# In heights of the player.
_CONTEXT = 4
_FARTHEST = 20


def views_of(audit: Audit) -> Floats:
    """(N, 2, 3): an eye and what it looks at, for each finding and then for each marker."""
    result, mobility = audit.result, audit.mobility
    height = mobility.player.height
    views = []
    for number, finding in enumerate(result.findings):
        if finding.kind == "sight-line" and finding.points is not None:
            # From just under one end, so that the line is not seen end-on.
            views.append(finding.points - [height / 5 * UP, 0 * UP])
        else:
            floor = mobility.waypoints.points[audit.finding_of == number]
            views.append(_view(mobility.rays, height, *_shown_of(finding, floor, height)))
    for marker in result.markers:
        place = np.array([marker.position])
        route = place if marker.route is None else marker.route
        near = route[np.linalg.norm(route - place, axis=1) < _CONTEXT * height]
        views.append(_view(mobility.rays, height, place, near))
    return np.reshape(views, (-1, 2, 3))


def _shown_of(finding: AuditFinding, floor: Floats, height: float) -> tuple[Floats, Floats]:
    """The points that must be seen, and those that should be."""
    place = np.array([finding.position])
    if finding.miss:
        near_floor = floor[np.linalg.norm(floor - finding.miss.end, axis=1) < _CONTEXT * height]
        return np.vstack([finding.miss.start, near_floor, finding.miss.end]), floor
    if finding.route is None:
        return place, np.vstack([floor, place if finding.points is None else finding.points])
    leaps = [finding.route[one.first : one.last + 1] for one in finding.moves or () if one.move != "walk"]
    near = [leap for leap in leaps if np.linalg.norm(leap - place, axis=1).min() < finding.size + height]
    return np.vstack([*near[-2:], place]), finding.route


def _view(rays: Rays, height: float, needed: Floats, wanted: Floats) -> Floats:
    middle = (needed.min(axis=0) + needed.max(axis=0)) / 2
    wanted = wanted[np.linalg.norm(wanted - middle, axis=1) < 2 * _CONTEXT * height]
    needed, wanted = (one[:: len(one) // _MOST_POINTS + 1] + height / 3 * UP for one in (needed, wanted))
    aim = middle + height / 3 * UP
    size = np.linalg.norm(needed - aim, axis=1).max()
    distance = min(size / np.tan(_HALF_ANGLE) + _CONTEXT * height, _FARTHEST * height)

    # An eye lies along a clear line from something that is to be seen, and so is inside the level.
    starts = np.repeat(needed[[0, len(needed) // 2, -1]], len(_WAYS), axis=0)
    ways = np.tile(_WAYS, (3, 1))
    reaches = (rays.distances(starts, ways, distance) - height / 4).clip(height / 20)
    eyes = starts + reaches[:, None] * ways
    scores = 3 * _share_seen(rays, eyes, aim, needed) + _share_seen(rays, eyes, aim, wanted) + reaches / distance
    scores -= np.abs(np.arcsin(ways[:, 2]) - _BEST_PITCH) / 2
    return np.array([eyes[scores.argmax()], aim])


def _share_seen(rays: Rays, eyes: Floats, aim: Floats, points: Floats) -> Floats:
    sights, gazes = points - eyes[:, None], (aim - eyes)[:, None]
    lengths = np.linalg.norm(sights, axis=2) * np.linalg.norm(gazes, axis=2)
    is_in_view = (sights * gazes).sum(axis=2) >= np.cos(_HALF_ANGLE) * lengths
    return (is_in_view & rays.table(eyes, points)).sum(axis=1) / max(len(points), 1)
