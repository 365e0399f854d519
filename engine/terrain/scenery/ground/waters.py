"""Shores as smooth lines, rivers in beds between banks, and the ground as both leave it."""

from dataclasses import dataclass
from functools import cached_property

import contourpy
import numpy as np
from scipy import ndimage

from ....arrays import Floats
from ...grid import smoothstep
from ...ground.lines import normals
from ..land import DRY, Land
from .tracks import FAR, Beside, Track, Tracks, eased, step_for

BANK_WIDTH = 1.6
_BANK_HEIGHT = 0.5
_NARROWEST = 0.5
"""Half of a stream's width, in metres."""
_DEEPEST = 2.5
_SHORE_CELLS = 1.7
"""How far to either side of a shore the samples' saw teeth reach."""
_FLATTEST_BEACH = 0.05
_BEACH_HEIGHTS = (1.8, 0.45)
"""Of a sea's, and of a lake's."""
_MOST_POINTS = 7000
"""Along all shores, and again along all rivers."""


@dataclass(frozen=True)
class Watered:
    """At some places: the ground, the water that lies over it or beside it, and the nearest shore and river."""

    height: Floats
    level: Floats
    shore: Beside
    """The land is on its left, and its mark is the region."""
    river: Beside

    @property
    def is_still(self) -> np.ndarray:
        """In a sea or lake."""
        return self.shore.middle < 0

    @cached_property
    def room(self) -> Floats:
        """The distance from any water, as far as it was looked for; negative in it."""
        return np.minimum(self.shore.middle, self.river.edge)


