"""What a kit's collection stores of its tiles, in the one group `Collection.levelsmith_tiles`."""

# mypy: disable-error-code="valid-type"
from typing import Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, FloatProperty, IntProperty, StringProperty

from ...engine.model.tile_kit import TILE_ROLES, TURNS
from ...engine.words import sentence
from .sampling import ask_for_sample

_ROLES = [(role, sentence(role), about) for role, about in TILE_ROLES.items()]
_TURNS = [(str(turn), f"{turn}°", "Turn it so that its thumbnail shows its front") for turn in TURNS]


def _changed(group: Any, context: bpy.types.Context) -> None:
    if not group.id_data.levelsmith_tiles.is_being_filled:
        ask_for_sample()


def _role_changed(tile: Any, context: bpy.types.Context) -> None:
    """A piece that is given a role is meant to be used, and the panel follows it there."""
    tiles = tile.id_data.levelsmith_tiles
    if not tiles.is_being_filled:
        tiles.role = tile.role
        tile.weight = tile.weight or 1.0


class LEVELSMITH_PG_tile(bpy.types.PropertyGroup):
    role: EnumProperty(name="Role", description="What it is used as", items=_ROLES, update=_role_changed)
    turn: EnumProperty(
        name="Turn", description="Rotate the piece until its thumbnail shows its front", items=_TURNS, update=_changed
    )
    weight: FloatProperty(
        name="Weight", description="How often it is chosen; with 0, never", min=0, soft_max=2, update=_changed
    )
    geometry: StringProperty(name="File", description="Its path from the kit's folder")
    guess: StringProperty(name="Guess", description="What it was taken for, as JSON")
    remark: StringProperty(name="Remark", description="Why it was left out")
    refusal: StringProperty(name="Refusal", description="Why it cannot be used in its role")
    thumbnail: StringProperty(name="Thumbnail", description="Its pixels, packed as text")


class LEVELSMITH_PG_purpose(bpy.types.PropertyGroup):
    gets: StringProperty(
        name="Gets",
        description="The props for this purpose, by kind or by a word in their names, such as: 4 bed, table, 2 banner",
        update=_changed,
    )


class LEVELSMITH_PG_tiles(bpy.types.PropertyGroup):
    tiles: CollectionProperty(type=LEVELSMITH_PG_tile)
    purposes: CollectionProperty(type=LEVELSMITH_PG_purpose)
    tile_index: IntProperty(name="Tile", description="The piece that is being corrected")
    purpose_index: IntProperty(name="Purpose", description="The purpose of the sample room", update=_changed)
    role: EnumProperty(name="Show", description="The role whose pieces are shown", items=_ROLES)
    use_scale: BoolProperty(
        name="Set Scale",
        description="Set the kit's scale yourself. By default the kit is scaled to fit the player",
        update=_changed,
    )
    scale: FloatProperty(
        name="Scale",
        description="The scale of the whole kit",
        default=1,
        min=1e-4,
        max=1e4,
        soft_max=10,
        update=_changed,
    )
    folder: StringProperty(
        name="Folder", description="Where its pieces are. A bundled kit has none", subtype="DIR_PATH"
    )
    source: StringProperty(name="Source", description="The folder or file that it was read from")
    report: StringProperty(name="Report", description="Its summary and notes, as JSON")
    is_being_filled: BoolProperty(options={"HIDDEN", "SKIP_SAVE"})


CLASSES = (LEVELSMITH_PG_tile, LEVELSMITH_PG_purpose, LEVELSMITH_PG_tiles)
