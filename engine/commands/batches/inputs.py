"""The files that a run reads: those that it names, and those that they name in turn."""

import dataclasses
import hashlib
import json
import os
import re
import tomllib
import urllib.parse
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...files import MEGABYTE
from ...maps.formats import PICTURES, ROBOT_MAPS
from ...maps.robot_maps import read_robot_map
from ...meshes.formats import OBJ_SUFFIX
from ...meshes.mtl import files_named_by
from ..job import Request

_MOST_FILES, _LARGEST_READ = 20_000, 64 * MEGABYTE


class Inputs:
    """Each file is read once for a batch."""

    def __init__(self, home: Path, out: Path) -> None:
        self.home, self._out = home, out
        self._digests: dict[Path, str] = {}
        self._files: dict[tuple[Path, ...], list[Path]] = {}

    def files(self, request: Request) -> list[Path]:
        for path in (Path(os.path.normpath(self.home / name)) for name in names_in(request)):
            if any(one.parent == self._out and re.search(r"-\d{4,}$", one.name) for one in (path, *path.parents)):
                raise InputError(
                    "Runs go in any order, so one cannot read another's result; use a second batch for that."
                )
        named = tuple(self.home / name for name in names_in(request) if os.path.exists(self.home / name))  # noqa: PTH110
        if named not in self._files:
            self._files[named] = self._gathered(list(named))
        return self._files[named]

    def _gathered(self, waiting: list[Path]) -> list[Path]:
        found = set[Path]()
        while waiting:
            path = Path(os.path.normpath(waiting.pop()))
            if path in found or path == self._out or not os.path.exists(path):  # noqa: PTH110 (it never raises)
                continue
            found.add(path)
            if len(found) > _MOST_FILES:
                raise InputError(f"The job names more than {_MOST_FILES:,} files; give it a smaller folder.")
            with suppress(OSError):
                if path.is_dir():
                    waiting += [inner for inner in path.iterdir() if not inner.name.startswith(".")]
                else:
                    waiting += self._named_in(path)
        return sorted(path for path in found if path.is_file() and os.access(path, os.R_OK))

    def digest(self, request: Request) -> str:
        """Of what the files hold, wherever they lie."""
        return hashlib.sha256(" ".join(sorted(map(self._digest, self.files(request)))).encode()).hexdigest()

    def _digest(self, path: Path) -> str:
        if path not in self._digests:
            with path.open("rb") as file:
                self._digests[path] = hashlib.file_digest(file, "sha256").hexdigest()
        return self._digests[path]

    def _named_in(self, path: Path) -> Iterator[Path]:
        """What cannot be read names nothing; the run itself will say what is wrong with it."""
        suffix, document = path.suffix.lower(), None
        with suppress(ValueError, RecursionError), path.open("rb") as file:
            if suffix == ".glb":
                document = json.loads(file.read(min(int.from_bytes(file.read(20)[12:16], "little"), _LARGEST_READ)))
            elif suffix in (".json", ".gltf", ".toml"):
                text = file.read(_LARGEST_READ).decode("utf-8-sig")
                document = tomllib.loads(text) if suffix == ".toml" else json.loads(text)
        if suffix == OBJ_SUFFIX:
            yield from files_named_by(path)
        if suffix in ROBOT_MAPS:
            with suppress(InputError):
                yield read_robot_map(path).image
        if suffix in PICTURES:
            yield from (path.with_suffix(other) for other in ROBOT_MAPS)
        for text in set(_texts(document)):
            for name in {text, urllib.parse.unquote(text), text.replace("\\", "/")}:
                yield from [path.parent / name] * os.path.isfile(path.parent / name)  # noqa: PTH113
        # The slots of a terrain's assets name folders and patterns too.
        for keys in document.values() if suffix == ".toml" and document else ():
            with suppress(KeyError, TypeError, ValueError, AttributeError):
                models = path.parent / keys["models"].replace("\\", "/")
                yield from models.parent.glob(models.name)
        with suppress(KeyError, TypeError):
            yield self.home / document["settings"]["kit"]  # type: ignore[index]
        yield path.with_name(f"{path.name}.scen")


def names_in(request: Request) -> list[str]:
    given = [request.input, *request.further_inputs, *request.settings.values()]
    return [name for name in given if isinstance(name, str) and name]


def renamed(request: Request, change: Callable[[str], str]) -> Request:
    """With each of `names_in` changed."""
    settings = {key: change(one) if isinstance(one, str) and one else one for key, one in request.settings.items()}
    more = list(map(change, request.further_inputs))
    return dataclasses.replace(request, input=change(request.input), further_inputs=more, settings=settings)


def _texts(document: Any) -> Iterator[str]:
    waiting = [document]
    while waiting:
        value = waiting.pop()
        if isinstance(value, str) and "." in value and len(value) < 1000:
            yield value
        elif isinstance(value, dict | list):
            waiting += value.values() if isinstance(value, dict) else value
