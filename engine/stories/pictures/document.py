"""A PDF with the storyboard's fonts, and the few kinds of text that its pages use."""

import logging
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from fpdf import FPDF, FontFace

from ...colours import INK, MUTED
from .bidi import direction_mark, has_right_to_left
from .lettering import Fonts, one_line

MARGIN = 12
_LEADING = 0.46
"""Millimetres a line, for each point of size."""
_LONGEST_CELL = 500


class Document(FPDF):
    def __init__(self, title: str, fonts: Fonts, paper: Any) -> None:
        super().__init__("landscape", "mm", paper)
        # fpdf2 logs each letter that no font has, which the result's notes already tell.
        for name in ("fpdf", "fontTools"):
            logging.getLogger(name).setLevel(logging.ERROR)
        self._fonts = fonts
        self.add_font("text", "", fonts.regular)
        self.add_font("text", "B", fonts.bold)
        for number, path in enumerate(fonts.fallbacks):
            self.add_font(f"fallback{number}", "", path)
        self.set_fallback_fonts([f"fallback{number}" for number in range(len(fonts.fallbacks))], exact_match=False)
        self.set_font("text")
        self.set_text_shaping(fonts.need_shaping)
        self.alias_nb_pages(None)  # type: ignore[arg-type]
        self.set_margins(MARGIN, MARGIN)
        self.set_auto_page_break(True, MARGIN + 2)
        self.c_margin, self._running_title = 0, one_line(title)[:110]
        self.set_title(self._running_title)
        self.set_creation_date(datetime(2000, 1, 1, tzinfo=UTC))

    def footer(self) -> None:
        self.set_xy(MARGIN, -MARGIN + 1)
        self._style(7.5, MUTED, False)
        self.cell(self.epw - 20, 4, self._set(self._running_title))
        self.cell(20, 4, str(self.page_no()), align="R")

    def paragraph(self, text: str, size: float, colour: str = INK, bold: bool = False, width: float = 0) -> None:
        self._style(size, colour, bold)
        self.multi_cell(width, size * _LEADING, self._set(text), align="L", new_x="LEFT", new_y="NEXT")

    def height_of(self, text: str, size: float, bold: bool, width: float) -> float:
        self._style(size, INK, bold)
        lines: Any = self.multi_cell(width, size * _LEADING, self._set(text), align="L", dry_run=True, output="LINES")
        return len(lines) * size * _LEADING

    def section(self, title: str, about: str, room: float = 38) -> None:
        """On a new page, unless `room` is left on this one."""
        if self.will_page_break(room):
            self.add_page()
        self.set_x(MARGIN)
        self.paragraph(title, 13, bold=True)
        self.paragraph(about, 9, MUTED)
        self.ln(2)

    def rows(self, headings: Sequence[str], widths: Sequence[float], rows: Sequence[Sequence[Any]]) -> None:
        self._style(9, INK, False)
        self.set_draw_color("#c5cad1")
        self.set_fill_color("#ffffff")
        options: Any = {"text_align": "LEFT", "borders_layout": "HORIZONTAL_LINES", "line_height": 4.4, "padding": 1}
        with self.table(col_widths=tuple(widths), headings_style=FontFace(emphasis="BOLD"), **options) as table:
            for row in (headings, *rows):
                cells = (self._set(str(cell)) for cell in row)
                table.row([cell if len(cell) <= _LONGEST_CELL else cell[:_LONGEST_CELL] + "…" for cell in cells])
        self.ln(6)

    def _set(self, text: str) -> str:
        """fpdf2 loses track of its font if a text begins in a fallback, so such a one gets an invisible letter."""
        text = one_line(text)
        if has_right_to_left(text):
            return direction_mark(text) + text
        return "\u2060" * (not self._fonts.is_own(text[:1])) + text

    def _style(self, size: float, colour: str, bold: bool) -> None:
        self.set_font("text", "B" * bold, size)
        self.set_text_color(colour)
