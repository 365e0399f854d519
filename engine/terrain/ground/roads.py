"""The roads of a terrain: one for each link and each line of road, routed and then cut into the ground."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import ndimage

from ...arrays import Floats, Ints, Mask
from ...progress import Progress
from ..grid import SampleGrid
from ..layout.itineraries import LineStops, Stop
from ..layout.placing import WorldPlan
from ..result import Road
from ..rules.graph import RegionGraph
from ..world import SIDES
from .cells import too_coarse
from .grading import bridgeable, crossings, grade_roads, has_long_bridge
from .lines import cell_chain, smoothed
from .routing import Cell, RoadRouter

_CAUTIONS = (1.0, 1.5, 2.4)


@dataclass(frozen=True)
class Roadworks:
    """The ground that roads are laid on. `river` has the cells that need a bridge."""

    grid: SampleGrid
    graph: RegionGraph
    plan: WorldPlan
    ids: Ints
    water: Mask
    river: Mask
    towns: Mask
    middles: list[Cell]
    passes: dict[int, Floats]
    """The way over each, in metres."""


def lay_roads(works: Roadworks, height: Floats, grade: float, progress: Progress) -> list[Road]:
    """Changes `height`. Where no route can keep to the grade, a road is as gentle as its length allows."""
    if not works.graph.links and not any(one.line.kind == "road" for one in works.plan.itineraries):
        return []
    for caution in _CAUTIONS:
        router = RoadRouter(works.grid, height, works.water, works.river, grade, caution)
        roads = list(_routed(works, router, height, progress))
        if not roads:
            return []
        is_last = caution == _CAUTIONS[-1]
        paths = [road.path for road in roads]
        if not is_last and any(
            has_long_bridge(works.grid, path, bridgeable(works.grid, path, works.river)) for path in paths
        ):
            continue
        if bridges := grade_roads(works.grid, height, paths, works.towns, works.river, works.water, grade, is_last):
            return [Road(road.link, road.path, spans, road.line) for road, spans in zip(roads, bridges, strict=True)]
    return roads


def _routed(works: Roadworks, router: RoadRouter, height: Floats, progress: Progress) -> Iterator[Road]:
    graph, stops = works.graph, _Stops(works, router.passable, height)
    for number, itinerary in enumerate(works.plan.itineraries):
        if itinerary.line.kind == "road" and (path := _along_line(works, router, stops, itinerary)) is not None:
            first, second = works.ids[tuple(path[[0, -1]].T)].tolist()
            yield Road((first, second), path, crossings(path, works.river), number)
    for done, (first, second) in enumerate(graph.links):
        progress(done / len(graph.links), "Laying roads")
        path = router.route(stops.in_region(first), stops.in_region(second))
        if path is None and not _is_one_land(works, first, second):
            continue
        if path is None:
            names = f"{graph.regions[first].name} to {graph.regions[second].name}"
            raise too_coarse(
                works.grid, works.plan.layout.outlines, f"the road from {names} cannot keep clear of the water"
            )
        yield Road((first, second), path, crossings(path, works.river))


def _is_one_land(works: Roadworks, first: int, second: int) -> bool:
    """Water that runs off the map at both ends parts the land."""
    lands = ndimage.label(~works.water, np.ones((3, 3)))[0]
    return bool(lands[works.middles[first]] == lands[works.middles[second]])


def _along_line(works: Roadworks, router: RoadRouter, stops: "_Stops", itinerary: LineStops) -> Ints | None:
    """A drawn road goes as it was drawn, but round any water."""
    grid, line = works.grid, itinerary.line
    parts: list[Ints] = []
    if line.points:
        cells = grid.to_cells(smoothed(np.array(line.points), 0.45 * grid.cell, grid.cell))
        cells = cells[((cells > -0.5) & (cells < grid.size - 0.5)).all(axis=1)]
        chain = cell_chain(cells, grid.size) if len(cells) else np.empty((0, 2), int)
        chain = chain[router.passable[tuple(chain.T)]]
        if len(chain) < 2:
            return None
        parts = np.split(chain, np.flatnonzero(np.abs(np.diff(chain, axis=0)).max(axis=1) > 1) + 1)
        if line.start is not None:
            parts.insert(0, stops.cells([itinerary.stops[0]], chain[0]))
        if line.end is not None:
            parts.append(stops.cells([itinerary.stops[-1]], chain[-1]))
    else:
        parts = list(stops.over_passes(itinerary.stops, stops.cells(list(itinerary.stops), None))[:, None])
    path = parts[0]
    for before, after in pairwise(parts):
        leg = router.route(tuple(before[-1].tolist()), tuple(after[0].tolist()))
        if leg is None:
            return None
        path = np.vstack([path, leg[1:], after[1:]])
    return path if len(path) > 1 else None


class _Stops:
    def __init__(self, works: Roadworks, passable: Mask, height: Floats) -> None:
        self._works, self._height = works, height
        self._free = passable & ~works.river

    def in_region(self, region: int) -> Cell:
        """Its middle, or the nearest cell to that which a road can reach."""
        middle = self._works.middles[region]
        if self._free[middle]:
            return middle
        cells = np.argwhere(self._free & (self._works.ids == region))
        return _nearest(cells, middle) if len(cells) else middle

    def cells(self, stops: list[Stop], beside: Ints | None) -> Ints:
        """(N, 2). At a side or a water, it is the easiest place to reach from the stop before."""
        works = self._works
        known = {
            stop: self.in_region(stop.region)
            for stop in stops
            if stop.region is not None and not works.water[works.middles[stop.region]]
        }
        if beside is None:
            beside = np.array(
                next(iter(known.values()), _nearest(np.argwhere(self._free), (works.grid.size // 2,) * 2))
            )
        lands = ndimage.label(self._free | works.river, np.ones((3, 3)))[0]
        land = (lands == lands[tuple(beside)]) & self._free
        cells = []
        for stop in stops:
            beside = np.array(known[stop] if stop in known else self._at_border(stop, land, beside))
            cells.append(beside)
        return np.array(cells)

    def over_passes(self, stops: tuple[Stop, ...], cells: Ints) -> Ints:
        """With a place on either side of each pass, so that the road crosses it and does not only call there."""
        grid, route = self._works.grid, [cells[:1]]
        for number, stop in list(enumerate(stops))[1:]:
            way = self._works.passes.get(stop.region or 0)
            if way is None or number + 1 == len(stops):
                route.append(cells[number : number + 1])
                continue
            way = grid.to_cells(way).round().clip(0, grid.size - 1).astype(int)
            top = int(np.linalg.norm(way - cells[number], axis=1).argmin())
            sides = way[[top - top // 3, top + (len(way) - top) // 3]]
            before, after = (np.linalg.norm(sides - cells[other], axis=1) for other in (number - 1, number + 1))
            sides = sides if before[0] + after[1] <= before[1] + after[0] else sides[::-1]
            over = np.array([sides[0], cells[number], sides[1]])
            route.append(over[self._free[tuple(over.T)] | [False, True, False]])
        return np.concatenate(route)

    def _at_border(self, stop: Stop, land: Mask, beside: Ints) -> Cell:
        works = self._works
        if stop.side is None:
            cells = np.argwhere(land & ndimage.maximum_filter(works.ids == stop.region, 5))
        else:
            # Where the land does not reach that side, the road ends at the shore nearest to it.
            cells = np.argwhere(land)
            outward = (works.grid.to_metres(cells) @ [1, 1j] * np.conj(SIDES[stop.side])).real
            cells = cells[outward > outward.max() - works.grid.cell / 2] if len(cells) else cells
        if not len(cells):
            return int(beside[0]), int(beside[1])
        climb = np.abs(self._height[tuple(cells.T)] - self._height[tuple(beside)])
        row, column = cells[(np.linalg.norm(cells - beside, axis=1) * works.grid.cell + 5 * climb).argmin()].tolist()
        return row, column


def _nearest(cells: Ints, cell: tuple[int, ...]) -> Cell:
    row, column = cells[np.linalg.norm(cells - cell, axis=1).argmin()].tolist()
    return row, column
