"""A folder's pieces as a kit of tiles, if they are tiles."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ....cache import cached
from ....model.tile_kit import Tile, TileKit
from ....progress import Progress, silent
from ...kits.stored import mesh_digest
from ..forms import flight_of, is_hollow, is_lintel, parted, way_through
from ..piece import TilePiece, is_about
from . import vocabulary
from .furniture import as_furniture, turn_on_wall
from .structure import OBLONG, VARIANT, Guess, as_structure, left_out
from .wall_size import WallSize, plainness, wall_size_of

_USUAL_OPENING = 0.45
"""Of a doorway, as a share of the wall's length."""


def sorted_tiles(files: Mapping[str, Path], is_certain: bool = False, progress: Progress = silent) -> TileKit | None:
    """None if they have no wall; or if they are whole rooms and corridors, unless it `is_certain` that they are not."""
    paths = {_without_suffix(name, files): str(file.resolve()) for name, file in files.items()}
    return _sorted(paths, [mesh_digest(file) for file in files.values()], is_certain, progress=progress)


def _without_suffix(name: str, taken: Mapping[str, Path]) -> str:
    """Some exporters write `wall.gltf.glb`."""
    short = name.removesuffix(".gltf")
    return name if short in taken else short


@cached
def _sorted(files: dict[str, str], digests: list[str], is_certain: bool, *, progress: Progress) -> TileKit | None:
    """The digests only tell the cache when a file has changed."""
    everything = []
    for done, (name, file) in enumerate(files.items()):
        progress(0.3 * done / len(files), f"Reading {Path(file).name}")
        everything.append(TilePiece.read(name, file))
    pieces = [piece for piece in everything if len(piece.surface.triangles)]
    progress(0.3, "Finding the walls")
    hollow = [piece for piece in pieces if is_hollow(piece)]
    wall = wall_size_of([piece for piece in pieces if piece not in hollow], is_certain)
    if wall is None or (not is_certain and _are_modules(hollow, pieces, wall)):
        return None

    guesses: dict[TilePiece, Guess] = {}
    for done, piece in enumerate(pieces):
        progress(0.4 + 0.6 * done / len(pieces), f"Sorting {piece.name}")
        if guess := as_structure(piece, wall):
            guesses[piece] = guess
    rest = [piece for piece in pieces if piece not in guesses]
    ways = [way for piece in _of_role(guesses, "doorway") if (way := way_through(parted(piece)[0]))]
    turns = Counter(turn for piece in rest if (turn := turn_on_wall(piece, wall)) is not None)
    usual_turn = wall.turn if wall.turn or not turns else turns.most_common(1)[0][0]
    guesses |= {piece: as_furniture(piece, wall, ways, usual_turn) for piece in rest}

    by_name = {piece.name: guess for piece, guess in guesses.items()}
    for rank in (_ranked_floors, _ranked_doorways, _ranked_stairs, _ranked_pillars, _ranked_halves):
        by_name |= {name: _weighted(by_name[name], *verdict) for name, verdict in rank(guesses, wall).items()}
    tiles = []
    for piece in everything:
        use, remark = by_name.get(piece.name, left_out("unused", "It has no faces"))
        tiles.append(Tile(piece.name, piece.file, use, use, remark))
    return TileKit(tuple(tiles))


def _are_modules(hollow: Sequence[TilePiece], pieces: Sequence[TilePiece], wall: WallSize) -> bool:
    """A crate with no lid is hollow too, but is not as high as a wall."""
    rooms = [piece for piece in hollow if piece.height > 0.7 * wall.height and not piece.words & vocabulary.STAIRS]
    return len(rooms) >= 4 or len(rooms) > 0.1 * len(pieces)


Verdicts = dict[str, tuple[float, str]]
"""A weight for some pieces, each with a remark."""


def _weighted(guess: Guess, weight: float, remark: str) -> Guess:
    return Guess(replace(guess.use, weight=weight), remark)


def _of_role(guesses: Mapping[TilePiece, Guess], role: str) -> list[TilePiece]:
    """Those in use, each turned to the front."""
    return [piece.turned(use.turn) for piece, (use, _) in guesses.items() if use.role == role and use.weight]


