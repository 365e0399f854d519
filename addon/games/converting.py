"""Runs in a child Blender: the parts of an export that Blender's own importers and exporters do."""

from pathlib import Path
from typing import Any

import bpy

from ...engine.games.export.fbx import SOURCE_FILE
from ...engine.games.snapshot import MESHES_GLB

_FOR_ALL: dict[str, Any] = {"use_custom_props": True, "path_mode": "COPY", "embed_textures": True, "bake_anim": False}
_FBX_OPTIONS: dict[str, dict[str, Any]] = {
    # Metres as the file's unit, so that Unity shows a scale of 1 on every object.
    "unity": {"apply_scale_options": "FBX_SCALE_ALL", "axis_forward": "-Z", "axis_up": "Y"},
    # Unreal warns of a mesh without smoothing groups.
    "unreal": {"axis_forward": "Y", "axis_up": "Z", "mesh_smooth_type": "FACE"},
}
_CENTIMETRE = 0.01


def write_fbx(engine: str, files: dict[str, list[str]], folder: Path) -> None:
    """Each file gets the nodes that are listed for it, or else all."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    source = str(folder / SOURCE_FILE)
    bpy.ops.import_scene.gltf(filepath=source, export_import_convert_lighting_mode="RAW")
    _unpack_pictures(folder)
    scene: Any = bpy.context.scene
    if engine == "unreal":
        # The meshes are in centimetres already.
        scene.unit_settings.scale_length = _CENTIMETRE
    for path, names in files.items():
        collection = bpy.data.collections.new(Path(path).stem)
        scene.collection.children.link(collection)
        for member in [bpy.data.objects[name] for name in names] or list(bpy.data.objects):
            collection.objects.link(member)
        bpy.ops.export_scene.fbx(filepath=path, collection=collection.name, **_FOR_ALL, **_FBX_OPTIONS[engine])


def _unpack_pictures(folder: Path) -> None:
    """An FBX file names each picture that it holds by its file, and those from a .glb have none."""
    images: Any = bpy.data.images
    for number, image in enumerate(images):
        if image.packed_file:
            suffix = "jpg" if image.file_format == "JPEG" else "png"
            path = folder / f"{bpy.path.clean_name(image.name)}_{number}.{suffix}"
            path.write_bytes(image.packed_file.data)
            image.filepath_raw = str(path)


def write_meshes(blend: str, folder: Path) -> None:
    """The numbered meshes of a .blend, as glTF nodes that are named by their numbers."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene: Any = bpy.context.scene
    libraries: Any = bpy.data.libraries
    with libraries.load(blend) as (stored, loaded):
        loaded.meshes = list(stored.meshes)
    for mesh in loaded.meshes:
        if "number" in mesh:
            scene.collection.objects.link(bpy.data.objects.new(str(mesh["number"]), mesh))
    bpy.ops.export_scene.gltf(filepath=str(folder / MESHES_GLB), export_animations=False, export_morph=False)
