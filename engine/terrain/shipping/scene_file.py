"""A whole terrain as one glTF scene: its ground, water, bridges, buildings, plants and dungeons."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ...arrays import Floats
from ...colours import linear
from ...meshes.gltf.writing import GltfWriter
from ...meshes.model import FileMesh, MeshMaterial, Primitive
from ...model.transforms import is_sheared, yawed
from ..scenery.gateways import hole_of
from ..scenery.ground.cover import blended_colours, fine_cover, grid_cover, land_colours, plain_colours
from ..scenery.ground.fine_mesh import FineMesh
from ..scenery.ground.water_surfaces import RIVERS, water_surfaces
from ..scenery.scenery import TerrainScenery
from ..scenery.slots import SLOTS
from ..scenery.spots import Instances
from .lists import model_name

SCENE_FILE = "terrain.glb"
LARGEST_GLTF = 1025
_GROUND = MeshMaterial(name="Ground")
_WATER = MeshMaterial(name="Water", colour=(0.04, 0.25, 0.36, 0.55), roughness=0.1, alpha_mode="BLEND")


@dataclass(frozen=True)
class BuriedPart:
    """One mesh of a dungeon, where it lies under the terrain."""

    dungeon: str
    name: str
    mesh: FileMesh
    matrix: Floats


def write_terrain_scene(
    scenery: TerrainScenery, instances: dict[str, Instances], dungeons: list[BuriedPart], solid: str, folder: Path
) -> None:
    """`solid` ends the name of each node that a player cannot pass."""
    land = scenery.land.at_most(LARGEST_GLTF)
    fine, cover = scenery.fine, scenery.cover
    if land is not scenery.land:
        fine = FineMesh(land, scenery.waters, scenery.ways, [hole_of(one) for one in land.entrances if one.stairs])
        cover = grid_cover(land, land_colours(land))
    file = GltfWriter()
    colours = [
        blended_colours(replace(cover, colours=plain_colours(land, cover))),
        blended_colours(fine_cover(fine, cover)),
    ]
    file.node(f"Ground{solid}", mesh=_ground(fine, np.concatenate([own.reshape(-1, 3) for own in colours])))
    water = file.node("Water")
    for surface in water_surfaces(land, fine):
        name = "Rivers" if surface.region == RIVERS else _plain(land.regions[surface.region].name)
        upward = np.broadcast_to([0.0, 0.0, 1.0], surface.points.shape)
        mesh = FileMesh(f"{name} water", (Primitive(surface.points, surface.triangles, _WATER, upward),))
        file.node(mesh.name, mesh=mesh, parent=water, extras={"solid": False})
    for structure in scenery.structures:
        file.node(f"{structure.name}{solid}", mesh=structure.file_mesh)
    for slot, own in instances.items():
        if len(own.places):
            _add_instances(file, scenery, slot, _on(fine, scenery.fine, own), solid)
    groups = {name: file.node(f"{_plain(name)} rooms") for name in dict.fromkeys(part.dungeon for part in dungeons)}
    for part in dungeons:
        mesh, matrix = (
            (part.mesh.transformed(part.matrix), None) if is_sheared(part.matrix) else (part.mesh, part.matrix)
        )
        file.node(f"{_plain(part.name)} part{solid}", matrix, mesh, groups[part.dungeon])
    file.write(folder / SCENE_FILE, "Terrain")


def _plain(name: str) -> str:
    """Godot takes what follows one of these signs for an order."""
    return re.sub(r"[-_$]", " ", name)


def _on(fine: FineMesh, made_on: FineMesh, instances: Instances) -> Instances:
    if fine is made_on:
        return instances
    plan = instances.places[:, :2]
    return replace(
        instances,
        places=instances.places + np.outer(fine.surface(plan).height - made_on.surface(plan).height, [0, 0, 1]),
    )


def _add_instances(file: GltfWriter, scenery: TerrainScenery, slot: str, own: Instances, solid: str) -> None:
    """Buildings are few, and each is a node that any engine reads."""
    group = file.node(slot.title(), extras={} if SLOTS[slot].is_building else {"solid": False})
    for number in np.unique(own.models).tolist():
        model = scenery.slots[slot].models[number]
        name = model_name(slot, number, model)
        places, turns, scales = (values[own.models == number] for values in (own.places, own.turns, own.scales))
        if not SLOTS[slot].is_building:
            file.instances(name, model.mesh, places, turns, scales, group)
            continue
        for count, (place, turn, scale) in enumerate(zip(places, np.degrees(turns), scales, strict=True), 1):
            file.node(
                f"{name} {count}{solid}", yawed(turn, place) @ np.diag([scale, scale, scale, 1]), model.mesh, group
            )


def _ground(fine: FineMesh, colours: Floats) -> FileMesh:
    """The grid's cells and the finer ones, as one mesh. `colours` has the samples' and then the fine vertices'."""
    grid, height = fine.land.grid, fine.land.height
    x, y = np.meshgrid(*grid.axes(grid.whole))
    points = np.concatenate([np.stack([x, y, height], axis=-1).reshape(-1, 3), fine.points], dtype=np.float32)
    corner = np.arange(height.size).reshape(height.shape)[:-1, :-1][~fine.is_fine][:, None]
    coarse = (corner + np.array([0, grid.size, grid.size + 1, 0, grid.size + 1, 1])).reshape(-1, 3)
    numbers = height.size + np.arange(len(fine.points))
    numbers[fine.is_rim] = fine.samples[fine.is_rim[: len(fine.samples)]]
    faces = np.concatenate([coarse, numbers[fine.triangles]])
    is_used = np.zeros(len(points), bool)
    is_used[faces] = True
    faces = (np.cumsum(is_used) - 1)[faces]
    points = points[is_used]
    sides = np.cross(points[faces[:, 1]] - points[faces[:, 0]], points[faces[:, 2]] - points[faces[:, 0]])
    normals: np.ndarray = np.column_stack([np.bincount(faces.ravel(), np.repeat(own, 3)) for own in sides.T])
    uvs = points[:, :2] / grid.extent + 0.5
    return FileMesh("Ground", (Primitive(points, faces, _GROUND, normals, uvs, linear(colours[is_used])),))
