"""Building by hand: which connectors are free, and what fits on one."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..arrays import Floats
from ..model.kit import Kit, Module
from .solving.poses import Piece, Port, Poses, mate
from .solving.space import Space

Placed = Sequence[tuple[Module, Floats]]


class Snapping:
    """`placed` has the modules that stand in the scene, with their matrices. Matrices and frames are (4, 4)."""

    def __init__(self, kit: Kit, placed: Placed, tilt: bool = False) -> None:
        self._poses = Poses(kit, tilt)
        self._pieces = [self._poses.piece_at(module, matrix) for module, matrix in placed]
        self._ports = [(index, port) for index, piece in enumerate(self._pieces) for port in piece.ports()]
        self._positions = np.array([port.at for _, port in self._ports]).reshape(-1, 3)

    def free_connectors(self, index: int) -> list[tuple[str, Floats]]:
        """The plug and the frame of each connector of this piece that is open, or only capped."""
        if self._is_cap(index):
            return []
        return [(port.plug, self._frame(port)) for port in self._pieces[index].ports() if not self._joints_at(port)]

    def caps_on(self, plug: str, frame: Floats) -> list[int]:
        return [other for other in self._joined_to(self._port(plug, frame)) if self._is_cap(other)]

    def fitting(self, plug: str, frame: Floats) -> list[tuple[Module, Floats]]:
        """Each different way to attach a module without a collision. Those that meet more connectors come first."""
        space = Space(self._poses.cell)
        for index, piece in enumerate(self._pieces):
            space.add(index, piece.oriented.shape, piece.at)
        replaced = self.caps_on(plug, frame)
        # A symmetric module stands the same way by several connectors, and is offered once.
        distinct: dict[tuple, Piece] = {}
        for piece in self._attached_to(self._port(plug, frame)):
            if space.is_free(piece.oriented.shape, piece.at, replaced):
                fit = self._poses.kit.fit
                ports = frozenset((port.rotation, *np.round(np.divide(port.at, fit))) for port in piece.ports())
                distinct.setdefault((piece.oriented.module, ports), piece)
        return [
            (piece.oriented.module, self._poses.matrix(piece)) for piece in sorted(distinct.values(), key=self._rank)
        ]

    def _attached_to(self, port: Port) -> Iterator[Piece]:
        wanted = mate(self._poses.kind_of(port.rotation, port.plug))
        for module, kinds in self._poses.kinds.items():
            for connector, kind in enumerate(kinds):
                if kind == wanted:
                    yield self._poses.attach(module, connector, port)

    def _rank(self, piece: Piece) -> tuple[int, bool]:
        joints = sum(map(self._joints_at, piece.ports()))
        return -joints, piece.oriented.module.role == "cap"

    def _port(self, plug: str, frame: Floats) -> Port:
        return Port(self._poses.nearest_rotation(frame[:3, :3]), plug, tuple(frame[:3, 3].tolist()))

    def _frame(self, port: Port) -> Floats:
        frame = np.eye(4)
        frame[:3, :3] = self._poses.bases[port.rotation]
        frame[:3, 3] = port.at
        return frame

    def _joints_at(self, port: Port) -> int:
        """How many pieces join it, not counting caps."""
        return sum(not self._is_cap(other) for other in self._joined_to(port))

    def _joined_to(self, port: Port) -> list[int]:
        near = np.flatnonzero(np.linalg.norm(self._positions - port.at, axis=1) <= self._poses.kit.fit)
        return [index for index, other in map(self._ports.__getitem__, near) if self._poses.joins(port, other)]

    def _is_cap(self, index: int) -> bool:
        return self._pieces[index].oriented.module.role == "cap"
