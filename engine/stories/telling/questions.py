"""The designer's questions, such as "6: put phone in laundry", each answered with a new story."""

import re
from collections.abc import Iterator, Sequence

from ...errors import InputError, NoSolutionError
from ...notes import Note
from ...words import listed
from ..boards.casting import Casting
from ..boards.lexicon import means
from ..boards.remarks import loss_in
from ..boards.roles import fact_from
from ..pddl.model import Fact, written
from ..pddl.syntax import folded
from ..pddl.world import WorldState
from .changes import Changes
from .mission_changes import is_mission_order
from .replaying import replay
from .story import Change, Entry, Story
from .teller import Teller
from .tree import Tree

_MOST_QUESTIONS = 200


def questions_in(text: str) -> list[str]:
    questions = [" ".join(folded(part).split()) for part in re.split(r"[;\n]", text) if part.strip()]
    if len(questions) > _MOST_QUESTIONS:
        raise InputError(f"There are more changes than the limit of {_MOST_QUESTIONS}.")
    return questions


def why_not(casting: Casting, world: WorldState, step: Fact) -> str:
    if world.is_lost:
        return f"Before it, {loss_in(world, casting.wording)}."
    needs = listed(casting.wording.claim(claim) for claim in world.needs(step)[:3]) if not world.misfit(step) else ""
    return world.misfit(step) or f"It needs that {needs}."


class Questions:
    def __init__(self, teller: Teller, casting: Casting, tree: Tree) -> None:
        self._teller, self._casting, self._tree = teller, casting, tree
        self.notes: list[Note] = []

    def answer(self, story: Story, question: str) -> Story:
        """A change is made just before its panel's action. Without a panel's number, it is made at the end.

        One to a door, a guard or the deadline is then made at the start, since at the end it would change nothing.
        """
        numbered = re.fullmatch(r"(\d{1,9}) ?: ?(.*)", question)
        order = numbered[2] if numbered else question
        position = self._position(story, int(numbered[1])) if numbered else len(story.entries)
        if not numbered and is_mission_order(order):
            position = self._position(story, 1)
        script, rest = list(story.entries[:position]), list(story.entries[position:])
        if found := re.fullmatch(r"node (\d{1,9})", order):
            script, rest = self._tree.path(int(found[1])), []
        elif order == "back":
            script, rest = script[:-1], []
        elif found := re.fullmatch(r"move to (\d{1,9})", order):
            script, rest = self._reordered(story, position, int(found[1]))
        elif order != "replan":
            script.append(self._entry(story, position, order))
        script = self._checked(script)
        if dropped := [entry.text for entry in rest if isinstance(entry, Change)]:
            text = f"The story is told anew from there, without the later changes: {'; '.join(dropped)}."
            self.notes.append(Note("changes-dropped", text))
        return self._teller.tell(
            script, [entry for entry in rest if not isinstance(entry, Change) and order != "replan"]
        )

    def _position(self, story: Story, panel: int) -> int:
        if not 1 <= panel <= len(story.steps) + 1:
            raise InputError(f"There is no panel {panel}; choose from 1 to {len(story.steps) + 1}, which is the end.")
        return story.beats[panel - 1].position if panel <= len(story.steps) else len(story.entries)

    def _reordered(self, story: Story, position: int, panel: int) -> tuple[list[Entry], list[Entry]]:
        if position == len(story.entries) or panel > len(story.steps):
            raise InputError(f'Write "N: move to M", with two panels from 1 to {len(story.steps)}.')
        entries, target = list(story.entries), self._position(story, panel)
        entries.insert(target, entries.pop(position))
        return entries[: target + 1], entries[target + 1 :]

    def _entry(self, story: Story, position: int, order: str) -> Entry:
        world = story.worlds[position]
        if (found := re.fullmatch(r"do ?(\(.*|\b.+)", order)) and fact_from(found[1]):
            return fact_from(found[1])
        if order != "wait":
            return Changes(self._casting, world).ordered(order)
        wait = next(waits(self._teller, story.origin(position), world), None)
        if wait is None:
            raise NoSolutionError(
                'Nothing can be waited for there; a timed event is an action with "wait" in its name.'
            )
        return wait

    def _checked(self, script: Sequence[Entry]) -> list[Entry]:
        """With each change made anew, since what comes before it may differ."""
        found = replay(self._casting, self._teller.start, script)
        if found.failed_change:
            raise found.failed_change
        if step := found.failed_step:
            error = InputError if found.world.misfit(step) else NoSolutionError
            raise error(f"{written(step)} cannot be panel {found.panel}. {why_not(self._casting, found.world, step)}")
        return found.kept


def waits(teller: Teller, origin: WorldState, world: WorldState) -> Iterator[Fact]:
    """The timed events that could come now. Those that come whatever the player has done are first."""
    task = teller.unstyled(origin)
    possible = (task.operators[index] for index in task.applicable(task.state_of(world.facts)))
    found = [one for one in possible if means(one.step[0], "wait")]
    return (one.step for one in sorted(found, key=lambda one: one.needs.bit_count()))
