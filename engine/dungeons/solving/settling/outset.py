"""Where a settling search begins: what stays from an earlier layout, and an anchor for each other room."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ....arrays import Floats
from ....model.design import Room
from ....model.kit import Module
from ...pins import Pins, joined_chain, rigid_piece
from ..assignment import Assignment
from ..domains import Domains
from ..poses import Piece
from ..problem import Problem
from ..rooms.module_choice import has_role

# What a metre from its anchor costs a room, against a metre of corridor. The artist's word counts for more.
DRAWN_PULL = 4.0
SKETCHED_PULL = 1.5
# Each round brings the new rooms of a loop nearer to an even spacing between the old ones.
_AVERAGING_ROUNDS = 30


class Anchor(NamedTuple):
    """Where the middle of a room belongs. Without a `height`, it is on the floor of its neighbours."""

    at: complex
    height: float | None = None
    pull: float = SKETCHED_PULL
    earlier: Piece | None = None
    """How it stood before. It would keep that module and turn."""


@dataclass
class Outset:
    """A room that is neither `kept` nor has an anchor goes in front of a spare door of its neighbour."""

    kept: Assignment = field(default_factory=Assignment)
    anchors: dict[int, Anchor] = field(default_factory=dict)
    is_firm: bool = False
    """Whether the search gives up before it moves a room that is kept."""

    @classmethod
    def sketched(cls, places: Floats) -> "Outset":
        return cls(anchors={node: Anchor(complex(x, y), z) for node, (x, y, z) in enumerate(places.tolist())})

    @property
    def modules(self) -> dict[int, Module]:
        """Of the rooms that had one."""
        pieces = {node: anchor.earlier for node, anchor in self.anchors.items() if anchor.earlier} | self.kept.rooms
        return {node: piece.oriented.module for node, piece in pieces.items()}

    def let_go(self, nodes: set[int], problem: Problem) -> None:
        """These kept rooms are stood again, near to where they were and with any module."""
        for node in nodes:
            self.anchors[node] = anchor_at(self.kept.rooms.pop(node))._replace(earlier=None)
            for edge, other in problem.design.links[node]:
                self.kept.chains.pop(edge, None)
                self.kept.doors.pop((edge, node), None)
                self.kept.doors.pop((edge, other), None)


def anchor_at(piece: Piece) -> Anchor:
    x, y, z = piece.centre
    return Anchor(complex(x, y), z, DRAWN_PULL, piece)


def outset_of(problem: Problem, domains: Domains, pins: Pins | None) -> Outset:
    design = problem.design
    outset = Outset(Assignment(dict(problem.pinned.rooms), dict(problem.pinned.doors), dict(problem.pinned.chains)))
    before = {str(room.id): room for room in pins.design.rooms} if pins and pins.design else {}
    modules = {module.name: module for module in problem.kit.modules}
    space = problem.site.new_space()
    for pinned in outset.kept.rooms.values():
        space.add("kept", pinned.oriented.shape, pinned.at)

    for node, room in enumerate(design.rooms):
        if node in outset.kept.rooms:
            continue
        drawn = complex(*room.position) * design.scale if design.scale and room.position else None
        if not pins or not pins.has_place_for(room):
            if drawn is not None:
                outset.anchors[node] = Anchor(drawn, pull=DRAWN_PULL)
            continue
        name, matrix = pins.rooms[str(room.id)]
        earlier = before.get(str(room.id), room)
        piece = rigid_piece(problem.poses, modules[name], matrix) if name in modules else None
        anchor = anchor_at(piece) if piece else Anchor(complex(*matrix[:2, 3]), float(matrix[2, 3]), DRAWN_PULL)
        if piece and not _still_suits(problem, domains, node, piece.oriented.module, earlier):
            anchor = anchor._replace(earlier=None)
        if drawn is not None and earlier.position and not np.allclose(earlier.position, room.position or ()):
            outset.anchors[node] = anchor._replace(at=drawn)
        elif piece and anchor.earlier and problem.site.allows_room(node, piece) and space.add_if_free("kept", [piece]):
            outset.kept.rooms[node] = piece
        else:
            outset.anchors[node] = anchor

    for edge in range(len(design.doors)) if pins else ():
        assert pins is not None
        if edge not in outset.kept.chains and (joined := joined_chain(problem, pins, outset.kept.rooms, edge)):
            first_room, *chain, second_room = joined
            if _still_leads(problem, domains, edge, joined) and space.add_if_free("kept", chain):
                first, second = design.doors[edge].ends
                outset.kept.chains[edge] = chain
                outset.kept.doors |= {(edge, first): first_room.exit, (edge, second): second_room.entry}
    _anchor_loops(problem, outset)
    return outset


def _still_suits(problem: Problem, domains: Domains, node: int, module: Module, earlier: Room) -> bool:
    """A room that has become the boss's gets the boss's module, and the one that was gives it up."""
    room = problem.design.rooms[node]
    if module not in domains.of[node]:
        return False
    own = [one for one in domains.of[node] if has_role(room, one)]
    if own != [one for one in domains.of[node] if has_role(earlier, one)]:
        return module in own or not (own or has_role(earlier, module))
    return True


def _still_leads(problem: Problem, domains: Domains, edge: int, joined: list[Piece]) -> bool:
    """Whether a corridor, with its two rooms, meets what the design asks of it now."""
    first_room, *chain, second_room = joined
    allowed = {module for group in problem.routers[edge].corridors.lookalikes.values() for module in group}
    if not allowed.issuperset(piece.oriented.module for piece in chain) or (problem.wants_corridor(edge) and not chain):
        return False
    if not all(problem.site.allows(port.rotation, port.at[2]) for piece in chain for port in piece.ports()):
        return False
    doors = (first_room, first_room.exit), (second_room, second_room.entry)
    return all(
        connector in domains.connectors(node, room.oriented.module, edge)
        and problem.faces_its_side(node, edge, room.port(connector).rotation)
        for node, (room, connector) in zip(problem.design.doors[edge].ends, doors, strict=True)
    )


def _anchor_loops(problem: Problem, outset: Outset) -> None:
    """A new room on a loop lies between its neighbours, since it has to reach them all."""
    links = problem.design.links
    places = {node: anchor.at for node, anchor in outset.anchors.items()}
    places |= {node: complex(*piece.centre[:2]) for node, piece in outset.kept.rooms.items()}
    new = [
        node
        for node, own in enumerate(links)
        if node not in places and any(edge in problem.loop_edges for edge, _ in own)
    ]
    for _ in range(_AVERAGING_ROUNDS):
        for node in new:
            if known := [places[other] for _, other in links[node] if other in places]:
                places[node] = sum(known) / len(known)
    outset.anchors |= {node: Anchor(places[node]) for node in new if node in places}
