"""A floor and walls for a module that has only convex parts, so that a blockout can be toured."""

from collections.abc import Collection

import numpy as np
import shapely

from ..arrays import Floats
from ..meshes.model import MeshMaterial
from ..model.kit import Module

BLOCKOUT = MeshMaterial(name="Blockout", colour=(0.6, 0.6, 0.6, 1), is_double_sided=True)


def floor_of(module: Module) -> Floats:
    """(N, 3, 3): the bottoms of its convex parts."""
    plans = [shapely.multipoints(hull[:, :2]).convex_hull for hull in module.hulls]
    flat = shapely.get_coordinates(shapely.constrained_delaunay_triangles(plans)).reshape(-1, 4, 2)[:, :3]
    return np.pad(flat, ((0, 0), (0, 0), (0, 1)), constant_values=module.box[0, 2])


def shell_of(module: Module, joined: Collection[str], unit: float) -> Floats:
    """(N, 3, 3). The floor is the plane that best fits the connectors, and the walls are open at the `joined` ones."""
    plan = shapely.union_all(
        [shapely.multipoints(hull[:, :2]).convex_hull.buffer(1e-4 * unit, 1) for hull in module.hulls]
    )
    if module.role == "cap" or plan.is_empty:
        return np.empty((0, 3, 3))
    doors = [door for door in module.connectors if abs(door.frame[2, 0]) < 0.5]
    sills = np.array([door.position for door in doors] or [(module.centre[0], module.centre[1], module.box[0, 2])])
    middle = sills.mean(axis=0)
    slope = np.linalg.lstsq(sills[:, :2] - middle[:2], sills[:, 2] - middle[2], rcond=1e-3)[0]
    height = max(module.box[1, 2] - sills[:, 2].max(), unit / 2)

    def on_floor(points: Floats) -> Floats:
        return np.concatenate([points, (middle[2] + (points - middle[:2]) @ slope)[..., None]], axis=-1)

    floor = shapely.get_coordinates(shapely.constrained_delaunay_triangles(plan)).reshape(-1, 4, 2)[:, :3]
    # A connector may stand off its module's parts, so each has a sill that reaches in.
    openings = [
        shapely.LineString(door.position[:2] + np.outer([-0.25, 0.02], door.frame[:2, 0]) * unit).buffer(
            0.3 * unit, cap_style="flat"
        )
        for door in doors
        if door.name in joined
    ]
    steps = shapely.get_coordinates(shapely.constrained_delaunay_triangles(np.array(openings, object))).reshape(
        -1, 4, 2
    )[:, :3]
    lines = map(shapely.get_coordinates, shapely.get_parts(plan.boundary - shapely.union_all(openings)))
    feet = on_floor(np.concatenate([np.empty((0, 2, 2)), *(np.stack([line[:-1], line[1:]], axis=1) for line in lines)]))
    corners = np.concatenate([feet, feet + np.array([0, 0, height])], axis=1)
    return np.concatenate([on_floor(floor), on_floor(steps), corners[:, [0, 1, 2]], corners[:, [2, 1, 3]]])
