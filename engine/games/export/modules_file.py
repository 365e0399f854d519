"""A level as Unreal takes it: each asset once, with its hulls, and a list of where each stands."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ...arrays import Floats
from ...meshes.gltf.writing import GltfWriter
from ...meshes.model import FileMesh
from ...model.transforms import is_sheared, rigid_part
from ..assembly import Part
from ..collision.fitting import Collision
from ..game_level import GameLevel
from .axes import SPACES
from .markers import ExportedMarker
from .names import Namer
from .unseen import navmesh_mesh, unseen_mesh

MODULES_FOLDER = "modules"
_SPACE = SPACES["unreal"]
_TO_CENTIMETRES = np.diag([_SPACE.per_metre] * 3 + [1.0])


@dataclass(frozen=True)
class UnrealModules:
    files: dict[str, list[str]]
    """The nodes that go into each FBX file."""
    keys: dict[str, Any]
    """For level.json."""
    missing: list[str]
    """The names of the materials that lost a picture."""


def write_modules(level: GameLevel, markers: Sequence[ExportedMarker], namer: Namer, path: Path) -> UnrealModules:
    """As one glTF file in centimetres, which Blender then parts into FBX files."""
    writer = _ModuleWriter(level)
    placements = [writer.placement(part, namer.claim(part.name)) for part in level.assembly.parts]
    for marker in markers:
        for part in marker.model:
            placements.append(writer.placement(part, namer.claim(part.name)) | {"marker": marker.name})
    if len(level.navmesh.corners):
        writer.file.node("Navigation", mesh=navmesh_mesh("Navigation", level.navmesh).transformed(_TO_CENTIMETRES))
        writer.files["navmesh.fbx"] = ["Navigation"]
    writer.file.write(path, level.assembly.name)
    keys = {"modules": writer.modules, "placements": [one for one in placements if one["module"]]}
    return UnrealModules(writer.files, keys, writer.file.materials.missing)


class _ModuleWriter:
    def __init__(self, level: GameLevel) -> None:
        self.file = GltfWriter()
        self.files: dict[str, list[str]] = {}
        self.modules: list[dict[str, str]] = []
        self._level = level
        self._namer = Namer("unreal")
        self._names: dict[Hashable, str] = {}
        self.file.materials.rename = self._namer.clean

    def placement(self, part: Part, name: str) -> dict[str, Any]:
        frame = rigid_part(part.matrix) if is_sheared(part.matrix) else part.matrix
        baked = np.linalg.pinv(frame) @ part.matrix if is_sheared(part.matrix) else np.eye(4)
        collision = self._level.collisions.get(part)
        likeness = part.asset, collision, (baked.round(4) + 0.0).tobytes()
        if likeness not in self._names:
            self._names[likeness] = self._add_module(part, collision, _TO_CENTIMETRES @ baked)
        keys: dict[str, Any] = {"name": name, "module": self._names[likeness]} | _SPACE.transform(frame)
        if not part.asset.drawn:
            keys["hidden"] = True
        return keys | ({"extras": dict(part.extras)} if part.extras else {})

    def _add_module(self, part: Part, collision: Collision | None, matrix: Floats) -> str:
        """Unreal gives the hulls in a file to its first mesh alone, so all that is drawn is joined."""
        name = self._namer.claim(f"SM_{part.asset.name}")
        meshes = [one.mesh.transformed(matrix @ one.matrix) for one in part.asset.drawn]
        if not meshes and collision:
            meshes = [unseen_mesh(name, collision.triangles).transformed(matrix)]
        if not (primitives := tuple(primitive for mesh in meshes for primitive in mesh.primitives)):
            return ""
        self.file.node(name, mesh=FileMesh(name, primitives))
        nodes = [name]
        for number, hull in enumerate(collision.hulls if collision else ()):
            nodes.append(f"UCX_{name}_{number:02}")
            self.file.node(nodes[-1], mesh=unseen_mesh(nodes[-1], hull).transformed(matrix))
        file = f"{MODULES_FOLDER}/{name}.fbx"
        self.files[file] = nodes
        kind = "hulls" if len(nodes) > 1 else "triangles" if collision and len(collision.triangles) else "none"
        self.modules.append({"name": name, "file": file, "collision": kind})
        return name
