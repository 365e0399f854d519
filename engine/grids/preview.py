"""The pictures of grids: a map with its problems, and its measures among the published sets."""

from pathlib import Path

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from .. import figures
from ..arrays import Floats
from ..colours import BLUE, GREEN, INK, MUTED, ORANGE, RED
from ..maps.preview import MAP_WIDTH, frame, map_height
from .grid import Grid
from .published import LABELS, LINEAR, PUBLISHED, values_of
from .result import Metrics
from .settings import TERRAINS

_FAMILIES = {"Games": GREEN, "Rooms": ORANGE, "Mazes": RED, "Random": MUTED}


def draw_grid(
    grid: Grid,
    title: str,
    summary: str,
    path: Path,
    way: Floats | None = None,
    heat: Floats | None = None,
    scale: tuple[str, str] = ("Low", "High"),
) -> None:
    """`way` is a path to draw on it, as (N, 2) x and y."""
    palette, (rows, columns) = np.zeros((256, 3), np.uint8), grid.cells.shape
    for _, letters, colour, _ in TERRAINS:
        palette[list(letters.encode())] = np.multiply(to_rgb(colour), 255)
    bounds = (-0.5, -0.5, columns - 0.5, rows - 0.5)
    page = figures.new_figure((MAP_WIDTH + 1.2, map_height(bounds) + 1.4), title, summary)
    axes = figures.new_axes(page, 0.9, 0.45, MAP_WIDTH, map_height(bounds))
    down, across = 1 + rows // 2049, 1 + columns // 2049
    axes.imshow(palette[grid.cells[::down, ::across]], extent=(-0.5, bounds[2], bounds[3], -0.5), aspect="auto")
    if heat is not None:
        extent = -0.5, bounds[2], bounds[3], -0.5
        tints = axes.imshow(heat[::down, ::across], "YlOrBr_r", vmin=-0.3, vmax=1.25, extent=extent, aspect="auto")
        bar = page.colorbar(
            tints, figures.new_axes(page, MAP_WIDTH - 2.1, map_height(bounds) + 0.85, 3, 0.14), orientation="horizontal"
        )
        bar.ax.set_xlim(0, 1)
        bar.set_ticks([0, 1], labels=scale)
    if way is not None and len(way):
        axes.plot(*way.T, color=BLUE, linewidth=2)
        for point, colour in ((way[0], GREEN), (way[-1], RED)):
            axes.plot(*point, "o", color=colour, markersize=10, mec="white")
    frame(axes, bounds)
    axes.invert_yaxis()
    axes.locator_params(integer=True, min_n_ticks=1)
    figures.save(page, path)


def draw_comparison(own: list[Metrics], nearest: str, title: str, summary: str, path: Path) -> None:
    """A line for each measure, with the published sets in rows by family, and these maps as upright strokes."""
    page, published, values = (
        figures.new_figure((13.2, 10.4), title, summary),
        values_of(list(PUBLISHED.values())),
        values_of(own),
    )
    families = [name.partition("-")[0] if "-" in name else "Games" for name in PUBLISHED]
    for column, (name, label) in enumerate(LABELS.items()):
        axes = figures.new_axes(page, 2.3, 8.35 - 1.3 * column, 10.4, 0.92)
        if name not in LINEAR:
            axes.set_xscale("log")
            axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        for row, (family, colour) in enumerate(_FAMILIES.items()):
            sets = np.flatnonzero(np.array(families) == family)
            axes.plot(
                published[sets, column], np.full(len(sets), -row), "o", color=colour, markersize=6, mew=0, label=family
            )
        for place, index in enumerate(
            sorted(np.flatnonzero(np.array(families) == "Games"), key=lambda one: np.nan_to_num(published[one, column]))
        ):
            if not np.isnan(published[index, column]):
                axes.text(
                    published[index, column],
                    0.85 + 1.05 * (place % 2),
                    list(PUBLISHED)[index],
                    size=7.5,
                    ha="center",
                    color=GREEN,
                )
        ringed = list(PUBLISHED).index(nearest)
        axes.plot(
            published[ringed, column],
            -list(_FAMILIES).index(families[ringed]),
            "o",
            color="none",
            mec=INK,
            markersize=12,
            label=f"Nearest: {nearest}",
        )
        axes.vlines(values[:, column], -3.7, 3, BLUE, linewidth=2, alpha=max(len(own) ** -0.5, 0.1), label="Yours")
        axes.set(ylim=(-3.7, 3), yticks=[])
        axes.set_ylabel(
            label + "\n(too small to tell)" * bool(np.isnan(values[:, column]).all()),
            rotation=0,
            ha="right",
            va="center",
            color=INK,
        )
        axes.xaxis.set(major_formatter=StrMethodFormatter("{x:,g}"), minor_formatter=NullFormatter())
        axes.spines[["top", "right", "left"]].set_visible(False)
    page.legend(
        *axes.get_legend_handles_labels(),
        loc="upper right",
        ncols=6,
        frameon=False,
        labelcolor=MUTED,
        columnspacing=1,
    )
    figures.save(page, path)
