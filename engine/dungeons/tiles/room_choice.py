"""The shape and size of each room: what its node asks for, or else what suits its purpose and its doors."""

import random
from dataclasses import replace

from ...errors import NoSolutionError
from ...model.design import ROOM_SHAPES, Design, Room
from ...words import plural
from .purposes import Purpose
from .shapes import LONGEST_SIDE, SMALLEST, RoomShape

_SIDES = {
    "small": [(2, 2), (2, 3), (2, 3)],
    "medium": [(3, 3), (3, 3), (3, 4)],
    "large": [(4, 3), (4, 4), (4, 4), (5, 4)],
    "huge": [(5, 5), (5, 6)],
}
"""In cells."""
_SIZES_BY_DOORS = (("small", "small", "medium"), ("small", "medium", "medium"), ("medium", "medium", "large"))
"""For a room with no purpose, of up to one door, of two, and of more."""
_USUAL_SHAPES = ("rectangle", "rectangle", "L", "T", "T", "cross", "hall")
_SMALLEST_HALL = 16
"""In cells. A smaller room gets pillars or several wings only if it asks for them."""
_HUB = 7
"""With so many doors, corridors would crowd each other in the inner corners of an L or a cross."""
_PLACES_A_DOOR = 1.6
"""With few places to spare, the corridors around a hub get in each other's way."""


def shapes_for(
    design: Design, number: int, purpose: Purpose, cell: float, seed: int, joins_directly: bool
) -> list[RoomShape]:
    """Each room draws for itself, so that a change to the design leaves the others as they were.

    Rooms that join directly must meet exactly, and so each gets several to choose from.
    """
    room, doors = design.rooms[number], len(design.links[number])
    if named := [shape for shape in map(RoomShape.named, room.modules) if shape]:
        return named
    rng = random.Random(f"{seed} {room.id}")
    size = room.size or purpose.size or rng.choice(_SIZES_BY_DOORS[min(max(doors - 1, 0), 2)])
    sides = _SIDES[size] if isinstance(size, str) else [(_in_cells(size[0], cell), _in_cells(size[1], cell))]
    shapes = [_shape(room, purpose, rng.choice(sides), rng)]
    if joins_directly:
        shapes += [_sized(room.shape or "rectangle", pair) for pair in sides]
        shapes = [replace(shape, is_open=True) for shape in dict.fromkeys(shapes)]
    return list(dict.fromkeys(_with_doors(shape, doors, design, number) for shape in shapes))


def _in_cells(metres: float, cell: float) -> int:
    return min(max(round(metres / cell), 1), LONGEST_SIDE)


def _shape(room: Room, purpose: Purpose, sides: tuple[int, int], rng: random.Random) -> RoomShape:
    if room.shape:
        return _sized(room.shape, sides)
    if not isinstance(room.size, str):
        return RoomShape("rectangle", *sides)

    def suits(kind: str) -> bool:
        # The arms of a smaller one would be corridors.
        least = {"rectangle": 1, "L": 12}.get(kind, _SMALLEST_HALL)
        return sides[0] * sides[1] >= least

    kinds = [kind for kind in purpose.shapes if kind in ROOM_SHAPES and suits(kind)]
    return _sized(rng.choice(kinds or list(filter(suits, _USUAL_SHAPES))), sides)


def _sized(kind: str, sides: tuple[int, int]) -> RoomShape:
    return RoomShape(kind, max(sides[0], SMALLEST[kind][0]), max(sides[1], SMALLEST[kind][1]))


def _with_doors(shape: RoomShape, doors: int, design: Design, number: int) -> RoomShape:
    """A size in metres is kept while its walls hold the doors at all. Otherwise the room grows."""
    is_exact = not isinstance(design.rooms[number].size, str)
    if doors >= _HUB and shape.kind != "hall" and not design.rooms[number].shape:
        shape = replace(shape, kind="rectangle")
    needed = doors if doors < 4 or is_exact else _PLACES_A_DOOR * doors
    if is_exact and len(shape.door_places) < needed:
        shape = replace(shape, is_open=True)
    while len(shape.door_places) < needed:
        if min(shape.width, shape.depth) >= LONGEST_SIDE:
            raise NoSolutionError(
                f"No room holds the {plural(doors, 'door')} of {design.name(number)}; split it in two."
            )
        shape = (
            replace(shape, width=shape.width + 1)
            if shape.width < shape.depth
            else replace(shape, depth=shape.depth + 1)
        )
    return shape
