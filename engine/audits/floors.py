"""Findings about the floors themselves: pits, places out of reach, and ways out of the world."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.spatial import cKDTree

from ..arrays import Ints, Mask, least_of_each, numbered, vector
from ..games.moving.graph import NO_BARRIER
from ..games.moving.mobility import Mobility
from ..games.moving.moves import HOP
from ..games.moving.places import Place, middle_of, places_out_of_reach
from ..games.navigation.navmesh import NO_GATE
from ..networks import components
from ..words import quoted, sentence
from .access import Access
from .misses import MissFinder
from .result import AuditFinding, NearMiss
from .roaming import Roaming
from .wording import means_of, metres, square_metres

MOST_OF_A_KIND = 100
_NEARLY = 0.3
"""In heights of the player. A roof that is missed by less may be meant to be jumped on."""
_FAR_ABOVE = 2


class FloorFinding(NamedTuple):
    finding: AuditFinding
    waypoints: Mask


def pits_of(access: Access, roaming: Roaming, misses: MissFinder) -> Iterator[FloorFinding]:
    """The largest first. Lost rooms that lead to each other are one pit."""
    graph, mobility = access.graph, access.graph.mobility
    lost = {room for room in roaming.reached - roaming.safe if room < access.room_count}
    if not lost:
        return
    is_lost = access.waypoints_in(lost)
    is_safe = access.waypoints_in(roaming.safe)
    is_within = (is_lost | (mobility.waypoints.gates != NO_GATE))[[graph.tails, graph.heads]].all(axis=0)
    groups = components(graph.count, graph.tails[is_within], graph.heads[is_within])
    areas = np.bincount(groups, mobility.areas * is_lost)
    for rank, group in enumerate(np.argsort(-areas, kind="stable")[: np.count_nonzero(areas)].tolist()):
        own = (groups == group) & is_lost
        position, size = middle_of(mobility, own)
        missed = misses.out_of(own, is_safe) if rank < MOST_OF_A_KIND else None
        room = access.rooms_of(mobility.finder.arriving(position))[:1] or access.rooms_of(
            mobility.waypoints.stances[own]
        )
        inside = np.flatnonzero(own & access.waypoints_in(room[:1]))
        inside = inside[np.argsort(np.linalg.norm(mobility.waypoints.points[inside] - position, axis=1))]
        journey = (
            access.journey(roaming.way_to(room[0]), mobility.waypoints.stances[inside[:1]]) if room[0] in lost else None
        )
        track = access.router.tracks([journey])[0] if journey and rank < MOST_OF_A_KIND else None

        ends = "the start or a goal" if access.design.goals else "the start"
        text = f"The player gets in{f' {means_of(track.stretches)}' if track else ''}, and no way leads on to {ends}."
        doors = np.unique(graph.barriers[own[graph.tails] & (graph.barriers != NO_BARRIER)]).tolist()
        if doors:
            text += f" It is shut in by {quoted(graph.barrier_list[door].name for door in doors)}."
        elif missed:
            text += f" The nearest way out: {missed[0].text}."
        if areas[group] > mobility.areas[is_safe].sum() and not access.design.goals:
            text += " If the level goes on from here, put a goal marker at its end."
        finding = AuditFinding(
            kind="pit",
            title=f"Pit of {square_metres(areas[group])} with no way out",
            text=text,
            position=vector(position),
            size=size,
            area=round(float(areas[group]), 2),
            miss=missed[0] if missed and not doors else None,
            route=track.points.round(3) if track else None,
            moves=track.stretches if track else None,
        )
        yield FloorFinding(finding, own)


def out_of_reach(
    access: Access, is_entered: Mask, stranded: Sequence[tuple[str, int]], misses: MissFinder
) -> Iterator[FloorFinding]:
    """`stranded` has the name and the stance of each marker on a floor that no way leads to."""
    mobility = access.graph.mobility
    marked = np.array([stance for _, stance in stranded], np.intp)
    # Places that one miss cuts off are one finding, since one change mends them all.
    found: dict[NearMiss | int, Mask] = {}
    for rank, place in enumerate(places_out_of_reach(mobility, is_entered, marked)):
        has_marker = place.waypoints[mobility.waypoints.of[marked]].any()
        if has_marker or rank < MOST_OF_A_KIND:
            missed = misses.into(place.approach, is_entered)
            if has_marker or not _is_no_floor(place, missed, mobility.player.height):
                cause = missed[0] if missed else rank
                found[cause] = place.waypoints | found.get(cause, False)

    for cause, own in sorted(found.items(), key=lambda pair: -mobility.areas[pair[1]].sum()):
        names = [name for name, stance in stranded if own[mobility.waypoints.of[stance]]]
        miss = cause if isinstance(cause, NearMiss) else None
        position, size = middle_of(mobility, own)
        area = float(mobility.areas[own].sum())
        finding = AuditFinding(
            kind="out-of-reach",
            title=f"{quoted(names)} cannot be reached" if names else f"{square_metres(area)} out of reach",
            text=_why(miss) + (f" The place has {square_metres(area)}." if names else ""),
            position=vector(position),
            size=size,
            subject=", ".join(sorted(names)) if names else None,
            area=round(area, 2),
            miss=miss,
        )
        yield FloorFinding(finding, own)


def _is_no_floor(place: Place, missed: tuple[NearMiss, float] | None, height: float) -> bool:
    """A roof is told by the rooms under it, or by lying far above all that is reached."""
    if place.is_roof:
        return missed is None or missed[1] > _NEARLY * height
    return place.is_under_sky and (missed is None or (missed[0].cause == "ledge" and missed[1] > _FAR_ABOVE * height))


def _why(miss: NearMiss | None) -> str:
    return f"{sentence(miss.text)}." if miss else "No opening leads to it from floor nearby; add a door or a link."


def ways_out(mobility: Mobility, is_reached: Mask) -> list[AuditFinding]:
    """Edges from which the player falls past everything, hazards included. The longest come first."""
    space, height = mobility.space, mobility.player.height
    falls = mobility.falls[is_reached[mobility.waypoints.of[mobility.falls["tail"]]]]
    falls = falls[falls["gate"] == NO_GATE]
    if not len(falls):
        return []
    owners = mobility.waypoints.of[falls["tail"]]
    falls_of: Ints = least_of_each(owners, falls["kind"] == HOP)
    points = mobility.stances.points(falls["tail"][falls_of])
    groups = components(len(points), *cKDTree(points).query_pairs(1.5 * height, output_type="ndarray").T)
    edges = least_of_each(numbered(falls["tail"]), falls["kind"])
    lengths = np.bincount(groups[np.searchsorted(owners[falls_of], owners[edges])]) * space.cell

    findings = []
    for group in np.argsort(-lengths, kind="stable")[:MOST_OF_A_KIND].tolist():
        own = points[groups == group]
        middle = own[np.linalg.norm(own - own.mean(axis=0), axis=1).argmin()]
        how = "jump over" if (falls["kind"][falls_of[groups == group]] == HOP).all() else "walk off"
        finding = AuditFinding(
            kind="way-out",
            title=f"Way out of the world, {metres(max(round(lengths[group], 1), space.cell))} long",
            text=f"The player can {how} this edge, and falls for ever. Close it, or put a hazard under it.",
            position=vector(middle),
            size=round(float(np.linalg.norm(own - middle, axis=1).max()) + height, 2),
            length=round(float(lengths[group]), 2),
            points=own.round(2),
        )
        findings.append(finding)
    return findings
