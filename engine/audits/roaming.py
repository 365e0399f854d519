"""A search through the situations of a design: which rooms are reached, and which lead home again."""

from collections import defaultdict, deque
from collections.abc import Collection

from ..levels.locks.play import Play, Sweep
from ..levels.locks.reaching import possible_rooms
from ..model.design import Arc, Design

_MOST_ROOMS_SWEPT = 400_000
_WIDE_SWEEPS = 300
"""So many are searched breadth first, for short ways. The rest go deep first, to get far within the budget."""


class Roaming:
    """reached    the rooms that some way of playing comes to
    returning  those of them from which some way leads back to the start
    safe       those from which the start or a goal can be reached
    """

    def __init__(self, design: Design, wanted: Collection[int] | None = None) -> None:
        """With `wanted` rooms, it stops once those are reached, and does not ask about the way back."""
        self.play = Play(design)
        self._firsts: dict[int, Sweep] = {}
        self._parents: dict[Sweep, tuple[Sweep, Arc] | None] = {}
        self._earlier: dict[Sweep, list[Sweep]] = defaultdict(list)
        self._homeward: set[Sweep] = set()
        self._safe: set[Sweep] = set()
        self.returning: set[int] = set()
        self.safe: set[int] = set()
        self.is_exhaustive = self._search(design, wanted)
        """Otherwise a room that is left out may still belong."""
        self.reached = set(self._firsts)

    def way_to(self, room: int) -> list[Arc]:
        swept, leaps = self._firsts[room], []
        while parent := self._parents[swept]:
            swept, leap = parent
            leaps.append(leap)
        return self.play.walk_to(leaps[::-1], {room})

    def _search(self, design: Design, wanted: Collection[int] | None) -> bool:
        play = self.play
        possible = possible_rooms(design)
        may_return = possible & _leading_to(design, [design.start])
        may_be_safe = possible & _leading_to(design, [design.start, *design.goals])
        if wanted is not None:
            possible, may_return, may_be_safe = possible.intersection(wanted), set(), set()
        waiting = deque([play.sweep(play.start)])
        self._add(waiting[0], None)
        work = 0
        while waiting and not (
            self._firsts.keys() >= possible and self.returning >= may_return and self.safe >= may_be_safe
        ):
            if work > _MOST_ROOMS_SWEPT:
                return False
            swept = waiting.popleft() if len(self._parents) < _WIDE_SWEEPS else waiting.pop()
            for arc, after in play.leaps(swept):
                following = play.sweep(after)
                work += len(following.rooms) + 1
                self._earlier[following].append(swept)
                if following not in self._parents:
                    self._add(following, (swept, arc))
                    waiting.append(following)
                if following in self._homeward:
                    self._mark(swept, self._homeward, self.returning)
                if following in self._safe:
                    self._mark(swept, self._safe, self.safe)
        return True

    def _add(self, swept: Sweep, parent: tuple[Sweep, Arc] | None) -> None:
        self._parents[swept] = parent
        for room in swept.rooms:
            self._firsts.setdefault(room, swept)
        if self.play.design.start in swept.rooms:
            self._mark(swept, self._homeward, self.returning)
        if self.play.design.start in swept.rooms or self.play.is_won(swept):
            self._mark(swept, self._safe, self.safe)

    def _mark(self, swept: Sweep, marked: set[Sweep], rooms: set[int]) -> None:
        """It, and all that lead to it."""
        waiting = [swept]
        while waiting:
            if (swept := waiting.pop()) not in marked:
                marked.add(swept)
                rooms.update(swept.rooms)
                waiting += self._earlier[swept]


def _leading_to(design: Design, ends: list[int]) -> set[int]:
    """With every door open."""
    before = defaultdict(list)
    for arc in design.arcs:
        before[arc.head].append(arc.tail)
    found, waiting = set(ends), list(ends)
    while waiting:
        new = set(before[waiting.pop()]) - found
        found |= new
        waiting += new
    return found
