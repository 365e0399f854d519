"""A route as results hold it: points, and which move takes each stretch of them."""

from dataclasses import dataclass
from typing import Literal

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
