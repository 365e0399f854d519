"""An audit's plans: a picture of each storey's floor, and the drawings that go over it."""

import itertools
from collections.abc import Sequence

import numpy as np
from matplotlib import colormaps
from PIL import Image, ImageColor
from scipy import ndimage

from ..arrays import Floats, Ints
from ..colours import FLOOR, GREEN, INK, MUTED, RED
from ..levels.review.drawing import Drawing, DrawnShape, Text
from ..model.routes import Stretch
from .audit import NO_FINDING, Audit
from .result import COLOURS, MEASURES, MOVE_COLOURS, AuditFinding

PLAN_SIZE = 900
"""The longer side of a plan, in the units of its drawings."""
EXPOSURE_COLOURS = "viridis"
LOCKED_AWAY = "#cdb4e6"
_MOST_PIXELS = 1500
_SOLID = "#59616c"
_OTHER_STOREY = "#737b86"
_LOW_FLOOR = "#bfb49f"
_MARGIN = 0.03
_MOST_DOTS = 400


class StoreyPlans:
    def __init__(self, audit: Audit) -> None:
        self._audit = audit
        mobility = audit.mobility
        self._drawn = np.flatnonzero(audit.is_drawn)
        points = mobility.waypoints.points[self._drawn, :2]
        margin = _MARGIN * np.ptp(points, axis=0).max() + mobility.player.height
        self._low = points.min(axis=0) - margin
        extent = points.max(axis=0) + margin - self._low
        self._scale = PLAN_SIZE / extent.max()
        self.size = extent * self._scale
        self._pixel = mobility.space.cell * np.ceil(extent.max() / mobility.space.cell / _MOST_PIXELS)
        # Pixels lie on cells, or a row of floor would fall between two.
        origin = np.array([mobility.space.grid.origin.real, mobility.space.grid.origin.imag])
        self._low = origin + np.round((self._low - origin) / mobility.space.cell) * mobility.space.cell
        self._shape = tuple(np.ceil(extent / self._pixel).astype(int)[::-1])
        self._tops = [self._top_waypoints(storey) for storey in range(len(audit.storeys))]

    def picture(self, storey: int, shows_exposure: bool = False) -> Image.Image:
        audit = self._audit
        owners, heights = self._tops[storey]
        is_floor = owners >= 0
        pixels = np.empty((*self._shape, 3))
        pixels[:] = _rgb(_SOLID)
        pixels[np.any([other >= 0 for other, _ in self._tops], axis=0)] = _rgb(_OTHER_STOREY)

        # Lower floor is darker, so that steps and ledges show.
        own = owners[is_floor]
        low, high = np.quantile(heights[is_floor], [0.02, 0.98]) if len(own) else (0, 0)
        depths = ((high - heights[is_floor]) / max(high - low, audit.mobility.player.height)).clip(0, 1)[:, None]
        colours = _rgb(FLOOR) + depths * (_rgb(_LOW_FLOOR) - _rgb(FLOOR))
        colours[~audit.is_reached[own]] = _rgb(LOCKED_AWAY)
        if shows_exposure:
            shades = colormaps[EXPOSURE_COLOURS](audit.exposures / max(audit.exposures.max(), 1e-9))[:, :3] * 255
            colours = np.where(audit.is_reached[own, None], shades[own], _rgb(_OTHER_STOREY))
        else:
            tints = np.array([_rgb(COLOURS[one.kind]) for one in audit.result.findings]).reshape(-1, 3)
            is_found = audit.finding_of[own] != NO_FINDING
            colours[is_found] += 0.6 * (tints[audit.finding_of[own[is_found]]] - colours[is_found])
        pixels[is_floor] = colours
        highest = ndimage.maximum_filter(np.where(is_floor, heights, -np.inf), 3)
        pixels[is_floor & (highest - heights > 1.5 * audit.mobility.player.step_height)] *= 0.6
        return Image.fromarray(pixels[::-1].astype(np.uint8))

    def markers(self, storey: int) -> Drawing:
        """With the plan's frame and its scale."""
        result = self._audit.result
        drawing = Drawing(items=[DrawnShape([np.array([[0, 0], self.size])], opacity=0)])
        metres = 10.0 ** np.floor(np.log10(PLAN_SIZE / 4 / self._scale))
        drawing.items.append(
            DrawnShape([np.array([[14, 12], [14 + metres * self._scale, 12]])], stroke="#fff", width=3)
        )
        drawing.items.append(Text(np.array([30 + metres * self._scale + 14, 12]), f"{metres:g} m", 14, "#fff"))
        for marker in result.markers[:_MOST_DOTS]:
            if self.storey_of(marker.position) == storey and marker.kind not in ("start", "goal"):
                ring = self._placed(marker.position) + 4 * _RING
                drawing.items.append(DrawnShape([ring], INK if marker.reached else RED, "#fff", 1))
        ends = [(result.start, "Start", GREEN)]
        ends += [(one.position, "Goal", INK if one.reached else RED) for one in result.markers if one.kind == "goal"]
        for position, text, colour in ends:
            if self.storey_of(position) == storey:
                drawing.badge(self._placed(position), text, colour, 11)
        return drawing

    def finding(self, storey: int, number: int, finding: AuditFinding) -> Drawing:
        """Its badge, and the lines that are always shown."""
        drawing, colour = Drawing(), MUTED if finding.accepted else COLOURS[finding.kind]
        if finding.kind == "way-out" and finding.points is not None:
            own = finding.points[self._audit.storeys.of(finding.points[:, 2]) == storey]
            drawing.items += [DrawnShape([point + 3 * _RING[::3] for point in self._placed(own)], colour)] * bool(
                len(own)
            )
        if self.storey_of(finding.position, finding.kind == "sight-line") != storey:
            return drawing
        at = self._placed(finding.position)
        if finding.kind in MEASURES and finding.points is not None:
            is_sight = finding.kind == "sight-line"
            ends = self._placed(finding.points)
            drawing.items.append(DrawnShape([ends], stroke=colour, width=1.5 if is_sight else 4, is_dashed=is_sight))
            drawing.items.append(
                Text(at + np.array([0, 11]), f"{finding.length or finding.width:.1f} m", 12, colour, True)
            )
            return drawing
        if finding.miss:
            ends = self._placed(np.array([finding.miss.start, finding.miss.end]))
            drawing.items.append(DrawnShape([ends, np.array([ends[1], at])], stroke=colour, width=1.5, is_dashed=True))
            drawing.items.append(DrawnShape([ends], stroke=colour, width=4))
        drawing.badge(at, str(number), colour, 11)
        return drawing

    def route(self, storey: int, points: Floats, stretches: Sequence[Stretch]) -> Drawing:
        """What is on another storey is faint."""
        drawing = Drawing()
        is_here = self._audit.storeys.of(points[:, 2]) == storey
        placed = self._placed(points)
        for stretch in stretches if is_here.any() else ():
            colour = MOVE_COLOURS[stretch.move]
            legs = range(stretch.first, stretch.last)
            for is_shown, run in itertools.groupby(legs, lambda leg: bool(is_here[leg] or is_here[leg + 1])):
                own = list(run)
                line = placed[own[0] : own[-1] + 2]
                shape = DrawnShape([line], "", colour, 3, 1 if is_shown else 0.3, stretch.move == "link")
                drawing.items.append(shape)
            if is_here[stretch.last] and (stretch.move != "walk" or stretch is stretches[-1]):
                way = placed[stretch.last] - placed[stretch.last - 1 if stretch.move == "walk" else stretch.first]
                drawing.arrow(placed[stretch.last], way, colour)
        return drawing

    def storey_of(self, point: Sequence[float], is_eye: bool = False) -> int:
        return int(self._audit.storeys.of(point[2] - is_eye * self._audit.mobility.player.eye_height))

    def _placed(self, points: Floats | Sequence[float]) -> Floats:
        return (np.asarray(points)[..., :2] - self._low) * self._scale

    def _top_waypoints(self, storey: int) -> tuple[Ints, Floats]:
        """For each pixel, the highest waypoint of this storey, or -1; and the height of its floor there."""
        mobility = self._audit.mobility
        own = self._drawn[self._audit.storeys.of(mobility.waypoints.points[self._drawn, 2]) == storey]
        stances = mobility.waypoints.members(own)
        stances = stances[np.argsort(mobility.stances.floors[stances], kind="stable")]
        feet = mobility.stances.points(stances)
        columns, rows = ((feet[:, :2] - self._low) / self._pixel).astype(np.intp).T
        owners = np.full(self._shape, -1)
        heights = np.zeros(self._shape)
        owners[rows, columns] = mobility.waypoints.of[stances]
        heights[rows, columns] = feet[:, 2]

        # The floor goes on to the walls, where the body's middle cannot be.
        is_open = np.ones(self._shape, bool)
        is_walled = mobility.is_walled[stances]
        is_open[rows[is_walled], columns[is_walled]] = False
        reach = 2 * int(mobility.space.radius * mobility.space.cell / self._pixel + 1e-6) + 1
        is_strip = ~ndimage.minimum_filter(is_open, reach) & (owners < 0)
        nearest = tuple(index[is_strip] for index in ndimage.distance_transform_edt(owners < 0, None, False, True))
        owners[is_strip] = owners[nearest]
        heights[is_strip] = heights[nearest]
        return owners, heights


_RING = np.array([[np.cos(turn), np.sin(turn)] for turn in np.arange(12) * np.pi / 6])


def _rgb(colour: str) -> Floats:
    return np.array(ImageColor.getrgb(colour), float)
