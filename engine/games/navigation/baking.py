"""A level's navmesh, from its collision."""

from collections.abc import Sequence

import numpy as np

from ...model.geometry import Geometry
from ...progress import Progress, portion
from ..gates import Gate
from ..hazards import Hazard
from ..player import Player
from .cells import walkable_cells
from .navmesh import NO_GATE, Navmesh
from .outlines import triangles_of
from .regions import gate_of_cells, regions_of


def bake(
    solids: Geometry,
    gates: Sequence[Gate],
    hazards: Sequence[Hazard],
    player: Player,
    cell: float | None,
    progress: Progress,
) -> Navmesh:
    """Of every surface on which the player could stand, roofs included. Each gate gets triangles of its own."""
    cells = walkable_cells(solids, player, cell, portion(progress, 0, 0.7))
    is_safe = np.ones(len(cells), bool)
    for hazard in hazards:
        near = cells.around(hazard.centre, hazard.reach)
        is_safe[near[hazard.holds(cells.centres(near), player)]] = False
    if hazards:
        cells = cells.only(is_safe)
    if not len(cells):
        return Navmesh.empty()

    progress(0.7, "Making the navmesh")
    gate_of_cell = gate_of_cells(cells, gates, player)
    regions = regions_of(cells, gate_of_cell, player)
    gate_of_region = np.full(regions.max() + 1, NO_GATE)
    gate_of_region[regions] = gate_of_cell
    points, corners, region_of_triangle = triangles_of(cells, regions)
    return Navmesh(points, corners, gate_of_region[region_of_triangle])
