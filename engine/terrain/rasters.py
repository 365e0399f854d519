"""The three rasters of a terrain's folder. Each is (size, size), indexed [row, column] with row 0 north."""

from pathlib import Path
from tokenize import TokenError

import numpy as np

from ..arrays import Floats, Ints, Mask
from ..errors import InputError
from .result import TerrainResult

HEIGHT_FILE = "height.npy"
REGIONS_FILE = "regions.npy"
WATER_FILE = "water.npy"
NUMPY_FAULTS = (OSError, ValueError, EOFError, SyntaxError, TokenError)
"""What numpy raises for a file that is cut short, or is not its own."""


def write_rasters(height: Floats, regions: Ints, water: Mask, folder: Path) -> None:
    np.save(folder / HEIGHT_FILE, height)
    np.save(folder / REGIONS_FILE, regions)
    np.save(folder / WATER_FILE, water)


def read_height(folder: Path, result: TerrainResult) -> Floats:
    height = _read(folder / HEIGHT_FILE, result.size, "fiu", np.float32)
    if not np.isfinite(height).all():
        raise damaged(folder / HEIGHT_FILE, "has heights that are not finite")
    return height


def read_regions(folder: Path, result: TerrainResult) -> Ints:
    regions = _read(folder / REGIONS_FILE, result.size, "iu", np.int32)
    if regions.min() < 0 or regions.max() >= len(result.regions):
        raise damaged(folder / REGIONS_FILE, "has regions that the result lacks")
    return regions


def read_water(folder: Path, result: TerrainResult) -> Mask:
    return _read(folder / WATER_FILE, result.size, "biu", bool)


def damaged(file: Path, fault: str = "is damaged") -> InputError:
    """The error for a file of a terrain that cannot be used."""
    state = fault if file.is_file() else "is missing"
    return InputError(f"The terrain's {file} {state}; put the original back, or build the terrain again.")


def _read(file: Path, size: int, kinds: str, dtype: type) -> np.ndarray:
    """`kinds` has numpy's letters for the types that may be stored."""
    try:
        # Mapped, so that a wrong shape is refused before any memory is spent on it.
        stored = np.lib.format.open_memmap(file, mode="r")
    except NUMPY_FAULTS:
        raise damaged(file) from None
    if stored.shape != (size, size):
        raise damaged(file, f"is not {size} × {size}, as its result is")
    if stored.dtype.kind not in kinds:
        raise damaged(file, "has the wrong kind of values")
    return np.array(stored, dtype, order="C")
