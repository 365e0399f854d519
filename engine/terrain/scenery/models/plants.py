"""Trees, palms, bushes, grass and rocks. Foliage is many small faces, dark within and light on top."""

import math

import numpy as np

from ....arrays import Floats
from ....meshes.cutting import normals_of
from ....meshes.extrusion import hull_triangles
from .modelling import FOLIAGE, Modeller, PaintedMesh, rgb

Greens = tuple[str, str]
"""In the shade, and in the sun."""
_BARK = rgb("6b4f38")
_ROOTS = -0.8
"""Metres. A trunk goes on below the ground, so that it shows no gap on a slope."""
_UP = np.array([0.0, 0.0, 1.0])
_LEAVES_A_SQUARE_METRE = 1.0
"""Of a clump's surface, for leaves a metre long."""


def broadleaf(name: str, seed: int, height: float, spread: float, greens: Greens, bark: str = "") -> PaintedMesh:
    model = Modeller(seed)
    wood = rgb(bark) if bark else _BARK
    fork = np.array([*model.rng.normal(0, 0.15, 2), 0.42 * height])
    girth = 0.035 * height
    spine = np.vstack([np.outer([_ROOTS, 0.1, 0.7], _UP), fork])
    model.tube(wood, spine, girth * np.array([1.7, 1.45, 1.0, 0.75]), 7)
    clumps = [(np.array([0, 0, height - 0.5 * spread]), 0.55 * spread)]
    for number in range(8):
        turn = 2.4 * number + model.rng.normal(0, 0.2)
        share = number / 7
        out = spread * (0.62 - 0.25 * share)
        middle = np.array([out * math.cos(turn), out * math.sin(turn), height * (0.48 + 0.3 * share)])
        clumps.append((middle, spread * model.rng.uniform(0.38, 0.5)))
        model.tube(wood, [fork * [1, 1, 0.6 + 0.4 * share], middle], [0.5 * girth, 0.15 * girth], 4)
    for middle, radius in clumps:
        _leafy_clump(model, middle, radius, 0.62, greens, (0.3 * height, height))
    return model.mesh(name)


def conifer(name: str, seed: int, height: float, spread: float, greens: Greens) -> PaintedMesh:
    model = Modeller(seed)
    shade, sun = map(rgb, greens)
    model.lathe(_BARK, [(0.36, _ROOTS), (0.3, 0.1), (0.2, 0.8), (0.05, 0.85 * height)], 6)
    lowest = 0.24 * height
    model.lathe(0.8 * shade, [(0.42 * spread, lowest), (0, 0.95 * height)], 7, FOLIAGE)
    for share in np.linspace(0, 1, 13):
        count = round(13 - 7 * share)
        turns = (np.arange(count) + model.rng.uniform(0, 0.7, count)) * math.tau / count
        lengths = spread * (1.03 - 0.88 * share) * model.rng.uniform(0.75, 1.0, (count, 1))
        out = _outward(turns) * lengths
        aside = _outward(turns + math.pi / 2) * lengths * 0.27
        root = np.outer(lowest + (height - lowest) * share + model.rng.normal(0, 0.1, count), _UP)
        droop = lengths * _UP * (0.42 + 0.7 * share**3)
        ridge = root + 0.6 * out - 0.5 * droop
        tip = root + out - droop
        light = model.varied(sun, count, 0.12)
        colours = shade + (light - shade) * np.array([0, 0.55, 1, 0.6])[:, None]
        for side in (-1, 1):
            edge = root + 0.68 * out + side * aside - 1.0 * droop
            model.faces(colours, np.stack([root, edge, tip, ridge], axis=1), FOLIAGE)
    return model.mesh(name)


def palm(name: str, seed: int, height: float, lean: float) -> PaintedMesh:
    model = Modeller(seed)
    shares = np.linspace(0, 1, 13)
    spine = np.column_stack([lean * shares**2, 0 * shares, _ROOTS + (height - _ROOTS) * shares])
    bands = rgb("94754e") * (1 - 0.16 * (np.arange(len(shares)) % 2))[:, None, None]
    model.tube(bands, spine, 0.16 + 0.2 * (1 - shares) ** 3, 6)
    along = np.linspace(0.06, 1, 13)[:, None]
    for number in range(17):
        out, aside = _outward(np.array([2.4 * number, 2.4 * number + math.pi / 2]))
        lift = 1.15 - number / 14
        rib = spine[-1] + 3.1 * (out * along * (1 - 0.25 * max(lift, 0)) + _UP * (lift * along - 0.72 * along**2))
        widths = 0.75 * np.sin(math.pi * (0.12 + 0.8 * along[1:]))
        green = rgb("3f7a30") + (rgb("9cc04a") - rgb("3f7a30")) * np.clip(0.35 + 0.5 * lift, 0, 1)
        for side in (-1, 1):
            tips = rib[1:] + widths * (side * aside + 0.25 * out - 0.5 * _UP)
            model.faces(model.varied(green, len(tips)), np.stack([rib[:-1], rib[1:], tips], axis=1), FOLIAGE)
    return model.mesh(name)


