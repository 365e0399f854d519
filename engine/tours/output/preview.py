"""The pictures of a tour: its path on a plan of each storey, with coverage against distance; and its heat maps."""

from pathlib import Path

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from ... import figures
from ...arrays import Floats, as_pairs, as_points
from ...colours import BLUE, GREEN, INK, MUTED, ORANGE, RED, SOLID
from ...maps.preview import MAP_WIDTH, frame, map_height
from ..places import with_heights
from ..settings import GUARD_COLOURS
from ..tour import Tour
from ..touring import Toured
from ..walkthrough.exposure import Exposure
from .floor_drawing import OUT_OF_REACH, draw_floor, storeys_of
from .result import TourResult

_MOST_MARKS = 5000
_GAP = 0.55
"""In inches."""


class _Plans:
    """A plan for each storey, in one column or two."""

    def __init__(self, toured: Toured, columns: int = 0) -> None:
        self.bounds = left, bottom, right, top = toured.result.floor.bounds
        self.storeys = storeys_of(toured.tour)
        self._is_titled = toured.result.floor.storeys is not None and len(self.storeys) > 1
        self.is_narrow = isinstance(toured.tour, Tour) and toured.tour.spread < 2 * np.pi
        """Whether the field of view is."""
        self.columns = columns or min(len(self.storeys), 2 if right - left < 2 * (top - bottom) else 1)
        self.width = (MAP_WIDTH + _GAP) / self.columns - _GAP
        height = map_height(self.bounds) * self.width / MAP_WIDTH * (1.25 if self.columns > 1 else 1)
        self.row_height = min(height, 9.5) + _GAP

    def axes(self, page: "figures.Figure", place: int, storey: int, title: str = "") -> Axes:
        row, column = divmod(place, self.columns)
        bottom = page.get_size_inches()[1] - 0.75 - (row + 1) * self.row_height + 0.05
        axes = figures.new_axes(page, 0.9 + column * (self.width + _GAP), bottom, self.width, self.row_height - _GAP)
        axes.set_facecolor(SOLID)
        names = [self.storeys.title(storey) * self._is_titled, title]
        axes.set_title(": ".join(filter(None, names)), loc="left", size=10, color=MUTED, pad=3)
        frame(axes, self.bounds)
        return axes


