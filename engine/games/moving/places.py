"""The floors out of reach that a designer would call places: not roofs, wall tops, the outside or sealed hollows."""

from typing import NamedTuple

import numpy as np
from scipy.spatial import cKDTree

from ...arrays import Floats, Ints, Mask, ranks
from ...meshes.rays import UP
from ...networks import components, reached_from
from .mobility import Mobility

# In heights of the player, or square ones.
_SMALLEST = 1.2
_LARGEST_TABLE = 2.3
"""A smaller floor that stands clear of walls is furniture."""
_VAST = 300
_NARROWEST = 0.6
"""A floor that is narrower on average is the top of a wall or a beam."""
_JOINED = 1.0
_LOWEST_SKY = 3
"""A sky may be solid."""
_MOST_LOOKED_AT = 12_000
_LOOKS_A_FLOOR = 400
_NEAR_VIEWERS = 16
_FAR_VIEWERS = 48
_SPOKES = np.array([[np.cos(turn), np.sin(turn), 0] for turn in np.arange(8) * np.pi / 4 + 0.1])


class Place(NamedTuple):
    waypoints: Mask
    approach: Mask
    """With the other floors out of reach that lead to it, such as stepping stones."""
    is_under_sky: bool
    is_roof: bool
    """It may still be meant as floor, if the player nearly gets there."""


def places_out_of_reach(mobility: Mobility, is_entered: Mask, marked: Ints) -> list[Place]:
    """The largest first. `is_entered` is for each waypoint. A floor with one of the `marked` stances is always one."""
    waypoints, height = mobility.waypoints, mobility.player.height
    zones, count = waypoints.zones, waypoints.zone_count
    areas = np.bincount(zones, mobility.areas, count)
    has_marker = np.isin(np.arange(count), mobility.zones_of(marked))
    outlines = np.bincount(mobility.zones_of(np.flatnonzero(mobility.stances.is_edge)), minlength=count)
    is_wide = 2 * areas / (outlines.clip(1) * mobility.space.cell) >= np.minimum(
        _NARROWEST * height, np.sqrt(areas) / 2.5
    )
    overhead = (mobility.space.ceilings - mobility.space.rests)[waypoints.stances] / mobility.space.headroom
    is_open = np.bincount(zones, overhead > _LOWEST_SKY, count) > 0.8 * np.bincount(zones)

    is_candidate = np.bincount(zones, is_entered, count) == 0
    is_seen = _are_seen(mobility, is_candidate & ~(is_open & _span_the_level(mobility)), is_entered)
    is_seen |= is_candidate & has_marker
    is_roof = is_open & _are_over_rooms(mobility, is_seen & is_open) & ~has_marker
    is_shown = is_seen & (is_wide | has_marker)
    ways = _ways_between(mobility, is_seen & ~is_roof, is_open & (areas > _VAST * height**2))
    groups = _joined(mobility, is_shown, is_roof, ways)

    def total(is_counted: Mask) -> Floats:
        return np.bincount(groups, areas * is_shown * is_counted).astype(float)

    totals = total(is_shown)
    has_walls = np.bincount(mobility.zones_of(np.flatnonzero(mobility.is_walled)), minlength=count) > outlines / 4
    is_place = totals >= np.where(total(has_walls) > totals / 2, _SMALLEST, _LARGEST_TABLE) * height**2
    is_place |= total(has_marker) > 0
    places = []
    for group in np.argsort(-totals, kind="stable").tolist():
        if is_place[group]:
            is_own = (groups == group) & is_shown
            leads_here = reached_from(count, ways[1], ways[0], np.flatnonzero(is_own))
            is_under_sky, is_mostly_roof = (
                areas[is_own & kind].sum() > totals[group] / 2 for kind in (is_open, is_roof)
            )
            places.append(Place(is_own[zones], leads_here[zones], is_under_sky, is_mostly_roof))
    return places


def middle_of(mobility: Mobility, waypoints: Mask) -> tuple[Floats, float]:
    """A point of these floors near their middle, and the radius about it that holds them."""
    points = mobility.waypoints.points[waypoints]
    centre = np.average(points, axis=0, weights=mobility.waypoints.counts[waypoints])
    stances = mobility.waypoints.members(
        np.flatnonzero(waypoints)[np.argsort(np.linalg.norm(points - centre, axis=1))[:4]]
    )
    feet = mobility.stances.points(stances)
    middle = feet[np.linalg.norm(feet - centre, axis=1).argmin()]
    return middle, round(float(np.linalg.norm(points - middle, axis=1).max()) + mobility.player.height / 2, 2)


def _some_of(mobility: Mobility, is_wanted: Mask) -> Ints:
    """Waypoints spread over each of these zones."""
    zones = mobility.waypoints.zones
    own = np.random.default_rng(0).permutation(np.flatnonzero(is_wanted[zones]))
    own = own[np.argsort(zones[own], kind="stable")]
    places = ranks(zones[own])
    own, places = own[places < _LOOKS_A_FLOOR], places[places < _LOOKS_A_FLOOR]
    return own[np.argsort(places, kind="stable")[: max(_MOST_LOOKED_AT, is_wanted.sum())]]


