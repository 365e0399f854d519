import dataclasses
from pathlib import Path
from typing import Any

import bpy

from ..addon.dungeons.job import KIT_FOLDER, DungeonJobOperator
from ..addon.dungeons.state import current_level
from ..addon.jobs.child_blender import find_blender
from ..addon.jobs.job_operator import allowed
from ..addon.paths import is_homeless, level_folder
from ..addon.properties import settings_of
from ..addon.scene.placing import place_level
from ..addon.scene.results import Record, results_in
from ..addon.scene.tile_kit import tiles_of
from ..addon.scene.walks import show_overlay
from ..addon.stories.asking import level_story_settings
from ..engine.commands.job import Request
from ..engine.commands.level import LEVEL
from ..engine.dungeons.kits.stored import write_kit_location
from ..engine.dungeons.result import DungeonResult
from ..engine.edits import spare_edits
from ..engine.levels.result import (
    AUDIT_FOLDER,
    DUNGEON_FOLDER,
    FIRST_LOOK,
    GRID_FOLDER,
    REPORT_FILE,
    STORY_FOLDER,
    TOUR_FOLDER,
    LevelResult,
)
from ..engine.notes import Note
from ..engine.publishing import copy_published, publishing
from ..engine.results import RESULT_FILE, read_result, write_result

_KEPT = (AUDIT_FOLDER, DUNGEON_FOLDER, TOUR_FOLDER, GRID_FOLDER, STORY_FOLDER, KIT_FOLDER, RESULT_FILE, REPORT_FILE)


class LEVELSMITH_OT_build_level(DungeonJobOperator):
    """Build the graph into a dungeon, prove that it can be finished, tour it, storyboard it, and write a report"""

    bl_idname = "levelsmith.build_level"
    bl_label = "Build Level"

    def request(self, context: bpy.types.Context, folder: Path) -> Request:
        settings, request = settings_of(context.scene), self.request_with_meshes(context, folder)
        values = {**request.settings, **settings.moves.read(), **level_story_settings(context.scene, folder)}
        values |= {"mp4": False, "walk": settings.level_walk}
        self._is_temporary = is_homeless(settings.level_folder)
        self._kept_in = level_folder(settings.level_folder, Path(request.input).stem)
        self._target, blender = Path(bpy.path.abspath(self._kept_in)), find_blender()
        renderer, fonts = blender.studio() if blender else ((), "")
        return dataclasses.replace(
            request,
            command="level",
            settings=values,
            earlier=str(self._target),
            renderer=renderer,
            fonts=fonts,
            # An early dungeon would replace or hide the one there, which a failure should leave alone.
            is_watched=not results_in(context.scene, "dungeon"),
        )

    def place_early(self, scene: bpy.types.Scene, folder: Path) -> bool:
        # Undo may have brought a dungeon back since the job began.
        if not (folder / FIRST_LOOK).is_dir() or results_in(scene, "dungeon"):
            return False
        self.order.place_first(scene, folder / FIRST_LOOK)
        return True

    def place(self, scene: bpy.types.Scene, folder: Path) -> str:
        with publishing(self._target, numbered=LEVEL.numbered) as staging:
            copy_published(folder, staging, _KEPT)
            _forget_direction(staging)
            if self.order.kit:
                self._point_to_kept_kit(staging)
            kept = spare_edits(staging, self._target)
        super().place(scene, folder / DUNGEON_FOLDER)
        level, dungeon = LevelResult.read(folder), DungeonResult.read(folder / DUNGEON_FOLDER)
        level.notes[:0] = kept
        if self._is_temporary:
            level.notes.append(
                Note("unsaved", "Save the .blend and build again to keep the report and the story's files.")
            )
        place_level(
            scene,
            folder,
            level,
            *self.order.kit_and_models(scene, dungeon.layout.kit, folder / DUNGEON_FOLDER),
            self._kept_in,
        )
        show_overlay(scene, settings_of(scene).overlay)
        return "; ".join(level.summary)

    def _point_to_kept_kit(self, staging: Path) -> None:
        """The job read the kit from a folder of its own, which is gone once it ends."""
        for holder in (staging, staging / DUNGEON_FOLDER):
            kept = read_result(holder)
            kept["settings"]["kit"] = str(self._target / KIT_FOLDER / Path(kept["settings"]["kit"]).name)
            write_result(holder, kept)
        if tiles_of(self.order.kit_collection()):
            # Tiles stay in their own folder, which the result names already.
            return
        kit_folder = (self._target / KIT_FOLDER).resolve()
        write_kit_location(kit_folder, staging / DUNGEON_FOLDER, self._target / DUNGEON_FOLDER)


def _forget_direction(staging: Path) -> None:
    """The cast is kept in the .blend. The job read it from a file that is gone once it ends."""
    for holder in (staging, staging / STORY_FOLDER):
        kept = read_result(holder)
        if kept["settings"].get("direction"):
            write_result(holder, kept | {"settings": kept["settings"] | {"direction": ""}})


class LEVELSMITH_OT_open_report(bpy.types.Operator):
    """Open the level's report in your web browser"""

    bl_idname = "levelsmith.open_report"
    bl_label = "Report"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        level = current_level(context.scene)
        return allowed(cls, None if level and "folder" in level[1].details else "Build a level first")

    def execute(self, context: bpy.types.Context) -> set[Any]:
        return open_report(self, current_level(context.scene)[1], "build the level again")


def open_report(operator: bpy.types.Operator, record: Record, remedy: str) -> set[Any]:
    path = Path(bpy.path.abspath(record.details["folder"])) / REPORT_FILE
    if not path.is_file():
        operator.report({"ERROR"}, f"The report is no longer in {path.parent}; {remedy}.")
        return {"CANCELLED"}
    bpy.ops.wm.url_open(url=path.resolve().as_uri())
    return {"FINISHED"}


CLASSES = (LEVELSMITH_OT_build_level, LEVELSMITH_OT_open_report)
