"""A built dungeon as the chain sees it: rooms, and the doorways between them."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from ..arrays import Floats
from ..dungeons.graphs.reading import parse_graph
from ..errors import InputError
from ..model.kit import Kit, Module
from .locks.model import Locks, read_locks


@dataclass(frozen=True)
class Doorway:
    """`across` is how far the opening may run to its left, from and to, and `height` how far up."""

    at: Floats
    outward: Floats
    across: tuple[float, float]
    height: float
    plug: str

    @property
    def is_upright(self) -> bool:
        return abs(self.outward[2]) < 0.5

    @property
    def heading(self) -> float:
        """Outward, in degrees."""
        return float(np.degrees(np.arctan2(self.outward[1], self.outward[0])))

    def slab(self) -> Floats:
        """Two triangles that close it."""
        left = np.cross([0, 0, 1], self.outward)
        corners = np.array([self.at + side * left + [0, 0, up] for side in self.across for up in (0, self.height)])
        return corners[[[0, 1, 2], [2, 1, 3]]]


class Site:
    """Rooms and edges are numbered as in the graph. A passage's door stands at its second room."""

    def __init__(self, result: dict[str, Any], kit: Kit) -> None:
        self.result, self.kit, modules = result, kit, {module.name: module for module in kit.modules}
        try:
            self.locks: Locks = read_locks(parse_graph(result["graph"], Path("The dungeon's graph")))
            self.modules: list[Module] = [modules[item["module"]] for item in result["placements"]]
            self.matrices = np.array([item["matrix"] for item in result["placements"]], float).reshape(-1, 4, 4)
            place = {node.id: number for number, node in enumerate(self.locks.graph.nodes)}
            self._passages = {frozenset(place[node] for node in edge["nodes"]): edge for edge in result["edges"]}
            self.ends = [tuple(place[node] for node in self.passage(n)["nodes"]) for n in range(len(self._passages))]
            self._doorways = {
                (room, edge): self._doorway(edge, side)
                for edge, ends in enumerate(self.ends)
                for side, room in enumerate(ends)
            }
        except (KeyError, TypeError, ValueError, IndexError, StopIteration):
            raise InputError(f"This dungeon does not fit the kit {kit.name} as it is now; build it again.") from None

    def passage(self, edge: int) -> dict[str, Any]:
        return self._passages[frozenset(self.locks.graph.edges[edge].ends)]

    def doorway(self, room: int, edge: int) -> Doorway:
        """Where this passage leaves this room."""
        return self._doorways[room, edge]

    def door(self, edge: int) -> Doorway:
        return self.doorway(self.ends[edge][1], edge)

    def hulls(self, placement: int) -> list[Floats]:
        matrix = self.matrices[placement]
        return [hull @ matrix[:3, :3].T + matrix[:3, 3] for hull in self.modules[placement].hulls]

    def centre(self, placement: int) -> Floats:
        return (self.matrices[placement] @ [*self.modules[placement].centre, 1])[:3]

    @cached_property
    def footprints(self) -> list[Any]:
        """Of every placement."""
        parts = (
            [shapely.multipoints(hull[:, :2]).convex_hull for hull in self.hulls(n)] for n in range(len(self.modules))
        )
        return [shapely.union_all(hulls) for hulls in parts]

    def entrance(self) -> tuple[float, ...] | None:
        """Just inside the first room, where no furniture stands."""
        doorways = [self.doorway(self.locks.start, edge) for edge, _ in self.locks.graph.links[self.locks.start]]
        return next((tuple(one.at - 0.25 * self.kit.unit * one.outward) for one in doorways if one.is_upright), None)

    def _doorway(self, edge: int, side: int) -> Doorway:
        joint = self.result["joints"][self.passage(edge)["joints"][-side]]
        (room, name), other = joint[2 * side : 2 * side + 2], joint[2 - 2 * side]
        connector = next(one for one in self.modules[room].connectors if one.name == name)
        at, frame = (self.matrices[room] @ [*connector.position, 1])[:3], self.matrices[room][:3, :3] @ connector.frame
        unit, spans = self.kit.unit, []
        # An opening is no wider than where the two modules touch.
        for placement in (room, other):
            local = (np.concatenate([np.empty((0, 3)), *self.hulls(placement)]) - at) @ frame
            touching = local[np.abs(local[:, 0]) < 0.1 * unit]
            is_around = len(touching) and touching[:, 1].min() < 0 < touching[:, 1].max()
            spans += [(-touching[:, 1].min(), touching[:, 1].max(), touching[:, 2].max())] if is_around else []
        right, left, height = np.min(spans or [(unit / 2, unit / 2, unit)], axis=0).tolist()
        return Doorway(at, frame[:, 0], (-right, left), max(height, unit / 2), connector.plug)
