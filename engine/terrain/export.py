"""Files for game engines: 16-bit height maps, splat masks and glTF."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from ..arrays import Floats, Mask
from ..meshes.gltf.writing import GltfWriter
from ..meshes.model import FileMesh, MeshMaterial, Primitive
from .grid import SampleGrid, resized
from .layers import Layers
from .model import Terrain
from .result import TerrainExport
from .surface import Surface

_LARGEST_GLTF = 1025


@dataclass(frozen=True)
class ExportLayers:
    """All that an export shows. Each array has a row and a column for each of the grid's."""

    grid: SampleGrid
    height: Floats
    masks: dict[str, np.ndarray]
    colours: np.ndarray
    road: np.ndarray
    river: Mask
    edits: Layers | None = None
    """The artist's sculpting and painting, which the others include."""

    @classmethod
    def of(cls, terrain: Terrain, surface: Surface) -> "ExportLayers":
        return cls(
            terrain.grid, terrain.height, surface.masks, surface.colours, surface.road, terrain.river, terrain.layers
        )


def export(layers: ExportLayers, folder: Path) -> TerrainExport:
    """Write the files at the next size of 2^n + 1."""
    size = 2 ** math.ceil(math.log2(layers.grid.size - 1)) + 1
    height = resized(layers.height, size)
    low, span = float(height.min()), max(float(np.ptp(height)), 1e-6)
    steps = np.round((height - low) * (65535 / span)).astype("<u2")
    Image.fromarray(steps).save(folder / "height.png", compress_level=1)
    steps.tofile(folder / "height.raw")

    def picture(values: np.ndarray) -> Image.Image:
        return Image.fromarray(values).resize((size, size), Image.Resampling.BILINEAR)

    names, splats = list(layers.masks), {}
    for first in range(0, len(names), 4):
        file, group = f"splat-{first // 4 + 1}.png", names[first : first + 4]
        bands = [picture(layers.masks[name]) for name in group] + [Image.new("L", (size, size))] * (4 - len(group))
        Image.merge("RGBA", bands).save(folder / file, compress_level=1)
        splats[file] = group
    picture(layers.road).save(folder / "roads.png", compress_level=1)
    picture(layers.river * np.uint8(255)).save(folder / "rivers.png", compress_level=1)
    picture(layers.colours).save(folder / "colours.png", compress_level=1)
    _write_gltf(layers, folder / "colours.png", folder / "terrain.glb")
    extent = layers.grid.extent
    return TerrainExport(size, extent, extent / (size - 1), low, low + span, splats)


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
