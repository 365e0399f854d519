"""The outpost: many-sided pods off any grid, with 30° bends, tubes that stretch, and hatches between decks."""

import itertools
import math
import sys

import numpy as np
import shapely
from modelling import Model, regular
from shell import build_walls, connector, hull

PALETTE = {
    "Outpost panel": ("d5d8d6", 0),
    "Outpost frame": ("4a525c", 0),
    "Outpost deck 1": ("6f7b86", 0),
    "Outpost deck 2": ("7f8b95", 0),
    "Outpost stripe": ("e2762b", 0),
    "Outpost leaf": ("4f9a4c", 0),
    "Outpost screen": ("4fd2e8", 3),
    "Outpost lamp": ("f2f6ff", 5),
}
PANEL, FRAME, DARK_DECK, DECK, STRIPE, LEAF, SCREEN, LAMP = PALETTE
BASE, HEIGHT, TOP = -0.3, 3.0, 3.3
_HALF_WIDTH, _DOOR, _LINTEL, _RISE, _RAMP = 1.45, 0.95, 2.4, 3.6, 8.3
_HATCH = regular(6, 0.75)
_STYLE = sys.modules[__name__]


def thickness(is_corridor):
    return 0.25 if is_corridor else 0.3


def wall(model, start, end, doors, is_corridor):
    thick = thickness(is_corridor)
    stops = [start, *(door + side * (_DOOR + 0.2) for door in doors for side in (-1, 1)), end]
    for span in zip(stops[::2], stops[1::2], strict=True):
        bands = ((FRAME, 0.35, 0), (PANEL, 1.1, 0.04), (STRIPE, 1.3, 0.02), (PANEL, 2.55, 0.04), (SCREEN, 2.6, 0.06))
        for low, (material, high, inset) in zip((0, *(band[1] for band in bands)), bands, strict=False):
            model.box(material, span, (inset, thick - inset), (low, high))
    model.box(PANEL, (start, end), (0, thick), (2.6, HEIGHT))
    for door in doors:
        for side in (-1, 1):
            model.box(STRIPE, (door + side * _DOOR, door + side * (_DOOR + 0.2)), (0, thick + 0.06), (0, _LINTEL))
        model.box(STRIPE, (door - _DOOR - 0.2, door + _DOOR + 0.2), (0, thick + 0.06), (_LINTEL, 2.6))


def pier(model, shape):
    model.prism(FRAME, shape, 0, HEIGHT)


def _decks(model, outline, floor_hatch=False, roof_hatch=False):
    floor = outline - _HATCH if floor_hatch else outline
    model.prism(DARK_DECK, floor, BASE, -0.02)
    with model.at(part="ceiling"):
        model.prism(PANEL, outline - _HATCH if roof_hatch else outline, HEIGHT, TOP)
    return floor


def _hatch(is_up, z):
    return connector("roof" if is_up else "floor", (0, 0, z), (0, 0, 1 if is_up else -1), (1, 0, 0), "hatch")


def _ladder(model, low, high):
    for side in (-0.25, 0.25):
        model.box(STRIPE, (0.6, 0.66), (side - 0.03, side + 0.03), (low, high))
    for z in np.arange(low + 0.15, high, 0.3):
        model.box(FRAME, (0.61, 0.65), 0.25, (z, z + 0.04))


def _pod(name, outline, sides, centrepiece, **keys):
    """Its doors are in the middles of these sides. Without a centrepiece, it has a ladder between two hatches."""
    model, corners = Model(name, PALETTE), np.array(outline.exterior.coords)
    connectors = build_walls(model, _STYLE, outline, [tuple(corners[side : side + 2].mean(axis=0)) for side in sides])
    floor = _decks(model, outline, not centrepiece, not centrepiece)
    for start, end in itertools.pairwise(corners):
        model.prism(DECK, shapely.Polygon([(0, 0), start, end]).buffer(-0.04) & floor, -0.02, 0)
    for corner in corners[:-1]:
        radius = np.linalg.norm(corner)
        with model.at(degrees=math.degrees(math.atan2(corner[1], corner[0]))):
            model.socket("fitting", radius - 1.25, 0, 0, 180, 0.55)
    model.socket("light", 1.6, 0, HEIGHT - 0.3)
    model.socket("spawn", -2, 0, 0, 0, 0.5)
    if centrepiece:
        model.socket(centrepiece, 0, 0)
    else:
        _ladder(model, BASE, TOP)
        connectors += [_hatch(True, TOP), _hatch(False, BASE)]
    return model, {"role": "room", **keys, "connectors": connectors, "hulls": [hull(outline, BASE, TOP)]}


def _tube(name, outline, ends, slope=0.0, **keys):
    model = Model(name, PALETTE)
    with model.at(slope=slope):
        connectors = build_walls(model, _STYLE, outline, ends, open_ends=True)
        model.prism(DECK, _decks(model, outline), -0.02, 0)
    corners = hull(outline, BASE, TOP)
    for point in (*corners, *(item["position"] for item in connectors)):
        point[2] = round(point[2] + slope * point[0], 7)
    return model, {"role": "corridor", **keys, "connectors": connectors, "hulls": [corners]}


