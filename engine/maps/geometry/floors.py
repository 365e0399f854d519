"""The floor of level geometry that can be walked to, as a map."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints, Mask
from ...errors import InputError
from ...notes import Note
from ...progress import Progress, portion, silent
from ...threads import mapped
from ...words import figure
from ..model import Layer, Map, Patch, polygons_of
from .areas import Areas
from .bands import bands_of
from .columns import Columns, columns_of
from .footing import Footing
from .layers import Layering, walk_tolerance
from .outlines import outline_of
from .portals import Layered, joined
from .proportions import scale_notes
from .settings import FloorSettings
from .sky import find_sky

_WALL_IN_CELL = 1.21
"""The cells by which a wall and the floor's edge may together be nearer than the middles of their cells are."""
_USUAL_CLEARANCE, _FINE_ENOUGH = 1 / 6, 1 / 15
"""As shares of the headroom."""
_MOST_CLEARANCE = 100
_SAMPLES = 25


@dataclass(frozen=True)
class Floors:
    map: Map
    unreached: list[Patch]
    """Floor that cannot be walked to, in pieces, each with its height."""
    area: float
    cell: float
    radius: float
    """How far the layers keep from every wall and edge, at least."""
    notes: list[Note]


def find_floors(
    triangles: Floats,
    settings: FloorSettings | None = None,
    radius: float | None = None,
    start: Sequence[float] | None = None,
    progress: Progress = silent,
) -> Floors:
    """From (N, 3, 3) metres: all floor that is joined to the start or, without one, to the likeliest floor."""
    settings = settings or FloorSettings()
    footing, areas, chosen, notes = _choice_without_sky(triangles, settings, radius, start, portion(progress, 0, 0.7))
    reached = footing.areas == chosen
    level, cut_off = joined(layers_of(footing, reached, settings, portion(progress, 0.75, 1)), settings.eye_height)
    unreached = cut_off + patches_of(footing, areas.others([chosen], with_backdrop=start is not None))
    notes = [*notes, *unreached_notes(unreached), *coarse_cell_notes(footing, settings)]
    cell = footing.columns.grid.cell
    return Floors(level, unreached, float(reached.sum()) * cell**2, cell, body_radius(footing, settings), notes)


class _Choice(NamedTuple):
    footing: Footing
    areas: Areas
    chosen: int
    notes: list[Note]


def _choice_without_sky(
    triangles: Floats, settings: FloorSettings, radius: float | None, start: Sequence[float] | None, progress: Progress
) -> _Choice:
    """What looks like a sky is the level itself, unless there is a level within it."""
    sky = find_sky(triangles, settings.headroom)
    if sky is not None:
        inner = triangles[~sky.faces]
        notes = scale_notes(inner, settings.headroom, may_refuse=settings.cell is None)
        with suppress(InputError):
            choice = _choice(inner, settings, radius, start, progress)
            if choice.areas.is_level(choice.chosen, needs_walls=not sky.is_level_afloat):
                text = "Left out a sky box around the level. To tour its bottom, put the start there."
                return choice._replace(notes=[Note("ignored-sky", text), *notes, *choice.notes])
    # A start may have been put on the bottom of a sky box, which is as wide as it likes.
    is_meant = settings.cell is not None or (sky is not None and start is not None)
    notes = scale_notes(triangles, settings.headroom, may_refuse=not is_meant)
    choice = _choice(triangles, settings, radius, start, progress)
    return choice._replace(notes=notes + choice.notes)


def _choice(
    triangles: Floats, settings: FloorSettings, radius: float | None, start: Sequence[float] | None, progress: Progress
) -> _Choice:
    settings.check_combination()
    if not len(triangles):
        raise InputError("The level has no faces; choose meshes that do.")
    columns = columns_of(triangles, settings, portion(progress, 0, 0.7))
    progress(0.7, "Finding the floor")
    footing = footing_on(columns, settings, radius)
    if not footing.room.any():
        size = " × ".join(map(figure, np.ptp(triangles, axis=(0, 1))))
        raise InputError(
            f"Nowhere in this level of {size} m is there room to stand; "
            "check its scale, or lower the radius or the headroom."
        )
    progress(0.9, "Finding the floor")
    areas = Areas(footing, triangles)
    notes = []
    if start is None and (outside := areas.backdrop_point()):
        place = ",".join(f"{part:.5g}" for part in outside)
        text = f"Took the bare ground outside for no part of the level. To tour it, start there, as at {place}."
        notes.append(Note("ignored-ground", text))
    return _Choice(footing, areas, areas.chosen(start), notes)


