# mypy: disable-error-code="valid-type, misc"
import dataclasses
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty
from bpy_extras.io_utils import ExportHelper

from ..addon.dungeons.converting import SCALE_KEY
from ..addon.dungeons.state import tile_values
from ..addon.jobs.child_blender import find_blender
from ..addon.jobs.choosing import TakesFile, drop_handler, showing
from ..addon.jobs.job_operator import JobOperator, allowed, run_job, still_there
from ..addon.paths import plan_path
from ..addon.properties import settings_of
from ..addon.scene.kit_geometry import models_in
from ..addon.scene.kit_layout import place_kit
from ..addon.scene.kit_writing import write_kit
from ..addon.scene.tile_kit import new_tile_kit, read_tile_kit, show_sample, store_tile_kit, tiles_of
from ..addon.scene.tiles import OWN_TILES
from ..addon.scene.viewport import look_down_on, screens_of, show_colours
from ..engine.commands.job import Request
from ..engine.dungeons.kits.kit_file import KIT_FILE, kit_text, read_kit
from ..engine.dungeons.kits.meshes import BLENDER_SUFFIXES
from ..engine.errors import InputError, LevelsmithError
from ..engine.meshes.formats import MESH_SUFFIXES, is_mesh_file
from ..engine.results import SCENE_FOLDER, Result
from ..engine.templates import templates

_KITS = [
    (kit.name, kit.name.title(), kit.description) for kit in templates().values() if kit.path.parent.name == "kits"
]


class LEVELSMITH_OT_make_kit(JobOperator):
    """Make a kit from the collections and objects inside the active collection, which may be tiles or whole rooms"""

    bl_idname = "levelsmith.make_kit"
    bl_label = "From Collections"

    path: StringProperty(
        name="Path",
        description="A kit file, a folder of pieces, an asset library or a template, in place of the active collection",
        options={"SKIP_SAVE", "HIDDEN"},
    )
    again: BoolProperty(
        name="Again", description="Read what the present kit of tiles was made from", options={"SKIP_SAVE", "HIDDEN"}
    )

    @classmethod
    def obstacle(cls, context: bpy.types.Context) -> str | None:
        return None

    def request(self, context: bpy.types.Context, folder: Path) -> Request:
        scene, settings = context.scene, settings_of(context.scene)
        path = self.path and plan_path(self.path)
        parent = None if path else context.view_layer.active_layer_collection.collection
        if self.again and tiles_of(settings.kit):
            path, parent = tiles_of(settings.kit).source, settings.kit.get(OWN_TILES)
            if not (path or parent):
                raise InputError("The collection that the kit was made from is gone; make the kit again.")
        self._path, self._parent = path, parent and parent.session_uid
        values = tile_values(scene) | {"pieces": settings.kit_reading.pieces}
        # A reading of the same pieces takes the place of the last, and the job finds its corrections beside its result.
        earlier = _made_from(scene, path, parent)
        self._earlier = earlier and earlier.session_uid
        if earlier:
            (folder / KIT_FILE).write_text(kit_text(read_tile_kit(earlier)), encoding="utf-8")
        blender = find_blender()
        request = Request("kit", path, values, 0, False, True, renderer=blender.studio()[0] if blender else ())
        return request if parent is None else _for_collection(request, scene, parent, folder)

    def place(self, scene: bpy.types.Scene, folder: Path) -> str:
        settings, result = settings_of(scene), Result.read(folder)
        parent = self._parent and still_there(bpy.data.collections, self._parent, "The collection")
        name = parent.name if parent else Path(self._path).stem
        kit = dataclasses.replace(read_kit(folder / SCENE_FOLDER / KIT_FILE), name=name)
        if kit.tiles:
            earlier = next((one for one in bpy.data.collections if one.session_uid == self._earlier), None)
            settings.kit = earlier or new_tile_kit(scene, name)
            store_tile_kit(settings.kit, kit, self._path)
            if parent:
                settings.kit[OWN_TILES] = parent
            corners = show_sample(scene, settings.kit, folder)
        else:
            models = models_in(scene, folder, settings.dungeon_display.ceilings)
            own = parent.children if parent else {}
            geometry = {item: (not item.is_assembled and own.get(item.name)) or models(item) for item in kit.items}
            settings.kit, corners = place_kit(scene, kit, geometry)
        if corners is not None and not self.again:
            look_down_on(screens_of(scene), corners, tilt=0.6)
            show_colours(screens_of(scene), "TEXTURE")
        return " ".join([f"{settings.kit.name}: {'; '.join(result.summary)}.", *result.notes[:3]])


def _made_from(scene: bpy.types.Scene, path: str, parent: bpy.types.Collection | None) -> bpy.types.Collection | None:
    """The kit of tiles that was read from this folder or collection."""
    kits = (one for one in scene.collection.children_recursive if tiles_of(one))
    return next(
        (one for one in kits if (one.get(OWN_TILES) == parent if parent else tiles_of(one).source == path)), None
    )


def _for_collection(request: Request, scene: bpy.types.Scene, parent: bpy.types.Collection, folder: Path) -> Request:
    """A child Blender reads a copy of it, so that this one does not wait."""
    if not parent.children and (parent == scene.collection or len(parent.objects) < 2):
        raise InputError(f"{parent.name} has no collections in it; put each piece in one, and select their parent.")
    holder = bpy.data.collections.new("Pieces")
    try:
        holder[SCALE_KEY] = scene.unit_settings.scale_length
        for child in parent.children:
            holder.children.link(child)
        for member in parent.objects if parent != scene.collection else ():
            holder.objects.link(member)
        bpy.data.libraries.write(str(folder / "pieces.blend"), {holder}, path_remap="ABSOLUTE")
    finally:
        bpy.data.collections.remove(holder)
    values = {**request.settings, "collection": parent.name}
    origin = [bpy.data.filepath or bpy.app.tempdir, parent.name]
    return dataclasses.replace(request, input=str(folder / "pieces.blend"), settings=values, further_inputs=origin)


class LEVELSMITH_OT_new_kit(bpy.types.Operator):
    """Lay out a bundled kit, to use or to edit"""

    bl_idname = "levelsmith.new_kit"
    bl_label = "Bundled Kit"

    template: EnumProperty(name="Template", description="The bundled kit to begin from", items=_KITS)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        return self.execute(context)

    def execute(self, context: bpy.types.Context) -> set[Any]:
        return run_job(self, "make_kit", self.options.is_invoke, path=self.template)


class LEVELSMITH_OT_load_kit(TakesFile, bpy.types.Operator):
    """Load a kit's JSON file, or make a kit from a .blend or from a folder of glTF, OBJ or FBX files"""

    bl_idname = "levelsmith.load_kit"
    bl_label = "Load Kit"

    filter_glob: showing([".json", *MESH_SUFFIXES, *BLENDER_SUFFIXES])

    def execute(self, context: bpy.types.Context) -> set[Any]:
        path = Path(bpy.path.abspath(self.filepath))
        path = path.parent if is_mesh_file(path) or path.suffix.lower() == ".fbx" else path
        return run_job(self, "make_kit", self.options.is_invoke, path=str(path))


class LEVELSMITH_OT_save_kit(bpy.types.Operator, ExportHelper):
    """Save the kit as a JSON file. Rooms also get a folder of the same name, with a glTF file for each piece"""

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
