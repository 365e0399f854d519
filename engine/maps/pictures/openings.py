"""Telling a window from a door, by the thin lines that a plan draws at a gap in a wall."""

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Mask, Points
from ...model.plan import Gap
from .shapes import cells_at

_DRAWN = 0.85
_RADII = np.linspace(0.72, 1.08, 19)
"""Of a swing, in widths of its gap. A frame may take up some of that."""
_HINGE_INSETS = (0.0, 0.06, 0.12)
_AROUND = np.array([0, 1, -1, 1j, -1j])
"""A line counts if it is within a pixel."""


@dataclass(frozen=True)
class ThinLines:
    """Points are pixels of the picture, in which the mask begins at `corner`."""

    mask: Mask
    corner: complex = 0j

    def told(self, gap: Gap) -> Gap:
        """A window has lines along it from jamb to jamb. A door has none, or has a swing as well."""
        return replace(gap, kind="window" if self._is_glazed(gap) and not self._has_swing(gap) else "door")

    def _is_glazed(self, gap: Gap) -> bool:
        """By two lines at least, since a door's threshold may be drawn as one."""
        offsets = np.arange(-gap.depth / 2 - 2, gap.depth / 2 + 2.5)[:, None]
        lines = gap.middle + gap.along * (gap.width * np.linspace(-0.42, 0.42, 30) + 1j * offsets)
        is_drawn = cells_at(self.mask, lines - self.corner).mean(axis=1) > _DRAWN
        return bool(np.count_nonzero(np.diff(is_drawn.astype(int), prepend=0) == 1) > 1 or is_drawn.sum() > 3)

    def _has_swing(self, gap: Gap) -> bool:
        """A quarter circle about either jamb, on either face. Each leaf of a double door is half as wide."""
        turns = np.exp(1j * np.linspace(0.25, 1.45, 24))
        for jamb, inward in ((complex(*gap.ends[0]), gap.along), (complex(*gap.ends[1]), -gap.along)):
            for side in (1, -1):
                arc = inward * (turns if side == 1 else turns.conjugate())
                faces = 1j * side * inward * gap.depth * np.linspace(-0.5, 0.5, 5)
                hinges = (jamb + faces[:, None] + inward * gap.width * np.array(_HINGE_INSETS)).ravel()
                radii = gap.width * np.concatenate([_RADII, _RADII / 2])
                if self._share_inked(hinges[:, None, None] + radii[:, None] * arc).max() > 0.95:
                    return True
        return False

    def _share_inked(self, points: Points) -> np.ndarray:
        return cells_at(self.mask, points[..., None] + _AROUND - self.corner).any(axis=-1).mean(axis=-1)
