"""The floors of a layout, measured a section at a time and then joined at the doors between sections."""

import dataclasses
import itertools
from dataclasses import dataclass

import numpy as np
import shapely

from ...arrays import Floats, Ints, Mask, as_points, ranges
from ...maps.geometry.areas import Areas
from ...maps.geometry.columns import MAX_WORK
from ...maps.geometry.floors import (
    body_radius,
    coarse_cell_notes,
    footing_on,
    layers_of,
    narrowest_gap,
    patches_of,
)
from ...maps.geometry.footing import Footing
from ...maps.geometry.portals import Layered, Pieces
from ...maps.geometry.settings import FloorSettings
from ...maps.geometry.stamps import Stamper
from ...maps.model import Patch, polygons_of
from ...model.geometry import Geometry
from ...model.layout import Doorway, Layout
from ...notes import Note
from ...progress import Progress, portion
from .doorways import THRESHOLD, landing_points, sill_points, sill_reach, slab, without
from .footprints import Footprints
from .rooms import plan_points, upright_doorways
from .sections import Section

_OVERLAP = 0.3
"""In headrooms: how far a section's floor runs on past a door into the next, so that a walk can pass between them."""
_NO_LAYERS = Layered((), np.empty(0, complex), np.empty((0, 2), np.intp))


@dataclass(frozen=True)
class MeasuredSection:
    layered: Layered
    ledges: list[Patch]
    """Floor in its modules that no doorway leads to."""
    cell: float
    radius: float
    narrowest_gap: float
    notes: list[Note]


