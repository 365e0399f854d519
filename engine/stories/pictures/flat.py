"""Drawing a shot's bundled models without Blender: flat colours, a shadow on the floor, and ink lines."""

import dataclasses
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from ...arrays import Floats
from ..boards.model import Camera
from .framing import SENSOR, axes_of, project
from .models import colour_of
from .shot import Shot, StagePiece
from .solids import Solid, faces_of

_OVERSAMPLING, _NEAR = 1.5, 0.15
_LIGHT = np.array([-0.42, -0.58, 0.7])


def draw_flat(shot: Shot, size: tuple[int, int]) -> Image.Image:
    """Transparent where there is nothing. Pieces with an image of the artist's are left for the composition."""
    canvas = _Canvas(shot.camera, round(size[0] * _OVERSAMPLING), round(size[1] * _OVERSAMPLING))
    pieces = [piece for piece in shot.pieces if not piece.art.image]
    for piece in pieces + [dataclasses.replace(shot.environment, at=(0, 0, 0), turn=0, size=1)] * (
        not shot.environment.art.image
    ):
        for solid in piece.solids:
            canvas.draw(solid, is_actor=piece.kind != "set")
    return canvas.finished(pieces).resize(size, Image.Resampling.LANCZOS)


class _Canvas:
    """A depth buffer, and for each pixel the face that it shows. Face 0 is nothing."""

    def __init__(self, camera: Camera, width: int, height: int) -> None:
        self._camera, self._size, self._axes = camera, (width, height), axes_of(camera)
        self._focal, self._middle = width * camera.lens / SENSOR, np.array([width, height]) / 2
        self._nearness, self._faces = np.zeros((height, width), np.float32), np.zeros((height, width), np.int32)
        # For each face: red, green, blue, the patch that ink outlines, and whether it is an actor's, or floor.
        self._table = [np.zeros((1, 6))]
        self._count = 1

    def draw(self, solid: Solid, is_actor: bool) -> None:
        local = (solid.points - self._camera.position) @ self._axes
        if local[:, 2].min() > -_NEAR:
            return
        is_cut, spots = local[:, 2].max() > -_NEAR, self._on_screen(local)
        low, high = (np.zeros(2), np.array(self._size)) if is_cut else (spots.min(axis=0), spots.max(axis=0) + 1)
        (left, top), (right, bottom) = (np.clip(edge, 0, self._size).astype(int) for edge in (low, high))
        if left >= right or top >= bottom:
            return
        quads, ends = faces_of(*solid.rings.shape[:2])
        corners = local[np.concatenate([quads, ends[:, np.arange(4) * ends.shape[1] // 4]])]
        normals = np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1])
        normals /= np.linalg.norm(normals, axis=1, keepdims=True) + 1e-20
        offsets = np.einsum("ij,ij->i", normals, corners.mean(axis=1))
        front = np.flatnonzero(offsets < -1e-6)
        front = front[np.argsort(corners[front, :, 2].mean(axis=1))][-254:]
        mask = Image.new("L", (int(right - left), int(bottom - top)))
        pen, shifted = ImageDraw.Draw(mask), spots - (left, top)
        for label, face in enumerate(front.tolist(), 1):
            loop = quads[face] if face < len(quads) else ends[face - len(quads)]
            outline = self._on_screen(_clipped(local[loop])) - (left, top) if is_cut else shifted[loop]
            if len(outline) > 2:
                pen.polygon(outline.ravel().tolist(), fill=label)
        # One over the depth is linear across a face.
        planes = np.concatenate([np.zeros((1, 3)), normals[front] / offsets[front, None]]).astype(np.float32)
        labels = np.asarray(mask)
        across = (np.arange(left, right, dtype=np.float32) + 0.5 - self._size[0] / 2) / self._focal
        up = (self._size[1] / 2 - 0.5 - np.arange(top, bottom, dtype=np.float32))[:, None] / self._focal
        nearness = planes[:, 0].take(labels) * across + planes[:, 1].take(labels) * up - planes[:, 2].take(labels)
        np.minimum(nearness, 1 / max(-local[:, 2].max(), _NEAR), out=nearness)
        window = np.s_[top:bottom, left:right]
        wins = nearness > self._nearness[window]
        np.copyto(self._nearness[window], nearness, where=wins)
        np.copyto(self._faces[window], labels.astype(np.int32) + (self._count - 1), where=wins)
        self._record(solid, normals[front] @ self._axes.T, front >= len(quads), is_actor)

    def _record(self, solid: Solid, normals: Floats, is_end: np.ndarray, is_actor: bool) -> None:
        light = np.interp(normals @ _LIGHT, [-0.3, 0.1, 0.45, 0.9], [0.66, 0.76, 0.96, 1.04])
        patches = self._count + (
            np.zeros(len(normals)) if solid.is_smooth and len(solid.rings) > 2 else np.arange(len(normals))
        )
        patches = np.where(solid.is_smooth & ~is_end, patches[~is_end][:1].sum(), patches)
        is_floor = (normals[:, 2] > 0.9) & (solid.points[:, 2].max() < 0.06) & (not is_actor)
        self._table.append(
            np.column_stack([np.outer(light, solid.colour), patches, np.full(len(normals), is_actor), is_floor])
        )
        self._count += len(normals)

    def _on_screen(self, local: Floats) -> Floats:
        return self._middle + local[:, :2] * (self._focal, -self._focal) / np.maximum(-local[:, 2:], _NEAR / 2)

    def finished(self, pieces: Sequence[StagePiece]) -> Image.Image:
        table, faces = np.concatenate(self._table), self._faces
        colours = np.column_stack([table[:, :3].clip(0, 255), np.full(len(table), 255)]).astype(np.uint8)
        colours[0] = 0
        picture = Image.fromarray(colours.view(np.uint32).ravel().take(faces).view(np.uint8).reshape(*faces.shape, 4))
        patches, is_actor, is_floor = (
            table[:, 3].astype(np.int32).take(faces),
            *(table[:, n].astype(bool).take(faces) for n in (4, 5)),
        )
        lines = _edges(patches) * np.where(is_actor, np.uint8(210), np.where(is_floor, np.uint8(40), np.uint8(105)))
        outline = _edges(is_actor)
        lines[outline | np.roll(outline, 1, 0) | np.roll(outline, 1, 1)] = 255
        ink = (*colour_of("ink"), 255)
        picture.paste(ink, mask=Image.fromarray(np.asarray(self._shadows(pieces)) * is_floor))
        picture.paste(ink, mask=Image.fromarray(lines))
        return picture

    def _shadows(self, pieces: Sequence[StagePiece]) -> Image.Image:
        import shapely

        mask = Image.new("L", self._size)
        pen = ImageDraw.Draw(mask)
        for solid in (solid for piece in pieces for solid in piece.solids):
            spots = project(
                self._camera, solid.points - np.outer(solid.points[:, 2].clip(0) / _LIGHT[2], _LIGHT * (0.6, 0.6, 1))
            )
            hull = shapely.get_coordinates(shapely.convex_hull(shapely.multipoints(spots[:, :2] * self._size)))
            if len(hull) > 2 and spots[:, 2].min() > _NEAR:
                pen.polygon(hull.ravel().tolist(), fill=70)
        return mask


def _edges(labels: np.ndarray) -> np.ndarray:
    found = np.zeros(labels.shape, bool)
    found[:-1] = labels[:-1] != labels[1:]
    found[:, :-1] |= labels[:, :-1] != labels[:, 1:]
    return found


def _clipped(loop: Floats) -> Floats:
    """The part of a face that is in front of the camera."""
    kept = []
    for point, following in zip(loop, np.roll(loop, -1, axis=0), strict=True):
        if point[2] <= -_NEAR:
            kept.append(point)
        if (point[2] <= -_NEAR) != (following[2] <= -_NEAR):
            kept.append(point + (following - point) * (-_NEAR - point[2]) / (following[2] - point[2]))
    return np.array(kept).reshape(-1, 3)
