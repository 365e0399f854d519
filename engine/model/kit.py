"""A kit: modules that join at connectors, and the props that furnish them; or tiles, from which both are made."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, cross_product
from ..digests import LOCATION
from ..documents import optional
from .tile_kit import TileKit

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
    size: tuple[float, float] | None = optional()
    """The width and height that its opening keeps within. Otherwise that is where the two modules touch."""

    @cached_property
    def frame(self) -> Floats:
        """A rotation whose columns are forward, left and up."""
        forward = np.array(self.forward) / np.linalg.norm(self.forward)
        left = cross_product(self.up, forward)
        left /= np.linalg.norm(left)
        return np.column_stack([forward, left, cross_product(forward, left)])


@dataclass(frozen=True)
class Socket:
    """A place for one of the props with this tag, or for a light or a spawn point."""

    tag: str
    position: Vector
    angle: float = 0.0
    """Degrees about Z."""
    chance: float = 1.0


@dataclass(frozen=True, eq=False)
class Component:
    """The meshes of a file, within a module or a prop."""

    geometry: str = field(metadata=LOCATION)
    matrix: Floats
    nodes: tuple[int, ...] | None = optional()
    """The only ones of the file's nodes that are taken, by their place, as when a door is parted from its doorway."""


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
    entrance: str | None = None
    """The connector that its throne or altar faces, by which it is entered if it can be."""
    is_tiled: bool = False
    """It was made to measure, and its floor and walls are the layout's tiles."""
    components: tuple[Component, ...] = ()
    """In place of `geometry`, where only a part of a file is taken."""

    @property
    def is_assembled(self) -> bool:
        return bool(self.components)

    @property
    def files(self) -> list[str]:
        return [self.geometry] if self.geometry else [component.geometry for component in self.components]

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


@dataclass(frozen=True, eq=False)
class PlainMesh:
    """What we make where a kit has no piece."""

    triangles: Floats
    colour: Vector
    """Linear red, green and blue."""
    glows: bool = False
    has_grid: bool = False
    """Whether it shows lines a metre apart."""


@dataclass(frozen=True)
class Prop:
    """Furniture, or a tile. One with a `plug` is a door, and stands in joints of that plug.

    Its meshes are one file's, or else it is put together from `components` and `plain` meshes.
    """

    name: str
    tags: tuple[str, ...] = ()
    weight: float = 1.0
    plug: str | None = None
    geometry: str | None = field(default=None, metadata=LOCATION)
    angle: float = 0.0
    """The degrees about Z that make it face +X."""
    components: tuple[Component, ...] = ()
    plain: tuple[PlainMesh, ...] = ()
    collision: tuple[Floats, ...] = field(default=(), hash=False, compare=False)
    """The triangles of each convex solid that stands in for it in a game, if we know its shape that well."""

    @property
    def is_assembled(self) -> bool:
        return bool(self.components or self.plain)

    @property
    def files(self) -> list[str]:
        return [self.geometry] if self.geometry else [component.geometry for component in self.components]


class TileGrid(NamedTuple):
    """In metres."""

    cell: float
    storey: float


@dataclass(frozen=True)
class Kit:
    """Each `geometry` is the path of a glTF file."""

    modules: tuple[Module, ...]
    props: tuple[Prop, ...] = ()
    name: str = field(default="kit", compare=False)
    folder: str = field(default="", compare=False)
    """The one that it was read from, in which its glTF files are looked for."""
    tiles: TileKit | None = field(default=None, compare=False)
    """A kit of tiles has no modules or props of its own. Each layout gets those that its design needs."""
    grid: TileGrid | None = None
    """Of the modules that were made from tiles."""

    @property
    def items(self) -> list[Module | Prop]:
        return [*self.modules, *self.props]

    def of_role(self, role: str) -> list[Module]:
        return [module for module in self.modules if module.role == role]

    @cached_property
    def unit(self) -> float:
        """About a corridor's width, in a kit of any scale; 4 m in an ordinary one."""
        if self.grid:
            return self.grid.cell

        def widths(role: str) -> list[float]:
            return [float(np.ptp(module.box, axis=0)[:2].mean()) for module in self.of_role(role)]

        third = float(np.median(widths("room") or [12])) / 3
        return float(np.clip(min(widths("corridor"), default=third), third / 4, 3 * third)) or 1.0

    @property
    def fit(self) -> float:
        """How far apart two joined connectors may be."""
        return min(0.015, 0.004 * self.unit)
