"""Where the rivers that a world asks for run, and where its lakes overflow. All of this is on the base grid."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import ndimage
from scipy.sparse import csr_array

from ...arrays import Floats, Ints, Mask, runs
from ...networks import path_to
from ..grid import SampleGrid, blurred
from ..layout.itineraries import LineStops, Stop
from ..noise import fractal
from ..rules.graph import RegionGraph
from ..world import SIDES
from .cells import among
from .flow import NEIGHBOURS
from .lines import cheapest_ways, smoothed

_BLOCKED = 1e5
_CLIMB = 90
"""What it costs to rise by a cell's width, where a cell of low, level ground costs 1."""
_USUAL_COST = 2.5
"""Of a river down a valley, for each cell of the map's side."""
_MOST_OVERFLOWS = 20
_CROSSING = 0.1
"""How far from its planned place a river may cross the map's edge, as a share of the extent."""


@dataclass(frozen=True)
class Watercourse:
    points: Floats
    """(N, 2) metres, from source to mouth."""
    flow: Floats | None = None
    """The share of the map that drains through each point."""
    line: int | None = None
    """The number of the world's line that it is, or is a part of."""
    source: int | None = None
    """The lake that it flows out of."""
    mouth: int | None = None
    """The sea or lake that it flows into."""
    is_drawn: bool = False
    width: float | None = None


