"""The order in which to open a level's doors so as to see the most of it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import networkx as nx

from ...model.design import Arc
from .play import Play, Situation, Sweep

_MOST_ROOMS_SWEPT = 300_000


@dataclass(frozen=True)
class Leg:
    """A region to roam, by the doors that are `open` both ways, and the way out once all in it is taken."""

    rooms: tuple[int, ...]
    open: frozenset[int]
    exit: Arc | None


def explore(play: Play) -> tuple[list[Leg], Situation]:
    """A depth-first search for a goal and then the most rooms. Also gives the situation at the end."""
    network = nx.Graph([(arc.tail, arc.head) for arcs in play.exits for arc in arcs])
    network.add_node(play.start.room)
    most = len(nx.node_connected_component(network, play.start.room))
    goals = {number for number, room in enumerate(play.design.rooms) if room.is_goal}
    first = play.sweep(play.start)
    waiting: list[tuple[Sweep, int, frozenset[int], Any]] = [(first, play.start.room, frozenset(first.rooms), None)]
    seen, best, trail, work = set(), (False, 0), None, 0
    # The first descent is always finished, however large the level.
    is_descending = True
    while waiting and best[1] < most and (work < _MOST_ROOMS_SWEPT or is_descending):
        swept, entry, visited, leaps = waiting.pop()
        if (score := (not goals.isdisjoint(visited), len(visited))) > best:
            best, trail = score, leaps
        near, options = nx.single_source_shortest_path_length(network, entry), []
        for arc, after in play.leaps(swept):
            following = play.sweep(after)
            work, fresh = work + len(following.rooms), set(following.rooms) - visited
            if (following, visited | fresh) not in seen:
                seen.add((following, visited | fresh))
                rank = not fresh, entry not in following.rooms, not goals.isdisjoint(fresh), near[arc.tail]
                options.append((rank, (following, arc.head, visited | fresh, (leaps, arc))))
        waiting += [option for _, option in sorted(options, key=lambda pair: pair[0], reverse=True)]
        is_descending &= bool(options)
    legs, now = [], play.start
    for leap in (*list(_unwound(trail))[::-1], None):
        swept = play.sweep(now)
        doors = (arc.door for room in swept.rooms for arc in play.exits[room] if play.is_two_way(now, arc))
        legs.append(Leg(swept.rooms, frozenset(doors), leap))
        now = play.after([leap] if leap else [], swept.situation)
    return legs, now


def _unwound(trail: Any) -> Iterator[Arc]:
    while trail:
        trail, arc = trail
        yield arc
