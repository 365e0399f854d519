"""The PDF: the panels with their captions and subplan headings, and then the analysis."""

import io
from pathlib import Path

from fpdf import Align
from PIL import Image

from ...colours import GREEN, INK, MUTED, PAPER, RED
from ...words import plural
from ..result import PanelPicture, Probe, StoryResult, StyleRow
from .charts import SIZE, SUBPLAN_COLOURS, draw_chart
from .document import MARGIN, Document
from .lettering import Fonts
from .plans import GUARDS_LEGEND, LEGEND

_GAP, _BAND = 6, 1.1
_NUMBER, _NUMBERS = 9, 16
"""The width for a step's number, and for a run's two."""
_VERDICTS = {"dead end": "Dead end, proven", "out of budget": "Not known: the budget ran out"}
Text = tuple[str, float, str, bool]
"""Words, size, colour, and whether they are bold."""


def write_sheet(
    path: Path,
    result: StoryResult,
    brief: list[str],
    panels: list[Path],
    size: tuple[int, int],
    fonts: Fonts,
    paper: str,
    plan: Image.Image | None,
) -> None:
    pdf = Document(" · ".join(filter(None, (result.title, result.style))), fonts, paper)
    pdf.add_page()
    pdf.paragraph(result.title, 20, bold=True)
    pdf.paragraph("  ·  ".join(result.summary), 9.5, MUTED)
    goal = "Goal: " + "; ".join(result.goals) + "." if result.goals else "The goal holds from the start."
    for text in brief or [goal]:
        pdf.paragraph(text, 10)
    pdf.ln(3)
    if plan:
        # It fills the first page.
        pdf.paragraph(LEGEND + GUARDS_LEGEND * bool(result.timeline), 9, MUTED)
        height = max(min(pdf.page_break_trigger - pdf.y - 3, pdf.epw * plan.height / plan.width), 60)
        pdf.ln(2)
        pdf.image(plan, Align.C, h=height, w=height * plan.width / plan.height)
    columns = 4 if paper == "a3" else 3
    for first in range(0, len(panels), columns):
        _row(pdf, result, range(first, min(first + columns, len(panels))), columns, panels, size)
    _analysis(pdf, result)
    pdf.output(path)


def _texts(result: StoryResult, picture: PanelPicture) -> list[Text]:
    steps = result.panels[picture.first - 1 : picture.last]
    panel = steps[-1]
    texts: list[Text] = [(f"What if: {change}.", 10, RED, True) for change in steps[0].changes]
    texts.append((picture.caption, 11, INK, False))
    if panel.outcome:
        texts.append((panel.outcome, 9, MUTED, False))
    if len(panel.says) > 100:
        texts.append((f"“{panel.says}”", 8, MUTED, False))
    if panel.mark and result.ending:
        texts.append((result.ending, 9, RED, True))
    if earlier := sorted({number for step in steps for number in result.enablers(step)}):
        texts.append((f"Made possible by {', '.join(map(str, earlier))}", 7.5, MUTED, False))
    return texts


