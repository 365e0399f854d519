"""Beginning a design, opening one, and saving it back."""

# mypy: disable-error-code="valid-type, misc"
import dataclasses
import json
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.props import EnumProperty, StringProperty

from ..addon.designs import live
from ..addon.designs.documents import design_in, drawing_of, fill_design, new_design
from ..addon.designs.saving import origin_digest, save_to_file, save_to_plan, save_to_story, story_in
from ..addon.designs.tool import use_tool
from ..addon.designs.view import room_places
from ..addon.dungeons.order import DungeonOrder
from ..addon.dungeons.state import drawn_design_of, graph_obstacle, graph_source
from ..addon.jobs.choosing import TakesFile, showing
from ..addon.jobs.job_operator import JobOperator, allowed, run_job
from ..addon.maps.state import current_map
from ..addon.properties import settings_of
from ..addon.scene.plan_marks import marks_collection
from ..addon.scene.results import results_of, set_made_from
from ..addon.scene.setting_aside import show_dungeon_of
from ..addon.scene.viewport import look_down_on, screens_of
from ..addon.stories.state import story_of
from ..engine.commands.job import Request
from ..engine.dungeons.graphs.node_link import parse_graph
from ..engine.dungeons.settings import GRAPH_SUFFIXES, RECIPE
from ..engine.errors import InputError, LevelsmithError
from ..engine.levels.result import DESIGN_FILE, DUNGEON_FOLDER, FROM_PLAN_FILE
from ..engine.results import Result
from ..engine.stories.rooms.as_graph import graph_of_story

_EMPTY_VIEW = 70
_MARGIN = 20
"""In metres: half of what is in view for a new design, and what is in view around one that has rooms."""
_SOURCES = [
    ("CHOSEN", "The Chosen Graph", "The random graph, recipe, file, mesh or plan that is chosen under Dungeon"),
    ("RECIPE", "A Recipe", "A new level, by the settings under Recipe"),
    ("RANDOM", "A Random Graph", "The random graph of the present seed"),
    ("PLAN", "The Traced Plan", "The rooms and doors of the map"),
    ("STORY", "The Story's Rooms", "The rooms and doors under Storyboard"),
]


def _show(context: bpy.types.Context, scene: bpy.types.Scene, design: bpy.types.Object) -> None:
    places, scale = room_places(scene, design), scene.unit_settings.scale_length
    around = np.array([1, 1, 0]) * (_MARGIN if len(places) else _EMPTY_VIEW) / scale
    places = places if len(places) else np.zeros((1, 3))
    look_down_on(screens_of(scene), np.array([places.min(axis=0) - around, places.max(axis=0) + around]))
    use_tool(context)


class LEVELSMITH_OT_new_design(bpy.types.Operator):
    """Begin an empty design, and draw its rooms and passages in the viewport"""

    bl_idname = "levelsmith.new_design"
    bl_label = "Draw a Level"
    bl_options = {"UNDO"}

    def execute(self, context: bpy.types.Context) -> set[Any]:
        settings = settings_of(context.scene)
        settings.design, settings.graph_kind = new_design("Level"), "DRAWN"
        _show(context, context.scene, settings.design)
        return {"FINISHED"}


class LEVELSMITH_OT_use_design_tool(bpy.types.Operator):
    """Look down on the design, and take the tool that draws it"""

    bl_idname = "levelsmith.use_design_tool"
    bl_label = "Draw"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        if not settings_of(context.scene).design:
            cls.poll_message_set("Draw or open a design first")
        return bool(settings_of(context.scene).design)

    def execute(self, context: bpy.types.Context) -> set[Any]:
        settings = settings_of(context.scene)
        settings.graph_kind = "DRAWN"
        show_dungeon_of(context.scene, settings.design)
        _show(context, context.scene, settings.design)
        return {"FINISHED"}