class Waters:
    def __init__(self, land: Land) -> None:
        self._land = land
        cell = land.grid.cell
        self.band = max(_SHORE_CELLS * cell, 4.0)
        self.fade = max(0.7 * cell, 3.0)
        """Beyond a bank, the ground returns to the samples' over so many metres."""
        self.shores = Tracks(self._shore_lines())
        self._rises = Tracks([self._rises_along(shore) for shore in self.shores.all])
        self.rivers = Tracks(self._river_lines())

    def at(self, places: Floats, reach: float = 0.0) -> Watered:
        land = self._land
        height = land.grid.sample(land.height, places).astype(float)
        shore = self._shore_at(places, max(self.band, reach))
        is_near = np.abs(shore.middle) < self.band
        height[is_near] = self._with_beaches(places[is_near], height[is_near], shore.only(is_near))
        river = self.rivers.beside(places, max(BANK_WIDTH + self.fade, reach))
        is_near = river.edge < BANK_WIDTH + self.fade
        height[is_near] = self._with_beds(height[is_near], river.only(is_near), shore.only(is_near))
        is_river = (shore.middle >= 0) & (river.edge < shore.middle)
        return Watered(height, np.where(is_river, river.height, shore.height), shore, river)

    def room(self, places: Floats, reach: float) -> Floats:
        """The distance from any water, if that is within `reach`; negative in it."""
        return np.minimum(self._shore_at(places, max(self.band, reach)).middle, self.rivers.beside(places, reach).edge)

    def beach(self, points: Floats, shore: Beside | None = None) -> Floats:
        """How sandy each of (N, 3) points is, from 0 to 1. The sea's beaches are higher than a lake's."""
        land = self._land
        shore = shore or self._shore_at(points[:, :2], self.band)
        is_sea = [land.world.types[region.type].landform == "sea" for region in land.regions]
        top = np.where(np.array([*is_sea, False])[shore.mark.round().astype(int)], *_BEACH_HEIGHTS)
        return smoothstep(2 - (points[:, 2] - shore.height) / top) * smoothstep(3 - 3 * shore.middle / self.band)

    def rows(self) -> tuple[Floats, Floats]:
        """(N, 2) places for the mesh's vertices, on shores and on rivers."""
        beach = min(self.band / 4, 3.0)
        offsets = (-self.band / 2, -beach, 0, beach, self.band / 2)
        on_shores = [shore.beside(offset) for shore in self.shores.all for offset in offsets]
        on_rivers = []
        for river in self.rivers.all:
            on_rivers += [
                river.plan,
                river.around(river.half_widths, 2),
                river.around(river.half_widths + BANK_WIDTH, 3),
            ]
            is_wide = river.half_widths > 2 * BANK_WIDTH
            on_rivers += [river.beside(side * 0.7 * river.half_widths)[is_wide] for side in (-1, 1)]
        return np.concatenate([np.empty((0, 2)), *on_shores]), np.concatenate([np.empty((0, 2)), *on_rivers])

    def _shore_at(self, places: Floats, reach: float) -> Beside:
        """Far from any shore, the samples tell which side a place is on."""
        land = self._land
        shore = self.shores.beside(places, reach)
        region = land.nearest(land.waters, places)
        is_far = np.abs(shore.middle) > self.band
        is_open_water = is_far & (region != DRY)
        middle = np.where(is_far, np.abs(shore.middle) * np.where(is_open_water, -1, 1), shore.middle)
        height = np.where(is_open_water, land.levels[region], np.where(middle < FAR, shore.height, -FAR))
        return Beside(middle, shore.half_width, height, np.where(is_open_water, region, shore.mark))

    def _with_beaches(self, places: Floats, height: Floats, shore: Beside) -> Floats:
        rises = self._rises.beside(places, self.band)
        share = np.abs(shore.middle) / self.band
        rise = np.where(shore.middle < 0, -rises.mark, rises.height)
        beach = shore.height + rise * (0.4 * share + 0.6 * smoothstep(share))
        blended = beach + (height - beach) * smoothstep(2 * share - 1)
        # The samples may have a tooth of land or of water on the wrong side.
        least = shore.height + _FLATTEST_BEACH * shore.middle * (1 - share)
        return np.where(shore.middle < 0, np.minimum(blended, least), np.maximum(blended, least))

    def _with_beds(self, height: Floats, river: Beside, shore: Beside) -> Floats:
        edge = river.edge
        bed = river.height - river.mark * (1 - (river.middle / river.half_width) ** 4)
        inland = smoothstep(shore.middle / (3 * BANK_WIDTH))
        bank = river.height + _BANK_HEIGHT * np.minimum(edge / BANK_WIDTH, 1)
        banked = height + (bank - height) * (1 - smoothstep((edge - BANK_WIDTH) / self.fade)) * inland
        # Where it meets still water, a river only deepens the ground.
        return np.where(edge < 0, np.where(inland < 1, np.minimum(bed, height), bed), banked)

    def _shore_lines(self) -> list[Track]:
        land = self._land
        grid = land.grid
        contours = contourpy.contour_generator(z=land.waters != DRY, line_type="Separate").lines(0.5)
        cells = [np.asarray(contour)[:, ::-1] for contour in contours]
        lines = [grid.to_metres(own) for own in cells]
        step = step_for(lines, max(grid.cell / 2.5, 2.0), _MOST_POINTS)
        shores = []
        for own, line in zip(cells, lines, strict=True):
            # A contour runs midway between a wet sample and a dry one.
            ends = np.array([np.floor(own[0]), np.ceil(own[0])], int)
            region = int(land.waters[tuple(ends.T)].max())
            plan = eased(line, step, 1.3 * grid.cell, is_ring=bool((line[0] == line[-1]).all()))
            shores.append(Track.even(np.insert(plan, 2, land.levels[region], axis=1), 0, region))
        return shores

    def _rises_along(self, shore: Track) -> Track:
        """Its heights are those of the land behind it, and its marks the depths before it."""
        land = self._land
        level = shore.points[0, 2]

        def beyond(side: int) -> Floats:
            ground = [land.grid.sample(land.height, shore.beside(side * share * self.band)) for share in (0.6, 1)]
            rise = np.maximum(*(side * (own - level) for own in ground)).clip(2 * _FLATTEST_BEACH * self.band)
            return ndimage.gaussian_filter1d(rise, 1.5, mode="nearest")

        return Track(np.column_stack([shore.plan, beyond(1)]), shore.half_widths, beyond(-1))

    def _river_lines(self) -> list[Track]:
        """Their heights are those of the water, and their marks its depth."""
        land = self._land
        cell = land.grid.cell
        step = step_for(land.rivers, max(cell / 2.5, 2.5), _MOST_POINTS)
        rivers: list[Track] = []
        for line in (line.copy() for line in land.rivers if len(line) > 1):
            lowest = self._join(line, rivers)
            line[:, 2] = np.maximum(np.minimum.accumulate(line[:, 2]), lowest)
            x, y, level, half_widths = eased(line, step, max(0.9 * cell, 3.0)).T
            # Water that falls fast needs less room.
            fall = ndimage.gaussian_filter1d(np.abs(np.gradient(level)) / step, 3)
            half_widths = np.maximum(half_widths / (1 + 4 * fall), _NARROWEST)
            depths = np.minimum(0.2 + 0.2 * half_widths, _DEEPEST)
            rivers.append(Track(np.column_stack([x, y, level]), half_widths, depths))
        return rivers

    def _join(self, line: Floats, rivers: list[Track]) -> float:
        """Move its ends into the water that it leaves and meets, if any. Returns the level of the second."""
        land = self._land
        cell = land.grid.cell
        lowest = -np.inf
        for end, inner in ((0, 1), (-1, -2)):
            shore = self._shore_at(line[[end], :2], 2 * cell)
            if shore.middle[0] < 1.5 * cell and (end or abs(line[0, 2] - shore.height[0]) < 1e-4 * land.grid.extent):
                line[end, :2] = self._off_shore(line[end, :2], line[inner, :2])
                line[end, 2] = shore.height[0]
                lowest = shore.height[0] if end else lowest
        if lowest == -np.inf and rivers:
            points = np.concatenate([river.points for river in rivers])
            distances = np.linalg.norm(points[:, :2] - line[-1, :2], axis=1)
            if distances.min() < max(cell, 3.0):
                line[-1, :3] = points[distances.argmin()]
                lowest = line[-1, 2]
        return float(lowest)

    def _off_shore(self, place: Floats, before: Floats) -> Floats:
        """A place in the water that is near this one, since the smooth shore may pass on either side of a sample."""
        shore = min(self.shores.all, key=lambda one: np.linalg.norm(one.plan - place, axis=1).min(), default=None)
        if shore is None:
            return place
        nearest = np.linalg.norm(shore.plan - (place + before) / 2, axis=1).argmin()
        return shore.plan[nearest] - normals(shore.plan)[nearest] * 0.4 * self._land.grid.cell
