"""The picture of an audit: a plan of each storey, and the first findings in words."""

import textwrap
from pathlib import Path

import numpy as np

from .. import figures
from ..colours import INK, MUTED
from .audit import Audit
from .plans import StoreyPlans
from .result import COLOURS, MEASURES

_WIDTH = 13.0
_TALLEST = 8.0
_MOST_LISTED = 8
_LINE = 0.24
_LETTERS = 150


def draw_audit_preview(audit: Audit, plans: StoreyPlans, title: str, path: Path) -> None:
    findings = audit.result.findings
    faults = [(number, one) for number, one in enumerate(findings, 1) if one.kind not in MEASURES]
    lines = [
        (line, number if not row else 0)
        for number, one in faults[:_MOST_LISTED]
        for row, line in enumerate(textwrap.wrap(f"{one.title}. {one.text}", _LETTERS))
    ]
    lines += [(f"The report has {len(faults) - _MOST_LISTED} more.", 0)] * (len(faults) > _MOST_LISTED)

    count = len(audit.storeys)
    columns = 1 if count == 1 or plans.size[0] > 2.5 * plans.size[1] else 2 if count in (2, 4) else 3
    width = _WIDTH / columns
    height = min(width * plans.size[1] / plans.size[0], _TALLEST) + 0.35
    rows = -(-count // columns)
    text_height = _LINE * len(lines) + 0.3
    page_size = _WIDTH + 1, rows * height + text_height + 1
    page = figures.new_figure(page_size, title, "   ·   ".join(audit.result.summary))
    for storey in range(count):
        row, column = divmod(storey, columns)
        bottom = text_height + (rows - 1 - row) * height
        axes = figures.new_axes(page, 0.5 + column * width, bottom, width, height - 0.35)
        axes.imshow(np.asarray(plans.picture(storey)), extent=(0, plans.size[0], 0, plans.size[1]), zorder=-1)
        drawing = plans.markers(storey)
        for number, finding in reversed(list(enumerate(findings, 1))):
            if finding.kind == "skip" and finding.route is not None:
                drawing.items += plans.route(storey, finding.route, finding.moves or []).items
            drawing.items += plans.finding(storey, number, finding).items
        drawing.plot(axes)
        axes.set_title(audit.storeys.title(storey), size=10, color=MUTED, pad=0)

    for row, (line, number) in enumerate(lines):
        y = (text_height - _LINE * (row + 1)) / page_size[1]
        page.text(1 / page_size[0], y, line, size=10.5, color=INK, parse_math=False)
        if number:
            colour = MUTED if findings[number - 1].accepted else COLOURS[findings[number - 1].kind]
            page.text(0.9 / page_size[0], y, str(number), size=10.5, color=colour, weight="bold", ha="right")
    figures.save(page, path)
