"""A diagram as a list of shapes, which become SVG for a page or a picture for a preview. y is up, in pixels."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...arrays import Floats
from ...markup import Element, tag

_SMALLEST, _LARGEST = 0.9, 1.25


@dataclass(frozen=True)
class DrawnShape:
    """Closed rings if it has a `fill`, and otherwise lines."""

    lines: list[Floats]
    fill: str = ""
    stroke: str = ""
    width: float = 1.0
    opacity: float = 1.0
    is_dashed: bool = False
    room: int | None = None
    """The one that it stands for, by which a page links it to that room elsewhere."""


@dataclass(frozen=True)
class Text:
    at: Floats
    text: str
    size: float
    colour: str
    has_halo: bool = False
    room: int | None = None


@dataclass
class Drawing:
    title: str = ""
    items: list[DrawnShape | Text] = field(default_factory=list)

    def badge(
        self, at: Floats, text: str, colour: str, radius: float = 9, is_square: bool = False, room: int | None = None
    ) -> None:
        """A disc or a square, drawn out sideways to hold its text."""
        angles = np.radians(np.arange(45, 360, 90) if is_square else np.arange(7.5, 360, 15))
        ring = np.column_stack([np.cos(angles), np.sin(angles)]) * radius * (1.3 if is_square else 1)
        ring[:, 0] += np.sign(ring[:, 0]) * max(0.36 * radius * len(text) - 0.6 * radius, 0)
        self.items += [
            DrawnShape([ring + at], colour, "#ffffff", 1.2, room=room),
            Text(at, text, 1.2 * radius, "#ffffff", room=room),
        ]

    def arrow(self, at: Floats, direction: Floats, colour: str, size: float = 7) -> None:
        ahead = size * direction / (np.linalg.norm(direction) or 1)
        side = 0.75 * ahead[::-1] * (-1, 1)
        self.items.append(DrawnShape([at + np.array([ahead, side - ahead, -side - ahead])], colour))

    @property
    def bounds(self) -> Floats:
        points = [line for item in self.items if isinstance(item, DrawnShape) for line in item.lines]
        points += [
            item.at + np.outer([-1, 1], [0.3 * len(item.text), 0.5]) * item.size
            for item in self.items
            if isinstance(item, Text)
        ]
        return np.array([np.concatenate(points).min(axis=0) - 12, np.concatenate(points).max(axis=0) + 12])

    def elements(self) -> list[Element]:
        """For an SVG picture whose y is down, and so negative."""
        return [_svg_of(item) for item in self.items]

    def svg(self) -> Element:
        (left, bottom), (right, top) = self.bounds
        box = f"{left:.0f} {-top:.0f} {right - left:.0f} {top - bottom:.0f}"
        keys = {
            "text-anchor": "middle",
            "stroke-linejoin": "round",
            "stroke-linecap": "round",
            "aria-label": self.title,
        }
        # On a narrow screen it scrolls, since its text would otherwise shrink past reading.
        style = f"min-width:{_SMALLEST * (right - left):.0f}px;max-width:{_LARGEST * (right - left):.0f}px"
        return tag("div", tag("svg", self.elements(), viewBox=box, role="img", style=style, **keys), class_="diagram")

    def plot(self, axes: Any) -> None:
        """On matplotlib's axes, as large as fits."""
        from matplotlib.patches import PathPatch
        from matplotlib.path import Path
        from matplotlib.patheffects import withStroke

        (low, high), room = self.bounds, axes.get_position().size * axes.figure.get_size_inches() * 72
        points = min(*(room / (high - low)), 1.3)
        low, high = (low + high + np.outer([-1, 1], room / points)) / 2
        axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
        axes.axis("off")
        for order, item in enumerate(self.items):
            if isinstance(item, Text):
                halo = [withStroke(linewidth=3 * points, foreground="white")] * item.has_halo
                keys = {"size": item.size * points, "color": item.colour, "path_effects": halo, "zorder": order}
                axes.text(
                    *item.at, item.text, ha="center", va="center_baseline", weight="bold", parse_math=False, **keys
                )
            else:
                rings = (Path([*line, line[0]], closed=True) if item.fill else Path(line) for line in item.lines)
                keys = {"lw": item.width * points, "ls": "--" if item.is_dashed else "-", "alpha": item.opacity}
                keys |= {"fc": item.fill or "none", "ec": item.stroke or "none", "joinstyle": "round", "zorder": order}
                axes.add_artist(PathPatch(Path.make_compound_path(*rings), **keys))


def shortened(name: str, most: int = 28) -> str:
    return name if len(name) <= most else f"{name[: most - 1]}…"


def _svg_of(item: DrawnShape | Text) -> Element:
    about = {} if item.room is None else {"data-room": str(item.room)}
    if isinstance(item, Text):
        x, y = item.at
        halo = {"stroke": "#fff", "stroke-width": "3", "paint-order": "stroke"} if item.has_halo else {}
        keys = about | halo | {"font-size": f"{item.size:.1f}", "font-weight": "600"}
        return tag("text", item.text, x=f"{x:.1f}", y=f"{0.35 * item.size - y:.1f}", fill=item.colour, **keys)
    parts = (
        "M" + "L".join(f"{x:.1f} {-y:.1f}" for x, y in line.tolist()) + "Z" * bool(item.fill) for line in item.lines
    )
    keys = about | {"stroke-width": f"{item.width:g}", "opacity": f"{item.opacity:g}"}
    keys |= {"stroke-dasharray": "4 5"} if item.is_dashed else {}
    return tag("path", d="".join(parts), fill=item.fill or "none", stroke=item.stroke or "none", **keys)
