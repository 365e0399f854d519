"""An independent check of cameras and tours, with nothing but straight segments in shapely."""

import itertools

import numpy as np
import shapely
from scipy.spatial import KDTree


def random_points(floor, count, seed=0):
    generator, found = np.random.default_rng(seed), np.empty((0, 2))
    while len(found) < count:
        trial = generator.uniform(floor.bounds[:2], floor.bounds[2:], (4 * count, 2))
        found = np.concatenate([found, trial[shapely.contains_xy(floor, *trial.T)]])
    return found[:count]


def corner_points(floor):
    """Points tucked into each corner, at two depths and toward each of its walls."""
    tucked = []
    for ring in shapely.get_rings(shapely.orient_polygons(floor)):
        corner = shapely.get_coordinates(ring)[:-1] @ [1, 1j]
        ahead, behind = np.roll(corner, -1) - corner, np.roll(corner, 1) - corner
        angle, reach = np.angle(behind / ahead) % (2 * np.pi), np.minimum(abs(ahead), abs(behind))
        for depth, share in ((1e-4, 0.5), (1e-2, 0.03), (1e-2, 0.97)):
            tucked.append(corner + depth * reach * ahead / abs(ahead) * np.exp(1j * share * angle))
    points = np.concatenate(tucked)
    points = np.column_stack([points.real, points.imag])
    return points[shapely.contains_xy(floor, *points.T)]


def unseen(floor, eyes, points):
    """The points that no segment within the floor joins to an eye. Nearer eyes are tried first."""
    eyes = np.unique(np.asarray(eyes), axis=0)
    shapely.prepare(floor)
    tree, first = KDTree(eyes), 0
    while len(points) and first < len(eyes):
        last = min(len(eyes), 2 * first + 1)
        # Eyes that are equally far change places between queries, so the last round tries them all.
        nearest = eyes[tree.query(points, range(1 if last == len(eyes) else first + 1, last + 1))[1]]
        lines = shapely.linestrings(np.stack(np.broadcast_arrays(points[:, None], nearest), axis=2))
        points, first = points[~shapely.covers(floor, lines).any(axis=1)], last
    return points


def assert_sees_everything(floor, eyes, samples=1000):
    probes = np.concatenate([random_points(floor, samples), corner_points(floor)])
    assert unseen(floor, eyes, probes).tolist() == []


def assert_sound_tour(floor, tour, samples=1000):
    """`tour` has the keys of a tour's result.json."""
    path, observations, reveal = (np.array(tour[key]) for key in ("path", "observations", "reveal"))
    assert tour["coverage"] == 1
    assert_sees_everything(floor, observations, samples)
    assert_sees_everything(floor, tour["cameras"], samples)

    assert (np.diff(reveal, axis=0) >= 0).all() and (reveal[:-1, 1] < 1).all()
    assert reveal[0, 0] == 0 and reveal[-1].tolist() == [tour["length"], 1]
    assert path[0].tolist() == observations[0].tolist() and path[-1].tolist() == observations[-1].tolist()
    if len(path) > 1:
        assert shapely.covers(floor, shapely.linestrings(np.stack([path[:-1], path[1:]], axis=1))).all()
        walked = np.append(0, np.cumsum(np.linalg.norm(np.diff(path, axis=0), axis=1)))
        assert np.isclose(walked[-1], tour["length"])
        on_path = np.column_stack([np.interp(reveal[:, 0], walked, axis) for axis in path.T])
        assert np.abs(on_path - observations).max() < 1e-7 * floor.length


def seen_by_shadows(floor, eye):
    """A visibility polygon made the slow way: the floor less the shadow of every wall."""
    eye, far, shadows = np.asarray(eye, float), 10 * floor.length, []
    for ring in shapely.get_rings(floor):
        corners = shapely.get_coordinates(ring)
        for ends in itertools.pairwise(corners):
            first, second = rays = (ends - eye) / np.linalg.norm(ends - eye, axis=1, keepdims=True)
            middle = (first + second) / np.linalg.norm(first + second)
            shadows.append(shapely.MultiPoint([*ends, *(eye + far * rays), eye + far * middle]).convex_hull)
    return floor.difference(shapely.union_all(shadows))


def overlap(first, second):
    """Intersection over union."""
    return first.intersection(second).area / first.union(second).area


def aligned(shape, target):
    """The shape stretched so that its bounding box is the target's."""
    (low, high), (new_low, new_high) = (np.reshape(item.bounds, (2, 2)) for item in (shape, target))
    return shapely.transform(shape, lambda points: new_low + (points - low) * (new_high - new_low) / (high - low))
