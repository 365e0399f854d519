"""Shortening a path off the roadmap: each bend slides toward the straight line for as long as all is still seen."""

import numpy as np
import shapely

from ..arrays import Ints, Mask, Points, as_pairs
from .mesh import FloorMesh
from .roadmaps import NO_CORNER
from .witnesses import left_unseen, points_in, sightlines

# Trial places for a bend, as weights of the bends before and after it. The rest of the weight is its own.
_TRIALS = np.array(
    [
        (pull * lean, pull * (1 - lean))
        for pull in (1, 0.8, 0.6, 0.42, 0.27, 0.15, 0.06)
        for lean in (0.03, 0.25, 0.5, 0.75, 0.97)
    ]
)
_TUCK = 1e-6


def slid(mesh: FloorMesh, points: Points, corners: Ints, phase: int, keeps_end: bool) -> tuple[Points, Ints]:
    """Moves every third bend but the first. The path's bends see the whole floor, before and after."""
    places, wedges = np.unique(mesh.corners, return_counts=True)
    pinches = places[wedges > 1]
    # The last point is drawn back along its leg. Where two walls touch, the way in and out must stay as it is.
    before, after = np.roll(points, 1), np.append(points[1:], points[-2:-1])
    moving = np.arange(1 + phase % 3, len(points) - keeps_end, 3)
    moving = moving[~np.isin([points[moving], before[moving], after[moving]], pinches).any(axis=0)]
    bend, first, last = (part[moving, None] for part in (points, before, after))
    trials = bend + _TRIALS[:, 0] * (first - bend) + _TRIALS[:, 1] * (last - bend)
    goes_on = (moving < len(points) - 1)[:, None]
    savings = abs(bend - first) - abs(trials - first) + goes_on * (abs(bend - last) - abs(trials - last))
    owner, trial = np.nonzero(savings > 1e-6 * mesh.extent)
    is_clear = _clear(mesh, first[owner, 0], trials[owner, trial], pinches)
    is_clear[is_clear] = _clear(mesh, last[owner[is_clear], 0], trials[owner, trial][is_clear], pinches)
    owner, trial = owner[is_clear], trial[is_clear]
    if not len(owner):
        return points, corners
    movable, owner = np.unique(owner, return_inverse=True)
    moving, spots, savings = moving[movable], trials[movable[owner], trial], savings[movable[owner], trial]

    staying, originals = np.delete(np.arange(len(points)), moving), mesh.locate(points[moving], corners[moving])
    coverage = left_unseen(mesh, mesh.locate(points[staying], corners[staying]))
    witnesses, viewers = points_in(coverage, _TUCK), mesh.locate(spots)
    # Of the bends that see a witness, one must go on seeing it.
    seers = sightlines(mesh, witnesses, originals)
    keeper = np.full(len(witnesses), -1)
    keeper[np.repeat(np.arange(len(witnesses)), np.diff(seers.indptr))] = seers.indices
    witness, spot = sightlines(mesh, witnesses, viewers).nonzero()
    kept = np.bincount(spot[keeper[witness] == owner[spot]], minlength=len(spots))
    enough = np.flatnonzero(kept == np.bincount(keeper[keeper >= 0], minlength=len(moving))[owner])
    best = np.full(len(moving), -1)
    ranked = enough[np.argsort(savings[enough], kind="stable")]
    best[owner[ranked]] = ranked

    while (best >= 0).any():
        new_points, new_corners, moved = points.copy(), corners.copy(), moving[best >= 0]
        new_points[moved], new_corners[moved] = viewers.points[best[best >= 0]], NO_CORNER
        rest = coverage.copy()
        list(rest.look(mesh.locate(new_points[moving], new_corners[moving])))
        if rest.complete:
            return new_points, new_corners
        # A shadow can fall between witnesses. Those who used to see into it go back.
        blamed = np.unique(sightlines(mesh, points_in(rest, 0.5), originals).indices)
        best[blamed if (best[blamed] >= 0).any() else slice(None)] = -1
    return points, corners


def _clear(mesh: FloorMesh, starts: Points, ends: Points, pinches: Points) -> Mask:
    shapely.prepare(mesh.floor)
    lines = shapely.linestrings(as_pairs(np.stack([starts, ends], axis=1)))
    clear = shapely.covers(mesh.floor, lines)
    if len(pinches):
        clear[clear] = ~shapely.intersects(shapely.multipoints(as_pairs(pinches)), lines[clear])
    return clear
