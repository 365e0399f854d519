"""Rooms of an earlier dungeon that stay where they are, with the corridors between them."""

import itertools
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Floats
from ..errors import InputError, NoSolutionError
from ..files import MEGABYTE
from ..json_files import numbers, read_json
from .solving.poses import Piece
from .solving.problem import Problem


@dataclass(frozen=True)
class Pins:
    """Modules by name with their matrices. Node ids are text."""

    rooms: dict[str, tuple[str, Floats]]
    chains: dict[tuple[str, str], list[tuple[str, Floats]]]
    graph_seed: int | None = None
    """Of the random graph that they were rooms of."""


def read_pins(path: Path, only: Collection[str] = ()) -> Pins:
    return pins_from(read_json(path, 64 * MEGABYTE), only, path.name)


def pins_from(result: Any, only: Collection[str] = (), source: str = "The earlier result") -> Pins:
    """All the rooms of a result, or `only` those with these ids."""
    complaint = f"{source} is not the result of a dungeon."
    try:
        placed = [(str(item["module"]), numbers(item["matrix"], (4, 4), complaint)) for item in result["placements"]]
        rooms = {
            str(item["node"]): entry
            for item, entry in zip(result["placements"], placed, strict=True)
            if item["node"] is not None
        }
        chains = {
            (str(edge["nodes"][0]), str(edge["nodes"][1])): [placed[index] for index in edge["placements"]]
            for edge in result.get("edges", [])
        }
    except (KeyError, TypeError, IndexError):
        raise InputError(complaint) from None
    if missing := [node for node in only if node not in rooms]:
        raise InputError(f"{source} has no room {missing[0]} to pin.")
    chosen, seed = {node: room for node, room in rooms.items() if node in only or not only}, result.get("graph_seed")
    return Pins(chosen, chains, seed if isinstance(seed, int) else None)


def pin(problem: Problem, pins: Pins) -> None:
    """A corridor stays if both its rooms do, and it still joins them."""
    design, pinned, space = problem.design, problem.pinned, problem.site.new_space()
    modules = {module.name: module for module in problem.kit.modules}

    def piece(name: str, matrix: Floats) -> Piece | None:
        stretch = float(np.linalg.norm(matrix[:3, 0])) if name in modules and modules[name].stretch else 1.0
        basis = matrix[:3, :3] / [max(stretch, 1e-9), 1, 1]
        is_rigid = np.allclose(basis.T @ basis, np.eye(3), atol=1e-3) and np.linalg.det(basis) > 0
        return problem.poses.piece_at(modules[name], matrix) if name in modules and is_rigid else None

    def claim(owner: str, pieces: list[Piece]) -> bool:
        is_free = all(space.is_free(piece.oriented.shape, piece.at) for piece in pieces)
        for each in pieces if is_free else ():
            space.add(owner, each.oriented.shape, each.at)
        return is_free

    for number, node in enumerate(design.rooms):
        if str(node.id) in pins.rooms:
            name, matrix = pins.rooms[str(node.id)]
            if name not in modules or modules[name].role != "room":
                raise InputError(
                    f'The pinned room {node.name} is a "{name}", which is not a room of this kit; unpin it.'
                )
            room = piece(name, matrix)
            if room is None:
                raise InputError(f"The pinned room {node.name} is scaled or mirrored; clear its scale.")
            if not claim("rooms", [room]):
                raise NoSolutionError(
                    f"The pinned room {node.name} overlaps another, or is out of bounds; move or unpin it."
                )
            pinned.rooms[number] = room
    for number, edge in enumerate(design.doors):
        first, second = (str(design.rooms[end].id) for end in edge.ends)
        stored = (
            pins.chains[second, first][::-1] if (second, first) in pins.chains else pins.chains.get((first, second))
        )
        if stored is None or len(stored) > problem.max_chain or not set(edge.ends) <= pinned.rooms.keys():
            continue
        pieces = [found for entry in stored if (found := piece(*entry))]
        row = _threaded(problem, [pinned.rooms[edge.ends[0]], *pieces, pinned.rooms[edge.ends[1]]])
        if row and claim("chains", row[1:-1]):
            pinned.chains[number] = row[1:-1]
            pinned.doors |= {(number, edge.ends[0]): row[0].exit, (number, edge.ends[1]): row[-1].entry}


def _threaded(problem: Problem, row: list[Piece]) -> list[Piece] | None:
    """The pieces with the connectors by which each joins the next, if each does."""
    for place in range(len(row) - 1):
        here, there = row[place : place + 2]
        pairs = itertools.product(range(len(here.oriented.ports)), range(len(there.oriented.ports)))
        pair = next((pair for pair in pairs if problem.poses.joins(here.port(pair[0]), there.port(pair[1]))), None)
        if pair is None:
            return None
        row[place : place + 2] = here._replace(exit=pair[0]), there._replace(entry=pair[1])
    return row
