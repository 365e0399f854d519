"""Where the lights of rooms and corridors hang: at even spacing, and never over a doorway."""

from collections.abc import Iterator
from typing import NamedTuple

from ....model.layout import Layout
from .cells import CellPlan, Edge, Spot
from .walls_of_rooms import WallRun, runs_of

_CELLS_A_LIGHT = 2.4
_CORRIDOR_CELLS_A_LIGHT = 3
_HALF_WIDTH = 0.12
"""In cells: of the wall that a light takes up."""


class LightPlace(NamedTuple):
    placement: int
    at: complex
    """In cells, on an edge."""
    floor: int
    inward: complex
    edges: list[Edge]


def room_lights(room: int, runs: list[WallRun], plan: CellPlan) -> list[LightPlace]:
    """A small room has them on its two longest walls alone."""
    bays = sum(len(run.edges) for run in runs)
    lit = sorted(runs, key=lambda run: (-len(run.edges), run.inward.real == 0))[: 2 if bays <= 10 else None]
    places = [place for run in lit if len(run.edges) > 1 for place in _along(room, run, plan)]
    return places or [place for run in runs for place in _along(room, run, plan)][:1]


def corridor_lights(layout: Layout, cells: list[list[Spot]], plan: CellPlan) -> Iterator[LightPlace]:
    for door in range(len(layout.design.doors)):
        corridors = layout.corridors(door)
        count = round(len(corridors) / _CORRIDOR_CELLS_A_LIGHT + 0.2)
        chosen = {corridors[int((one + 0.5) * len(corridors) / count)] for one in range(count)}
        for number in sorted(chosen.union(plan.stairs).intersection(corridors)):
            # Stairs are lit from the level of their head.
            own = [cell for cell in cells[number] if cell in plan.shafts] or cells[number]
            runs = sorted(runs_of(own, plan), key=lambda run: -len(run.edges))
            yield from [place for run in runs for place in _along(number, run, plan)][:1]


def _along(placement: int, run: WallRun, plan: CellPlan) -> Iterator[LightPlace]:
    length = len(run.edges)
    count = max(round(length / _CELLS_A_LIGHT), 1)

    def is_free(distance: float) -> bool:
        edges = run.edges_over(distance - _HALF_WIDTH, distance + _HALF_WIDTH)
        return 0 < distance < length and all(plan.bays[edge] == "wall" for edge in edges)

    distances: list[float] = []
    for wanted in ((one + 0.5) * length / count for one in range(count)):
        # One that would be over a doorway goes beside it, and a lone one to both sides.
        beside = [one for one in (int(wanted) - 0.5, int(wanted) + 1.5) if is_free(one)]
        beside.sort(key=lambda one: abs(one - wanted))
        options = [wanted] if is_free(wanted) else beside[: 2 if count == 1 and wanted % 1 else 1]
        distances += [one for one in options if all(abs(one - other) >= 1 for other in distances)]
    for distance in distances:
        if distance % 1 == 0 and _is_junction(run, int(distance), plan):
            distance -= 0.5
        edges = run.edges_over(distance - _HALF_WIDTH, distance + _HALF_WIDTH)
        yield LightPlace(placement, run.at(distance), run.edges[0].floor, run.inward, edges)


def _is_junction(run: WallRun, place: int, plan: CellPlan) -> bool:
    """Whether a wall meets this one from behind, so that a post may stand there."""
    x, y, floor, axis = run.edges[place]
    across = 1 - axis
    return any(Edge(x - step * axis, y - step * across, floor, across) in plan.bays for step in (0, 1))
