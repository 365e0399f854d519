"""Where bystanders stand in a bundled set. `blocking` places them in a real level."""

import dataclasses

import numpy as np

from ..boards.model import Camera
from .framing import boxes_of, hidden_share, landmarks, project
from .shot import StagePiece

_SIDELINES = [(x, y, 0) for y in (1.55, 0.7) for x in (-1.9, 1.9, -2.7, 2.7, -1.1, 1.1, 0, -3.9, 3.9)]


def _flaw(camera: Camera, group: list[StagePiece], obstacles: np.ndarray, subjects: list[StagePiece]) -> float:
    spots = project(camera, landmarks(group[0]))
    across, is_cut = spots[:, 0].mean(), spots[0, 1] < 0.1
    box, own = group[-1].box, boxes_of(group)
    clash = sum((np.minimum(box[1], other.box[1]) > np.maximum(box[0], other.box[0])).all() for other in subjects)
    hides = sum(hidden_share(camera, other, own) for other in subjects if other.name)
    crowds = any(
        abs(project(camera, landmarks(other))[:, 0].mean() - across) < 0.11 for other in subjects if other.name
    )
    seen = -0.08 < across < 1.08
    is_cut |= not 0.08 < across < 0.92
    return 9 * (clash + hides) + (
        4 * hidden_share(camera, group[0], obstacles) + 1.5 * crowds + 2 * is_cut if seen else 1
    )


def on_sidelines(
    groups: list[list[StagePiece]], camera: Camera, environment: StagePiece, subjects: list[StagePiece]
) -> list[StagePiece]:
    """Each group where it hides no one, and is either clearly seen or out of frame."""
    walls = boxes_of([] if environment.art else [environment])
    placed: list[StagePiece] = []
    free = list(_SIDELINES)
    for group in groups:
        obstacles = np.concatenate([walls, boxes_of([*subjects, *placed])])
        flaws = [_flaw(camera, _moved(group, mark), obstacles, subjects) for mark in free]
        best = free[int(np.argmin(flaws))]
        free = [mark for mark in free if abs(mark[0] - best[0]) > 1] or free
        placed += _moved(group, best)
    return placed


def _moved(group: list[StagePiece], mark: tuple[float, float, float]) -> list[StagePiece]:
    return [
        dataclasses.replace(one, at=tuple(np.add(one.at, mark).round(3).tolist()), is_subject=False) for one in group
    ]
