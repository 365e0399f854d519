"""From a picture to areas of floor."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import shapely

from ...arrays import Mask
from ...notes import Note
from ...progress import Progress
from ...words import plural
from ..contours import contours
from ..enclosure import inside_first, unframed
from ..model import polygons_of
from ..parts import Parts
from ..reading import Picture, Reading
from ..settings import MapSettings
from .cleaning import with_doors_open, without_grid_lines, without_small_features
from .floor_mask import floor_mask
from .lettering import without_lettering
from .opening import open_picture
from .perspective import from_above
from .shapes import is_lines, is_tiled, rim
from .straighten import straightened

# In a picture this small, each pixel is a cell that somebody placed.
_PIXEL_ART = 128
_LARGEST_GRID = 2048


def picture_of(path: Path, settings: MapSettings) -> Picture:
    """As it is seen from straight above."""
    image = open_picture(path)
    return from_above(image, settings.corners, settings.aspect) if settings.corners else Picture(image, np.eye(3))


def read_picture(path: Path, settings: MapSettings, progress: Progress) -> Reading:
    progress(0, "Reading the picture")
    picture = picture_of(path, settings)
    progress(0.2, "Finding the floor")
    pick = settings.pick and (settings.pick[0] / settings.scale, settings.pick[1] / settings.scale)
    mask = floor_mask(picture.image, settings, pick)

    notes: list[Note] = []
    by_cells = settings.smallest_feature is None and _is_drawn_by_cells(mask)
    if not by_cells:
        mask, notes = (mask, []) if settings.keep_symbols else _without_symbols(mask)
        smallest = settings.smallest_feature
        mask = without_small_features(mask, _smallest_feature(mask) if smallest is None else smallest)
    on_paper = rim(mask).mean() > (0.5 if is_lines(~mask) else 0.9)

    progress(0.5, "Straightening walls")
    outlines = contours(mask)
    tolerance = settings.tolerance
    if tolerance is None:
        tolerance = 0 if by_cells else _tolerance(mask, outlines)
    page = shapely.box(0, 0, *picture.image.size)
    enclosed: list[shapely.Polygon] = []
    outside: list[shapely.Polygon] = []
    for rings, areas in zip(outlines, straightened(outlines, tolerance), strict=True):
        reaches_edge = rings[0].min() == 0 or (rings[0] == picture.image.size).any()
        for area in areas:
            parts = [area] if page.covers(area) else polygons_of(area.intersection(page))
            (outside if on_paper and reaches_edge else enclosed).extend(parts)

    progress(0.8, "Choosing the floor")
    ranked = inside_first(enclosed, _apart(outside), page) if outside else unframed(enclosed, page)
    return replace(ranked, notes=notes + ranked.notes, picture=picture)


def _without_symbols(mask: Mask) -> tuple[Mask, list[Note]]:
    notes = []
    if is_tiled(mask) and (whole := without_grid_lines(mask)) is not None:
        mask = whole
        notes.append(Note("ignored-grid", "Ignored the grid lines."))
    mask, words = without_lettering(mask)
    if words:
        notes.append(Note("ignored-labels", f"Ignored {plural(words, 'label')}."))
    if (joined := with_doors_open(mask)) is not None:
        mask = joined
        notes.append(Note("opened-doors", "Took short thin lines for doors, and opened them."))
    return mask, notes


def _smallest_feature(mask: Mask) -> float:
    return min(max(mask.shape) / 250, 4)


def _is_drawn_by_cells(mask: Mask) -> bool:
    """Whether the picture is tiny, or cleaning would cut it to pieces, as it does a grid map with one-pixel doors."""
    if not _PIXEL_ART < max(mask.shape) <= _LARGEST_GRID:
        return max(mask.shape) <= _PIXEL_ART
    cleaned = without_small_features(mask, _smallest_feature(mask))
    before, after = (Parts(floor).sizes().max() for floor in (mask, cleaned))
    return bool(after < 0.25 * before)


def _tolerance(mask: Mask, outlines: list[list[np.ndarray]]) -> float:
    """A pixel for clean drawings; more for large pictures, and for scans, whose walls are ragged."""
    pixel = max(1, max(mask.shape) / 2500)
    lines = np.array([shapely.LineString(ring) for rings in outlines for ring in rings if len(ring) > 100], object)
    fine, coarse = (
        shapely.get_num_coordinates(shapely.simplify(lines, pixel * tolerance, preserve_topology=False)).sum()
        for tolerance in (1.05, 2.1)
    )
    return pixel * (2 if fine > 1.7 * coarse else 1.05)


def _apart(areas: list[shapely.Polygon]) -> list[shapely.Polygon]:
    """Areas that were straightened one by one may overlap across a thin wall."""
    return areas if shapely.MultiPolygon(areas).is_valid else polygons_of(shapely.union_all(areas))
