"""The children of one region, grown one by one, largest first, each in the room that the others have left."""

import math

import numpy as np
import shapely

from ...arrays import as_pairs
from ..rules.graph import RegionGraph
from ..world import World
from .capsules import capsule_of
from .contact import brought_near, hairline
from .free_space import FreeSpace, beyond_map, largest_body, map_box, on_map
from .sizes import Sizes, width_of
from .sketch import Sketch

_USUAL_GAP = 0.018
"""Between outlines, as a share of the extent. Crowded regions get less."""
_CANDIDATES = 300
_LOYALTY = 0.12
"""How much it weighs that a region stays where the sketch has it, beside a rule's weight of 1."""
_PRESSED, _PRESSED_CLIFFS = 0.2, 0.55
Shapes = dict[int, shapely.Polygon]


class Family:
    def __init__(
        self,
        world: World,
        graph: RegionGraph,
        drawn: list[shapely.Polygon],
        sizes: Sizes,
        parent: int,
        finished: Shapes,
        sketch: Sketch | None,
    ) -> None:
        """`finished` has the outlines so far, the parent's among them."""
        self._world, self._graph, self._sizes, self._sketch, self._finished = world, graph, sizes, sketch, finished
        self._extent = world.climate.extent
        self._box = map_box(self._extent)
        self._outline = finished[parent] if parent else beyond_map(self._extent)
        seen = on_map(self._outline, self._extent)
        self._areas = sizes.of_children(parent, seen.area)
        self._leaving = self._areas.keys() & sketch.edges.keys() if sketch else set()
        self._room_outline = self._outline if self._leaving else seen
        spacing = math.sqrt(seen.area / len(self._areas))
        self._gap = min(_USUAL_GAP * self._extent, spacing / 8)
        regions = graph.regions
        self._is_open_sea = parent == 0 and world.types[world.root].relief.water
        self._drawn = {child: drawn[number] for child in self._areas if (number := regions[child].drawn) is not None}
        self._cores = {}
        for child in self._areas.keys() - self._drawn.keys():
            if core := self._core(child, drawn):
                self._cores[child] = core & self._outline.buffer(-self._gap / 4)

    def place(self, shrink: float, generator: np.random.Generator) -> Shapes | None:
        areas = {
            child: area if self._sizes.is_set[child] else max(area * shrink, self._sizes.need[child])
            for child, area in self._areas.items()
            if child not in self._drawn
        }
        placed = dict(self._drawn)
        if not areas:
            return placed
        horizon = width_of(max(areas.values()))
        room = FreeSpace(self._room_outline, self._gap * shrink, width_of(min(areas.values())) / 2, self._extent)
        if self._is_open_sea and not self._leaving:
            room.fray(0.02 * shrink**3 * self._extent, generator)
        for shape in placed.values():
            room.occupy(shape, horizon)
        for child in sorted(areas, key=lambda one: (one not in self._cores, one not in self._leaving, -areas[one])):
            shape = self._grown(child, areas[child], self._room_for(child, room, placed, horizon), placed, generator)
            if shape is not None and self._sketch:
                shape = self._tied(child, shape, placed)
            if shape is None or (seen := on_map(shape, self._extent)).area < 0.25 * areas[child]:
                return None
            placed[child] = shape
            room.occupy(shape, horizon)
            if self._sketch:
                self._sketch.settle(child, seen)
        shapes = [on_map(shape, self._extent) for shape in placed.values()]
        apart = shapely.STRtree(shapes).query(shapes, "intersects").shape[1] == len(shapes)
        return placed if apart and shapely.contains_properly(self._outline, shapes).all() else None

    def fit(self, placed: Shapes) -> float:
        """How near to its set size the worst region is, from 0 to 1, whether too small or too large."""
        set_sizes = [child for child in placed if self._sizes.is_set[child]]
        shares = [on_map(placed[child], self._extent).area / self._areas[child] for child in set_sizes]
        return min((min(share, 1 / share) for share in shares), default=1.0)

    def _core(self, child: int, drawn: list[shapely.Polygon]) -> shapely.Geometry | None:
        """What a region has to grow around: the drawn regions in it, and, for land in water, the lines drawn on it."""
        graph = self._graph
        held = [inner for inner in graph.within(child) if graph.regions[inner].drawn is not None]
        parts = [drawn[graph.regions[inner].drawn or 0] for inner in held]
        for itinerary in self._sketch.itineraries if self._sketch else ():
            if itinerary.land == child and itinerary.line.points:
                parts.append(shapely.LineString(itinerary.line.points).buffer(2 * self._gap))
        if not parts:
            return None
        depths = [sum(inner in graph.within(outer) for outer in graph.within(child)) for inner in held]
        return shapely.GeometryCollection(parts).convex_hull.buffer(0.5 * max(depths, default=0) * self._gap)

    def _room_for(self, child: int, room: FreeSpace, placed: Shapes, horizon: float) -> FreeSpace:
        """The room that is left, less what this child alone must keep off."""
        if not self._sketch and child not in self._cores:
            return room
        own = room.copy()
        if self._leaving and child not in self._leaving:
            own.keep_on_map()
        for other in self._cores.keys() - placed.keys() - {child}:
            own.occupy(self._cores[other], horizon)
        for itinerary in self._sketch.itineraries if self._sketch else ():
            assert self._sketch
            corners = self._sketch.course(itinerary)
            if (corridor := self._sketch.corridor_for(child, itinerary)) and len(corners) > 1:
                own.occupy(shapely.LineString(as_pairs(corners)).buffer(corridor / 2), horizon)
        return own

    def _grown(
        self, child: int, area: float, room: FreeSpace, placed: Shapes, generator: np.random.Generator
    ) -> shapely.Polygon | None:
        kind = self._world.types[self._graph.regions[child].type]
        if (core := self._cores.get(child)) is not None:
            centre = complex(*core.centroid.coords[0])
            grown = room.grow(centre, 0j, max(area, 1.6 * core.area), kind.relief.ragged, core, generator)
            return largest_body(core | grown) if grown is not None and grown.intersects(core) else largest_body(core)
        _, length = capsule_of(area, kind.traits.stretch)
        if self._sketch and self._sketch.radii[child]:
            site = self._sketched_site(child, room, generator)
            arm = self._sketch.arms[child] * math.sqrt(area / self._areas[child])
            if site is not None and kind.traits.form == "cliffs" and (partners := self._partners(child, placed)):
                way = np.diff(
                    shapely.get_coordinates(shapely.shortest_line(shapely.Point(site.real, site.imag), partners[0][0])),
                    axis=0,
                )[0]
                arm = length * 1j * np.exp(1j * math.atan2(way[1], way[0]))
        else:
            linked = (placed[other] for other in self._graph.neighbours[child] if other in placed)
            site = room.site(width_of(area) / 2, [complex(*shape.centroid.coords[0]) for shape in linked], generator)
            arm = length * np.exp(1j * generator.uniform(0, math.pi)) if length else 0j
        return None if site is None else room.grow(site, arm, area, kind.relief.ragged, shapely.Polygon(), generator)

    def _sketched_site(self, child: int, room: FreeSpace, generator: np.random.Generator) -> complex | None:
        """Real outlines are not their capsules, so the place is chosen again beside those that are finished."""
        sketch = self._sketch
        assert sketch
        planned, radius = sketch.centres[child], sketch.radii[child]
        if child in self._leaving:
            return planned
        sites, clearances = room.some_sites(planned, _CANDIDATES, generator)
        if not len(sites):
            return None
        costs = sketch.cost(child, sites, among_shapes=True) + (_LOYALTY * np.abs(sites - planned)) ** 2
        costs += 4 * np.maximum(0.75 * radius - clearances, 0) ** 2
        sketch.move(child, complex(sites[costs.argmin()]))
        return sketch.centres[child]

    def _partners(self, child: int, placed: Shapes) -> list[tuple[shapely.Geometry, float]]:
        """What the child, or something in it, must be close to, as far as that has an outline; and how close."""
        assert self._sketch
        graph, outlines = self._graph, self._finished | placed
        group, partners = graph.within(child), []
        for tie in (tie for tie in self._sketch.ties if tie.is_close and (tie.first in group) != (tie.second in group)):
            other = tie.second if tie.first in group else tie.first
            distance = tie.aim or 0.75 * tie.amount - 0.012 * self._extent
            if child in graph.within(other):
                holder = next(one for one in graph.children[other] if child in graph.within(one))
                if holder != child:
                    partners.append((beyond_map(self._extent) - outlines[holder], max(distance, 0)))
                continue
            known = next(one for one in (other, *graph.ancestors(other)) if one in outlines)
            if child not in graph.within(known):
                partners.append((outlines[known], max(distance, 0)))
        return partners

    def _tied(self, child: int, shape: shapely.Polygon, placed: Shapes) -> shapely.Polygon:
        partners = self._partners(child, placed)
        if not partners:
            return shape
        hair = hairline(self._extent)
        margin = shape.envelope.buffer(
            2 * hair + width_of(shape.area) + max(shape.centroid.distance(one) for one, _ in partners)
        )
        allowed = (self._outline & margin).buffer(-hair)
        if child not in self._leaving:
            allowed &= self._box.buffer(-self._gap / 2)
        for other in (one & margin for one in placed.values()):
            is_partner = any(other.intersects(partner) for partner, _ in partners)
            allowed -= other.buffer(hair if is_partner else self._gap / 2, quad_segs=2)
        is_cliffs = self._world.types[self._graph.regions[child].type].traits.form == "cliffs"
        is_free = child not in self._cores and child not in self._leaving
        for number, (partner, distance) in enumerate(partners):
            overlap = _PRESSED_CLIFFS if is_cliffs else _PRESSED
            shape = brought_near(shape, partner, distance, allowed, overlap, may_slide=is_free and number == 0)
        return shape
