"""What is wrong with where a shot has its actors, by trimesh's rays through the set's own file."""

import functools
import math

import numpy as np
import trimesh

_Z_UP = trimesh.transformations.rotation_matrix(math.pi / 2, (1, 0, 0))
_AROUND = np.array([(math.cos(angle), math.sin(angle), 0) for angle in np.arange(8) * math.pi / 4])


@functools.lru_cache(4)
def _mesh(path):
    return trimesh.load_scene(path).to_mesh().apply_transform(_Z_UP)


def faults_of(shot):
    """`shot` is a document of the stage's file."""
    setting = shot["environment"]
    if not setting["art"]["gltf"]:
        return ["has no real set"]
    mesh, turn = (
        _mesh(setting["art"]["gltf"]),
        trimesh.transformations.rotation_matrix(math.radians(setting["turn"]), (0, 0, 1)),
    )

    def is_clear(starts, ends):
        starts, ends = ((np.atleast_2d(one) - setting["at"]) @ turn[:3, :3] / setting["size"] for one in (starts, ends))
        starts, ends = np.broadcast_arrays(starts, ends)
        hits, rays, _ = mesh.ray.intersects_location(starts, ends - starts, multiple_hits=False)
        lengths = np.linalg.norm(ends - starts, axis=1)
        return not len(rays) or (np.linalg.norm(hits - starts[rays], axis=1) > lengths[rays]).all()

    faults = []
    for piece in (piece for piece in shot["pieces"] if piece["kind"] == "figure"):
        feet, up = np.array(piece["at"]), np.array([0, 0, 1.0])
        heights = (0.3,) if piece["pose"] == "lie" else (0.8, 1.3)
        if is_clear(feet + 0.06 * up, feet - 0.06 * up):
            faults.append(f"{piece['name']} is off the floor")
        if not all(is_clear(feet + height * up, feet + height * up + 0.2 * _AROUND) for height in heights):
            faults.append(f"{piece['name']} is in a wall")
        if not all(is_clear(shot["camera"]["position"], feet + height * up) for height in heights):
            faults.append(f"{piece['name']} is hidden")
    return faults


def two_rooms():
    """Triangles, far from the origin: two rooms 6 m square under one roof, with a door near the end of their wall."""
    blocks = [((0, 0, -0.2), (12, 6, 0)), ((0, 0, 3), (12, 6, 3.2))]
    blocks += [((0, y - 0.1, 0), (12, y + 0.1, 3)) for y in (0, 6)]
    blocks += [((x - 0.1, 0, 0), (x + 0.1, 6, 3)) for x in (0, 12)]
    blocks += [((5.9, 0, 0), (6.1, 3.8, 3)), ((5.9, 5.2, 0), (6.1, 6, 3)), ((2, 0.5, 0), (4, 1.5, 0.8))]
    return np.concatenate([trimesh.creation.box(bounds=block).triangles for block in blocks]) + np.array([40, 0, 5])
