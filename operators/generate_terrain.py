# mypy: disable-error-code="valid-type"
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty

from ..addon.jobs.choosing import TakesFile, showing
from ..addon.jobs.job_operator import JobOperator, still_there
from ..addon.properties import settings_of
from ..addon.scene.fingerprint import fingerprint
from ..addon.scene.results import results_in
from ..addon.scene.terrain import packed_files, place_terrains
from ..addon.scene.terrain_edits import edited_terrains
from ..addon.scene.terrain_snapshot import report_differences, write_snapshot
from ..addon.scene.viewport import look_down_on, screens_of, show_colours
from ..addon.scenery.handing import write_assets
from ..addon.terrain.sources import write_ground_mesh
from ..addon.terrain.state import current_world
from ..addon.terrain.world_loading import tree_from_text
from ..addon.terrain.world_saving import tree_text
from ..engine.commands.job import Request
from ..engine.terrain.result import TerrainResult
from ..engine.terrain.settings import NO_ENGINE, PICTURE_SUFFIXES


def _request(operator: Any, context: bpy.types.Context, folder: Path, world_file: str, snapshots: list[str]) -> Request:
    settings = settings_of(context.scene)
    output = settings.terrain_output
    if operator.options.is_invoke and not bpy.app.background and not output.is_property_set("scatter"):
        # The first click shows the terrain at its best. For a script, the released default stands.
        output.scatter = True
    values = settings.terrain.read() | output.read() | {"export": False, "engine": NO_ENGINE, "tiles": 1}
    values["assets"] = bpy.path.abspath(values["assets"])
    inputs = [*snapshots, write_assets(context, folder)] if output.scatter or output.views else snapshots
    values["layers"] = bpy.path.abspath(values["layers"])
    return Request("terrain", world_file, values, settings.terrain_seed.seed, False, True, further_inputs=inputs)


def _place(operator: Any, scene: bpy.types.Scene, folder: Path, world: Any, carried: dict[str, str]) -> str:
    is_first = not results_in(scene, "terrain")
    result = TerrainResult.read(folder)
    corners = place_terrains(scene, folder, result, world.name, world, carried)
    if is_first:
        look_down_on(screens_of(scene), corners, tilt=0.8)
        show_colours(screens_of(scene))
    report_differences(operator, result)
    return f"Generated {world.name}: {'; '.join(result.summary)}"


class LEVELSMITH_OT_generate_terrain(JobOperator):
    """Make a landscape in which every rule of the world holds. Your sculpting and painting are laid over it"""

    bl_idname = "levelsmith.generate_terrain"
    bl_label = "Generate"

    keeps_edits: BoolProperty(
        name="Keep Sculpt and Paint",
        description="Keep your sculpting and painting. When off, the terrain is bare, and the old one is hidden",
        default=True,
        options={"SKIP_SAVE"},
    )

    @classmethod
    def obstacle(cls, context: bpy.types.Context) -> str | None:
        return None

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return (
            ""
            if properties.keeps_edits
            else "Generate without your sculpting and painting. The terrain that has them is kept, and hidden"
        )

    def request(self, context: bpy.types.Context, folder: Path) -> Request:
        world = current_world(context.scene)
        self._world = world.session_uid
        (folder / "world.toml").write_text(tree_text(context, world), encoding="utf-8")
        write_ground_mesh(context, world, folder)
        self._carried, snapshots = {}, []
        for collection, record in edited_terrains(context.scene, world) if self.keeps_edits else ():
            # Without its files, what was sculpted cannot be told from what was generated.
            if packed_files(collection) and record.details["variant"] < settings_of(context.scene).terrain.worlds:
                (folder / record.identity).mkdir()
                snapshots.append(str(write_snapshot(context.scene, collection, record, folder / record.identity)))
                self._carried[record.identity] = fingerprint(collection)
        return _request(self, context, folder, str(folder / "world.toml"), snapshots)

    def place(self, scene: bpy.types.Scene, folder: Path) -> str:
        return _place(self, scene, folder, still_there(bpy.data.node_groups, self._world, "The world"), self._carried)


class LEVELSMITH_OT_paint_world(TakesFile, JobOperator):
    """Make a world and its terrain from a painted map, with a type of region for each of its colours"""

    bl_idname = "levelsmith.paint_world"
    bl_label = "From Painted Map"

    filter_glob: showing(PICTURE_SUFFIXES)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        return JobOperator.invoke(self, context, event) if self.filepath else TakesFile.invoke(self, context, event)

    def execute(self, context: bpy.types.Context) -> set[Any]:
        """The file browser calls this, and Blender must not wait for the job."""
        if self.options.is_invoke and not bpy.app.background:
            return JobOperator.invoke(self, context, None)
        return JobOperator.execute(self, context)

    def request(self, context: bpy.types.Context, folder: Path) -> Request:
        return _request(self, context, folder, bpy.path.abspath(self.filepath), [])

    def place(self, scene: bpy.types.Scene, folder: Path) -> str:
        text = TerrainResult.read(folder).world
        world = settings_of(scene).world = tree_from_text(scene, text, Path(self.filepath).name)
        return _place(self, scene, folder, world, {})


CLASSES = (LEVELSMITH_OT_generate_terrain, LEVELSMITH_OT_paint_world)
