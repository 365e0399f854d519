"""A room's furniture, by the wishes of its purpose."""

import math
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ..fitting.furniture import Furniture
from ..fitting.tile_set import TileSet
from ..purposes import Purpose, way_of_standing
from .clearance import Block
from .room import Pose, RoomInProgress, askew
from .walls_of_rooms import WallRun

# Lengths are metres to a person.
_MEDIUM_ROOM = 50.0
"""The area that the numbers of a purpose are for."""
_FEWEST_THINGS = 6
"""In such a room. Where a kit has too little of what a purpose wants, other things make that up."""
_AISLE = 0.75
_ROW_GAP = 0.6
_BULKY = 2.8
"""Half as many of a larger thing fill a room."""
_SMALL = 0.95
"""The width and the height up to which a dish or a candle goes on a table."""
_FLATTEST = 0.3
"""A rug that is lower than this is walked over."""
_HEAP_STEP = 0.3
_HEAP_REACH = 1.4
"""In cells, from its corner."""
_MUCH_SMALLER = 0.75
"""Once a heap has no space for a thing, only one of this share of its width is tried."""
_TRIES_IN_THE_MIDDLE = 120
_LITTLE_THINGS = ("dish", "book", "treasure")
_NOT_FOR_FILLING = ("bed", "throne", "altar", "tomb", "chest", "treasure", "rug", "well", "seat", "table", "book")


class Catalogue:
    """A kit's furniture by what it is."""

    def __init__(self, tiles: TileSet) -> None:
        self._all = tiles.furniture
        self._by_thing: dict[str, list[Furniture]] = defaultdict(list)
        for item in tiles.furniture:
            self._by_thing[item.thing].append(item)
        small = _SMALL * tiles.fit.metre
        standing = [one for one in (*tiles.furniture, *tiles.lights) if one.mount == "floor" and max(one.size) < small]
        self.for_tables = [one for one in standing if one.thing in _LITTLE_THINGS[:2] or one in tiles.lights]
        self.floor_lights = [one for one in tiles.lights if one.mount == "floor"]
        self.fillers = [one for one in tiles.furniture if one.mount == "floor" and one.thing not in _NOT_FOR_FILLING]
        self.wall_fillers = [one for one in tiles.furniture if one.mount == "wall" and not one.thing]

    def of(self, things: Iterable[str]) -> list[Furniture]:
        """For the first of these that the kit has."""
        for thing in things:
            if found := self._by_thing.get(thing) or [
                one for one in self._all if thing in one.words or thing == one.prop.name.lower()
            ]:
                return found
        return []


