"""What differs between the Blender versions that Levelsmith runs in."""

from typing import Any

import bpy

RELATIVE_PATHS: set[Any] = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set()
EEVEE = "BLENDER_EEVEE" if bpy.app.version >= (5, 0) else "BLENDER_EEVEE_NEXT"


def with_nodes(owner: bpy.types.Material | bpy.types.World) -> Any:
    """The node tree, which is optional before 5.0."""
    if bpy.app.version < (5, 0):
        owner.use_nodes = True
    return owner.node_tree


def input_of(modifier: Any, name: str) -> Any:
    """The value of a Geometry Nodes modifier's input."""
    key = _input_key(modifier, name)
    return getattr(modifier.properties.inputs, key).value if hasattr(modifier, "properties") else modifier[key]


def set_input(modifier: Any, name: str, value: Any) -> None:
    key = _input_key(modifier, name)
    if hasattr(modifier, "properties"):
        getattr(modifier.properties.inputs, key).value = value
    else:
        modifier[key] = value


def _input_key(modifier: Any, name: str) -> str:
    items = modifier.node_group.interface.items_tree
    return next(item.identifier for item in items if item.name == name and getattr(item, "in_out", "") == "INPUT")


def strips_of(scene: bpy.types.Scene) -> Any:
    if scene.sequence_editor is None:
        return ()
    return getattr(scene.sequence_editor, "strips_all" if bpy.app.version >= (4, 4) else "sequences_all")


def top_strips(scene: bpy.types.Scene) -> Any:
    return getattr(scene.sequence_editor, "strips" if bpy.app.version >= (4, 4) else "sequences")


def write_video(scene: Any) -> None:
    """Set the output to H.264 in an MP4."""
    if bpy.app.version >= (5, 0):
        scene.render.image_settings.media_type = "VIDEO"
    scene.render.image_settings.file_format = "FFMPEG"
    video = scene.render.ffmpeg
    video.format, video.codec, video.constant_rate_factor, video.ffmpeg_preset = "MPEG4", "H264", "HIGH", "REALTIME"


def curves_in(action: Any) -> list[tuple[Any, list[Any]]]:
    """An action's F-curves for each of its slots. Before 4.4 it has one, which is None."""
    if bpy.app.version < (4, 4):
        return [(None, list(action.fcurves))]
    return [
        (bag.slot, list(bag.fcurves)) for layer in action.layers for strip in layer.strips for bag in strip.channelbags
    ]


def curves_of(block: Any) -> list[Any]:
    """The F-curves that animate a datablock."""
    action = getattr(getattr(block, "animation_data", None), "action", None)
    if action is None or bpy.app.version < (4, 4):
        return list(action.fcurves) if action else []
    bags = (strip.channelbag(block.animation_data.action_slot) for layer in action.layers for strip in layer.strips)
    return [curve for bag in bags if bag for curve in bag.fcurves] if block.animation_data.action_slot else []
