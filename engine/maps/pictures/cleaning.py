"""Taking from a floor mask what is not architecture: specks, cracks and grid lines."""

from ...arrays import Mask
from ..parts import Parts
from .shapes import is_tiled, opened


def without_small_features(floor: Mask, size: float) -> tuple[Mask, int]:
    """Fill specks of wall with less area than a square of this size, and close narrower cracks. Count the specks."""
    if size <= 1:
        return floor, 0
    walls = Parts(~floor, diagonals_too=True)
    specks = walls.sizes() < size**2
    count = int(specks[1:].sum())
    return opened(floor | walls.cells_of(specks) if count else floor, round(size)), count


def without_grid_lines(floor: Mask) -> Mask | None:
    """The floor without the thin lines that tile it, if thicker walls remain."""
    for thickness in (2, 3, 4, 6, 9):
        walls = opened(~floor, thickness)
        if not is_tiled(~walls):
            return ~walls if walls.sum() > 0.15 * (~floor).sum() else None
    return None
