"""The picture of a terrain: a shaded map beside its region graph."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import FancyArrowPatch
from PIL import Image

from .. import figures
from ..colours import INK, MUTED, SOLID
from .grid import resized
from .model import Terrain
from .result import TerrainResult
from .surface import Surface

_MOST_NAMES = 45
_PIXELS = 900


def shaded(terrain: Terrain, surface: Surface) -> np.ndarray:
    """(rows, columns, 3) bytes, lit from the north-west."""
    stride = max(1, terrain.grid.size // _PIXELS)
    height, water = resized(terrain.height[::stride, ::stride], _PIXELS), terrain.water[::stride, ::stride]
    down, across = np.gradient(height, terrain.grid.extent / _PIXELS)
    light = (0.75 + 0.6 * (down + across)) / np.sqrt(1 + down**2 + across**2) / 0.75
    dry = 1 - np.clip(resized(water, _PIXELS), 0, 1)
    colours = Image.fromarray(surface.colours).resize((_PIXELS, _PIXELS), Image.Resampling.BILINEAR)
    return np.clip(np.asarray(colours) * (1 + 0.6 * dry * (light.clip(0) - 1))[..., None], 0, 255).astype(np.uint8)


def draw_terrain_preview(
    terrain: Terrain, surface: Surface, result: TerrainResult, title: str, summary: str, path: Path
) -> None:
    page = figures.new_figure((13.4, 10.2), title, summary)
    page.figimage(shaded(terrain, surface), 60, 25, zorder=-1)
    axes = figures.new_axes(page, 0.6, 0.25, 9, 9)
    axes.set(xlim=(0, terrain.grid.size - 1), ylim=(terrain.grid.size - 1, 0))
    axes.set_axis_off()
    axes.add_collection(
        LineCollection([road.path[:, ::-1] for road in terrain.roads], colors="#5a3b1e", linewidths=1.1)
    )
    if result.journey:
        rows, columns = terrain.grid.to_cells(result.journey.keys[:, 1:3]).T
        axes.plot(columns, rows, color="#ffe14d", linewidth=1.4, dashes=(3, 2))
    for row, column in (entrance.cell for entrance in result.entrances):
        axes.plot(column, row, "^", color=INK, mec="white", markersize=11)
    if len(terrain.graph.regions) <= _MOST_NAMES:
        label = {"boxstyle": "round,pad=0.15", "facecolor": "#00000060", "linewidth": 0}
        for region, (row, column) in list(zip(terrain.graph.regions, terrain.anchors, strict=True))[1:]:
            axes.text(
                column, row, region.name, color="white", size=8, ha="center", va="bottom", bbox=label, parse_math=False
            )
    _draw_graph(figures.new_axes(page, 9.9, 0.25, 3.3, 9), terrain)
    figures.save(page, path)


def _draw_graph(axes: Axes, terrain: Terrain) -> None:
    """An indented tree, with an arc for each link."""
    shown = terrain.graph.regions[:_MOST_NAMES]
    depths: list[int] = []
    branches = []
    for region in shown:
        depths.append(0 if region.parent is None else depths[region.parent] + 1)
        axes.text(depths[-1] + 0.35, region.id, region.name, va="center", size=10, color=INK, parse_math=False)
        if region.parent is not None:
            branches.append([(depths[-1] - 1, region.parent), (depths[-1] - 1, region.id), (depths[-1], region.id)])
    axes.add_collection(LineCollection(branches, colors=SOLID, zorder=0))
    tints = [terrain.world.types[region.type].colours for region in shown]
    axes.scatter(depths, range(len(shown)), 70, [stops[len(stops) // 2][1][:3] for stops in tints])
    edge = max(depths) + 3.4
    for first, second in (link for link in terrain.graph.links if max(link) < len(shown)):
        bend = f"arc3,rad={-min(0.6, 3 / (second - first))}"
        axes.add_artist(
            FancyArrowPatch(
                (edge, first), (edge, second), arrowstyle="<->", connectionstyle=bend, color="#8a5a2b", mutation_scale=8
            )
        )
    if more := len(terrain.graph.regions) - len(shown):
        axes.text(0, len(shown), f"and {more:,} more", va="center", color=MUTED)
    axes.set(xlim=(-0.4, edge + 2), ylim=(max(len(shown) + 0.5, 28), -0.6))
    axes.set_axis_off()
