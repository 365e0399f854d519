"""The objects that show a layout, each with a key by which it is known again after the layout has changed."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...engine.arrays import Floats
from ...engine.dungeons.lights import is_light
from ...engine.model.design import Design
from ...engine.model.kit import Module, Prop
from ...engine.model.layout import Layout
from ...engine.model.transforms import heading_of
from .objects import MODULE
from .tiles import PlacedTiles, tiles_by_placement

START = "levelsmith_start"
"""On the room in which the level starts."""
PASSAGE = "levelsmith_passage"
"""On a corridor: its place along its passage."""
STRUCTURE = ("room", "corridor")


@dataclass(frozen=True)
class SceneEntry:
    key: str
    owner: str
    """The key of the room or corridor that it goes with. Theirs is their own."""
    group: str
    """`room`, `corridor`, `cap`, `prop`, `light` or `marker`."""
    name: str
    matrix: Floats
    item: Module | Prop | None = None
    properties: dict[str, Any] = field(default_factory=dict)
    tiles: PlacedTiles = ()

    @property
    def looks(self) -> str:
        """Equal for entries that show the same model."""
        name = self.item.name if self.item else self.group
        return f"{name} {hashlib.sha256(repr(self.tiles).encode()).hexdigest()[:12]}" if self.tiles else name

    @property
    def kind(self) -> str:
        """Equal for entries that an artist would take for the same thing."""
        return self.item.name if isinstance(self.item, Prop) else self.group


def entries_of(layout: Layout) -> list[SceneEntry]:
    return [*_modules(layout), *_furniture(layout)]


def _modules(layout: Layout) -> Iterator[SceneEntry]:
    design, ids = layout.design, layout.placement_ids
    hosts = _hosts(layout)
    along = {
        index: _of_passage(design, door) | {PASSAGE: place}
        for door in range(len(design.doors))
        for place, index in enumerate(layout.corridors(door))
    }
    for index, (placement, tiles) in enumerate(zip(layout.placements, tiles_by_placement(layout), strict=True)):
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
        yield SceneEntry(ids[index], owner, module.role, name, placement.matrix, module, properties, tiles)


def _furniture(layout: Layout) -> Iterator[SceneEntry]:
    design, ids = layout.design, layout.placement_ids
    inverses = np.linalg.inv([placement.matrix for placement in layout.placements])
    hosts = _hosts(layout)
    counts = Counter[str]()
    for index, one in enumerate(layout.props):
        x, y, z, _ = ((inverses[one.placement] @ one.matrix[:, 3]).round(2) + 0.0).tolist()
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
            yield SceneEntry(f"lamp of {key}", owner, "light", f"{one.tag} {index}", one.matrix)
        if one.prop:
            yield SceneEntry(key, owner, "prop", f"{one.prop.name} {index}", one.matrix, one.prop, properties)
        elif not is_light(one.tag):
            yield SceneEntry(key, owner, "marker", f"{one.tag} {index}", one.matrix, None, properties)


def _hosts(layout: Layout) -> dict[int, int]:
    """For each cap, the placement whose doorway it closes."""
    return {one.second: one.first for one in layout.joints if layout.placements[one.second].module.role == "cap"}


def _of_passage(design: Design, door: int) -> dict[str, Any]:
    first, second = map(str, design.ids(design.doors[door].ends))
    forth, back = (label or "" for label in design.doors[door].labels)
    return {"from": first, "to": second, "label": forth, "label_back": back}
