"""One file of a tile kit, as it looks from its sides and from above. Its front faces -Y."""

from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from ...arrays import Floats, Ints, Mask
from ...meshes.limits import checked_triangles
from ...meshes.loading import load_meshes
from ...meshes.raster import NO_FACE, rasterised, signed_areas
from ...meshes.surfaces import PaintedFaces
from ...model.kit import Vector
from ...model.transforms import yawed
from ..kits.meshes import MAX_TRIANGLES
from ..kits.stored import mesh_digest
from .purposes import words_in

PIXELS = 64
"""Across each view, whatever the piece's size."""
_OFF_CENTRE = 0.0137
"""In pixels. No pixel's middle then lies on the seam between two mirrored halves."""
_PIECES_KEPT = 256
UPSIDE_DOWN = np.diag([1.0, -1.0, -1.0, 1.0])


def words_of(name: str) -> frozenset[str]:
    return frozenset(words_in(name))


@dataclass(frozen=True)
class View:
    """What is seen along an axis. Each is indexed [up, right], and the pixels span the piece's box.

    faces      the triangle in each pixel, or NO_FACE
    places     its coordinate along the axis; NaN where there is none
    is_facing  whether it shows its front
    """

    faces: Ints
    places: Floats
    is_facing: Mask

    @property
    def covered(self) -> Mask:
        return self.faces != NO_FACE

    @property
    def detail(self) -> int:
        """How many triangles show their fronts."""
        return len(np.unique(self.faces[self.is_facing]))


@dataclass(frozen=True, eq=False)
class TilePiece:
    name: str
    file: str
    surface: PaintedFaces
    matrix: Floats = field(default_factory=lambda: np.eye(4))
    """From its file to how it stands here."""
    nodes: tuple[int, ...] | None = None
    """Those of its file that it has, unless it has all."""
    _turns: dict[float, "TilePiece"] = field(default_factory=dict, init=False)

    @staticmethod
    def read(name: str, file: str) -> "TilePiece":
        return _read(name, file, mesh_digest(Path(file)))

    def moved(self, matrix: Floats) -> "TilePiece":
        return replace(self, surface=self.surface.moved(matrix), matrix=matrix @ self.matrix)

    def turned(self, degrees: float) -> "TilePiece":
        if degrees % 360 and degrees not in self._turns:
            self._turns[degrees] = self.moved(yawed(degrees).round(12))
        return self._turns.get(degrees, self)

    def with_nodes(self, nodes: Ints) -> "TilePiece":
        kept = self.surface.only(np.isin(self.surface.nodes, nodes))
        return replace(self, surface=kept, nodes=tuple(nodes.tolist()))

    @cached_property
    def words(self) -> frozenset[str]:
        return words_of(self.name)

    @cached_property
    def box(self) -> Floats:
        """(2, 3): the least and greatest corner."""
        points = self.surface.triangles.reshape(-1, 3)
        return np.array([points.min(axis=0), points.max(axis=0)]) if len(points) else np.zeros((2, 3))

    @property
    def width(self) -> float:
        return float(self.box[1, 0] - self.box[0, 0])

    @property
    def depth(self) -> float:
        return float(self.box[1, 1] - self.box[0, 1])

    @property
    def height(self) -> float:
        return float(self.box[1, 2] - self.box[0, 2])

    @cached_property
    def front(self) -> View:
        return self._view(right=0, up=2, along=1, sign=1)

    @property
    def back(self) -> View:
        return self.turned(180).front

    @cached_property
    def top(self) -> View:
        return self._view(right=0, up=1, along=2, sign=-1)

    def colour_in(self, view: View) -> Vector:
        """The commonest, roughly: the median of what this view shows."""
        faces = view.faces[view.covered]
        if not len(faces):
            faces = np.arange(len(self.surface.triangles))
        colours = self.surface.colours_at(faces, *self.surface.uvs[faces].mean(axis=1).T)
        middle = colours[np.argsort(colours.sum(axis=1), kind="stable")[len(colours) // 2]]
        red, green, blue = middle.round(4).tolist()
        return red, green, blue

    def _view(self, right: int, up: int, along: int, sign: int) -> View:
        low, high = self.box[:, [right, up]]
        pixels = (self.surface.triangles[..., [right, up]] - low) / (high - low).clip(1e-12) * PIXELS + _OFF_CENTRE
        corners = np.concatenate([pixels, sign * self.surface.triangles[..., [along]]], axis=2)
        faces, depths = rasterised(corners, PIXELS, PIXELS)
        is_facing = np.append(signed_areas(corners) > 0, False)[faces]
        return View(faces, np.where(faces == NO_FACE, np.nan, sign * depths), is_facing)


@lru_cache(_PIECES_KEPT)
def _read(name: str, file: str, digest: str) -> TilePiece:
    """A piece is kept with its views, so that a correction to one does not have all measured again."""
    surface = PaintedFaces.of(load_meshes(Path(file), MAX_TRIANGLES).nodes)
    checked_triangles(Path(file).name, surface.triangles, MAX_TRIANGLES)
    return TilePiece(name, file, surface)


def is_about(value: float, wanted: float, within: float) -> bool:
    """`within` is a share of what is wanted."""
    return abs(value - wanted) <= within * abs(wanted)
