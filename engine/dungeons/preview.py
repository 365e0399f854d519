"""A dungeon's plan, and a view from a corner, drawn from its convex parts."""

from pathlib import Path

import numpy as np
import shapely
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.patches import Patch

from ..arrays import Floats
from ..colours import INK
from ..figures import new_axes, new_figure, save
from ..model.layout import Layout

_LABELLED_UP_TO = 150
# Rows: to the right, up the page, and toward the eye.
_CORNER_VIEW = np.array([[0.819, 0.574, 0], [-0.369, 0.526, 0.766], [0.439, -0.628, 0.643]])


def draw_dungeon_preview(layout: Layout, title: str, caption: str, path: Path) -> None:
    page = new_figure((16, 9), title, caption)
    floors = [placement.floor for placement in layout.placements]
    tints = colormaps["Spectral_r"](np.linspace(0.08, 0.85, max(max(floors) + 1, 3)))[:, :3]
    if len(tints) == 3:
        tints = np.array([[0.45, 0.65, 0.85], [0.95, 0.7, 0.36], [0.5, 0.75, 0.52]])
    parts = [
        (hull, tints[floor] if placement.node is not None else 0.5 + 0.5 * tints[floor], placement.node is not None)
        for placement, floor in zip(layout.placements, floors, strict=True)
        for hull in placement.hulls
    ]
    plan, corner = new_axes(page, 0.7, 0.5, 7.5, 7.4), new_axes(page, 8.4, 0.5, 7.3, 7.4)
    line = float(np.clip(4 / np.sqrt(len(layout.design.rooms)), 0.1, 0.8))
    _draw_plan(plan, layout, parts, line)
    _draw_corner_view(corner, parts, line / 2)
    shown = sorted(set(floors))[:12]
    keys = [Patch(facecolor=tuple(tints[floor]), label=f"Floor {floor + 1}") for floor in shown]
    page.legend(handles=keys, ncols=6, frameon=False, loc="upper right", bbox_to_anchor=(0.98, 0.97))
    for axes in (plan, corner):
        axes.set_aspect("equal", "datalim")
        axes.autoscale_view()
    corner.axis("off")
    save(page, path)


def _outline(points: Floats) -> Floats:
    return shapely.get_coordinates(shapely.multipoints(points[:, :2]).convex_hull)


def _draw_plan(axes: Axes, layout: Layout, parts: list[tuple[Floats, Floats, bool]], line: float) -> None:
    parts = sorted(parts, key=lambda part: part[0][:, 2].min())
    outlines, colours = [_outline(part[0]) for part in parts], [part[1] for part in parts]
    axes.add_collection(PolyCollection(outlines, facecolors=colours, edgecolors=INK, linewidths=line, alpha=0.92))
    doors = []
    for passage in layout.passages:
        for index, name in (layout.joints[passage[0]][:2], layout.joints[passage[-1]][2:]):
            placement = layout.placements[index]
            door = next(door for door in placement.module.connectors if door.name == name)
            ends = door.position + np.outer([-0.3, 0.3], door.frame[:, 1]) * layout.kit.unit
            doors.append(ends @ placement.matrix[:2, :3].T + placement.matrix[:2, 3])
    axes.add_collection(LineCollection(doors, colors="#b3261e", linewidths=3.5 * line))
    nodes = layout.design.rooms
    for node, room in zip(nodes if len(nodes) <= _LABELLED_UP_TO else (), layout.placements, strict=False):
        x, y, *_ = room.matrix @ [*room.module.centre, 1]
        text = f"{node.name[:14]}\n{node.label[:14]}".strip()
        axes.text(
            x, y, text, size=5 + 6 * line, color=INK, ha="center", va="center", linespacing=0.95, parse_math=False
        )


def _draw_corner_view(axes: Axes, parts: list[tuple[Floats, Floats, bool]], line: float) -> None:
    """Each part is its dark silhouette under its lighter top, from the bottom up and from far to near."""
    outlines, colours = [], []
    for hull, colour, _ in sorted(
        parts, key=lambda part: (round(part[0][:, 2].min(), 1), part[0].mean(axis=0) @ _CORNER_VIEW[2])
    ):
        seen, highest = hull @ _CORNER_VIEW.T, {}
        for point, place in sorted(zip(hull.tolist(), seen, strict=True), key=lambda pair: pair[0][2]):
            highest[round(point[0], 4), round(point[1], 4)] = place
        outlines += [_outline(seen), _outline(np.array(list(highest.values())))]
        colours += [0.68 * colour, colour]
    axes.add_collection(PolyCollection(outlines, facecolors=colours, edgecolors=INK, linewidths=line))
