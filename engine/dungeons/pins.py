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
from ..model.design import Design, Room
from ..model.kit import Module, TileGrid
from .graphs.node_link import parse_graph
from .solving.poses import Piece, Poses, split_stretch
from .solving.problem import Problem
from .solving.regridding import snapped_together


@dataclass(frozen=True)
class Pins:
    """Modules by name with their matrices. Node ids are text."""

    rooms: dict[str, tuple[str, Floats]]
    chains: dict[tuple[str, str], list[tuple[str, Floats]]]
    graph_seed: int | None = None
    """Of the random graph that they were rooms of."""
    grid: TileGrid | None = None
    """Of the tiles that they were made of."""
    loose: frozenset[str] = frozenset()
    """The rooms that stay only while the design lets them."""
    rolled: frozenset[str] = frozenset()
    """The loose rooms that go anywhere, and keep only their modules, which the artist's own props were made to fit."""
    design: Design | None = None
    """The one that they were built from, which shows what the artist has changed since."""

    def has_place_for(self, room: Room) -> bool:
        return str(room.id) in self.rooms and str(room.id) not in self.rolled


def read_pins(path: Path, only: Collection[str] = (), is_followed: bool = False) -> Pins:
    return pins_from(read_json(path, 64 * MEGABYTE), only, path.name, is_followed)


def pins_from(
    result: Any, only: Collection[str] = (), source: str = "The earlier result", is_followed: bool = False
) -> Pins:
    """All the rooms of a result, or `only` those with these ids. If it `is_followed`, the others are loose."""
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
        # Blender says which rooms are which in the file, since an id may have a comma.
        pinned, rolled = (list(map(str, result.get(key, ()))) for key in ("pinned", "rolled"))
        sizes = result.get("kit", {}).get("grid")
        grid = TileGrid(*numbers(sizes, (2,), complaint).clip(1e-6).tolist()) if sizes else None
    except (KeyError, TypeError, IndexError, AttributeError):
        raise InputError(complaint) from None
    if missing := [node for node in only if node not in rooms]:
        raise InputError(f"{source} has no room {missing[0]} to pin.")
    seed = result["graph_seed"] if isinstance(result.get("graph_seed"), int) else None
    if is_followed:
        design = parse_graph(result["graph"], Path(source)) if "graph" in result else None
        loose = frozenset(rooms).difference(only, pinned)
        return Pins(rooms, chains, seed, grid, loose, loose.intersection(rolled), design)
    return Pins({node: room for node, room in rooms.items() if node in only or not only}, chains, seed, grid)


def pin(problem: Problem, pins: Pins) -> None:
    """Fill `problem.pinned`. A room that cannot stay is an error; a corridor that cannot is routed anew."""
    space = problem.site.new_space()
    pinned = problem.pinned
    for node, room in enumerate(problem.design.rooms):
        if str(room.id) in pins.rolled:
            problem.wished[node] = pins.rooms[str(room.id)][0]
    for node, piece in snapped_together(problem, _pinned_rooms(problem, pins)).items():
        if not space.add_if_free("pinned", [piece]):
            subject = f"The pinned {problem.design.name(node)}"
            raise NoSolutionError(f"{subject} overlaps another, or is out of bounds; move or unpin it.")
        pinned.rooms[node] = piece
    for edge, door in enumerate(problem.design.doors):
        if joined := joined_chain(problem, pins, pinned.rooms, edge):
            first_room, *chain, second_room = joined
            if space.add_if_free("pinned", chain):
                pinned.chains[edge] = chain
                pinned.doors[edge, door.ends[0]] = first_room.exit
                pinned.doors[edge, door.ends[1]] = second_room.entry


def _pinned_rooms(problem: Problem, pins: Pins) -> dict[int, Piece]:
    modules = {module.name: module for module in problem.kit.of_role("room")}
    rooms = {}
    for node, room in enumerate(problem.design.rooms):
        if str(room.id) not in pins.rooms or str(room.id) in pins.loose:
            continue
        name, matrix = pins.rooms[str(room.id)]
        subject = f"The pinned {problem.design.name(node)}"
        if name not in modules:
            raise InputError(f'{subject} is a "{name}", which is not a room of this kit; unpin it.')
        piece = rigid_piece(problem.poses, modules[name], matrix)
        if piece is None:
            raise InputError(f"{subject} is scaled or mirrored; clear its scale.")
        rooms[node] = piece
    return rooms


def joined_chain(problem: Problem, pins: Pins, rooms: dict[int, Piece], edge: int) -> list[Piece] | None:
    """An edge's earlier corridor between its two rooms, if both are among these and it still joins them."""
    first, second = problem.design.doors[edge].ends
    # A stored corridor is known by its two rooms, which does not tell twins apart.
    if first not in rooms or second not in rooms or edge in problem.design.twin_doors:
        return None
    first_id, second_id = map(str, problem.design.ids((first, second)))
    stored = pins.chains.get((first_id, second_id))
    if (second_id, first_id) in pins.chains:
        stored = list(reversed(pins.chains[second_id, first_id]))
    if stored is None or len(stored) > problem.max_chain:
        return None
    modules = {module.name: module for module in problem.kit.modules}
    pieces = [rigid_piece(problem.poses, modules[name], matrix) for name, matrix in stored if name in modules]
    return _joined_in_turn(problem.poses, [rooms[first], *filter(None, pieces), rooms[second]])


def rigid_piece(poses: Poses, module: Module, matrix: Floats) -> Piece | None:
    """None if the matrix mirrors the module, or scales it other than by its stretch."""
    basis, _ = split_stretch(module, matrix)
    is_rotation = np.abs(basis.T @ basis - np.eye(3)).max() < 1e-3 and np.linalg.det(basis) > 0
    return poses.piece_at(module, matrix) if is_rotation else None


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
