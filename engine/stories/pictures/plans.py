"""The level from above, small: the route of a picture's steps, and each guard's round and what they see."""

import itertools
from collections.abc import Iterable, Sequence

import numpy as np
from PIL import Image, ImageDraw

from ...arrays import Floats
from ...colours import BLUE, FLOOR, INK, MUTED, ORANGE, PAPER, RED, SOLID
from ..boards.tableau import Tableau
from ..boards.wording import Wording
from ..pddl.model import doors_among
from ..pddl.world import WorldState
from .lettering import Fonts
from .site import SiteFloor, SiteWay, StorySite

LEGEND = "Blue is the player's route, and orange a shut door."
GUARDS_LEGEND = " A guard walks the red line, and sees all of the red room."
_MOST_IN_DIAGRAM = 250
_MOST_SHOWN_WHOLE = 12
"""Of a level with more rooms, a small plan has only those near the route."""
_OVERSAMPLING = 2
_STOREY = 2.0
_SEEN, _PASSED, _FAR = "#f7bdb7", "#d5e5fa", "#e9ebee"
_BOX = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (0.4, 0.27)


def diagram_of(world: WorldState, start: str) -> StorySite | None:
    """For a level of rooms that has not been built: a box for each room."""
    from ...graph_layout import spread

    pairs = sorted({tuple(sorted(pair)) for pair in doors_among(world.facts)})
    rooms = list(dict.fromkeys([start, *itertools.chain(*pairs)]))
    if not pairs or len(rooms) > _MOST_IN_DIAGRAM:
        return None
    points = spread(len(rooms), [(rooms.index(first), rooms.index(second)) for first, second in pairs], 0)
    spots = {room: (x, y, 0.0) for room, (x, y) in zip(rooms, points.tolist(), strict=True)}
    ways = (SiteWay((first, second), (spots[first], spots[second])) for first, second in pairs)
    floors = (SiteFloor(room, 0, tuple(map(tuple, (_BOX + spot[:2]).tolist()))) for room, spot in spots.items())
    return StorySite(spots, tuple(ways), tuple(floors))


