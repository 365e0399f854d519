"""A whole level as one glTF scene."""

import dataclasses
import math
from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ...arrays import Floats
from ...meshes.gltf.lights import LUMENS_A_WATT
from ...meshes.gltf.writing import GltfWriter, light_matrix
from ...meshes.model import FileMesh
from ...model.geometry import transformed
from ...model.node_names import COLLISION, NAVMESH, is_ceiling
from ...model.transforms import is_sheared, rigid_part
from ..assembly import Lamp, Part
from ..collision.fitting import Collision
from ..game_level import GameLevel
from ..gates import Gate
from ..vocabulary import MODULE_KEY
from .markers import ExportedMarker
from .names import Namer
from .unseen import barrier_of, navmesh_mesh, unseen_mesh

_IDENTITY = np.eye(4)


def write_scene(
    level: GameLevel, markers: Sequence[ExportedMarker], engine: str, namer: Namer, path: Path
) -> list[str]:
    """Returns the names of the materials that lost a picture."""
    scene = _SceneWriter(level, engine, namer)
    scene.add_parts()
    scene.add_markers(markers)
    scene.add_lamps()
    scene.add_navmesh()
    scene.file.write(path, namer.clean(level.assembly.name))
    return scene.file.materials.missing


def engine_light(lamp: Lamp, engine: str) -> dict[str, Any]:
    """Godot and Unity take the number as a factor on white, where glTF has candela or lux."""
    light = dict(lamp.light)
    if engine in ("godot", "unity"):
        light["intensity"] = round(light.get("intensity", 1) / LUMENS_A_WATT / math.pi, 4)
    return light


def _is_identity(matrix: Floats) -> bool:
    return bool(np.abs(matrix - _IDENTITY).max() < 1e-6)


def _is_distorted(matrix: Floats) -> bool:
    scales = np.linalg.norm(matrix[:3, :3], axis=0)
    return bool(np.ptp(scales) > 1e-4 * scales.max() or np.linalg.det(matrix) < 0)


