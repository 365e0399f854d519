"""A dungeon's gateway: a gatehouse over a hole in the ground, and stairs that wind down to the dungeon's door."""

import numpy as np

from ...arrays import Floats
from ..entrances import HALF_SHAFT, SHAFT_WALL
from ..result import DungeonStairs, Entrance
from .footprints import GroundPlots
from .ground.fine_mesh import Hole
from .ground.tracks import Track
from .models.catalogue import castle_colours
from .models.joinery import IRON, merlons
from .models.modelling import MASONRY, Modeller, rgb

_HALF_PIER = 0.7
_INNER = HALF_SHAFT - SHAFT_WALL
_STEPS = 5
"""In each flight, along one side of the pier."""
_RISE = 0.2
_DOOR_HEIGHT = 2.5
_HOUSE_HEIGHT = 3.9
_APRON = 7.0
_LAMP_FLIGHTS = 4


def hole_of(entrance: Entrance) -> Hole:
    return Hole(complex(*entrance.position[:2]), _facing(entrance), HALF_SHAFT - SHAFT_WALL / 2)


def apron_of(entrance: Entrance) -> Track:
    """The level ground that it stands on."""
    x, y, z = entrance.position
    return Track.even(np.array([[x - 0.2, y, z], [x + 0.2, y, z]]), _APRON)


def footprint_of(entrance: Entrance) -> GroundPlots:
    middle = complex(*entrance.position[:2])
    return GroundPlots(np.array([middle]), np.array([_facing(entrance)]), np.full((1, 2), _APRON))


def build_gateway(model: Modeller, entrance: Entrance, is_dry: bool) -> list[Floats]:
    """Returns the places of its lamps."""
    stone, _ = castle_colours(is_dry)
    x, y, z = entrance.position
    with model.at(x, y, z, entrance.heading):
        _gatehouse(model, stone)
        if entrance.stairs is None:
            model.box(stone, _INNER, _INNER, (-1, 0.02), MASONRY)
            return []
        # The stairs end on the landing inside the door. No one may step off that into the shaft.
        model.box(stone, (_HALF_PIER - 0.2, _INNER), (-_HALF_PIER, 0.3 - _HALF_PIER), (-0.3, 1.1), MASONRY)
    return _stairwell(model, 0.85 * stone, entrance, entrance.stairs)


def _facing(entrance: Entrance) -> complex:
    return complex(np.exp(1j * np.radians(entrance.heading)))


def _gatehouse(model: Modeller, stone: Floats) -> None:
    """Its door faces +X, straight ahead of the last flight."""
    for degrees in (90, 180, 270):
        with model.at(degrees=degrees):
            model.box(stone, (_INNER, HALF_SHAFT), (-HALF_SHAFT, _INNER), (0, _HOUSE_HEIGHT), MASONRY)
    _wall_with_door(model, stone, (-_INNER, -_HALF_PIER), 0, _HOUSE_HEIGHT)
    model.box(stone, (_INNER - 0.01, HALF_SHAFT + 0.6), (-_INNER, -_HALF_PIER), (-0.3, 0.02), MASONRY)
    for y in (-_INNER - 0.2, 0.2 - _HALF_PIER):
        model.box(1.12 * stone, (HALF_SHAFT, HALF_SHAFT + 0.3), (y - 0.2, y + 0.2), (-0.3, _DOOR_HEIGHT))
    lintel = (-_INNER - 0.5, 0.5 - _HALF_PIER)
    model.box(1.12 * stone, (HALF_SHAFT, HALF_SHAFT + 0.35), lintel, (_DOOR_HEIGHT, _DOOR_HEIGHT + 0.45))
    with model.at(HALF_SHAFT + 0.7, 0.9):
        model.lathe(IRON, [(0.25, -0.1), (0.07, 0.2), (0.07, 1.0), (0.35, 1.3)], 6)
        model.lathe(rgb("ffb03a"), [(0.25, 1.3), (0.2, 1.55), (0, 1.95)], 5)
    model.box(stone, HALF_SHAFT, HALF_SHAFT, (_HOUSE_HEIGHT, _HOUSE_HEIGHT + 0.2), MASONRY)
    for degrees in range(0, 360, 90):
        with model.at(degrees=degrees), model.at(y=-HALF_SHAFT):
            merlons(model, stone, HALF_SHAFT - 0.36, _HOUSE_HEIGHT)
            model.box(stone, (HALF_SHAFT - 0.36, HALF_SHAFT + 0.25), (-0.25, 0.36), (-1, _HOUSE_HEIGHT + 1.6), MASONRY)


