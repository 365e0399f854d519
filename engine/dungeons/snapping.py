"""Building by hand: which connectors are free, and what fits on one."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from ..model.kit import Kit, Module
from .solving.collision import Space
from .solving.poses import Port, Poses, mate

Placed = Sequence[tuple[Module, Floats]]


class Snapping:
    """`placed` has the modules that stand in the scene, with their matrices."""

    def __init__(self, kit: Kit, placed: Placed, tilt: bool = False) -> None:
        self._poses = Poses(kit, tilt)
        self._pieces = [self._poses.piece_at(module, matrix) for module, matrix in placed]
        self._ports = [
            (index, piece.port(door))
            for index, piece in enumerate(self._pieces)
            for door in range(len(piece.oriented.ports))
        ]
        self._places = np.array([port.at for _, port in self._ports]).reshape(-1, 3)

    def free_connectors(self, index: int) -> list[tuple[str, Floats]]:
        """The plug and the frame of each connector of this piece that is open, or only capped."""
        piece, found = self._pieces[index], list[tuple[str, Floats]]()
        for port in map(piece.port, range(len(piece.oriented.ports)) if piece.oriented.module.role != "cap" else ()):
            if all(self._is_cap(other) for other in self._joined_to(port)):
                frame = np.eye(4)
                frame[:3, :3], frame[:3, 3] = self._poses.rotations[port.rotation], port.at
                found.append((port.plug, frame))
        return found

    def caps_on(self, plug: str, frame: Floats) -> list[int]:
        return [other for other in self._joined_to(self._port(plug, frame)) if self._is_cap(other)]

    def fitting(self, plug: str, frame: Floats) -> list[tuple[Module, Floats]]:
        """Each different way to attach a module without a collision. Those that meet more connectors come first."""
        poses, port, space = self._poses, self._port(plug, frame), Space(self._poses.cell)
        caps, wanted, ways = self.caps_on(plug, frame), mate(poses.kind_of(port.rotation, plug)), dict[tuple, tuple]()
        for index, piece in enumerate(self._pieces):
            space.add(index, piece.oriented.shape, piece.at)
        for module, kinds in poses.kinds.items():
            for piece in (poses.attach(module, door, port) for door, kind in enumerate(kinds) if kind == wanted):
                if space.is_free(piece.oriented.shape, piece.at, caps):
                    ports = [piece.port(door) for door in range(len(kinds))]
                    key = (
                        module,
                        frozenset((end.rotation, *np.round(np.divide(end.at, poses.kit.fit))) for end in ports),
                    )
                    joints = sum(not self._is_cap(other) for end in ports for other in self._joined_to(end))
                    ways.setdefault(key, ((-joints, module.role == "cap"), module, poses.matrix(piece)))
        return [way[1:] for way in sorted(ways.values(), key=lambda way: way[0])]

    def _port(self, plug: str, frame: Floats) -> Port:
        return Port(self._poses.nearest_rotation(frame[:3, :3]), plug, tuple(frame[:3, 3].tolist()))

    def _joined_to(self, port: Port) -> list[int]:
        near = np.flatnonzero(np.linalg.norm(self._places - port.at, axis=1) <= self._poses.kit.fit)
        return [self._ports[place][0] for place in near if self._poses.joins(port, self._ports[place][1])]

    def _is_cap(self, index: int) -> bool:
        return self._pieces[index].oriented.module.role == "cap"
