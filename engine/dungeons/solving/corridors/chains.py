"""A chain of corridor pieces: as a node of a search tree while it grows, and as a list once it is found."""

from collections.abc import Iterator

from ....model.kit import Vector
from ..collision import Shape, shapes_overlap
from ..poses import Piece, Port
from ..vectors import plus
from .moves import Move

Chain = list[tuple[Piece, Shape]]
"""Each piece, with the shape of it and its caps."""


class ChainStep:
    """The open end of a chain, which `move` led to from its `parent`. `origin` is where that move's module stands."""

    __slots__ = ("cost", "depth", "move", "origin", "parent", "port")

    def __init__(self, port: Port, parent: "ChainStep | None" = None, move: Move | None = None) -> None:
        self.port = port
        self.parent = parent
        self.move = move
        if parent and move:
            self.cost: float = parent.cost + move.cost
            self.depth: int = parent.depth + 1
            self.origin = plus(parent.port.at, move.origin)
        else:
            self.cost = 0.0
            self.depth = 0
            self.origin = port.at

    def then(self, move: Move) -> "ChainStep":
        return ChainStep(Port(move.rotation, move.plug, plus(self.port.at, move.shift)), self, move)

    def back(self) -> Iterator[tuple[Move, Vector]]:
        """Each move and its module's origin, from the last to the first."""
        step = self
        while step.parent and step.move:
            yield step.move, step.origin
            step = step.parent

    def overlaps(self, shape: Shape, at: Vector) -> bool:
        """Whether the chain so far runs into this shape. No `Space` can tell, since the chain is in none yet."""
        return any(shapes_overlap(shape, at, move.shape, origin) for move, origin in self.back())


def chain_to(step: ChainStep) -> Chain:
    chain = [(Piece(move.oriented, at, move.entry, move.exit), move.shape) for move, at in step.back()]
    chain.reverse()
    return chain


def reversed_chain(chain: Chain) -> Chain:
    return [(piece._replace(entry=piece.exit, exit=piece.entry), shape) for piece, shape in reversed(chain)]


def chain_through(first: ChainStep, second: ChainStep) -> Chain:
    """From the root of one step to the root of another, which it meets."""
    return chain_to(first) + reversed_chain(chain_to(second))
