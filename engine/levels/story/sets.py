"""A dungeon's rooms as glTF files, each with its furniture and the corridors that are seen through its doors."""

from functools import cache
from pathlib import Path

from ...arrays import Floats
from ...dungeons.shells import BLOCKOUT, shell_of
from ...meshes.gltf.writing import GltfWriter
from ...meshes.loading import load_meshes
from ...meshes.model import FileMesh
from ...model.layout import Layout
from ...model.transforms import is_sheared

_CORRIDORS_SEEN = 2


class Sets:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._loaded = cache(load_meshes)

    def write_room(self, room: int, to_stage: Floats, path: Path) -> None:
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
            module, matrix = layout.placements[number].module, to_stage @ layout.placements[number].matrix
            if module.geometry:
                self._add(scene, Path(module.geometry), matrix)
            elif len(shell := shell_of(module, layout.open_connectors[number], layout.kit.unit)):
                scene.node(f"blockout {number}", matrix, FileMesh.of_triangles("blockout", shell, BLOCKOUT))
        for one in layout.props:
            if one.placement in shown and one.door is None and one.prop and one.prop.geometry:
                self._add(scene, Path(one.prop.geometry), to_stage @ one.matrix)
        path.parent.mkdir(exist_ok=True)
        scene.write(path, path.stem)

    def _add(self, scene: GltfWriter, file: Path, matrix: Floats) -> None:
        for node in self._loaded(file).nodes:
            if node.mesh is None or node.is_ceiling or not node.is_drawn:
                continue
            for placed in matrix @ node.instances:
                if is_sheared(placed):
                    scene.node(node.name, mesh=node.mesh.transformed(placed))
                else:
                    scene.node(node.name, placed, node.mesh)
