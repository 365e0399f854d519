"""A sheet of a kit's modules from above, with their convex parts and connectors."""

import math
from pathlib import Path

import numpy as np
import shapely
from matplotlib import colormaps
from matplotlib.patches import Patch

from ...colours import INK
from ...figures import new_axes, new_figure, save
from ...model.kit import Kit

_MOST_SHOWN = 60
_TINTS = {"room": "#9dbfe0", "corridor": "#f3d3a2", "cap": "#c9c9c9"}


def draw_kit_preview(kit: Kit, caption: str, path: Path) -> None:
    page, modules = new_figure((16, 9), kit.name, caption), kit.modules[:_MOST_SHOWN]
    plugs = sorted({connector.plug for module in modules for connector in module.connectors})
    colours = {plug: colormaps["Set1"](number % 9) for number, plug in enumerate(plugs)}
    columns = math.ceil(math.sqrt(2 * len(modules)))
    width, height = 15 / columns, 7.7 / math.ceil(len(modules) / columns)
    for number, module in enumerate(modules):
        row, column = divmod(number, columns)
        axes = new_axes(page, 0.5 + column * width, 7.9 - (row + 1) * height, 0.95 * width, height - 0.35)
        for hull in module.hulls:
            outline = shapely.get_coordinates(shapely.multipoints(hull[:, :2]).convex_hull)
            axes.fill(*outline.T, facecolor=_TINTS[module.role], edgecolor=INK, linewidth=0.8)
        reach = max(float(np.ptp(module.box, axis=0)[:2].max()), kit.unit)
        for connector in module.connectors:
            ends = connector.position + np.outer([0, 0.16 * reach], connector.frame[:, 0])
            axes.plot(*ends.T[:2], color=colours[connector.plug], marker="o", markevery=[0], markersize=5, linewidth=2)
        x, y, _ = module.centre
        axes.set(xlim=(x - 0.7 * reach, x + 0.7 * reach), ylim=(y - 0.7 * reach, y + 0.7 * reach), aspect="equal")
        size = " × ".join(f"{side:.3g}" for side in np.ptp(module.box, axis=0))
        title = f"{module.name[:28]}\n{module.role}" + f", {size} m" * bool(module.hulls)
        axes.set_title(title, size=min(9, 4.5 * width), color=INK, pad=0, parse_math=False)
        axes.axis("off")
    keys = [Patch(color=colours[plug], label=f"Plug {plug[:20]}".replace("$", r"\$")) for plug in plugs[:8]]
    page.legend(handles=keys, ncols=4, frameon=False, loc="upper right", bbox_to_anchor=(0.98, 0.97))
    save(page, path)
