"""Whether a file that Blender wrote is all there. On a full disk, Blender may cut one short and report success."""

import os
import struct
from pathlib import Path
from typing import BinaryIO

from .disk import check_room
from .errors import DiskFull

_PNG_END = b"IEND\xaeB`\x82"
_BLEND_MAGIC = b"BLENDER"
_BLEND_END = b"ENDB"
_LONGEST_BLOCK_HEADER = 32
# A compressed .blend is in Zstandard's seekable format, which ends in a table of its frames' sizes.
_SEEK_FOOTER = struct.Struct("<IBI")
_SEEK_ENTRY = struct.Struct("<II")
_SEEK_HEADER_BYTES = 8
_SEEK_MAGIC = 0x8F92EAB1
_BOX = struct.Struct(">I4s")


def check_whole(path: Path) -> None:
    """Kinds other than .blend, .png and .mp4 pass."""
    is_whole = {".blend": _is_whole_blend, ".png": _is_whole_png, ".mp4": _is_whole_mp4}.get(path.suffix)
    with path.open("rb") as file:
        if is_whole is None or is_whole(file, path.stat().st_size):
            return
    check_room(path.parent)
    raise DiskFull(f"Blender wrote only a part of {path.name}, so nothing was replaced; check that the disk has room.")


def _tail(file: BinaryIO, size: int, count: int) -> bytes:
    file.seek(-min(count, size), os.SEEK_END)
    return file.read()


def _is_whole_png(file: BinaryIO, size: int) -> bool:
    return _tail(file, size, len(_PNG_END)) == _PNG_END


def _is_whole_blend(file: BinaryIO, size: int) -> bool:
    if file.read(len(_BLEND_MAGIC)) == _BLEND_MAGIC:
        return _BLEND_END in _tail(file, size, _LONGEST_BLOCK_HEADER)
    if size < _SEEK_FOOTER.size:
        return False
    frames, _, magic = _SEEK_FOOTER.unpack(_tail(file, size, _SEEK_FOOTER.size))
    table_size = frames * _SEEK_ENTRY.size + _SEEK_FOOTER.size
    if magic != _SEEK_MAGIC or table_size > size:
        return False
    entries = _SEEK_ENTRY.iter_unpack(_tail(file, size, table_size)[: -_SEEK_FOOTER.size])
    return sum(compressed for compressed, _ in entries) + _SEEK_HEADER_BYTES + table_size == size


def _is_whole_mp4(file: BinaryIO, size: int) -> bool:
    """Its boxes must fill it exactly. The index, `moov`, is written last."""
    kinds = set()
    start = 0
    while start + _BOX.size <= size:
        file.seek(start)
        length, kind = _BOX.unpack(file.read(_BOX.size))
        if length == 1:  # A box of over 4 GB has its length next.
            length = int.from_bytes(file.read(8), "big")
        kinds.add(kind)
        start += length or size
    return start == size and b"moov" in kinds
