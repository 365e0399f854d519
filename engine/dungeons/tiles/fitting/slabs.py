"""Floors and ceilings, each a cell large and centred on its origin."""

import itertools
import math
from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ....meshes.extrusion import cuboid, hull_triangles
from ....model.geometry import transformed
from ....model.kit import Component, PlainMesh, Vector
from ....model.node_names import CEILING
from ..forms import walking_height
from ..piece import UPSIDE_DOWN, TilePiece
from ..purposes import words_in
from .parts import Choice, Part, Stock, placed, plain, prop_of
from .proportions import Proportions

# In metres.
_PLAIN_SLAB = 0.12
_LEAST_SINK = 0.04
_MOST_SINK = 0.14
_GAP = 0.015
_SAME_STYLE = 0.25
"""How far apart the colours of two floors that mix may be, as a share of the brighter."""
_THICKEST_FLOOR = 0.12
_THICKEST_CEILING = 0.1
"""As shares of a storey. A thicker one is squeezed, or it would show in the room below or above."""
_MOST_ACROSS = 4
_OTHER_FLOORS = 0.4
_MOST_STONES = 80


@dataclass(frozen=True)
class FloorStyle:
    """Floors that are alike enough to mix in one room."""

    words: frozenset[str]
    cells: list[Choice]


@dataclass(frozen=True)
class FloorTiles:
    styles: list[FloorStyle]
    """The usual one first."""
    colour: Vector
    thickness: float
    sink: float
    """How far a wall must reach under the floor's top."""


def floors_of(stock: Stock, sizes: Proportions) -> FloorTiles:
    pieces = [piece for piece in stock.of("floor") if piece.width and piece.depth]
    wall_colour = sizes.wall.colour_in(sizes.wall.front)
    if not pieces:
        stock.made.append("a floor")
        slab = plain(_slab(sizes.cell, -_PLAIN_SLAB, 0), wall_colour, 0.7)
        return FloorTiles(
            [FloorStyle(frozenset(), [Choice(prop_of("plain floor", [slab], [slab.triangles]), 1)])],
            slab.colour,
            _PLAIN_SLAB,
            _LEAST_SINK,
        )

    colours = {piece: piece.colour_in(piece.top) for piece in pieces}
    families: list[list[TilePiece]] = []
    for piece in pieces:
        family = next((one for one in families if _are_alike(piece, one[0], colours)), None)
        if family is None:
            families.append(family := [])
        family.append(piece)
    # The usual floor is that of the walls' own stone.
    families.sort(
        key=lambda family: (
            -stock.weights[family[0].name],
            round(_hue_distance(colours[family[0]], wall_colour), 1),
            -len(family),
        )
    )
    styles = [_style(family, stock, sizes) for family in families]
    thickness = max(walking_height(piece) - piece.box[0, 2] for piece in pieces) * sizes.scale
    sink = max(map(_groove_depth, pieces)) * sizes.scale + _GAP
    return FloorTiles(
        styles,
        colours[families[0][0]],
        float(min(thickness, _THICKEST_FLOOR * sizes.storey)),
        float(np.clip(sink, _LEAST_SINK, _MOST_SINK)),
    )


def ceilings_of(stock: Stock, sizes: Proportions, floors: FloorTiles) -> tuple[list[Choice], float]:
    """And the height of their underside. Their top is just under the next floor."""
    top = sizes.storey - max(floors.thickness, floors.sink) - 2 * _GAP
    pieces = [_facing_down(piece) for piece in stock.of("ceiling") if piece.width and piece.depth]
    if not pieces:
        stock.made.append("a ceiling")
        slab = plain(_slab(sizes.cell, top - _PLAIN_SLAB, top), sizes.wall.colour_in(sizes.wall.front), 0.55)
        return [Choice(prop_of(f"{CEILING} plain", [slab], [slab.triangles]), 1)], top - _PLAIN_SLAB
    thickness = min(max(piece.height for piece in pieces) * sizes.scale, _THICKEST_CEILING * sizes.storey)
    plainest = min(pieces, key=lambda piece: len(piece.surface.triangles))
    choices = []
    for piece in pieces:
        parts: list[Part] = []
        for place, one in enumerate(_mixed(piece, plainest, sizes)):
            up = _within(thickness, one.height, sizes)
            parts.append(_laid(one, place, sizes, up, top - thickness - one.box[0, 2] * up))
        if not piece.top.is_facing.all():
            # From above, a ceiling with no back would be a hole.
            parts.append(plain(_slab(sizes.cell, top + _GAP / 3, top + _GAP), piece.colour_in(piece.top), 0.8))
        solid = _slab(sizes.cell, top - max(thickness, _GAP), top)
        choices.append(Choice(prop_of(f"{CEILING} {piece.name}", parts, [solid]), stock.weights[piece.name]))
    return choices, top - thickness


def _facing_down(piece: TilePiece) -> TilePiece:
    """Some kits model a ceiling face up, as they do a floor."""
    flipped = piece.moved(UPSIDE_DOWN)
    is_face_up = piece.top.is_facing.mean() > 0.9 and (
        flipped.top.is_facing.mean() < 0.9 or piece.top.detail > 2 * flipped.top.detail
    )
    return flipped if is_face_up else piece


