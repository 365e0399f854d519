"""A kit: modules that join at connectors, and the props that furnish them."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..arrays import Floats
from ..digests import LOCATION

Vector = tuple[float, float, float]
ROLES = {
    "room": "Stands for a node of the graph",
    "corridor": "Leads from room to room: a straight, a corner, stairs",
    "cap": "Closes a connector that is not used",
}
MAX_MODULES, MAX_CONNECTORS, MAX_HULLS, MAX_CORNERS = 500, 32, 64, 1000


@dataclass(frozen=True)
class Connector:
    name: str
    position: Vector
    forward: Vector
    up: Vector
    plug: str

    @cached_property
    def frame(self) -> Floats:
        """A rotation whose columns are forward, left and up."""
        forward = np.array(self.forward) / np.linalg.norm(self.forward)
        left = np.cross(self.up, forward)
        left /= np.linalg.norm(left)
        return np.column_stack([forward, left, np.cross(forward, left)])


@dataclass(frozen=True)
class Socket:
    """A place for one of the props with this tag, or for a light or a spawn point."""

    tag: str
    position: Vector
    angle: float = 0.0
    """Degrees about Z."""
    chance: float = 1.0


@dataclass(frozen=True, eq=False)
class Module:
    name: str
    role: str
    hulls: tuple[Floats, ...]
    """The (N, 3) corners of each convex part."""
    connectors: tuple[Connector, ...]
    weight: float = 1.0
    tags: tuple[str, ...] = ()
    stretch: tuple[float, float] | None = None
    count: tuple[int, int] | None = None
    sockets: tuple[Socket, ...] = ()
    geometry: str | None = field(default=None, metadata=LOCATION)

    @cached_property
    def box(self) -> Floats:
        """(2, 3): the least and greatest corner."""
        points = np.concatenate(
            [*self.hulls, [connector.position for connector in self.connectors] or np.zeros((1, 3))]
        )
        return np.array([points.min(axis=0), points.max(axis=0)])

    @cached_property
    def centre(self) -> Floats:
        """The middle of its plan, at the height of its first connector."""
        return np.append(self.box.mean(axis=0)[:2], self.connectors[0].position[2] if self.connectors else 0)

    @cached_property
    def radius(self) -> float:
        return float(np.ptp(self.box, axis=0)[:2].mean() / 2)


@dataclass(frozen=True)
class Prop:
    """Furniture for sockets. One with a `plug` is a door, and stands in joints of that plug."""

    name: str
    tags: tuple[str, ...] = ()
    weight: float = 1.0
    plug: str | None = None
    geometry: str | None = field(default=None, metadata=LOCATION)
    angle: float = 0.0
    """The degrees about Z that make it face +X."""


@dataclass(frozen=True)
class Kit:
    """Each `geometry` is the path of a glTF file."""

    modules: tuple[Module, ...]
    props: tuple[Prop, ...] = ()
    name: str = field(default="kit", compare=False)
    folder: str = field(default="", compare=False)
    """The one that it was read from, in which its glTF files are looked for."""

    def of_role(self, role: str) -> list[Module]:
        return [module for module in self.modules if module.role == role]

    @cached_property
    def unit(self) -> float:
        """About a corridor's width, in a kit of any scale; 4 m in an ordinary one."""

        def widths(role: str) -> list[float]:
            return [float(np.ptp(module.box, axis=0)[:2].mean()) for module in self.of_role(role)]

        third = float(np.median(widths("room") or [12])) / 3
        return float(np.clip(min(widths("corridor"), default=third), third / 4, 3 * third)) or 1.0

    @property
    def fit(self) -> float:
        """How far apart two joined connectors may be."""
        return min(0.015, 0.004 * self.unit)
