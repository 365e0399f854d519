"""A level's moves, explored from where its player begins."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...errors import InputError
from ...maps.geometry.floors import likeliest_floor
from ...meshes.nearby import NearbyTriangles
from ...notes import Note
from ...progress import Progress, portion
from ...words import figure
from ..assembly import Assembly
from ..gates import gates_of
from ..hazards import hazards_of
from ..navigation.navmesh import NO_GATE
from ..player import Player
from ..vocabulary import about_labels
from .mobility import Mobility

_COARSE = 0.5
"""In radii. A larger cell closes doorways that the player would pass."""


class Explored(NamedTuple):
    mobility: Mobility
    start: int
    """A stance."""
    notes: list[Note]


def explored(
    assembly: Assembly, player: Player, cell: float | None, start: Sequence[float] | None, progress: Progress
) -> Explored:
    """From the `start` that is asked for; or else from the start marker, or the level's main floor."""
    solids = assembly.solids()
    gates = gates_of(assembly.actors, NearbyTriangles(solids), player)
    mobility = Mobility(solids, gates, hazards_of(assembly), player, cell, portion(progress, 0, 0.5))
    mobility.place_markers(assembly.actors)
    notes = list(about_labels(assembly.actors))
    starts = assembly.of_kind("start")
    if start is not None:
        stance = stance_near(mobility, start)
    elif starts and len(mobility.spots[starts[0]]):
        stance = int(mobility.spots[starts[0]][0])
    elif starts:
        raise InputError(
            f'There is no room to stand at "{starts[0].marker.name[:60]}"; put it on a clear, safe floor. '
            f"The player is {figure(2 * player.radius)} m wide and {figure(player.height)} m tall."
        )
    else:
        stance = _main_stance(mobility)
        place = ", ".join(f"{part:.1f}" for part in mobility.stances.points(np.array([stance]))[0])
        notes.append(
            Note("no-start", f"The level has no start marker, so the player begins on its main floor, at {place}.")
        )
    if len(starts) > 1 and start is None:
        notes.append(Note("several-starts", f'The player begins at the first start, "{starts[0].marker.name[:60]}".'))
    if (size := mobility.space.cell) > _COARSE * player.radius * (1 + 1e-6):
        gap = figure((2 * mobility.space.radius + 3) * size)
        text = (
            f"At a cell size of {size:g} m, gaps under {gap} m may be closed; lower it, or leave out distant scenery."
        )
        notes.append(Note("coarse-cell", text))
    mobility.explore(np.array([stance]), portion(progress, 0.5, 1))
    return Explored(mobility, stance, notes)


def stance_near(mobility: Mobility, point: Sequence[float]) -> int:
    """At X, Y and Z. Without a Z, on the largest floor there."""
    waypoints = mobility.waypoints
    if len(point) > 2:
        found = mobility.finder.arriving(np.array(point))
    else:
        near = np.flatnonzero(np.hypot(*(waypoints.points[:, :2] - point).T) < mobility.player.height)
        main = waypoints.zones == mobility.zones_of(np.array(_main_stance(mobility)))
        sizes = np.bincount(waypoints.zones, waypoints.counts)[waypoints.zones]
        heights = waypoints.points[near[np.lexsort((-sizes[near], ~main[near]))[:1]], 2]
        found = mobility.finder.arriving(np.append(point, heights)) if len(near) else near
    if not len(found):
        other = mobility.stances.points(np.array([_main_stance(mobility)]))[0]
        raise InputError(
            f"There is no room to stand at {', '.join(f'{part:.6g}' for part in point)}; "
            f"choose a place such as {', '.join(f'{part:.6g}' for part in other)}."
        )
    return int(found[0])


def _main_stance(mobility: Mobility) -> int:
    """Near the middle of the floor that a tour would take, which is no roof and no sky box."""
    waypoints = mobility.waypoints
    points = likeliest_floor(
        mobility.triangles, mobility.space.columns, mobility.player.floors(), mobility.player.radius
    )
    found = [mobility.finder.arriving(point) for point in points]
    zones = mobility.zones_of(np.concatenate([np.empty(0, np.intp), *found]))
    zone = np.bincount(zones).argmax() if len(zones) else np.bincount(waypoints.zones, waypoints.counts).argmax()
    own = np.flatnonzero((waypoints.zones == zone) & (waypoints.gates == NO_GATE))
    # A whole waypoint is clear of walls.
    own = own[waypoints.counts[own] == waypoints.counts[own].max()]
    offsets = waypoints.points[own] - waypoints.points[own].mean(axis=0)
    return int(waypoints.stances[own[np.linalg.norm(offsets, axis=1).argmin()]])
