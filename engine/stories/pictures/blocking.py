"""Blocking a scene in a real level: the set is turned and moved until the template fits on its floor, in view."""

import dataclasses
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from ...arrays import Floats, vector
from ...meshes.rays import UP
from ..boards.casting import Scene
from ..boards.model import Camera, Size
from .framing import boxes_of, frame_within, hidden_share, landmarks, project
from .motion import WALKING_POSES
from .set_rays import SPACING, SetRays
from .shot import StagePiece
from .site import SiteDoor, StorySite
from .solids import rotation

DOOR_LOOKS = ("door", "doorframe", "explosion")
"""A template's prop of these stands in the doorway that the step is about."""
_ENTRANCE, _ENTRANCE_HEADING = np.array([-0.9, 1.6, 0]), 120
"""Where the stage has the doorway by which someone has just come in."""
_DOOR_TURNS = (0, 20, -20, 45, -45, 70, -70)
_TURNS = range(0, 360, 15)
_SHIFTS = np.array([(0, 0, 0), (1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 2, 0)])
_BEHIND_CAMERA = np.array([(np.sin(angle), -np.cos(angle), 0) for angle in np.radians([-25, 0, 25])])
_CAMERA_ROOM, _ELBOW_ROOM, _INSIDE_DOOR = 5.0, 0.8, 0.9
_PLACINGS_TRIED, _GOOD_ENOUGH = 7, 0.3
_RUN_UP = 1.5
"""How far outside the door the animatic takes up someone's walk."""


class Blocked(NamedTuple):
    environment: StagePiece
    subjects: list[StagePiece]
    camera: Camera
    spots: Floats
    """(N, 3): where others could stand."""


class _Placing(NamedTuple):
    """The stage in the level: where its origin is, and how it is turned."""

    origin: Floats
    turn: float

    def to_level(self, points: Floats) -> Floats:
        return self.origin + np.asarray(points) @ rotation(self.turn).T

    def to_stage(self, points: Floats) -> Floats:
        return (np.asarray(points) - self.origin) @ rotation(self.turn)


class Blocking:
    """For one scene. The level is scaled to the stage's metres, so that figures keep their size."""

    def __init__(
        self, site: StorySite, scene: Scene, environment: StagePiece, subjects: list[StagePiece], door_piece: int | None
    ) -> None:
        """`door_piece` is the subject that stands for a door, if one does."""
        self._site = site
        self._environment = dataclasses.replace(environment, size=round(1 / site.scale, 5))
        self._subjects = subjects
        self._around = SetRays(self._environment)
        place, origin = scene.names["place"], scene.names.get("origin", "")
        self._came_from = origin if origin != place else ""

        # The scene is about the door that someone came in by, or else about the one that it shows.
        shown_beyond = "" if door_piece is None else scene.names.get("to", "")
        self._door = site.door(place, self._came_from or shown_beyond)
        self._door_piece = door_piece if self._door and not self._came_from else None

        self._anchor = self._anchor_in(place)
        self._spots = self._standing_spots()
        self._nearest = KDTree(self._spots[:, :2])

    def blocked(self, size: Size, variant: int) -> Blocked:
        tried: list[tuple[float, int, Blocked]] = []
        for placing in sorted(self._placings(), key=self._misfit)[:_PLACINGS_TRIED]:
            at = vector(placing.to_stage(np.zeros(3)))
            environment = dataclasses.replace(self._environment, at=at, turn=-placing.turn)
            subjects = self._on_the_floor(placing)
            camera, flaw = frame_within(SetRays(environment), subjects, size, variant)
            tried.append((flaw, len(tried), Blocked(environment, subjects, camera, placing.to_stage(self._spots))))
            if flaw < _GOOD_ENOUGH:
                break
        return min(tried)[2]

    def _anchor_in(self, place: str) -> Floats:
        """Where the scene plays: just inside its door, where a subject has its own spot, or in the room's middle."""
        if self._door:
            return self._sill(self._door) - _INSIDE_DOOR * self._outward(self._door)
        site = self._site
        own_spots = (site.spots[one.name] for one in self._subjects if one.name in site.spots)
        return np.array(next(own_spots, site.rooms[place])) / site.scale

    def _standing_spots(self) -> Floats:
        """Around the anchor, and on the room's side of the door."""
        spots = self._around.standing_spots(self._anchor)
        if not self._door:
            return spots
        is_inside = (spots - self._sill(self._door)) @ self._outward(self._door) < -2 * SPACING
        return spots[is_inside] if is_inside.any() else spots

    def _sill(self, door: SiteDoor) -> Floats:
        return np.array(door.at) / self._site.scale

    def _outward(self, door: SiteDoor) -> Floats:
        return rotation(door.heading)[:, 0]

    def _placings(self) -> Iterator[_Placing]:
        if self._door is None:
            named = [one.at for one in self._subjects if one.name in self._site.spots]
            focus = np.array(named[0] if named else (0, 0, 0)) * (1, 1, 0)
            for turn in _TURNS:
                yield from (_Placing(self._anchor - rotation(turn) @ (focus + shift), turn) for shift in _SHIFTS)
            return
        at, heading = _ENTRANCE, float(_ENTRANCE_HEADING)
        if self._door_piece is not None:
            piece = self._subjects[self._door_piece]
            at, heading = np.array(piece.at), piece.turn + 90
        for degrees in (self._door.heading - heading + more for more in _DOOR_TURNS):
            yield _Placing(self._sill(self._door) - rotation(degrees) @ at, round(degrees, 2))

    def _standing(self) -> list[int]:
        return [n for n, one in enumerate(self._subjects) if one.at[2] < 0.05 and n != self._door_piece]

    def _misfit(self, placing: _Placing) -> float:
        """How far the subjects must step from their marks, and how much room the camera lacks."""
        marks = [self._subjects[number].at for number in self._standing()] or [(0, 0, 0)]
        steps = self._nearest.query(placing.to_level(np.array(marks))[:, :2])[0]
        eye = self._spots[self._nearest.query(placing.origin[:2])[1]] + 1.4 * UP
        room = self._around.distances(eye, _BEHIND_CAMERA @ rotation(placing.turn).T, _CAMERA_ROOM)
        astray = float(np.linalg.norm(placing.origin - self._anchor))
        return 3 * float(steps.clip(SPACING).sum()) + _CAMERA_ROOM - float(room.mean()) + 0.3 * astray

    def _on_the_floor(self, placing: _Placing) -> list[StagePiece]:
        """Each that stands takes the nearest free spot, and what is above the floor goes along with its neighbour."""
        spots, shifts = placing.to_stage(self._spots), dict[int, Floats]()
        taken = np.empty((0, 3))
        for number in self._standing():
            piece = self._subjects[number]
            costs = np.linalg.norm(spots - piece.at, axis=1)
            for end in _ends_of(piece):
                costs += 3 * (self._nearest.query(placing.to_level(spots + end)[:, :2])[0] - SPACING).clip(0)
            crowding = _ELBOW_ROOM - np.linalg.norm(spots[:, None] - taken, axis=2).min(axis=1, initial=np.inf)
            best = spots[(costs + 10 * crowding.clip(0)).argmin()]
            shifts[number], taken = best - piece.at, np.vstack([taken, best])
        placed = []
        for number, piece in enumerate(self._subjects):
            if number == self._door_piece and self._door:
                placed += self._in_doorway(piece, self._door, placing)
                continue
            apart = {other: np.hypot(*np.subtract(self._subjects[other].at, piece.at)[:2]) for other in shifts}
            at = np.add(piece.at, shifts[min(apart, key=apart.__getitem__)] if apart else 0)
            placed.append(self._with_path(dataclasses.replace(piece, at=vector(at)), placing))
        return placed

    def _in_doorway(self, piece: StagePiece, door: SiteDoor, placing: _Placing) -> list[StagePiece]:
        if piece.look == "doorframe" or (door.has_leaf and piece.look != "explosion"):
            return []
        look, colour = ("gate", "gold") if piece.look == "door" else (piece.look, piece.colour)
        at, turn = vector(placing.to_stage(self._sill(door))), round(door.heading - placing.turn - 90, 2)
        return [dataclasses.replace(piece, look=look, colour=colour, at=at, turn=turn, is_in_wall=True)]

    def _with_path(self, piece: StagePiece, placing: _Placing) -> StagePiece:
        """Whoever has just come in has come through the door, and still faces that way."""
        if not (self._door and self._came_from and piece.pose in WALKING_POSES):
            return piece
        sill, outward = self._sill(self._door), self._outward(self._door)
        room = float(self._around.distances(sill + UP, outward, _RUN_UP + 0.5)) - 0.5
        path = placing.to_stage(np.array([sill + max(room, 0) * outward, sill - 2 * SPACING * outward]))
        x, y, _ = piece.at - placing.to_stage(sill)
        return dataclasses.replace(
            piece, path=tuple(map(vector, path)), turn=round(float(np.degrees(np.arctan2(y, x))), 1)
        )


