"""A terrain's files as one archive, which a .blend keeps."""

import io
import tempfile
import zipfile
import zlib
from pathlib import Path

from ...errors import InputError
from ...results import RESULT_FILE
from ..model import Terrain
from ..rasters import HEIGHT_FILE, REGIONS_FILE, WATER_FILE
from ..result import TerrainResult
from ..stored import read_terrain


def pack(folder: Path, result: TerrainResult, file: Path) -> None:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name in (RESULT_FILE, REGIONS_FILE, WATER_FILE):
            archive.write(folder / name, name)
        # Heights hardly shrink, and the shapes are compressed already.
        for name in filter(None, (HEIGHT_FILE, result.shapes, result.layers)):
            archive.write(folder / name, name, zipfile.ZIP_STORED)
        for listing in (
            listing for entrance in result.entrances for listing in (folder / entrance.folder).glob("*.json")
        ):
            archive.write(listing, listing.relative_to(folder))


def unpack_dungeons(packed: bytes, folder: Path) -> None:
    """Each one's result, in a folder of its own."""
    archive = zipfile.ZipFile(io.BytesIO(packed))
    archive.extractall(folder, [name for name in archive.namelist() if "/" in name])


def unpack(packed: bytes) -> tuple[Terrain, TerrainResult]:
    with tempfile.TemporaryDirectory(prefix="levelsmith-") as name:
        try:
            zipfile.ZipFile(io.BytesIO(packed)).extractall(name)
        except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError):
            raise InputError("The terrain's data in this .blend is damaged; generate the terrain again.") from None
        result = TerrainResult.read(Path(name))
        return read_terrain(Path(name), result), result
