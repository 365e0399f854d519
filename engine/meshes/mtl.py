"""The material libraries of an OBJ file. Its shape does not need them, so what is missing or odd is passed over."""

import dataclasses
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ..files import MEGABYTE
from .model import MeshMaterial

_LIBRARY = re.compile(r"^[ \t]*mtllib[ \t]+(.+)", re.MULTILINE)
# Before a picture's name come options such as `-s 2 2 1` and `-clamp on`.
_OPTIONS = re.compile(r"(?:-[a-z_]+(?:\s+(?:[-+.\d]+|on|off)(?=\s))*\s+)*")
_LARGEST_LIBRARY = 16 * MEGABYTE
_MOST_LIBRARIES = 100


def text_of(path: Path) -> str:
    """OBJ states no encoding, and only its names can be other than ASCII."""
    return path.read_text(encoding="utf-8-sig", errors="replace")


def libraries_of(path: Path, text: str) -> list[Path]:
    """Those that exist. A line may name several, or one with spaces in its name."""
    lines = list(dict.fromkeys(_LIBRARY.findall(text)))[:_MOST_LIBRARIES]
    names = dict.fromkeys(name for line in lines for name in (line.strip(), *line.split()[:_MOST_LIBRARIES]))
    files = (_beside(path, name) for name in names)
    return [file for file in files if os.path.isfile(file) and file.stat().st_size <= _LARGEST_LIBRARY]  # noqa: PTH113


def read_materials(libraries: Iterable[Path]) -> dict[str, MeshMaterial]:
    materials: dict[str, MeshMaterial] = {}
    for library in libraries:
        name = None
        for line in text_of(library).split("\n"):
            keyword, *words = line.split() or [""]
            if keyword == "newmtl":
                name = " ".join(words)
                materials[name] = MeshMaterial(name=name)
            elif name is not None:
                with suppress(ValueError, IndexError):
                    materials[name] = _with_statement(materials[name], keyword, words, library)
    return materials


def files_named_by(path: Path) -> list[Path]:
    """An OBJ file's libraries and their pictures."""
    libraries = libraries_of(path, text_of(path))
    return libraries + [one.picture for one in read_materials(libraries).values() if isinstance(one.picture, Path)]


def _with_statement(material: MeshMaterial, keyword: str, words: list[str], library: Path) -> MeshMaterial:
    if keyword == "Kd":
        return dataclasses.replace(material, colour=(*_colour(words), material.colour[3]))
    if keyword == "Ke":
        return dataclasses.replace(material, emission=_colour(words))
    if keyword == "d" and float(words[-1]) < 1:
        return dataclasses.replace(material, colour=(*material.colour[:3], float(words[-1])), alpha_mode="BLEND")
    if keyword == "map_Kd":
        return dataclasses.replace(material, picture=_beside(library, _OPTIONS.sub("", " ".join(words), count=1)))
    return material


def _colour(words: list[str]) -> tuple[float, ...]:
    """One number is a grey."""
    return tuple(map(float, words[:3])) if len(words) >= 3 else (float(words[0]),) * 3


def _beside(file: Path, name: str) -> Path:
    return file.parent / name.strip('"').replace("\\", "/")