def likeliest_floor(triangles: Floats, columns: Columns, settings: FloorSettings, radius: float) -> Floats:
    """(N, 3): some points of the floor that `find_floors` would take. The `columns` are those of the triangles."""
    sky = find_sky(triangles, settings.headroom)
    if sky is not None:
        with suppress(InputError):
            choice = _choice(triangles[~sky.faces], settings, radius, None, silent)
            if choice.areas.is_level(choice.chosen, needs_walls=not sky.is_level_afloat):
                return _points_of(choice.footing, choice.chosen)
    footing = Footing(columns, settings, max(radius / columns.grid.cell, 1.5) + 1e-9)
    return _points_of(footing, Areas(footing, triangles).chosen(None)) if footing.room.any() else np.empty((0, 3))


def _points_of(footing: Footing, area: int) -> Floats:
    treads = np.flatnonzero(footing.areas == area)
    treads = treads[np.linspace(0, len(treads) - 1, _SAMPLES).astype(np.intp)]
    places = footing.columns.grid.centres(footing.cells[treads])
    return np.column_stack([places.real, places.imag, footing.columns.metres(footing.heights[treads])])


def footing_on(columns: Columns, settings: FloorSettings, radius: float | None) -> Footing:
    cell = columns.grid.cell
    margin = _margin(settings, cell)
    clearance = max(_USUAL_CLEARANCE * settings.headroom / cell, margin) if radius is None else radius / cell + margin
    if clearance > _MOST_CLEARANCE:
        least = figure(1.03 * clearance * cell / _MOST_CLEARANCE)
        raise InputError(f"A radius of {radius:g} m needs a cell size of {least} m or more.")
    return Footing(columns, settings, clearance + 1e-9)


def layers_of(footing: Footing, reached: Mask, settings: FloorSettings, progress: Progress) -> Layered:
    """A layer for each band of height that these treads are in."""
    eye = footing.columns.ticks(settings.eye_height)
    bands = bands_of(footing, np.flatnonzero(reached), eye)
    made = mapped(Layering(footing, reached, eye, bands).layer, bands, progress, "Finding what blocks sight")
    lows = [band.low for band in bands]
    layers, seams, sides = list[Layer](), [], []
    for number, (band, (layer, beside)) in enumerate(zip(bands, made, strict=True)):
        # Each seam is found once, from its lower side.
        beside = beside[footing.heights[beside] > band.high]
        layers.append(layer)
        seams.append(footing.columns.grid.centres(footing.cells[beside]))
        above = np.searchsorted(lows, footing.heights[beside], side="right") - 1
        sides.append(np.column_stack([np.full(len(beside), number), above]))
    return Layered(tuple(layers), np.concatenate(seams), np.concatenate(sides))


def body_radius(footing: Footing, settings: FloorSettings) -> float:
    """How far the layers keep from every wall and edge, at least."""
    cell = footing.columns.grid.cell
    return round((footing.clearance - 1e-9 - _margin(settings, cell)) * cell, 12) + 0.0


def narrowest_gap(footing: Footing) -> float:
    """The width of the narrowest gap that is sure to be found open."""
    return (2 * int(footing.clearance) + 2) * footing.columns.grid.cell


def unreached_notes(unreached: list[Patch]) -> Iterator[Note]:
    if unreached:
        yield Note(
            "unreached",
            f"{figure(sum(patch.area for patch, _ in unreached))} m² of floor, shown in purple, cannot be walked to. "
            "If it should be, raise the step height or the slope, or lower the radius or the headroom.",
        )


def coarse_cell_notes(footing: Footing, settings: FloorSettings) -> Iterator[Note]:
    cell = footing.columns.grid.cell
    if cell > _FINE_ENOUGH * settings.headroom:
        yield Note(
            "coarse-cell",
            f"At a cell size of {cell:g} m, gaps under {figure(narrowest_gap(footing))} m are closed; "
            "lower the cell size, or leave out distant scenery.",
        )


def _margin(settings: FloorSettings, cell: float) -> float:
    """The cells of a clearance that may be lost to rounding."""
    return _WALL_IN_CELL + walk_tolerance(settings.headroom / cell)


def patches_of(footing: Footing, treads: Ints) -> list[Patch]:
    """The outlines of these treads, terrace by terrace."""
    columns, patches = footing.columns, []
    terraces = (footing.heights[treads] + footing.step // 2) // max(footing.step, 1)
    order = np.argsort(terraces, kind="stable")
    for own in np.split(treads[order], np.flatnonzero(np.diff(terraces[order])) + 1) if len(treads) else ():
        height = float(columns.metres(np.quantile(footing.heights[own], 0.9)))
        shape = outline_of(footing.cells[own], columns.grid, 1.6)
        patches += [(part, height) for part in polygons_of(shape)]
    return patches
