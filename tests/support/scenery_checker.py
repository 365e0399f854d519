"""Ray casts on a terrain in a Blender scene. Of the product it knows only the names of objects."""

import bpy
import numpy as np
import shapely
from mathutils.bvhtree import BVHTree
from scipy.spatial import KDTree

BUILDINGS = ("Houses", "Landmarks", "Keeps", "Props")
PLANTS = ("Trees", "Palms", "Bushes", "Rocks", "Grass")
_ABOVE = 20_000


def show_every_instance():
    for member in (bpy.data.objects[name] for name in PLANTS):
        set_modifier(member, "Viewport Distance", 0.0)


def set_modifier(member, name, value):
    modifier = member.modifiers[0]
    key = next(item.identifier for item in modifier.node_group.interface.items_tree if item.name == name)
    if hasattr(modifier, "properties"):
        getattr(modifier.properties.inputs, key).value = value
    else:
        modifier[key] = value
    member.update_tag()


def instances(*slots):
    """For each slot, a (matrix, box) for each mesh that it shows."""
    found, boxes = {slot: [] for slot in slots}, {}
    for one in bpy.context.evaluated_depsgraph_get().object_instances:
        if one.is_instance and one.parent.name in found and one.object.type == "MESH":
            if one.object.name not in boxes:
                boxes[one.object.name] = np.array(one.object.bound_box)
            found[one.parent.name].append((np.array(one.matrix_world), boxes[one.object.name]))
    return found


class Survey:
    def __init__(self):
        self._graph = bpy.context.evaluated_depsgraph_get()
        (ground,) = (one for one in bpy.context.scene.objects if "snow_line" in one)
        self.half = ground.dimensions.x / 2
        self._ground = BVHTree.FromObject(ground, self._graph)
        self._waters = [one for one in bpy.context.scene.objects if one.name.endswith(" water")]
        self._water_trees = [BVHTree.FromObject(one, self._graph) for one in self._waters]
        bridges = bpy.data.objects.get("Bridges")
        self._bridges = [BVHTree.FromObject(bridges, self._graph)] if bridges else []

    def ground(self, places):
        return _heights([self._ground], places)

    def water(self, places):
        return _heights(self._water_trees, places)

    def road_gaps(self):
        """Between the ground and each road's and street's middle and wheel tracks, off the bridges."""
        gaps = [np.empty(0)]
        for line in splines("Roads", "Streets"):
            way = np.gradient(line[:, :2], axis=0)
            left = way[:, ::-1] * [-1, 1] / np.linalg.norm(way, axis=1, keepdims=True).clip(1e-9)
            is_off = np.isnan(_heights(self._bridges, line))
            for share in (-0.5, 0, 0.5):
                places = line[:, :2] + share * line[:, 3:] * left
                gaps.append(np.abs(self.ground(places) - line[:, 2])[is_off & self._is_inside(places)])
        return np.concatenate(gaps)

    def hanging_edges(self):
        """How far each end and middle of a water's open edge is above what is under it: ground, or other water."""
        found = [np.empty(0)]
        for number, member in enumerate(self._waters):
            points = np.array([vertex.co for vertex in member.data.vertices])
            edges = np.sort([edge for face in member.data.polygons for edge in face.edge_keys], axis=1)
            edges, counts = np.unique(edges, axis=0, return_counts=True)
            ends = points[edges[counts == 1]]
            places = np.concatenate([ends[:, 0], ends.mean(axis=1)])
            places = places[self._is_inside(places)]
            # An edge that more water lies on both sides of is only a seam.
            around = [self.water(places[:, :2] + step) for step in 0.05 * np.array([[1, 0], [-1, 0], [0, 1], [0, -1]])]
            places = places[~(np.abs(np.array(around) - places[:, 2]) < 0.1).all(axis=0)]
            others = _heights(self._water_trees[:number] + self._water_trees[number + 1 :], places)
            found.append(places[:, 2] - np.fmax(self.ground(places), others))
        return np.concatenate(found)

    def floating(self):
        """For each building, how far the highest corner of its floor is above the ground."""
        heights = []
        for matrix, box in (pair for pairs in instances(*BUILDINGS).values() for pair in pairs):
            corners = _placed(matrix, box * [0.8, 0.8, 0])
            heights.append(np.max(corners[:, 2] - self.ground(corners)))
        return np.array(heights)

    def misplaced(self, stride=1):
        """How many instances stand in water, on a road or a street, inside a building, or in the air."""
        show_every_instance()
        found = instances(*BUILDINGS, *PLANTS)
        plots = [shapely.multipoints(_placed(*pair)[:, :2]).convex_hull for slot in BUILDINGS for pair in found[slot]]
        plants = np.array([matrix[:3, 3] for slot in PLANTS for matrix, _ in found[slot][::stride]])
        ways = [shapely.LineString(line[:, :2]).buffer(line[0, 3]) for line in splines("Roads", "Streets")]
        obstacles = shapely.STRtree([*plots, *ways])
        pairs = obstacles.query(np.array([plot.buffer(-0.05) for plot in plots], object), "intersects")
        everything = np.concatenate([plants[:, :2], shapely.get_coordinates(shapely.centroid(plots))])
        large = np.array([matrix[:2, 3] for slot in PLANTS[:-1] for matrix, _ in found[slot]])
        return {
            "in water": int((self.water(everything) > self.ground(everything)).sum()),
            "plants on ways or in buildings": obstacles.query(shapely.points(plants[:, :2]), "intersects").shape[1],
            "buildings on ways or in each other": int((pairs[0] != pairs[1]).sum()),
            "plants in each other": len(KDTree(large).query_pairs(3.0)),
            "in the air": int((plants[:, 2] - self.ground(plants) > 0.05).sum()),
        }

    def _is_inside(self, places):
        return np.abs(places[:, :2]).max(axis=1, initial=0) < self.half - 0.5


def splines(*names):
    """(N, 4) each: a point, and half of the width there."""
    curves = [bpy.data.objects[name].data for name in names if name in bpy.data.objects]
    return [
        np.array([(*point.co.xyz, point.radius) for point in one.points]) for curve in curves for one in curve.splines
    ]


def _placed(matrix, points):
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def _heights(trees, places):
    """Of the highest of these surfaces, or NaN."""
    found = np.full(len(places), np.nan)
    for tree in trees:
        for number, (x, y) in enumerate(places[:, :2].tolist()):
            # A ray may slip through an edge that it meets exactly.
            point = (
                tree.ray_cast((x, y, _ABOVE), (0, 0, -1))[0]
                or tree.ray_cast((x + 0.003, y + 0.002, _ABOVE), (0, 0, -1))[0]
            )
            if point:
                found[number] = np.fmax(found[number], point.z)
    return found
