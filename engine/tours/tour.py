"""Cameras that see a map, and a tour that does."""

from dataclasses import dataclass

import numpy as np
import shapely

from ..arrays import Floats, Ints, as_pairs, as_points
from ..errors import InputError
from ..maps.model import Map, corner_count
from ..progress import Progress, portion, silent
from .cameras import fisk_cameras
from .coverage import Coverage
from .fewest import fewest_cameras
from .limits import check_corners
from .mesh import FloorMesh
from .roadmaps import ROADMAPS, Roadmap
from .settings import TourSettings
from .shortest import MOST_TARGETS, shortest_path
from .strategies import walk_greedily
from .visibility import Views, views_from
from .walker import Walker, look_interval


@dataclass(frozen=True)
class Tour:
    """path and observations are (N, 2); reveal has (distance, coverage) for each observation."""

    path: Floats
    observations: Floats
    reveal: Floats
    length: float
    coverage: float
    mesh: FloorMesh
    camera_corners: Ints
    roadmap: Roadmap
    camera_bound: int | None = None
    """No fewer cameras on corners could see the floor. Known for the fewest cameras only."""

    @property
    def cameras(self) -> Floats:
        """(N, 2) positions that together see the whole map, whether or not the tour visits them."""
        return as_pairs(self.mesh.corners[self.camera_corners])

    @property
    def camera_angles(self) -> Floats:
        """The angle of floor around each camera, in degrees."""
        return np.degrees(self.mesh.corner_angles()[self.camera_corners])

    @property
    def camera_headings(self) -> Floats:
        """The middle of that angle, in degrees anticlockwise from +X."""
        corners = self.mesh.corners
        along_wall = corners[self.mesh.after[self.camera_corners]] - corners[self.camera_corners]
        return (np.angle(along_wall, deg=True) + self.camera_angles / 2) % 360

    def camera_views(self) -> Views:
        corners = self.camera_corners
        return views_from(self.mesh, self.mesh.locate(self.mesh.corners[corners], corners))


def plan_tour(
    level: Map | shapely.Polygon, settings: TourSettings | None = None, seed: int = 0, progress: Progress = silent
) -> Tour:
    """Place cameras, then walk from target to target until no part of the floor is unseen."""
    settings = settings or TourSettings()
    floor = (level if isinstance(level, Map) else Map.flat(level)).floor
    check_corners(corner_count(floor))
    if (settings.end or settings.loop) and (settings.strategy != "shortest" or (settings.end and settings.loop)):
        raise InputError("A tour has either an end or a loop, and only with the strategy shortest.")
    progress(0, "Placing cameras")
    mesh = FloorMesh(floor)
    cameras, bound = (
        (fisk_cameras(mesh), None) if settings.cameras == "fisk" else fewest_cameras(mesh, portion(progress, 0, 0.2))
    )
    progress(0.2, "Building the roadmap")
    is_planned = settings.strategy == "shortest"
    ends = {name: _on_floor(mesh, name, at) for name, at in (("start", settings.start), ("end", settings.end)) if at}
    if len(ends) == 2 and ends["start"] == ends["end"]:
        del ends["end"]
    stops = _viewpoint_corners(mesh, settings) if is_planned else cameras
    roadmap = ROADMAPS[settings.roadmap](
        mesh, np.union1d(stops, cameras) if is_planned else cameras, np.array(list(ends.values()), complex)
    )
    on_cameras = roadmap.cameras[np.isin(roadmap.corners[roadmap.cameras], cameras)]
    start = int(roadmap.stops[0] if settings.start else np.random.default_rng(seed).choice(on_cameras))
    coverage, stage = Coverage(mesh), portion(progress, 0.25, 1)
    interval = look_interval(mesh, roadmap, settings.granularity)
    if is_planned:
        end = int(roadmap.stops[-1]) if settings.end else start if settings.loop else None
        points, corners = shortest_path(mesh, roadmap, start, end, settings, seed, stage)
        nothing = np.empty(0, np.intp)
        walker = Walker(
            coverage, Roadmap(points, corners, nothing.reshape(0, 2), nothing, nothing), 0, interval, end is not None
        )
        walker.follow(list(range(len(points))))
    else:
        walker = Walker(coverage, roadmap, start, interval)
        walk_greedily(walker, coverage, roadmap, settings, stage)

    return Tour(
        path=as_pairs(np.array(walker.path)),
        observations=as_pairs(np.array(walker.observations)),
        reveal=np.array(walker.reveal),
        length=walker.length,
        coverage=coverage.share,
        mesh=mesh,
        camera_corners=cameras,
        roadmap=roadmap,
        camera_bound=bound,
    )


def _viewpoint_corners(mesh: FloorMesh, settings: TourSettings) -> Ints:
    """Where a planned route may turn back: a corner of each triangle, and every jutting one if the map is not huge."""
    corners = fisk_cameras(mesh)
    if settings.roadmap == "shortest-path" and len(mesh.corners) <= MOST_TARGETS:
        return np.union1d(corners, np.flatnonzero(mesh.corner_angles() >= np.pi))
    return corners


def _on_floor(mesh: FloorMesh, name: str, point: tuple[float, float]) -> complex:
    try:
        return complex(mesh.locate(as_points(point)).points[0])
    except InputError:
        inside = mesh.floor.point_on_surface()
        raise InputError(
            f"The {name} {point[0]:.10g}, {point[1]:.10g} is outside the floor; "
            f"choose a point on it, such as {inside.x:.8g}, {inside.y:.8g}."
        ) from None
