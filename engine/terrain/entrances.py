"""Where the dungeons of a terrain come to the surface."""

import dataclasses
import itertools
from collections.abc import Iterator

import numpy as np
import shapely
from scipy import ndimage

from ..arrays import Floats, as_pairs
from ..errors import InputError
from ..model.design import Design, Door, Room
from ..model.layout import Layout
from .model import Terrain
from .result import DungeonStairs, Entrance, EntranceSite

MAX_ENTRANCES = 50
HALF_SHAFT = 2.7
SHAFT_WALL = 0.4
"""Metres. The stairs wind down a square shaft."""
_BEST_SLOPE = 0.12
_SAMPLES = 200
_APRON_ROOM = 16.0
_STAIR_ROOM = 8.0
_COVER = 3.5
"""Metres of ground over a dungeon, so that no river's bed cuts into it."""
_SHALLOWEST = 8.0
"""With less depth, the stairs' flights would leave no headroom."""


def entrance_sites(terrain: Terrain) -> Iterator[EntranceSite]:
    """On a dry hillside of the region's own ground, well inside it."""
    grid, types = terrain.grid, terrain.world.types
    regions = [region for region in terrain.graph.regions if types[region.type].relief.dungeon]
    if len(regions) > MAX_ENTRANCES:
        raise InputError(
            f"{len(regions):,} regions have a dungeon, past the limit of {MAX_ENTRANCES}; lower their count."
        )
    is_free = ~terrain.water & ~terrain.river if regions else terrain.water
    for road in terrain.roads if regions else ():
        is_free[tuple(road.path.T)] = False
    if regions:
        # A gateway's apron needs room.
        is_roomy = ndimage.minimum_filter(is_free, 2 * int(_APRON_ROOM / grid.cell) + 1)
        is_free &= is_roomy | ~np.isin(terrain.regions, np.unique(terrain.regions[is_roomy]))
    for region in regions:
        rows, columns = grid.window(terrain.layout.outlines[region.id].bounds, grid.cell)
        stride = 1 + max(rows.stop - rows.start, columns.stop - columns.start) // _SAMPLES
        window = np.s_[rows.start : rows.stop : stride, columns.start : columns.stop : stride]
        depth = ndimage.distance_transform_edt(np.pad((terrain.regions[window] == region.id) & is_free[window], 1))[
            1:-1, 1:-1
        ]
        if not depth.any():
            raise InputError(
                f"{region.name} has no dry ground for its dungeon's entrance; give the dungeon to a type of land."
            )
        down, across = np.gradient(ndimage.gaussian_filter(terrain.height[window], 1), stride * grid.cell)
        merits = np.minimum(depth / depth.max(), 0.5) - np.abs(np.hypot(down, across) - _BEST_SLOPE).clip(max=0.45)
        best = np.unravel_index(np.where(depth > 0, merits, -np.inf).argmax(), merits.shape)
        cell = (rows.start + stride * int(best[0]), columns.start + stride * int(best[1]))
        x, y = grid.to_metres(np.array([cell]))[0].tolist()
        heading = float(np.degrees(np.arctan2(down[best], -across[best]))) % 360
        yield EntranceSite(region.id, cell, (x, y, float(terrain.height[cell])), round(heading, 2))


def with_stair_room(design: Design) -> Design:
    """One more room, last of all and joined to the first, which keeps a place free for the stairs."""
    taken = {str(room.id) for room in design.rooms} | {door.id for door in design.doors}
    name = next(name for number in itertools.count() if (name := f"stairs{number or ''}") not in taken)
    room = Room(id=name, name="Stairs", size=(_STAIR_ROOM, _STAIR_ROOM), shape="rectangle")
    door = Door(id=name, ends=(design.start, len(design.rooms)))
    return dataclasses.replace(design, rooms=(*design.rooms, room), doors=(*design.doors, door))


def entrance_with_stairs(terrain: Terrain, site: EntranceSite, folder: str, layout: Layout) -> Entrance | None:
    """For a dungeon `with_stair_room`. None if another room is in the way of the shaft."""
    room = len(layout.design.rooms) - 1
    doorway = layout.doorway(room, len(layout.design.doors) - 1)
    inward = -doorway.outward
    # The shaft is as far in as the room's middle, so that it is clear of the room's neighbours.
    distance = max(float((layout.placements[room].centre - doorway.at) @ inward), HALF_SHAFT + SHAFT_WALL)
    middle = doorway.at + distance * inward
    if not doorway.is_upright or _is_in_the_way(layout, room, middle, inward):
        return None
    offset = _buried(terrain, site, middle, layout)
    x, y, z = (doorway.at + offset).round(3).tolist()
    stairs = DungeonStairs(room, (x, y, z), round(2 * max(map(abs, doorway.across)), 3), round(doorway.height, 3))
    # Its door is in one of the shaft's four walls.
    turn = float(np.degrees(np.arctan2(inward[1], inward[0])))
    heading = round((turn + 90 * round((site.heading - turn) / 90)) % 360, 2)
    return Entrance(site.region, site.cell, site.position, heading, folder, offset, stairs)


def entrance_without_stairs(terrain: Terrain, site: EntranceSite, folder: str, layout: Layout) -> Entrance:
    start = layout.placements[layout.design.start].centre
    return Entrance(**vars(site), folder=folder, offset=_buried(terrain, site, start, layout))


def _is_in_the_way(layout: Layout, room: int, middle: Floats, inward: Floats) -> bool:
    corners = complex(*middle[:2]) + complex(*inward[:2]) * HALF_SHAFT * np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j])
    shaft = shapely.Polygon(as_pairs(corners))
    others = (one for number, one in enumerate(layout.placements) if layout.owners[number] != room)
    hulls = (hull for one in others for hull in one.hulls if hull[:, 2].max() > middle[2] + 1)
    return any(shaft.intersects(shapely.multipoints(hull[:, :2]).convex_hull) for hull in hulls)


def _buried(terrain: Terrain, site: EntranceSite, point: Floats, layout: Layout) -> tuple[float, float, float]:
    """How far to move a dungeon so that this point is under the entrance, and all of it under the ground."""
    shift = np.array(site.position[:2]) - point[:2]
    rise = site.position[2] - _SHALLOWEST - point[2]
    for box in (placement.box for placement in layout.placements):
        window = terrain.grid.window(tuple((box[:, :2] + shift).ravel()), terrain.grid.cell / 2)
        rise = min(rise, terrain.height[window].min() - _COVER - box[1, 2])
    x, y = shift.round(3).tolist()
    return x, y, round(float(rise), 3)
