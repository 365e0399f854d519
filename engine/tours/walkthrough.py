"""A camera that walks a tour at eye height and at a steady speed."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ..arrays import Floats
from ..errors import InputError
from ..progress import Progress, silent
from ..words import figure
from .easing import STEP, Easing
from .gaze import GLANCE, gazes
from .patrols import Patrol
from .places import coordinates, distances_along
from .tour import Tour

KEYS_A_SECOND, MAX_SECONDS, _MAX_STEPS = 24, 7200, 100_000
_PACE, _ELBOW_ROOM, _LEAST_ROOM = 0.875, 0.55, 0.2
"""In eye heights, the first a second."""
_TURN_SECONDS, _RISE_LENGTH, _DIP = 0.4, 0.2, np.radians(-5)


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


def walk_through(tour: Tour, eye: float, radius: float, speed: float | None, progress: Progress = silent) -> list[Walk]:
    """One for each guard. `radius` is the room that the tour already leaves beside walls."""
    speed, length = speed or _PACE * eye, sum(patrol.length for patrol in tour.patrols)
    if length > _MAX_STEPS * STEP * eye:
        raise InputError(
            f"A tour of {figure(length)} m is too long to walk through; set the map's scale, or tour a part."
        )
    if length > MAX_SECONDS * speed:
        least = figure(1.01 * length / MAX_SECONDS)
        raise InputError(
            f"The walk would take over {MAX_SECONDS // 3600} hours; raise its speed to {least} m a second."
        )
    easing, walks = Easing(tour.ground, eye, max(_ELBOW_ROOM * eye - radius, _LEAST_ROOM * eye)), []
    for number, patrol in enumerate(tour.patrols):
        progress(number / len(tour.patrols), "Smoothing the walk")
        walks.append(_walk(tour, patrol, easing, eye, speed))
    return walks


def _walk(tour: Tour, patrol: Patrol, easing: Easing, eye: float, speed: float) -> Walk:
    spots, walked = easing.eased(patrol.path)
    if not patrol.length:
        # All is seen from the start, so the walker turns once on the spot.
        turn = np.linspace(0, 2 * np.pi, 8 * KEYS_A_SECOND)
        return Walk(
            np.tile(coordinates(spots)[0] + np.array([0, 0, eye]), (len(turn), 1)), turn, turn * 0 + _DIP, turn * 0
        )
    gliding = spots.copy()
    gliding["z"] = gaussian_filter1d(spots["z"], _RISE_LENGTH / STEP, mode="nearest")
    along = distances_along(gliding)
    at = np.linspace(0, along[-1], max(round(along[-1] / speed * KEYS_A_SECOND), 1) + 1)
    eyes = np.column_stack([np.interp(at, along, values) for values in coordinates(gliding).T]) + np.array([0, 0, eye])

    glances = np.linspace(0, along[-1], int(along[-1] / speed / GLANCE) + 2)
    chosen = gazes(tour.sight, spots[np.searchsorted(along, glances).clip(max=len(spots) - 1)], eye)
    headings = gaussian_filter1d(np.interp(at, glances, chosen), _TURN_SECONDS * KEYS_A_SECOND, mode="nearest")
    # On stairs the head tips toward the steps to come.
    onward = eyes[(np.arange(len(eyes)) + 3 * KEYS_A_SECOND // 2).clip(max=len(eyes) - 1)] - eyes
    slopes = np.arctan2(onward[:, 2], np.hypot(*onward.T[:2]) + 1e-9 * eye)
    facing = np.cos(headings - np.arctan2(onward[:, 1], onward[:, 0]))
    pitches = _DIP + 0.65 * gaussian_filter1d(slopes * facing, _TURN_SECONDS * KEYS_A_SECOND, mode="nearest")
    return Walk(eyes, headings, pitches, np.interp(at, along, walked))
