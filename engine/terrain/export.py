"""Files for game engines: 16-bit height maps, splat masks and glTF."""

import math
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from .grid import SampleGrid, resized
from .surface import Surface
from .terrain import Terrain

_LARGEST_GLTF = 1025


def export(terrain: Terrain, surface: Surface, folder: Path) -> dict[str, Any]:
    """Write the files at the next size of 2^n + 1, and return what an importer needs to know."""
    size = 2 ** math.ceil(math.log2(terrain.grid.size - 1)) + 1
    height = resized(terrain.height, size)
    low, span = float(height.min()), max(float(np.ptp(height)), 1e-6)
    steps = np.round((height - low) * (65535 / span)).astype("<u2")
    Image.fromarray(steps).save(folder / "height.png", compress_level=1)
    steps.tofile(folder / "height.raw")

    def picture(values: np.ndarray) -> Image.Image:
        return Image.fromarray(values).resize((size, size), Image.Resampling.BILINEAR)

    names, splats = list(surface.masks), {}
    for first in range(0, len(names), 4):
        file, group = f"splat-{first // 4 + 1}.png", names[first : first + 4]
        bands = [picture(surface.masks[name]) for name in group] + [Image.new("L", (size, size))] * (4 - len(group))
        Image.merge("RGBA", bands).save(folder / file, compress_level=1)
        splats[file] = group
    picture(surface.road).save(folder / "roads.png", compress_level=1)
    picture(terrain.river * np.uint8(255)).save(folder / "rivers.png", compress_level=1)
    picture(surface.colours).save(folder / "colours.png", compress_level=1)
    _write_gltf(terrain, picture(surface.colours), folder / "terrain.glb")
    extent = terrain.grid.extent
    return {
        "size": size,
        "extent": extent,
        "cell_size": extent / (size - 1),
        "low": low,
        "high": low + span,
        "splats": splats,
    }


def _write_gltf(terrain: Terrain, colours: Image.Image, path: Path) -> None:
    """glTF has Y up and north toward -Z."""
    import trimesh

    grid = SampleGrid(min(terrain.grid.size, _LARGEST_GLTF), terrain.grid.extent)
    x, y = np.meshgrid(*grid.axes(grid.whole))
    height = resized(terrain.height, grid.size)
    corner = np.arange(x.size).reshape(x.shape)[:-1, :-1].reshape(-1, 1)
    faces = (corner + np.array([0, grid.size, grid.size + 1, 0, grid.size + 1, 1])).reshape(-1, 3)
    southward, eastward = np.gradient(height, grid.cell)
    normals = np.stack([-eastward, np.ones_like(height), -southward], axis=-1).reshape(-1, 3)
    material = trimesh.visual.material.PBRMaterial(
        "Terrain", baseColorTexture=colours, metallicFactor=0, roughnessFactor=1
    )
    mesh = trimesh.Trimesh(
        np.stack([x, height, -y], axis=-1).reshape(-1, 3),
        faces,
        vertex_normals=normals / np.linalg.norm(normals, axis=1, keepdims=True),
        visual=trimesh.visual.TextureVisuals(np.stack([x, y], axis=-1).reshape(-1, 2) / grid.extent + 0.5, material),
        process=False,
    )
    scene = trimesh.Scene()
    scene.add_geometry(mesh, geom_name="Terrain")
    scene.export(path, include_normals=True)
