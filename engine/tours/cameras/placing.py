"""Fixed cameras that see a map between them."""

import math
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, ranges
from ...progress import Progress
from ..places import NO_CORNER, Places, places
from ..seeing.mesh import FloorMesh
from ..seeing.samples import points_over
from ..seeing.sight import Sight
from ..seeing.witnesses import Witnesses, sightlines
from ..walking.ground import Ground
from .fewest import fewest, lower_bound

_SAMPLES, _MOST_CORNERS = 5000, 6000


@dataclass(frozen=True)
class Cameras:
    """Each faces its heading and takes in its angle, both in radians."""

    places: Places
    headings: Floats
    angles: Floats
    bound: int | None = None
    """No fewer of the candidates could see the floor. Known for the fewest cameras only."""


def place_cameras(
    ground: Ground, sight: Sight, lookouts: Places, method: str, spread: float, progress: Progress
) -> Cameras:
    """Among the ground's corners and the lookouts. With a field of view, a place may hold several."""
    everywhere = [np.arange(len(mesh.corners)) for mesh in ground.meshes]
    corners = ground.corners(ground.fisk_corners if method == "fisk" else everywhere)
    spots = np.concatenate([corners, lookouts])
    if method == "fewest" and spread == math.tau and not len(lookouts) and ground.touches_walls:
        spots = np.concatenate([spots, _in_the_open(sight.mesh)])
    if method == "fisk" and (len(lookouts) or not ground.touches_walls):
        spots = np.concatenate([spots, ground.corners(everywhere)])
        spots = spots[np.union1d(np.arange(len(corners)), sight.unseen().helpful(sight.eyes(spots)))]
    mesh, corner = sight.mesh, spots["corner"]
    first_wall = np.where(corner == NO_CORNER, 0, np.angle(mesh.corners[mesh.after[corner]] - mesh.corners[corner]))
    angles = np.where(corner == NO_CORNER, math.tau, mesh.corner_angles()[corner])
    tiles = np.ceil(angles / spread - 1e-9).clip(1).astype(np.intp)
    # The fewest may also choose the headings half-way between.
    counts = tiles if method == "fisk" else 2 * tiles - 1
    spot, turn = np.repeat(np.arange(len(spots)), counts), ranges(np.zeros_like(counts), counts)
    lenses = np.minimum(angles, spread)[spot]
    headings = first_wall[spot] + lenses / 2 + (angles[spot] - lenses) * turn / (counts[spot] - 1).clip(1)
    if method == "fisk":
        return _aimed(Cameras(spots[spot], headings, lenses), sight)
    witnesses = Witnesses(sight.unseen(), sight.eyes(spots).among(spot).facing(headings, spread))
    chosen = fewest(witnesses, progress, thorough=sight.reach == math.inf and sight.level.is_flat)
    bound = lower_bound(witnesses.seen_by, chosen)
    return _aimed(Cameras(spots[spot[chosen]], headings[chosen], lenses[chosen], bound), sight)


def _in_the_open(mesh: FloorMesh) -> Places:
    """The middles of the triangulation's diagonals, which save about a tenth of the cameras."""
    sides = np.flatnonzero(mesh.twin > np.arange(len(mesh.twin)))[: None if len(mesh.corners) <= _MOST_CORNERS else 0]
    return places(mesh.locate((mesh.corners[mesh.tail[sides]] + mesh.corners[mesh.head[sides]]) / 2).points)


def _aimed(cameras: Cameras, sight: Sight) -> Cameras:
    """A camera that takes in all around is turned to where it sees the most."""
    free = np.flatnonzero(cameras.angles >= math.tau)
    if len(free):
        samples, turns = (
            points_over(sight.unseen(), _SAMPLES),
            np.exp(1j * np.linspace(0, math.tau, 24, endpoint=False)),
        )
        seen = sightlines(sight.mesh, sight.eyes(cameras.places[free]), samples)
        for camera, own in zip(free, np.split(seen.indices, seen.indptr[1:-1]), strict=True):
            bearings = np.angle((samples.points[own, None] - cameras.places["at"][camera]) / turns)
            cameras.headings[camera] = np.angle(turns[(1 - np.abs(bearings)).clip(0).sum(axis=0).argmax()])
    return cameras
