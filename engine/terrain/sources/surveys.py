"""The artist's own heights, from a picture, a RAW file, a GeoTIFF, a numpy array or a mesh."""

import math
import warnings
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from PIL import Image
from scipy import ndimage

from ...arrays import Floats, as_points
from ...errors import InputError
from ...files import MEGABYTE, check_file
from ...meshes.archive import ARCHIVE_SUFFIX, read_archive
from ...meshes.formats import is_mesh_file
from ...meshes.loading import read_triangles
from ...notes import Note
from ..grid import SampleGrid, blurred, resample
from ..rasters import NUMPY_FAULTS
from ..settings import MAX_SIZE, GroundSource
from ..snapshots.sampling import top_triangles
from .geotiff import cell_size_of, metres_per_height, void_of

RAW_SUFFIXES = (".raw", ".r16", ".r32")
_MOST_BYTES = 1024 * MEGABYTE
_MOST_SAMPLES = MAX_SIZE**2
_WHITE = 65535
_DEEPEST, _HIGHEST = -12_000, 30_000
"""A height beyond these is some program's mark for a void."""
_MESH_SIZES = (257, 2049)


@dataclass(frozen=True)
class SurveyedGround:
    height: Floats
    """Metres, with the first row north."""
    spans: tuple[float, float] | None = None
    """Its true size from north to south and from west to east, if the file says."""
    notes: list[Note] = field(default_factory=list)

    def cropped(self) -> "SurveyedGround":
        """The square in its middle."""
        assert self.spans
        side = min(self.spans)
        counts = [
            round((count - 1) * side / span) + 1 for count, span in zip(self.height.shape, self.spans, strict=True)
        ]
        top, left = ((whole - count) // 2 for whole, count in zip(self.height.shape, counts, strict=True))
        return replace(self, height=self.height[top : top + counts[0], left : left + counts[1]], spans=(side, side))

    def on(self, grid: SampleGrid) -> Floats:
        rows, columns = (np.linspace(0, count - 1, grid.size) for count in self.height.shape)
        return resample(self.height, rows, columns)


def read_survey(path: Path, source: GroundSource) -> SurveyedGround:
    check_file(path, _MOST_BYTES)
    suffix = path.suffix.lower()
    if is_mesh_file(path) or path.name.endswith(ARCHIVE_SUFFIX):
        survey = _of_mesh(path)
    elif suffix == ".npy":
        survey = _of_array(path, source)
    elif suffix in RAW_SUFFIXES:
        survey = _of_raw(path, source)
    else:
        survey = _of_picture(path, source)
    if min(survey.height.shape) < 2:
        raise InputError(f"{path.name} has only one row or column of heights.")
    return _without_voids(survey, path.name)


def _scaled(shares: np.ndarray, source: GroundSource, name: str) -> Floats:
    """From 0 for black and 1 for white."""
    if source.high is None:
        raise InputError(f"{name} does not say how high it is; set the ground's `low` and `high`, in metres.")
    low = source.low or 0.0
    return (low + (source.high - low) * shares.astype(np.float32)).astype(np.float32)


def _metres(values: np.ndarray, source: GroundSource, name: str) -> Floats:
    """Numbers are metres. With `high`, 16 bits and numbers from 0 to 1 are shades, as in a picture."""
    if values.dtype == np.uint8 or (values.dtype.kind == "u" and source.high is not None):
        return _scaled(values / np.float32(255 if values.dtype == np.uint8 else _WHITE), source, name)
    if values.dtype.kind == "f" and source.high is not None and np.nanmin(values) >= 0 and np.nanmax(values) <= 1:
        return _scaled(values, source, name)
    with np.errstate(over="ignore"):
        return values.astype(np.float32)


def _of_array(path: Path, source: GroundSource) -> SurveyedGround:
    try:
        values = np.squeeze(np.lib.format.open_memmap(path, mode="r"))
    except NUMPY_FAULTS:
        raise InputError(f"{path.name} is damaged, or is no numpy array of numbers.") from None
    if values.ndim != 2 or values.dtype.kind not in "fiu":
        raise InputError(f"{path.name} must hold rows and columns of heights, and nothing else.")
    _check_count(path, values.size)
    return SurveyedGround(_metres(np.array(values), source, path.name))


def _of_raw(path: Path, source: GroundSource) -> SurveyedGround:
    kind = np.dtype("<f4" if path.suffix.lower() == ".r32" else "<u2")
    count = path.stat().st_size / kind.itemsize
    side = math.isqrt(int(count))
    if side * side != count:
        raise InputError(
            f"{path.name} is not a square of {8 * kind.itemsize}-bit heights; export it as that, or as PNG."
        )
    _check_count(path, side * side)
    values = np.fromfile(path, kind).reshape(side, side)
    if kind.kind == "f":
        return SurveyedGround(_metres(values, source, path.name))
    # A RAW file does not say which byte comes first. The wrong order turns smooth ground into noise.
    values = min(values, values.byteswap(), key=lambda one: np.abs(np.diff(one[:: side // 64 + 1].astype(float))).sum())
    return SurveyedGround(_scaled(values / np.float32(_WHITE), source, path.name))


def _of_picture(path: Path, source: GroundSource) -> SurveyedGround:
    try:
        with path.open("rb") as stream, warnings.catch_warnings(action="ignore"):
            picture = Image.open(stream)
            _check_count(path, picture.width * picture.height)
            picture.load()
    except Image.DecompressionBombError:
        raise _too_large(path) from None
    except (OSError, SyntaxError, ValueError, EOFError):
        raise InputError(
            f"{path.name} is damaged, or is no height map that can be read; "
            "save it as a 16-bit grey PNG, or a GeoTIFF with one band of 16 or 32 bits."
        ) from None
    if not picture.mode.startswith(("I", "F")):
        return _of_shades(picture, source, path.name)
    values = np.asarray(picture)
    cell = cell_size_of(picture)
    if picture.format != "TIFF" or (cell is None and values.dtype.kind == "u"):
        return SurveyedGround(_scaled(values / np.float32(_WHITE), source, path.name))
    height = values.astype(np.float32) if cell else _metres(values, source, path.name)
    if (void := void_of(picture)) is not None:
        height[np.isclose(values, void)] = np.nan
    spans = ((picture.height - 1) * cell[0], (picture.width - 1) * cell[1]) if cell else None
    return SurveyedGround(height * np.float32(metres_per_height(picture)), spans)


def _of_shades(picture: Image.Image, source: GroundSource, name: str) -> SurveyedGround:
    colours = np.asarray(picture.convert("RGB"))
    if np.ptp(colours[::8, ::8], axis=2).mean() > 6:
        raise InputError(
            f"{name} is in colour, so it is no height map; use a grey one, or give it as the world's `map`."
        )
    text = f"{name} is read with 256 shades, and smoothed to hide their steps; a 16-bit grey PNG keeps more."
    shades = ndimage.gaussian_filter(colours[..., 1] / np.float32(255), 0.8)
    return SurveyedGround(_scaled(shades, source, name), notes=[Note("ground-eight-bit", text)])


def _of_mesh(path: Path) -> SurveyedGround:
    """As seen from above."""
    triangles = read_triangles(path) if is_mesh_file(path) else read_archive(path).triangles()
    points = triangles.reshape(-1, 3)
    if not len(points) or np.ptp(points[:, :2], axis=0).min() <= 0:
        raise InputError(f"{path.name} covers no ground when seen from above; check which of its axes is up.")
    low, spans = points[:, :2].min(axis=0), np.ptp(points[:, :2], axis=0)
    # A grid of quads is then sampled at its own vertices.
    size = round(math.sqrt(len(triangles) / 2))
    size = min(size * math.ceil((_MESH_SIZES[0] - 1) / max(size, 1)) + 1, _MESH_SIZES[1])
    shares = (points[:, :2] - low) / spans
    cells = as_points(np.column_stack([1 - shares[:, 1], shares[:, 0]]) * (size - 1))
    corners, weights = top_triangles(cells, points[:, 2], np.arange(len(points)).reshape(-1, 3), size)
    height = np.where(weights.any(axis=1), (weights * points[corners, 2]).sum(axis=1), np.nan)
    return SurveyedGround(height.reshape(size, size).astype(np.float32), (float(spans[1]), float(spans[0])))


def _without_voids(survey: SurveyedGround, name: str) -> SurveyedGround:
    """Each is filled from its rim, ever more smoothly toward its middle."""
    is_void = ~((survey.height > _DEEPEST) & (survey.height < _HIGHEST))
    if not is_void.any():
        return survey
    if is_void.mean() > 0.9:
        raise InputError(
            f"{name} has hardly any heights between {_DEEPEST:,} and {_HIGHEST:,} m; "
            "if it holds shades, set the ground's `low` and `high`."
        )
    distance, nearest = ndimage.distance_transform_edt(is_void, return_indices=True)
    height = survey.height[tuple(nearest)]
    for width in (1, 3, 9, 27):
        if width <= distance.max():
            height += (blurred(height, width) - height) * np.clip(distance / width, 0, 1).astype(np.float32)
    text = f"{name} has no heights for {100 * is_void.mean():.2g}% of its area, which is filled from the ground around."
    return replace(survey, height=height, notes=[*survey.notes, Note("ground-voids", text)])


def _check_count(path: Path, count: int) -> None:
    if count > _MOST_SAMPLES:
        raise _too_large(path)


def _too_large(path: Path) -> InputError:
    return InputError(f"{path.name} has more than {MAX_SIZE} × {MAX_SIZE} heights; crop it, or scale it down.")
