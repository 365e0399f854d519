"""An inquiry as the keys of result.json, which the sheet and Blender's panels also read."""

import dataclasses
import difflib
import math
from typing import Any

from ...words import figure, plural, sentence
from ..boards.loading import style_names
from ..boards.tableau import Tableau
from ..pddl.model import Fact, Literal, bound, conjuncts, written
from ..pddl.world import WorldState
from .analysis import Option, all_options, causes, extremes, key_actions
from .fragility import probes
from .inquiry import Inquiry
from .story import Change, Story, entry_document
from .teller import Teller

_OPTIONS_LISTED, _CHARACTERS_LISTED, _THINGS_LISTED = 24, 40, 200


def report(inquiry: Inquiry, analysis: str) -> dict[str, Any]:
    story, teller, wording = inquiry.story, inquiry.teller, inquiry.casting.wording
    level, links = teller.start.level, causes(story)
    result: dict[str, Any] = {
        "cost": story.cost,
        "steps": len(story.steps),
        "verdict": story.verdict,
        "title": teller.board.title or sentence(level.name.replace("-", " ").replace("_", " ")),
        "style": teller.style_name,
        "style_names": style_names(teller.board, level),
        "goals": [sentence(wording.claim(claim)) for claim in teller.start.unmet_goals()[:12]],
        "ground_actions": len({one.step for one in teller.unstyled(teller.start).operators}),
        "warnings": [
            {"file": one.where.file, "line": one.where.line, "message": one.message} for one in inquiry.findings
        ],
        "story": list(map(entry_document, story.entries)),
        "panels": _panels(inquiry, links),
        "goal_needs": sorted({step + 1 for step, _ in links[-1]}),
        "tree": inquiry.tree.document(),
        "node": inquiry.tree.trail(story.entries)[-1],
    }
    result |= _difference(inquiry, result["panels"]) | _ending(inquiry, result["panels"])
    if inquiry.revalidated:
        result["revalidated"] = inquiry.revalidated
    if inquiry.solutions:
        result["solutions"] = _solutions(inquiry)
    if analysis != "none" or teller.settings.steps is not None:
        result |= _chart(inquiry, result["panels"])
    if analysis == "full":
        keys = [key - 1 for key in result["key_actions"]] if story.verdict == "solved" else []
        found = probes(teller, inquiry.casting, story, keys)
        result["fragile"] = [dataclasses.asdict(probe) | {"step": probe.step + 1} for probe in found]
        result["styles"] = [_style_row(inquiry, name) for name in result["style_names"][:12]]
    return result | {"summary": _summary(result), "notes": _notes(inquiry, result)}


def _panels(inquiry: Inquiry, links: list) -> list[dict[str, Any]]:
    story, wording, panels = inquiry.story, inquiry.casting.wording, []
    for number, (beat, scene) in enumerate(zip(story.beats, inquiry.scenes(story), strict=True)):
        own = inquiry.teller.board.panels.get(beat.key)
        caption = scene.caption or ("The world as it now stands." if beat.changes else "The level begins.")
        panels.append(
            {"key": beat.key, "action": beat.step and written(beat.step), "template": scene.template}
            | {"caption": (own and own.caption) or caption, "plain_caption": caption, "says": scene.says}
            | {
                "place": scene.names["place"],
                "where": wording.tag(scene.names["place"]) if scene.names["place"] else "",
            }
            | {"is_travel": scene.is_travel, "changes": [change.text for change in beat.changes]}
            | {
                "needs": [
                    {"panel": step + 1, "fact": wording.claim(claim)} for step, claim in links[number] if beat.step
                ]
            }
        )
    return panels


