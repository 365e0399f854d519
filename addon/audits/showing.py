"""Showing one row of an audit, or one colouring of its floor."""

from typing import Any

import bpy

from ..scene.objects import show_only
from ..scene.viewport import look_from, screens_of

FLOOR, ROW = "levelsmith_audit_floor", "levelsmith_audit_row"
"""Custom properties: which colouring a mesh is, and the row with which a line is shown."""
FLOOR_COLOURS = {
    "REACH": ("Reach", "Green where the player gets, red in a pit, and purple out of reach"),
    "EXPOSURE": (
        "Exposure",
        "How exposed each spot is: yellow is visible from the most floor, and dark from the least",
    ),
    "NONE": ("None", "The bare level"),
}


def show_floor(scene: bpy.types.Scene, colouring: str) -> None:
    show_only(scene, FLOOR, colouring)


def show_row(scene: bpy.types.Scene, row: Any) -> None:
    show_only(scene, ROW, row.key)
    look_from(screens_of(scene), row.eye, row.aim)
