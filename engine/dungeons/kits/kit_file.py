"""Kit files: JSON in and out."""

import dataclasses
import difflib
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from ...arrays import cross_product
from ...documents import Malformed, from_json, to_json
from ...errors import InputError
from ...files import MEGABYTE, relative_path
from ...formats import KIT_FORMAT
from ...json_files import count_range, names, numbers, read_json, suggestion, tables_in
from ...model.kit import (
    MAX_CONNECTORS,
    MAX_CORNERS,
    MAX_HULLS,
    MAX_MODULES,
    ROLES,
    Component,
    Connector,
    Kit,
    Module,
    Prop,
    Socket,
    TileGrid,
)
from ...notes import Note, Subject
from ..tiles.tile_file import TILES_KEY, parse_tiles, tiles_text

KIT_FILE = "kit.json"
_LARGEST = 32 * MEGABYTE
_MESHES_KEY = "meshes_in"
_GRID_KEY = "grid"
_FORMAT_OF_ROOMS = 1
Item = TypeVar("Item", Module, Prop)


def read_kit(path: Path) -> Kit:
    return parse_kit(read_json(path, _LARGEST), path)


def parse_kit(document: Any, path: Path, folder: Path | None = None, name: str = "") -> Kit:
    """Its glTF files lie beside the file at `path`, and it has that file's name, unless others are given."""
    folder = (folder or path.parent).resolve()
    if isinstance(document, dict):
        document = KIT_FORMAT.current(document, path.name)
    if isinstance(document, dict) and TILES_KEY in document:
        folder = (folder / str(document.get(_MESHES_KEY) or "")).resolve()
        title = name or (folder.name if path.name == KIT_FILE else path.stem)
        return Kit((), (), title, str(folder), parse_tiles(document, path.name, folder))
    if not isinstance(document, dict) or not document.get("modules"):
        raise InputError(f'{path.name} is not a kit; it needs a list of "modules", or of "{TILES_KEY}".')
    if document.get(_GRID_KEY):
        return _made_kit(document, path.name, folder, name or path.stem)
    modules = [_module(keys, path.name, folder) for keys in tables_in(document, "modules", path.name, MAX_MODULES)]
    props = [_prop(keys, path.name, folder) for keys in tables_in(document, "props", path.name, MAX_MODULES)]
    if isinstance(document.get(_MESHES_KEY), str):
        folder = (folder / document[_MESHES_KEY]).resolve()
        modules, props = _found_in(folder, modules), _found_in(folder, props)
    return Kit(tuple(modules), tuple(props), name or path.stem, str(folder))


def _made_kit(document: dict[str, Any], file: str, folder: Path, name: str) -> Kit:
    """What was made to measure for one layout. Only we write this, so it has no limits and no advice."""
    try:
        grid = TileGrid(*from_json(tuple[float, float], document[_GRID_KEY], _GRID_KEY))
        modules = from_json(tuple[Module, ...], document["modules"], "modules")
        props = from_json(tuple[Prop, ...], document.get("props", []), "props")
    except Malformed as error:
        raise InputError(f"{file} is damaged: {error}.") from None
    shapes: list[tuple[Any, Any]] = [(hull.shape[1:], (3,)) for module in modules for hull in module.hulls]
    shapes += [(one.matrix.shape, (4, 4)) for prop in props for one in prop.components]
    shapes += [(one.triangles.shape[1:], (3, 3)) for prop in props for one in prop.plain]
    shapes += [(solid.shape[1:], (3, 3)) for prop in props for solid in prop.collision]
    if min(grid) <= 0 or any(found != wanted for found, wanted in shapes):
        raise InputError(f"{file} is damaged: a list of numbers in its kit has the wrong length.")
    found = (_with_paths(prop, lambda geometry: str((folder / geometry).resolve())) for prop in props)
    return Kit(modules, tuple(found), name, str(folder), grid=grid)


def _with_paths(item: Item, path_of: Callable[[str], str | None]) -> Item:
    components = (dataclasses.replace(one, geometry=path_of(one.geometry) or "") for one in item.components)
    return dataclasses.replace(item, geometry=item.geometry and path_of(item.geometry), components=tuple(components))


def _found_in(folder: Path, items: list[Item]) -> list[Item]:
    """With each mesh that this folder has taken from there."""
    return [
        _with_paths(item, lambda file: str(own) if (own := folder / Path(file).name).is_file() else file)
        for item in items
    ]


