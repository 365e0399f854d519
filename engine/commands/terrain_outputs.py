"""What is made of a finished terrain: its scenery for a scene, and its files for a game engine."""

import dataclasses
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ..errors import InputError
from ..notes import Note, distinct
from ..progress import Progress, portion, silent
from ..results import RESULT_FILE, SCENE_FOLDER
from ..terrain.result import TerrainResult
from ..terrain.scenery.slots import ASSETS_FILE
from ..terrain.settings import (
    INSTRUCTIONS_FILE,
    LARGEST_MESH,
    LARGEST_PREVIEW,
    NO_ENGINE,
    SCENERY_ARRAYS,
    TILES_FOLDER,
    TerrainOutputSettings,
)
from ..words import listed
from .job import Request

if TYPE_CHECKING:
    from ..terrain.export import ExportLayers
    from ..terrain.scenery.assets import SceneryAssets
    from ..terrain.shipping.scene_file import BuriedPart


class TerrainOutputs:
    """It reads the assets at once, so that a fault in them costs no wait."""

    def __init__(self, request: Request) -> None:
        self._settings = settings = TerrainOutputSettings.among(request.settings)
        self._for_scene = request.for_scene
        self._assets: SceneryAssets | None = None
        if settings.tiles > 1 and not settings.is_shipped and not request.for_scene:
            raise InputError("Tiles are cut for an engine; choose one with --engine.")
        if settings.is_scattered or settings.is_shipped:
            from ..terrain.scenery import assets

            # The add-on hands over its slots as a further input.
            files = [file for file in request.further_inputs if Path(file).name == ASSETS_FILE]
            source = settings.assets or next(iter(files), "")
            self._assets = assets.read_assets(Path(source)) if source else assets.SceneryAssets()

    @property
    def is_needed(self) -> bool:
        settings = self._settings
        return self._for_scene or settings.export or settings.is_shipped or settings.views

    def has_scenery(self, size: int, has_entrances: bool = False) -> bool:
        is_more_than_a_preview = self._assets is not None or size > LARGEST_PREVIEW or has_entrances
        return self._settings.is_shipped or self._settings.views or (self._for_scene and is_more_than_a_preview)

    def finish(self, layers: "ExportLayers", result: TerrainResult, folder: Path, progress: Progress) -> TerrainResult:
        from ..terrain.export import export
        from ..terrain.scenery.land import Land

        settings, scenery = self._settings, None
        if settings.export and not settings.is_shipped:
            progress(0, "Writing the files")
            result = dataclasses.replace(result, export=export(layers, folder))
        if not (self._for_scene or settings.is_shipped or settings.views):
            return result
        land = Land.of(layers, result).at_most(LARGEST_MESH)
        if self.has_scenery(layers.grid.size, bool(result.entrances)):
            from ..terrain.scenery.scenery import build_scenery

            scenery = build_scenery(land, self._assets, portion(progress, 0, 0.4 if settings.is_shipped else 0.9))
            views = scenery.views if settings.views else None
            result = dataclasses.replace(result, views=views, notes=distinct([*result.notes, *scenery.notes]))
        if scenery and settings.is_shipped:
            from ..terrain.shipping.shipping import ship

            notes: list[Note] = []
            dungeons = list(_buried_parts(result, folder, notes))
            about, found = ship(layers, scenery, dungeons, settings, folder, portion(progress, 0.4, 1))
            result = dataclasses.replace(result, export=about, notes=[*result.notes, *notes, *found])
        if self._for_scene:
            from ..terrain.scenery.scene_arrays import scenery_arrays

            (folder / SCENE_FOLDER).mkdir(exist_ok=True)
            np.savez(folder / SCENE_FOLDER / SCENERY_ARRAYS, **scenery_arrays(land, scenery))
        return result


def leftover_notes(folder: Path, destination: Path) -> list[Note]:
    """The files of an earlier export are not ours to delete, since the artist may have changed or added to them."""
    names = (INSTRUCTIONS_FILE, TILES_FOLDER, "holes.png") if (destination / INSTRUCTIONS_FILE).exists() else ()
    left = [name for name in names if (destination / name).exists() and not (folder / name).exists()]
    if not left:
        return []
    left += ["the files that it names"] if INSTRUCTIONS_FILE in left else []
    text = f"An earlier export left {listed(left)} here, which this run has not renewed; use a new folder."
    return [Note("earlier-export", text)]


def reopen_scenery(request: Request, layers: "ExportLayers", result: TerrainResult, folder: Path) -> list[Note]:
    """For a scene, as the stored run's settings ask. Nothing is exported again."""
    values: dict[str, Any] = result.settings | {"export": False, "engine": NO_ENGINE, "tiles": 1}
    notes = []
    if values.get("assets") and not Path(values["assets"]).exists():
        notes.append(
            Note("assets-missing", f"There is no {values['assets']} any more, so the bundled models are used.")
        )
        values |= {"assets": "", "scatter": True}
    outputs = TerrainOutputs(dataclasses.replace(request, settings=values, for_scene=True))
    return [*notes, *outputs.finish(layers, result, folder, silent).notes]


def _buried_parts(result: TerrainResult, folder: Path, notes: list[Note]) -> Iterator["BuriedPart"]:
    """The walls, floors and furniture of each dungeon. Its doors and markers are in its own export."""
    from ..dungeons.result import DungeonResult
    from ..games.from_layout import assembly_of_layout
    from ..games.player import Player
    from ..model.transforms import yawed
    from ..terrain.shipping.scene_file import BuriedPart

    for entrance in result.entrances:
        name = f"Dungeon of {result.regions[entrance.region].name}"
        try:
            layout = DungeonResult.read(folder / entrance.folder / RESULT_FILE).layout
            layout = layout.opened(entrance.stairs.room) if entrance.stairs else layout
            parts = assembly_of_layout(name, layout, Player.of({})).parts
        except InputError as error:
            notes.append(Note("dungeon-left-out", f"{name} is left out of terrain.glb. {error}"))
            continue
        for part in parts:
            for drawn in part.asset.drawn:
                yield BuriedPart(name, part.name, drawn.mesh, yawed(0, entrance.offset) @ part.matrix @ drawn.matrix)
