"""A design as made-to-measure modules for the solver that every kit uses.

The solver works on one grid for all tile kits, so the same seed gives the same rooms whichever kit dresses them.
"""

import dataclasses
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...errors import InputError
from ...model.design import Design, Room
from ...model.kit import Kit, Module, TileGrid
from ...model.layout import Placement
from ...model.transforms import heading_of, yawed
from ...notes import Note
from ...words import listed
from ..pins import Pins
from ..settings import DungeonSettings
from .fitting.tile_set import TileSet
from .purposes import Purpose, purpose_of
from .room_choice import shapes_for
from .shapes import RoomShape, corridor_modules, room_module

_SOLVERS_GRID = TileGrid(4.0, 4.0)


@dataclass(frozen=True)
class Arrangement:
    """What the solver is given, all on its own grid."""

    design: Design
    kit: Kit
    settings: DungeonSettings
    pins: Pins | None
    notes: list[Note]


def arrangement_of(
    design: Design,
    tiles: TileSet,
    purposes: Mapping[str, Purpose],
    settings: DungeonSettings,
    seed: int,
    pins: Pins | None,
) -> Arrangement:
    joins_directly = settings.method == "paper" or (settings.corridors is not None and settings.corridors < 2)
    pins = pins and _pins_on_grid(pins, design, tiles.grid)
    rooms, shapes = [], dict[str, RoomShape]()
    before = {str(room.id): room for room in pins.design.rooms} if pins and pins.design else {}
    for number, room in enumerate(design.rooms):
        own = shapes_for(design, number, purpose_of(design, number, purposes), tiles.grid.cell, seed, joins_directly)
        earlier = pins and str(room.id) in pins.rooms and RoomShape.named(pins.rooms[str(room.id)][0])
        if pins and earlier and str(room.id) not in pins.loose:
            own = [earlier]
        elif pins and earlier and _wishes(room) == _wishes(before.get(str(room.id), room)):
            # With doors in its corners too, it can take more passages and keep its size.
            opened = dataclasses.replace(earlier, is_open=True)
            own = [earlier, opened] if len(opened.door_places) >= 2 * len(design.links[number]) else [earlier, *own]
        shapes |= {shape.name: shape for shape in own}
        rooms.append(dataclasses.replace(room, modules=tuple(shape.name for shape in own), tags=()))
    doors = (dataclasses.replace(door, plug=None, modules=(), tags=()) for door in design.doors)
    scale = design.scale and design.scale * _SOLVERS_GRID.cell / tiles.grid.cell
    bare = dataclasses.replace(design, rooms=tuple(rooms), doors=tuple(doors), counts={}, scale=scale)

    bounds = settings.bounds
    if bounds:
        # The outer walls stand half outside their cells.
        inner = np.subtract(bounds, [2 * tiles.junctions.post_half] * 2 + [0]).clip(1e-3)
        bounds = tuple((inner * _ratios(tiles.grid, _SOLVERS_GRID)).tolist())
    modules = [room_module(shapes[name], _SOLVERS_GRID) for name in sorted(shapes)]
    kit = Kit((*modules, *corridor_modules(_SOLVERS_GRID, tiles.stairs.cells)), grid=_SOLVERS_GRID)
    return Arrangement(
        bare, kit, dataclasses.replace(settings, tilt=False, bounds=bounds), pins, list(_ignored(design))
    )


def _wishes(room: Room) -> tuple[object, ...]:
    """What decides a room's shape. A new name only furnishes it anew."""
    return room.size, room.shape, room.purpose, room.modules, room.foe == "boss"


def in_metres(placements: list[Placement], tiles: TileSet) -> list[Placement]:
    """From the solver's grid to the kit's."""
    modules: dict[str, Module] = {one.name: one for one in corridor_modules(tiles.grid, tiles.stairs.cells)}
    ratios = _ratios(_SOLVERS_GRID, tiles.grid)
    scaled = []
    for placement in placements:
        name = placement.module.name
        if name not in modules and (shape := RoomShape.named(name)):
            modules[name] = room_module(shape, tiles.grid)
        matrix = placement.matrix.round()
        matrix[:3, 3] = (placement.matrix[:3, 3] * ratios).round(6)
        scaled.append(Placement(modules[name], placement.node, matrix + 0.0, placement.floor))
    return scaled


def _ratios(source: TileGrid, target: TileGrid) -> Floats:
    return np.array([target.cell / source.cell] * 2 + [target.storey / source.storey])


def _pins_on_grid(pins: Pins, design: Design, grid: TileGrid) -> Pins:
    """A room that was moved by hand goes to the nearest cell, floor and quarter turn."""
    source = pins.grid or grid
    ids = {str(room.id) for room in design.rooms}
    for node, (name, _) in pins.rooms.items():
        if node in ids and node not in pins.loose and not RoomShape.named(name):
            raise InputError(f'The pinned room {node} is a "{name}", which tiles cannot make; unpin it.')

    def snapped(entry: tuple[str, Floats]) -> tuple[str, Floats]:
        name, matrix = entry
        steps = (matrix[:3, 3] / [source.cell, source.cell, source.storey]).round()
        at = steps * [_SOLVERS_GRID.cell, _SOLVERS_GRID.cell, _SOLVERS_GRID.storey]
        return name, yawed(90 * round(heading_of(matrix) / 90), at).round() + 0.0

    rooms = {node: snapped(entry) for node, entry in pins.rooms.items()}
    chains = {pair: list(map(snapped, chain)) for pair, chain in pins.chains.items()}
    return dataclasses.replace(pins, rooms=rooms, chains=chains, grid=None)


def _ignored(design: Design) -> Iterator[Note]:
    named = [name for room in design.rooms for name in room.modules if not RoomShape.named(name)]
    asked = {
        "modules": named or any(door.modules for door in design.doors),
        "tags": any(one.tags for one in design.rooms) or any(one.tags for one in design.doors),
        "plugs": any(door.plug not in (None, "door") for door in design.doors),
        "counts": design.counts,
    }
    if kinds := [kind for kind, is_asked in asked.items() if is_asked]:
        text = f"Rooms of tiles are made to measure, so the graph's {listed(kinds)} are ignored. Ask for sizes."
        yield Note("wishes-ignored", text)
