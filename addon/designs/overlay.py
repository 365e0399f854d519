"""The design, drawn over its dungeon with what the proof has found."""

import itertools
from collections.abc import Iterable
from typing import Any

import bpy
import numpy as np

from ...engine.errors import LevelsmithError
from ...engine.levels.looks import LOOKS, TREASURE_COLOUR, colour_of, colour_of_mark
from ...engine.levels.result import PacingStep, ProofResult
from ...engine.model.design import Design
from ...engine.model.labels import TREASURE, Key
from ...engine.model.markers import marks_at_door, marks_in_room
from ..painting import PLATE, draw_box, draw_icon, draw_lines, draw_text, text_width
from . import live
from .documents import design_in, doors_of_passages, drawing_of
from .missions import patrols_of, titles_in
from .view import RING, DesignView, Target, pointing

_ROOM = "#cfd6df"
_WINDOW = "#46505e"
_PASSAGE = "#f2f4f7"
_OUTLINE = "#101318e0"
_SOLUTION = "#2f8cffc0"
_FAULT = "#f03e3e"
_SELECTED = "#ffb224"
_SHOWN = "#ff5ce1"
_PATROLS = ("#ff6b57", "#c084fc", "#2dd4bf", "#facc15", "#f472b6", "#a3e635")
_GOOD, _DOUBTFUL, _BAD = "#17753ae6", "#9a5b00e6", "#b3261ee6"
_Badge = tuple[str, str, str]
"""A kind of icon, its colour, and its key's number."""
_LEADING = ("start", "goal", "boss", "enemy")
"""One of these fills the room's own disc."""
# In pixels.
_TEXT = 12
_MOST_LETTERS = 22
_NAMES_FROM_RADIUS = 9
_STEP = 17
_FIGHT_HEIGHTS = {"": 4, "enemy": 15, "boss": 30}


def draw_design(context: bpy.types.Context, member: bpy.types.Object | None) -> None:
    scale = context.preferences.system.ui_scale
    if member is None or not drawing_of(member).rooms:
        draw_text("Click to add the first room", _top_of(context), 1.2 * _TEXT * scale)
        return
    try:
        design = design_in(member)
    except LevelsmithError as error:
        draw_text(str(error), _top_of(context), _TEXT * scale, _BAD)
        return
    review = live.review_of(member)
    _Overlay(DesignView(context, member), drawing_of(member), design, review).draw()
    _draw_verdict(context, drawing_of(member), review)
    if review and review.pacing and len(review.pacing) > 1:
        _draw_pacing(context, review.pacing)


