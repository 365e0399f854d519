"""MovingAI `.map` grids as plans, a unit to the cell."""

from pathlib import Path

import numpy as np

from ..errors import InputError
from ..files import read_text
from .contours import cell_areas
from .limits import MAX_GRID_CELLS
from .reading import Reading, largest_first

PASSABLE = ".GS"
IS_PASSABLE = np.isin(np.arange(256), list(PASSABLE.encode()))
"""For each byte."""
BLOCKED = "@OTW"


def read_cells(path: Path) -> np.ndarray:
    """The terrain letters as bytes, (height, width), with the file's first row first."""
    lines = [line.strip() for line in read_text(path).strip().splitlines()]
    try:
        body = [line.lower() for line in lines[:8]].index("map") + 1
        header = dict(line.lower().split() for line in lines[: body - 1] if line)
        height, width = int(header["height"]), int(header["width"])
    except (KeyError, ValueError):
        raise InputError(
            f"{path.name} is not a MovingAI map: it must begin with the lines type, height, width and map."
        ) from None
    if min(height, width) < 1 or height * width > MAX_GRID_CELLS:
        raise InputError(f"{path.name} is {width} × {height}; a grid has from 1 to {MAX_GRID_CELLS:,} cells.")
    rows = lines[body:]
    if len(rows) != height:
        raise InputError(f"{path.name} gives its height as {height} but has {len(rows)} rows.")
    for number, row in enumerate(rows, body + 1):
        if len(row) != width:
            raise InputError(f"Line {number} of {path.name} has {len(row)} cells, but the width is {width}.")
        if unknown := set(row).difference(PASSABLE + BLOCKED):
            raise InputError(
                f"Line {number} of {path.name} has the unknown terrain {min(unknown)!r}; "
                f"use one of {PASSABLE + BLOCKED}."
            )
    return np.frombuffer("".join(rows).encode(), np.uint8).reshape(height, width)


def read_movingai(path: Path) -> Reading:
    passable = IS_PASSABLE[read_cells(path)][::-1]
    return Reading(largest_first(cell_areas(passable)))
