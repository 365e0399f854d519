"""A design and a kit, made into a dungeon."""

import dataclasses
import random
from collections.abc import Callable
from dataclasses import dataclass, field

from ..errors import InputError
from ..model.design import Design
from ..model.kit import Kit
from ..model.layout import Layout
from ..model.tile_kit import Fit
from ..notes import Note
from ..progress import Progress, silent
from .furnishing import furnish
from .kits.checking import checked
from .pins import Pins
from .settings import DungeonSettings, FurnishingSettings
from .solving.effort import Effort
from .solving.solver import Solved, solve

_MOST_KIT_NOTES = 5


@dataclass(frozen=True)
class Dungeon(Layout):
    """A layout that has just been built, with what that took."""

    storey: float = field(compare=False)
    effort: Effort = field(compare=False)
    notes: list[Note] = field(compare=False)

    @property
    def graph(self) -> Design:
        """The released name of `design`."""
        return self.design


Solver = Callable[..., Solved]
"""Takes a design, a kit, settings, a seed and pins, and `progress` by name."""


def seeded_solve(
    design: Design, kit: Kit, settings: DungeonSettings, seed: int, pins: Pins | None, *, progress: Progress
) -> Solved:
    return solve(design, kit, settings, random.Random(seed), progress, pins)


def build_dungeon(
    graph: Design,
    kit: Kit,
    settings: DungeonSettings | None = None,
    seed: int = 0,
    progress: Progress = silent,
    pins: Pins | None = None,
    furnishing: FurnishingSettings | None = None,
    fit: Fit | None = None,
    solver: Solver = seeded_solve,
) -> Dungeon:
    """Join the kit's modules so that they match the design, and furnish them. Tiles are scaled to `fit` the player."""
    settings, density = settings or DungeonSettings(), (furnishing or FurnishingSettings()).density
    if graph.plan:
        if settings.bounds:
            text = "A plan is built at its own size, so the bounds are ignored."
            graph = dataclasses.replace(graph, notes=(*graph.notes, Note("bounds-ignored", text)))
        return _from_plan(graph, kit, density, fit or Fit(), seed, progress)
    if kit.tiles:
        from .tiles.building import tiled_dungeon

        return tiled_dungeon(graph, kit, settings, density, fit or Fit(), seed, pins, solver, progress)
    if kit.grid:
        raise InputError(f"The kit {kit.name} has only the rooms of one dungeon; load it from its folder or its file.")
    # A fault that leaves the kit unusable is raised.
    warnings = checked(kit)[:_MOST_KIT_NOTES]
    solved = solver(graph, kit, settings, seed, pins, progress=progress)
    # What comes from the cache has copies of the modules, which name the files of whichever kit was alike.
    modules = {module.name: module for module in kit.modules}
    placements = [dataclasses.replace(one, module=modules[one.module.name]) for one in solved.placements]
    notes = [*graph.notes, *warnings, *solved.notes]
    bare = Dungeon(graph, kit, placements, solved.joints, solved.passages, [], solved.storey, solved.effort, notes)
    return dataclasses.replace(bare, props=furnish(bare, seed, density))


def _from_plan(design: Design, kit: Kit, density: float, fit: Fit, seed: int, progress: Progress) -> Dungeon:
    from .plans.blockout import blocked_out
    from .plans.tiling import tiled_plan

    if kit.tiles:
        return tiled_plan(design, kit, density, fit, seed, progress)
    text = "The plan is built as a blockout, since this kit's rooms have shapes of their own. Tiles fit it."
    return blocked_out(design, fit, [Note("blockout", text)], progress)
