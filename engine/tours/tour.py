"""Cameras that see a map, and a tour that does."""

from dataclasses import dataclass

import numpy as np
import shapely

from ..arrays import Floats, Ints, Points, as_pairs, as_points
from ..errors import InputError
from ..maps.model import Map, corner_count
from ..progress import Progress, silent
from .cameras import fisk_cameras
from .coverage import Coverage
from .limits import check_corners
from .mesh import FloorMesh
from .roadmaps import ROADMAPS, Roadmap
from .settings import TourSettings
from .strategies import STRATEGIES, Outlook
from .visibility import Views, views_from
from .walker import Walker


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
    progress(0, "Placing cameras")
    mesh = FloorMesh(floor)
    cameras = fisk_cameras(mesh)
    progress(0.05, "Building the roadmap")
    roadmap = ROADMAPS[settings.roadmap](mesh, cameras, _start_on_floor(mesh, settings.start))
    start = roadmap.stops[0] if settings.start else np.random.default_rng(seed).choice(roadmap.cameras)

    coverage = Coverage(mesh)
    mean_edge = roadmap.lengths.mean() if len(roadmap.edges) else mesh.extent
    walker = Walker(coverage, roadmap, int(start), float(mean_edge) / settings.granularity)
    targets = roadmap.cameras if settings.target == "cameras" else np.arange(len(roadmap.points))
    outlook, choose = Outlook(coverage, roadmap, targets), STRATEGIES[settings.strategy]
    while not coverage.complete:
        finished = 1 - len(coverage.pieces) / len(mesh.triangles)
        progress(0.1 + 0.9 * finished**2, f"Walking, {np.floor(100 * coverage.share):.0f}% seen")
        distances, previous = roadmap.routes_from(walker.node)
        unvisited = np.flatnonzero(~walker.visited[targets])
        route = [int(targets[choose(outlook, walker.node, unvisited, distances[targets[unvisited]])])]
        while route[-1] != walker.node:
            route.append(int(previous[route[-1]]))
        walker.follow(route[::-1])

    return Tour(
        path=as_pairs(np.array(walker.path)),
        observations=as_pairs(np.array(walker.observations)),
        reveal=np.array(walker.reveal),
        length=walker.length,
        coverage=coverage.share,
        mesh=mesh,
        camera_corners=cameras,
        roadmap=roadmap,
    )


def _start_on_floor(mesh: FloorMesh, start: tuple[float, float] | None) -> Points | None:
    if start is None:
        return None
    try:
        return mesh.locate(as_points(start)).points
    except InputError:
        inside = mesh.floor.point_on_surface()
        raise InputError(
            f"The start {start[0]:.10g}, {start[1]:.10g} is outside the floor; "
            f"choose a point on it, such as {inside.x:.8g}, {inside.y:.8g}."
        ) from None
