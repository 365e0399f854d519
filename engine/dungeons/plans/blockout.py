"""A level of the plan's own shape, in plain walls with a metre grid."""

import dataclasses
import math
from collections.abc import Iterator

import numpy as np
import shapely

from ...maps.blockout import Slab, building_of
from ...maps.model import area_of, clipped, polygons_of
from ...meshes.extrusion import prism
from ...model.design import Design
from ...model.kit import Kit, PlainMesh, Prop, TileGrid, Vector
from ...model.layout import Furnishing, Placement, Tiling
from ...model.node_names import CEILING
from ...model.plan import FloorPlan, PlanRoom
from ...model.tile_kit import Fit
from ...model.transforms import yawed
from ...notes import Note
from ...progress import Progress
from ...words import figure, plural
from ..dungeon import Dungeon
from .convex import convex_parts
from .joining import facing_right, joined_rooms

_COLOURS: dict[str, Vector] = {"floor": (0.27, 0.3, 0.33), "wall": (0.55, 0.57, 0.6), CEILING: (0.55, 0.57, 0.6)}
# In metres to a person.
_HEIGHTS = (2.7, 4.2)
_UNIT = 3.0
_SKIN = 0.02
"""Each room has this much of every wall around it, so that it is whole when it is shown alone."""
_LAMP_SPACING = 6.0
_LEAST_SPARE = 0.25
"""Of a doorway, beside the player."""


def blocked_out(design: Design, fit: Fit, notes: list[Note], progress: Progress) -> Dungeon:
    assert design.plan is not None
    plan, widened = _with_doors_widened(design.plan, 2 * fit.radius + _LEAST_SPARE * fit.metre)
    usual_side = math.sqrt(np.median([room.polygon.area for room in plan.rooms])) / fit.metre
    height = round(float(np.clip(usual_side / 2.5, *_HEIGHTS)) * fit.metre, 2)
    building = building_of(plan, height)

    kit = Kit((), (), "blockout", grid=TileGrid(_UNIT * fit.metre, height))
    doors = [
        facing_right(one.gap, one.rooms[0], door.ends[0])
        for one, door in zip(plan.inner_doors, design.doors, strict=True)
    ]
    # A door's plane reaches a little into its jambs.
    doors = [dataclasses.replace(gap, ends=gap.moved(1.1, -0.1 * gap.middle).ends) for gap in doors]
    parts = [convex_parts(room.polygon) for room in plan.rooms]
    origins = [complex(*np.round(room.named.at, 3)) for room in plan.rooms]
    bare = joined_rooms(design, kit, parts, origins, doors, building.door_height, [*notes, *widened])

    tiles, lamps = [], list[Furnishing]()
    slabs = {"floor": [building.floor], "wall": building.walls, CEILING: [building.ceiling]}
    for number, territory in enumerate(_territories(plan, building.floor.plan, _SKIN * fit.metre, height)):
        progress(number / len(plan.rooms), "Building the walls")
        placement = bare.placements[number]
        for role, own in slabs.items():
            unseen = building.panes if role == "wall" else []
            prop = _prop(f"{role} {design.rooms[number].id}", _COLOURS[role], own, unseen, territory, placement)
            tiles.append(Tiling(role, prop, placement.matrix[None], np.array([number])))
        lamps += _lamps(number, plan.rooms[number], height, fit.metre)
    kit = dataclasses.replace(
        kit, modules=tuple(one.module for one in bare.placements), props=tuple(one.prop for one in tiles)
    )
    return dataclasses.replace(bare, kit=kit, props=lamps, tiles=tiles)