def _ranked_floors(guesses: Mapping[TilePiece, Guess], wall: WallSize) -> Verdicts:
    """Where no floor is square, oblong ones lie side by side."""
    if _of_role(guesses, "floor"):
        return {}
    return {
        piece.name: (1.0, "") for piece, (use, remark) in guesses.items() if (use.role, remark) == ("floor", OBLONG)
    }


def _ranked_doorways(guesses: Mapping[TilePiece, Guess], wall: WallSize) -> Verdicts:
    """One door must fit every doorway, so only those like the best one are used."""
    doorways = [piece for piece in _of_role(guesses, "doorway") if not is_lintel(piece, wall.plainest)]
    ways = {piece: way for piece in doorways if (way := way_through(parted(piece)[0]))}
    if not ways:
        return {}

    def misfit(piece: TilePiece) -> float:
        depth = abs(np.log(max(piece.depth, 1e-9) / max(wall.thickness, 1e-9))) if wall.thickness else 0
        length = abs(np.log(piece.width / wall.length))
        height = abs(np.log(piece.height / wall.height))
        width = abs(ways[piece].width / piece.width - _USUAL_OPENING)
        has_door = parted(piece)[1] is not None
        return float(depth + 2 * length + height / 2 + width + 0.02 * len(piece.words) - 0.3 * has_door)

    best = min(ways, key=misfit)
    verdicts: Verdicts = {}
    for piece, way in ways.items():
        is_alike = is_about(way.width, ways[best].width, 0.1) and is_about(way.top, ways[best].top, 0.1)
        if not is_alike or not is_about(piece.width, best.width, 0.05) or not is_about(piece.depth, best.depth, 0.25):
            verdicts[piece.name] = 0.0, f"It is not the size of {best.name}"
        elif piece is not best:
            verdicts[piece.name] = 3 * VARIANT, ""
    doors = _of_role(guesses, "door")
    closest = min(doors, key=lambda door: abs(np.log(door.width / ways[best].width)), default=None)
    for door in doors:
        if closest and not is_about(door.width, closest.width, 0.2):
            verdicts[door.name] = 0.0, f"It does not fit {best.name}"
    return verdicts


def _ranked_stairs(guesses: Mapping[TilePiece, Guess], wall: WallSize) -> Verdicts:
    """The best rises by a wall's height, is a cell wide, and is plain."""
    flights = {piece: flight for piece in _of_role(guesses, "stairs") if (flight := flight_of(piece))}

    def misfit(piece: TilePiece) -> tuple[float, tuple]:
        errors = abs(np.log(flights[piece].rise / wall.height)) + abs(np.log(piece.width / wall.length))
        # Its two sides are as high as each other, unless it brings a wall of its own.
        lopsided = np.nanmean(np.abs(piece.top.places - piece.top.places[:, ::-1])) / wall.height
        return round(float(errors + 5 * lopsided), 1), plainness(piece)

    best = min(flights, key=misfit, default=None)
    return {piece.name: (0.0, f"{best.name} fits a cell better") for piece in flights if best and piece is not best}


def _ranked_pillars(guesses: Mapping[TilePiece, Guess], wall: WallSize) -> Verdicts:
    """The one that is most alike from all sides stands at corners."""
    pillars = _of_role(guesses, "pillar")

    def misfit(piece: TilePiece) -> tuple[bool, float, tuple]:
        is_square = is_about(piece.width, piece.depth, 0.03)
        return not is_square, -round(float(piece.front.covered.mean()), 1), plainness(piece)

    best = min(pillars, key=misfit, default=None)
    return {piece.name: (0.5, "") for piece in pillars if piece is not best}


def _ranked_halves(guesses: Mapping[TilePiece, Guess], wall: WallSize) -> Verdicts:
    halves = [piece for piece in _of_role(guesses, "wall") if is_about(piece.width, wall.length / 2, 0.05)]
    return {piece.name: (0.0, "One half wall is enough") for piece in sorted(halves, key=plainness)[1:]}
