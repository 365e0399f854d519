"""The numbers of an audit's findings over the viewport, and the words of the one that is chosen."""

import textwrap
from typing import Any

from bpy_extras.view3d_utils import location_3d_to_region_2d

from ...engine.audits.result import COLOURS
from ..properties import settings_of
from ..scene.results import results_in
from .placing import AUDIT

_TEXT = 13
"""In pixels."""
_LETTERS_A_LINE = 44
_ACCEPTED = "#59616c"


def draw_findings(context: Any) -> None:
    audit = settings_of(context.scene).audit
    if not (audit.findings or audit.shown) or not _is_shown(context):
        return
    for number, row in enumerate(audit.findings, 1):
        if row.key != audit.shown:
            _label(context, str(number), row.position, _ACCEPTED if row.accepted else COLOURS[row.kind])
    for row in (*audit.findings, *audit.measures, *audit.markers):
        if row.key == audit.shown:
            _label(context, row.name, row.miss_position if row.miss else row.position, COLOURS.get(row.kind), row.miss)


def _is_shown(context: Any) -> bool:
    audits = results_in(context.scene, AUDIT)
    return any(member.visible_get() for collection, _ in audits[-1:] for member in collection.objects)


def _label(context: Any, title: str, place: Any, colour: str | None, text: str = "") -> None:
    # Blender without a window has no module to draw with.
    from ..painting import PLATE, draw_text

    at = location_3d_to_region_2d(context.region, context.region_data, place)
    if at is None:
        return
    size = _TEXT * context.preferences.system.ui_scale
    lines = [title, *textwrap.wrap(text, _LETTERS_A_LINE)]
    for number, line in enumerate(lines):
        above = 1.5 * size * (len(lines) - number + bool(text))
        draw_text(line, (at.x, at.y + above), size, PLATE if number else colour or PLATE)
