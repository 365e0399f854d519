"""What stands in the crypt: the props for its sockets, its doors and its caps. Each faces +X."""

import math

import numpy as np
from masonry import ARCH, BONE, CLAY, CLOTH, FLAME, GOLD, IRON, MORTAR, SPRING, STONE, TRIM, WOOD, course


def flame(model, x, y, z, size):
    model.lathe(FLAME, [(0.2 * size, z), (0.34 * size, z + 0.3 * size), (0.01, z + size)], 5, x, y)


def skull(model, x, y, z):
    with model.at(x, y, z, model.chance.uniform(-35, 35)):
        model.lathe(BONE, [(0.07, 0), (0.08, 0.06), (0.12, 0.1), (0.12, 0.19), (0.06, 0.25)], 6)
        for side in (-1, 1):
            model.box(MORTAR, (0.08, 0.108), (side * 0.015, side * 0.058), (0.11, 0.16))


def torch(model):
    """Its origin is where the light is, just over the flame."""
    model.box(IRON, (-0.4, -0.1), 0.03, (-0.66, -0.6))
    model.box(IRON, (-0.39, -0.35), 0.09, (-0.85, -0.45))
    model.lathe(WOOD, [(0.025, -0.95), (0.05, -0.5)], 6, -0.12)
    model.lathe(IRON, [(0.05, -0.52), (0.11, -0.4)], 6, -0.12)
    flame(model, -0.12, 0, -0.42, 0.3)


def brazier(model, x, y):
    model.lathe(IRON, [(0.32, 0), (0.1, 0.15), (0.08, 0.7), (0.45, 0.95), (0.48, 1.05)], 8, x, y)
    for a, b, size in ((0, 0, 0.55), (0.18, 0.08, 0.35), (-0.14, -0.14, 0.4)):
        flame(model, x + a, y + b, 1.03, size)
    model.socket("light-brazier", x, y, 1.9)


def urns(model):
    for x, y, size in ((0, 0.22, 1), (0.15, -0.27, 0.7), (-0.25, -0.3, 0.5)):
        profile = ((0.15, 0), (0.3, 0.4), (0.27, 0.62), (0.12, 0.76), (0.18, 0.86))
        model.lathe(CLAY, [(radius * size, z * size) for radius, z in profile], 8, x, y)


def barrel(model):
    model.lathe(WOOD, [(0.32, 0), (0.4, 0.3), (0.4, 0.65), (0.32, 0.95)], 10)
    for z in (0.26, 0.62):
        model.lathe(IRON, [(0.41, z), (0.41, z + 0.07)], 10)


def bones(model):
    for number in range(7):
        with model.at(*(model.chance.uniform(-0.25, 0.25) for _ in "xy"), 0.012 * number, 53 * number):
            model.box(BONE, 0.28, 0.022, (0, 0.045))
    skull(model, 0.1, 0.1, 0.08)
    skull(model, -0.15, -0.25, 0)


def rubble(model):
    for number in range(6):
        with model.at(*(model.chance.uniform(-0.35, 0.35) for _ in "xy"), 0, 37 * number, 0.3):
            model.box(STONE, 0.25 - 0.03 * number, 0.16, (-0.08, 0.3 - 0.04 * number))


def candles(model):
    for number in range(5):
        x, y = (0.25 * f(2.4 * number) * number**0.5 / 2 for f in (math.cos, math.sin))
        model.lathe(BONE, [(0.05, 0), (0.04, 0.5 - 0.08 * number)], 6, x, y)
        flame(model, x, y, 0.5 - 0.08 * number, 0.11)


def chest(model):
    for material, grow, span in ((WOOD, 0, (-0.55, 0.55)), (GOLD, 0.02, (-0.45, -0.35)), (GOLD, 0.02, (0.35, 0.45))):
        side, lid = 0.35 + grow, 0.72 + grow
        model.upright(material, [(-side, 0), (side, 0), (side, 0.5), (0.2, lid), (-0.2, lid), (-side, 0.5)], span)
    model.box(GOLD, (0.35, 0.39), 0.08, (0.36, 0.56))


