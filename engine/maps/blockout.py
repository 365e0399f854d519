"""A plan as a building: walls with lintels and windows, a floor and a ceiling, at a height that suits it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely

from ..arrays import Floats, Ints
from ..meshes.extrusion import prism_faces
from ..model.plan import FloorPlan, Gap
from .model import area_of, clipped

_STOREY = 2.7
# As shares of the height.
_THICKNESS = 0.1
_DOOR = 0.8
_SILL = 0.33
_SLAB = 0.06
_DEEPEST_LINTEL = 0.2
_DOORSTEP = 0.55


class Slab(NamedTuple):
    """A solid with upright sides."""

    plan: shapely.Geometry
    low: float
    high: float


@dataclass(frozen=True)
class Building:
    walls: list[Slab]
    """The first is of the whole height. The others are over and under its openings."""
    panes: list[Slab]
    """What stops a player at a window. It is not drawn."""
    floor: Slab
    ceiling: Slab
    door_height: float


def storey_height(floor: shapely.Polygon) -> float:
    """2.7 m where passages have a human width. A map that has not been scaled gets one in proportion."""
    passage = 2 * floor.area / floor.length
    return _STOREY if 0.7 <= passage <= 15 else 0.6 * passage


def building_of(plan: FloorPlan, height: float) -> Building:
    """Its walls stand just outside the floor. An outer door is open, and has a step before it."""
    floor, thickness = plan.floor, _THICKNESS * height
    outer = floor.buffer(thickness, join_style="mitre", mitre_limit=2)
    # Columns are solid; only courtyards stay open.
    courtyards = [ring for ring in outer.interiors if shapely.Polygon(ring).area > (2 * height) ** 2]
    whole = shapely.Polygon(outer.exterior, courtyards)
    solid = whole - floor

    holes: dict[str, list[shapely.Geometry]] = {"door": [], "window": []}
    doorsteps = []
    for opening in plan.openings:
        gap = opening.gap
        if not opening.is_outer:
            depth = min(max(gap.depth, thickness / 3), _DEEPEST_LINTEL * height)
            holes[gap.kind].append(clipped(floor, shapely.Polygon(gap.corners(1.02 * gap.width, depth))))
            continue
        outward = (-1j if opening.rooms[1] is None else 1j) * gap.along
        inner_face = _inner_face(floor, gap, outward)
        holes[gap.kind].append(clipped(solid, _reaching(inner_face, outward, -thickness / 4, 1.6 * thickness)))
        if gap.kind == "door":
            doorsteps.append(_reaching(inner_face, outward, 0, thickness + _DOORSTEP * height))
    doors, windows = (area_of(*holes[kind]) for kind in ("door", "window"))
    windows -= doors
    head = _DOOR * height
    walls = [
        Slab(solid - doors - windows, 0, height),
        Slab(doors | windows, head, height),
        Slab(windows, 0, _SILL * height),
    ]
    return Building(
        [slab for slab in walls if slab.plan.area],
        [Slab(windows, _SILL * height, head)] if windows.area else [],
        Slab(shapely.union_all([whole, *doorsteps]), -_SLAB * height, 0),
        Slab(whole, height, (1 + _SLAB) * height),
        head,
    )


def slab_mesh(slabs: list[Slab]) -> tuple[Floats, Ints, Ints]:
    """Points (N, 3), triangles (T, 3) and quads (Q, 4). Each slab is closed by itself."""
    points: list[Floats] = []
    triangles, quads = [], []
    for slab in slabs:
        ends, sides = prism_faces(*slab)
        own, corners = np.unique(
            np.concatenate([ends.reshape(-1, 3), sides.reshape(-1, 3)]), axis=0, return_inverse=True
        )
        corners = corners.ravel() + sum(len(earlier) for earlier in points)
        points.append(own)
        triangles.append(corners[: 3 * len(ends)].reshape(-1, 3))
        quads.append(corners[3 * len(ends) :].reshape(-1, 4))
    return np.concatenate(points), np.concatenate(triangles), np.concatenate(quads)


def _inner_face(floor: shapely.Polygon, gap: Gap, outward: complex) -> Gap:
    return gap.moved(1, -outward * floor.distance(shapely.Point(gap.middle.real, gap.middle.imag)))


def _reaching(gap: Gap, outward: complex, start: float, end: float) -> shapely.Polygon:
    return shapely.Polygon(gap.moved(1, outward * (start + end) / 2).corners(gap.width, end - start))
