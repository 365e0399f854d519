"""Where water runs on a grid of heights, in plain numpy, so that a large map can be worked tile by tile.

Cells are numbered row by row. Sums along the flow use pointer jumping: each round doubles the steps that are covered.
"""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints, Mask

NEIGHBOURS = ((0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1))
_STEPS = np.array([*NEIGHBOURS, (0, 0)])
_LENGTHS = np.hypot(*_STEPS.T).astype(np.float32)
_STAYS = len(NEIGHBOURS)


@dataclass(frozen=True)
class Flow:
    receivers: Ints
    """The cell that each drains to. A pit or an outlet drains to itself."""
    lengths: Floats
    """Of each cell's step, in cells."""

    @classmethod
    def downhill(cls, height: Floats, outlets: Mask | None, whims: Floats) -> "Flow":
        """`whims` (8, rows, columns) weigh each way down. Without them, gullies would follow the grid's eight ways."""
        rows, columns = height.shape
        padded = np.pad(height, 1, constant_values=np.inf)
        steepest = np.zeros(height.shape, np.float32)
        way = np.full(height.shape, _STAYS, np.uint8)
        for number, (down, across) in enumerate(NEIGHBOURS):
            slope = height - padded[1 + down : 1 + down + rows, 1 + across : 1 + across + columns]
            slope *= whims[number, :rows, :columns]
            np.copyto(way, number, where=slope > steepest)
            np.maximum(steepest, slope, out=steepest)
        if outlets is not None:
            way[outlets] = _STAYS
        ways = way.ravel()
        return cls(np.arange(ways.size) + (_STEPS @ [columns, 1])[ways], _LENGTHS[ways])

    @classmethod
    def of(cls, receivers: Ints, size: int) -> "Flow":
        rows, columns = np.divmod(receivers, size)
        own_rows, own_columns = np.divmod(np.arange(len(receivers)), size)
        return cls(receivers, np.hypot(rows - own_rows, columns - own_columns).astype(np.float32))

    def catchments(self, rounds: int = 32) -> Floats:
        """How many cells drain through each, itself included, from up to 2^rounds steps upstream."""
        count = len(self.receivers)
        drained = np.ones(count + 1)
        # Water leaves through one further cell, so that none is counted twice.
        onward = np.append(np.where(self.lengths > 0, self.receivers, count), count)
        running = np.flatnonzero(onward < count)
        for _ in range(rounds):
            if not len(running):
                break
            reached = onward[running]
            drained += np.bincount(reached, drained[running], count + 1)
            onward[running] = reached = onward[reached]
            running = running[reached < count]
        return drained[:-1].astype(np.float32)

    def climbed(self, rises: Floats, bottoms: Floats) -> Floats:
        """For each cell, the sum of the rises on its way down, and of `bottoms` where that way ends."""
        total = rises * (self.lengths > 0)
        ends = self.receivers
        while not np.array_equal(further := ends[ends], ends):
            total += total[ends]
            ends = further
        return total + bottoms[ends]


def draw_whims(size: int, generator: np.random.Generator, spread: float) -> Floats:
    """For `Flow.downhill`. They also make up for the length of a diagonal step."""
    whims = 1 - spread * generator.random((len(NEIGHBOURS), size, size), np.float32)
    return whims / _LENGTHS[:_STAYS, None, None]
