"""Small 3D levels as triangles, and a check of their tours with Blender's ray casts."""

from itertools import pairwise

import numpy as np
import shapely
import trimesh

from .checker import random_points


def block(x0, y0, z0, x1, y1, z1):
    return np.array(trimesh.creation.box(bounds=[(x0, y0, z0), (x1, y1, z1)]).triangles)


def quad(*corners):
    return np.array(corners, float)[[[0, 1, 2], [0, 2, 3]]]


def slab(x0, y0, x1, y1, z):
    return quad((x0, y0, z), (x1, y0, z), (x1, y1, z), (x0, y1, z))


def wall(x0, y0, x1, y1, low=0, high=3):
    return quad((x0, y0, low), (x1, y1, low), (x1, y1, high), (x0, y0, high))


def walls(x0, y0, x1, y1, low=0, high=3):
    corners = [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]
    return np.concatenate([wall(*corners[index - 1], *corners[index], low, high) for index in range(4)])


def room(*things):
    """12 by 6 m, with walls of no thickness and no ceiling."""
    return np.concatenate([slab(0, 0, 12, 6, 0), walls(0, 0, 12, 6), *things])


def house():
    """Two storeys under a roof, with doors, a table, a stair along the north wall, and a sealed room upstairs."""
    return np.concatenate(
        [
            block(-0.2, -0.2, -0.2, 16.2, 10.2, 0),
            walls(0, 0, 16, 10, 0, 6),
            block(-0.2, -0.2, 6, 16.2, 10.2, 6.2),
            *(block(*part[:2], 2.8, *part[2:], 3) for part in ((0, 0, 16, 8.5), (0, 8.5, 4, 10), (9.8, 8.5, 16, 10))),
            *(block(5 + 0.3 * step, 8.5, 0, 9.8, 10, 3 * (step + 1) / 16) for step in range(16)),
            block(7, 0, 0, 7.2, 3, 2.8),
            block(7, 3, 2.1, 7.2, 3.9, 2.8),
            block(7, 3.9, 0, 7.2, 8.5, 2.8),
            block(10, 3, 0.7, 13, 4.5, 0.8),
            block(2, 4, 0, 3, 5, 2.8),
            wall(0, 5, 10, 5, 3, 6),
            wall(5, 0, 5, 3.5, 3, 6),
            walls(12, 0, 16, 4, 3, 6),
        ]
    )


def tower(turns=2.5):
    """A ramp that winds round a core and over itself, inside a wall."""
    angles = np.linspace(0, turns * 2 * np.pi, int(32 * turns) + 1)
    inner, outer = (np.column_stack([r * np.cos(angles), r * np.sin(angles), angles / 2]) for r in (1.5, 4))
    up = np.array([0, 0, 3.2])
    sides = [(inner, outer), (inner, inner + up), (outer, outer + up)]
    return np.concatenate([quad(a[i], b[i], b[i + 1], a[i + 1]) for a, b in sides for i in range(len(angles) - 1)])


def atrium(storeys=4, side=30, width=4, rise=4):
    """Galleries with parapets around a void, and a ramp from each to the next along the south or the north wall."""
    parts, far = [slab(0, 0, side, side, 0), walls(0, 0, side, side, 0, storeys * rise)], side - width
    for storey in range(1, storeys):
        z, ramp_side, gallery_side = storey * rise, (0, width / 2), (far, side)
        beside = (width / 2, width)
        if storey % 2 == 0:
            ramp_side, beside, gallery_side = (side - width / 2, side), (far, side - width / 2), (0, width)
        (y0, y1), top = ramp_side, 8 + 3 * rise
        parts += [slab(0, 0, width, side, z), slab(far, 0, side, side, z), slab(top, y0, far, y1, z)]
        parts += [slab(width, low, far, high, z) for low, high in (beside, gallery_side)]
        parts += [quad((8, y0, z - rise), (top, y0, z), (top, y1, z), (8, y1, z - rise))]
        parts += [walls(width, width, far, far, z, z + 0.9)]
    return np.concatenate(parts)


def hills(samples, size, height):
    x, y = np.meshgrid(*[np.linspace(0, size, samples)] * 2)
    points = np.stack([x, y, height * (np.sin(x / 13) * np.cos(y / 17) + 0.3 * np.sin(x / 4 + y / 5))], axis=-1)
    a, b, c, d = points[:-1, :-1], points[:-1, 1:], points[1:, 1:], points[1:, :-1]
    return np.concatenate([np.stack([a, b, c], 2), np.stack([a, c, d], 2)]).reshape(-1, 3, 3)


def turned(triangles, degrees, shift=(0, 0, 0)):
    return triangles @ trimesh.transformations.rotation_matrix(np.radians(degrees), (0, 0, 1))[:3, :3].T + shift


