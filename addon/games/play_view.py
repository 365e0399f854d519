"""A viewport that shows the level through the player's eyes, and is put back as it was afterwards."""

import math
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import bpy
from mathutils import Color, Euler, Quaternion, Vector

from ...engine.games.play.game import Game
from ...engine.model.node_names import is_ceiling, unseen_kind
from .scene_nodes import is_guide, shows_a_placeholder
from .state import ChosenLevel

_LENS = 38.0
"""As a viewport counts it, for about 87° from side to side."""
_SKY = 0.36, 0.55, 0.8
_LEVEL_TYPES = ("MESH", "CURVE", "SURFACE", "FONT", "META", "EMPTY")


class PlayView:
    def __init__(self, context: bpy.types.Context, level: ChosenLevel, game: Game) -> None:
        self._changes: list[tuple[Any, str, Any]] = []
        self._hidden: list[Any] = []
        self._layer: Any = context.view_layer
        self._scale = context.scene.unit_settings.scale_length
        space: Any = context.space_data
        self._view = view = space.region_3d
        for name in ("view_location", "view_rotation"):
            self._set(view, name, getattr(view, name))
        self._set(view, "view_perspective", "PERSP")
        self._set(view, "view_distance", 0.0)
        self._set(space, "lock_object", None)
        self._set(space, "lock_cursor", False)
        self._set(space, "lens", _LENS)
        self._set(space, "clip_start", game.player.radius / 4 / self._scale)
        self._set(space, "clip_end", max(space.clip_end, 500 * game.player.height / self._scale))
        for name in ("show_gizmo", "show_region_ui", "show_region_toolbar"):
            self._set(space, name, False)
        self._set(space.overlay, "show_overlays", False)
        self._set(space.shading, "show_xray", False)
        if space.shading.type == "WIREFRAME":
            self._set(space.shading, "type", "SOLID")
        # Solid shading has no sky of its own.
        self._set(space.shading, "background_type", "VIEWPORT")
        self._set(space.shading, "background_color", _SKY)
        self._dress(context.scene, level)
        self.follow(game)

    def follow(self, game: Game) -> None:
        self._view.view_location = game.eye / self._scale
        turn = math.radians(90 + game.pitch), 0, math.radians(game.heading - 90)
        self._view.view_rotation = Euler(turn).to_quaternion()

    def hide(self, names: Iterable[str]) -> None:
        """With their children."""
        for member in [self._layer.objects[name] for name in names if name in self._layer.objects]:
            self._hide([member, *member.children_recursive])

    def restore(self) -> None:
        # The file may have been closed meanwhile.
        with suppress(ReferenceError):
            for member in self._hidden:
                member.hide_set(False, view_layer=self._layer)
            for owner, name, value in reversed(self._changes):
                setattr(owner, name, value)
        self._hidden, self._changes = [], []

    def _dress(self, scene: bpy.types.Scene, level: ChosenLevel) -> None:
        """The player sees what a game would show: the ceilings, and no guides."""

        def is_in_the_game(member: Any) -> bool:
            is_unseen = unseen_kind(member.name, {"kind": member.get("kind")}) in ("collision", "navmesh")
            return member in level.members and not (is_guide(member) or shows_a_placeholder(member) or is_unseen)

        self._hide(one for one in scene.objects if one.type in _LEVEL_TYPES and not is_in_the_game(one))
        instanced = {member.instance_collection for member in level.members} - {None}
        for member in level.members.union(*(collection.all_objects for collection in instanced)):
            if member.hide_viewport and is_ceiling(member.name) and not member.library:
                self._set(member, "hide_viewport", False)

    def _hide(self, members: Iterable[Any]) -> None:
        for member in [one for one in members if one.visible_get(view_layer=self._layer)]:
            member.hide_set(True, view_layer=self._layer)
            self._hidden.append(member)

    def _set(self, owner: Any, name: str, value: Any) -> None:
        before = getattr(owner, name)
        self._changes.append(
            (owner, name, before.copy() if isinstance(before, Vector | Quaternion | Color) else before)
        )
        setattr(owner, name, value)
