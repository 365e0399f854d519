"""Simple solids with a colour at each corner, gathered into one mesh."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ....arrays import Floats, Ints
from ....colours import linear
from ....meshes.model import FileMesh, MeshMaterial, Primitive
from ....model.transforms import yawed

PLAIN, MASONRY, FOLIAGE = range(3)
"""The finishes. Blender has a material for each."""
Span = float | tuple[float, float]
"""From and to; or half of a width about zero."""
_MATERIAL = MeshMaterial(name="Scenery", is_double_sided=True)
_BOX_CORNERS = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])


def rgb(text: str) -> Floats:
    """sRGB from 0 to 255."""
    return np.array(list(bytes.fromhex(text)), float)


@dataclass(frozen=True, eq=False)
class PaintedMesh:
    """triangles (T, 3, 3); colours (T, 3, 3) sRGB bytes; finishes (T,)."""

    name: str
    triangles: Floats
    colours: np.ndarray
    finishes: Ints

    @cached_property
    def file_mesh(self) -> FileMesh:
        points = self.triangles.reshape(-1, 3)
        corners = np.arange(len(points)).reshape(-1, 3)
        colours = linear(self.colours.reshape(-1, 3))
        return FileMesh(self.name, (Primitive(points, corners, _MATERIAL, colours=colours),))


class Modeller:
    def __init__(self, seed: int = 0) -> None:
        self.rng = np.random.default_rng(seed)
        self._parts: list[tuple[Floats, Floats, int]] = []
        self._matrix = np.eye(4)

    @contextmanager
    def at(self, x: float = 0, y: float = 0, z: float = 0, degrees: float = 0) -> Iterator[None]:
        """Build in a frame that is moved, and turned about Z."""
        before = self._matrix
        self._matrix = before @ yawed(degrees, (x, y, z))
        yield
        self._matrix = before

    def faces(self, colours: ArrayLike, corners: ArrayLike, finish: int = PLAIN) -> None:
        """(N, K, 3) convex faces. `colours` has one for all, (N, 1, 3) for each face, or one for each corner."""
        points = np.asarray(corners, float)
        fan = [[0, corner, corner + 1] for corner in range(1, points.shape[1] - 1)]
        shades = np.broadcast_to(colours, points.shape)[:, fan].reshape(-1, 3, 3)
        placed = points[:, fan].reshape(-1, 3, 3) @ self._matrix[:3, :3].T + self._matrix[:3, 3]
        self._parts.append((placed, shades, finish))

    def loft(self, colours: ArrayLike, rings: ArrayLike, finish: int = PLAIN) -> None:
        """A solid through (R, K, 3) convex rings, each anticlockwise from the next. (R, 1, 3) colours shade it."""
        points = np.asarray(rings, float)
        shades = np.broadcast_to(colours, points.shape)
        self.faces(_sides(shades), _sides(points), finish)
        self.faces([shades[0], shades[-1]], [points[0, ::-1], points[-1]], finish)

    def box(self, colour: ArrayLike, x: Span, y: Span, z: Span, finish: int = PLAIN) -> None:
        spans = np.array([sorted(span) if isinstance(span, tuple) else (-span, span) for span in (x, y, z)])
        rings = np.empty((2, 4, 3))
        rings[..., :2] = spans[[0, 1], _BOX_CORNERS]
        rings[..., 2] = spans[2, :, None]
        self.loft(colour, rings, finish)

    def upright(self, colour: ArrayLike, outline: ArrayLike, y: tuple[float, float], finish: int = PLAIN) -> None:
        """A convex, anticlockwise outline of (x, z), between two values of y."""
        rings = [np.insert(np.asarray(outline, float), 1, side, axis=1) for side in sorted(y, reverse=True)]
        self.loft(colour, rings, finish)

    def lathe(
        self, colours: ArrayLike, profile: Sequence[tuple[float, float]], sides: int = 8, finish: int = PLAIN
    ) -> None:
        """`profile` has (radius, z), from the bottom up."""
        radii, heights = np.transpose(profile)
        self.tube(colours, np.outer(heights, [0, 0, 1]), radii, sides, finish)

    def tube(self, colours: ArrayLike, spine: ArrayLike, radii: ArrayLike, sides: int = 4, finish: int = PLAIN) -> None:
        """Round a line of (R, 3) points. With four sides, it is a beam."""
        middles = np.asarray(spine, float)
        way = middles[-1] - middles[0]
        way /= np.linalg.norm(way)
        across = np.cross([0, 0, 1], way) if abs(way[2]) < 0.999 else np.array([1.0, 0, 0])
        across /= np.linalg.norm(across)
        turns = (np.arange(sides) + 0.5) * math.tau / sides
        ring = np.outer(np.cos(turns), across) + np.outer(np.sin(turns), np.cross(way, across))
        self.loft(colours, middles[:, None] + np.reshape(radii, (-1, 1, 1)) * ring, finish)

    def varied(self, colour: Floats, count: int, spread: float = 0.08) -> Floats:
        """(count, 1, 3): lighter and darker shades."""
        return colour * self.rng.uniform(1 - spread, 1 + spread, (count, 1, 1))

    def mesh(self, name: str) -> PaintedMesh:
        triangles = np.concatenate([np.empty((0, 3, 3)), *(part[0] for part in self._parts)])
        colours = np.concatenate([np.empty((0, 3, 3)), *(part[1] for part in self._parts)])
        finishes = np.repeat([part[2] for part in self._parts], [len(part[0]) for part in self._parts])
        # A ring that shrinks to a point leaves faces with no area.
        has_area = np.cross(*(triangles[:, 1:] - triangles[:, :1]).swapaxes(0, 1)).any(axis=1)
        shades = colours[has_area].clip(0, 255).astype(np.uint8)
        return PaintedMesh(name, triangles[has_area], shades, finishes[has_area].astype(np.int32))


def _sides(rings: np.ndarray) -> np.ndarray:
    following = rings[:, [*range(1, rings.shape[1]), 0]]
    return np.stack([rings[:-1], following[:-1], following[1:], rings[1:]], axis=2).reshape(-1, 4, 3)
