"""Which Levelsmith this is."""

import functools
import hashlib
import importlib.metadata
import tomllib
from pathlib import Path

_ROOT = Path(__file__).parent.parent
_MANIFEST = _ROOT / "blender_manifest.toml"


@functools.cache
def source_digest(folder: str, pattern: str) -> str:
    """Of these files of ours, whatever line ends they were checked out with."""
    files = (path for path in (_ROOT / folder).rglob(pattern) if path.is_file() and not path.name.startswith("."))
    hashed = hashlib.sha256()
    for path in sorted(files, key=Path.as_posix):
        hashed.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return hashed.hexdigest()


def exact_version() -> str:
    """Its number, and a digest of all that decides its results: two checkouts may have one number."""
    if _MANIFEST.is_file():
        number = tomllib.loads(_MANIFEST.read_text(encoding="utf-8"))["version"]
    else:
        number = importlib.metadata.version("levelsmith")
    return f"{number}+{source_digest('engine', '*.py')[:6]}{source_digest('templates', '*.*')[:2]}"
