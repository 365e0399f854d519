"""Dividing a layout into sections, each small enough to be measured finely and to be toured as one.

These are the tiles in which a large level is measured. They end at doors, where no floor or sight is cut in two.
"""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints
from ...maps.geometry.columns import work_of
from ...model.design import Design
from ...model.geometry import Geometry
from ...model.layout import Layout
from .footprints import Footprints

_MOST_WORK = 30e6
"""In fragments. Half of what a measurement may take, since a section also takes in the modules that it touches."""
_MOST_ROOMS = 40
"""The time to shorten a route grows with the square of its rooms."""
_TOUCH = 0.01
"""In units of the kit. A module that reaches no deeper than this into a section's box only touches it."""


@dataclass(frozen=True)
class Section:
    rooms: list[int]
    placements: Ints
    """Its rooms, and the corridors and caps that are entered from them."""
    instances: Ints
    """The geometry to measure: its own, and what lies just beyond its doors."""


def sections_of(layout: Layout, geometry: Geometry, footprints: Footprints, cell: float) -> list[Section]:
    design, owners = layout.design, np.array(layout.owners)
    work = np.array([work_of(mesh, cell) for mesh in geometry.meshes])[geometry.placed].sum()
    plan_areas = np.bincount(owners, np.ptp(footprints.boxes, axis=1)[:, :2].prod(axis=1))
    # The share of a section that each room takes up, with its corridors.
    loads = np.maximum(work * plan_areas / plan_areas.sum() / _MOST_WORK, 1 / _MOST_ROOMS)
    if loads.sum() <= 1 + 1e-9:
        return [Section(list(range(len(design.rooms))), np.arange(len(owners)), np.arange(len(geometry.placed)))]

    sections = []
    for rooms in _connected_groups(design, loads):
        placements = np.flatnonzero(np.isin(owners, rooms))
        inset = _TOUCH * layout.kit.unit * np.array([[1], [-1]])
        boxes = [*(footprints.boxes[placements] + inset)]
        for room in rooms:
            for door, other in design.links[room]:
                if other not in rooms:
                    boxes.append(layout.doorways[door].at + layout.kit.unit / 4 * np.array([[-1], [1]]))
        sections.append(Section(rooms, placements, _instances_in(geometry, np.array(boxes))))
    return sections


def _connected_groups(design: Design, loads: Floats) -> list[list[int]]:
    """Rooms that hang together, with loads that add up to 1 at most: a spanning tree, cut from its leaves inward."""
    parents: dict[int, int | None] = {}
    for root in (design.start, *range(len(design.rooms))):
        if root in parents:
            continue
        parents[root] = None
        queue = [root]
        for room in queue:
            children = [other for _, other in design.links[room] if other not in parents]
            parents.update(dict.fromkeys(children, room))
            queue += children

    branches = {room: [room] for room in parents}
    groups = []
    for room, parent in reversed(parents.items()):
        branch = branches[room]
        if parent is not None and loads[branch].sum() + loads[branches[parent]].sum() <= 1:
            branches[parent] += branch
        else:
            groups.append(sorted(branch))
    return groups[::-1]


def _instances_in(geometry: Geometry, boxes: Floats) -> Ints:
    """Those whose own box meets any of the (N, 2, 3) boxes."""

    def meet(instances: Ints, boxes: Floats) -> Ints:
        lows, highs = geometry.boxes[instances, None, 0], geometry.boxes[instances, None, 1]
        overlaps = np.all((lows <= boxes[:, 1]) & (highs >= boxes[:, 0]), axis=2)
        return instances[np.any(overlaps, axis=1)]

    around_all = np.array([[boxes[:, 0].min(axis=0), boxes[:, 1].max(axis=0)]])
    return meet(meet(np.arange(len(geometry.placed)), around_all), boxes)
