"""What an object is to a map's plan, in the one group `Object.levelsmith_mark`."""

# mypy: disable-error-code="valid-type"
import bpy
from bpy.props import EnumProperty, StringProperty

from ..scene.plan_marks import ROOM, repaint

_KINDS = [
    ("none", "None", "No part of a plan"),
    (ROOM, "Room", "Names the room that it stands in"),
    ("door", "Door", "Separates two rooms, or leads outside. Placed in a wall, it cuts an opening"),
    ("window", "Window", "Lets one see through, but not walk"),
]


class LEVELSMITH_PG_mark(bpy.types.PropertyGroup):
    kind: EnumProperty(
        name="Kind", description="What it is in the plan", items=_KINDS, update=lambda mark, _: repaint(mark.id_data)
    )
    id: StringProperty(name="Id", description="The room's id in results and exports")
    label: StringProperty(
        name="Label",
        description="As in a graph. For a room: start, goal, key, boss key, boss. For a door: lock, boss lock",
    )
    purpose: StringProperty(
        name="Purpose",
        description="The type of room to furnish with tiles, such as barracks. If empty, the room's name decides",
    )
