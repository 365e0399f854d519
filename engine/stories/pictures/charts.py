"""The paper's chart of the heuristic, above arcs from each step to those that it makes possible."""

import io
import math

from matplotlib.figure import Figure
from matplotlib.patches import Arc
from matplotlib.ticker import MaxNLocator

from ...colours import BLUE, INK, MUTED, ORANGE, PAPER, SOLID
from ...figures import new_axes
from ..result import StoryResult

SUBPLAN_COLOURS = ("#1f6f8b", "#b4532a", "#4d7c3a", "#7a4a96", "#9a7416", "#a83a5c")
SIZE = 10.8, 4.7


def draw_chart(result: StoryResult) -> io.BytesIO:
    page, count = Figure(SIZE, dpi=170, facecolor=PAPER), result.steps
    values, arcs = new_axes(page, 0.6, 2.1, 10.1, 2.5), new_axes(page, 0.6, 0.05, 10.1, 1.7)
    least, most = ([pair[side] if pair else math.nan for pair in result.chart or ()] for side in (0, 1))
    steps = range(len(least))
    values.fill_between(steps, least, most, color=SOLID, alpha=0.55, linewidth=0)
    values.plot(steps, most, color=ORANGE, label="Greatest estimate among the possible actions")
    values.plot(steps, least, color=BLUE, label="Least")
    keys = result.key_actions or []
    values.plot(keys, [most[key] for key in keys], "D", color=INK, markersize=5, label="Key action")
    values.set_ylabel("Heuristic, on a square-root scale", color=MUTED, size=9)
    values.set_yscale("function", functions=(lambda value: abs(value) ** 0.5, lambda value: value**2))
    values.set_ylim(bottom=0)
    values.legend(frameon=False, fontsize=9, loc="upper right")
    values.xaxis.set_major_locator(MaxNLocator(50, integer=True))
    values.tick_params(axis="x", labelsize=7)
    links = {(earlier, later) for later, panel in enumerate(result.panels, 1) for earlier in result.enablers(panel)}
    longest = max((later - earlier for earlier, later in links), default=1)
    for index, subplan in enumerate(result.subplans or ()):
        colour = SUBPLAN_COLOURS[index % len(SUBPLAN_COLOURS)]
        values.axvspan(subplan.first - 0.5, subplan.last + 0.5, color=colour, alpha=0.07, linewidth=0)
        for earlier, later in (link for link in links if subplan.first <= link[0] <= subplan.last):
            depth = 2 * math.sqrt((later - earlier) / longest)
            arcs.add_patch(
                Arc(
                    ((earlier + later) / 2, 0),
                    later - earlier,
                    depth,
                    theta1=180,
                    theta2=360,
                    color=colour,
                    linewidth=1.1,
                )
            )
            arcs.plot(later, -0.02, "^", color=colour, markersize=4)
    arcs.set_ylim(-1.03, 0.03)
    arcs.set_axis_off()
    for axes in (values, arcs):
        axes.set_xlim(-0.5, count + 0.5)
    picture = io.BytesIO()
    page.savefig(picture, format="png")
    return picture
