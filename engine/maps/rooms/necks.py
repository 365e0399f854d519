"""Places where the floor is much narrower than on both sides of them.

The floor is triangulated between close points on its walls, so each triangle's circle is as large as the floor is
wide there. Regions are grown from the widest places, and two stay apart if they meet at a narrow one: a watershed,
simplified by persistence (Edelsbrunner, Letscher and Zomorodian, 2002).
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import shapely
from scipy.spatial import Delaunay, QhullError

from ...arrays import Floats, Ints, Mask, Points, as_pairs, as_points, cross
from ...model.plan import Gap

_NARROW = 0.62
"""A neck is at most this share of the width of the smaller room beside it."""
_NARROW_AS_A_DOOR = 0.86
"""Or this, if it is about as wide as the plan's doors are. A hallway is not much wider than those."""
_LIKE_A_DOOR = 1.35
_WIDEST = 3.2
"""In the plan's doors."""
_LEAST_ROOM = 1.6
"""In squares of the neck's width."""
_THROAT = 1.12
"""A doorway goes on as long as it is at most this much wider than at its narrowest."""
_LONG_THROAT = 3
_POINTS_A_DOOR = 5


@dataclass
class _Basin:
    width: float
    area: float


def neck_gaps(floor: shapely.Polygon, door_width: float | None, most_points: int) -> Iterator[Gap]:
    """`door_width` is that of the doors which are known already."""
    span = float(np.ptp(np.reshape(floor.bounds, (2, 2)), axis=0).max())
    step = max(
        door_width / _POINTS_A_DOOR if door_width else min(span / 200, floor.area / floor.length / 2),
        floor.length / most_points,
    )
    points = np.unique(as_points(shapely.get_coordinates(shapely.segmentize(floor, step))))
    try:
        mesh = Delaunay(as_pairs(points - points.mean()))
    except QhullError:
        return
    corners = points[mesh.simplices]
    areas = np.abs(cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])) / 2
    shapely.prepare(floor)
    is_inside = shapely.contains_xy(floor, *as_pairs(corners.mean(axis=1)).T) & (areas > 1e-9 * step**2)
    pairs, chords = _chords(mesh, points, is_inside, floor, step)
    sides = np.abs(corners - np.roll(corners, 1, axis=1))
    # An obtuse triangle's circle may reach through a wall, where its longest side does not.
    is_obtuse = 2 * sides.max(axis=1) ** 2 > (sides**2).sum(axis=1)
    widths = np.where(is_obtuse, sides.max(axis=1), sides.prod(axis=1) / (2 * areas.clip(1e-300)))
    for chord in _necks(pairs, chords, widths, areas, door_width, span):
        yield from _doors_at(floor, chord)


def _chords(
    mesh: Delaunay, points: Points, is_inside: Mask, floor: shapely.Polygon, step: float
) -> tuple[Ints, Points]:
    """(N, 2) neighbouring triangles, and (N, 2) ends of the side between them. The longest come first."""
    triangle, side = np.nonzero(mesh.neighbors > np.arange(len(mesh.neighbors))[:, None])
    pairs = np.column_stack([triangle, mesh.neighbors[triangle, side]])
    chords = points[np.column_stack([mesh.simplices[triangle, (side + turn) % 3] for turn in (1, 2)])]
    lengths = np.abs(chords[:, 1] - chords[:, 0])
    # A short one lies along a wall, which may be thinner than the points are close.
    kept = np.flatnonzero(is_inside[pairs].all(axis=1) & (lengths > 1.05 * step))
    kept = kept[shapely.contains_xy(floor, *as_pairs(chords[kept].mean(axis=1)).T)]
    kept = kept[np.argsort(-lengths[kept], kind="stable")]
    return pairs[kept], chords[kept]


def _necks(
    pairs: Ints, chords: Points, widths: Floats, areas: Floats, door_width: float | None, span: float
) -> Iterator[Points]:
    parents = list(range(len(widths)))
    basins = [_Basin(width, area) for width, area in zip(widths.tolist(), areas.tolist(), strict=True)]

    def root(one: int) -> int:
        while parents[one] != one:
            parents[one] = parents[parents[one]]
            one = parents[one]
        return one

    def join(first: int, second: int) -> None:
        basins[first] = _Basin(max(basins[first].width, basins[second].width), basins[first].area + basins[second].area)
        parents[second] = first

    widest = _WIDEST * door_width if door_width else 0.15 * span
    lengths = np.abs(chords[:, 1] - chords[:, 0]).tolist()
    doubtful = []
    for number, (pair, length) in enumerate(zip(pairs.tolist(), lengths, strict=True)):
        first, second = map(root, pair)
        if first != second:
            is_like_a_door = door_width and length < _LIKE_A_DOOR * door_width
            narrower = min(basins[first].width, basins[second].width)
            if length < min(widest, narrower * (_NARROW_AS_A_DOOR if is_like_a_door else _NARROW)):
                doubtful.append(number)
            else:
                join(first, second)
    # Only now is each basin's whole area known. A niche is part of its room.
    for number in doubtful:
        first, second = map(root, pairs[number].tolist())
        least = _LEAST_ROOM * max(lengths[number], door_width or 0) ** 2
        if first != second and min(basins[first].area, basins[second].area) < least:
            join(first, second)
    for number in doubtful:
        first, second = map(root, pairs[number].tolist())
        if first != second and lengths[number] > (door_width or 0) / 2:
            yield chords[number]


def _doors_at(floor: shapely.Polygon, chord: Points) -> Iterator[Gap]:
    """Straight across the neck, in the middle of its throat. A long throat is a corridor, with a door at each end."""
    width = abs(chord[1] - chord[0])
    walls = [floor.boundary & shapely.Point(end.real, end.imag).buffer(0.4 * width, quad_segs=4) for end in chord]
    first, second = as_points(shapely.get_coordinates(shapely.shortest_line(*walls)))
    width = abs(second - first)
    if not width:
        return
    along = (second - first) / width
    back, ahead = (_throat(floor, (first + second) / 2, along, width, way) for way in (-1j * along, 1j * along))
    places = [((ahead - back) / 2, ahead + back)]
    if ahead + back > _LONG_THROAT * width:
        places = [(0.15 * width - back, 0.3 * width), (ahead - 0.15 * width, 0.3 * width)]
    for shift, depth in places:
        yield Gap.between("door", first + 1j * along * shift, second + 1j * along * shift, depth)


def _throat(floor: shapely.Polygon, middle: complex, along: complex, width: float, way: complex) -> float:
    """How far it goes on this way: while there is wall just beyond both ends, and floor between them."""
    distances = width * np.concatenate([np.arange(0.02, 1, 0.02), np.arange(1, 40, 0.1)])
    probes = middle + way * distances[:, None] + along * width * np.array([-_THROAT, -0.8, 0.8, _THROAT]) / 2
    is_floor = shapely.contains_xy(floor, probes.real, probes.imag)
    goes_on = (is_floor == [False, True, True, False]).all(axis=1)
    return float(distances[goes_on.argmin() - 1]) if goes_on[0] else 0.0
