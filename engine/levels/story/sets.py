"""A dungeon's rooms as glTF files, each with its furniture and the corridors that are seen through its doors."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import trimesh

from ...arrays import Floats
from ...dungeons.shells import shell_of
from ...model.layout import Layout

_Y_UP = np.array([[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1.0]])
_CORRIDORS_SEEN = 2


class Sets:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._loaded = cache(
            lambda file: trimesh.load_scene(file, file_type=Path(file).suffix.lower()[1:], process=False)
        )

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
                self._add(scene, module.geometry, matrix)
            elif len(shell := shell_of(module, layout.open_connectors[number], layout.kit.unit)):
                points = np.concatenate([shell, shell[:, ::-1]]).reshape(-1, 3)
                mesh = trimesh.Trimesh(points, np.arange(len(points)).reshape(-1, 3), process=False)
                scene.add_geometry(mesh, f"blockout {number}", f"blockout {number}", transform=_Y_UP @ matrix)
        for one in layout.props:
            if one.placement in shown and one.door is None and one.prop and one.prop.geometry:
                self._add(scene, one.prop.geometry, to_stage @ one.matrix)
        _write(scene, path)

    def _add(self, scene: Any, file: str, matrix: Floats) -> None:
        source = self._loaded(file)
        for node in source.graph.nodes_geometry:
            own, name = source.graph[node]
            if not any(str(one).lower().startswith("ceiling") for one in (node, name)):
                key = f"{Path(file).stem} {name}"
                scene.geometry[key] = source.geometry[name]
                scene.graph.update(
                    f"{key} {len(scene.graph.nodes)}", matrix=_Y_UP @ matrix @ _Y_UP.T @ own, geometry=key
                )


def yawed(degrees: float, at: Any = (0, 0, 0)) -> Floats:
    return trimesh.transformations.compose_matrix(angles=(0, 0, np.radians(degrees)), translate=at)


def _write(scene: Any, path: Path) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(scene.export(file_type="glb"))
