"""A tile kit's file: what each piece is taken for, beside what we guessed, so that corrections can be told apart."""

import dataclasses
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ...documents import to_json
from ...errors import InputError
from ...json_files import names, numbers, suggestion
from ...model.tile_kit import MAX_TILES, TILE_ROLES, Tile, TileKit, TileUse
from .purposes import wish_of

TILES_KEY = "tiles"
_SCALES = (1e-4, 1e4)


def parse_tiles(document: dict[str, Any], file: str, folder: Path) -> TileKit:
    """Paths lead from this folder."""
    entries = document[TILES_KEY]
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise InputError(f'{file}: "{TILES_KEY}" must be a list of objects.')
    if len(entries) > MAX_TILES:
        raise InputError(f"{file} has {len(entries):,} tiles, past the limit of {MAX_TILES:,}.")
    tiles: dict[str, Tile] = {}
    for tile in (_tile(entry, file, folder) for entry in entries):
        if tiles.setdefault(tile.name, tile) is not tile:
            raise InputError(f'{file} lists the tile "{tile.name}" twice; rename one.')
    return TileKit(
        tuple(tiles.values()), _scale(document.get("scale"), file), _purposes(document.get("purposes", {}), file)
    )


def tiles_text(kit: TileKit, version: int, meshes_in: str, path_of: Callable[[str], str]) -> str:
    """One line for each piece."""

    def line(tile: Tile) -> str:
        keys = (
            {"name": tile.name} | to_json(tile.use) | {"geometry": path_of(tile.geometry), "guess": to_json(tile.guess)}
        )
        return f"  {json.dumps(keys | ({'remark': tile.remark} if tile.remark else {}), ensure_ascii=False)}"

    head = {"format": version, "meshes_in": meshes_in, "scale": kit.scale, "purposes": to_json(kit.purposes)}
    lines = ",\n".join(map(line, kit.tiles))
    return f'{json.dumps(head, ensure_ascii=False)[:-1]},\n "{TILES_KEY}": [\n{lines}\n ]}}\n'


def with_corrections(fresh: TileKit, earlier: TileKit) -> TileKit:
    """Each value that the artist changed is kept. The others follow the new guess."""
    known = {tile.name: tile for tile in earlier.tiles}

    def corrected(tile: Tile) -> Tile:
        old = known.get(tile.name, tile)
        changes = {key: value for key, value in vars(old.use).items() if value != getattr(old.guess, key)}
        return dataclasses.replace(tile, use=dataclasses.replace(tile.use, **changes))

    return TileKit(tuple(map(corrected, fresh.tiles)), earlier.scale, earlier.purposes)


def _tile(keys: dict[str, Any], file: str, folder: Path) -> Tile:
    name, geometry = keys.get("name"), keys.get("geometry")
    if not isinstance(name, str) or not name or not isinstance(geometry, str) or not geometry or "\0" in geometry:
        raise InputError(f'Each tile of {file} needs a "name" and a "geometry" in quotes.')
    owner = f'Tile "{name[:60]}" of {file}'
    use = _use(keys, owner)
    guess = _use(keys["guess"], owner) if isinstance(keys.get("guess"), dict) else TileUse("unused", 0, 0.0)
    return Tile(name, str((folder / geometry).resolve()), use, guess, str(keys.get("remark", "")))


def _use(keys: dict[str, Any], owner: str) -> TileUse:
    role = str(keys.get("role")).strip().lower().replace("_", " ").replace("-", " ")
    if role not in TILE_ROLES:
        raise InputError(f'{owner} has the role "{role[:40]}"; {suggestion(role, TILE_ROLES)}')
    turn = float(numbers(keys.get("turn", 0), (), f'{owner}: "turn" must be a number.'))
    weight = float(numbers(keys.get("weight", 1), (), f'{owner}: "weight" must be a number.'))
    if turn % 90 or weight < 0:
        raise InputError(f'{owner}: "turn" must be 0, 90, 180 or 270, and "weight" 0 or more.')
    return TileUse(role, int(turn) % 360, weight)


def _scale(value: Any, file: str) -> float | None:
    complaint = f'{file}: "scale" must be a number from {_SCALES[0]:g} to {_SCALES[1]:g}, or null to have it found.'
    scale = None if value is None else float(numbers(value, (), complaint))
    if scale is not None and not _SCALES[0] <= scale <= _SCALES[1]:
        raise InputError(complaint)
    return scale


def _purposes(value: Any, file: str) -> dict[str, tuple[str, ...]]:
    complaint = f'{file}: purposes are written {{"barracks": ["4 bed", "table"]}}.'
    if not isinstance(value, dict):
        raise InputError(complaint)
    purposes = {name.strip().lower(): names(gets, complaint) for name, gets in value.items()}
    for name, gets in purposes.items():
        for text in gets:
            wish_of(text, False, name)
    return purposes
