"""Spots for plants and rocks: spread as Poisson discs, so that none stands in another, and clear of all else."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from ...arrays import Floats, as_pairs, as_points
from ...notes import Note
from ...progress import silent
from ...threads import mapped
from ..grid import smoothstep
from ..result import EyeView
from .assets import FilledSlot
from .densities import clump_noise, painted
from .discs import DISCS_A_SQUARE, poisson_discs
from .footprints import GroundPlots
from .ground.fine_mesh import FineMesh
from .ground.tracks import Tracks
from .land import DRY, Land
from .spots import Instances, Spots
from .views import in_the_way

MOST_SPOTS = 1_300_000
_MOST_TUFTS = 200_000
_CLOSEST = 4.5
"""Metres between spots, however small the models are."""
_MARGIN = 0.3
"""Metres that are kept from any edge."""
_VERGE_REACH = 9.0
_MEADOW_REACH = 60.0
"""Grass grows so far from a road, and from a view or a square."""


@dataclass(frozen=True)
class _Habit:
    abundance: float
    """The share of the spots that it takes at a density of 1."""
    reserve: float
    """Its claim on the spots where the regions ask for none, so that the artist can paint it there."""
    clumps: float
    """Their width in metres."""
    solid: float = 1.0
    """The share of its radius that nothing else may enter. Crowns may touch, and hang over a road."""
    sinking: float = 0.6
    """The share of its radius by whose fall it is lowered on a slope."""


_HABITS = {
    "trees": _Habit(1.0, 0.35, 420, solid=0.5, sinking=0.1),
    "palms": _Habit(0.5, 0.04, 150, solid=0.5, sinking=0.1),
    "bushes": _Habit(0.4, 0.08, 120),
    "rocks": _Habit(0.22, 0.06, 140),
    "grass": _Habit(1.0, 0, 60, sinking=0),
}
_FOREGROUNDS = {"Summit": (3.9 + 1.9j, 4.2 - 2.2j), "Shore": (6.5 + 3j, 7.5 - 3j, 13 + 0.5j, 17 - 4j, 22 + 5j)}
"""Where rocks stand in these views: metres ahead, and to the left."""
_FOREGROUND_GAP = 4.0
"""The least between two of those."""
_SHARING = ("trees", "palms", "bushes", "rocks")
"""These share one set of spots."""


class Scatterer:
    def __init__(
        self,
        fine: FineMesh,
        slots: dict[str, FilledSlot],
        densities: dict[str, Floats],
        buildings: GroundPlots,
        views: list[EyeView],
    ) -> None:
        self._fine = fine
        self._land = fine.land
        self._slots = slots
        self._densities = densities
        self._buildings = buildings
        self._views = views
        self.notes: list[Note] = []

    def plants_and_rocks(self) -> dict[str, Spots]:
        land, rng = self._land, self._land.rng(1)
        widest = max(2 * self._reach(name) * _HABITS[name].solid for name in _SHARING)
        dry_area = (land.waters == DRY).mean() * land.grid.extent**2
        spacing = max(widest, _CLOSEST, float(np.sqrt(DISCS_A_SQUARE * dry_area / MOST_SPOTS)))
        if spacing > 2 * max(widest, _CLOSEST):
            text = (
                f"On so large a map, trees and rocks stand at least {spacing:.0f} m apart; a smaller extent is lusher."
            )
            self.notes.append(Note("sparse-scatter", text))
        places = poisson_discs(land, spacing, 48, (land.waters == DRY))
        # Drawn before any is dropped, so that a sculpt in one place changes no other.
        choice, ranks, *randoms = rng.random((5, len(places)), np.float32)
        samples = land.grid.samples_at(places)
        claims = np.array(
            [self._densities[name] * _HABITS[name].abundance + _HABITS[name].reserve for name in _SHARING]
        )
        limits = np.cumsum(claims, axis=0).reshape(len(claims), -1)
        kinds = (limits[:-1, samples] < choice * limits[-1, samples]).sum(axis=0)
        kinds[(land.waters.ravel()[samples] != DRY)] = -1

        def spots_of(kind: int) -> Spots:
            name, own = _SHARING[kind], np.flatnonzero(kinds == kind)
            shares = claims[kind].ravel()[samples[own]] / limits[-1, samples[own]]
            rank = ranks[own] * shares / _HABITS[name].abundance
            # No density fills the others.
            own, rank = own[rank < 1], rank[rank < 1]
            mask = self._densities[name].ravel()[samples[own]]
            return self._spots(name, places[own], mask, [rank, *(values[own] for values in randoms)])

        found = dict(zip(_SHARING, mapped(spots_of, range(len(_SHARING)), silent, ""), strict=True))
        return self._with_foregrounds(found, spacing)

    def _with_foregrounds(self, found: dict[str, Spots], spacing: float) -> dict[str, Spots]:
        """A few rocks before a view give it depth. They take the places of whatever was there."""
        framed = [(view, offset) for view in self._views for offset in _FOREGROUNDS.get(view.name, ())]
        if not framed or 2 * self._smaller_rock() > _FOREGROUND_GAP:
            return found
        ahead = [
            complex(*view.position[:2]) + offset * np.exp(1j * np.radians(view.heading)) for view, offset in framed
        ]
        places = as_pairs(np.array(ahead))
        places = places[self._land.holds(places)]
        # The smaller half of the models, so that none hides the view.
        by_size = np.argsort(self._slots["rocks"].radii)
        picks = (np.resize(by_size[: len(by_size) // 2 + 1][::-1], len(places)) + 0.5) / len(by_size)
        randoms = [np.zeros(len(places)), *self._land.rng(6).random((2, len(places))), picks]
        rocks = self._spots("rocks", places, np.ones(len(places)), randoms, keeps_views_clear=False)
        taken = GroundPlots(
            as_points(rocks.places[:, :2]), np.ones(len(rocks.rank), complex), np.zeros((len(rocks.rank), 2))
        )
        found = {name: own.only(taken.room(own.places[:, :2], spacing) >= spacing) for name, own in found.items()}
        return found | {"rocks": Spots.joined([found["rocks"], rocks])}

    def grass(self, ways: Tracks, squares: Floats, others: dict[str, Instances]) -> Spots:
        """Only where a player is likely to walk, or where it is painted."""
        land, rng = self._land, self._land.rng(2)
        meadows = np.concatenate([squares, np.reshape([view.position[:2] for view in self._views], (-1, 2))])
        paint = painted(land, "grass", self._slots["grass"])
        is_wanted = _around(land, meadows, _MEADOW_REACH)
        is_wanted |= _around(land, np.concatenate([meadows, *(way.plan for way in ways.all)]), _VERGE_REACH)
        if paint is not None:
            is_wanted |= paint > 0
        spacing = max(1.1 * self._reach("grass"), 0.6)
        places = poisson_discs(land, spacing, 12, is_wanted & (land.waters == DRY), 4 * _MOST_TUFTS)
        randoms = rng.random((4, len(places)), np.float32)
        is_near = land.nearest(is_wanted, places)
        places, randoms = places[is_near], randoms[:, is_near]
        near_ways = 0.6 * (1 - smoothstep(ways.beside(places, _VERGE_REACH).edge / _VERGE_REACH))
        from_meadows = KDTree(meadows).query(places, distance_upper_bound=_MEADOW_REACH)[0]
        mask = np.maximum(near_ways, 1 - smoothstep(1.5 * from_meadows / _MEADOW_REACH - 0.5))
        mask *= land.grid.sample(self._densities["grass"], places)
        # Those that a doubled density would still leave empty are not kept.
        likelihood = 2 * (mask + (0 if paint is None else land.nearest(paint, places).clip(0)))
        order = randoms[0] / np.maximum(likelihood, 1e-9)
        kept = np.flatnonzero(order < min(1, np.quantile(np.append(order, 1), min(_MOST_TUFTS / (len(order) + 1), 1))))
        kept = kept[self._is_clear_of(places[kept], others)]
        spots = self._spots("grass", places[kept], mask[kept], list(randoms[:, kept]), keeps_views_clear=False)
        return replace(spots, mask=spots.mask * (1 - smoothstep(2.5 * self._fine.waters.beach(spots.places))))

    def _smaller_rock(self) -> float:
        """The radius of the largest in the smaller half."""
        rocks = self._slots["rocks"]
        return float(np.sort(rocks.radii)[len(rocks.radii) // 2] * rocks.settings.size[1])

    def _reach(self, name: str) -> float:
        return float(self._slots[name].radii.max() * self._slots[name].settings.size[1])

    def _spots(
        self, name: str, places: Floats, mask: Floats, randoms: list[Floats], keeps_views_clear: bool = True
    ) -> Spots:
        land, habit, slot = self._land, _HABITS[name], self._slots[name]
        rank, size, turn, pick = randoms
        purpose = 10 + list(_HABITS).index(name)
        clump_grid, clumps = clump_noise(land, purpose, habit.clumps)
        height, slope, touches_water = self._fine.surface(places)
        if name == "trees":
            pick = self._by_altitude(height, pick)
        radii = slot.radii[(pick * len(slot.models)).astype(np.intp)]
        # Room is measured for half as large again, since the size can be raised without a new scatter.
        reach = 1.5 * self._reach(name) + _MARGIN
        room = (self._fine.room(places, reach * habit.solid + _MARGIN) - _MARGIN) / habit.solid
        room = np.minimum(room, self._buildings.room(places, reach) - _MARGIN)
        largest = np.where(room < reach - 1.01 * _MARGIN, room / radii, 1e3)
        spots = Spots(
            places=np.column_stack([places, height - habit.sinking * radii * slope.clip(0, 2) - 0.03]),
            turn=turn * np.float32(2 * np.pi),
            pick=pick,
            size=size,
            largest=largest,
            slope=np.degrees(np.arctan(slope)),
            mask=mask,
            clump=clumps.ravel()[clump_grid.samples_at(places)],
            rank=rank,
        )
        is_kept = (largest >= slot.settings.size[0]) & ~touches_water
        for view in self._views if keeps_views_clear else ():
            is_kept[in_the_way(view, places, self._reach(name), name in ("trees", "palms"))] = False
        return Spots.joined([spots.only(is_kept)])

    def _by_altitude(self, height: Floats, random: Floats) -> Floats:
        """Later models grow higher up. Under snow, most are of those."""
        land = self._land
        low, high = np.quantile(land.height[land.waters == DRY], [0.02, 0.98]) if len(height) else (0, 1)
        snow_line = land.world.climate.snow_line
        top = low + 0.5 * (snow_line - low) if low < snow_line < 1.3 * high else high
        return (
            (0.62 * random**0.75 + 0.4 * ((height - low) / max(top - low, 1)).clip(0, 1.6))
            .astype(np.float32)
            .clip(0, 0.999)
        )

    def _is_clear_of(self, places: Floats, others: dict[str, Instances]) -> np.ndarray:
        """Of rocks and bushes, and of the trunks of trees."""
        radii = [
            self._slots[name].radii[own.models] * own.scales * (0.1 if _HABITS[name].solid < 1 else 0.8)
            for name, own in others.items()
        ]
        middles = np.concatenate([own.places[:, :2] for own in others.values()])
        is_near = _around(self._land, places, self._land.grid.cell).ravel()[self._land.grid.samples_at(middles)]
        if not is_near.any():
            return np.ones(len(places), bool)
        distances, nearest = KDTree(middles[is_near]).query(places, workers=-1)
        return distances > np.concatenate(radii)[is_near][nearest]


def _around(land: Land, places: Floats, reach: float) -> np.ndarray:
    """The samples that are about so near to any of these places."""
    is_marked = np.zeros(land.height.shape, bool)
    is_marked.ravel()[land.grid.samples_at(places)] = True
    return ndimage.maximum_filter(is_marked, 2 * int(reach / land.grid.cell + 0.8) + 1)
