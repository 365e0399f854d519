"""Which samples are seen from which nodes, eye to eye."""

import numpy as np

from ...arrays import Ints, Mask
from ...meshes.rays import UP
from .ground import SampledGround

UNSEEN = -1
_RAYS_AT_ONCE = 20_000


class Lookout:
    def __init__(self, ground: SampledGround, reach: float | None) -> None:
        """`reach` is measured on the plan."""
        self.ground = ground
        self._reach = reach
        self._eyes = ground.nodes + ground.eye_height * UP
        self._targets = ground.samples.points + ground.eye_height * UP

    def table(self, nodes: Ints, samples: Ints) -> Mask:
        """(nodes, samples)."""
        eyes, targets = self._eyes[nodes], self._targets[samples]
        if self._reach is None:
            return self.ground.rays.table(eyes, targets)
        sees = np.zeros((len(eyes), len(targets)), bool)
        for row, eye in zip(sees, eyes, strict=True):
            near = np.flatnonzero(np.hypot(*(targets - eye)[:, :2].T) <= self._reach)
            row[near] = self.ground.rays.are_clear(eye, targets[near])
        return sees

    def first_seers(self, nodes: Ints, samples: Ints) -> Ints:
        """For each sample, the place among `nodes` of the first that sees it, or UNSEEN."""
        seers = np.full(len(samples), UNSEEN)
        left, first = np.arange(len(samples)), 0
        while len(left) and first < len(nodes):
            count = max(_RAYS_AT_ONCE // len(left), 1)
            sees = self.table(nodes[first : first + count], samples[left])
            is_seen = sees.any(axis=0)
            seers[left[is_seen]] = first + sees[:, is_seen].argmax(axis=0)
            left, first = left[~is_seen], first + count
        return seers
