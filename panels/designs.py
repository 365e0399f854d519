"""The design editor: its verdict, and the settings of the selected room or passage."""

from typing import Any

import bpy

from ..addon import work
from ..addon.designs import edits, live
from ..addon.designs.documents import drawing_of
from ..addon.designs.properties import EXACT
from ..addon.designs.view import is_drawing
from ..addon.dungeons.state import drawn_design_of
from ..addon.dungeons.thumbnails import icon_of_mark
from ..addon.jobs.running import runner
from ..addon.properties import settings_of
from ..addon.scene.results import results_of
from ..addon.scene.tile_kit import tiles_of
from ..engine.levels.looks import LOOKS, TREASURE_COLOUR, colour_of
from ..engine.model.labels import SMALL_KEY, TREASURE, Key
from .common import SidebarPanel, ToolPanel, draw_button, draw_note
from .dungeons import draw_kit_and_seed, draw_recipe

_CONTENTS = (("is_start", "start"), ("is_goal", "goal"), ("has_enemy", "enemy"), ("has_boss", "boss"))
_LOCKS = {"key": "Small Key", "boss-key": "Boss Key", "item": "Item", "switch": "Switch"}


class LEVELSMITH_MT_open_design(bpy.types.Menu):
    """Open a graph in the editor"""

    bl_label = "Open"

    def draw(self, context: bpy.types.Context) -> None:
        layout, settings = self.layout, settings_of(context.scene)
        layout.operator_context = "INVOKE_DEFAULT"
        layout.operator("levelsmith.open_design_file", text="A File…", icon="FILEBROWSER")
        if settings.graph_kind in ("FILE", "MESH"):
            layout.operator("levelsmith.open_design", text="The Chosen Graph").source = "CHOSEN"
        for source, text in (("RANDOM", "A Random Graph"), ("PLAN", "The Traced Plan"), ("STORY", "The Story's Rooms")):
            layout.operator("levelsmith.open_design", text=text).source = source


class LEVELSMITH_MT_save_design(bpy.types.Menu):
    """The design is kept in the .blend. This also writes it elsewhere"""

    bl_label = "Save"

    def draw(self, context: bpy.types.Context) -> None:
        drawing = drawing_of(settings_of(context.scene).design)
        self.layout.operator_context = "INVOKE_DEFAULT"
        if drawing.file or drawing.plan or drawing.is_of_story:
            self.layout.operator("levelsmith.save_design", icon="FILE_TICK")
        self.layout.operator("levelsmith.save_design_as", text="Save As…", icon="EXPORT")


def _draw_next_steps(layout: bpy.types.UILayout) -> None:
    """Their own panels lie far below the editor's."""
    if runner.busy and runner.owner in ("levelsmith.build_level", "levelsmith.export_level"):
        layout.progress(factor=runner.share, text=runner.step)
        return
    row = layout.row(align=True)
    row.operator("levelsmith.build_level")
    row.operator("levelsmith.open_report")
    row.operator("levelsmith.export_level", text="Export")


class LEVELSMITH_PT_design(ToolPanel):
    bl_label = "Design"
    bl_options = set()
    page = "designing"
    works = (work.LEVEL,)

    def draw(self, context: bpy.types.Context) -> None:
        layout, settings = self.layout, settings_of(context.scene)
        design = drawn_design_of(context.scene)
        if runner.busy and runner.owner == "levelsmith.open_design":
            layout.progress(factor=runner.share, text=runner.step)
        else:
            row = layout.row(align=True)
            row.operator("levelsmith.new_design", text="New" if settings.design else "Draw", icon="GREASEPENCIL")
            row.operator("levelsmith.open_design", text="Recipe").source = "RECIPE"
            row.menu("LEVELSMITH_MT_open_design")
        if not settings.design:
            return
        drawing, row = drawing_of(settings.design), layout.split(factor=2 / 3, align=True)
        row.prop(settings, "design", text="")
        row.menu("LEVELSMITH_MT_save_design", text="Save")
        row = layout.row(align=True)
        row.scale_y = 1.3
        row.operator("levelsmith.use_design_tool", icon="GREASEPENCIL", depress=bool(design) and is_drawing(context))
        row.prop(settings.following, "live", toggle=True, icon="TIME" if live.session.is_building else "FILE_REFRESH")
        if not design:
            return
        draw_kit_and_seed(layout.column(align=True), settings, can_roll=True)
        is_behind = drawing.rooms and not live.session.is_working and live.standing_of(context.scene, design).is_behind
        if is_behind or not settings.following.live:
            draw_button(layout, "levelsmith.generate_dungeon", "MOD_BUILD")
        draw_button(layout, "levelsmith.play_design", "PLAY")
        if drawing.rooms:
            _draw_next_steps(layout)
        notes = [note for _, record in results_of(context.scene, "dungeon", design)[-1:] for note in record.notes]
        if live.session.failure:
            draw_note(layout.box(), context, live.session.failure, dim=False)
        for note in notes:
            draw_note(layout, context, note)


