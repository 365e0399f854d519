"""What stands where: the broad phase of collision, as a spatial hash of convex parts."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Sequence
from math import floor

from ...model.kit import Vector
from .collision import Box, HullPart, Shape
from .poses import Piece

OUTSIDE = ("outside",)
"""The owner of everything beyond the bounds."""

# Cells are shifted in height by this share of a cell, so that a floor slab does not straddle two.
_Z_SHIFT = 0.3

_Entry = tuple[float, float, float, float, float, float, Hashable, HullPart, Vector]
"""A part's box in the world, its owner, the part, and its module's origin."""


class Space:
    """Each shape has an owner, by which it is removed or ignored. `conflicts` counts the collisions with each."""

    def __init__(self, cell: float, bounds: Box | None = None) -> None:
        self._scale = 1 / cell
        self._bounds = bounds
        self._cells: defaultdict[tuple[int, int, int], list[_Entry]] = defaultdict(list)
        self._owned: defaultdict[Hashable, list[_Entry]] = defaultdict(list)
        self.conflicts: Counter = Counter()
        self.collisions = 0

    def add(self, owner: Hashable, shape: Shape, at: Vector) -> None:
        x, y, z = at
        for part in shape.parts:
            x0, y0, z0, x1, y1, z1 = part.box
            entry = (x0 + x, y0 + y, z0 + z, x1 + x, y1 + y, z1 + z, owner, part, at)
            self._owned[owner].append(entry)
            for key in self._cells_of(entry):
                self._cells[key].append(entry)

    def remove(self, owner: Hashable) -> None:
        for entry in self._owned.pop(owner, ()):
            for key in self._cells_of(entry):
                self._cells[key].remove(entry)

    def is_free(self, shape: Shape, at: Vector, ignored: Container[Hashable] = ()) -> bool:
        """Unlike `obstacle`, this counts a collision against the owner that is in the way."""
        owner = self.obstacle(shape, at, ignored)
        if owner is not None:
            self.conflicts[owner] += 1
            self.collisions += 1
        return owner is None

    def add_if_free(self, owner: Hashable, pieces: Sequence[Piece]) -> bool:
        """All of them, or none."""
        if not all(self.is_free(piece.oriented.shape, piece.at) for piece in pieces):
            return False
        for piece in pieces:
            self.add(owner, piece.oriented.shape, piece.at)
        return True

    def obstacles(
        self, shape: Shape, at: Vector, ignored: Iterable[Hashable], goes_on: Callable[[Hashable], bool] = bool
    ) -> list[Hashable]:
        """The owners of all that the shape would overlap, up to the first for which `goes_on` is false."""
        found: list[Hashable] = []
        passed = set(ignored)
        while (owner := self.obstacle(shape, at, passed)) is not None:
            found.append(owner)
            passed.add(owner)
            if owner == OUTSIDE or not goes_on(owner):
                break
        return found

    def obstacle(self, shape: Shape, at: Vector, ignored: Container[Hashable] = ()) -> Hashable | None:
        """The owner of something that the shape would overlap."""
        # This is the solver's inner loop. For speed it is written flat, and indexes each `_Entry` by number.
        x, y, z = at
        scale = self._scale
        cells = self._cells
        bounds = self._bounds
        for part in shape.parts:
            x0, y0, z0, x1, y1, z1 = part.box
            x0, y0, z0 = x0 + x, y0 + y, z0 + z
            x1, y1, z1 = x1 + x, y1 + y, z1 + z
            if bounds and (
                x0 < bounds[0] or y0 < bounds[1] or z0 < bounds[2] or x1 > bounds[3] or y1 > bounds[4] or z1 > bounds[5]
            ):
                return OUTSIDE
            for i in range(floor(x0 * scale), floor(x1 * scale) + 1):
                for j in range(floor(y0 * scale), floor(y1 * scale) + 1):
                    for k in range(floor(z0 * scale + _Z_SHIFT), floor(z1 * scale + _Z_SHIFT) + 1):
                        for entry in cells.get((i, j, k), ()):
                            if (
                                x0 < entry[3]
                                and entry[0] < x1
                                and y0 < entry[4]
                                and entry[1] < y1
                                and z0 < entry[5]
                                and entry[2] < z1
                            ) and entry[6] not in ignored:
                                other = entry[7]
                                there = entry[8]
                                if part.is_box and other.is_box:
                                    return entry[6]
                                if part.overlaps(other, there[0] - x, there[1] - y, there[2] - z):
                                    return entry[6]
        return None

    def _cells_of(self, entry: _Entry) -> Iterator[tuple[int, int, int]]:
        x0, y0, z0, x1, y1, z1 = entry[:6]
        scale = self._scale
        return itertools.product(
            range(floor(x0 * scale), floor(x1 * scale) + 1),
            range(floor(y0 * scale), floor(y1 * scale) + 1),
            range(floor(z0 * scale + _Z_SHIFT), floor(z1 * scale + _Z_SHIFT) + 1),
        )
