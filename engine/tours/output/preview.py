"""The pictures of a tour: its path on a plan of each storey, with coverage against distance; and its heat maps."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import shapely
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from ... import figures
from ...arrays import Floats, as_pairs
from ...colours import BLUE, FLOOR, GREEN, INK, MUTED, ORANGE, RED, SOLID
from ...maps.model import Map, polygons_of
from ...maps.preview import MAP_WIDTH, draw_areas, frame, map_height
from ..places import Places
from ..settings import GUARD_COLOURS
from ..tour import Tour
from ..walkthrough.exposure import Exposure

Patches = Sequence[tuple[shapely.Polygon, float]]
_MOST_STOREYS, _MOST_MARKS, _PURPLE, _GAP = 6, 5000, "#9c5bd6", 0.55


class _Plans:
    """A plan for each storey, in one column or two. A point goes on the plan whose height is nearest."""

    def __init__(self, level: Map, bounds: tuple[float, ...], columns: int = 0) -> None:
        self.level, self.bounds, found = level, bounds, list[float]()
        self.layer_heights = [
            0.0 if layer.heights is None else float(np.median(layer.heights.values)) for layer in level.layers
        ]
        areas = shapely.area([layer.floor for layer in level.layers])
        for index in np.argsort(-areas):
            is_apart = all(abs(self.layer_heights[index] - other) > 1.25 * level.eye_height for other in found)
            if is_apart and len(found) < _MOST_STOREYS and areas[index] >= min(areas.max(), 4 * level.eye_height**2):
                found.append(self.layer_heights[index])
        self.heights = np.sort(found)
        self.columns = columns or min(len(found), 2 if bounds[2] - bounds[0] < 2 * (bounds[3] - bounds[1]) else 1)
        self.width = (MAP_WIDTH + _GAP) / self.columns - _GAP
        self.row_height = (
            min(map_height(bounds) * self.width / MAP_WIDTH * (1.25 if self.columns > 1 else 1), 9.5) + _GAP
        )

    def storey(self, heights: Floats | float) -> np.ndarray:
        return np.abs(np.asarray(heights)[..., None] - self.heights).argmin(axis=-1)

    def axes(self, page: "figures.Figure", place: int, storey: int, title: str = "") -> Axes:
        row, column = divmod(place, self.columns)
        bottom = page.get_size_inches()[1] - 0.75 - (row + 1) * self.row_height + 0.05
        axes = figures.new_axes(page, 0.9 + column * (self.width + _GAP), bottom, self.width, self.row_height - _GAP)
        axes.set_facecolor(SOLID)
        names = ["" if self.level.is_flat else f"Floor at {round(self.heights[storey], 1) + 0:g} m", title]
        axes.set_title(": ".join(filter(None, names)), loc="left", size=10, color=MUTED, pad=3)
        frame(axes, self.bounds)
        return axes


def draw_tour_preview(tour: Tour, unreached: Patches, title: str, summary: str, path: Path) -> None:
    level = tour.sight.level
    plans = _Plans(level, level.bounds)
    rows = -(-len(plans.heights) // plans.columns)
    page = figures.new_figure((MAP_WIDTH + 1.2, rows * plans.row_height + 3.6), title, summary)
    for storey in range(len(plans.heights)):
        axes = plans.axes(page, storey, storey)
        _draw_floor(axes, tour, unreached, plans, storey)
        _draw_route(axes, tour, plans, storey)
    _draw_reveal(figures.new_axes(page, 0.9, 0.6, MAP_WIDTH, 1.8), tour)
    keys, _ = axes.get_legend_handles_labels()
    keys += [Patch(color=RED, alpha=0.6, label="Unseen")] * (tour.coverage < 1)
    keys += [Patch(color=_PURPLE, alpha=0.6, label="Out of reach")] * bool(unreached)
    page.legend(
        handles=keys,
        loc="upper right",
        ncols=8,
        frameon=False,
        labelcolor=MUTED,
        borderaxespad=1.2,
        columnspacing=1,
        handletextpad=0.3,
        handlelength=1.4,
    )
    figures.save(page, path)


def draw_heat_maps(level: Map, exposure: Exposure, title: str, path: Path) -> None:
    plans = _Plans(level, level.bounds, 2)
    size = (MAP_WIDTH + 1.2, len(plans.heights) * plans.row_height + 1.9)
    page, storeys = (
        figures.new_figure(size, title, "Dark floor is seen late, or only in passing"),
        plans.storey(exposure.triangles[:, 0, 2]),
    )
    kinds = ("First seen", exposure.first_seen, "viridis_r"), ("In sight", exposure.in_sight, "viridis")
    for column, (name, values, scheme) in enumerate(kinds):
        values = np.where(np.isfinite(exposure.first_seen), values, np.nan)
        for storey in range(len(plans.heights)):
            own, colours = storeys == storey, colormaps[scheme].with_extremes(bad=RED)
            tiles = PolyCollection(
                list(exposure.triangles[own, :, :2]), array=values[own], cmap=colours, antialiased=False, linewidth=0
            )
            tiles.set_clim(0, np.nanmax(values) or 1)
            plans.axes(page, 2 * storey + column, storey, name).add_collection(tiles, autolim=False)
        bar = figures.new_axes(page, 0.9 + column * (plans.width + _GAP), 0.6, plans.width, 0.15)
        page.colorbar(tiles, bar, orientation="horizontal").set_label(f"{name} (s)", color=MUTED)
    figures.save(page, path)


def _weight(tour: Tour) -> float:
    """Marks shrink as they crowd."""
    return float(np.clip(12 / np.sqrt(len(tour.cameras)), 0.4, 1))


def _draw_floor(axes: Axes, tour: Tour, unreached: Patches, plans: _Plans, storey: int) -> None:
    layers, own = plans.level.layers, np.flatnonzero(plans.storey(np.array(plans.layer_heights)) == storey)
    if not plans.level.is_flat:
        draw_areas(
            axes, polygons_of(shapely.union_all([layer.floor for layer in layers])), facecolor="#d5d9de", linewidth=0
        )
    patches = [patch for patch, height in unreached if plans.storey(height) == storey]
    draw_areas(axes, patches, facecolor=_PURPLE + "80", linewidth=0)
    floor = polygons_of(shapely.union_all([layers[index].floor for index in own]))
    draw_areas(axes, floor, facecolor=FLOOR, linewidth=0)
    for index in own[np.abs(np.array(plans.layer_heights)[own] - plans.heights[storey]) > plans.level.eye_height / 6]:
        draw_areas(axes, polygons_of(layers[index].floor), facecolor="#b89a6450", linewidth=0)
    unseen = [part for index in own for part in polygons_of(tour.unseen[index])]
    draw_areas(axes, unseen, facecolor=RED + "99", edgecolor=RED, linewidth=0.6)
    draw_areas(axes, floor, facecolor="none", edgecolor=INK, linewidth=_weight(tour) / plans.columns)


def _draw_route(axes: Axes, tour: Tour, plans: _Plans, storey: int) -> None:
    weight = _weight(tour) / plans.columns**0.4

    def mark(spots: Places, marker: str, colour: str, size: float, label: str | None, edge: float = 0) -> None:
        here = as_pairs(spots["at"][plans.storey(spots["z"]) == storey][:_MOST_MARKS])
        axes.plot(*here.T, marker, color=colour, markersize=size, mew=edge, mec="white", label=label, zorder=3)

    def rays(spots: Places, headings: Floats, colour: str) -> None:
        own = plans.storey(spots["z"]) == storey
        ends = spots["at"][own, None] + np.outer(np.exp(1j * headings[own]), [0, 0.012 * weight * tour.ground.extent])
        axes.add_collection(
            LineCollection(list(as_pairs(ends[:_MOST_MARKS])), colors=colour, linewidths=weight), autolim=False
        )

    mark(tour.fixed_cameras.places, "D", ORANGE, 4.5 * weight, "Camera")
    for number, patrol in enumerate(tour.patrols):
        colour, points = GUARD_COLOURS[number % len(GUARD_COLOURS)], as_pairs(patrol.path["at"])
        is_here = np.convolve(plans.storey(patrol.path["z"]) == storey, [1, 1, 1])[1:-1] > 0
        line = np.where(is_here[:, None], points, np.nan)
        axes.plot(
            *line.T, color=colour, linewidth=2 * weight, solid_joinstyle="round", label=None if number else "Tour"
        )
        mark(patrol.looks, "o", colour, 4.5 * weight, None if number else "Look")
        if tour.spread < 2 * np.pi:
            rays(patrol.looks, patrol.headings, colour)
    if tour.spread < 2 * np.pi:
        rays(tour.fixed_cameras.places, tour.fixed_cameras.headings, ORANGE)
    if len(tour.visits):
        mark(tour.visits, "*", INK, 15, "Visit", 1)
    mark(np.array([patrol.path[0] for patrol in tour.patrols]), "o", GREEN, 12, "Start", 1)
    mark(np.array([patrol.path[-1] for patrol in tour.patrols]), "s", RED, 7, "End", 1)


def _draw_reveal(axes: Axes, tour: Tour) -> None:
    distance, coverage = tour.reveal.T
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
