"""The crypt: rooms on a grid of 4 m, with storeys of 4 m."""

import itertools

import crypt_furniture as furniture
import masonry
import numpy as np
import shapely
from masonry import BASE, CLOTH, GOLD, PALETTE, STONE, TOP, TRIM, WATER, column
from modelling import Model, regular
from shell import build_walls, connector, hull

_SIGNS = list(itertools.product((-1, 1), repeat=2))
_HALF_WIDTH, _RUN, _RISE = 1.6, 8, 4


def _room(name, parts, doors, dress, **keys):
    """`parts` are its convex plans."""
    model, outline = Model(name, PALETTE), shapely.union_all(parts)
    connectors = build_walls(model, masonry, outline, doors)
    masonry.pave(model, outline)
    masonry.roof(model, outline)
    dress(model)
    hulls = [hull(part.envelope, BASE, TOP) for part in parts]
    return model, {"role": "room", **keys, "connectors": connectors, "hulls": hulls}


def _plan(x, y):
    return [shapely.box(-x, -y, x, y)]


def _opposite(*doors):
    return [*doors, *((-x, -y) for x, y in doors)]


def _cell(model):
    model.socket("tomb", 0, 0, 0, 90, 0.7)
    model.socket("spawn", 1.8, 0, 0, 0, 0.3)


def _chamber(model):
    for x, y in _SIGNS:
        column(model, 2.6 * x, 2.6 * y)
        model.socket("clutter", 4.6 * x, 4.6 * y, 0, 0, 0.6)
    model.socket("centrepiece", 0, 0, 0, 0, 0.8)
    model.socket("spawn", 0, 2.4, 0, 0, 0.5)


def _rotunda(model):
    model.prism(TRIM[1], regular(8, 2.2), 0, 0.06)
    model.socket("statue", 0, 0, 0.06)
    for degrees in (45, 135, 225, 315):
        with model.at(degrees=degrees):
            model.socket("light", 5.3, 0, 2.65, 180, 0.8)
            model.socket("clutter", 4.8, 0, 0, 180, 0.6)
    model.socket("spawn", 3, 0, 0, 0, 0.5)


def _cistern(model):
    model.prism(WATER, regular(8, 2.3), 0, 0.3)
    for side, (start, end) in enumerate(itertools.pairwise(regular(8, 2.3).exterior.coords)):
        model.prism(TRIM[side % 2], shapely.Polygon([start, end, *np.multiply([end, start], 1.17)]), 0, 0.5)
    model.lathe(TRIM[0], [(0.5, 0), (0.25, 0.6), (0.2, 1.1), (0.8, 1.4), (0.8, 1.5)])
    model.lathe(WATER, [(0.7, 1.5), (0.7, 1.51)])
    for x, y in _SIGNS:
        model.socket("clutter", 4.6 * x, 4.6 * y, 0, 0, 0.5)


def _ossuary(model):
    for x, y in _SIGNS:
        model.socket("bones", 2.2 * x, 0.9 * y, 0, 90 * x + 40 * y, 0.8)
    model.socket("tomb", 0, 0)
    model.socket("spawn", 3.6, 0, 0, 180, 0.6)


def _gallery(model):
    for x in (-6, -2, 2, 6):
        model.socket("tomb", x, 0, 0, 90, 0.85)
    model.socket("spawn", 0, 0, 0, 0, 0.5)


def _nave(model):
    model.box(CLOTH, 9, 0.9, (0, 0.02))
    for x, side in itertools.product((-6, -2, 2, 6), (-1, 1)):
        column(model, x, 2.4 * side)
    for x in (-4, 4):
        model.socket("spawn", x, 0, 0, 0, 0.5)


def _elbow(model):
    column(model, -4, -4)
    model.socket("tomb", 3.5, -4, 0, 0, 0.8)
    model.socket("tomb", -4, 3.5, 0, 90, 0.8)
    model.socket("spawn", -2, -2, 0, 45, 0.5)


def _great_hall(model):
    model.prism(TRIM[1], regular(8, 2.6), 0, 0.15)
    model.socket("statue", 0, 0, 0.15)
    for x, y in _SIGNS:
        column(model, 6.2 * x, 2 * y)
        column(model, 2 * x, 6.2 * y)
        furniture.brazier(model, 3 * x, 3 * y)
        model.socket("tomb", 7.2 * x, 7.2 * y, 0, 45 * x * y, 0.7)
        model.socket("spawn", 4.5 * x, 4.5 * y, 0, 0, 0.4)


def _entrance(model):
    model.prism(TRIM[0], regular(12, 2), 0, 0.03)
    model.prism(GOLD, regular(12, 1.5) - regular(12, 1.35), 0.03, 0.04)
    for x, y in _SIGNS:
        furniture.brazier(model, 3.4 * x, 3.4 * y)
    model.socket("spawn-player", 0, 0, 0.04)


def _sanctum(model):
    for step, half in enumerate((2.3, 1.8, 1.3)):
        model.box(TRIM[step % 2], half, half, (0.15 * step, 0.15 * step + 0.15))
    model.lathe(STONE[2], [(0.8, 0.45), (0.55, 0.7), (0.55, 1.2), (0.85, 1.35)], 4)
    model.lathe(GOLD, [(0.2, 1.35), (0.05, 1.45), (0.05, 1.65), (0.26, 1.85), (0.28, 2.1)])
    for x, y in _SIGNS:
        furniture.brazier(model, 2.9 * x, 2.9 * y)
        model.socket("treasure", 4.5 * x, 4.5 * y, 0, 90 + 90 * x, 0.8)


