"""Pieces from .blend and FBX files, which a child Blender writes out as glTF for the engine to read."""

import json
import shutil
from pathlib import Path

from ...digests import digest
from ...errors import InputError
from ...files import file_digest
from ...progress import Progress
from ...publishing import publishing
from ...scratch import scratch_in
from ...studio import NO_BLENDER, SAVED_FILE, Studio, StudioFailed
from .meshes import BLENDER_SUFFIXES, INDEX_FILE, PIECES_FOLDER, source_files

_STAMP_FILE = "made-from.json"


def needs_blender(path: Path) -> bool:
    files = source_files(path) if path.is_dir() else [path]
    return bool(files) and files[0].suffix.lower() in BLENDER_SUFFIXES


def converted(path: Path, studio: Studio, progress: Progress, collection: str = "", identity: str = "") -> Path:
    """The folder of its pieces. Results go on pointing there, so it is among the user's data and not in the cache.

    With a `collection`, the pieces are what that holds. The same `identity`, or else the same path, has one folder.
    """
    import platformdirs

    if not path.exists():
        raise InputError(f"There is no file {path}.")
    files = source_files(path) if path.is_dir() else [path]
    home = platformdirs.user_data_path("levelsmith", appauthor=False) / "kits"
    folder = home / digest(identity or str(path.resolve()))[:16]
    stamp = json.dumps([collection, *([file.name, file_digest(file)] for file in files)])
    if (folder / _STAMP_FILE).is_file() and (folder / _STAMP_FILE).read_text(encoding="utf-8") == stamp:
        return folder
    if not studio.command:
        raise InputError(f"Reading {files[0].name} {NO_BLENDER}; or export its pieces as glTF.")
    home.mkdir(parents=True, exist_ok=True)
    order = {"pieces": [str(file.resolve()) for file in files], "collection": collection}
    with scratch_in(home) as scratch:
        try:
            for _ in studio.deliveries(order, [SAVED_FILE], scratch, progress, "Reading the pieces in Blender"):
                with publishing(folder) as staging:
                    shutil.copytree(scratch / PIECES_FOLDER, staging, dirs_exist_ok=True)
                    (staging / _STAMP_FILE).write_text(stamp, encoding="utf-8")
        except StudioFailed as error:
            raise InputError(f"Blender could not read the pieces: {error}.") from None
    return folder


def copy_pieces(source: Path, target: Path) -> None:
    """From a folder that `converted` gave."""
    target.mkdir()
    for name in (INDEX_FILE, *json.loads((source / INDEX_FILE).read_text(encoding="utf-8")).values()):
        shutil.copyfile(source / name, target / name)
