"""Cameras that take in the action, from a side where nothing is in the way."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ...arrays import Floats
from ..boards.model import Camera, Size
from .set_rays import SetRays
from .shot import ASPECT, StagePiece
from .solids import bounds, rotation

SENSOR = 36
_ANGLES: dict[Size, tuple[float, float, float, float]] = {
    # The lens, degrees of looking down, the height from which figures are framed, and the least width in metres.
    "wide": (28, 7, 0, 7.2),
    "full": (34, 6, 0, 4.4),
    "medium": (38, 4, 0.72, 2.7),
    "close": (44, 8, 0.9, 1.9),
    "low": (24, -9, 0.2, 3.8),
    "high": (30, 27, 0, 4.6),
}
_YAWS = (-24, 18, -12, 28, 6, -32)
_SIDE_YAWS = (42, -46, 58, -62)
_SHORT_LENS, _SHORTEST_LENS = 20, 14
_BODY = np.array([(x, 0, z) for x in (-0.25, 0, 0.25) for z in (-0.3, 0.05, 0.4)])
_FRAME = np.array([(x, y / ASPECT, -1) for x in np.linspace(-0.46, 0.46, 7) for y in (-0.36, 0, 0.36)])
"""Points spread over a subject's box, and over the picture."""
_BULK = np.array([(-0.18, -0.18, 0), (0.18, 0.18, 0)])
"""The artist's figure may be this much broader than the bundled one that stands in for it."""
_MARGINS = 0.88, 0.74
"""The share of the frame that the action may fill. Name tags need the rest."""


def axes_of(camera: Camera) -> Floats:
    """Right, up and backward, as columns."""
    return rotation(*camera.rotation[::-1])


def project(camera: Camera, points: Floats) -> Floats:
    """From 0 to 1 across and down the frame, and the depth."""
    local = (np.asarray(points) - camera.position) @ axes_of(camera)
    depth = -local[..., 2]
    scale = camera.lens / SENSOR / np.maximum(depth, 1e-6)
    return np.stack([0.5 + local[..., 0] * scale, 0.5 - local[..., 1] * scale * ASPECT, depth], axis=-1)


def landmarks(piece: StagePiece) -> Floats:
    """The points that must be seen: the top part and the middle."""
    points = np.concatenate([solid.points for solid in piece.solids])
    top = points[points[:, 2] > 0.75 * points[:, 2].max() + 0.25 * points[:, 2].min()]
    return np.array([np.median(top, axis=0), np.median(points, axis=0)])


def hidden_share(camera: Camera, piece: StagePiece, obstacles: Floats) -> float:
    """Of its landmarks, how many lie behind one of the (N, 2, 3) boxes."""
    rays = landmarks(piece) - camera.position + 1e-9
    spans = (obstacles[None] - camera.position) / rays[:, None, None]
    enters, leaves = spans.min(axis=2).max(axis=-1), spans.max(axis=2).min(axis=-1)
    return float(
        ((enters < leaves) & (leaves > 0) & (enters < 1 - 0.25 / np.linalg.norm(rays, axis=1)[:, None]))
        .any(axis=1)
        .mean()
    )


def boxes_of(pieces: Sequence[StagePiece]) -> Floats:
    return np.concatenate([np.zeros((0, 2, 3)), *map(_boxes, pieces)])


@lru_cache(64)
def _boxes(piece: StagePiece) -> Floats:
    if piece.is_animate:
        return (piece.box + _BULK)[None]
    return np.array([bounds([solid]) for solid in piece.solids])


def frame(environment: StagePiece, subjects: Sequence[StagePiece], size: Size, variant: int) -> Camera:
    """The first of several angles, beginning with the `variant`, from which every named subject is in plain view."""
    if environment.art.gltf and environment.art.is_solid and subjects:
        return frame_within(SetRays(environment), subjects, size, variant)[0]
    walls, own = boxes_of([environment] * (not environment.art)), [boxes_of([piece]) for piece in subjects]
    checks = [
        (piece, np.concatenate([walls, *own[:n], *own[n + 1 :]])) for n, piece in enumerate(subjects) if piece.name
    ]
    # A painted background is seen from the front.
    yaws = [0] if environment.art.image else [*np.roll(_YAWS, variant).tolist(), 0]
    tried: list[tuple[float, int, Camera]] = []
    for camera in (_fitted(subjects, angle, yaw) for angle in (size, "full", "high") for yaw in yaws):
        tried.append((sum(hidden_share(camera, piece, boxes) for piece, boxes in checks), len(tried), camera))
        if not tried[-1][0]:
            break
    return min(tried)[2]