def _throne_room(model):
    model.box(CLOTH, (-9, 5.5), 1.1, (0, 0.02))
    with model.at(7.5):
        model.box(TRIM[1], 2, 2, (0, 0.18))
        model.box(TRIM[0], (-1.2, 2), 1.4, (0.18, 0.36))
        model.box(CLOTH, (0, 0.9), 0.5, (0.36, 0.95))
        with model.at(degrees=90):
            model.upright(GOLD, [(-0.7, 0.36), (0.7, 0.36), (0.7, 2.3), (0, 3), (-0.7, 2.3)], (-1.15, -0.9))
        for side in (-1, 1):
            model.box(GOLD, (0, 0.9), (0.5 * side, 0.7 * side), (0.36, 1.3))
            furniture.brazier(model, -2.8, 2 * side)
    for x, side in itertools.product((-6, -2, 2), (-1, 1)):
        column(model, x, 4 * side)
    model.socket("spawn-boss", 3, 0, 0, 180)


def _rooms():
    square = _opposite((6, 0), (0, 6))
    octagon = [_plan(6, 6)[0] & regular(8, 6).buffer(0.45, join_style="mitre")]
    elbow = [shapely.box(-8, -8, 8, 0), shapely.box(-8, 0, 0, 8)]
    yield _room("cell", _plan(4, 4), _opposite((4, -2), (2, 4)), _cell, weight=1.2)
    yield _room("chamber", _plan(6, 6), square, _chamber)
    yield _room("rotunda", octagon, square, _rotunda, weight=0.8)
    yield _room("cistern", _plan(6, 6), square, _cistern, weight=0.5)
    yield _room("ossuary", _plan(6, 4), _opposite((6, 2), (0, 4)), _ossuary)
    yield _room("gallery", _plan(10, 4), _opposite((10, 2), (4, 4), (-4, 4)), _gallery, weight=0.6)
    yield _room("nave", _plan(10, 6), _opposite((10, 0), (4, 6), (-4, 6)), _nave, weight=0.5)
    yield _room("elbow", elbow, [(8, -2), (-2, 8), (-8, 2), (-8, -6), (2, -8), (6, 0)], _elbow, weight=0.6)
    doors = _opposite((10, 4), (10, -4), (4, 10), (-4, 10))
    yield _room("great-hall", _plan(10, 10), doors, _great_hall, weight=0.2)
    yield _room("entrance", _plan(6, 6), square, _entrance, tags=["start"])
    yield _room("sanctum", _plan(6, 6), square, _sanctum, tags=["goal"])
    doors = [(-10, 0), *((x, y) for x in (-4, 4) for y in (-6, 6)), (10, 4), (10, -4)]
    yield _room("throne-room", _plan(10, 6), doors, _throne_room, tags=["boss"], entrance="door 1")


def _corridor(name, path, torch=None, **keys):
    model = Model(name, PALETTE)
    outline = shapely.LineString(path).buffer(_HALF_WIDTH, cap_style="flat", join_style="mitre")
    connectors = build_walls(model, masonry, outline, [path[0], path[-1]], open_ends=True)
    masonry.pave(model, outline)
    masonry.roof(model, outline)
    if torch:
        model.socket("light", 0, -0.83, 2.65, 90, torch)
    return model, {"role": "corridor", **keys, "connectors": connectors, "hulls": [hull(_plan(2, 2)[0], BASE, TOP)]}


def _stairs():
    model, outline = Model("stairs", PALETTE), shapely.box(0, -_HALF_WIDTH, _RUN, _HALF_WIDTH)
    with model.at(slope=_RISE / _RUN):
        foot, head = build_walls(model, masonry, outline, [(0, 0), (_RUN, 0)], open_ends=True)
        model.prism(masonry.MORTAR, outline, BASE, 0)
        masonry.roof(model, outline)
    for step in range(20):
        low = max(0.2 * step - 0.02, 0)
        model.box(TRIM[step % 2], (0.4 * step, 0.4 * step + 0.4), 1.27, (low, 0.2 * step + 0.2))
    model.socket("light", 4, -0.83, 4.65, 90)
    head["position"][2] = _RISE
    hulls = [hull(shapely.box(0, -2, _RUN, 2), BASE, TOP + _RISE)]
    return model, {"role": "corridor", "connectors": [foot, head], "hulls": hulls}


def _built(build, **keys):
    model = Model(build.__name__.replace("_", "-"), PALETTE)
    build(model)
    return model, keys


def modules():
    yield from _rooms()
    yield _corridor("passage", [(-2, 0), (2, 0)], weight=2)
    yield _corridor("passage-lit", [(-2, 0), (2, 0)], torch=1)
    yield _corridor("corner", [(-2, 0), (0, 0), (0, 2)], torch=0.7, weight=2)
    yield _stairs()
    for build, weight in ((furniture.cap_wall, 2), (furniture.cap_shelves, 1.5), (furniture.cap_banner, 1)):
        yield _built(build, role="cap", weight=weight, connectors=[connector("door", (0, 0, 0), (-1, 0, 0))], hulls=[])


def props():
    yield _built(furniture.torch, tags=["light"])
    for build in (furniture.urns, furniture.barrel, furniture.bones, furniture.rubble, furniture.candles):
        yield _built(build, tags=["clutter"])
    yield _built(furniture.chest, tags=["treasure", "centrepiece"])
    yield _built(furniture.sarcophagus, tags=["tomb", "centrepiece"])
    yield _built(furniture.statue, tags=["centrepiece"])
    yield _built(furniture.plank_door, plug="door")
    yield _built(furniture.portcullis, plug="door")
