"""A level's floors, moves and links as the ground of a tour with true sight."""

from collections.abc import Sequence

import numpy as np

from ...arrays import Ints, Mask, as_pairs, least_of_each, numbered
from ...networks import reached_from
from ...notes import Note
from ...tours.sampled.ground import FloorSamples, SampledGround, Trail
from .graph import WayGraph
from .mobility import Mobility
from .places import places_out_of_reach
from .starting import Explored
from .tracks import TrackFinder

_MOST_SAMPLES = 60_000
_LOCKS_IGNORED = Note("locks-ignored", "With true sight, every locked door is taken to be open.")


def ground_of(explored: Explored, has_start: bool) -> SampledGround:
    """Unless it `has_start`, the tour may begin anywhere that leads back to where the level was explored from."""
    mobility = explored.mobility
    graph, waypoints = WayGraph(mobility), mobility.waypoints
    edges, start = graph.open_edges(None), int(waypoints.of[explored.start])
    is_reached = reached_from(graph.count, graph.tails[edges], graph.heads[edges], np.array([start]))
    kept = np.flatnonzero(is_reached)
    is_beyond = np.zeros(graph.count, bool)
    for place in places_out_of_reach(mobility, is_reached, np.empty(0, np.intp)):
        is_beyond |= place.waypoints & (not place.is_roof)
    # Two samples to the side of a waypoint, or fewer on a vast floor.
    side = max(waypoints.tile // 2, int(np.ceil(np.sqrt(waypoints.counts[kept].sum() / _MOST_SAMPLES))), 1)
    router = TrackFinder(graph)

    def trail_through(legs: Sequence[Ints]) -> Trail:
        (track,) = router.tracks([[router.trip_along(kept[leg]) for leg in legs]])
        return Trail(track.points, track.stretches, np.array(track.ends))

    is_one_way = not mobility.player.only_walks or bool(mobility.rides) or bool(mobility.gates)
    return SampledGround(
        nodes=waypoints.points[kept],
        network=graph.network_of(edges)[kept][:, kept],
        # A part of a square lies at a corner or a ledge, from where more is seen.
        merits=-waypoints.counts[kept].astype(float),
        start=int(np.searchsorted(kept, start)) if has_start or is_one_way else None,
        trail_through=trail_through,
        samples=_samples(mobility, is_reached, side),
        unreached=_samples(mobility, is_beyond, side),
        spacing=side * mobility.space.cell,
        cell=mobility.space.cell,
        rays=mobility.rays,
        eye_height=mobility.player.eye_height,
        radius=mobility.player.radius,
        notes=[
            *(note for note in explored.notes if note.code != "no-start"),
            *[_LOCKS_IGNORED] * any(barrier.is_locked for barrier in graph.barrier_list),
        ],
    )


def _samples(mobility: Mobility, is_chosen: Mask, side: int) -> FloorSamples:
    """A stance for each storey of each square, which is `side` cells wide."""
    space, stances = mobility.space, mobility.waypoints.members(np.flatnonzero(is_chosen))
    rows, columns = np.divmod(space.cells[stances], space.grid.width)
    squares = numbered(rows // side, columns // side, mobility.stances.floors[stances] // space.headroom)
    off_centre = np.abs(rows % side - (side - 1) / 2) + np.abs(columns % side - (side - 1) / 2)
    chosen = least_of_each(squares, off_centre)
    points = mobility.stances.points(stances[chosen])
    lows = space.grid.origin + side * space.cell * (columns[chosen] // side + 1j * (rows[chosen] // side))
    plan = as_pairs(lows[:, None] + side * space.cell * np.array([0, 1, 1 + 1j, 1j]))
    corners = np.dstack([plan, np.repeat(points[:, 2:], 4, axis=1)])
    return FloorSamples(points, np.bincount(squares) * space.cell**2, corners)