def frame_within(around: SetRays, subjects: Sequence[StagePiece], size: Size, variant: int) -> tuple[Camera, float]:
    """In a real room, the camera may have to step aside or come close, with a short lens. Also gives its flaw."""
    # A door is partly inside its wall, and so is never all in view.
    seen = [piece for piece in subjects if not piece.is_in_wall] or subjects
    bodies = [piece.box.mean(axis=0) + _BODY * np.ptp(piece.box, axis=0) for piece in seen]
    body = np.concatenate([np.array([[0, 0, 1.0]]) if not seen else np.empty((0, 3)), *bodies, *map(landmarks, seen)])
    own = [boxes_of([piece]) for piece in subjects]
    checks = [
        (piece, np.concatenate([np.zeros((0, 2, 3)), *own[:n], *own[n + 1 :]]))
        for n, piece in enumerate(subjects)
        if piece.name and not piece.is_in_wall
    ]
    yaws, tried = [*np.roll(_YAWS, variant).tolist(), *_SIDE_YAWS], list[tuple[float, int, Camera]]()
    for angle, lens in ((size, None), (size, _SHORT_LENS), ("high", _SHORT_LENS), ("high", _SHORTEST_LENS)):
        for camera in (_fitted(subjects, angle, yaw, lens) for yaw in yaws):
            eye = np.array(camera.position)
            depth = float(project(camera, body)[:, 2].min())
            spread = SENSOR / camera.lens
            foreground = eye + 0.8 * depth * (_FRAME * [spread, spread, 1]) @ axes_of(camera).T
            hidden = 1 - float(around.are_clear(eye, body).mean())
            flaw = (1 + 10 * hidden if hidden else 0) + 1 - float(around.are_clear(eye, foreground).mean())
            if flaw < min(tried, default=(math.inf,))[0]:
                flaw += 2 * sum(hidden_share(camera, piece, boxes) for piece, boxes in checks)
            tried.append((flaw + 0.004 * len(tried), len(tried), camera))
            if min(tried)[0] <= 0.004 * len(tried):
                return min(tried)[2], min(tried)[0]
    return min(tried)[2], min(tried)[0]


def _fitted(subjects: Sequence[StagePiece], size: Size, yaw: float, own_lens: float | None = None) -> Camera:
    lens, pitch, floor, width = _ANGLES[size]
    lens, width = (own_lens, min(width, 4.6)) if own_lens else (lens, width)
    points = np.concatenate(
        [solid.points for piece in subjects for solid in piece.solids] or [np.array([[0, 0, 0.0], [0, 0, 1.8]])]
    )
    named = [piece.box[1, 2] for piece in subjects if piece.name] or [1.8]
    # Tall scenery may leave the frame, and a close shot never cuts off something that lies low.
    points[:, 2] = points[:, 2].clip(min(floor, max(min(named) - 0.45, 0)), max(named) + (0.15 if floor > 0.5 else 0.5))
    axes = rotation(yaw, 0, 90 - pitch)
    local = points @ axes
    middle = (local.min(axis=0) + local.max(axis=0)) / 2
    middle[1] += 0.06 * np.ptp(local[:, 1]) + 0.25 * (size == "wide")
    slopes = np.array([_MARGINS[0], _MARGINS[1] / ASPECT]) * SENSOR / 2 / lens
    offsets = local - middle
    distance = max((np.abs(offsets[:, :2]) / slopes + offsets[:, 2:]).max(), width * lens / SENSOR)
    x, y, z = (axes @ (middle + np.array([0, 0, distance]))).tolist()
    if z < 0.3:
        target = axes @ middle
        z, pitch = 0.3, -math.degrees(math.atan2(target[2] - 0.3, math.hypot(target[0] - x, target[1] - y)))
    return Camera((round(x, 3), round(y, 3), round(z, 3)), (round(90 - pitch, 2), 0, yaw), lens)
