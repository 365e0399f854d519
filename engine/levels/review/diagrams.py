"""The graph with its locks, and the plan with its pieces and tour."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
from scipy.spatial.distance import pdist

from ...arrays import Floats
from ...colours import BLUE, FLOOR, INK, MUTED, RED
from ...maps.model import polygons_of
from ...model.design import Arc, Design
from ...model.layout import Layout
from ...model.markers import Marker, marks_at_door, marks_in_room
from ...tours.output.result import TourResult
from ..looks import LOOKS, colour_of_mark
from ..stages import spread_graph
from ..walking.footprints import Footprints
from .drawing import Drawing, DrawnShape, Text, shortened

_MOST_ROOMS_DRAWN = 400
_EDGE, _PLAN_SIDE, _ROOM_SIDE, _TWINS_APART = 92, 900, 70, 36
"""In pixels."""
_BADGE = 14
_STEPS_ASIDE = np.array(
    [(0, 0), *((ring * np.cos(turn), ring * np.sin(turn)) for ring in (5, 10, 15) for turn in range(6))]
)
_CLOSEST = 0.4
"""Of a passage's usual length. Rooms that were drawn nearer than this, as on two floors, could not be told apart."""


def graph_layout(design: Design) -> Floats | None:
    """As the designer drew it, if they did. None for a graph too large to read."""
    if len(design.rooms) > _MOST_ROOMS_DRAWN:
        return None
    ends = [door.ends for door in design.doors]
    # Long names need long passages between them.
    edge = max(_EDGE, 40 + 7 * np.quantile([len(shortened(room.name)) for room in design.rooms], 0.9))
    if ends and all(room.position for room in design.rooms):
        points = np.array([room.position for room in design.rooms])
        usual = np.median([np.linalg.norm(points[first] - points[second]) for first, second in ends])
        if pdist(points).min() > _CLOSEST * usual:
            return edge * points / usual
    return edge * spread_graph(len(design.rooms), ends, design.start)


