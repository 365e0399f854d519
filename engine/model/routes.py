"""A route as results hold it: points, and which move takes each stretch of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..arrays import Floats
from ..documents import optional


@dataclass(frozen=True)
class Stretch:
    """The points of a route from `first` to `last`, which one move takes."""

    move: Literal["walk", "jump", "drop", "link"]
    first: int
    last: int
    style: str | None = optional()
    """`arc` is at a steady speed, `up-and-on` rises before it goes forward, and `step-off` goes slowly over an edge."""
    link: str | None = optional()


def distances_of(points: Floats, stretches: Sequence[Stretch]) -> Floats:
    """How far along the route each point is. A link's ride is not counted."""
    lengths = np.linalg.norm(np.diff(points, axis=0), axis=1)
    for link in (one for one in stretches if one.move == "link"):
        lengths[link.first : link.last] = 0
    return np.append(0, np.cumsum(lengths))
