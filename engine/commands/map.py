"""`levelsmith map`: a plan in, its floor out."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..maps.settings import MapSettings, WallSettings
from ..progress import Progress, portion
from ..results import PREVIEW_FILE, SCENE_FOLDER
from ..templates import resolve
from ..words import figure, plural
from .job import Command, Request

if TYPE_CHECKING:
    from ..maps.load import LoadedMap

PLAN = "a picture, SVG, GeoJSON or MovingAI .map, or the name of a template"
_AREAS_LISTED = 100


def _work(request: Request, folder: Path, progress: Progress) -> dict[str, Any]:
    from ..maps.load import load_map

    settings = MapSettings.among(request.settings)
    loaded = load_map(resolve(request.input), settings, portion(progress, 0, 0.8))
    result = write_map(loaded, request, folder)
    if request.preview:
        from ..maps.preview import draw_map_preview

        progress(0.8, "Drawing the preview")
        title, summary = Path(request.input).name, "   ·   ".join(result["summary"])
        draw_map_preview(loaded, settings.scale, title, summary, folder / PREVIEW_FILE)
    return result


def write_map(loaded: "LoadedMap", request: Request, folder: Path) -> dict[str, Any]:
    """Write `map.geojson`, and return what a result says about its map."""
    from ..maps.geojson import geojson_text
    from ..maps.model import corner_count

    floor = loaded.map.floor
    (folder / "map.geojson").write_text(geojson_text(floor), encoding="utf-8")
    if request.for_scene:
        _write_scene(loaded, WallSettings.among(request.settings), folder / SCENE_FOLDER)
    left, bottom, right, top = floor.bounds
    corners, holes = corner_count(floor), len(floor.interiors)
    notes = list(loaded.notes)
    if loaded.other_areas:
        notes.append(f"Left out {plural(len(loaded.other_areas), 'separate area')}; pick a point to keep another.")
    return {
        "summary": [
            f"{figure(right - left)} × {figure(top - bottom)} m",
            f"{figure(floor.area)} m² of floor",
            f"{plural(corners, 'corner')}, {plural(holes, 'hole')}",
        ],
        "notes": notes,
        "area": floor.area,
        "bounds": floor.bounds,
        "corners": corners,
        "holes": holes,
        "other_areas": [
            {"area": area.area, "pick": area.point_on_surface().coords[0]}
            for area in loaded.other_areas[:_AREAS_LISTED]
        ],
    }


def _write_scene(loaded: "LoadedMap", settings: WallSettings, folder: Path) -> None:
    import numpy as np
    import shapely

    from ..maps.blockout import storey_height, wall_mesh

    floor = loaded.map.floor
    rings = [shapely.get_coordinates(ring)[:-1] for ring in shapely.get_rings(floor)]
    height = settings.wall_height or storey_height(floor)
    arrays: dict[str, Any] = {"points": np.concatenate(rings), "ring_sizes": list(map(len, rings)), "height": height}
    if settings.walls:
        arrays["wall_points"], arrays["wall_triangles"], arrays["wall_quads"] = wall_mesh(floor, height)
    if loaded.picture is not None:
        loaded.picture.reduced(2048).save(folder / "picture.png", compress_level=1)
        arrays["picture_size"], arrays["to_source"] = loaded.picture.image.size, loaded.picture.to_source
    np.savez(folder / "map.npz", **arrays)


MAP = Command("map", "Trace or read a plan into a floor polygon", PLAN, (MapSettings, WallSettings), _work)
