from pathlib import Path
from typing import Any

import bpy

from ..addon.games.handover import hand_over
from ..addon.games.state import ChosenLevel
from ..addon.jobs.job_operator import still_there
from ..addon.maps.job import MapJobOperator
from ..addon.properties import settings_of
from ..addon.scene.frame import Frame
from ..addon.scene.layout import holds_locks, write_layout
from ..addon.scene.levels import tour_marks
from ..addon.scene.maps import place_walls
from ..addon.scene.results import Source, record_of, replaceable, results_of
from ..addon.scene.terrain import unit_of
from ..addon.scene.terrain_snapshot import write_snapshot
from ..addon.scene.tours import place_tour
from ..addon.scene.walks import show_overlay
from ..addon.terrain.state import current_terrain
from ..addon.tours.state import (
    SELECTION,
    level_objects,
    places_to_visit,
    selection_source,
    tour_source,
    write_toured_level,
)
from ..engine.commands.job import Request
from ..engine.commands.tour_ground import needs_true_sight
from ..engine.notes import Note
from ..engine.tours.output.result import TourResult

_LOST_LOCKS = Note(
    "locks-ignored",
    "The locks are ignored. To respect them, choose the dungeon's own collection as the level, "
    "with all its modules shown, in the places and at the unit scale that it was generated with.",
)


class _TourOperator(MapJobOperator):
    walks = False

    @classmethod
    def obstacle(cls, context: bpy.types.Context) -> str | None:
        kind = settings_of(context.scene).tour_kind
        if kind == "SELECTED" and not context.view_layer.objects.selected:
            return "Select the level's meshes"
        if kind == "TERRAIN" and not current_terrain(context):
            return "Generate a terrain first"
        return super().obstacle(context) if kind == "MAP" else None

    def request(self, context: bpy.types.Context, folder: Path) -> Request:
        settings = settings_of(context.scene)
        values = (
            settings.tour.read()
            | settings.tour_display.read()
            | {"walk": self.walks, "speed": settings.walk.read()["speed"]}
        )
        values["visit"] = places_to_visit(context.scene)
        if values["strategy"] != "shortest":
            values |= {"end": None, "loop": False, "visit": [], "pacing": "even"}
        source = tour_source(context.scene)
        members = [] if settings.tour_kind in ("MAP", "TERRAIN") else level_objects(context)
        source = selection_source(members) if source == SELECTION else source
        self._source = source if isinstance(source, str) else source.session_uid
        self._is_flat, self._has_lost_locks = settings.tour_kind == "MAP", False
        if self._is_flat:
            path = self.write_map(context, folder)
            values |= self._walls(context.scene)
        elif settings.tour_kind == "TERRAIN":
            terrain, record = current_terrain(context)
            self.frame = Frame(unit_of(context.scene, record))
            path = str(write_snapshot(context.scene, terrain, record, folder))
            values |= settings.floors.read() | settings.sight.read() | {"sight": "auto"}
        else:
            self.frame = Frame(context.scene.unit_settings.scale_length)
            values |= settings.floors.read() | settings.locked_tour.read() | settings.sight.read() | {"roads": False}
            values |= settings.moves.read() if settings.tour_jumps else {}
            path = str(self._write_level(context, folder, source, members, values))
        return Request("tour", path, values, settings.tour_seed.seed, preview=False, for_scene=True)

    def _write_level(
        self, context: bpy.types.Context, folder: Path, source: Source, members: list[Any], values: dict[str, Any]
    ) -> Path:
        if needs_true_sight(values):
            # Links, hazards and one-way doors count too.
            level = ChosenLevel(
                "level",
                set(members) - tour_marks(context.scene),
                source if isinstance(source, bpy.types.Collection) else None,
            )
            return hand_over(context, level, folder, with_materials=False)
        path = write_toured_level(context, folder, members)
        if not write_layout(context.scene, source, folder):
            self._has_lost_locks = not values["ignore_locks"] and holds_locks(context.scene, members)
        return path

    def place(self, scene: bpy.types.Scene, folder: Path) -> str:
        result, source = TourResult.read(folder), self._toured()
        if self._has_lost_locks:
            result.notes.append(_LOST_LOCKS)
        if self._is_flat:
            place_walls(scene, folder, result, self.floor(), self.frame)
        tour = place_tour(scene, folder, result, source, self.frame)
        show_overlay(scene, settings_of(scene).overlay)
        return f"Made {tour.name}: {'; '.join(result.summary)}" + ". See the panel's notes" * bool(result.notes)

    def _walls(self, scene: bpy.types.Scene) -> dict[str, Any]:
        """Untouched walls follow the artist's corrections to the map, and a walk-through needs some."""
        values, walls = settings_of(scene).walls.read(), replaceable(scene, "walls", self.floor())
        values["walls"] = bool(walls) or (self.walks and not results_of(scene, "walls", self.floor()))
        if walls and values["wall_height"] is None:
            values["wall_height"] = record_of(walls[-1]).settings["wall_height"]
        return values

    def _toured(self) -> Source:
        if self._is_flat:
            return self.floor()
        if isinstance(self._source, str):
            return self._source
        return still_there(bpy.data.collections, self._source, "The level's collection")


class LEVELSMITH_OT_tour_map(_TourOperator):
    """Place cameras that see the whole floor, and draw a walk that does too"""

    bl_idname = "levelsmith.tour_map"
    bl_label = "Tour"


class LEVELSMITH_OT_walk_through(_TourOperator):
    """Plan the tour and make a camera walk it, with a fog of war and heat maps on the floor"""

    bl_idname = "levelsmith.walk_through"
    bl_label = "Walk Through"
    walks = True
