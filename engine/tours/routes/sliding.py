"""Shortening a path off the roadmap: each bend slides toward the straight line for as long as all is still seen."""

from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ..places import Places
from ..seeing.coverage import Coverage
from ..seeing.mesh import Viewpoints
from ..seeing.samples import points_in
from ..seeing.sight import Sight
from ..seeing.witnesses import sightlines
from ..walking.ground import Ground

# A bend tries each of these shares of the way to each of these points of the line between its neighbours. More trials
# find slightly better places, and each needs its own test of sight.
_PULLS = (1, 0.8, 0.6, 0.42, 0.27, 0.15, 0.06)
_LEANS = (0.03, 0.25, 0.5, 0.75, 0.97)
# (trials, 2): the weights of the bends before and after. The rest of the weight is the bend's own.
_TRIAL_WEIGHTS = np.array([(pull * lean, pull * (1 - lean)) for pull in _PULLS for lean in _LEANS])
# As a share of the map's size. A smaller saving is not worth testing.
_LEAST_SAVING = 1e-6
# Witnesses stand all but on the corners of what is to be seen, since a bend slides until it only just sees them.
_INSET = 1e-6
# To find who saw a piece that has been lost, they stand well inside it.
_DEEP_INSET = 0.5
_NONE = -1


class _Trials(NamedTuple):
    """(trials,) each: a place, which of the moving bends it is for, and the length that it saves."""

    places: Places
    bend: Ints
    savings: Floats


def slide_bends(ground: Ground, sight: Sight, path: Places, moving: Ints) -> Places:
    """Moves these bends, no two of which are neighbours. The path's bends see the whole floor, before and after."""
    moving, trials = _walkable_trials(ground, path, moving, _LEAST_SAVING * sight.mesh.extent)
    if not len(moving):
        return path
    originals = sight.eyes(path[moving])
    trial_eyes = sight.eyes(trials.places)
    trials.places["at"] = trial_eyes.points
    # What only the moving bends see.
    at_stake = sight.unseen().after(sight.eyes(np.delete(path, moving)))
    best = _best_trials(at_stake, originals, trial_eyes, trials)

    while (moves := best != _NONE).any():
        moved = path.copy()
        moved[moving[moves]] = trials.places[best[moves]]
        lost = at_stake.after(sight.eyes(moved[moving]))
        if lost.complete:
            return moved
        # A shadow can fall between witnesses. The bends that used to see into it go back.
        blamed = np.unique(sightlines(sight.mesh, points_in(lost, _DEEP_INSET), originals).indices)
        if not moves[blamed].any():
            break
        best[blamed] = _NONE
    return path


def _walkable_trials(ground: Ground, path: Places, moving: Ints, least_saving: float) -> tuple[Ints, _Trials]:
    """The bends that have a place which saves length and can be walked to from both sides, and all such places."""
    before = np.roll(path, 1)
    # The last point has the one before it on both sides, and so is drawn back along its leg.
    after = np.append(path[1:], path[-2])
    # Where two walls touch, the way in and out must stay as it is.
    at_pinch = np.isin([part["at"][moving] for part in (path, before, after)], ground.pinches).any(axis=0)
    moving = moving[~at_pinch]

    # These are (bends, 1), and then (bends, trials).
    here, previous, following = (part["at"][moving, None] for part in (path, before, after))
    points = here + _TRIAL_WEIGHTS[:, 0] * (previous - here) + _TRIAL_WEIGHTS[:, 1] * (following - here)
    rises = np.column_stack([part["z"][moving] - path["z"][moving] for part in (before, after)]) @ _TRIAL_WEIGHTS.T
    saved_before = abs(here - previous) - abs(points - previous)
    saved_after = abs(here - following) - abs(points - following)
    saved_after[moving == len(path) - 1] = 0
    savings = saved_before + saved_after

    row, column = np.nonzero(savings > least_saving)
    bends = moving[row]
    spots = ground.under(points[row, column], path["z"][bends] + rises[row, column])
    is_clear = ground.is_clear(before[bends], spots)
    is_clear[is_clear] = ground.is_clear(after[bends[is_clear]], spots[is_clear])
    movable, bend = np.unique(bends[is_clear], return_inverse=True)
    return movable, _Trials(spots[is_clear], bend, savings[row, column][is_clear])


def _best_trials(at_stake: Coverage, originals: Viewpoints, trial_eyes: Viewpoints, trials: _Trials) -> Ints:
    """(bends,): the trial that saves most and still sees all of the bend's witnesses, or _NONE."""
    witnesses = points_in(at_stake, _INSET)
    # Of the bends that see a witness, one is made to go on seeing it. Each bend can then choose by itself.
    seers = sightlines(at_stake.mesh, witnesses, originals)
    keeper = np.full(len(witnesses), _NONE)
    keeper[np.repeat(np.arange(len(witnesses)), np.diff(seers.indptr))] = seers.indices
    owed = np.bincount(keeper[keeper != _NONE], minlength=len(originals))

    witness, trial = sightlines(at_stake.mesh, witnesses, trial_eyes).nonzero()
    kept = np.bincount(trial[keeper[witness] == trials.bend[trial]], minlength=len(trial_eyes))
    enough = np.flatnonzero(kept == owed[trials.bend])
    # Of several writes to one bend the last stays, which is the greatest saving.
    ascending = enough[np.argsort(trials.savings[enough], kind="stable")]
    best = np.full(len(originals), _NONE)
    best[trials.bend[ascending]] = ascending
    return best
