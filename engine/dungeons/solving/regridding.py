"""A pinned room that the artist has moved or turned by hand goes to the nearest stand that corridors can reach."""

import math

import networkx as nx
import numpy as np

from ...notes import Note
from ...words import figure
from .corridors.lattice import Lattice
from .poses import Piece
from .problem import Problem
from .vectors import minus, plus

# A room is compared with so many others, to tell whether it is the odd one.
_WITNESSES = 12


def snapped_together(problem: Problem, rooms: dict[int, Piece]) -> dict[int, Piece]:
    """What moves is noted in the problem."""
    if not problem.max_chain or problem.poses.tilt or len(rooms) < 2:
        return rooms
    lattice, unit = problem.plain_router.lattice, problem.kit.unit
    part_of = {node: number for number, part in enumerate(nx.connected_components(problem.network)) for node in part}
    witnesses = list(rooms.values())[:_WITNESSES]

    def standing(node: int) -> tuple[int, float]:
        """How many others it agrees with, and then how near it is to the kit's own grid."""
        agreeing = sum(_may_join(lattice, rooms[node], other) for other in witnesses if other is not rooms[node])
        return agreeing, -sum(abs(math.remainder(part, unit)) for part in rooms[node].at)

    settled: dict[int, Piece] = {}
    for node in sorted(rooms, key=standing, reverse=True):
        # Where a room's doors are on different lattices, only next neighbours need to agree.
        others = problem.network[node] if lattice.splits_doors else settled
        partner = next((settled[one] for one in others if one in settled and part_of[one] == part_of[node]), None)
        room = rooms[node]
        if partner and not _may_join(lattice, room, partner) and (moved := _nearest_stand(problem, room, partner)):
            distance = figure(math.dist(room.centre, moved.centre))
            turned = " and is turned" if moved.oriented is not room.oriented else ""
            text = f"The pinned {problem.design.name(node)} moves {distance} m{turned}, to where corridors meet it."
            problem.notes.append(Note("pin-snapped", text, problem.design.subjects([node])))
            room = moved
        settled[node] = room
    return {node: settled[node] for node in rooms}


def _may_join(lattice: Lattice, first: Piece, second: Piece) -> bool:
    return any(lattice.may_join(start, end) for start in first.ports() for end in second.ports())


def _nearest_stand(problem: Problem, room: Piece, partner: Piece) -> Piece | None:
    lattice, bases = problem.plain_router.lattice, problem.poses.bases
    stands = []
    for start in partner.ports():
        turns = lattice.orientations(room.oriented.module, start)
        oriented = min(turns, key=lambda one: np.abs(bases[one.rotation] - bases[room.oriented.rotation]).sum())
        turned = Piece(oriented, minus(room.centre, oriented.centre))
        shifts = (lattice.shift_to_join(start, port) for port in turned.ports())
        stands += [Piece(oriented, plus(turned.at, shift)) for shift in shifts if shift is not None]
    return min(stands, key=lambda stand: math.dist(stand.centre, room.centre), default=None)
