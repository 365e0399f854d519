"""From a picture to areas of floor."""

from pathlib import Path

import numpy as np
import shapely

from ...arrays import Mask
from ...progress import Progress
from ...words import plural
from ..contours import contours
from ..enclosure import inside_first
from ..model import polygons_of
from ..reading import Picture, Reading, largest_first
from ..settings import MapSettings
from .cleaning import with_doors_open, without_small_features
from .floor_mask import floor_mask
from .lettering import without_lettering
from .opening import open_picture
from .perspective import from_above
from .shapes import is_lines, rim
from .straighten import straightened

# In a picture this small, each pixel is a cell that somebody placed.
_PIXEL_ART = 128


def read_picture(path: Path, settings: MapSettings, progress: Progress) -> Reading:
    progress(0, "Reading the picture")
    image = open_picture(path)
    picture = from_above(image, settings.corners, settings.aspect) if settings.corners else Picture(image, np.eye(3))
    progress(0.2, "Finding the floor")
    pick = settings.pick and (settings.pick[0] / settings.scale, settings.pick[1] / settings.scale)
    mask = floor_mask(picture.image, settings, pick)

    notes = []
    on_paper = rim(mask).mean() > 0.5
    if on_paper and not settings.keep_symbols and is_lines(~mask):
        mask, words = without_lettering(mask)
        if words:
            notes.append(f"Ignored {plural(words, 'label')}.")
        if (joined := with_doors_open(mask)) is not None:
            mask = joined
            notes.append("Took short thin lines for doors, and opened them.")
    smallest = _smallest_feature(mask) if settings.smallest_feature is None else settings.smallest_feature
    mask = without_small_features(mask, smallest)

    progress(0.5, "Straightening walls")
    outlines = contours(mask)
    tolerance = _tolerance(mask, outlines) if settings.tolerance is None else settings.tolerance
    page = shapely.box(0, 0, *picture.image.size)
    enclosed: list[shapely.Polygon] = []
    outside: list[shapely.Polygon] = []
    for rings, areas in zip(outlines, straightened(outlines, tolerance), strict=True):
        reaches_edge = rings[0].min() == 0 or (rings[0] == picture.image.size).any()
        for area in areas:
            parts = [area] if page.covers(area) else polygons_of(area.intersection(page))
            (outside if on_paper and reaches_edge else enclosed).extend(parts)

    progress(0.8, "Choosing the floor")
    ranked = inside_first(enclosed, _apart(outside), page) if outside else Reading(largest_first(enclosed))
    return Reading(ranked.areas, notes + ranked.notes, picture)


def _smallest_feature(mask: Mask) -> float:
    return min(max(mask.shape) / 250, 4)


def _tolerance(mask: Mask, outlines: list[list[np.ndarray]]) -> float:
    """A pixel for clean drawings; more for large pictures, and for scans, whose walls are ragged."""
    if max(mask.shape) <= _PIXEL_ART or not outlines:
        return 0
    lines = [shapely.LineString(ring) for rings in outlines for ring in rings if len(ring) > 100]
    fine, coarse = (
        (
            shapely.get_num_coordinates(shapely.simplify(lines, tolerance, preserve_topology=False)).sum()
            for tolerance in (1.05, 2.1)
        )
        if lines
        else (0, 0)
    )
    ragged = fine > 1.7 * coarse
    return max(1, max(mask.shape) / 2500) * (2 if ragged else 1.05)


def _apart(areas: list[shapely.Polygon]) -> list[shapely.Polygon]:
    """Areas that were straightened one by one may overlap across a thin wall."""
    return areas if shapely.MultiPolygon(areas).is_valid else polygons_of(shapely.union_all(areas))
