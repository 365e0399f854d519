"""Which regions each line runs between, and where it crosses the map's edge."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from ..rules.graph import RegionGraph
from ..world import SIDES, Line, World

_EDGE_SPREAD = 0.12
"""How far from the middle of a side a line crosses it, at most, as a share of the extent."""


@dataclass(frozen=True)
class Stop:
    """A region, or a point on a side of the map."""

    region: int | None = None
    side: str | None = None
    point: complex = 0j


@dataclass(frozen=True)
class LineStops:
    line: Line
    stops: tuple[Stop, ...]
    land: int | None
    """The outermost region of the land that it runs on."""

    @property
    def regions(self) -> list[int]:
        return [stop.region for stop in self.stops if stop.region is not None]


def lands_of(world: World, graph: RegionGraph) -> list[int | None]:
    """For each region, the outermost one that it reaches without crossing water. None for water."""
    lands: list[int | None] = []
    for region in graph.regions:
        around = None if region.parent is None else lands[region.parent]
        lands.append(None if world.types[region.type].relief.water else region.id if around is None else around)
    return lands


def plan_itineraries(world: World, graph: RegionGraph, generator: np.random.Generator) -> list[LineStops]:
    """A valley and its river cross a side at the same place. Lines of one kind take different regions if they can."""
    lands = lands_of(world, graph)
    offsets = generator.uniform(-_EDGE_SPREAD, _EDGE_SPREAD, len(SIDES))
    used: Counter[tuple[str, object]] = Counter()
    planned = []
    for line in world.lines:
        land, reachable = _best_land(world, graph, lands, line)
        stops: list[Stop] = []
        for name in line.stops:
            if name in world.types:
                choices = generator.permutation([one for one in graph.of_type(name) if one in reachable]).tolist()
                region = min(choices, key=lambda one: (Stop(one) in stops, used[line.kind, one]))
                used[line.kind, region] += 1
                stops.append(Stop(region))
            else:
                # A second line of a kind would otherwise lie on the first.
                earlier = used[line.kind, name]
                along = offsets[list(SIDES).index(name)] + 0.27 * ((earlier + 1) // 2) * (-1) ** earlier
                used[line.kind, name] += 1
                stops.append(
                    Stop(None, name, world.climate.extent * SIDES[name] * complex(0.5, np.clip(along, -0.42, 0.42)))
                )
        planned.append(LineStops(line, tuple(stops), land))
    return planned


def _best_land(world: World, graph: RegionGraph, lands: list[int | None], line: Line) -> tuple[int | None, set[int]]:
    """The land with the most in it, of those that have every stop; and the regions on it or beside it."""
    needed = Counter(name for name in line.stops if name in world.types)
    for land in sorted({one for one in lands if one is not None}, key=lambda one: (-len(graph.within(one)), one)):
        reachable = {one.id for one in graph.regions if land in (lands[one.id], lands[one.parent or 0])}
        reachable = {one for one in reachable if lands[one] in (land, None)} | {graph.regions[land].parent or 0}
        if needed <= Counter(graph.regions[one].type for one in reachable):
            return land, reachable
    return None, set(range(len(graph.regions)))
