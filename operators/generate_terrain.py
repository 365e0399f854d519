from pathlib import Path

import bpy

from ..addon.jobs.job_operator import JobOperator, still_there
from ..addon.properties import settings_of
from ..addon.scene.results import results_in
from ..addon.scene.terrain import place_terrains
from ..addon.scene.viewport import look_down_on, screens_of, show_colours
from ..addon.terrain.state import current_world
from ..addon.terrain.worlds import tree_text
from ..engine.commands.job import Request
from ..engine.terrain.result import TerrainResult


class LEVELSMITH_OT_generate_terrain(JobOperator):
    """Make a landscape in which every rule of the world holds"""

    bl_idname = "levelsmith.generate_terrain"
    bl_label = "Generate"

    @classmethod
    def obstacle(cls, context: bpy.types.Context) -> str | None:
        return None

    def request(self, context: bpy.types.Context, folder: Path) -> Request:
        settings, world = settings_of(context.scene), current_world(context.scene)
        self._world = world.session_uid
        (folder / "world.toml").write_text(tree_text(context, world), encoding="utf-8")
        values = settings.terrain.read() | settings.terrain_output.read() | {"export": False}
        return Request("terrain", str(folder / "world.toml"), values, settings.terrain_seed.seed, False, True)

    def place(self, scene: bpy.types.Scene, folder: Path) -> str:
        world = still_there(bpy.data.node_groups, self._world, "The world")
        is_first = not results_in(scene, "terrain")
        result = TerrainResult.read(folder)
        corners = place_terrains(scene, folder, result, world.name, world)
        if is_first:
            look_down_on(screens_of(scene), corners, tilt=0.8)
            show_colours(screens_of(scene))
        return f"Generated {world.name}: {'; '.join(result.summary)}"