def write_level(triangles, path):
    """As glTF, with Y up."""
    points = triangles.reshape(-1, 3)[:, [0, 2, 1]] * [1, 1, -1]
    trimesh.Trimesh(points, np.arange(len(points)).reshape(-1, 3), process=False).export(path)
    return path


class Rays:
    def __init__(self, triangles):
        import bpy  # noqa: F401
        from mathutils.bvhtree import BVHTree

        points = triangles.reshape(-1, 3)
        self.tree = BVHTree.FromPolygons(points.tolist(), np.arange(len(points)).reshape(-1, 3).tolist())

    def is_clear(self, start, end):
        length = np.linalg.norm(np.subtract(end, start))
        return length < 1e-6 or self.tree.ray_cast(start, np.subtract(end, start) / length, length)[0] is None

    def drop(self, point, expected=1.6):
        """To the floor under whichever part of a foot is nearest to the expected, for a foot spans a crack."""
        foot = ((0, 0), (0.12, 0.01), (-0.12, 0.01), (0.01, 0.12), (0.01, -0.12))
        hits = (self.tree.ray_cast(np.add(point, (x, y, 0)), (0, 0, -1))[3] for x, y in foot)
        return min((hit for hit in hits if hit is not None), key=lambda hit: abs(hit - expected))

    def room(self, point):
        return self.tree.find_nearest(point)[3]

    def unseen(self, eyes, points, reach=np.inf):
        def is_seen(point):
            apart = np.linalg.norm(eyes - point, axis=1)
            return any(self.is_clear(eyes[eye], point) for eye in np.argsort(apart) if apart[eye] <= reach + 1)

        return [point.tolist() for point in points if not is_seen(point)]


def assert_sound_level_tour(triangles, result, samples=400):
    """The guarantee as the manual words it, and a path that is on the floor and clear of the walls."""
    rays, eye, reach = Rays(triangles), np.array([0, 0, result["eye_height"]]), result["settings"]["range"] or np.inf
    guards, points = [result, *result["further_guards"]], []
    for number, layer in enumerate(result["layers"]):
        floor = shapely.geometry.shape(layer["floor"])
        for part in shapely.get_parts(floor):
            if part.area > 0.01 * part.envelope.area:
                count = 2 + int(samples * part.area / result["area"])
                spots = np.concatenate([random_points(part, count, number), shapely.get_coordinates(part)[:count]])
                points += [np.append(spot, height) for spot in spots for height in layer["sight"]]
    assert result["coverage"] == 1 and len(points) > samples
    assert rays.unseen(np.concatenate([guard["observations"] for guard in guards]) + eye, points, reach) == []
    assert rays.unseen(np.array(result["cameras"]) + eye, points, reach) == []
    step = result["settings"]["step_height"]
    for guard in guards:
        path = np.array(guard["path"])
        assert np.isclose(np.linalg.norm(np.diff(path, axis=0), axis=1).sum(), guard["length"])
        assert {tuple(look) for look in guard["observations"]} <= set(map(tuple, path.tolist()))
        for start, end in pairwise(path):
            assert rays.is_clear(start + eye, end + eye) and rays.is_clear(start + eye / 2, end + eye / 2)
            for share in (0, 0.3, 0.6):
                assert abs(rays.drop(start + share * (end - start) + eye, eye[2]) - eye[2]) <= step + 0.1
    return rays


def random_level(seed):
    """A yard of platforms, ramps, stairs, walls and beams that run through one another at any angle."""
    chance, parts = np.random.default_rng(seed), [slab(0, 0, 14, 12, 0), walls(0, 0, 14, 12, 0, 7)]
    for _ in range(chance.integers(3, 12)):
        (length, width), height = (
            chance.uniform(0.2, 6, 2),
            chance.choice([0.2, 0.4, 0.8, 1.5, 2.2, 3]) * chance.uniform(0.9, 1.1),
        )
        landing, count = slab(length, 0, length + 3, width, height), int(height / 0.25) + 1
        part = [
            [block(0, 0, 0, length, width, height)],
            [wall(0, 0, length, 0, 0, height + 1)],
            [block(0, 0, height + 1, length, 0.3, height + 1.3)],
            [quad((0, 0, 0), (length, 0, height), (length, width, height), (0, width, 0)), landing],
            [
                *(
                    slab(length * n / count, 0, length * (n + 1) / count, width, height * (n + 1) / count)
                    for n in range(count)
                ),
                landing,
            ],
        ][chance.integers(5)]
        parts.append(
            turned(np.concatenate(part), chance.choice([0, 90, chance.uniform(0, 360)]), (*chance.uniform(1, 10, 2), 0))
        )
    return turned(np.concatenate(parts), chance.choice([0, chance.uniform(0, 90)]))
