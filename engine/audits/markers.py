"""Whether each marker can be reached, by what route, and whether the player gets back."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..arrays import Floats, Ints, vector
from ..games.assembly import Actor
from ..games.moving.graph import NO_BARRIER, WALK
from ..games.moving.tracks import Trip
from ..games.navigation.navmesh import NO_GATE
from ..games.vocabulary import LINK_END
from ..model.markers import DOOR_KINDS
from ..progress import Progress
from ..words import quoted
from .access import Access
from .result import AuditFinding, MarkerReach
from .roaming import Roaming

MOST_ROUTES = 400
_ROUTES_AT_ONCE = 40
_FIRST_KINDS = ("goal", "key", "boss-key", "item", "switch", "pickup")
"""Of too many markers, these get their routes first."""


def standing_places(access: Access, actors: Sequence[Actor]) -> dict[Actor, Ints]:
    """For each marker that is a place to get to, the stances that count. For a door, those are at its two sides."""
    mobility = access.graph.mobility
    barriers = {actor: number for number, gate in enumerate(mobility.gates) for actor in gate.actors}
    places = {}
    for actor in actors:
        if actor in barriers:
            sides = access.sides_of(barriers[actor])
            places[actor] = mobility.waypoints.stances[np.concatenate([side[:1] for side in sides] + list(sides))]
        elif actor.marker.kind in DOOR_KINDS:
            places[actor] = mobility.finder.touching(mobility.sills.get(actor, np.array(actor.marker.position)))
        elif actor in mobility.spots and actor.marker.label != LINK_END:
            places[actor] = mobility.spots[actor]
    return places


def marker_reaches(
    access: Access, roaming: Roaming, places: dict[Actor, Ints], exposures: Floats, progress: Progress
) -> list[MarkerReach]:
    mobility = access.graph.mobility
    rooms = {
        actor: [room for room in access.rooms_of(spots) if room in roaming.reached] for actor, spots in places.items()
    }
    wanted = sorted(
        (actor for actor in places if rooms[actor]), key=lambda actor: actor.marker.kind not in _FIRST_KINDS
    )
    routes: dict[Actor, dict] = {}
    for first in range(0, min(len(wanted), MOST_ROUTES), _ROUTES_AT_ONCE):
        progress(first / min(len(wanted), MOST_ROUTES), "Tracing routes")
        batch = wanted[first : first + _ROUTES_AT_ONCE]
        routes |= _routes(access, roaming, {actor: (places[actor], rooms[actor]) for actor in batch})

    reaches = []
    for actor, spots in places.items():
        # A yes stands only on a route, wherever one was asked for.
        is_reached = bool(rooms[actor]) and routes.get(actor) != {}
        reach = MarkerReach(
            name=actor.marker.name,
            kind=actor.marker.kind,
            reached=is_reached,
            returns=is_reached and not roaming.returning.isdisjoint(rooms[actor]),
            position=vector(actor.marker.position),
            exposure=round(float(exposures[mobility.waypoints.of[spots]].max()), 3) if is_reached else None,
            **routes.get(actor, {}),
        )
        reaches.append(reach)
    return reaches


def _routes(access: Access, roaming: Roaming, ends: dict[Actor, tuple[Ints, list[int]]]) -> dict[Actor, dict]:
    """For each marker, the keys of its routes there and back."""
    found: dict[Actor, dict] = {actor: {} for actor in ends}
    journeys: dict[tuple[Actor, str], list[Trip]] = {}
    for actor, (spots, rooms) in ends.items():
        way = min((roaming.way_to(room) for room in rooms), key=len)
        room = way[-1].head if way else access.design.start
        if not (there := access.journey(way, spots[access.rooms[access.graph.mobility.zones_of(spots)] == room])):
            continue
        journeys[actor, ""] = there
        if room in roaming.returning and (back := _way_back(access, there)):
            journeys[actor, "_back"] = [back]
    for (actor, suffix), track in zip(journeys, access.router.tracks(list(journeys.values())), strict=True):
        found[actor] |= {f"route{suffix}": track.points.round(3), f"moves{suffix}": track.stretches}
        found[actor].setdefault("length", round(track.length, 1))
    return found


def _way_back(access: Access, there: list[Trip]) -> Trip | None:
    """Through the doors that were opened on the way, if that is not simply walked back."""
    graph = access.graph
    edges = np.concatenate([trip.edges for trip in there])
    if (graph.means[edges] == WALK).all():
        return None
    passed = edges[graph.barriers[edges] != NO_BARRIER]
    opened = set()
    for barrier, side in zip(graph.barriers[passed].tolist(), graph.sides[passed].tolist(), strict=True):
        locks = graph.barrier_list[barrier].locks
        opened |= {(barrier, one) for one, lock in enumerate(locks) if lock == locks[side] or (lock and not lock.keys)}
    return access.router.trip(there[-1].end, np.array([access.start]), opened)


def marker_faults(access: Access, actors: Sequence[Actor], places: dict[Actor, Ints]) -> Iterator[AuditFinding]:
    """Markers that cannot do their job, whatever the rest of the level is like."""
    mobility = access.graph.mobility
    named = {actor.marker.name: actor for actor in actors}
    linked = {ride.link for ride in mobility.rides}
    in_doorways = set(np.unique(mobility.waypoints.gates).tolist()) - {NO_GATE}
    adrift = {gate.actors[0] for number, gate in enumerate(mobility.gates) if number not in in_doorways}
    adrift -= {mobility.gates[number].actors[0] for number in set(mobility.moves["gate"].tolist()) - {NO_GATE}}
    for actor in actors:
        marker, name = actor.marker, quoted([actor.marker.name])
        if marker.kind == "hazard" and not actor.model:
            title, text = f"The hazard {name} is empty", "A hazard is the volume of its mesh; give it one."
        elif actor in adrift:
            title, text = f"No floor leads through {name}", "Put its origin in the middle of its doorway's sill."
        elif actor in places and not len(places[actor]) and marker.kind not in (*DOOR_KINDS, "socket"):
            title, text = (
                f"The player cannot stand at {name}",
                "Put it on a floor with room for the body, clear of hazards.",
            )
        elif marker.kind == "link" and not marker.to and any(one.marker.to == marker.name for one in actors):
            continue
        elif marker.kind == "link" and marker.to not in named:
            title, text = f"The link {name} leads nowhere", "Name the object that it leads to in its property `to`."
        elif marker.kind == "link" and actor not in linked:
            title, text = (
                f"The link {name} ends where nobody can stand",
                f"Put {quoted([marker.to or ''])} on a clear floor.",
            )
        else:
            continue
        size = 2 * mobility.player.height
        yield AuditFinding(
            kind="marker", title=title, text=text, position=vector(marker.position), size=size, subject=marker.name
        )
