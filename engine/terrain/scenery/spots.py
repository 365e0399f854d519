"""The places where a slot's models may stand, and which of them its settings fill.

Blender's modifier does what `Spots.filled` does, so that a setting or a painted mask shows at once.
"""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints
from .slots import CLUMP_EDGE, SlotSettings


@dataclass(frozen=True)
class Instances:
    """places (N, 3); turns (N,) in radians about Z; scales (N,); models (N,)."""

    places: Floats
    turns: Floats
    scales: Floats
    models: Ints


@dataclass(frozen=True)
class Spots:
    """`places` is (N, 3), and the others are (N,)."""

    places: Floats
    turn: Floats
    pick: Floats
    """From 0 to 1 along the slot's models."""
    size: Floats
    """From 0 to 1 along the range of sizes."""
    largest: Floats
    """The scale at which it would touch water, a road or a building."""
    slope: Floats
    """In degrees."""
    mask: Floats
    """What the regions ask for there, from 0 to 1."""
    clump: Floats
    """From 0 in the heart of a clump to 1 between clumps."""
    rank: Floats
    """The density at which it is filled."""

    @classmethod
    def none(cls) -> "Spots":
        return cls(np.empty((0, 3)), *np.empty((len(dataclasses.fields(cls)) - 1, 0)))

    @classmethod
    def joined(cls, parts: Sequence["Spots"]) -> "Spots":
        columns = zip(*(vars(part).values() for part in (cls.none(), *parts)), strict=True)
        return cls(*(np.concatenate(column, dtype=np.float32) for column in columns))

    def only(self, chosen: np.ndarray) -> "Spots":
        return Spots(*(values[chosen] for values in vars(self).values()))

    def filled(self, settings: SlotSettings, paint: Floats | float, model_count: int) -> Instances:
        """`paint` is from -1 for black to 1 for white."""
        wanted = np.clip(np.clip(self.mask + paint, 0, 1) * settings.density, 0, 1)
        clumped = np.clip(((1 + CLUMP_EDGE) * wanted - self.clump) / CLUMP_EDGE, 0, 1)
        least, most = settings.size
        is_filled = self.rank < wanted + settings.clumping * (clumped - wanted)
        own = self.only(is_filled & (self.slope < settings.slope))
        scales = np.minimum(least + (most - least) * own.size, own.largest)
        return Instances(own.places, own.turn, scales, (own.pick * model_count).astype(np.intp))
