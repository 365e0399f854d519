"""Checks a dungeon's result against its kit's JSON and its graph's edges. It shares no code with the engine."""

from collections import Counter

import fcl
import networkx as nx
import numpy as np
from scipy.spatial import ConvexHull


def faults(result, kit, nodes, edges, scale=1.0):
    """`scale` is the kit's size against an ordinary one."""
    modules = {module["name"]: module for module in kit["modules"]}
    placed = [(modules[item["module"]], np.array(item["matrix"])) for item in result["placements"]]
    return [
        *_matrices(placed),
        *_joints(result, placed, kit, scale),
        *_topology(result, placed, nodes, edges),
        *_overlaps(placed, scale),
    ]


def _matrices(placed):
    for index, (module, matrix) in enumerate(placed):
        stretch = np.linalg.norm(matrix[:3, 0])
        least, most = module.get("stretch", (1, 1))
        rotation = matrix[:3, :3] / [stretch, 1, 1]
        rigid = np.allclose(rotation.T @ rotation, np.eye(3), atol=1e-6) and np.linalg.det(rotation) > 0
        if not rigid or not least - 1e-6 <= stretch <= most + 1e-6 or matrix[3].tolist() != [0, 0, 0, 1]:
            yield f"placement {index} is distorted"


def _joints(result, placed, kit, scale):
    def connector(index, name):
        module, matrix = placed[index]
        (found,) = (item for item in module["connectors"] if item["name"] == name)
        forward, up = (matrix[:3, :3] @ found[key] for key in ("forward", "up"))
        return (
            (matrix @ [*found["position"], 1])[:3],
            forward / np.linalg.norm(forward),
            up / np.linalg.norm(up),
            found["plug"],
        )

    for joint in result["joints"]:
        here, there = connector(*joint[:2]), connector(*joint[2:])
        aligned = min(-here[1] @ there[1], here[2] @ there[2]) >= np.cos(np.radians(0.5))
        if np.linalg.norm(here[0] - there[0]) > 0.02 * min(scale, 1) or not aligned or here[3] != there[3]:
            yield f"joint {joint} does not fit"
    used = Counter(tuple(end) for joint in result["joints"] for end in (joint[:2], joint[2:]))
    capped = {module["connectors"][0]["plug"] for module in kit["modules"] if module["role"] == "cap"}
    for index, (module, _) in enumerate(placed):
        for item in module["connectors"]:
            if used[index, item["name"]] > 1 or (item["plug"] in capped and not used[index, item["name"]]):
                yield f"connector {item['name']} of placement {index} is open, or used twice"


def _topology(result, placed, nodes, edges):
    node_of = {index: str(item["node"]) for index, item in enumerate(result["placements"]) if item["node"] is not None}
    if sorted(node_of.values()) != sorted(map(str, nodes)) or any(
        (module["role"] == "room") != (index in node_of) for index, (module, _) in enumerate(placed)
    ):
        yield "the rooms are not the nodes"
    joined = nx.MultiGraph((joint[0], joint[2]) for joint in result["joints"])
    joined.add_nodes_from(range(len(placed)))
    joined.remove_nodes_from(index for index, (module, _) in enumerate(placed) if module["role"] == "cap")
    found = [sorted(map(node_of.get, pair)) for pair in joined.subgraph(node_of).edges()]
    for chain in nx.connected_components(joined.subgraph(set(joined) - set(node_of))):
        found.append(sorted(node_of[other] for _, other in joined.edges(chain) if other in node_of))
    if sorted(found) != sorted(sorted(map(str, edge)) for edge in edges):
        yield "the passages are not the edges"


def _overlaps(placed, scale):
    """Parts are drawn in by 5 mm, so that touching is not overlapping."""
    parts = []
    for index, (module, matrix) in enumerate(placed):
        for corners in module["hulls"]:
            points = (np.array(corners) @ matrix[:3, :3].T + matrix[:3, 3]) / scale
            middle = points.mean(axis=0)
            planes = ConvexHull(points - middle).equations
            parts.append((index, middle, (points - middle) * (1 - 0.005 / -planes[:, 3].max())))
    low, high = (np.array([middle + pick(points, axis=0) for _, middle, points in parts]) for pick in (np.min, np.max))
    for first in range(len(parts)):
        for second in np.flatnonzero(((low[first] < high[:first]) & (low[:first] < high[first])).all(axis=1)):
            if parts[first][0] != parts[second][0] and fcl.collide(
                _solid(*parts[first][1:]), _solid(*parts[second][1:])
            ):
                yield f"placements {parts[second][0]} and {parts[first][0]} overlap"


def _solid(middle, points):
    hull = ConvexHull(points)
    a, b, c = (points[hull.simplices[:, corner]] for corner in range(3))
    outward = (np.cross(b - a, c - a) * hull.equations[:, :3]).sum(axis=1) > 0
    triangles = np.where(outward[:, None], hull.simplices, hull.simplices[:, ::-1])
    faces = np.column_stack([np.full(len(triangles), 3), triangles]).ravel()
    return fcl.CollisionObject(fcl.Convex(points, len(triangles), faces), fcl.Transform(middle))
