"""Cameras at eye height: on a road, in a town, on a shore and at a summit. Each is the most scenic of many."""

import numpy as np
from scipy import ndimage

from ...arrays import Floats, Ints, Points, as_pairs, as_points
from ..ground.lines import stations
from ..result import EyeView
from .ground.fine_mesh import FineMesh
from .ground.tracks import Track
from .land import DRY, Land
from .slots import EYE_HEIGHT, SUN_HEADING, SUN_HEIGHT
from .towns.towns import Township

_RAYS = np.radians(np.linspace(-30, 30, 7))
_STEPS = 36
_CANDIDATES = 300
_AHEAD = 22.0
"""Metres along a road to where one looks."""
_SHARP = 0.2
_STEP_BACK = 3.5
_FROM_SQUARE = 4.0
_CLEARING = 45.0
"""No tree stands in a view for so many metres."""


def in_the_way(view: EyeView, places: Floats, radius: float, is_tall: bool) -> Ints:
    """Those of (N, 2) things that would block it."""
    x, y, _ = view.position
    near = np.flatnonzero(np.abs(places[:, 0] - x) < _CLEARING + radius)
    local = (as_points(places[near]) - complex(x, y)) / np.exp(1j * np.radians(view.heading))
    is_ahead = (local.real > 0) & (local.real < (_CLEARING if is_tall else 6))
    return near[(np.abs(local) < radius + 1.5) | (is_ahead & (np.abs(local.imag) < radius + 0.25 * local.real))]


