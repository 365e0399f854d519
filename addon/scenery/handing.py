"""The slots, written into a job's folder as the file that the command line would be given."""

import json
from pathlib import Path
from typing import Any

import bpy

from ...engine.terrain.scenery.slots import ASSETS_FILE, SLOTS
from ..properties import settings_of
from ..scene.model_export import export_geometry
from .following import take_modifiers
from .models import copied_models, remove_unused_models


def write_assets(context: bpy.types.Context, folder: Path, with_materials: bool = False) -> str:
    """Returns a further input for the job. To scatter, it needs only the models' shapes."""
    take_modifiers(context)
    lines = []
    for name in SLOTS:
        slot = getattr(settings_of(context.scene).scenery, name)
        keys = slot.read()
        keys["size"] = sorted(keys["size"])
        if slot.collection:
            keys["models"] = _write_models(context.scene, name, slot.collection, folder, with_materials)
        elif slot.folder:
            keys["models"] = bpy.path.abspath(slot.folder)
        # These values are written alike in JSON and TOML.
        lines += [f"[{name}]", *(f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in keys.items())]
    (folder / ASSETS_FILE).write_text("\n".join(lines), encoding="utf-8")
    return str(folder / ASSETS_FILE)


def _write_models(scene: bpy.types.Scene, slot: str, source: Any, folder: Path, with_materials: bool) -> str:
    (own := folder / f"{slot}-collection").mkdir()
    try:
        for number, model in enumerate(copied_models(slot, source).children, 1):
            file = own / f"{number} {bpy.path.clean_name(model['title'])}.glb"
            export_geometry(scene, model, file, with_materials)
    finally:
        remove_unused_models()
    return own.name
