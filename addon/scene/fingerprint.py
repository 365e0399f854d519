"""A digest of all that an artist can change in a collection, to tell whether they have."""

import functools
import hashlib
import zlib
from collections.abc import Iterator
from typing import Any

import bpy
import numpy as np

from ...engine.terrain.scenery.slots import PAINT_PREFIX
from ..versions import curves_of
from .objects import array_of

# Named one by one, so that the digest is the same in every Blender version. Selecting and hiding are no edits.
_SETTINGS = {
    "Collection": "name color_tag instance_offset",
    "Object": "name location rotation_euler rotation_quaternion rotation_mode scale delta_location "
    "delta_rotation_euler delta_scale color display_type empty_display_size show_in_front instance_type "
    "is_holdout is_shadow_catcher visible_shadow visible_camera pass_index use_empty_image_alpha empty_image_depth",
    "Camera": "type lens clip_start clip_end shift_x shift_y sensor_width sensor_fit ortho_scale display_size "
    "panorama_type longitude_min longitude_max latitude_min latitude_max dof.use_dof passepartout_alpha "
    "show_composition_thirds show_composition_center show_safe_areas",
    "Curve": "dimensions fill_mode bevel_mode bevel_depth bevel_resolution bevel_factor_start bevel_factor_end "
    "extrude offset resolution_u twist_mode use_fill_caps path_duration",
    "PointLight": "color energy shadow_soft_size use_shadow",
    "Image": "name is_dirty alpha_mode packed_file.size",
}
_ATTACHMENTS = ("modifiers", "constraints", "vertex_groups", "background_images", "exporters")
_LINKS = ("parent", "data", "animation_data", "shape_keys", "bevel_object", "taper_object", "asset_data")
_NOT_THE_ARTISTS = ("levelsmith_", "cycles")
_LAYERED = ("position", "Colour", "mask_")
_ATTRIBUTE_FIELDS = {
    "FLOAT_VECTOR": ("vector", 3, np.float32),
    "FLOAT2": ("vector", 2, np.float32),
    "BYTE_COLOR": ("color_srgb", 4, np.float32),
    "FLOAT_COLOR": ("color", 4, np.float32),
    "FLOAT": ("value", 1, np.float32),
    "INT": ("value", 1, np.int32),
    "INT32_2D": ("value", 2, np.int32),
    "BOOLEAN": ("value", 1, bool),
}


def fingerprint(collection: bpy.types.Collection, ground: Any = None) -> str:
    """The heights and the paint of a terrain's `ground` mesh are left out."""
    digest = hashlib.sha256()
    for part in _parts(collection, ground):
        digest.update(repr(part).encode())
    return digest.hexdigest()


def _parts(collection: bpy.types.Collection, ground: Any) -> Iterator[Any]:
    for group in (collection, *sorted(collection.children_recursive, key=lambda child: child.name)):
        yield from _block(group)
    for member in sorted(collection.all_objects, key=lambda member: member.name):
        yield from _block(member)
        yield [slot.name for slot in member.material_slots]
        yield member.instance_collection and member.instance_collection.get("levelsmith_geometry")
        if member.data is not None:
            yield from _block(member.data, member.data == ground)


def _block(block: Any, is_ground: bool = False) -> Iterator[Any]:
    curves = curves_of(block)
    for curve in curves:
        yield (
            _checksum(curve.keyframe_points, "co", 2, np.float32),
            _checksum(curve.keyframe_points, "interpolation", 1, np.int32),
        )
        yield len(curve.modifiers), curve.mute, curve.extrapolation
    if curves:
        yield len(block.animation_data.drivers), len(block.animation_data.nla_tracks)
    # What is animated changes with the frame, so its keys stand for it.
    animated = {curve.data_path for curve in curves}
    for path in (path for path in _SETTINGS.get(block.bl_rna.identifier, "").split() if path not in animated):
        value = functools.reduce(lambda owner, name: getattr(owner, name, 0), path.split("."), block)
        yield value if isinstance(value, (str, int, float)) else tuple(value)
    yield [len(getattr(block, name, ())) for name in _ATTACHMENTS]
    yield [getattr(block, name, None) is None for name in _LINKS]
    # Add-ons, Cycles among them, keep registered groups here that come and go.
    for key, value in sorted(block.items()):
        if key not in block.bl_rna.properties and not key.startswith(_NOT_THE_ARTISTS):
            yield key, value if isinstance(value, (str, int, float)) else None
    if isinstance(block, bpy.types.Mesh):
        yield from _mesh(block, is_ground)
    elif isinstance(block, bpy.types.Curve):
        for spline in block.splines:
            yield spline.type, spline.use_cyclic_u, spline.material_index, len(spline.bezier_points)
            yield from (
                _checksum(spline.points, *field, np.float32) for field in (("co", 4), ("radius", 1), ("tilt", 1))
            )


def _mesh(mesh: bpy.types.Mesh, is_ground: bool) -> Iterator[Any]:
    yield len(mesh.vertices), len(mesh.edges), len(mesh.polygons)
    # The same numbers as the loops' vertex_index, which Blender reads out many times more slowly.
    corners: Any = mesh.attributes.get(".corner_vert")
    yield _checksum(corners.data, "value", 1, np.int32) if corners else zlib.crc32(b"")
    attribute: Any
    for attribute in sorted(mesh.attributes, key=lambda attribute: attribute.name):
        # A slot's mask comes to be when it is first painted.
        if not attribute.is_internal and not (is_ground and attribute.name.startswith(PAINT_PREFIX)):
            yield attribute.name
            is_layered = is_ground and attribute.name.startswith(_LAYERED)
            if attribute.data_type in _ATTRIBUTE_FIELDS and not is_layered:
                yield _checksum(attribute.data, *_ATTRIBUTE_FIELDS[attribute.data_type])


def _checksum(items: Any, field: str, width: int, kind: type) -> int:
    return zlib.crc32(array_of(items, field, width, kind).ravel().data)
