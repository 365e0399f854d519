"""The large forms of a terrain, on the base grid: raised, shaped by its lines and rules, and eroded."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import ndimage
from scipy.spatial.distance import cdist

from ...arrays import Floats, Ints, Mask
from ...progress import Progress
from ..grid import BASE_SIZE, SampleGrid, blurred, smoothstep
from ..landforms import defaults
from ..layout.placing import WorldPlan
from ..rules.graph import RegionGraph
from ..ties import Tie, ties_of
from ..world import RegionType, World
from .cells import innermost_cell, rough_cells
from .courses import CourseFinder, Watercourse
from .features import Features
from .levelling import Levelling
from .platforms import level_marshes, level_platforms, platform_level
from .relief import RawGround, ReliefField
from .sight import Cell, best_viewpoints, obstruction, shape_sights
from .streams import with_streams
from .uplift import dissected
from .valleys import cut_valleys

_FULLY_DISSECTED = 0.53
"""The `erosion` from which the land is wholly what its rivers have left of it."""
_OWN_CHARACTER = 0.35
"""The dissection of a type whose noise or remap curve the artist chose, which more would hide."""
_SIGHT_MARGIN = 0.0015
_EDGE_OUTLET_SPACING = 0.3
_GENTLE = 0.06
_PERCHED_BY, _PERCH = 0.01, 0.05
"""How far above that slope a lake is perched, and how far its shore is then spared, as shares of the extent."""


@dataclass(frozen=True)
class Landscape:
    """Each array is on the base grid."""

    world: World
    graph: RegionGraph
    plan: WorldPlan
    seed: int
    relief: ReliefField
    features: Features
    along_lines: Floats
    """What the `features` changed, before the lakes were sunk."""
    raw: RawGround
    """As the relief alone draws it."""
    height: Floats
    worn: Floats
    """How far erosion and valley floors have replaced the relief's own noise, from 0 to 1."""
    softness: Floats
    """How readily finer erosion cuts."""
    ids: Ints
    levels: dict[int, float]
    """Of each sea, lake and level region."""
    planned: list[Watercourse]
    stream_amount: float
    sights: list[Tie]
    viewpoints: dict[int, Cell]

    def courses(self, sculpt: Floats | None = None) -> list[Watercourse]:
        """All of its rivers. Over a `sculpt`, those that are not drawn find their ways anew."""
        height, water, planned = self.height, self.raw.water, self.planned
        towns = _towns(self.relief, self.ids)
        if sculpt is not None:
            height = height + sculpt
            surface = np.array([self.levels.get(one.id, np.inf) for one in self.graph.regions])[self.ids]
            water = water & ((height < surface) | (sculpt <= 0))
            finder = CourseFinder(self.raw.grid, self.graph, height, self.ids, water, towns, self.seed)
            planned = _planned(self.world, self.plan, self.relief, self.features, finder, self.stream_amount)
        return with_streams(self.raw.grid, height, self.ids, water, towns, planned, self.stream_amount, self.seed)


