"""Findings about keys and doors: locks that can be skipped, locks that never open, traps, and the verdict."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ..arrays import Floats, Ints, vector
from ..errors import NoSolutionError
from ..games.moving.graph import NO_BARRIER, WALK, WayGraph
from ..games.moving.tracks import Trip
from ..games.vocabulary import KEY_KINDS, key_of
from ..levels import stages
from ..levels.locks.play import Play
from ..levels.settings import ProofSettings
from ..model.design import Arc
from ..networks import reached_from
from ..words import listed, quoted
from .access import Access
from .result import AuditFinding
from .roaming import Roaming
from .wording import means_of, square_metres

_MOST_TRAPS = 12


@dataclass
class Progression:
    findings: list[AuditFinding] = field(default_factory=list)
    is_exhaustive: bool = True

    def add_skips(self, access: Access, roaming: Roaming) -> None:
        for number, barrier in enumerate(access.graph.barrier_list):
            if barrier.is_locked and (journey := self._skipping(access, roaming, number)):
                self.findings.append(_skip(access, number, journey))

    def add_lockouts(self, access: Access, roaming: Roaming) -> None:
        """The locks that the player comes to, but never gets past."""
        graph = access.graph
        is_reached = access.waypoints_in(roaming.reached)
        is_beyond = access.waypoints_in(set(range(access.room_count)) - roaming.reached)
        for number in np.unique(graph.barriers[is_reached[graph.tails] & (graph.barriers != NO_BARRIER)]).tolist():
            if any(is_beyond[side].any() for side in access.sides_of(number)):
                self.findings.append(_lockout(access, roaming, number, float(graph.mobility.areas[is_beyond].sum())))

    def add_traps(self, access: Access, pit_rooms: set[int]) -> None:
        """Only for a level that can be finished. A pit is a trap too, and is listed as a pit alone."""
        try:
            proof = stages.prove_design(access.design, ProofSettings())
        except NoSolutionError:
            self.is_exhaustive = False
            return
        self.is_exhaustive &= proof.is_exhaustive
        ways = [way for trap in proof.traps if (way := self._to_a_place(access, trap.way))]
        ways = [way for way in ways if way[-1].head not in pit_rooms]
        # Several drops into one place are one trap.
        for way in list({(way[-1].head, _barrier_of(access, way)): way for way in reversed(ways)}.values())[
            -_MOST_TRAPS:
        ]:
            if finding := _trap(access, way):
                self.findings.append(finding)

    def _skipping(self, access: Access, roaming: Roaming, barrier: int) -> list[Trip] | None:
        """The way to its far side with it shut, if both sides can be reached so."""
        stances = access.graph.mobility.waypoints.stances
        sides = [stances[side] for side in access.sides_of(barrier)]
        rooms = [access.rooms_of(side) for side in sides]
        if not all(roaming.reached.intersection(own) for own in rooms):
            return None
        shut = Roaming(access.design.without_doors(access.doors_of(barrier)), {*rooms[0], *rooms[1]})
        self.is_exhaustive &= shut.is_exhaustive
        journeys = []
        for side, own in zip(sides, rooms, strict=True):
            room = next((room for room in own if room in shut.reached), None)
            journey = None if room is None else access.journey(shut.way_to(room), side)
            if journey is None:
                return None
            journeys.append(journey)
        return max(journeys, key=lambda journey: _remoteness(access.graph, barrier, journey))

    def _to_a_place(self, access: Access, way: list[Arc]) -> list[Arc]:
        """A way that ends in a doorway's own rooms goes on through them. Without the key, it is no way at all."""
        play = Play(access.design)
        while way and way[-1].head >= access.room_count:
            onward = [arc for arc, _ in play.steps(play.after(way, play.start))]
            fresh = [arc for arc in onward if arc.head not in {one.tail for one in way[-3:]}] or onward
            way = [*way, fresh[0]] if fresh and len(way) < 4 * len(play.design.doors) else []
        return way


def _remoteness(graph: WayGraph, barrier: int, journey: list[Trip]) -> tuple[bool, float, float]:
    """A door's far side is the one that takes a jump or a drop; or else the smaller floor, or the longer way."""
    mobility, waypoints = graph.mobility, graph.mobility.waypoints
    start, end = waypoints.of[[journey[0].start, journey[-1].end]]
    is_plain = ((graph.means == WALK) | (graph.means >= len(mobility.moves))) & (graph.barriers != barrier)
    is_walked_to = reached_from(graph.count, graph.tails[is_plain], graph.heads[is_plain], np.array([start]))[end]
    area = 0 if is_walked_to else mobility.areas[waypoints.zones == waypoints.zones[end]].sum()
    return not is_walked_to, -area, sum(graph.costs[trip.edges].sum() for trip in journey)