class CourseFinder:
    def __init__(
        self, grid: SampleGrid, graph: RegionGraph, height: Floats, ids: Ints, water: Mask, towns: Mask, seed: int
    ) -> None:
        self._grid, self._graph, self._ids, self._water = grid, graph, ids, water
        self._towns = ndimage.maximum_filter(towns, 5)
        self._rim = np.ones_like(water)
        self._rim[1:-1, 1:-1] = False
        self._taken = np.zeros_like(water)
        self._courses: list[Watercourse] = []
        self._height = blurred(height, 0.8)
        noise = fractal(*grid.axes(grid.whole), np.random.default_rng([seed, 9]), grid.extent / 9, 3)
        above_floor = self._height - ndimage.minimum_filter(self._height, 25)
        self._toll = np.exp(0.35 * noise) * (1 + above_floor / (0.0015 * grid.extent))
        # A river that ran along the map's edge would seem to end there.
        self._toll *= 1 + 30 * ndimage.maximum_filter(self._rim, 5)

    def find(
        self, itineraries: list[LineStops], axes: dict[int, Floats], lakes: list[int], seas: list[int], is_free: bool
    ) -> list[Watercourse]:
        """Each before those that join it. `lakes` overflow. With `is_free`, a river may cross its side anywhere."""
        widest = max((one.line.shape.width or 0 for one in itineraries if one.line.kind == "river"), default=0)
        self._towns = ndimage.maximum_filter(self._towns, 2 * int(0.6 * widest / self._grid.cell) + 1)
        rivers = [(number, one) for number, one in enumerate(itineraries) if one.line.kind == "river"]
        for number, itinerary in sorted(rivers, key=lambda pair: not pair[1].line.points):
            drawn = itinerary.line.points
            points = self._drawn(itinerary, seas) if drawn else self._by_rule(itinerary, axes, seas, is_free)
            whole = Watercourse(points, line=number, is_drawn=bool(drawn), width=itinerary.line.shape.width)
            for piece in self._on_land(whole):
                self._add(piece)
        drained = {course.source for course in self._courses}
        self._overflow([lake for lake in lakes if lake not in drained][:_MOST_OVERFLOWS], seas)
        return self._courses

    def _add(self, course: Watercourse) -> None:
        self._courses.append(course)
        self._taken[self._cells(course.points)] = True

    def _cells(self, points: Floats) -> tuple[Ints, Ints]:
        rows, columns = self._grid.to_cells(points).round().clip(0, self._grid.size - 1).astype(int).T
        return rows, columns

    def _drawn(self, itinerary: LineStops, seas: list[int]) -> Floats:
        """One that stops short goes on to water, to another river or off the map."""
        points = smoothed(np.array(itinerary.line.points), self._grid.cell / 2, self._grid.cell / 2)
        points = points[(np.abs(points) <= self._grid.extent / 2).all(axis=1)]
        if len(points) < 2:
            return points
        is_at_sea = np.isin(self._ids[self._cells(points[[0, -1]])], seas)
        if is_at_sea[0] and not is_at_sea[1]:
            points = points[::-1]
        points = self._round_towns(points)
        if len(joins := np.flatnonzero(ndimage.maximum_filter(self._taken, 2)[self._cells(points)][8:])):
            return points[: joins[0] + 9]
        end = np.zeros_like(self._water)
        end[self._cells(points[-1:])] = True
        if itinerary.line.end is not None:
            goal = self._goal(itinerary.stops[-1], is_free=True)
        else:
            goal = self._water | self._rim | self._taken
        if (end & (goal | self._water)).any():
            return points
        behind = np.zeros_like(end)
        behind[self._cells(points[:-12])] = True
        return np.concatenate([points, self._leg(end, goal, ndimage.maximum_filter(behind, 5))[1:]])

    def _round_towns(self, points: Floats) -> Floats:
        """A town is level, so a stroke through one is led round it."""
        is_in_town = self._towns[self._cells(points)]
        for first, last in reversed(runs(is_in_town)):
            if first and last < len(points):
                around = self._leg(self._spot(points[first - 1]), self._spot(points[last]), np.zeros_like(self._water))
                points = np.concatenate([points[:first], around, points[last:]])
            else:
                points = np.delete(points, np.s_[first:last], axis=0) if last - first < len(points) - 1 else points
        return points

    def _by_rule(self, itinerary: LineStops, axes: dict[int, Floats], seas: list[int], is_free: bool) -> Floats:
        first, *others = itinerary.stops
        here = self._source(first, is_free)
        goals = []
        for stop in others:
            if stop.region in axes:
                # It runs the length of a valley or a canyon.
                goals += [
                    self._spot(point) for point in axes[stop.region or 0][[0, len(axes[stop.region or 0]) // 2, -1]]
                ]
            else:
                goals.append(self._goal(stop, is_free))
        if not (goals[-1] & (self._water | self._rim)).any():
            goals.append(self._water | self._rim)
        legs: list[Floats] = []
        behind = np.zeros_like(here)
        for goal in goals:
            if not (here.any() and goal.any()):
                return np.empty((0, 2))
            legs.append(self._leg(here, goal, behind))
            cells = self._cells(legs[-1])
            here = self._spot(legs[-1][-1])
            if self._water[cells][-1]:
                here = self._ids == self._ids[cells][-1]
            behind[cells[0][:-4], cells[1][:-4]] = True
            behind = ndimage.maximum_filter(behind, 3)
            if self._ids[cells][-1] in seas:
                break
        return np.concatenate(legs)

    def _spot(self, point: Floats) -> Mask:
        spot = np.zeros_like(self._water)
        spot[self._cells(point[None])] = True
        return spot

    def _source(self, stop: Stop, is_free: bool) -> Mask:
        cells = self._goal(stop, is_free)
        if stop.side and not (cells & ~self._water).any():
            return self._nearest_land(stop)
        return cells & ~self._water if stop.side else cells

    def _nearest_land(self, stop: Stop) -> Mask:
        """Where the land does not reach a side, a river from there rises a little inland."""
        x, y = self._grid.axes(self._grid.whole)
        inland = ndimage.minimum_filter(~self._water, 13) & ~self._towns
        distance = np.where(inland, np.abs(x + 1j * y[:, None] - stop.point), np.inf)
        return (distance == distance.min()) & inland

    def _goal(self, stop: Stop, is_free: bool) -> Mask:
        if stop.side:
            x, y = self._grid.axes(self._grid.whole)
            places = x + 1j * y[:, None]
            side = (places * np.conj(SIDES[stop.side])).real > (self._grid.extent - self._grid.cell) / 2
            if (side & self._water).sum() > side.sum() / 2:
                return np.isin(self._ids, self._ids[side & self._water])
            near = side & (np.abs(places - stop.point) < _CROSSING * self._grid.extent) & ~self._water
            return near if near.any() and not is_free else side & ~self._water
        region = stop.region or 0
        own = self._ids == region
        if self._water[own].any():
            return own
        if self._towns[own].all():
            # It passes a town, and not through its streets.
            beside = ndimage.distance_transform_edt(~own) * ~self._towns * ~self._water
            return (beside > 0) & (beside < beside[beside > 0].min(initial=np.inf) + 1.5)
        depth = ndimage.distance_transform_edt(among(self._ids, self._graph.within(region))) * (own & ~self._towns)
        return depth > 0.6 * depth.max()

    def _leg(self, sources: Mask, goals: Mask, avoided: Mask) -> Floats:
        ends = sources | goals
        # It keeps clear of other water, and of rivers that go elsewhere, which would end it.
        waters = self._water & ~np.isin(self._ids, self._ids[ends & self._water])
        rivers = np.zeros_like(ends)
        for course in self._courses:
            if course.mouth is None or not goals[self._ids == course.mouth].any():
                rivers[self._cells(course.points)] = True
        blocked = (ndimage.maximum_filter(waters | rivers, 5) | self._towns | avoided) & ~ends
        costs, previous = self._search(sources, blocked, [goals], is_upstream=False)
        return self._traced(previous, np.where(goals.ravel(), costs, np.inf).argmin())[::-1]

    def _overflow(self, lakes: list[int], seas: list[int]) -> None:
        """Each spills toward the sea or the map's edge, by the way that needs the least cutting."""
        if not lakes:
            return
        is_sea = np.isin(self._ids, seas)
        inflows = np.zeros_like(is_sea)
        for course in (one for one in self._courses if one.mouth is not None and one.mouth not in seas):
            inflows[self._cells(course.points)] = True
        blocked = ndimage.maximum_filter(self._water & ~is_sea, 5) | ndimage.maximum_filter(inflows, 7) | self._towns
        rings = [ndimage.maximum_filter(self._ids == lake, 7) & ~blocked for lake in lakes]
        costs, previous = self._search((is_sea | self._rim) & ~blocked, blocked, rings, is_upstream=True)
        for lake, shore in zip(lakes, rings, strict=True):
            own = self._ids == lake
            ring = np.where(shore.ravel(), costs, np.inf)
            if ring.min() < _BLOCKED:
                points = self._traced(previous, ring.argmin())
                inside = self._grid.to_metres(np.argwhere(own))
                start = inside[np.linalg.norm(inside - points[0], axis=1).argmin()]
                for piece in self._on_land(Watercourse(np.vstack([start, points]))):
                    self._add(piece)

    def _search(self, sources: Mask, blocked: Mask, goals: list[Mask], is_upstream: bool) -> tuple[Floats, Ints]:
        size = self._grid.size
        toll = np.pad(self._toll + _BLOCKED * blocked, 1, constant_values=np.inf)
        height = np.pad(self._height / self._grid.cell, 1, mode="edge")
        numbers = np.pad(np.arange(size * size, dtype=np.int32).reshape(size, size), 1, mode="edge")
        costs, heads = np.empty((size, size, len(NEIGHBOURS))), np.empty((size, size, len(NEIGHBOURS)), np.int32)
        for way, (down, across) in enumerate(NEIGHBOURS):
            there = np.s_[1 + down : 1 + down + size, 1 + across : 1 + across + size]
            rise = (height[there] - height[1:-1, 1:-1]) * (-1 if is_upstream else 1)
            costs[..., way] = np.hypot(down, across) * toll[there] + _CLIMB * np.maximum(rise, 0)
            heads[..., way] = numbers[there]
        starts = np.arange(0, heads.size + 1, len(NEIGHBOURS), dtype=np.int32)
        network = csr_array((costs.ravel(), heads.ravel(), starts), shape=(size * size,) * 2)
        return cheapest_ways(
            network, np.flatnonzero(sources), [np.flatnonzero(one) for one in goals], _USUAL_COST * size
        )

    def _traced(self, previous: Ints, cell: np.integer) -> Floats:
        """From this cell back to where the search began."""
        cells = path_to(int(cell), previous)[::-1]
        return self._grid.to_metres(np.column_stack(np.divmod(cells, self._grid.size)))

    def _on_land(self, course: Watercourse) -> list[Watercourse]:
        """Its stretches between waters, each with its first and last point in the water."""
        if len(course.points) < 2:
            return []
        points = smoothed(course.points, self._grid.cell / 2, 0)
        cells = self._cells(points)
        is_wet, regions = self._water[cells], self._ids[cells].tolist()
        pieces = []
        for first, last in runs(~is_wet):
            source = regions[first - 1] if first else None
            mouth = regions[last] if last < len(points) else None
            if last - first > 3 and (source is None or source != mouth):
                pieces.append(replace(course, points=points[max(first - 1, 0) : last + 1], source=source, mouth=mouth))
        return pieces
