"""A random planar graph with a set number of rooms, loops and dead ends."""

import random

from ...errors import NoSolutionError
from ...model.design import Design
from ...words import plural
from ..settings import RandomGraphSettings
from .assembling import assemble
from .locking import add_locks

_MOST_DOORS = 4
_TRIES = 30
Links = list[list[int]]


def random_graph(settings: RandomGraphSettings, seed: int, is_locked: bool = False) -> Design:
    """No room has more than four doors. The start is labelled `s`, the farthest room `t`, and the one before it `b`.

    If it `is_locked`, it has locks even where the settings give no number.
    """
    rooms, rng = settings.rooms, random.Random(seed)
    loops = rooms // 6 if settings.loops is None else settings.loops
    wishes = [settings.branches]
    if settings.branches is None:
        wishes = [*sorted(range(min(rooms, rooms // 4 + 3) + 1), key=lambda count: abs(count - rooms // 4))[:6], 0]
    for branches in wishes:
        for attempt in range(_TRIES):
            links = _grown(rooms, loops, branches or 0, 1 - attempt / (_TRIES - 8), rng)
            if links is not None:
                return _labelled(links, settings.locks, bool(settings.locks) or is_locked, rng)
    asked = plural(loops, "loop") + (
        "" if settings.branches is None else f" and {plural(settings.branches, 'dead end')}"
    )
    advice = (
        "without loops there are at least two dead ends"
        if not loops and wishes[0] in (0, 1)
        else "add rooms, or ask for fewer"
    )
    raise NoSolutionError(f"No graph of {plural(rooms, 'room')} was found with {asked}; {advice}.")


def _labelled(links: Links, lock_count: int | None, is_locked: bool, rng: random.Random) -> Design:
    pairs = [(room, other) for room, others in enumerate(links) for other in others if room < other]
    start = _farthest(links, 0)
    goal = _farthest(links, start)
    words: list[list[str]] = [[] for _ in links]
    for lair in links[goal][:1]:
        words[lair] = ["b"]
    words[goal] = ["t"]
    words[start] = ["s"]
    locks = add_locks(pairs, start, goal, words, lock_count, rng) if is_locked else {}
    return assemble(
        {room: {"label": own} for room, own in enumerate(words)},
        [(*pair, {"label": locks.get(frozenset(pair))}) for pair in pairs],
        directed=False,
    )


def _grown(rooms: int, loops: int, branches: int, leisure: float, rng: random.Random) -> Links | None:
    """Loops first, then dead ends. With less `leisure`, more rooms go into the loops."""
    links: Links = [[]]
    if loops:
        usual = min(rooms - branches, max(round(0.55 * rooms), 2 * loops + 2), 5 * loops + 1)
        core = round(rooms - branches - max(leisure, 0) * (rooms - branches - usual)) if branches else rooms
        if core < 3 or not _add_loops(links, loops, core, rng):
            return None
    elif rooms > 1:
        if branches < 2 or branches > rooms:
            return None
        _add_path(
            links,
            0,
            max(1, round(max(leisure, 0) * 2 * (rooms - branches) / branches) + 1) if branches > 2 else rooms - 1,
        )
        branches -= 2
    for left in range(branches, 0, -1):
        spare = rooms - len(links) - left
        forks = [room for room, others in enumerate(links) if 2 <= len(others) < _MOST_DOORS]
        if spare < 0 or not forks:
            return None
        fork = min(rng.choices(forks, k=2), key=lambda room: len(links[room]))
        _add_path(links, fork, 1 + (spare if left == 1 else min(spare, round(rng.uniform(0, 2) * spare / left + 0.2))))
    return links if len(links) == rooms else None


def _add_loops(links: Links, loops: int, rooms: int, rng: random.Random) -> bool:
    """Each loop is a path between two rooms on the outer edge, so that nothing crosses."""
    first = rooms if loops == 1 else min(rooms, max(3, round(rooms / loops) + 2))
    rim = [0, *_add_path(links, 0, first - 1)]
    _join(links, rim[-1], 0)
    for left in range(loops - 1, 0, -1):
        spare = rooms - len(links)
        length = spare if left == 1 else min(spare, int(rng.uniform(0.6, 1.4) * spare / left + rng.random()))
        places = [place for place, room in enumerate(rim) if len(links[room]) < _MOST_DOORS]
        spans = [(a, b) for a, b in zip(places, places[1:] + places[:1], strict=True)]
        spans += zip(places, places[2:] + places[:2], strict=True)
        spans = [(a, b) for a, b in spans if a != b and (length or rim[b] not in links[rim[a]])]
        if not spans:
            return False
        # Old rooms first, which keeps the graph round, and loops of about five.
        start, end = min(
            rng.choices(spans, k=4),
            key=lambda span: rim[span[0]] / len(links) + 0.3 * abs((span[1] - span[0]) % len(rim) + length - 4),
        )
        path = _add_path(links, rim[start], length)
        _join(links, [rim[start], *path][-1], rim[end])
        rim = (rim[end:] + rim[:end])[: (start - end) % len(rim) + 1] + path
    return True


def _add_path(links: Links, start: int, length: int) -> list[int]:
    path = list(range(len(links), len(links) + length))
    links += [[] for _ in path]
    for room, before in zip(path, [start, *path], strict=False):
        _join(links, room, before)
    return path


def _join(links: Links, first: int, second: int) -> None:
    links[first].append(second)
    links[second].append(first)


def _farthest(links: Links, start: int) -> int:
    order, seen = [start], {start}
    for room in order:
        order += [other for other in links[room] if other not in seen]
        seen.update(links[room])
    return order[-1]
