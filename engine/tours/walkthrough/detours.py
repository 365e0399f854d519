"""A tour sees a room from its doorway in an instant. A person has to step inside to take it in."""

import numpy as np

from ...arrays import Mask
from ..seeing.mesh import Viewpoints
from ..seeing.sight import Sight
from ..seeing.witnesses import sightlines
from ..walking.ground import Ground
from .easing import Route, subdivided

_STEPS_IN = np.outer([0.7, 1.3, 2.0], np.exp(0.125j * np.pi * (np.arange(16) + 0.5))).ravel()
_ASIDE = np.cos(np.radians(70))
_APART, _ELBOW = 2.5, 0.35 * np.exp(0.5j * np.pi * np.arange(4))
"""In eye heights, like the steps."""


def with_detours(
    ground: Ground, sight: Sight, route: Route, missed: Viewpoints, fewest: float, eye: float
) -> tuple[Route, Mask]:
    """With a short way out and back wherever that faces `fewest` of the missed points or more; and which are left."""
    anchors, walked = subdivided(ground, route, eye)
    seen_by, left = sightlines(sight.mesh, sight.eyes(anchors), missed).astype(float), np.ones(len(missed))
    # An earlier detour is where the walk gets no farther along the tour.
    earlier, tips = walked[1:][np.diff(walked) == 0], {}
    is_free = np.abs(walked[:, None] - earlier).min(axis=1, initial=np.inf) > _APART * eye
    while (gains := seen_by @ left * is_free).max() >= fewest:
        anchor = int(gains.argmax())
        is_free &= np.abs(walked - walked[anchor]) > _APART * eye
        # Aside from the path, for nobody paces up and down it.
        along = np.angle(anchors["at"][np.clip([anchor - 2, anchor + 2], 0, len(anchors) - 1)] - anchors["at"][anchor])
        along = along[[anchor > 0, anchor < len(anchors) - 1]]
        steps = _STEPS_IN[(np.cos(np.angle(_STEPS_IN)[:, None] - along) < _ASIDE).all(axis=1)]
        origins = np.repeat(anchors[[anchor]], len(steps))
        trials = ground.under(origins["at"] + eye * steps, origins["z"])
        trials = trials[ground.is_clear(origins, trials)]
        if not len(trials):
            continue
        views, aside = sightlines(sight.mesh, sight.eyes(trials), missed).astype(float), np.repeat(trials, len(_ELBOW))
        aside["at"] += eye * np.tile(_ELBOW, len(trials))
        # Best is a way that leads toward what was missed, and ends with room to turn in.
        own = missed.points[seen_by[[anchor]].indices[left[seen_by[[anchor]].indices] > 0]] - anchors["at"][anchor]
        toward = np.cos(np.angle((trials["at"] - anchors["at"][anchor])[:, None] / own)).mean(axis=1)
        room, far = (
            ground.has(aside).reshape(len(trials), -1).mean(axis=1),
            np.abs(trials["at"] - anchors["at"][anchor]),
        )
        best = int((views @ left * (2 + toward) * (1 + room) * (8 + far / eye)).argmax())
        if (views @ left)[best] >= fewest:
            tips[anchor], left[views[[best]].indices] = trials[best], 0
    counts = np.array([3 if anchor in tips else 1 for anchor in range(len(anchors))])
    longer, firsts = np.repeat(anchors, counts), np.cumsum(counts) - counts
    for anchor, tip in tips.items():
        longer[firsts[anchor] + 1] = tip
    # A walk that does not come back to its start may end inside the last room.
    ends_inside = len(anchors) - 1 in tips and (len(anchors) == 1 or anchors[0] != anchors[-1])
    kept = slice(len(longer) - ends_inside)
    return (longer[kept], np.repeat(walked, counts)[kept]), left > 0