def bush(name: str, seed: int, radius: float, greens: Greens, blossom: str = "") -> PaintedMesh:
    model = Modeller(seed)
    for number in range(4):
        middle = radius * (0.42 * _outward(np.array([2.1 * number]))[0] * bool(number) + (0.3 if number else 0.6) * _UP)
        _leafy_clump(model, middle, 0.55 * radius, 0.3, greens, (0, 1.1 * radius))
        if blossom:
            outward = _directions(model, 12)
            outward[:, 2] = np.abs(outward[:, 2])
            model.faces(rgb(blossom), _cards(model, middle + 0.6 * radius * outward, outward, 0.13), FOLIAGE)
    return model.mesh(name)


def grass(name: str, seed: int, height: float, greens: Greens, flowers: str = "", blades: int = 70) -> PaintedMesh:
    model = Modeller(seed)
    reach = 0.62
    roots = _outward(model.rng.uniform(0, math.tau, blades)) * reach * model.rng.uniform(0, 1, (blades, 1)) ** 0.6
    heights = height * model.rng.uniform(0.55, 1.1, (blades, 1))
    turns = model.rng.uniform(0, math.tau, blades)
    bend = (_outward(turns) * model.rng.uniform(0.1, 0.55, (blades, 1))) * heights
    half_width = 0.024 * _outward(turns + math.pi / 2)
    knees = roots + 0.3 * bend + 0.6 * heights * _UP
    # They start below the ground, which may slope.
    feet = roots - 0.2 * _UP
    outline = [knees - half_width, feet, knees + half_width, roots + bend + heights * _UP]
    shade, sun = map(rgb, greens)
    colours = shade + (model.varied(sun, blades) - shade) * np.array([0.6, 0, 0.6, 1])[:, None]
    model.faces(colours, np.stack(outline, axis=1), FOLIAGE)
    for tip in outline[-1][:7] if flowers else ():
        with model.at(*tip):
            model.lathe(rgb(flowers), [(0, -0.025), (0.045, 0.01), (0, 0.025)], 5, FOLIAGE)
    return model.mesh(name)


def rock(name: str, seed: int, size: tuple[float, float, float], stone: str, moss: str = "") -> PaintedMesh:
    """A boulder, with two smaller stones against it."""
    model = Modeller(seed)
    for share, away in ((0.8, 0.0), (0.36, 0.68), (0.22, 0.8)):
        outward = _directions(model, 26)
        # Between a ball and a block.
        points = outward / np.abs(outward).max(axis=1, keepdims=True) ** 0.5 * share
        points += away * _outward(model.rng.uniform(0, math.tau, 1)) + 0.3 * share * _UP
        triangles = hull_triangles(points * size)
        normals = normals_of(triangles)
        upward = normals[:, 2] / np.linalg.norm(normals, axis=1)
        colours = model.varied(rgb(stone), len(triangles), 0.05) * (0.92 + 0.12 * upward[:, None, None])
        if moss:
            colours += (rgb(moss) - colours) * np.clip(3 * upward - 2.3, 0, 0.6)[:, None, None]
        model.faces(colours, triangles)
    return model.mesh(name)


def _leafy_clump(
    model: Modeller, middle: Floats, radius: float, leaf: float, greens: Greens, heights: tuple[float, float]
) -> None:
    """`leaf` is a leaf's length, and `heights` the range over which the whole plant goes from shade to sun."""
    shade, sun = map(rgb, greens)
    squash = np.array([1, 1, 0.82])
    with model.at(*middle):
        core = [(0, -0.62), (0.66, -0.36), (0.72, 0.26), (0, 0.64)]
        shades = shade + (sun - shade) * np.array([-0.15, 0, 0.3, 0.5])[:, None, None]
        model.lathe(shades, [(radius * out, radius * up) for out, up in core], 6, FOLIAGE)
    outward = _directions(model, round(4 * math.pi * radius**2 * _LEAVES_A_SQUARE_METRE / leaf**2))
    places = middle + radius * outward * squash * model.rng.uniform(0.8, 1.05, (len(outward), 1))
    light = 0.55 * np.interp(places[:, 2], heights, [0, 1]) + 0.3 * outward[:, 2] + 0.25
    light += model.rng.normal(0, 0.07, len(light))
    colours = shade + (sun - shade) * light.clip(0, 1.1)[:, None, None]
    model.faces(colours, _cards(model, places, outward + 0.4 * _UP, leaf), FOLIAGE)


def _cards(model: Modeller, places: Floats, facing: Floats, length: float) -> Floats:
    """(N, 4, 3) diamonds that face roughly these ways."""
    normals = facing + model.rng.normal(0, 0.3, facing.shape)
    along = np.cross(normals, _directions(model, len(places)))
    across = np.cross(normals, along)
    along *= 0.6 * length / np.linalg.norm(along, axis=1, keepdims=True)
    across *= 0.38 * length / np.linalg.norm(across, axis=1, keepdims=True)
    return places[:, None] + np.stack([along, across, -along, -across], axis=1)


def _directions(model: Modeller, count: int) -> Floats:
    vectors = model.rng.normal(size=(count, 3))
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def _outward(turns: Floats) -> Floats:
    return np.column_stack([np.cos(turns), np.sin(turns), 0 * turns])
