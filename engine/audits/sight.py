"""Who can be seen from where: the exposure of each spot, and the longest sight lines. Sight is sampled."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Mask, least_of_each, numbered, vector
from ..errors import InputError
from ..games.moving.mobility import Mobility
from ..meshes.rays import UP, Rays
from ..progress import Progress
from .result import AuditFinding, SightAnswer
from .wording import metres

_MOST_RAYS = 8e6
_MOST_VIEWERS = 2000
_FEWEST_VIEWERS = 100
_MOST_LINES = 5
_DISTINCT = 0.25
"""As a share of a sight line's length: how far from it another must stray to be listed too."""


@dataclass(frozen=True)
class Sightings:
    exposures: Floats
    """For each waypoint, the share of the reached floor from which one who stands there is seen, eye to eye."""
    lines: list[AuditFinding]
    spacing: float


def sightings_of(mobility: Mobility, is_reached: Mask, progress: Progress) -> Sightings:
    feet, areas = mobility.waypoints.points[is_reached], mobility.areas[is_reached]
    most = np.clip(_MOST_RAYS / len(feet), _FEWEST_VIEWERS, _MOST_VIEWERS)
    spacing = round(max(math.sqrt(areas.sum() / most) * 1.2, mobility.waypoints.tile * mobility.space.cell), 1)
    boxes = feet / np.array([spacing, spacing, max(spacing, mobility.player.height)])
    groups = numbered(*np.floor(boxes).astype(np.int64).T)
    viewers = least_of_each(groups, np.abs(boxes % 1 - 0.5)[:, :2].sum(axis=1))

    eyes = feet + mobility.player.eye_height * UP
    sees = mobility.rays.table(eyes[viewers], eyes, progress, "Measuring sight")
    exposures = np.zeros(len(is_reached))
    exposures[is_reached] = sum(row * area for row, area in zip(sees, np.bincount(groups, areas), strict=True))
    return Sightings(exposures / areas.sum(), _longest_lines(eyes, eyes[viewers], sees, mobility.rays), spacing)


def _longest_lines(eyes: Floats, viewers: Floats, sees: Mask, rays: Rays) -> list[AuditFinding]:
    def farthest(eye: Floats, is_seen: Mask) -> Floats:
        seen = np.vstack([eye, eyes[is_seen]])
        return seen[((seen - eye) ** 2).sum(axis=1).argmax()]

    lines = np.array([(viewer, farthest(viewer, row)) for viewer, row in zip(viewers, sees, strict=True)])
    found: list[Floats] = []
    while len(found) < _MOST_LINES and len(lines):
        best = np.linalg.norm(lines[:, 1] - lines[:, 0], axis=1).argmax()
        sampled = lines[best]
        # From its far end, a line may reach past the viewer that it was found from.
        line = np.array([farthest(sampled[1], rays.are_clear(sampled[1], eyes)), sampled[1]])
        if not (line[0] != line[1]).any():
            break
        if not any(_are_alike(line[None], other)[0] for other in found):
            found.append(line)
        is_left = ~_are_alike(lines, line)
        is_left[best] = False
        lines = lines[is_left]
    return sorted(map(_finding, found), key=lambda finding: -finding.size)


def _are_alike(lines: Floats, line: Floats) -> Mask:
    """Whether each of (N, 2, 3) lines keeps near this one."""
    way = line[1] - line[0]
    offsets = lines - line[0]
    away = offsets - (offsets @ way / (way @ way)).clip(0, 1)[..., None] * way
    return np.linalg.norm(away, axis=2).max(axis=1) < _DISTINCT * np.linalg.norm(way)


def _finding(line: Floats) -> AuditFinding:
    length = math.dist(*line)
    rise = abs(line[1, 2] - line[0, 2])
    return AuditFinding(
        kind="sight-line",
        title=f"Sight line of {metres(round(length, 1))}",
        text="Two players see each other along it" + (f", one {metres(round(rise, 1))} higher." if rise >= 1 else "."),
        position=vector(line.mean(axis=0)),
        size=round(length / 2, 2),
        length=round(length, 2),
        points=line.round(3),
    )


def questions_in(text: str, eyes: Mapping[str, Floats]) -> list[tuple[str, Floats, str, Floats]]:
    """The two ends of each, by name and place. `eyes` has the place at eye height over each marker."""
    questions = []
    for question in filter(str.strip, text.split(";")):
        viewer, _, target = (part.strip() for part in question.partition(">"))
        questions.append((viewer, _place_of(viewer, eyes), target, _place_of(target, eyes)))
    return questions


def answer(rays: Rays, viewer: str, eye: Floats, target: str, aim: Floats) -> SightAnswer:
    distance = math.dist(eye, aim)
    way = (aim - eye) / (distance or 1)
    clear = float(rays.distances(eye[None], way, distance)[0]) if distance else 0.0
    blocked_at = vector(eye + clear * way) if clear < distance else None
    return SightAnswer(viewer, target, blocked_at is None, round(distance, 2), blocked_at)


def _place_of(name: str, eyes: Mapping[str, Floats]) -> Floats:
    if name in eyes:
        return eyes[name]
    try:
        point = np.array([float(part) for part in name.split(",")])
    except ValueError:
        point = np.empty(0)
    if len(point) != 3 or not (np.abs(point) < 1e9).all():
        raise InputError(f'"{name[:60]}" is neither a marker nor X,Y,Z; write --sees as "first>second", in quotes.')
    return point