class Furnisher:
    def __init__(self, room: RoomInProgress, catalogue: Catalogue, rng: random.Random) -> None:
        self._room = room
        self._catalogue = catalogue
        self._rng = rng
        self._count = 0

    def furnish(self, purpose: Purpose, density: float, way_in: Pose | None) -> None:
        """With a `density` of 1, a medium room gets the purpose's own numbers."""
        share = density * math.sqrt(self._room.area / _MEDIUM_ROOM)
        for wish in purpose.wishes if density else ():
            items = self._catalogue.of(wish.things)
            if items and wish.is_showpiece:
                self._add_showpiece(items, way_in)
            elif items:
                self._grant(items, self._rounded(wish.number * share, at_least=density >= 0.5))
        if not purpose.gets:
            return
        for _ in range(self._rounded(_FEWEST_THINGS * share)):
            if self._catalogue.fillers and self._count < _FEWEST_THINGS * share:
                self._add_anywhere(self._one_of(self._catalogue.fillers))
        for items, count in ((self._catalogue.wall_fillers, 4), (self._catalogue.floor_lights, 1.5)):
            for _ in range(self._rounded(count * share) if items else 0):
                self._add_anywhere(self._one_of(items))

    def _rounded(self, count: float, at_least: bool = False) -> int:
        return max(int(count + self._rng.random()), int(at_least))

    def _one_of(self, items: Sequence[Furniture]) -> Furniture:
        return self._rng.choices(items, [item.prop.weight for item in items])[0]

    def _grant(self, items: list[Furniture], count: int) -> None:
        if not count:
            return
        first = self._one_of(items)
        stands = way_of_standing(first.thing)
        if first.thing == "rug":
            self._add_rug(first)
        elif stands == "row" or first.mount == "wall":
            self._add_rows(first, items, count)
        elif stands == "heap":
            self._add_heaps(items, count)
        else:
            for item in (first, *(self._one_of(items) for _ in range(count - 1))):
                if stands != "middle" or not self._add_in_the_middle(item):
                    self._add_anywhere(item)

    def _put_first(self, item: Furniture, poses: Iterable[Pose | None], margin: float = 0.0) -> Pose | None:
        pose = next((pose for pose in poses if pose and self._room.fits(item, pose, margin)), None)
        if pose:
            self._room.put(item, pose)
            self._count += item.mount == "floor"
            if item.has_clear_top and item.thing in ("table", "altar"):
                self._lay_table(item, pose)
        return pose

    def _add_showpiece(self, items: list[Furniture], way_in: Pose | None) -> None:
        """The largest, against the far wall and in line with the way in."""
        room = self._room
        item = max(
            items,
            key=lambda one: (one.mount == "floor", one.prop.weight, "gold" in one.words, round(math.prod(one.size), 1)),
        )
        way_in = way_in or Pose(room.hub, 1j)

        def off_line(pose: Pose) -> tuple[bool, float]:
            offset = (pose.at - way_in.at) / way_in.facing
            return offset.real <= 0, abs(offset.imag) - 0.3 * offset.real

        far = [run for run in room.runs if run.inward == -way_in.facing]
        poses = [
            pose for run in far for one in room.distances_along(run, 0.1) if (pose := room.along_wall(item, run, one))
        ]
        free = (Pose(point, -way_in.facing) for point in room.floor_points() if item.mount == "floor")
        if pose := self._put_first(item, [*sorted(poses, key=off_line), *sorted(free, key=off_line)]):
            # Nothing may hide it, nor crowd it.
            ahead, margin = pose.at + pose.facing * room.metre, item.size[0] / 2 + _AISLE * room.metre
            room.space.ways.append(Block.around(pose.at, ahead, margin, 0, item.high[2]))

    def _add_rows(self, first: Furniture, items: list[Furniture], count: int) -> None:
        """Alike and evenly spaced, a wall at a time. What does not fit is tried with another of its kind."""
        room, item = self._room, first
        if first.mount == "floor" and max(first.size) > _BULKY * room.metre:
            count = (count + 1) // 2
        for run in sorted(room.runs, key=lambda run: -len(run.edges) * self._rng.uniform(0.6, 1)):
            cell = room.tiles.grid.cell
            each_bay = max(int(cell / (item.size[0] + _ROW_GAP * room.metre)), 1) if item.mount == "floor" else 1
            places = [(one + 0.5) * cell / min(each_bay, 2) for one in range(len(run.edges) * min(each_bay, 2))]
            for distance in places:
                nudges = (0.0, 0.25 * room.metre, -0.25 * room.metre, 0.5 * room.metre, -0.5 * room.metre)
                if count > 0 and self._put_first(item, (room.along_wall(item, run, distance + one) for one in nudges)):
                    count -= 1
            if count <= 0:
                return
            item = first if first.thing in ("banner", "statue") else self._one_of(items)

    def _add_heaps(self, items: list[Furniture], count: int) -> None:
        """Up to four together, as near to a corner as they fit."""
        room = self._room
        corners = [(run, end) for run in room.runs for end in (0, 1)]
        self._rng.shuffle(corners)
        for start, (run, end) in zip(range(0, count, 4), corners, strict=False):
            corner = run.at(end * len(run.edges))
            # The walls that meet there, and whether each ends or begins at it.
            walls = [(one, far) for one in room.runs for far in (0, 1) if one.at(far * len(one.edges)) == corner]
            heap = [self._one_of(items) for _ in range(min(4, count - start))]
            too_wide = math.inf
            for item in sorted(heap, key=lambda one: -one.size[0]):
                if item.size[0] < too_wide and not self._put_first(item, self._from_corner(item, walls)):
                    too_wide = _MUCH_SMALLER * item.size[0]

    def _from_corner(self, item: Furniture, walls: list[tuple[WallRun, int]]) -> Iterator[Pose | None]:
        room, cell = self._room, self._room.tiles.grid.cell
        away = room.tiles.half_thickness + 0.6 * item.size[0]
        while away < _HEAP_REACH * cell:
            for run, is_far in walls:
                distance = len(run.edges) * cell - away if is_far else away
                # Most places are plainly taken, which is quicker to see than whether the item fits.
                if room.is_bare_at(run, distance, item):
                    pose = room.along_wall(item, run, distance)
                    yield pose and self._loosely(item, pose)
            away += _HEAP_STEP * room.metre

    def _loosely(self, item: Furniture, pose: Pose) -> Pose:
        """A little off the wall and askew, as things are put down."""
        if item.mount != "floor" or way_of_standing(item.thing) == "row":
            return pose
        slack = 0.1 * max(item.size[:2])
        return askew(pose._replace(at=pose.at + pose.facing * slack), self._rng, 10)

    def _add_anywhere(self, item: Furniture) -> None:
        room = self._room

        def poses() -> Iterator[Pose | None]:
            for _ in range(12):
                run: WallRun = self._rng.choices(room.runs, [len(run.edges) for run in room.runs])[0]
                pose = room.along_wall(item, run, self._rng.random() * len(run.edges) * room.tiles.grid.cell)
                yield self._loosely(item, pose) if pose and item.thing in ("bones", "rubble", "book", "") else pose

        self._put_first(item, poses())

    def _add_in_the_middle(self, item: Furniture) -> bool:
        room = self._room
        points = sorted(room.floor_points(), key=lambda point: abs(point - room.hub) + self._rng.random())
        facings = self._rng.sample([1 + 0j, 1j], 2)
        poses = (Pose(point, facing) for point in points[:_TRIES_IN_THE_MIDDLE] for facing in facings)
        pose = self._put_first(item, poses, _AISLE * room.metre)
        if pose and item.thing == "table" and (seats := self._catalogue.of(["seat"])):
            self._add_seats(self._one_of(seats), item, pose)
        return pose is not None

    def _add_seats(self, seat: Furniture, table: Furniture, pose: Pose) -> None:
        count = max(int(table.size[0] / (1.5 * seat.size[0])), 1)
        for side in (pose.facing, -pose.facing):
            for one in range(count):
                along = side * 1j * table.size[0] * ((one + 0.5) / count - 0.5)
                at = pose.at + along + side * (table.size[1] / 2 + 0.65 * seat.size[1])
                if self._rng.random() < 0.8:
                    self._put_first(seat, [askew(Pose(at, -side), self._rng, 12)])

    def _lay_table(self, table: Furniture, pose: Pose) -> None:
        items = [one for one in self._catalogue.for_tables if max(one.size[:2]) < 0.7 * min(table.size[:2])]
        count = max(int(table.size[0] / self._room.metre), 1)
        for one in range(count if items else 0):
            item = self._one_of(items)
            at = pose.at + pose.facing * 1j * table.size[0] * ((one + 0.5) / count - 0.5)
            own = askew(Pose(at, pose.facing, table.high[2]), self._rng, 180)
            self._room.put(item, own, item.thing or "candle")

    def _add_rug(self, rug: Furniture) -> None:
        """It lies where one walks."""
        room = self._room
        for facing in self._rng.sample([1 + 0j, 1j], 2) if rug.size[2] < _FLATTEST * room.metre else ():
            block = room.block_of(rug, Pose(room.hub, facing))
            if not block.meets_any(room.space.walls) and not block.meets_any(room.space.things):
                room.put(rug, Pose(room.hub, facing))
                return
