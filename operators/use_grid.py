# mypy: disable-error-code="valid-type"
import dataclasses
from pathlib import Path

import bpy
from mathutils import Matrix, Vector

from ..addon.jobs.folder_job import FolderJobOperator, folder_property
from ..addon.jobs.job_operator import JobOperator, still_there
from ..addon.properties import settings_of
from ..addon.scene.grids import cell_frame, cell_under, current_grid, map_bytes, place_path, show_heat_map
from ..addon.scene.objects import add_object, matrix_of, tag
from ..addon.scene.results import record_of, rewrite
from ..engine.commands.job import Request
from ..engine.grids.result import PathResult, ScenarioResult
from ..engine.results import PREVIEW_FILE, Result
from ..engine.words import figure, plural

_ENDS, _MADE_FOR = ("start", "goal"), "levelsmith_made_for"


class _GridOperator(JobOperator):
    @classmethod
    def obstacle(cls, context: bpy.types.Context) -> str | None:
        return None if current_grid(context.scene) else "Make a grid first"

    def write_grid(self, context: bpy.types.Context, folder: Path) -> str:
        blockout, self.record = current_grid(context.scene)
        self._blockout, self.path = blockout.session_uid, folder / f"{bpy.path.clean_name(blockout.name)}.map"
        self.path.write_bytes(map_bytes(blockout))
        return str(self.path)

    def blockout(self) -> bpy.types.Object:
        return still_there(bpy.data.objects, self._blockout, "The grid")


class LEVELSMITH_OT_grid_path(_GridOperator):
    """Draw the shortest path between two objects, with heat maps. Without them, two empties are put far apart"""

    bl_idname = "levelsmith.grid_path"
    bl_label = "Find Path"

    def request(self, context: bpy.types.Context, folder: Path) -> Request:
        path, frame = self.write_grid(context, folder), self._frame()
        values = {name: cell_under(frame, marker) for name in _ENDS if (marker := self._marker(context.scene, name))}
        return Request("grid path", path, values, preview=False, for_scene=True)

    def place(self, scene: bpy.types.Scene, folder: Path) -> str:
        result, settings, blockout, frame = PathResult.read(folder), settings_of(scene), self.blockout(), self._frame()
        place_path(scene, folder, result, blockout, self.record.details["side"])
        show_heat_map(scene, settings.grid_heat)
        for name, (x, y) in zip(_ENDS, (result.path[0], result.path[-1]), strict=True):
            if self._marker(scene, name) is None:
                marker = add_object(scene.collection, f"Path {name.title()}", None)
                marker.location, marker[_MADE_FOR] = frame @ Vector((x + 0.5, -y - 0.5, 0)), self.record.source
                marker.empty_display_type = "SPHERE"
                tag(marker)
                marker.empty_display_size = frame.median_scale * max(self.record.details["side"] / 70, 1)
                setattr(settings, f"grid_{name}", marker)
        return f"The path is {figure(result.length)} cells long"

    def _frame(self) -> Matrix:
        return matrix_of(self.blockout()) @ cell_frame(self.blockout(), self.record.details["side"])

    def _marker(self, scene: bpy.types.Scene, name: str) -> bpy.types.Object | None:
        """Not one that was deleted, which the setting keeps alive, nor one that was made for another grid."""
        marker = getattr(settings_of(scene), f"grid_{name}")
        is_good = marker and scene in marker.users_scene and marker.get(_MADE_FOR) in (None, self.record.source)
        return marker if is_good else None


class LEVELSMITH_OT_measure_grid(_GridOperator):
    """Measure the grid, and say which of the published sets of game maps it plays like"""

    bl_idname = "levelsmith.measure_grid"
    bl_label = "Measure"

    def request(self, context: bpy.types.Context, folder: Path) -> Request:
        return Request("grid metrics", self.write_grid(context, folder), preview=False)

    def place(self, scene: bpy.types.Scene, folder: Path) -> str:
        words = [note.text for note in Result.read(folder).notes]
        for collection in self.blockout().users_collection:
            if record := record_of(collection):
                rewrite(collection, dataclasses.replace(record, notes=words))
        return words[0]


class LEVELSMITH_OT_export_grid(FolderJobOperator, _GridOperator):
    """Write the grid as it was made as a MovingAI .map, with its measures and their chart, in a new folder"""

    bl_idname = "levelsmith.export_grid"
    bl_label = "Export"

    directory: folder_property()

    def request(self, context: bpy.types.Context, folder: Path) -> Request:
        return Request("grid metrics", self.write_grid(context, folder))

    def place(self, scene: bpy.types.Scene, folder: Path) -> str:
        return f"Exported to {self.deliver(self.path.stem, [self.path, folder / 'metrics.csv', folder / PREVIEW_FILE])}"


class LEVELSMITH_OT_export_scenarios(FolderJobOperator, _GridOperator):
    """Write the grid as a pathfinding benchmark, a .map with its .scen of problems, in a new folder"""

    bl_idname = "levelsmith.export_scenarios"
    bl_label = "Export with Problems"

    directory: folder_property()

    def request(self, context: bpy.types.Context, folder: Path) -> Request:
        seed = settings_of(context.scene).grid_seed.seed
        return Request("grid scenarios", self.write_grid(context, folder), seed=seed, preview=False)

    def place(self, scene: bpy.types.Scene, folder: Path) -> str:
        target = self.deliver(self.path.stem, [self.path, Path(f"{self.path}.scen")])
        return f"Exported {plural(ScenarioResult.read(folder).problems, 'problem')} to {target}"


CLASSES = (
    LEVELSMITH_OT_grid_path,
    LEVELSMITH_OT_measure_grid,
    LEVELSMITH_OT_export_grid,
    LEVELSMITH_OT_export_scenarios,
)
