"""Reading results back from real Blender data."""

import bpy
import numpy as np
import shapely


def splines(curve_object):
    bpy.context.view_layer.update()
    matrix = curve_object.matrix_world
    return [np.array([matrix @ point.co.xyz for point in spline.points]) for spline in curve_object.data.splines]


def floor_of(curve_object):
    outer, *holes = (ring[:, :2] for ring in splines(curve_object))
    return shapely.Polygon(outer, holes)


def camera_positions(collection):
    return np.array([member.location for member in collection.all_objects if member.type == "CAMERA"])


def top_collections():
    return sorted(bpy.context.scene.collection.children.keys())


def inventory():
    kinds = ("objects", "collections", "meshes", "curves", "cameras", "images", "materials")
    return {kind: sorted(getattr(bpy.data, kind).keys()) for kind in kinds}


def pieces():
    return [member for member in bpy.context.scene.objects if "module" in member]
