"""What the look of a terrain needs and its rasters do not tell: outlines, soft edges and river widths."""

import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import shapely

from ..arrays import Floats
from .grid import Window
from .rasters import NUMPY_FAULTS, damaged
from .result import TerrainResult

SHAPES_FILE = "shapes.npz"
_FAULTS = (*NUMPY_FAULTS, KeyError, TypeError, RuntimeError, zipfile.BadZipFile, zlib.error, shapely.GEOSException)


@dataclass(frozen=True)
class TerrainShapes:
    outlines: list[shapely.Polygon]
    covers: dict[int, tuple[Window, np.ndarray]]
    """For each region but the root, in the order of painting: how much of each sample it covers, from 0 to 255."""
    river_widths: list[Floats]


def write_shapes(shapes: TerrainShapes, file: Path) -> None:
    corners = [(region, rows.start, columns.start) for region, ((rows, columns), _) in shapes.covers.items()]
    arrays: dict[str, np.ndarray] = {
        "outlines": np.frombuffer(shapely.GeometryCollection(shapes.outlines).wkb, np.uint8),
        "cover_corners": np.array(corners, np.int32).reshape(-1, 3),
    }
    arrays |= {f"cover_{region}": cover for region, (_, cover) in shapes.covers.items()}
    arrays |= {f"river_{number}": widths for number, widths in enumerate(shapes.river_widths)}
    # As numpy's savez_compressed, but at the quickest level, which is enough for covers that are mostly 0 or 255.
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, values in arrays.items():
            with archive.open(f"{name}.npy", "w") as member:
                np.save(member, values)


def read_shapes(file: Path, result: TerrainResult) -> TerrainShapes:
    try:
        with file.open("rb") as opened, np.lib.npyio.NpzFile(opened) as arrays:
            outlines = list(shapely.get_parts(shapely.from_wkb(arrays["outlines"].tobytes())))
            covers = {}
            for region, top, left in arrays["cover_corners"].tolist():
                cover = arrays[f"cover_{region}"]
                rows, columns = cover.shape
                covers[region] = np.s_[top : top + rows, left : left + columns], cover
            widths = [arrays[f"river_{number}"] for number in range(len(result.rivers))]
    except _FAULTS:
        raise damaged(file, "is damaged, or belongs to another terrain") from None
    shapes = TerrainShapes(outlines, covers, widths)
    if not _belongs_to(shapes, result):
        raise damaged(file, "belongs to another terrain")
    return shapes


def _belongs_to(shapes: TerrainShapes, result: TerrainResult) -> bool:
    count = len(result.regions)
    spans = [span for window, _ in shapes.covers.values() for span in window]
    return (
        len(shapes.outlines) == count
        and sorted(shapes.covers) == list(range(1, count))
        and all(span.start >= 0 and span.stop <= result.size for span in spans)
        and [widths.shape for widths in shapes.river_widths] == [(river.joins_at,) for river in result.rivers]
    )
