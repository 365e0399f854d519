"""Where a route must start, end and pass: from the artist's points to places to stand, and on to a roadmap's nodes."""

from dataclasses import dataclass

import numpy as np
import shapely

from ...arrays import Ints, as_points
from ...errors import InputError
from ...notes import Note
from ...words import figure
from ..places import Places, coordinates, places
from ..seeing.sight import Sight
from ..settings import TourSettings
from ..walking.ground import Ground
from ..walking.roadmaps import Roadmap

# In eye heights: how far a point may be beside, under and over the floor that it stands for. It is more often set
# above its floor, as a camera or a spawn point is.
_MOST_BESIDE = 1
_MOST_UNDER = 0.5
_MOST_OVER = 1.5
# As a share of the map's size, distances below this are rounding error.
_TOLERANCE = 1e-6
# With no start given, it is drawn from this share of the cameras, the lowest.
_LOWEST_SHARE = 0.25
# Height counts this many times in finding the node nearest to that camera, to keep to its storey.
_HEIGHT_WEIGHT = 10


@dataclass(frozen=True)
class RequiredStops:
    """Nodes of a roadmap. Without an `end`, the route may end anywhere."""

    start: int
    end: int | None
    visits: Ints


def asked_places(ground: Ground, sight: Sight, settings: TourSettings, notes: list[Note]) -> Places:
    """The start and the end, each if it is given, and then the places to visit."""
    asked = [("start", settings.start), ("end", settings.end), *(("place to visit", at) for at in settings.visit)]
    return np.concatenate([places(), *(_standing(ground, sight, name, at, notes) for name, at in asked if at)])


def required_stops(roadmap: Roadmap, asked: Ints, settings: TourSettings, cameras: Places, seed: int) -> RequiredStops:
    """`asked` has the node of each of the `asked_places`."""
    nodes = asked.tolist()
    start = nodes.pop(0) if settings.start else _random_start(roadmap, cameras, seed)
    end = None
    if settings.end:
        end = nodes.pop(0)
    elif settings.loop:
        end = start
    return RequiredStops(start, end, np.array(nodes, asked.dtype))


def _random_start(roadmap: Roadmap, cameras: Places, seed: int) -> int:
    """At a camera, or as near as the body comes, and on the lowest storey that has one."""
    lowest = cameras[cameras["z"] <= np.quantile(cameras["z"], _LOWEST_SHARE)]
    camera = lowest[np.random.default_rng(seed).integers(len(lowest))]
    spots = roadmap.places[roadmap.cameras]
    apart = np.hypot(np.abs(spots["at"] - camera["at"]), _HEIGHT_WEIGHT * (spots["z"] - camera["z"]))
    return int(roadmap.cameras[apart.argmin()])


def _standing(ground: Ground, sight: Sight, name: str, point: tuple[float, ...], notes: list[Note]) -> Places:
    """The one place where the body stands to be at this point, which has X, Y and perhaps Z."""
    level = sight.level
    if level.is_flat:
        point = point[:2]
    subject = f"{name} {', '.join(f'{part:.10g}' for part in point)}"
    if level.is_flat:
        spot = _on_floor(sight, point, subject)
        if ground.touches_walls:
            return spot

    spot = ground.nearest(point)
    moved = abs(spot["at"][0] - complex(point[0], point[1]))
    tolerance = _TOLERANCE * ground.extent
    if level.is_flat:
        link = shapely.LineString([point, coordinates(spot, False)[0]])
        is_reached = level.floor.buffer(tolerance).covers(link)
    else:
        eye = level.eye_height
        above = point[2] - spot["z"][0] if len(point) > 2 else 0
        is_reached = moved <= _MOST_BESIDE * eye and -_MOST_UNDER * eye <= above <= _MOST_OVER * eye
    if not is_reached:
        nearest = ", ".join(f"{part:.6g}" for part in coordinates(spot, not level.is_flat)[0])
        advice = "lower the radius, or choose" if level.is_flat else "choose"
        raise InputError(f"The {subject} cannot be walked to; {advice} a point such as {nearest}.")
    if moved > tolerance:
        notes.append(Note("moved-point", f"Moved the {subject} by {figure(moved)} m, to where the body fits."))
    return spot


def _on_floor(sight: Sight, point: tuple[float, ...], subject: str) -> Places:
    try:
        return places(sight.mesh.locate(as_points(point)).points)
    except InputError:
        inside = sight.level.floor.point_on_surface()
        raise InputError(
            f"The {subject} is outside the floor; choose a point on it, such as {inside.x:.8g}, {inside.y:.8g}."
        ) from None
