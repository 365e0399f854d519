"""A ground mesh as rasters, seen from above. Triangles are drawn into a depth buffer, and the highest wins."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from ...arrays import Floats, Ints, Points, as_points, cross, ranges
from ..grid import SampleGrid
from .lattice import ON_SAMPLE
from .snapshot import GroundMesh

_BATCH = 500_000
"""How many pairs of a triangle and a sample are tested at once."""
_EDGE = 1e-6
"""A sample this far outside a triangle, as a share of it, is still on its edge."""
_FRAYED_CELLS = 2
"""Sculpting pulls the mesh's border in a little. A gap no wider than this is no hole."""
_MOST_MISSED = 0.5
"""A mesh that leaves more of the map bare, or has more of its points off it, no longer is this terrain's ground."""


@dataclass(frozen=True)
class MeshRasters:
    """A `GroundMesh`'s values, with a row and a column for each of the grid's."""

    height: Floats
    colours: np.ndarray | None
    masks: dict[str, np.ndarray]
    filled: float = 0.0
    """The share of the map that the mesh does not cover, and that has the values of the nearest ground."""


def sample_mesh(mesh: GroundMesh | None, extent: float) -> MeshRasters | None:
    """At the size that the mesh was made with. None if there is no mesh, or it does not lie on the map."""
    if mesh is None:
        return None
    grid = SampleGrid(mesh.side, extent)
    shape = (grid.size, grid.size)
    if mesh.triangles is None:
        colours = None if mesh.colours is None else mesh.colours.reshape(*shape, 3)
        masks = {name: mask.reshape(shape) for name, mask in mesh.masks.items()}
        return MeshRasters(np.ascontiguousarray(mesh.points[:, 2]).reshape(shape), colours, masks)

    cells = grid.to_cells(mesh.points[:, :2])
    is_on_map = ((cells > -1) & (cells < grid.size)).all(axis=1)
    if not np.isfinite(mesh.points).all() or is_on_map.sum() <= (1 - _MOST_MISSED) * len(cells):
        return None
    # Points that were not moved then give their own values exactly.
    cells = np.where(np.abs(cells - cells.round()) < ON_SAMPLE, cells.round(), cells)
    corners, weights = top_triangles(as_points(cells), mesh.points[:, 2], mesh.triangles, grid.size)
    is_bare = ~weights.any(axis=1).reshape(shape)
    if is_bare.mean() > _MOST_MISSED:
        return None
    filled = 0.0
    if is_bare.any():
        distance, nearest = ndimage.distance_transform_edt(is_bare, return_indices=True)
        source = np.ravel_multi_index(tuple(nearest), shape).ravel()
        corners = corners[source]
        weights = weights[source]
        filled = float(is_bare.mean()) if distance.max() > _FRAYED_CELLS else 0.0

    def blended(values: np.ndarray) -> Floats:
        return np.einsum("sc,sc...->s...", weights, values[corners]).reshape(*shape, *values.shape[1:])

    def blended_bytes(values: np.ndarray) -> np.ndarray:
        return blended(values).round().clip(0, 255).astype(np.uint8)

    colours = None if mesh.colours is None else blended_bytes(mesh.colours)
    masks = {name: blended_bytes(mask) for name, mask in mesh.masks.items()}
    return MeshRasters(blended(mesh.points[:, 2]), colours, masks, filled)


def top_triangles(cells: Points, heights: Floats, triangles: Ints, size: int) -> tuple[Ints, Floats]:
    """For each sample, row by row, the three points of the highest triangle there and their weights, or zeros.

    `cells` has each point's row as its real part, and its column as its imaginary part.
    """
    top = np.full(size * size, -np.inf)
    corners = np.zeros((size * size, 3), np.int32)
    weights = np.zeros((size * size, 3), np.float32)
    first_rows, row_counts = _spans(cells.real, triangles, size)
    first_columns, column_counts = _spans(cells.imag, triangles, size)
    counts = row_counts * column_counts
    breaks = np.flatnonzero(np.diff(np.cumsum(counts) // _BATCH)) + 1
    for batch in np.split(np.arange(len(triangles)), breaks):
        # Each triangle is paired with every sample in its bounding box.
        owners = np.repeat(batch, counts[batch])
        rows, columns = np.divmod(ranges(np.zeros_like(batch), counts[batch]), column_counts[owners])
        rows += first_rows[owners]
        columns += first_columns[owners]
        shares = _barycentric(cells[triangles[owners]], rows + 1j * columns)
        hits = np.flatnonzero((shares > -_EDGE).all(axis=1))
        samples = rows[hits] * size + columns[hits]
        found = (shares[hits] * heights[triangles[owners[hits]]]).sum(axis=1)
        np.maximum.at(top, samples, found)
        is_top = found == top[samples]
        corners[samples[is_top]] = triangles[owners[hits[is_top]]]
        weights[samples[is_top]] = shares[hits[is_top]]
    return corners, weights


def _spans(places: Floats, triangles: Ints, size: int) -> tuple[Ints, Ints]:
    """Along one axis: the first sample that each triangle reaches, and how many."""
    first = np.ceil(places).clip(0, size).astype(np.int32)[triangles].min(axis=1)
    last = np.floor(places).clip(-1, size - 1).astype(np.int32)[triangles].max(axis=1)
    return first, np.maximum(last - first + 1, 0)


def _barycentric(corners: Points, samples: Points) -> Floats:
    """(N, 3) weights of (N, 3) corners. They are -1 for a triangle that stands on edge."""
    rays = corners - samples[:, None]
    areas = cross(rays[:, [1, 2, 0]], rays[:, [2, 0, 1]])
    whole = areas.sum(axis=1, keepdims=True)
    return np.divide(areas, whole, out=np.full_like(areas, -1), where=np.abs(whole) > _EDGE)
