"""A floor as a result, and as the files that go with one."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import shapely

from ..model.plan import FloorPlan
from ..notes import Note
from ..words import figure, plural
from .blockout import building_of, slab_mesh, storey_height
from .geojson import geojson_text
from .model import Map, corner_count
from .reading import Picture, PlanSymbols
from .result import (
    MAP_ARRAYS,
    MAP_FILE,
    FlatFigures,
    FloorFigures,
    LayerOutline,
    MapResult,
    OtherArea,
    PatchOutline,
    StoreyFigures,
)
from .settings import WallSettings

if TYPE_CHECKING:
    from .geometry.floors import Floors
    from .load import LoadedMap

_AREAS_LISTED = 100
_PICTURE_SIDE = 2048
"""In pixels. A larger picture under the map would only slow the viewport."""


def describe_map(loaded: "LoadedMap") -> MapResult:
    floor = loaded.map.floor
    left, bottom, right, top = floor.bounds
    corners, holes = corner_count(floor), len(floor.interiors)
    notes = list(loaded.notes)
    if loaded.other_areas:
        text = f"Left out {plural(len(loaded.other_areas), 'separate area')}; pick a point to keep another."
        notes.append(Note("other-areas", text))
    others = [OtherArea(area.area, area.point_on_surface().coords[0]) for area in loaded.other_areas[:_AREAS_LISTED]]
    summary = [
        f"{figure(right - left)} × {figure(top - bottom)} m",
        f"{figure(floor.area)} m² of floor",
        f"{plural(corners, 'corner')}, {plural(holes, 'hole')}",
    ]
    figures = FloorFigures(floor.area, floor.bounds, corners, flat=FlatFigures(holes, others))
    return MapResult(summary=summary, notes=notes, floor=figures)


def describe_floors(floors: "Floors") -> MapResult:
    layers, eye = floors.map.layers, floors.map.eye_height
    heights = np.concatenate([layer.heights.values for layer in layers if layer.heights])
    storeys = StoreyFigures(
        [LayerOutline(shapely.geometry.mapping(one.floor), (one.band[0] + eye, one.band[1] + eye)) for one in layers],
        [PatchOutline(height, shapely.geometry.mapping(part)) for part, height in floors.unreached],
        (float(heights.min()), float(heights.max())),
        floors.cell,
    )
    corners = sum(corner_count(layer.walk) for layer in layers)
    return MapResult(
        summary=[f"{figure(floors.area)} m² of floor in {plural(len(layers), 'layer')}"],
        notes=floors.notes,
        floor=FloorFigures(floors.area, floors.map.bounds, corners, storeys=storeys),
    )


def write_plan_file(level: Map, folder: Path) -> None:
    (folder / MAP_FILE).write_text(geojson_text(level.plan), encoding="utf-8")


def write_map_arrays(
    floor: shapely.Polygon, picture: Picture | None, settings: WallSettings, folder: Path, plan: FloorPlan | None = None
) -> None:
    """What a scene needs of a flat map. Without its `plan`, the doors of its walls are found from the floor alone."""
    rings = [shapely.get_coordinates(ring)[:-1] for ring in shapely.get_rings(floor)]
    height = settings.wall_height or storey_height(floor)
    arrays: dict[str, Any] = {"points": np.concatenate(rings), "ring_sizes": list(map(len, rings)), "height": height}
    if settings.walls:
        from .rooms.finding import found_plan

        building = building_of(plan or found_plan(floor, PlanSymbols())[0], height)
        for part, slabs in (("wall", building.walls), ("floor", [building.floor]), ("ceiling", [building.ceiling])):
            arrays[f"{part}_points"], arrays[f"{part}_triangles"], arrays[f"{part}_quads"] = slab_mesh(slabs)
    if picture is not None:
        picture.reduced(_PICTURE_SIDE).save(folder / "picture.png", compress_level=1)
        arrays["picture_size"] = picture.image.size
        arrays["to_source"] = picture.to_source
    np.savez(folder / MAP_ARRAYS, **arrays)
