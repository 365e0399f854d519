"""Where each building stands: facing its street or square, on dry and level ground, and apart from the others."""

from dataclasses import dataclass

import numpy as np
import shapely

from ....arrays import Floats, Points, as_pairs, as_points
from ...ground.lines import stations
from ..assets import FilledSlot
from ..footprints import GroundPlots
from ..ground.fine_mesh import FineMesh
from ..spots import Spots
from .towns import Township

BUILDINGS = ("keeps", "landmarks", "houses", "props")
"""In the order in which they claim their ground."""
_SETBACK = 0.7
_MOST_LONE_HOUSES = 5000
_LONE_AREA = 2500.0
"""Square metres for each house outside a town, at a density of 1."""
_PROBES = np.argwhere(np.ones((5, 5))) / 2 - 1
_SMALL_PROP = 1.4
"""The radius in metres of one that fits beside a street."""


@dataclass(frozen=True)
class _Wish:
    """A building whose front has its middle at `front`, and faces this way."""

    slot: str
    model: int
    scale: float
    front: complex
    facing: complex
    clump: float = 0.0
    is_on_square: bool = False
    only_one_at: complex | None = None
    """Of those that share this, only the first that fits is built."""


class Plotter:
    """`houses` is how thickly the regions ask for them at each sample, and `paint` what the artist adds to that."""

    def __init__(self, fine: FineMesh, slots: dict[str, FilledSlot], houses: Floats, paint: Floats | None) -> None:
        self._fine = fine
        self._slots = slots
        self._houses = houses
        self._wanted = houses if paint is None else houses + paint.clip(0)
        self._rng = fine.land.rng(3)

    def plots(self, towns: list[Township], taken: GroundPlots) -> tuple[dict[str, Spots], GroundPlots]:
        """And all the ground that is then taken."""
        land = self._fine.land
        wishes = [wish for town in towns for wish in self._of_town(town)] + self._lone_houses(towns)
        wishes.sort(key=lambda wish: BUILDINGS.index(wish.slot))
        if not wishes:
            return dict.fromkeys(BUILDINGS, Spots.none()), taken
        origins, footprints = self._placed(wishes)
        probes = footprints.at(_PROBES).reshape(-1, 2)
        heights = self._fine.surface(probes).height.reshape(len(wishes), -1)
        slopes = np.degrees(np.arctan(np.ptp(heights, axis=1) / (2 * np.hypot(*footprints.halves.T))))
        is_fit = slopes < [self._slots[wish.slot].settings.slope for wish in wishes]
        is_free = (self._fine.room(probes, 1.0) > 0.15) & land.holds(probes)
        is_fit &= is_free.reshape(heights.shape).all(axis=1) | np.array([wish.is_on_square for wish in wishes])
        is_house = np.array([wish.slot == "houses" for wish in wishes])
        is_fit &= ~is_house | (land.nearest(self._wanted, as_pairs(origins)) > 0.01)
        is_fit &= self._is_off_ways(footprints, towns)
        is_fit[shapely.STRtree(footprints.outlines(0.1)).query(taken.outlines(0), "intersects")[1]] = False
        is_fit = _apart(footprints, _first_of_each(wishes, is_fit))
        counts = np.array([len(self._slots[wish.slot].models) for wish in wishes])
        spots = Spots(
            places=np.column_stack([as_pairs(origins), heights.min(axis=1) - 0.02]),
            turn=np.angle(footprints.axes),
            pick=(np.array([wish.model for wish in wishes]) + 0.5) / counts,
            size=np.array([self._share_of_sizes(wish) for wish in wishes]),
            largest=np.array([wish.scale for wish in wishes]),
            slope=slopes,
            mask=np.where(is_house, land.nearest(self._houses, as_pairs(origins)), 1),
            clump=np.array([wish.clump for wish in wishes]),
            rank=self._rng.random(len(wishes)),
        )
        slots = np.array([wish.slot for wish in wishes])
        kept = GroundPlots(footprints.middles[is_fit], footprints.axes[is_fit], footprints.halves[is_fit])
        found = {slot: Spots.joined([spots.only(is_fit & (slots == slot))]) for slot in BUILDINGS}
        return found, GroundPlots.joined([taken, kept])

    def _of_town(self, town: Township) -> list[_Wish]:
        outward = (town.focus - town.middle) / town.square
        slot = "keeps" if town.castle else "landmarks"
        model, scale = self._model(slot)
        # If its best place is no good, the others round the square are tried in turn.
        turns = [outward * np.exp(0.3j * step) for step in sorted(range(-10, 11), key=abs)]
        wishes = [
            _Wish(slot, model, scale, town.middle + (town.square + _SETBACK) * way, -way, only_one_at=town.middle)
            for way in turns
        ]
        rim = town.middle + town.square * np.exp(2j * np.pi * np.linspace(0, 1, 40))
        wishes += self._row(town, rim, _SETBACK + 0.4, -1)
        for way in town.approaches:
            line = as_points(way.plan)
            # From the square outward, so that any gap falls at the town's edge.
            line = line if abs(line[0] - town.middle) < abs(line[-1] - town.middle) else line[::-1]
            for side in (-1, 1):
                wishes += self._row(town, line, float(way.half_widths[0]) + _SETBACK, side)
                wishes += self._street_props(town, line, float(way.half_widths[0]), side)
        if town.castle:
            inner = town.radius * np.cos(np.pi / 6) - 2
            wishes = [wish for wish in wishes if abs(wish.front - town.middle) < inner]
        return wishes + self._square_props(town)

    def _row(self, town: Township, line: Points, setback: float, side: int) -> list[_Wish]:
        """Houses along one side of a line; 1 is its left."""
        along, ways = stations(as_pairs(line)), np.gradient(line)
        wishes = []
        done = 0.0
        while done < along[-1]:
            model, scale = self._model("houses")
            width = float(np.ptp(self._slots["houses"].models[model].box[:, 0])) * scale
            place = complex(np.interp(done + width / 2, along, line))
            outward = side * 1j * np.exp(1j * np.angle(np.interp(done + width / 2, along, ways)))
            share = min(abs(place - town.middle) / town.radius, 1.1) ** 2
            # Gardens widen toward the edge of the town.
            front = place + outward * (setback + self._rng.uniform(0, 0.5 + 2 * share))
            wishes.append(_Wish("houses", model, scale, front, -outward, share))
            done += width + self._rng.uniform(0.5, 1.2 + 6 * share)
        return wishes

    def _street_props(self, town: Township, line: Points, half_width: float, side: int) -> list[_Wish]:
        slot = self._slots["props"]
        small = np.flatnonzero(slot.radii * slot.settings.size[1] < _SMALL_PROP)
        chosen = np.flatnonzero((self._rng.random(len(line)) < 0.28) & (np.abs(line - town.middle) < 0.6 * town.radius))
        outward = side * 1j * np.exp(1j * np.angle(np.gradient(line)))
        return [
            self._wish(
                "props", line[place] + outward[place] * (half_width + 0.2), -outward[place], self._rng.choice(small)
            )
            for place in (chosen if len(small) else ())
        ]

    def _square_props(self, town: Township) -> list[_Wish]:
        """Each model in turn, between the ways that cross the square."""
        slot = self._slots["props"]
        ways = as_points(np.concatenate([np.empty((0, 2)), *(way.plan for way in town.approaches)]))
        wishes: list[_Wish] = []
        for turn in np.arange(22) * 2.4:
            outward = np.exp(1j * turn)
            model = len(wishes) % len(slot.models)
            radius = slot.radii[model] * slot.settings.size[1]
            middle = town.middle + outward * (town.square - radius - self._rng.uniform(0.3, 0.3 * town.square))
            is_clear = np.abs(ways - middle).min(initial=np.inf) > radius + 2.6 and abs(middle - town.focus) > 5
            if is_clear and radius < town.square / 3:
                wishes.append(self._wish("props", middle - 0.6 * radius * outward, -outward, model, True))
        return wishes

    def _lone_houses(self, towns: list[Township]) -> list[_Wish]:
        """Where a region asks for too few to be a town. Each faces downhill."""
        land = self._fine.land
        count = int(min(land.grid.extent**2 / _LONE_AREA, 100 * _MOST_LONE_HOUSES))
        places = land.rng(4).uniform(-0.5, 0.5, (count, 2)) * land.grid.extent
        places = places[land.nearest(self._wanted, places) > 0.01]
        for town in towns:
            reach = (2.5 if town.castle else 1.4) * town.radius + 2 * land.grid.cell
            places = places[np.abs(as_points(places) - town.middle) > reach]
        places = places[:_MOST_LONE_HOUSES]
        east, north = (land.grid.sample(land.height, places + step) for step in np.eye(2))
        here = land.grid.sample(land.height, places)
        downhill = np.exp(1j * np.angle(here - east + 1j * (here - north)))
        clumps = self._rng.random(len(places))
        return [
            _Wish("houses", *self._model("houses"), place, facing, clump)
            for place, facing, clump in zip(as_points(places), downhill, clumps, strict=True)
        ]

    def _model(self, slot: str) -> tuple[int, float]:
        own = self._slots[slot]
        return int(self._rng.integers(len(own.models))), float(
            self._rng.uniform(min(own.settings.size), max(own.settings.size))
        )

    def _wish(
        self, slot: str, front: complex, facing: complex, model: int | None = None, is_on_square: bool = False
    ) -> _Wish:
        any_model, scale = self._model(slot)
        return _Wish(slot, any_model if model is None else int(model), scale, front, facing, 0.0, is_on_square)

    def _share_of_sizes(self, wish: _Wish) -> float:
        least, most = self._slots[wish.slot].settings.size
        return (wish.scale - least) / (most - least) if most != least else 0.0

    def _placed(self, wishes: list[_Wish]) -> tuple[Points, GroundPlots]:
        """Each one's origin and footprint. A model faces its own -Y."""
        boxes = np.array([self._slots[wish.slot].models[wish.model].box[:, :2] * wish.scale for wish in wishes])
        halves = (boxes[:, 1] - boxes[:, 0]) / 2
        facings = np.array([wish.facing for wish in wishes])
        middles = np.array([wish.front for wish in wishes]) - facings * halves[:, 1]
        axes = 1j * facings
        return middles - axes * as_points(boxes.mean(axis=1)), GroundPlots(middles, axes, halves)

    def _is_off_ways(self, footprints: GroundPlots, towns: list[Township]) -> np.ndarray:
        """A narrow street could pass between the probes of a large building."""
        lines = [
            shapely.LineString(way.plan).buffer(way.half_widths[0], 2) for town in towns for way in town.approaches
        ]
        is_off = np.ones(len(footprints.middles), bool)
        is_off[shapely.STRtree(footprints.outlines(0)).query(np.array(lines, object), "intersects")[1]] = False
        return is_off


def _first_of_each(wishes: list[_Wish], is_fit: np.ndarray) -> np.ndarray:
    firsts = {wishes[number].only_one_at: number for number in np.flatnonzero(is_fit)[::-1]}
    return is_fit & [wish.only_one_at is None or firsts.get(wish.only_one_at) == at for at, wish in enumerate(wishes)]


def _apart(footprints: GroundPlots, is_fit: np.ndarray) -> np.ndarray:
    """Of two that overlap, the first stays."""
    outlines = footprints.outlines(0.1)
    tree = shapely.STRtree(outlines)
    is_fit = is_fit.copy()
    pairs = tree.query(outlines, "intersects").T
    for first, second in sorted(pairs[(pairs[:, 0] < pairs[:, 1]) & is_fit[pairs].all(axis=1)].tolist()):
        if is_fit[first]:
            is_fit[second] = False
    return is_fit
