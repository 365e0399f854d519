"""A level's roadmap as rooms and doors: which nodes belong to which room, and which edges cross which door."""

from collections.abc import Collection, Sequence

import numpy as np
import shapely
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from ...arrays import Ints, as_pairs
from ...model.design import Arc, Design
from ...model.layout import Doorway
from ...tours.places import Places
from ...tours.walking.roadmaps import Roadmap
from ..walking.doorways import slab

_SAME_STOREY = 1.2
"""In eye heights: a walk that passes a doorway's plane farther above or below its sill is on another storey."""


class Ways:
    """`sides` has the nodes inside and outside each door that is passed, and `spots` those of each room's markers."""

    def __init__(
        self,
        design: Design,
        doorways: Sequence[Doorway],
        roadmap: Roadmap,
        sides: dict[int, list[int]],
        spots: dict[int, list[int]],
        eye: float,
    ) -> None:
        self.spots = spots
        self.node_count = len(roadmap.points)
        self._design = design
        self._roadmap = roadmap
        self._sides = sides
        # The straight walk over each sill is known to be clear, whether or not the roadmap found it.
        sills = np.array(list(sides.values()), np.intp).reshape(-1, 2)
        self._edges = np.unique(np.sort(np.concatenate([roadmap.edges, sills])), axis=0)
        tails, heads = self._edges.T
        doors = list(sides)
        edge, door = crossings(roadmap.places[tails], roadmap.places[heads], [doorways[door] for door in doors], eye)
        self._crossing_edges = edge
        self._crossing_doors = np.array(doors, np.intp)[door]
        inner = np.delete(self._edges, edge, axis=0)
        graph = csr_array((np.ones(len(inner)), tuple(inner.T)), (self.node_count,) * 2)
        self._parts = connected_components(graph, directed=False)[1]

    def before(self, arc: Arc) -> int:
        """The node at its door, on the side that it comes from."""
        inside, outside = self._sides[arc.door]
        return outside if arc.tail == self._design.doors[arc.door].ends[0] else inside

    def beyond(self, arc: Arc) -> int:
        return sum(self._sides[arc.door]) - self.before(arc)

    def network(self, rooms: Sequence[int], open_doors: Collection[int]) -> tuple[Ints, Roadmap]:
        """The nodes of these rooms and their corridors, in order; and a roadmap of those alone."""
        is_own = np.isin(self._parts, self._parts[[self.spots[room][0] for room in rooms]])
        is_usable = is_own[self._edges[:, 0]] & is_own[self._edges[:, 1]]
        is_usable[self._crossing_edges[~np.isin(self._crossing_doors, list(open_doors))]] = False
        nodes = np.flatnonzero(is_own)
        own, none = self._roadmap.places[nodes], np.empty(0, np.intp)
        edges = np.searchsorted(nodes, self._edges[is_usable])
        return nodes, Roadmap(own["at"], own["corner"], edges, none, none, own["z"])


def crossings(tails: Places, heads: Places, doorways: Sequence[Doorway], eye: float) -> tuple[Ints, Ints]:
    """Each pair of a straight walk and an upright doorway that it passes through."""
    walks = shapely.linestrings(as_pairs(np.stack([tails["at"], heads["at"]], axis=1)))
    door, walk = shapely.STRtree(walks).query(np.array([slab(doorway, eye / 100) for doorway in doorways], object))
    sills = np.array([doorway.at for doorway in doorways]).reshape(-1, 3)[door]
    outward = np.exp(1j * np.radians([doorway.heading for doorway in doorways]))[door]
    right, left = np.array([doorway.across for doorway in doorways]).reshape(-1, 2)[door].T
    # In the doorway's own frame, the real part is outward and the imaginary part to the left.
    tail, head = ((ends["at"][walk] - (sills[:, 0] + 1j * sills[:, 1])) / outward for ends in (tails, heads))
    changes_side = (tail.real > 0) != (head.real > 0)
    share = tail.real / np.where(changes_side, tail.real - head.real, 1)
    aside = tail.imag + share * (head.imag - tail.imag)
    rise = tails["z"][walk] + share * (heads["z"][walk] - tails["z"][walk]) - sills[:, 2]
    passes = changes_side & (right <= aside) & (aside <= left) & (np.abs(rise) < _SAME_STOREY * eye)
    return walk[passes], door[passes]
