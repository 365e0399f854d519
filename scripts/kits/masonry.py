"""The crypt's stonework. A wall runs along X, with its outer face at y = 0 and the room toward +Y."""

import itertools
import math

import numpy as np
import shapely

PALETTE = {
    "Crypt stone 1": ("8b8578", 0),
    "Crypt stone 2": ("7d786f", 0),
    "Crypt stone 3": ("969082", 0),
    "Crypt moss": ("737a62", 0),
    "Crypt trim 1": ("b3a890", 0),
    "Crypt trim 2": ("a59b86", 0),
    "Crypt flag 1": ("686a6c", 0),
    "Crypt flag 2": ("5e6166", 0),
    "Crypt flag 3": ("737373", 0),
    "Crypt mortar": ("38352f", 0),
    "Crypt wood": ("6b472b", 0),
    "Crypt iron": ("33353a", 0),
    "Crypt clay": ("a5613c", 0),
    "Crypt bone": ("ddd3b6", 0),
    "Crypt cloth": ("8c2428", 0),
    "Crypt gold": ("d6a53c", 0),
    "Crypt water": ("2c7480", 0.15),
    "Crypt flame": ("ffa83d", 6),
}
STONE = [f"Crypt stone {shade}" for shade in (1, 2, 3)] * 4 + ["Crypt moss"]
TRIM, FLAGS = ["Crypt trim 1", "Crypt trim 2"], [f"Crypt flag {shade}" for shade in (1, 2, 3)]
MORTAR, WOOD, IRON, CLAY, BONE, CLOTH, GOLD, WATER, FLAME = list(PALETTE)[-9:]
BASE, HEIGHT, TOP = -0.25, 3.5, 3.75
ARCH, SPRING = 1.0, 1.75
"""A doorway's radius, and the height of its centre."""
_COURSE, _JOINT = 0.5, 0.018


def thickness(is_corridor):
    return 0.4 if is_corridor else 0.5


def course(model, start, end, y, low, high, stone=STONE):
    """One row of blocks, with mortar through it."""
    count = max(round((end - start) / 1.05 + model.chance.uniform(-0.4, 0.6)), 1)
    cuts = np.linspace(start, end, count + 1)
    cuts[1:-1] += [model.chance.uniform(-0.3, 0.3) * (end - start) / count for _ in range(count - 1)]
    model.box(MORTAR, (start, end), (y[0] + 0.06, y[1] - 0.06), (low, min(high, HEIGHT - 0.02)))
    for left, right in itertools.pairwise(cuts):
        faces = (y[0] + model.chance.uniform(0, 0.035), y[1] - model.chance.uniform(0, 0.035))
        top = high if high == HEIGHT else high - _JOINT
        model.box(stone, (left + _JOINT, right - _JOINT), faces, (low + _JOINT, top))


def wall(model, start, end, doors, is_corridor):
    thick = thickness(is_corridor)
    for low in np.arange(0, HEIGHT, _COURSE).tolist():
        clear = math.sqrt(max(ARCH**2 - max(low - SPRING, 0) ** 2, 0))
        stops = [start, *(door + side * (clear + 0.05) for door in doors for side in (-1, 1) if clear), end]
        for left, right in zip(stops[::2], stops[1::2], strict=True):
            stone = TRIM if low + _COURSE == HEIGHT else STONE
            course(model, left, right, (0.01, thick), low, low + _COURSE, stone)
    model.box(MORTAR, (start, end), (0.07, thick - 0.06), (HEIGHT - 0.02, HEIGHT - 0.001))
    for door in doors:
        with model.at(door):
            _arch(model, thick + 0.08)
    for x in () if is_corridor else np.arange(4, end - 2, 4).tolist():
        if all(abs(x - door) > 1.8 for door in doors):
            pier(model, shapely.box(x - 0.3, thick, x + 0.3, thick + 0.25))
            model.socket("light", x, thick + 0.62, 2.65, 90, 0.6)
            model.socket("clutter", x + 0.05, thick + 0.85, 0, 90, 0.3)


def _arch(model, depth):
    for side, step in itertools.product((-1, 1), range(3)):
        outer = ARCH + (0.5, 0.38, 0.5)[step]
        model.box(TRIM[step % 2], (side * ARCH, side * outer), (0, depth), (step * SPRING / 3, (step + 1) * SPRING / 3))
    for step, (a, b) in enumerate(itertools.pairwise(np.linspace(0, math.pi, 10))):
        outer = ARCH + 0.5 + 0.15 * (step == 4)
        corners = ((ARCH, a), (outer, a), (outer, b), (ARCH, b))
        wedge = [(radius * math.cos(angle), SPRING + radius * math.sin(angle)) for radius, angle in corners]
        model.upright(TRIM[(step + 1) % 2], wedge, (0, depth + 0.04 * (step == 4)))


def pier(model, shape):
    for step, (low, high) in enumerate(itertools.pairwise(np.linspace(0, HEIGHT, 6))):
        model.prism(TRIM[step % 2], shape, low, high)


def pave(model, outline):
    model.prism(MORTAR, outline, BASE, -0.03)
    left, bottom, right, top = outline.bounds
    for row, y in enumerate(np.arange(math.floor(bottom), top)):
        x = math.floor(left) - 0.5 * (row % 2)
        while x < right:
            width = model.chance.choice((1, 1, 1.5))
            flag = shapely.box(x, y, x + width, y + 1).buffer(-0.025, join_style="mitre") & outline
            model.prism(FLAGS, flag, -0.05, -model.chance.uniform(0, 0.015))
            x += width


def roof(model, outline):
    with model.at(part="ceiling"):
        model.prism(STONE[1], outline, HEIGHT, TOP)
        left, bottom, right, top = outline.bounds
        for x in np.arange(left + 2, right - 1, 2):
            beam = shapely.box(x - 0.14, bottom, x + 0.14, top) & outline.buffer(-0.3, join_style="mitre")
            model.prism(WOOD, beam, HEIGHT - 0.28, HEIGHT)


def column(model, x, y):
    model.lathe(TRIM[1], [(0.75, 0), (0.75, 0.3), (0.55, 0.45)], 4, x, y)
    model.lathe(TRIM[0], [(0.4, 0.45), (0.34, 2.9), (0.42, 2.95)], 10, x, y)
    model.lathe(TRIM[1], [(0.55, 2.95), (0.8, 3.25), (0.8, HEIGHT)], 4, x, y)
