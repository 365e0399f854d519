"""All that a scene needs of a dungeon, worked out beforehand, so that Blender is held up for as short as can be."""

import dataclasses
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats
from ..model.kit import Kit
from ..results import RESULT_FILE, SCENE_FOLDER, Result
from .kits.kit_file import parse_kit
from .result import DungeonResult
from .scene_entries import PlacedTiles, SceneEntry, entries_of

_LISTING_FILE = "listing.json"
_STORED_FILE = "stored.json"
_MATRICES_FILE = "matrices.npy"


class BuiltRoom(NamedTuple):
    """In metres."""

    key: str
    box: list[list[float]]
    """Its least and greatest corner, about its own origin."""
    centre: list[float]
    position: list[float] | None
    """Where it had been drawn."""


@dataclass(frozen=True)
class DungeonListing:
    """
    tiles   for the `looks` of each entry that is made of tiles
    rooms   by id
    stored  the whole result as JSON, and `graph` its graph. Blender keeps both without reading them
    header  what every result has
    """

    entries: list[SceneEntry]
    tiles: dict[str, PlacedTiles]
    rooms: dict[str, BuiltRoom]
    stored: str
    header: Result
    graph: str
    graph_seed: int
    has_locks: bool
    bounds: list[list[float]]
    unit: float
    grid: list[float]
    kit_folder: str

    @classmethod
    def of(cls, result: DungeonResult) -> "DungeonListing":
        layout = result.layout.without_doors_at(result.under_locks)
        document = dataclasses.replace(result, layout=layout).to_json()
        # A tour takes the meshes from the scene, as the artist has left them.
        document["kit"]["meshes"] = {}
        rooms = {
            str(room.id): BuiltRoom(
                key, one.module.box.tolist(), one.centre.tolist(), room.position and [*room.position]
            )
            for room, one, key in zip(layout.design.rooms, layout.placements, layout.placement_ids, strict=False)
        }
        return cls(
            *entries_of(layout),
            rooms=rooms,
            stored=json.dumps(document),
            header=Result.from_json(document),
            graph=json.dumps(document["graph"]),
            graph_seed=result.graph_seed,
            has_locks=layout.design.restricts,
            bounds=layout.bounds.tolist(),
            unit=layout.kit.unit,
            grid=list(layout.kit.grid or ()),
            kit_folder=layout.kit.folder,
        )

    @cached_property
    def kit(self) -> Kit:
        """It is slow to read, and needed only for a model that the scene does not have yet."""
        return parse_kit(json.loads(self.stored)["kit"], Path(RESULT_FILE), Path(self.kit_folder))

    def write(self, folder: Path) -> None:
        """Into a job's folder."""
        keys = {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}
        (folder / SCENE_FOLDER / _STORED_FILE).write_text(keys.pop("stored"), encoding="utf-8")
        matrices: list[Floats] = [entry.matrix for entry in self.entries]
        np.save(folder / SCENE_FOLDER / _MATRICES_FILE, np.array(matrices))
        keys |= {"entries": [entry[:-1] for entry in self.entries], "header": self.header.to_json()}
        (folder / SCENE_FOLDER / _LISTING_FILE).write_text(json.dumps(keys), encoding="utf-8")

    @classmethod
    def read(cls, folder: Path) -> "DungeonListing":
        keys: dict[str, Any] = json.loads((folder / SCENE_FOLDER / _LISTING_FILE).read_text(encoding="utf-8"))
        matrices = np.load(folder / SCENE_FOLDER / _MATRICES_FILE)
        keys["entries"] = [
            SceneEntry._make([*row, matrix]) for row, matrix in zip(keys["entries"], matrices, strict=True)
        ]
        keys["rooms"] = {id_: BuiltRoom(*row) for id_, row in keys["rooms"].items()}
        keys["header"] = Result.from_json(keys["header"])
        return cls(**keys, stored=(folder / SCENE_FOLDER / _STORED_FILE).read_text(encoding="utf-8"))
