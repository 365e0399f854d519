# mypy: disable-error-code="valid-type"
from typing import Any

import bpy
import numpy as np
from bpy.props import IntProperty
from mathutils import Matrix

from ..addon.dungeons.state import current_kit
from ..addon.jobs.job_operator import allowed
from ..addon.properties import settings_of
from ..addon.scene.dungeon_objects import add_piece, in_metres, to_scene
from ..addon.scene.objects import add_object, has
from ..addon.scene.viewport import select_only
from ..engine.dungeons.scene_entries import MODULE
from ..engine.errors import InputError, LevelsmithError

_BY_HAND, _PLUG = "levelsmith_by_hand", "levelsmith_free_plug"
_JOINED_AT, _JOINED_PLUG, _CHOICE = "levelsmith_joined_at", "levelsmith_joined_plug", "levelsmith_choice"


class _Bench:
    """The kit, and those of its modules that stand in the scene."""

    def __init__(self, scene: bpy.types.Scene) -> None:
        self.scene, self.scale = scene, scene.unit_settings.scale_length
        self.kit, self._geometry = current_kit(scene, settings_of(scene).kit)
        self._modules = {module.name: module for module in self.kit.modules}
        self.pieces = [
            piece for piece in scene.objects if str(piece.get(MODULE)) in self._modules and piece.visible_get()
        ]

    def snapping(self) -> Any:
        from ..engine.dungeons.snapping import Snapping

        placed = [(self._modules[piece[MODULE]], in_metres(piece, self.scale)) for piece in self.pieces]
        return Snapping(self.kit, placed, settings_of(self.scene).dungeon.tilt)

    def collection(self) -> bpy.types.Collection:
        found = next((group for group in self.scene.collection.children_recursive if _BY_HAND in group), None)
        if found is None:
            found = bpy.data.collections.new("Snapped by Hand")
            found[_BY_HAND] = True
            self.scene.collection.children.link(found)
        return found

    def add(self, module: Any, matrix: Any) -> bpy.types.Object:
        piece = add_piece(self.collection(), module.name, self._geometry(module), matrix, self.kit.unit, self.scale)
        piece[MODULE] = module.name
        self.pieces.append(piece)
        return piece

    def remove(self, pieces: list[bpy.types.Object]) -> None:
        self.pieces = [piece for piece in self.pieces if piece not in pieces]
        bpy.data.batch_remove(pieces)

    def show_connectors(self, pieces: list[bpy.types.Object]) -> int:
        """Replaces the arrows that were shown, and returns how many there are."""
        bpy.data.batch_remove([member for member in self.scene.objects if has(member, _PLUG)])
        snapping = self.snapping()
        free = [found for piece in pieces for found in snapping.free_connectors(self.pieces.index(piece))]
        for plug, frame in free:
            arrow = add_object(self.collection(), f"Free {plug}", None)
            arrow.matrix_basis, arrow[_PLUG], arrow.show_in_front = to_scene(frame, self.scale), plug, True
            arrow.empty_display_type, arrow.empty_display_size = "SPHERE", 0.2 * self.kit.unit / self.scale
        return len(free)

    def attach(self, plug: str, frame: Any, choice: int, replaced: bpy.types.Object | None = None) -> str:
        self.pieces = [piece for piece in self.pieces if piece != replaced]
        snapping = self.snapping()
        ways = snapping.fitting(plug, frame)
        if not ways:
            raise InputError(f'No module with the plug "{plug}" has room here; choose another connector.')
        caps, choice = [self.pieces[index] for index in snapping.caps_on(plug, frame)], choice % len(ways)
        piece = self.add(*ways[choice])
        self.remove(caps + [replaced] * bool(replaced))
        piece[_JOINED_AT], piece[_JOINED_PLUG], piece[_CHOICE] = np.ravel(frame).tolist(), plug, choice
        self.show_connectors([other for other in self.pieces if has(other, _CHOICE)])
        select_only(self.scene, piece)
        return f"{ways[choice][0].name}: {choice + 1} of {len(ways)} that fit"


class _SnapOperator(bpy.types.Operator):
    bl_options = {"UNDO"}

    def act(self, bench: _Bench, context: bpy.types.Context) -> str:
        raise NotImplementedError

    def execute(self, context: bpy.types.Context) -> set[Any]:
        try:
            self.report({"INFO"}, self.act(_Bench(context.scene), context))
        except LevelsmithError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}


def _active_has(context: bpy.types.Context, key: str) -> bool:
    active = context.view_layer.objects.active
    return context.mode == "OBJECT" and active is not None and has(active, key)


class LEVELSMITH_OT_show_connectors(_SnapOperator):
    """Mark the free connectors of the selected modules. With none selected, start from a room at the 3D cursor"""

    bl_idname = "levelsmith.show_connectors"
    bl_label = "Show Free Connectors"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return allowed(cls, None if context.mode == "OBJECT" else "Return to Object Mode first")

    def act(self, bench: _Bench, context: bpy.types.Context) -> str:
        chosen = [piece for piece in bench.pieces if piece.select_get()]
        if not chosen:
            at_cursor = Matrix.Translation(context.scene.cursor.location * bench.scale)
            chosen = [bench.add((bench.kit.of_role("room") or bench.kit.modules)[0], at_cursor)]
            chosen[0][_CHOICE] = 0
        return f"Select a free connector, and press Attach; there are {bench.show_connectors(chosen)}"


class LEVELSMITH_OT_attach_module(_SnapOperator):
    """Attach a module that fits to the active free connector, in place of any cap"""

    bl_idname = "levelsmith.attach_module"
    bl_label = "Attach"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return allowed(cls, None if _active_has(context, _PLUG) else "Show the free connectors, and select one")

    def act(self, bench: _Bench, context: bpy.types.Context) -> str:
        arrow = context.view_layer.objects.active
        return bench.attach(arrow[_PLUG], in_metres(arrow, bench.scale), 0)


class LEVELSMITH_OT_cycle_module(_SnapOperator):
    """Swap the active attached module for another that fits there"""

    bl_idname = "levelsmith.cycle_module"
    bl_label = "Cycle"

    step: IntProperty(name="Step", description="How far to go through the modules that fit", default=1)

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return allowed(cls, None if _active_has(context, _JOINED_AT) else "Select a module that you attached")

    def act(self, bench: _Bench, context: bpy.types.Context) -> str:
        piece = context.view_layer.objects.active
        # A copy, since the property's memory goes with the piece that is replaced.
        frame = np.reshape(piece[_JOINED_AT].to_list(), (4, 4))
        return bench.attach(piece[_JOINED_PLUG], frame, piece[_CHOICE] + self.step, piece)
