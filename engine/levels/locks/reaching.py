"""Which rooms a player can come to."""

from collections import defaultdict
from collections.abc import Container

import networkx as nx

from ...model.design import Arc, Design
from ...model.labels import SMALL_KEY, Key
from .play import Play

_MOST_SWEEPS = 3000


def possible_rooms(design: Design, shut: Container[int] = (), avoided: Container[int] = ()) -> set[int]:
    """With these doors `shut`, and without entering the `avoided` rooms.

    It is quick and generous: no key is used up, and there is always a way back. A room that it leaves out is surely
    out of reach.
    """
    reached, held = set[int](), set[Key]()
    waiting: dict[Key, list[Arc]] = defaultdict(list)
    rooms, arcs = [design.start], list[Arc]()
    while rooms or arcs:
        if arcs:
            arc = arcs.pop()
            lacking = [key for key in arc.keys if key not in held] if arc.is_locked or arc.needs else ()
            if lacking:
                waiting[lacking[0]].append(arc)
            elif arc.door not in shut:
                rooms.append(arc.head)
        elif (room := rooms.pop()) not in reached and room not in avoided:
            reached.add(room)
            arcs += design.exits[room]
            for key in design.rooms[room].things:
                held.add(key)
                arcs += waiting.pop(key, ())
    return reached


def reachable_rooms(design: Design) -> tuple[set[int], bool]:
    """Those that some way of playing comes to, and whether there are surely no more."""
    most = len(possible_rooms(design))
    play = Play(design)
    waiting = [play.sweep(play.start)]
    seen, reached = set(waiting), set(waiting[0].rooms)
    while waiting and len(reached) < most:
        if len(seen) > _MOST_SWEEPS:
            return reached, False
        for _, after in play.leaps(waiting.pop()):
            if (swept := play.sweep(after)) not in seen:
                seen.add(swept)
                reached.update(swept.rooms)
                waiting.append(swept)
    return reached, True


def free_zones(design: Design) -> list[set[int]]:
    """Within each, every room leads to every other with no key."""
    free = nx.DiGraph([(arc.tail, arc.head) for arc in design.arcs if not arc.is_locked and not arc.needs])
    free.add_nodes_from(range(len(design.rooms)))
    return list(nx.strongly_connected_components(free))


def has_key_for_each_lock(design: Design) -> bool:
    """Whether each small-key lock has a key of its own, in a zone that the player must pass to come to it.

    If so, and every step can be undone, the keys never run out in any order of play.
    """
    locks = {arc.door for arc in design.arcs if arc.is_locked}
    serves = nx.Graph()
    serves.add_nodes_from(locks)
    for number, zone in enumerate(free_zones(design)):
        count = sum(design.rooms[room].things.count(SMALL_KEY) for room in zone)
        without = possible_rooms(design, avoided=zone) if count else set()
        met = {arc.door for room in without for arc in design.exits[room] if arc.is_locked}
        serves.add_edges_from((door, (number, key)) for door in locks - met for key in range(min(count, len(locks))))
    return locks <= nx.bipartite.hopcroft_karp_matching(serves, locks).keys()