def _skip(access: Access, number: int, journey: list[Trip]) -> AuditFinding:
    graph = access.graph
    barrier = graph.barrier_list[number]
    track = access.router.tracks([journey])[0]
    passed = np.concatenate([graph.barriers[trip.edges] for trip in journey])
    others = [graph.barrier_list[one].name for one in dict.fromkeys(passed[passed != NO_BARRIER].tolist())]
    leaps = [one for one in track.stretches if one.move != "walk"]
    text = f"With it shut, the player gets to its far side {means_of(track.stretches)}"
    text += f", through {quoted(others)}." if others else "."
    text += (
        " Raise or widen what is crossed." if any(one.move != "link" for one in leaps) else " Close the way around it."
    )
    near = track.points[leaps[-1].first :] if leaps else track.points[-2:]
    return AuditFinding(
        kind="skip",
        title=f"The lock {quoted([barrier.name])} can be skipped",
        text=text,
        position=vector(barrier.position),
        size=_radius(barrier.position, near, access),
        subject=barrier.name,
        route=track.points.round(3),
        moves=track.stretches,
    )


def _lockout(access: Access, roaming: Roaming, number: int, area: float) -> AuditFinding:
    barrier, spots = access.graph.barrier_list[number], access.graph.mobility.spots
    causes = []
    for key in dict.fromkeys(key for lock in barrier.locks if lock for key in lock.keys):
        noun = "a small key" if key.kind == "key" else key.definite
        holders = [one for one in spots if one.marker.kind in KEY_KINDS and key_of(one.marker) == key]
        far = [one.marker.name for one in holders if roaming.reached.isdisjoint(access.rooms_of(spots[one]))]
        sunk = [one.marker.name for one in holders if roaming.returning.isdisjoint(access.rooms_of(spots[one]))]
        if not holders:
            causes.append(f"{noun}, and the level has none")
        elif far:
            causes.append(f"{noun}, and {quoted(far)} cannot be reached")
        elif sunk:
            causes.append(f"{noun}, and there is no way back from {quoted(sunk)}")
        else:
            causes.append(
                f"{noun}, and {'all are spent before it' if key.kind == 'key' else 'no way brings that here'}"
            )
    return AuditFinding(
        kind="locked-out",
        title=f"The player never gets past {quoted([barrier.name])}",
        text=f"It takes {listed(causes) or 'what the player lacks'}. In all, {square_metres(area)} stay locked away.",
        position=vector(barrier.position),
        size=2 * access.graph.mobility.player.height,
        subject=barrier.name,
    )


def _barrier_of(access: Access, way: Sequence[Arc]) -> int:
    """The one that the last step from place to place opens."""
    for arc in reversed(way):
        if passages := access.passages.get((arc.door, arc.tail)):
            return passages[0][0]
        if arc.tail < access.room_count:
            break
    return NO_BARRIER


def _trap(access: Access, way: list[Arc]) -> AuditFinding | None:
    graph, waypoints = access.graph, access.graph.mobility.waypoints
    number = _barrier_of(access, way)
    is_after = access.waypoints_in([way[-1].head])
    if number == NO_BARRIER:
        arrivals: Ints = graph.heads[is_after[graph.heads] & access.waypoints_in([way[-1].tail])[graph.tails]]
    else:
        arrivals = np.concatenate(access.sides_of(number))
    journey = access.journey(way, waypoints.stances[arrivals[is_after[arrivals]]])
    if journey is None:
        return None
    track = access.router.tracks([journey])[0]
    barrier = None if number == NO_BARRIER else graph.barrier_list[number]
    if barrier and any(arc.is_locked for arc in way[-2:]):
        title, cause = f"A key can be wasted on {quoted([barrier.name])}", "spends a small key on it"
        advice = "Add a key, or take a lock away."
    else:
        title, cause = (
            "Trap: a way with no return",
            f"goes through {quoted([barrier.name])}" if barrier else "comes here",
        )
        advice = "Add a way back, or move what is needed."
    return AuditFinding(
        kind="trap",
        title=title,
        text=f"A player who {cause} by this route can no longer finish. {advice}",
        position=vector(barrier.position if barrier else track.points[-1]),
        size=3 * graph.mobility.player.height,
        subject=barrier.name if barrier else None,
        route=track.points.round(3),
        moves=track.stretches,
    )


def _radius(centre: Floats, points: Floats, access: Access) -> float:
    height = access.graph.mobility.player.height
    return round(float(np.clip(np.linalg.norm(points - centre, axis=1).max(), 2 * height, 12 * height)), 2)
