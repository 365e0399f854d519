"""The proof of a level as it was built: a door that cannot be walked through is no way on."""

import dataclasses
from collections.abc import Callable, Iterator

from ...errors import NoSolutionError
from ...maps.geometry.portals import NO_PIECE
from ...model.design import Design
from ...model.layout import Layout
from ...notes import Note, Subject
from ...words import figure, plural
from ..locks.proving import OnFoot, Proof, Unfinishable
from .survey import Survey

_DOORWAYS_NOTED = 5


def proof_on_foot(planned: Proof, layout: Layout, survey: Survey, prove: Callable[[Design], Proof]) -> Proof:
    """`planned` is the proof of the design alone. Where doorways are blocked, `prove` looks for another solution."""
    design, blocked = layout.design, survey.doors("blocked")
    proof = planned
    if blocked:
        try:
            proof = prove(design.without_doors(blocked))
        except Unfinishable:
            first = next((arc.door for arc in planned.solution if arc.door in blocked), blocked[0])
            more = f" {plural(len(blocked) - 1, 'more doorway')} cannot be passed either." if blocked[1:] else ""
            fault, advice = _blockage(layout, survey, first), _advice(layout, survey)
            raise NoSolutionError(f"The level cannot be finished on foot: {fault}.{more} {advice}") from None
    if survey.rooms[design.start].group == NO_PIECE and not survey.doors("unchecked"):
        raise NoSolutionError(
            f"The level cannot be finished on foot: there is nowhere to stand in {design.name(design.start)}. "
            f'Give the module "{layout.placements[design.start].module.name}" a floor, or lower the headroom.'
        )
    unchecked = survey.doors("unchecked")
    notes = [*blocked_notes(layout, survey), *_unchecked_notes(design, unchecked), *_leak_notes(design, survey)]
    return dataclasses.replace(proof, on_foot=OnFoot(blocked, unchecked, notes))


def blocked_notes(layout: Layout, survey: Survey) -> Iterator[Note]:
    design, blocked = layout.design, survey.doors("blocked")
    for door in blocked[:_DOORWAYS_NOTED]:
        blockage = _blockage(layout, survey, door)
        advice = f" {_advice(layout, survey)}" if door == blocked[0] else ""
        about = design.subjects(design.doors[door].ends, [door])
        about += [Subject("module", name) for name in _modules_at_fault(layout, survey, door)]
        yield Note("blocked-doorway", f"{blockage[0].upper()}{blockage[1:]}.{advice}", about)
    if rest := blocked[_DOORWAYS_NOTED:]:
        text = f"{plural(len(rest), 'more doorway')} cannot be walked through."
        yield Note("blocked-doorway", text, design.subjects(doors=rest))


def _unchecked_notes(design: Design, doors: list[int]) -> Iterator[Note]:
    if doors:
        names = ["–".join(design.rooms[end].name for end in design.doors[door].ends) for door in doors[:8]]
        listed = ", ".join(names) + (", …" if len(doors) > len(names) else "")
        subject = "1 passage is" if len(doors) == 1 else f"{len(doors):,} passages are"
        causes = "a hatch, a ladder, a tilted module or a room in two parts"
        text = f"{subject} not checked on foot, for {causes}: {listed}. Try them in play."
        yield Note("not-checked-on-foot", text, design.subjects(doors=doors))


def _leak_notes(design: Design, survey: Survey) -> Iterator[Note]:
    """Rooms that share a floor with every door shut, as those of a kit without walls do."""
    rooms_of: dict[int, list[int]] = {}
    for room, floor in enumerate(survey.rooms):
        rooms_of.setdefault(floor.group, []).append(room)
    for group, rooms in rooms_of.items():
        if design.restricts and group != NO_PIECE and len(rooms) > 1:
            text = (
                f"The player can walk between {design.named(rooms)} with every door shut; close the gap in their walls."
            )
            yield Note("walk-around", text, design.subjects(rooms))


def _blockage(layout: Layout, survey: Survey, door: int) -> str:
    design = layout.design
    first, second = map(design.name, design.doors[door].ends)
    joint = layout.joints[layout.passages[door][survey.passages[door].joint or 0]]
    x, y, z = (f"{round(part, 1) + 0:g}" for part in layout.opening(joint).at.tolist())
    modules = " and ".join(f'"{name}"' for name in _modules_at_fault(layout, survey, door))
    return f"the player cannot get through the doorway from {first} to {second}, at {x}, {y}, {z} by {modules}"


def _modules_at_fault(layout: Layout, survey: Survey, door: int) -> list[str]:
    joint = layout.joints[layout.passages[door][survey.passages[door].joint or 0]]
    return list(dict.fromkeys(layout.placements[index].module.name for index in (joint.first, joint.second)))


def _advice(layout: Layout, survey: Survey) -> str:
    settings = survey.settings
    change = 'Change the module or those sizes, or tag the module "ladder" if it is climbed.'
    if layout.tiles:
        change = "Change those sizes, or the scale of the kit or the plan."
    return (
        f"The player needs a width of {figure(survey.narrowest_gap)} m and a headroom of {settings.headroom:g} m, "
        f"and takes steps of {settings.step_height:g} m and slopes of {settings.slope:g}°. {change}"
    )