class _SceneWriter:
    def __init__(self, level: GameLevel, engine: str, namer: Namer) -> None:
        self.file = GltfWriter()
        self.file.materials.rename = namer.clean
        self._level = level
        self._engine = engine
        self._namer = namer
        self._meshes: dict[Hashable, FileMesh] = {}
        self._groups: dict[str, int] = {}
        # The artist's own names are claimed before any that we derive.
        self._part_names = {part: namer.claim(part.name) for part in level.assembly.parts}

    def add_parts(self) -> None:
        for part, name in self._part_names.items():
            extras = {**part.extras, MODULE_KEY: part.asset.name}
            frame, rest = self._split(part.matrix)
            node = self._add_drawn(part, name, frame, rest, self._group("Geometry"), extras)
            if len((collision := self._level.collisions[part]).triangles):
                self._add_collision(name, self._collision_mesh(part, collision), rest, node)

    def add_markers(self, markers: Sequence[ExportedMarker]) -> None:
        for marker in markers:
            extras = marker.artists_keys | marker.keys
            if isinstance(marker.source, Gate):
                self._add_door(marker, marker.source, extras)
                continue
            node = self.file.node(marker.name, marker.matrix, parent=self._group("Markers"), extras=extras)
            self._add_model(marker, marker.matrix, node)

    def add_lamps(self) -> None:
        for lamp in self._level.assembly.lamps:
            matrix, light = light_matrix(rigid_part(lamp.matrix)), engine_light(lamp, self._engine)
            self.file.node(self._namer.claim(lamp.name), matrix, parent=self._group("Lights"), light=light)

    def add_navmesh(self) -> None:
        if len(self._level.navmesh.corners):
            name = self._namer.claim("Navigation") + ("-navmesh" if self._engine == "godot" else "")
            self.file.node(name, mesh=navmesh_mesh("Navigation", self._level.navmesh), extras={"kind": NAVMESH})

    def _add_door(self, marker: ExportedMarker, gate: Gate, extras: dict[str, Any]) -> None:
        assert marker.hinge is not None
        hinge_name = self._namer.claim(f"{marker.name}_hinge")
        extras |= {"hinge": hinge_name}
        node = self.file.node(marker.name, marker.matrix, parent=self._group("Doors"), extras=extras)
        to_door = np.linalg.inv(marker.matrix)
        self._add_model(marker, marker.hinge, self.file.node(hinge_name, to_door @ marker.hinge, parent=node))
        if gate.is_barrier:
            triangles = barrier_of(gate, self._level.player)
        else:
            leaves = (transformed(self._level.collisions[one].triangles, to_door @ one.matrix) for one in gate.leaves)
            triangles = np.concatenate([np.empty((0, 3, 3)), *leaves])
        if len(triangles):
            likeness = (triangles.round(3) + 0.0).tobytes()
            mesh = self._meshes.setdefault(likeness, unseen_mesh("door_collision", triangles))
            self._add_collision(marker.name, mesh, _IDENTITY, node)

    def _add_model(self, marker: ExportedMarker, frame: Floats, parent: int) -> None:
        for part in marker.model:
            # In a scene, a marker may be its own mesh.
            wanted = f"{marker.name}_model" if self._namer.clean(part.name) == marker.name else part.name
            own, rest = self._split(np.linalg.inv(frame) @ part.matrix)
            self._add_drawn(part, self._namer.claim(wanted), own, rest, parent, {})

    def _add_drawn(
        self, part: Part, name: str, frame: Floats, rest: Floats, parent: int, extras: dict[str, Any]
    ) -> int:
        """`frame` goes on the part's node, and `rest` on its meshes."""
        meshes = part.asset.drawn
        if len(meshes) == 1 and meshes[0].is_solid and _is_identity(rest @ meshes[0].matrix):
            return self.file.node(name, frame, self._baked(meshes[0].mesh, _IDENTITY), parent, extras=extras)
        node = self.file.node(name, frame, parent=parent, extras=extras)
        for one in meshes:
            # A ceiling is known by the start of its name.
            own_name = self._namer.claim(f"{one.name}_{name}" if is_ceiling(one.name) else f"{name}_{one.name}")
            matrix = rest @ one.matrix
            matrix, baked = (_IDENTITY, matrix) if is_sheared(matrix) else (matrix, _IDENTITY)
            keys = {} if one.is_solid else {"solid": False}
            self.file.node(own_name, matrix, self._baked(one.mesh, baked), node, extras=keys)
        return node

    def _add_collision(self, owner: str, mesh: FileMesh, matrix: Floats, parent: int) -> None:
        name = self._namer.claim(f"{owner}_collision") + ("-colonly" if self._engine == "godot" else "")
        self.file.node(name, mesh=self._baked(mesh, matrix), parent=parent, extras={"kind": COLLISION})

    def _collision_mesh(self, part: Part, collision: Collision) -> FileMesh:
        if collision not in self._meshes:
            self._meshes[collision] = unseen_mesh(f"{part.asset.name}_collision", collision.triangles)
        return self._meshes[collision]

    def _baked(self, mesh: FileMesh, matrix: Floats) -> FileMesh:
        """Under a name that is safe, since Godot reads the suffixes of meshes too."""
        likeness = mesh, (matrix.round(4) + 0.0).tobytes()
        if likeness not in self._meshes:
            moved = mesh if _is_identity(matrix) else mesh.transformed(matrix)
            self._meshes[likeness] = dataclasses.replace(moved, name=self._namer.clean(mesh.name))
        return self._meshes[likeness]

    def _split(self, matrix: Floats) -> tuple[Floats, Floats]:
        """What a node can hold, and what is left. Godot's physics cannot stretch or mirror a shape."""
        if not is_sheared(matrix) and not (self._engine == "godot" and _is_distorted(matrix)):
            return matrix, _IDENTITY
        frame = rigid_part(matrix)
        return frame, np.linalg.inv(frame) @ matrix

    def _group(self, name: str) -> int:
        if name not in self._groups:
            self._groups[name] = self.file.node(self._namer.claim(name))
        return self._groups[name]
