"""What a search has decided, which is a solution once every room and passage is in it."""

from dataclasses import dataclass, field

from .poses import Piece, Port


@dataclass
class Assignment:
    rooms: dict[int, Piece] = field(default_factory=dict)
    """By node, in the order in which they were placed."""
    doors: dict[tuple[int, int], int] = field(default_factory=dict)
    """For each (edge, node), the connector by which the edge leaves that room."""
    chains: dict[int, list[Piece]] = field(default_factory=dict)
    """For each edge, its corridors from the first end to the second. Rooms that join directly have none."""
    caps: dict[int, dict[int, Piece]] = field(default_factory=dict)
    """For each node, the cap on each spare connector."""
    reused: set[int] = field(default_factory=set)
    """The edges whose corridors are those of an earlier layout, piece for piece."""

    def port(self, edge: int, node: int) -> Port:
        return self.rooms[node].port(self.doors[edge, node])
