"""One run from a level to its story: check, plan or take up a saved story, then answer the questions."""

from dataclasses import dataclass, field
from pathlib import Path

from ...errors import NoSolutionError
from ...progress import Progress, silent
from ...words import plural
from ..boards.casting import Casting, Scene
from ..boards.checking import board_findings
from ..boards.loading import style_named
from ..boards.model import Board
from ..boards.roles import Roles
from ..boards.tableau import Tableau
from ..boards.wording import listed
from ..pddl.checks import Checks, said
from ..pddl.model import Fact, Level
from ..pddl.syntax import Finding
from ..settings import StorySettings
from .alternatives import alternatives
from .questions import Questions, questions_in
from .saved import read_saved, validity
from .story import Change, Story
from .teller import Teller
from .tree import Tree


@dataclass
class Inquiry:
    """`earlier` has the steps of the story that this one is compared with."""

    teller: Teller
    casting: Casting
    findings: list[Finding]
    story: Story
    tree: Tree = field(default_factory=Tree)
    solutions: list[Story] = field(default_factory=list)
    earlier: list[Fact] | None = None
    revalidated: list[dict] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    _scenes: dict[Story, list[Scene]] = field(default_factory=dict)

    def scenes(self, story: Story) -> list[Scene]:
        if story not in self._scenes:
            now = {world: Tableau(self.casting.roles, world) for world in story.worlds}
            self._scenes[story] = [
                self.casting.scene(beat.step, now[beat.before], now[beat.after])
                if beat.step
                else self.casting.still(now[beat.after])
                for beat in story.beats
            ]
        return self._scenes[story]

    def deeds(self, story: Story) -> frozenset[Fact]:
        pairs = zip(story.beats, self.scenes(story), strict=True)
        return frozenset(beat.step for beat, scene in pairs if beat.step and not scene.is_travel)

    def tell(self, story: Story) -> None:
        self.story = story
        self.remember(story)

    def remember(self, story: Story) -> None:
        captions = (scene.caption for scene in self.scenes(story))
        for node, entry in zip(self.tree.add(story)[1:], story.entries, strict=True):
            self.tree.labels[node] = f"What if: {entry.text}" if isinstance(entry, Change) else next(captions)


