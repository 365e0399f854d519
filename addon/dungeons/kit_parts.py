"""What an object is to a kit: a module's or prop's handle, or a marker parented to one."""

# mypy: disable-error-code="valid-type"
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, FloatVectorProperty, IntVectorProperty, StringProperty

from ...engine.model.kit import ROLES

MARKERS = {
    "connector": "Where another module joins. X points out of the module, and Z is up",
    "hull": "A convex part that nothing else may enter",
    "socket": "A place for a prop, a light or a spawn point",
}
_KINDS = {"none": "No part of a kit", "handle": "A module or a prop", **MARKERS}
_ROLES = ROLES | {"prop": "A prop that is placed in sockets, or in doorways if it has a plug"}


def _items(choices: dict[str, str]) -> Any:
    return [(name, name.title(), about) for name, about in choices.items()]


class LEVELSMITH_PG_part(bpy.types.PropertyGroup):
    kind: EnumProperty(name="Kind", description="What this object is in its kit", items=_items(_KINDS))
    label: StringProperty(name="Name", description="Its name in graphs, kit files and results")
    role: EnumProperty(name="Role", description="What it does in a dungeon", items=_items(_ROLES))
    weight: FloatProperty(
        name="Weight", description="How often this piece is chosen, relative to the others", default=1, min=0
    )
    tags: StringProperty(name="Tags", description="Tags that graphs and sockets can ask for, separated by commas")
    plug: StringProperty(name="Plug", description="The connector type. Only connectors with the same plug join")
    is_entrance: BoolProperty(
        name="Entrance",
        description="Make this connector the room's entrance, such as the door that a throne or altar faces",
    )
    use_stretch: BoolProperty(name="Stretch", description="Let this straight corridor scale along its X")
    stretch: FloatVectorProperty(
        name="Stretch", description="The least and greatest scale", size=2, default=(0.5, 2), min=0.01
    )
    use_count: BoolProperty(name="Count", description="Limit how often this room appears")
    count: IntVectorProperty(
        name="Count",
        description="The minimum and maximum number of times this room appears",
        size=2,
        default=(0, 1),
        min=0,
    )
    chance: FloatProperty(
        name="Chance", description="The chance that this socket is filled", default=1, min=0, max=1, subtype="FACTOR"
    )
    angle: FloatProperty(name="Turn", description="The rotation around Z that makes this prop face +X", subtype="ANGLE")


def part_of(member: bpy.types.Object) -> Any:
    return member.levelsmith_part  # type: ignore[attr-defined]


def handle_of(member: bpy.types.Object | None) -> bpy.types.Object | None:
    """The handle that this is, or is parented to."""
    candidates = (member, member.parent) if member else ()
    return next((found for found in candidates if found and part_of(found).kind == "handle"), None)
