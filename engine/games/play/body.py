"""The player's body among triangles: an upright cylinder that walls stop, and that steps, jumps and falls."""

import math

import numpy as np

from ...arrays import Floats
from ...meshes.cutting import between, normals_of
from ...meshes.nearby import NearbyTriangles
from ..player import Player

# In heights of the player, and seconds.
WALKING, RUNNING = 2.2, 4.0
_GRAVITY = 5.45
"""9.8 m/s² for a person."""
_FASTEST_FALL = 20.0
_HEAD_SLACK = 0.99
"""Of the player's height, so that a lintel of just that height is passed."""
_KEPT_AROUND = 4.0
"""In radii: how far the body may go before the triangles near it are fetched again."""
_PUSHES = 4
_SOLE = 0.6 * np.append(0, np.exp(2j * np.pi * np.arange(8) / 8)) + 1e-4 * (1 + 2j)
"""In radii: the places at which the floor is felt for. They are a little off, so that none lies on a seam."""
NO_WALLS = np.empty((0, 2), complex)


class Surroundings:
    """What is in the way at a place. Places in plan are complex numbers."""

    def __init__(self, solids: NearbyTriangles, player: Player) -> None:
        self.solids = solids
        self._player = player
        self._least_up = math.cos(math.radians(player.slope)) - 1e-4
        self._centre = np.full(3, np.inf)
        self._triangles: Floats = np.empty((0, 3, 3))
        self._lows = self._highs = np.empty((3, 0))

    def walls(self, feet: Floats, reach: float = 1.6, step: float = math.inf) -> np.ndarray:
        """(N, 2): the ends of every edge that is between the player's knees and head, within this many radii."""
        player = self._player
        low, high = feet[2] + min(step, player.step_height) + 1e-3, feet[2] + _HEAD_SLACK * player.height
        near = self._near(feet, reach * player.radius, low, high)
        if not len(near):
            return NO_WALLS
        cut = between(near, 2, low, high)
        corners = cut[..., 0] + 1j * cut[..., 1]
        return corners[:, [[0, 1], [1, 2], [2, 0]]].reshape(-1, 2)

    def floor(self, feet: Floats, depth: float, step: float = math.inf) -> float | None:
        """The highest that is no more than a step above the feet, and no more than `depth` below them."""
        top = feet[2] + min(step, self._player.step_height) + 1e-3
        heights, is_gentle = self._crossings(feet, feet[2] - depth, top)
        # What is too steep to climb still holds up one who stands on it.
        heights = np.where(is_gentle, heights, np.minimum(heights, feet[2]))
        return float(heights.max()) if len(heights) else None

    def has_headroom(self, feet: Floats) -> bool:
        player = self._player
        return not len(
            self._crossings(feet, feet[2] + player.step_height + 2e-3, feet[2] + _HEAD_SLACK * player.height)[0]
        )

    def ceiling(self, feet: Floats, rise: float) -> float:
        """How high the feet can get, up to `rise` above where they are."""
        head = feet[2] + _HEAD_SLACK * self._player.height
        return feet[2] + float(
            self._crossings(feet, head, head + rise + 1e-3)[0].min(initial=head + rise + 1e-3) - head - 1e-3
        )

    def _crossings(self, feet: Floats, low: float, high: float) -> tuple[Floats, Floats]:
        """The heights in this range at which faces cross the sole's places, and whether each is gentle enough."""
        near = self._near(feet, self._player.radius, low, high)
        normals = normals_of(near)
        corners = near[..., 0] + 1j * near[..., 1]
        offsets = (complex(*feet[:2]) + self._player.radius * _SOLE)[:, None, None] - corners
        sides = ((corners[:, [1, 2, 0]] - corners).conj() * offsets).imag
        place, face = np.nonzero((sides * normals[:, 2:] > 0).all(axis=2))
        normals, offsets = normals[face], offsets[place, face, 0]
        heights = near[face, 0, 2] - (normals[:, 0] * offsets.real + normals[:, 1] * offsets.imag) / normals[:, 2]
        is_gentle = np.abs(normals[:, 2]) >= self._least_up * np.linalg.norm(normals, axis=1)
        is_in_range = (heights >= low) & (heights <= high)
        return heights[is_in_range], is_gentle[is_in_range]

    def _near(self, feet: Floats, reach: float, low: float, high: float) -> Floats:
        kept = _KEPT_AROUND * self._player.radius
        if np.abs(feet - self._centre).max() > kept:
            self._centre = feet.copy()
            around = kept + np.array([kept] * 2 + [self._player.height])
            self._triangles = self.solids.within(feet - around, feet + around)
            corners = np.ascontiguousarray(self._triangles.transpose(1, 2, 0))
            self._lows, self._highs = corners.min(axis=0), corners.max(axis=0)
        x, y, _ = feet.tolist()
        least, most = np.array([[x - reach, y - reach, low], [x + reach, y + reach, high]])[..., None]
        return self._triangles[((self._lows <= most) & (self._highs >= least)).all(axis=0)]