def _wall_with_door(model: Modeller, stone: Floats, door: tuple[float, float], low: float, high: float) -> None:
    """The wall on the +X side."""
    thickness = (_INNER, HALF_SHAFT)
    model.box(stone, thickness, (-HALF_SHAFT, door[0]), (low, high), MASONRY)
    model.box(stone, thickness, (door[1], _INNER), (low, high), MASONRY)
    model.box(stone, thickness, door, (low + _DOOR_HEIGHT, high), MASONRY)


def _stairwell(model: Modeller, stone: Floats, entrance: Entrance, stairs: DungeonStairs) -> list[Floats]:
    """Built with the dungeon's door on the -X side, from where the first flight rises toward +X."""
    x, y, top = entrance.position
    way = complex(x, y) - complex(*stairs.door[:2])
    degrees = float(np.degrees(np.angle(way)))
    depth = top + 0.02 - stairs.door[2]
    flights = int(np.ceil(depth / (_STEPS * _RISE)))
    flights += (round((entrance.heading - degrees) / 90) + 1 - flights) % 4
    climb = depth / flights
    lamps = []
    with model.at(x, y, stairs.door[2], degrees):
        _foot(model, stone, abs(way), stairs, depth - 0.02)
        model.box(stone, _HALF_PIER, _HALF_PIER, (0, depth + _HOUSE_HEIGHT), MASONRY)
        for flight in range(flights):
            with model.at(z=flight * climb, degrees=90 * flight):
                _flight(model, stone, climb)
            if flight % _LAMP_FLIGHTS == 1:
                corner = complex(x, y) + 1.5 * (1 - 1j) * np.exp(1j * np.radians(degrees + 90 * flight))
                lamps.append(np.array([corner.real, corner.imag, stairs.door[2] + (flight + 1) * climb + 1.9]))
    return lamps


def _foot(model: Modeller, stone: Floats, distance: float, stairs: DungeonStairs, depth: float) -> None:
    """The shaft's floor and walls, and the passage from the dungeon's door."""
    half = 0.9
    model.box(stone, (-distance - 0.05, HALF_SHAFT), max(HALF_SHAFT, stairs.width / 2), (-0.4, 0.01), MASONRY)
    for degrees in (0, 90, 270):
        with model.at(degrees=degrees):
            model.box(stone, (_INNER, HALF_SHAFT), (-HALF_SHAFT, _INNER), (0, depth), MASONRY)
    with model.at(degrees=180):
        _wall_with_door(model, stone, (-half, half), 0, depth)
        passage = (HALF_SHAFT, distance)
        wide, high = max(stairs.width / 2, half) + 0.3, max(stairs.height, _DOOR_HEIGHT) + 0.3
        for side in (-1, 1):
            model.box(stone, passage, (side * half, side * wide), (0, high), MASONRY)
        model.box(stone, passage, half, (_DOOR_HEIGHT, high), MASONRY)


def _flight(model: Modeller, stone: Floats, climb: float) -> None:
    """Along the -Y side, and then the landing in the corner."""
    across = (-_INNER, -_HALF_PIER)
    edges = np.linspace(-_HALF_PIER, _HALF_PIER, _STEPS)
    for step, (start, end) in enumerate(zip(edges, [*edges[1:], _INNER], strict=True), 1):
        tread = step * climb / _STEPS
        model.box(stone * (1.15 if step % 2 else 1.05), (start, end), across, (tread - 0.26, tread))
