"""Stone bridges: a deck between parapets, on arches and piers."""

import numpy as np

from ...arrays import Floats, runs
from ..ground.lines import normals, stations
from .ground.fine_mesh import FineMesh
from .ground.tracks import Track, Tracks
from .models.catalogue import castle_colours
from .models.modelling import MASONRY, Modeller

DECK_LIFT = 0.02
"""Metres above its way, so that where it overlaps the road, the two do not flicker."""
_SPAN = 9.0
_HALF_PIER = 0.7
_CROWN = 0.5
"""The thickness of an arch at its top."""
_PARAPET_WIDTH = 0.4
_PARAPET_HEIGHT = 0.9
_ARCH = np.cos(np.linspace(np.pi, 0, 9))


def bridges_of(way: Track) -> list[tuple[int, int]]:
    """The first and last of the way's points on each."""
    return [(max(first - 1, 0), min(last, len(way.points) - 1)) for first, last in runs(way.marks > 0)]


def build_bridges(model: Modeller, ways: Tracks, fine: FineMesh) -> None:
    stone, _ = castle_colours(fine.land.is_dry)
    for number, way in enumerate(ways.all):
        for first, last in bridges_of(way):
            # Two that meet must not have their decks in one plane.
            line = way.points[first : last + 1] + np.array([0, 0, DECK_LIFT + 0.002 * (number % 8)])
            half_width = float(way.half_widths[first]) + 0.1
            _body(model, 0.92 * stone, line, half_width + _PARAPET_WIDTH, fine)
            for side in (-1, 1):
                _parapet(model, stone, line, side * half_width, side * (half_width + _PARAPET_WIDTH), ways)


def _body(model: Modeller, stone: Floats, line: Floats, half_width: float, fine: FineMesh) -> None:
    along = stations(line[:, :2])
    count = max(round(along[-1] / _SPAN), 1)
    half_span = along[-1] / count / 2
    opening = max(half_span - _HALF_PIER, half_span / 2)
    middles = (2 * np.arange(count) + 1) * half_span
    # Each pier has an upright side, from the bed to where its arch springs.
    offsets = np.concatenate([opening * _ARCH, [-opening - 0.01, opening + 0.01]])
    stops = np.unique(np.concatenate([along, np.add.outer(middles, offsets).ravel()]).round(3))
    sections = np.column_stack([np.interp(stops, along, column) for column in line.T])
    left = np.column_stack([np.interp(stops, along, column) for column in normals(line[:, :2]).T])
    ground = np.min([fine.surface(sections[:, :2] + side * half_width * left).height for side in (-1, 0, 1)], axis=0)
    share = np.abs(stops % (2 * half_span) - half_span) / opening
    rise = np.clip((sections[:, 2] - ground).max() - _CROWN, 0.5, opening)
    soffit = sections[:, 2] - _CROWN - rise * (1 - np.sqrt(1 - np.minimum(share, 1) ** 2))
    bottom = np.where(share > 1 + 0.002 / opening, np.minimum(ground, soffit) - 1, soffit)
    model.loft(stone, _rings(sections, left, -half_width, half_width, bottom, sections[:, 2]), MASONRY)


def _parapet(model: Modeller, stone: Floats, line: Floats, inner: float, outer: float, ways: Tracks) -> None:
    """It has a gap where another way joins."""
    left = normals(line[:, :2])
    is_clear = ways.beside(line[:, :2] + (inner + outer) / 2 * left, 1).edge > 0
    low, high = sorted((inner, outer))
    for first, last in runs(is_clear):
        own, aside = line[first:last], left[first:last]
        if len(own) > 1:
            top = own[:, 2] + _PARAPET_HEIGHT
            model.loft(stone, _rings(own, aside, low, high, own[:, 2], top - 0.12), MASONRY)
            model.loft(1.12 * stone, _rings(own, aside, low - 0.06, high + 0.06, top - 0.12, top))


def _rings(line: Floats, left: Floats, right_edge: float, left_edge: float, bottom: Floats, top: Floats) -> Floats:
    corners = ((right_edge, bottom), (left_edge, bottom), (left_edge, top), (right_edge, top))
    return np.stack([np.column_stack([line[:, :2] + offset * left, z]) for offset, z in corners], axis=1)
