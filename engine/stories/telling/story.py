"""A story: the steps taken from a first world, among the changes that the designer made on the way."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from ..pddl.model import Fact, written
from ..pddl.world import Claim, WorldState
from ..result import ChangeEntry, Verdict


@dataclass(frozen=True)
class Change:
    text: str
    claims: tuple[Claim, ...]
    new_objects: Mapping[str, str] = field(default_factory=dict)
    order: str = ""
    """As it was asked for, which is what is saved."""


Entry = Fact | Change


@dataclass(frozen=True)
class Beat:
    """One panel. It has no step if it shows a change at the very end, or a story that has not begun."""

    step: Fact | None
    changes: tuple[Change, ...]
    before: WorldState
    after: WorldState
    origin: WorldState
    """The world after the latest change, from which the actions are grounded."""
    position: int
    """Of its step among the entries."""
    key: str
    """Names it across regeneration: its step, and how often that has been taken."""


@dataclass(frozen=True, eq=False)
class Story:
    start: WorldState
    entries: tuple[Entry, ...] = ()
    verdict: Verdict = "open"
    culprit: int | None = None
    """The entry after which the goal is proven lost."""

    @cached_property
    def worlds(self) -> list[WorldState]:
        """Before each entry, and after the last."""
        worlds = [self.start]
        for entry in self.entries:
            worlds.append(following(worlds[-1], entry))
        return worlds

    def judged(self, verdict: Verdict) -> "Story":
        """With this verdict. Its worlds are not worked out again."""
        story = Story(self.start, self.entries, verdict, self.culprit)
        vars(story)["worlds"] = self.worlds
        return story

    def origin(self, position: int) -> WorldState:
        changes = (index + 1 for index in reversed(range(position)) if isinstance(self.entries[index], Change))
        return self.worlds[next(changes, 0)]

    @cached_property
    def steps(self) -> list[Fact]:
        return [entry for entry in self.entries if not isinstance(entry, Change)]

    @property
    def cost(self) -> float:
        return round(sum(self.start.level.cost(step) or 0 for step in self.steps), 9)

    @cached_property
    def beats(self) -> list[Beat]:
        beats, changes, taken, origin = [], list[Change](), Counter[Fact](), self.start
        for position, entry in enumerate(self.entries):
            before, after = self.worlds[position : position + 2]
            if isinstance(entry, Change):
                changes, origin = [*changes, entry], after
                continue
            taken[entry] += 1
            key = written(entry) + f" {taken[entry]}" * (taken[entry] > 1)
            beats.append(Beat(entry, tuple(changes), before, after, origin, position, key))
            changes = []
        if changes or not beats:
            beats.append(Beat(None, tuple(changes), self.worlds[-1], self.worlds[-1], origin, len(self.entries), "end"))
        return beats


def following(world: WorldState, entry: Entry) -> WorldState:
    return world.changed(entry.claims, entry.new_objects) if isinstance(entry, Change) else world.after(entry)


def stored_entry(entry: Entry) -> str | ChangeEntry:
    return ChangeEntry(entry.text, entry.order) if isinstance(entry, Change) else written(entry)
