"""A dungeon as the keys of its result."""

from typing import Any

import numpy as np

from ..arrays import Floats
from ..words import figure, plural
from .dungeon import Dungeon, Placement
from .furnishing import furnish


def describe(dungeon: Dungeon, seed: int) -> dict[str, Any]:
    nodes, effort = dungeon.graph.nodes, dungeon.effort
    corners = np.concatenate([hull for placement in dungeon.placements for hull in hulls_of(placement)])
    bounds = np.array([corners.min(axis=0), corners.max(axis=0)])
    floors = floors_of(dungeon)
    placements = [
        {"module": placement.module.name, "node": None if placement.node is None else nodes[placement.node].id}
        | {"matrix": (placement.matrix.round(12) + 0.0).tolist(), "role": placement.module.role, "floor": floor}
        | ({} if placement.node is None else {"label": nodes[placement.node].label})
        for placement, floor in zip(dungeon.placements, floors, strict=True)
    ]
    edges = [
        {"nodes": [nodes[end].id for end in edge.ends], "labels": edge.labels, "joints": passage}
        | {"placements": [dungeon.joints[joint][2] for joint in passage[:-1]]}
        for edge, passage in zip(dungeon.graph.edges, dungeon.passages, strict=True)
    ]
    pieces = sum(len(passage) - 1 for passage in dungeon.passages)
    x, y, z = map(figure, size := np.ptp(bounds, axis=0))
    return {
        "summary": [
            f"{plural(len(nodes), 'room')}, {plural(len(edges), 'passage')}",
            f"{plural(pieces, 'corridor')}, {plural(max(floors) + 1, 'floor')}",
            f"{x} × {y} × {z} m",
        ],
        "notes": dungeon.notes,
        "figures": {"rooms": len(nodes), "passages": len(edges), "corridors": pieces, "floors": max(floors) + 1}
        | dict(zip(("width", "depth", "height"), size.round(3).tolist(), strict=True))
        | {"footprint": round(float(size[0] * size[1]), 3)},
        "bounds": bounds.round(9).tolist(),
        "statistics": {
            name: getattr(effort, name)
            for name in ("iterations", "fit_failures", "collisions", "backtracks", "restarts")
        },
        "placements": placements,
        "joints": dungeon.joints,
        "edges": edges,
        "windows": [[nodes[end].id for end in pair] for pair in dungeon.graph.windows],
        "props": furnish(dungeon, seed),
    }


def hulls_of(placement: Placement) -> list[Floats]:
    return [hull @ placement.matrix[:3, :3].T + placement.matrix[:3, 3] for hull in placement.module.hulls]


def floors_of(dungeon: Dungeon) -> list[int]:
    """From 0 at the bottom. Stairs are on the floor that they rise from."""
    heights = []
    for placement in dungeon.placements:
        doors = placement.module.connectors
        level = [door.position for door in doors if abs(door.frame[2, 0]) < 0.9] or [door.position for door in doors]
        heights.append(float((np.array(level or [(0, 0, 0)]) @ placement.matrix[2, :3]).min() + placement.matrix[2, 3]))
    return np.floor((np.array(heights) - min(heights)) / dungeon.storey + 0.25).astype(int).tolist()