def _bend(degrees, arm):
    end = (arm * math.cos(math.radians(degrees)), arm * math.sin(math.radians(degrees)))
    outline = shapely.LineString([(-arm, 0), (0, 0), end]).buffer(_HALF_WIDTH, cap_style="flat", join_style="mitre")
    return _tube(f"bend-{degrees}", outline.convex_hull, [(-arm, 0), end])


def _landing(is_up):
    """Where a ladder meets a tube."""
    model, outline = Model("ladder-foot" if is_up else "ladder-head", PALETTE), regular(4, 1.9)
    connectors = [*build_walls(model, _STYLE, outline, [(-1.9, 0)]), _hatch(is_up, TOP if is_up else BASE)]
    model.prism(DECK, _decks(model, outline, not is_up, is_up), -0.02, 0)
    _ladder(model, *((0, TOP) if is_up else (BASE, 1.2)))
    return model, {"role": "corridor", "connectors": connectors, "hulls": [hull(outline, BASE, TOP)]}


def _caps():
    model = Model("bulkhead", PALETTE)
    model.box(FRAME, (-0.2, -0.05), _DOOR, (0, _LINTEL))
    model.box(SCREEN, (-0.22, -0.03), 0.5, (1.4, 1.9))
    yield model, {"role": "cap", "connectors": [connector("door", (0, 0, 0), (-1, 0, 0))], "hulls": []}
    for is_up in (True, False):
        model = Model("floor-lid" if is_up else "roof-lid", PALETTE)
        with model.at(part=None if is_up else "ceiling"):
            model.prism(STRIPE, _HATCH, *((0.01, 0.31) if is_up else (-0.31, -0.01)))
        yield model, {"role": "cap", "connectors": [_hatch(is_up, 0)], "hulls": []}


def modules():
    yield _pod("pod", regular(6, 4.6), range(6), "table", weight=1.5)
    yield _pod("ladder-pod", regular(6, 5.1), range(6), None)
    yield _pod("garden", regular(6, 6.7), range(6), "planter", weight=0.7)
    yield _pod("hub", regular(12, 8.9), [0, 1, 3, 4, 6, 7, 9, 10], "reactor", weight=0.3)
    long = shapely.MultiPoint([(x, y + math.copysign(2.7, y)) for x, y in regular(6, 4.3).exterior.coords]).convex_hull
    yield _pod("laboratory", long, range(6), "table", weight=0.8)
    yield _tube("tube", shapely.box(0, -_HALF_WIDTH, 3, _HALF_WIDTH), [(0, 0), (3, 0)], stretch=[0.3, 2.5])
    for degrees in (30, 60):
        yield _bend(degrees, round(_HALF_WIDTH * math.tan(math.radians(degrees / 2)) + 0.75, 2))
    yield _tube("ramp", shapely.box(0, -_HALF_WIDTH, _RAMP, _HALF_WIDTH), [(0, 0), (_RAMP, 0)], _RISE / _RAMP)
    yield from map(_landing, (True, False))
    yield from _caps()


def props():
    models = {name: Model(name, PALETTE) for name in ("lamp", "console", "crates", "table", "planter", "reactor")}
    with models["lamp"].at(part="ceiling"):
        models["lamp"].lathe(LAMP, [(0.35, 0.22), (0.45, 0.3)], 6)
    models["console"].upright(FRAME, [(-0.3, 0), (0.25, 0), (0.35, 0.9), (-0.1, 1.05), (-0.3, 1.7)], (-0.5, 0.5))
    models["console"].upright(SCREEN, [(-0.12, 1.1), (-0.09, 1.11), (-0.25, 1.62), (-0.28, 1.61)], (-0.42, 0.42))
    for x, y, z, half in ((0, 0.25, 0, 0.38), (0.1, -0.45, 0, 0.27), (0, 0.25, 0.76, 0.25)):
        with models["crates"].at(x, y, z, 40 * z):
            models["crates"].box(STRIPE, half, half, (0, 2 * half))
            models["crates"].box(FRAME, half + 0.01, 0.06, (0, 2 * half + 0.005))
    models["table"].lathe(FRAME, [(0.6, 0), (0.35, 0.2), (0.35, 0.7), (1.1, 0.85), (1.1, 0.95)], 6)
    models["table"].lathe(SCREEN, [(0.9, 0.95), (0.9, 0.96)], 6)
    models["planter"].lathe(PANEL, [(2, 0), (2.2, 0.6)], 6)
    for number in range(12):
        x, y = (0.48 * math.sqrt(number) * f(2.4 * number) for f in (math.cos, math.sin))
        tall = 2.3 - 0.1 * number
        models["planter"].lathe(LEAF, [(0.1, 0.6), (0.5, 0.45 * tall + 0.3), (0.02, tall)], 5, x, y)
    models["reactor"].lathe(FRAME, [(2.2, 0), (2.2, 0.3), (1.2, 0.8)], 12)
    models["reactor"].lathe(SCREEN, [(0.7, 0.8), (0.7, 2.4)], 12)
    models["reactor"].lathe(FRAME, [(1.2, 2.4), (1.6, HEIGHT)], 12)
    tags = {"lamp": ["light"], "console": ["fitting"], "crates": ["fitting"]}
    return [(model, {"tags": tags.get(name, [])}) for name, model in models.items()]
