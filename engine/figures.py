"""The look that all previews share."""

import warnings
from pathlib import Path

import shapely
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.path import Path as Outline
from PIL import Image

from .colours import INK, MUTED, PAPER, SOLID


def new_figure(size: tuple[float, float], title: str, subtitle: str) -> Figure:
    """A page with a heading 0.9 inches tall. File names are set as they are, never as mathematics."""
    page = Figure(size, dpi=100, facecolor=PAPER)
    left, height = 0.6 / size[0], size[1]
    page.text(left, 1 - 0.42 / height, title[:80], size=17, weight="bold", color=INK, parse_math=False)
    page.text(left, 1 - 0.72 / height, subtitle, size=11.5, color=MUTED, parse_math=False)
    return page


def new_axes(page: Figure, left: float, bottom: float, width: float, height: float) -> Axes:
    """Axes placed in inches."""
    across, up = page.get_size_inches()
    axes = page.add_axes((left / across, bottom / up, width / across, height / up))
    axes.tick_params(colors=MUTED, labelsize=9, length=3)
    axes.spines[:].set_color(SOLID)
    return axes


def outline_of(areas: shapely.Geometry | list[shapely.Polygon]) -> Outline:
    """Of polygons, with their holes."""
    rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(areas)))
    return Outline.make_compound_path(*(Outline(shapely.get_coordinates(ring), closed=True) for ring in rings))


def save(page: Figure, path: Path) -> None:
    # A file name may hold letters that the font lacks.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        pixels, size = FigureCanvasAgg(page).print_to_buffer()
    # Without the alpha that `savefig` adds, a page is written and read back in two thirds of the time.
    Image.frombytes("RGB", size, pixels, "raw", "RGBX").save(path, compress_level=2)