def _with_doors_widened(plan: FloorPlan, least: float) -> tuple[FloorPlan, list[Note]]:
    """A real door is often narrower than a game's player can pass."""
    narrow = [one for one in plan.of_kind("door") if one.gap.width < least]
    if not narrow:
        return plan, []
    rooms, openings = list(plan.rooms), []
    for opening in plan.openings:
        gap = opening.gap
        if opening in narrow:
            growth = least / gap.width
            gap = dataclasses.replace(gap, ends=gap.moved(growth, (1 - growth) * gap.middle).ends)
            depth = gap.depth / 2 + least / 20
            for room, side in zip(opening.rooms, (1j, -1j), strict=True):
                if room is not None and not opening.is_outer:
                    half = shapely.Polygon(gap.moved(1, side * gap.along * depth / 2).corners(least, depth))
                    others = area_of(
                        *(one.polygon for at, one in enumerate(rooms) if at != room and one.polygon.intersects(half))
                    )
                    joined = max(polygons_of(rooms[room].polygon | (half - others)), key=lambda part: part.area)
                    rooms[room] = dataclasses.replace(rooms[room], polygon=joined)
        openings.append(dataclasses.replace(opening, gap=gap))
    gaps = (
        shapely.Polygon(one.gap.corners(one.gap.width, one.gap.width / 100)) for one in openings if not one.is_outer
    )
    floor = max(
        polygons_of(shapely.union_all([plan.floor, *(room.polygon for room in rooms), *gaps])),
        key=lambda part: part.area,
    )
    text = f"Widened {plural(len(narrow), 'doorway')} to {figure(least)} m, so that the player gets through."
    return FloorPlan(floor, tuple(rooms), tuple(openings)), [Note("doors-widened", text)]


def _territories(plan: FloorPlan, whole: shapely.Geometry, skin: float, height: float) -> list[shapely.Geometry]:
    """The building, shared out: each room, the skin of its walls, and then whatever is nearest of the rest."""
    rooms = [room.polygon for room in plan.rooms]
    own: list[shapely.Geometry] = list(rooms)
    for reach in (skin, 0.15 * height, 3 * height):
        grown = shapely.buffer(rooms, reach, join_style="mitre", mitre_limit=2)
        index = shapely.STRtree(grown)
        for number, area in enumerate(grown):
            taken = area_of(*(own[other] for other in index.query(area).tolist() if other != number))
            own[number] = area_of(own[number], clipped(whole, area) - taken)
    return own


def _prop(
    name: str, colour: Vector, drawn: list[Slab], unseen: list[Slab], territory: shapely.Geometry, placement: Placement
) -> Prop:
    origin = placement.matrix[:3, 3]

    def own_part(slab: Slab) -> shapely.Geometry:
        return shapely.MultiPolygon(
            [part.simplify(1e-6) for part in clipped(slab.plan, territory).geoms if part.area > 1e-6]
        )

    triangles = np.concatenate([prism(own_part(slab), slab.low, slab.high) for slab in drawn])
    solids = (
        prism(part, slab.low, slab.high)
        for slab in (*drawn, *unseen)
        for part in map(shapely.Polygon, convex_parts(own_part(slab)))
        if part.area > 1e-3 * part.length
    )
    mesh = PlainMesh((triangles - origin).round(5) + 0.0, colour, has_grid=True)
    return Prop(name, plain=(mesh,), collision=tuple((solid - origin).round(5) + 0.0 for solid in solids))


def _lamps(number: int, room: PlanRoom, height: float, metre: float) -> Iterator[Furnishing]:
    west, south, east, north = room.polygon.bounds
    counts = [max(round(side / (_LAMP_SPACING * metre)), 1) for side in (east - west, north - south)]
    xs, ys = ((np.arange(count) + 0.5) / count for count in counts)
    inner = room.polygon.buffer(-0.5 * metre)
    points = [(west + x * (east - west), south + y * (north - south)) for x in xs for y in ys]
    for x, y in [point for point in points if shapely.contains_xy(inner, *point)] or [
        room.polygon.point_on_surface().coords[0]
    ]:
        yield Furnishing("light", None, number, yawed(0, [x, y, 0.8 * height]).round(4) + 0.0)
