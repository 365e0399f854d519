"""The objects that show a layout in a scene, each with a key by which it is known again after the layout changes."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats
from ..model.design import Design
from ..model.layout import Layout
from ..model.transforms import heading_of
from .lights import is_light

MODULE = "module"
"""The custom property that names the module of a dungeon's piece."""
START = "levelsmith_start"
"""On the room in which the level starts."""
PASSAGE = "levelsmith_passage"
"""On a corridor: its place along its passage."""
STRUCTURE = ("room", "corridor")
MODULE_GROUPS = (*STRUCTURE, "cap")
PlacedTiles = list[tuple[str, str]]
"""The name of each tile's prop, and its matrix within its room or corridor: 16 little-endian floats, in hex."""


class SceneEntry(NamedTuple):
    key: str
    owner: str
    """The key of the room or corridor that it goes with. Theirs is their own."""
    group: str
    """`room`, `corridor`, `cap`, `prop`, `light` or `marker`."""
    name: str
    model: str
    """The name of its module or prop, if it has one."""
    looks: str
    """Equal for entries that show the same: the model, and a digest of any tiles."""
    properties: dict[str, Any]
    matrix: Floats


def entries_of(layout: Layout) -> tuple[list[SceneEntry], dict[str, PlacedTiles]]:
    """And the tiles for each of their `looks`. Many corridors have the same."""
    looks, tiles = [], {}
    for placement, own in zip(layout.placements, _tiles_by_placement(layout), strict=True):
        looks.append(placement.module.name)
        if own:
            looks[-1] += f" {hashlib.sha256(repr(own).encode()).hexdigest()[:12]}"
            tiles[looks[-1]] = own
    return [*_modules(layout, looks), *_furniture(layout)], tiles


def _tiles_by_placement(layout: Layout) -> list[PlacedTiles]:
    inverses = np.linalg.inv([placement.matrix for placement in layout.placements])
    contents: list[PlacedTiles] = [[] for _ in layout.placements]
    for tiling in layout.tiles:
        local = ((inverses[tiling.placements] @ tiling.matrices).round(4) + 0.0).astype("<f4")
        for placement, matrix in zip(tiling.placements.tolist(), local, strict=True):
            contents[placement].append((tiling.prop.name, matrix.tobytes().hex()))
    return [sorted(own) for own in contents]


def _modules(layout: Layout, looks: list[str]) -> Iterator[SceneEntry]:
    design, ids, hosts = layout.design, layout.placement_ids, _hosts(layout)
    along = {
        index: _of_passage(design, door) | {PASSAGE: place}
        for door in range(len(design.doors))
        for place, index in enumerate(layout.corridors(door))
    }
    for index, placement in enumerate(layout.placements):
        module = placement.module
        properties = {MODULE: module.name, "floor": placement.floor} | along.get(index, {})
        # Blender is slow to number objects of one name, so each gets its own.
        name = f"{module.name} {index}"
        if placement.node is not None:
            room = design.rooms[placement.node]
            name = f"Room {room.id}"
            properties |= {"node": str(room.id), "name": room.name, "label": room.label}
            properties[START] = True if placement.node == design.start else None
        owner = ids[hosts.get(index, index)]
        yield SceneEntry(ids[index], owner, module.role, name, module.name, looks[index], properties, placement.matrix)


def _furniture(layout: Layout) -> Iterator[SceneEntry]:
    design, ids, hosts = layout.design, layout.placement_ids, _hosts(layout)
    inverses = np.linalg.inv([placement.matrix for placement in layout.placements])
    counts = Counter[str]()
    for index, one in enumerate(layout.props):
        x, y, z, _ = (round(part, 2) + 0.0 for part in (inverses[one.placement] @ one.matrix[:, 3]).tolist())
        key = f"{one.tag} at {x} {y} {z} in {ids[one.placement]}"
        counts[key] += 1
        key += "'" * (counts[key] - 1)
        owner = ids[hosts.get(one.placement, one.placement)]
        room = layout.placements[one.placement].node
        properties: dict[str, Any] = {"tag": one.tag, "room": "" if room is None else str(design.rooms[room].id)}
        if one.door is not None:
            properties |= _of_passage(design, one.door)
            properties["turn"] = round(heading_of(one.matrix) - layout.doorways[one.door].heading, 2) % 360
        if is_light(one.tag):
            yield SceneEntry(f"lamp of {key}", owner, "light", f"{one.tag} {index}", "", "", {}, one.matrix)
        if prop := one.prop:
            yield SceneEntry(key, owner, "prop", f"{prop.name} {index}", prop.name, prop.name, properties, one.matrix)
        elif not is_light(one.tag):
            yield SceneEntry(key, owner, "marker", f"{one.tag} {index}", "", "", properties, one.matrix)


def _hosts(layout: Layout) -> dict[int, int]:
    """For each cap, the placement whose doorway it closes."""
    return {one.second: one.first for one in layout.joints if layout.placements[one.second].module.role == "cap"}


def _of_passage(design: Design, door: int) -> dict[str, Any]:
    first, second = map(str, design.ids(design.doors[door].ends))
    forth, back = (label or "" for label in design.doors[door].labels)
    return {"from": first, "to": second, "label": forth, "label_back": back}
