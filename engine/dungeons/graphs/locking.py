"""Locks and keys for a graph whose passages all lead both ways, with which it can always be finished.

What is never used up cannot trap a player. A small key can, so its lock goes only on a passage that is the one way
on, and the key where the player must already have been able to go. There are then never more such doors than keys.
"""

import random

import networkx as nx

from ...errors import NoSolutionError
from ...words import plural

Pair = tuple[int, int]
_ENEMY_CHANCE = 0.3


def add_locks(
    pairs: list[Pair], start: int, goal: int, words: list[list[str]], count: int | None, rng: random.Random
) -> dict[frozenset[int], str]:
    """The label of each locked door. Keys and enemies are added to `words`, which has each room's label.

    The boss key's is the first lock. Without a `count`, there is one for every five rooms, as far as they fit.
    """
    network = nx.Graph(pairs)
    wanted = max(len(words) // 5, 1) if count is None else count
    locks = _chosen(network, start, goal, wanted, rng) if wanted and start != goal else []
    if count is not None and len(locks) < count:
        raise NoSolutionError(f"This graph has room for {plural(len(locks), 'lock')}; ask for fewer, or add rooms.")
    if locks:
        _hide_keys(network, start, locks, words, rng)
        for own in words:
            # A room with a key is twice as likely to be guarded.
            odds = 2 * _ENEMY_CHANCE if own else _ENEMY_CHANCE
            if {"s", "b", "t"}.isdisjoint(own) and rng.random() < odds:
                own.append("e")
    return {frozenset(door): word for word, doors in locks for door in doors}


def _chosen(network: nx.Graph, start: int, goal: int, count: int, rng: random.Random) -> list[tuple[str, list[Pair]]]:
    """Each lock's label and doors. A door's first room is the one nearer to the start."""
    depth = nx.single_source_shortest_path_length(network, start)
    lair = next(iter(network[goal])) if len(network[goal]) == 1 and depth[goal] > 1 else goal
    before = nx.node_connected_component(nx.restricted_view(network, [lair], []), start)
    locks = [("K", [(room, lair) for room in network[lair] if room in before])]
    bridges = [(min(pair, key=depth.get), max(pair, key=depth.get)) for pair in nx.bridges(network)]
    bridges = [door for door in bridges if lair not in door]
    way = set(nx.shortest_path(network, start, goal))
    # Doors on the way to the goal, and those with much behind them, are the ones worth a lock.
    bridges.sort(
        key=lambda door: rng.random() - 0.6 * (door[1] in way) + 0.4 * (len(network[door[1]]) == 1) + (door[0] == start)
    )
    for number, door in enumerate(bridges[: count - 1]):
        locks.append(("I" if number == 2 else f"S{number}" if number % 4 == 3 else "k", [door]))
    # The rest are short cuts, which a switch opens.
    rest = nx.Graph(nx.restricted_view(network, [lair], []))
    for door in rng.sample(list(rest.edges), len(rest.edges)):
        rest.remove_edge(*door)
        if len(locks) < count and nx.has_path(rest, *door):
            locks.append((f"S{len(locks)}", [door]))
        else:
            rest.add_edge(*door)
    switches = iter(range(1, len(locks)))
    return [(f"S{next(switches)}" if word[0] == "S" else word, doors) for word, doors in locks]


def _hide_keys(
    network: nx.Graph, start: int, locks: list[tuple[str, list[Pair]]], words: list[list[str]], rng: random.Random
) -> None:
    free = nx.Graph(nx.restricted_view(network, [], [door for _, doors in locks for door in doors]))
    zone = {room: rooms for rooms in nx.connected_components(free) for room in rooms}
    passed, reached, newest = nx.immediate_dominators(network.to_directed(), start), set(zone[start]), zone[start]
    waiting = locks[::-1]
    while waiting:
        word, doors = next(lock for lock in waiting if any(reached.intersection(door) for door in lock[1]))
        waiting.remove((word, doors))
        rooms = set(reached)
        if word == "k":
            room, rooms = doors[0][0], set(zone[start])
            while room != start:
                room, rooms = passed[room], rooms | zone[room]
        away = nx.single_source_shortest_path_length(network, doors[0][0])
        merits = {
            room: min(away[room], 4) / 4
            + (len(network[room]) == 1)
            + (room in newest)
            + rng.random()
            - 4 * len(words[room])
            for room in sorted(rooms)
        }
        words[max(merits, key=merits.__getitem__)].append(word)
        newest = set().union(*(zone[room] for door in doors for room in door)) - reached or newest
        reached |= newest
