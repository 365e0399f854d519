"""What result.json says of an export."""

from dataclasses import dataclass

from .notes import Note
from .results import Result
from .words import plural

EXPORT_FOLDER = "export"
DOCUMENT_FILE = "level.json"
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
    def verdict(self) -> str:
        if self.finishable is None:
            return f"Exported for {ENGINE_NAMES[self.engine]}"
        walked = "can be finished" if self.finishable else "CANNOT be finished"
        return f"Exported for {ENGINE_NAMES[self.engine]}; {walked} on its navmesh"

    @property
    def counts(self) -> list[str]:
        return [
            f"{self.drawn_triangles:,} triangles drawn, {self.collision_triangles:,} of collision",
            f"{plural(self.markers, 'marker')}, {plural(self.doors, 'door')}",
        ]


ENGINE_NAMES = {"gltf": "any engine", "godot": "Godot", "unreal": "Unreal", "unity": "Unity"}
Exported = tuple[LevelExport, list[Note]]


@dataclass(frozen=True, kw_only=True)
class ExportResult(Result):
    COMMANDS = ("export",)

    export: LevelExport
