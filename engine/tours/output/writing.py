"""A tour's files, but for its result: the map, the export, the pictures, and the arrays that a scene is built from."""

import shutil
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from ...arrays import Floats
from ...maps.describing import write_plan_file
from ...maps.geojson import geojson_text
from ...maps.model import Area, Patch, area_of
from ...maps.result import MAP_FILE
from ...notes import Note
from ...results import PREVIEW_FILE, SCENE_FOLDER
from ..places import coordinates, with_heights
from ..settings import TourDisplaySettings
from ..tour import Tour
from ..touring import Toured
from .export import WALK_LENS, Plan, write_plan
from .result import TOUR_ARRAYS, TourResult
from .views import camera_views


def write_tour_files(
    toured: Toured, display: TourDisplaySettings, exports: bool, for_scene: bool, folder: Path
) -> None:
    if isinstance(toured.tour, Tour):
        write_plan_file(toured.tour.sight.level, folder)
    else:
        assert toured.result.floor.storeys is not None
        plan = area_of(*(shapely.geometry.shape(layer.floor) for layer in toured.result.floor.storeys.layers))
        (folder / MAP_FILE).write_text(geojson_text(plan), encoding="utf-8")
    if exports:
        write_plan(_plan_of(toured), folder / "tour")
    # These are in no other file, so a stored result would lose them.
    has_more = toured.walks or display.show_roadmap or display.show_views or toured.result.sight_spacing
    if for_scene or has_more:
        arrays = _scene_arrays(toured, display)
        for place in ([folder] if has_more else []) + ([folder / SCENE_FOLDER] if for_scene else []):
            np.savez(place / TOUR_ARRAYS, **arrays)


def draw_tour(toured: Toured, title: str, strategy: str, folder: Path) -> None:
    from .preview import draw_heat_maps, draw_tour_preview

    caption = "   ·   ".join([*toured.result.summary, *[strategy] * isinstance(toured.tour, Tour)])
    draw_tour_preview(toured, title, caption, folder / PREVIEW_FILE)
    if toured.exposure:
        draw_heat_maps(toured, toured.exposure, title, folder / "heat.png")


def restore_scene_arrays(result: TourResult, folder: Path) -> list[Note]:
    """For a stored tour. The first release stored no walk-through, roadmap or views, and a note then says so."""
    display = TourDisplaySettings.among(result.settings)
    has_more = result.seconds is not None or display.show_roadmap or display.show_views or result.sight_spacing
    if has_more and (folder / TOUR_ARRAYS).is_file():
        shutil.copyfile(folder / TOUR_ARRAYS, folder / SCENE_FOLDER / TOUR_ARRAYS)
        return []
    storeys, shape = result.floor.storeys, shapely.geometry.shape
    feet = [np.mean(layer.sight) - result.eye_height for layer in storeys.layers] if storeys else [0.0]
    unseen = [_triangles(shape(one.polygon), feet[one.layer]) for one in result.unseen]
    unreached = [_triangles(shape(one.polygon), one.height) for one in storeys.unreached] if storeys else []
    np.savez(folder / SCENE_FOLDER / TOUR_ARRAYS, unseen=_together(unseen), unreached=_together(unreached))
    text = "Its walk-through, roadmap and views were not stored; press Tour or Walk Through to make them."
    return [Note("not-stored", text)] if has_more else []


def _plan_of(toured: Toured) -> Plan:
    result, eye = toured.result, toured.result.eye_height
    eyes = with_heights(result.cameras) + np.array([0, 0, eye])
    cameras = np.column_stack([eyes, result.camera_headings, np.zeros(len(eyes)), result.camera_angles])
    walks = [
        np.column_stack([walk.times, walk.eyes, np.degrees(walk.headings), np.degrees(walk.pitches)])
        for walk in toured.walks
    ]
    return Plan(cameras, [with_heights(guard.path) for guard in result.guards], walks, [WALK_LENS] * len(walks), eye)


def _scene_arrays(toured: Toured, display: TourDisplaySettings) -> dict[str, Any]:
    """Areas are (N, 3, 3) triangles at the floor's height."""
    tour = toured.tour
    if isinstance(tour, Tour):
        arrays = _exact_arrays(tour, toured.unreached, display)
    else:
        arrays = {
            "unseen": tour.samples.triangles(np.flatnonzero(tour.is_unseen)),
            "unreached": tour.unreached.triangles(),
        }
    arrays |= {f"walk_{number}": keys for number, keys in enumerate(_plan_of(toured).walks)}
    return arrays | (vars(toured.exposure) if toured.exposure else {})


def _exact_arrays(tour: Tour, patches: list[Patch], display: TourDisplaySettings) -> dict[str, Any]:
    unseen = [_triangles(area, 0) for area in tour.unseen]
    for index, triangles in enumerate(unseen):
        corners = triangles[..., 0].ravel() + 1j * triangles[..., 1].ravel()
        triangles[..., 2] = tour.ground.on_layer(index, corners)["z"].reshape(-1, 3)
    unreached = [_triangles(*patch) for patch in patches]
    arrays: dict[str, Any] = {"unseen": _together(unseen), "unreached": _together(unreached)}
    if display.show_roadmap:
        arrays |= {"roadmap_points": coordinates(tour.roadmap.places), "roadmap_edges": tour.roadmap.edges}
    if display.show_views:
        views = [_triangles(*pair) for pair in zip(camera_views(tour), tour.fixed_cameras.places["z"], strict=True)]
        arrays |= {"views": _together(views), "view_starts": np.cumsum([0, *map(len, views)])}
    return arrays


def _together(parts: list[Floats]) -> Floats:
    return np.concatenate([np.empty((0, 3, 3)), *parts])


def _triangles(area: Area, height: Any) -> Floats:
    parts = shapely.orient_polygons(shapely.get_parts(shapely.constrained_delaunay_triangles(area)))
    corners = shapely.get_coordinates(parts).reshape(-1, 4, 2)[:, :3]
    return np.concatenate([corners, np.full((len(corners), 3, 1), height)], axis=2)
