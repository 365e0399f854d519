"""The jobs of a storyboard: a new story, the same one again with changes, and its files."""

# mypy: disable-error-code="valid-type"
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty

from ..addon.dungeons.state import drawn_design_of
from ..addon.jobs.job_operator import JobOperator, allowed, run_job
from ..addon.stories import rehearsal, views
from ..addon.stories.asking import for_export, story_request
from ..addon.stories.board import place_board
from ..addon.stories.state import board_of, home_of, problem_of, source_of, story_of, takes_problem
from ..engine.commands.job import Request
from ..engine.commands.story import STORY
from ..engine.publishing import copy_published, publishing
from ..engine.stories.result import StoryResult

NO_BOARD = "Generate a storyboard first"
_EXPORTED = (
    "plan.txt",
    "result.json",
    "preview.png",
    "storyboard.pdf",
    "animatic.mp4",
    "casting.toml",
    "panels",
    "solutions",
)


class _StoryJob(JobOperator):
    @classmethod
    def obstacle(cls, context: bpy.types.Context) -> str | None:
        return None if board_of(context.scene) else NO_BOARD

    def _ask(self, context: bpy.types.Context, folder: Path, goes_on: bool, **settings: Any) -> Request:
        self._source = source_of(context.scene)
        return story_request(context.scene, folder, goes_on, **settings)

    def _hang(self, scene: bpy.types.Scene, folder: Path, stays: bool) -> str:
        """With `stays`, an open stage stays open."""
        result, earlier = StoryResult.read(folder), board_of(scene, self._source)
        is_on_stage = earlier is not None and scene == earlier.stage_scene
        if earlier:
            rehearsal.keep_direction(earlier)
            rehearsal.dismiss_newcomers(earlier)
        board = place_board(home_of(scene), self._source, folder, result)
        if stays and is_on_stage and not story_of(scene).stepwise:
            views.open_panel(board, keep=False)
        else:
            rehearsal.close(board)
            views.show_board(board)
        return " ".join([f"{'; '.join(result.summary)}.", *result.notes[:1]])


class LEVELSMITH_OT_generate_story(_StoryJob):
    """Solve the level and draw the solution. Your own cameras and captions stay; your what-ifs do not"""

    bl_idname = "levelsmith.generate_story"
    bl_label = "Generate"

    @classmethod
    def obstacle(cls, context: bpy.types.Context) -> str | None:
        story = story_of(context.scene)
        if story.kind == "DESIGN":
            return None if drawn_design_of(home_of(context.scene)) else "Draw a design first"
        if story.kind == "ROOMS":
            return None if story.quest.rooms and story.quest.objectives else "Add a room and an objective first"
        return (
            "Choose a level first"
            if not story.level
            else "Choose the problem too"
            if takes_problem(story) and not problem_of(story)
            else None
        )

    def request(self, context: bpy.types.Context, folder: Path) -> Request:
        return self._ask(context, folder, goes_on=False)

    def place(self, scene: bpy.types.Scene, folder: Path) -> str:
        return self._hang(scene, folder, stays=False)


class LEVELSMITH_OT_tell_mission(_StoryJob):
    """Solve the mission and draw it on bundled sets. Build Level stages it in the dungeon itself"""

    bl_idname = "levelsmith.tell_mission"
    bl_label = "Tell the Mission"

    @classmethod
    def obstacle(cls, context: bpy.types.Context) -> str | None:
        return None if drawn_design_of(context.scene) else "Draw a design first"

    def request(self, context: bpy.types.Context, folder: Path) -> Request:
        story_of(context.scene).kind = "DESIGN"
        return self._ask(context, folder, goes_on=False)

    def place(self, scene: bpy.types.Scene, folder: Path) -> str:
        return self._hang(scene, folder, stays=False)


class LEVELSMITH_OT_update_story(_StoryJob):
    """Check the story against the level as it is now, take in your changes, and redraw the panels that differ"""

    bl_idname = "levelsmith.update_story"
    bl_label = "Update"

    what_if: StringProperty(
        name="What If", description="Changes, as the command line takes them", options={"SKIP_SAVE"}
    )
    analyse: BoolProperty(
        name="Analyse", description="Also compare the styles, and find weak points", options={"SKIP_SAVE"}
    )

    @classmethod
    def description(cls, context: bpy.types.Context, properties: Any) -> str:
        if properties.analyse:
            return "Compare the styles, and find where the plan is fragile"
        return f"Tell the story again, with “{properties.what_if}”" if properties.what_if else str(cls.__doc__)

    def request(self, context: bpy.types.Context, folder: Path) -> Request:
        board = board_of(context.scene)
        assert board is not None
        rehearsal.adopt_newcomers(board)
        asked = self.what_if or rehearsal.questions(board)
        return self._ask(context, folder, True, what_if=asked, analysis="full" if self.analyse else "chart")

    def place(self, scene: bpy.types.Scene, folder: Path) -> str:
        return self._hang(scene, folder, stays=not self.what_if.startswith("node"))


class LEVELSMITH_OT_write_story(_StoryJob):
    """Write the storyboard's files into a folder"""

    bl_idname = "levelsmith.write_story"
    bl_label = "Write Storyboard"
    bl_options = {"INTERNAL"}

    directory: StringProperty(name="Folder", description="The folder to write into", subtype="DIR_PATH")
    video: BoolProperty(name="Video", description="Also write animatic.mp4")

    def request(self, context: bpy.types.Context, folder: Path) -> Request:
        self._target = Path(bpy.path.abspath(self.directory))
        return for_export(self._ask(context, folder, True, analysis="full", mp4=self.video))

    def place(self, scene: bpy.types.Scene, folder: Path) -> str:
        with publishing(self._target, numbered=STORY.numbered) as staging:
            copy_published(folder, staging, _EXPORTED)
        return f"Wrote the storyboard to {self._target}"


class LEVELSMITH_OT_export_story(bpy.types.Operator):
    """Write the PDF sheet, the panels and the plan into a folder, and the animatic as an mp4"""

    bl_idname = "levelsmith.export_story"
    bl_label = "Export"

    directory: StringProperty(name="Folder", description="The folder to write into", subtype="DIR_PATH")
    video: BoolProperty(name="Video", description="Also write animatic.mp4, timed by the markers", default=True)

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return allowed(cls, None if board_of(context.scene) else NO_BOARD)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def execute(self, context: bpy.types.Context) -> set[Any]:
        return run_job(self, "write_story", self.options.is_invoke, directory=self.directory, video=self.video)


CLASSES = (
    LEVELSMITH_OT_generate_story,
    LEVELSMITH_OT_tell_mission,
    LEVELSMITH_OT_update_story,
    LEVELSMITH_OT_write_story,
    LEVELSMITH_OT_export_story,
)
