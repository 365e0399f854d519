"""An outline for every region: strictly inside its parent's, and apart from its siblings'."""

import contextlib
import math
from dataclasses import dataclass

import numpy as np
import shapely

from ...errors import NoSolutionError
from ...notes import Note, Subject
from ...progress import Progress, silent
from ..rules.graph import Region, RegionGraph
from ..world import World
from .drawn import drawn_shapes
from .free_space import FreeSpace, largest_body
from .sizes import Sizes

CROWDED = "region-crowded"
"""The code of the one kind of note that a layout has."""
_TRIES = 8
_USUAL_GAP = 0.018
"""Between outlines, as a share of the extent. Crowded regions get less."""


@dataclass(frozen=True)
class RegionLayout:
    outlines: list[shapely.Polygon]
    notes: list[Note]


def lay_out(world: World, graph: RegionGraph, seed: int, progress: Progress) -> RegionLayout:
    generator, drawn = np.random.default_rng([seed, 1]), drawn_shapes(world)
    for _ in range(2):
        with contextlib.suppress(NoSolutionError):
            return _laid_out(world, graph, Sizes(world, graph, drawn, generator), generator, progress)
    return _laid_out(world, graph, Sizes(world, graph, drawn, None), generator, progress)


def has_room(world: World, graph: RegionGraph) -> bool:
    """Whether the set sizes and drawn outlines allow this graph."""
    try:
        sizes = Sizes(world, graph, drawn_shapes(world), None)
        if world.outlines:
            _laid_out(world, graph, sizes, np.random.default_rng(0), silent)
    except NoSolutionError:
        return False
    return True


def _laid_out(
    world: World, graph: RegionGraph, sizes: Sizes, generator: np.random.Generator, progress: Progress
) -> RegionLayout:
    """Children are grown one by one, largest first, each in the room that the others have left."""
    drawn, half = drawn_shapes(world), world.climate.extent / 2
    outlines = {0: shapely.box(-half, -half, half, half)}
    notes = []
    for parent in (region for region in graph.regions if graph.children[region.id]):
        progress(parent.id / len(graph.regions), "Laying out the regions")
        family = _Family(world, graph, drawn, sizes, parent.id, outlines[parent.id])
        best, best_fit = None, 0.0
        for attempt in range(_TRIES):
            placed = family.place(0.88**attempt, generator)
            fit = family.fit(placed) if placed else 0.0
            if fit > best_fit:
                best, best_fit = placed, fit
            if fit > 0.85:
                break
        if best is None:
            raise NoSolutionError(
                f"There is no room for all that lies in {parent.name}; lower the sizes or counts, "
                "move the drawn outlines apart, or try another seed."
            )
        outlines |= best
        notes += [
            _crowded(graph.regions[child], parent, shape.area, sizes.wish[child])
            for child, shape in best.items()
            if sizes.is_set[child] and shape.area < 0.8 * sizes.wish[child]
        ]
    return RegionLayout([outlines[region.id] for region in graph.regions], notes)


def _crowded(region: Region, parent: Region, area: float, wish: float) -> Note:
    text = f"{region.name} is {_width(area):.0f} m across, not {_width(wish):.0f}; {parent.name} is crowded."
    return Note(CROWDED, text, [Subject("region", region.id), Subject("region", parent.id)])


def _width(area: float) -> float:
    return 2 * math.sqrt(area / math.pi)


class _Family:
    """The children of one region."""

    def __init__(
        self,
        world: World,
        graph: RegionGraph,
        drawn: list[shapely.Polygon],
        sizes: Sizes,
        parent: int,
        outline: shapely.Polygon,
    ) -> None:
        self._world, self._graph, self._sizes, self._outline = world, graph, sizes, outline
        self._areas = sizes.of_children(parent, outline.area)
        spacing = math.sqrt(outline.area / len(self._areas))
        self._gap = min(_USUAL_GAP * world.climate.extent, spacing / 8)
        regions = graph.regions
        self._is_open_sea = parent == 0 and world.types[world.root].relief.water
        self._drawn = {child: drawn[number] for child in self._areas if (number := regions[child].drawn) is not None}
        # A region that holds drawn ones has to grow around them.
        self._cores = {}
        for child in self._areas.keys() - self._drawn.keys():
            held = [inner for inner in graph.within(child) if regions[inner].drawn is not None]
            if held:
                depth = max(sum(inner in graph.within(outer) for outer in graph.within(child)) for inner in held)
                hull = shapely.convex_hull(shapely.MultiPolygon([drawn[regions[inner].drawn or 0] for inner in held]))
                self._cores[child] = hull.buffer(0.5 * depth * self._gap) & outline.buffer(-self._gap / 4)

    def place(self, shrink: float, generator: np.random.Generator) -> dict[int, shapely.Polygon] | None:
        areas = {
            child: area if self._sizes.is_set[child] else max(area * shrink, self._sizes.need[child])
            for child, area in self._areas.items()
            if child not in self._drawn
        }
        placed = dict(self._drawn)
        if not areas:
            return placed
        room = FreeSpace(self._outline, self._gap * shrink, _width(min(areas.values())) / 2)
        if self._is_open_sea:
            room.fray(0.02 * shrink**3 * self._world.climate.extent, generator)
        for shape in placed.values():
            room.occupy(shape, _width(max(areas.values())))
        for child in sorted(areas, key=lambda child: (child not in self._cores, -areas[child])):
            shape = self._grown(child, areas[child], room, placed, generator)
            if shape is None or shape.area < 0.25 * areas[child]:
                return None
            placed[child] = shape
            room.occupy(shape, _width(max(areas.values())))
        shapes = list(placed.values())
        apart = shapely.STRtree(shapes).query(shapes, "intersects").shape[1] == len(shapes)
        return placed if apart and shapely.contains_properly(self._outline, shapes).all() else None

    def fit(self, placed: dict[int, shapely.Polygon]) -> float:
        """How near to its set size the worst region is, from 0 to 1, whether too small or too large."""
        shares = [shape.area / self._areas[child] for child, shape in placed.items() if self._sizes.is_set[child]]
        return min((min(share, 1 / share) for share in shares), default=1.0)

    def _grown(
        self,
        child: int,
        area: float,
        room: FreeSpace,
        placed: dict[int, shapely.Polygon],
        generator: np.random.Generator,
    ) -> shapely.Polygon | None:
        ragged = self._world.types[self._graph.regions[child].type].relief.ragged
        core = self._cores.get(child)
        if core is None:
            friends = [
                complex(*placed[other].centroid.coords[0]) for other in self._graph.neighbours[child] if other in placed
            ]
            centre = room.site(_width(area) / 2, friends, generator)
            return None if centre is None else room.grow(centre, area, ragged, shapely.Polygon(), generator)
        clearance = room.clearance.copy()
        for other in self._cores.keys() - placed.keys() - {child}:
            room.occupy(self._cores[other], _width(area))
        grown = room.grow(complex(*core.centroid.coords[0]), max(area, 1.6 * core.area), ragged, core, generator)
        room.clearance = clearance
        return largest_body(core | grown) if grown is not None and grown.intersects(core) else largest_body(core)
