"""Lines of sight: whether the ground hides one cell from another, and the least shaping that changes that."""

import itertools
from collections.abc import Iterable

import numpy as np
from scipy import ndimage

from ...arrays import Floats, Ints, Mask
from ..grid import SampleGrid, smoothstep
from ..ties import Tie

EYE, MAST = 2.0, 10.0
"""Metres above the ground: where one looks from, and what must show."""
Cell = tuple[int, int]
_CANDIDATES = 40
_MOST_SAMPLES = 250
_PROTECTED = 500
"""How much worse it is to be hidden by ground that may not be cut."""
_NOTCH_SLOPE = 0.35


def obstruction(height: Floats, eye: Cell, target: Cell) -> tuple[float, float]:
    """How far the ground rises above the line of sight, at the least and at the most; below 0 it is clear.

    The two are the ground between samples, and the nearest sample at each step of a cell.
    """
    steps = max(abs(eye[0] - target[0]), abs(eye[1] - target[1]), 1)
    found = []
    for count, order in ((4 * steps, 1), (steps, 0)):
        cells = np.linspace(eye, target, count + 1)
        line = np.linspace(height[eye] + EYE, height[target] + MAST, count + 1)
        found.append(float((ndimage.map_coordinates(height, cells.T, order=order, mode="nearest") - line).max()))
    return min(found), max(found)


def best_viewpoints(
    height: Floats, ids: Ints, protected: Mask, cells: dict[int, list[Cell]], ties: list[Tie]
) -> dict[int, Cell]:
    """For each region, the cell from which its ties need the least shaping. `cells` has those to prefer.

    A level castle hides the village below from its own middle, but not from its walls.
    """
    chosen = {region: preferred[-1] for region, preferred in cells.items()}
    regions = list(dict.fromkeys(region for tie in ties for region in (tie.first, tie.second)))
    candidates = {region: _candidates(height, ids, region, cells[region]) for region in regions}
    is_clear = dict.fromkeys(regions, False)
    for region in 2 * regions:
        if all(is_clear.values()):
            break
        own = candidates[region]
        costs = np.linalg.norm(own - cells[region][0], axis=1) / len(height)
        for tie in (tie for tie in ties if region in (tie.first, tie.second)):
            eyes, targets = (own if one == region else np.array([chosen[one]]) for one in (tie.first, tie.second))
            eyes, targets = np.broadcast_arrays(eyes, targets)
            costs += _cost(height, protected, eyes, targets, tie.holds)
        row, column = own[costs.argmin()].tolist()
        chosen[region] = row, column
        is_clear[region] = costs.min() < 1
    return chosen


def shape_sights(
    grid: SampleGrid, height: Floats, protected: Mask, cells: dict[int, Cell], ties: Iterable[Tie], margin: float
) -> None:
    """Cut a notch where a line must be clear, and raise a hill where it must not. `margin` is in metres."""
    for tie in sorted(ties, key=lambda tie: tie.holds):
        eye, target = cells[tie.first], cells[tie.second]
        least, most = obstruction(height, eye, target)
        if tie.holds and (most > -EYE / 2 or margin > EYE):
            _cut_notch(grid, height, protected, eye, target, margin)
        elif not tie.holds and least < margin:
            _raise_hill(grid, height, protected, eye, target, margin)


