"""What the Batch panel remembers."""

# mypy: disable-error-code="valid-type, arg-type"
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, StringProperty

from ..versions import RELATIVE_PATHS
from .variants import metrics_of, page_items, runs_of


def _rewind(batch: Any, context: bpy.types.Context) -> None:
    batch.number = 1


def _keep_in_range(batch: Any, context: bpy.types.Context) -> None:
    if batch.number > (last := max(len(runs_of(batch)), 1)):
        batch.number = last


class LEVELSMITH_PG_batch(bpy.types.PropertyGroup):
    folder: StringProperty(
        name="Batch",
        description="The folder that `levelsmith batch` wrote",
        subtype="DIR_PATH",
        options=RELATIVE_PATHS,
        update=_rewind,
    )
    sort: StringProperty(
        name="Sort",
        description="The metric to sort by",
        search=lambda batch, context, text: metrics_of(batch),
        update=_rewind,
    )
    descending: BoolProperty(name="Highest First", description="Sort from highest to lowest", update=_rewind)
    filter: StringProperty(
        name="Filter",
        description="Filter the runs by words in their names, or by metrics, such as floors=2 corridors<30",
        update=_rewind,
    )
    number: IntProperty(name="Run", description="Which of the runs is shown", default=1, min=1, update=_keep_in_range)
    picture: EnumProperty(
        name="Run",
        description="Choose a run by its picture",
        items=page_items,
        get=lambda batch: min(batch.number, len(runs_of(batch))),
        set=lambda batch, number: setattr(batch, "number", number),
    )
