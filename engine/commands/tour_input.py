"""What `levelsmith tour` walks on: a plan, level geometry, or a dungeon that was built before."""

import dataclasses
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..dungeons.result import DungeonResult
from ..errors import InputError
from ..levels import stages
from ..levels.result import DUNGEON_FOLDER
from ..levels.settings import LockedTourSettings
from ..maps.geometry.settings import FloorSettings, MeshFileSettings
from ..maps.settings import MapSettings, WallSettings
from ..meshes.archive import ARCHIVE_SUFFIX, read_archive
from ..meshes.formats import is_mesh_file
from ..meshes.loading import load_meshes
from ..meshes.model import Y_UP_TO_Z_UP
from ..model.geometry import Geometry
from ..progress import Progress
from ..templates import resolve
from ..tours.settings import TourSettings
from .job import Request
from .stored import dungeon_in, is_result

if TYPE_CHECKING:
    from ..levels.touring.layouts import LayoutToTour
    from ..maps.reading import Picture
    from ..tours.touring import FloorToTour

TOUR_ITS_MAP = "to tour another result's map, give its map.geojson"
_UNREADABLE = (".blend", ".fbx", ".stl", ".ply", ".usd", ".usdz")


@dataclass(frozen=True)
class TourInput:
    floor: "FloorToTour"
    picture: "Picture | None" = None
    """What a plan was traced from."""
    dungeon: DungeonResult | None = None
    level: "LayoutToTour | None" = None
    """For a dungeon."""


@dataclass(frozen=True)
class _Asked:
    reading: MapSettings
    floors: FloorSettings
    tour: TourSettings
    ignores_locks: bool

    @classmethod
    def of(cls, request: Request) -> "_Asked":
        values = request.settings
        ignores_locks = LockedTourSettings.among(values).ignore_locks
        return cls(MapSettings.among(values), FloorSettings.among(values), TourSettings.among(values), ignores_locks)


def meshes_in(path: Path, request: Request) -> Geometry | None:
    """Upright and in metres, if it is a file of meshes."""
    if path.name.endswith(ARCHIVE_SUFFIX):
        geometry = read_archive(path)
    elif is_mesh_file(path):
        geometry = load_meshes(path).geometry()
    else:
        return None
    scale, is_lying = MapSettings.among(request.settings).scale, MeshFileSettings.among(request.settings).up == "z"
    turn = Y_UP_TO_Z_UP.T if is_lying and is_mesh_file(path) else np.eye(4)
    return dataclasses.replace(geometry, matrices=np.diag([scale, scale, scale, 1]) @ turn @ geometry.matrices)


def load_tour_input(request: Request, progress: Progress, meshes: Geometry | None = None) -> TourInput:
    """`meshes` are the input's, if they have been read already."""
    path = resolve(request.input)
    asked = _Asked.of(request)
    if path.suffix.lower() in _UNREADABLE:
        raise InputError(f"{path.name} cannot be toured as it is; tour it in Blender, or export it as glTF or OBJ.")
    if is_result(path):
        return dungeon_to_tour(dungeon_in(path, TOUR_ITS_MAP), request, progress)
    if meshes := meshes or meshes_in(path, request):
        if is_mesh_file(path):
            return _mesh_file(meshes, MeshFileSettings.among(request.settings).up, asked, progress)
        # The add-on hands a dungeon's result over with its triangles, which are as the artist has edited them.
        if (path.parent / DUNGEON_FOLDER).is_dir():
            return _dungeon(DungeonResult.read(path.parent / DUNGEON_FOLDER), meshes, asked, progress)
        return _geometry(meshes, asked, progress)
    from ..maps.load import load_map
    from ..tours.touring import FloorToTour

    wall_height = WallSettings.among(request.settings).wall_height
    loaded = load_map(path, asked.reading, progress, prefer=asked.tour.start)
    return TourInput(FloorToTour.of_plan(loaded, asked.tour, wall_height), loaded.picture)


def dungeon_to_tour(dungeon: DungeonResult, request: Request, progress: Progress) -> TourInput:
    from ..dungeons.geometry import geometry_of

    asked = _Asked.of(request)
    if asked.reading.scale != 1:
        raise InputError(
            "A dungeon has its kit's size; leave the scale at 1, and set the walker's headroom and eye height."
        )
    return _dungeon(dungeon, geometry_of(dungeon.layout), asked, progress)


def _dungeon(dungeon: DungeonResult, geometry: Geometry, asked: _Asked, progress: Progress) -> TourInput:
    from ..levels.touring.layouts import layout_to_tour

    survey = stages.survey_layout(dungeon.layout, geometry, asked.floors, asked.tour.radius, progress=progress)
    level = layout_to_tour(dungeon.layout, survey, asked.tour, asked.ignores_locks, near=asked.reading.pick)
    return TourInput(dataclasses.replace(level.floor, solids=geometry), dungeon=dungeon, level=level)


def _mesh_file(geometry: Geometry, up: str, asked: _Asked, progress: Progress) -> TourInput:
    from ..maps.geometry.proportions import lying_notes

    notes = lying_notes(geometry, other_axis="z" if up == "y" else "y")
    try:
        floor = _geometry(geometry, asked, progress).floor
    except InputError as error:
        raise InputError(" ".join([str(error), *notes])) from None
    described = dataclasses.replace(floor.described, notes=[*notes, *floor.described.notes])
    return TourInput(dataclasses.replace(floor, described=described))


def _geometry(geometry: Geometry, asked: _Asked, progress: Progress) -> TourInput:
    from ..tours.touring import FloorToTour

    scale = asked.reading.scale
    start = asked.tour.start
    floors = stages.measure_floors(
        geometry, asked.floors, asked.tour.radius, start or asked.reading.pick, progress=progress
    )
    if start is None and geometry.start is not None:
        _, start = floors.map.nearest(np.multiply(geometry.start, scale).tolist())
    return TourInput(dataclasses.replace(FloorToTour.of_floors(floors, start), solids=geometry))
