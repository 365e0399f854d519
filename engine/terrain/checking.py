"""Whether a world's directions hold on a finished terrain. Only its rasters and paths are read."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from scipy import ndimage

from ..arrays import Floats, Ints
from ..notes import Note, Subject
from ..words import figure, sentence
from .faults import Fault, edge_demand, line_demand, rule_demand, third_demand
from .grid import BASE_SIZE
from .ground.grading import has_long_bridge, steepest
from .ground.sight import obstruction
from .layout.placing import CROWDED
from .measuring import RegionMeasures, touching_distance
from .model import Terrain
from .result import Road
from .settings import BROKEN_BY_SCULPT
from .world import BEARINGS, SIDES, Line, RegionRule

GRADE_DEMAND = "the rule that roads keep to road_grade"
LINK_DEMAND = "the rule that linked regions have a road"
_DOWNHILL = "the rule that rivers run downhill"
_LEAST_SIZE = 0.85
_HIGHEST_WALL = 0.0038
"""As shares of a region's set size, and of the extent."""
_PASSING = 4.5
"""A line passes a region if it comes within so many cells of the base grid, or of the terrain's if those are larger."""
_EDGES: dict[str, Any] = {"north": np.s_[0], "south": np.s_[-1], "west": np.s_[:, 0], "east": np.s_[:, -1]}


def faults_of(terrain: Terrain) -> list[Fault]:
    checker = _Checker(terrain)
    faults = [*checker.places(), *checker.rules(), *checker.lines(), *checker.roads(), *checker.rivers()]
    # Only a directed world has other layouts to turn to.
    return [*faults, *checker.sizes(), *checker.courses()] if terrain.world.is_directed else faults


def sculpt_notes(terrain: Terrain) -> list[Note]:
    """What the artist's sculpting has broken. One for each demand, with its first case."""
    first_cases: dict[str, Fault] = {}
    for fault in (*faults_of(terrain), *_Checker(terrain).ground()):
        first_cases.setdefault(fault.demand, fault)
    return [note_of(BROKEN_BY_SCULPT, f"Sculpting has broken {demand}", fault) for demand, fault in first_cases.items()]


def note_of(code: str, opening: str, fault: Fault) -> Note:
    text = f"{sentence(opening)}: {fault.detail}." if fault.detail else f"{sentence(opening)}."
    return Note(code, text, [Subject("region", region) for region in fault.regions])