def beside(blocked: Blocked, shown: Sequence[StagePiece], group: Sequence[StagePiece]) -> list[StagePiece]:
    """A bystander or a table of things, where it is in full view and hides no one. Nothing, if that is nowhere."""
    camera, spots = blocked.camera, blocked.spots
    around, marks = SetRays(blocked.environment), np.array([one.at for one in shown] or [(0, 0, 0)])
    height = float(max(one.box[1, 2] for one in group))
    feet, heads = project(camera, spots), project(camera, spots + height * UP)
    others = project(camera, marks)
    gaps = np.abs(feet[:, None, 0] - others[:, 0]).min(axis=1)
    is_good = (np.abs(feet[:, 0] - 0.5) < 0.4) & (heads[:, 1] > 0.1) & (heads[:, 1] < 0.8) & (gaps > 0.11)
    is_good &= feet[:, 2] > 0.9 * others[:, 2].min()
    is_good &= np.linalg.norm(spots[:, None] - marks, axis=2).min(axis=1) > 1.3 * _ELBOW_ROOM
    for share in (0.3, 0.6, 0.95):
        is_good &= around.are_clear(np.array(camera.position), spots + share * height * UP)
    obstacles, floor = boxes_of(shown), KDTree(spots[:, :2])
    for spot in sorted(spots[is_good].tolist(), key=lambda spot: abs(np.linalg.norm(spot[:2]) - 2))[:40:2]:
        placed = [dataclasses.replace(one, at=vector(np.add(one.at, spot)), is_subject=False) for one in group]
        ends = [np.add(spot, end)[:2] for end in _ends_of(group[-1])]
        fits = all(floor.query(end)[0] < 1.5 * SPACING for end in ends)
        hides = any(hidden_share(camera, one, boxes_of(placed)) for one in shown if one.name)
        is_seen = around.are_clear(np.array(camera.position), landmarks(placed[0])).all()
        if fits and is_seen and not hides and not hidden_share(camera, placed[0], obstacles):
            return placed
    return []


def _ends_of(piece: StagePiece) -> list[Floats]:
    """From its origin, where a long piece, such as someone who lies, needs floor too."""
    low, high = (piece.box - piece.at) * (1, 1, 0)
    longest = int(np.argmax(high - low))
    if high[longest] - low[longest] < 1.25:
        return []
    middle, half = (low + high) / 2, np.eye(3)[longest] * ((high - low) / 2 - 0.3)
    return [middle - half, middle + half]
