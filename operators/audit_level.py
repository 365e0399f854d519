# mypy: disable-error-code="valid-type"
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.props import StringProperty
from mathutils import Vector
from mathutils.bvhtree import BVHTree

from ..addon.audits.placing import AUDIT, place_audit
from ..addon.games.handover import hand_over, nodes_of
from ..addon.games.state import ChosenLevel, chosen_level, player_values
from ..addon.jobs.job_operator import JobOperator, allowed
from ..addon.paths import level_folder
from ..addon.properties import settings_of
from ..addon.scene.results import results_in
from ..engine.audits.accepting import ACCEPTED_SUFFIX, write_ids
from ..engine.audits.result import AUDIT_REPORT, FINDINGS_FILE
from ..engine.commands.job import Request
from ..engine.errors import LevelsmithError
from ..engine.games.from_nodes import assembly_of
from ..engine.games.player import Player
from ..engine.publishing import copy_published, publishing
from ..engine.results import RESULT_FILE
from .build_level import open_report


class LEVELSMITH_OT_audit_level(JobOperator):
    """Find what the player can reach, and the pits, skipped locks, ways out of the world and choke points"""

    bl_idname = "levelsmith.audit_level"
    bl_label = "Audit"

    @classmethod
    def obstacle(cls, context: bpy.types.Context) -> str | None:
        return None if context.scene.objects else "Build a level, or model one, first"

    def request(self, context: bpy.types.Context, folder: Path) -> Request:
        settings, level = settings_of(context.scene), chosen_level(context)
        source = hand_over(context, level, folder, with_materials=False)
        accepted = source.with_name(f"level{ACCEPTED_SUFFIX}")
        write_ids(settings.audit.accepted_ids(), accepted)
        self._name, self._kept_in = level.name, level_folder(settings.level_folder, f"{level.name} audit")
        return Request("audit", str(source), player_values(context.scene) | {"accepted": str(accepted)}, preview=False)

    def place(self, scene: bpy.types.Scene, folder: Path) -> str:
        with publishing(Path(bpy.path.abspath(self._kept_in))) as staging:
            copy_published(folder, staging, (AUDIT_REPORT, FINDINGS_FILE, RESULT_FILE))
        return "; ".join(place_audit(scene, folder, self._name, self._kept_in).summary)


class LEVELSMITH_OT_open_audit(bpy.types.Operator):
    """Open the audit's report in your web browser, with a plan of each storey"""

    bl_idname = "levelsmith.open_audit"
    bl_label = "Report"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return allowed(cls, None if results_in(context.scene, AUDIT) else "Audit the level first")

    def execute(self, context: bpy.types.Context) -> set[Any]:
        return open_report(self, results_in(context.scene, AUDIT)[-1][1], "audit the level again")


class LEVELSMITH_OT_save_accepted(bpy.types.Operator):
    """Write the findings that you have accepted to a file, for `levelsmith audit --strict`"""

    bl_idname = "levelsmith.save_accepted"
    bl_label = "Save Accepted"

    filepath: StringProperty(name="File", description="A text file, with one finding on each line", subtype="FILE_PATH")

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return allowed(cls, None if settings_of(context.scene).audit.accepted_ids() else "Accept a finding first")

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        self.filepath = self.filepath or f"level{ACCEPTED_SUFFIX}"
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def execute(self, context: bpy.types.Context) -> set[Any]:
        try:
            write_ids(settings_of(context.scene).audit.accepted_ids(), Path(bpy.path.abspath(self.filepath)))
        except OSError as error:
            self.report({"ERROR"}, f"The file cannot be written ({error.strerror}); choose another.")
            return {"CANCELLED"}
        return {"FINISHED"}


class LEVELSMITH_OT_check_sight(bpy.types.Operator):
    """Say whether the first object sees the second, eye to eye, with every door open"""

    bl_idname = "levelsmith.check_sight"
    bl_label = "Does It See?"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        audit = settings_of(context.scene).audit
        return allowed(cls, None if audit.viewer and audit.target else "Choose two objects first")

    def execute(self, context: bpy.types.Context) -> set[Any]:
        scene, level = context.scene, chosen_level(context)
        audit, scale = settings_of(scene).audit, scene.unit_settings.scale_length
        ends = audit.viewer, audit.target
        others = level.members.difference(ends, *(end.children_recursive for end in ends))
        try:
            lift = Vector((0, 0, Player.of(player_values(scene)).eye_height))
            nodes = nodes_of(context, ChosenLevel(level.name, others, level.result))
        except LevelsmithError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        eye, aim = (end.matrix_world.translation * scale + lift * (end.type != "CAMERA") for end in ends)
        triangles = assembly_of(level.name, nodes).solids().triangles()
        # Only those around the line can be in its way.
        is_near = (triangles.max(axis=1) >= np.minimum(eye, aim)) & (triangles.min(axis=1) <= np.maximum(eye, aim))
        corners = triangles[is_near.all(axis=1)].reshape(-1, 3)
        tree: Any = BVHTree.FromPolygons(corners.tolist(), np.arange(len(corners)).reshape(-1, 3).tolist())
        distance = (aim - eye).length
        blocked_after = tree.ray_cast(eye, aim - eye, distance)[3]
        audit.sight = f"{ends[0].name} sees {ends[1].name}, {distance:.1f} m away."
        if blocked_after is not None:
            audit.sight = (
                f"{ends[0].name} does not see {ends[1].name}, {distance:.1f} m away. "
                f"The view is blocked after {blocked_after:.1f} m."
            )
        self.report({"INFO"}, audit.sight)
        return {"FINISHED"}


CLASSES = (LEVELSMITH_OT_audit_level, LEVELSMITH_OT_open_audit, LEVELSMITH_OT_save_accepted, LEVELSMITH_OT_check_sight)
