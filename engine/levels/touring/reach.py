"""How far a tour of a layout gets: which doors it passes, which rooms it comes to, and the floor that this leaves."""

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass

import networkx as nx

from ...errors import InputError
from ...maps.geometry.floors import Floors
from ...maps.geometry.portals import NO_PIECE, joined
from ...model.design import Design
from ...model.layout import Layout
from ...model.markers import marks_at_door
from ...notes import Note
from ...tours.output.result import ShutDoor
from ...tours.touring import FloorToTour
from ...words import plural
from ..locks.exploring import Leg, explore
from ..locks.play import Play, Situation
from ..walking.doorways import LEAF, shut
from ..walking.survey import Survey
from ..walking.verdict import blocked_notes
from .course import LockedCourse
from .interleaving import interleaved

_DOORS_NAMED = 8


@dataclass(frozen=True)
class TourReach:
    design: Design
    """With no way through the doors that cannot be walked."""
    legs: list[Leg]
    visited: frozenset[int]
    missed: list[int]
    left_shut: list[int]
    """The doors that it comes to, but has no key for."""

    @property
    def shut_doors(self) -> list[ShutDoor]:
        doors = (self.design.doors[door] for door in self.left_shut)
        return [
            ShutDoor(self.design.ids(door.ends), ", ".join(key.noun for key in sorted(door.keys))) for door in doors
        ]


def reach_of(design: Design, survey: Survey) -> TourReach:
    design = design.without_doors({*survey.doors("blocked"), *survey.doors("unchecked")})
    play = Play(design)
    legs, last = explore(play)
    visited = frozenset(room for leg in legs for room in leg.rooms)
    missed = sorted(set(range(len(design.rooms))) - visited)
    return TourReach(design, interleaved(play, legs), visited, missed, _left_shut(play, legs, last, visited))


def floor_within(
    reach: TourReach, layout: Layout, survey: Survey, start: tuple[float, ...] | None, sees_through_doors: bool
) -> FloorToTour:
    """From `start`, if there is one, and otherwise from the design's."""
    settings, doorways = survey.settings, layout.doorways
    passable = set(survey.doors("walkable"))
    if start is None:
        if survey.rooms[layout.design.start].group == NO_PIECE:
            raise InputError(
                f"There is nowhere to stand in {layout.design.name(layout.design.start)}, where the level starts; "
                "give its module a level floor, or check the kit's scale against the headroom."
            )
        passable = {door for door in passable if reach.visited.issuperset(layout.design.doors[door].ends)}
    closed = [door for door in range(len(doorways)) if door not in passable]
    leaf = LEAF * settings.headroom
    layered = shut(survey.layered, [doorways[door] for door in closed], "feet", max(survey.radius, leaf), settings)
    opaque = set() if sees_through_doors else {*closed, *_doors_with_leaves(layout)}
    layered = shut(layered, [doorways[door] for door in sorted(opaque)], "eyes", leaf, settings)

    first = start or tuple(survey.rooms[layout.design.start].spots[0].tolist())
    level, cut_off = joined(layered, settings.eye_height, first)
    unreached = cut_off + survey.ledges
    notes = [*_missed_notes(reach, survey)] if start is None else []
    notes += [*blocked_notes(layout, survey), *survey.notes]
    area = sum(layer.floor.area for layer in level.layers)
    floor = FloorToTour.of_floors(Floors(level, unreached, area, survey.cell, survey.radius, notes), first)
    return dataclasses.replace(floor, rooms_missed=len(reach.missed) if start is None else 0)


def course_through(reach: TourReach, layout: Layout, survey: Survey) -> LockedCourse:
    design = reach.design
    crossings = {
        door: passage.crossing
        for door, passage in enumerate(survey.passages)
        if passage.crossing is not None and reach.visited.issuperset(design.doors[door].ends)
    }
    spots = {room: survey.rooms[room].spots for room in sorted(reach.visited)}
    section_of = {room: number for number, rooms in enumerate(survey.sections) for room in rooms}
    sections = [section_of[room] for room in range(len(design.rooms))]
    return LockedCourse(design, reach.legs, layout.doorways, crossings, spots, sections)


def _doors_with_leaves(layout: Layout) -> set[int]:
    """Those in which something stands until the player comes: one of the kit's doors, or a barrier."""
    furnished = {one.door for one in layout.props if one.door is not None}
    return furnished | {number for number, door in enumerate(layout.design.doors) if marks_at_door(door)}


def _left_shut(play: Play, legs: list[Leg], last: Situation, visited: frozenset[int]) -> list[int]:
    design = play.design
    inner = [arc for arc in design.arcs if arc.tail in visited and arc.head in visited]
    opened = {leg.exit.door for leg in legs if leg.exit} | {arc.door for arc in inner if play.is_open(last, arc)}
    # Keys that are left over would open doors between rooms that the tour reaches anyway.
    within_means = {arc.door for arc in inner if play.through(last, arc)}
    opened.update(sorted(within_means - opened)[: play.keys(last)])
    return [
        number
        for number, door in enumerate(design.doors)
        if number not in opened and door.keys and not visited.isdisjoint(door.ends)
    ]


def _missed_notes(reach: TourReach, survey: Survey) -> Iterator[Note]:
    """Each room that is missed has one cause: a climb, a doorway that is blocked, or else the locks."""
    design = reach.design

    def joined_to_start(*verdicts: str) -> set[int]:
        network = nx.empty_graph(len(design.rooms))
        network.add_edges_from(design.doors[door].ends for verdict in verdicts for door in survey.doors(verdict))
        return nx.node_connected_component(network, design.start)

    on_foot = joined_to_start("walkable")
    with_climbs = joined_to_start("walkable", "unchecked")
    as_designed = joined_to_start("walkable", "unchecked", "blocked")
    if rooms := sorted(with_climbs - on_foot):
        text = f"The tour misses {design.named(rooms)}: the way there has a hatch, a ladder or a room in two parts."
        yield Note("missed-past-climb", text, design.subjects(rooms))
    if rooms := sorted(as_designed - with_climbs):
        text = f"The tour misses {design.named(rooms)}: the way there cannot be walked."
        yield Note("missed-past-blocked-doorway", text, design.subjects(rooms))
    if rooms := sorted(set(reach.missed) - (as_designed - on_foot)):
        verb = "stays" if len(rooms) == 1 else "stay"
        if reach.left_shut:
            text = f"With the keys spent as well as could be found, {design.named(rooms)} {verb} locked."
        else:
            text = f"No one walk from the start also comes to {design.named(rooms)}."
        yield Note("missed-rooms", text, design.subjects(rooms))
    if reach.left_shut:
        names = [
            f"{'–'.join(design.rooms[end].name for end in design.doors[door].ends)} ({shut_door.needs})"
            for door, shut_door in zip(reach.left_shut[:_DOORS_NAMED], reach.shut_doors, strict=False)
        ]
        if len(reach.left_shut) > _DOORS_NAMED:
            names.append("…")
        text = f"For want of keys, the tour leaves {plural(len(reach.left_shut), 'door')} shut: {', '.join(names)}."
        yield Note("doors-left-shut", text, design.subjects(doors=reach.left_shut))
