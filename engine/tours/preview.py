"""The picture of a tour: its path on the map, and coverage against distance."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from .. import figures
from ..maps.preview import MAP_WIDTH, draw_areas, frame, map_height
from .tour import Tour


def draw_tour_preview(tour: Tour, title: str, summary: str, path: Path) -> None:
    height = map_height(tour.mesh.floor.bounds)
    page = figures.new_figure((MAP_WIDTH + 1.2, height + 3.9), title, summary)
    _draw_route(figures.new_axes(page, 0.9, 2.95, MAP_WIDTH, height), tour)
    _draw_reveal(figures.new_axes(page, 0.9, 0.6, MAP_WIDTH, 1.8), tour)
    page.legend(loc="upper right", ncols=5, frameon=False, labelcolor=figures.MUTED, borderaxespad=1.2)
    figures.save(page, path)


def _draw_route(axes: Axes, tour: Tour) -> None:
    floor = tour.mesh.floor
    # Marks shrink as they crowd.
    weight = float(np.clip(12 / np.sqrt(len(tour.cameras)), 0.4, 1))
    axes.set_facecolor(figures.SOLID)
    draw_areas(axes, [floor], facecolor=figures.FLOOR, edgecolor=figures.INK, linewidth=weight)
    axes.plot(*tour.cameras.T, "D", color=figures.ORANGE, markersize=4.5 * weight, mew=0, label="Camera")
    axes.plot(*tour.path.T, color=figures.BLUE, linewidth=2 * weight, solid_joinstyle="round", label="Tour")
    axes.plot(*tour.observations[:5000].T, "o", color=figures.BLUE, markersize=4.5 * weight, mew=0, label="Look")
    for point, colour, marker, label in (
        (tour.path[0], figures.GREEN, "o", "Start"),
        (tour.path[-1], figures.RED, "s", "End"),
    ):
        axes.plot(*point, marker, color=colour, markersize=12 if marker == "o" else 9, mec="white", label=label)
    frame(axes, floor.bounds)


def _draw_reveal(axes: Axes, tour: Tour) -> None:
    distance, coverage = tour.reveal.T
    axes.fill_between(distance, coverage, step="post", color=figures.BLUE, alpha=0.12, linewidth=0)
    axes.step(distance, coverage, where="post", color=figures.BLUE, linewidth=1.8)
    axes.plot(distance[0], coverage[0], "o", color=figures.GREEN, clip_on=False, zorder=3)
    axes.plot(distance[-1], coverage[-1], "s", color=figures.RED, clip_on=False, zorder=3)
    axes.set(xlim=(0, tour.length or 1), ylim=(0, 1.05))
    axes.set_xlabel("Distance walked (m)", color=figures.MUTED)
    axes.set_ylabel("Floor seen", color=figures.MUTED)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(color=figures.SOLID, linewidth=0.5)
    axes.spines[["top", "right"]].set_visible(False)
