"""Paths as the artist types them."""

from pathlib import Path

import bpy

from ..engine.templates import templates


def plan_path(typed: str) -> str:
    """A template's name as it is, and any other path in full."""
    return typed if typed in templates() else str(Path(bpy.path.abspath(typed)).resolve())
