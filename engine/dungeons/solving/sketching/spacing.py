"""How much space a sketch leaves between rooms. More makes loops easier to route, and the dungeon less compact."""

from ..problem import Problem

# All gaps are in units of the kit. These two are at a spread of 0, and what a spread of 1 adds.
_LEAST_GAP = 0.2
_SPREAD_GAP = 5
_FLAT_GAP = 1.0
# A graph with up to this many edges to a room is nearly a tree. Beyond it, corridors have to pass between rooms.
_SPARSE = 1.15
_GAP_A_DENSITY = 2.5
_MOST_DENSITY_GAP = 2
# They also have to pass each other. That takes the run of the stairs, less the part that fits in anyway and with a
# margin; or, where they cannot cross, a way round.
_FREE_STAIR_RUN = 2
_STAIR_MARGIN = 1.2
_WAY_ROUND_GAP = 2
# The share of that which is left, for each unit of density.
_PASSING_A_DENSITY = 5
# Restarts loosen the sketch step by step, and then begin again. Within bounds, every other cycle tightens it instead.
_RESTARTS_A_CYCLE = 4
_LOOSER_STEP = 0.8
_TIGHTER_STEP = 0.3
# The gap is at most this share of the longest chain, which must also bend and make up for the sketch's errors.
_MOST_CHAIN_SHARE = 0.4


def flat_gap(problem: Problem, restarts: int) -> float:
    """In metres, for a flat sketch, which makes space for its corridors by itself."""
    return (_FLAT_GAP + _SPREAD_GAP * problem.settings.spread + _LOOSER_STEP * restarts) * problem.kit.unit


def room_gap(problem: Problem, restarts: int) -> float:
    """In metres."""
    design = problem.design
    corridors = problem.corridors
    density = max(len(design.doors) / len(design.rooms) - _SPARSE, 0)
    if problem.can_cross:
        stair_run = corridors.flights_to_cross * corridors.stair_run / problem.kit.unit
        passing_gap = _STAIR_MARGIN * max(stair_run - _FREE_STAIR_RUN, 0)
    else:
        passing_gap = _WAY_ROUND_GAP
    cycle, steps = divmod(restarts, _RESTARTS_A_CYCLE)

    units = _LEAST_GAP + _SPREAD_GAP * problem.settings.spread
    units += min(_GAP_A_DENSITY * density, _MOST_DENSITY_GAP)
    if problem.site.size and cycle % 2 == 0:
        units -= steps * _TIGHTER_STEP
    else:
        units += steps * _LOOSER_STEP
    units += passing_gap * min(_PASSING_A_DENSITY * density, 1)
    return min(max(units, 0) * problem.kit.unit, _MOST_CHAIN_SHARE * problem.max_chain * corridors.longest)
