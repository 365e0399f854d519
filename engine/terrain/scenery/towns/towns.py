"""Where the towns and castles are, and the square and streets of each."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from ....arrays import Floats, Mask, Points, as_pairs, as_points, runs
from ..ground.tracks import Track, Tracks
from ..ground.waters import Waters
from ..land import Land
from .castles import LARGEST, SMALLEST, Castle
from .streets import STEP, grow_streets

TOWN_DENSITY = 0.45
"""Where houses are thicker than this, they are a town."""
MAX_TOWNS = 150
_WIDEST = 400.0
"""A town's radius in metres. Beyond it, houses stand alone."""
_HALF_STREET = 1.7
_COURTYARD = 7.0
_STEEPEST = 0.22
_ROOMY = 48.0
"""Up to this radius, walls stand on the very edge, to leave room for the keep."""
_FROM_WATER = 7.0


@dataclass(frozen=True)
class Township:
    middle: complex
    level: float
    radius: float
    square: float
    """Its square's radius."""
    roads: list[Track]
    """Those parts of the roads that lie in it."""
    streets: list[Track]
    castle: Castle | None

    @property
    def approaches(self) -> list[Track]:
        return [*self.roads, *self.streets]

    @property
    def square_way(self) -> Track:
        x, y = self.middle.real, self.middle.imag
        return Track.even(np.array([[x - 0.2, y, self.level], [x + 0.2, y, self.level]]), self.square)

    @property
    def focus(self) -> complex:
        """On the square's edge, as far as can be from every way out. The landmark stands there."""
        rim = self.middle + self.square * np.exp(2j * np.pi * np.arange(48) / 48)
        ways = as_points(np.concatenate([np.empty((0, 2)), *(way.plan for way in self.approaches)]))
        behind = 2 * rim - self.middle
        # Of equal places, one to the north has the sun on its front.
        room = np.abs(behind[:, None] - ways).min(axis=1, initial=2 * self.square) + 0.2 * (rim - self.middle).imag
        return complex(rim[room.argmax()])


class TownPlanner:
    """`house` is how deep a house is, in metres, and `houses` how thickly they are asked for at each sample."""

    def __init__(self, land: Land, waters: Waters, roads: list[Track], houses: Floats, house: float) -> None:
        self._land = land
        self._waters = waters
        self._roads = roads
        self._road_index = Tracks(roads)
        self._houses = houses
        self._house = house
        self._labels, _ = ndimage.label(houses > TOWN_DENSITY)
        self.count = int(self._labels.max())

    def towns(self) -> list[Township]:
        """The largest first."""
        land = self._land
        sizes = np.bincount(self._labels.ravel())[1:]
        windows = ndimage.find_objects(self._labels)
        masks = [mask for name, mask in land.masks.items() if land.world.types[name].landform == "castle"]
        in_castles = np.concatenate([np.empty(0, int), *(self._labels[mask > 127] for mask in masks)])
        is_castle = np.bincount(in_castles, minlength=self.count + 1)[1:] > sizes / 2
        found = [
            self._town(int(number) + 1, windows[number], is_castle[number])
            for number in np.argsort(-sizes, kind="stable")[:MAX_TOWNS]
        ]
        return [town for town in found if town]

    def _town(self, label: int, window: tuple[slice, ...], is_castle: bool) -> Township | None:
        land, rng = self._land, self._land.rng(1000 + label)
        inside = self._labels[window] == label
        radius = min(float(np.sqrt(inside.sum() / np.pi)) * land.grid.cell, _WIDEST)
        square = float(np.clip(radius / 9, 1.1 * self._house, 1.9 * self._house))
        square = min(square, _COURTYARD) if is_castle else square
        middle, inner = self._middle(inside, window, square)
        if middle is None or radius < square + self._house:
            return None
        walls = float(np.clip(max(0.85 * inner, min(inner, _ROOMY)), SMALLEST, LARGEST))
        roads = self._roads_within(middle, 1.3 * radius)
        lines = [as_points(road.plan) for road in roads]

        def is_open(places: Points) -> Mask:
            pairs = as_pairs(places)
            is_free = (land.grid.sample(self._houses, pairs) > TOWN_DENSITY) & (np.abs(places - middle) < 1.2 * radius)
            is_free &= (land.grid.sample(land.slope, pairs) < _STEEPEST) & land.holds(pairs)
            return is_free & (self._waters.room(pairs, _FROM_WATER) >= _FROM_WATER)

        castle = None
        streets: list[Points]
        if is_castle:
            has_road = any(np.diff(np.abs(line - middle) < walls).any() for line in lines)
            streets = [] if has_road else [middle - 1j * np.arange(0, walls + 4 * STEP, STEP)]
            castle = Castle.around(middle, walls, [*lines, *streets])
        else:
            streets = grow_streets(middle, lines, 2 * self._house + 22, is_open, rng)
        level = float(self._heights(np.array([middle]))[0])
        half_width = min(_HALF_STREET, square / 3)
        tracks = [Track.even(np.column_stack([as_pairs(one), self._heights(one)]), half_width) for one in streets]
        return Township(middle, level, walls if castle else radius, square, roads, tracks, castle)

    def _middle(self, inside: Mask, window: tuple[slice, ...], square: float) -> tuple[complex | None, float]:
        """Deep inside, on dry and level ground, and on a road if one comes near; and how deep that is."""
        land = self._land
        depth = ndimage.distance_transform_edt(np.pad(inside, 1))[1:-1, 1:-1] * land.grid.cell
        cells = np.argwhere(depth >= 0.5 * depth.max())
        cells = cells[:: len(cells) // 2000 + 1]
        places = land.grid.to_metres(cells + np.array([part.start for part in window]))
        merits = depth[tuple(cells.T)] - 2 * self._road_index.beside(places, 60).edge.clip(0, 60)
        merits -= 300 * land.nearest(land.slope, places)
        is_dry = self._waters.room(places, square + _FROM_WATER) >= square + 1
        if not is_dry.any():
            return None, 0.0
        best = int(np.where(is_dry, merits, -np.inf).argmax())
        return complex(*places[best]), float(depth[tuple(cells[best])])

    def _roads_within(self, middle: complex, radius: float) -> list[Track]:
        parts = []
        for road in self._roads:
            is_inside = np.abs(as_points(road.plan) - middle) < radius
            for first, last in runs(is_inside):
                if last - first > 1:
                    parts.append(Track(road.points[first:last], road.half_widths[first:last], road.marks[first:last]))
        return parts

    def _heights(self, places: Points) -> Floats:
        return self._waters.at(as_pairs(places)).height
