"""The slow stages of the chain. Each is a function of its inputs alone, and so is cached by their content.

    design ─ prove_design ─ proof
      └─ lay_out ─ layout ─ geometry ─ survey_layout ─ survey ─ tour ─ measure_grid

`walk_level` takes a whole level from its geometry to its grid, so that a change to the story finds all that at once.

Each imports its own tool, so that a command pays only for the libraries that it uses.
"""

import dataclasses
from typing import TYPE_CHECKING

from ..arrays import Floats
from ..cache import BRIEF, cached
from ..dungeons.settings import DungeonSettings, FurnishingSettings
from ..maps.geometry.settings import FloorSettings
from ..model.design import Design
from ..model.geometry import Geometry
from ..model.kit import Kit
from ..model.layout import Layout
from ..model.tile_kit import Fit
from ..progress import Progress, silent
from ..tours.settings import TourSettings, WalkSettings
from .settings import ProofSettings

if TYPE_CHECKING:
    from ..dungeons.dungeon import Dungeon
    from ..dungeons.pins import Pins
    from ..dungeons.solving.solver import Solved
    from ..grids.grid import Grid
    from ..grids.result import Metrics
    from ..maps.geometry.floors import Floors
    from ..tours.touring import FloorToTour, Toured
    from .locks.proving import Proof
    from .walked import LevelWalkSettings, WalkedLevel
    from .walking.survey import Survey


def _prove_design(design: Design, settings: ProofSettings, *, progress: Progress = silent) -> "Proof":
    from .locks.proving import prove

    return prove(design, settings, progress)


prove_design = cached(_prove_design, BRIEF)


def lay_out(
    design: Design,
    kit: Kit,
    settings: DungeonSettings,
    seed: int,
    pins: "Pins | None",
    furnishing: FurnishingSettings | None = None,
    fit: Fit | None = None,
    *,
    progress: Progress = silent,
) -> "Dungeon":
    """Only the search is cached. The kit's files are checked, and named, as they are now."""
    from ..dungeons.dungeon import build_dungeon

    return build_dungeon(design, kit, settings, seed, progress, pins, furnishing, fit, _solve)


@cached
def _solve(
    design: Design, kit: Kit, settings: DungeonSettings, seed: int, pins: "Pins | None", *, progress: Progress
) -> "Solved":
    from ..dungeons.dungeon import seeded_solve

    return seeded_solve(design, kit, settings, seed, pins, progress=progress)


@cached
def survey_layout(
    layout: Layout, geometry: Geometry, settings: FloorSettings, radius: float | None, *, progress: Progress = silent
) -> "Survey":
    from .walking.survey import survey

    return survey(layout, geometry, settings.with_low_step(), radius, progress)


@cached
def measure_floors(
    geometry: Geometry,
    settings: FloorSettings,
    radius: float | None,
    start: tuple[float, ...] | None,
    *,
    progress: Progress = silent,
) -> "Floors":
    """For geometry that has no layout, such as the artist's own."""
    from ..maps.geometry.floors import find_floors
    from ..meshes.limits import check_count

    check_count("The level", int(geometry.sizes.sum()))
    return find_floors(geometry.triangles(), settings.with_low_step(), radius, start, progress)


def prove_on_foot(planned: "Proof", layout: Layout, survey: "Survey", settings: ProofSettings) -> "Proof":
    from .walking.verdict import proof_on_foot

    return proof_on_foot(planned, layout, survey, lambda design: prove_design(design, settings))


def tour(
    floor: "FloorToTour", settings: TourSettings, walking: WalkSettings, seed: int, *, progress: Progress = silent
) -> "Toured":
    # Exporting writes files, and changes nothing about the tour.
    floor = floor if walking.walk else dataclasses.replace(floor, solids=None)
    return _tour(floor, settings, dataclasses.replace(walking, export=False), seed, progress=progress)


@cached
def _tour(
    floor: "FloorToTour", settings: TourSettings, walking: WalkSettings, seed: int, *, progress: Progress
) -> "Toured":
    from ..tours.touring import tour_floor

    return tour_floor(floor, settings, walking, seed, progress)


def walk_level(
    planned: "Proof", layout: Layout, settings: "LevelWalkSettings", seed: int, *, progress: Progress = silent
) -> "WalkedLevel":
    from ..dungeons.geometry import geometry_of, shut_door_models

    return _walk_level(
        planned, layout, geometry_of(layout), shut_door_models(layout), settings, seed, progress=progress
    )


@cached
def _walk_level(
    planned: "Proof",
    layout: Layout,
    geometry: Geometry,
    shut_doors: frozenset[str],
    settings: "LevelWalkSettings",
    seed: int,
    *,
    progress: Progress,
) -> "WalkedLevel":
    """`shut_doors` is only for the cache's key. The markers depend on the doors' meshes, which the geometry lacks."""
    from .walked import walked_level

    return walked_level(planned, layout, geometry, settings, seed, progress)


@cached
def measure_grid(grid: "Grid", seed: int, *, progress: Progress = silent) -> "Metrics":
    from ..grids.metrics import measure

    return measure(grid, seed, progress)


def _spread_graph(count: int, edges: list[tuple[int, int]], first: int) -> Floats:
    from ..graph_layout import spread

    return spread(count, edges, first)


spread_graph = cached(_spread_graph, BRIEF)
