"""What result.json says of an export."""

from dataclasses import dataclass

from .notes import Note
from .results import Result
from .words import plural

_ENGINE_NAMES = {"gltf": "any engine", "godot": "Godot", "unreal": "Unreal", "unity": "Unity"}
EXPORT_FOLDER = "export"
DOCUMENT_FILE = "level.json"
MOVES_FILE = "moves.json"
NAVMESH_FILE = "navmesh.npz"
"""For Play, among what only a scene needs."""


@dataclass(frozen=True, kw_only=True)
class LevelExport:
    engine: str
    files: list[str]
    """From the result's folder."""
    drawn_triangles: int
    collision_triangles: int
    navmesh_triangles: int
    markers: int
    doors: int
    finishable: bool | None
    """On the navmesh. Null without a goal."""

    @property
    def verdict(self) -> list[str]:
        walked = {None: [], True: ["Can be finished on its navmesh"], False: ["CANNOT be finished on its navmesh"]}
        return [f"Exported for {_ENGINE_NAMES[self.engine]}", *walked[self.finishable]]

    @property
    def counts(self) -> list[str]:
        return [
            f"{self.drawn_triangles:,} triangles drawn",
            f"{self.collision_triangles:,} of collision",
            f"{plural(self.markers, 'marker')}, {plural(self.doors, 'door')}",
        ]


Exported = tuple[LevelExport, list[Note]]


@dataclass(frozen=True, kw_only=True)
class ExportResult(Result):
    COMMANDS = ("export",)

    export: LevelExport