def graph_drawing(design: Design, points: Floats, solution: Sequence[Arc], trap: Sequence[Arc] = ()) -> Drawing:
    drawing = Drawing("The graph, with its solution in blue" + " and the way into a trap in red" * bool(trap))
    lines = _door_lines(design, points)
    for way, colour, width in ((solution, "#c5dcfa", 20), (trap, "#f3aea6", 10), (trap[-1:], RED, 10)):
        if way:
            trail = np.concatenate([lines[arc.door][:: 1 if _is_forth(design, arc) else -1] for arc in way])
            drawing.items.append(DrawnShape([trail], stroke=colour, width=width))
    drawing.items += [DrawnShape([points[list(pair)]], stroke=MUTED, is_dashed=True) for pair in design.windows]
    for door, line in zip(design.doors, lines, strict=True):
        # A door with no way through is one that turned out blocked once it was built.
        is_blocked = not any(door.locks)
        drawing.items.append(DrawnShape([line], stroke=RED if is_blocked else MUTED, width=2, is_dashed=is_blocked))
    for door, line in zip(design.doors, lines, strict=True):
        aside = line[len(line) // 2] - points[list(door.ends)].mean(axis=0) if len(line) > 2 else 0
        first, second = points[list(door.ends)] + aside
        marks = marks_at_door(door)
        for (kind, label, _), share in zip(marks, np.linspace(0.15, 0.85, len(marks) + 2)[1:-1], strict=True):
            at = first + share * (second - first)
            if kind == "one-way":
                drawing.arrow(at, (second - first) * (1 if door.locks[0] else -1), INK)
            else:
                drawing.badge(at, label, colour_of_mark(kind, label), 8, is_square=True)
    for arc in trap:
        tail, head = points[[arc.tail, arc.head]]
        drawing.arrow(tail + 0.7 * (head - tail), head - tail, "#8f1d1d", 8)
    for arc in (arc for arc in trap[-1:] if arc.is_locked):
        at = points[[arc.tail, arc.head]].mean(axis=0) - (0, 22)
        drawing.items.append(Text(at, "key wasted here", 12, RED, has_halo=True))
    for room, at in enumerate(points):
        drawing.badge(
            at, shortened(design.rooms[room].name), INK, 13 if len(design.rooms[room].name) < 4 else 10, room=room
        )
        # Above the room, unless a passage leaves more steeply upward than any does downward.
        slopes = [np.sin(np.arctan2(*(points[other] - at)[::-1])) for _, other in design.links[room]] or [0]
        marks, rise = marks_in_room(design, room), 20 if max(slopes) <= -min(slopes) + 0.1 else -20
        for place, (kind, label, _) in enumerate(marks):
            drawing.badge(
                at + np.array([17 * place - 8.5 * (len(marks) - 1), rise]), label, colour_of_mark(kind, label), 8
            )
    return drawing


def _door_lines(design: Design, points: Floats) -> list[Floats]:
    """From each door's first room to its second. Twins bend apart."""
    lines = [points[list(door.ends)] for door in design.doors]
    twins: dict[tuple[int, int], list[int]] = {}
    for number in sorted(design.twin_doors):
        twins.setdefault(design.doors[number].ends, []).append(number)
    for numbers in twins.values():
        first, second = lines[numbers[0]]
        left = (second - first)[::-1] * (-1, 1) / np.linalg.norm(second - first)
        for place, number in enumerate(numbers):
            middle = (first + second) / 2 + left * _TWINS_APART * (place - (len(numbers) - 1) / 2)
            lines[number] = np.array([first, middle, second])
    return lines


def _is_forth(design: Design, arc: Arc) -> bool:
    return design.doors[arc.door].ends[0] == arc.tail


def plan_drawings(layout: Layout, tour: TourResult) -> list[Drawing]:
    """One for each floor, over a faint outline of them all."""
    storeys, pieces = tour.floor.storeys, tour.locks.pieces if tour.locks else []
    assert storeys is not None
    footprints = Footprints(layout).shapes
    floors = np.array([placement.floor for placement in layout.placements])
    bottoms = np.array([placement.box[0, 2] for placement in layout.placements])
    levels = sorted(set(floors.tolist()))
    outlines = [shapely.union_all(footprints[floors == floor]) for floor in levels]
    heights = np.array([np.median(bottoms[floors == floor]) for floor in levels])
    whole = shapely.union_all(outlines)
    width, depth, _ = np.ptp(layout.bounds, axis=0)
    room_scale = _ROOM_SIDE / (3 * layout.kit.unit)
    scale = min(max(_PLAN_SIDE / max(width, depth), room_scale / 1.5), 2 * room_scale)
    # Pages are wider than tall.
    turn = scale * (np.eye(2) if width >= depth else np.array([[0, -1], [1, 0]]))

    def storey(feet: Any) -> Any:
        return np.abs(np.asarray(feet)[..., None] - heights).argmin(axis=-1)

    def area(shape: Any, **look: Any) -> list[DrawnShape | Text]:
        rings = shapely.get_rings(shapely.orient_polygons(np.array(polygons_of(shape), object)))
        return [DrawnShape([shapely.get_coordinates(ring) @ turn for ring in rings], **look)] if len(rings) else []

    drawings, path = [], tour.first_guard.path
    for shown, level in enumerate(levels):
        drawing = Drawing(f"Floor {level + 1}" if len(levels) > 1 else "The plan", area(whole, fill="#e6e8ec"))
        drawing.items += area(outlines[shown], fill="#4a515c")
        for layer in storeys.layers:
            if storey(np.mean(layer.sight) - tour.eye_height) == shown:
                drawing.items += area(shapely.geometry.shape(layer.floor), fill=FLOOR, stroke=FLOOR)
        unreached = [patch.polygon for patch in storeys.unreached if storey(patch.height) == shown]
        for patch in unreached:
            drawing.items += area(shapely.geometry.shape(patch), fill="#b89be0")
        if unreached:
            drawing.title += ", with floor out of reach in purple"
        legs = np.stack([path[:-1], path[1:]], axis=1)
        if len(legs := legs[storey(legs[..., 2].mean(axis=1) - tour.eye_height) == shown]):
            drawing.items.append(DrawnShape(list(legs[..., :2] @ turn), stroke=BLUE, width=2, opacity=0.8))
        taken = _add_pieces(drawing, [one for one in pieces if storey(one.position[2]) == shown], turn)
        for number, room in enumerate(layout.design.rooms):
            if floors[number] == level and footprints[number].area:
                corners = shapely.get_coordinates(footprints[number]) @ turn
                drawing.items.append(_room_name(shortened(room.name), number, corners, taken))
        drawings.append(drawing)
    return drawings


def _add_pieces(drawing: Drawing, pieces: list[Marker], turn: Floats) -> Floats:
    """Returns where their badges are. One that would cover another steps aside, but no farther than it must."""
    taken = np.empty((0, 2))
    for piece in pieces:
        spots, heading = np.array(piece.position[:2]) @ turn + _STEPS_ASIDE, np.radians(piece.heading)
        gaps = np.linalg.norm(spots[:, None] - taken, axis=2).min(axis=1, initial=_BADGE)
        at = spots[gaps.argmax()]
        taken = np.vstack([taken, at])
        if piece.kind == "one-way":
            drawing.arrow(at, np.array([np.cos(heading), np.sin(heading)]) @ turn, RED)
        else:
            colour = colour_of_mark(piece.kind, piece.label)
            drawing.badge(at, piece.label, colour, 7.5, is_square=piece.door is not None)
    return taken


def _room_name(name: str, room: int, corners: Floats, badges: Floats) -> Text:
    """Across the room, as near to its top as no badge is in the way."""
    low, high = corners.min(axis=0), corners.max(axis=0)
    spots = np.linspace(((low[0] + high[0]) / 2, high[1] - 24), ((low[0] + high[0]) / 2, low[1] + 24), 7)
    covered = (np.abs(spots[:, None] - badges) < (3.6 * len(name) + _BADGE / 2, _BADGE)).all(axis=2).sum(axis=1)
    return Text(spots[covered.argmin()], name, 12, INK, has_halo=True, room=room)


def legend(design: Design) -> Drawing:
    """Of the marks that this level has, in rows of six."""
    marks = [mark for room in range(len(design.rooms)) for mark in marks_in_room(design, room)]
    marks += [mark for door in design.doors for mark in marks_at_door(door)]
    labels: dict[str, str] = {mark.kind: mark.label for mark in marks}
    drawing = Drawing("Legend")
    for place, kind in enumerate(kind for kind in LOOKS if kind in labels):
        at, look = np.array([135.0 * (place % 6), -24 * (place // 6)]), LOOKS[kind]
        if kind == "one-way":
            drawing.arrow(at, np.array([1.0, 0]), INK)
        else:
            drawing.badge(
                at, labels[kind], colour_of_mark(kind, labels[kind]), 8, is_square=list(LOOKS).index(kind) > 7
            )
        drawing.items.append(Text(at + np.array([16 + 3.5 * len(look.title), 0]), look.title, 12, MUTED))
    return drawing
