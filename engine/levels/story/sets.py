"""A dungeon's rooms as glTF files, each with its furniture and the corridors that are seen through its doors."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import trimesh

from ...arrays import Floats
from ...dungeons.geometry import DOOR, joined
from ...dungeons.shells import shell_of
from ..site import Site

_Y_UP = np.array([[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1.0]])
_CORRIDORS_SEEN = 2


class Sets:
    def __init__(self, site: Site) -> None:
        self._site, self._props = site, {prop.name: prop for prop in site.kit.props}
        self._loaded = cache(
            lambda file: trimesh.load_scene(file, file_type=Path(file).suffix.lower()[1:], process=False)
        )

    def write_room(self, room: int, to_stage: Floats, path: Path) -> None:
        site, result, shown = self._site, self._site.result, {room}
        for edge, other in site.locks.graph.links[room]:
            chain = site.passage(edge)["placements"][:: 1 if site.ends[edge][0] == room else -1]
            shown.update([*chain, other][:_CORRIDORS_SEEN])
        shown |= {cap for host, _, cap, _ in result["joints"] if host in shown and site.modules[cap].role == "cap"}
        scene = trimesh.Scene()
        for number in sorted(shown):
            module, matrix = site.modules[number], to_stage @ site.matrices[number]
            if module.geometry:
                self._add(scene, module.geometry, matrix)
            elif len(shell := shell_of(module, joined(result, number), site.kit.unit)):
                points = np.concatenate([shell, shell[:, ::-1]]).reshape(-1, 3)
                mesh = trimesh.Trimesh(points, np.arange(len(points)).reshape(-1, 3), process=False)
                scene.add_geometry(mesh, f"blockout {number}", f"blockout {number}", transform=_Y_UP @ matrix)
        for item in result["props"]:
            prop = self._props.get(item["prop"])
            if item["placement"] in shown and item["tag"] != DOOR and prop and prop.geometry:
                self._add(scene, prop.geometry, to_stage @ item["matrix"])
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
