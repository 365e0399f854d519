"""What stands about on a square and beside a street."""

import numpy as np

from .buildings import awning
from .joinery import IRON, PLANK, STONE, TIMBER, gable_roof
from .modelling import MASONRY, Modeller, PaintedMesh, rgb

_BURIED = -0.3


def well(name: str, roof: str) -> PaintedMesh:
    model = Modeller()
    model.lathe(STONE, [(1.1, _BURIED), (1.05, 0.85), (0.8, 0.85), (0.8, 0.5)], 10, MASONRY)
    model.lathe(rgb("2f6f86"), [(0.8, 0.5), (0.8, 0.55)], 10)
    for y in (-0.92, 0.92):
        model.box(TIMBER, 0.08, (y - 0.08, y + 0.08), (0.85, 3.0))
    model.tube(PLANK, [[0, -1.1, 1.7], [0, 1.1, 1.7]], 0.1, 6)
    gable_roof(model, rgb(roof), 0.7, 0.7, 2.4, 0.55)
    return model.mesh(name)


def stall(name: str, cloth: str) -> PaintedMesh:
    model = Modeller()
    with model.at(y=0.9):
        awning(model, rgb(cloth), 1.4, 1.9, 2.75)
        for x in (-1.4, 1.4):
            model.tube(PLANK, [[x, 0, _BURIED], [x, 0, 2.75]], 0.06)
    model.box(PLANK, 1.3, (-0.8, 0.1), (_BURIED, 0.85))
    for x, fruit in zip((-0.85, 0, 0.85), ("d8412f", "86b83e", "f0a92e"), strict=True):
        with model.at(x, -0.35, 0.85):
            model.box(1.25 * PLANK, 0.38, 0.38, (0, 0.12))
            for across, along in model.rng.uniform(-0.26, 0.26, (9, 2)):
                with model.at(across, along, 0.1):
                    model.lathe(rgb(fruit), [(0.04, 0), (0.1, 0.06), (0.09, 0.13), (0, 0.18)], 5)
    return model.mesh(name)


def barrels(name: str) -> PaintedMesh:
    model = Modeller()
    for x, y in ((-0.75, 0.1), (0, -0.15)):
        with model.at(x, y):
            model.lathe(PLANK, [(0.26, -0.1), (0.36, 0.3), (0.36, 0.62), (0.28, 0.92)], 9)
            for height in (0.2, 0.68):
                model.lathe(IRON, [(0.355, height), (0.355, height + 0.05)], 9)
    with model.at(0.8, 0.1, degrees=20):
        model.box(1.3 * PLANK, 0.35, 0.35, (-0.1, 0.68))
        for height in (0, 0.62):
            model.box(PLANK, 0.38, 0.38, (height, height + 0.09))
    return model.mesh(name)


def cart(name: str) -> PaintedMesh:
    model = Modeller()
    model.box(PLANK, 1.1, 0.6, (0.55, 1.0))
    hay = np.array([[-1, -0.55], [1, -0.55], [1, 0.55], [-1, 0.55]])
    heap = [np.insert(hay * share, 2, z, axis=1) for share, z in ((1, 1), (0.85, 1.35), (0.45, 1.6))]
    model.loft(rgb("e0be5a"), heap)
    for y in (-0.68, 0.68):
        model.tube(TIMBER, [[-0.2, y - 0.05, 0.52], [-0.2, y + 0.05, 0.52]], 0.56, 12)
        model.tube(PLANK, [[-0.2, y - 0.07, 0.52], [-0.2, y + 0.07, 0.52]], 0.44, 12)
        model.tube(TIMBER, [[0.8, 0.7 * y, 0.62], [2.1, 0.6 * y, 0]], 0.06)
    return model.mesh(name)


def lantern(name: str) -> PaintedMesh:
    model = Modeller()
    model.lathe(STONE, [(0.26, _BURIED), (0.2, 0.45)], 4)
    model.box(TIMBER, 0.07, 0.07, (0, 3.1))
    model.box(TIMBER, 0.05, (-0.7, 0.15), (2.85, 2.95))
    with model.at(y=-0.55):
        model.lathe(rgb("ffe08a"), [(0.12, 2.3), (0.18, 2.62)], 4)
        model.lathe(IRON, [(0.25, 2.62), (0.02, 2.86)], 4)
    return model.mesh(name)
