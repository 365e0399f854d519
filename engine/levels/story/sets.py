"""A dungeon's rooms as glTF files, each with its furniture and the corridors that are seen through its doors."""

from pathlib import Path

import numpy as np

from ...arrays import Floats
from ...dungeons.prop_meshes import KitMeshes, add_nodes
from ...dungeons.shells import BLOCKOUT, shell_of
from ...meshes.gltf.writing import GltfWriter
from ...meshes.model import FileMesh
from ...model.kit import Module, Prop
from ...model.layout import Layout

_CORRIDORS_SEEN = 2
_SHARED_WALL = 0.01
"""In units of the kit. A neighbour's tile whose origin is this near to a room is a wall of that room too."""


class Sets:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._meshes = KitMeshes(layout.kit.name)

    def write_room(self, room: int, path: Path) -> None:
        layout, shown = self._layout, {room}
        for door, other in layout.design.links[room]:
            corridors = layout.corridors(door)
            if layout.design.doors[door].ends[0] != room:
                corridors.reverse()
            shown.update([*corridors, other][:_CORRIDORS_SEEN])
        on_shown = [joint.second for joint in layout.joints if joint.first in shown]
        shown.update(index for index in on_shown if layout.placements[index].module.role == "cap")
        scene = GltfWriter()
        for number in sorted(shown):
            module, matrix = layout.placements[number].module, layout.placements[number].matrix
            if module.files or module.is_tiled:
                self._add(scene, module, matrix)
            elif len(shell := shell_of(module, layout.open_connectors[number], layout.kit.unit)):
                scene.node(f"blockout {number}", matrix, FileMesh.of_triangles("blockout", shell, BLOCKOUT))
        low, high = layout.placements[room].box + np.array([[-1], [1]]) * _SHARED_WALL * layout.kit.unit
        for tiling in layout.tiles:
            origins = tiling.matrices[:, :3, 3]
            is_shared = (
                (origins > low).all(axis=1) & (origins < high).all(axis=1) & (origins[:, 2] < (low + high)[2] / 2)
            )
            for matrix in tiling.matrices[np.isin(tiling.placements, list(shown)) | is_shared]:
                self._add(scene, tiling.prop, matrix)
        for one in layout.props:
            if one.placement in shown and one.door is None and one.prop:
                self._add(scene, one.prop, one.matrix)
        path.parent.mkdir(exist_ok=True)
        scene.write(path, path.stem)

    def _add(self, scene: GltfWriter, item: Module | Prop, matrix: Floats) -> None:
        add_nodes(
            scene, [node for node in self._meshes.of(item).nodes if node.is_drawn and not node.is_ceiling], matrix
        )
