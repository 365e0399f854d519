"""An inquiry as a result."""

import dataclasses
import difflib
import math

from ...notes import Note
from ...words import figure, plural, sentence
from ..boards.loading import style_names
from ..boards.tableau import Tableau
from ..pddl.model import Fact, Literal, bound, conjuncts, written
from ..pddl.world import Claim, WorldState
from ..result import (
    CharacterState,
    Difference,
    Moment,
    Need,
    Panel,
    PddlWarning,
    PossibleAction,
    SolutionRow,
    StoryResult,
    StyleRow,
    Subplan,
    Turn,
)
from ..timing.facts import intruder_in
from .analysis import Option, all_options, causes, extremes, key_actions
from .capture import undoing
from .fragility import probes
from .inquiry import Inquiry
from .story import Change, Story, stored_entry
from .teller import Teller

# A result lists no more than a person would read.
_GOALS_LISTED = 12
_STYLES_LISTED = 12
_OPTIONS_LISTED = 24
_CHARACTERS_LISTED = 40
_THINGS_LISTED = 200
_VERDICTS = {"solved": "Solved", "open": "Unfinished", "dead end": "Dead end", "out of budget": "Out of budget"}


def report(inquiry: Inquiry, analysis: str) -> StoryResult:
    """The `analysis` is `none`, `chart` or `full`."""
    story, teller, wording = inquiry.story, inquiry.teller, inquiry.casting.wording
    level, links = teller.start.level, causes(story)
    difference = _difference(inquiry)
    marked, ending = _ending(inquiry)
    notes = [Note(story.verdict.replace(" ", "-"), ending)] if ending else []
    result = StoryResult(
        summary=[],
        notes=notes + inquiry.notes,
        cost=story.cost,
        steps=len(story.steps),
        verdict=story.verdict,
        title=teller.board.title or sentence(level.name.replace("-", " ").replace("_", " ")),
        style=teller.style_name,
        style_names=style_names(teller.board, level),
        goals=[sentence(wording.claim(claim)) for claim in teller.start.unmet_goals()[:_GOALS_LISTED]],
        ground_actions=len({one.step for one in teller.unstyled(teller.start).operators}),
        warnings=[PddlWarning(one.where.file, one.where.line, one.message) for one in inquiry.findings],
        story=list(map(stored_entry, story.entries)),
        panels=_panels(inquiry, links, difference.new if difference else [], marked),
        goal_needs=sorted({step + 1 for step, _ in links[-1]}),
        tree=inquiry.tree.nodes(),
        node=inquiry.tree.trail(story.entries)[-1],
        difference=difference,
        dead_end=marked if story.verdict == "dead end" else None,
        ending=ending,
        revalidated=inquiry.revalidated or None,
        solutions=_solutions(inquiry) or None,
        timeline=_timeline(inquiry),
    )
    if analysis != "none" or teller.settings.steps is not None:
        result = _with_chart(inquiry, result)
    if analysis == "full":
        keys = [key - 1 for key in result.key_actions or ()] if story.verdict == "solved" else []
        found = probes(teller, inquiry.casting, story, keys)
        fragile = [dataclasses.replace(probe, step=probe.step + 1) for probe in found]
        styles = [_style_row(inquiry, name) for name in result.style_names[:_STYLES_LISTED]]
        result = dataclasses.replace(result, fragile=fragile, styles=styles)
    return dataclasses.replace(result, summary=_summary(result))


def _panels(inquiry: Inquiry, links: list[list[tuple[int, Claim]]], new: list[int], marked: int | None) -> list[Panel]:
    story, wording, panels = inquiry.story, inquiry.casting.wording, []
    for number, (beat, scene) in enumerate(zip(story.beats, inquiry.scenes(story), strict=True), 1):
        own, place = inquiry.teller.board.panels.get(beat.key), scene.names["place"]
        caption = scene.caption or ("The world as it now stands." if beat.changes else "The level begins.")
        panel = Panel(
            key=beat.key,
            action=written(beat.step) if beat.step else None,
            template=scene.template,
            caption=own.caption if own and own.caption else caption,
            plain_caption=caption,
            says=scene.says,
            place=place,
            where=wording.tag(place) if place else "",
            is_travel=scene.is_travel,
            changes=[change.text for change in beat.changes],
            needs=[Need(step + 1, wording.claim(claim)) for step, claim in links[number - 1]] if beat.step else [],
            outcome=scene.outcome or None,
            is_new=number in new or None,
            mark=story.verdict if number == marked else None,
        )
        panels.append(panel)
    return panels