class _Checker:
    def __init__(self, terrain: Terrain) -> None:
        self._terrain, self._grid, self._graph, self._world = terrain, terrain.grid, terrain.graph, terrain.world
        self._medians: dict[int, float] = {}

    @cached_property
    def measures(self) -> RegionMeasures:
        return RegionMeasures(self._grid, self._graph, self._terrain.regions)

    def places(self) -> Iterator[Fault]:
        for region in self._graph.regions[1:]:
            kind = self._world.types[region.type]
            for axis, third in kind.thirds.items():
                place = (self.measures.centroid(region.id) * np.conj(axis)).real
                if abs(place - third * self._grid.extent / 3) >= self._grid.extent / 6:
                    yield Fault(third_demand(kind), f"{region.name} is not", (region.id,))
            if (
                kind.placing.edge in _EDGES
                and not np.isin(self._terrain.regions[_EDGES[kind.placing.edge]], region.id).any()
            ):
                yield Fault(edge_demand(kind), f"{region.name} does not", (region.id,))

    def rules(self) -> Iterator[Fault]:
        for rule in self._world.place_rules:
            for first in self._graph.of_type(rule.each):
                verdicts = [
                    self._holds(rule, first, other) for other in self._graph.of_type(rule.other) if other != first
                ]
                surely, possibly = np.sum(verdicts, axis=0, dtype=int) if verdicts else (0, 0)
                if surely < rule.min or (rule.max is not None and possibly > rule.max):
                    yield Fault(rule_demand(rule), f"it does not hold for {self._graph.regions[first].name}", (first,))

    def lines(self) -> Iterator[Fault]:
        terrain = self._terrain
        for number, line in enumerate(self._world.lines):
            if line.kind == "river":
                runs = [[river.path for river in terrain.rivers if river.line == number]]
            elif line.kind == "road":
                runs = [[road.path] for road in terrain.roads if road.line == number] or [[]]
            else:
                runs = [] if any(one.line == number for one in terrain.lines) else [[]]
            for parts in runs:
                if not parts:
                    yield Fault(line_demand(line), "it has no way over land")
                elif missed := self._missed(line, np.concatenate(parts)):
                    yield Fault(line_demand(line), f"it misses {missed}")

    def roads(self) -> Iterator[Fault]:
        terrain, limit = self._terrain, self._world.climate.road_grade
        built = {road.link for road in terrain.roads} | {road.link[::-1] for road in terrain.roads}
        for link in (link for link in self._graph.links if link not in built):
            names = " and ".join(self._graph.regions[one].name for one in link)
            yield Fault(LINK_DEMAND, f"water parts {names}", link)
        for road in terrain.roads:
            grade = steepest(self._grid, terrain.height, road.path, road.bridges)
            if grade > limit * 1.001:
                yield Fault(GRADE_DEMAND, f"{self._name(road)} climbs at {grade:.0%}", road.link)
            if has_long_bridge(self._grid, road.path, road.bridges):
                yield Fault(
                    "the rule that bridges are 200 m at most", f"{self._name(road)} needs a longer one", road.link
                )

    def rivers(self) -> Iterator[Fault]:
        """The worst first."""
        rivers = self._terrain.rivers
        beds = [self._terrain.height[tuple(river.path[: river.own].T)] for river in rivers]
        climbs = [float((bed - np.minimum.accumulate(bed)).max()) for bed in beds]
        for climb, river in sorted(zip(climbs, rivers, strict=True), key=lambda pair: -pair[0]):
            if climb > 0:
                demand = _DOWNHILL if river.line is None else line_demand(self._world.lines[river.line])
                yield Fault(demand, f"a river has to climb {figure(climb)} m")

    def sizes(self) -> Iterator[Fault]:
        """A region may lose cells to its neighbours after its outline was measured."""
        terrain, cell = self._terrain, self._grid.cell
        if any(note.code == CROWDED for note in terrain.layout.notes):
            return
        counts = np.bincount(terrain.regions.ravel(), minlength=len(self._graph.regions))
        for region in self._graph.regions[1:]:
            size, within = self._world.types[region.type].relief.size, self._graph.within(region.id)
            width = 2 * np.sqrt(counts[within.start : within.stop].sum() / np.pi) * cell
            if size and region.drawn is None and width < _LEAST_SIZE * size[0] - cell:
                yield Fault(f"the size of {region.type}", f"{region.name} is {figure(width)} m across", (region.id,))

    def courses(self) -> Iterator[Fault]:
        """A river must not climb into the one that it joins, or run on a wall."""
        height = self._terrain.height
        for river in self._terrain.rivers:
            if np.diff(height[tuple(river.path[river.own - 1 : river.own + 1].T)]).max(initial=0) > 0:
                yield Fault(_DOWNHILL, "a river has to climb at its mouth")
            cells = river.path[:-1]
            for step in 2 * np.eye(2, dtype=int):
                sides = [height[tuple((cells + sense * step).clip(0, len(height) - 1).T)] for sense in (1, -1)]
                if (wall := (height[tuple(cells.T)] - np.maximum(*sides)).max()) > _HIGHEST_WALL * self._grid.extent:
                    yield Fault("the rule that rivers lie in valleys", f"one runs {figure(wall)} m above its banks")

    def ground(self) -> Iterator[Fault]:
        """What only sculpting can break."""
        terrain = self._terrain
        for road in (road for road in terrain.roads if terrain.water[tuple(road.path.T)].any()):
            yield Fault("the rule that roads are dry", f"{self._name(road)} is under water", road.link)
        for region in self._graph.regions:
            relief = self._world.types[region.type].relief
            if not (relief.water or (relief.level and relief.height[0] == relief.height[1])):
                continue
            window, own = self.measures.cells(region.id, is_whole=False)
            if not relief.water and (step := float(np.ptp(terrain.height[window][own]))) > 1e-4 * self._grid.extent:
                yield Fault("the rule that towns are level", f"{region.name} is {figure(step)} m out", (region.id,))
            if relief.water and not terrain.water[window][own].any():
                yield Fault("the rule that lakes hold water", f"{region.name} is dry", (region.id,))
            elif relief.water and self._spills(region.id):
                yield Fault("the rule that shores are above their water", f"{region.name} would spill", (region.id,))

    def _spills(self, region: int) -> bool:
        terrain = self._terrain
        shore = ndimage.maximum_filter(terrain.regions == region, 3) & ~terrain.water & ~terrain.river
        return bool((terrain.height[shore] < terrain.levels[region] - 1e-4 * self._grid.extent).any())

    def _name(self, road: Road) -> str:
        if road.line is not None:
            return f'the line "{self._world.lines[road.line].name}"'
        return "the road from {} to {}".format(*(self._graph.regions[one].name for one in road.link))

    def _holds(self, rule: RegionRule, first: int, second: int) -> tuple[bool, bool]:
        """Whether it surely does, and whether it may. Sight between samples can be judged in two ways."""
        if rule.relation == "sees":
            least, most = obstruction(self._terrain.height, self._terrain.anchors[first], self._terrain.anchors[second])
            return most < 0, least <= 0
        if rule.relation == "above":
            holds = self._median(first) - self._median(second) >= rule.amount
        elif rule.relation in BEARINGS:
            way = self.measures.centroid(first) - self.measures.centroid(second)
            holds = bool((way * np.conj(BEARINGS[rule.relation])).real > 0)
        else:
            limit = touching_distance(self._grid) if rule.relation == "touches" else rule.amount
            holds = self.measures.gap(first, second, is_literal=rule.relation != "far") <= limit
        return holds, holds

    def _median(self, region: int) -> float:
        if region not in self._medians:
            self._medians[region] = self.measures.median(region, self._terrain.height)
        return self._medians[region]

    def _missed(self, line: Line, path: Ints) -> str:
        """The first stop that the path does not come to, if any. A river that ends on land flows on beyond it."""
        reach = _PASSING * max(self._grid.cell, self._grid.extent / (BASE_SIZE - 1))
        stops = [(line.start, path[:1]), *((name, path) for name in line.through), (line.end, path[-1:])]
        for name, cells in stops:
            if name is not None and name in self._world.types:
                is_passed = (line.kind == "river" and not self._world.types[name].relief.water) or bool(line.points)
                distances = [
                    self.measures.distance_to(one, path if is_passed else cells) for one in self._graph.of_type(name)
                ]
                if min(distances, default=np.inf) > reach:
                    return f"the {name}"
            elif name is not None and not self._is_at_side(name, cells[0], reach):
                return f"the {name} edge"
        if line.points and not self._is_tributary(line) and not self._follows(np.array(line.points), path, reach):
            return "a part of what was drawn"
        return ""

    def _is_tributary(self, line: Line) -> bool:
        """A stroke that crosses another river ends in it."""
        rivers = [one for one in self._terrain.rivers if one.line is not None and self._world.lines[one.line] is line]
        return bool(rivers) and rivers[-1].own + 1 < len(rivers[-1].path)

    def _is_at_side(self, side: str, cell: Ints, reach: float) -> bool:
        """Or, where water lies along that side, on the way to it."""
        outward = (complex(*self._grid.to_metres(cell[None])[0]) * np.conj(SIDES[side])).real
        return outward > self._grid.extent / 2 - reach or self._terrain.water[_EDGES[side]].mean() > 0.5

    def _follows(self, drawn: Floats, path: Ints, reach: float) -> bool:
        """Each drawn point that is on dry land, on the map, and not in a town."""
        cells = self._grid.to_cells(drawn[(np.abs(drawn) <= self._grid.extent / 2).all(axis=1)]).round().astype(int)
        cells = cells[~self._terrain.water[tuple(cells.T)]]
        is_town = np.array([self._world.types[one.type].relief.level for one in self._graph.regions])
        cells = cells[~is_town[self._terrain.regions[tuple(cells.T)]]]
        return all(np.linalg.norm(path - cell, axis=1).min() * self._grid.cell <= reach for cell in cells)
