"""From a landscape to a terrain of one size: its cells, its rivers and its roads."""

import dataclasses

import numpy as np

from ..arrays import Floats, Ints, Mask
from ..progress import Progress, portion
from .grid import BASE_SIZE, SampleGrid, resized
from .ground.cells import innermost_cell, region_cells
from .ground.grading import has_fords
from .ground.joining import join_cells
from .ground.landscape import Landscape
from .ground.rivers import River, cut_rivers, river_cells
from .ground.roads import Roadworks, lay_roads
from .ground.sight import Cell, best_viewpoints, shape_sights
from .ground.surfacing import Shore, full_size, shore_heights, water_surface
from .measuring import RegionMeasures, touching_distance
from .model import Terrain
from .result import Road
from .rules.graph import RegionGraph

_BRIDGED = 0.75
"""The cells this near a river's middle need a bridge, so that no road slips across it diagonally."""


class Finisher:
    """The ground is made once. Rivers and roads can then be laid on it with the artist's sculpting, or without."""

    def __init__(self, landscape: Landscape, size: int, progress: Progress) -> None:
        self._landscape = landscape
        self._grid = grid = SampleGrid(size, landscape.world.climate.extent)
        outlines = landscape.plan.layout.outlines
        self._ids = region_cells(landscape.graph, outlines, grid)
        self._make_contact()
        self._middles = [
            innermost_cell(self._ids, one, grid.window(shape.bounds, grid.cell)) for one, shape in enumerate(outlines)
        ]
        ground = full_size(landscape, grid, self._ids, progress)
        self._height, self._covers = ground.height, ground.covers

    def terrain(self, progress: Progress, sculpt: Floats | None = None, anchors: list[Cell] | None = None) -> Terrain:
        """Over a `sculpt`, lines of sight keep these `anchors`, and are not cleared again."""
        landscape, grid, ids = self._landscape, self._grid, self._ids
        height, surface = self._height.copy(), water_surface(landscape, ids)
        if sculpt is not None:
            height += resized(sculpt, grid.size)
            surface[height >= surface] = np.nan
        water = ~np.isnan(surface)
        towns = np.array([kind.relief.level for kind in landscape.relief.kinds])[ids] & ~water
        shore = shore_heights(grid, surface)
        progress(0, "Running rivers")
        courses = landscape.courses(None if sculpt is None else resized(sculpt, BASE_SIZE))
        rivers = cut_rivers(grid, height, surface, towns, courses)
        channel = river_cells(grid, rivers, _BRIDGED) & ~water
        for river in rivers if not has_fords(grid) else ():
            channel[_corners(river)] = True
        channel &= ~water & ~towns
        _keep_shores(height, shore, rivers, [])
        passes = {
            one: way
            for one, way in landscape.features.axes.items()
            if landscape.relief.kinds[one].traits.form == "saddle"
        }
        works = Roadworks(grid, landscape.graph, landscape.plan, ids, water, channel, towns, self._middles, passes)
        roads = lay_roads(works, height, landscape.world.climate.road_grade, portion(progress, 0.4, 1))
        anchors = anchors or self._clear_sights(height, water | towns | channel, shore, roads)
        _keep_shores(height, shore, rivers, roads)
        return Terrain(
            world=landscape.world,
            graph=_with_links(landscape, roads),
            layout=landscape.plan.layout,
            grid=grid,
            height=height,
            regions=ids,
            water=water,
            river=river_cells(grid, rivers) & ~water,
            levels={one: landscape.levels[one] for one, kind in enumerate(landscape.relief.kinds) if kind.relief.water},
            anchors=anchors,
            rivers=rivers,
            roads=roads,
            covers=self._covers,
            seed=landscape.seed,
            notes=[],
            lines=landscape.features.lines,
        )

    def _make_contact(self) -> None:
        graph, grid = self._landscape.graph, self._grid
        for tie in (tie for tie in self._landscape.plan.ties if tie.is_close and tie.rule):
            if graph.regions[tie.first].parent == graph.regions[tie.second].parent:
                limit = touching_distance(grid) if tie.relation == "touches" else tie.amount
                if limit < 4 * grid.cell and RegionMeasures(grid, graph, self._ids).gap(tie.first, tie.second) > limit:
                    join_cells(self._ids, graph, tie.first, tie.second)

    def _clear_sights(self, height: Floats, protected: Mask, shore: Shore, roads: list[Road]) -> list[Cell]:
        """Finer detail, banks and embankments may have got in the way of what the landscape left clear."""
        landscape = self._landscape
        if not landscape.sights:
            return self._middles
        protected[shore[0]] |= height[shore[0]] < shore[1] + 1
        for road in roads:
            protected[tuple(road.path.T)] = True
        scale = (self._grid.size - 1) / (BASE_SIZE - 1)
        preferred = {
            region: [self._middles[region], (round(row * scale), round(column * scale))]
            for region, (row, column) in landscape.viewpoints.items()
        }
        chosen = best_viewpoints(height, self._ids, protected, preferred, landscape.sights)
        shape_sights(self._grid, height, protected, chosen, landscape.sights, 0.5)
        is_tied = {region for tie in landscape.sights for region in (tie.first, tie.second)}
        return [chosen[region] if region in is_tied else middle for region, middle in enumerate(self._middles)]


def _corners(river: River) -> tuple[Ints, Ints]:
    """With its own cells, these make a chain whose neighbours share a side."""
    path = river.path[: river.own + 1]
    return path[:-1, 0], path[1:, 1]


def _keep_shores(height: Floats, shore: Shore, rivers: list[River], roads: list[Road]) -> None:
    """Raise shores to their least height. A river's bed is already above the water that it meets."""
    kept = [
        (tuple(path.T), height[tuple(path.T)]) for path in [one.path for one in rivers] + [one.path for one in roads]
    ]
    height[shore[0]] = np.maximum(height[shore[0]], shore[1])
    for cells, before in kept:
        height[cells] = before


def _with_links(landscape: Landscape, roads: list[Road]) -> RegionGraph:
    """A line of road between two regions links them, unless a rule limits their links."""
    graph, world = landscape.graph, landscape.world
    limited = {
        name
        for rule in world.rules
        if rule.relation == "next" and rule.max is not None
        for name in (rule.each, rule.other)
    }
    links = set(graph.links)
    for road in (road for road in roads if road.line is not None):
        line = world.lines[road.line or 0]
        ends = [graph.regions[one].type for one in road.link]
        if ends == [line.start, line.end] and road.link[0] != road.link[1] and limited.isdisjoint(ends):
            links.add((min(road.link), max(road.link)))
    return dataclasses.replace(graph, links=tuple(sorted(links)))