def _timeline(inquiry: Inquiry) -> list[Turn] | None:
    story, typed = inquiry.story, inquiry.casting.wording.typed
    clock = story.start.level.clock
    if clock is None:
        return None
    worlds = [story.beats[0].before, *(beat.after for beat in story.beats if beat.step)]
    players = (intruder_in(clock, world.facts) for world in worlds)
    return [Turn(typed(one.room), typed(one.wears) if one.wears else None) for one in players]


def _difference(inquiry: Inquiry) -> Difference | None:
    if inquiry.earlier is None:
        return None
    blocks = difflib.SequenceMatcher(None, inquiry.earlier, inquiry.story.steps, autojunk=False).get_opcodes()
    changed = [block for block in blocks if block[0] != "equal"]
    new = [index + 1 for _, _, _, start, end in changed for index in range(start, end)]
    dropped = [written(step) for _, start, end, _, _ in changed for step in inquiry.earlier[start:end]]
    return Difference(new, dropped, len(inquiry.earlier))


def _ending(inquiry: Inquiry) -> tuple[int | None, str | None]:
    """For a story that cannot go on, the panel at which that is so, and why."""
    story, teller, wording = inquiry.story, inquiry.teller, inquiry.casting.wording
    if story.verdict == "out of budget":
        return len(story.beats), "The search ran out of budget here. That proves nothing: a way on may exist."
    if story.verdict != "dead end":
        return None, None
    position = -1 if story.culprit is None else story.culprit
    number = next(number for number, beat in enumerate(story.beats, 1) if beat.position >= position)
    remaining = (inquiry.earlier or [])[len(story.steps) :]
    undone = undoing(teller, wording, story.origin(len(story.entries)), story.worlds[-1], remaining)
    if story.culprit is None:
        return number, f"Dead end, proven: the level has no solution from its start. {undone}".strip()
    before, after = (teller.reach(story.origin(index), story.worlds[index]) for index in (position, position + 1))
    world, entry = story.worlds[position], story.entries[position]
    ahead = [step for step in (inquiry.earlier or []) if step in before.steps and step not in story.steps[: number - 1]]
    wanted = [claim for step in ahead for claim in _requirements(world, step)] + world.unmet_goals()
    lost = [claim for claim in dict.fromkeys(wanted) if before.allows(*claim) and not after.allows(*claim)]
    lost = [claim for claim in lost if (claim[0] in world.known) == claim[1]] or lost
    cause = f"the change before panel {number}" if isinstance(entry, Change) else f"panel {number}"
    reason = f" {undone}" if undone else f" It can never again be that {wording.claim(lost[0])}." if lost else ""
    style = f" in the style {teller.style_name}" * bool(teller.style_name)
    return number, f"Dead end, proven: after {cause}, nothing{style} reaches the goal.{reason}"


def _requirements(world: WorldState, step: Fact) -> list:
    action = world.level.actions[step[0]]
    parts = [part for part in conjuncts(action.precondition) if isinstance(part, Literal)]
    return [(bound(part.fact, action.binding(step)), part.positive) for part in parts]


def _solutions(inquiry: Inquiry) -> list[SolutionRow]:
    if not inquiry.solutions:
        return []
    all_interactions = list(map(inquiry.interactions, inquiry.solutions))
    first, common = all_interactions[0], frozenset.intersection(*all_interactions)
    rows = []
    for story, interactions in zip(inquiry.solutions, all_interactions, strict=True):
        others = [other for other in inquiry.solutions if other is not story]
        pairs = list(zip(story.steps, inquiry.scenes(story), strict=False))
        own = [scene.heading for step, scene in pairs if step in interactions and step not in common]
        own = own or [scene.heading for step, scene in pairs if any(step not in other.steps for other in others)]
        shared = len(first & interactions) / len(first | interactions) if first else 1
        node = inquiry.tree.trail(story.entries)[-1]
        plan = list(map(written, story.steps))
        rows.append(SolutionRow(len(plan), story.cost, round(shared, 2), list(dict.fromkeys(own)), node, plan))
    return rows


