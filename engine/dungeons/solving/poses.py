"""Where modules can stand.

A search meets the same few rotations again and again. So each rotation gets a number, each module is rotated into it
once, and placing a piece only adds vectors. A `rotation` is such a number. Its `basis` is the (3, 3) matrix, whose
columns are forward, left and up.
"""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...model.kit import Kit, Module, Vector
from .collision import Hull, HullPart, Shape
from .vectors import minus, plus

Kind = tuple[str, float, float, float]
"""A plug, and the Z of its connector's forward, left and up. Only mated kinds join without tipping a module over."""

UNROTATED = 0
# A connector whose forward has more Z than this is a hatch in a floor or ceiling, and not a door.
HATCH_Z = 0.9

_ABOUT_FACE = np.diag([-1.0, -1.0, 1.0])
# Headings that are nearly a multiple of this are snapped to it. It divides 15°, 22.5°, 30°, 45° and 90°.
_YAW_STEP = math.radians(7.5)
# A direction typed as [0.866, 0.5] means 30°, and the difference would add up around a loop.
_TYPED_YAW_ERROR = math.radians(0.12)
# A matrix from a scene has come through Blender's single precision.
_MATRIX_ERROR = 1e-5
# Bases that agree to about a thousandth share a number.
_BASIS_BINS = 1000
# Keeps common entries, such as 0, 0.5 and 1, off the edges of the bins, where rounding would split them.
_BIN_OFFSET = 0.37
# Parts that overlap by less than this only touch: in units of the kit, and at most so many metres.
_TOUCH_DEPTH = 5e-4
_MOST_TOUCH_DEPTH = 0.002
# The spatial hash: wider cells hold more parts to test, and narrower ones make each part span more cells.
_CELL_UNITS = 3
_MOST_CELLS_ACROSS_A_MODULE = 3


class Port(NamedTuple):
    """A connector in the world, facing out of its module."""

    rotation: int
    plug: str
    at: Vector


@dataclass(eq=False, slots=True)
class OrientedModule:
    """A module that is rotated and stretched but not yet moved. Its ports and centre are measured from its origin."""

    module: Module
    rotation: int
    stretch: float
    shape: Shape
    ports: list[Port]
    centre: Vector


class Piece(NamedTuple):
    """A module in the world, with the connectors by which a chain enters and leaves it, or -1."""

    oriented: OrientedModule
    at: Vector
    entry: int = -1
    exit: int = -1

    @property
    def centre(self) -> Vector:
        return plus(self.at, self.oriented.centre)

    def port(self, connector: int) -> Port:
        rotation, plug, offset = self.oriented.ports[connector]
        return Port(rotation, plug, plus(self.at, offset))

    def ports(self) -> list[Port]:
        return [Port(rotation, plug, plus(self.at, offset)) for rotation, plug, offset in self.oriented.ports]


def mate(kind: Kind) -> Kind:
    """The kind that joins this one: the same connector, turned about its own up."""
    plug, forward, left, up = kind
    return plug, -forward, -left, up


