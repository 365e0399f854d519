"""Stories from an earlier run, checked against the level as it is now."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...words import listed
from ..boards.casting import Casting
from ..boards.remarks import loss_in
from ..boards.roles import fact_from
from ..pddl.model import written
from ..pddl.syntax import read_source
from ..pddl.world import WorldState
from ..result import ChangeEntry, StoryResult, Verdict
from .questions import why_not
from .replaying import replay
from .story import Change, Entry
from .tree import MOST_NODES, Tree


@dataclass(frozen=True)
class Saved:
    story: list[Entry]
    solutions: list[list[Entry]]
    tree: Tree
    verdict: Verdict = "solved"
    style: str | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    culprit: int | None = None

    @property
    def was_solved(self) -> bool:
        return self.verdict == "solved"


@dataclass(frozen=True)
class Validity:
    kept: list[Entry]
    """The entries that are still possible, with each change made anew in the world as it now is."""
    fault: str
    """Empty if all are, and they reach the goal."""


def read_saved(path: Path) -> Saved:
    if path.suffix.lower() != ".json":
        lines = (line.partition(";")[0] for line in read_source(path).splitlines())
        steps: list[Entry] = [step for line in lines if (step := fact_from(line))]
        if len(steps) > MOST_NODES:
            raise InputError(f"{path.name} is longer than the limit of {MOST_NODES:,} steps.")
        return Saved(steps, [], Tree())
    result, tree = StoryResult.read(path), Tree()
    try:
        nodes = [0]
        for node in result.tree[1:MOST_NODES]:
            nodes.append(tree.child(nodes[node.parent or 0], _entry(node.entry or "")))
            tree.labels[nodes[-1]] = node.label
            tree.verdicts[nodes[-1]] = node.verdict or "open"
        story = list(map(_entry, result.story))
        solutions = [list(map(_entry, solution.plan)) for solution in result.solutions or ()]
        return Saved(story, solutions, tree, result.verdict, result.style, result.settings, _culprit(result))
    except IndexError:
        raise InputError(f"{path.name} is not the result of a story.") from None


def _entry(stored: str | ChangeEntry) -> Entry:
    if isinstance(stored, ChangeEntry):
        return Change(stored.change, (), order=stored.order)
    step = fact_from(stored)
    return step[0], *step[1:]


def _culprit(result: StoryResult) -> int | None:
    """The entry that the panel marked as the dead end shows."""
    if result.dead_end is None:
        return None
    steps = [place for place, entry in enumerate(result.story) if isinstance(entry, str)]
    return [*steps, len(result.story) - 1][result.dead_end - 1] if result.story else None


def validity(casting: Casting, world: WorldState, entries: list[Entry]) -> Validity:
    found = replay(casting, world, entries)
    if found.failed_change:
        return Validity(found.kept, f"The change before panel {found.panel} cannot be made. {found.failed_change}")
    if step := found.failed_step:
        reason = why_not(casting, found.world, step)
        return Validity(found.kept, f"Step {found.panel}, {written(step)}, is no longer possible. {reason}")
    if found.world.is_lost:
        return Validity(found.kept, f"At its end, {loss_in(found.world, casting.wording)}.")
    unmet = listed(casting.wording.claim(claim) for claim in found.world.unmet_goals()[:3])
    return Validity(found.kept, "" if found.world.is_won else f"It ends before {unmet or 'the goal is met'}.")
