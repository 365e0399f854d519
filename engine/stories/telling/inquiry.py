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
from .saved import Saved, read_saved, validity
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
    findings = [*level.findings, *checks.findings()]
    inquiry = Inquiry(teller, casting, findings, Story(teller.start))
    if saved is None or not _take_up(inquiry, read_saved(saved), bool(questions)):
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
    inquiry.findings += board_findings(board, inquiry.story.worlds[-1].level)
    return inquiry


def _find_alternatives(inquiry: Inquiry) -> None:
    settings = inquiry.teller.settings
    wanted = max(settings.solutions, settings.draw)
    inquiry.solutions = alternatives(inquiry.teller, inquiry.story, wanted, inquiry.deeds)
    found = (
        f"Only {plural(len(inquiry.solutions), 'solution')} of the {wanted} could be found that differ in more "
        "than order"
    )
    if settings.draw > len(inquiry.solutions):
        raise NoSolutionError(f"{found}; draw an earlier one.")
    inquiry.notes += [f"{found}."] * (len(inquiry.solutions) < wanted)
    for story in inquiry.solutions:
        inquiry.remember(story)
    inquiry.story = inquiry.solutions[settings.draw - 1]


def _take_up(inquiry: Inquiry, saved: Saved, has_questions: bool) -> bool:
    """A story that the level no longer allows is planned on from its first fault. False if that leads nowhere."""
    teller, entries = inquiry.teller, saved.story
    inquiry.tree, found = saved.tree, validity(inquiry.casting, teller.start, entries)
    is_whole = found.kept == len(entries)
    is_broken = not is_whole or (saved.was_solved and bool(found.fault))
    checked = [("The saved story", found.fault * is_broken)]
    for number, plan in enumerate(saved.solutions, 1):
        checked.append((f"Saved solution {number}", validity(inquiry.casting, teller.start, plan).fault))
        inquiry.solutions += [Story(teller.start, tuple(plan), "solved")] * (not checked[-1][1])
    inquiry.revalidated = [{"name": name, "valid": not fault, "fault": fault} for name, fault in checked]
    inquiry.notes += [f"{name} no longer works. {fault}" for name, fault in checked if fault]
    if not has_questions and saved.was_solved and not any(fault for _, fault in checked):
        inquiry.notes.append("Everything that was saved still works.")
    if not is_broken and (has_questions or not found.fault):
        inquiry.tell(Story(teller.start, tuple(entries), "open" if found.fault else "solved"))
        return True
    inquiry.tell(
        teller.tell(entries[: found.kept], [one for one in entries[found.kept :] if not isinstance(one, Change)])
    )
    inquiry.earlier = [entry for entry in entries if not isinstance(entry, Change)] if is_broken else None
    return not is_broken or inquiry.story.verdict in ("solved", "open")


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
            f"The level has no solution: every way was tried, and in none {goals}. Look for something that is "
            "used up, or a way with no return."
        )
    return NoSolutionError("\n".join([*lines, *(f"  {finding}" for finding in inquiry.findings[:12])]))
