"""One run from a level to its story: check, plan or take up a saved story, then answer the questions."""

from dataclasses import dataclass, field
from pathlib import Path

from ...errors import InputError, NoSolutionError
from ...notes import Note, Subject
from ...progress import Progress, silent
from ...words import plural
from ..boards.casting import Casting, Scene
from ..boards.checking import board_findings
from ..boards.loading import style_named, style_names
from ..boards.model import Board
from ..boards.roles import Roles
from ..boards.tableau import Tableau
from ..pddl.checks import Checks
from ..pddl.model import Fact, Level
from ..pddl.syntax import Finding
from ..result import Revalidation
from ..settings import StorySettings
from .alternatives import alternatives
from .failure import failure
from .questions import Questions, questions_in
from .saved import Saved, read_saved, validity
from .story import Change, Story
from .teller import Teller
from .tree import Tree

_SAVED_STORY = "The saved story"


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
    revalidated: list[Revalidation] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    _scenes: dict[Story, list[Scene]] = field(default_factory=dict)
    _interactions: dict[Story, frozenset[Fact]] = field(default_factory=dict)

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

    def interactions(self, story: Story) -> frozenset[Fact]:
        """Its steps that do more than walk. Stories are compared by these, many times over."""
        if story not in self._interactions:
            pairs = zip(story.beats, self.scenes(story), strict=True)
            self._interactions[story] = frozenset(
                beat.step for beat, scene in pairs if beat.step and not scene.is_travel
            )
        return self._interactions[story]

    deeds = interactions
    """The released name."""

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
    earlier = read_saved(saved) if saved else None
    style = style or (earlier.style if earlier and earlier.style in style_names(board, level) else board.style)
    teller = Teller(level, board, style_named(board, level, style), settings, seed, progress)
    inquiry, checks = _begun(level, teller)
    casting, findings = inquiry.casting, inquiry.findings
    if earlier is None or not _take_up(inquiry, earlier, bool(questions)):
        inquiry.tell(teller.tell())
        if inquiry.story.verdict in ("dead end", "out of budget") and not questions:
            raise failure(inquiry.story.verdict, teller, casting.wording, checks, findings)
    if max(settings.solutions, settings.draw) > 1:
        _find_alternatives(inquiry, earlier)
    asked = Questions(teller, casting, inquiry.tree)
    inquiry.earlier = inquiry.story.steps if questions and inquiry.earlier is None else inquiry.earlier
    for question in questions:
        inquiry.tell(asked.answer(inquiry.story, question))
    inquiry.notes += asked.notes
    inquiry.findings += board_findings(board, inquiry.story.worlds[-1].level)
    return inquiry


def retell(level: Level, board: Board, saved: Saved, settings: StorySettings | None = None) -> Inquiry:
    """A story exactly as it was saved, with no search. It is an error if the level no longer allows it."""
    teller = Teller(level, board, style_named(board, level, saved.style or ""), settings or StorySettings(), 0, silent)
    inquiry, _ = _begun(level, teller)
    inquiry.tree = saved.tree
    found = validity(inquiry.casting, teller.start, saved.story)
    if len(found.kept) < len(saved.story) or (saved.was_solved and found.fault):
        raise InputError(found.fault)
    inquiry.revalidated = [Revalidation(_SAVED_STORY, True, "")]
    inquiry.solutions = [Story(teller.start, tuple(plan), "solved") for plan in saved.solutions]
    inquiry.tell(Story(teller.start, tuple(found.kept), saved.verdict, saved.culprit))
    inquiry.findings += board_findings(board, inquiry.story.worlds[-1].level)
    return inquiry


def _begun(level: Level, teller: Teller) -> tuple[Inquiry, Checks]:
    """With nothing told yet."""
    reach = teller.reach(teller.start, teller.start, styled=False)
    casting = Casting(teller.board, Roles(teller.start.level, teller.board, reach.may_hold))
    checks = Checks(teller.start.level, reach)
    return Inquiry(teller, casting, [*level.findings, *checks.findings()], Story(teller.start)), checks


def _find_alternatives(inquiry: Inquiry, saved: Saved | None) -> None:
    """Saved ones stand if all still work. A saved story stays unless another is asked to be drawn."""
    settings, asked = inquiry.teller.settings, saved.settings if saved else {}
    wanted = max(settings.solutions, settings.draw)
    if (
        saved is None
        or asked.get("solutions") != settings.solutions
        or not saved.solutions
        or len(inquiry.solutions) < len(saved.solutions)
    ):
        first = inquiry.story if saved is None else inquiry.teller.tell(aside=True)
        if first.verdict != "solved":
            return
        inquiry.solutions = alternatives(inquiry.teller, first, wanted, inquiry.interactions)
    found = (
        f"Only {plural(len(inquiry.solutions), 'solution')} of the {wanted} could be found that differ in more "
        "than order"
    )
    if settings.draw > len(inquiry.solutions):
        raise NoSolutionError(f"{found}; draw an earlier one.")
    if len(inquiry.solutions) < wanted:
        inquiry.notes.append(Note("few-solutions", f"{found}."))
    for story in inquiry.solutions:
        inquiry.remember(story)
    if saved is None or settings.draw not in (1, asked.get("draw")):
        inquiry.story = inquiry.solutions[settings.draw - 1]


def _take_up(inquiry: Inquiry, saved: Saved, has_questions: bool) -> bool:
    """A story that the level no longer allows is planned on from its first fault. False if that leads nowhere."""
    teller, found = inquiry.teller, validity(inquiry.casting, inquiry.teller.start, saved.story)
    inquiry.tree, entries = saved.tree, found.kept
    steps = [entry for entry in saved.story if not isinstance(entry, Change)]
    is_broken = len(entries) < len(saved.story) or (saved.was_solved and bool(found.fault))
    is_restyled = saved.style not in (None, teller.style_name)
    if is_restyled or saved.settings.get("search", teller.settings.search) != teller.settings.search:
        text = f"The {'style' if is_restyled else 'search'} has changed, so the story is planned anew."
        inquiry.notes.append(Note("planned-anew", text))
        while entries and not isinstance(entries[-1], Change):
            entries.pop()
        inquiry.tell(
            teller.tell([] if any(teller.forbids(one) for one in entries if not isinstance(one, Change)) else entries)
        )
        inquiry.earlier = steps
        return inquiry.story.verdict in ("solved", "open")
    checked = [(_SAVED_STORY, found.fault * is_broken)]
    for number, plan in enumerate(saved.solutions, 1):
        checked.append((f"Saved solution {number}", validity(inquiry.casting, teller.start, plan).fault))
        inquiry.solutions += [Story(teller.start, tuple(plan), "solved")] * (not checked[-1][1])
    inquiry.revalidated = [Revalidation(name, not fault, fault) for name, fault in checked]
    inquiry.notes += [
        Note("saved-broken", f"{name} no longer works. {fault}", [Subject("solution", number)])
        for number, (name, fault) in enumerate(checked)
        if fault
    ]
    if not has_questions and saved.was_solved and not any(fault for _, fault in checked):
        inquiry.notes.append(Note("saved-still-works", "Everything that was saved still works."))
    if not is_broken and (has_questions or not found.fault):
        inquiry.tell(Story(teller.start, tuple(entries), "open" if found.fault else "solved"))
        return True
    inquiry.tell(teller.tell(entries, [one for one in saved.story[len(entries) :] if not isinstance(one, Change)]))
    inquiry.earlier = steps if is_broken else None
    return not is_broken or inquiry.story.verdict in ("solved", "open")