class Body:
    def __init__(self, surroundings: Surroundings, player: Player, feet: Floats) -> None:
        self.feet = np.array(feet, float)
        self.falling = 0.0
        """How fast, in metres a second. It is below 0 on the way up."""
        self.is_aloft = False
        self.deepest_fall = 0.0
        self._surroundings = surroundings
        self._player = player
        self._take_off = float(self.feet[2])
        self._highest_ledge = math.inf
        # Gravity is such that a jump at a run is as high and as long as the artist says.
        seconds = player.jump_stride / (RUNNING * player.height)
        self._gravity = max(8 * player.jump_height / seconds**2, _GRAVITY * player.height)
        self._jump_speed = math.sqrt(2 * self._gravity * player.jump_height)

    def speed(self, is_running: bool) -> float:
        player = self._player
        if not self.is_aloft or not player.jump_height:
            return (RUNNING if is_running else WALKING) * player.height
        flying = player.jump_stride * self._gravity / (2 * self._jump_speed)
        return flying if is_running else min(flying, WALKING * player.height)

    def jump(self) -> None:
        if self._jump_speed and not self.is_aloft:
            self.falling, self.is_aloft = -self._jump_speed, True
            self._highest_ledge = self.feet[2] + self._player.jump_height

    @property
    def _step(self) -> float:
        """In the air, a step does not add to the jump."""
        return max(self._highest_ledge - self.feet[2], 0)

    def move(self, velocity: complex, seconds: float, doors: np.ndarray = NO_WALLS) -> None:
        """`doors` is (N, 2): further walls, in plan."""
        radius, height = self._player.radius, self._player.height
        # No stride is so long that it could pass a thin wall or floor.
        strides = math.ceil(max(abs(velocity) / (radius / 2), abs(self.falling) / (height / 4), 1e-9) * seconds)
        for _ in range(strides):
            if velocity or self.is_aloft:
                self._stride(velocity * seconds / strides, doors)
            self._settle(seconds / strides)

    def _stride(self, way: complex, doors: np.ndarray) -> None:
        here = complex(*self.feet[:2])
        walls = np.concatenate([self._surroundings.walls(self.feet, step=self._step), doors])
        there, depth = pushed_out(here + way, walls, self._player.radius)
        # In a gap that is too narrow, the walls push the body to and fro.
        if depth > self._player.radius / 20 and depth > overlap(here, walls, self._player.radius)[0]:
            return
        feet = np.array([there.real, there.imag, self.feet[2]])
        floor = self._surroundings.floor(feet, 0, self._step)
        if floor is None or floor < feet[2] + 1e-3 or self._surroundings.has_headroom(np.append(feet[:2], floor)):
            self.feet = feet

    def _settle(self, seconds: float) -> None:
        player = self._player
        falling = min(self.falling + self._gravity * seconds, _FASTEST_FALL * player.height)
        sinking = (self.falling + falling) / 2 * seconds
        # One who walks down stairs keeps to them.
        floor = self._surroundings.floor(self.feet, sinking if self.is_aloft else player.step_height + 1e-3, self._step)
        self.is_aloft = floor is None
        if floor is not None:
            self.deepest_fall = max(self.deepest_fall, self._take_off - floor)
            self.feet[2] = self._take_off = floor
            self.falling, self._highest_ledge = 0.0, math.inf
        elif sinking < 0:
            top = self._surroundings.ceiling(self.feet, -sinking)
            self.falling = falling if top > self.feet[2] - sinking - 1e-6 else 0.0
            self.feet[2] = top
        else:
            self.feet[2] -= sinking
            self.falling = falling


def overlap(place: complex, walls: np.ndarray, radius: float) -> tuple[float, complex]:
    """How deep a circle is in the nearest wall, and the way out of it."""
    if not len(walls):
        return 0.0, 0j
    ways = walls[:, 1] - walls[:, 0]
    shares = ((place - walls[:, 0]) * ways.conj()).real / (ways * ways.conj()).real.clip(1e-18)
    offsets = place - walls[:, 0] - shares.clip(0, 1) * ways
    nearest = complex(offsets[np.abs(offsets).argmin()])
    return max(radius - abs(nearest), 0.0), nearest / abs(nearest) if nearest else 1 + 0j


def pushed_out(place: complex, walls: np.ndarray, radius: float) -> tuple[complex, float]:
    """Where a circle comes to rest, and how deep it is still in a wall there."""
    depth, way = overlap(place, walls, radius)
    for _ in range(_PUSHES):
        if depth < 1e-6:
            break
        place += depth * way
        depth, way = overlap(place, walls, radius)
    return place, depth
