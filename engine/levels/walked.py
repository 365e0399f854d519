"""All that a whole level learns from walking its dungeon: the proof on foot, the tour, the findings and the grid."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..grids.converting import grid_of_floor
from ..grids.grid import Grid
from ..maps.geometry.settings import BodySettings, FloorSettings
from ..model.geometry import Geometry
from ..model.layout import Layout
from ..model.markers import Marker
from ..progress import Progress, portion
from ..threads import meanwhile
from ..tours.settings import TourSettings, WalkSettings
from ..tours.tour import Tour
from ..tours.touring import Toured, tour_floor
from .findings import LevelFinding, findings_of
from .locks.proving import Proof
from .settings import ProofSettings
from .stages import prove_on_foot, survey_layout
from .touring.layouts import layout_to_tour
from .walking.rooms import RoomFloor

_CELLS_A_CORRIDOR = 8
"""Across a corridor's module, which makes a cell about as large as in the published games."""
_SURVEY_SHARE = 1 / 3
"""Of the time."""


class LevelWalkSettings(NamedTuple):
    """Those of a level's settings that change its walk."""

    proving: ProofSettings
    floors: FloorSettings
    radius: float | None
    walking: WalkSettings

    @classmethod
    def among(cls, values: Mapping[str, Any]) -> "LevelWalkSettings":
        # Exporting writes files, and changes nothing about the tour.
        walking = dataclasses.replace(WalkSettings.among(values), export=False)
        return cls(ProofSettings.among(values), FloorSettings.among(values), BodySettings.among(values).radius, walking)


@dataclass(frozen=True)
class WalkedLevel:
    proof: Proof
    rooms: list[RoomFloor]
    markers: list[Marker]
    toured: Toured
    findings: list[LevelFinding]
    grid: Grid
    cell: float


def walked_level(
    planned: Proof, layout: Layout, geometry: Geometry, settings: LevelWalkSettings, seed: int, progress: Progress
) -> WalkedLevel:
    stage = portion(progress, 0, _SURVEY_SHARE)
    survey = survey_layout(layout, geometry, settings.floors, settings.radius, progress=stage)
    proof = prove_on_foot(planned, layout, survey, settings.proving)

    touring = TourSettings(radius=settings.radius)
    level = layout_to_tour(layout, survey.without_ledges(), touring, goes_to_goal=True)
    floor = dataclasses.replace(level.floor, solids=geometry)
    cell = layout.kit.unit / _CELLS_A_CORRIDOR
    stage = portion(progress, _SURVEY_SHARE, 1)
    with meanwhile(lambda: grid_of_floor(floor.map.plan, cell)[0]) as grid:
        toured = level.finished(tour_floor(floor, touring, settings.walking, seed, stage))

    assert isinstance(toured.tour, Tour)
    findings = findings_of(layout, survey.rooms, proof.solution, toured.tour)
    return WalkedLevel(proof, survey.rooms, level.markers, toured, findings, grid.result(), cell)
