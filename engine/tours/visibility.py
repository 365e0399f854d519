"""Exact visibility polygons."""

from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints, Points, as_pairs, as_points, cross
from .seeing.expansion import Cones, Expansion, batches
from .seeing.mesh import FloorMesh, Viewpoints

# Narrower cones, in radians, have no area to speak of and could be sorted out of turn.
_HAIRLINE = 1e-11


@dataclass(frozen=True)
class Views:
    """What each of N viewpoints sees.

    outlines (M,)      the corners of all the polygons, anticlockwise, one polygon after another
    starts   (N + 1,)  where each polygon begins in `outlines`
    areas    (N,)
    """

    outlines: Points
    starts: Ints
    areas: Floats

    def outline(self, viewer: int) -> Floats:
        return as_pairs(self.outlines[self.starts[viewer] : self.starts[viewer + 1]])

    def polygons(self) -> np.ndarray:
        """Valid shapely geometry. A viewer where rings touch has a MultiPolygon."""
        viewer = np.repeat(np.arange(len(self.areas)), np.diff(self.starts))
        shapes = np.asarray(shapely.polygons(shapely.linearrings(as_pairs(self.outlines), indices=viewer)))
        invalid = ~shapely.is_valid(shapes)
        shapes[invalid] = shapely.make_valid(shapes[invalid], method="structure", keep_collapsed=False)
        return shapes


def visibility(mesh: FloorMesh, points: ArrayLike) -> Views:
    """What is seen from each of (N, 2) points, which may lie on walls and corners."""
    return views_from(mesh, mesh.locate(as_points(points)))


def views_from(mesh: FloorMesh, viewpoints: Viewpoints) -> Views:
    expansion = Expansion(mesh)
    parts = [
        _outlines(mesh, batch, Cones.join([step.stopped for step in expansion.sweep(batch)]))
        for _, batch in batches(viewpoints)
    ]
    if not parts:
        return Views(np.empty(0, complex), np.zeros(1, np.intp), np.empty(0))
    outlines, counts, areas = map(np.concatenate, zip(*parts, strict=True))
    return Views(outlines, np.append(0, np.cumsum(counts)), areas)


def _outlines(mesh: FloorMesh, viewpoints: Viewpoints, cones: Cones) -> tuple[Points, Ints, Floats]:
    """String each viewer's stretches of wall together; also its number of corners and its area."""
    to_right = mesh.corners[cones.right] - viewpoints.points[cones.viewer]
    bearing = cones.viewer * 8 + np.arctan2(to_right.imag + 0.0, to_right.real)
    order = np.argsort(bearing)
    cones = cones.take(order)
    eye = viewpoints.points[cones.viewer]
    first, last = (_on_wall(mesh, eye, cones.side, limit) for limit in (cones.right, cones.left))
    spread = (first - eye).conjugate() * (last - eye)
    areas: np.ndarray = np.bincount(cones.viewer, spread.imag / 2, len(viewpoints))

    wide = spread.imag > _HAIRLINE * spread.real
    if not wide.all():
        cones, eye, first, last = cones.take(wide), eye[wide], first[wide], last[wide]
    cone_counts = np.bincount(cones.viewer, minlength=len(viewpoints))
    ends = np.cumsum(cone_counts)
    following = np.arange(1, len(eye) + 1)
    following[ends - 1] = ends - cone_counts

    # Between two cones that do not meet, the viewer stands against a wall and is itself a corner.
    blind = cones.left != cones.right[following]
    apart = blind.nonzero()[0]
    gap = (first[following[apart]] - eye[apart]) * (last[apart] - eye[apart]).conjugate()
    blind[apart] = np.abs(np.angle(gap)) > 100 * _HAIRLINE
    steps = last != first[following]
    kept = np.stack([np.ones_like(blind), steps, blind], axis=1)
    counts = np.add.reduceat(1 + steps + blind, ends - cone_counts)
    return np.stack([first, last, eye], axis=1)[kept], counts, areas


def _on_wall(mesh: FloorMesh, eye: Points, wall: Ints, limit: Ints) -> Points:
    """Where the ray from the eye through the corner `limit` meets the wall."""
    hit = mesh.corners[limit]
    past = ((limit != mesh.tail[wall]) & (limit != mesh.head[wall])).nonzero()[0]
    eye, wall = eye[past], wall[past]
    ray, start = hit[past] - eye, mesh.corners[mesh.tail[wall]]
    along = mesh.corners[mesh.head[wall]] - start
    with np.errstate(divide="ignore", invalid="ignore"):
        share = cross(ray, eye - start) / cross(ray, along)
    hit[past] = start + np.fmin(np.fmax(share, 0), 1) * along
    return hit
