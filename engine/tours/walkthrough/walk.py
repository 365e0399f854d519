"""A camera that walks a tour at eye height and at a steady speed."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ...arrays import Floats, Ints
from ...errors import InputError
from ...meshes.rays import Rays
from ...progress import Progress, silent
from ...words import figure
from ..places import Places, coordinates, distances_along
from ..seeing.samples import points_over
from ..tour import Tour
from .detours import with_detours
from .easing import STEP, Easing
from .gaze import GLANCE, Gaze, exact_views

KEYS_A_SECOND, MAX_SECONDS, _MAX_STEPS = 24, 7200, 100_000
_PACE, _FASTEST, _ELBOW_ROOM, _LEAST_ROOM = 0.875, 5, 0.55, 0.2
"""In eye heights, the first two a second."""
_TURN_SECONDS, _RISE_LENGTH, _DIP = 0.4, 0.2, np.radians(-5)
_SAMPLE, _WORTH_A_DETOUR = 0.15, 2.5
"""In square eye heights."""
_ROUNDS, _MOST_SAMPLES, _LEAST_SECONDS = 3, 30_000, 8.0


@dataclass(frozen=True)
class Walk:
    """One entry for each key. Angles are radians; a heading runs on past a full turn."""

    eyes: Floats
    headings: Floats
    pitches: Floats
    walked: Floats
    """How far along its tour the walk has come."""

    @property
    def times(self) -> Floats:
        return np.arange(len(self.eyes)) / KEYS_A_SECOND


def walk_through(
    tour: Tour, eye: float, radius: float, speed: float | None, progress: Progress = silent, rays: Rays | None = None
) -> tuple[list[Walk], float]:
    """A walk for each guard, and about what share of the floor comes into their pictures.

    `radius` is the room that the tour already leaves beside walls. `rays` are for a level with heights.
    """
    speed = checked_speed(
        speed, eye, sum(patrol.length for patrol in tour.patrols), "set the map's scale, or tour a part"
    )
    easing, unseen = Easing(tour.ground, eye, max(_ELBOW_ROOM * eye - radius, _LEAST_ROOM * eye)), tour.sight.unseen()
    samples = points_over(unseen, np.clip(unseen.total_area / (_SAMPLE * eye**2), 100, _MOST_SAMPLES))
    area = unseen.total_area / eye**2 / len(samples)
    gaze = Gaze(partial(exact_views, tour.sight, samples), len(samples), area, eye, rays)
    routes = [(one.path, distances_along(one.path)) for one in tour.patrols]
    for turn in range(_ROUNDS):
        walks, shown = [], np.zeros(len(samples), np.intp)
        for number, route in enumerate(routes):
            progress((turn + number / len(routes)) / _ROUNDS, "Smoothing the walk")
            spots, walked = easing.eased(*route)
            gliding = gaussian_filter1d(spots["z"], 4 * _RISE_LENGTH / STEP, mode="nearest")
            walk, own = walk_along(spots, walked, gaze, eye, speed, heights=gliding)
            walks.append(walk)
            shown += own
        missed, before = np.flatnonzero(shown == 0), sum(distances_along(path)[-1] for path, _ in routes)
        for number, route in enumerate(routes if turn < _ROUNDS - 1 else ()):
            fewest = max(_WORTH_A_DETOUR / area, 2)
            routes[number], left = with_detours(tour.ground, tour.sight, route, samples.among(missed), fewest, eye)
            missed = missed[left]
        if np.isclose(sum(distances_along(path)[-1] for path, _ in routes), before, rtol=0, atol=eye / 2):
            break
    return walks, float(np.mean(shown > 0))


def checked_speed(speed: float | None, eye: float, length: float, advice: str) -> float:
    """`advice` says how to shorten the tour."""
    speed = speed or _PACE * eye
    if length > _MAX_STEPS * STEP * eye:
        raise InputError(f"A tour of {figure(length)} m is too long to walk through; {advice}.")
    if speed > _FASTEST * eye:
        raise InputError(f"The camera would cut corners; keep its speed under {figure(_FASTEST * eye)} m a second.")
    if length > MAX_SECONDS * speed:
        least = figure(1.01 * length / MAX_SECONDS)
        raise InputError(
            f"The walk would take over {MAX_SECONDS // 3600} hours; raise its speed to {least} m a second."
        )
    return speed


def walk_along(
    spots: Places,
    walked: Floats,
    gaze: Gaze,
    eye: float,
    speed: float,
    least_seconds: float | None = None,
    heights: Floats | None = None,
) -> tuple[Walk, Ints]:
    """Also how often each of the gaze's samples is in the picture. The feet glide at `heights`, if those are given."""
    gliding = spots.copy()
    gliding["z"] = spots["z"] if heights is None else heights
    along = distances_along(gliding)
    # After a very short walk, or none, the walker stands and looks around.
    seconds = max(along[-1] / speed, least_seconds or _LEAST_SECONDS)
    keys, glances = np.arange(int(seconds * KEYS_A_SECOND) + 2) / KEYS_A_SECOND, np.arange(0, seconds + GLANCE, GLANCE)
    eyes = np.column_stack([np.interp(keys * speed, along, values) for values in coordinates(gliding).T])
    chosen, shown = gaze.along(spots[np.searchsorted(along, glances * speed).clip(max=len(spots) - 1)])
    headings = gaussian_filter1d(np.interp(keys, glances, chosen), _TURN_SECONDS * KEYS_A_SECOND, mode="nearest")
    # On stairs the head tips toward the steps to come.
    onward = eyes[(np.arange(len(eyes)) + 3 * KEYS_A_SECOND // 2).clip(max=len(eyes) - 1)] - eyes
    slopes = np.arctan2(onward[:, 2], np.hypot(*onward.T[:2]) + 1e-9 * eye)
    facing = np.cos(headings - np.arctan2(onward[:, 1], onward[:, 0]))
    pitches = _DIP + 0.65 * gaussian_filter1d(slopes * facing, _TURN_SECONDS * KEYS_A_SECOND, mode="nearest")
    return Walk(eyes + np.array([0, 0, eye]), headings, pitches, np.interp(keys * speed, along, walked)), shown