def _with_chart(inquiry: Inquiry, result: StoryResult) -> StoryResult:
    story, scenes = inquiry.story, inquiry.scenes(inquiry.story)
    options = all_options(inquiry.teller, story)
    panels = [
        dataclasses.replace(panel, **vars(_moment(inquiry, beat.before, possible)))
        for panel, beat, possible in zip(result.panels, story.beats, options, strict=False)
    ]
    keys = key_actions(options, [scene.is_travel for scene in scenes[: len(story.steps)]])
    return dataclasses.replace(
        result,
        panels=panels,
        chart=list(map(extremes, options)),
        key_actions=[key + 1 for key in keys],
        subplans=[
            Subplan(last + 2, key + 1, scenes[key].heading) for last, key in zip([-1, *keys], keys, strict=False)
        ],
        end=_moment(inquiry, story.worlds[-1], options[-1]),
    )


def _moment(inquiry: Inquiry, world: WorldState, options: list[Option]) -> Moment:
    casting, roles = inquiry.casting, inquiry.casting.roles
    now, goals = Tableau(roles, world), world.unmet_goals()
    possible = [
        PossibleAction(
            written(option.step),
            option.in_style,
            None if option.estimate == math.inf else option.estimate,
            casting.scene(option.step, now, Tableau(roles, world.after(option.step))).heading,
        )
        for option in options[:_OPTIONS_LISTED]
    ]
    names = list(dict.fromkeys([roles.hero, *world.level.objects]))
    people = [name for name in names if roles.kind(name) == "character"][:_CHARACTERS_LISTED]
    things = [name for name in names if roles.kind(name) in ("character", "item")][:_THINGS_LISTED]
    return Moment(
        options=possible,
        characters=[_character(inquiry, name, now, goals) for name in people],
        within={name: now.within.get(name, "") for name in things},
    )


def _character(inquiry: Inquiry, name: str, now: Tableau, goals: list[Claim]) -> CharacterState:
    wording = inquiry.casting.wording
    own = [claim for claim in goals if name == inquiry.casting.roles.hero or name in claim[0][1:]][:8]
    own += [(fact, True) for fact in now.about(name, "wants")]
    state = ["down"] if name in now.down else []
    if name in now.disguise:
        state.append(f"dressed as {wording.label(now.disguise[name])}")
    return CharacterState(
        name=name,
        label=wording.tag(name),
        location=now.place_of(name) and wording.tag(now.place_of(name)),
        state=state,
        belongings=list(map(wording.tag, now.contents(name))),
        beliefs=[sentence(wording.claim((fact, True))) for fact in now.about(name, "believes")],
        goals=[sentence(wording.claim(claim)) for claim in own],
    )


def _style_row(inquiry: Inquiry, name: str) -> StyleRow:
    own = teller = inquiry.teller
    if name != own.style_name:
        teller = Teller(own.start.level, own.board, name, own.settings, own.seed, own.progress)
    is_told = teller is own and inquiry.earlier is None and inquiry.story.verdict == "solved"
    story: Story = inquiry.story if is_told else teller.tell(aside=True)
    if story.verdict != "solved":
        return StyleRow(name, teller.style.description, story.verdict)
    travel = [scene.is_travel for scene in inquiry.scenes(story)[: len(story.steps)]]
    subplans = len(key_actions(all_options(teller, story), travel))
    return StyleRow(name, teller.style.description, story.verdict, len(story.steps), story.cost, subplans)


def _summary(result: StoryResult) -> list[str]:
    length = [plural(result.steps, "step")]
    if result.cost != result.steps:
        length.append(f"cost {figure(result.cost)}")
    if result.subplans is not None:
        length.append(plural(len(result.subplans), "subplan"))
    lines = [", ".join(filter(None, [_VERDICTS[result.verdict], result.style])), ", ".join(length)]
    if found := result.difference:
        differs = found.new or found.dropped
        lines.append(f"{len(found.new)} new, {len(found.dropped)} dropped" if differs else "No step differs")
    return lines
