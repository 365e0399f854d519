"""The graph with its locks, and the plan with its pieces and tour."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely

from ...arrays import Floats
from ...colours import BLUE, INK, MUTED, RED
from ...graph_layout import spread
from ...maps.model import polygons_of
from ...model.design import Arc, Design
from ...model.layout import Layout
from ...model.markers import Marker, marks_at_door, marks_in_room
from ...tours.output.result import TourResult
from ..looks import LOOKS, colour_of_mark
from ..walking.footprints import Footprints
from .drawing import Drawing, DrawnShape, Text, shortened

_MOST_ROOMS_DRAWN = 400
_EDGE, _PLAN_SIDE, _ROOM_SIDE, _TWINS_APART = 92, 900, 70, 36
"""In pixels."""
_FLOOR_TINTS = ("#f6efe0", "#dcebf5", "#e3f0dc", "#f5e0e6", "#e8e2f4")


def graph_layout(design: Design) -> Floats | None:
    """None for a graph too large to read."""
    if len(design.rooms) > _MOST_ROOMS_DRAWN:
        return None
    return _EDGE * spread(len(design.rooms), [door.ends for door in design.doors], design.start)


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
    for room, at in enumerate(points):
        drawing.badge(at, shortened(design.rooms[room].name), INK, 13 if len(design.rooms[room].name) < 4 else 10)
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
    """One for all floors, or one for each if they lie over one another."""
    storeys, pieces = tour.floor.storeys, tour.locks.pieces if tour.locks else []
    assert storeys is not None
    footprints = Footprints(layout).shapes
    floors = np.array([placement.floor for placement in layout.placements])
    centres = np.array([placement.centre for placement in layout.placements])
    levels = sorted(set(floors.tolist()))
    outlines = [shapely.union_all(footprints[floors == floor]) for floor in levels]
    heights = np.array([centres[floors == floor, 2].min() for floor in levels])
    whole = shapely.union_all(outlines)
    is_stacked = sum(shapely.area(outlines)) > 1.08 * whole.area
    width, depth, _ = np.ptp(layout.bounds, axis=0)
    room_scale = _ROOM_SIDE / (3 * layout.kit.unit)
    scale = min(max(_PLAN_SIDE / max(width, depth), room_scale / 1.5), 2 * room_scale)
    # Pages are wider than tall.
    turn = scale * (np.eye(2) if width >= depth else np.array([[0, -1], [1, 0]]))

    def storey(height: Any) -> Any:
        return np.abs(np.asarray(height)[..., None] - heights).argmin(axis=-1)

    def area(shape: Any, **look: Any) -> list[DrawnShape | Text]:
        rings = shapely.get_rings(shapely.orient_polygons(np.array(polygons_of(shape), object)))
        return [DrawnShape([shapely.get_coordinates(ring) @ turn for ring in rings], **look)] if len(rings) else []

    drawings, path = [], tour.first_guard.path
    for shown in [[n] for n in range(len(levels))] if is_stacked else [list(range(len(levels)))]:
        drawing = Drawing(f"Floor {levels[shown[0]] + 1}" if is_stacked else "The plan", area(whole, fill="#e6e8ec"))
        for number in shown:
            drawing.items += area(outlines[number], fill="#4a515c")
        for layer in storeys.layers:
            if (number := int(storey(np.mean(layer.sight) - tour.eye_height))) in shown:
                tint = _FLOOR_TINTS[number % len(_FLOOR_TINTS)]
                drawing.items += area(shapely.geometry.shape(layer.floor), fill=tint, stroke=tint)
        unreached = [patch.polygon for patch in storeys.unreached if storey(patch.height) in shown]
        for patch in unreached:
            drawing.items += area(shapely.geometry.shape(patch), fill="#b89be0")
        if unreached:
            drawing.title += ", with floor out of reach in purple"
        legs = np.stack([path[:-1], path[1:]], axis=1)
        if len(legs := legs[np.isin(storey(legs[..., 2].mean(axis=1)), shown)]):
            drawing.items.append(DrawnShape(list(legs[..., :2] @ turn), stroke=BLUE, width=2, opacity=0.8))
        for number, room in enumerate(layout.design.rooms):
            if storey(centres[number, 2]) in shown and footprints[number].area:
                corners = shapely.get_coordinates(footprints[number]) @ turn
                at = corners[(corners @ (-1, 1.01)).argmax()] + (6 + 3.6 * len(shortened(room.name)), -10)
                drawing.items.append(Text(at, shortened(room.name), 12, INK, has_halo=True))
        _add_pieces(drawing, [one for one in pieces if storey(one.position[2]) in shown], turn)
        drawings.append(drawing)
    return drawings


def _add_pieces(drawing: Drawing, pieces: list[Marker], turn: Floats) -> None:
    taken = np.empty((0, 2))
    for piece in pieces:
        at, heading = np.array(piece.position[:2]) @ turn, np.radians(piece.heading)
        while (np.linalg.norm(taken - at, axis=1) < 14).any():
            at = at + np.array([3, 0])
        taken = np.vstack([taken, at])
        if piece.kind == "one-way":
            drawing.arrow(at, np.array([np.cos(heading), np.sin(heading)]) @ turn, RED)
        else:
            drawing.badge(
                at, piece.label, colour_of_mark(piece.kind, piece.label), 7.5, is_square=piece.door is not None
            )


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
