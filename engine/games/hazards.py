"""Volumes that kill. Each is taken as a few boxes that fill its mesh, turned as the mesh is."""

import itertools
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Mask, cross
from .assembly import Assembly, Asset
from .player import Player

BELOW_THE_FEET = 0.01
"""In heights of the player."""
_EVEN_LINES = 17
_MOST_LINES = 64
_MOST_BOXES = 300


@dataclass(frozen=True)
class Hazard:
    name: str
    matrix: Floats
    box: Floats
    """(2, 3), in its own space."""

    @property
    def centre(self) -> Floats:
        return self.matrix[:3, :3] @ self.box.mean(axis=0) + self.matrix[:3, 3]

    @property
    def reach(self) -> float:
        return float(np.abs(self.matrix[:3, :3] * np.ptp(self.box, axis=0)).sum(axis=1).max()) / 2

    @property
    def corners(self) -> Floats:
        """(8, 3)."""
        return np.array(list(itertools.product(*self.box.T))) @ self.matrix[:3, :3].T + self.matrix[:3, 3]

    def holds(self, feet: Floats, player: Player) -> Mask:
        """Whether one who stands at each of these (N, 3) places is in it."""
        inverse = np.linalg.pinv(self.matrix)
        start = feet @ inverse[:3, :3].T + inverse[:3, 3]
        # A pool of lava may be a plane that lies on the floor, so the body is a line from a little below the feet.
        way = inverse[:3, 2] * player.height
        with np.errstate(divide="ignore", invalid="ignore"):
            crossings = (self.box[:, None] - start) / way
        enters = np.nan_to_num(crossings.min(axis=0), nan=-np.inf, posinf=np.inf).max(axis=1)
        leaves = np.nan_to_num(crossings.max(axis=0), nan=np.inf, neginf=-np.inf).min(axis=1)
        return (enters <= leaves) & (enters < 1) & (leaves > -BELOW_THE_FEET)


def hazards_of(assembly: Assembly) -> list[Hazard]:
    volumes = [(actor, part) for actor in assembly.of_kind("hazard") for part in actor.model if len(part.asset.solid)]
    return [Hazard(actor.marker.name, part.matrix, box) for actor, part in volumes for box in _boxes(part.asset)]


def _boxes(asset: Asset) -> list[Floats]:
    """So that the island in a moat of lava is safe. They are exact where the mesh's sides are square to its axes."""
    triangles = asset.solid
    plans = triangles[..., 0] + 1j * triangles[..., 1]
    facing = cross(plans[:, 1] - plans[:, 0], plans[:, 2] - plans[:, 0])
    is_flat = np.abs(facing) > 1e-9 * np.ptp(asset.box, axis=0).max() ** 2
    if not is_flat.any():
        return [asset.box]
    xs, ys = (_grid_lines(triangles[..., axis]) for axis in (0, 1))
    plans, heights, facing = plans[is_flat], triangles[is_flat, :, 2], facing[is_flat]
    # Off the middle, so that no probe lies on the diagonal of a face.
    probes = xs[:-1] + 0.47 * np.diff(xs)
    boxes: list[Floats] = []
    growing: dict[tuple[float, ...], Floats] = {}
    for south, north in itertools.pairwise(ys):
        y = south + 0.51 * (north - south)
        own = (plans.imag.min(axis=1) <= y) & (plans.imag.max(axis=1) >= y)
        offsets = plans[own] - (probes + 1j * y)[:, None, None]
        weights = cross(np.roll(offsets, -1, axis=2), np.roll(offsets, -2, axis=2)) / facing[own, None]
        crossings = np.where((weights >= 0).all(axis=2), (weights * heights[own]).sum(axis=2), np.nan)
        earlier, growing = growing, {}
        for spans, run in itertools.groupby(range(len(probes)), lambda column: _spans(crossings[column])):  # noqa: B023
            columns = list(run)
            for low, high in spans:
                key = xs[columns[0]], xs[columns[-1] + 1], low, high
                if key not in earlier:
                    boxes.append(np.array([[key[0], south, low], [key[1], north, high]]))
                growing[key] = earlier.get(key, boxes[-1])
                growing[key][1, 1] = north
    return boxes if 0 < len(boxes) <= _MOST_BOXES else [asset.box]


def _grid_lines(coordinates: Floats) -> Floats:
    corners = np.unique(coordinates.round(5))
    even = np.linspace(corners[0], corners[-1], _EVEN_LINES).round(5)
    return np.union1d(corners, even) if len(corners) <= _MOST_LINES else even


def _spans(crossings: Floats) -> tuple[tuple[float, float], ...]:
    """The ranges of height that are inside a mesh whose faces an upright line crosses at these heights."""
    heights = np.sort(crossings[~np.isnan(crossings)].round(4)).tolist()
    if len(heights) % 2:
        return ((heights[0], heights[-1]),)
    return tuple(zip(heights[::2], heights[1::2], strict=True))
