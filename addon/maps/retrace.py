"""Tracing from within another operator, so that its change of settings shows at once."""

from pathlib import Path
from typing import Any

import bpy

from ..jobs.job_operator import run_job
from ..paths import plan_path
from ..properties import settings_of
from ..scene.results import Record, results_of
from .state import TracedMap, traced_map


def trace(operator: bpy.types.Operator, interactive: bool) -> set[Any]:
    return run_job(operator, "trace_plan", interactive)


def restore_plan(scene: bpy.types.Scene, record: Record) -> None:
    """Put a map's plan and settings in the panel. A project that has moved finds its plan by the typed path."""
    settings, typed = settings_of(scene), record.details["typed"]
    settings.plan = record.source if Path(record.source).is_file() and plan_path(typed) != record.source else typed
    settings.map.write(record.settings)
    settings.walls.write(record.settings)


def map_to_adjust(scene: bpy.types.Scene) -> TracedMap | None:
    """The traced map that clicks refer to, with its own plan in the panel if another was there."""
    traced = traced_map(scene)
    if traced and traced.collection not in dict(results_of(scene, "map", plan_path(settings_of(scene).plan))):
        restore_plan(scene, traced.record)
    return traced
