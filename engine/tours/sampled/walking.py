"""A walk-through of a tour with true sight."""

from collections.abc import Iterator

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ...arrays import Floats, Ints, Points, as_points
from ...meshes.rays import UP
from ...model.routes import Stretch, distances_of
from ...progress import Progress
from ..output.result import GuardWalk
from ..places import Places, coordinates, places
from ..walkthrough.easing import STEP
from ..walkthrough.exposure import Exposure
from ..walkthrough.gaze import Gaze
from ..walkthrough.walk import Walk, checked_speed, walk_along
from .ground import SampledGround, spread_over
from .planning import SampledTour

_GAZE_SAMPLES = 1200
_EXPOSURE_RAYS = 8e6
_ROUNDING = 0.15
"""In eye heights: how far a corner is cut. It stays within the body's radius."""
_LEAST_SECONDS = 1.0
"""Between two links."""


def sampled_walks(
    tour: SampledTour, guards: list[GuardWalk], reach: float | None, speed: float | None, progress: Progress
) -> tuple[list[Walk], float]:
    """A walk for each guard, and about what share of the floor comes into their pictures."""
    ground, eye = tour.ground, tour.ground.eye_height
    speed = checked_speed(speed, eye, sum(guard.length for guard in guards), "see less of it, or keep to its roads")
    samples = ground.samples.points[spread_over(ground.samples.points, _GAZE_SAMPLES)]

    def views(spots: Places) -> Iterator[tuple[Ints, Points]]:
        for feet in coordinates(spots):
            offsets = as_points(samples[:, :2] - feet[:2])
            seen = np.flatnonzero(_are_seen(ground, feet, samples, reach))
            yield seen, offsets[seen]

    gaze = Gaze(views, len(samples), ground.samples.areas.sum() / len(samples) / eye**2, eye, ground.rays)
    walks, shown = [], np.zeros(len(samples), np.intp)
    for number, guard in enumerate(guards):
        progress(number / len(guards), "Smoothing the walk")
        parts = []
        pieces = list(_between_links(guard, eye))
        for spots, walked in pieces:
            part, own = walk_along(spots, walked, gaze, eye, speed, _LEAST_SECONDS if len(pieces) > 1 else None)
            parts.append(part)
            shown += own
        eyes, headings, pitches, walked = (
            np.concatenate(field) for field in zip(*(vars(one).values() for one in parts), strict=True)
        )
        walks.append(Walk(eyes, np.unwrap(headings), pitches, walked))
    return walks, float(np.mean(shown > 0))


def sampled_exposure(tour: SampledTour, guards: list[GuardWalk], walks: list[Walk], reach: float | None) -> Exposure:
    """By the tour's own looks, with more between them."""
    ground, points = tour.ground, tour.ground.samples.points
    first_seen, in_sight = np.full(len(points), np.inf), np.zeros(len(points))
    for guard, walk in zip(guards, walks, strict=True):
        keys = np.linspace(0, len(walk.eyes) - 1, int(_EXPOSURE_RAYS / len(points) / len(walks)) + 2).astype(np.intp)
        for key in keys.tolist():
            is_seen = _are_seen(ground, walk.eyes[key] - ground.eye_height * UP, points, reach)
            first_seen[is_seen] = np.minimum(first_seen[is_seen], walk.times[key])
            in_sight[is_seen] += walk.times[-1] / len(keys)
        walked = distances_of(guard.path, guard.moves or [])
        for feet in guard.observations:
            time = np.interp(walked[(guard.path == feet).all(axis=1).argmax()], walk.walked, walk.times)
            later = np.flatnonzero(first_seen > time)
            first_seen[later[_are_seen(ground, feet, points[later], reach)]] = time
    return Exposure(ground.samples.triangles(), np.repeat(first_seen, 2), np.repeat(in_sight, 2))


def _are_seen(ground: SampledGround, feet: Floats, points: Floats, reach: float | None) -> np.ndarray:
    lift = ground.eye_height * UP
    is_near = np.hypot(*(points - feet)[:, :2].T) <= (reach or np.inf)
    return ground.rays.are_clear(feet + lift, points + lift) & is_near


def _between_links(guard: GuardWalk, eye: float) -> Iterator[tuple[Places, Floats]]:
    """The camera cuts at a link. Each part is closely spaced places, and how far along the tour they are."""
    moves = guard.moves or [Stretch("walk", 0, len(guard.path) - 1)]
    walked = distances_of(guard.path, moves)
    links = [one for one in moves if one.move == "link"]
    for first, last in zip(
        [0, *(one.last for one in links)], [*(one.first for one in links), len(walked) - 1], strict=True
    ):
        own = slice(first, last + 1)
        marks = np.linspace(walked[first], walked[last], int((walked[last] - walked[first]) / (STEP * eye / 2)) + 2)
        points = np.column_stack([np.interp(marks, walked[own], axis) for axis in guard.path[own].T])
        points = gaussian_filter1d(points, 2 * _ROUNDING / STEP, axis=0, mode="nearest")
        yield places(as_points(points[:, :2]), points[:, 2]), marks
