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
from ..reading import Picture, PlanSymbols, Reading
from ..robot_maps import robot_map_of
from ..settings import MapSettings
from .cleaning import without_grid_lines, without_small_features
from .floor_mask import floor_mask
from .lettering import without_lettering
from .opening import open_picture
from .openings import ThinLines
from .perspective import from_above
from .shapes import is_drawing, is_lines, is_tiled, rim
from .sheet import Sheet, Window, find_sheet, without_frame
from .straighten import straightened
from .swings import without_swings
from .thin_lines import Unfurnished, without_thin_lines

# In a picture this small, each pixel is a cell that somebody placed.
_PIXEL_ART = 128
_LARGEST_GRID = 2048


def picture_of(path: Path, settings: MapSettings) -> Picture:
    """As it is seen from straight above."""
    robot_map = robot_map_of(path)
    image = open_picture(robot_map.image if robot_map else path)
    return from_above(image, settings.corners, settings.aspect) if settings.corners else Picture(image, np.eye(3))


def read_picture(path: Path, settings: MapSettings, progress: Progress) -> Reading:
    progress(0, "Reading the picture")
    picture = picture_of(path, settings)
    progress(0.2, "Finding the floor")
    # A floor or a threshold that the artist has set holds for the whole picture, as it is.
    is_automatic = settings.floor == "auto" and settings.threshold is None
    sheet = find_sheet(picture.image) if is_automatic else Sheet(Window(0, 0, *picture.image.size), False)
    left, _, _, bottom = sheet.window
    corner = left, picture.image.height - bottom
    pick = settings.pick and tuple(np.divide(settings.pick, settings.scale) - corner)
    mask = floor_mask(picture.image.crop(sheet.window), settings, pick)

    notes = [Note("ignored-border", "Ignored the border around the sheet.")] if sheet.has_border else []
    by_cells = settings.smallest_feature is None and _is_drawn_by_cells(mask, max(picture.image.size))
    plain = None
    if not by_cells:
        mask, plain = _cleaned(mask, settings, notes)
    side = max(mask.shape)
    on_paper = rim(mask).mean() > (0.5 if is_lines(~mask) else 0.9)
    mask = sheet.whole(mask, picture.image.size)

    progress(0.5, "Straightening walls")
    outlines = contours(mask)
    tolerance = settings.tolerance
    if tolerance is None:
        tolerance = 0 if by_cells else _tolerance(side, outlines)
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
    symbols = ranked.symbols
    if plain:
        lines = ThinLines(plain.lines, complex(*corner))
        outer = (*symbols.outer, *(gap.moved(1, lines.corner) for gap in plain.closed))
        symbols = PlanSymbols(outer, lines.told)
    return replace(ranked, notes=notes + ranked.notes, picture=picture, symbols=symbols)


def _cleaned(mask: Mask, settings: MapSettings, notes: list[Note]) -> tuple[Mask, Unfurnished | None]:
    """And the thin lines that were taken out. All that is dropped is counted in the notes."""
    plain = None
    if not settings.keep_symbols:
        mask, plain = _without_symbols(mask, notes)
    smallest = _smallest_feature(mask) if settings.smallest_feature is None else settings.smallest_feature
    mask, specks = without_small_features(mask, smallest)
    if specks:
        text = f"Ignored {plural(specks, 'speck')}; lower the smallest feature, {smallest:.2g} px, to keep small posts."
        notes.append(Note("ignored-specks", text))
    return mask, plain


def _without_symbols(mask: Mask, notes: list[Note]) -> tuple[Mask, Unfurnished | None]:
    if (bare := without_frame(mask)) is not None:
        mask = bare
        notes.append(
            Note("ignored-border", "Ignored the frame around the sheet; turn on Keep Symbols if it is a wall.")
        )
    is_on_paper = is_drawing(mask)
    if is_tiled(mask) and (whole := without_grid_lines(mask)) is not None:
        mask = whole
        notes.append(Note("ignored-grid", "Ignored the grid lines."))
    mask, words = without_lettering(mask)
    if words:
        notes.append(Note("ignored-labels", f"Ignored {plural(words, 'label')}."))
    if not is_on_paper:
        return mask, None
    if plain := without_thin_lines(mask):
        mask = plain.floor
        text = (
            f"Took {plural(plain.dropped, 'group')} of thin lines for doors, windows, tiles or furniture, "
            "and ignored them; turn on Keep Symbols if they are walls."
        )
        notes.append(Note("opened-doors", text))
        if plain.closed:
            notes.append(Note("closed-outer-wall", f"Closed {plural(len(plain.closed), 'opening')} in the outer wall."))
    mask, doors = without_swings(mask)
    if doors:
        notes.append(Note("opened-doors", f"Opened {plural(doors, 'door')}."))
    return mask, plain


def _smallest_feature(mask: Mask) -> float:
    return min(max(mask.shape) / 250, 4)


def _is_drawn_by_cells(mask: Mask, side: int) -> bool:
    """Whether the picture is tiny, or cleaning would cut it to pieces, as it does a grid map with one-pixel doors."""
    if not _PIXEL_ART < side <= _LARGEST_GRID:
        return side <= _PIXEL_ART
    cleaned, _ = without_small_features(mask, _smallest_feature(mask))
    before, after = (Parts(floor).sizes().max() for floor in (mask, cleaned))
    return bool(after < 0.25 * before)


def _tolerance(side: int, outlines: list[list[np.ndarray]]) -> float:
    """A pixel for clean drawings; more for large pictures, and for scans, whose walls are ragged."""
    pixel = max(1, side / 2500)
    lines = np.array([shapely.LineString(ring) for rings in outlines for ring in rings if len(ring) > 100], object)
    fine, coarse = (
        shapely.get_num_coordinates(shapely.simplify(lines, pixel * tolerance, preserve_topology=False)).sum()
        for tolerance in (1.05, 2.1)
    )
    return pixel * (2 if fine > 1.7 * coarse else 1.05)


def _apart(areas: list[shapely.Polygon]) -> list[shapely.Polygon]:
    """Areas that were straightened one by one may overlap across a thin wall."""
    return areas if shapely.MultiPolygon(areas).is_valid else polygons_of(shapely.union_all(areas))
