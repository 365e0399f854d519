"""Which connected area of floor is the level, and which others are worth showing as out of reach."""

from collections.abc import Sequence

import numpy as np

from ...arrays import Floats, Ints
from ...errors import InputError
from .columns import TOP
from .footing import Footing

_SMALLEST, _WALL_TOP = 0.3, 0.2
"""An area's size in square headrooms; and, under the sky, that size over its outline in headrooms."""


class Areas:
    """Each array has an entry for each of the footing's areas."""

    def __init__(self, footing: Footing) -> None:
        self._footing, self._treads = footing, np.flatnonzero(footing.room)
        self._area = footing.areas[self._treads]
        self._counts = np.bincount(self._area)
        self._rim_area, self._rim_cells, self._rim_heights, self._rim_offsets = self._rims()
        is_wall = footing.columns.is_solid(
            self._rim_cells, self._rim_heights + footing.step, self._rim_heights + footing.headroom
        )
        self._outlines = np.bincount(self._rim_area, minlength=len(self._counts)).clip(1)
        self._walled = np.bincount(self._rim_area, is_wall, len(self._counts)) / self._outlines
        self._faces_up = self._shares(footing.faces_up[self._treads])
        # A roof is as large as the level under it, but ends in drops. The inside of a solid has its floor face down.
        self._likelihood = self._counts * (0.03 + self._walled) ** 2 * (0.1 + self._faces_up)

    def chosen(self, point: Sequence[float] | None) -> int:
        """The area at this X, Y and Z; without a Z, the likeliest there; without a point, the likeliest of all."""
        if point is None:
            return int(self._likelihood.argmax())
        footing, columns = self._footing, self._footing.columns
        headroom = footing.headroom * columns.tick
        apart = np.abs(columns.grid.centres(footing.cells[self._treads]) - complex(*point[:2]))
        near = np.flatnonzero(apart < headroom / 3 + footing.clearance * columns.grid.cell)
        drops = point[2] - columns.metres(footing.heights[self._treads[near]]) if point[2:] else np.zeros(len(near))
        fits = (drops > -headroom / 2.5) & (drops < 1.3 * headroom)
        if not fits.any():
            own = self._treads[self._area == self._likelihood.argmax()]
            tread = own[np.abs(columns.grid.centres(footing.cells[own]) - complex(*point[:2])).argmin()]
            at, z = columns.grid.centres(footing.cells[tread]), columns.metres(footing.heights[tread])
            raise InputError(
                f"There is no room to stand at {', '.join(f'{part:.6g}' for part in point)}; "
                f"choose a start such as {at.real:.6g}, {at.imag:.6g}, {z:.6g}."
            )
        near, drops = near[fits], drops[fits]
        costs = np.hypot(apart[near], np.maximum(-drops, drops / 3)) / headroom
        # A much likelier area is worth a short way more: the floor, say, rather than the table over it.
        return int(self._area[near[(costs - 0.1 * np.log(self._likelihood[self._area[near]])).argmin()]])

    def others(self, chosen: int) -> Ints:
        """The treads of other floors, without roofs, ledges, table tops and the insides of solids."""
        footing, treads = self._footing, self._treads
        headroom = footing.headroom * footing.columns.tick / footing.columns.grid.cell
        is_open = self._shares(footing.ceilings[treads] == TOP) > 0.8
        is_sizeable = self._counts >= np.maximum(
            _SMALLEST * headroom**2, is_open * _WALL_TOP * headroom * self._outlines
        )
        is_over_floor = (
            self._shares((footing.cells[treads - 1] == footing.cells[treads]) & footing.room[treads - 1]) > 0.3
        )
        # A gallery is open to the sky and over floor as well, but looks down into the level.
        landing = footing.below(self._rim_cells + self._rim_offsets * (int(footing.clearance) + 2), self._rim_heights)
        looks_in = (footing.areas[landing] == chosen) & (footing.ceilings[landing] > self._rim_heights)
        overlooks = np.bincount(self._rim_area, looks_in, len(self._counts)) > 0.1 * self._outlines
        shown = is_sizeable & (self._faces_up > 0.5) & (~is_open | overlooks | (~is_over_floor | (self._walled > 0.9)))
        shown[chosen] = False
        return treads[shown[self._area]]

    def _shares(self, flags: np.ndarray) -> Floats:
        return np.bincount(self._area[flags], minlength=len(self._counts)) / self._counts

    def _rims(self) -> tuple[Ints, ...]:
        """Straight out from each area's outline to the floor's edge: the area, the cell beyond, the height, the way."""
        footing, found = self._footing, []
        for link, offset in zip(footing.links, footing.offsets, strict=True):
            tread = self._treads[~footing.room[link[self._treads]]]
            area = footing.areas[tread]
            for _ in range(int(2 * footing.clearance) + 1):
                tread = np.where(link[tread] == footing.none, tread, link[tread])
            area, tread = area[link[tread] == footing.none], tread[link[tread] == footing.none]
            found.append((area, footing.cells[tread] + offset, footing.heights[tread], np.full(len(area), offset)))
        return tuple(map(np.concatenate, zip(*found, strict=True)))
