"""A dungeon's rooms as glTF files, each with its furniture and the corridors that are seen through its doors."""

import io
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import trimesh
from PIL import Image

from ...arrays import Floats
from ...dungeons.shells import shell_of
from ...meshes.loading import load_meshes
from ...meshes.model import Y_UP_TO_Z_UP, MeshMaterial, Primitive
from ...model.layout import Layout

_TO_GLTF = Y_UP_TO_Z_UP.T
_CORRIDORS_SEEN = 2


class Sets:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._loaded = cache(load_meshes)
        self._meshes = cache(self._mesh)
        self._materials = cache(_material)

    def write_room(self, room: int, to_stage: Floats, path: Path) -> None:
        layout, shown = self._layout, {room}
        for door, other in layout.design.links[room]:
            corridors = layout.corridors(door)
            if layout.design.doors[door].ends[0] != room:
                corridors.reverse()
            shown.update([*corridors, other][:_CORRIDORS_SEEN])
        on_shown = [joint.second for joint in layout.joints if joint.first in shown]
        shown.update(index for index in on_shown if layout.placements[index].module.role == "cap")
        scene = trimesh.Scene()
        for number in sorted(shown):
            module, matrix = layout.placements[number].module, to_stage @ layout.placements[number].matrix
            if module.geometry:
                self._add(scene, Path(module.geometry), matrix)
            elif len(shell := shell_of(module, layout.open_connectors[number], layout.kit.unit)):
                points = np.concatenate([shell, shell[:, ::-1]]).reshape(-1, 3)
                mesh = trimesh.Trimesh(points, np.arange(len(points)).reshape(-1, 3), process=False)
                scene.add_geometry(mesh, f"blockout {number}", f"blockout {number}", transform=_TO_GLTF @ matrix)
        for one in layout.props:
            if one.placement in shown and one.door is None and one.prop and one.prop.geometry:
                self._add(scene, Path(one.prop.geometry), to_stage @ one.matrix)
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(scene.export(file_type="glb"))

    def _add(self, scene: Any, file: Path, matrix: Floats) -> None:
        for number, node in enumerate(self._loaded(file).nodes):
            if node.mesh is None or any(name.lower().startswith("ceiling") for name in (node.name, node.mesh.name)):
                continue
            for part, primitive in enumerate(node.mesh.primitives):
                key = f"{file.stem} {node.name} {number}.{part}"
                scene.geometry[key] = self._meshes(primitive)
                for own in node.instances:
                    scene.graph.update(f"{key} {len(scene.graph.nodes)}", matrix=_TO_GLTF @ matrix @ own, geometry=key)

    def _mesh(self, primitive: Primitive) -> trimesh.Trimesh:
        mesh = trimesh.Trimesh(primitive.positions, primitive.corners, vertex_normals=primitive.normals, process=False)
        mesh.visual = trimesh.visual.TextureVisuals(primitive.uvs, self._materials(primitive.material))
        if primitive.colours is not None:
            mesh.visual.vertex_attributes["color"] = trimesh.visual.color.to_rgba(primitive.colours)
        return mesh


def _material(material: MeshMaterial | None) -> Any:
    material = material or MeshMaterial()
    return trimesh.visual.material.PBRMaterial(
        name=material.name or None,
        baseColorFactor=np.clip(material.colour, 0, 1),
        baseColorTexture=_picture(material.picture),
        metallicFactor=material.metallic,
        roughnessFactor=material.roughness,
        emissiveFactor=np.clip(material.emission, 0, 1),
        alphaMode=material.alpha_mode if material.alpha_mode in ("MASK", "BLEND") else None,
        doubleSided=material.is_double_sided,
    )


def _picture(source: bytes | Path | None) -> Image.Image | None:
    """Without its picture, a set still has its shape and its tint."""
    if source is None:
        return None
    try:
        picture = Image.open(io.BytesIO(source if isinstance(source, bytes) else source.read_bytes()))
        picture.load()
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
    return picture


def yawed(degrees: float, at: Any = (0, 0, 0)) -> Floats:
    return trimesh.transformations.compose_matrix(angles=(0, 0, np.radians(degrees)), translate=at)
