"""One small room with a doorway, a window and stairs, which shows what a kit's pieces were taken for."""

import dataclasses

import numpy as np

from ...model.design import Design, Door, Room
from ...model.kit import Kit
from ...model.layout import Joint, Layout, Placement
from ...model.transforms import yawed
from .fitting.tile_set import TileSet
from .laying.cells import ALONG_X, Edge, cell_plan_of
from .laying.tiler import tiled
from .purposes import PLAIN_PURPOSE, purposes_with
from .shapes import RoomShape, corridor_modules, room_module


def sample_room(kit: Kit, tiles: TileSet, purpose: str = PLAIN_PURPOSE, density: float = 1.0) -> Layout:
    """It is three cells square. Stairs lead east from it to a landing."""
    assert kit.tiles is not None
    grid, run = tiles.grid, tiles.stairs.cells
    room, landing = (room_module(RoomShape("rectangle", side, side), grid) for side in (3, 1))
    stairs = corridor_modules(grid, run)[-1]
    placements = [
        Placement(room, 0, np.eye(4)),
        Placement(landing, 1, yawed(0, [(2 + run) * grid.cell, 0, grid.storey]), floor=1),
        Placement(stairs, None, yawed(0, [2 * grid.cell, 0, 0])),
    ]
    rooms = Room(id="sample", name="sample", purpose=purpose), Room(id="landing", name="landing")
    design = Design(rooms, (Door(id="stairs", ends=(0, 1)),), start=1)
    joints = [Joint(0, "east 1", 2, "west"), Joint(2, "east", 1, "west 1")]
    bare = Layout(design, dataclasses.replace(kit, grid=grid), placements, joints, [[0, 1]], [])
    plan = cell_plan_of(bare, grid)
    plan.bays[Edge(0, 2, 0, ALONG_X)] = "window"
    plan.bays[Edge(0, -1, 0, ALONG_X)] = "shut door"
    return tiled(bare, plan, tiles, purposes_with(kit.tiles.purposes), density, 0)