class LEVELSMITH_OT_open_design(JobOperator):
    """Open a graph in the editor. A dungeon that was built from it stays, and follows your edits"""

    bl_idname = "levelsmith.open_design"
    bl_label = "Open in Editor"

    source: EnumProperty(name="From", description="What to open", items=_SOURCES)

    @classmethod
    def obstacle(cls, context: bpy.types.Context) -> str | None:
        return None

    @classmethod
    def description(cls, context: bpy.types.Context, properties: Any) -> str:
        return next(
            f"Open in the editor: {about[0].lower()}{about[1:]}"
            for key, _, about in _SOURCES
            if key == properties.source
        )

    def request(self, context: bpy.types.Context, folder: Path) -> Request:
        live.give_way()
        scene, settings = context.scene, settings_of(context.scene)
        source = self._source(scene, folder)
        self._name = source.name if not isinstance(source, str) else Path(source).stem
        self._file = (
            source if isinstance(source, str) and self.source == "CHOSEN" and settings.graph_kind == "FILE" else ""
        )
        self._is_plan = source == current_map(scene)
        self.order = DungeonOrder(context, source, folder)
        return dataclasses.replace(self.order.request, command="open")

    def _source(self, scene: bpy.types.Scene, folder: Path) -> Any:
        if self.source == "STORY":
            story = story_of(scene)
            if not story.quest.rooms:
                raise InputError("There are no rooms under Storyboard; add some, or load a level of rooms there.")
            path = folder / "story" / f"{bpy.path.clean_name(story.quest.title or 'Story')}.json"
            path.parent.mkdir()
            path.write_text(json.dumps(graph_of_story(story_in(scene))), encoding="utf-8")
            return str(path)
        if self.source == "PLAN" and not current_map(scene):
            raise InputError("Trace a plan first.")
        if self.source == "CHOSEN" and (obstacle := graph_obstacle(scene)):
            raise InputError(f"{obstacle}.")
        sources = {"CHOSEN": graph_source(scene), "PLAN": current_map(scene), "RECIPE": RECIPE}
        return sources.get(self.source, "random")

    def place(self, scene: bpy.types.Scene, folder: Path) -> str:
        settings, source = settings_of(scene), self.order.source()
        design = new_design(self._name)
        fill_design(
            design, parse_graph(json.loads((folder / DESIGN_FILE).read_text(encoding="utf-8")), Path(self._name))
        )
        drawing = drawing_of(design)
        result = Result.read(folder)
        if self._file and (folder / FROM_PLAN_FILE).exists():
            drawing.plan_file = settings.graph_file
        elif self._file and Path(self._file).is_file():
            drawing.file = settings.graph_file
        drawing.plan, drawing.is_of_story = source if self._is_plan else None, self.source == "STORY"
        drawing.origin, drawing.origin_doors = origin_digest(scene, design), len(design_in(design).doors)
        settings.design, settings.graph_kind = design, "DRAWN"
        if (folder / DUNGEON_FOLDER).is_dir():
            for dungeon, _ in results_of(scene, "dungeon", source)[-1:]:
                if self.order.is_same_graph and not dungeon.library:
                    set_made_from(dungeon, design)
            self.order.hand_to(scene, design)
            self.order.place(scene, folder / DUNGEON_FOLDER)
        _show(bpy.context, scene, design)
        for note in result.notes:
            self.report({"WARNING"}, note.text)
        return f"Opened {design.name}"


class LEVELSMITH_OT_open_design_file(TakesFile, bpy.types.Operator):
    """Open a Graphviz, GraphML or JSON graph in the editor"""

    bl_idname = "levelsmith.open_design_file"
    bl_label = "Open Graph"

    filter_glob: showing(GRAPH_SUFFIXES)

    def execute(self, context: bpy.types.Context) -> set[Any]:
        settings = settings_of(context.scene)
        settings.graph_kind, settings.graph_file = "FILE", self.filepath
        return run_job(self, "open_design", self.options.is_invoke, source="CHOSEN")


class _Saving(bpy.types.Operator):
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        design = drawn_design_of(context.scene)
        return allowed(cls, None if design and drawing_of(design).rooms else "Draw or open a design first")

    def execute(self, context: bpy.types.Context) -> set[Any]:
        try:
            self.report({"INFO"}, self.save(context.scene, drawn_design_of(context.scene)))
        except LevelsmithError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}

    def save(self, scene: bpy.types.Scene, design: bpy.types.Object) -> str:
        raise NotImplementedError


class LEVELSMITH_OT_save_design(_Saving):
    """Save the design back to the file, the plan or the story that it came from"""

    bl_idname = "levelsmith.save_design"
    bl_label = "Save Back"

    def save(self, scene: bpy.types.Scene, design: bpy.types.Object) -> str:
        drawing = drawing_of(design)
        if drawing.is_of_story:
            return save_to_story(scene, design)
        if drawing.plan and not marks_collection(scene, drawing.plan):
            _split_into_rooms(scene, drawing.plan)
        if drawing.plan:
            return save_to_plan(scene, design)
        if not drawing.file:
            raise InputError("This design came from no file; use Save As.")
        return save_to_file(scene, design, Path(bpy.path.abspath(drawing.file)))


def _split_into_rooms(scene: bpy.types.Scene, floor: bpy.types.Object) -> None:
    """A plan keeps its names and locks on the marks that this makes."""
    settings = settings_of(scene)
    operators: Any = bpy.ops
    settings.map_object = floor
    try:
        operators.levelsmith.find_rooms()
    except RuntimeError as error:
        raise InputError(str(error).removeprefix("Error: ").strip()) from None
    finally:
        settings.graph_kind = "DRAWN"


class LEVELSMITH_OT_save_design_as(_Saving):
    """Save the design as a JSON, Graphviz or GraphML graph, which the command line also reads"""

    bl_idname = "levelsmith.save_design_as"
    bl_label = "Save As"

    filter_glob: showing(GRAPH_SUFFIXES)
    filepath: StringProperty(name="File", description="Its name ends in .json, .dot or .graphml", subtype="FILE_PATH")
    check_existing: bpy.props.BoolProperty(default=True, options={"HIDDEN"})

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        design = drawn_design_of(context.scene)
        self.filepath = bpy.path.abspath(drawing_of(design).file) or f"{bpy.path.clean_name(design.name)}.json"
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def save(self, scene: bpy.types.Scene, design: bpy.types.Object) -> str:
        path = Path(bpy.path.abspath(self.filepath))
        return save_to_file(scene, design, path if path.suffix else path.with_suffix(".json"))


CLASSES = (
    LEVELSMITH_OT_new_design,
    LEVELSMITH_OT_use_design_tool,
    LEVELSMITH_OT_open_design,
    LEVELSMITH_OT_open_design_file,
    LEVELSMITH_OT_save_design,
    LEVELSMITH_OT_save_design_as,
)
