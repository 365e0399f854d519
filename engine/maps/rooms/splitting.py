"""A floor, cut into rooms at the gaps in its walls. The gaps may be the artist's own, and so only roughly in place."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from ...arrays import as_points
from ...model.plan import FloorPlan, Gap, PlanOpening, PlanRoom, RoomName
from ...notes import Note, Subject
from ..model import polygons_of

_HAIR = 1e-5
"""In widths of a gap: the thickness of a cut."""
_REACH = 1.25
"""In widths of a gap: how far from its middle its jambs are looked for, and the floor beyond its wall."""


def split(floor: shapely.Polygon, gaps: Sequence[Gap], names: Sequence[RoomName]) -> tuple[FloorPlan, list[Note]]:
    """A gap in a wall between two rooms opens that wall. One with floor on a single side leads outside."""
    shapely.prepare(floor)
    inner, outer, stray, breaches = [], [], [], []
    for gap in gaps:
        if across := _between_jambs(floor, gap):
            inner.append(across)
            continue
        left, right = (_distance_to_floor(floor, gap, side) for side in (1j, -1j))
        if left is not None and right is not None and left + right > _HAIR * gap.width:
            inner.append(replace(gap.moved(1, 1j * gap.along * (left - right) / 2), depth=left + right))
            breaches.append(shapely.Polygon(inner[-1].corners(gap.width, 1.001 * (left + right))))
        elif left is None and right is None:
            stray.append(gap)
        else:
            outer.append((gap, 1j * (left or 0) if right is None else -1j * (right or 0), right is None))
    if breaches:
        floor = max(polygons_of(shapely.union_all([floor, *breaches])), key=lambda part: part.area)

    rooms = cut_at(floor, inner)
    sides = _rooms_beside(rooms, inner)
    if idle := [gap for gap, (left, right) in zip(inner, sides, strict=True) if left == right or None in (left, right)]:
        # Their cuts would be left as slits in a room.
        inner = [gap for gap in inner if gap not in idle]
        rooms = cut_at(floor, inner)
        sides = _rooms_beside(rooms, inner)
    openings = [PlanOpening(gap, pair) for gap, pair in zip(inner, sides, strict=True)]
    index = shapely.STRtree(rooms)
    for gap, offset, is_left in outer:
        at = gap.middle + gap.along * offset
        room = int(index.nearest(shapely.Point(at.real, at.imag)))
        openings.append(PlanOpening(gap, (room, None) if is_left else (None, room)))
    named, notes = _named(rooms, index, names)
    notes += [_ignored(gap, "is in no wall") for gap in stray] + [_ignored(gap, "parts no two rooms") for gap in idle]
    return FloorPlan(floor, named, tuple(openings)), notes


def cut_at(floor: shapely.Polygon, gaps: Sequence[Gap]) -> list[shapely.Polygon]:
    """From the north-west on, as a page is read."""
    cuts = [shapely.Polygon(gap.corners((1 + 100 * _HAIR) * gap.width, _HAIR * gap.width)) for gap in gaps]
    crumb = min((gap.width for gap in gaps), default=0) ** 2 / 1000
    rooms = [part for part in polygons_of(floor - shapely.union_all(cuts)) if part.area > crumb] if cuts else [floor]
    row = (floor.bounds[3] - floor.bounds[1]) / 20
    return sorted(rooms, key=lambda room: (round((floor.bounds[3] - room.bounds[3]) / row), room.bounds[0]))


def _between_jambs(floor: shapely.Polygon, gap: Gap) -> Gap | None:
    """Made to reach from wall to wall, if its middle is on the floor."""
    beside = gap.middle + 0.01j * gap.along * gap.width * np.array([-1, 1])
    if not shapely.contains_xy(floor, beside.real, beside.imag).all():
        return None
    ahead, back = (_first_wall(floor, gap.middle, way * gap.along, _REACH * gap.width) for way in (1, -1))
    found = Gap.between(
        gap.kind, gap.middle - gap.along * (back or gap.width / 2), gap.middle + gap.along * (ahead or gap.width / 2)
    )
    return replace(gap, ends=found.ends)


def _distance_to_floor(floor: shapely.Polygon, gap: Gap, side: complex) -> float | None:
    near = gap.middle + side * gap.along * 0.01 * gap.width
    if shapely.contains_xy(floor, near.real, near.imag):
        return 0.0
    found = _first_wall(floor, near, side * gap.along, gap.depth / 2 + _REACH * gap.width / 2)
    return None if found is None else found + 0.01 * gap.width


def _first_wall(floor: shapely.Polygon, start: complex, way: complex, reach: float) -> float | None:
    end = start + way * reach
    ray = shapely.LineString([(start.real, start.imag), (end.real, end.imag)])
    # Clipping first keeps this quick on a large floor.
    near = shapely.clip_by_rect(floor.boundary, *ray.buffer(reach / 100, quad_segs=1).bounds)
    hits = as_points(shapely.get_coordinates(near & ray))
    return float(np.abs(hits - start).min()) if len(hits) else None


def _rooms_beside(rooms: list[shapely.Polygon], gaps: Sequence[Gap]) -> list[tuple[int | None, int | None]]:
    probes = np.array(
        [gap.middle + side * gap.along * 0.005 * gap.width for gap in gaps for side in (1j, -1j)], complex
    )
    probe, room = shapely.STRtree(rooms).query(shapely.points(probes.real, probes.imag), "intersects")
    found: dict[int, int] = dict(zip(probe.tolist(), room.tolist(), strict=True))
    return [(found.get(2 * number), found.get(2 * number + 1)) for number in range(len(gaps))]


def _named(
    rooms: list[shapely.Polygon], index: shapely.STRtree, names: Sequence[RoomName]
) -> tuple[tuple[PlanRoom, ...], list[Note]]:
    """Each name goes to the room that it stands in, or else to the nearest. The other rooms are numbered."""
    given: dict[int, RoomName] = {}
    notes = []
    for name in names:
        first = given.setdefault(int(index.nearest(shapely.Point(name.at))), name)
        if first is not name:
            # Neither's keys or start may be lost.
            given[int(index.nearest(shapely.Point(name.at)))] = replace(
                first, name=first.name or name.name, label=", ".join(filter(None, (first.label, name.label)))
            )
            text = f"No door parts room {name.name or name.id} from room {first.name or first.id}, so they are one."
            notes.append(Note("rooms-merged", text, [Subject("room", first.id)]))
    taken = {name.id for name in given.values()}
    free = (str(number) for number in range(1, len(rooms) + len(taken) + 1) if str(number) not in taken)
    named = (given.get(number) or RoomName(next(free), _middle(room)) for number, room in enumerate(rooms))
    return tuple(map(PlanRoom, named, rooms)), notes


def _middle(room: shapely.Polygon) -> tuple[float, float]:
    centre = room.centroid
    is_open = room.contains(centre) and room.boundary.distance(centre) > room.area / room.length
    x, y = (centre if is_open else shapely.maximum_inscribed_circle(room, room.length / 200)).coords[0]
    return x, y


def _ignored(gap: Gap, reason: str) -> Note:
    return Note(
        "gap-ignored", f"The {gap.kind} at {gap.middle.real:.4g}, {gap.middle.imag:.4g} {reason}, and is ignored."
    )
