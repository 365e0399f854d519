"""A region's rough shape: all points within a radius of a segment. Points are complex numbers, x + yi."""

import math

import numpy as np

from ...arrays import Points


def capsule_of(area: float, stretch: float) -> tuple[float, float]:
    """The radius, and half of the segment's length."""
    radius = math.sqrt(area / (math.pi + 4 * (stretch - 1)))
    return radius, radius * (stretch - 1)


def nearest_on(points: Points, middle: Points | complex, arm: Points | complex) -> Points:
    """On the segment from `middle - arm` to `middle + arm`."""
    share = ((points - middle) * np.conj(arm)).real / (np.abs(arm) ** 2 + 1e-12)
    return middle + arm * np.minimum(np.maximum(share, -1), 1)


def apart(middles: Points, arm: complex, others: Points | complex, other_arms: Points | complex) -> np.ndarray:
    """About how far each segment is from each other one."""
    theirs = nearest_on(middles, others, other_arms)
    if not arm:
        return np.abs(middles - theirs)
    own = nearest_on(theirs, middles, arm)
    return np.abs(own - nearest_on(own, others, other_arms))
