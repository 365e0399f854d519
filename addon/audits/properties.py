"""The rows of the last audit, and what the designer has accepted."""

# mypy: disable-error-code="valid-type"
from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from .marking import MARKER_KINDS
from .showing import FLOOR_COLOURS, show_floor, show_row

_HIDDEN: Any = {"options": {"HIDDEN"}}


class LEVELSMITH_PG_audit_row(bpy.types.PropertyGroup):
    """A finding or a marker. Its name is its title, and places are in the scene's units."""

    kind: StringProperty(**_HIDDEN)
    text: StringProperty(**_HIDDEN)
    identity: StringProperty(**_HIDDEN)
    """What is written down when it is accepted."""
    key: StringProperty(**_HIDDEN)
    """What its objects are marked with."""
    position: FloatVectorProperty(**_HIDDEN)
    eye: FloatVectorProperty(**_HIDDEN)
    aim: FloatVectorProperty(**_HIDDEN)
    miss: StringProperty(**_HIDDEN)
    miss_position: FloatVectorProperty(**_HIDDEN)
    accepted: BoolProperty(
        name="Accepted", description="Mark this finding as intended. It stays accepted in later audits", options=set()
    )


def _chosen(rows: str) -> Any:
    def update(audit: Any, context: bpy.types.Context) -> None:
        own, number = getattr(audit, f"{rows}s"), getattr(audit, rows)
        if 0 <= number < len(own):
            show_row(audit.id_data, own[number])
            audit.shown = own[number].key

    return IntProperty(
        name=rows.title(),
        description="Click a row to show its location in the viewport",
        default=-1,
        update=update,
        options=set(),
    )


class LEVELSMITH_PG_audit(bpy.types.PropertyGroup):
    findings: CollectionProperty(type=LEVELSMITH_PG_audit_row)
    finding: _chosen("finding")
    measures: CollectionProperty(type=LEVELSMITH_PG_audit_row)
    measure: _chosen("measure")
    markers: CollectionProperty(type=LEVELSMITH_PG_audit_row)
    marker: _chosen("marker")
    shown: StringProperty(**_HIDDEN)
    """The key of the row that was last clicked."""
    accepted_before: StringProperty(**_HIDDEN)
    """Those that the last audit did not find, one on each line. They may come back."""
    floor: EnumProperty(
        name="Floor",
        description="What colours the floor",
        items=[(key, *words) for key, words in FLOOR_COLOURS.items()],
        update=lambda audit, context: show_floor(audit.id_data, audit.floor),
    )
    viewer: PointerProperty(
        name="From",
        description="The viewer: a camera, or any other object, which looks from the player's eye height above it",
        type=bpy.types.Object,
    )
    target: PointerProperty(
        name="To",
        description="The target object. The line of sight ends at the player's eye height above it",
        type=bpy.types.Object,
    )
    sight: StringProperty(**_HIDDEN)
    marker_kind: EnumProperty(
        name="Marker",
        description="The kind of marker to add",
        items=[(key, *words) for key, words in MARKER_KINDS.items()],
    )

    def accepted_ids(self) -> list[str]:
        return [*self.accepted_before.splitlines(), *(row.identity for row in self.findings if row.accepted)]


CLASSES = (LEVELSMITH_PG_audit_row, LEVELSMITH_PG_audit)
