"""The doors and windows of a floor, from its shape and from what its plan has drawn in the gaps of its walls."""

from dataclasses import replace

import networkx as nx
import numpy as np
import shapely

from ...model.plan import FloorPlan, Gap
from ...notes import Note
from ..model import corner_count
from ..reading import PlanSymbols
from .jambs import jamb_gaps
from .necks import neck_gaps
from .splitting import cut_at, split

MOST_CORNERS = 20_000
_MOST_POINTS = 60_000
_COLUMN = 0.3
"""A hole of little area stands free in a room, unless it is longer than this share of the walls around."""
_WIDEST = 2.8
"""In the plan's usual doors."""
_MOST_OUTER_DOORS = 4
_SMALLEST_ROOM = 1.2
"""In squares of its door's width."""


def found_plan(floor: shapely.Polygon, symbols: PlanSymbols) -> tuple[FloorPlan, list[Note]]:
    """Or as the artist has marked it."""
    if symbols.marks:
        return split(floor, *symbols.marks)
    if corner_count(floor) > MOST_CORNERS:
        text = f"The floor has more than {MOST_CORNERS:,} corners, and is not split into rooms."
        return split(floor, (), ())[0], [Note("not-split", text)]
    span = float(np.ptp(np.reshape(floor.bounds, (2, 2)), axis=0).max())
    holes = shapely.polygons(list(floor.interiors)) if floor.interiors else np.empty(0, object)
    sides = np.ptp(shapely.bounds(holes).reshape(-1, 2, 2), axis=1).max(axis=1, initial=0)
    shapely.prepare(floor)
    gaps = [symbols.told(gap) for gap in jamb_gaps(floor, sides < 0.04 * span)]
    if doors := [gap.width for gap in gaps if gap.kind == "door"]:
        # Two stubs of wall across a room from each other do not part it.
        gaps = [gap for gap in gaps if gap.kind == "window" or gap.width < _WIDEST * np.percentile(doors, 30)]
    outer = _with_few_doors([symbols.told(gap) for gap in symbols.outer], doors)
    doors = [gap.width for gap in (*gaps, *outer) if gap.kind == "door"]
    door_width = float(np.median(doors)) if doors else None

    for part in cut_at(floor, gaps):
        bare = _without_columns(part, door_width or span / 20)
        necks = neck_gaps(bare, door_width, round(_MOST_POINTS * part.length / floor.length) + 50)
        gaps += [symbols.told(gap) for gap in _distinct(list(necks))]
    plan = _without_niches(split(floor, [*gaps, *outer], ())[0])
    return _joined(plan), []


def _with_few_doors(outer: list[Gap], inner_widths: list[float]) -> list[Gap]:
    """Where the windows' lines were too faint to trace, only the gap most like the other doors is taken for one."""
    doors = [gap for gap in outer if gap.kind == "door"]
    if len(doors) <= _MOST_OUTER_DOORS or not inner_widths:
        return outer
    front = min(doors, key=lambda gap: abs(gap.width - 1.15 * float(np.median(inner_widths))))
    return [gap if gap is front else replace(gap, kind="window") for gap in outer]


def _without_columns(part: shapely.Polygon, door_width: float) -> shapely.Polygon:
    """Nor screens and kitchen islands: whatever stands free in a room does not part it."""
    solid = shapely.Polygon(part.exterior)
    holes = [shapely.Polygon(ring) for ring in part.interiors]
    kept = [
        hole.exterior for hole in holes if hole.area > 4 * door_width**2 or hole.length > 2 * _COLUMN * solid.length
    ]
    return shapely.Polygon(part.exterior, kept)


def _distinct(gaps: list[Gap]) -> list[Gap]:
    """One neck may be found from both its ends."""
    if not gaps:
        return gaps
    middles = shapely.points([(gap.middle.real, gap.middle.imag) for gap in gaps])
    first, second = shapely.STRtree(middles).query(middles, "dwithin", distance=[0.6 * gap.width for gap in gaps])
    doubled = set(second[first < second].tolist())
    return [gap for number, gap in enumerate(gaps) if number not in doubled]


def _without_niches(plan: FloorPlan) -> FloorPlan:
    """A room too small to stand in joins the one beyond its widest door."""
    inner = sorted((one for one in plan.openings if not one.is_outer), key=lambda one: one.gap.width)
    dropped: dict[int, Gap] = {}
    for opening in inner:
        least = _SMALLEST_ROOM * opening.gap.width * min(opening.gap.width, inner[len(inner) // 2].gap.width)
        dropped |= {
            room: opening.gap for room in opening.rooms if room is not None and plan.rooms[room].polygon.area < least
        }
    gone = set(dropped.values())
    return split(plan.floor, [one.gap for one in plan.openings if one.gap not in gone], ())[0] if gone else plan


def _joined(plan: FloorPlan) -> FloorPlan:
    """A window that is the only way into a room is a glass door."""
    parts = nx.utils.UnionFind()
    for door in plan.inner_doors:
        parts.union(*door.rooms)
    openings = []
    for opening in plan.openings:
        if not opening.is_outer and parts[opening.rooms[0]] != parts[opening.rooms[1]]:
            parts.union(*opening.rooms)
            opening = replace(opening, gap=replace(opening.gap, kind="door"))
        openings.append(opening)
    return replace(plan, openings=tuple(openings))