def with_folder(kit: Kit, folder: Path) -> Kit:
    """As it will be once its files have been copied there."""

    def copy_of(file: str) -> str:
        return str(folder / Path(file).name)

    tiles = kit.tiles and dataclasses.replace(
        kit.tiles, tiles=tuple(dataclasses.replace(one, geometry=copy_of(one.geometry)) for one in kit.tiles.tiles)
    )
    modules, props = (
        tuple(_with_paths(one, copy_of) for one in kit.modules),
        tuple(_with_paths(one, copy_of) for one in kit.props),
    )
    return dataclasses.replace(kit, modules=modules, props=props, tiles=tiles, folder=str(folder))


def read_kit_with_notes(path: Path) -> tuple[Kit, list[Note]]:
    """The notes are on keys that are ignored, but close to one that would not be."""
    document = read_json(path, _LARGEST)
    kit = parse_kit(document, path)
    modules = [] if kit.tiles else document["modules"]
    connectors = [keys for module in modules for keys in module.get("connectors", [])]
    notes = []
    for kind, tables in ((Module, modules), (Connector, connectors)):
        known = [field.name for field in dataclasses.fields(kind)]
        for key in sorted({key for keys in tables for key in keys}.difference(known))[:20]:
            for meant in difflib.get_close_matches(key[:100], known, 1, 0.75):
                text = f'{path.name}: "{key}" is ignored; did you mean "{meant}"?'
                notes.append(Note("misspelt-key", text, [Subject("file", path.name)]))
    return kit, notes


def kit_document(kit: Kit, path_of: Callable[[str], str | None]) -> dict[str, Any]:
    """`path_of` says how the path of a glTF file is written, or that it is left out."""

    def table(item: Module | Prop) -> dict[str, Any]:
        keys: dict[str, Any] = to_json(_with_paths(item, path_of))  # type: ignore[type-var]
        if isinstance(item, Module):
            # The longest value goes last, where it hides nothing from a reader.
            del keys["hulls"]
            keys["hulls"] = [(hull.round(9) + 0.0).tolist() for hull in item.hulls]
        return {
            key: value for key, value in keys.items() if value or type(value) in (float, int) or key == "connectors"
        }

    modules, props = list(map(table, kit.modules)), list(map(table, kit.props))
    if kit.grid:
        return {"format": KIT_FORMAT.version, _GRID_KEY: list(kit.grid), "modules": modules, "props": props}
    version = KIT_FORMAT.version if any(item.is_assembled for item in kit.items) else _FORMAT_OF_ROOMS
    return {"format": version, "modules": modules, "props": props}


def kit_text(kit: Kit, with_geometry: bool = True, kept_in: Path | None = None) -> str:
    """One line for each module. Paths are written as the kit has them.

    A file that is `kept_in` a folder also says where its meshes are from there, for when both are moved together.
    """
    if kit.tiles:
        folder = Path(kit.folder)
        meshes_in = relative_path(folder, kept_in.resolve()) if kept_in else kit.folder
        return tiles_text(kit.tiles, KIT_FORMAT.version, meshes_in, lambda file: relative_path(Path(file), folder))
    document = kit_document(kit, lambda file: file if with_geometry else None)
    modules, props = (
        ",\n".join(f"  {json.dumps(table, ensure_ascii=False)}" for table in document[key])
        for key in ("modules", "props")
    )
    meshes = f' "{_MESHES_KEY}": {json.dumps(relative_path(Path(kit.folder), kept_in.resolve()))},' if kept_in else ""
    return f'{{"format": {document["format"]},{meshes}\n "modules": [\n{modules}\n ],\n "props": [\n{props}\n ]}}\n'


def _text(keys: dict[str, Any], key: str, owner: str, default: str | None = None) -> str:
    value = keys.get(key, default)
    if not isinstance(value, str) or not value:
        raise InputError(f'{owner} needs a "{key}" in quotes.')
    if not value.isprintable():
        raise InputError(f'{owner} needs a "{key}" without tabs or invisible characters, which {value[:40]!r} has.')
    return value


def _number(keys: dict[str, Any], key: str, owner: str, default: float) -> float:
    return float(numbers(keys.get(key, default), (), f'{owner}: "{key}" must be a number.'))


