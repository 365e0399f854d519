"""The kit of a stored dungeon.

The result holds the kit's modules as they were, so it opens whatever becomes of the kit's file. Only the meshes stay
with the kit. LOCATION_FILE, beside the result, says where those are, which keeps result.json the same in any folder.
"""

import hashlib
import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...documents import from_json
from ...errors import InputError
from ...files import MEGABYTE, file_digest, relative_path
from ...formats import Document
from ...json_files import read_json
from ...model.kit import Kit
from ...model.layout import Layout
from ...notes import Note, Subject
from ...templates import FOLDER, templates
from .kit_file import kit_document, parse_kit

LOCATION_FILE = "kit-location.json"
_BUNDLED = (FOLDER / "kits").resolve()


def stored_kit(layout: Layout) -> Document:
    """`meshes` has a digest of each file that the layout uses, by its path from the kit's folder."""
    kit = layout.kit
    used = {file for module in {placement.module for placement in layout.placements} for file in module.files}
    used |= {file for prop in layout.used_props for file in prop.files}
    files = sorted(Path(file) for file in used if file and Path(file).is_file())
    meshes = {relative_path(file, Path(kit.folder)): mesh_digest(file) for file in files}
    document = kit_document(kit, lambda file: relative_path(Path(file), Path(kit.folder)))
    return document | {"name": kit.name, "is_bundled": _is_bundled(kit), "meshes": meshes}


def has_own_meshes(kit: Kit) -> bool:
    """Whether a result must say where they are."""
    return any(item.files for item in kit.items) and not _is_bundled(kit)


def write_kit_location(kit_folder: Path, folder: Path, destination: Path) -> None:
    """Into `folder`, whose files will end up in `destination`."""
    # The first holds when both are moved together, and the second when the result is moved alone.
    places = [relative_path(kit_folder, destination.resolve()), str(kit_folder)]
    (folder / LOCATION_FILE).write_text(json.dumps(places) + "\n", encoding="utf-8")


def kit_of_result(document: Document, file: Path) -> tuple[Kit, list[Note]]:
    """The kit of the dungeon in this file, and a note if its meshes have changed."""
    typed = str(from_json(dict[str, Any], document.get("settings"), "settings").get("kit"))
    if "kit" not in document:
        return _named_kit(typed, file), []
    stored = from_json(dict[str, Any], document["kit"], "kit")
    name = str(stored.get("name"))
    meshes = from_json(dict[str, str], stored.get("meshes", {}), "kit.meshes")
    folders = [_BUNDLED] if stored.get("is_bundled") else list(_likely_folders(typed, file))

    def changed_in(folder: Path) -> list[str]:
        return [mesh for mesh, digest in meshes.items() if mesh_digest(folder / mesh) != digest]

    whole = [folder for folder in folders if all((folder / mesh).is_file() for mesh in meshes)]
    folder = min(whole, key=lambda folder: bool(changed_in(folder)), default=folders[0])
    notes = []
    if whole and (changed := changed_in(folder)):
        text = (
            f"The kit's {changed[0]} has changed since the dungeon was built, and is used as it is now. "
            "If its size or its doorways have changed, build the dungeon again."
        )
        notes.append(Note("kit-changed", text, [Subject("file", mesh) for mesh in changed]))
    return parse_kit(stored, file, folder, name), notes


def _named_kit(typed: str, file: Path) -> Kit:
    """The first release stored only the kit's name, as it was typed."""
    from .loading import load_kit

    found = [path for path in _likely_paths(typed, file) if path.exists()]
    # A folder that merely has a template's name does not hide the template.
    if typed in templates() and not any(path.is_file() for path in found):
        found = [templates()[typed].path]
    if not found:
        raise InputError(f"The kit {typed} of {file} is not found; put it beside the result's folder.")
    return load_kit(found[0])[0]


def _likely_folders(typed: str, file: Path) -> Iterator[Path]:
    with suppress(InputError, TypeError):
        for place in read_json(file.with_name(LOCATION_FILE), MEGABYTE):
            yield (file.resolve().parent / place).resolve()
    for path in _likely_paths(typed, file):
        yield path if path.is_dir() else path.parent


def _likely_paths(typed: str, file: Path) -> Iterator[Path]:
    """As typed, from each folder around the result and from here; and then by its name alone."""
    homes = [*file.resolve().parents, Path.cwd()]
    for name in (typed, typed.replace("\\", "/").rstrip("/").rpartition("/")[2]):
        yield from (home / name for home in homes)


def _is_bundled(kit: Kit) -> bool:
    return Path(kit.folder) == _BUNDLED


def mesh_digest(file: Path) -> str:
    """Short, since it only has to notice a change. A .gltf keeps its vertices in a .bin of its name."""
    parts = [part for part in (file, file.with_suffix(".bin")) if part.is_file()]
    return hashlib.sha256("".join(map(file_digest, parts)).encode()).hexdigest()[:16]
