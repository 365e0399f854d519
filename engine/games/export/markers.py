"""A level's markers as they are exported: with their final names, and what a game needs to know of each."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...arrays import Floats
from ...model.design import Design, RoomId
from ...model.geometry import transformed
from ...model.labels import Lock
from ...model.markers import DOOR_KINDS
from ...model.transforms import yawed
from ..assembly import Actor, Locks, Part
from ..game_level import GameLevel
from ..gates import HINGE_END, Gate
from ..vocabulary import KEY_KINDS, key_of, label_of
from .names import Namer


@dataclass(frozen=True, eq=False)
class ExportedMarker:
    name: str
    source: Actor | Gate
    matrix: Floats
    """Its X is its heading."""
    keys: dict[str, Any]
    """`kind`, `label`, `room` and those of its kind."""
    artists_keys: dict[str, Any]
    model: tuple[Part, ...]
    hinge: Floats | None = None
    """A door's, as a matrix."""


def markers_of(level: GameLevel, design: Design, namer: Namer) -> list[ExportedMarker]:
    actors = [actor for actor in level.assembly.actors if actor.marker.kind not in DOOR_KINDS]
    gates = [gate for gate in level.gates if gate.actors]
    names = {actor: namer.claim(actor.marker.name) for actor in actors}
    describer = _Describer(level, design, names)
    doors = [describer.door(gate, namer.claim(gate.name)) for gate in gates]
    return [*map(describer.marker, actors), *doors]


class _Describer:
    def __init__(self, level: GameLevel, design: Design, names: dict[Actor, str]) -> None:
        self._level = level
        self._names = names
        self._renamed = {actor.marker.name: name for actor, name in reversed(names.items())}
        self._keys = [actor for actor in names if actor.marker.kind in KEY_KINDS]
        self._rooms = {str(room.id): room for room in design.rooms}

    def marker(self, actor: Actor) -> ExportedMarker:
        marker = actor.marker
        keys: dict[str, Any] = {
            "kind": marker.kind,
            "label": marker.label,
            "room": self._id(self._level.room_of(actor)),
        }
        if marker.kind in KEY_KINDS:
            keys["label"] = str(key_of(marker))
        if marker.kind == "room" and (room := self._rooms.get(str(marker.room))):
            keys["title"] = room.name
        if marker.kind == "link":
            keys |= self._lock_keys(actor.locks)
            keys |= {"to": self._renamed.get(marker.to or "", marker.to), "two_way": bool(marker.two_way)}
        matrix = yawed(marker.heading, marker.position)
        return ExportedMarker(self._names[actor], actor, matrix, _given(keys), dict(actor.extras), actor.model)

    def door(self, gate: Gate, name: str) -> ExportedMarker:
        keys = {"kind": gate.kind, "room": self._id(gate.room)} | self._lock_keys(gate.locks)
        keys |= {"one_way": gate.locks[1] is None, "closed": gate.is_barrier}
        keys |= {"width": round(gate.width, 4), "height": round(gate.height, 4)}
        extras = {key: value for actor in gate.actors for key, value in actor.extras.items()}
        return ExportedMarker(name, gate, gate.matrix, _given(keys), extras, tuple(gate.leaves), _hinge_of(gate))

    def _lock_keys(self, locks: Locks) -> dict[str, Any]:
        forth, back = (None if lock is None else label_of(lock) for lock in locks)
        openers = dict.fromkeys(name for lock in locks if lock for name in self._openers(lock))
        return {"label": forth or "", "label_back": None if back == forth else back, "opened_by": list(openers)}

    def _openers(self, lock: Lock) -> Iterator[str]:
        return (self._names[actor] for actor in self._keys if key_of(actor.marker) in lock.keys)

    def _id(self, room: RoomId | None) -> RoomId | None:
        """A scene keeps every id as text, and the design may have it as a number."""
        return self._rooms[str(room)].id if str(room) in self._rooms else room


def _hinge_of(gate: Gate) -> Floats:
    """The origin of its leaf, if the artist has put that at an edge; or else the doorway's left side."""
    for leaf in gate.leaves:
        points = np.concatenate([np.zeros((1, 3, 3)), *(one.triangles for one in leaf.asset.drawn)])
        plan = transformed(points, leaf.matrix).reshape(-1, 3)[:, :2]
        reach = np.linalg.norm(plan - leaf.matrix[:2, 3], axis=1).max()
        is_off_centre = abs(gate.local(leaf.matrix[:3, 3])[1]) > (0.5 - HINGE_END) * reach
        if reach and is_off_centre and reach < (1 + HINGE_END) * gate.width:
            return yawed(gate.heading, np.append(leaf.matrix[:2, 3], gate.position[2]))
    return yawed(gate.heading, gate.position + gate.matrix[:3, 1] * gate.width / 2)


def _given(keys: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if value is not None}