def draw_tour_preview(toured: Toured, title: str, summary: str, path: Path) -> None:
    result, plans = toured.result, _Plans(toured)
    rows = -(-len(plans.storeys) // plans.columns)
    page = figures.new_figure((MAP_WIDTH + 1.2, rows * plans.row_height + 3.6), title, summary)
    for storey in range(len(plans.storeys)):
        axes = plans.axes(page, storey, storey)
        draw_floor(axes, toured, plans.storeys, storey, _weight(result) / plans.columns)
        _draw_route(axes, result, plans, storey)
    _draw_reveal(figures.new_axes(page, 0.9, 0.6, MAP_WIDTH, 1.8), result)
    keys, _ = axes.get_legend_handles_labels()
    keys += [Patch(color=RED, alpha=0.6, label="Unseen")] * (result.coverage < 1)
    keys += [Patch(color=OUT_OF_REACH, alpha=0.6, label="Out of reach")] * bool(
        result.floor.storeys and result.floor.storeys.unreached
    )
    page.legend(
        handles=keys,
        loc="upper right",
        ncols=9,
        frameon=False,
        labelcolor=MUTED,
        borderaxespad=1.2,
        columnspacing=1,
        handletextpad=0.3,
        handlelength=1.4,
    )
    figures.save(page, path)


def draw_heat_maps(toured: Toured, exposure: Exposure, title: str, path: Path) -> None:
    plans = _Plans(toured, 2)
    size = (MAP_WIDTH + 1.2, len(plans.storeys) * plans.row_height + 1.9)
    page, storeys = (
        figures.new_figure(size, title, "Dark floor is seen late, or only in passing"),
        plans.storeys.of(exposure.triangles[:, 0, 2]),
    )
    kinds = ("First seen", exposure.first_seen, "viridis_r"), ("In sight", exposure.in_sight, "viridis")
    for column, (name, values, scheme) in enumerate(kinds):
        values = np.where(np.isfinite(exposure.first_seen), values, np.nan)
        for storey in range(len(plans.storeys)):
            own, colours = storeys == storey, colormaps[scheme].with_extremes(bad=RED)
            tiles = PolyCollection(
                list(exposure.triangles[own, :, :2]), array=values[own], cmap=colours, antialiased=False, linewidth=0
            )
            tiles.set_clim(0, np.nanmax(values) or 1)
            plans.axes(page, 2 * storey + column, storey, name).add_collection(tiles, autolim=False)
        bar = figures.new_axes(page, 0.9 + column * (plans.width + _GAP), 0.6, plans.width, 0.15)
        page.colorbar(tiles, bar, orientation="horizontal").set_label(f"{name} (s)", color=MUTED)
    figures.save(page, path)


def _weight(result: TourResult) -> float:
    """Marks shrink as they crowd."""
    return float(np.clip(12 / np.sqrt(len(result.cameras)), 0.4, 1))


def _draw_route(axes: Axes, result: TourResult, plans: _Plans, storey: int) -> None:
    weight = _weight(result) / plans.columns**0.4
    extent = max(np.ptp(np.reshape(plans.bounds, (2, 2)), axis=0))

    def are_here(points: Floats) -> np.ndarray:
        return plans.storeys.of(with_heights(points)[:, 2]) == storey

    def mark(points: Floats, marker: str, colour: str, size: float, label: str | None, edge: float = 0) -> None:
        here = points[are_here(points)][:_MOST_MARKS, :2]
        axes.plot(*here.T, marker, color=colour, markersize=size, mew=edge, mec="white", label=label, zorder=3)

    def rays(points: Floats, headings: Floats, colour: str) -> None:
        own = are_here(points)
        ways = np.outer(np.exp(1j * np.radians(headings[own])), [0, 0.012 * weight * extent])
        ends = as_pairs(as_points(points[own, :2])[:, None] + ways)
        axes.add_collection(LineCollection(list(ends[:_MOST_MARKS]), colors=colour, linewidths=weight), autolim=False)

    mark(result.cameras, "D", ORANGE, 4.5 * weight, "Camera")
    for number, guard in enumerate(result.guards):
        colour = GUARD_COLOURS[number % len(GUARD_COLOURS)]
        is_here = np.convolve(are_here(guard.path), [1, 1, 1])[1:-1] > 0
        line = np.where(is_here[:, None], guard.path[:, :2], np.nan)
        links = [one.last for one in guard.moves or () if one.move == "link"]
        for last in links:
            axes.plot(*line[last - 1 : last + 1].T, ":", color=colour, linewidth=weight)
        line = np.insert(line, links, np.nan, axis=0) if links else line
        axes.plot(
            *line.T, color=colour, linewidth=2 * weight, solid_joinstyle="round", label=None if number else "Tour"
        )
        mark(guard.observations, "o", colour, 4.5 * weight, None if number else "Look")
        if plans.is_narrow:
            rays(guard.observations, guard.headings, colour)
    if plans.is_narrow:
        rays(result.cameras, result.camera_headings, ORANGE)
    if len(result.visits):
        mark(result.visits, "*", INK, 15, "Visit", 1)
    mark(np.array([guard.path[0] for guard in result.guards]), "o", GREEN, 12, "Start", 1)
    mark(np.array([guard.path[-1] for guard in result.guards]), "s", RED, 7, "End", 1)
    if result.viewpoints:
        points = np.array([one.position for one in result.viewpoints])
        mark(points, "o", INK, 13, "Viewpoint", 1)
        for number in np.flatnonzero(are_here(points)).tolist():
            axes.text(
                points[number, 0],
                points[number, 1],
                str(number + 1),
                color="white",
                size=8,
                weight="bold",
                ha="center",
                va="center",
            )


def _draw_reveal(axes: Axes, result: TourResult) -> None:
    distance, coverage = result.reveal.T
    axes.fill_between(distance, coverage, step="post", color=BLUE, alpha=0.12, linewidth=0)
    axes.step(distance, coverage, where="post", color=BLUE, linewidth=1.8)
    axes.plot(distance[0], coverage[0], "o", color=GREEN, clip_on=False, zorder=3)
    axes.plot(distance[-1], coverage[-1], "s", color=RED, clip_on=False, zorder=3)
    axes.set(xlim=(0, distance[-1] or 1), ylim=(0, 1.05))
    axes.set_xlabel("Distance walked (m)", color=MUTED)
    axes.set_ylabel("Floor seen", color=MUTED)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(color=SOLID, linewidth=0.5)
    axes.spines[["top", "right"]].set_visible(False)
