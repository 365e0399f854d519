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
from ..formats import RESULT_FORMAT
from ..json_files import numbers, read_json
from ..model.kit import Module, TileGrid
from .solving.poses import Piece, Poses, split_stretch
from .solving.problem import Problem
from .solving.space import Space


@dataclass(frozen=True)
class Pins:
    """Modules by name with their matrices. Node ids are text."""

    rooms: dict[str, tuple[str, Floats]]
    chains: dict[tuple[str, str], list[tuple[str, Floats]]]
    graph_seed: int | None = None
    """Of the random graph that they were rooms of."""
    grid: TileGrid | None = None
    """Of the tiles that they were made of."""


def read_pins(path: Path, only: Collection[str] = ()) -> Pins:
    return pins_from(read_json(path, 64 * MEGABYTE), only, path.name)


def pins_from(result: Any, only: Collection[str] = (), source: str = "The earlier result") -> Pins:
    """All the rooms of a result, or `only` those with these ids."""
    complaint = f"{source} is not the result of a dungeon."
    if isinstance(result, dict):
        result = RESULT_FORMAT.current(result, source)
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
        sizes = result.get("kit", {}).get("grid")
        grid = TileGrid(*numbers(sizes, (2,), complaint).clip(1e-6).tolist()) if sizes else None
    except (KeyError, TypeError, IndexError, AttributeError):
        raise InputError(complaint) from None
    if missing := [node for node in only if node not in rooms]:
        raise InputError(f"{source} has no room {missing[0]} to pin.")
    chosen, seed = {node: room for node, room in rooms.items() if node in only or not only}, result.get("graph_seed")
    return Pins(chosen, chains, seed if isinstance(seed, int) else None, grid)


def pin(problem: Problem, pins: Pins) -> None:
    """Fill `problem.pinned`. A room that cannot stay is an error; a corridor that cannot is routed anew."""
    space = problem.site.new_space()
    modules = {module.name: module for module in problem.kit.modules}
    _pin_rooms(problem, pins, modules, space)
    _pin_chains(problem, pins, modules, space)


def _pin_rooms(problem: Problem, pins: Pins, modules: dict[str, Module], space: Space) -> None:
    for node, room in enumerate(problem.design.rooms):
        if str(room.id) not in pins.rooms:
            continue
        name, matrix = pins.rooms[str(room.id)]
        subject = f"The pinned {problem.design.name(node)}"
        if name not in modules or modules[name].role != "room":
            raise InputError(f'{subject} is a "{name}", which is not a room of this kit; unpin it.')
        piece = _rigid_piece(problem.poses, modules[name], matrix)
        if piece is None:
            raise InputError(f"{subject} is scaled or mirrored; clear its scale.")
        if not _add_if_free(space, [piece]):
            raise NoSolutionError(f"{subject} overlaps another, or is out of bounds; move or unpin it.")
        problem.pinned.rooms[node] = piece


def _pin_chains(problem: Problem, pins: Pins, modules: dict[str, Module], space: Space) -> None:
    """A corridor stays if both its rooms do, and it still joins them."""
    pinned = problem.pinned
    for edge, door in enumerate(problem.design.doors):
        first, second = door.ends
        # A stored corridor is known by its two rooms, which does not tell twins apart.
        if first not in pinned.rooms or second not in pinned.rooms or edge in problem.design.twin_doors:
            continue
        first_id, second_id = map(str, problem.design.ids(door.ends))
        stored = pins.chains.get((first_id, second_id))
        if (second_id, first_id) in pins.chains:
            stored = list(reversed(pins.chains[second_id, first_id]))
        if stored is None or len(stored) > problem.max_chain:
            continue
        pieces = [_rigid_piece(problem.poses, modules[name], matrix) for name, matrix in stored if name in modules]
        joined = _joined_in_turn(problem.poses, [pinned.rooms[first], *filter(None, pieces), pinned.rooms[second]])
        if joined is None:
            continue
        first_room, *chain, second_room = joined
        if _add_if_free(space, chain):
            pinned.chains[edge] = chain
            pinned.doors[edge, first] = first_room.exit
            pinned.doors[edge, second] = second_room.entry


def _rigid_piece(poses: Poses, module: Module, matrix: Floats) -> Piece | None:
    """None if the matrix mirrors the module, or scales it other than by its stretch."""
    basis, _ = split_stretch(module, matrix)
    is_rotation = np.allclose(basis.T @ basis, np.eye(3), atol=1e-3) and np.linalg.det(basis) > 0
    return poses.piece_at(module, matrix) if is_rotation else None


def _add_if_free(space: Space, pieces: list[Piece]) -> bool:
    if not all(space.is_free(piece.oriented.shape, piece.at) for piece in pieces):
        return False
    for piece in pieces:
        space.add("pinned", piece.oriented.shape, piece.at)
    return True


def _joined_in_turn(poses: Poses, pieces: list[Piece]) -> list[Piece] | None:
    """The pieces with the connectors by which each joins the next, if each does."""
    joined = pieces[:1]
    for piece in pieces[1:]:
        for (exit, here), (entry, there) in itertools.product(enumerate(joined[-1].ports()), enumerate(piece.ports())):
            if poses.joins(here, there):
                joined[-1] = joined[-1]._replace(exit=exit)
                joined.append(piece._replace(entry=entry))
                break
        else:
            return None
    return joined