def _are_alike(piece: TilePiece, other: TilePiece, colours: dict[TilePiece, Vector]) -> bool:
    difference = np.abs(np.subtract(colours[piece], colours[other])).max()
    # `floor_tile_small` goes with `floor_tile_large`, but not with `floor_dirt`.
    is_namesake = all(
        first == second for first, second in zip(words_in(piece.name)[:2], words_in(other.name), strict=False)
    )
    return is_namesake and bool(difference <= _SAME_STYLE * max(*colours[piece], *colours[other]))


def _hue_distance(first: Vector, second: Vector) -> float:
    return float(np.abs(np.divide(first, sum(first) + 1e-9) - np.divide(second, sum(second) + 1e-9)).sum())


def _groove_depth(piece: TilePiece) -> float:
    places = piece.top.places[piece.top.is_facing]
    return walking_height(piece) - float(places.min()) if len(places) else 0.0


def _style(family: list[TilePiece], stock: Stock, sizes: Proportions) -> FloorStyle:
    cells = []
    for piece in family:
        peers = [one for one in family if _across(one, sizes) == _across(piece, sizes)]
        # What is rare, such as weeds, takes one part of its cell. The rest is plain.
        filler = peers[0] if stock.weights[piece.name] < stock.weights[peers[0].name] else piece
        parts: list[Part] = []
        for place, one in enumerate(_mixed(piece, filler, sizes)):
            up = _within(_THICKEST_FLOOR * sizes.storey, walking_height(one) - one.box[0, 2], sizes)
            parts.append(_laid(one, place, sizes, up, -walking_height(one) * up))
        if min(piece.top.is_facing.mean(), filler.top.is_facing.mean()) < 0.97:
            # Some floors are loose stones, or have lost faces. One must not see through them, nor fall.
            depth = float(np.clip(_groove_depth(piece) * sizes.scale / 2, _GAP, _MOST_SINK / 2))
            parts += [mended for part in list(parts) if piece is filler and (mended := _mended(piece, part))]
            parts.append(plain(_slab(sizes.cell, -depth - _PLAIN_SLAB, -depth), piece.colour_in(piece.top), 0.5))
        # A floor that changed with every cell would look patched.
        weight = stock.weights[piece.name] * (1 if piece is family[0] else _OTHER_FLOORS)
        cells.append(Choice(prop_of(piece.name, parts, [_slab(sizes.cell, -_PLAIN_SLAB, 0)]), weight))
    return FloorStyle(frozenset.intersection(*(piece.words for piece in family)), cells)


def _mended(piece: TilePiece, laid: Part) -> PlainMesh | None:
    """A solid within each stone of a floor that has lost many faces, as a careless conversion leaves it."""
    if piece.top.is_facing.mean() > 0.7 or not isinstance(laid, Component):
        return None
    triangles = piece.surface.triangles
    is_high = triangles[..., 2].max(axis=1) > (walking_height(piece) + piece.box[1, 2]) / 2 - 0.15 * piece.height
    points, corners = np.unique(triangles[is_high].reshape(-1, 3).round(4), axis=0, return_inverse=True)
    corners = corners.reshape(-1, 3)
    links = coo_array(
        (np.ones(corners.size), (corners.ravel(), np.roll(corners, 1, axis=1).ravel())), (len(points),) * 2
    )
    count, stones = connected_components(links, directed=False)
    own = (points[stones == stone] for stone in range(count if count <= _MOST_STONES else 0))
    # A little smaller, so that no face lies on one that is left.
    solids = [
        hull_triangles(0.98 * one + 0.02 * one.mean(axis=0))
        for one in own
        if np.linalg.matrix_rank(one - one[0], 1e-4) == 3
    ]
    matrix = laid.matrix @ np.linalg.inv(piece.matrix)
    return plain(transformed(np.concatenate(solids), matrix), piece.colour_in(piece.top)) if solids else None


def _within(room: float, height: float, sizes: Proportions) -> float:
    """The scale at which this height takes no more room than that."""
    return room / height if height * sizes.scale > room else sizes.scale


def _across(piece: TilePiece, sizes: Proportions) -> tuple[int, ...]:
    """How many fill a cell, along X and along Y."""
    count = int(np.clip(round(sizes.cell / (max(piece.width, piece.depth) * sizes.scale)), 1, _MOST_ACROSS))
    return tuple(
        count * min(round(max(piece.width, piece.depth) / side), _MOST_ACROSS) for side in (piece.width, piece.depth)
    )


def _mixed(piece: TilePiece, filler: TilePiece, sizes: Proportions) -> list[TilePiece]:
    """For each place in a cell."""
    across = _across(piece, sizes)
    return [piece, *itertools.repeat(filler if _across(filler, sizes) == across else piece, math.prod(across) - 1)]


def _laid(piece: TilePiece, place: int, sizes: Proportions, up: float, lift: float) -> Component:
    across = _across(piece, sizes)
    sides = sizes.cell / np.array(across)
    scales = np.array([*sides / [piece.width, piece.depth], up])
    x, y = np.array(divmod(place, across[1])) * sides - sizes.cell / 2 - scales[:2] * piece.box[0, :2]
    return placed(piece, scales, (x, y, lift))


def _slab(cell: float, low: float, high: float) -> np.ndarray:
    return cuboid([-cell / 2, -cell / 2, low], [cell / 2, cell / 2, high])
