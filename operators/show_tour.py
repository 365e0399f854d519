# mypy: disable-error-code="valid-type"
import math
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty
from mathutils import Vector

from ..addon.jobs.child_blender import find_blender
from ..addon.jobs.folder_job import FolderJobOperator, folder_property, new_folder
from ..addon.jobs.job_operator import allowed
from ..addon.maps.job import MapJobOperator
from ..addon.properties import settings_of
from ..addon.scene.tour_plan import read_plan
from ..addon.scene.viewport import look_from, screens_of
from ..addon.scene.walks import cameras_in, viewpoints_in, walk_frames
from ..addon.terrain.state import current_terrain
from ..addon.tours.state import current_tour
from ..engine.commands.job import Request
from ..engine.errors import LevelsmithError
from ..engine.publishing import publishing
from ..engine.results import PREVIEW_FILE, Result
from ..engine.tours.output.export import write_plan
from ..engine.wholeness import check_whole

_views_left: dict[int, tuple[str, Any]] = {}
"""How each viewport that is watching looked before."""
_AHEAD = 2.0
"""In metres."""
_NO_TOUR, _NO_WALK = "Make a tour first", "Press Walk Through first"


def _walkers(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    tour = current_tour(scene)
    return cameras_in(tour[0], walkers=True) if tour else []


def _riders(context: bpy.types.Context) -> list[bpy.types.Object]:
    terrain = current_terrain(context)
    return cameras_in(terrain[0], walkers=True) if terrain else []


class LEVELSMITH_OT_watch_walk(bpy.types.Operator):
    """Play the walk-through in this viewport, or stop and look from outside again"""

    bl_idname = "levelsmith.watch_walk"
    bl_label = "Watch"

    roads: BoolProperty(name="Roads", description="Ride the terrain's road camera instead", options={"SKIP_SAVE"})

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        if context.area is None or context.area.type != "VIEW_3D":
            return allowed(cls, "Run this from a 3D viewport")
        return allowed(cls, None if _walkers(context.scene) or _riders(context) else _NO_WALK)

    def execute(self, context: bpy.types.Context) -> set[Any]:
        space: Any = context.area.spaces.active
        is_ride = (self.roads and bool(_riders(context))) or not _walkers(context.scene)
        walkers = _riders(context) if is_ride else _walkers(context.scene)
        leaves = space.region_3d.view_perspective == "CAMERA" and space.camera in walkers
        if context.screen.is_animation_playing == leaves:
            bpy.ops.screen.animation_play()
        # The viewport's own camera, so that the scene's stays the artist's.
        space.use_local_camera, view = not leaves, space.region_3d
        if leaves:
            view.view_perspective, view.view_rotation = _views_left.pop(
                space.as_pointer(), ("PERSP", view.view_rotation)
            )
        else:
            _views_left[space.as_pointer()], view.view_perspective = (
                (view.view_perspective, view.view_rotation.copy()),
                "CAMERA",
            )
        space.camera = (
            context.scene.camera if leaves else walkers[min(settings_of(context.scene).film.guard, len(walkers)) - 1]
        )
        for mark in [] if is_ride else list(current_tour(context.scene)[0].all_objects):
            if mark != space.camera and mark.name in context.view_layer.objects:
                mark.hide_set(not leaves)
        if not leaves:
            with context.temp_override(region=context.area.regions[-1]):
                bpy.ops.view3d.view_center_camera()
        if not leaves and context.scene.frame_current >= math.floor(walk_frames(space.camera)[1]):
            context.scene.frame_set(math.floor(walk_frames(space.camera)[0]))
        return {"FINISHED"}


class LEVELSMITH_OT_show_viewpoint(bpy.types.Operator):
    """Look from this viewpoint, at eye height"""

    bl_idname = "levelsmith.show_viewpoint"
    bl_label = "Viewpoint"

    number: IntProperty(
        name="Number", description="The viewpoint's number. Number 1 has the widest view", default=1, min=1
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        tour = current_tour(context.scene)
        return allowed(cls, None if tour and viewpoints_in(tour[0]) else "Make a tour with true sight first")

    def execute(self, context: bpy.types.Context) -> set[Any]:
        cameras = viewpoints_in(current_tour(context.scene)[0])
        matrix = cameras[min(self.number, len(cameras)) - 1].matrix_basis
        # The view turns about a point just ahead, as a head does.
        ahead = Vector((0, 0, -_AHEAD / context.scene.unit_settings.scale_length))
        look_from(screens_of(context.scene), matrix @ (ahead / 4), matrix @ ahead)
        return {"FINISHED"}


class LEVELSMITH_OT_film_tour(FolderJobOperator):
    """Render the walk-through as an mp4, or a contact sheet from the cameras, in a new folder"""

    bl_idname = "levelsmith.film_tour"
    bl_label = "Render"

    directory: folder_property()
    only: EnumProperty(
        name="Render",
        description="What is rendered",
        items=[
            ("video", "Video", "The walk-through as an mp4"),
            ("sheet", "Contact Sheet", "A picture from each camera"),
        ],
    )

    @classmethod
    def description(cls, context: bpy.types.Context, properties: Any) -> str:
        what = "the walk-through as an mp4" if properties.only == "video" else "a contact sheet from the cameras"
        return f"Render {what}, in a new folder. You can go on working meanwhile"

    @classmethod
    def obstacle(cls, context: bpy.types.Context) -> str | None:
        return None if current_tour(context.scene) else _NO_TOUR

    def request(self, context: bpy.types.Context, folder: Path) -> Request:
        self._name, blend, blender = current_tour(context.scene)[0].name, folder / "copy.blend", find_blender()
        if self.only == "video" and not _walkers(context.scene):
            raise LevelsmithError(f"{_NO_WALK}.")
        bpy.ops.wm.save_as_mainfile(filepath=str(blend), copy=True, compress=False)
        check_whole(blend)
        values = settings_of(context.scene).film.read() | {"only": self.only, "tour": self._name}
        return Request("film", str(blend), values, preview=False, renderer=blender.studio()[0])

    def place(self, scene: bpy.types.Scene, folder: Path) -> str:
        result = Result.read(folder)
        target = self.deliver(f"{self._name} {self.only}", [*folder.glob("*.mp4"), *folder.glob("*.jpg")])
        return " ".join([f"Rendered {' and '.join(result.summary)} to {target}.", *result.notes])


class LEVELSMITH_OT_export_tour(bpy.types.Operator):
    """Write the cameras, routes and walk-through as they now stand, as glTF and JSON in a new folder"""

    bl_idname = "levelsmith.export_tour"
    bl_label = "Export"

    directory: folder_property()

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return allowed(cls, None if current_tour(context.scene) else _NO_TOUR)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def execute(self, context: bpy.types.Context) -> set[Any]:
        tour, record = current_tour(context.scene)
        try:
            target = new_folder(self.directory, tour.name)
            with publishing(target) as staging:
                write_plan(read_plan(context.scene, tour, record), staging / "tour")
        except LevelsmithError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        self.report({"INFO"}, f"Exported to {target}")
        return {"FINISHED"}


class LEVELSMITH_OT_study_map(FolderJobOperator, MapJobOperator):
    """Compare the five greedy strategies from every camera of the map, and write a table and charts in a new folder"""

    bl_idname = "levelsmith.study_map"
    bl_label = "Study"

    directory: folder_property()

    def request(self, context: bpy.types.Context, folder: Path) -> Request:
        settings = settings_of(context.scene)
        return Request("study", self.write_map(context, folder), settings.study.read(), settings.tour_seed.seed)

    def place(self, scene: bpy.types.Scene, folder: Path) -> str:
        summary = "; ".join(Result.read(folder).summary)
        target = self.deliver(f"{self.floor().name} study", [folder / "study.csv", folder / PREVIEW_FILE])
        return f"{summary}. The table and charts are in {target}"


CLASSES = (
    LEVELSMITH_OT_watch_walk,
    LEVELSMITH_OT_show_viewpoint,
    LEVELSMITH_OT_film_tour,
    LEVELSMITH_OT_export_tour,
    LEVELSMITH_OT_study_map,
)
