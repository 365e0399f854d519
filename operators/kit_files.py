# mypy: disable-error-code="valid-type, misc"
import dataclasses
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.props import EnumProperty, StringProperty
from bpy_extras.io_utils import ExportHelper

from ..addon.jobs.choosing import TakesFile, drop_handler, showing
from ..addon.jobs.job_operator import JobOperator, allowed, run_job
from ..addon.properties import settings_of
from ..addon.scene.kit_geometry import geometry_of, triangles_of
from ..addon.scene.kit_layout import place_kit
from ..addon.scene.kit_writing import write_kit
from ..addon.scene.viewport import look_down_on, show_colours
from ..engine.commands.job import Request
from ..engine.dungeons.kits.kit_file import KIT_FILE, read_kit
from ..engine.errors import InputError, LevelsmithError
from ..engine.meshes.formats import MESH_SUFFIXES, is_mesh_file
from ..engine.model.kit import Module, Prop
from ..engine.results import SCENE_FOLDER, Result
from ..engine.templates import resolve, templates

_KITS = [
    (kit.name, kit.name.title(), kit.description) for kit in templates().values() if kit.path.parent.name == "kits"
]


class LEVELSMITH_OT_make_kit(JobOperator):
    """Make a kit with a module for each collection inside the active one, and find their openings"""

    bl_idname = "levelsmith.make_kit"
    bl_label = "From Collections"

    path: StringProperty(
        name="Path",
        description="A kit file, a folder of glTF or OBJ files or a template, to use in place of the active collection",
        options={"SKIP_SAVE", "HIDDEN"},
    )

    @classmethod
    def obstacle(cls, context: bpy.types.Context) -> str | None:
        return None

    def request(self, context: bpy.types.Context, folder: Path) -> Request:
        self._name, self._pieces = Path(self.path).stem, dict[str, int]()
        if self.path:
            return Request("kit", self.path, {}, 0, False, True)
        parent = context.view_layer.active_layer_collection.collection
        if not parent.children:
            raise InputError(f"{parent.name} has no collections in it; put each piece in one, and select their parent.")
        self._name, self._pieces = parent.name, {piece.name: piece.session_uid for piece in parent.children}
        meshes: Any = {str(number): triangles_of(context.scene, piece) for number, piece in enumerate(parent.children)}
        np.savez(folder / "pieces.npz", names=list(self._pieces), **meshes)
        return Request("kit", str(folder / "pieces.npz"), {}, 0, False, True)

    def place(self, scene: bpy.types.Scene, folder: Path) -> str:
        settings, result = settings_of(scene), Result.read(folder)
        kit = dataclasses.replace(read_kit(folder / SCENE_FOLDER / KIT_FILE), name=self._name)
        collections = {collection.session_uid: collection for collection in bpy.data.collections}
        items: list[Module | Prop] = [*kit.modules, *kit.props]
        geometry = {
            item: collections.get(self._pieces[item.name])
            if self._pieces
            else geometry_of(scene, item, settings.dungeon_display.ceilings)
            for item in items
        }
        settings.kit, corners = place_kit(scene, kit, geometry)
        screens = [window.screen for window in bpy.context.window_manager.windows if window.scene == scene]
        look_down_on(screens, corners, tilt=0.6)
        show_colours(screens, "TEXTURE")
        return " ".join([f"{settings.kit.name}: {'; '.join(result.summary)}.", *result.notes[:3]])


class LEVELSMITH_OT_new_kit(bpy.types.Operator):
    """Lay out a bundled kit, to use or to edit"""

    bl_idname = "levelsmith.new_kit"
    bl_label = "Bundled Kit"

    template: EnumProperty(name="Template", description="The bundled kit to begin from", items=_KITS)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        return self.execute(context)

    def execute(self, context: bpy.types.Context) -> set[Any]:
        return run_job(self, "make_kit", self.options.is_invoke, path=str(resolve(self.template)))


class LEVELSMITH_OT_load_kit(TakesFile, bpy.types.Operator):
    """Load a kit's JSON file, or make a kit from a folder of glTF or OBJ files"""

    bl_idname = "levelsmith.load_kit"
    bl_label = "Load Kit"

    filter_glob: showing([".json", *MESH_SUFFIXES])

    def execute(self, context: bpy.types.Context) -> set[Any]:
        path = Path(bpy.path.abspath(self.filepath))
        path = path.parent if is_mesh_file(path) else path
        return run_job(self, "make_kit", self.options.is_invoke, path=str(path))


class LEVELSMITH_OT_save_kit(bpy.types.Operator, ExportHelper):
    """Save the kit as a JSON file, beside a folder of the same name with a glTF file for each piece"""

    bl_idname = "levelsmith.save_kit"
    bl_label = "Save Kit"
    filename_ext = ".json"

    filter_glob: showing([".json"])
    filepath: StringProperty(name="File", description="The file to write", subtype="FILE_PATH")

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        obstacle = "Return to Object Mode first" if context.mode != "OBJECT" else None
        return allowed(cls, obstacle if settings_of(context.scene).kit else "Make or load a kit first")

    def execute(self, context: bpy.types.Context) -> set[Any]:
        try:
            write_kit(context.scene, settings_of(context.scene).kit, Path(bpy.path.abspath(self.filepath)))
        except LevelsmithError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}


CLASSES = (
    LEVELSMITH_OT_make_kit,
    LEVELSMITH_OT_new_kit,
    LEVELSMITH_OT_load_kit,
    LEVELSMITH_OT_save_kit,
    drop_handler(LEVELSMITH_OT_load_kit, [".json"]),
)
