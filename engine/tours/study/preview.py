"""The study's pictures: violins of length for each factor, and coverage against distance."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, PercentFormatter

from ... import figures
from ...colours import BLUE, GREEN, INK, MUTED, ORANGE, RED
from ..routes.strategies import STRATEGIES
from .experiment import START_KINDS, VARIANTS, Run

_COLOURS = (BLUE, ORANGE, GREEN, RED, "#7a4a96")


def draw_study(runs: list[Run], title: str, summary: str, path: Path) -> None:
    page, defaults = figures.new_figure((13, 12), title, summary), [run for run in runs if run.variant == "default"]
    _violins(
        figures.new_axes(page, 0.9, 7.7, 11.7, 3), runs, list(VARIANTS), lambda run: run.variant, "One factor at a time"
    )
    _violins(
        figures.new_axes(page, 0.9, 4.1, 5.4, 2.7),
        defaults,
        START_KINDS,
        lambda run: run.by_position,
        "Starts by position",
    )
    _violins(
        figures.new_axes(page, 7.2, 4.1, 5.4, 2.7),
        defaults,
        START_KINDS,
        lambda run: run.by_roadmap,
        "Starts by roadmap centrality",
    )
    _curves(figures.new_axes(page, 0.9, 0.6, 11.7, 2.5), defaults)
    figures.save(page, path)


def _violins(axes: Axes, runs: list[Run], groups: Sequence[str], group_of: Callable[[Run], str], title: str) -> None:
    for offset, (group, colour) in enumerate(zip(groups, _COLOURS, strict=False)):
        axes.plot([], [], "s", color=colour, label=group)
        for place, strategy in enumerate(STRATEGIES):
            lengths = [run.length for run in runs if (run.strategy, group_of(run)) == (strategy, group)]
            middle = place + (offset - (len(groups) - 1) / 2) * 0.85 / len(groups)
            if len(set(lengths)) > 1:
                violin: Any = axes.violinplot([lengths], [middle], widths=0.8 / len(groups), showextrema=False)
                violin["bodies"][0].set(facecolor=colour, alpha=0.6)
            if lengths:
                axes.plot(middle, np.median(lengths), "_", color=INK)
    axes.set_xticks(range(len(STRATEGIES)), [name.replace("-", "\n", len(groups) < 5) for name in STRATEGIES])
    if min(run.length for run in runs) > 0:
        axes.set_yscale("log")
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.yaxis.set_major_formatter("{x:,g}")
        axes.yaxis.set_minor_formatter("")
    axes.set_ylabel("Length (m)", color=MUTED)
    axes.set_title(title, loc="left", color=INK, size=11)
    axes.legend(frameon=False, fontsize=9)


def _curves(axes: Axes, runs: list[Run]) -> None:
    distances = np.linspace(0, max(np.median([run.length for run in runs if run.strategy == "max-union"]), 1e-9), 300)
    for strategy, colour in zip(STRATEGIES, _COLOURS, strict=True):
        reveals = [run.reveal for run in runs if run.strategy == strategy]
        shares = [reveal[np.searchsorted(reveal[:, 0], distances, "right") - 1, 1] for reveal in reveals]
        low, middle, high = np.quantile(shares, [0.25, 0.5, 0.75], axis=0)
        axes.fill_between(distances, low, high, color=colour, alpha=0.15, linewidth=0)
        axes.plot(distances, middle, color=colour, label=strategy)
    axes.set(xlim=(0, distances[-1]), ylim=(0, 1.03))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set_xlabel("Distance walked (m)", color=MUTED)
    axes.set_title("Floor seen: the median over the starts, and the middle half", loc="left", color=INK, size=11)
    axes.legend(frameon=False, fontsize=9, loc="lower right")
