"""A design from a recipe: a main path, with cycles in the manner of Dormans (2017, on the game Unexplored).

It can always be finished and has no trap. Each lock lies on the main path, with its key on a loop just before it, and
no other way leads forward past a lock. Whatever is one-way or opens from behind leads back to an earlier room.
"""

import itertools
import random
from collections import Counter

import networkx as nx

from ...errors import NoSolutionError
from ...model.design import Design, RoomId
from ...model.labels import TREASURE
from ...words import plural
from ..settings import RecipeSettings
from .assembling import assemble
from .passages import Attributes, Edge

_MOST_DOORS = (4, 6)
"""Any kit has rooms with the first. The second is for a short path with many cycles."""
_TRIES = 40
_ENEMY_CHANCE = 0.35
_BACK_SPANS = (3, 4, 5, 2)
"""How many rooms back a shortcut or a return leads. The last is taken only where no other fits."""
_NAMES = {
    "way": ("hall", "gallery", "kitchen", "well", "court", "chapel", "library", "cistern", "landing"),
    "fight": ("guardroom", "barracks", "armoury", "crypt", "prison"),
    "reward": ("study", "shrine", "cellar", "reliquary", "store", "archive"),
}


class _NoSpace(Exception):
    """The rooms of the main path have too few doors left."""


def graph_of_recipe(recipe: RecipeSettings, seed: int) -> Design:
    rng = random.Random(seed)
    for most_doors, _ in itertools.product(_MOST_DOORS, range(_TRIES)):
        try:
            return _Draft(recipe, most_doors, rng).design()
        except _NoSpace:
            continue
    cycles = recipe.lock_cycles + recipe.two_ways + recipe.shortcuts + recipe.returns
    raise NoSolutionError(
        f"A main path of {plural(recipe.main_path, 'room')} has no space for {plural(cycles, 'cycle')} and "
        f"{plural(recipe.side_rooms, 'side room')}; make it longer, or ask for fewer."
    )


