"""A sketch for one floor, in which no two passages cross and each has space to pass the rooms.

The loops are drawn first, the dead ends are hung into the gaps between them, and `inflating` then makes the space.
"""

import networkx as nx
import numpy as np
from networkx.algorithms.planar_drawing import triangulate_embedding
from scipy.sparse.linalg import spsolve

from ....arrays import Floats, Ints, Points, as_pairs, cross
from ....model.kit import Module
from ..problem import Problem
from .inflating import inflate
from .sketch import connected_pairs, disc_radii
from .stress import stress_drawing
from .uncrossing import crossed, uncross

_DRAWINGS_TRIED = 6
# Uncrossing compares every two edges at each move, so it is left to drawings that are small and nearly right.
_MOST_CROSSED = 16
_MOST_ROOMS = 1000
# A dead end looks in so many directions for the most open one. Lengths are in edges of the drawing.
_DIRECTIONS = np.exp(2j * np.pi * (np.arange(24) + 0.1) / 24)
_OPEN = 4.0
_WIDE_ANGLE = 1.5
_SHARE_TAKEN = 0.45


def flat_sketch(problem: Problem, modules: list[Module], gap: float, rng: np.random.Generator) -> Floats | None:
    """(rooms, 3). None for a graph that is not planar, or is too large."""
    network = nx.Graph(connected_pairs(problem.design).tolist())
    if len(network) > _MOST_ROOMS or not nx.is_planar(network):
        return None
    pairs = np.array(network.edges)
    points = _as_drawn(problem, pairs)
    if points is None:
        core = nx.k_core(network, 2) or network.subgraph([0])
        points = np.zeros(len(network), complex)
        points[list(core)] = _without_crossings(nx.convert_node_labels_to_integers(core), rng)
        _hang_dead_ends(network, core, points)
    radii = disc_radii(modules, gap)
    points *= 2 * radii.mean()
    inflate(points, radii, pairs, problem.kit.unit, problem.corridors.is_square)
    points -= points.mean()
    return np.column_stack([as_pairs(points), np.full(len(points), problem.site.ground)])


def _as_drawn(problem: Problem, pairs: Ints) -> Points | None:
    drawn = [room.position for room in problem.design.rooms if room.position]
    if len(set(drawn)) < len(problem.design.rooms):
        return None
    points = np.array([complex(*position) for position in drawn])
    return None if crossed(points, pairs).any() else points / _usual_edge(points, pairs)


def _usual_edge(points: Points, pairs: Ints) -> float:
    return float(np.median(np.abs(points[pairs[:, 0]] - points[pairs[:, 1]])))


def _without_crossings(core: nx.Graph, rng: np.random.Generator) -> Points:
    if len(core) == 1:
        return np.zeros(1, complex)
    pairs = np.array(core.edges)
    for _ in range(_DRAWINGS_TRIED):
        points, _ = stress_drawing(len(core), pairs, rng)
        count = crossed(points, pairs).sum()
        if not count or (count <= _MOST_CROSSED and not uncross(points, np.full(len(core), 0.35), pairs, [], rng)):
            return points
    points = _barycentric(core)
    return points / _usual_edge(points, pairs)


def _barycentric(core: nx.Graph) -> Points:
    """Tutte's drawing, which never crosses but is crowded: the rim is a circle, and all else is amid its neighbours."""
    triangulated, rim = triangulate_embedding(nx.check_planarity(core)[1], fully_triangulate=False)
    laplacian = nx.laplacian_matrix(nx.Graph(triangulated.edges), range(len(core))).astype(float)
    points = np.zeros(len(core), complex)
    points[rim] = np.exp(2j * np.pi * np.arange(len(rim)) / len(rim))
    inner = np.setdiff1d(np.arange(len(core)), rim)
    if len(inner):
        points[inner] = spsolve(laplacian[inner][:, inner].tocsc().astype(complex), -laplacian[inner] @ points)
    return points


def _hang_dead_ends(network: nx.Graph, core: nx.Graph, points: Points) -> None:
    """Each goes part of the way to the nearest edge in its most open direction, and so crosses none."""
    edges = list(core.edges)
    tree = nx.Graph(network)
    tree.add_edges_from(("root", node) for node in core)
    for parent, node in nx.bfs_edges(tree, "root"):
        if node in core:
            continue
        pairs = np.array(edges, int).reshape(-1, 2)
        is_own = (pairs == parent).any(axis=1)
        reach = _reach(points[parent], *points[pairs[~is_own].T])
        taken = points[pairs[is_own].sum(axis=1) - parent] - points[parent]
        angles = np.abs(np.angle(_DIRECTIONS[:, None] / taken)).min(axis=1, initial=_WIDE_ANGLE)
        best = (reach * angles).argmax()
        points[node] = points[parent] + _DIRECTIONS[best] * min(_SHARE_TAKEN * reach[best], 1)
        edges.append((parent, node))


def _reach(origin: complex, starts: Points, ends: Points) -> Floats:
    """(directions,): how far each ray goes before it meets one of these segments."""
    along, rays = ends - starts, _DIRECTIONS[:, None]
    with np.errstate(divide="ignore", invalid="ignore"):
        distances = cross(starts - origin, along) / cross(rays, along)
        shares = cross(starts - origin, rays) / cross(rays, along)
    hits = (distances > 0) & (shares >= 0) & (shares <= 1)
    return np.where(hits, distances, _OPEN).min(axis=1, initial=_OPEN)