def _are_seen(mobility: Mobility, is_wanted: Mask, is_entered: Mask) -> Mask:
    """For each zone, whether the player could see somebody standing on it."""
    waypoints, player = mobility.waypoints, mobility.player
    looked_at = _some_of(mobility, is_wanted)
    viewers = waypoints.points[is_entered]
    _, near = cKDTree(viewers).query(waypoints.points[looked_at], min(_NEAR_VIEWERS, len(viewers)))
    far = np.random.default_rng(0).integers(len(viewers), size=(len(looked_at), _FAR_VIEWERS))
    chosen = viewers[np.column_stack([near, far])] if len(looked_at) else np.empty((0, 1, 3))
    is_seen = np.zeros(len(looked_at), bool)
    # The lower line passes through a hole that could only be crawled through.
    for lift in (player.eye_height * UP, 0.2 * player.height * UP):
        is_seen |= mobility.rays.are_clear(waypoints.points[looked_at, None] + lift, chosen + lift).any(axis=1)
    return np.bincount(waypoints.zones[looked_at], is_seen, waypoints.zone_count) > 0


def _span_the_level(mobility: Mobility) -> Mask:
    """For each zone, whether it runs out to the level's bounds on every side, as the ground around it does."""
    waypoints = mobility.waypoints
    low, high = mobility.rays.bounds[:, :2]
    near = 1.5 * mobility.player.height
    sides = np.column_stack([waypoints.points[:, :2] < low + near, waypoints.points[:, :2] > high - near])
    return np.all([np.bincount(waypoints.zones, side, waypoints.zone_count) > 0 for side in sides.T], axis=0)


def _are_over_rooms(mobility: Mobility, is_wanted: Mask) -> Mask:
    """For each zone, whether it tops something tall with walls around it, unlike a balcony or a platform."""
    waypoints, space = mobility.waypoints, mobility.space
    own = _some_of(mobility, is_wanted)
    stances = waypoints.stances[own]
    has_room = (space.cells[stances - 1] == space.cells[stances]) & (stances > 0)
    below = space.points(space.cells[stances], space.lows[stances] - 0.3 * space.headroom)
    spans = 2 * np.sqrt(np.bincount(waypoints.zones, mobility.areas))[waypoints.zones[own]]
    ends = below[:, None] + spans[:, None, None] * _SPOKES
    is_walled = ~mobility.rays.are_clear(below[:, None], ends)
    # Walls that are farther out than the floor's own edge are not its own.
    tops = waypoints.points[own] + 0.3 * mobility.player.height * UP
    is_walled &= mobility.rays.are_clear(tops[:, None], tops[:, None] + spans[:, None, None] * _SPOKES)
    counts = np.bincount(waypoints.zones[own], minlength=waypoints.zone_count)
    return np.bincount(waypoints.zones[own], has_room * is_walled.mean(axis=1), waypoints.zone_count) > 0.45 * counts


def _ways_between(mobility: Mobility, is_wanted: Mask, is_vast: Mask) -> Ints:
    """(2, N): the moves and doors from one of these zones to another. Moves from vast ones take too long to find."""
    waypoints = mobility.waypoints
    moves = mobility.moves
    if not mobility.player.only_walks:
        moves = np.concatenate([moves, mobility.moves_from(is_wanted & ~is_vast & ~mobility.is_explored)[0]])
    rides = np.array([(ride.tail, ride.head) for ride in mobility.rides], np.intp).reshape(-1, 2).T
    doors = waypoints.zones[waypoints.pairs]
    ways = np.hstack(
        [mobility.zones_of(np.array([moves["tail"], moves["head"]])), mobility.zones_of(rides), doors, doors[::-1]]
    )
    is_doorway = np.bincount(waypoints.zones, waypoints.gates >= 0) > 0
    return ways[:, (is_wanted | is_doorway)[ways].all(axis=0) & (ways[0] != ways[1])]


def _joined(mobility: Mobility, is_shown: Mask, is_roof: Mask, ways: Ints) -> Ints:
    """A number for each zone, shared by those that lead to each other, or that lie side by side in plain view."""
    waypoints, player = mobility.waypoints, mobility.player
    own = np.flatnonzero(is_shown[waypoints.zones])
    near = own[cKDTree(waypoints.points[own]).query_pairs(_JOINED * player.height, output_type="ndarray")].T
    near = near[:, waypoints.zones[near[0]] != waypoints.zones[near[1]]]
    pairs = waypoints.zones[near[:, mobility.rays.are_clear(*(waypoints.points[near] + player.eye_height * UP))]]
    pairs = pairs[:, is_roof[pairs[0]] == is_roof[pairs[1]]]
    tails, heads = np.hstack([pairs, pairs[::-1], ways])
    return components(waypoints.zone_count, tails, heads, is_strong=True)
