"""Trees, palms, rocks and houses, instanced by a modifier from the terrain's density attributes."""

import math
from typing import Any

import bpy
import numpy as np

from ...engine.terrain.settings import SCATTERED
from .grid_mesh import add_colours
from .node_building import NodeBuilder, new_tree
from .objects import new_mesh
from .terrain_materials import coloured_material

_GROUP = "Levelsmith Scatter"
_BARK, _NEEDLES, _FRONDS = (92, 68, 46), (52, 92, 48), (70, 122, 52)
# Each part is turned about Z: its sides, its (radius, height) profile, and its colour. One unit is 1/400 of the map.
_MODELS: dict[str, list[tuple[int, list[tuple[float, float]], tuple[int, int, int]]]] = {
    "trees": [
        (4, [(0.08, -0.2), (0.06, 0.4)], _BARK),
        (6, [(0, 0.3), (0.5, 0.3), (0.22, 0.9), (0.38, 0.9), (0, 1.8)], _NEEDLES),
    ],
    "palms": [(4, [(0.07, -0.2), (0.04, 1.3)], _BARK), (7, [(0, 1.25), (0.7, 1.0), (0.4, 1.35), (0, 1.42)], _FRONDS)],
    "rocks": [(5, [(0.45, -0.25), (0.5, 0.15), (0.28, 0.42), (0, 0.48)], (128, 120, 110))],
    "houses": [(4, [(0.7, -0.3), (0.7, 0.6)], (226, 214, 190)), (4, [(0, 0.6), (0.85, 0.6), (0, 1.15)], (168, 78, 54))],
}
_PER_SQUARE_UNIT = {"trees": 0.8, "palms": 0.5, "rocks": 0.08, "houses": 0.3}
_UNITS_ACROSS = 400


def is_scattered(ground: bpy.types.Object) -> bool:
    return _GROUP in ground.modifiers


def scatter(ground: Any) -> None:
    if not is_scattered(ground):
        ground.modifiers.new(_GROUP, "NODES").node_group = bpy.data.node_groups.get((_GROUP, None)) or _new_group()


def _new_group() -> bpy.types.NodeTree:
    tree = new_tree(_GROUP, "GeometryNodeTree")
    for direction in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=direction, socket_type="NodeSocketGeometry")
    nodes = NodeBuilder(tree)
    ground = nodes.add("NodeGroupInput").outputs[0]
    corner = nodes.add("GeometryNodeBoundBox", {0: ground}).outputs["Max"]
    unit = nodes.math("DIVIDE", nodes.add("ShaderNodeSeparateXYZ", {0: corner}).outputs["X"], _UNITS_ACROSS / 2)
    turn = nodes.add("ShaderNodeCombineXYZ", {"Z": _random(nodes, 0, math.tau)}).outputs[0]
    size = nodes.math("MULTIPLY", unit, _random(nodes, 0.65, 1.25))
    together = nodes.add("GeometryNodeJoinGeometry", {0: ground})
    for seed, thing in enumerate(SCATTERED):
        share = nodes.add("GeometryNodeInputNamedAttribute", {"Name": thing}, data_type="FLOAT").outputs[0]
        most = nodes.math("DIVIDE", _PER_SQUARE_UNIT[thing], nodes.math("MULTIPLY", unit, unit))
        spread = {"Mesh": ground, "Seed": seed, "Density": nodes.math("MULTIPLY", share, most)}
        points = nodes.add("GeometryNodeDistributePointsOnFaces", spread).outputs["Points"]
        if thing == "houses":
            points = nodes.add(
                "GeometryNodeMergeByDistance", {0: points, "Distance": nodes.math("MULTIPLY", unit, 1.5)}
            ).outputs[0]
        model = nodes.add("GeometryNodeObjectInfo", {"Object": _model(thing)}).outputs["Geometry"]
        placing = {"Points": points, "Instance": model, "Rotation": turn, "Scale": size}
        nodes.connect(together, {0: nodes.add("GeometryNodeInstanceOnPoints", placing).outputs[0]})
    nodes.add("NodeGroupOutput", {0: together.outputs[0]})
    return tree


def _random(nodes: NodeBuilder, low: float, high: float) -> Any:
    node = nodes.add("FunctionNodeRandomValue", {"Seed": round(100 * high)}, data_type="FLOAT")
    for socket in (socket for socket in node.inputs if socket.type == "VALUE" and socket.name in ("Min", "Max")):
        socket.default_value = low if socket.name == "Min" else high
    return next(socket for socket in node.outputs if socket.type == "VALUE")


def _model(thing: str) -> bpy.types.Object:
    points: list[np.ndarray] = []
    faces, colours = [], []
    for sides, profile, colour in _MODELS[thing]:
        turns, first = np.arange(sides) * math.tau / sides, sum(map(len, points))
        points += [np.column_stack([r * np.cos(turns), r * np.sin(turns), np.full(sides, z)]) for r, z in profile]
        rings = first + np.arange(sides * len(profile)).reshape(-1, sides)
        following = np.roll(rings, -1, axis=1)
        faces.append(np.stack([rings[:-1], following[:-1], following[1:], rings[1:]], axis=-1).reshape(-1, 4))
        colours += [colour] * rings.size
    mesh = new_mesh(f"Levelsmith {thing.title()}", np.concatenate(points), faces)
    add_colours(mesh, np.array(colours, np.uint8))
    mesh.materials.append(coloured_material("Levelsmith Scattered", with_weather=False))
    return bpy.data.objects.new(mesh.name, mesh)
