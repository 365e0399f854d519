"""The collision of each part of a level. Parts of one asset share theirs, unless they stand very differently."""

from collections.abc import Hashable, Sequence

import numpy as np

from ...arrays import Floats
from ...model.geometry import transformed
from ...progress import Progress
from ...threads import mapped
from ..assembly import Asset, Part
from ..player import Player
from .fitting import Collision, collision_of, is_convex_solid

_TILT_STEPS = 2
"""How finely a part's up is told from another's. Shapes hold their mesh at any tilt, but fit best at their own."""


def collisions_of(parts: Sequence[Part], player: Player, progress: Progress) -> dict[Part, Collision]:
    """Each is in its asset's own space."""
    turns = [(part.matrix[:3, :3].round(4) + 0.0).tobytes() for part in parts]
    by_turn = {turn: _stance(part.matrix) for turn, part in dict(zip(turns, parts, strict=True)).items()}
    stances = [by_turn[turn] for turn in turns]
    likenesses: list[Hashable] = [(part.asset, stance.tobytes()) for part, stance in zip(parts, stances, strict=True)]
    cases = {likeness: (part.asset, stance) for likeness, part, stance in zip(likenesses, parts, stances, strict=True)}

    def fit(likeness: Hashable) -> Collision:
        asset, stance = cases[likeness]
        return _own(asset) if asset.own_collision else _fitted(asset, stance, player)

    fitted = dict(zip(cases, mapped(fit, list(cases), progress, "Making collision"), strict=True))
    return {part: fitted[likeness] for part, likeness in zip(parts, likenesses, strict=True)}


def _own(asset: Asset) -> Collision:
    meshes = [one.triangles for one in asset.own_collision if len(one.triangles)]
    return Collision.of_hulls(meshes) if all(map(is_convex_solid, meshes)) else Collision(asset.solid)


def _fitted(asset: Asset, stance: Floats, player: Player) -> Collision:
    upright = collision_of(transformed(asset.solid, stance), player.floors())
    back = np.linalg.inv(stance)
    hulls = tuple(transformed(hull, back) for hull in upright.hulls)
    return Collision(transformed(upright.triangles, back), hulls)


def _stance(matrix: Floats) -> Floats:
    """(4, 4): roughly the tilt and scale of this matrix, without its place and heading."""
    scales = np.linalg.norm(matrix[:3, :3], axis=0).clip(1e-9)
    up = np.round(_TILT_STEPS * matrix[2, :3] / scales) + 0.0
    up = up / np.linalg.norm(up) if up.any() else np.array([0.0, 0, 1])
    east = np.eye(3)[np.abs(up).argmin()]
    east -= up * (east @ up)
    east /= np.linalg.norm(east)
    # Heights decide what is a step, so they count for more than a corridor's stretch.
    rounded = np.where(np.abs(up) > 0.5, 2 ** (np.round(3 * np.log2(scales)) / 3), 4 ** np.round(np.log2(scales) / 2))
    if np.ptp(scales) < 0.01 * scales.max():
        rounded[:] = 2 ** (np.round(3 * np.log2(scales[0])) / 3)
    stance = np.eye(4)
    stance[:3, :3] = np.array([east, np.cross(up, east), up]) * rounded
    return stance + 0.0