class _Overlay:
    def __init__(self, view: DesignView, drawing: Any, design: Design, review: ProofResult | None) -> None:
        self._view = view
        self._drawing = drawing
        self._design = design
        self._review = review
        self._door_ids = doors_of_passages(drawing)
        self._is_drawn = view.is_seen[view.ends].all(axis=1)
        self._width = max(view.radius / 5, 1.5)

    def draw(self) -> None:
        self._draw_passages()
        self._draw_patrols()
        doors = {door.id: door for door in self._design.doors}
        for number in np.flatnonzero(self._is_drawn).tolist():
            self._draw_marks(number, doors.get(self._door_ids[number] or ""))
        unreached = set(self._about("out-of-reach", "room"))
        region = bpy.context.region
        is_in_view = (
            np.abs(self._view.pixels - (region.width / 2, region.height / 2)) < (region.width, region.height)
        ).all(axis=1)
        for number in np.flatnonzero(self._view.is_seen & is_in_view).tolist():
            self._draw_room(number, str(self._design.rooms[number].id) in unreached)
        if self._drawing.awaited_key:
            key = Key(self._drawing.awaited_key)
            draw_icon(key.kind, colour_of(key), np.add(pointing.mouse, 1.3 * self._view.radius), self._view.radius)

    def _draw_patrols(self) -> None:
        """Each beside the passages in a colour of its own, with the turns at which its guard is in each room."""
        view, numbers = self._view, titles_in(self._drawing)
        for place, (name, patrol) in enumerate(patrols_of(self._drawing)):
            colour, stops = _PATROLS[place % len(_PATROLS)], [numbers[room] for room in patrol if room in numbers]
            pixels = view.pixels + view.radius * (0.6 + 0.3 * (place % 4)) * np.array([1, -1]) * (-1) ** place
            legs = [leg for leg in itertools.pairwise([*stops, *stops[:1]]) if view.is_seen[list(leg)].all()]
            draw_lines([pixels[room] for leg in legs for room in leg], colour, self._width)
            for room in (room for room in dict.fromkeys(stops) if view.is_seen[room]):
                turns = ", ".join(str(turn) for turn, stop in enumerate(stops) if stop == room)
                text = f"{name[:_MOST_LETTERS]}: {turns}" if room == stops[0] else turns
                size = 0.9 * _TEXT * view.ui_scale
                aside = 1.5 * view.radius + text_width(text, size) / 2
                draw_text(
                    text, view.pixels[room] + np.array([aside, 1.7 * size * (0.5 - place % 3)]), size, colour, "#000000"
                )

    def _about(self, code: str, kind: str) -> list[str]:
        notes = [*self._review.notes, *(self._review.advice or ())] if self._review else []
        return [str(one.id) for note in notes if note.code == code for one in note.about if one.kind == kind]

    def _segments(self, numbers: Iterable[int]) -> np.ndarray:
        lines = self._view.lines[[number for number in numbers if self._is_drawn[number]]]
        return lines[:, [0, 1, 1, 2]]

    def _of_doors(self, ids: Iterable[str]) -> np.ndarray:
        wanted = set(ids)
        return self._segments(number for number, id_ in enumerate(self._door_ids) if id_ in wanted)

    def _draw_passages(self) -> None:
        width, review = self._width, self._review
        draw_lines(self._of_doors(review.solution_doors or ()) if review else [], _SOLUTION, 4.5 * width)
        draw_lines(self._of_doors(pointing.shown_doors), _SHOWN, 4.5 * width)
        doors = self._segments(number for number, id_ in enumerate(self._door_ids) if id_)
        draw_lines(doors, _OUTLINE, width + 2.5)
        draw_lines(doors, _PASSAGE, width)
        draw_lines(self._segments(number for number, id_ in enumerate(self._door_ids) if not id_), "#c5cad1a0", 1.5)
        draw_lines(self._of_doors([*self._about("unfinishable", "door"), *self._traps()]), _FAULT, 1.5 * width)
        if pointing.hovered.kind == "passage" and pointing.hovered.number < len(self._door_ids):
            draw_lines(self._segments([pointing.hovered.number]), "#ffffff", 1.8 * width)
        if 0 <= self._drawing.passage < len(self._door_ids):
            draw_lines(self._segments([self._drawing.passage]), _SELECTED, 1.6 * width)
        if pointing.dragged and pointing.dragged.kind == "ring":
            draw_lines([self._view.pixels[pointing.dragged.number], pointing.mouse], _SELECTED, 1.4 * width)
            if pointing.hovered.kind not in ("room", "ring"):
                draw_icon("room", _ROOM, pointing.mouse, self._view.radius)

    def _traps(self) -> list[str]:
        return [trap.door_id or "" for trap in self._review.traps] if self._review else []

    def _draw_marks(self, number: int, door: Any) -> None:
        first, middle, second = self._view.lines[number]
        along = complex(*(second - first)) / max(float(np.linalg.norm(second - first)), 1e-6)
        if door is None:
            draw_icon("window", _WINDOW, middle, 0.7 * self._view.radius)
            return
        icons: list[_Badge] = [
            (mark.kind, colour_of_mark(mark.kind, mark.label), mark.label[1:]) for mark in marks_at_door(door)
        ]
        icons += [("trap", _FAULT, "")] if door.id in self._traps() else []
        leads_forth = (door.locks[0] is not None) == (door.ends[0] == self._view.ends[number, 0])
        for place, (kind, colour, text) in enumerate(icons):
            offset = along * 1.6 * self._view.radius * (place - (len(icons) - 1) / 2)
            at = middle + np.array([offset.real, offset.imag])
            if kind == "one-way":
                draw_icon(kind, _PASSAGE, at, 0.85 * self._view.radius, along if leads_forth else -along)
            else:
                self._draw_badge(kind, colour, text, at)

    def _draw_badge(self, kind: str, colour: str, number: str, at: np.ndarray) -> None:
        """The number tells keys apart for those who cannot by their colours."""
        radius = 0.82 * self._view.radius
        draw_icon(kind, colour, at, radius)
        if number and self._view.radius >= _NAMES_FROM_RADIUS:
            draw_text(number, at + radius * np.array([0.9, -0.8]), 0.8 * radius)

    def _draw_room(self, number: int, is_unreached: bool) -> None:
        view, room = self._view, self._design.rooms[number]
        at, radius = view.pixels[number], view.radius
        is_selected = number == self._drawing.room
        is_hovered = pointing.hovered in (Target("room", number), Target("ring", number))
        marks: list[_Badge] = [
            (mark.kind, colour_of_mark(mark.kind, mark.label), mark.label[1:])
            for mark in marks_in_room(self._design, number)
        ]
        marks += [(TREASURE, TREASURE_COLOUR, "")] if TREASURE in room.roles else []
        leading = next((mark for mark in marks if mark[0] in _LEADING), ("room", _ROOM, ""))
        if is_hovered:
            draw_icon("ring", _SELECTED if pointing.hovered.kind == "ring" else _PASSAGE, at, RING * radius)
        if is_selected or is_unreached or str(room.id) in pointing.shown_rooms:
            colour = _SHOWN if str(room.id) in pointing.shown_rooms else _SELECTED if is_selected else _FAULT
            draw_icon("room", colour, at, 1.3 * radius)
        draw_icon(leading[0], leading[1], at, radius)
        others = [mark for mark in marks if mark is not leading]
        for place, (kind, colour, text) in enumerate(others):
            self._draw_badge(kind, colour, text, at + radius * np.array([1.75 * (place - (len(others) - 1) / 2), 1.9]))

        size = _TEXT * view.ui_scale
        under = at - np.array([0, 1.3 * radius + 0.8 * size])
        if is_selected and pointing.typed is not None:
            draw_text(f"{pointing.typed}|", under, size, _SELECTED, "#000000")
        elif radius >= _NAMES_FROM_RADIUS * view.ui_scale or is_selected or is_hovered:
            name = room.name if len(room.name) <= _MOST_LETTERS else f"{room.name[: _MOST_LETTERS - 1]}…"
            floor = f"  ↑{room.floor}" if room.floor else ""
            draw_text(f"{name}{floor}", under, size, _BAD if is_unreached else PLATE)


