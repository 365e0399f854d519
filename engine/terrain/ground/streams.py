"""The streams that the eroded land gives rise to, how much each river carries, and how it winds on flat ground."""

from dataclasses import replace

import numpy as np
from scipy import ndimage

from ...arrays import Floats, Ints, Mask
from ..grid import SampleGrid
from ..noise import fractal
from .courses import Watercourse
from .drainage import Drainage
from .lines import normals, smoothed, stations

_SHORTEST = 18
"""In cells of the base grid."""
_MOST_RIVERS = 40
_FROM_BEYOND = 0.05
"""The flow of a river that comes in over the map's edge, as a share of the map."""
_AMPLITUDES = np.array([0.7, 1.4, 2.1, 2.8, 3.6])
"""Of meanders, in cells. A river takes the widest that its flat ground has room for."""
_FLAT = 0.11
_MOOD = 14
"""Over about so many points, a river's bends keep their size and their pace."""


def with_streams(
    grid: SampleGrid,
    height: Floats,
    ids: Ints,
    water: Mask,
    towns: Mask,
    planned: list[Watercourse],
    amount: float,
    seed: int,
) -> list[Watercourse]:
    """The planned rivers with their flow, and then the streams, every one before its tributaries."""
    if not (planned or amount):
        return []
    beds = np.zeros_like(water)
    cells = [tuple(grid.to_cells(course.points).round().clip(0, grid.size - 1).astype(int).T) for course in planned]
    for own in cells:
        beds[own] = True
    drainage = Drainage(grid, water | beds)
    # Towns stand in the way, so that no river has to cut through one.
    barrier = ndimage.gaussian_filter(ndimage.maximum_filter(towns, 5) * grid.extent * 0.05, 0.8)
    generator = np.random.default_rng([seed, 4])
    # Low swells make streams wander where the land is flat.
    swells = 2e-4 * grid.extent * fractal(*grid.axes(grid.whole), generator, grid.extent / 22, 2)
    drained = drainage.route(ndimage.gaussian_filter(height, 0.6) + barrier + swells, generator)
    courses = _with_flow(grid, planned, cells, drained * drainage.outlets, ids * water)
    courses += _streams(grid, drainage, drained.ravel(), amount) if amount else []
    obstacles = ndimage.maximum_filter(towns | water, 5)
    return [_meandering(grid, height, obstacles, course, generator) for course in courses]


def _with_flow(
    grid: SampleGrid, planned: list[Watercourse], cells: list[tuple[Ints, ...]], arriving: Floats, waters: Ints
) -> list[Watercourse]:
    """What flows into a lake flows out of it again."""
    gains = []
    for own in cells:
        _, first_visits = np.unique(np.ravel_multi_index(own, arriving.shape), return_index=True)
        gain = np.zeros(len(own[0]))
        gain[first_visits] = (arriving * (waters == 0))[own][first_visits]
        gains.append(np.cumsum(gain))

    def at_source(course: Watercourse, depth: int = 0) -> float:
        if course.source is None:
            return _FROM_BEYOND if np.abs(course.points[0]).max() > grid.extent / 2 - grid.cell else 0.0
        feeding = [number for number, one in enumerate(planned) if one.mouth == course.source and depth < len(planned)]
        inflow = sum(at_source(planned[number], depth + 1) + gains[number][-1] for number in feeding)
        return inflow + float(arriving[waters == course.source].sum())

    return [replace(course, flow=at_source(course) + gain) for course, gain in zip(planned, gains, strict=True)]


def _streams(grid: SampleGrid, drainage: Drainage, drained: Floats, amount: float) -> list[Watercourse]:
    receivers, outlets = drainage.receivers(), drainage.outlets.ravel()
    streams = np.flatnonzero((drained > 0.03 * 0.02**amount * (1 - outlets.mean())) & ~outlets)
    donors: dict[int, list[int]] = {}
    for cell in streams[np.argsort(-drained[streams], kind="stable")].tolist():
        donors.setdefault(int(receivers[cell]), []).append(cell)
    waiting = [(mouth, cell) for mouth in donors if outlets[mouth] for cell in donors[mouth]]
    courses: list[Watercourse] = []
    while waiting and len(courses) < _MOST_RIVERS:
        waiting.sort(key=lambda pair: drained[pair[1]])
        stem = list(waiting.pop())
        while stem[-1] in donors:
            stem.append(donors[stem[-1]][0])
        if len(stem) >= _SHORTEST:
            waiting += [(cell, side) for cell in stem[1:] for side in donors.get(cell, [])[1:]]
            points = grid.to_metres(np.column_stack(np.divmod(stem[::-1], grid.size)))
            courses.append(Watercourse(points, drained[stem[:0:-1] + stem[1:2]]))
    return courses


def _meandering(
    grid: SampleGrid, height: Floats, obstacles: Mask, course: Watercourse, generator: np.random.Generator
) -> Watercourse:
    """Larger rivers swing wider and more slowly. One that was drawn hardly leaves its line."""
    assert course.flow is not None
    points = smoothed(course.points, grid.cell / 3, (0.7 if course.is_drawn else 1.3) * grid.cell)
    along, aside = stations(points), normals(points)
    flow = np.interp(along / along[-1], np.linspace(0, 1, len(course.flow)), course.flow)
    size = np.clip(0.25 + 2.6 * np.sqrt(flow), 0, 1)
    bed = grid.sample(height, points)
    amplitudes = _AMPLITUDES[: 1 if course.is_drawn else None] * grid.cell
    # (amplitude, side, point, 2)
    banks = points + np.multiply.outer(np.outer(amplitudes, [1, -1]), aside)
    cells = grid.to_cells(banks.reshape(-1, 2)).round().clip(0, grid.size - 1).astype(int)
    rise = np.abs(grid.sample(height, banks.reshape(-1, 2)).reshape(banks.shape[:-1]) - bed)
    is_open = (rise < _FLAT * amplitudes[:, None, None]) & ~obstacles[tuple(cells.T)].reshape(rise.shape)
    is_open &= np.abs(banks).max(axis=-1) < grid.extent / 2 - 2 * grid.cell
    room = (np.logical_and.accumulate(is_open.all(axis=1)) * amplitudes[:, None]).max(axis=0)
    room[[0, -1]] = 0
    room = ndimage.gaussian_filter1d(ndimage.minimum_filter1d(room, 13), 4)
    noise = generator.standard_normal((2, len(points)))
    vigour, tempo = ndimage.gaussian_filter1d(noise, _MOOD, mode="wrap") * np.sqrt(2 * _MOOD * np.sqrt(np.pi))
    phase = 2 * np.pi * np.cumsum(np.exp(0.3 * tempo) / (3 * (5 + 8 * size)))
    swing = np.minimum(room, _AMPLITUDES[-1] * grid.cell * size * np.clip(0.65 + 0.25 * vigour, 0.15, 1))
    # The second term rounds each bend into a loop.
    offset = (
        aside * (swing * np.sin(phase))[:, None]
        + aside[:, ::-1] * [1, -1] * (-0.38 * swing * np.sin(2 * phase))[:, None]
    )
    offset[[0, -1]] = 0
    return replace(course, points=points + offset, flow=flow)
