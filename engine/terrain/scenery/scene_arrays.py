"""What a Blender scene needs of a terrain's scenery, as plain arrays. A slash in a key groups it with others."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ...arrays import Floats
from ...colours import linear
from ...progress import silent
from ...threads import mapped
from ..ground.lines import smoothed
from .ground.cover import fine_cover, grid_cover, plain_colours
from .ground.tracks import Track
from .ground.water_surfaces import WaterSurface, water_surfaces
from .ground.ways import road_half_width
from .land import DRY, Land
from .models.catalogue import bundled
from .models.modelling import PaintedMesh
from .slots import LAYER_PREFIX, UNPAINTED

if TYPE_CHECKING:
    from .scenery import TerrainScenery

_LINEAR = linear(np.arange(256)).astype(np.float32)


def scenery_arrays(land: Land, scenery: "TerrainScenery | None") -> dict[str, Any]:
    """Without `scenery`, it is a preview. Lines are (N, 4): x, y, z and half-width."""
    cover = scenery.cover if scenery else grid_cover(land, land.colours)
    arrays: dict[str, Any] = {"side": land.grid.size, "grid/depth": cover.depth}
    arrays |= {f"grid/{LAYER_PREFIX}{name}": values for name, values in cover.layers.items() if values.any()}
    arrays["beyond"] = _colour_beyond(land)
    if scenery is None:
        arrays |= _surfaces(water_surfaces(land, None))
        roads = [_draped(land, line, road_half_width(land)) for line in land.roads]
        return (
            arrays | _lines("Roads", roads) | _lines("Rivers", [_draped(land, own, own[:, 3]) for own in land.rivers])
        )
    arrays |= _lines("Roads", scenery.routes) | _lines("Rivers", scenery.waters.rivers.all)
    arrays |= _lines("Streets", scenery.streets)
    for part in mapped(lambda make: make(scenery), (_fine_arrays, _slot_arrays, _water_arrays), silent, ""):
        arrays |= part
    for mesh in scenery.structures:
        arrays |= _mesh_arrays(f"structure/{mesh.name}", mesh)
    arrays["lamps"] = np.reshape(scenery.lamps, (-1, 3))
    arrays["start"] = [[*view.position, view.heading] for view in scenery.views[:1]]
    return arrays


def _colour_beyond(land: Land) -> Floats:
    """That of the sea on the map's border, or else that of the land there."""
    border = np.ones(land.height.shape, bool)
    border[1:-1, 1:-1] = False
    at_sea = border & (land.waters != DRY)
    return linear(np.median(land.colours[at_sea if at_sea.any() else border], axis=0))


def _water_arrays(scenery: "TerrainScenery") -> dict[str, Any]:
    return _surfaces(water_surfaces(scenery.land, scenery.fine))


def _surfaces(surfaces: list[WaterSurface]) -> dict[str, Any]:
    points = {f"water/{one.region}/points": one.points for one in surfaces}
    return points | {f"water/{one.region}/faces": one.triangles for one in surfaces}


def _lines(name: str, tracks: Sequence[Track]) -> dict[str, Any]:
    return {
        f"line/{name}/{number}": np.column_stack([one.points, one.half_widths]) for number, one in enumerate(tracks)
    }


def _draped(land: Land, line: Floats, half_widths: Floats | float) -> Track:
    grid = land.grid
    plan = smoothed(line[:, :2], grid.cell, grid.cell)
    shares = np.linspace(0, 1, len(plan)), np.linspace(0, 1, len(line))
    widths = np.interp(*shares, np.broadcast_to(half_widths, len(line)))
    return Track(np.column_stack([plan, grid.sample(land.height, plan)]), widths, 0 * widths)


def _fine_arrays(scenery: "TerrainScenery") -> dict[str, Any]:
    """Its heights and colours are stored as changes to the grid's, so that they follow sculpting and painting."""
    fine, land = scenery.fine, scenery.land
    places = fine.points[:, :2]
    cover = fine_cover(fine, scenery.cover)
    before = _LINEAR[plain_colours(land, scenery.cover)]
    under = np.column_stack([land.grid.sample(before[..., channel], places) for channel in range(3)])
    is_rim = np.zeros(land.height.size, bool)
    is_rim[fine.samples] = fine.is_rim[: len(fine.samples)]
    arrays = {"fine/faces": fine.triangles, "fine/points": fine.points, "cells": fine.is_fine, "grid/is_rim": is_rim}
    arrays["grid/recolour"] = before - _LINEAR[land.colours]
    values = {f"{LAYER_PREFIX}{name}": own for name, own in cover.layers.items()}
    values |= {f"mask_{name}": land.nearest(mask, places) / 255 for name, mask in land.masks.items()}
    values |= {
        "depth": cover.depth,
        "lift": fine.points[:, 2] - land.grid.sample(land.height, places),
        "recolour": linear(cover.colours) - under,
        "across": np.minimum(np.abs(fine.way.middle) / fine.way.half_width.clip(0.1), 9),
        "paved": _paved(scenery),
    }
    return (
        arrays
        | {f"vertex/{name}": own.astype(np.float32) for name, own in values.items()}
        | {"vertex/is_rim": fine.is_rim}
    )


def _paved(scenery: "TerrainScenery") -> Floats:
    """A town's ways are cobbled near its square."""
    places = scenery.fine.points[:, 0] + 1j * scenery.fine.points[:, 1]
    on_ways = np.flatnonzero(scenery.fine.way.edge < 5)
    paved = np.zeros(len(places))
    for town in scenery.towns:
        reach = town.radius if town.castle else town.square + 0.4 * town.radius
        paved[on_ways] += ((reach - np.abs(places[on_ways] - town.middle)) / 12 + 0.5).clip(0, 1)
    return paved.clip(0, 1)


def _slot_arrays(scenery: "TerrainScenery") -> dict[str, Any]:
    land = scenery.land
    arrays: dict[str, Any] = {}
    for name, slot in scenery.slots.items():
        spots = scenery.spots[name]
        lift = spots.places[:, 2] - land.grid.sample(land.height, spots.places[:, :2])
        arrays |= {
            f"spots/{name}/{key}": values for key, values in (vars(spots) | {"lift": lift.astype(np.float32)}).items()
        }
        arrays |= {f"slot/{name}/{key}": value for key, value in slot.settings.values().items()}
        arrays[f"slot/{name}/files"] = [str(model.file) for model in slot.models if model.file]
        arrays[f"slot/{name}/bases"] = [model.base for model in slot.models]
        arrays[f"slot/{name}/boxes"] = [model.box for model in slot.models]
        if slot.mask:
            unpainted = np.full(land.height.shape, UNPAINTED, np.uint8)
            arrays[f"slot/{name}/mask"] = slot.mask.over(unpainted)
        for mesh in () if slot.models[0].file else bundled(name, land.is_dry):
            arrays |= _mesh_arrays(f"model/{name}/{mesh.name}", mesh)
    return arrays


def _mesh_arrays(key: str, mesh: PaintedMesh) -> dict[str, Any]:
    return {f"{key}/triangles": mesh.triangles, f"{key}/colours": mesh.colours, f"{key}/finishes": mesh.finishes}
