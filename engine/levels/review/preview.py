"""The picture of a level: its graph and solution, beside its plan or its first trap, over its keys and pacing."""

from pathlib import Path

from ... import figures
from ...colours import MUTED
from ...model.design import Design
from ..result import ProofResult
from .charts import key_chart_drawing, pacing_drawing
from .diagrams import legend
from .drawing import Drawing

_MOST_BEATS = 108


def draw_level_preview(design: Design, drawings: list[Drawing], title: str, result: ProofResult, path: Path) -> None:
    assert result.key_chart is not None and result.pacing is not None
    page = figures.new_figure((16, 12), title, "   ·   ".join(result.summary))
    charts = [key_chart_drawing(design, result.key_chart)] if result.key_chart.locks else []
    charts.append(pacing_drawing(design, result.pacing[:_MOST_BEATS]))
    for row, bottom, height in ((drawings, 4.2, 6.4), (charts, 0.2, 2.7)):
        width = 15.2 / max(len(row), 1)
        for place, drawing in enumerate(row):
            axes = figures.new_axes(page, 0.4 + place * width, bottom, width - 0.2, height)
            axes.set_title(drawing.title, color=MUTED, size=12)
            drawing.plot(axes)
    legend(design).plot(figures.new_axes(page, 3, 3.3, 10, 0.9))
    figures.save(page, path)