def shape_landscape(
    world: World,
    graph: RegionGraph,
    plan: WorldPlan,
    survey: Callable[[SampleGrid], Floats] | None,
    is_eroded: bool,
    seed: int,
    progress: Progress,
) -> Landscape:
    grid, outlines = SampleGrid(BASE_SIZE, world.climate.extent), plan.layout.outlines
    progress(0, "Raising the land")
    relief = ReliefField(world, graph, outlines, seed, survey)
    ground = relief.raise_land(grid)
    unshaped = ground.height.copy()
    features = Features(relief, ground, seed)
    features.shape(plan.itineraries, outlines, regions_too=survey is None)
    along_lines = ground.height - unshaped
    unsunk = ground.height.copy()
    relief.sink_lakes(ground)
    raw = RawGround(grid, ground.height.copy(), ground.slack, ground.water, ground.covers)
    ids = rough_cells(outlines, grid)
    crags = _around_crags(relief, ground)
    rock = np.maximum(ground.height - unsunk, 0) * crags

    progress(0.3, "Running rivers")
    stream_amount = world.climate.rivers if is_eroded else 0.0
    finder = CourseFinder(grid, graph, ground.height, ids, ground.water, _towns(relief, ids), seed)
    planned = _planned(world, plan, relief, features, finder, stream_amount)
    levelling = Levelling(world, graph, relief, grid, ids, plan.ties)
    levelling.lift(ground.height, planned)

    progress(0.5, "Eroding")
    amount = world.climate.erosion if is_eroded else 0.0
    worn = np.zeros_like(ground.height)
    dissection = _dissection(relief, ground)
    # A crag stands on the eroded ground, and takes no part in shaping it.
    ground.height -= rock
    if survey is None:
        beds = cut_valleys(ground, planned, levelling.levels)
        if amount:
            worn = min(amount / _FULLY_DISSECTED, 1) * dissection * (1 - features.kept) * ground.freedom
            outlets = _outlets(ground, beds, features)
            # A lake high above the other water would be the base of all around it, which would then stay smooth.
            perched = _perched(ground, outlets) & (beds | ground.water)
            if perched.any():
                outlets &= ~ndimage.maximum_filter(perched, 7)
                worn *= smoothstep(ndimage.distance_transform_edt(~perched) / (_PERCH * grid.size))
            ground.height += worn * (
                dissected(ground.height, outlets, grid.extent, np.random.default_rng([seed, 3])) - ground.height
            )
    height = ground.height + rock
    for cliff in features.cliffs:
        height += cliff.on(grid, seed) * ground.freedom
    marshes = level_marshes(relief, ground, height, ids) if survey is None else 0
    # Erosion has moved the medians that the rules go by.
    levelling.lift(height, planned)
    levels = levelling.levels | {region: platform_level(relief, region, height, ids) for region in relief.platforms}
    levelled = level_platforms(relief, grid, height, ground.slack, levels)
    sights, viewpoints = _clear_sights(world, graph, grid, height, ids, ground.water | (levelled >= 1))
    is_soft = world.ground.erode if world.ground else True
    softness = is_soft * 2 * amount * (0.4 + 0.6 * dissection) * (1 - np.maximum(levelled, marshes)) * ground.freedom
    return Landscape(
        world,
        graph,
        plan,
        seed,
        relief,
        features,
        along_lines,
        raw,
        height,
        np.maximum(np.maximum(worn, marshes), features.floors) * (1 - crags),
        softness,
        ids,
        levels,
        planned,
        stream_amount,
        sights,
        viewpoints,
    )


def _towns(relief: ReliefField, ids: Ints) -> Mask:
    return np.array([kind.relief.level and not kind.relief.water for kind in relief.kinds])[ids]


def _around_crags(relief: ReliefField, ground: RawGround) -> Floats:
    near = np.zeros_like(ground.height)
    for field in (relief.distances[crag] for crag in relief.crags):
        window, distance = field.on(ground.grid, exact_edge=False)
        np.maximum(near[window], smoothstep(3 + 3 * distance / field.reach), out=near[window])
    return near * ground.freedom


def _planned(
    world: World, plan: WorldPlan, relief: ReliefField, features: Features, finder: CourseFinder, stream_amount: float
) -> list[Watercourse]:
    """In a land with no streams, lakes do not overflow."""
    lakes = [one for one, kind in enumerate(relief.kinds) if kind.relief.water and one not in relief.seas]
    lakes = [one for one in lakes if stream_amount and not relief.kinds[relief.parent_of(one)].relief.water]
    valleys = {region: axis for region, axis in features.axes.items() if relief.kinds[region].traits.form == "trough"}
    return finder.find(plan.itineraries, valleys, lakes, relief.seas, is_free=world.ground is not None)


