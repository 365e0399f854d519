import numpy as np
import pytest
import trimesh

from levelsmith.engine.games.collision.fitting import collision_of
from levelsmith.engine.games.player import Player
from levelsmith.engine.meshes.loading import read_triangles
from levelsmith.engine.model.geometry import transformed
from levelsmith.engine.model.transforms import yawed
from levelsmith.engine.templates import resolve
from support.data import shared
from support.levels import block

FLOORS = Player.of({}).floors()


def crypt(name):
    return read_triangles(
        next(file for kit in ("crypt", "outpost") for file in resolve(kit).with_suffix("").glob(f"{name}.glb"))
    )


def tops(triangles, places, below=np.inf):
    """The highest face over each of (N, 2) places."""
    heights = []
    solid = triangles[np.abs(np.linalg.det(np.insert(triangles[..., :2], 2, 1, axis=2))) > 1e-9]
    for place in places:
        corners = np.insert(solid[..., :2], 2, 1, axis=2).transpose(0, 2, 1)
        weights = np.linalg.solve(corners, np.tile([*place, 1], (len(solid), 1))[..., None])[..., 0]
        hits = (weights * solid[..., 2]).sum(axis=1)[(weights > -1e-9).all(axis=1)]
        heights.append(hits[hits < below].max(initial=-np.inf))
    return np.array(heights)


def depths_in(hulls, points):
    """For each point, how far it is inside the hull that holds it best. Negative outside them all."""
    depths = []
    for hull in hulls:
        normals = trimesh.triangles.cross(hull)
        normals /= np.linalg.norm(normals, axis=1, keepdims=True).clip(1e-12)
        depths.append(((normals * hull[:, 0]).sum(axis=1) - points @ normals.T).min(axis=1))
    return np.max(depths, axis=0)


@pytest.mark.parametrize("name", ["cell", "rotunda", "throne-room", "stairs", "barrel"])
def test_hulls_are_closed_and_convex_and_hold_the_whole_mesh(name):
    drawn = crypt(name)
    collision = collision_of(drawn, FLOORS)
    assert len(collision.triangles) <= len(drawn) / 4
    for hull in collision.hulls:
        mesh = trimesh.Trimesh(**trimesh.triangles.to_kwargs(hull))
        assert mesh.is_watertight and mesh.volume == pytest.approx(mesh.convex_hull.volume, rel=1e-2)
    points = trimesh.sample.sample_surface(trimesh.Trimesh(**trimesh.triangles.to_kwargs(drawn)), 4000, seed=1)[0]
    assert depths_in(collision.hulls, points).min() > -0.06


@pytest.mark.parametrize("heading", [0, 30])
def test_doorways_stay_open_and_the_floor_stays_where_it_is(heading):
    turn = yawed(heading)
    collision = collision_of(transformed(crypt("chamber"), turn), FLOORS)
    way = np.array([[(x, y, z) for x in np.arange(-5.99, 6, 0.005)] for y in (-0.6, 0.6) for z in (0.1, 1.85)])
    assert depths_in(collision.hulls, (way @ turn[:3, :3].T).reshape(-1, 3)).max() < 0
    assert tops(collision.triangles, (way @ turn[:3, :3].T)[0, ::60, :2], below=1) == pytest.approx(0, abs=0.04)


@pytest.mark.parametrize("stairs", ["crypt", "kenney", "blocks"])
def test_stairs_become_one_even_slope(stairs):
    drawn, places, below = {
        "crypt": lambda: (crypt("stairs"), [(x, 0.13) for x in np.arange(-0.6, 7.9, 0.05)], 2.2),
        "kenney": lambda: (
            read_triangles(shared("kits/kenney-modular-dungeon/stairs.glb")),
            [(0.13, y) for y in np.arange(3.3, -1.9, -0.05)],
            9,
        ),
        "blocks": lambda: (
            np.concatenate([block(0.3 * step, -1, 0, 4, 1, 0.2 * step + 0.2) for step in range(10)]),
            [(x, 0.13) for x in np.arange(-0.6, 3.9, 0.05)],
            9,
        ),
    }[stairs]()
    collision = collision_of(drawn, FLOORS)
    heights = [tops(collision.triangles, [place], below + 0.5 * place[0])[0] for place in places]
    # Where the stairs have no floor of their own, they stand on another's.
    heights = np.maximum(heights, 0)
    assert heights[0] < 0.1 and heights[-1] > 1.9 and np.abs(np.diff(heights)).max() < 0.08
