"""Looks for gaps, flicker and floating things in an exported level. It shares no code with the engine."""

import json
from collections import defaultdict

import numpy as np
import shapely
import trimesh

from .exports import gltf_of

_STRUCTURE = ("floor_", "wall_", "ceiling_", "doorway_", "window_", "pillar_", "corner_", "stairs_")
_OFF_CENTRE = np.array([0.21, 0.13])


class Drawn:
    """`parts` has the (N, 3, 3) triangles of each tile and prop, with Z up."""

    def __init__(self, folder):
        nodes = gltf_of(folder)["nodes"]
        scene = trimesh.load(folder / "level.glb", process=False, skip_materials=True)
        children = scene.graph.transforms.children
        unseen = {node["name"] for node in nodes if node.get("extras", {}).get("kind") == "collision"}
        self.parts = {}
        for index in next(node for node in nodes if node["name"] == "Geometry")["children"]:
            names, found = [nodes[index]["name"]], []
            for name in names:
                names += [child for child in children.get(name, ()) if child not in unseen]
                matrix, mesh = scene.graph[name]
                if mesh:
                    found.append(scene.geometry[mesh].triangles @ matrix[:3, :3].T + matrix[:3, 3])
            self.parts[names[0]] = np.concatenate(found)[..., [0, 2, 1]] * [1, -1, 1]
        self.boxes = {name: np.array([own.min(axis=(0, 1)), own.max(axis=(0, 1))]) for name, own in self.parts.items()}
        self.markers = json.loads((folder / "level.json").read_text(encoding="utf-8"))["markers"]
        self.structure = [name for name in self.parts if name.startswith(_STRUCTURE)]
        self.props = [name for name in self.parts if name not in self.structure]

    def escapes(self, eyes, count=400):
        """The rays from these points that meet no front of a face."""
        rays = np.random.default_rng(0).normal(size=(count, 3))
        lows, highs = np.moveaxis([self.boxes[name] for name in self.structure], 1, 0)
        lost = []
        for eye in eyes:
            open_rays = rays
            for part in np.argsort(np.linalg.norm(np.clip(eye, lows, highs) - eye, axis=1)):
                near, far = np.sort([(lows[part] - 1e-3 - eye) / open_rays, (highs[part] + 1e-3 - eye) / open_rays], 0)
                tried = np.flatnonzero((near.max(axis=1) <= far.min(axis=1)) & (far.min(axis=1) > 0))
                if len(tried):
                    met = np.isfinite(_to_fronts(eye, open_rays[tried], self.parts[self.structure[part]]))
                    open_rays = np.delete(open_rays, tried[met], axis=0)
                if not len(open_rays):
                    break
            lost += [(eye.round(2).tolist(), ray.round(2).tolist()) for ray in open_rays]
        return lost

    def flickering(self, least=0.01):
        """Pairs of parts with faces that overlap in one plane, look the same way, and are not buried."""
        planes = defaultdict(list)
        for name, triangles in self.parts.items():
            normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
            areas = np.linalg.norm(normals, axis=1) / 2
            axes = np.abs(normals).argmax(axis=1)
            is_square = (np.abs(normals).max(axis=1) > 1.9999 * areas) & (areas > least)
            for triangle, normal, axis in zip(triangles[is_square], normals[is_square], axes[is_square], strict=True):
                planes[axis, normal[axis] > 0, round(triangle[0, axis], 3)].append((name, np.delete(triangle, axis, 1)))
        pairs = set()
        for (axis, is_positive, offset), faces in planes.items():
            names, shapes = np.array([name for name, _ in faces]), shapely.polygons([shape for _, shape in faces])
            first, second = shapely.STRtree(shapes).query(shapes)
            first, second = (one[names[first] < names[second]] for one in (first, second))
            overlaps = shapely.intersection(shapes[first], shapes[second], grid_size=1e-5)
            normal = np.eye(3)[axis] * (1 if is_positive else -1)
            # A seam of a few millimetres is narrower than a pixel.
            for one in np.flatnonzero(shapely.area(overlaps) > np.maximum(least, 0.003 * shapely.length(overlaps))):
                point = np.insert(overlaps[one].centroid.coords[0], axis, offset)
                if self._is_in_the_open(point + 0.01 * normal, normal):
                    pairs.add((str(names[first[one]]), str(names[second[one]]), *point.round(2).tolist()))
        return sorted(pairs)

    def _is_in_the_open(self, point, normal):
        """From within a solid, one sees the backs of its faces."""
        rays = 0.7 * np.random.default_rng(0).normal(size=(12, 3)) + normal
        for name, (low, high) in self.boxes.items():
            if (low < point).all() and (point < high).all():
                fronts, backs = (_to_fronts(point, rays, self.parts[name][:, ::way]) for way in (1, -1))
                if (np.isfinite(backs) & (backs <= fronts + 1e-6)).mean() > 0.4:
                    return False
        return True

    def floating(self, slack=0.03):
        """The props that touch no other part."""
        boxes = np.array(list(self.boxes.values()))
        return [
            name
            for name in self.props
            if ((boxes[:, 0] < self.boxes[name][1] + slack) & (boxes[:, 1] > self.boxes[name][0] - slack)).all(1).sum()
            < 2
        ]

    def eyes(self):
        """Over every floor that has a ceiling and no stairs on it, a little off its middle."""
        floors = [self.boxes[name] for name in self.structure if name.startswith("floor_")]
        stairs = [self.boxes[name] for name in self.structure if name.startswith("stairs_")]
        points = [np.append(box.mean(axis=0)[:2] + _OFF_CENTRE, box[1, 2] + 1.5) for box in floors]
        return [one for one in points if not any(((low < one) & (one < high)).all() for low, high in stairs)]


def _to_fronts(eye, rays, triangles):
    """Möller and Trumbore's test: how far along each ray the first front of a face is."""
    first, second, offset = triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0], eye - triangles[:, 0]
    normals = np.cross(first, second)
    facing = -rays @ normals.T
    u, v = rays @ np.cross(second, offset).T, rays @ np.cross(offset, first).T
    slack = 1e-6 * facing
    heights = np.einsum("ij,ij->i", offset, normals)
    is_met = (facing > 0) & (heights > 0) & (u >= -slack) & (v >= -slack) & (u + v <= facing + slack)
    return np.divide(heights, facing, out=np.full(facing.shape, np.inf), where=is_met).min(axis=1)