class RoutePlan:
    def __init__(self, site: StorySite, wording: Wording, fonts: Fonts) -> None:
        self._site = site
        self._wording = wording
        self._fonts = fonts

    def inset(self, size: tuple[int, int], route: Sequence[str], now: Tableau) -> Image.Image:
        """`route` has the rooms passed, and ends with the player's."""
        site, near = self._site, set(route)
        near.update(end for way in site.ways if not set(route[-1:]).isdisjoint(way.ends) for end in way.ends)
        shown = site.rooms if len(site.rooms) <= _MOST_SHOWN_WHOLE else near
        guarded = [room for _, room, _ in _guards(now) if room in near]
        return self._drawn(size, shown, route, now, [*route[-1:], *route[:1], *guarded], size[1] / 13)

    def whole(self, size: tuple[int, int], route: Sequence[str], now: Tableau) -> Image.Image:
        """At the start, with the whole story's route."""
        return self._drawn(size, self._site.rooms, route, now, list(self._site.rooms), size[1] / 42, is_whole=True)

    def _drawn(
        self,
        size: tuple[int, int],
        shown: Iterable[str],
        route: Sequence[str],
        now: Tableau,
        named: Sequence[str],
        letter: float,
        is_whole: bool = False,
    ) -> Image.Image:
        site, shown = self._site, set(shown)
        route = [room for room in route if room in site.rooms]
        points = [point for floor in site.floors if floor.place in shown for point in floor.outline]
        points += [point[:2] for room in shown & site.rooms.keys() for point in [site.rooms[room]]]
        points += [point[:2] for pair in itertools.pairwise(route) for point in site.line(*pair)]
        sheet = _Sheet(size, np.array(points or [(0, 0)]), letter)
        guards = [guard for guard in _guards(now) if guard[1] in site.rooms]
        heights = [site.rooms[room][2] for room in (site.rooms if is_whole else route)]
        self._draw_floors(
            sheet, heights, set(route), {room for _, room, _ in guards}, site.rooms.get("".join(route[-1:]))
        )
        for _, _, patrol in guards:
            for pair in {tuple(sorted(pair)) for pair in itertools.pairwise([*patrol, patrol[0]])}:
                sheet.line(site.line(*pair) if pair[0] != pair[1] else (), RED, 0.2, aside=0.3)
        for pair in itertools.pairwise(route):
            sheet.line(site.line(*pair) if pair[0] != pair[1] else (), BLUE, 0.26, has_arrow=True)
        for fact in now.world.facts:
            if fact[0] in ("locked", "barred", "walled") and (way := site.way(*fact[1:])):
                doors = [door.at for door in way.doors.values()] or [
                    np.mean(way.line[(len(way.line) - 1) // 2 :][:2], axis=0)
                ]
                sheet.disc(doors[-1], ORANGE, 0.3)
        for _, room, _ in guards:
            sheet.disc(site.rooms[room], RED, 0.45, aside=0.75)
        for room in route[:1] if is_whole else route[-1:]:
            sheet.disc(site.rooms[room], BLUE, 0.45)
        for room in dict.fromkeys(named):
            if room in site.rooms:
                sheet.label(site.rooms[room], self._wording.tag(room), self._fonts)
        for name, room, _ in guards if is_whole else ():
            sheet.label(site.rooms[room], self._wording.tag(name), self._fonts, RED)
        return sheet.finished()

    def _draw_floors(
        self, sheet: "_Sheet", heights: list[float], passed: set[str], seen: set[str], here: Sequence[float] | None
    ) -> None:
        """Storeys that the route is not on are faint, and the player's own lies on top."""
        site, level = self._site, here[2] if here else 0
        for way in site.ways:
            sheet.line(way.line, SOLID, 0.3)
        for floor in sorted(
            site.floors, key=lambda floor: (-round(abs(floor.height - level) / _STOREY), bool(floor.place))
        ):
            if all(abs(floor.height - height) > _STOREY * site.scale for height in heights):
                sheet.shape(floor.outline, _FAR, _FAR)
            else:
                fill = _SEEN if floor.place in seen else _PASSED if floor.place in passed else FLOOR
                sheet.shape(floor.outline, fill, MUTED if floor.place else SOLID)


def _guards(now: Tableau) -> list[tuple[str, str, tuple[str, ...]]]:
    """The name, room and patrol of each who is on their feet."""
    clock = now.world.level.clock
    guards = clock.guards if clock else ()
    return [(one.name, now.place_of(one.name), one.patrol) for one in guards if one.name not in now.down]


class _Sheet:
    """Widths and radii are in letters."""

    def __init__(self, size: tuple[int, int], points: Floats, letter: float) -> None:
        self._size = np.array(size) * _OVERSAMPLING
        self._letter = letter * _OVERSAMPLING
        self._image = Image.new("RGB", tuple(self._size.tolist()), PAPER)
        self._pen = ImageDraw.Draw(self._image)
        self._middle = (points.min(axis=0) + points.max(axis=0)) / 2
        self._zoom = float(((self._size - 1.6 * self._letter) / np.ptp(points, axis=0).clip(1e-3)).min())
        self._labels: list[Floats] = []

    def _pixels(self, points: Sequence) -> Floats:
        return self._size / 2 + (np.array(points)[..., :2] - self._middle) * (self._zoom, -self._zoom)

    def shape(self, outline: Sequence, fill: str, edge: str) -> None:
        if len(outline) > 2:
            self._pen.polygon(self._pixels(outline).ravel().tolist(), fill, edge, _OVERSAMPLING)

    def line(self, points: Sequence, colour: str, width: float, aside: float = 0, has_arrow: bool = False) -> None:
        if len(points) < 2:
            return
        pixels = self._pixels(points) + aside * self._letter
        self._pen.line(pixels.ravel().tolist(), colour, round(width * self._letter), "curve")
        if has_arrow:
            legs = np.diff(pixels, axis=0) @ (1, 1j)
            longest = int(np.abs(legs).argmax())
            along = 0.5 * self._letter * np.exp(1j * np.angle(legs[longest]))
            corners = (
                complex(*pixels[longest]) + 0.62 * legs[longest] + along * np.array([1, -0.6 + 0.85j, -0.6 - 0.85j])
            )
            self._pen.polygon([(one.real, one.imag) for one in corners], colour)

    def disc(self, point: Sequence[float], colour: str, radius: float, aside: float = 0) -> None:
        x, y = self._pixels(point) + np.array([aside * self._letter, 0])
        self._pen.circle((x, y), radius * self._letter, colour, PAPER, _OVERSAMPLING)

    def label(self, point: Sequence[float], text: str, fonts: Fonts, colour: str = INK) -> None:
        """Above the point or below it, and not at all where other labels are."""
        letter, text = round(self._letter), text if len(text) <= 24 else f"{text[:23]}…"
        size, at = np.array([fonts.width(text, letter) + 0.3 * letter, 1.15 * letter]), self._pixels(point)
        for rise in (-1.15, 1.15, -2.3, 2.3):
            corner = np.clip(at + np.array([0, rise * letter]) - size / 2, 0, self._size - size)
            box = np.array([corner, corner + size])
            if all(((box[0] >= other[1] - 1) | (other[0] >= box[1] - 1)).any() for other in self._labels):
                self._labels.append(box)
                ImageDraw.Draw(self._image, "RGBA").rectangle(box.ravel().tolist(), "#ffffffb0")
                fonts.write(self._pen, (corner[0] + 0.15 * letter, corner[1] + 0.9 * letter), text, letter, colour)
                return

    def finished(self) -> Image.Image:
        self._pen.rectangle((0, 0, *(self._size - 1).tolist()), outline=INK, width=_OVERSAMPLING)
        return self._image.reduce(_OVERSAMPLING)
