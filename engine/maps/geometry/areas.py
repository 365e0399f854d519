"""Which connected area of floor is the level, and which others are worth showing as out of reach."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from ...arrays import Floats, Ints, Mask
from ...errors import InputError
from ...threads import in_slices
from .footing import Footing
from .fragments import TOP
from .insides import are_inside

_SMALLEST, _TABLE_TOP, _WALL_TOP = 0.3, 1.2, 0.2
"""The least size to show, in square headrooms; the same for what ends in drops; and its size over its outline."""
_ALONG_WALLS, _LOWEST_SKY = 1.5, 15
"""In headrooms."""
_EAVES = 0.6
"""How far a roof may overhang its walls, in headrooms."""


class Areas:
    """Each array has an entry for each of the footing's areas."""

    def __init__(self, footing: Footing, triangles: Floats) -> None:
        self._footing, self._treads = footing, np.flatnonzero(footing.room)
        self._headroom_in_cells = footing.headroom * footing.columns.tick / footing.columns.grid.cell
        self._area = footing.areas[self._treads]
        self._count = int(self._area.max()) + 1
        self._counts = self._totals(lambda treads, areas: None)
        self._rim_area, self._rim_cells, self._rim_heights, self._rim_offsets = self._rims()
        is_wall = footing.columns.is_solid(
            self._rim_cells, self._rim_heights + footing.step, self._rim_heights + footing.headroom
        )
        self._outlines = np.bincount(self._rim_area, minlength=len(self._counts)).clip(1)
        self._walled = np.bincount(self._rim_area, is_wall, len(self._counts)) / self._outlines
        self._is_open = self._means(lambda treads, _: footing.ceilings[treads] == TOP) > 0.8
        self.is_inside = self._insides(triangles)
        # A roof is as large as the level under it, but ends in drops. It must lose even to a room made of one cube.
        by_size = self._counts * (0.03 + self._walled) ** 2 * np.where(self.is_inside, 0.01, 1)
        discounts = self._bare_discounts()
        # Ground that is passed over for a house must not be passed over for the inside of a solid block.
        self._likelihood = by_size * np.where(self.is_inside, discounts[by_size.argmax()], discounts)
        self._is_backdrop = by_size > by_size[self._likelihood.argmax()]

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

    def is_level(self, area: int, needs_walls: bool) -> bool:
        """Whether it is floor enough to be a level, and no crate's top or inside."""
        is_sizeable = self._counts[area] >= _TABLE_TOP * self._headroom_in_cells**2
        return bool(is_sizeable and not self.is_inside[area] and (self._walled[area] > 0.5 or not needs_walls))

    def backdrop_point(self) -> tuple[float, float, float] | None:
        """A place on the bare ground around the likeliest area, if such ground would otherwise have been chosen."""
        treads = self._treads[self._is_backdrop[self._area]]
        if not len(treads):
            return None
        columns, tread = self._footing.columns, treads[0]
        at = columns.grid.centres(self._footing.cells[tread])
        return float(at.real), float(at.imag), float(columns.metres(self._footing.heights[tread]))

    def others(self, chosen: Sequence[int], with_backdrop: bool = True) -> Ints:
        """The treads of other floors, without roofs, ledges, table tops and the insides of solids."""
        footing, treads = self._footing, self._treads
        headroom = self._headroom_in_cells
        is_top = self._walled < 0.5
        is_sizeable = self._counts >= np.where(is_top, _TABLE_TOP, _SMALLEST) * headroom**2
        is_sizeable &= ~is_top | (self._counts >= _WALL_TOP * headroom * self._outlines)
        over_floor = self._means(lambda own, _: (footing.cells[own - 1] == footing.cells[own]) & footing.room[own - 1])
        # Unlike a roof, a gallery looks down on the level and is open below, or has walls.
        cells, heights, offsets = self._rim_cells, self._rim_heights, self._rim_offsets
        landing = footing.below(cells + offsets * (int(footing.clearance) + 2), heights)
        looks_in = np.isin(footing.areas[landing], chosen) & (footing.ceilings[landing] > heights)
        is_open_below, waist = looks_in.copy(), footing.heights[landing] + footing.headroom // 2
        for inward in range(int(_EAVES * headroom) + 1):
            rims = np.flatnonzero(is_open_below)
            is_open_below[rims] = ~footing.columns.is_solid(
                cells[rims] - inward * offsets[rims], waist[rims], waist[rims]
            )
        looking, open_below = (
            np.bincount(self._rim_area, flags, len(self._counts)) / self._outlines
            for flags in (looks_in, is_open_below)
        )
        is_gallery = (looking > 0.1) & ((open_below > looking / 2) | (self._walled > 0.4))
        shown = is_sizeable & ~self.is_inside & ~(self._is_open & (over_floor > 0.3) & ~is_gallery)
        shown &= with_backdrop | ~self._is_backdrop
        shown[list(chosen)] = False
        return treads[shown[self._area]]

    def _bare_discounts(self) -> Floats:
        """Flat ground under the sky may be only what the level stands on. It counts for the strip along its walls."""
        footing = self._footing
        heights, ceilings, sky = footing.heights, footing.ceilings, _LOWEST_SKY * footing.headroom
        means = self._means(lambda treads, _: heights[treads])
        is_flat = self._means(lambda treads, areas: np.abs(heights[treads] - means[areas]) <= footing.step) > 0.95
        is_under_sky = self._means(lambda own, _: (ceilings[own] == TOP) | (ceilings[own] - heights[own] > sky)) > 0.8
        strip = (_ALONG_WALLS * self._walled * self._outlines + np.sqrt(self._counts)) * self._headroom_in_cells
        return np.where(is_flat & is_under_sky, np.minimum(strip / self._counts, 1), 1)

    def _means(self, measure: Callable[[Ints, Ints], Any]) -> Floats:
        """For each area, of what is measured from some treads and their areas."""
        return self._totals(measure) / self._counts

    def _totals(self, measure: Callable[[Ints, Ints], Any]) -> Floats:
        def total(some: slice) -> Any:
            return np.bincount(self._area[some], measure(self._treads[some], self._area[some]), self._count)

        return np.sum(in_slices(total, len(self._area)), axis=0)

    def _insides(self, triangles: Floats) -> Mask:
        footing, columns = self._footing, self._footing.columns
        sealed = np.flatnonzero((self._walled > 0.9) & ~self._is_open)
        sealed = sealed[np.argsort(-self._counts[sealed], kind="stable")]
        treads = np.empty(len(self._counts), np.intp)
        treads[self._area] = self._treads
        at = columns.grid.centres(footing.cells[treads[sealed]])
        heights = columns.metres(footing.heights[treads[sealed]] + footing.headroom // 2)
        is_inside = np.zeros(len(self._counts), bool)
        is_inside[sealed] = are_inside(triangles, np.column_stack([at.real, at.imag, heights]))
        return is_inside

    def _last_with_room(self, link: Ints, some: slice) -> Ints:
        room = self._footing.room
        return some.start + np.flatnonzero(room[some] > room.take(link[some]))

    def _rims(self) -> tuple[Ints, ...]:
        """Straight out from each area's outline to the floor's edge: the area, the cell beyond, the height, the way."""
        footing, found = self._footing, []
        for link, offset in zip(footing.links, footing.offsets, strict=True):
            tread = np.concatenate(in_slices(partial(self._last_with_room, link), footing.none))
            area = footing.areas[tread]
            for _ in range(int(2 * footing.clearance) + 1):
                tread = np.where(link[tread] == footing.none, tread, link[tread])
            area, tread = area[link[tread] == footing.none], tread[link[tread] == footing.none]
            found.append((area, footing.cells[tread] + offset, footing.heights[tread], np.full(len(area), offset)))
        return tuple(map(np.concatenate, zip(*found, strict=True)))
