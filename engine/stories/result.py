"""A story's result, which the sheet and Blender's panels also read. Panels and steps are numbered from 1."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from ..documents import optional
from ..formats import Document
from ..results import Result
from .pddl.syntax import Where

Verdict = Literal["solved", "dead end", "out of budget", "open"]
_WARNINGS_PRINTED = 12


@dataclass(frozen=True)
class ChangeEntry:
    """A change that the designer made on the way. A step is entered as its text."""

    change: str
    order: str


@dataclass(frozen=True)
class TreeNode:
    parent: int | None
    entry: str | ChangeEntry | None
    label: str
    verdict: str | None = optional()


@dataclass(frozen=True)
class PddlWarning:
    file: str
    line: int
    message: str


@dataclass(frozen=True)
class Need:
    """A fact that a step needs, and the panel that made it true."""

    panel: int
    fact: str


@dataclass(frozen=True)
class PossibleAction:
    action: str
    in_style: bool
    estimate: float | None
    """Of what is left to do after it; None if the goal is then lost."""
    caption: str


@dataclass(frozen=True)
class CharacterState:
    name: str
    label: str
    location: str | None
    state: list[str]
    belongings: list[str]
    beliefs: list[str]
    goals: list[str]


@dataclass(frozen=True, kw_only=True)
class Moment:
    """The world just before a panel, or at the end. It is filled in only with an analysis."""

    options: list[PossibleAction] | None = optional()
    characters: list[CharacterState] | None = optional()
    within: dict[str, str] | None = optional()
    """Where each character and item is, or who has it."""


@dataclass(frozen=True, kw_only=True)
class Panel(Moment):
    key: str
    """Names it across regeneration."""
    action: str | None
    template: str
    caption: str
    plain_caption: str
    """Without the artist's own wording."""
    says: str
    place: str
    where: str
    is_travel: bool
    changes: list[str]
    needs: list[Need]
    outcome: str | None = optional()
    """What the step has changed, where the picture cannot be trusted to show it."""
    is_new: bool | None = optional()
    mark: str | None = optional()
    seconds: float | None = optional()


@dataclass(frozen=True)
class PanelPicture:
    """One numbered file of the panels, for the steps from `first` to `last`: several, if they only walk or wait."""

    first: int
    last: int
    caption: str

    @property
    def numbers(self) -> str:
        return str(self.last) if self.first == self.last else f"{self.first}–{self.last}"


@dataclass(frozen=True)
class Turn:
    """The player, in a level with a clock. Names are as they were typed."""

    room: str
    wears: str | None


@dataclass(frozen=True)
class Difference:
    new: list[int]
    dropped: list[str]
    earlier_steps: int


@dataclass(frozen=True)
class Revalidation:
    name: str
    valid: bool
    fault: str


@dataclass(frozen=True)
class SolutionRow:
    steps: int
    cost: float
    shared: float
    """The share of its key actions that the first solution has too."""
    own: list[str]
    node: int
    plan: list[str]


@dataclass(frozen=True)
class Subplan:
    first: int
    last: int
    heading: str


@dataclass(frozen=True)
class Probe:
    """A change to the world just before a step, and how the story then ends."""

    step: int
    question: str
    """As `--what-if` takes it."""
    text: str
    verdict: str
    extra_steps: int | None


@dataclass(frozen=True)
class StyleRow:
    style: str
    description: str
    verdict: str
    steps: int | None = optional()
    cost: float | None = optional()
    subplans: int | None = optional()


@dataclass(frozen=True, kw_only=True)
class StoryResult(Result):
    COMMANDS = ("story",)

    cost: float
    steps: int
    verdict: Verdict
    title: str
    style: str
    style_names: list[str]
    goals: list[str]
    ground_actions: int
    warnings: list[PddlWarning]
    story: list[str | ChangeEntry]
    panels: list[Panel]
    goal_needs: list[int]
    tree: list[TreeNode]
    node: int
    difference: Difference | None = optional()
    dead_end: int | None = optional()
    ending: str | None = optional()
    revalidated: list[Revalidation] | None = optional()
    solutions: list[SolutionRow] | None = optional()
    timeline: list[Turn] | None = optional()
    """At the start, and after each step."""
    # With an analysis:
    chart: list[tuple[float, float] | None] | None = optional()
    key_actions: list[int] | None = optional()
    subplans: list[Subplan] | None = optional()
    end: Moment | None = optional()
    fragile: list[Probe] | None = optional()
    styles: list[StyleRow] | None = optional()
    # With pictures:
    drawn: int | None = optional()
    """How many were not there already."""
    look: str | None = optional()
    panel_size: tuple[int, int] | None = optional()
    pictures: list[PanelPicture] | None = optional()

    @property
    def shown(self) -> list[PanelPicture]:
        """Its pictures. A story from the first release has one for each panel."""
        return self.pictures or [PanelPicture(number, number, one.caption) for number, one in enumerate(self.panels, 1)]

    @property
    def plan(self) -> list[str]:
        return [entry for entry in self.story if isinstance(entry, str)]

    def enablers(self, panel: Panel) -> list[int]:
        """The earlier panels that make this one possible, but for those that only walk."""
        return sorted({need.panel for need in panel.needs if not self.panels[need.panel - 1].is_travel})

    def outline(self) -> list[tuple[int, int, str]]:
        """(depth, node, text) for the tree's forks, ends and changes, and for the current node.

        A long run of steps with no fork is left out, but for its first and last.
        """
        children: list[list[int]] = [[] for _ in self.tree]
        for number, node in enumerate(self.tree):
            if node.parent is not None:
                children[node.parent].append(number)
        rows = []
        waiting = [(0, 0, 0, True)]
        while waiting:
            number, depth, panel, follows_fork = waiting.pop()
            node, is_fork = self.tree[number], len(children[number]) > 1
            text = f"{node.label} [{node.verdict}]" if node.verdict else node.label
            if isinstance(node.entry, str):
                panel += 1
                text = f"{panel}. {text}"
            is_special = number == self.node or node.verdict or isinstance(node.entry, ChangeEntry)
            if follows_fork or is_special or len(children[number]) != 1:
                rows.append((depth, number, text))
            waiting += [(child, depth + is_fork, panel, is_fork) for child in reversed(children[number])]
        return rows

    def printed_lines(self) -> Iterable[str]:
        for one in self.warnings[:_WARNINGS_PRINTED]:
            yield f"Warning: {Where(one.file, one.line)}: {one.message}"
        if rest := self.warnings[_WARNINGS_PRINTED:]:
            yield f"{len(rest)} more warnings are in result.json."
        for number, row in enumerate(self.solutions or (), 1):
            yield f"Solution {number}: {row.steps} steps, cost {row.cost:g}. {'; '.join(row.own[:6])}"
        if self.settings.get("steps") is not None:
            yield from self._next_moves()

    def to_json(self) -> Document:
        return super().to_json() | {"printed": list(self.printed_lines())}

    def _next_moves(self) -> Iterator[str]:
        yield "The tree so far, by node:"
        yield from (f"  {node:>4} {'  ' * depth}{text}" for depth, node, text in self.outline())
        if self.end and self.end.options:
            yield "Possible now, with the estimate of what is left:"
            for option in self.end.options:
                estimate = "dead" if option.estimate is None else f"{option.estimate:g}"
                yield f"  {estimate:>4} {option.action}{'' if option.in_style else ', against the style'}"
