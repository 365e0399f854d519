"""A shot in motion: those who walk come along their paths to where the panel has them."""

import dataclasses

import numpy as np

from .shot import Shot, StagePiece
from .solids import rotation

WALKING_POSES = ("walk", "run")
PHASES = 8
"""A cycle of two steps is shown in this many poses."""
_CYCLE = 1.5
"""The metres that two steps cover."""
_WALKED = 2.4
"""How far someone comes on a bundled set."""


def with_straight_path(piece: StagePiece) -> StagePiece:
    if piece.pose not in WALKING_POSES or piece.path:
        return piece
    x, y, z = (piece.at - _WALKED * rotation(piece.turn)[:, 0]).round(3).tolist()
    return dataclasses.replace(piece, path=((x, y, z),))


def moves(shot: Shot) -> bool:
    return any(piece.path for piece in shot.pieces)


def on_the_way(piece: StagePiece, share: float) -> StagePiece:
    """At this share of its path, from 0 to 1."""
    if not piece.path:
        return piece
    points = np.array([*piece.path, piece.at])
    legs = np.diff(points, axis=0)
    marks = np.append(0, np.linalg.norm(legs, axis=1).cumsum())
    walked = share * marks[-1]
    x, y, z = (round(float(np.interp(walked, marks, axis)), 3) for axis in points.T)
    along = legs[min(int(np.searchsorted(marks, walked, "right")), len(legs)) - 1]
    turn = round(float(np.degrees(np.arctan2(along[1], along[0]))), 1) if along[:2].any() else piece.turn
    phase = round((walked - marks[-1]) / _CYCLE * PHASES) % PHASES / PHASES
    return dataclasses.replace(piece, at=(x, y, z), turn=turn, phase=phase, path=())


def in_betweens(shot: Shot, count: int) -> list[Shot]:
    """The moments before the panel's own. Name tags wait for that one."""
    return [
        dataclasses.replace(
            shot,
            pieces=tuple(
                dataclasses.replace(on_the_way(one, number / count), tag="", held_tag="") for one in shot.pieces
            ),
        )
        for number in range(count * moves(shot))
    ]