def inquire(
    level: Level,
    board: Board,
    settings: StorySettings | None = None,
    style: str = "",
    what_if: str = "",
    saved: Path | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> Inquiry:
    """A level with no solution is an error. A dead end that the designer's changes lead to is an answer."""
    settings, questions = settings or StorySettings(), questions_in(what_if)
    teller = Teller(level, board, style_named(board, level, style or board.style), settings, seed, progress)
    reach = teller.reach(teller.start, teller.start, styled=False)
    casting, checks = (
        Casting(board, Roles(teller.start.level, board, reach.may_hold)),
        Checks(teller.start.level, reach),
    )
    findings = [*level.findings, *checks.findings(), *board_findings(board, teller.start.level)]
    inquiry = Inquiry(teller, casting, findings, Story(teller.start))
    if saved is not None:
        _take_up(inquiry, saved, bool(questions))
    if saved is None or (inquiry.story.verdict != "solved" and inquiry.earlier is not None and not questions):
        inquiry.tell(teller.tell())
        if inquiry.story.verdict in ("dead end", "out of budget") and not questions:
            raise _failure(inquiry, checks)
        if inquiry.story.verdict == "solved" and max(settings.solutions, settings.draw) > 1:
            _find_alternatives(inquiry)
    asked = Questions(teller, casting, inquiry.tree)
    inquiry.earlier = inquiry.story.steps if questions and inquiry.earlier is None else inquiry.earlier
    for question in questions:
        inquiry.tell(asked.answer(inquiry.story, question))
    inquiry.notes += asked.notes
    return inquiry


def _find_alternatives(inquiry: Inquiry) -> None:
    settings = inquiry.teller.settings
    wanted = max(settings.solutions, settings.draw)
    inquiry.solutions = alternatives(inquiry.teller, inquiry.story, wanted, inquiry.deeds)
    found = f"Only {plural(len(inquiry.solutions), 'solution')} of the {wanted} could be found that differ in more than order"
    if settings.draw > len(inquiry.solutions):
        raise NoSolutionError(f"{found}; draw an earlier one.")
    inquiry.notes += [f"{found}."] * (len(inquiry.solutions) < wanted)
    for story in inquiry.solutions:
        inquiry.remember(story)
    inquiry.story = inquiry.solutions[settings.draw - 1]


def _take_up(inquiry: Inquiry, path: Path, has_questions: bool) -> None:
    """A story that the level no longer allows is kept up to its first fault, and planned on from there."""
    saved, teller = read_saved(path), inquiry.teller
    inquiry.tree = saved.tree
    for number, entries in enumerate([saved.story, *saved.solutions]):
        found = validity(inquiry.casting, teller.start, entries)
        name, is_whole = f"Saved solution {number}" if number else "The saved story", found.kept == len(entries)
        inquiry.revalidated.append({"name": name, "valid": not found.fault, "fault": found.fault})
        if not has_questions or not is_whole:
            inquiry.notes.append(f"{name} no longer works. {found.fault}" if found.fault else f"{name} still works.")
        if number and not found.fault:
            inquiry.solutions.append(Story(teller.start, tuple(entries), "solved"))
        elif not number and is_whole and (has_questions or not found.fault):
            inquiry.tell(Story(teller.start, tuple(entries), "open" if found.fault else "solved"))
        elif not number:
            steps = [entry for entry in entries if not isinstance(entry, Change)]
            inquiry.tell(
                teller.tell(entries[: found.kept], [entry for entry in entries[found.kept :] if entry in steps])
            )  # type: ignore[misc]
            inquiry.earlier = None if is_whole and any(isinstance(entry, Change) for entry in entries) else steps


def _failure(inquiry: Inquiry, checks: Checks) -> NoSolutionError:
    teller, wording, level = inquiry.teller, inquiry.casting.wording, inquiry.teller.start.level
    if inquiry.story.verdict == "out of budget":
        advice = "raise it with --states" + ", or use the fast search" * (teller.settings.search != "fast")
        return NoSolutionError(
            f"The budget ran out after {plural(teller.evaluated, 'state')}, so a solution may yet exist; {advice}."
        )
    lines = []
    for literal, chain in checks.goals_out_of_reach():
        is_circular, say = chain.count(chain[-1]) > 1, wording.claim if level.is_generated else said
        steps = [say(claim) for claim in (chain if len(chain) < 7 else [*chain[:2], *chain[-4:]])]
        that = "that " * level.is_generated
        text = f"The goal {that}{steps[0]} is out of reach" + "".join(
            f"{', which' if n else ': it'} needs {that}{step}" for n, step in enumerate(steps[1:])
        )
        if is_circular:
            text += ". That is a circle; move something out of it, such as a key from behind its own door."
        else:
            text += ". Nothing brings that about." + ("" if level.is_generated else checks.advice(chain[-1]))
        lines.append(text if level.is_generated else f"{literal.where}: {text}")
    if not lines and teller.style.forbid:
        free = Teller(level, teller.board, "", teller.settings, teller.seed).tell(aside=True)
        if needed := sorted({step[0] for step in free.steps if teller.forbids(step)}):
            lines.append(
                f'The style "{teller.style_name}" has no solution; there is one if it allows {listed(needed)}.'
            )
    if not lines:
        goals = listed(wording.claim(claim) for claim in teller.start.unmet_goals()[:4])
        lines.append(
            f"The level has no solution: every way was tried, and in none {goals}. Look for something that is used up, or a way with no return."
        )
    return NoSolutionError("\n".join([*lines, *(f"  {finding}" for finding in inquiry.findings[:12])]))