class Measurer:
    def __init__(self, layout: Layout, geometry: Geometry, footprints: Footprints, radius: float | None) -> None:
        self._layout = layout
        self._geometry = geometry
        self._stamper = Stamper(geometry)
        self._footprints = footprints
        self._radius = radius

    def measure(self, section: Section, settings: FloorSettings, finest: float, progress: Progress) -> MeasuredSection:
        """An automatic cell is `finest` times the headroom, unless one room alone is too large for that."""
        columns = self._stamper.columns_of(section.instances, settings, portion(progress, 0, 0.5), finest, MAX_WORK)
        footing = footing_on(columns, settings, self._radius)
        if not self._is_whole(section):
            # Its neighbours lack their own neighbours here, and their open ends would lead out onto roofs.
            footing.room &= self._treads_within(section, footing, settings)
        layered, ledges = _NO_LAYERS, []
        if footing.room.any():
            areas = Areas(footing, self._geometry.triangles(section.instances))
            chosen = self._areas_entered(section, footing, settings)
            chosen = chosen[~areas.is_inside[chosen]]
            ledges = self._within(section, patches_of(footing, areas.others(chosen.tolist())), settings)
            if len(chosen):
                layered = layers_of(footing, np.isin(footing.areas, chosen), settings, portion(progress, 0.75, 1))
        return MeasuredSection(
            self._clipped(section, layered, settings),
            ledges,
            footing.columns.grid.cell,
            body_radius(footing, settings),
            narrowest_gap(footing),
            list(coarse_cell_notes(footing, settings)),
        )

    def joined(self, sections: list[Section], measured: list[MeasuredSection], settings: FloorSettings) -> Layered:
        """All the sections' layers, with seams on both sides of each door between two."""
        counts = [len(one.layered.layers) for one in measured]
        firsts = np.cumsum([0, *counts[:-1]])
        whole = Layered(
            tuple(layer for one in measured for layer in one.layered.layers),
            np.concatenate([one.layered.seams for one in measured]),
            np.concatenate([one.layered.sides + first for one, first in zip(measured, firsts, strict=True)]),
        )
        borders = {id(doorway): doorway for section in sections for doorway in self._borders(section)}.values()
        if not borders:
            return whole
        points = np.concatenate(
            [sill_points(doorway, settings, side * THRESHOLD) for doorway in borders for side in (-1, 1)]
        )
        pieces = Pieces(whole)
        point, piece, _ = pieces.holding(points, sill_reach(settings))
        # Of the layers that hold a point, in order, each is joined to the next.
        order = np.lexsort((pieces.layer[piece], point))
        point, layer = point[order], pieces.layer[piece[order]]
        shared = np.flatnonzero(point[1:] == point[:-1])
        seams = np.concatenate([whole.seams, as_points(points[point[shared], :2])])
        sides = np.concatenate([whole.sides, np.column_stack([layer[shared], layer[shared + 1]])])
        return Layered(whole.layers, seams, sides)

    def _is_whole(self, section: Section) -> bool:
        return len(section.placements) == len(self._layout.placements)

    def _treads_within(self, section: Section, footing: Footing, settings: FloorSettings) -> Mask:
        """Those in the boxes of the section's own modules, or a little to their sides."""
        columns, grid = footing.columns, footing.columns.grid
        margin = _OVERLAP * settings.headroom * (1 + 1j)
        is_within = np.zeros(len(footing.room), bool)
        for index in section.placements:
            placement = self._layout.placements[index]
            corners = placement.at(np.array(list(itertools.product(*placement.module.box.T))))
            low, high = corners.min(axis=0), corners.max(axis=0)
            numbers = grid.numbers(np.array([complex(*low[:2]) - margin, complex(*high[:2]) + margin]))
            (first_row, last_row), (west, east) = np.divmod(numbers, grid.width)
            rows = np.arange(first_row, last_row + 1) * grid.width
            starts, ends = np.searchsorted(footing.cells, np.array([rows + west, rows + east + 1], np.int32))
            treads = ranges(starts, ends - starts)
            heights = columns.metres(footing.heights[treads])
            is_inside = (heights > low[2] - sill_reach(settings)) & (heights < high[2] - settings.step_height)
            is_within[treads[is_inside]] = True
        return is_within

    def _areas_entered(self, section: Section, footing: Footing, settings: FloorSettings) -> Ints:
        """Those at the section's joints and just inside its doorways; in a room with only hatches, the largest."""
        layout, reach = self._layout, sill_reach(settings)
        points: list[Floats] = [np.empty((0, 3))]
        found = []
        for room in section.rooms:
            doorways = upright_doorways(layout, room)
            points += [landing_points(doorway, settings) for doorway in doorways]
            points += [sill_points(doorway, settings) for doorway in doorways]
            if not doorways:
                areas = _areas_under(footing, *plan_points(layout.placements[room], settings))
                found += [np.bincount(areas).argmax()] if len(areas) else []
            for door, _ in layout.design.links[room]:
                if layout.design.doors[door].ends[0] == room:
                    openings = (layout.opening(layout.joints[joint]) for joint in layout.passages[door][1:])
                    points += [sill_points(opening, settings) for opening in openings if opening.is_upright]
        return np.union1d(_areas_under(footing, np.concatenate(points), reach), found).astype(np.intp)

    def _borders(self, section: Section) -> list[Doorway]:
        links = (link for room in section.rooms for link in self._layout.design.links[room])
        doorways = (self._layout.doorways[door] for door, other in links if other not in section.rooms)
        return [doorway for doorway in doorways if doorway.is_upright]

    def _clipped(self, section: Section, layered: Layered, settings: FloorSettings) -> Layered:
        """Without what lies in other sections' modules, most of whose walls were not measured with this one."""
        footprints = self._footprints
        if self._is_whole(section):
            return layered
        others = np.setdiff1d(np.arange(len(footprints.boxes)), section.placements)
        overlaps = shapely.union_all(
            [slab(doorway, _OVERLAP * settings.headroom) for doorway in self._borders(section)]
        )
        layers = []
        for layer in layered.layers:
            low, high = layer.band
            body = low + settings.step_height, high + settings.eye_height
            near = others[shapely.intersects(footprints.shapes[others], layer.see.envelope)]
            foreign = footprints.between(near, *body) - footprints.between(section.placements, *body)
            walk = without(layer.walk, foreign - overlaps)
            layers.append(
                dataclasses.replace(
                    layer, walk=walk, see=without(layer.see, foreign), floor=without(layer.floor, foreign)
                )
            )
        return dataclasses.replace(layered, layers=tuple(layers))

    def _within(self, section: Section, patches: list[Patch], settings: FloorSettings) -> list[Patch]:
        """Those that are inside the section's own modules, which leaves out roofs."""
        inside = []
        for patch, height in patches:
            # The module must reach down to the walker's knees, and up past its eyes.
            knees, eyes = height + settings.step_height, height + settings.eye_height
            modules = self._footprints.between(section.placements, low=eyes, high=knees)
            inside += [(part, height) for part in polygons_of(patch & modules)]
        return inside


def _areas_under(footing: Footing, points: Floats, reach: float) -> Ints:
    """The area of the highest floor within `reach` of each of (N, 3) points, where there is room to stand on it."""
    columns = footing.columns
    highest = ((points[:, 2] + reach - columns.base) / columns.tick).clip(0, 2**16 - 1).astype(np.int64)
    treads = footing.below(columns.grid.numbers(as_points(points[:, :2])).clip(0, 2**31 - 2), highest)
    is_floor = footing.room[treads] & (columns.metres(footing.heights[treads]) >= points[:, 2] - reach)
    return footing.areas[treads[is_floor]]
