"""What a designer asks of a built level, in metres: the walk to the goal, choke points and sight lines.

They come from what the level's other stages have measured. An audit looks for more, and takes far longer.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import networkx as nx
import numpy as np

from ..arrays import Floats
from ..model.design import Arc, Design
from ..model.layout import Layout
from ..tours.seeing.witnesses import sightlines
from ..tours.tour import Tour
from ..words import figure, plural
from .walking.rooms import RoomFloor

_MOST_OF_A_KIND = 3
_POINTS_AT_ONCE = 500
_FEWEST_CUT_OFF = 2
"""Rooms. The door of a dead end is no choke point."""


class LevelFinding(NamedTuple):
    title: str
    text: str
    room: int | None = None
    """Where it is, or begins."""


class _Choke(NamedTuple):
    """A passage that is the only way to the rooms `beyond` it. Its `near` room is on the start's side."""

    near: int
    far: int
    beyond: set[int]


def findings_of(layout: Layout, floors: list[RoomFloor], solution: Sequence[Arc], tour: Tour) -> list[LevelFinding]:
    return [*_walk_to_goal(layout, floors, solution), *_choke_points(layout, floors), *_sight_lines(layout, tour)]


def _walk_to_goal(layout: Layout, floors: list[RoomFloor], solution: Sequence[Arc]) -> Iterator[LevelFinding]:
    """From the middle of each room to the middle of the next, along the passage between them."""
    if not solution:
        return
    length = 0.0
    for arc in solution:
        first, second = layout.design.doors[arc.door].ends
        joints = [layout.opening(layout.joints[joint]).at for joint in layout.passages[arc.door]]
        points = np.array([floors[first].spots[0], *joints, floors[second].spots[0]])
        length += float(np.linalg.norm(np.diff(points, axis=0), axis=1).sum())
    again = len(solution) + 1 - len({layout.design.start, *(arc.head for arc in solution)})
    back = f", and comes back to a room {plural(again, 'time')}" if again else ", and never enters a room twice"
    text = f"It goes through {plural(len(solution), 'door')}{back}."
    yield LevelFinding(f"The walk to the goal is about {figure(length)} m", text, solution[-1].head)


def _choke_points(layout: Layout, floors: list[RoomFloor]) -> Iterator[LevelFinding]:
    """Those that cut off the most floor."""
    design = layout.design

    def area_beyond(choke: _Choke) -> float:
        return sum(floors[room].area.area for room in choke.beyond)

    for choke in sorted(_chokes_of(design), key=area_beyond, reverse=True)[:_MOST_OF_A_KIND]:
        title = f"Choke point between {design.name(choke.near)} and {design.name(choke.far)}"
        rooms = plural(len(choke.beyond), "room")
        text = f"It is the only way to {rooms}, with {figure(area_beyond(choke))} m² of floor."
        yield LevelFinding(title, text, choke.near)


def _chokes_of(design: Design) -> list[_Choke]:
    """Of several in a row, the first stands for all."""
    network = nx.MultiGraph([door.ends for door in design.doors])
    network.add_node(design.start)
    tree = nx.bfs_tree(network, design.start)
    chokes = []
    for ends in nx.bridges(network, design.start):
        near, far = ends if tree.has_edge(*ends) else ends[::-1]
        beyond = {far, *nx.descendants(tree, far)}
        if len(beyond) >= _FEWEST_CUT_OFF:
            chokes.append(_Choke(near, far, beyond))
    # A room with just two doors only leads on from the choke point that it was entered by.
    leading_on = {choke.far for choke in chokes if network.degree(choke.far) <= 2}
    return [choke for choke in chokes if choke.near not in leading_on]


def _sight_lines(layout: Layout, tour: Tour) -> Iterator[LevelFinding]:
    """The longest among the tour's cameras and stations, and no two from or to the same room."""
    spots = np.concatenate([tour.fixed_cameras.places, tour.patrols[0].looks])
    eyes = tour.sight.eyes(spots)
    viewers, targets = sightlines(tour.mesh, eyes, eyes).nonzero()
    points = tour.points(spots)
    lengths = np.linalg.norm(points[viewers] - points[targets], axis=1)
    rooms = _nearest_rooms(layout, points)
    for _ in range(_MOST_OF_A_KIND):
        if not lengths.any():
            return
        longest = lengths.argmax()
        ends = sorted(rooms[[viewers[longest], targets[longest]]].tolist())
        first, second = map(layout.design.name, ends)
        where = f"in or near {first}" if ends[0] == ends[1] else f"near {first} and {second}"
        text = f"Two players {where} see each other along it."
        yield LevelFinding(f"Sight line of {figure(lengths[longest])} m", text, ends[0])
        lengths[np.isin(rooms[viewers], ends) | np.isin(rooms[targets], ends)] = 0


def _nearest_rooms(layout: Layout, points: Floats) -> np.ndarray:
    """By the distance to each room's box."""
    low, high = np.array([one.box for one in layout.placements[: len(layout.design.rooms)]]).transpose(1, 0, 2)
    parts = np.array_split(points[:, None], len(points) // _POINTS_AT_ONCE + 1)
    return np.concatenate([((part - part.clip(low, high)) ** 2).sum(axis=2).argmin(axis=1) for part in parts])
