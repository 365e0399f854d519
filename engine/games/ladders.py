"""A layout's ladders, lifts and hatches as links. The link takes over the lock of its passage."""

import dataclasses
from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from ..levels.walking.climbing import is_climbed, may_be_climbed
from ..model.layout import Layout
from ..model.markers import DOOR_KINDS, Marker
from ..model.transforms import yawed
from .assembly import Actor, Assembly
from .player import Player
from .vocabulary import LINK_END, door_name, label_of


def link_through(layout: Layout, number: int, places: Sequence[Floats]) -> list[Actor]:
    """Two markers, at these places in the passage's two rooms. The first leads to the second."""
    door = layout.design.doors[number]
    first, second = (1, 0) if door.locks[0] is None else (0, 1)
    forth, back = door.locks[first], door.locks[second]
    if forth is None:
        return []
    entry, exit_ = (
        Marker.at("link", door_name(door, noun), yawed(0, places[end]), room=layout.design.rooms[door.ends[end]].id)
        for end, noun in ((first, "link"), (second, "link_end"))
    )
    link = dataclasses.replace(entry, label=label_of(forth), to=exit_.name, two_way=back is not None, door=number)
    return [Actor(link, locks=(forth, back)), Actor(dataclasses.replace(exit_, kind="socket", label=LINK_END))]


def without_doors_at(actors: Sequence[Actor], layout: Layout, doors: Sequence[int], player: Player) -> list[Actor]:
    sills = np.reshape([layout.doorways[door].at for door in doors], (-1, 3))

    def stands_there(marker: Marker) -> bool:
        return marker.kind in DOOR_KINDS and bool((np.abs(sills - marker.position).max(axis=1) < player.radius).any())

    return [actor for actor in actors if not stands_there(actor.marker)]


def with_ladders(assembly: Assembly, layout: Layout, player: Player) -> Assembly:
    """For Play, which has no navmesh to say where each room's floor is. Each end is just inside its doorway."""
    if not may_be_climbed(layout):
        return assembly
    climbed = [door for door in range(len(layout.design.doors)) if is_climbed(layout, door, player.floors())]
    actors = without_doors_at(assembly.actors, layout, climbed, player)
    for door in climbed:
        places = [_inside(layout, end, door, player) for end in layout.design.doors[door].ends]
        actors += link_through(layout, door, places)
    return dataclasses.replace(assembly, actors=tuple(actors))


def _inside(layout: Layout, room: int, door: int, player: Player) -> Floats:
    doorway, placement = layout.doorway(room, door), layout.placements[room]
    if doorway.is_upright:
        return doorway.at - 1.5 * player.radius * doorway.outward
    sills = [one.position[2] for one in placement.module.connectors if abs(one.frame[2, 0]) < 0.5]
    return np.append(doorway.at[:2], placement.matrix[2, 3] + min(sills, default=placement.module.box[0, 2]))