def _dissection(relief: ReliefField, ground: RawGround) -> Floats:
    """How far each sample's landform lets rivers wear it. A forest or a meadow leaves that to the ground under it."""
    extent = ground.grid.extent
    table = np.full_like(ground.height, _dissection_of(relief.kinds[0], extent))
    for region in ground.covers:
        kind, own = relief.kinds[region], _dissection_of(relief.kinds[region], extent)
        if region in relief.crags:
            continue
        if own < 1 or kind.traits.is_highland or relief.kinds[relief.parent_of(region)].relief.water:
            field = relief.distances[region]
            window, distance = field.on(ground.grid, exact_edge=False)
            # The sides of a crag or a plateau lie partly outside it.
            share = smoothstep(1 + distance / field.reach if own < 1 else 0.5 + distance / field.depth)
            table[window] += (own - table[window]) * share
    return table


def _dissection_of(kind: RegionType, extent: float) -> float:
    usual = defaults(kind.landform, extent)
    is_usual = kind.relief.noise == usual.get("noise", "smooth") and list(map(list, kind.remap)) == usual["remap"]
    return kind.traits.dissected if is_usual else min(kind.traits.dissected, _OWN_CHARACTER)


def _outlets(ground: RawGround, beds: Mask, features: Features) -> Mask:
    """Water and rivers, the floors of valleys, and the lowest places along the map's edge."""
    grid, outlets = ground.grid, ground.water | beds
    clear_of_beds = ~ndimage.maximum_filter(beds, 15)
    for points in features.channels:
        cells = tuple(grid.to_cells(points).round().clip(0, grid.size - 1).astype(int).T)
        outlets[cells] |= clear_of_beds[cells]
    # The top of a cliff is where its streams end, and not the sea far below.
    outlets |= ndimage.maximum_filter(ground.water, 5) & (ground.freedom < 0.6)
    smooth = blurred(ground.height, 2)
    low = np.quantile(smooth[~ground.water], 0.55) if not ground.water.all() else 0
    for side in (np.s_[0], np.s_[-1], np.s_[:, 0], np.s_[:, -1]):
        lowest = smooth[side] == ndimage.minimum_filter1d(smooth[side], int(_EDGE_OUTLET_SPACING * grid.size))
        outlets[side] |= lowest & (smooth[side] <= low)
    if not outlets.any():
        outlets[0, smooth[0].argmin()] = True
    return outlets


def _perched(ground: RawGround, outlets: Mask) -> Mask:
    """The outlets that stand well above a gentle slope from some lower one."""
    grid = ground.grid
    cells = np.argwhere(outlets & ~ndimage.minimum_filter(ground.water, 3))
    levels = ground.height[tuple(cells.T)]
    perched = np.zeros_like(outlets)
    if len(cells):
        some = np.s_[:: len(cells) // 200 + 1]
        gentle = (levels[some] + _GENTLE * grid.cell * cdist(cells, cells[some])).min(axis=1)
        perched[tuple(cells.T)] = levels - gentle > _PERCHED_BY * grid.extent
    # With the open water that they ring.
    return ndimage.binary_fill_holes(perched) if perched.any() else perched


def _clear_sights(
    world: World, graph: RegionGraph, grid: SampleGrid, height: Floats, ids: Ints, protected: Mask
) -> tuple[list[Tie], dict[int, Cell]]:
    rules = [rule for rule in world.rules if rule.relation == "sees"]
    regions = {region for rule in rules for name in (rule.each, rule.other) for region in graph.of_type(name)}
    middles = {region: innermost_cell(ids, region, grid.whole) for region in regions}

    def hidden_by(tie: Tie) -> float:
        return obstruction(height, middles[tie.first], middles[tie.second])[1]

    ties = [tie for rule in rules for tie in ties_of(rule, graph, hidden_by)]
    viewpoints = best_viewpoints(height, ids, protected, {region: [cell] for region, cell in middles.items()}, ties)
    # The artist's own ground is cut only where it is in the way.
    shape_sights(grid, height, protected, viewpoints, ties, 0.5 if world.ground else _SIGHT_MARGIN * grid.extent)
    return ties, viewpoints
