"""Which steps share a picture: a run of plain walking, or of waiting in one place."""

from collections.abc import Sequence

from ...words import listed, plural, sentence
from ..boards.casting import Casting, Scene
from ..result import PanelPicture, StoryResult
from ..timing.clock import HIDE, WAIT

_MOST_NAMED = 5
"""Of the rooms on the way. The plan shows them all."""
_IDLING = {WAIT: "waits", HIDE: "hides"}


def pictures_of(result: StoryResult, scenes: Sequence[Scene], casting: Casting) -> list[PanelPicture]:
    """A step that has anything of its own to show keeps its picture, and so does a subplan's last."""
    runs: list[list[int]] = []
    ends = {subplan.last - 1 for subplan in result.subplans or ()}
    last_kind = ""
    for index, (panel, scene) in enumerate(zip(result.panels, scenes, strict=True)):
        action = (panel.action or "").strip("(").partition(" ")[0]
        kind = action if action in _IDLING else "walk" if scene.is_travel and not scene.remarks else ""
        is_same = runs and result.panels[index - 1].is_new == panel.is_new
        if kind and kind == last_kind and is_same and not panel.changes and not panel.mark:
            runs[-1].append(index)
        else:
            runs.append([index])
        is_closed = panel.mark or panel.says or (panel.key in casting.board.panels and _is_directed(casting, panel.key))
        last_kind = "" if is_closed or index in ends else kind
    return [PanelPicture(run[0] + 1, run[-1] + 1, _caption(run, result, scenes, casting)) for run in runs]


def _is_directed(casting: Casting, key: str) -> bool:
    own = casting.board.panels[key]
    return bool(own.caption or own.camera or own.marks)


def _caption(run: list[int], result: StoryResult, scenes: Sequence[Scene], casting: Casting) -> str:
    last, label = result.panels[run[-1]], casting.wording.label
    if len(run) == 1 or last.caption != last.plain_caption:
        return last.caption
    names = scenes[run[-1]].names
    actor, place = label(names["actor"]), label(names["place"])
    if scenes[run[-1]].is_travel:
        passed = [label(scenes[index].names["place"]) for index in run[:-1]]
        if len(passed) > _MOST_NAMED:
            passed[_MOST_NAMED - 1 :] = [f"{len(passed) - _MOST_NAMED + 1} more rooms"]
        return sentence(
            f"{actor} goes from {label(scenes[run[0]].names['origin'])} through {listed(passed)} to {place}."
        )
    verb = _IDLING[(last.action or "").strip("(").partition(" ")[0]]
    # Of all that the guards do meanwhile, their last moves are what the player has waited for.
    said = [remark for index in run for remark in scenes[index].remarks if " stays in " not in remark]
    remarks = {remark.partition(" goes from ")[0]: remark for remark in said}.values()
    return " ".join([sentence(f"{actor} {verb} in {place} for {plural(len(run), 'turn')}."), *remarks])