def _free_span(context: bpy.types.Context) -> tuple[float, float]:
    """From the toolbar to the sidebar, which lie over the viewport."""
    widths = {region.type: region.width for region in context.area.regions}
    return widths["TOOLS"], context.region.width - widths["UI"]


def _top_of(context: bpy.types.Context) -> np.ndarray:
    headers = sum(region.height for region in context.area.regions if region.type in ("HEADER", "TOOL_HEADER"))
    return np.array(
        [np.mean(_free_span(context)), context.region.height - headers - 24 * context.preferences.system.ui_scale]
    )


def _draw_verdict(context: bpy.types.Context, drawing: Any, review: ProofResult | None) -> None:
    size = 1.1 * _TEXT * context.preferences.system.ui_scale
    lines = []
    if review:
        is_sound = review.exhaustive and not review.traps
        lines.append(("  ·  ".join(review.summary), _BAD if not review.solvable else _GOOD if is_sound else _DOUBTFUL))
    if review and (drawing.mission.characters or drawing.mission.objectives or drawing.mission.deadline):
        lines.append(("This check leaves out the mission; press Tell the Mission to check it", PLATE))
    if drawing.awaited_key:
        lines.append((f"Click the room for {Key(drawing.awaited_key).definite}", PLATE))
    if drawing.patrolling >= 0:
        lines.append(("Click the rooms of the patrol in order, and press Esc", PLATE))
    if live.session.failure:
        lines.append(("The dungeon could not follow; the sidebar says why", _BAD))
    for row, (text, plate) in enumerate(lines):
        draw_text(text, _top_of(context) - np.array([0, 1.8 * size * row]), size, plate)


def _draw_pacing(context: bpy.types.Context, steps: list[PacingStep]) -> None:
    """A bar for each room of the solution, as high as its fight, with its reward below and its lock above."""
    scale = context.preferences.system.ui_scale
    left, right = _free_span(context)
    title = text_width("Pacing", _TEXT * scale) + 20 * scale
    width = min(_STEP * scale, (right - left - title - 40 * scale) / len(steps))
    middle, base = (left + right) / 2, 32 * scale
    draw_box((middle, base + 12 * scale), (title + width * len(steps) + 16 * scale, 72 * scale), PLATE)
    first = middle + (title - width * (len(steps) - 1)) / 2
    draw_text("Pacing", (first - (title + width) / 2, base + 10 * scale), _TEXT * scale, "")
    for number, step in enumerate(steps):
        x, height = first + number * width, _FIGHT_HEIGHTS[step.fight] * scale
        colour = "#e8594f" if step.fight == "boss" else "#c9d1db" if step.is_new else "#4b535e"
        draw_box((x, base + height / 2), (0.85 * width, height), colour)
        for key in map(Key, step.opens[:1]):
            draw_icon("lock", colour_of(key), (x - width / 2, base + 38 * scale), 8 * scale)
        for reward in step.rewards[:1]:
            kind, colour = (
                (TREASURE, TREASURE_COLOUR) if reward == TREASURE else (Key(reward).kind, colour_of(Key(reward)))
            )
            draw_icon(kind, colour, (x, base - 12 * scale), 8.5 * scale)
    goal = first + (len(steps) - 1) * width
    draw_icon("goal", LOOKS["goal"].colour, (goal, base + 20 * scale), 8 * scale)
