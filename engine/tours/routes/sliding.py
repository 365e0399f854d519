"""Shortening a path off the roadmap: each bend slides toward the straight line for as long as all is still seen."""

import numpy as np

from ...arrays import Ints
from ..places import Places
from ..seeing.samples import points_in
from ..seeing.sight import Sight
from ..seeing.witnesses import sightlines
from ..walking.ground import Ground

# Trial places for a bend, as weights of the bends before and after it. The rest of the weight is its own.
_TRIALS = np.array(
    [
        (pull * lean, pull * (1 - lean))
        for pull in (1, 0.8, 0.6, 0.42, 0.27, 0.15, 0.06)
        for lean in (0.03, 0.25, 0.5, 0.75, 0.97)
    ]
)
_TUCK = 1e-6


def slid(ground: Ground, sight: Sight, path: Places, moving: Ints) -> Places:
    """Moves these bends, no two of which are neighbours. The path's bends see the whole floor, before and after."""
    # The last point is drawn back along its leg. Where two walls touch, the way in and out must stay as it is.
    mesh, before, after = sight.mesh, np.roll(path, 1), np.append(path[1:], path[-2:-1])
    moving = moving[~np.isin([part["at"][moving] for part in (path, before, after)], ground.pinches).any(axis=0)]
    bend, first, last = (part["at"][moving, None] for part in (path, before, after))
    trials = bend + _TRIALS[:, 0] * (first - bend) + _TRIALS[:, 1] * (last - bend)
    rises = np.column_stack([part["z"][moving] - path["z"][moving] for part in (before, after)]) @ _TRIALS.T
    goes_on = (moving < len(path) - 1)[:, None]
    savings = abs(bend - first) - abs(trials - first) + goes_on * (abs(bend - last) - abs(trials - last))
    owner, trial = np.nonzero(savings > 1e-6 * mesh.extent)
    spots = ground.under(trials[owner, trial], path["z"][moving[owner]] + rises[owner, trial])
    is_clear = ground.is_clear(before[moving[owner]], spots)
    is_clear[is_clear] = ground.is_clear(after[moving[owner[is_clear]]], spots[is_clear])
    if not is_clear.any():
        return path
    spots, savings = spots[is_clear], savings[owner, trial][is_clear]
    movable, owner = np.unique(owner[is_clear], return_inverse=True)
    moving = moving[movable]

    originals, viewers = sight.eyes(path[moving]), sight.eyes(spots)
    coverage = sight.unseen().after(sight.eyes(np.delete(path, moving)))
    witnesses, spots["at"] = points_in(coverage, _TUCK), viewers.points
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
        moved = path.copy()
        moved[moving[best >= 0]] = spots[best[best >= 0]]
        rest = coverage.after(sight.eyes(moved[moving]))
        if rest.complete:
            return moved
        # A shadow can fall between witnesses. Those who used to see into it go back.
        blamed = np.unique(sightlines(mesh, points_in(rest, 0.5), originals).indices)
        best[blamed if (best[blamed] >= 0).any() else slice(None)] = -1
    return path
