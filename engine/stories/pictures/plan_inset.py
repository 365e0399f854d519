"""What each piece covers of a panel, and the corner that is left for the small plan."""

import dataclasses

import numpy as np

from .framing import project
from .shot import Shot, StagePiece

Box = tuple[float, float, float, float]
_INSET, _INSET_MARGIN = (0.3, 0.42), 0.008
_ZOOMS = (1, 0.85, 0.7)
_CORNERS = {"top right": (1, 0), "bottom right": (1, 1), "bottom left": (0, 1)}


def inset_box(corner: str, size: tuple[int, int]) -> tuple[int, int, int, int]:
    """Of the small plan."""
    sides, margin = np.multiply(size, _INSET).round(), round(_INSET_MARGIN * size[0])
    left, top = (margin + (size - sides - 2 * margin) * _CORNERS[corner]).astype(int).tolist()
    return left, top, left + int(sides[0]), top + int(sides[1])


def with_room_for_plan(shot: Shot, may_zoom: bool) -> Shot:
    """In the corner where it covers the least of anyone. The camera zooms out if it would still cover a subject."""
    tried = []
    for zoom in _ZOOMS if may_zoom else _ZOOMS[:1]:
        wider = dataclasses.replace(
            shot, camera=dataclasses.replace(shot.camera, lens=round(shot.camera.lens * zoom, 2))
        )
        tried += [(_covered(wider, corner) + 0.15 * (1 - zoom), corner, wider) for corner in _CORNERS]
    _, corner, best = min(tried, key=lambda one: one[0])
    return dataclasses.replace(best, plan_corner=corner)


def _covered(shot: Shot, corner: str) -> float:
    """The share of each subject that lies under the plan, summed. Bystanders count for less."""
    size, total = (1600, 900), 0.0
    own = inset_box(corner, size)
    for piece in shot.pieces:
        if piece.name and (box := on_screen(shot, piece, size)):
            overlap = (np.minimum(own[2:], box[2:]) - np.maximum(own[:2], box[:2])).clip(0).prod()
            total += float(overlap / max((box[2] - box[0]) * (box[3] - box[1]), 1)) * (1 if piece.is_subject else 0.3)
    return total


def on_screen(shot: Shot, piece: StagePiece, size: tuple[int, int]) -> Box | None:
    spots = project(shot.camera, np.concatenate([solid.points for solid in piece.solids]))
    (left, top), (right, bottom) = spots[:, :2].min(axis=0) * size, spots[:, :2].max(axis=0) * size
    is_seen = spots[:, 2].min() > 0.1 and 0 < (left + right) / 2 < size[0] and top < size[1] and bottom > 0
    return (left, top, right, bottom) if is_seen else None
