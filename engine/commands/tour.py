"""`levelsmith tour`: a plan in, cameras and a tour that see all of it out."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..maps.settings import MapSettings, WallSettings
from ..progress import Progress, portion
from ..results import PREVIEW_FILE, SCENE_FOLDER
from ..templates import resolve
from ..tours.settings import TourDisplaySettings, TourSettings
from ..words import figure, plural
from .job import Command, Request
from .map import PLAN, write_map

if TYPE_CHECKING:
    from ..tours.tour import Tour


def _work(request: Request, folder: Path, progress: Progress) -> dict[str, Any]:
    from ..maps.load import load_map
    from ..tours.tour import plan_tour

    settings = TourSettings.among(request.settings)
    path, map_settings = resolve(request.input), MapSettings.among(request.settings)
    loaded = load_map(path, map_settings, portion(progress, 0, 0.1), prefer=settings.start)
    tour = plan_tour(loaded.map, settings, request.seed, portion(progress, 0.1, 0.95))
    bound = f", at least {tour.camera_bound:,} needed" if tour.camera_bound not in (None, len(tour.cameras)) else ""
    summary = [
        plural(len(tour.cameras), "camera") + bound,
        f"{figure(tour.length)} m walked",
        f"{tour.coverage:.0%} seen",
    ]

    progress(0.95, "Writing the result")
    result = write_map(loaded, request, folder)
    if request.for_scene:
        _write_scene(tour, TourDisplaySettings.among(request.settings), folder / SCENE_FOLDER)
    if request.preview:
        from ..tours.preview import draw_tour_preview

        caption = "   ·   ".join([*summary, settings.strategy])
        draw_tour_preview(tour, Path(request.input).name, caption, folder / PREVIEW_FILE)
    return result | {
        "map_summary": result["summary"],
        "summary": summary,
        "length": tour.length,
        "coverage": tour.coverage,
        "cameras": tour.cameras.tolist(),
        "camera_bound": tour.camera_bound,
        "camera_headings": tour.camera_headings.tolist(),
        "camera_angles": tour.camera_angles.tolist(),
        "path": tour.path.tolist(),
        "observations": tour.observations.tolist(),
        "reveal": tour.reveal.tolist(),
    }


def _write_scene(tour: "Tour", display: TourDisplaySettings, folder: Path) -> None:
    import numpy as np

    from ..arrays import as_pairs

    arrays: dict[str, Any] = {}
    if display.show_roadmap:
        arrays |= {"roadmap_points": as_pairs(tour.roadmap.points), "roadmap_edges": tour.roadmap.edges}
    if display.show_views:
        views = tour.camera_views()
        arrays |= {"view_points": as_pairs(views.outlines), "view_starts": views.starts}
    np.savez(folder / "tour.npz", **arrays)


TOUR = Command(
    "tour",
    "Place cameras and plan a tour that see the whole floor",
    PLAN,
    (MapSettings, TourSettings, WallSettings, TourDisplaySettings),
    _work,
)
