"""Where modules can stand. Rotations are numbered and each turned module is worked out once, so a search only adds."""

import math
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...model.kit import Connector, Kit, Module, Vector
from .collision import Hull, Part, Shape

Kind = tuple[str, float, float, float]
"""A plug, and how its connector leans. Only mated kinds join without tipping a module over."""
_ABOUT_FACE = np.diag([-1.0, -1.0, 1.0])
_ROUND_ANGLE, _NEAR_ANGLE = math.radians(7.5), math.radians(0.12)


class Port(NamedTuple):
    """A connector in the world, facing out of its module."""

    rotation: int
    plug: str
    at: Vector


class OrientedModule:
    """A module in one rotation, with its ports and centre measured from its origin."""

    __slots__ = ("centre", "module", "ports", "rotation", "shape", "stretch")

    def __init__(
        self, module: Module, rotation: int, stretch: float, shape: Shape, ports: list[Port], centre: Vector
    ) -> None:
        self.module, self.rotation, self.stretch, self.shape, self.ports, self.centre = (
            module,
            rotation,
            stretch,
            shape,
            ports,
            centre,
        )


class Piece(NamedTuple):
    """A module in the world, with the connectors by which a chain enters and leaves it."""

    oriented: OrientedModule
    at: Vector
    entry: int = -1
    exit: int = -1

    def port(self, connector: int) -> Port:
        rotation, plug, offset = self.oriented.ports[connector]
        return Port(rotation, plug, plus(self.at, offset))


def plus(a: Vector, b: Vector) -> Vector:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


