"""What `levelsmith tour` walks on: a plan, level geometry, or a dungeon that was built before."""

import dataclasses
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..files import MEGABYTE
from ..json_files import read_json
from ..levels.settings import LockedTourSettings
from ..maps.geometry.columns import FINEST
from ..maps.geometry.reading import ARCHIVE_SUFFIX, read_archive, read_triangles
from ..maps.geometry.settings import GLTF_SUFFIXES, FloorSettings
from ..maps.settings import MapSettings, WallSettings
from ..progress import Progress
from ..results import RESULT_FILE, SCENE_FOLDER
from ..templates import resolve
from ..tours.settings import TourSettings
from ..words import figure, plural
from .job import Request
from .map import write_map

if TYPE_CHECKING:
    from ..levels.locked_tour import LockedTour
    from ..levels.site import Site
    from ..maps.model import Map

EYE_LEVEL = 0.6
"""On a flat map, as a share of the walls' height."""
DUNGEON_FILE = "dungeon.json"
_KIT_CELL = 1 / 18
"""A share of the headroom that is fine enough for the doorways of a kit, and three times as quick."""


@dataclass(frozen=True)
class Toured:
    map: "Map"
    keys: dict[str, Any]
    """What a result says about it."""
    start: tuple[float, ...] | None
    eye_height: float
    radius: float
    unreached: list[tuple[Any, float]] = field(default_factory=list)
    locked: "LockedTour | None" = None


def load_toured(request: Request, folder: Path, progress: Progress) -> Toured:
    """Also writes the map's own files."""
    path, tour = resolve(request.input), TourSettings.among(request.settings)
    if path.suffix.lower() in (".blend", ".obj", ".fbx", ".stl", ".ply", ".usd", ".usdz"):
        raise InputError(f"{path.name} cannot be toured as it is; tour it in Blender, or export it as glTF.")
    if path.name == RESULT_FILE or (path / RESULT_FILE).is_file():
        return _dungeon(request, path / RESULT_FILE if path.is_dir() else path, folder, progress)
    if path.name.endswith(ARCHIVE_SUFFIX):
        return _with_locks(request, _site_beside(path), *read_archive(path), folder, progress)
    if path.suffix.lower() in GLTF_SUFFIXES:
        progress(0, "Reading the level")
        return _geometry(request, read_triangles(path), np.empty((0, 3)), folder, progress)
    from ..maps.blockout import storey_height
    from ..maps.load import load_map

    loaded = load_map(path, MapSettings.among(request.settings), progress, prefer=tour.start)
    eye = EYE_LEVEL * (WallSettings.among(request.settings).wall_height or storey_height(loaded.map.floor))
    return Toured(loaded.map, write_map(loaded, request, folder), tour.start, eye, tour.radius or 0)


def _dungeon(request: Request, path: Path, folder: Path, progress: Progress) -> Toured:
    from ..dungeons.geometry import dungeon_triangles, entrances
    from ..dungeons.kits.kit_file import KIT_FILE, kit_text
    from ..dungeons.kits.loading import load_kit
    from ..levels.site import Site

    result = read_json(path, 64 * MEGABYTE)
    if (
        not isinstance(result, dict)
        or result.get("command") != "dungeon"
        or not isinstance(result.get("settings"), dict)
    ):
        raise InputError(f"{path} is not the result of a dungeon; to tour another result's map, give its map.geojson.")
    if MapSettings.among(request.settings).scale != 1:
        raise InputError(
            "A dungeon has its kit's size; leave the scale at 1, and set the walker's headroom and eye height."
        )
    kit, _ = load_kit(resolve(str(result["settings"].get("kit"))))
    triangles = dungeon_triangles(result, kit)
    if request.for_scene:
        (folder / SCENE_FOLDER / KIT_FILE).write_text(kit_text(kit), encoding="utf-8")
        (folder / SCENE_FOLDER / DUNGEON_FILE).write_text(json.dumps(result), encoding="utf-8")
    site = None if LockedTourSettings.among(request.settings).ignore_locks else Site(result, kit)
    return _with_locks(request, site, triangles, entrances(result), folder, progress)


def _site_beside(archive: Path) -> "Site | None":
    """The add-on hands a dungeon's result and kit over with its triangles."""
    if not (result := archive.with_name(DUNGEON_FILE)).is_file():
        return None
    from ..dungeons.kits.kit_file import KIT_FILE, read_kit
    from ..levels.site import Site

    return Site(read_json(result, 64 * MEGABYTE), read_kit(archive.with_name(KIT_FILE)))


def _with_locks(
    request: Request, site: "Site | None", triangles: Floats, entrances: Floats, folder: Path, progress: Progress
) -> Toured:
    if site and site.locks.restricts and TourSettings.among(request.settings).is_free:
        return behind_locks(request, site, triangles, folder, progress)
    toured = _geometry(request, triangles, entrances, folder, progress)
    if site and site.locks.restricts:
        toured.keys["notes"].append("The locks are ignored, since they leave no choice of strategy, stops or guards.")
    return toured


def behind_locks(request: Request, site: "Site", triangles: Floats, folder: Path, progress: Progress) -> Toured:
    from ..levels.locked_tour import LockedTour

    locked, inside = LockedTour(site), site.entrance()
    request = dataclasses.replace(request, settings={**request.settings, "start": inside})
    toured = _geometry(
        request, np.concatenate([triangles, locked.slabs()]), np.empty((0, 3)), folder, progress, _KIT_CELL
    )
    # Why floor is out of reach is for the locks to say.
    toured.keys["notes"] = toured.keys["notes"][bool(toured.unreached) :]
    return dataclasses.replace(toured, start=locked.settle(toured.map), locked=locked)


def _geometry(
    request: Request, triangles: Floats, entrances: Floats, folder: Path, progress: Progress, finest: float = FINEST
) -> Toured:
    import shapely

    from ..maps.geojson import geojson_text
    from ..maps.geometry.floors import find_floors
    from ..maps.model import corner_count, polygons_of

    settings, reading = FloorSettings.among(request.settings), MapSettings.among(request.settings)
    tour = TourSettings.among(request.settings)
    triangles = triangles if reading.scale == 1 else triangles * reading.scale
    floors = find_floors(triangles, settings, tour.radius, tour.start or reading.pick, progress, finest)
    layers, eye = floors.map.layers, settings.eye_height
    plan = shapely.MultiPolygon(polygons_of(shapely.union_all([layer.floor for layer in layers])))
    (folder / "map.geojson").write_text(geojson_text(plan), encoding="utf-8")
    area = floors.area
    heights = [limit(layer.heights.values) for layer in layers if layer.heights for limit in (np.min, np.max)]
    keys = {
        "summary": [f"{figure(area)} m² of floor in {plural(len(layers), 'layer')}"],
        "notes": floors.notes,
        "area": area,
        "bounds": floors.map.bounds,
        "corners": sum(corner_count(layer.walk) for layer in layers),
        "heights": [float(min(heights)), float(max(heights))],
        "cell_size": floors.cell,
        "layers": [
            {"floor": shapely.geometry.mapping(layer.floor), "sight": [feet + eye for feet in layer.band]}
            for layer in layers
        ],
        "unreached": [
            {"height": height, "polygon": shapely.geometry.mapping(part)} for part, height in floors.unreached
        ],
    }
    start = tour.start or next((floors.map.nearest(point)[1] for point in entrances), None)
    return Toured(floors.map, keys, start, eye, floors.radius, floors.unreached)
