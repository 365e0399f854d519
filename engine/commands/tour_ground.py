"""What `levelsmith tour` walks on with true sight: a level with its jumps and links, a terrain, or other land."""

import dataclasses
import math
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import Floats, Mask
from ..dungeons.result import DungeonResult
from ..errors import InputError
from ..games.player import Player
from ..maps.geometry.settings import FloorSettings
from ..notes import Note
from ..progress import Progress, portion
from ..results import Result
from ..terrain.rasters import read_height, read_water
from ..terrain.result import TerrainResult
from ..terrain.snapshots.snapshot import SNAPSHOT_FILE, TerrainSnapshot
from ..tours.settings import SightSettings, TourSettings
from ..words import figure
from .job import Request
from .stored import is_result

if TYPE_CHECKING:
    from ..tours.sampled.ground import SampledGround
    from .game_input import GameInput

_WIDEST_LEVEL = 90
"""In headrooms. Open ground that is wider is walked on its top surface alone."""
_FINEST_LAND = 1 / 7
"""In headrooms."""
_BARE_GROUND = Note(
    "bare-ground", "Only the ground blocks sight and the way: trees and buildings do not, and rivers are forded."
)


def is_terrain(path: Path) -> bool:
    return path.name == SNAPSHOT_FILE or (is_result(path) and Result.read(path).command in TerrainResult.COMMANDS)


def terrain_ground(path: Path, request: Request, progress: Progress) -> "SampledGround":
    if SightSettings.among(request.settings).sight == "exact":
        raise InputError("A terrain is toured with true sight; leave --sight at auto.")
    progress(0, "Reading the terrain")
    if path.name == SNAPSHOT_FILE:
        from ..terrain.snapshots.standing import standing_terrain

        standing = standing_terrain(TerrainSnapshot.read(path))
        return _terrain(standing.height, standing.water, standing.for_export()[1], standing.notes, request)
    folder, result = path if path.is_dir() else path.parent, TerrainResult.read(path)
    return _terrain(read_height(folder, result), read_water(folder, result), result, [], request)


def _terrain(
    height: Floats, water: Mask, result: TerrainResult, notes: list[Note], request: Request
) -> "SampledGround":
    from ..meshes.rays import Rays
    from ..tours.sampled.open_ground import LARGEST_SIDE, LandHeights, open_ground

    size = len(height)
    stride = math.ceil((size - 1) / (LARGEST_SIDE - 1))
    last = (size - 1) // stride
    # A terrain's rows run south.
    paths = (np.column_stack([result.size - 1 - road.path[:, 0], road.path[:, 1]]) for road in result.roads)
    roads = [np.rint(path * (size - 1) / (result.size - 1) / stride).astype(int).clip(0, last) for path in paths]
    origin, cell = (-result.extent / 2,) * 2, stride * result.extent / (size - 1)
    land = LandHeights(height[::-stride, ::stride], (origin[0], origin[1]), cell, water[::-stride, ::stride], roads)
    start, by_road = TourSettings.among(request.settings).start, SightSettings.among(request.settings).roads
    floors = FloorSettings.among(request.settings)
    return open_ground(land, Rays(land.triangles()), floors, start, by_road, [*notes, _BARE_GROUND])


def level_ground(source: "GameInput", request: Request, progress: Progress) -> "SampledGround":
    from ..games.moving.starting import explored
    from ..games.moving.tour_ground import ground_of

    floors, start = FloorSettings.among(request.settings), TourSettings.among(request.settings).start
    if land := _as_land(source, floors, start, progress):
        return land
    assembly = source.with_ladders()
    found = explored(assembly, source.player, floors.cell, start, portion(progress, 0, 0.9))
    ground = ground_of(found, has_start=bool(start or assembly.of_kind("start")))
    return dataclasses.replace(ground, notes=[*source.notes, *ground.notes])


def dungeon_ground(dungeon: DungeonResult, request: Request, progress: Progress) -> "SampledGround":
    from .game_input import layout_input

    return level_ground(layout_input("dungeon", dungeon.layout, None, request), request, progress)


def _as_land(
    source: "GameInput", floors: FloorSettings, start: tuple[float, ...] | None, progress: Progress
) -> "SampledGround | None":
    from ..meshes.limits import check_count
    from ..meshes.rays import Rays
    from ..tours.sampled.open_ground import LandHeights, is_open_ground, open_ground

    solids = source.assembly.solids()
    check_count("The level", int(solids.sizes.sum()))
    triangles = solids.triangles()
    if floors.cell or not len(triangles) or not is_open_ground(triangles, floors):
        return None
    if np.ptp(triangles[..., :2], axis=(0, 1)).max() <= _WIDEST_LEVEL * floors.headroom:
        return None
    progress(0.2, "Measuring the land")
    rays = Rays(triangles)
    land = LandHeights.under(rays, _FINEST_LAND * floors.headroom)
    text = (
        f"Land this wide is walked on its top surface, every {figure(land.cell)} m, without jumps, links or the "
        "insides of buildings. Water is walked on too, unless you tour the terrain's own result."
    )
    starts = [actor.marker.position for actor in source.assembly.of_kind("start")]
    return open_ground(land, rays, floors, start or next(iter(starts), None), False, [Note("top-surface", text)])


def needs_true_sight(values: Mapping[str, Any]) -> bool:
    """Whether the settings alone decide so. Exact sight has only a walker with a low step."""
    sight, floors = SightSettings.among(values).sight, FloorSettings.among(values)
    only_walks = Player.of(values).only_walks
    if sight == "exact" and not only_walks:
        raise InputError(
            "With exact sight the player only walks; leave --sight at auto, or leave out the jumps and drops."
        )
    return sight == "true" or (sight == "auto" and not (only_walks and floors.has_low_step))
