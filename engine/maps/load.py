"""A map from any file that holds a plan."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import shapely

from ..errors import InputError
from ..files import check_file
from ..model.plan import FloorPlan
from ..notes import Note
from ..progress import Progress, silent
from ..results import RESULT_FILE
from . import limits
from .formats import GEOJSON, PICTURES, ROBOT_MAPS
from .model import Map
from .reading import Picture, PlanSymbols, Reading
from .repair import check_coordinates, outline_of, repair
from .result import MAP_FILE
from .robot_maps import robot_map_of, with_own_scale
from .settings import MapSettings

_LIKELY_SHARE = 0.25
_SMALLEST_SCANNED = 2
"""Pixels."""


@dataclass(frozen=True)
class LoadedMap:
    map: Map
    other_areas: list[shapely.Polygon]
    """The areas of floor that were not kept, likeliest first."""
    notes: list[Note]
    """What was repaired or ignored, a sentence each."""
    picture: Picture | None
    symbols: PlanSymbols = PlanSymbols()


def load_map(
    path: Path | str,
    settings: MapSettings | None = None,
    progress: Progress = silent,
    prefer: tuple[float, ...] | None = None,
) -> LoadedMap:
    """One connected floor, in metres. Without a pick, floor under `prefer` goes before the likeliest."""
    path = Path(path)
    settings = with_own_scale(settings or MapSettings(), path)
    try:
        reading = _read(path, settings, progress)
    except OSError as error:
        raise InputError(f"{path.name} cannot be read: {error.strerror}.") from None
    if not reading.areas:
        advice = "; try another threshold or a lower smallest feature" if reading.picture else ""
        raise InputError(f"{path.name} has no floor{advice or ': nothing in it encloses an area'}.")
    areas = [_scaled(area, settings.scale) for area in reading.areas + reading.paper]

    kept = 0
    if settings.pick is not None:
        found = _area_under(areas, settings.pick)
        if found is None:
            inside = areas[0].point_on_surface()
            raise InputError(
                f"There is no floor at {settings.pick[0]:.10g}, {settings.pick[1]:.10g}; "
                f"pick a point clear of the walls, such as {inside.x:.8g}, {inside.y:.8g}"
                f"{', or set Floor to light or dark' if reading.picture else ''}."
            )
        kept = found
    elif prefer is not None and reading.picture is None and path.suffix.lower() != ".svg":
        kept = _area_under(areas, (prefer[0], prefer[1])) or 0
    floor, others = areas[kept], [area for index, area in enumerate(areas[: len(reading.areas)]) if index != kept]
    notes = list(reading.notes)
    if reading.picture and settings.pick is None and floor.area < _LIKELY_SHARE * sum(shapely.area(others)):
        notes.append(
            Note("small-part", "This is a small part of the plan; if walls cut it up wrongly, try another threshold.")
        )
    check_coordinates(np.reshape(floor.bounds, (2, 2)))
    if floor.length < limits.SMALLEST_EXTENT:
        raise InputError(f"The floor is under {limits.SMALLEST_EXTENT:g} m across; raise the scale.")
    return LoadedMap(Map.flat(floor), others, notes, reading.picture, reading.symbols.scaled(settings.scale))


def load_plan(
    path: Path, settings: MapSettings | None = None, progress: Progress = silent
) -> tuple[FloorPlan, list[Note]]:
    """The same floor, split into rooms."""
    from .rooms.finding import found_plan

    loaded = load_map(path, settings, progress)
    plan, notes = found_plan(loaded.map.floor, loaded.symbols)
    return plan, [*loaded.notes, *notes]


def _read(path: Path, settings: MapSettings, progress: Progress) -> Reading:
    # Each reader is imported here because most bring a large library.
    suffix = path.suffix.lower()
    if suffix in (*PICTURES, *ROBOT_MAPS):
        return _read_picture(path, settings, progress)
    check_file(path, limits.MAX_MESH_BYTES if suffix == ".npz" else limits.MAX_TEXT_BYTES)
    if settings.corners is not None:
        raise InputError("Corners correct the view of a picture only; turn them off for this plan.")
    progress(0, "Reading the plan")
    if suffix == ".svg":
        from .svg.plan import read_svg

        return read_svg(path, settings)
    if suffix in GEOJSON:
        from .geojson import read_geojson

        # A scale of the artist's says what a unit is, and a map that we wrote is in metres.
        return read_geojson(path, may_be_degrees=settings.scale == 1 and not _is_our_map(path))
    if suffix == ".map":
        from .movingai import read_movingai

        return read_movingai(path)
    if suffix == ".npz":
        from .meshes import read_mesh

        return read_mesh(path)
    raise InputError(
        f"{path.name} is not a kind of plan; use a picture, a robot's .yaml, SVG, GeoJSON or a MovingAI .map."
    )


def _read_picture(path: Path, settings: MapSettings, progress: Progress) -> Reading:
    from .pictures.trace import read_picture

    robot_map = robot_map_of(path)
    if robot_map is None:
        return read_picture(path, settings, progress)
    if settings.floor == "auto":
        settings = replace(settings, floor="dark" if robot_map.is_negative else "light")
    # Its specks are posts and table legs that the robot has measured.
    if settings.smallest_feature is None:
        settings = replace(settings, smallest_feature=_SMALLEST_SCANNED)
    reading = read_picture(path, replace(settings, keep_symbols=True), progress)
    if settings.scale == robot_map.resolution:
        text = f"Took the scale, {settings.scale:g} m a pixel, from {robot_map.file.name}."
        reading.notes.insert(0, Note("robot-scale", text))
    return reading


def _is_our_map(path: Path) -> bool:
    return path.name == MAP_FILE and path.with_name(RESULT_FILE).is_file()


def _scaled(area: shapely.Polygon, scale: float) -> shapely.Polygon:
    if scale == 1:
        return area
    scaled = shapely.transform(area, lambda points: points * scale)
    if scaled.is_valid:
        return scaled
    # Rounding has pushed a corner that touched a wall across it.
    return repair([outline_of(scaled)]).areas[0]


def _area_under(areas: list[shapely.Polygon], point: tuple[float, float]) -> int | None:
    distances = shapely.distance(areas, shapely.Point(point))
    nearest = int(distances.argmin())
    return nearest if distances[nearest] <= 1e-7 * areas[nearest].length else None
