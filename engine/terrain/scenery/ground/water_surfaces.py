"""The surface of each sea and lake, and of the rivers, cut from the ground's own faces so that no edge hangs."""

from dataclasses import dataclass

import numpy as np

from ....arrays import Floats, Ints, Mask, distinct_rows
from ..land import DRY, Land
from .fine_mesh import WET, FineMesh
from .waters import BANK_WIDTH

RIVERS = -1
"""In place of a region."""


@dataclass(frozen=True)
class WaterSurface:
    region: int
    points: Floats
    triangles: Ints


def water_surfaces(land: Land, fine: FineMesh | None) -> list[WaterSurface]:
    corners = [land.waters[:-1, :-1], land.waters[1:, :-1], land.waters[:-1, 1:], land.waters[1:, 1:]]
    cells = np.max(corners, axis=0)
    if fine:
        cells[fine.is_fine] = DRY
    triangles, regions = _strips(land, cells)
    surfaces = []
    along_edges = _wet_triangles(fine) if fine else {}
    for region in sorted({*regions.tolist(), *along_edges}):
        own = np.concatenate([triangles[regions == region], along_edges.get(region, triangles[:0])])
        points, numbers = distinct_rows(own.reshape(-1, 3))
        surfaces.append(WaterSurface(region, points, numbers.reshape(-1, 3)))
    return surfaces


def _wet_triangles(fine: FineMesh) -> dict[int, Floats]:
    """By region. A dry corner is no higher than the ground, so the water ends in its banks."""
    watered = fine.watered
    is_wet = fine.depths > WET
    triangles = fine.triangles[is_wet[fine.triangles].any(axis=1)]
    # A dry corner may be nearer to some other water, or to none, and then goes by its wet neighbours.
    highest = np.full(len(is_wet), -np.inf)
    np.maximum.at(highest, triangles, np.where(is_wet, watered.level, -np.inf)[triangles].max(axis=1, keepdims=True))
    is_beside = watered.room < 2 * BANK_WIDTH
    level = np.where(is_wet, watered.level, np.minimum(np.where(is_beside, watered.level, highest), fine.points[:, 2]))
    corners = fine.points[triangles]
    corners[..., 2] = level[triangles]
    owners = np.where(watered.is_still, watered.shore.mark.round(), RIVERS)
    regions = np.where(is_wet, owners, np.inf)[triangles].min(axis=1).astype(int)
    return {region: corners[regions == region] for region in np.unique(regions).tolist()}


def _strips(land: Land, cells: Ints) -> tuple[Floats, Ints]:
    """Two triangles for each run of cells along a row that one water covers, and the region of each."""
    changes: Mask = np.diff(cells, axis=1, prepend=DRY, append=DRY) != 0
    rows, columns = np.nonzero(changes)
    first = np.flatnonzero(columns < cells.shape[1])
    first = first[cells[rows[first], columns[first]] != DRY]
    regions = cells[rows[first], columns[first]]
    top, left, right = rows[first], columns[first], columns[first + 1]
    outline = np.array([[top, left], [top + 1, left], [top + 1, right], [top, right]]).transpose(2, 0, 1)
    plan = land.grid.to_metres(outline.reshape(-1, 2))
    quads = np.column_stack([plan, np.repeat(land.levels[regions], 4)]).reshape(-1, 4, 3)
    return quads[:, [[0, 1, 2], [0, 2, 3]]].reshape(-1, 3, 3), np.repeat(regions, 2)