def _difference(inquiry: Inquiry, panels: list[dict[str, Any]]) -> dict[str, Any]:
    if inquiry.earlier is None:
        return {}
    blocks = difflib.SequenceMatcher(None, inquiry.earlier, inquiry.story.steps, autojunk=False).get_opcodes()
    new = [index + 1 for kind, _, _, start, end in blocks if kind != "equal" for index in range(start, end)]
    for number in new:
        panels[number - 1]["is_new"] = True
    dropped = [
        written(step) for kind, start, end, _, _ in blocks if kind != "equal" for step in inquiry.earlier[start:end]
    ]
    return {"difference": {"new": new, "dropped": dropped, "earlier_steps": len(inquiry.earlier)}}


def _ending(inquiry: Inquiry, panels: list[dict[str, Any]]) -> dict[str, Any]:
    story, teller, wording = inquiry.story, inquiry.teller, inquiry.casting.wording
    if story.verdict == "out of budget":
        panels[-1]["mark"] = "out of budget"
        return {"ending": "The search ran out of budget here. That proves nothing: a way on may exist."}
    if story.verdict != "dead end":
        return {}
    position = -1 if story.culprit is None else story.culprit
    number = next(number for number, beat in enumerate(story.beats, 1) if beat.position >= position)
    panels[number - 1]["mark"] = "dead end"
    if story.culprit is None:
        return {"dead_end": number, "ending": "Dead end, proven: the level has no solution from its start."}
    before, after = (teller.reach(story.origin(index), story.worlds[index]) for index in (position, position + 1))
    world, entry = story.worlds[position], story.entries[position]
    ahead = [step for step in (inquiry.earlier or []) if step in before.steps and step not in story.steps[: number - 1]]
    wanted = [claim for step in ahead for claim in _requirements(world, step)] + world.unmet_goals()
    lost = [claim for claim in dict.fromkeys(wanted) if before.allows(*claim) and not after.allows(*claim)]
    lost = [claim for claim in lost if (claim[0] in world.known) == claim[1]] or lost
    cause = f"the change before panel {number}" if isinstance(entry, Change) else f"panel {number}"
    reason = f" It can never again be that {wording.claim(lost[0])}." if lost else ""
    style = f" in the style {teller.style_name}" * bool(teller.style_name)
    return {"dead_end": number, "ending": f"Dead end, proven: after {cause}, nothing{style} reaches the goal.{reason}"}


def _requirements(world: WorldState, step: Fact) -> list:
    action = world.level.actions[step[0]]
    parts = [part for part in conjuncts(action.precondition) if isinstance(part, Literal)]
    return [(bound(part.fact, action.binding(step)), part.positive) for part in parts]


def _solutions(inquiry: Inquiry) -> list[dict[str, Any]]:
    rows, first = [], inquiry.deeds(inquiry.solutions[0])
    for story in inquiry.solutions:
        others = [other for other in inquiry.solutions if other is not story]
        common = frozenset.intersection(*map(inquiry.deeds, inquiry.solutions))
        pairs = list(zip(story.steps, inquiry.scenes(story), strict=False))
        own = [scene.heading for step, scene in pairs if step in inquiry.deeds(story) - common]
        own = own or [scene.heading for step, scene in pairs if any(step not in other.steps for other in others)]
        shared = len(first & inquiry.deeds(story)) / max(len(first | inquiry.deeds(story)), 1) if first else 1
        rows.append(
            {"steps": len(story.steps), "cost": story.cost, "shared": round(shared, 2), "own": list(dict.fromkeys(own))}
            | {"node": inquiry.tree.trail(story.entries)[-1], "plan": list(map(written, story.steps))}
        )
    return rows


def _chart(inquiry: Inquiry, panels: list[dict[str, Any]]) -> dict[str, Any]:
    story, scenes = inquiry.story, inquiry.scenes(inquiry.story)
    options = all_options(inquiry.teller, story)
    for panel, beat, listed_here in zip(panels, story.beats, options, strict=False):
        panel |= {"options": _options(inquiry, beat.before, listed_here)} | _situation(inquiry, beat.before)
    keys = key_actions(options, [scene.is_travel for scene in scenes[: len(story.steps)]])
    subplans = [
        {"first": before + 2, "last": key + 1, "heading": scenes[key].heading}
        for before, key in zip([-1, *keys], keys, strict=False)
    ]
    end = {"options": _options(inquiry, story.worlds[-1], options[-1])} | _situation(inquiry, story.worlds[-1])
    return {
        "chart": list(map(extremes, options)),
        "key_actions": [key + 1 for key in keys],
        "subplans": subplans,
        "end": end,
    }


