"""Files for game engines: 16-bit height maps, splat masks and glTF."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from ..arrays import Floats, Ints, Mask
from ..meshes.gltf.writing import GltfWriter
from ..meshes.model import FileMesh, MeshMaterial, Primitive
from .grid import SampleGrid, resized
from .ground.rivers import River
from .layers import Layers
from .model import Terrain
from .result import TerrainExport
from .surface import Surface
from .world import World

_LARGEST_GLTF = 1025


@dataclass(frozen=True)
class ExportLayers:
    """All that an export shows. Each array has a row and a column for each of the grid's."""

    world: World
    seed: int
    grid: SampleGrid
    height: Floats
    waters: Ints
    """The sea or lake over each sample, or -1."""
    masks: dict[str, np.ndarray]
    colours: np.ndarray
    road: np.ndarray
    river: Mask
    rivers: list[River]
    edits: Layers | None = None
    """The artist's sculpting and painting, which the others include."""

    @classmethod
    def of(cls, terrain: Terrain, surface: Surface) -> "ExportLayers":
        return cls(
            world=terrain.world,
            seed=terrain.seed,
            grid=terrain.grid,
            height=terrain.height,
            waters=terrain.waters_over(terrain.water),
            masks=surface.masks,
            colours=surface.colours,
            road=surface.road,
            river=terrain.river,
            rivers=terrain.rivers,
            edits=terrain.layers,
        )


def export(layers: ExportLayers, folder: Path) -> TerrainExport:
    """Write the files at the next size of 2^n + 1."""
    size = 2 ** math.ceil(math.log2(layers.grid.size - 1)) + 1
    steps, about = height_steps(layers, resized(layers.height, size))
    write_picture(steps, folder / "height.png")
    steps.tofile(folder / "height.raw")
    for name, picture in region_pictures(layers, size).items():
        write_picture(picture(), folder / name)
    _write_gltf(layers, folder / "colours.png", folder / "terrain.glb")
    return about


def height_steps(layers: ExportLayers, height: Floats) -> tuple[np.ndarray, TerrainExport]:
    """The layers' `height`, at the export's size, in 16 bits, and what they stand for."""
    size = len(height)
    low, span = float(height.min()), max(float(np.ptp(height)), 1e-6)
    steps = np.round((height - low) * (65535 / span)).astype("<u2")
    extent = layers.grid.extent
    return steps, TerrainExport(size, extent, extent / (size - 1), low, low + span, _splats(layers))


def region_pictures(layers: ExportLayers, size: int) -> dict[str, Callable[[], np.ndarray]]:
    """By the names of their files. Each is made when it is called for, since all together are large."""

    def picture(values: np.ndarray) -> np.ndarray:
        return np.asarray(Image.fromarray(values).resize((size, size), Image.Resampling.BILINEAR))

    def splat(names: list[str]) -> np.ndarray:
        unused = [np.zeros((size, size), np.uint8)] * (4 - len(names))
        return np.dstack([picture(layers.masks[name]) for name in names] + unused)

    plain = {"roads.png": layers.road, "rivers.png": layers.river * np.uint8(255), "colours.png": layers.colours}
    pictures: dict[str, Callable[[], np.ndarray]] = {file: partial(picture, own) for file, own in plain.items()}
    return pictures | {file: partial(splat, names) for file, names in _splats(layers).items()}


def write_picture(values: np.ndarray, file: Path) -> None:
    Image.fromarray(values).save(file, compress_level=1)


def _splats(layers: ExportLayers) -> dict[str, list[str]]:
    names = list(layers.masks)
    return {f"splat-{first // 4 + 1}.png": names[first : first + 4] for first in range(0, len(names), 4)}


def _write_gltf(layers: ExportLayers, colours: Path, path: Path) -> None:
    grid = SampleGrid(min(layers.grid.size, _LARGEST_GLTF), layers.grid.extent)
    x, y = np.meshgrid(*grid.axes(grid.whole))
    height = resized(layers.height, grid.size)
    corner = np.arange(x.size).reshape(x.shape)[:-1, :-1].reshape(-1, 1)
    faces = (corner + np.array([0, grid.size, grid.size + 1, 0, grid.size + 1, 1])).reshape(-1, 3)
    southward, eastward = np.gradient(height, grid.cell)
    surface = Primitive(
        np.stack([x, y, height], axis=-1).reshape(-1, 3),
        faces,
        MeshMaterial(name="Terrain", picture=colours),
        normals=np.stack([-eastward, southward, np.ones_like(height)], axis=-1).reshape(-1, 3),
        uvs=np.stack([x, y], axis=-1).reshape(-1, 2) / grid.extent + 0.5,
    )
    file = GltfWriter()
    file.node("Terrain", mesh=FileMesh("Terrain", (surface,)))
    file.write(path, "Terrain")
