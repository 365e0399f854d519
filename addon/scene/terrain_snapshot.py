"""A terrain in the scene as a snapshot for a job: its packed files, its mesh as it stands, and what stands on it."""

import math
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...engine.arrays import Floats
from ...engine.colours import srgb
from ...engine.results import Result
from ...engine.terrain.scenery.slots import MASK_GAMMA, PAINT_PREFIX, SLOTS
from ...engine.terrain.settings import LARGEST_MESH
from ...engine.terrain.snapshots.lattice import is_on_samples, map_frame
from ...engine.terrain.snapshots.snapshot import (
    SNAPSHOT_WARNINGS,
    GatewayObject,
    GroundMesh,
    GroundObjects,
    RegionEmpty,
    TerrainSnapshot,
)
from ...engine.terrain.world import World
from ...engine.terrain.world_file import parse_world
from .fingerprint import fingerprint
from .objects import array_of, has
from .results import Record
from .terrain import packed_files, unit_of
from .terrain_edits import ground_of

_LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
"""As geometry nodes take a colour for a number."""


def write_snapshot(scene: bpy.types.Scene, collection: bpy.types.Collection, record: Record, folder: Path) -> Path:
    """Returns the job's input."""
    world = parse_world(record.details["world"], extent=record.details.get("extent"))
    size = record.settings["size"]
    packed = packed_files(collection)
    ground: Any = ground_of(collection)
    mesh = None
    objects = GroundObjects([], [], [], [])
    if ground is not None and ground.type == "MESH":
        side = min(size, LARGEST_MESH)
        points = array_of(ground.data.attributes["position"].data, "vector", 3)
        frame = _frame(scene, record, points, world.climate.extent)
        mesh = _ground_mesh(ground.data, _moved(points, frame).astype(np.float32), side, world)
        if packed is None:
            objects = _objects(collection, record, ground, frame)
    snapshot = TerrainSnapshot(
        world=record.details["world"],
        extent=world.climate.extent,
        variant=record.details["variant"],
        size=size,
        is_edited=fingerprint(collection) != record.fingerprint,
        objects=objects,
        mesh=mesh,
        packed=packed,
    )
    return snapshot.write(folder / "snapshot")


def frame_of(scene: bpy.types.Scene, record: Record, ground: Any) -> Floats:
    """From the space of the ground's mesh to metres on the map. One that was remade lies where it was made."""
    extent = parse_world(record.details["world"], extent=record.details.get("extent")).climate.extent
    return _frame(scene, record, array_of(ground.data.attributes["position"].data, "vector", 3), extent)


def _frame(scene: bpy.types.Scene, record: Record, points: Floats, extent: float) -> Floats:
    frame = map_frame(points, min(record.settings["size"], LARGEST_MESH), extent)
    return np.diag([*[unit_of(scene, record)] * 3, 1]) if frame is None else frame


def report_differences(operator: bpy.types.Operator, result: Result) -> None:
    """Warn wherever the result of a snapshot is not what the artist sees."""
    for note in result.notes:
        if note.code in SNAPSHOT_WARNINGS:
            operator.report({"WARNING"}, note.text)


def _ground_mesh(mesh: Any, points: Floats, side: int, world: World) -> GroundMesh:
    triangles = None
    if not is_on_samples(points, side, world.climate.extent):
        triangles = array_of(mesh.loop_triangles, "vertices", 3, np.int32)
    colours = None
    masks = {}
    for attribute in (attribute for attribute in mesh.attributes if attribute.domain == "POINT"):
        prefix, _, kind = attribute.name.partition("_")
        if attribute.name == "Colour" and attribute.data_type in ("FLOAT_COLOR", "BYTE_COLOR"):
            colours = srgb(array_of(attribute.data, "color", 4)[:, :3]).astype(np.uint8)
        elif prefix == "mask" and kind in world.types and attribute.data_type == "FLOAT":
            masks[kind] = _bytes(array_of(attribute.data, "value", 1).ravel())
        elif attribute.name == PAINT_PREFIX + kind and kind in SLOTS and attribute.data_type.endswith("_COLOR"):
            light = array_of(attribute.data, "color", 4)[:, :3] @ _LUMINANCE
            masks[attribute.name] = _bytes(light.clip(0) ** (1 / MASK_GAMMA))
    return GroundMesh(side, points, triangles, colours, masks)


def _objects(collection: bpy.types.Collection, record: Record, ground: Any, frame: Floats) -> GroundObjects:
    """Those that are still parented to the ground."""
    matrices: dict[Any, Floats] = {}
    for member in collection.all_objects:
        if (matrix := _on(ground, member)) is not None:
            matrices[member] = frame @ matrix
    regions = [
        RegionEmpty(one["region_id"], one["region_type"], one.parent.get("region_id"), _position(matrix))
        for one, matrix in matrices.items()
        if has(one, "region_id") and has(one, "region_type")
    ]
    # A part of the tree would pass for the whole. The record lists the first regions, and orphans tell of the rest.
    present = sum(has(member, "region_type") for member in collection.all_objects)
    if len(regions) < max(present, len(record.details["graph"])):
        regions = []
    return GroundObjects(regions, _lines(matrices, "Roads"), _lines(matrices, "Rivers"), _gateways(ground, matrices))


def _lines(matrices: dict[Any, Floats], name: str) -> list[Floats]:
    lines = []
    for one, matrix in matrices.items():
        if one.type == "CURVE" and one.data.name.startswith(name):
            for points in (spline.points for spline in one.data.splines if len(spline.points) > 1):
                places = _moved(array_of(points, "co", 4)[:, :3], matrix)
                half_widths = array_of(points, "radius", 1) * np.linalg.norm(matrix[:3, 0])
                lines.append(np.column_stack([places[:, :2], half_widths]))
    return lines


def _gateways(ground: Any, matrices: dict[Any, Floats]) -> list[GatewayObject]:
    """Each gateway was made with an empty that holds its dungeon, and the two come in the same order."""
    empties = [one for one in matrices if one.parent == ground and one.type == "EMPTY" and not has(one, "region_type")]
    gateways = [one for one in empties if has(one, "region_id")]
    anchors = [one for one in empties if not has(one, "region_id") and one.name.startswith("Dungeon of")]
    if len(gateways) != len(anchors):
        return []
    found = []
    for gateway, anchor in zip(gateways, anchors, strict=True):
        matrix = matrices[gateway]
        # The model faces its own -Y.
        heading = round(math.degrees(math.atan2(-matrix[1, 1], -matrix[0, 1])) % 360, 2)
        found.append(GatewayObject(gateway["region_id"], _position(matrix), heading, _position(matrices[anchor])))
    return found


def _on(ground: Any, member: Any) -> Floats | None:
    """From a descendant's space to the ground's. World matrices would be stale in a hidden collection."""
    if member.parent is None:
        return None
    local = np.array(member.matrix_parent_inverse @ member.matrix_basis)
    if member.parent == ground:
        return local
    outer = _on(ground, member.parent)
    return None if outer is None else outer @ local


def _position(matrix: Floats) -> tuple[float, float, float]:
    x, y, z = matrix[:3, 3].round(3).tolist()
    return x, y, z


def _moved(points: Floats, matrix: Floats) -> Floats:
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def _bytes(shares: Floats) -> np.ndarray:
    return (255 * shares.clip(0, 1)).round().astype(np.uint8)
