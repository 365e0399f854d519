"""The picture of a map."""

from pathlib import Path
from typing import Any

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import PathPatch

from .. import figures
from ..colours import BLUE, FLOOR, GREEN, INK, ORANGE, PAPER, RED, ROOM_TINTS, SOLID
from ..model.plan import FloorPlan
from .load import LoadedMap
from .reading import Picture

MAP_WIDTH = 12.0
_MOST_DOTS = 3000
_MOST_NAMES = 80


def map_height(bounds: tuple[float, ...]) -> float:
    """The height in inches that suits a map MAP_WIDTH wide."""
    return float(np.clip(MAP_WIDTH * (bounds[3] - bounds[1]) / (bounds[2] - bounds[0]), 3, 9.5))


def frame(axes: Axes, bounds: tuple[float, ...]) -> None:
    """Centre these bounds in the axes, at the same scale in both directions."""
    box = axes.get_window_extent()
    low, high = np.reshape(bounds, (2, 2))
    size = np.array([box.width, box.height])
    half = size / 2 * 1.05 * ((high - low) / size).max()
    axes.set_xlim((low + high)[0] / 2 - half[0], (low + high)[0] / 2 + half[0])
    axes.set_ylim((low + high)[1] / 2 - half[1], (low + high)[1] / 2 + half[1])
    axes.ticklabel_format(useOffset=False, scilimits=(-4, 9))


def draw_areas(axes: Axes, areas: list[shapely.Polygon], **style: Any) -> None:
    if len(outline := figures.outline_of(areas)):
        axes.add_artist(PathPatch(outline, **style))


def draw_map_preview(loaded: LoadedMap, plan: FloorPlan, scale: float, title: str, summary: str, path: Path) -> None:
    """The outline over its picture, with a dot on each corner, and the areas not kept in orange.

    Rooms are tinted and numbered. Doors are red, and windows green.
    """
    floor, picture = loaded.map.floor, loaded.picture
    others = loaded.other_areas[:200]
    bounds = tuple(shapely.total_bounds([floor, *others]))
    if picture is not None:
        bounds = (0, 0, picture.image.width * scale, picture.image.height * scale)
    height = map_height(bounds)
    page = figures.new_figure((MAP_WIDTH + 1.2, height + 1.4), title, summary)
    axes = figures.new_axes(page, 0.9, 0.45, MAP_WIDTH, height)
    if picture is None:
        axes.set_facecolor(SOLID)
        draw_areas(axes, [floor], facecolor=FLOOR, linewidth=0)
    else:
        _draw_picture(axes, picture, bounds)
    draw_areas(axes, others, facecolor=ORANGE + "14", edgecolor=ORANGE, linewidth=0.5)
    _draw_rooms(axes, plan)
    draw_areas(axes, [floor], facecolor="none", edgecolor=BLUE, linewidth=1.1)
    corners = shapely.get_coordinates(floor)
    if len(corners) < _MOST_DOTS:
        axes.plot(*corners.T, ".", color=BLUE, markersize=4)
    frame(axes, bounds)
    figures.save(page, path)


def _draw_rooms(axes: Axes, plan: FloorPlan) -> None:
    for number, tint in enumerate(ROOM_TINTS):
        draw_areas(
            axes, [room.polygon for room in plan.rooms[number :: len(ROOM_TINTS)]], facecolor=tint + "44", linewidth=0
        )
    for kind, colour in (("door", RED), ("window", GREEN)):
        lines = [np.array(one.gap.ends) for one in plan.of_kind(kind)]
        axes.add_collection(LineCollection(lines, colors=colour, linewidths=3, zorder=3), autolim=False)
    for named in (room.named for room in plan.rooms) if len(plan.rooms) <= _MOST_NAMES else ():
        badge = {"boxstyle": "round", "facecolor": PAPER, "edgecolor": INK, "linewidth": 0.6}
        axes.text(
            *named.at,
            (named.name or named.id)[:20],
            size=9,
            color=INK,
            ha="center",
            va="center",
            bbox=badge,
            parse_math=False,
        )


def _draw_picture(axes: Axes, picture: Picture, bounds: tuple[float, ...]) -> None:
    small = picture.reduced(1400).convert("RGBA")
    axes.imshow(
        np.asarray(small), extent=(0, bounds[2], 0, bounds[3]), aspect="auto", alpha=0.8, interpolation="bilinear"
    )
