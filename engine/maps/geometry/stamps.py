"""The columns of a level whose meshes stand in it many times, as a kit's modules do.

A mesh is cut into spans once. That stamp serves each instance that is a quarter turn and a whole number of cells away.
"""

from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ...model.geometry import Geometry, transformed
from ...progress import Progress, portion, silent
from .columns import MARGIN, ColumnFrame, Columns, frame_for
from .fragments import CELL_SHIFT, HIGH_SHIFT, LOW_SHIFT, Faces, merged
from .settings import FloorSettings

_QUARTER_TURNS = np.array([1, 1j, -1, -1j])
_SHAPE_DIGITS = 6
_PHASE_DIGITS = 2
"""Instances share a stamp if they stand alike in their cells and ticks, to so many digits."""
_FEWEST_SAVED = 1500
"""Triangles. A stamp that saves fewer costs more than it gains."""


class _Stamp(NamedTuple):
    """Fragments around the mesh's origin: their cells east and north of it, and the rest of their bits."""

    east: Ints
    north: Ints
    heights: Ints


class Stamper:
    """Keeps its stamps from one part of a level to the next."""

    def __init__(self, geometry: Geometry) -> None:
        self._geometry = geometry
        self._stamps: dict[tuple, _Stamp] = {}
        # A shape is a mesh with all of its instance's matrix but the position and the quarter turns.
        linear = geometry.matrices[:, :3, :3]
        in_plan = linear[:, 0] + 1j * linear[:, 1]
        self._turns = _QUARTER_TURNS[np.round(np.angle(in_plan[:, 0]) / (np.pi / 2)).astype(np.intp) % 4]
        in_plan = in_plan / self._turns[:, None]
        rests = np.hstack([in_plan.real, in_plan.imag, linear[:, 2]]).round(_SHAPE_DIGITS) + 0.0
        self._shapes, self._shape_of = np.unique(np.column_stack([geometry.placed, rests]), axis=0, return_inverse=True)

    def columns_of(
        self, instances: Ints, settings: FloorSettings, progress: Progress, finest: float, work: float
    ) -> Columns:
        """As `columns.columns_of` gives them for these instances' triangles."""
        frame = self._frame(instances, settings, finest, work)
        steps = np.array([frame.grid.cell, frame.grid.cell, frame.tick])
        origins = (self._geometry.matrices[instances, :3, 3] - frame.corner) / steps
        whole = np.round(origins).astype(np.int64)
        east, north, up = (origins - whole).T
        aside = (east + 1j * north) / self._turns[instances]
        phases = np.column_stack([aside.real, aside.imag, up]).round(_PHASE_DIGITS) + 0.0
        kinds, kind_of = np.unique(np.column_stack([self._shape_of[instances], phases]), axis=0, return_inverse=True)

        fragments, is_stamped = [], np.zeros(len(instances), bool)
        for number, (shape, *phase) in enumerate(kinds.tolist()):
            progress(0.5 * number / len(kinds), "Measuring the level")
            own = np.flatnonzero(kind_of == number)
            # A stamp rounds a little differently, so what other threads have stamped must not decide this.
            if (len(own) - 1) * self._geometry.sizes[instances[own[0]]] < _FEWEST_SAVED:
                continue
            key = (int(shape), *phase, *steps, settings.slope)
            if key not in self._stamps:
                self._stamps[key] = _stamp_of(self._triangles(int(shape)) + steps * phase, frame, settings)
            is_stamped[own] = True
            fragments += _stamped(self._stamps[key], self._turns[instances[own]], whole[own], frame.grid.width)
        others = Faces(self._geometry.triangles(instances[~is_stamped]) - frame.corner, settings.slope)
        fragments += frame.fragments_of(others, portion(progress, 0.5, 0.8))
        return frame.columns_of(fragments)

    def _frame(self, instances: Ints, settings: FloorSettings, finest: float, work: float) -> ColumnFrame:
        shapes, counts = np.unique(self._shape_of[instances], return_counts=True)
        triangles = [self._triangles(shape) for shape in shapes]
        copies = np.repeat(counts, [len(own) for own in triangles])
        boxes = self._geometry.boxes[instances]
        box = np.array([boxes[:, 0].min(axis=0), boxes[:, 1].max(axis=0)])
        return frame_for(Faces(np.concatenate(triangles), settings.slope), copies, box, settings, finest, work)

    def _triangles(self, shape: int) -> Floats:
        matrix = np.eye(4)
        matrix[:3, :3] = self._shapes[shape, 1:].reshape(3, 3)
        return transformed(self._geometry.meshes[int(self._shapes[shape, 0])], matrix)


def _stamp_of(triangles: Floats, frame: ColumnFrame, settings: FloorSettings) -> _Stamp:
    steps = np.array([frame.grid.cell, frame.grid.cell, frame.tick])
    first = np.floor(triangles.min(axis=(0, 1)) / steps).astype(np.int64)
    width = int(triangles[..., 0].max() / frame.grid.cell - first[0]) + 3
    faces = Faces(triangles - first * steps, settings.slope)
    spans = merged(faces.fragments(frame.grid.cell, frame.tick, 0.5, width, silent))
    # A span is one fragment, and a second where the walkable surface lies below its top.
    is_split = (spans.walkable >= 0) & (spans.walkable < spans.highs)
    cells, lows = (np.append(values, values[is_split]).astype(np.int64) for values in (spans.cells, spans.lows))
    highs = np.append(spans.highs, spans.walkable[is_split]).astype(np.int64)
    is_walkable = np.append(spans.walkable == spans.highs, is_split[is_split])
    north, east = np.divmod(cells, width)
    heights = ((lows + first[2]) << LOW_SHIFT) + ((highs + first[2]) << HIGH_SHIFT) + is_walkable
    return _Stamp(east + first[0], north + first[1], heights)


def _stamped(stamp: _Stamp, turns: np.ndarray, origins: Ints, width: int) -> list[Ints]:
    """The stamp's fragments at each of (N, 3) origins, which are in cells and ticks from the frame's corner."""
    east, north, up = origins.T
    cells = (north + int(MARGIN)) * width + east + int(MARGIN)
    moves = (cells << CELL_SHIFT) + (up << LOW_SHIFT) + (up << HIGH_SHIFT)
    found = []
    for turn in np.unique(turns):
        cos, sin = int(turn.real), int(turn.imag)
        turned = (sin * stamp.east + cos * stamp.north) * width + cos * stamp.east - sin * stamp.north
        found.append((moves[turns == turn, None] + ((turned << CELL_SHIFT) + stamp.heights)).ravel().view(np.uint64))
    return found