class _Draft:
    """The rooms of the main path are numbered first, in order."""

    def __init__(self, recipe: RecipeSettings, most_doors: int, rng: random.Random) -> None:
        self._most_doors = most_doors
        self._recipe = recipe
        self._rng = rng
        self._words: list[list[str]] = [[] for _ in range(recipe.main_path)]
        self._network: nx.Graph = nx.path_graph(recipe.main_path)
        self._one_way: set[tuple[int, int]] = set()
        self._switches = itertools.count(1)
        self._items = itertools.count(1)
        has_boss = recipe.boss != "none"
        # Nothing leads round the boss or out of the goal, so all cycles end before them.
        self._last = recipe.main_path - 2 - has_boss
        if self._last < 0:
            raise NoSolutionError("A main path with a boss needs 3 rooms at least; make it longer.")
        self._words[0].append("s")
        self._words[-1].append("t")
        if has_boss:
            self._words[-2].append("b")

    def design(self) -> Design:
        recipe = self._recipe
        gates = [self._last] if recipe.boss == "locked" else []
        for room in gates:
            self._add_lock_cycle(room, "K")
        for room in self._spread(recipe.lock_cycles, self._last + 1 - len(gates)):
            is_small = self._rng.random() < 0.5
            self._add_lock_cycle(room, "k" if is_small else f"I{next(self._items)}")
        for _ in range(recipe.two_ways):
            self._add_two_ways()
        for _ in range(recipe.shortcuts):
            later, earlier = self._way_back()
            switch = f"S{next(self._switches)}"
            self._network.edges[later, earlier]["label"] = switch
            self._words[later].append(switch)
        for _ in range(recipe.returns):
            self._one_way.add(self._way_back())
        for _ in range(recipe.side_rooms):
            self._add_side_room()
        return self._assembled()

    def _spread(self, count: int, rooms: int) -> list[int]:
        """So many of the first rooms, about evenly apart."""
        if count > rooms:
            raise _NoSpace
        return [self._rng.randrange(rooms * one // count, rooms * (one + 1) // count) for one in range(count)]

    def _has_door(self, room: int) -> bool:
        return len(self._network[room]) < self._most_doors

    def _is_open(self, first: int, last: int) -> bool:
        """Whether the main path has no lock between these rooms."""
        return first >= 0 and not any("label" in self._network.edges[room, room + 1] for room in range(first, last))

    def _add_way(self, start: int, contents: list[list[str]], end: int | None) -> int:
        """New rooms in a row. Returns the last."""
        rooms = list(range(len(self._words), len(self._words) + len(contents)))
        self._words += contents
        nx.add_path(self._network, [start, *rooms, *([] if end is None else [end])])
        if any(len(self._network[room]) > self._most_doors for room in (start, end) if room is not None):
            raise _NoSpace
        return rooms[-1]

    def _add_lock_cycle(self, room: int, key: str) -> None:
        """The way on from this room is locked. A loop leads from it past a fight to the key, and drops back."""
        self._network.edges[room, room + 1]["label"] = key
        # The drop may land one room earlier, which leaves this one a door to spare.
        end = room - 1 if room and self._has_door(room - 1) else room
        self._one_way.add((self._add_way(room, [["e"], [key]], end), end))

    def _add_two_ways(self) -> None:
        """Beside a stretch of the main path that has a fight, a longer way has treasure."""
        spans = [(room, room + step) for step in (2, 1) for room in range(self._last + 1 - step)]
        self._rng.shuffle(spans)
        spans.sort(key=lambda span: span[0] - span[1])
        for first, last in spans:
            if self._is_open(first, last) and self._can_join(first, last):
                if last - first == 2 and not self._words[first + 1]:
                    self._words[first + 1].append("e")
                self._add_way(first, [[TREASURE], []][: last - first], last)
                return
        raise _NoSpace

    def _can_join(self, first: int, second: int) -> bool:
        """By a new way that crosses none, so that one floor is enough."""
        if not (self._has_door(first) and self._has_door(second)):
            return False
        joined = self._network.copy()
        nx.add_path(joined, [first, "between", second])
        return bool(nx.is_planar(joined))

    def _way_back(self) -> tuple[int, int]:
        """A new passage from a room of the main path to an earlier one."""
        pairs = [(room, room - span) for span in _BACK_SPANS for room in range(span, self._last + 1)]
        self._rng.shuffle(pairs)
        pairs.sort(key=lambda pair: pair[0] - pair[1] == _BACK_SPANS[-1])
        for later, earlier in pairs:
            if not self._network.has_edge(later, earlier) and self._can_join(later, earlier):
                self._network.add_edge(later, earlier)
                return later, earlier
        raise _NoSpace

    def _add_side_room(self) -> None:
        rooms = [room for room in self._network if self._has_door(room) and not {"b", "t"} & set(self._words[room])]
        if not rooms:
            raise _NoSpace
        room = min(
            self._rng.choices(rooms, k=3), key=lambda room: (TREASURE in self._words[room], len(self._network[room]))
        )
        self._add_way(room, [[TREASURE]], None)

    def _assembled(self) -> Design:
        rng, used = self._rng, Counter[str]()
        nodes: dict[RoomId, Attributes] = {}
        for room, words in enumerate(self._words):
            if not words and rng.random() < _ENEMY_CHANCE:
                words.append("e")
            fixed = {"s": "gate", "b": "throne room", "t": "vault"}.get("".join(words[:1]))
            kind = "fight" if "e" in words else "reward" if words and room >= self._recipe.main_path else "way"
            name = fixed or min(rng.sample(_NAMES[kind], len(_NAMES[kind])), key=used.__getitem__)
            used[name] += 1
            nodes[room] = {"label": words, "name": name if used[name] == 1 else f"{name} {used[name]}"}
        edges: list[Edge] = []
        for first, second, keys in self._network.edges(data=True):
            tail, head = (second, first) if (second, first) in self._one_way else (first, second)
            edges.append((tail, head, keys | {"one_way": (tail, head) in self._one_way}))
        return assemble(nodes, edges, directed=False)