def _candidates(height: Floats, ids: Ints, region: int, preferred: list[Cell]) -> Ints:
    own = ids == region
    cells = np.argwhere(own)
    if not len(cells):
        return np.array(preferred)
    window = tuple(slice(low, high + 1) for low, high in zip(cells.min(axis=0), cells.max(axis=0), strict=True))
    rim = np.argwhere(own[window] & ~ndimage.binary_erosion(own[window])) + cells.min(axis=0)
    highest = cells[height[own].argmax()]
    spread = [group[:: max(1, len(group) // _CANDIDATES)] for group in (rim, cells)]
    return np.vstack([[cell for cell in preferred if own[cell]] or [highest], highest, *spread])


def _cost(height: Floats, protected: Mask, eyes: Ints, targets: Ints, is_seen: bool) -> Floats:
    """For each pair, about how many metres must be cut or raised."""
    count = min(4 * int(np.abs(eyes - targets).max()) + 2, _MOST_SAMPLES)
    # Closer together near the ends, where a platform's own edge is in the way.
    along = smoothstep(np.linspace(0, 1, count))[:, None]
    cells = eyes + along[..., None] * (targets - eyes)
    line = (height[tuple(eyes.T)] + EYE) * (1 - along) + (height[tuple(targets.T)] + MAST) * along
    over = ndimage.map_coordinates(height, np.moveaxis(cells, -1, 0), order=1) - line
    if not is_seen:
        return np.maximum(MAST - over.max(axis=0), 0)
    # The ground between samples is a blend of four. Those that may be cut will lie under the line.
    left_over = np.zeros_like(over)
    for corner in itertools.product((0, 1), repeat=2):
        samples = np.minimum(cells.astype(int) + corner, len(height) - 1)
        at = samples[..., 0], samples[..., 1]
        way = (targets - eyes).astype(float)
        share = ((samples - eyes) * way).sum(axis=-1) / np.maximum((way**2).sum(axis=-1), 1)
        ceiling = (height[tuple(eyes.T)] + EYE) * (1 - share.clip(0, 1)) + (
            height[tuple(targets.T)] + MAST
        ) * share.clip(0, 1)
        cut = np.where(protected[at], height[at], np.minimum(height[at], ceiling - EYE / 2))
        left_over += np.prod(1 - np.abs(cells - (cells.astype(int) + corner)), axis=-1) * cut
    blocked = (left_over - line).max(axis=0)
    # Judged by the nearest sample, the first steps from a platform must clear its own cells too.
    steps = np.maximum(np.abs(targets - eyes).max(axis=1), 1)
    for along in (np.minimum(step / steps, 1) for step in (1, 2, 3)):
        at = tuple(np.floor(eyes + along[:, None] * (targets - eyes) + 0.5).astype(int).T)
        rise = height[at] - (height[tuple(eyes.T)] + EYE) * (1 - along) - (height[tuple(targets.T)] + MAST) * along
        blocked = np.maximum(blocked, np.where(protected[at], rise, -np.inf))
    return np.maximum(over + 0.4 * EYE, 0).max(axis=0) + _PROTECTED * np.maximum(blocked + 0.2 * EYE, 0)


def _beside_line(grid: SampleGrid, eye: Cell, target: Cell, reach: float) -> tuple[tuple[slice, slice], Floats, Floats]:
    """A window, and in it each cell's share of the way along the line, and its metres from the line."""
    ends = grid.to_metres(np.array([eye, target]))
    window = grid.window((*ends.min(axis=0), *ends.max(axis=0)), reach)
    x, y = grid.axes(window)
    start, way = complex(*ends[0]), complex(*(ends[1] - ends[0])) or 1e-9
    places = (x + 1j * y[:, None] - start) / way
    along = places.real.clip(0, 1)
    return window, along, np.abs(places - along) * abs(way)


def _cut_notch(grid: SampleGrid, height: Floats, protected: Mask, eye: Cell, target: Cell, margin: float) -> None:
    reach = (
        min((max(obstruction(height, eye, target)[1], 0) + margin) / _NOTCH_SLOPE * 2, 0.15 * grid.extent)
        + 4 * grid.cell
    )
    window, along, aside = _beside_line(grid, eye, target, reach)
    ends = height[eye], height[target]
    line = (ends[0] + EYE) * (1 - along) + (ends[1] + MAST) * along
    ceiling = line - EYE / 2 - margin * 4 * along * (1 - along) + _NOTCH_SLOPE * np.maximum(aside - 1.5 * grid.cell, 0)
    # Nothing behind the eye or the target is in the way.
    weight = (1 - smoothstep(2 * aside / reach - 1)) * ((along > 0) & (along < 1) | (aside < 1.5 * grid.cell))
    weight *= np.maximum(smoothstep(8 * np.minimum(along, 1 - along)), aside < 1.5 * grid.cell)
    height[window] -= np.maximum(height[window] - ceiling, 0) * weight * ~protected[window]
    height[eye], height[target] = ends


def _raise_hill(grid: SampleGrid, height: Floats, protected: Mask, eye: Cell, target: Cell, margin: float) -> None:
    """Where the line is nearest to the ground, and has room for it."""
    count = 2 * max(abs(eye[0] - target[0]), abs(eye[1] - target[1])) + 2
    cells = np.linspace(eye, target, count).round().astype(int)
    lack = np.linspace(height[eye] + EYE, height[target] + MAST, count) + 1.5 * margin - height[tuple(cells.T)]
    room = (
        ndimage.distance_transform_edt(~protected[tuple(cells.T)] & (np.arange(count) % (count - 1) > 0))
        * grid.cell
        / 2
    )
    best = int((lack / np.maximum(room, 1e-9)).argmin())
    radius = max(min(lack[best] / _NOTCH_SLOPE * 1.5, 1.2 * room[best]), 3 * grid.cell)
    row, column = cells[best].tolist()
    window, _, aside = _beside_line(grid, (row, column), (row, column), radius)
    ends = height[eye], height[target]
    height[window] += max(lack[best], 0) * smoothstep(1.2 - 1.2 * aside / radius) * ~protected[window]
    height[eye], height[target] = ends
