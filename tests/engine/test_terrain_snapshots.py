"""A terrain whose mesh is coarser than itself. Blender makes one only above 2049², so a small one is made here."""

import dataclasses

import numpy as np
import pytest

from levelsmith.engine.commands.job import Request
from levelsmith.engine.commands.registry import execute
from levelsmith.engine.terrain.grid import picked, resized
from levelsmith.engine.terrain.snapshots.snapshot import GroundMesh, GroundObjects, TerrainSnapshot
from levelsmith.engine.terrain.snapshots.standing import standing_terrain
from levelsmith.engine.terrain.stored import read_terrain
from levelsmith.engine.terrain.surface import dress
from support.samples import STORED

SIZE = 129
SIDE = 65


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("terrain")
    execute(Request("terrain", str(STORED / "world.toml"), {"size": SIZE}, preview=False, for_scene=True), folder)
    return folder


@pytest.fixture
def terrain(folder):
    return read_terrain(folder)


@pytest.fixture
def snapshot(folder, terrain):
    surface = dress(terrain)
    line = np.linspace(-1000, 1000, SIDE)
    points = np.dstack([*np.meshgrid(line, -line), resized(terrain.height, SIDE)]).reshape(-1, 3).astype(np.float32)
    masks = {name: picked(mask, SIDE).ravel() for name, mask in surface.masks.items()}
    return TerrainSnapshot(
        world=(STORED / "world.toml").read_text(encoding="utf-8"),
        extent=2000,
        variant=0,
        size=SIZE,
        is_edited=False,
        objects=GroundObjects([], [], [], []),
        mesh=GroundMesh(SIDE, points, None, picked(surface.colours, SIDE).reshape(-1, 3), masks),
        packed=(folder / ".for-scene/terrain.zip").read_bytes(),
    )


def test_edits_of_a_coarse_mesh_keep_the_detail_elsewhere(snapshot, terrain):
    snapshot.mesh.points[10 * SIDE + 10, 2] += 100
    snapshot.mesh.colours[10 * SIDE + 10] = (255, 0, 0)
    layers, _ = standing_terrain(snapshot).for_export()
    assert layers.height[20, 20] == pytest.approx(terrain.height[20, 20] + 100)
    assert layers.colours[20, 20].tolist() == [255, 0, 0]
    assert np.array_equal(layers.height[25:], terrain.height[25:])
    assert np.array_equal(layers.colours[25:], dress(terrain).colours[25:])


def test_a_coarse_mesh_alone_is_interpolated_with_a_warning(snapshot, terrain):
    found = standing_terrain(dataclasses.replace(snapshot, packed=None))
    assert "only 65 of its 129 samples" in found.notes[0]
    assert np.allclose(found.height[::2, ::2], terrain.height[::2, ::2])
    assert (found.water == terrain.water).mean() > 0.98
    assert found.for_export()[0].colours.shape == (SIZE, SIZE, 3)