class DesignPanel(SidebarPanel):
    bl_parent_id = "LEVELSMITH_PT_design"


def _drawing(context: bpy.types.Context) -> Any:
    design = drawn_design_of(context.scene)
    return design and drawing_of(design)


def key_icon(key: Key, is_lock: bool = False) -> int:
    return icon_of_mark("lock" if is_lock else key.kind, colour_of(key))


class LEVELSMITH_PT_drawn_room(DesignPanel):
    bl_label = "Room"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool((drawing := _drawing(context)) and edits.selected_room(drawing))

    def draw(self, context: bpy.types.Context) -> None:
        layout, drawing = self.layout, _drawing(context)
        room = edits.selected_room(drawing)
        row = layout.row(align=True)
        row.prop(room, "name", text="", placeholder=room.id)
        row.operator("levelsmith.delete_drawn", text="", icon="TRASH")
        grid = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        for name, kind in _CONTENTS:
            grid.prop(room, name, toggle=True, icon_value=icon_of_mark(kind, LOOKS[kind].colour))
        grid.prop(room, "has_treasure", toggle=True, icon_value=icon_of_mark(TREASURE, TREASURE_COLOUR))
        held = edits.keys_in(room)
        for key in held:
            button = grid.operator("levelsmith.put_key", text=key.noun.title(), icon_value=key_icon(key), depress=True)
            button.key, button.remove = key, True
        for key in dict.fromkeys([SMALL_KEY, *edits.known_keys(drawing)]):
            if key == SMALL_KEY or key not in held:
                grid.operator("levelsmith.put_key", text=key.noun.title(), icon_value=key_icon(key)).key = key

        column = layout.column()
        column.use_property_split, column.use_property_decorate = True, False
        if tiles_of(settings_of(context.scene).kit):
            for name in ("purpose", "size", *(["metres"] if room.size == EXACT else []), "shape"):
                column.prop(room, name)
        else:
            column.prop(room, "modules", placeholder="Any")
        column.prop(room, "entrance")
        row = column.row(heading="Floor", align=True)
        row.prop(room, "use_floor", text="")
        (number := row.row()).active = room.use_floor
        number.prop(room, "floor", text="")
        column.prop(room, "label")
        if room.tags:
            column.prop(room, "tags")


class LEVELSMITH_PT_drawn_passage(DesignPanel):
    bl_label = "Passage"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool((drawing := _drawing(context)) and edits.selected_passage(drawing))

    def draw(self, context: bpy.types.Context) -> None:
        layout, drawing = self.layout, _drawing(context)
        passage = edits.selected_passage(drawing)
        names = {room.id: edits.title_of(room) for room in drawing.rooms}
        sign = {"FORTH": "→", "BACK": "←"}.get(passage.direction, "–")
        row = layout.row(align=True)
        row.label(text=f"{names[passage.first]} {sign} {names[passage.second]}", translate=False)
        row.operator("levelsmith.delete_drawn", text="", icon="TRASH")
        layout.prop(passage, "direction", text="")
        if passage.direction == "WINDOW":
            return
        own = edits.keys_for(passage)
        grid = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        for kind, text in _LOCKS.items():
            key = next((key for key in own if key.kind == kind), None) or edits.new_key(drawing, kind)
            grid.operator(
                "levelsmith.lock_passage", text=text, icon_value=key_icon(key, True), depress=key in own
            ).kind = kind
        grid.prop(passage, "is_secret", toggle=True, icon_value=icon_of_mark("wall", LOOKS["wall"].colour))
        grid.prop(passage, "is_shuttered", toggle=True, icon_value=icon_of_mark("shutter", LOOKS["shutter"].colour))
        if others := [key for key in edits.known_keys(drawing) if key.number and key not in own]:
            layout.label(text="Or share a key")
            grid = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
            for key in others:
                grid.operator(
                    "levelsmith.lock_passage", text=key.noun.title(), icon_value=key_icon(key, True)
                ).key = key
        column = layout.column(align=True)
        column.use_property_split, column.use_property_decorate = True, False
        shown = {"BOTH": ("label", "label_back"), "FORTH": ("label",), "BACK": ("label_back",)}[passage.direction]
        for name in (*shown, *(name for name in ("modules", "tags", "plug") if getattr(passage, name))):
            column.prop(passage, name)


class LEVELSMITH_PT_recipe(DesignPanel):
    bl_label = "Recipe"
    bl_options = {"DEFAULT_CLOSED"}
    bl_order = 10

    def draw(self, context: bpy.types.Context) -> None:
        settings = settings_of(context.scene)
        draw_recipe(self.layout, settings)
        self.layout.prop(settings.dungeon_seed, "seed")
        self.layout.operator("levelsmith.open_design", text="New from Recipe").source = "RECIPE"


CLASSES = (
    LEVELSMITH_MT_open_design,
    LEVELSMITH_MT_save_design,
    LEVELSMITH_PT_design,
    LEVELSMITH_PT_drawn_room,
    LEVELSMITH_PT_drawn_passage,
    LEVELSMITH_PT_recipe,
)