def _options(inquiry: Inquiry, world: WorldState, options: list[Option]) -> list[dict[str, Any]]:
    casting, now = inquiry.casting, Tableau(inquiry.casting.roles, world)
    return [
        {"action": written(option.step), "in_style": option.in_style}
        | {"estimate": None if option.estimate == math.inf else option.estimate}
        | {"caption": casting.scene(option.step, now, Tableau(casting.roles, world.after(option.step))).heading}
        for option in options[:_OPTIONS_LISTED]
    ]


def _situation(inquiry: Inquiry, world: WorldState) -> dict[str, Any]:
    roles, wording, now = inquiry.casting.roles, inquiry.casting.wording, Tableau(inquiry.casting.roles, world)
    names = list(dict.fromkeys([roles.hero, *world.level.objects]))
    goals = world.unmet_goals()

    def character(name: str) -> dict[str, Any]:
        own = [claim for claim in goals if name == roles.hero or name in claim[0][1:]][:8]
        own += [(fact, True) for fact in now.about(name, "wants")]
        state = ["down"] * (name in now.down) + [
            f"dressed as {wording.label(now.disguise[who])}" for who in {name} & now.disguise.keys()
        ]
        return (
            {
                "name": name,
                "label": wording.tag(name),
                "location": now.place_of(name) and wording.tag(now.place_of(name)),
            }
            | {"state": state, "belongings": list(map(wording.tag, now.contents(name)))}
            | {"beliefs": [sentence(wording.claim((fact, True))) for fact in now.about(name, "believes")]}
            | {"goals": [sentence(wording.claim(claim)) for claim in own]}
        )

    people = [name for name in names if roles.kind(name) == "character"][:_CHARACTERS_LISTED]
    things = [name for name in names if roles.kind(name) in ("character", "item")][:_THINGS_LISTED]
    return {"characters": list(map(character, people)), "within": {name: now.within.get(name, "") for name in things}}


def _style_row(inquiry: Inquiry, name: str) -> dict[str, Any]:
    own = inquiry.teller
    is_told = name == own.style_name and inquiry.earlier is None and inquiry.story.verdict == "solved"
    teller = (
        own
        if name == own.style_name
        else Teller(own.start.level, own.board, name, own.settings, own.seed, own.progress)
    )
    story: Story = inquiry.story if is_told else teller.tell(aside=True)
    row = {"style": name, "description": teller.style.description, "verdict": story.verdict}
    if story.verdict != "solved":
        return row
    travel = [scene.is_travel for scene in inquiry.scenes(story)[: len(story.steps)]]
    return row | {
        "steps": len(story.steps),
        "cost": story.cost,
        "subplans": len(key_actions(all_options(teller, story), travel)),
    }


def _summary(result: dict[str, Any]) -> list[str]:
    length = plural(result["steps"], "step") + f", cost {figure(result['cost'])}" * (result["cost"] != result["steps"])
    length += f", {plural(len(result['subplans']), 'subplan')}" if "subplans" in result else ""
    verdict = {"solved": "Solved", "open": "Unfinished", "dead end": "Dead end", "out of budget": "Out of budget"}[
        result["verdict"]
    ]
    lines = [verdict + f", {result['style']}" * bool(result["style"]), length]
    if found := result.get("difference"):
        lines.append(
            f"{len(found['new'])} new, {len(found['dropped'])} dropped"
            if found["new"] or found["dropped"]
            else "No step differs"
        )
    return lines


def _notes(inquiry: Inquiry, result: dict[str, Any]) -> list[str]:
    return [*([result["ending"]] if "ending" in result else []), *inquiry.notes]
