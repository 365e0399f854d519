"""The picture of a level: its graph and solution, beside its plan or its first trap."""

from pathlib import Path

from ... import figures
from ...colours import MUTED
from ...model.design import Design
from .diagrams import legend
from .drawing import Drawing


def draw_level_preview(design: Design, drawings: list[Drawing], title: str, summary: list[str], path: Path) -> None:
    page, width = figures.new_figure((16, 9), title, "   ·   ".join(summary)), 15.2 / max(len(drawings), 1)
    for place, drawing in enumerate(drawings):
        axes = figures.new_axes(page, 0.4 + place * width, 1.0, width - 0.2, 6.6)
        axes.set_title(drawing.title, color=MUTED, size=12)
        drawing.plot(axes)
    legend(design).plot(figures.new_axes(page, 3, 0.1, 10, 0.9))
    figures.save(page, path)