def _vector(keys: dict[str, Any], key: str, owner: str, default: Any = None) -> Any:
    return tuple(numbers(keys.get(key, default), (3,), f'{owner} needs "{key}" as three numbers.').tolist())


def _shared_keys(keys: dict[str, Any], owner: str, folder: Path) -> dict[str, Any]:
    weight = _number(keys, "weight", owner, 1)
    if weight < 0:
        raise InputError(f'{owner}: "weight" must be 0 or more.')
    return {
        "weight": weight,
        "tags": names(keys.get("tags", []), f'{owner}: "tags" must be a list of words.'),
        "geometry": str((folder / _text(keys, "geometry", owner)).resolve()) if keys.get("geometry") else None,
        "components": tuple(_component(one, owner, folder) for one in tables_in(keys, "components", owner, MAX_HULLS)),
    }


def _component(keys: dict[str, Any], owner: str, folder: Path) -> Component:
    matrix = numbers(keys.get("matrix"), (4, 4), f'{owner}: each component needs a "matrix" of four rows of four.')
    complaint = f'{owner}: the "nodes" of a component are a list of numbers.'
    nodes = tuple(numbers(keys["nodes"], (-1,), complaint).astype(int).tolist()) if "nodes" in keys else None
    return Component(str((folder / _text(keys, "geometry", owner)).resolve()), matrix, nodes)


def _prop(keys: dict[str, Any], file: str, folder: Path) -> Prop:
    name = _text(keys, "name", f"Each prop of {file}")
    owner = f'Prop "{name}" of {file}'
    plug = _text(keys, "plug", owner) if keys.get("plug") else None
    return Prop(name, plug=plug, angle=_number(keys, "angle", owner, 0), **_shared_keys(keys, owner, folder))


def _module(keys: dict[str, Any], file: str, folder: Path) -> Module:
    name = _text(keys, "name", f"Each module of {file}")
    owner = f'Module "{name}" of {file}'
    role = _text(keys, "role", owner, "room")
    if role not in ROLES:
        raise InputError(f'{owner} has the role "{role}"; {suggestion(role, ROLES)}')
    listed = keys.get("hulls", [])
    complaint = f'{owner}: "hulls" must be a list of parts, each a list of [x, y, z] corners.'
    if not isinstance(listed, list):
        raise InputError(complaint)
    hulls = tuple(numbers(hull, (-1, 3), complaint) for hull in listed)
    if len(hulls) > MAX_HULLS or any(len(hull) > MAX_CORNERS for hull in hulls):
        raise InputError(f"{owner} is past the limit of {MAX_HULLS} convex parts of {MAX_CORNERS:,} corners.")
    stretch = None
    if keys.get("stretch") is not None:
        complaint = f'{owner}: "stretch" must be [least, most], both above 0.'
        least, most = numbers(keys["stretch"], (2,), complaint).tolist()
        if not 0 < least <= most:
            raise InputError(complaint)
        stretch = least, most
    return Module(
        name,
        role,
        hulls,
        tuple(_connector(item, owner) for item in tables_in(keys, "connectors", owner, MAX_CONNECTORS)),
        stretch=stretch,
        count=None if keys.get("count") is None else count_range(keys["count"], f'{owner}: "count"'),
        sockets=tuple(_socket(item, owner) for item in tables_in(keys, "sockets", owner, 1000)),
        entrance=_text(keys, "entrance", owner) if keys.get("entrance") else None,
        **_shared_keys(keys, owner, folder),
    )


def _connector(keys: dict[str, Any], module: str) -> Connector:
    name = _text(keys, "name", f"{module}: each connector")
    owner = f'{module}: connector "{name}"'
    forward, up = _vector(keys, "forward", owner), _vector(keys, "up", owner, [0, 0, 1])
    if np.linalg.norm(cross_product(forward, up)) <= 0.99996 * np.linalg.norm(forward) * np.linalg.norm(up):
        raise InputError(f'{owner} needs "forward" and "up" at right angles.')
    return Connector(name, _vector(keys, "position", owner), forward, up, _text(keys, "plug", owner, "door"))


def _socket(keys: dict[str, Any], module: str) -> Socket:
    owner = f"{module}: each socket"
    angle, chance = _number(keys, "angle", owner, 0), _number(keys, "chance", owner, 1)
    return Socket(_text(keys, "tag", owner), _vector(keys, "position", owner), angle, chance)