def sarcophagus(model):
    outline = np.array([(1.1, -0.32), (1.1, 0.32), (-0.5, 0.52), (-1.1, 0.36), (-1.1, -0.36), (-0.5, -0.52)])

    def slab(material, *levels):
        model.loft(material, *([(x, y, z) for x, y in outline * grow] for grow, z in levels))

    slab(STONE[0], (1.1, 0), (1.1, 0.14), (0.96, 0.2), (0.96, 0.7))
    slab(TRIM[0], (1.06, 0.7), (1.06, 0.82), (0.85, 0.93))
    model.box(TRIM[1], (-0.45, 0.8), 0.15, (0.93, 1.03))
    model.box(TRIM[1], (-0.44, -0.1), 0.27, (0.93, 1.07))
    model.lathe(TRIM[1], [(0.14, 0.93), (0.15, 1.06), (0.08, 1.13)], 6, -0.63)


def statue(model):
    model.lathe(TRIM[1], [(0.75, 0), (0.75, 0.2), (0.6, 0.3), (0.6, 0.7)], 4)
    model.lathe(STONE[2], [(0.42, 0.7), (0.27, 1.6), (0.38, 2.1), (0.14, 2.25), (0.22, 2.45), (0.03, 2.8)], 7)
    model.box(MORTAR, (0.1, 0.2), 0.08, (2.32, 2.52))
    model.box(IRON, (0.4, 0.43), 0.06, (0.7, 1.95))
    model.box(GOLD, (0.25, 0.45), 0.24, (1.7, 1.77))


def _swung(model):
    """A door stands open, so that the way is clear."""
    return model.at(0.6, -ARCH - 0.02, 0, -14)


def plank_door(model):
    with _swung(model):
        for x in np.arange(0, 2 * ARCH, 0.25):
            top = SPRING + math.sqrt(ARCH**2 - (x + 0.125 - ARCH) ** 2)
            model.box(WOOD, (x + 0.006, x + 0.244), 0.04, (0.04, top - 0.04))
        for z in (0.5, 1.6):
            model.box(IRON, (0, 1.9), 0.055, (z, z + 0.12))


def portcullis(model):
    for y in np.linspace(-0.8, 0.8, 7):
        model.lathe(IRON, [(0.005, 2.0), (0.04, 2.15), (0.04, 3.0)], 4, 0.25, y)
    for z in (2.25, 2.55):
        model.box(IRON, (0.21, 0.29), ARCH, (z, z + 0.06))


def cap_wall(model, depth=0.34):
    """A cap's room lies toward -X, and it fills the doorway within that room's wall."""
    with model.at(degrees=90):
        for low in np.arange(0, 2.79, 0.4).tolist():
            course(model, -ARCH - 0.04, ARCH + 0.04, (0.03, depth), low, low + 0.4)


def cap_shelves(model):
    cap_wall(model, 0.2)
    for z in (0.55, 1.2, 1.85):
        model.box(TRIM[1], (-0.52, -0.15), ARCH, (z - 0.1, z))
        with model.at(degrees=180):
            for y in model.chance.sample([-0.7, -0.42, -0.14, 0.14, 0.42, 0.7], 4):
                skull(model, 0.37, y, z)


def cap_banner(model):
    cap_wall(model)
    with model.at(degrees=90):
        model.upright(CLOTH, [(0, 0.5), (0.5, 0.9), (0.5, 2.35), (-0.5, 2.35), (-0.5, 0.9)], (0.36, 0.38))
        model.upright(GOLD, [(0, 1.25), (0.24, 1.6), (0, 1.95), (-0.24, 1.6)], (0.38, 0.39))
        model.box(IRON, 0.66, (0.34, 0.41), (2.35, 2.41))
