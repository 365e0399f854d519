"""A dungeon as the site of a story."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

import shapely

from ...arrays import vector
from ...maps.model import polygons_of
from ...model.layout import Layout
from ...stories.boards.model import Art, Point
from ...stories.pictures.site import SiteDoor, SiteFloor, SiteWay, StorySite
from ...stories.rooms.names import numbered_room, things_in
from ..walking.footprints import Footprints
from ..walking.rooms import RoomFloor
from .sets import Sets

SETS_FOLDER = "sets"
_FIGURE_EYES = 1.6
"""The eye height of a bundled figure."""


class Scenery:
    def __init__(self, layout: Layout, floors: list[RoomFloor], eye_height: float = _FIGURE_EYES) -> None:
        self._layout = layout
        self._floors = floors
        self._scale = eye_height / _FIGURE_EYES

    def site(self, names: Sequence[str], visited: Collection[str], folder: Path) -> StorySite:
        """`names` has the story's name for each room. Sets are written into the folder for the `visited` ones."""
        layout, sets = self._layout, dict[str, Art]()
        writer = Sets(layout)
        for room, name in enumerate(names):
            if name in visited:
                sets[name] = Art(gltf=f"{SETS_FOLDER}/{numbered_room(room)}.glb")
                writer.write_room(room, folder / sets[name].gltf)
        rooms = {name: vector(floor.spots[0]) for name, floor in zip(names, self._floors, strict=True)}
        spots = {
            thing.name: vector(floor.spots[thing.place])
            for room, floor in enumerate(self._floors)
            for thing in things_in(layout.design, room)
        }
        ways = tuple(self._way(door, names, rooms) for door in range(len(layout.design.doors)))
        return StorySite(rooms, ways, tuple(self._plan(names)), spots, sets, self._scale)

    def _way(self, door: int, names: Sequence[str], rooms: Mapping[str, Point]) -> SiteWay:
        layout = self._layout
        first, second = ends = layout.design.doors[door].ends
        joints = [layout.joints[joint] for joint in layout.passages[door]]
        line = [rooms[names[first]]]
        for number, joint in enumerate(joints):
            line.append(vector(layout.opening(joint).at))
            if number + 1 < len(joints):
                line.append((*vector(layout.placements[joint.second].centre)[:2], line[-1][2]))
        doorways = {names[room]: layout.doorway(room, door) for room in ends}
        doors = {
            name: SiteDoor(vector(one.at), round(one.heading, 2)) for name, one in doorways.items() if one.is_upright
        }
        return SiteWay((names[first], names[second]), (*line, rooms[names[second]]), doors)

    def _plan(self, names: Sequence[str]) -> Iterator[SiteFloor]:
        layout = self._layout
        for placement, shape in zip(layout.placements, Footprints(layout).shapes, strict=True):
            room = placement.node
            height = placement.box[0, 2] if room is None else self._floors[room].spots[0, 2]
            for polygon in polygons_of(shapely.simplify(shape, 0.05)) if placement.module.role != "cap" else ():
                outline = tuple(map(tuple, shapely.get_coordinates(polygon.exterior).round(2).tolist()))
                yield SiteFloor("" if room is None else names[room], round(float(height), 2), outline)
