"""The two networks of straight walks on which a tour moves."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree

from ...arrays import Floats, Ints, Mask, Points, as_pairs
from ..limits import MAX_ROADMAP_EDGES, too_open
from ..places import NO_CORNER, Places, places
from ..seeing.expansion import Expansion, batches
from ..seeing.mesh import FloorMesh, Viewpoints
from ..seeing.predicates import turn

_ALL_PAIRS, _NEIGHBOURS = 300, 20


@dataclass(frozen=True)
class Roadmap:
    """points (N,); corners (N,), the mesh's corner under each node or NO_CORNER; edges (E, 2).

    `cameras` and `stops` are the nodes of the cameras and further points that it was built with.
    """

    points: Points
    corners: Ints
    edges: Ints
    cameras: Ints
    stops: Ints
    heights: Floats | float = 0.0

    @cached_property
    def places(self) -> Places:
        return places(self.points, self.heights, self.corners)

    @cached_property
    def lengths(self) -> Floats:
        (tails, heads), heights = self.edges.T, self.places["z"]
        return np.hypot(np.abs(self.points[tails] - self.points[heads]), heights[tails] - heights[heads])

    @cached_property
    def _graph(self) -> csr_array:
        ends = np.concatenate([self.edges, self.edges[:, ::-1]]).astype(np.int32)
        return csr_array((np.tile(self.lengths, 2), tuple(ends.T)), shape=(len(self.points),) * 2)

    def routes_from(self, node: int | Ints) -> tuple[Floats, Ints]:
        """The distance to every node, and the node before each on its shortest route."""
        return dijkstra(self._graph, indices=node, return_predecessors=True)


def shortest_path_roadmap(mesh: FloorMesh, cameras: Ints | None = None, stops: Points | None = None) -> Roadmap:
    """Reflex corners joined by bitangents. Cameras and stops are joined to every node that they see."""
    cameras = np.empty(0, np.intp) if cameras is None else cameras
    stops, stop_corners = _on_corners(mesh, stops)
    joins_all = np.zeros(len(mesh.corners), bool)
    joins_all[cameras] = joins_all[stop_corners[stop_corners != NO_CORNER]] = True
    reflex = turn(mesh.corners[mesh.before], mesh.corners, mesh.corners[mesh.after], mesh.bound) <= 0
    corners = np.flatnonzero(reflex | joins_all)
    node_at = np.full(len(mesh.corners), -1)
    node_at[corners] = np.arange(len(corners))

    free = stop_corners == NO_CORNER
    stop_nodes = np.where(free, len(corners) + np.cumsum(free) - 1, node_at[stop_corners])
    points = np.concatenate([mesh.corners[corners], stops[free]])
    node_corners = np.concatenate([corners, stop_corners[free]])
    viewpoints = mesh.locate(points, node_corners)

    edges, total = [_stops_in_sight(mesh, points, stop_nodes[free])], 0
    expansion = Expansion(mesh)
    for first, batch in batches(viewpoints):
        viewer, seen = _corners_in_sight(expansion, batch)
        viewer += first
        once = (node_at[seen] >= 0) & (node_at[seen] < viewer)
        viewer, seen = viewer[once], seen[once]
        source = node_corners[viewer]
        useful = (source == NO_CORNER) | joins_all[source] | joins_all[seen]
        rest = np.flatnonzero(~useful)
        useful[rest] = _grazes(mesh, source[rest], seen[rest]) & _grazes(mesh, seen[rest], source[rest])
        edges.append(np.stack([viewer[useful], node_at[seen[useful]]], axis=1))
        total += len(edges[-1])
        if total > MAX_ROADMAP_EDGES:
            raise too_open(f"{MAX_ROADMAP_EDGES:,} roadmap edges")
    return Roadmap(points, node_corners, np.concatenate(edges), node_at[cameras], stop_nodes)


def triangulation_roadmap(mesh: FloorMesh, cameras: Ints | None = None, stops: Points | None = None) -> Roadmap:
    """Triangles' centroids joined to the midpoints of shared sides, and to the cameras and stops on them."""
    cameras = np.empty(0, np.intp) if cameras is None else cameras
    stops, stop_corners = _on_corners(mesh, stops)
    shared = np.flatnonzero(mesh.twin > np.arange(len(mesh.twin)))
    centroids = mesh.corners[mesh.triangles].mean(axis=1)
    midpoints = (mesh.corners[mesh.tail[shared]] + mesh.corners[mesh.head[shared]]) / 2
    midpoint_nodes = len(centroids) + np.arange(len(shared))
    first_guest = len(centroids) + len(shared)

    own_node = ~np.isin(stop_corners, cameras)
    guest_corners = np.concatenate([cameras, stop_corners[own_node]])
    guests = mesh.locate(np.concatenate([mesh.corners[cameras], stops[own_node]]), guest_corners)
    camera_nodes = first_guest + np.arange(len(cameras))
    node_at = np.full(len(mesh.corners), -1)
    node_at[cameras] = camera_nodes
    stop_nodes = np.where(own_node, first_guest + len(cameras) + np.cumsum(own_node) - 1, node_at[stop_corners])

    edges = np.concatenate(
        [
            np.stack([shared // 3, midpoint_nodes], axis=1),
            np.stack([mesh.twin[shared] // 3, midpoint_nodes], axis=1),
            np.stack([guests.triangle, first_guest + guests.viewer], axis=1),
        ]
    )
    points = np.concatenate([mesh.locate(np.concatenate([centroids, midpoints])).points, guests.points])
    corners = np.concatenate([np.full(first_guest, NO_CORNER), guest_corners])
    return Roadmap(points, corners, edges, camera_nodes, stop_nodes)


ROADMAPS = {"shortest-path": shortest_path_roadmap, "triangulation": triangulation_roadmap}


def _on_corners(mesh: FloorMesh, points: Points | None) -> tuple[Points, Ints]:
    """The points on the floor, and the corner that each stands on, if any."""
    found = mesh.locate(np.empty(0, complex) if points is None else points)
    nearby = mesh.triangles[found.triangle]
    pair, place = np.nonzero(mesh.corners[nearby] == found.points[found.viewer, None])
    corners = np.full(len(found), NO_CORNER)
    corners[found.viewer[pair]] = nearby[pair, place]
    return found.points, corners


def _corners_in_sight(expansion: Expansion, viewpoints: Viewpoints) -> tuple[Ints, Ints]:
    """Each (viewer, corner) pair with a clear line between them that passes no other corner."""
    mesh = expansion.mesh
    adjacent = np.unique(viewpoints.viewer[:, None] * len(mesh.corners) + mesh.triangles[viewpoints.triangle])
    viewers, corners = [adjacent // len(mesh.corners)], [adjacent % len(mesh.corners)]
    for entering, sees_apex, _ in expansion.sweep(viewpoints):
        viewers.append(entering.viewer[sees_apex])
        corners.append(mesh.apex[entering.side[sees_apex]])
    return np.concatenate(viewers), np.concatenate(corners)


def _grazes(mesh: FloorMesh, corner: Ints, other: Ints) -> Mask:
    """Whether the line from `other` has both of the corner's walls on one side."""
    here, there = mesh.corners[corner], mesh.corners[other]
    before = turn(there, here, mesh.corners[mesh.before[corner]], mesh.bound)
    after = turn(there, here, mesh.corners[mesh.after[corner]], mesh.bound)
    return np.sign(before) * np.sign(after) >= 0


def _stops_in_sight(mesh: FloorMesh, points: Points, nodes: Ints) -> Ints:
    """Edges between stops that stand on no corner. Of very many, each is joined only to those around it."""
    if len(nodes) <= _ALL_PAIRS:
        first, second = nodes[np.array(np.triu_indices(len(nodes), 1))]
    else:
        around = KDTree(as_pairs(points[nodes])).query(as_pairs(points[nodes]), _NEIGHBOURS + 1)[1]
        pairs = np.column_stack([np.repeat(around[:, 0], _NEIGHBOURS), around[:, 1:].ravel()])
        first, second = nodes[np.unique(np.sort(pairs), axis=0).T]
    ends = as_pairs(np.stack([points[first], points[second]], axis=1))
    shapely.prepare(mesh.floor)
    lines = shapely.linestrings(ends)
    clear = shapely.contains_properly(mesh.floor, lines)
    # That test is much the quicker, but fails every line from a stop that stands against a wall.
    ends_on_wall = ~shapely.contains_xy(mesh.floor, ends[..., 0], ends[..., 1]).all(axis=1)
    clear[ends_on_wall] = shapely.covers(mesh.floor, lines[ends_on_wall])
    # A line through a corner goes by way of that corner's node, or else squeezes between two rings.
    corners = shapely.multipoints(as_pairs(mesh.corners))
    shapely.prepare(corners)
    clear[clear] = ~shapely.intersects(corners, lines[clear])
    return np.stack([first[clear], second[clear]], axis=1)
