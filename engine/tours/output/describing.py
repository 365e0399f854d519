"""A tour as the keys of a result, and as the arrays that a scene is built from."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely

from ...arrays import Floats
from ...maps.model import Area, polygons_of
from ...words import figure, plural
from ..places import coordinates
from ..routes.patrols import Patrol
from ..settings import TourDisplaySettings
from ..tour import Tour
from ..walkthrough.walk import Walk
from .export import WALK_LENS, Plan
from .views import camera_views


def describe(tour: Tour) -> dict[str, Any]:
    bound = f", at least {tour.camera_bound:,} needed" if tour.camera_bound not in (None, len(tour.cameras)) else ""
    lengths = sorted(patrol.length for patrol in tour.patrols)
    walked = " to ".join(dict.fromkeys(map(figure, (lengths[0], lengths[-1])))) + " m walked"
    seen = "100%" if tour.coverage == 1 else f"{math.floor(1000 * tour.coverage) / 10:g}%"
    guards = [_guard(tour, patrol) for patrol in tour.patrols]
    return guards[0] | {
        "summary": [
            plural(len(tour.cameras), "camera") + bound,
            walked + f" by each of {len(guards)}" * (len(guards) > 1),
            f"{seen} seen",
        ],
        "coverage": tour.coverage,
        "cameras": tour.cameras.tolist(),
        "camera_bound": tour.camera_bound,
        "camera_headings": tour.camera_headings.tolist(),
        "camera_angles": tour.camera_angles.tolist(),
        "reveal": tour.reveal.tolist(),
        "further_guards": guards[1:],
        "visits": tour.points(tour.visits).tolist(),
        "unseen_area": sum(area.area for area in tour.unseen),
        "unseen": [
            {"layer": index, "polygon": shapely.geometry.mapping(part)}
            for index, area in enumerate(tour.unseen)
            for part in polygons_of(area)
        ],
    }


def _guard(tour: Tour, patrol: Patrol) -> dict[str, Any]:
    return {
        "length": patrol.length,
        "path": tour.points(patrol.path).tolist(),
        "observations": tour.points(patrol.looks).tolist(),
        "headings": (np.degrees(patrol.headings) % 360).tolist(),
    }


def plan_of(tour: Tour, walks: Sequence[Walk], eye: float) -> Plan:
    eyes = coordinates(tour.fixed_cameras.places) + np.array([0, 0, eye])
    return Plan(
        np.column_stack([eyes, tour.camera_headings, np.zeros(len(eyes)), tour.camera_angles]),
        [coordinates(patrol.path) for patrol in tour.patrols],
        [
            np.column_stack([walk.times, walk.eyes, np.degrees(walk.headings), np.degrees(walk.pitches)])
            for walk in walks
        ],
        [WALK_LENS] * len(walks),
        eye,
    )


def scene_arrays(tour: Tour, unreached: Sequence[tuple[Area, float]], display: TourDisplaySettings) -> dict[str, Any]:
    """Areas are (N, 3, 3) triangles at the floor's height."""
    unseen = [_triangles(area, 0) for area in tour.unseen]
    for index, triangles in enumerate(unseen):
        corners = triangles[..., 0].ravel() + 1j * triangles[..., 1].ravel()
        triangles[..., 2] = tour.ground.on_layer(index, corners)["z"].reshape(-1, 3)
    arrays: dict[str, Any] = {
        "unseen": np.concatenate(unseen),
        "unreached": np.concatenate([np.empty((0, 3, 3)), *(_triangles(*patch) for patch in unreached)]),
    }
    if display.show_roadmap:
        arrays |= {"roadmap_points": coordinates(tour.roadmap.places), "roadmap_edges": tour.roadmap.edges}
    if display.show_views:
        views = [_triangles(*pair) for pair in zip(camera_views(tour), tour.fixed_cameras.places["z"], strict=True)]
        arrays |= {"views": np.concatenate(views), "view_starts": np.cumsum([0, *map(len, views)])}
    return arrays


def _triangles(area: Area, height: float) -> Floats:
    parts = shapely.orient_polygons(shapely.get_parts(shapely.constrained_delaunay_triangles(area)))
    corners = shapely.get_coordinates(parts).reshape(-1, 4, 2)[:, :3]
    return np.concatenate([corners, np.full((len(corners), 3, 1), height)], axis=2)
