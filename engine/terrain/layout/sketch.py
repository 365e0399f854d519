"""A rough plan of a directed world, in which each region is a capsule, and what a place for one would cost.

A cost is a sum of squared shortfalls, in metres. Rules weigh 1, and what landforms and lines only prefer weighs less.
"""

import math
from itertools import pairwise

import numpy as np
import shapely

from ...arrays import Floats, Points, as_points, cross
from ..rules.graph import RegionGraph
from ..ties import CLOSENESS, Tie
from ..world import BEARINGS, SIDES, World
from .capsules import apart, capsule_of, nearest_on
from .itineraries import LineStops, Stop
from .sites import Sites

_SPACING = 0.012
"""Between capsules. This and the lengths below are shares of the extent."""
_CLEARLY = 0.07
"""What is to be north of another is so by this much, if it can be."""
_MARGIN = 0.035
_IN_VIEW = 0.25
_SHORTEST_LEG = 0.28
CORRIDORS = {"valley": 0.06, "river": 0.015}
"""Half of the width that highlands leave free along a line."""
_PASS_FROM_VALLEY = 0.14
_PREFERENCE = 0.3


class Sketch:
    def __init__(
        self,
        world: World,
        graph: RegionGraph,
        areas: Floats,
        itineraries: list[LineStops],
        sites: Sites | None,
        generator: np.random.Generator,
    ) -> None:
        self.graph, self.itineraries, self.extent = graph, itineraries, world.climate.extent
        self.kinds = [world.types[region.type] for region in graph.regions]
        self._sites = sites
        self.edges = _edges(world, graph)
        self.centres = np.zeros(len(areas), complex)
        self.arms = np.zeros(len(areas), complex)
        self.radii = np.zeros(len(areas))
        self.shapes: dict[int, shapely.Polygon] = {}
        """Those that have their outline, simplified."""
        self.ties: list[Tie] = []
        self.valley = next((one for one in itineraries if one.line.kind == "valley"), None)
        grain = self._grain(generator)
        for region in range(1, len(areas)):
            self._shape(region, areas[region], grain, generator)
        highlands = [region for region in range(1, len(areas)) if self.kinds[region].traits.is_highland]
        highlands.sort(key=lambda region: -areas[region])
        first_side = generator.choice([1, -1])
        self._sides = {region: first_side * (-1) ** rank for rank, region in enumerate(highlands[:2])}

    def middle(self, region: int) -> complex:
        """Of the part that is on the map."""
        if region in self.edges and region not in self.shapes:
            return self.centres[region] - 0.5 * self.radii[region] * self.edges[region]
        return self.centres[region]

    def move(self, region: int, centre: complex) -> None:
        """With all that it holds, but for what has its outline."""
        shift = centre - self.centres[region]
        for member in self.graph.within(region):
            if member not in self.shapes:
                edge = self.edges.get(member)
                self.centres[member] += shift if edge is None else shift - edge * (shift * np.conj(edge)).real

    def settle(self, region: int, shape: shapely.Polygon) -> None:
        """`shape` is the part of its outline that is on the map."""
        centre = complex(*shape.centroid.coords[0])
        self.move(region, centre)
        self.centres[region] = centre
        rough = shape.simplify(0.04 * math.sqrt(shape.area / math.pi), preserve_topology=False)
        self.shapes[region] = rough if isinstance(rough, shapely.Polygon) and not rough.is_empty else shape

    def course(self, itinerary: LineStops) -> Points:
        """The corners of a line, as straight as it could run."""
        if itinerary.line.points:
            return as_points(itinerary.line.points)
        return np.array([self._place(stop) for stop in itinerary.stops if stop.region != 0] or [0j])

    def cost(self, region: int, centres: Points, among_shapes: bool = False) -> Floats:
        """Of each of these centres. `among_shapes` leaves it to the caller to keep clear of finished outlines."""
        shifts = centres - self.centres[region]
        group = self.graph.within(region)
        total = self._crowding(region, centres, among_shapes)
        for tie in self.ties:
            if (tie.first in group) != (tie.second in group):
                weight = 1 if tie.rule else _PREFERENCE
                total += _squared(weight * self.shortfall(tie, shifts, tie.first in group))
        for member in group:
            middles = self.middle(member) + shifts
            for axis, third in self.kinds[member].thirds.items():
                offset = np.abs((middles * np.conj(axis)).real - third * self.extent / 3)
                total += _squared(offset - (1 / 6 - 1.5 * _MARGIN) * self.extent)
            for itinerary in (one for one in self.itineraries if member in one.regions):
                total += self._as_stop(member, middles, itinerary)
        total += self._beside_lines(region, centres)
        parent = self.graph.regions[region].parent or 0
        if parent and self.kinds[region].traits.form == "saddle" and self.kinds[parent].traits.is_highland:
            # A pass lies on the crest.
            total += _squared(
                _PREFERENCE * 3 * np.abs(centres - nearest_on(centres, self.middle(parent), 0.6 * self.arms[parent]))
            )
        if self._sites:
            total += _squared(
                self._sites.unfitness(self.kinds[region], self.radii[region], self.middle(region) + shifts)
            )
        return total

    def shortfall(self, tie: Tie, shifts: Points | None = None, moves_first: bool = True) -> Floats:
        """How far the tie is from holding well, with one of its regions shifted. Below 0 there is room to spare."""
        shifts = np.zeros(1, complex) if shifts is None else shifts
        first = self.middle(tie.first) + shifts * moves_first
        second = self.middle(tie.second) + shifts * (not moves_first)
        if tie.relation in CLOSENESS:
            moved, other = (tie.first, tie.second) if moves_first else (tie.second, tie.first)
            gap = self._gap(moved, shifts, other)
            if tie.aim is not None:
                return 2 * np.abs(gap - tie.aim)
            if tie.holds:
                return gap - 0.5 * tie.amount
            return 1.05 * tie.distance + _MARGIN * self.extent - gap
        if tie.relation in BEARINGS:
            lead = ((first - second) * np.conj(BEARINGS[tie.relation])).real
            return _CLEARLY * self.extent - lead if tie.holds else _MARGIN * self.extent + lead
        if self._sites:
            return self._sites.shortfall(tie, first, second)
        if tie.relation == "sees" and tie.holds:
            return _PREFERENCE * (np.abs(first - second) - _IN_VIEW * self.extent)
        return np.zeros(len(shifts))

    def _gap(self, moved: int, shifts: Points, other: int) -> Floats:
        """From a region that lies in the other, it is the way out to the other's own ground."""
        if moved in self.graph.within(other) or other in self.graph.within(moved):
            inner, outer = max(moved, other), min(moved, other)
            holder = next(child for child in self.graph.children[outer] if inner in self.graph.within(child))
            if holder == inner:
                return np.zeros(len(shifts))
            return self._depth_in(holder, self.centres[inner] + shifts * (inner == moved)) - self.radii[inner]
        centres = self.centres[moved] + shifts
        if other in self.shapes:
            ends = centres + self.arms[moved] * np.array([[-1], [0], [1]] if self.arms[moved] else [[0]])
            distance = shapely.distance(shapely.points(ends.real, ends.imag), self.shapes[other]).min(axis=0)
            return distance - self.radii[moved]
        distance = apart(centres, self.arms[moved], self.centres[other], self.arms[other])
        return distance - self.radii[moved] - self.radii[other]

    def _depth_in(self, region: int, points: Points) -> Floats:
        """Below 0 outside it. The map's edge is no boundary."""
        if region in self.shapes:
            shape = self.shapes[region]
            distance = shapely.distance(shapely.points(points.real, points.imag), shape.exterior)
            return np.where(shapely.contains_xy(shape, points.real, points.imag), distance, -distance)
        return self.radii[region] - np.abs(points - nearest_on(points, self.centres[region], self.arms[region]))

    def _crowding(self, region: int, centres: Points, among_shapes: bool) -> Floats:
        parent, radius, arm = self.graph.regions[region].parent or 0, self.radii[region], self.arms[region]
        spacing = min(_SPACING * self.extent, radius / 2)
        total = np.zeros(len(centres))
        for ends in (centres - arm, centres + arm) if arm else (centres,):
            if region not in self.edges:
                reach = np.maximum(np.abs(ends.real), np.abs(ends.imag)) + radius + spacing
                total += _squared(reach - self.extent / 2)
            if parent and not among_shapes and region not in self.edges:
                total += _squared(radius + spacing - self._depth_in(parent, ends))
        siblings = [one for one in self.graph.children[parent] if one != region and self.radii[one]]
        rough = [one for one in siblings if one not in self.shapes]
        distance = apart(centres[:, None], arm, self.centres[rough], self.arms[rough])
        total += _squared(radius + self.radii[rough] + spacing - distance).sum(axis=1)
        for other in (one for one in siblings if one in self.shapes and not among_shapes):
            total += _squared(radius + spacing + self._depth_in(other, centres))
        return total

    def _as_stop(self, region: int, middles: Points, itinerary: LineStops) -> Floats:
        """A line is long enough to see, and does not double back."""
        total = np.zeros(len(middles))
        if itinerary.line.points:
            end = as_points(itinerary.line.points)[0 if self.kinds[region].name == itinerary.line.start else -1]
            return _squared(np.abs(middles - end) - 0.7 * self.radii[region])
        # A stop that holds the others, as a sea holds its island, is all around them.
        stops = [one for one in itinerary.stops if one.region != 0]
        if Stop(region) not in stops:
            return total
        number = stops.index(Stop(region))
        around = [self._place(stops[other]) for other in (number - 1, number + 1) if 0 <= other < len(stops)]
        for place in around:
            total += _squared(
                _PREFERENCE * (_SHORTEST_LEG * self.extent / max(len(stops) - 1, 1) ** 0.5 - np.abs(middles - place))
            )
        if len(around) == 2:
            detour = np.abs(middles - around[0]) + np.abs(middles - around[1]) - abs(around[0] - around[1])
            total += _squared(_PREFERENCE * detour)
        return total

    def _beside_lines(self, region: int, centres: Points) -> Floats:
        """Highlands flank a valley, and lakes and towns lie in it. Nothing that would dam a river lies on it."""
        kind, total = self.kinds[region], np.zeros(len(centres))
        for itinerary in self.itineraries:
            corners = self.course(itinerary)
            is_flanked = itinerary is self.valley and region not in self.edges
            is_drawn_in = is_flanked and (kind.relief.level or kind.relief.water)
            corridor = self.corridor_for(region, itinerary)
            if len(corners) < 2 or not (corridor or is_drawn_in):
                continue
            legs = (corners[1:] + corners[:-1]) / 2, np.diff(corners) / 2
            distance = apart(centres[:, None], self.arms[region], *legs).min(axis=1) - self.radii[region]
            if corridor:
                total += _squared(corridor - distance)
            if is_drawn_in:
                total += _squared(
                    _PREFERENCE * (distance + self.radii[region] * kind.relief.water - 0.02 * self.extent)
                )
            elif is_flanked and kind.traits.is_highland:
                total += _squared(_PREFERENCE / 2 * (distance - corridor))
                if region in self._sides and not kind.thirds and corners[0] != corners[-1]:
                    way = (corners[-1] - corners[0]) / abs(corners[-1] - corners[0])
                    total += _squared(_PREFERENCE * -self._sides[region] * cross(way, centres - corners[0]))
        return total

    def corridor_for(self, region: int, itinerary: LineStops) -> float:
        """How far the region is to keep from the line. 0 if it may lie on it."""
        kind, line = self.kinds[region], itinerary.line
        is_involved = any(stop in self.graph.within(region) for stop in itinerary.regions)
        if line.kind not in CORRIDORS or is_involved:
            return 0.0
        if kind.traits.form == "saddle" and line.kind == "valley" and not self._sites:
            return _PASS_FROM_VALLEY * self.extent
        is_dam = line.kind == "river" and bool(line.points) and (kind.relief.level or kind.relief.water)
        if is_dam and region not in self.edges:
            return CORRIDORS["river"] * self.extent
        if not kind.traits.is_highland or self._sites:
            return 0.0
        # A crag may stand on a valley's floor.
        return (
            CORRIDORS["river"] * self.extent
            if kind.traits.is_perched
            else min(CORRIDORS[line.kind] * self.extent, self.radii[region] / 2)
        )

    def _place(self, stop: Stop) -> complex:
        return stop.point if stop.region is None else self.middle(stop.region)

    def _grain(self, generator: np.random.Generator) -> complex:
        """The way that ranges run: along the valley, if its ends say which way that is."""
        if self.valley:
            ends = [stop.point for stop in self.valley.stops if stop.side]
            for first, last in pairwise(
                as_points(self.valley.line.points)[[0, -1]] if self.valley.line.points else ends
            ):
                if first != last:
                    return (last - first) / abs(last - first)
            if ends:
                return ends[0] / abs(ends[0])
        return np.exp(1j * generator.uniform(0, math.pi))

    def _shape(self, region: int, area: float, grain: complex, generator: np.random.Generator) -> None:
        kind, parent = self.kinds[region], self.graph.regions[region].parent or 0
        way = grain * np.exp(1j * generator.normal(0, 0.08 if self.valley else 0.3))
        if len(kind.thirds) == 1:
            way = 1j * next(iter(kind.thirds))
        stretch = 1.0 if kind.traits.form == "cliffs" else kind.traits.stretch
        radius, length = capsule_of(area, stretch)
        self.centres[region] = self.centres[parent]
        if edge := self.edges.get(region):
            way = 1j * edge
            # Half of it lies beyond the map.
            radius, length = capsule_of(2 * area, max(stretch, 1.5))
            is_alone = [self.edges.get(one) for one in self.graph.children[parent]].count(edge) == 1
            if kind.landform == "sea" and is_alone and complex(abs(way.real), abs(way.imag)) not in kind.thirds:
                radius, length = area / self.extent, self.extent / 2
            self.centres[region] = edge * self.extent / 2
        self.radii[region], self.arms[region] = radius, length * way


def _edges(world: World, graph: RegionGraph) -> dict[int, complex]:
    """The side that each region runs off. What holds it must run off there too."""
    edges: dict[int, complex] = {}
    for region in reversed(graph.regions[1:]):
        inherited = next((edges[child] for child in graph.children[region.id] if child in edges), None)
        if edge := SIDES.get(world.types[region.type].placing.edge, inherited):
            edges[region.id] = edge
    return edges


def _squared(shortfall: Floats) -> Floats:
    return np.maximum(shortfall, 0) ** 2
