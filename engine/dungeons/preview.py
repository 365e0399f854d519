"""A dungeon's plan, and a view from a corner, drawn from its convex parts."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import shapely
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.patches import Patch
from matplotlib.path import Path as Outline

from ..arrays import Floats
from ..colours import INK
from ..figures import new_axes, new_figure, outline_of, save
from ..model.layout import Layout

_LABELLED_UP_TO = 150
_SEAM = 0.002
"""Metres by which outlines grow, so that those which touch become one."""
# Rows: to the right, up the page, and toward the eye.
_CORNER_VIEW = np.array([[0.819, 0.574, 0], [-0.369, 0.526, 0.766], [0.439, -0.628, 0.643]])


@dataclass(frozen=True)
class _Slab:
    hulls: list[Floats]
    colour: Floats

    @property
    def bottom(self) -> float:
        return float(self.hulls[0][:, 2].min())

    @property
    def middle(self) -> Floats:
        return np.concatenate(self.hulls).mean(axis=0)


def draw_dungeon_preview(layout: Layout, title: str, caption: str, path: Path) -> None:
    page = new_figure((16, 9), title, caption)
    floors = [placement.floor for placement in layout.placements]
    tints = colormaps["Spectral_r"](np.linspace(0.08, 0.85, max(max(floors) + 1, 3)))[:, :3]
    if len(tints) == 3:
        tints = np.array([[0.45, 0.65, 0.85], [0.95, 0.7, 0.36], [0.5, 0.75, 0.52]])
    parts = [
        _Slab(hulls, tints[floor] if placement.node is not None else 0.5 + 0.5 * tints[floor])
        for placement, floor in zip(layout.placements, floors, strict=True)
        for hulls in _by_height(placement.hulls)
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


def _by_height(hulls: Iterable[Floats]) -> list[list[Floats]]:
    """Hulls of one bottom and top are drawn as one shape, so that an L or a round room shows no seams."""
    groups = defaultdict(list)
    for hull in hulls:
        groups[round(hull[:, 2].min(), 2), round(hull[:, 2].max(), 2)].append(hull)
    return list(groups.values())


def _outline(hulls: Iterable[Floats]) -> Outline:
    shapes = [shapely.multipoints(hull[:, :2]).convex_hull for hull in hulls]
    return outline_of(shapely.union_all(shapely.buffer(shapes, _SEAM, join_style="mitre")))


def _draw_plan(axes: Axes, layout: Layout, parts: list[_Slab], line: float) -> None:
    parts = sorted(parts, key=lambda part: part.bottom)
    outlines, colours = [_outline(part.hulls) for part in parts], [part.colour for part in parts]
    axes.add_collection(PathCollection(outlines, facecolors=colours, edgecolors=INK, linewidths=line, alpha=0.92))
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


def _draw_corner_view(axes: Axes, parts: list[_Slab], line: float) -> None:
    """Each part is its dark silhouette under its lighter top, from the bottom up and from far to near."""
    outlines, colours = [], []
    for part in sorted(parts, key=lambda part: (round(part.bottom, 1), part.middle @ _CORNER_VIEW[2])):
        outlines.append(_outline(hull @ _CORNER_VIEW.T for hull in part.hulls))
        outlines.append(_outline(_top(hull) @ _CORNER_VIEW.T for hull in part.hulls))
        colours += [0.68 * part.colour, part.colour]
    axes.add_collection(PathCollection(outlines, facecolors=colours, edgecolors=INK, linewidths=line))


def _top(hull: Floats) -> Floats:
    """The highest of the corners that lie above one another."""
    upward = hull[np.argsort(hull[:, 2])].tolist()
    return np.array(list({(round(x, 4), round(y, 4)): (x, y, z) for x, y, z in upward}.values()))
