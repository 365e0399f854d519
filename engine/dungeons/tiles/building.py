"""A design and a kit of tiles, made into a dungeon."""

import dataclasses

from ...model.design import Design
from ...model.kit import Kit
from ...model.tile_kit import Fit
from ...progress import Progress, portion
from ..dungeon import Dungeon, Solver
from ..pins import Pins
from ..settings import DungeonSettings
from .arranging import arrangement_of, in_metres
from .fitting.tile_set import fitted
from .laying.cells import cell_plan_of
from .laying.tiler import tiled
from .purposes import purposes_with


def tiled_dungeon(
    design: Design,
    kit: Kit,
    settings: DungeonSettings,
    density: float,
    fit: Fit,
    seed: int,
    pins: Pins | None,
    solver: Solver,
    progress: Progress,
) -> Dungeon:
    assert kit.tiles is not None
    progress(0, "Fitting the tiles")
    tiles, purposes = fitted(kit.tiles, fit), purposes_with(kit.tiles.purposes)
    given = arrangement_of(design, tiles, purposes, settings, seed, pins)
    solved = solver(given.design, given.kit, given.settings, seed, given.pins, progress=portion(progress, 0.1, 0.8))
    notes = [*design.notes, *tiles.notes, *given.notes, *solved.notes]
    placements = in_metres(solved.placements, tiles)
    on_grid = dataclasses.replace(kit, grid=tiles.grid)
    bare = Dungeon(
        design, on_grid, placements, solved.joints, solved.passages, [], tiles.grid.storey, solved.effort, notes
    )
    with solved.effort.phase("tiling"):
        plan = cell_plan_of(bare, tiles.grid)
        return tiled(bare, plan, tiles, purposes, density, seed, portion(progress, 0.8, 1))