def _row(
    pdf: Document, result: StoryResult, indices: range, columns: int, panels: list[Path], size: tuple[int, int]
) -> None:
    width = (pdf.epw - _GAP * (columns - 1)) / columns
    height, subplans = width * size[1] / size[0], result.subplans or []
    pictures = result.shown
    starts = {one.first: index for index, one in enumerate(pictures)}
    headings = {starts[one.first]: f"{number}. {one.heading[:150]}" for number, one in enumerate(subplans, 1)}
    indent = _NUMBER if len(pictures) == len(result.panels) else _NUMBERS
    above = max(pdf.height_of(headings.get(index, "-"), 10.5, True, width) for index in indices) + 0.8

    def below(scale: float) -> float:
        texts = [_texts(result, pictures[index]) for index in indices]
        return max(
            sum(pdf.height_of(text, points * scale, bold, width - indent) for text, points, _, bold in own)
            for own in texts
        )

    # A caption too long for a page is set smaller, never cut.
    scale = 1.0
    while below(scale) > pdf.eph - above - height - 8 and scale > 0.1:
        scale *= 0.85
    total = above + _BAND + height + 2 + below(scale)
    if pdf.will_page_break(total):
        pdf.add_page()
    top = pdf.y
    for column, index in enumerate(indices):
        left, picture = MARGIN + column * (width + _GAP), pictures[index]
        part = next((number for number, one in enumerate(subplans) if picture.last <= one.last), None)
        colour = MUTED if part is None else SUBPLAN_COLOURS[part % len(SUBPLAN_COLOURS)]
        if index in headings:
            pdf.set_xy(left, top)
            pdf.start_section(headings[index])
            pdf.paragraph(headings[index], 10.5, colour, True, width)
        pdf.set_fill_color(colour)
        runs_on = part is not None and picture.last < subplans[part].last and column + 1 < columns
        pdf.rect(left, top + above, width + _GAP * runs_on, _BAND, "F")
        pdf.image(_picture(panels[index], size), left, top + above + _BAND, width, height)
        pdf.set_xy(left, top + above + _BAND + height + 2)
        pdf.paragraph(picture.numbers, 11, colour, True, indent + 3)
        if result.panels[picture.last - 1].is_new:
            pdf.paragraph("NEW", 6.5, GREEN, True, _NUMBER)
        pdf.set_xy(left + indent, top + above + _BAND + height + 2)
        for text, points, fill, bold in _texts(result, picture):
            pdf.paragraph(text, points * scale, fill, bold, width - indent)
    pdf.set_fill_color(PAPER)
    pdf.set_xy(MARGIN, top + max(total + 3, 0 if pdf.page == 1 else min(pdf.eph / 2, total + 14)))


def _picture(path: Path, size: tuple[int, int]) -> io.BytesIO:
    packed = io.BytesIO()
    with Image.open(path) as panel:
        panel.crop((0, 0, *size)).save(packed, "JPEG", quality=88, subsampling=0)
    return packed


def _analysis(pdf: Document, result: StoryResult) -> None:
    if result.difference and (dropped := result.difference.dropped):
        pdf.section("What is no longer done", "Steps of the earlier story. Those that take their place are marked NEW.")
        pdf.paragraph("  ".join(dropped), 9)
        pdf.ln(6)
    if result.subplans:
        height = pdf.epw * SIZE[1] / SIZE[0]
        about = (
            "Where the gap between the estimates changes steeply, a key action ends a subplan. Each arc leads "
            "from a step to a later one that it makes possible."
        )
        pdf.section("How the solution unfolds", about, height + 16)
        pdf.image(draw_chart(result), w=pdf.epw, h=height)
        pdf.ln(3)
        rows: list[tuple] = [
            (number, one.heading, f"{one.first} to {one.last}") for number, one in enumerate(result.subplans, 1)
        ]
        pdf.rows(("Subplan", "Key action", "Panels"), (1, 9, 2), rows)
    if result.styles:
        pdf.section("Styles", "One solution in each style.")
        rows = [(one.style, one.description, *_length(one)) for one in result.styles]
        pdf.rows(("Style", "", "Steps", "Subplans"), (2, 6, 3, 1.2), rows)
    if result.solutions:
        pdf.section("Solutions", "They differ in what is done, not only in its order.")
        rows = [
            (number, one.steps, f"{one.cost:g}", f"{one.shared:.0%}", "; ".join(one.own))
            for number, one in enumerate(result.solutions, 1)
        ]
        pdf.rows(("Solution", "Steps", "Cost", "Shared with 1", "What sets it apart"), (1, 1, 1, 1.6, 8), rows)
    if result.fragile:
        pdf.section(
            "Where it is fragile", "The world was changed just before each key action, and the level solved again."
        )
        pdf.rows(
            ("Panel", "If", "Then"),
            (1, 8, 3.5),
            [(one.step, one.text, _outcome(one)) for one in result.fragile],
        )
    if result.warnings:
        pdf.section("Warnings about the level", "None of them stopped the search.")
        pdf.rows(
            ("File", "Line", "Warning"),
            (2.5, 0.7, 9),
            [(one.file, one.line or "", one.message) for one in result.warnings[:40]],
        )


def _length(style: StyleRow) -> tuple[int | str | None, int | str | None]:
    return (_VERDICTS.get(style.verdict), "") if style.steps is None else (style.steps, style.subplans)


def _outcome(probe: Probe) -> str:
    extra = probe.extra_steps
    if extra is None:
        return _VERDICTS[probe.verdict]
    return (
        f"Solved, with {plural(abs(extra), 'step')} {'more' if extra > 0 else 'fewer'}"
        if extra
        else "Solved in as many steps"
    )
