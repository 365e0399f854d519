"""What stands where walls meet: the kit's corners where they fit, and otherwise a post that hides the joint."""

from dataclasses import dataclass

import numpy as np

from ....meshes.extrusion import cuboid
from ....model.geometry import transformed
from ....model.kit import Prop
from ....model.transforms import yawed
from ..forms import arms_of
from ..piece import PIXELS, TilePiece
from .parts import Choice, placed, plain, prop_of, spanning
from .walls import TRIM_SHADE, Walls

_PROUD = 1.08
"""A post is this much wider than the walls that it hides."""
_RAISED = 0.02
"""In metres: and its top this much above theirs."""
_MOST_WIDENING = 1.9
_MOST_INTRUSION = 0.13
"""As a share of the cell: how far a post may stand out from the walls."""
Arms = tuple[bool, bool, bool, bool]
"""To the east, north, west and south."""


@dataclass(frozen=True)
class Junctions:
    post: Prop
    post_half: float
    pillars: list[Choice]
    """For halls."""
    pillar_half: float
    corners: dict[Arms, tuple[Prop, int]]
    """Each reaches half a bay along its arms, once it is turned by so many degrees."""


def junctions_of(walls: Walls) -> Junctions:
    pieces, sizes = walls.stock.of("pillar"), walls.sizes
    z = walls.bottom + _RAISED, walls.top + _RAISED
    post, post_half = _post(walls, pieces[0] if pieces else None, z)
    pillars, pillar_half = [], 0.0
    for piece in pieces:
        scale = min((z[1] - z[0]) / piece.height, 0.45 * sizes.cell / max(piece.width, piece.depth))
        x, y = piece.width * scale / 2, piece.depth * scale / 2
        pillars.append(Choice(_upright(piece, piece.name, x, y, z), walls.stock.weights[piece.name]))
        pillar_half = max(pillar_half, x, y)
    return Junctions(post, post_half, pillars or [Choice(post, 1)], pillar_half or post_half, _corners(walls))


def _upright(piece: TilePiece, name: str, x: float, y: float, z: tuple[float, float]) -> Prop:
    """`x` and `y` are half its width and depth."""
    return prop_of(name, [spanning(piece, (-x, x), (-y, y), z)], [cuboid([-x, -y, z[0]], [x, y, z[1]])])


def _post(walls: Walls, pillar: TilePiece | None, z: tuple[float, float]) -> tuple[Prop, float]:
    if pillar and (half := _half_width_that_hides(walls, pillar)):
        return _upright(pillar, f"{pillar.name} post", half, half, z), half
    if not pillar:
        walls.stock.made.append("a pillar")
    half = _PROUD * walls.half_thickness + _RAISED
    band = min(0.25 * walls.fit.metre, half)
    wide = half + band / 4
    shaft = cuboid([-half, -half, z[0] + band], [half, half, z[1] - band])
    ends = [cuboid([-wide, -wide, low], [wide, wide, low + band]) for low in (z[0], z[1] - band)]
    colour = pillar.colour_in(pillar.front) if pillar else walls.colour
    parts = [plain(shaft, colour), plain(np.concatenate(ends), colour, TRIM_SHADE)]
    return prop_of("plain post", parts, [cuboid([-wide, -wide, z[0]], [wide, wide, z[1]])]), wide


def _half_width_that_hides(walls: Walls, pillar: TilePiece) -> float | None:
    """A wall with an open end must be hidden at every height. One with a closed end need only be as thick."""
    waist = float(pillar.front.covered[2:-2].mean(axis=1).min())
    if waist < 2 / PIXELS:
        return None
    natural = max(pillar.width, pillar.depth) * walls.sizes.storey / pillar.height / 2
    hidden = walls.face if walls.has_closed_ends else walls.half_thickness
    needed = _PROUD * max(walls.half_thickness, hidden / waist)
    widest = walls.half_thickness + _MOST_INTRUSION * walls.sizes.cell
    if needed > min(_MOST_WIDENING * natural, widest):
        return None
    return float(np.clip(natural, needed, widest))


def _corners(walls: Walls) -> dict[Arms, tuple[Prop, int]]:
    sizes, corners = walls.sizes, dict[Arms, tuple[Prop, int]]()
    is_plain_grid = sizes.blocks == sizes.courses == 1 and not sizes.is_doubled and sizes.squeeze == sizes.scale
    for piece in sorted(walls.stock.of("corner"), key=lambda one: (-walls.stock.weights[one.name], len(one.words))):
        found = arms_of(piece, sizes.wall.depth)
        if not is_plain_grid or not walls.half:
            walls.stock.refused[piece.name] = "It needs a half wall to go on from; posts stand at corners"
            continue
        if found is None or not np.allclose(found[1][found[1] > 0], sizes.wall.width / 2, rtol=0.05):
            walls.stock.refused[piece.name] = "Its arms are not half a wall long"
            continue
        (x, y), reaches = found
        scales = np.array([sizes.scale, sizes.scale, sizes.storey / piece.height])
        component = placed(piece, scales, (0, 0, walls.bottom) - scales * [x, y, piece.box[0, 2]])
        arm = walls.solid((-walls.half_thickness, sizes.cell / 2))
        arms = [transformed(arm, yawed(90 * quarter)) for quarter in np.flatnonzero(reaches).tolist()]
        prop = prop_of(piece.name, [component], arms)
        before = len(corners)
        for quarter in range(4):
            east, north, west, south = (np.roll(reaches, quarter) > 0).tolist()
            corners.setdefault((east, north, west, south), (prop, 90 * quarter))
        if len(corners) == before:
            walls.stock.refused[piece.name] = "Another corner with these arms is used"
    return corners