class ViewFinder:
    def __init__(self, fine: FineMesh, trees: Floats, houses: Floats) -> None:
        self._fine = fine
        self._land: Land = fine.land
        self._trees = trees
        self._houses = houses

    def views(self, roads: list[Track], shores: list[Track], towns: list[Township]) -> list[EyeView]:
        """One is left out if the terrain has no such place."""
        found = [self._on_a_road(roads), self._in_a_town(towns), self._on_a_shore(shores), self._at_a_summit()]
        return [view for view in found if view]

    def _on_a_road(self, roads: list[Track]) -> EyeView | None:
        places, facings, merits = self._along(roads)
        if not len(places):
            return None
        is_in_town = self._land.nearest(self._houses, as_pairs(places)) > 0.05
        # A town that is close by makes the best picture.
        ahead = places[:, None] + facings[:, None] * np.array([60, 100, 160])
        houses = self._land.nearest(self._houses, as_pairs(ahead.ravel())).reshape(ahead.shape)
        return self._best("Road", places, facings, merits - 3 * is_in_town + 0.5 * houses.max(axis=1), 2)

    def _in_a_town(self, towns: list[Township]) -> EyeView | None:
        if not towns:
            return None
        town = max(towns, key=lambda one: (one.castle is None, len(one.streets)))
        places, facings, merits = self._along(town.approaches)
        # From the mouth of a street, across the square to its landmark.
        toward = town.focus - places
        is_across = np.cos(np.angle((town.focus - town.middle) / (town.middle - places + 1e-6)))
        from_square = np.abs(np.abs(places - town.middle) - town.square - _FROM_SQUARE)
        merits += 4 * np.cos(np.angle(toward / facings)) + 5 * is_across - from_square / 2
        blended = facings + toward / np.abs(toward).clip(1e-6)
        return self._best("Town", places, blended / np.abs(blended).clip(1e-6), merits, 11)

    def _on_a_shore(self, shores: list[Track]) -> EyeView | None:
        if not shores:
            return None
        stride = sum(len(shore.points) for shore in shores) // _CANDIDATES + 1
        places = as_points(np.concatenate([shore.beside(4.0) for shore in shores])[::stride])
        inland = as_points(np.concatenate([shore.left for shore in shores])[::stride])
        is_steep = self._fine.surface(as_pairs(places)).slope > 0.3
        is_wet = self._fine.room(as_pairs(places), 2) < 1
        # Along the shore, and a little out to the water.
        facings = np.concatenate([inland * np.exp(1j * np.radians(turn)) for turn in (112, -112)])
        return self._best("Shore", np.tile(places, 2), facings, np.tile(-2.0 * is_steep - 9 * is_wet, 2), 1)

    def _at_a_summit(self) -> EyeView | None:
        land = self._land
        is_top = (land.height == ndimage.maximum_filter(land.height, 7)) & (land.waters == DRY)
        cells = np.argwhere(is_top)
        cells = cells[np.argsort(-land.height[is_top], kind="stable")[:25]]
        if not len(cells):
            return None
        facings = np.exp(2j * np.pi * np.arange(16) / 16)
        # A few steps back, so that the top itself is the foreground; but a sharp one would show as a pyramid.
        fall = (land.height - ndimage.uniform_filter(land.height, 3))[tuple(cells.T)] / land.grid.cell
        back = np.where(fall < _SHARP, _STEP_BACK, 0)
        places = (as_points(land.grid.to_metres(cells))[:, None] - np.outer(back, facings)).ravel()
        rise = np.repeat(land.height[tuple(cells.T)] - land.height.max(), len(facings))
        is_wet = self._fine.room(as_pairs(places), 2) < 0.5
        is_wet |= ~land.holds(as_pairs(places))
        merits = 3.5 * rise / max(float(land.height.max() - np.median(land.height)), 1) - 9 * is_wet
        return self._best("Summit", places, np.tile(facings, len(cells)), merits, -10)

    def _along(self, ways: list[Track]) -> tuple[Points, Points, Floats]:
        """Places on these ways, the way ahead in both senses, and a merit for each that is off a bridge and level."""
        stride = sum(len(way.points) for way in ways) // _CANDIDATES + 1
        places, facings, merits = [np.empty(0, complex)], [np.empty(0, complex)], [np.empty(0)]
        for way in ways:
            along, plan = stations(way.plan), as_points(way.plan)
            for sense in (1, -1):
                there = along + sense * _AHEAD
                gaps = np.interp(there, along, plan) - plan
                climb = np.abs(np.interp(there, along, way.points[:, 2]) - way.points[:, 2]) / _AHEAD
                chosen = np.flatnonzero(np.abs(gaps) > 1)[::stride]
                places.append(plan[chosen])
                facings.append(gaps[chosen] / np.abs(gaps[chosen]))
                merits.append((np.abs(gaps) / _AHEAD - 9 * way.marks - 2 * climb)[chosen])
        return np.concatenate(places), np.concatenate(facings), np.concatenate(merits)

    def _best(self, name: str, places: Points, facings: Points, merits: Floats, pitch: float) -> EyeView | None:
        if not len(places):
            return None
        eyes = self._fine.surface(as_pairs(places)).height + EYE_HEIGHT
        best = int(
            (merits + self._scenic(places, eyes, facings, pitch < 0) - 1.5 * self._is_shaded(places, eyes)).argmax()
        )
        x, y, z = np.round([places[best].real, places[best].imag, eyes[best]], 3).tolist()
        return EyeView(name, (x, y, z), round(float(np.degrees(np.angle(facings[best]))), 2), pitch)

    def _is_shaded(self, places: Points, eyes: Floats) -> np.ndarray:
        """By the land."""
        land = self._land
        distances = np.geomspace(5, land.grid.extent / 4, _STEPS)
        sunward = places[:, None] + distances * np.exp(1j * np.radians(SUN_HEADING))
        ground = land.grid.sample(land.height, as_pairs(sunward.ravel())).reshape(sunward.shape)
        return (ground - eyes[:, None] > 0.75 * distances * np.tan(np.radians(SUN_HEIGHT))).any(axis=1)

    def _scenic(self, places: Points, eyes: Floats, facings: Points, looks_down: bool) -> Floats:
        """A good view is open, has some water, a town and high land far off, and has the sun behind or beside it."""
        land = self._land
        distances = np.geomspace(min(6, land.grid.extent / 50), 0.7 * land.grid.extent, _STEPS)
        # (place, ray, step)
        targets = places[:, None, None] + (facings[:, None] * np.exp(1j * _RAYS))[..., None] * distances
        pairs = as_pairs(targets.ravel())
        samples = land.grid.samples_at(pairs).reshape(targets.shape)
        is_on_map = np.abs(pairs).max(axis=1).reshape(targets.shape) < land.grid.extent / 2
        waters = land.waters.ravel()[samples]
        ground = np.fmax(land.grid.sample(land.height, pairs).reshape(targets.shape), land.levels[waters])
        rises = np.where(is_on_map, (ground - eyes[:, None, None]) / distances, -9)
        is_seen = is_on_map & (rises >= np.maximum.accumulate(rises, axis=2) - 0.004)
        is_far, is_close = distances > land.grid.extent / 20, distances < 90
        far_land = (is_seen & (waters == DRY))[..., is_far].mean(axis=(1, 2))
        water = (is_seen & (waters != DRY)).mean(axis=(1, 2))
        town = (is_seen * self._houses.ravel()[samples] * (distances < 900)).mean(axis=(1, 2))
        skyline = rises[..., is_far].max(axis=2).clip(0, 0.2).mean(axis=1)
        walled_in = rises[..., is_close].max(axis=2).clip(0).mean(axis=1)
        wooded = self._trees.ravel()[samples][..., is_close].mean(axis=(1, 2))
        shows_border = (~is_on_map[..., :-4] & (waters[..., :-4] == DRY)).any(axis=2).mean(axis=1)
        backlit = np.cos(np.angle(facings) - np.radians(SUN_HEADING)).clip(0)
        good = 2 * far_land + 5 * water.clip(0, 0.15) + 12 * town.clip(0, 0.04) + 6 * skyline
        if looks_down:
            good += 4 * far_land + 1.5 * (is_on_map & (waters == DRY))[..., is_far].mean(axis=(1, 2)) - 4 * skyline
        return good - 6 * walled_in - np.abs(wooded - 0.25) - 0.4 * shows_border - 1.5 * backlit
