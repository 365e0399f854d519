"""A design as one viewport shows it: where each room is, in the world and in pixels, and what is under the mouse."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import bpy
import numpy as np
from bpy_extras.view3d_utils import region_2d_to_origin_3d, region_2d_to_vector_3d

from ...engine.arrays import Floats
from ..scene.as_built import built_rooms
from ..scene.results import results_of
from .documents import drawing_of

TOOL = "levelsmith.design"
# In pixels: the radius of a room, at its largest and where rooms are crowded, and the reach of a passage.
_RADIUS = 15
_LEAST_RADIUS = 6
_PASSAGE_REACH = 9
RING = 1.85
"""In radii of a room. A drag from between its disc and this ring draws a passage."""
_TWINS_APART = 2.4
_FARTHEST = 5000
"""In metres. A click near the horizon means nothing."""


class Target(NamedTuple):
    kind: Literal["room", "ring", "passage", "ground"]
    number: int = -1


@dataclass
class Pointing:
    """What the mouse is doing. It is no part of the design, and so not of undo."""

    hovered: Target = Target("ground")
    dragged: Target | None = None
    mouse: tuple[float, float] = (0, 0)
    typed: str | None = None
    """The name of the selected room, while it is being typed."""
    shown_rooms: list[str] = field(default_factory=list)
    shown_doors: list[str] = field(default_factory=list)
    """The ids that a piece of advice is about."""


pointing = Pointing()


def is_drawing(context: bpy.types.Context) -> bool:
    """Whether the editor is the viewport's tool."""
    tool: Any = (
        context.workspace and context.mode == "OBJECT" and context.workspace.tools.from_space_view3d_mode("OBJECT")
    )
    return bool(tool) and tool.idname == TOOL


def room_places(scene: bpy.types.Scene, design: bpy.types.Object) -> Floats:
    """(rooms, 3), in the scene's units. A room shows where it is built, until it is dragged elsewhere."""
    drawing = drawing_of(design)
    built = built_rooms(next((one for one, _ in results_of(scene, "dungeon", design)[-1:]), None))
    places = []
    for room in drawing.rooms:
        x, y = room.position
        own = built.get(room.id)
        if own and own.position and abs(own.position[0] - x) + abs(own.position[1] - y) < 1e-5 * (1 + abs(x) + abs(y)):
            places.append(own.centre)
        else:
            places.append([x * drawing.scale, y * drawing.scale, own.centre[2] if own else 0.0])
    return np.reshape(places, (-1, 3)) / scene.unit_settings.scale_length


class DesignView:
    """
    pixels    (rooms, 2)        where each room is in the region
    is_seen   (rooms,)          false behind the eye
    lines     (passages, 3, 2)  the first room, the middle and the second. Twins bend apart
    """

    def __init__(self, context: bpy.types.Context, design: bpy.types.Object) -> None:
        self._region, self._view = context.region, context.region_data
        self._scale = context.scene.unit_settings.scale_length
        drawing = drawing_of(design)
        self.places = room_places(context.scene, design)
        clip = np.column_stack([self.places, np.ones(len(self.places))]) @ np.array(self._view.perspective_matrix).T
        self.is_seen = clip[:, 3] > 1e-6
        size = np.array([self._region.width, self._region.height])
        self.pixels = (clip[:, :2] / np.maximum(clip[:, 3:], 1e-6) + 1) / 2 * size
        if pointing.dragged and pointing.dragged.kind == "room" and pointing.dragged.number < len(self.pixels):
            self.pixels[pointing.dragged.number] = pointing.mouse

        numbers = {room.id: number for number, room in enumerate(drawing.rooms)}
        self.ends = np.array([(numbers[one.first], numbers[one.second]) for one in drawing.passages], int).reshape(
            -1, 2
        )
        self.ui_scale = context.preferences.system.ui_scale or 1.0
        lengths = np.linalg.norm(self.pixels[self.ends[:, 0]] - self.pixels[self.ends[:, 1]], axis=1)
        usual = np.median(lengths) / 4.5 if len(lengths) else np.inf
        self.radius = float(np.clip(usual, _LEAST_RADIUS * self.ui_scale, _RADIUS * self.ui_scale))
        self.lines = self._lines()

    def _lines(self) -> Floats:
        first, second = self.pixels[self.ends.T]
        middles = (first + second) / 2
        twins: dict[frozenset[int], list[int]] = {}
        for number, ends in enumerate(self.ends.tolist()):
            twins.setdefault(frozenset(ends), []).append(number)
        for numbers in (own for own in twins.values() if len(own) > 1):
            along = second[numbers[0]] - first[numbers[0]]
            left = along[::-1] * (-1, 1) / max(np.linalg.norm(along), 1e-6)
            middles[numbers] += (
                np.outer(np.arange(len(numbers)) - (len(numbers) - 1) / 2, left) * _TWINS_APART * self.radius
            )
        return np.stack([first, middles, second], axis=1)

    def target_at(self, mouse: tuple[float, float], but: int = -1) -> Target:
        distances = np.where(self.is_seen, np.linalg.norm(self.pixels - mouse, axis=1), np.inf)
        distances[but : but + 1 if but >= 0 else 0] = np.inf
        if len(distances) and distances.min() <= self.radius:
            return Target("room", int(distances.argmin()))
        # A passage's icons stand at its middle, which may lie within a ring.
        to_middles = np.linalg.norm(self.lines[:, 1] - mouse, axis=1)
        if len(distances) and distances.min() <= RING * self.radius and not (to_middles < 0.8 * self.radius).any():
            return Target("ring", int(distances.argmin()))
        starts, along = self.lines[:, :2], np.diff(self.lines, axis=1)
        shares = (((mouse - starts) * along).sum(axis=2) / np.maximum((along**2).sum(axis=2), 1e-9)).clip(0, 1)
        distances = np.linalg.norm(starts + shares[..., None] * along - mouse, axis=2).min(axis=1)
        distances[~self.is_seen[self.ends].all(axis=1)] = np.inf
        if len(distances) and distances.min() <= max(_PASSAGE_REACH * self.ui_scale, 0.8 * self.radius):
            return Target("passage", int(distances.argmin()))
        return Target("ground")

    def ground_at(self, mouse: Any, level_with: int = -1) -> tuple[float, float] | None:
        """In metres, at the height of this room or else of the nearest. None if the view does not look down on that."""
        if level_with < 0 and len(self.pixels):
            level_with = int(np.linalg.norm(self.pixels - mouse, axis=1).argmin())
        height = self.places[level_with, 2] if level_with >= 0 else 0.0
        eye = np.array(region_2d_to_origin_3d(self._region, self._view, mouse))
        way = np.array(region_2d_to_vector_3d(self._region, self._view, mouse))
        if abs(way[2]) < 0.02:
            return None
        distance = (height - eye[2]) / way[2]
        if self._view.is_perspective and not 0 < distance * self._scale < _FARTHEST:
            return None
        x, y, _ = ((eye + distance * way) * self._scale).tolist()
        return x, y
