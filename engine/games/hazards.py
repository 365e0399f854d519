"""Volumes that kill. Each is taken as the box around its mesh, turned as the mesh is."""

import itertools
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Mask
from .assembly import Assembly
from .player import Player

BELOW_THE_FEET = 0.01
"""In heights of the player."""


@dataclass(frozen=True)
class Hazard:
    name: str
    matrix: Floats
    box: Floats
    """(2, 3), in its own space."""

    @property
    def centre(self) -> Floats:
        return self.matrix[:3, :3] @ self.box.mean(axis=0) + self.matrix[:3, 3]

    @property
    def reach(self) -> float:
        return float(np.abs(self.matrix[:3, :3] * np.ptp(self.box, axis=0)).sum(axis=1).max()) / 2

    @property
    def corners(self) -> Floats:
        """(8, 3)."""
        return np.array(list(itertools.product(*self.box.T))) @ self.matrix[:3, :3].T + self.matrix[:3, 3]

    def holds(self, feet: Floats, player: Player) -> Mask:
        """Whether one who stands at each of these (N, 3) places is in it."""
        inverse = np.linalg.pinv(self.matrix)
        start = feet @ inverse[:3, :3].T + inverse[:3, 3]
        # A pool of lava may be a plane that lies on the floor, so the body is a line from a little below the feet.
        way = inverse[:3, 2] * player.height
        with np.errstate(divide="ignore", invalid="ignore"):
            crossings = (self.box[:, None] - start) / way
        enters = np.nan_to_num(crossings.min(axis=0), nan=-np.inf, posinf=np.inf).max(axis=1)
        leaves = np.nan_to_num(crossings.max(axis=0), nan=np.inf, neginf=-np.inf).min(axis=1)
        return (enters <= leaves) & (enters < 1) & (leaves > -BELOW_THE_FEET)


def hazards_of(assembly: Assembly) -> list[Hazard]:
    volumes = [(actor, part) for actor in assembly.of_kind("hazard") for part in actor.model if len(part.asset.solid)]
    return [Hazard(actor.marker.name, part.matrix, part.asset.box) for actor, part in volumes]
