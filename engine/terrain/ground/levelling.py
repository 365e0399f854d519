"""What must lie above what: by rule, along rivers, and where a town stands on a shore."""

from collections.abc import Iterator

import numpy as np
import shapely

from ...arrays import Floats, Ints
from ..grid import SampleGrid
from ..rules.graph import RegionGraph
from ..ties import Tie, ties_of
from ..world import World
from .cells import among
from .courses import Watercourse
from .lifting import LOOSE, Step, lift_field, lifts_for
from .lines import stations
from .platforms import platform_level
from .relief import ReliefField
from .valleys import LEAST_FALL

# As shares of the extent.
_MARGIN = 0.002
_QUAY = (0.0004, 0.0015)
"""The least and the most that a town on a shore stands above the water."""
_DETOUR = 0.15
_WINDING = 3
"""How many times longer than the straight way a road can be made."""
_ROUNDS = 4


class Levelling:
    """`levels` has the surface of each sea and lake, and of each level region that holds others."""

    def __init__(
        self, world: World, graph: RegionGraph, relief: ReliefField, grid: SampleGrid, ids: Ints, ties: list[Tie]
    ) -> None:
        self._world, self._graph, self._relief, self._grid, self._ids = world, graph, relief, grid, ids
        self._shores = [pair for tie in ties if tie.is_close and (pair := self._town_and_water(tie))]
        self.levels = {region: level for region, level in relief.levels.items() if relief.is_flat(region)}

    def lift(self, height: Floats, courses: list[Watercourse]) -> None:
        """Changes `height`, and `levels` with it."""
        areas = np.bincount(self._ids.ravel(), minlength=len(self._graph.regions)) / self._ids.size
        fixed = [0, *self._relief.seas]
        for _ in range(_ROUNDS):
            medians = _Medians(self._graph, self._relief, height, self._ids)
            steps = [*self._by_rule(medians), *self._by_water(medians, courses), *self._by_road(medians)]
            if all(step.shortfall < 0.1 * _QUAY[0] * self._grid.extent for step in steps):
                return
            leeway = {one: self._leeway(one, medians) for step in steps for one in (step.upper, step.lower)}
            lifts = lifts_for(steps, areas, fixed, leeway)
            if max(map(abs, lifts.values())) < 0.1 * _QUAY[0] * self._grid.extent:
                return
            field, shifts = lift_field(self._grid, self._graph, self._relief, self._ids, lifts)
            height += field
            self.levels |= {region: self.levels[region] + shift for region, shift in shifts.items()}

    def _by_rule(self, medians: "_Medians") -> Iterator[Step]:
        def lack(tie: Tie) -> float:
            return tie.amount - (medians[tie.first] - medians[tie.second])

        for rule in (rule for rule in self._world.rules if rule.relation == "above"):
            margin = _MARGIN * self._grid.extent + 0.04 * rule.amount
            for tie in ties_of(rule, self._graph, lack):
                if tie.holds:
                    yield Step(tie.first, tie.second, lack(tie) + margin)
                else:
                    yield Step(tie.second, tie.first, margin - lack(tie))

    def _by_water(self, medians: "_Medians", courses: list[Watercourse]) -> Iterator[Step]:
        for course in courses:
            if course.source is not None and course.mouth is not None:
                fall = LEAST_FALL * stations(course.points)[-1]
                yield Step(course.source, course.mouth, fall - (self.levels[course.source] - self.levels[course.mouth]))
        least, most = np.multiply(_QUAY, self._grid.extent)
        for town, water in self._shores:
            rise = medians[town] - self.levels[water]
            yield Step(town, water, least - rise)
            if not self._relief.kinds[town].traits.is_perched and not self._world.ground:
                yield Step(water, town, rise - most, LOOSE)

    def _by_road(self, medians: "_Medians") -> Iterator[Step]:
        """Two towns side by side have no room for the hairpins of a great climb."""
        towns = [town for town in self._relief.platforms if self._graph.neighbours.get(town)]
        outlines = [self._relief.distances[town].outline for town in towns]
        close = shapely.STRtree(outlines).query(outlines, "dwithin", _DETOUR * self._grid.extent).T if towns else ()
        for first, second in ((towns[one], towns[other]) for one, other in close if one < other):
            gap = self._relief.distances[first].outline.distance(self._relief.distances[second].outline)
            most = self._world.climate.road_grade * (_WINDING * gap + _DETOUR * self._grid.extent / 2)
            upper, lower = sorted((first, second), key=medians.__getitem__, reverse=True)
            if (excess := medians[upper] - medians[lower] - most) > 0 and not self._relief.kinds[
                upper
            ].traits.is_perched:
                yield Step(lower, upper, excess, LOOSE)

    def _town_and_water(self, tie: Tie) -> tuple[int, int] | None:
        kinds = self._relief.kinds
        for town, water in ((tie.first, tie.second), (tie.second, tie.first)):
            if (
                town in self._relief.platforms
                and kinds[water].relief.water
                and tie.distance < 0.015 * self._grid.extent
            ):
                return town, water
        return None

    def _leeway(self, region: int, medians: "_Medians") -> float:
        """Nothing sinks below the sea."""
        if self._world.ground and not self._relief.seas:
            # A town is not put in a pit, if what must be above it can be raised.
            return 0.1 * float(np.ptp(medians.height))
        if not self._relief.seas:
            return self._grid.extent
        height = self.levels.get(region, medians[region]) - self.levels[self._relief.seas[0]]
        return height - _QUAY[0] * self._grid.extent if self._relief.is_flat(region) else 0.7 * height


class _Medians(dict[int, float]):
    """Each region's median height, as it will be once its towns are level."""

    def __init__(self, graph: RegionGraph, relief: ReliefField, height: Floats, ids: Ints) -> None:
        self._graph, self._ids, self.height = graph, ids, height.copy()
        for region in relief.platforms:
            self.height[ids == region] = platform_level(relief, region, height, ids)

    def __missing__(self, region: int) -> float:
        heights = self.height[among(self._ids, self._graph.within(region))]
        self[region] = float(np.median(heights)) if len(heights) else 0.0
        return self[region]
