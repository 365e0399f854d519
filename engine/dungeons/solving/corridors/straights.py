"""Filling a given length with straight pieces: a subset sum over the rigid ones, or else by stretching."""

import bisect
import math
from typing import NamedTuple

from .moves import Corridors, Move

# These bound the table, since pieces of unrelated lengths add up to ever more totals.
_MOST_TOTALS = 1500
_LONGEST_RUN = 200
# Between many short pieces and a few that look drawn out, a run aims for this stretch.
_PREFERRED_STRETCH = 1.4


class _Filling(NamedTuple):
    """Rigid pieces, and then `repeats` of one piece at this `stretch`."""

    rigid: tuple[Move, ...]
    stretchy: Move | None = None
    repeats: int = 0
    stretch: float = 1.0


class Straights:
    """The straight runs from a port of one rotation and plug. `exist` is whether it has any."""

    def __init__(self, corridors: Corridors, rotation: int, plug: str) -> None:
        self._corridors = corridors
        self._rotation = rotation
        # A closing has up to two runs, and their errors add.
        self._tolerance = corridors.poses.kit.fit / 2
        moves = [move for move in corridors.moves(rotation, plug) if move.is_straight]
        self.exist = bool(moves)
        self._stretchy = {move.oriented.module: move for move in moves if move.oriented.module.stretch}
        rigid = [move for move in moves if not move.oriented.module.stretch]
        self._totals, self._runs = zip(*_rigid_runs(rigid, self._tolerance), strict=True)

    def plan(self, length: float) -> _Filling | None:
        if length < -self._tolerance:
            return None
        longest = bisect.bisect_right(self._totals, length + self._tolerance) - 1
        if length - self._totals[longest] <= self._tolerance:
            return _Filling(self._runs[longest])
        # Stretch over the whole length, or else over what one of the two longest rigid runs leaves.
        for run in (0, longest, max(longest - 1, 0)):
            for module, move in self._stretchy.items():
                least, most = module.stretch or (1, 1)
                # In lengths of the piece as it was modelled.
                rest = (length - self._totals[run]) * move.oriented.stretch / math.hypot(*move.shift)
                preferred = min(math.floor(rest / least), round(rest / _PREFERRED_STRETCH))
                repeats = max(math.ceil(rest / most), preferred, 1)
                if rest / repeats >= least and repeats <= _LONGEST_RUN:
                    return _Filling(self._runs[run], move, repeats, rest / repeats)
        return None

    def fill(self, length: float) -> list[Move]:
        filling = self.plan(length)
        if filling is None:
            return []
        moves = list(filling.rigid)
        if move := filling.stretchy:
            module = move.oriented.module
            stretched = self._corridors.move(module, move.entry, move.exit, self._rotation, filling.stretch)
            moves += [stretched] * filling.repeats
        return moves


def _rigid_runs(moves: list[Move], tolerance: float) -> list[tuple[float, tuple[Move, ...]]]:
    """Each total length, in order, with a run of the fewest pieces that adds up to it."""
    pieces = [(math.hypot(*move.shift), move) for move in moves]
    # The first run to reach a total is kept, so the pieces that cost least for their length go first.
    pieces.sort(key=lambda piece: piece[1].cost / piece[0])
    runs: list[tuple[float, tuple[Move, ...]]] = [(0.0, ())]
    seen = {0}
    for total, run in runs:  # Breadth first: the list grows as it is read.
        if len(runs) >= _MOST_TOTALS or len(run) >= _LONGEST_RUN:
            break
        for length, move in pieces:
            key = round((total + length) / tolerance)
            if key not in seen:
                seen.add(key)
                runs.append((total + length, (*run, move)))
    return sorted(runs, key=lambda run: run[0])
