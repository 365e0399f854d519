"""Timber-framed houses for green land, houses of mud brick for dry land, and a chapel and a keep."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ....arrays import Floats
from .joinery import (
    FOOTING,
    GLASS,
    PLANK,
    STONE,
    TIMBER,
    arch,
    door,
    gable_roof,
    merlons,
    round_tower,
    walls_of,
    window,
)
from .modelling import MASONRY, Modeller, PaintedMesh, rgb

_STOREY = 2.7
_PLINTH = 0.55
_JETTY = 0.3
"""How far an upper storey overhangs."""
_BAY = 2.1
_FLOWERS = ("e0483c", "f2c53d", "e88ab8", "f5f0e6")


@dataclass(frozen=True)
class HouseStyle:
    width: float
    depth: float
    storeys: int
    wall: str
    roof: str
    trim: str
    shows_gable: bool = False
    """Toward the street."""
    is_stone_below: bool = False


def timber_house(name: str, seed: int, style: HouseStyle) -> PaintedMesh:
    model = Modeller(seed)
    plaster = rgb(style.wall)
    half_width, half_depth = style.width / 2, style.depth / 2
    model.box(0.9 * STONE, half_width + 0.08, half_depth + 0.08, (FOOTING, _PLINTH), MASONRY)
    for storey in range(style.storeys):
        floor = _PLINTH + storey * _STOREY
        half_width += _JETTY * bool(storey)
        half_depth += _JETTY * bool(storey)
        is_stone = style.is_stone_below and not storey
        if is_stone:
            model.box(STONE, half_width, half_depth, (floor, floor + _STOREY), MASONRY)
        else:
            model.box(plaster * np.array([0.9, 1])[:, None, None], half_width, half_depth, (floor, floor + _STOREY))
        for side, half in walls_of(model, half_width, half_depth):
            _bays(model, style, half, floor, has_door=not side and not storey, is_framed=not is_stone)
    eaves = _PLINTH + style.storeys * _STOREY
    length, span = (half_depth, half_width) if style.shows_gable else (half_width, half_depth)
    rise = span * model.rng.uniform(0.95, 1.2)
    with model.at(degrees=0 if style.shows_gable else 90):
        model.upright(plaster, [(-span, eaves), (span, eaves), (0, eaves + rise)], (-length, length))
        gable_roof(model, rgb(style.roof), length, span, eaves, rise)
        for degrees in (0, 180):
            with model.at(degrees=degrees), model.at(y=-length):
                _gable_frame(model, span, eaves, rise)
        with model.at(0.4 * span, 0.55 * length):
            model.box(STONE, 0.38, 0.45, (eaves, eaves + rise + 0.7), MASONRY)
            model.box(0.7 * STONE, 0.48, 0.55, (eaves + rise + 0.7, eaves + rise + 0.9))
    return model.mesh(name)


def mud_house(name: str, seed: int, style: HouseStyle) -> PaintedMesh:
    """Its `roof` is the colour of its awning, and one that `shows_gable` has a dome."""
    model = Modeller(seed)
    half_width, half_depth = style.width / 2, style.depth / 2
    _mud_block(model, style, half_width, half_depth, FOOTING, 3.3, has_door=True)
    if style.storeys > 1:
        with model.at(-0.35 * half_width, 0.25 * half_depth):
            _mud_block(model, style, 0.62 * half_width, 0.7 * half_depth, 3.0, 6.1, has_door=False)
    if style.shows_gable:
        with model.at(z=3.2):
            _dome(model, 1.05 * rgb(style.wall), 0.75 * min(half_width, half_depth))
    with model.at(y=-half_depth):
        awning(model, rgb(style.roof), 1.4, 1.3, 2.85)
    return model.mesh(name)


def awning(model: Modeller, colour: Floats, half_width: float, depth: float, top: float) -> None:
    """Striped cloth that slopes from Y = 0 down to two poles."""
    edges = np.linspace(-half_width, half_width, 8)
    low = top - 0.5
    for number, (left, right) in enumerate(pairwise(edges)):
        cloth = [[left, -depth, low], [right, -depth, low], [right, 0, top], [left, 0, top]]
        fringe = [[left, -depth, low], [left, -depth, low - 0.2], [right, -depth, low - 0.2], [right, -depth, low]]
        model.faces(rgb("f3ead6") if number % 2 else colour, [cloth, fringe])
    for x in (-half_width, half_width):
        model.tube(PLANK, [[x, 0.05 - depth, -0.4], [x, 0.05 - depth, low]], 0.06)


def chapel(name: str) -> PaintedMesh:
    model = Modeller()
    stone, slate = rgb("c2b9a5"), rgb("4f6c8c")
    with model.at(y=2.5):
        model.box(stone, 4, 6, (FOOTING, 6), MASONRY)
        model.upright(stone, [(-4, 6), (4, 6), (0, 10.5)], (-6, 6), MASONRY)
        gable_roof(model, slate, 6, 4, 6, 4.5)
        for side, half in walls_of(model, 4, 6):
            for x in np.linspace(1.6 - half, half - 1.6, 4) if side % 2 else ():
                with model.at(x):
                    _tall_window(model, 2, 4.8)
    with model.at(y=-5):
        model.box(stone, 2.2, 2.2, (FOOTING, 16), MASONRY)
        for height in (5.8, 11.6, 15.8):
            model.box(1.1 * stone, 2.38, 2.38, (height, height + 0.3))
        for side, _ in walls_of(model, 2.2, 2.2):
            _tall_window(model, 12.5, 15.1)
            _tall_window(model, 7.6, 9.8)
            if not side:
                door(model, PLANK, 1.12 * stone, 0.2, 1.0)
        model.lathe(slate * np.array([0.85, 1, 1.15])[:, None, None], [(3.8, 16), (2, 18), (0, 25)], 4)
        model.lathe(rgb("e3bb4a"), [(0.08, 24.5), (0.3, 25.2), (0.06, 25.5), (0, 26.6)], 6)
    return model.mesh(name)


def domed_hall(name: str) -> PaintedMesh:
    model = Modeller()
    style = HouseStyle(0, 0, 1, "ead3a8", "", "2f7f8f")
    _mud_block(model, style, 5.5, 5.5, FOOTING, 5.6, has_door=True)
    with model.at(z=5.5):
        model.lathe(rgb(style.wall), [(4.1, 0), (4.1, 1.2)], 12)
        with model.at(z=1.2):
            _dome(model, rgb("3aa0a8"), 4.0)
    with model.at(6.6, -3.8):
        shaft = [(1.5, FOOTING), (1.15, 12), (1.8, 12.7), (1.8, 13.6), (0.95, 13.6), (0.95, 16)]
        model.lathe(rgb(style.wall), shaft, 8, MASONRY)
        with model.at(z=16):
            _dome(model, rgb("3aa0a8"), 1.2)
    return model.mesh(name)


def keep(name: str, stone: Floats, roof: Floats) -> PaintedMesh:
    model = Modeller()
    half, height = 8.0, 20.0
    model.box(stone, half, half, (FOOTING, height), MASONRY)
    for side, _ in walls_of(model, half, half):
        merlons(model, stone, half, height)
        for x, sill in ((x, sill) for x in (-3.2, 0, 3.2) for sill in (7, 13.5)):
            with model.at(x):
                _tall_window(model, sill, sill + 2.4)
        if not side:
            door(model, PLANK, 1.12 * stone, 0.2, 1.5)
        with model.at(half):
            round_tower(model, stone, roof, 2.4, height + 4, FOOTING)
    with model.at(z=height):
        round_tower(model, stone, roof, 3.8, 13, 0)
    return model.mesh(name)


def _bays(model: Modeller, style: HouseStyle, half: float, floor: float, has_door: bool, is_framed: bool) -> None:
    """One wall of one storey: posts, and between each two a door, a window or a brace."""
    count = max(round(2 * half / _BAY), 2)
    posts = np.linspace(-half, half, count + 1)
    top = floor + _STOREY
    doorway = (count - 1) // 2 if has_door else None
    if is_framed:
        model.box(TIMBER, half + 0.07, (-0.07, 0), (top - 0.2, top))
        for x in posts:
            model.box(TIMBER, (x - 0.09, x + 0.09), (-0.06, 0.05), (floor, top - 0.2))
    if floor > _PLINTH:
        model.box(TIMBER, half + 0.08, (-0.08, _JETTY), (floor - 0.12, floor + 0.16))
    for bay in range(count):
        left, right = posts[bay : bay + 2]
        with model.at((left + right) / 2):
            if bay == doorway:
                with model.at(y=-0.06):
                    door(model, rgb(style.trim), TIMBER, 0.2)
            elif has_door or model.rng.random() < 0.62:
                flowers = rgb(model.rng.choice(_FLOWERS)) if model.rng.random() < 0.4 else None
                window(model, floor + 0.9, rgb(style.trim), flowers)
            elif is_framed:
                reach = (right - left) / 2 * (1 if 2 * bay < count else -1)
                model.tube(TIMBER, [[-reach, 0.02, floor], [reach, 0.02, top - 0.15]], 0.1)


def _gable_frame(model: Modeller, span: float, eaves: float, rise: float) -> None:
    collar = eaves + 0.55 * rise
    model.box(TIMBER, 0.45 * span, (-0.06, 0), (collar - 0.08, collar + 0.08))
    model.box(TIMBER, 0.08, (-0.05, 0), (collar, eaves + rise))
    for side in (-1, 1):
        model.box(TIMBER, (0.36 * span * side, (0.36 * span + 0.16) * side), (-0.05, 0), (eaves, collar))
    window(model, eaves + 0.3, None)


def _mud_block(
    model: Modeller, style: HouseStyle, half_width: float, half_depth: float, low: float, top: float, has_door: bool
) -> None:
    wall = rgb(style.wall)
    model.box(wall * np.array([0.82, 1])[:, None, None], half_width, half_depth, (low, top))
    for side, half in walls_of(model, half_width, half_depth):
        model.box(1.04 * wall, (-half - 0.06, half - 0.3), (-0.06, 0.3), (top - 0.05, top + 0.45))
        model.box(1.04 * wall, (-half - 0.1, 0.45 - half), (-0.1, 0.45), (top, top + 0.8))
        for x in np.arange(0.7 - half, half - 0.4, 0.9) if not side % 2 else ():
            model.tube(TIMBER, [[x, 0, top - 0.3], [x, -0.45, top - 0.3]], 0.08, 5)
        if has_door and not side:
            door(model, rgb(style.trim), 1.1 * wall, 0.15)
        for x in (-0.62 * half, 0.62 * half):
            with model.at(x):
                model.upright(rgb(style.trim), arch(0.4, top - 2.1, top - 0.85), (-0.04, 0))
                model.upright(GLASS, arch(0.28, top - 2.0, top - 0.97), (-0.06, 0))


def _dome(model: Modeller, colour: Floats, radius: float) -> None:
    turns = np.linspace(0, 1.35, 6)
    profile = [*zip(radius * np.cos(turns), radius * np.sin(turns), strict=True), (0, 1.15 * radius)]
    model.lathe(colour, profile, 14)


def _tall_window(model: Modeller, sill: float, top: float) -> None:
    model.upright(rgb("ddd6c6"), arch(0.66, sill - 0.18, top + 0.18), (-0.08, 0))
    model.upright(GLASS, arch(0.48, sill, top), (-0.1, 0))
