"""The order in which to open a level's doors so as to see the most of it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import networkx as nx

from ...model.design import Arc
from .play import Play, Situation, Sweep

_MOST_ROOMS_SWEPT = 300_000
"""The search's budget. Its first descent is always finished, however large the level."""


@dataclass(frozen=True)
class Leg:
    """A region to roam, by the doors that are `open` both ways, and the way out once all in it is taken."""

    rooms: tuple[int, ...]
    open: frozenset[int]
    exit: Arc | None


class _Node(NamedTuple):
    """Where the search stands: in a region that it has entered from its parent's, by a leap."""

    swept: Sweep
    visited: frozenset[int]
    parent: "_Node | None" = None
    leap: Arc | None = None

    def leaps(self) -> list[Arc]:
        """From the start."""
        leaps, node = [], self
        while node.parent and node.leap:
            leaps.append(node.leap)
            node = node.parent
        return leaps[::-1]


def explore(play: Play) -> tuple[list[Leg], Situation]:
    """The legs that come to a goal and then to the most rooms, and the situation at their end."""
    legs, now = [], play.start
    for leap in (*_search(play).leaps(), None):
        swept = play.sweep(now)
        doors = (arc.door for room in swept.rooms for arc in play.exits[room] if play.is_two_way(now, arc))
        legs.append(Leg(swept.rooms, frozenset(doors), leap))
        now = play.after([leap] if leap else [], swept.situation)
    return legs, now


def _search(play: Play) -> _Node:
    """Depth first."""
    network = nx.Graph([(arc.tail, arc.head) for arcs in play.exits for arc in arcs])
    network.add_node(play.start.room)
    most_rooms = len(nx.node_connected_component(network, play.start.room))
    goals = {number for number, room in enumerate(play.design.rooms) if room.is_goal}

    def score(node: _Node) -> tuple[bool, int]:
        return not goals.isdisjoint(node.visited), len(node.visited)

    first = play.sweep(play.start)
    best = _Node(first, frozenset(first.rooms))
    waiting = [best]
    seen: set[tuple[Sweep, frozenset[int]]] = set()
    work = 0
    is_descending = True
    # A node may lead only to nodes that are already waiting. So many such do not end the descent.
    repeats_left = len(play.design.doors)
    while waiting and len(best.visited) < most_rooms and (work < _MOST_ROOMS_SWEPT or is_descending):
        node = waiting.pop()
        best = max(best, node, key=score)
        children = list(_children(play, node))
        work += sum(len(child.swept.rooms) for child in children)
        new = []
        for child in children:
            if (child.swept, child.visited) not in seen:
                seen.add((child.swept, child.visited))
                new.append(child)
        waiting += _likeliest_last(node, new, network, goals, play.start.room)
        if not new:
            repeats_left -= 1
            is_descending &= bool(children) and repeats_left > 0
    return best


def _children(play: Play, node: _Node) -> Iterator[_Node]:
    for arc, after in play.leaps(node.swept):
        swept = play.sweep(after)
        yield _Node(swept, node.visited.union(swept.rooms), node, arc)


def _likeliest_last(node: _Node, children: list[_Node], network: nx.Graph, goals: set[int], start: int) -> list[_Node]:
    """Best is a leap to new rooms, with a way back, that leaves the goal for later; and of those, the nearest."""
    entry = node.leap.head if node.leap else start
    distances = nx.single_source_shortest_path_length(network, entry)

    def rank(child: _Node) -> tuple[bool, bool, bool, int]:
        assert child.leap is not None
        fresh = child.visited - node.visited
        return not fresh, entry not in child.swept.rooms, not goals.isdisjoint(fresh), distances[child.leap.tail]

    return sorted(children, key=rank, reverse=True)
