"""A terrain in the scene: its ground, its scenery, and an empty for each region."""

import dataclasses
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...engine.arrays import Floats
from ...engine.results import SCENE_FOLDER
from ...engine.terrain.result import TerrainResult
from ...engine.terrain.scenery.slots import PAINT_PREFIX, SLOTS
from ...engine.terrain.settings import QUEST_FILE, SCENE_ARRAYS, SCENE_PACK
from ..scenery.models import remove_unused_models
from ..scenery.placing import SceneryPlacer, seal_scenery
from ..scenery.slot_objects import add_mask
from ..scenery.views import view_kept
from .grid_mesh import add_colours, add_shares, grid_mesh
from .objects import add_object, has, tag
from .results import Record, new_result, record_for, record_of, remove, replaceable, results_in, results_of, rewrite
from .terrain_edits import HAS_LAYERS, keep_frame, release, set_aside_terrains
from .terrain_links import add_links

_REGIONS_LISTED = 40
_PACKED = "levelsmith_terrain"


def place_terrains(
    scene: bpy.types.Scene,
    folder: Path,
    result: TerrainResult,
    name: str,
    world: bpy.types.NodeTree | None,
    carried: Mapping[str, str] | None = None,
) -> Floats:
    """Each world of the run, in a row from the origin. Returns two opposite corners of them all.

    `carried` has the fingerprint of each earlier terrain whose layers the run has, by its identity.
    """
    with view_kept(scene):
        return _place_all(scene, folder, result, name, world, carried or {})


def _place_all(
    scene: bpy.types.Scene,
    folder: Path,
    result: TerrainResult,
    name: str,
    world: bpy.types.NodeTree | None,
    carried: Mapping[str, str],
) -> Floats:
    width = result.extent / scene.unit_settings.scale_length
    places = [folder, *(folder / other for other in result.other_worlds)]
    results = [result, *map(TerrainResult.read, places[1:])]
    placers = [SceneryPlacer(scene, *pair, width / result.extent) for pair in zip(places, results, strict=True)]
    kinds = ["terrain", *(f"terrain {number}" for number in range(2, len(results) + 1))]
    earlier_kinds = {record.kind for _, record in results_in(scene) if record.kind.startswith("terrain")}
    earlier = [pair for kind in earlier_kinds for pair in results_of(scene, kind, world or name)]
    release(earlier, carried)
    for kind in earlier_kinds - set(kinds):
        for surplus in replaceable(scene, kind, world or name):
            remove(surplus)
    peak = 0.0
    for index, (kind, place, found) in enumerate(zip(kinds, places, results, strict=True)):
        details = {"world": found.world, "variant": index, "graph": _graph_lines(found)}
        details |= {"extent": found.extent, HAS_LAYERS: found.layers is not None}
        details["unit"] = scene.unit_settings.scale_length
        details["quest"] = (place / QUEST_FILE).read_text(encoding="utf-8") if (place / QUEST_FILE).is_file() else ""
        record = record_for(kind, name, found, **details)
        with (
            new_result(scene, f"{name} {kind.title()}", record, world) as collection,
            np.load(place / SCENE_FOLDER / SCENE_ARRAYS) as file,
        ):
            # In a group, because Blender's panel of custom properties would draw bare bytes as text.
            collection[_PACKED] = {"files": (place / SCENE_FOLDER / SCENE_PACK).read_bytes()}
            arrays = dict(file)
            ground = _add_ground(collection, arrays, found, width)
            ground.location.x = 1.1 * width * index
            scenery = placers[index].place(collection, ground)
            _add_regions(collection, ground, arrays["height"], found, width)
            add_links(scene, collection, ground, place, found)
            peak = max(peak, float(arrays["height"].max()) * width / found.extent)
        seal_scenery(scene, scenery)
        keep_frame(collection)
        if (notes := set_aside_terrains(scene, collection)) and (sealed := record_of(collection)):
            rewrite(collection, dataclasses.replace(sealed, notes=[*map(str, notes), *sealed.notes]))
    remove_unused_models()
    return np.array([[-width / 2, -width / 2, 0], [width * (1.1 * len(results) - 0.6), width / 2, peak / 3]])


def packed_files(collection: bpy.types.Collection) -> bytes | None:
    """The terrain as it was generated, at its full size. The first release kept only the mesh."""
    return collection[_PACKED]["files"] if has(collection, _PACKED) else None


def unit_of(scene: bpy.types.Scene, record: Record) -> float:
    """How many metres a unit of the ground's mesh was when it was made."""
    return record.details.get("unit", scene.unit_settings.scale_length)


def _add_ground(collection: bpy.types.Collection, arrays: dict[str, Any], result: TerrainResult, width: float) -> Any:
    units = np.float32(width / result.extent)
    mesh = grid_mesh(collection.name, arrays["height"] * units, width)
    add_colours(mesh, arrays["colours"])
    for name, mask in zip(arrays["mask_names"].tolist(), arrays["masks"], strict=True):
        add_shares(mesh, f"mask_{name}", mask)
    ground = add_object(collection, collection.name, mesh)
    ground["snow_line"] = float(result.snow_line * units)
    for name in (name for name in SLOTS if PAINT_PREFIX + name in arrays):
        add_mask(ground, name, arrays[PAINT_PREFIX + name])
    return ground


def _add_regions(
    collection: bpy.types.Collection, ground: Any, height: Floats, result: TerrainResult, width: float
) -> None:
    """Empties that are parented as the regions nest, so that the Outliner shows the graph."""
    group = bpy.data.collections.new(f"{collection.name} Regions")
    collection.children.link(group)
    empties: list[bpy.types.Object] = []
    places = []
    for region in result.regions:
        down, across = np.array(region.cell) * result.cell_size / result.extent
        level = region.water_level
        if level is None:
            level = height[round(down * (len(height) - 1)), round(across * (len(height) - 1))]
        places.append(width * np.array([across - 0.5, 0.5 - down, level / result.extent]))
        empty, parent = add_object(group, region.name, None), region.parent
        empty.parent = ground if parent is None else empties[parent]
        empty.location = places[-1] - (0 if parent is None else places[parent])
        empty.empty_display_type, empty.empty_display_size = "SINGLE_ARROW", width / 100
        tag(empty, len(result.regions) <= _REGIONS_LISTED)
        empty["region_id"], empty["region_type"] = region.id, region.type
        empties.append(empty)


def _graph_lines(result: TerrainResult) -> list[tuple[int, str, list[str]]]:
    """The depth, name and links of the first regions, for the panel."""
    regions, lines = result.regions, list[tuple[int, str, list[str]]]()
    for region in regions[:_REGIONS_LISTED]:
        linked = [regions[sum(link) - region.id].name for link in result.links if link[0] == region.id]
        lines.append((0 if region.parent is None else lines[region.parent][0] + 1, region.name, linked))
    return lines
