"""Where the player can stand: the whole body is clear, and there is floor under its middle."""

import math
from functools import cached_property

import numpy as np

from ...arrays import Floats, Ints, Mask
from ...progress import silent
from ...threads import mapped
from ..navigation.navmesh import NO_GATE
from .obstacles import DEADLY, Obstacles
from .space import SKY, BodySpace

_WIDEST_CRACK = 1.25
"""In radii. A round foot sinks into such a gap by a fifth of its radius."""
_FARTHEST_ROOM = 3.5
"""In heights of the player: the most clearance that is told apart."""
EAST, NORTH, WEST, SOUTH = range(4)


class Stances:
    """Each array has an entry for each span of the space. A stance is a span that is firm.

    floors  (N + 1,)    the height of what is under the body's middle
    is_firm (N + 1,)
    gates   (N + 1,)    the door that a body there is in, NO_GATE or DEADLY
    links   (4, N + 1)  the stance one step to the east, north, west and south
    """

    def __init__(self, space: BodySpace, obstacles: Obstacles) -> None:
        self.space = space
        self.obstacles = obstacles
        self.none = space.none
        self.offsets = (1, space.grid.width, -1, -space.grid.width)
        columns = space.columns
        solids = space.solids_under(np.arange(self.none + 1))
        self.floors = np.where(solids >= 0, columns.highs[solids], np.int32(-SKY))

        # On stairs and slopes, the rim of the body rests higher than the floor under its middle.
        self._rise_a_cell = math.ceil(space.cell * math.tan(math.radians(space.player.slope)) / space.tick)
        hang = space.rests - self.floors
        is_gentle = (solids >= 0) & (self.floors - columns.walkable[solids] <= space.step)
        self.is_firm = is_gentle & (hang <= space.step + self._rise_a_cell * space.radius)
        self.is_firm[-1] = False

        self.links = np.full((4, self.none + 1), self.none, np.int32)
        mapped(self._link, (EAST, NORTH), silent, "")
        self._drop_hanging(hang)
        self._bridge_cracks()
        self.gates = np.full(self.none + 1, NO_GATE, np.int32)
        if obstacles.gates or obstacles.hazards:
            firm = np.flatnonzero(self.is_firm)
            hang = space.rests[firm] - self.floors[firm]
            self.gates[firm] = obstacles.met(self.points(firm), hang * space.tick)
        self._keep(self.gates != DEADLY)

    def points(self, stances: Ints) -> Floats:
        """(N, 3): the feet."""
        return self.space.points(self.space.cells[stances], self.floors[stances])

    def _keep(self, is_kept: Mask) -> None:
        """The others are no longer stances, and nothing is linked to them."""
        self.is_firm &= is_kept
        for side in (EAST, NORTH):
            link = self.links[side]
            is_joined = self.is_firm & self.is_firm[link]
            is_joined &= np.abs(self.floors[link] - self.floors) <= self.space.step + self._rise_a_cell // 4
            link[~is_joined] = self.none
            self.links[side + 2] = self.none
            joined = np.flatnonzero(is_joined)
            self.links[side + 2, link[joined]] = joined

    @cached_property
    def is_edge(self) -> Mask:
        """Whether a wall, a drop or a hazard is one step away."""
        return self.is_firm & (self.links == self.none).any(axis=0)

    def clearances(self, is_wanted: Mask) -> Ints:
        """How many cells each of these stances is from an edge. It is a breadth-first search, by turns diagonal."""
        most = math.ceil(_FARTHEST_ROOM * self.space.player.height / self.space.cell)
        clearances = np.where(is_wanted, np.int16(most), np.int16(0))
        front = np.flatnonzero(self.is_edge & is_wanted)
        clearances[front] = 0
        for distance in range(1, most):
            beside = self.links[:, front]
            if distance % 2 == 0:
                beside = np.concatenate([beside, *(self.links[side - 1, beside[side]][None] for side in range(4))])
            beside = beside.ravel()
            front = np.unique(beside[clearances[beside] > distance])
            clearances[front] = distance
        return clearances

    def _link(self, side: int) -> None:
        space = self.space
        rests, ceilings = space.rests[:-1], space.ceilings[:-1]
        # A step may be higher than the headroom, but never leads through a ceiling.
        highest = np.minimum(rests + space.step, ceilings - space.headroom)
        other, _ = space.at(space.cells[:-1] + self.offsets[side], highest)
        is_joined = (space.rests[other] <= highest) & (space.rests[other] >= rests - space.step)
        joined = np.flatnonzero(is_joined & (space.ceilings[other] - rests >= space.headroom))
        self.links[side, joined] = other[joined]

    def _drop_hanging(self, hang: Ints) -> None:
        """Beside a ledge, the rim alone holds the body up. On a stair, some way leads down to the floor's height."""
        space = self.space
        hanging = np.flatnonzero(self.is_firm & (hang > space.step))
        lowest = space.rests[hanging]
        for link in self.links[:2]:
            back = np.full(self.none + 1, self.none, np.int32)
            back[link] = np.arange(self.none + 1)
            back[-1] = self.none
            for way in (link, back):
                onward = hanging
                for _ in range(2 * space.radius + 1):
                    onward = np.where(way[onward] == self.none, onward, way[onward])
                lowest = np.minimum(lowest, space.rests[onward])
        self.is_firm[hanging] = lowest - self.floors[hanging] <= space.step

    def _bridge_cracks(self) -> None:
        """A foot spans a crack or a bevel that has firm floor on both sides."""
        space = self.space
        # Each side's floor also fills a cell that it only touches.
        widest = int(_WIDEST_CRACK * space.player.radius / space.cell + 1e-6) - 2
        for link in self.links[:2]:
            brinks = np.flatnonzero(self.is_firm & ~self.is_firm[link] & (link != self.none))
            crossed = link[brinks][None]
            for _ in range(widest):
                beyond = link[crossed[-1]]
                near, far = self.floors[brinks], self.floors[beyond]
                spans = self.is_firm[beyond] & (np.abs(far - near) <= space.step)
                bridges = crossed[:, spans]
                self.floors[bridges] = np.maximum(self.floors[bridges], np.minimum(near, far)[spans])
                self.is_firm[bridges] = True
                goes_on = ~self.is_firm[beyond] & (beyond != self.none)
                brinks = brinks[goes_on]
                crossed = np.vstack([crossed, beyond])[:, goes_on]