def minus(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def mate(kind: Kind) -> Kind:
    return kind[0], -kind[1], -kind[2], kind[3]


class Poses:
    """`slack` is how deeply two parts may overlap and still count as touching."""

    def __init__(self, kit: Kit, tilt: bool) -> None:
        self.kit, self.tilt = kit, tilt
        self.rotations: list[Floats] = []
        self.forwards: list[Vector] = []
        self._numbers: dict[tuple[int, ...], int] = {}
        self._flipped: dict[int, int] = {}
        self._oriented: dict[tuple[Module, int, float], OrientedModule] = {}
        self._attached: dict[tuple[Module, int, int], int] = {}
        self._hulls: dict[Module, list[Hull]] = {}
        self._frames = {module: [_trued(connector) for connector in module.connectors] for module in kit.modules}
        self.kinds = {
            module: [
                self._kind(connector.plug, frame) for connector, frame in zip(module.connectors, frames, strict=True)
            ]
            for module, frames in self._frames.items()
        }
        self.slack = min(5e-4 * kit.unit, 0.002) + 2 * self._overshoot()
        self.cell = max(3 * kit.unit, max(float(np.ptp(module.box, axis=0).max()) for module in kit.modules) / 3)
        self.caps = [module for module in kit.of_role("cap") if module.weight]
        self.rotation_number(np.eye(3))

    def rotation_number(self, basis: Floats) -> int:
        key = tuple(np.floor(basis.ravel() * 1000 + 0.37).astype(int).tolist())
        if key not in self._numbers:
            self._numbers[key] = len(self.rotations)
            self.rotations.append(basis)
            self.forwards.append(tuple(basis[:, 0].tolist()))
        return self._numbers[key]

    def flipped(self, rotation: int) -> int:
        """The turn of the port that joins one with this turn."""
        if rotation not in self._flipped:
            self._flipped[rotation] = self.rotation_number(self.rotations[rotation] @ _ABOUT_FACE)
        return self._flipped[rotation]

    def kind_of(self, rotation: int, plug: str) -> Kind:
        return self._kind(plug, self.rotations[rotation])

    def oriented(self, module: Module, rotation: int, stretch: float = 1.0) -> OrientedModule:
        key = module, rotation, stretch
        if key not in self._oriented:
            if module not in self._hulls:
                self._hulls[module] = [hull for hull in map(Hull.around, module.hulls) if hull]
            basis = self.rotations[rotation]
            matrix, is_square = basis * [stretch, 1, 1], bool(np.abs(basis).sum() < 3 + 1e-6)
            shape = Shape([Part(hull, matrix, is_square, self.slack) for hull in self._hulls[module]])
            if stretch == 1:
                turns = [self.rotation_number(basis @ frame) for frame in self._frames[module]]
            else:
                turns = [port.rotation for port in self.oriented(module, rotation).ports]
            *places, centre = (np.array([*(c.position for c in module.connectors), module.centre]) @ matrix.T).tolist()
            ports = [Port(own, c.plug, tuple(at)) for own, c, at in zip(turns, module.connectors, places, strict=True)]
            self._oriented[key] = OrientedModule(module, rotation, stretch, shape, ports, tuple(centre))
        return self._oriented[key]

    def facing(self, module: Module, connector: int, rotation: int, stretch: float = 1.0) -> OrientedModule:
        """The stance in which this connector joins a port with this turn."""
        key = module, connector, rotation
        if key not in self._attached:
            self._attached[key] = self.rotation_number(
                self.rotations[rotation] @ _ABOUT_FACE @ self._frames[module][connector].T
            )
        return self.oriented(module, self._attached[key], stretch)

    def attach(self, module: Module, connector: int, port: Port) -> Piece:
        oriented = self.facing(module, connector, port.rotation)
        return Piece(oriented, minus(port.at, oriented.ports[connector].at), connector)

    def joins(self, first: Port, second: Port) -> bool:
        aligned = first.plug == second.plug and self.flipped(first.rotation) == second.rotation
        return aligned and math.dist(first.at, second.at) <= self.kit.fit

    def matrix(self, piece: Piece) -> Floats:
        matrix = np.eye(4)
        matrix[:3, :3], matrix[:3, 3] = (
            self.rotations[piece.oriented.rotation] * [piece.oriented.stretch, 1, 1],
            piece.at,
        )
        return matrix

    def piece_at(self, module: Module, matrix: Floats) -> Piece:
        stretch = float(np.linalg.norm(matrix[:3, 0])) if module.stretch else 1.0
        rotation = self.nearest_rotation(matrix[:3, :3] / np.array([max(stretch, 1e-9), 1, 1], float))
        return Piece(self.oriented(module, rotation, stretch), tuple(matrix[:3, 3].tolist()))

    def nearest_rotation(self, basis: Floats) -> int:
        """A rotation may have come through Blender's single precision, and is trued."""
        left, _, right = np.linalg.svd(basis)
        trued = _trued_yaw(left @ right, 1e-5)
        return self.rotation_number(trued.round() if np.allclose(trued, trued.round(), atol=1e-5, rtol=0) else trued)

    def _kind(self, plug: str, frame: Floats) -> Kind:
        forward, left, up = (0.0, 0.0, 0.0) if self.tilt else (round(part, 2) for part in frame[2].tolist())
        return plug, forward, left, up

    def _overshoot(self) -> float:
        """How far parts poke past their connectors, where that is little enough to be a modelling slip."""
        beyond = [
            float(((hull - connector.position) @ frame[:, 0]).max())
            for module, frames in self._frames.items()
            for connector, frame in zip(module.connectors, frames, strict=True)
            for hull in module.hulls
        ]
        return max([0, *(depth for depth in beyond if depth <= self.kit.fit)])


def _trued(connector: Connector) -> Floats:
    """A direction typed as [0.866, 0.5] means 30°, and the difference would add up around a loop."""
    return _trued_yaw(connector.frame, _NEAR_ANGLE)


def _trued_yaw(frame: Floats, within: float) -> Floats:
    level = frame[:, int(abs(frame[2, 0]) > 0.9) * 2]
    slip = math.remainder(math.atan2(level[1], level[0]), _ROUND_ANGLE)
    if abs(slip) > within:
        return frame
    cos, sin = math.cos(slip), math.sin(slip)
    turned = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]]) @ frame
    return np.where(np.abs(turned - turned.round()) < 1e-12, turned.round(), turned)
