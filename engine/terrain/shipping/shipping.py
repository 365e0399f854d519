"""Writing all of a terrain's files for one engine."""

import dataclasses
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from ...notes import Note
from ...progress import Progress
from ...threads import mapped
from ..export import ExportLayers, height_steps, region_pictures, write_picture
from ..grid import SampleGrid, resized
from ..result import TerrainExport
from ..scenery.scenery import TerrainScenery
from ..scenery.slots import LAYERS, SLOTS
from ..scenery.spots import Instances
from ..settings import INSTRUCTIONS_FILE, TILES_FOLDER, TerrainOutputSettings
from .instructions import instructions
from .lists import write_instances, write_splines
from .maps import TerrainMaps
from .scene_file import BuriedPart, write_terrain_scene
from .targets import TARGETS, TerrainTarget


def ship(
    layers: ExportLayers,
    scenery: TerrainScenery,
    dungeons: list[BuriedPart],
    settings: TerrainOutputSettings,
    folder: Path,
    progress: Progress,
) -> tuple[TerrainExport, list[Note]]:
    target = TARGETS[settings.engine]
    grid = SampleGrid(target.size_for(layers.grid.size, settings.tiles), layers.grid.extent)
    height = resized(layers.height, grid.size)
    steps, about = height_steps(layers, height)
    maps = TerrainMaps(scenery, grid, height)
    instances = {slot: scenery.instances(slot) for slot in SLOTS}
    has_holes = any(entrance.stairs for entrance in scenery.land.entrances)
    writer = _MapWriter(target, settings.tiles, folder)
    weights = {name: f"weight-{name}.png" for name in LAYERS}
    pictures = {"slope.png": maps.slope, "flow.png": maps.flow, "water-depth.png": maps.water_depth}
    pictures |= {"holes.png": maps.holes} if has_holes else {}

    def write_weights() -> None:
        for name, values in maps.weights().items():
            writer.picture(weights[name], values)

    def write_lists() -> None:
        on_map = {slot: _on_height_map(own, scenery, grid, height) for slot, own in instances.items()}
        write_instances(scenery, on_map, target, folder)
        write_splines(scenery, target, folder)

    solid = "-col" if settings.engine == "godot" else ""
    jobs: list[Callable[[], None]] = [partial(write_terrain_scene, scenery, instances, dungeons, solid, folder)]
    jobs += [write_weights, partial(writer.heights, steps), write_lists]
    jobs += [partial(writer.made, name, make) for name, make in (pictures | region_pictures(layers, grid.size)).items()]
    mapped(lambda job: job(), jobs, progress, "Writing the files")
    about = dataclasses.replace(
        about,
        engine=settings.engine,
        z_scale=target.z_scale(about),
        tiles=settings.tiles,
        weights=weights,
        instances=sum(len(own.places) for own in instances.values()),
    )
    (folder / INSTRUCTIONS_FILE).write_text(instructions(about, has_holes), encoding="utf-8")
    notes = []
    if grid.size < layers.grid.size:
        text = f"{target.title} takes at most {grid.size} samples here, so some detail is lost; more tiles may keep it."
        notes.append(Note("export-coarser", text))
    return about, notes


def _on_height_map(instances: Instances, scenery: TerrainScenery, grid: SampleGrid, height: np.ndarray) -> Instances:
    """An engine's own terrain has none of the finer mesh's banks and cuttings."""
    plan = instances.places[:, :2]
    change = grid.sample(height, plan) - scenery.fine.surface(plan).height
    return dataclasses.replace(instances, places=instances.places + np.outer(change, [0, 0, 1]))


class _MapWriter:
    """Each map is written whole, and in tiles if there are several."""

    def __init__(self, target: TerrainTarget, tiles: int, folder: Path) -> None:
        self._target = target
        self._tiles = tiles
        self._folder = folder
        if tiles > 1:
            (folder / TILES_FOLDER).mkdir(exist_ok=True)

    def heights(self, steps: np.ndarray) -> None:
        self.picture("height.png", steps)
        for file, part in self._parts("height.raw", steps):
            file.write_bytes((part[::-1] if self._target.is_south_first else part).tobytes())

    def made(self, name: str, make: Callable[[], np.ndarray]) -> None:
        self.picture(name, make())

    def picture(self, name: str, values: np.ndarray) -> None:
        for file, part in self._parts(name, values):
            write_picture(np.ascontiguousarray(part), file)

    def _parts(self, name: str, values: np.ndarray) -> list[tuple[Path, np.ndarray]]:
        whole = self._folder / name
        parts = [(whole, values)]
        side = (len(values) - 1) // self._tiles
        for row, column in np.ndindex(self._tiles, self._tiles) if self._tiles > 1 else ():
            y = self._tiles - 1 - row if self._target.is_south_first else row
            tile = values[row * side : (row + 1) * side + 1, column * side : (column + 1) * side + 1]
            parts.append((self._folder / TILES_FOLDER / f"{whole.stem}_x{column}_y{y}{whole.suffix}", tile))
        return parts
