"""The area that closed lines enclose."""

from collections.abc import Sequence

import numpy as np
import shapely

from ..arrays import Floats, as_points, cross


def filled(rings: Sequence[Floats], even_odd: bool) -> list[shapely.Polygon]:
    """The faces that a fill paints, by the even-odd or the non-zero rule. Rings close themselves."""
    closed = [np.concatenate([ring, ring[:1]]) for ring in rings if len(ring) >= 3]
    if not closed:
        return []
    lines = shapely.union_all([shapely.LineString(ring) for ring in closed])
    faces = shapely.get_parts(shapely.polygonize(shapely.get_parts(lines)))
    tails = np.concatenate([as_points(ring[:-1]) for ring in closed])
    heads = np.concatenate([as_points(ring[1:]) for ring in closed])
    painted = []
    for face, probe in zip(faces, as_points(shapely.get_coordinates(shapely.point_on_surface(faces))), strict=True):
        rising = heads.imag > probe.imag
        level = np.flatnonzero((tails.imag > probe.imag) != rising)
        left_of = cross(heads[level] - tails[level], probe - tails[level]) > 0
        winding = int((rising[level] & left_of).sum() - (~rising[level] & ~left_of).sum())
        if winding % 2 if even_odd else winding:
            painted.append(face)
    return painted


def loops(lines: Sequence[shapely.LineString]) -> tuple[list[Floats], int]:
    """The closed loops among lines that may come in pieces, and how many open lines are left over."""
    lines = [line for line in lines if line.length > 0]
    pieces = shapely.MultiLineString([line for line in lines if not line.is_closed])
    chains = [line for line in lines if line.is_closed] + list(shapely.get_parts(shapely.line_merge(pieces)))
    # Where loops share a point, merging stops; such chains still bound faces.
    faces, cuts, dangles, _ = shapely.polygonize_full([chain for chain in chains if not chain.is_closed])
    outline = shapely.get_parts(shapely.union_all(shapely.get_parts(faces)))
    rings = [chain for chain in chains if chain.is_closed] + list(shapely.get_rings(outline))
    left_over = shapely.get_num_geometries(cuts) + shapely.get_num_geometries(dangles)
    return [shapely.get_coordinates(ring) for ring in rings], int(left_over)