class Poses:
    """The rotations that a kit's modules have been met in so far.

    bases, forwards  for each rotation, its matrix and that matrix's first column
    kinds            for each module, the kind of each connector
    slack            how deeply two parts may overlap and still count as touching
    cell             the size of the cells of a `Space` for this kit
    """

    def __init__(self, kit: Kit, tilt: bool) -> None:
        self.kit = kit
        self.tilt = tilt
        self.bases: list[Floats] = []
        self.forwards: list[Vector] = []
        self._numbers: dict[tuple[int, ...], int] = {}
        self._flipped: dict[int, int] = {}
        self._oriented: dict[tuple[Module, int, float], OrientedModule] = {}
        self._facing: dict[tuple[Module, int, int], int] = {}
        self._frames: dict[Module, list[Floats]] = {}
        self.kinds: dict[Module, list[Kind]] = {}
        for module in kit.modules:
            frames = [_snap_yaw(connector.frame, _TYPED_YAW_ERROR) for connector in module.connectors]
            plugs = [connector.plug for connector in module.connectors]
            self._frames[module] = frames
            self.kinds[module] = list(map(self._kind, plugs, frames))

        # Both modules at a joint may overshoot.
        self.slack = min(_TOUCH_DEPTH * kit.unit, _MOST_TOUCH_DEPTH) + 2 * self._overshoot()
        largest = max(float(np.ptp(module.box, axis=0).max()) for module in kit.modules)
        self.cell = max(_CELL_UNITS * kit.unit, largest / _MOST_CELLS_ACROSS_A_MODULE)
        self._caps = [module for module in kit.of_role("cap") if module.weight]
        self.rotation_number(np.eye(3))  # The first to be numbered is UNROTATED.

    def rotation_number(self, basis: Floats) -> int:
        key = tuple(np.floor(basis.ravel() * _BASIS_BINS + _BIN_OFFSET).astype(int).tolist())
        if key not in self._numbers:
            self._numbers[key] = len(self.bases)
            self.bases.append(basis)
            self.forwards.append(tuple(basis[:, 0].tolist()))
        return self._numbers[key]

    def nearest_rotation(self, basis: Floats) -> int:
        """For a basis from a file or a scene, which is only nearly a rotation."""
        # Most are quarter turns, which need no more work.
        if np.abs(basis - basis.round()).max() < _MATRIX_ERROR:
            return self.rotation_number(basis.round() + 0.0)
        left, _, right = np.linalg.svd(basis)
        exact = _snap_yaw(left @ right, _MATRIX_ERROR)
        if np.allclose(exact, exact.round(), atol=_MATRIX_ERROR, rtol=0):
            exact = exact.round()
        return self.rotation_number(exact)

    def flipped(self, rotation: int) -> int:
        """The rotation of the port that joins one with this rotation."""
        if rotation not in self._flipped:
            self._flipped[rotation] = self.rotation_number(self.bases[rotation] @ _ABOUT_FACE)
        return self._flipped[rotation]

    def kind_of(self, rotation: int, plug: str) -> Kind:
        return self._kind(plug, self.bases[rotation])

    def oriented(self, module: Module, rotation: int, stretch: float = 1.0) -> OrientedModule:
        key = module, rotation, stretch
        if key not in self._oriented:
            self._oriented[key] = self._orient(module, rotation, stretch)
        return self._oriented[key]

    def facing(self, module: Module, connector: int, rotation: int, stretch: float = 1.0) -> OrientedModule:
        """The module, oriented so that this connector joins a port with this rotation."""
        key = module, connector, rotation
        if key not in self._facing:
            basis = self.bases[rotation] @ _ABOUT_FACE @ self._frames[module][connector].T
            self._facing[key] = self.rotation_number(basis)
        return self.oriented(module, self._facing[key], stretch)

    def attach(self, module: Module, connector: int, port: Port) -> Piece:
        oriented = self.facing(module, connector, port.rotation)
        return Piece(oriented, minus(port.at, oriented.ports[connector].at), connector)

    def caps_for(self, port: Port) -> list[Piece]:
        """Each cap that fits this port, attached to it."""
        wanted = mate(self.kind_of(port.rotation, port.plug))
        return [self.attach(module, 0, port) for module in self._caps if self.kinds[module][0] == wanted]

    def joins(self, first: Port, second: Port) -> bool:
        aligned = first.plug == second.plug and self.flipped(first.rotation) == second.rotation
        return aligned and math.dist(first.at, second.at) <= self.kit.fit

    def matrix(self, piece: Piece) -> Floats:
        """(4, 4): from the module to the world."""
        matrix = np.eye(4)
        matrix[:3, :3] = self.bases[piece.oriented.rotation] * [piece.oriented.stretch, 1, 1]
        matrix[:3, 3] = piece.at
        return matrix

    def piece_at(self, module: Module, matrix: Floats) -> Piece:
        basis, stretch = split_stretch(module, matrix)
        oriented = self.oriented(module, self.nearest_rotation(basis), stretch)
        return Piece(oriented, tuple(matrix[:3, 3].tolist()))

    def _orient(self, module: Module, rotation: int, stretch: float) -> OrientedModule:
        basis = self.bases[rotation]
        matrix = basis * [stretch, 1, 1]
        # Only a rotation by right angles has nothing but three entries of ±1.
        is_square = bool(np.abs(basis).sum() < 3 + 1e-6)
        shape = Shape([HullPart(hull, matrix, is_square, self.slack) for hull in _hulls_of(module)])

        if stretch == 1:
            rotations = [self.rotation_number(basis @ frame) for frame in self._frames[module]]
        else:
            rotations = [port.rotation for port in self.oriented(module, rotation).ports]
        points = np.array([*(connector.position for connector in module.connectors), module.centre])
        *positions, centre = (points @ matrix.T).tolist()
        ports = [
            Port(port_rotation, connector.plug, tuple(at))
            for port_rotation, connector, at in zip(rotations, module.connectors, positions, strict=True)
        ]
        return OrientedModule(module, rotation, stretch, shape, ports, tuple(centre))

    def _kind(self, plug: str, frame: Floats) -> Kind:
        if self.tilt:
            return plug, 0.0, 0.0, 0.0
        forward, left, up = frame[2].tolist()
        return plug, round(forward, 2), round(left, 2), round(up, 2)

    def _overshoot(self) -> float:
        """How far parts poke past their connectors, where that is little enough to be a modelling slip."""
        depths = [
            float(((hull - connector.position) @ frame[:, 0]).max())
            for module, frames in self._frames.items()
            for connector, frame in zip(module.connectors, frames, strict=True)
            for hull in module.hulls
        ]
        return max([0, *(depth for depth in depths if depth <= self.kit.fit)])


@lru_cache(512)
def _hulls_of(module: Module) -> list[Hull]:
    return [hull for hull in map(Hull.around, module.hulls) if hull]


def split_stretch(module: Module, matrix: Floats) -> tuple[Floats, float]:
    """A (4, 4) matrix's basis without the module's stretch along X, and that stretch."""
    stretch = float(np.linalg.norm(matrix[:3, 0])) if module.stretch else 1.0
    return matrix[:3, :3] / np.array([max(stretch, 1e-9), 1, 1], float), stretch


def _snap_yaw(frame: Floats, within: float) -> Floats:
    """Turned about Z to a round heading, if one is `within` so many radians."""
    forward, _, up = frame.T
    # A hatch's forward has no heading, but its up has.
    x, y, _ = up if abs(forward[2]) > HATCH_Z else forward
    error = math.remainder(math.atan2(y, x), _YAW_STEP)
    if abs(error) > within:
        return frame
    cos, sin = math.cos(error), math.sin(error)
    turned = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]]) @ frame
    return np.where(np.abs(turned - turned.round()) < 1e-12, turned.round(), turned)
