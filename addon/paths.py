"""Paths as the artist types them."""

from pathlib import Path

import bpy

from ..engine.templates import templates


def plan_path(typed: str) -> str:
    """A template's name as it is, and any other path in full."""
    return typed if typed in templates() else str(Path(bpy.path.abspath(typed)).resolve())


def is_homeless(folder: str) -> bool:
    """Whether it lies beside a file that has not been saved, and so has no folder of its own."""
    return not bpy.data.filepath and (folder or "//").startswith("//")


def level_folder(parent: str, name: str) -> str:
    """Where a level's report and story are kept, as Blender writes a path."""
    parent = f"{bpy.app.tempdir}levels" if is_homeless(parent) else parent or "//"
    separator = "/" * (not parent.endswith(("/", "\\")))
    return f"{parent}{separator}{bpy.path.clean_name(name)}/"
