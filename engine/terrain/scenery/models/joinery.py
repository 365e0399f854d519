"""The parts that buildings share. A wall's parts are made as if it were the plane Y = 0, seen from -Y."""

import math
from collections.abc import Iterator

import numpy as np

from ....arrays import Floats
from .modelling import MASONRY, Modeller, rgb

TIMBER = rgb("553a28")
PLANK = rgb("8a6240")
STONE = rgb("a39c8e")
GLASS = rgb("2b3a4a")
IRON = rgb("33343a")
FOOTING = -1.5
"""Metres. Walls go on below the ground, so that they show no gap on a slope."""
_TILE = 0.55
_MERLON = 1.1


def walls_of(model: Modeller, half_width: float, half_depth: float) -> Iterator[tuple[int, float]]:
    """The front, right, back and left in turn, each with half of its length, and with the modeller in its frame."""
    for side in range(4):
        half, out = (half_depth, half_width) if side % 2 else (half_width, half_depth)
        with model.at(degrees=90 * side), model.at(y=-out):
            yield side, half


def arch(half_width: float, low: float, high: float) -> Floats:
    """An outline of (x, z) with a round top."""
    turns = np.linspace(0, math.pi, 7)
    top = np.column_stack([half_width * np.cos(turns), high - half_width + half_width * np.sin(turns)])
    return np.vstack([[[-half_width, low], [half_width, low]], top])


def door(model: Modeller, colour: Floats, frame: Floats, sill: float, half_width: float = 0.55) -> None:
    top = sill + 1.6 + half_width
    model.upright(frame, arch(half_width + 0.16, sill, top + 0.16), (-0.09, 0))
    model.upright(colour, arch(half_width, sill, top), (-0.12, 0))
    for height in (0.45, 1.45):
        model.box(IRON, (-half_width, 0.5 * half_width), (-0.14, 0), (sill + height, sill + height + 0.07))
    model.box(rgb("d8b048"), (0.65 * half_width, 0.82 * half_width), (-0.18, 0), (sill + 0.95, sill + 1.05))
    model.box(STONE, half_width + 0.3, (-0.55, 0), (FOOTING, sill))


def window(model: Modeller, sill: float, shutters: Floats | None, flowers: Floats | None = None) -> None:
    top = sill + 1.0
    model.box(TIMBER, 0.45, (-0.07, 0), (sill - 0.08, top + 0.08))
    panes = [
        [[x, -0.08, z], [x + 0.33, -0.08, z], [x + 0.33, -0.08, z + 0.46], [x, -0.08, z + 0.46]]
        for x in (-0.36, 0.03)
        for z in (sill, sill + 0.54)
    ]
    model.faces(GLASS * np.array([1, 1, 1.9, 1.6])[:, None], panes)
    for side in (-1, 1) if shutters is not None else ():
        model.box(np.asarray(shutters), (0.47 * side, 0.82 * side), (-0.1, 0), (sill - 0.04, top + 0.04))
    if flowers is not None:
        model.box(PLANK, 0.48, (-0.3, 0), (sill - 0.3, sill - 0.08))
        for number, x in enumerate(np.linspace(-0.36, 0.36, 5)):
            with model.at(x, -0.2, sill - 0.1):
                model.lathe(rgb("5a9238") if number % 2 else flowers, [(0.1, 0), (0.14, 0.12), (0, 0.24)], 5)


def gable_roof(
    model: Modeller, colour: Floats, half_length: float, half_span: float, eaves: float, rise: float
) -> None:
    """Its ridge runs along Y. It is laid tile by tile, and sags a little toward the eaves."""
    overhang = 0.55
    rows = round(math.hypot(half_span + overhang, rise) / _TILE)
    down = np.linspace(0, 1 + overhang / half_span, rows + 1)
    out = half_span * down
    heights = eaves + 0.2 + rise * (1 - down) + 0.3 * (down - 0.75).clip(0) ** 2 * rise
    length = half_length + overhang
    for degrees in (0, 180):
        with model.at(degrees=degrees):
            for row in range(rows):
                ends = np.linspace(-length, length, round(2 * length / _TILE) + row % 2)
                lip = model.rng.uniform(0.08, 0.15, len(ends) - 1)
                corners = [
                    (out[row], ends[:-1], heights[row] + 0.02),
                    (out[row + 1] + 0.04, ends[:-1], heights[row + 1] + lip),
                    (out[row + 1] + 0.04, ends[1:], heights[row + 1] + lip),
                    (out[row], ends[1:], heights[row] + 0.02),
                ]
                tiles = np.array([np.broadcast_arrays(*corner) for corner in corners]).transpose(2, 0, 1)
                model.faces(model.varied(colour, len(tiles), 0.09) * np.array([0.85, 1, 1, 0.85])[:, None], tiles)
            # The boards under the tiles, which show at the gables and from below.
            sections = [
                [(x, -length, z - 0.2), (x, length, z - 0.2), (x, length, z), (x, -length, z)]
                for x, z in zip(out, heights, strict=True)
            ]
            model.loft(TIMBER, sections)
    model.tube(0.75 * colour, [[0, -length - 0.05, heights[0]], [0, length + 0.05, heights[0]]], 0.17, 6)


def merlons(model: Modeller, colour: Floats, half_length: float, top: float) -> None:
    """A parapet along a wall."""
    count = max(round(half_length / _MERLON), 1)
    model.box(colour, half_length, (-0.2, 0.35), (top - 0.4, top + 0.6), MASONRY)
    for x in (np.arange(count) + 0.5) * 2 * half_length / count - half_length:
        model.box(colour, (x - _MERLON / 2, x + _MERLON / 2), (-0.2, 0.35), (top + 0.6, top + 1.4), MASONRY)


def round_tower(model: Modeller, stone: Floats, roof: Floats, radius: float, height: float, footing: float) -> None:
    wide = radius + 0.45
    shaft = [(1.2 * radius, footing), (1.2 * radius, 0.5), (radius, 3.0), (radius, height - 2.6)]
    model.lathe(stone, [*shaft, (wide, height - 1.9), (wide, height)], 12, MASONRY)
    peak = height + 2.3 * radius
    cone = [(wide + 0.6, height - 0.15), (0.6 * radius, height + 0.9 * radius), (0, peak)]
    model.lathe(roof * np.array([0.85, 1, 1.1])[:, None, None], cone, 12)
    model.tube(IRON, [[0, 0, peak - 0.5], [0, 0, peak + 2]], 0.05)
    model.faces(rgb("d23c32"), [[[0, 0, peak + 1.1], [2, 0.3, peak + 1.45], [0, 0, peak + 2]]])
    for degrees in range(0, 360, 90):
        with model.at(degrees=degrees), model.at(y=-radius * math.cos(math.pi / 12)):
            model.upright(GLASS, arch(0.2, 0.55 * height, 0.55 * height + 1.4), (-0.03, 0.1))
